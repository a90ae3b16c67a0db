-- A comment names the family of the statements below it. Each gives one row, which both servers must agree on.

-- arithmetic
SELECT sum(i * 3 + k - 7), sum(n % 97), sum(n div (k + 1)), sum(x / (k + 1) - x * 0.5), sum(n & 255 | k) FROM t;
SELECT sum(price * (1 - rate)), sum(price * (1 - rate) * (1 + rate)), sum(price + rate) FROM t;
SELECT sum(price / (rate + 1)), sum(price % 7) FROM t;

-- casts
SELECT sum(CAST(digits AS INT)), sum(CAST(digits AS DOUBLE)), sum(try_cast(digits AS DECIMAL(12, 2))) FROM t;
SELECT sum(hash(CAST(i AS STRING), CAST(price AS STRING), CAST(x AS STRING))) FROM t;
SELECT sum(CAST(x AS INT)), sum(CAST(price AS DOUBLE)), sum(CAST(x AS DECIMAL(12, 2))), sum(CAST(i AS BIGINT)) FROM t;
SELECT max(CAST(stamp AS TIMESTAMP)), max(CAST(ts AS DATE)), sum(hash(CAST(day AS STRING))) FROM t;

-- conditionals
SELECT sum(CASE WHEN k < 100 THEN i WHEN k < 500 THEN i + k WHEN k < 900 THEN -i ELSE 0 END), sum(if(k > 0, i / k, 0)) FROM t;
SELECT sum(coalesce(maybe, k)), sum(nullif(k, 7)), sum(nvl2(maybe, i, k)), sum(greatest(i, k, maybe)), sum(least(x, 500D)) FROM t;
SELECT count_if(word IN ('alpha', 'golf') OR k BETWEEN 10 AND 20), sum(hash(CASE word WHEN 'alpha' THEN 'a' WHEN 'golf' THEN 'g' ELSE word END)) FROM t;

-- math
SELECT sum(sqrt(x)), sum(ln(x)), sum(exp(x / 1e5)), sum(pow(x, 1.5)), sum(abs(sin(x))) FROM t;
SELECT sum(round(x, 2)), sum(round(price, 1)), sum(floor(x)), sum(ceil(price)) FROM t;
SELECT sum(abs(i)), sum(pmod(i, 7)), sum(sign(i)), sum(shiftleft(k, 3)), sum(bit_count(n)) FROM t;

-- strings
SELECT sum(hash(upper(line), lower(word))), sum(length(line)) FROM t;
SELECT sum(hash(substring(line, 3, 10), concat(word, '-', digits), trim(line), lpad(digits, 10, '0'))) FROM t;
SELECT sum(hash(replace(line, 'a', 'xy'), split_part(line, ' ', 2), concat_ws('/', word, digits))), sum(instr(line, 'golf')) FROM t;
SELECT count_if(line LIKE '%golf%'), count_if(line LIKE 'a%1_3%'), count_if(startswith(line, 'Echo')), count_if(contains(line, '77')) FROM t;

-- regex
SELECT count_if(line RLIKE '[a-f]+ \\d{3}5'), sum(hash(regexp_extract(line, '(\\d+) (\\w+)', 1))) FROM t;
SELECT sum(hash(regexp_replace(line, '[0-9]+', '#'))) FROM t;
SELECT sum(hash(split(line, ' '))) FROM t;

-- formats
SELECT sum(hash(format_string('%s-%05d', word, k))) FROM t;
SELECT sum(hash(format_number(x, 2))) FROM t;

-- encodings
SELECT sum(hash(base64(CAST(line AS BINARY)), hex(n), unhex(hex(word)))) FROM t;
SELECT sum(hash(parse_url(url, 'HOST'))) FROM t;
SELECT sum(hash(url_encode(line))) FROM t;

-- hashes
SELECT sum(hash(i, n, line)), bit_xor(xxhash64(i, n, line)), sum(crc32(line)) FROM t;
SELECT max(md5(line)) FROM t;
SELECT max(sha2(line, 256)) FROM t;

