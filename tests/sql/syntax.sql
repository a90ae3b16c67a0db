-- The grammar's corners.
CREATE OR REPLACE TEMPORARY VIEW a AS SELECT * FROM VALUES (1, 10, 'x'), (2, 20, 'y'), (2, NULL, 'y'), (3, 30, NULL), (NULL, 40, 'z') AS t(k, v, s);
--: []
CREATE OR REPLACE TEMPORARY VIEW b AS SELECT * FROM VALUES (1, 10), (1, 11), (2, NULL), (2, 5), (4, 40), (NULL, 50) AS t(k, w);
--: []
SELECT 1 order, 2 limit, 3 where, 4 group, 5 AS from, 6 `a b`, 7 end FROM a LIMIT 1;
--: ["order int", "limit int", "where int", "group int", "from int", "a b int", "end int"]
--> [1, 2, 3, 4, 5, 6, 7]
SELECT order, t.from, values, interval, left, date FROM VALUES (1, 2, 3, 4, 5, 6) t(order, from, values, interval, left, date);
--: ["order int", "from int", "values int", "interval int", "left int", "date int"]
--> [1, 2, 3, 4, 5, 6]
SELECT 1 + 2 * 3 AS a, 7 DIV 2 + 1 AS b, 1 << 2 + 1 AS c, -8 >> 1 AS d, -8 >>> 28 AS e, 1 | 2 ^ 3 & 4 AS f, 1 + 2 || 3 AS g, - -1 AS h, ~1 + 1 AS i;
--: ["a int", "b bigint", "c int", "d int", "e int", "f int", "g string", "h int", "i int"]
--> [7, 4, 8, -4, 15, 3, "33", 1, -1]
SELECT 1 = 1 IS NULL AS a, NOT 1 = 2 AS b, ! true AS c, 1 < 2 = true AS d, 1 !> 2 AS e, 1 == 1 AS f, 2 BETWEEN 1 AND 3 AND false AS g;
--: ["a boolean", "b boolean", "c boolean", "d boolean", "e boolean", "f boolean", "g boolean"]
--> [false, true, false, true, true, true, false]
SELECT NULL IS UNKNOWN AS a, NULL IS NOT TRUE AS b, 1 IS DISTINCT FROM NULL AS c, 'true' IS TRUE AS d, 1 <> NULL AS e;
--: ["a boolean", "b boolean", "c boolean", "d boolean", "e boolean"]
--> [true, true, true, true, null]
SELECT 'a' LIKE ANY ('b', 'a%') AS a, 'a' NOT LIKE ALL ('b', 'c') AS b, 'A' ILIKE SOME ('a') AS c, '%' LIKE '/%' ESCAPE '/' AS d, 'a' NOT REGEXP 'b' AS e;
--: ["a boolean", "b boolean", "c boolean", "d boolean", "e boolean"]
--> [true, true, true, true, true]
SELECT '1'::int + 1 AS a, -'1'::int AS b, array(array(1))::array<array<string>> AS c, (1, 'a').col2 AS d, array(1, 2)[1]::string AS e;
--: ["a int", "b int", "c array", "d string", "e string"]
--> [2, -1, "[[\"1\"]]", "a", "2"]
SELECT CAST(INTERVAL 90 MINUTES AS INTERVAL HOUR TO MINUTE)::string AS a, '3'::interval day::string AS b, typeof(CAST(1 AS INTERVAL YEAR)) AS c;
--: ["a string", "b string", "c string"]
--> ["INTERVAL '01:30' HOUR TO MINUTE", "INTERVAL '3' DAY", "interval year"]
SELECT overlay('abcdef' PLACING 'X' FROM 2) AS a, substring('abcdef' FROM 2 FOR 2) AS b, position('c' IN 'abc') AS c, trim(TRAILING FROM ' a ') AS d, trim('x' FROM 'xax') AS e;
--: ["a string", "b string", "c int", "d string", "e string"]
--> ["aXcdef", "bc", 3, " a", "a"]
SELECT struct(*) AS a, struct(k AS z, a.s, 1) AS b, (k, v AS w) AS c, array(* EXCEPT (s)) AS d, hash(a.*) AS e FROM a;
--: ["a struct", "b struct", "c struct", "d array", "e int"]
--> ["{\"k\":1,\"v\":10,\"s\":\"x\"}", "{\"z\":1,\"s\":\"x\",\"col3\":1}", "{\"k\":1,\"w\":10}", "[1,10]", -1377971472]
--> ["{\"k\":2,\"v\":20,\"s\":\"y\"}", "{\"z\":2,\"s\":\"y\",\"col3\":1}", "{\"k\":2,\"w\":20}", "[2,20]", 1235160436]
--> ["{\"k\":2,\"v\":null,\"s\":\"y\"}", "{\"z\":2,\"s\":\"y\",\"col3\":1}", "{\"k\":2,\"w\":null}", "[2,null]", 325697133]
--> ["{\"k\":3,\"v\":30,\"s\":null}", "{\"z\":3,\"s\":null,\"col3\":1}", "{\"k\":3,\"w\":30}", "[3,30]", -56865999]
--> ["{\"k\":null,\"v\":40,\"s\":\"z\"}", "{\"z\":null,\"s\":\"z\",\"col3\":1}", "{\"k\":null,\"w\":40}", "[null,40]", -1763888924]
SELECT * EXCEPT (t.k, t.u.v) FROM (SELECT IF(k = 1, NULL, struct(k, s, struct(v, k) AS u)) AS t, s FROM a);
--: ["t struct", "s string"]
--> ["{\"s\":\"y\",\"u\":{\"k\":2}}", "y"]
--> ["{\"s\":\"y\",\"u\":{\"k\":2}}", "y"]
--> ["{\"s\":\"z\",\"u\":{\"k\":null}}", "z"]
--> ["{\"s\":null,\"u\":{\"k\":3}}", null]
--> ["{\"s\":null,\"u\":{\"k\":null}}", "x"]
SELECT builtin.abs(-1) AS a, `upper`('a') AS b, IDENTIFIER('lower')('A') AS c, IDENTIFIER('a' || '.k') FROM IDENTIFIER('`a`');
--: ["a int", "b string", "c string", "k int"]
--> [1, "A", "a", 1]
--> [1, "A", "a", 2]
--> [1, "A", "a", 2]
--> [1, "A", "a", 3]
--> [1, "A", "a", null]
SELECT count(DISTINCT *) AS a, count(ALL k) AS b, count(*) FILTER (WHERE k > 1) AS c FROM a;
--: ["a bigint", "b bigint", "c bigint"]
--> [2, 4, 3]
SELECT 'a' COLLATE utf8_binary = 'A' AS a, CAST(1 AS STRING COLLATE UTF8_BINARY) AS b;
--: ["a boolean", "b string"]
--> [false, "1"]
SELECT /*+ BROADCAST(b), REPARTITION(3) */ count(*) AS n FROM a JOIN b USING (k);
--: ["n bigint"]
--> [6]
SELECT ((SELECT 1) + 1) AS a, ((SELECT 1) UNION (SELECT 1)) AS b, 1 IN ((SELECT 1), 2) AS c, 1 IN ((SELECT 1)) AS d;
--: ["a int", "b int", "c boolean", "d boolean"]
--> [2, 1, true, true]
SELECT count(*) AS n FROM (a), ((SELECT 1 AS z) y JOIN b ON z = b.k) w, ((SELECT 1) UNION ALL (SELECT 2));
--: ["n bigint"]
--> [20]
SELECT * FROM (VALUES 1, 2) t(x) JOIN VALUES (2, 'b') u(x, y) USING (x);
--: ["x int", "y string"]
--> [2, "b"]
VALUES (1, 'a'), (2, 'b') AS t(x, y) ORDER BY x DESC;
--: ["x int", "y string"]
--> [2, "b"]
--> [1, "a"]
VALUES 1 UNION VALUES -1 INTERSECT VALUES (-1) EXCEPT ALL VALUES 3;
--: ["col1 int"]
--> [-1]
--> [1]
VALUES struct(1, 2);
--: ["col1 int", "col2 int"]
--> [1, 2]
FROM a SELECT k WHERE v > 10;
--: ["k int"]
--> [2]
--> [3]
--> [null]
FROM b;
--: ["k int", "w int"]
--> [1, 10]
--> [1, 11]
--> [2, 5]
--> [2, null]
--> [4, 40]
--> [null, 50]
TABLE b ORDER BY w LIMIT ALL OFFSET 4;
--: ["k int", "w int"]
--> [4, 40]
--> [null, 50]
(SELECT k FROM a ORDER BY k DESC LIMIT 2) ORDER BY k LIMIT 1 + 0;
--: ["k int"]
--> [2]
SELECT k FROM a LIMIT 1L;
--! INVALID_LIMIT_LIKE_EXPRESSION.DATA_TYPE
SELECT k FROM a LIMIT -1;
--! INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE
SELECT 1 IS NULL IS NULL;
--! PARSE_SYNTAX_ERROR
SELECT k, FROM a;
--! TRAILING_COMMA_IN_SELECT
SELECT k IN () FROM a;
--! INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE
SELECT count(a.*) FROM a;
--! INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT
SELECT * FROM a NATURAL CROSS JOIN b;
--! INCOMPATIBLE_JOIN_TYPES

