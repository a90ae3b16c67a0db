-- A sample of each family of functions.

-- length
SELECT length('héé ') AS a, char_length('😀') AS b, octet_length('é') AS c, bit_length('a') AS d, length(123) AS e, len(NULL) AS f;
--: ["a int", "b int", "c int", "d int", "e int", "f int"]
--> [4, 1, 2, 8, 3, null]

-- concat ws
SELECT concat_ws('-', 'a', NULL, 'b') AS a, concat_ws(',', array('x', NULL, 'y'), 'z') AS b, concat_ws(NULL, 'a') AS c, concat_ws('-', 1, 2) AS d;
--: ["a string", "b string", "c string", "d string"]
--> ["a-b", "x,y,z", null, "1-2"]

-- substring index
SELECT substring_index('a.b.c', '.', 2) AS a, substring_index('a.b.c', '.', -1) AS b, substring_index('a.b', '.', 0) AS c;
--: ["a string", "b string", "c string"]
--> ["a.b", "c", ""]

-- trim forms
SELECT trim(BOTH 'xy' FROM 'xyaxy') AS a, trim(LEADING '0' FROM '0010') AS b, btrim('--a-', '-') AS c, rtrim(' a ') AS d;
--: ["a string", "b string", "c string", "d string"]
--> ["a", "10", "a", " a"]

-- replace
SELECT replace('aXbX', 'X', '-') AS a, replace('aXb', 'X') AS b, replace('ab', '', '-') AS c;
--: ["a string", "b string", "c string"]
--> ["a-b-", "ab", "ab"]

-- overlay
SELECT overlay('abcdef' PLACING 'XY' FROM 2 FOR 3) AS v;
--: ["v string"]
--> ["aXYef"]

-- repeat space reverse
SELECT repeat('ab', 2) AS a, repeat('a', -1) AS b, space(2) AS c, reverse('abc') AS d;
--: ["a string", "b string", "c string", "d string"]
--> ["abab", "", "  ", "cba"]

-- ascii chr
SELECT ascii('A') AS a, ascii('') AS b, chr(65) AS c, char(321) AS d;
--: ["a int", "b int", "c string", "d string"]
--> [65, 0, "A", "A"]

-- format string
SELECT format_string('%s has %05d at %.2f', 'a', 42, 1.005D) AS a, printf('%-3s|%s', 'x', NULL) AS b;
--: ["a string", "b string"]
--> ["a has 00042 at 1.01", "x  |null"]

-- format number
SELECT format_number(1234567.891, 2) AS a, format_number(2.5D, 0) AS b, format_number(1234.5, '#,##0.00') AS c;
--: ["a string", "b string", "c string"]
--> ["1,234,567.89", "2", "1,234.50"]

-- regexp extract
SELECT regexp_extract('a12b345', '([0-9]+)b([0-9]+)') AS a, regexp_extract('a12', '[0-9]+', 0) AS b, regexp_extract('abc', '([0-9])', 1) AS c, regexp_extract(NULL, '(a)', 1) AS d;
--: ["a string", "b string", "c string", "d string"]
--> ["12", "12", "", null]

-- regexp extract all
SELECT regexp_extract_all('a1b22', '([0-9]+)', 1) AS a, regexp_extract_all('x', '([0-9])') AS b;
--: ["a array", "b array"]
--> ["[\"1\",\"22\"]", "[]"]

-- regexp others
SELECT regexp_like('Ab', '(?i)^a') AS a, regexp_count('a1b2', '[0-9]') AS b, regexp_substr('ab', '[0-9]') AS c, regexp_instr('ab1', '[0-9]') AS d;
--: ["a boolean", "b int", "c string", "d int"]
--> [true, 2, null, 3]

-- base64
SELECT base64('hi') AS a, CAST(unbase64('aGk=') AS STRING) AS b, base64(repeat('x', 60)) AS c;
--: ["a string", "b string", "c string"]
--> ["aGk=", "hi", "eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4\r\neHh4"]

-- md5 sha
SELECT md5('a') AS a, sha1('a') AS b, sha2('a', 256) AS c, md5(NULL) AS d, crc32('a') AS e;
--: ["a string", "b string", "c string", "d string", "e bigint"]
--> ["0cc175b9c0f1b6a831c399e269772661", "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8", "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb", null, 3904355907]

