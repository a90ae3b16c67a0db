-- DuckDB's SQL. Most columns have too many values for a Parquet dictionary, as real ones do.
WITH drawn AS (
  SELECT
    id,
    (hash(id, 1) % 2000001)::INTEGER - 1000000 AS i,
    (hash(id * 31 + 7) % 1000)::INTEGER AS k,
    (hash(id * 17 + 3) % 10000000)::BIGINT AS n,
    make_timestamp(1420070400000000 + (hash(id * 13 + 5) % 315360000)::BIGINT * 1000000) AS moment,
    ['alpha', 'Bravo', 'charlie', 'delta', 'Echo', 'foxtrot', 'golf', 'hotel', 'india', 'café'] AS words
  FROM range($rows) AS numbers(id)
), named AS (
  SELECT *, words[k % 10 + 1] AS word, words[n % 9 + 1] AS other FROM drawn
)
SELECT
  id, i, k, n, word,
  CASE WHEN n % 10 > 0 THEN i % 1000 END AS maybe,
  n / 128 + 0.5 AS x,
  (n * 0.01)::DECIMAL(12, 2) AS price,
  (k % 30 * 0.01)::DECIMAL(4, 2) AS rate,
  moment::DATE AS day,
  moment AT TIME ZONE 'UTC' AS ts,
  i::VARCHAR AS digits,
  strftime(moment, '%Y-%m-%d %H:%M:%S') AS stamp,
  concat_ws(' ', word, other, n, words[abs(i) % 9 + 1]) AS line,
  concat('https://', other, '.example.com/item/', n, '?k=', k, '&q=a+b') AS url,
  concat('{"id":', n, ',"name":"', word, '","tags":[', k, ',7],"at":{"x":', k / 4, '}}') AS doc,
  concat_ws(',', n, word, k / 4) AS record,
  [k, i % 100, (n % 50)::INTEGER, 7, k % 10][:n % 4 + 2] AS list,
  MAP(['a', 'b', other], [k, i, 1]) AS pairs
FROM named