-- Grouping
SELECT k, s, count(*) AS n FROM a GROUP BY GROUPING SETS (ROLLUP (k), (s), ());
--: ["k int", "s string", "n bigint"]
--> [1, null, 1]
--> [2, null, 2]
--> [3, null, 1]
--> [null, "x", 1]
--> [null, "y", 2]
--> [null, "z", 1]
--> [null, null, 1]
--> [null, null, 1]
--> [null, null, 5]
--> [null, null, 5]
SELECT k, s, count(*) AS n FROM a GROUP BY k, CUBE ((s, v));
--: ["k int", "s string", "n bigint"]
--> [1, "x", 1]
--> [1, null, 1]
--> [2, "y", 1]
--> [2, "y", 1]
--> [2, null, 2]
--> [3, null, 1]
--> [3, null, 1]
--> [null, "z", 1]
--> [null, null, 1]
SELECT k, s, grouping_id() AS g FROM a GROUP BY k, s WITH ROLLUP;
--: ["k int", "s string", "g bigint"]
--> [1, "x", 0]
--> [1, null, 1]
--> [2, "y", 0]
--> [2, null, 1]
--> [3, null, 0]
--> [3, null, 1]
--> [null, "z", 0]
--> [null, null, 1]
--> [null, null, 3]
SELECT k, s, count(*) AS n FROM a GROUP BY k, s GROUPING SETS ((k), s);
--: ["k int", "s string", "n bigint"]
--> [1, null, 1]
--> [2, null, 2]
--> [3, null, 1]
--> [null, "x", 1]
--> [null, "y", 2]
--> [null, "z", 1]
--> [null, null, 1]
--> [null, null, 1]
SELECT k, s, count(*) AS n FROM a GROUP BY (k, s);
--! MISSING_AGGREGATION
SELECT all, count(*) AS n FROM VALUES (1, 1), (1, 2) t(all, x) GROUP BY all ORDER BY all;
--: ["all int", "n bigint"]
--> [1, 2]
SELECT s, k FROM a ORDER BY ALL DESC NULLS FIRST;
--: ["s string", "k int"]
--> [null, 3]
--> ["z", null]
--> ["y", 2]
--> ["y", 2]
--> ["x", 1]
SELECT collect_list(w) AS ws, first(w) AS f, last(w) AS l FROM (SELECT * FROM b ORDER BY w DESC);
--: ["ws array", "f int", "l int"]
--> ["[50,40,11,10,5]", 50, null]
SELECT k, collect_list(w) AS ws FROM (SELECT * FROM b DISTRIBUTE BY k SORT BY w DESC) GROUP BY k;
--: ["k int", "ws array"]
--> [1, "[11,10]"]
--> [2, "[5]"]
--> [4, "[40]"]
--> [null, "[50]"]