-- hash
SELECT hash(1) AS a, hash(1L) AS b, hash('a', 2) AS c, hash(NULL) AS d;
--: ["a int", "b int", "c int", "d int"]
--> [-559580957, -1712319331, 201997482, 42]

-- xxhash64
SELECT xxhash64('a') AS a, xxhash64(1, 'b') AS b;
--: ["a bigint", "b bigint"]
--> [-8582455328737087284, 28649989522078021]

-- parse url
SELECT parse_url(u, 'HOST') AS a, parse_url(u, 'QUERY', 'k') AS b, parse_url(u, 'PATH') AS c, parse_url(u, 'REF') AS d FROM VALUES ('https://example.com/p/q?k=v%20w&z=1') t(u);
--: ["a string", "b string", "c string", "d string"]
--> ["example.com", "v%20w", "/p/q", null]

-- str to map
SELECT str_to_map('a:1,b:2') AS a, str_to_map('a=1&b', '&', '=') AS b;
--: ["a map", "b map"]
--> ["{\"a\":\"1\",\"b\":\"2\"}", "{\"a\":\"1\",\"b\":null}"]

-- abs
SELECT abs(-3) AS a, abs(-1.50) AS b, abs(-2D) AS c, abs(CAST(NULL AS INT)) AS d;
--: ["a int", "b decimal(3,2)", "c double", "d int"]
--> [3, "1.50", 2.0, null]

-- bround rint
SELECT bround(2.5) AS a, bround(3.5D) AS b, bround(1.25, 1) AS c, rint(2.5) AS d;
--: ["a decimal(2,0)", "b double", "c decimal(3,1)", "d double"]
--> ["2", 4.0, "1.2", 2.0]

-- pmod mod
SELECT pmod(-7, 3) AS a, mod(-7, 3) AS b, pmod(7.5, 2) AS c;
--: ["a int", "b int", "c decimal(2,1)"]
--> [2, -1, "1.5"]

-- exp log
SELECT exp(1) AS a, log10(1000) AS b, log1p(1) AS c, sqrt(2) AS d, cbrt(27) AS e;
--: ["a double", "b double", "c double", "d double", "e double"]
--> [2.7182818284590455, 3.0, 0.6931471805599453, 1.4142135623730951, 3.0]

-- trigonometry
SELECT sin(radians(30)) AS a, cos(0) AS b, atan2(1, 1) AS c, degrees(pi()) AS d, acos(2) AS e, tan(1) AS f;
--: ["a double", "b double", "c double", "d double", "e double", "f double"]
--> [0.49999999999999994, 1.0, 0.7853981633974483, 180.0, "NaN", 1.5574077246549023]

-- greatest least
SELECT greatest(1, NULL, 3) AS a, least(2, 1.5) AS b, least(NULL, NULL) IS NULL AS c, greatest('a', 'B') AS d;
--: ["a int", "b decimal(11,1)", "c boolean", "d string"]
--> [3, "1.5", true, "a"]

-- shifts
SELECT shiftleft(1, 33) AS a, shiftright(-8, 1) AS b, shiftrightunsigned(-8, 28) AS c, bit_count(7) AS d;
--: ["a int", "b int", "c int", "d int"]
--> [2, -4, 15, 3]

-- try arithmetic
SELECT try_divide(1, 0) AS a, try_add(2147483647, 1) AS b, try_multiply(2, 3) AS c, try_subtract(1, NULL) AS d;
--: ["a double", "b int", "c int", "d int"]
--> [null, null, 6, null]

-- rand uuid
SELECT rand() BETWEEN 0 AND 1 AS a, length(uuid()) AS b;
--: ["a boolean", "b int"]
--> [true, 36]

-- if
SELECT if(1 < 2, 'y', 'n') AS a, if(NULL, 1, 2.5) AS b;
--: ["a string", "b decimal(11,1)"]
--> ["y", "2.5"]

-- decode search
SELECT decode(2, 1, 'one', 2, 'two', 'other') AS a, decode(NULL, 1, 'one', NULL, 'none') AS b;
--: ["a string", "b string"]
--> ["two", "none"]