-- dates
SELECT sum(year(day)), sum(month(day)), sum(dayofweek(day)), sum(weekofyear(day)), sum(hour(ts)) FROM t;
SELECT max(date_add(day, k)), sum(datediff(day, DATE '2020-01-01')), max(add_months(day, k)), max(last_day(day)), max(trunc(day, 'MM')) FROM t;
SELECT max(date_trunc('DAY', ts)), max(from_utc_timestamp(ts, 'America/New_York')), sum(unix_timestamp(ts)) FROM t;

-- patterns
SELECT sum(hash(date_format(ts, 'yyyy-MM-dd HH:mm'))) FROM t;
SELECT max(to_timestamp(stamp, 'yyyy-MM-dd HH:mm:ss')) FROM t;

-- intervals
SELECT max(ts + INTERVAL 90 MINUTES), max(day + INTERVAL 3 MONTHS), max(ts - make_dt_interval(k, 1)) FROM t;
SELECT sum(extract(DAY FROM ts - TIMESTAMP '2015-01-01')), max(ts + INTERVAL 1 HOUR * k), sum(timestampdiff(HOUR, TIMESTAMP '2015-01-01', ts)) FROM t;

-- json
SELECT sum(hash(get_json_object(doc, '$.at.x'))) FROM t;
SELECT sum(hash(from_json(doc, 'id BIGINT, name STRING, tags ARRAY<INT>'))) FROM t;
SELECT sum(hash(to_json(struct(i, word, k)))) FROM t;

-- csv
SELECT sum(hash(from_csv(record, 'n BIGINT, word STRING, x DOUBLE'))) FROM t;
SELECT sum(hash(to_csv(struct(i, word, k)))) FROM t;

-- arrays
SELECT sum(size(list)), sum(list[1]), sum(element_at(list, -1)), count_if(array_contains(list, 7)), sum(array_max(list)) FROM t;
SELECT sum(hash(sort_array(list), array_distinct(list))) FROM t;
SELECT sum(hash(concat(list, array(i, k)), slice(list, 2, 2), array_intersect(list, array(7, k)))) FROM t;

-- maps
SELECT sum(pairs['b']), sum(element_at(pairs, 'golf')), count_if(map_contains_key(pairs, 'delta')), sum(hash(map_values(pairs))) FROM t;
SELECT sum(map('x', i, word, k)[word]), sum(hash(map_keys(map_concat(map('x', i), map(word, k))))) FROM t;

-- lambdas
SELECT sum(hash(transform(list, v -> v * 2 + k), filter(list, v -> v > 10))) FROM t;
SELECT sum(aggregate(list, 0, (total, v) -> total + v)), count_if(exists(list, v -> v = 7)) FROM t;

-- generators
SELECT sum(v + k), count(*) FROM t LATERAL VIEW explode(list) AS v;
SELECT sum(p * v) FROM t LATERAL VIEW posexplode(list) AS p, v;
SELECT sum(v), max(name) FROM t LATERAL VIEW stack(2, 'i', i, 'k', k) AS name, v;

-- aggregates
SELECT sum(hash(a, b, c, d)), sum(e), sum(f) FROM (SELECT sum(i) a, avg(price) b, max(day) c, count(maybe) d, stddev(x) e, corr(x, i) f FROM t GROUP BY k);
SELECT sum(a), sum(b), sum(c) FROM (SELECT count(DISTINCT maybe) a, approx_count_distinct(n) b, max_by(i, id) c FROM t GROUP BY word);
SELECT sum(size(a)), sum(size(b)), sum(c) FROM (SELECT collect_list(i) a, collect_set(word) b, median(maybe) c FROM t GROUP BY k);
SELECT sum(a), sum(b), count(c) FROM (SELECT count(DISTINCT word) a, count(DISTINCT rate) b, first(line) c FROM t WHERE k < 300 GROUP BY n % 200000);

-- windows
SELECT sum(a * k), sum(b), sum(c) FROM (SELECT k, row_number() OVER w a, lag(i) OVER w b, sum(i) OVER w c FROM t WINDOW w AS (PARTITION BY k ORDER BY id));
SELECT sum(a), sum(b) FROM (SELECT avg(i) OVER (PARTITION BY n % 100000 ORDER BY id ROWS 3 PRECEDING) a, max(i) OVER (PARTITION BY n % 100000) b FROM t);
SELECT sum(i) FROM (SELECT i, row_number() OVER (PARTITION BY n ORDER BY id DESC) AS r FROM t) WHERE r = 1;