-- Windows
SELECT k, w, sum(w) FILTER (WHERE w > 5) OVER (PARTITION BY k) AS a, count(*) FILTER (WHERE w > 5) OVER x AS b FROM b WINDOW x AS (ORDER BY w), y AS x;
--: ["k int", "w int", "a bigint", "b bigint"]
--> [1, 10, 21, 1]
--> [1, 11, 21, 2]
--> [2, 5, null, 0]
--> [2, null, null, 0]
--> [4, 40, 40, 3]
--> [null, 50, 50, 4]
SELECT w, row_number() OVER (DISTRIBUTE BY k SORT BY w ROWS UNBOUNDED PRECEDING) AS n FROM b;
--: ["w int", "n int"]
--> [10, 1]
--> [11, 2]
--> [40, 1]
--> [5, 2]
--> [50, 1]
--> [null, 1]
SELECT w, rank() OVER (ORDER BY w ROWS 1 PRECEDING) FROM b;
--! _LEGACY_ERROR_TEMP_1036

-- Partitions and samples
SELECT w FROM (SELECT w FROM b SORT BY w DESC) ORDER BY w;
--: ["w int"]
--> [null]
--> [5]
--> [10]
--> [11]
--> [40]
--> [50]
SELECT w FROM b DISTRIBUTE BY k;
--: ["w int"]
--> [10]
--> [11]
--> [40]
--> [50]
--> [5]
--> [null]
SELECT w FROM b CLUSTER BY k, w;
--: ["w int"]
--> [10]
--> [11]
--> [40]
--> [50]
--> [5]
--> [null]
SELECT w FROM b DISTRIBUTE BY nothing;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT count(*) AS n FROM b TABLESAMPLE (2 ROWS) x;
--: ["n bigint"]
--> [2]
SELECT count(*) AS n FROM b TABLESAMPLE (100 PERCENT) CROSS JOIN (SELECT 1) TABLESAMPLE (BUCKET 4 OUT OF 4);
--: ["n bigint"]
--> [6]
SELECT count(*) AS n FROM b TABLESAMPLE (0 PERCENT);
--: ["n bigint"]
--> [0]
SELECT id FROM (SELECT * FROM range(0, 40, 1, 1)) TABLESAMPLE (25 PERCENT) REPEATABLE (7);
--: ["id bigint"]
--> [11]
--> [13]
--> [20]
--> [25]
--> [26]
--> [27]
--> [30]
--> [39]
--> [8]
SELECT count(*) BETWEEN 800 AND 1200 AS near FROM (FROM range(100000)) TABLESAMPLE (BUCKET 1 OUT OF 100);
--: ["near boolean"]
--> [true]
SELECT * FROM b TABLESAMPLE (101 PERCENT);
--! INVALID_TABLESAMPLE_FRACTION
SELECT count(*) AS n FROM (SELECT rand() AS r, r * 2 AS d FROM range(50)) WHERE d = r + r;
--: ["n bigint"]
--> [50]