-- cast functions
SELECT int('1') AS a, bigint(1.9) AS b, string(1.50) AS c, date('2024-01-02') AS d, boolean('true') AS e, timestamp('2024-01-02') AS f;
--: ["a int", "b bigint", "c string", "d date", "e boolean", "f timestamp"]
--> [1, 1, "1.50", "2024-01-02", true, "2024-01-02 00:00:00"]

-- typeof
SELECT typeof(1) AS a, typeof(1.5) AS b, typeof(array('a')) AS c, typeof(NULL) AS d, typeof(map(1, named_struct('x', 1L))) AS e;
--: ["a string", "b string", "c string", "d string", "e string"]
--> ["int", "decimal(2,1)", "array<string>", "void", "map<int,struct<x:bigint>>"]

-- raise error
SELECT raise_error('stop') AS v;
--! USER_RAISED_EXCEPTION

-- current date time
SELECT current_date = CAST(current_timestamp() AS DATE) AS a, now() = current_timestamp AS b, typeof(unix_timestamp()) AS c;
--: ["a boolean", "b boolean", "c string"]
--> [true, true, "bigint"]

-- date parts of strings
SELECT year('2024-03-05') AS a, hour('2024-03-05 14:07:09') AS b, minute('2024-03-05 14:07:09') AS c;
--: ["a int", "b int", "c int"]
--> [2024, 14, 7]

-- weekofyear
SELECT weekofyear('2021-01-03') AS a, weekofyear('2024-12-30') AS b, extract(YEAROFWEEK FROM DATE '2021-01-03') AS c;
--: ["a int", "b int", "c int"]
--> [53, 1, 2020]

-- date add sub
SELECT date_add('2024-02-28', 2) AS a, date_sub(DATE '2024-03-01', 1) AS b, date_add(TIMESTAMP '2024-01-01 23:00:00', -1) AS c, date_add(DATE '2024-01-01', NULL) AS d;
--: ["a date", "b date", "c date", "d date"]
--> ["2024-03-01", "2024-02-29", "2023-12-31", null]

-- add months
SELECT add_months('2024-01-31', 1) AS a, add_months('2023-02-28', 1) AS b, add_months('2024-03-31', -13) AS c;
--: ["a date", "b date", "c date"]
--> ["2024-02-29", "2023-03-28", "2023-02-28"]

-- trunc
SELECT trunc('2024-08-15', 'MM') AS a, trunc(DATE '2024-08-15', 'YEAR') AS b, trunc('2024-08-15', 'week') AS c, trunc('2024-08-15', 'DAY') AS d;
--: ["a date", "b date", "c date", "d date"]
--> ["2024-08-01", "2024-01-01", "2024-08-12", null]

-- date trunc
SELECT date_trunc('MONTH', DATE '2024-08-15') AS a, date_trunc('hour', '2024-08-15 10:20:30') AS b, date_trunc('QUARTER', '2024-08-15') AS c, date_trunc('DD', '2024-08-15 10:00:00') AS d;
--: ["a timestamp", "b timestamp", "c timestamp", "d timestamp"]
--> ["2024-08-01 00:00:00", "2024-08-15 10:00:00", "2024-07-01 00:00:00", "2024-08-15 00:00:00"]

-- to timestamp
SELECT to_timestamp('2024-03-05 14:07') AS a, to_timestamp('05.03.2024 02:07 PM', 'dd.MM.yyyy hh:mm a') AS b, to_timestamp('2024-03-05T14:07:09+02:00') AS c;
--: ["a timestamp", "b timestamp", "c timestamp"]
--> ["2024-03-05 14:07:00", "2024-03-05 14:07:00", "2024-03-05 12:07:09"]

-- from unixtime
SELECT from_unixtime(1704067200) AS a, from_unixtime(1704067200999 / 1000, 'yyyyMMdd HH') AS b, from_unixtime(NULL) AS c;
--: ["a string", "b string", "c string"]
--> ["2024-01-01 00:00:00", "20240101 00", null]

-- epoch units
SELECT timestamp_millis(1500) AS a, timestamp_micros(-1) AS b, unix_millis(TIMESTAMP '1970-01-01 00:00:01.5') AS c, unix_seconds(TIMESTAMP '1970-01-02') AS d, unix_date(DATE '1970-01-03') AS e, date_from_unix_date(1) AS f;
--: ["a timestamp", "b timestamp", "c bigint", "d bigint", "e int", "f date"]
--> ["1970-01-01 00:00:01.5", "1969-12-31 23:59:59.999999", 1500, 86400, 2, "1970-01-02"]

-- utc conversions
SELECT from_utc_timestamp('2024-07-01 00:00:00', 'America/Los_Angeles') AS a, to_utc_timestamp('2024-01-01 00:00:00', 'Asia/Shanghai') AS b, convert_timezone('UTC', 'Europe/Oslo', TIMESTAMP_NTZ '2024-07-01 00:00:00') AS c;
--: ["a timestamp", "b timestamp", "c timestamp"]
--> ["2024-06-30 17:00:00", "2023-12-31 16:00:00", "2024-07-01 02:00:00"]

-- make date
SELECT make_date(2024, 2, 29) AS a, make_timestamp(2024, 1, 2, 3, 4, 5.5) AS b, make_date(2024, NULL, 1) AS c;
--: ["a date", "b timestamp", "c date"]
--> ["2024-02-29", "2024-01-02 03:04:05.5", null]

-- timestampadd timestampdiff
SELECT timestampadd(HOUR, 25, TIMESTAMP '2024-01-01 00:00:00') AS a, timestampdiff(MONTH, TIMESTAMP '2024-01-15', TIMESTAMP '2024-03-14') AS b, dateadd(DAY, 1, DATE '2024-01-01') AS c;
--: ["a timestamp", "b bigint", "c timestamp"]
--> ["2024-01-02 01:00:00", 1, "2024-01-02 00:00:00"]

-- element at
SELECT element_at(array(1, 2, 3), 1) AS a, element_at(array(1, 2, 3), -1) AS b, element_at(map('a', 1), 'a') AS c, try_element_at(array(1), 5) AS d, get(array(1), 5) AS e;
--: ["a int", "b int", "c int", "d int", "e int"]
--> [1, 3, 1, null, null]

-- array set operations
SELECT array_distinct(array(2, 1, 2, NULL, NULL)) AS a, array_union(array(2, 1), array(1, 3)) AS b, array_intersect(array(3, 2, 1), array(1, 3)) AS c, array_except(array(1, 1, 2), array(2)) AS d;
--: ["a array", "b array", "c array", "d array"]
--> ["[2,1,null]", "[2,1,3]", "[3,1]", "[1]"]

-- array sorting
SELECT sort_array(array(2, NULL, 1)) AS a, array_sort(array(2, NULL, 1)) AS b, sort_array(array(1, NULL, 2), false) AS c, reverse(array(1, 2)) AS d;
--: ["a array", "b array", "c array", "d array"]
--> ["[null,1,2]", "[1,2,null]", "[2,1,null]", "[2,1]"]

-- array join
SELECT array_join(array('a', NULL, 'b'), ',') AS a, array_join(array('a', NULL), ',', '?') AS b;
--: ["a string", "b string"]
--> ["a,b", "a,?"]

-- array position min max
SELECT array_position(array('a', 'b'), 'b') AS a, array_position(array('a'), 'z') AS b, array_max(array(1, NULL, 3)) AS c, array_min(array(2, 1)) AS d;
--: ["a bigint", "b bigint", "c int", "d int"]
--> [2, 0, 3, 1]

-- slice flatten concat
SELECT slice(array(1, 2, 3, 4), 2, 2) AS a, slice(array(1, 2, 3), -2, 5) AS b, flatten(array(array(1), array(2, 3))) AS c, concat(array(1), array(2)) AS d;
--: ["a array", "b array", "c array", "d array"]
--> ["[2,3]", "[2,3]", "[1,2,3]", "[1,2]"]

-- struct field names
SELECT struct(x, x + 1, 'k' AS label) AS v FROM VALUES (1) t(x);
--: ["v struct"]
--> ["{\"x\":1,\"col2\":2,\"label\":\"k\"}"]

-- get json object
SELECT get_json_object(j, '$.a.b[1]') AS a, get_json_object(j, '$.a') AS b, get_json_object(j, '$.s') AS c, get_json_object(j, '$.none') AS d, get_json_object('oops', '$.a') AS e FROM VALUES ('{"a": {"b": [1, 2]}, "s": "x"}') t(j);
--: ["a string", "b string", "c string", "d string", "e string"]
--> ["2", "{\"b\":[1,2]}", "x", null, null]