-- Recursion
WITH RECURSIVE r(n) MAX RECURSION LEVEL 3 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r;
--: ["n int"]
--> [1]
--> [2]
--> [3]
WITH RECURSIVE r(n) MAX RECURSION LEVEL 3 AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 4) SELECT * FROM r;
--! RECURSION_LEVEL_LIMIT_EXCEEDED
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT 10 UNION ALL SELECT n + 1 FROM r WHERE n % 10 < 2) SELECT * FROM r;
--: ["n int"]
--> [10]
--> [11]
--> [12]
--> [1]
--> [2]
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r LIMIT 3;
--: ["n int"]
--> [1]
--> [2]
--> [3]

-- Pipes
FROM a |> WHERE a.k > 1 |> EXTEND k + 1 AS d |> SET v = 5 |> DROP k |> AGGREGATE sum(d) AS total GROUP BY v, s AS t |> ORDER BY t DESC |> LIMIT 1;
--: ["v int", "t string", "total bigint"]
--> [5, "y", 6]
TABLE a |> AS x |> JOIN b ON x.k = b.k |> SELECT DISTINCT x.k, s |> UNION ALL SELECT 9, 'n';
--: ["k int", "s string"]
--> [1, "x"]
--> [2, "y"]
--> [9, "n"]
SELECT * FROM b |> AGGREGATE count(*) AS n;
--: ["n bigint"]
--> [6]
VALUES (1, 2) t(x, y) |> UNPIVOT (v FOR k IN (x, y)) |> SELECT k, sum(v) OVER (ORDER BY k) AS s;
--: ["k string", "s bigint"]
--> ["x", 1]
--> ["y", 3]

-- Operands
SELECT NOT 'true' AS a, 'false' OR true AS b, ~NULL AS c, +'1' AS d, map('b', 1, 'a', 2) AS e, map(10, 1, 9, 2, 1, 3) AS f;
--: ["a boolean", "b boolean", "c int", "d double", "e map", "f map"]
--> [false, true, null, 1.0, "{\"a\":2,\"b\":1}", "{10:1,1:3,9:2}"]
SELECT CAST(INTERVAL '1 02:03:04' DAY TO SECOND AS INTERVAL HOUR)::string AS a, CAST('1 day' AS INTERVAL)::string AS b;
--: ["a string", "b string"]
--> ["INTERVAL '26' HOUR", "1 days"]