-- get json object wildcard
SELECT get_json_object('[{"a":1},{"a":2}]', '$[*].a') AS a, get_json_object('{"a":null}', '$.a') AS b;
--: ["a string", "b string"]
--> ["[1,2]", null]

-- from json
SELECT from_json('{"a":1,"b":["x"]}', 'a INT, b ARRAY<STRING>, c DOUBLE') AS a, from_json('{"k":1}', 'MAP<STRING,INT>') AS b, from_json('oops', 'a INT') AS c;
--: ["a struct", "b map", "c struct"]
--> ["{\"a\":1,\"b\":[\"x\"],\"c\":null}", "{\"k\":1}", "{\"a\":null}"]

-- to json
SELECT to_json(named_struct('a', 1, 'n', NULL, 't', TIMESTAMP '2024-01-01 00:00:00', 'd', 1.50)) AS a, to_json(map('k', array(1, NULL))) AS b;
--: ["a string", "b string"]
--> ["{\"a\":1,\"t\":\"2024-01-01T00:00:00.000Z\",\"d\":1.50}", "{\"k\":[1,null]}"]

-- stddev variance
CREATE OR REPLACE TEMPORARY VIEW nums AS SELECT * FROM VALUES (1, 2.0D), (2, 3.5D), (2, 5.0D), (7, 11.0D), (NULL, NULL) AS t(x, y);
--: []
SELECT stddev(x) AS a, stddev_pop(x) AS b, variance(x) AS c, var_pop(x) AS d, mean(x) AS e FROM nums;
--: ["a double", "b double", "c double", "d double", "e double"]
--> [2.70801280154532, 2.345207879911715, 7.333333333333333, 5.5, 3.0]

-- corr covar
SELECT corr(x, y) AS a, covar_samp(x, y) AS b, covar_pop(x, y) AS c, regr_slope(y, x) AS d FROM nums;
--: ["a double", "b double", "c double", "d double"]
--> [0.9828763921219089, 10.5, 7.875, 1.4318181818181819]

-- skewness kurtosis
SELECT skewness(x) AS a, kurtosis(x) AS b FROM nums;
--: ["a double", "b double"]
--> [1.0466216984729968, -0.7355371900826446]

-- percentile
SELECT percentile(x, 0.9) AS a, percentile(x, array(0.25, 0.5)) AS b FROM nums;
--: ["a double", "b array"]
--> [5.500000000000001, "[1.75,2.0]"]

-- percentile approx
SELECT percentile_approx(y, 0.5) AS a, approx_percentile(x, array(0.1, 0.9), 100) AS b FROM nums;
--: ["a double", "b array"]
--> [3.5, "[1,7]"]

-- approx count distinct
SELECT approx_count_distinct(x) AS v FROM nums;
--: ["v bigint"]
--> [3]

-- collect drops nulls
SELECT sort_array(collect_list(x)) AS a, sort_array(collect_set(x)) AS b, size(array_agg(x)) AS c FROM nums;
--: ["a array", "b array", "c int"]
--> ["[1,2,2,7]", "[1,2,7]", 4]

-- listagg
CREATE OR REPLACE TEMPORARY VIEW emp AS SELECT * FROM VALUES (1, 'Ana', 'eng', 100), (2, 'Ben', 'eng', 80), (3, 'Cy', 'ops', 80), (4, 'Di', 'ops', NULL), (5, 'Ed', NULL, 50) AS t(id, name, dept, pay);
--: []
SELECT listagg(name, ',') WITHIN GROUP (ORDER BY name DESC) AS a, string_agg(dept, '|') WITHIN GROUP (ORDER BY id) AS b FROM emp;
--: ["a string", "b string"]
--> ["Ed,Di,Cy,Ben,Ana", "eng|eng|ops|ops"]

-- first last
SELECT first(x, true) AS a, last(x) IGNORE NULLS AS b, any_value(x, true) AS c FROM VALUES (NULL), (5), (NULL) t(x);
--: ["a int", "b int", "c int"]
--> [5, 5, 5]

-- max by min by
SELECT max_by(name, pay) AS a, min_by(name, pay) AS b, max(struct(pay, name)).name AS c FROM emp;
--: ["a string", "b string", "c string"]
--> ["Ana", "Ed", "Ana"]

-- bit aggregates
SELECT bit_and(x) AS a, bit_or(x) AS b, bit_xor(x) AS c FROM VALUES (3), (5) t(x);
--: ["a int", "b int", "c int"]
--> [1, 7, 6]

-- unknown function
SELECT no_such_function(1);
--! UNRESOLVED_ROUTINE

-- strings over columns
SELECT upper(s) AS a, length(s) AS b, substr(s, 2, 2) AS c, lpad(s, 4, '*') AS d, instr(s, 'é') AS e FROM VALUES ('aébcd'), (''), (NULL) t(s);
--: ["a string", "b int", "c string", "d string", "e int"]
--> ["", 0, "", "****", 0]
--> ["AÉBCD", 5, "éb", "aébc", 2]
--> [null, null, null, null, null]

-- pattern from column
SELECT regexp_replace(s, p, '_') AS a, s RLIKE p AS b, split(s, p) AS c FROM VALUES ('a1b', '[0-9]'), ('a-b', 'x'), ('ab', NULL) t(s, p);
--: ["a string", "b boolean", "c array"]
--> ["a-b", false, "[\"a-b\"]"]
--> ["a_b", true, "[\"a\",\"b\"]"]
--> [null, null, null]

-- format from column
SELECT date_format(d, f) AS v FROM VALUES (DATE '2024-03-05', 'yyyy'), (DATE '2024-03-05', 'M/d'), (NULL, 'yyyy') t(d, f);
--: ["v string"]
--> ["2024"]
--> ["3/5"]
--> [null]

-- date arithmetic over columns
SELECT date_add(d, n) AS a, add_months(d, n) AS b, date_diff(d, '2024-01-01') AS c FROM VALUES (DATE '2024-01-31', 1), (DATE '1969-12-31', -1), (NULL, 1) t(d, n);
--: ["a date", "b date", "c int"]
--> ["1969-12-30", "1969-11-30", -19724]
--> ["2024-02-01", "2024-02-29", 30]
--> [null, null, null]

-- round over columns
SELECT round(d, 1) AS a, round(n, 1) AS b, floor(d) AS c FROM VALUES (0.25D, 0.25), (-0.35D, -0.35), (NULL, NULL) t(d, n);
--: ["a double", "b decimal(2,1)", "c bigint"]
--> [-0.4, "-0.4", -1]
--> [0.3, "0.3", 0]
--> [null, null, null]

-- arrays over columns
CREATE OR REPLACE TEMPORARY VIEW posts AS SELECT * FROM VALUES (1, array('a', 'b'), map('k', 1, 'l', 2)), (2, array(), map()), (3, NULL, NULL) AS t(id, tags, props);
--: []
SELECT id, size(tags) AS a, array_contains(tags, 'a') AS b, concat_ws('|', tags) AS c, try_element_at(tags, 1) AS d, props['k'] AS e FROM posts;
--: ["id int", "a int", "b boolean", "c string", "d string", "e int"]
--> [1, 2, true, "a|b", "a", 1]
--> [2, 0, false, "", null, null]
--> [3, null, null, "", null, null]

-- extract from interval
SELECT extract(DAY FROM i) AS a, extract(HOUR FROM i) AS b FROM VALUES (TIMESTAMP '2024-01-03 05:00:00' - TIMESTAMP '2024-01-01 00:00:00') t(i);
--: ["a int", "b tinyint"]
--> [2, 5]

-- explode parsed json
SELECT item.sku, item.n FROM VALUES ('[{"sku":"a","n":1},{"sku":"b"}]') t(j) LATERAL VIEW explode(from_json(j, 'array<struct<sku:string,n:int>>')) e AS item;
--: ["sku string", "n int"]
--> ["a", 1]
--> ["b", null]

-- sha2 widths
SELECT length(sha2('a', 512)) AS a, length(sha2('a', 0)) AS b, length(sha2('a', 224)) AS c;
--: ["a int", "b int", "c int"]
--> [128, 64, 56]

-- ordered concatenation
SELECT dept, concat_ws(',', sort_array(collect_set(name))) AS names FROM emp GROUP BY dept;
--: ["dept string", "names string"]
--> ["eng", "Ana,Ben"]
--> ["ops", "Cy,Di"]
--> [null, "Ed"]
