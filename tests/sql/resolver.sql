-- Names, subqueries, grouping and windows.

-- not in correlated
CREATE OR REPLACE TEMPORARY VIEW a AS SELECT * FROM VALUES (1, 10, 'x'), (2, 20, 'y'), (2, NULL, 'y'), (3, 30, NULL), (NULL, 40, 'z') AS t(k, v, s);
--: []
CREATE OR REPLACE TEMPORARY VIEW b AS SELECT * FROM VALUES (1, 10), (1, 11), (2, NULL), (4, 40), (NULL, 50) AS t(k, w);
--: []
SELECT k, v FROM a WHERE v NOT IN (SELECT w FROM b WHERE b.k = a.k);
--: ["k int", "v int"]
--> [3, 30]
--> [null, 40]

-- not in with null
SELECT k FROM a WHERE k NOT IN (SELECT k FROM b);
--: ["k int"]

-- not around in
SELECT k FROM a WHERE NOT (k IN (SELECT k FROM b WHERE w < 45));
--: ["k int"]
--> [2]
--> [2]
--> [3]

-- not in expression
SELECT k FROM a WHERE k + 1 NOT IN (SELECT k FROM b WHERE w < 45);
--: ["k int"]
--> [1]
--> [2]
--> [2]

-- not in constant
SELECT k FROM a WHERE 3 NOT IN (SELECT k FROM b);
--: ["k int"]

-- in as value
SELECT k, k IN (SELECT k FROM b) AS p, k NOT IN (SELECT k FROM b WHERE w < 45) AS q, k IN (SELECT k FROM b WHERE false) AS r FROM a;
--: ["k int", "p boolean", "q boolean", "r boolean"]
--> [1, true, false, false]
--> [2, true, true, false]
--> [2, true, true, false]
--> [3, false, true, false]
--> [null, false, false, false]

-- in as value correlated
SELECT k, v, v IN (SELECT w FROM b WHERE b.k = a.k) AS p FROM a;
--: ["k int", "v int", "p boolean"]
--> [1, 10, true]
--> [2, 20, false]
--> [2, null, false]
--> [3, 30, false]
--> [null, 40, false]

-- in under or
SELECT k FROM a WHERE s = 'z' OR k NOT IN (SELECT k FROM b WHERE w < 45);
--: ["k int"]
--> [2]
--> [2]
--> [3]
--> [null]

-- in two columns
SELECT k FROM a WHERE (k, v) IN (SELECT k, w FROM b);
--: ["k int"]
--> [1]

-- in correlated count
SELECT k FROM a WHERE 0 IN (SELECT count(*) FROM b WHERE b.k = a.k);
--: ["k int"]
--> [3]
--> [null]

-- in with limit
SELECT k, k IN (SELECT k FROM b ORDER BY w DESC LIMIT 2) AS p FROM a;
--: ["k int", "p boolean"]
--> [1, false]
--> [2, false]
--> [2, false]
--> [3, false]
--> [null, false]

-- in with limit under or
SELECT k FROM a WHERE s = 'q' OR k IN (SELECT k FROM b ORDER BY w LIMIT 1);
--: ["k int"]
--> [2]
--> [2]

-- in having
SELECT k, count(*) AS n FROM a GROUP BY k HAVING count(*) IN (SELECT k FROM b WHERE k > 1);
--: ["k int", "n bigint"]
--> [2, 2]

-- exists as value
SELECT k, EXISTS (SELECT 1 FROM b WHERE b.k = a.k) AS p, EXISTS (SELECT 1 FROM b WHERE w > 99) AS q FROM a;
--: ["k int", "p boolean", "q boolean"]
--> [1, true, false]
--> [2, true, false]
--> [2, true, false]
--> [3, false, false]
--> [null, false, false]

-- exists inequality
SELECT k FROM a WHERE NOT EXISTS (SELECT * FROM b WHERE b.k > a.k AND w < 45);
--: ["k int"]
--> [null]

-- exists with limit
SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k LIMIT 1);
--: ["k int"]
--> [1]
--> [2]
--> [2]

-- exists grouped
SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k GROUP BY b.k HAVING count(*) > 1);
--: ["k int"]
--> [1]

-- exists nested
SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND w IN (SELECT v FROM a));
--: ["k int"]
--> [1]

-- count bug in where
SELECT k FROM a WHERE (SELECT count(*) FROM b WHERE b.k = a.k) = 0;
--: ["k int"]
--> [3]
--> [null]

-- count bug expression
SELECT k, (SELECT count(w) + 1 FROM b WHERE b.k = a.k) AS p, (SELECT coalesce(sum(w), -1) FROM b WHERE b.k = a.k) AS q, (SELECT avg(w * 1.0) FROM b WHERE b.k = a.k) AS r FROM a;
--: ["k int", "p bigint", "q bigint", "r decimal(17,5)"]
--> [1, 3, 21, "10.50000"]
--> [2, 1, -1, null]
--> [2, 1, -1, null]
--> [3, 1, -1, null]
--> [null, 1, -1, null]

-- count bug having
SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) < 2) AS p FROM a;
--: ["k int", "p bigint"]
--> [1, null]
--> [2, 1]
--> [2, 1]
--> [3, 0]
--> [null, 0]

-- count bug collect
SELECT k, (SELECT size(collect_list(w)) FROM b WHERE b.k = a.k) AS p, (SELECT max(w) IS NULL FROM b WHERE b.k = a.k) AS q FROM a;
--: ["k int", "p int", "q boolean"]
--> [1, 2, false]
--> [2, 0, true]
--> [2, 0, true]
--> [3, 0, true]
--> [null, 0, true]

-- scalar lookup
SELECT k, (SELECT w FROM b WHERE b.k = a.k AND w <> 11) AS p FROM a;
--: ["k int", "p int"]
--> [1, 10]
--> [2, null]
--> [2, null]
--> [3, null]
--> [null, null]

-- scalar lookup too many
SELECT k, (SELECT w FROM b WHERE b.k = a.k) AS p FROM a;
--! SCALAR_SUBQUERY_TOO_MANY_ROWS

-- scalar empty
SELECT (SELECT w FROM b WHERE w > 99) AS p, (SELECT w FROM b ORDER BY w DESC LIMIT 1) AS q, (SELECT 1) AS r;
--: ["p int", "q int", "r int"]
--> [null, 50, 1]

-- scalar in aggregate
SELECT sum(v - (SELECT min(w) FROM b)) AS t FROM a;
--: ["t bigint"]
--> [60]

-- scalar in order
SELECT k, v FROM a ORDER BY (SELECT count(*) FROM b WHERE b.k = a.k), v;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY

-- scalar in on
SELECT a.k, w FROM a JOIN b ON a.k = b.k AND w > (SELECT min(w) FROM b);
--: ["k int", "w int"]
--> [1, 11]

-- using hidden keys
SELECT k, a.k AS l, b.k AS r FROM a FULL JOIN b USING (k);
--: ["k int", "l int", "r int"]
--> [1, 1, 1]
--> [1, 1, 1]
--> [2, 2, 2]
--> [2, 2, 2]
--> [3, 3, null]
--> [4, null, 4]
--> [null, null, null]
--> [null, null, null]

-- using right star
SELECT *, a.* FROM a RIGHT JOIN b USING (k);
--: ["k int", "v int", "s string", "w int", "k int", "v int", "s string"]
--> [1, 10, "x", 10, 1, 10, "x"]
--> [1, 10, "x", 11, 1, 10, "x"]
--> [2, 20, "y", null, 2, 20, "y"]
--> [2, null, "y", null, 2, null, "y"]
--> [4, null, null, 40, null, null, null]
--> [null, null, null, 50, null, null, null]

-- using chain
SELECT k, c.w FROM a FULL JOIN b USING (k) JOIN b c USING (k);
--: ["k int", "w int"]
--> [1, 10]
--> [1, 10]
--> [1, 11]
--> [1, 11]
--> [2, null]
--> [2, null]
--> [4, 40]

-- semi using
SELECT * FROM a SEMI JOIN b USING (k);
--: ["k int", "v int", "s string"]
--> [1, 10, "x"]
--> [2, 20, "y"]
--> [2, null, "y"]

-- left join without on
SELECT count(*) AS n FROM a LEFT JOIN (SELECT * FROM b WHERE false) c;
--: ["n bigint"]
--> [5]

-- full join inequality
SELECT a.k, w FROM a FULL JOIN b ON v > w + 25;
--: ["k int", "w int"]
--> [1, null]
--> [2, null]
--> [2, null]
--> [3, null]
--> [null, 10]
--> [null, 11]
--> [null, 40]
--> [null, 50]
--> [null, null]

-- comma then join
SELECT a.k, c.w FROM a, range(1) r JOIN b c ON a.k = c.k + r.id;
--: ["k int", "w int"]
--> [1, 10]
--> [1, 11]
--> [2, null]
--> [2, null]

-- constant through outer join
SELECT a.k, c.one FROM a LEFT JOIN (SELECT k, 1 AS one, coalesce(w, 0) AS z FROM b) c ON a.k = c.k WHERE z IS NULL;
--: ["k int", "one int"]
--> [3, null]
--> [null, null]

-- with used twice
WITH c AS (SELECT k, sum(v) AS t FROM a GROUP BY k) SELECT x.k, y.t FROM c x JOIN c y ON x.k = y.k - 1;
--: ["k int", "t bigint"]
--> [1, 20]
--> [2, 30]

-- recursive count
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT sum(n) AS t FROM r;
--: ["t bigint"]
--> [15]

-- union mixed
SELECT k FROM a UNION SELECT k FROM b UNION ALL SELECT 1 UNION ALL SELECT 2.5 EXCEPT ALL SELECT 4;
--: ["k decimal(11,1)"]
--> ["1.0"]
--> ["1.0"]
--> ["2.0"]
--> ["2.5"]
--> ["3.0"]
--> [null]

-- intersect binds tighter
SELECT 9 AS k UNION SELECT k FROM a INTERSECT SELECT k FROM b;
--: ["k int"]
--> [1]
--> [2]
--> [9]
--> [null]

-- union same column twice
SELECT k, k FROM a UNION SELECT k, w FROM b;
--: ["k int", "k int"]
--> [1, 10]
--> [1, 11]
--> [1, 1]
--> [2, 2]
--> [2, null]
--> [3, 3]
--> [4, 40]
--> [null, 50]
--> [null, null]

-- union of null
SELECT NULL AS x UNION SELECT NULL;
--: ["x null"]
--> [null]

-- table statement
TABLE a UNION ALL TABLE a;
--: ["k int", "v int", "s string"]
--> [1, 10, "x"]
--> [1, 10, "x"]
--> [2, 20, "y"]
--> [2, 20, "y"]
--> [2, null, "y"]
--> [2, null, "y"]
--> [3, 30, null]
--> [3, 30, null]
--> [null, 40, "z"]
--> [null, 40, "z"]

-- values bare
VALUES 1, -2, 3;
--: ["col1 int"]
--> [-2]
--> [1]
--> [3]

-- values bare in from
SELECT x FROM VALUES 'p', 'q' AS t(x);
--: ["x string"]
--> ["p"]
--> ["q"]

-- values expressions
SELECT * FROM VALUES (upper('a'), 1 + 1), (concat('b', 'c'), length('abc'));
--: ["col1 string", "col2 int"]
--> ["A", 2]
--> ["bc", 3]

-- values mixed types
SELECT * FROM VALUES (1), ('a');
--! INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE

-- cube with grouping
SELECT k, s, grouping(s) AS g, grouping_id() AS i, count(*) AS n FROM a GROUP BY CUBE (k, s);
--: ["k int", "s string", "g tinyint", "i bigint", "n bigint"]
--> [1, "x", 0, 0, 1]
--> [1, null, 1, 1, 1]
--> [2, "y", 0, 0, 2]
--> [2, null, 1, 1, 2]
--> [3, null, 0, 0, 1]
--> [3, null, 1, 1, 1]
--> [null, "x", 0, 2, 1]
--> [null, "y", 0, 2, 2]
--> [null, "z", 0, 0, 1]
--> [null, "z", 0, 2, 1]
--> [null, null, 0, 2, 1]
--> [null, null, 1, 1, 1]
--> [null, null, 1, 3, 5]

-- grouping sets repeat
SELECT k, sum(k) AS t FROM a GROUP BY GROUPING SETS ((k), (k), ());
--: ["k int", "t bigint"]
--> [1, 1]
--> [1, 1]
--> [2, 4]
--> [2, 4]
--> [3, 3]
--> [3, 3]
--> [null, 8]
--> [null, null]
--> [null, null]

-- rollup expression
SELECT k + 1 AS j, s, grouping(k + 1) AS g, max(v) AS m FROM a GROUP BY s, ROLLUP (k + 1) HAVING j IS NULL;
--: ["j int", "s string", "g tinyint", "m int"]
--> [null, "x", 1, 10]
--> [null, "y", 1, 20]
--> [null, "z", 0, 40]
--> [null, "z", 1, 40]
--> [null, null, 1, 30]

-- grouping id order
SELECT k, s, grouping_id() AS i FROM a GROUP BY GROUPING SETS ((s), (k, s), (k));
--: ["k int", "s string", "i bigint"]
--> [1, "x", 0]
--> [1, null, 2]
--> [2, "y", 0]
--> [2, null, 2]
--> [3, null, 0]
--> [3, null, 2]
--> [null, "x", 1]
--> [null, "y", 1]
--> [null, "z", 0]
--> [null, "z", 1]
--> [null, null, 1]
--> [null, null, 2]

-- rollup of nothing
SELECT k, count(*) AS n FROM a WHERE false GROUP BY ROLLUP (k);
--: ["k int", "n bigint"]

-- group by constant
SELECT 'c' AS c, count(*) AS n FROM a WHERE k > 9 GROUP BY 1;
--: ["c string", "n bigint"]

-- group by all constant
SELECT 'c' AS c, count(*) AS n FROM a WHERE k > 9 GROUP BY ALL;
--: ["c string", "n bigint"]

-- having without group
SELECT 1 AS x FROM a HAVING count(*) > 1;
--: ["x int"]
--> [1]

-- having alias shadows
SELECT k, sum(v) AS v FROM a GROUP BY k HAVING v > 10 AND max(v) < 40;
--: ["k int", "v bigint"]
--> [2, 20]
--> [3, 30]

-- order by hidden aggregate
SELECT k FROM a GROUP BY k ORDER BY sum(v) DESC, k;
--: ["k int"]
--> [null]
--> [3]
--> [2]
--> [1]

-- order by alias expression
SELECT -v AS v FROM a ORDER BY v + 1;
--: ["v int"]
--> [null]
--> [-40]
--> [-30]
--> [-20]
--> [-10]

-- order by qualified
SELECT -v AS v FROM a ORDER BY a.v;
--: ["v int"]
--> [null]
--> [-10]
--> [-20]
--> [-30]
--> [-40]

-- distinct order expression
SELECT DISTINCT k + 1 AS j FROM a ORDER BY (k + 1) * -1;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION

-- distinct order hidden
SELECT DISTINCT k FROM a ORDER BY v;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION

-- lateral alias
SELECT v + 1 AS p, p * 2 AS q FROM a;
--: ["p int", "q int"]
--> [11, 22]
--> [21, 42]
--> [31, 62]
--> [41, 82]
--> [null, null]

-- sums differ by cast
SELECT sum(CAST(x AS INT)) AS p, sum(x) AS q, max(CAST(x AS STRING)) AS r, max(CAST(x AS DOUBLE)) AS s, CAST(max(x) AS INT) AS t, CAST(max(x) AS STRING) AS u FROM VALUES (10.5), (9.5) t(x);
--: ["p bigint", "q decimal(13,1)", "r string", "s double", "t int", "u string"]
--> [19, "20.0", "9.5", 10.5, 10, "10.5"]

-- aggregate forms
SELECT k, count(DISTINCT s) AS p, sum(DISTINCT v) AS q, avg(DISTINCT v * 1.0) AS r, sum(v) FILTER (WHERE s = 'y') AS t, count_if(v > 10) AS u, count(v, s) AS w FROM a GROUP BY k;
--: ["k int", "p bigint", "q bigint", "r decimal(17,5)", "t bigint", "u bigint", "w bigint"]
--> [1, 1, 10, "10.00000", null, 0, 1]
--> [2, 1, 20, "20.00000", 20, 1, 1]
--> [3, 0, 30, "30.00000", null, 1, 0]
--> [null, 1, 40, "40.00000", null, 1, 1]

-- aggregate of null
SELECT sum(NULL) AS p, avg(NULL) AS q, count(NULL) AS r, max(NULL) AS s, sum('1.5') AS t FROM a;
--: ["p double", "q double", "r bigint", "s null", "t double"]
--> [null, null, 0, null, 7.5]

-- sum overflow
SELECT sum(x) AS t FROM VALUES (9223372036854775807), (1) t(x);
--! ARITHMETIC_OVERFLOW

-- sum overflow grouped
SELECT sum(x) AS t FROM VALUES (1, 9223372036854775807), (1, 1) t(k, x) GROUP BY k;
--! ARITHMETIC_OVERFLOW

-- sum decimal overflow
SELECT sum(x) AS t FROM VALUES (99999999999999999999999999999999999999), (1) t(x);
--! NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION

-- float extremes grouped
SELECT k, max(x) AS p, min(x) AS q FROM VALUES (1, double('-inf')), (2, double('inf')), (3, double('nan')), (3, 1D), (4, 1D), (4, double('nan')), (5, double('nan')) t(k, x) GROUP BY k;
--: ["k int", "p double", "q double"]
--> [1, "-Infinity", "-Infinity"]
--> [2, "Infinity", "Infinity"]
--> [3, "NaN", 1.0]
--> [4, "NaN", 1.0]
--> [5, "NaN", "NaN"]

-- float zero in list
SELECT x IN (0D, 1D, 2D, 3D, 4D) AS p, x IN (SELECT 0D) AS q, x <=> 0D AS r FROM VALUES (-0.0D), (double('nan')) t(x);
--: ["p boolean", "q boolean", "r boolean"]
--> [false, false, false]
--> [true, true, true]

-- statistics
SELECT k, stddev(v) AS p, stddev_samp(v) AS q, stddev_pop(v) AS r, var_samp(v) AS s, var_pop(v) AS t, covar_pop(v, k) AS u, covar_samp(v, k) AS w, variance(v) AS x, mean(v) AS y FROM a GROUP BY k;
--: ["k int", "p double", "q double", "r double", "s double", "t double", "u double", "w double", "x double", "y double"]
--> [1, null, null, 0.0, null, 0.0, 0.0, null, null, 10.0]
--> [2, null, null, 0.0, null, 0.0, 0.0, null, null, 20.0]
--> [3, null, null, 0.0, null, 0.0, 0.0, null, null, 30.0]
--> [null, null, null, 0.0, null, 0.0, null, null, null, 40.0]

-- window frames
SELECT v, sum(v) OVER (ORDER BY v ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) AS p, sum(v) OVER (ORDER BY k) AS q, count(*) OVER (ORDER BY v DESC RANGE BETWEEN 10 PRECEDING AND CURRENT ROW) AS r, avg(v * 1.0) OVER (ORDER BY v ROWS 1 PRECEDING) AS s, max(v) OVER (PARTITION BY s) AS t, min(v) OVER (ORDER BY v ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS u FROM a;
--: ["v int", "p bigint", "q bigint", "r bigint", "s decimal(17,5)", "t int", "u int"]
--> [10, 30, 50, 2, "10.00000", 10, 20]
--> [20, 60, 70, 2, "15.00000", 20, 30]
--> [30, 90, 100, 2, "25.00000", 30, 40]
--> [40, 70, 40, 1, "35.00000", 40, null]
--> [null, 10, 70, 1, null, 20, 10]

-- window values
SELECT v, first(s) OVER w AS p, last(s, true) OVER w AS q, nth_value(s, 2) OVER w AS r, lag(s) IGNORE NULLS OVER w AS t, collect_list(s) OVER w AS u, lead(s, 1, 'none') OVER w AS x FROM a WINDOW w AS (ORDER BY v);
--: ["v int", "p string", "q string", "r string", "t string", "u array", "x string"]
--> [10, "y", "x", "x", "y", "[\"y\",\"x\"]", "y"]
--> [20, "y", "y", "x", "x", "[\"y\",\"x\",\"y\"]", null]
--> [30, "y", "y", "x", "y", "[\"y\",\"x\",\"y\"]", "z"]
--> [40, "y", "z", "x", "y", "[\"y\",\"x\",\"y\",\"z\"]", "none"]
--> [null, "y", "y", null, null, "[\"y\"]", "x"]

-- window odd keys
SELECT v, rank() OVER (ORDER BY s DESC, k > 1) AS p, count(*) OVER (PARTITION BY 1 ORDER BY 1) AS q, ntile(3) OVER (ORDER BY v) AS r, ntile(7) OVER (ORDER BY v) AS u, count(*) OVER (ORDER BY k > 1) AS t, sum(v * 1D) OVER (ORDER BY v ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) AS x FROM a;
--: ["v int", "p int", "q bigint", "r int", "u int", "t bigint", "x double"]
--> [10, 4, 5, 1, 2, 2, null]
--> [20, 2, 5, 2, 3, 5, 10.0]
--> [30, 5, 5, 2, 4, 5, 30.0]
--> [40, 1, 5, 3, 5, 1, 50.0]
--> [null, 2, 5, 1, 1, 5, null]

-- window sliding nan
SELECT i, sum(x) OVER (ORDER BY i ROWS 1 PRECEDING) AS p, avg(x) OVER (ORDER BY i ROWS 1 PRECEDING) AS q FROM VALUES (1, double('nan')), (2, 1e30), (3, 1D), (4, 2D), (5, 3D) t(i, x);
--: ["i int", "p double", "q double"]
--> [1, "NaN", "NaN"]
--> [2, "NaN", "NaN"]
--> [3, 1e+30, 5e+29]
--> [4, 3.0, 1.5]
--> [5, 5.0, 2.5]

-- window in order by
SELECT v FROM a ORDER BY row_number() OVER (ORDER BY v DESC);
--! UNSUPPORTED_EXPR_FOR_OPERATOR

-- window in where
SELECT v FROM a WHERE row_number() OVER (ORDER BY v) = 1;
--! WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE

-- guarded division
SELECT x FROM VALUES (4, 0), (4, 2), (1, 2), (9, 3) t(x, y) WHERE y <> 0 AND x / y > 1;
--: ["x int"]
--> [4]
--> [9]

-- guarded by or
SELECT y = 0 OR x / y > 1 AS p, CASE WHEN y = 0 THEN false ELSE x % y = 0 END AS q FROM VALUES (4, 0), (4, 2), (1, 2) t(x, y);
--: ["p boolean", "q boolean"]
--> [false, false]
--> [true, false]
--> [true, true]

-- branch never taken
SELECT IF(false, 1 / 0, 1) AS p, CASE WHEN k > 9 THEN 1 / 0 ELSE 2 END AS q, coalesce(1, CAST('x' AS INT)) AS r, IF(k > 9, raise_error('no'), 3) AS s FROM a;
--: ["p double", "q double", "r int", "s int"]
--> [1.0, 2.0, 1, 3]
--> [1.0, 2.0, 1, 3]
--> [1.0, 2.0, 1, 3]
--> [1.0, 2.0, 1, 3]
--> [1.0, 2.0, 1, 3]

-- decimal literals
SELECT 1.5 * 2L AS p, 1.5 * 2Y AS q, 1.5 + NULL AS r, 1.5 * CAST(2 AS INT) AS s, 1.5 * (1 + 1) AS t, 1.5 * -20 AS u, 1.5e1BD AS w, 10 / 4.0 AS x, 0.0 AS y, 1.5 * 2S AS z;
--: ["p decimal(4,1)", "q decimal(6,1)", "r decimal(3,1)", "s decimal(13,1)", "t decimal(13,1)", "u decimal(5,1)", "w decimal(2,0)", "x decimal(9,6)", "y decimal(1,1)", "z decimal(4,1)"]
--> ["3.0", "3.0", null, "3.0", "3.0", "-30.0", "15", "2.500000", "0.0", "3.0"]

-- rounding
SELECT round(2.5) AS p, round(-2.5D) AS q, round(1.005D, 2) AS r, round(99.95, 1) AS s, round(1.5, 3) AS t, round(1.25F, 1) AS u, round(-0.2D) AS w, round(5.5, -3) AS x, ceil(-0.5) AS y, floor(0.05) AS z, round('1.5') AS zz;
--: ["p decimal(2,0)", "q double", "r double", "s decimal(4,1)", "t decimal(3,1)", "u float", "w double", "x decimal(4,0)", "y decimal(1,0)", "z decimal(1,0)", "zz double"]
--> ["3", -3.0, 1.01, "100.0", "1.5", 1.3, 0.0, "0", "0", "0", 2.0]

-- string plus string
SELECT '1' + '2' AS p;
--! DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE

-- An untyped NULL is no condition.
SELECT CASE WHEN NULL THEN 1 END;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT 1 WHERE NULL;
--! DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN

-- legacy coercion
SET spark.sql.ansi.enabled=false;
--: []
SELECT '2' + 1 AS p, '1' + '2' AS q, 1 IN ('01') AS r, '01' = 1 AS s, 1 + 1.5F AS t, size(CAST(NULL AS ARRAY<INT>)) AS u, array(1, 'a') AS w, '1.50' = 1.5 AS x, DATE '2024-01-02' = '2024-1-2' AS y, '3' / 2 AS z;
--: ["p double", "q double", "r boolean", "s boolean", "t float", "u int", "w array", "x boolean", "y boolean", "z double"]
--> [3.0, 3.0, false, true, 2.5, -1, "[\"1\",\"a\"]", true, true, 1.5]
SET spark.sql.ansi.enabled=true;
--: []

-- casts from text
SELECT try_cast('1.5' AS INT) AS p, try_cast('+7' AS TINYINT) AS q, try_cast('128' AS TINYINT) AS r, try_cast('1e2' AS DECIMAL(5,1)) AS s, try_cast('1.5d' AS DOUBLE) AS t, try_cast('' AS DOUBLE) AS u, try_cast('-Infinity' AS FLOAT) AS w, try_cast('0.004' AS DECIMAL(2,2)) AS x, '12'::int AS y;
--: ["p int", "q tinyint", "r tinyint", "s decimal(5,1)", "t double", "u double", "w float", "x decimal(2,2)", "y int"]
--> [null, 7, null, "100.0", 1.5, null, "-Infinity", "0.00", 12]

-- casts to timestamp
SELECT try_cast(s AS TIMESTAMP) AS p, try_cast(s AS TIMESTAMP_NTZ) AS q, try_cast(s AS DATE) AS r, s FROM VALUES ('2024-01-02T03'), ('2024-01-02 3:4'), ('2024-01-02 03:04:05.1234567 +2'), ('2024-01-02 03:04:05 Europe/Oslo'), ('2024-01-02 24:00:00'), ('2024-01-02 03:04Z'), ('2024-01'), ('2024-01-02T'), ('2024-01-02 03:04:05 PST'), ('2024-01-02 03:04:05 EST'), ('2024-01-02 03:04:05 ECT'), ('2024-01-02 03:04:05-0330'), ('24-01-02'), ('2024-01 x') t(s);
--: ["p timestamp", "q timestamp", "r date", "s string"]
--> ["2024-01-01 00:00:00", "2024-01-01 00:00:00", "2024-01-01", "2024-01"]
--> ["2024-01-02 01:04:05.123456", "2024-01-02 03:04:05.123456", "2024-01-02", "2024-01-02 03:04:05.1234567 +2"]
--> ["2024-01-02 02:04:05", "2024-01-02 03:04:05", "2024-01-02", "2024-01-02 03:04:05 ECT"]
--> ["2024-01-02 02:04:05", "2024-01-02 03:04:05", "2024-01-02", "2024-01-02 03:04:05 Europe/Oslo"]
--> ["2024-01-02 03:00:00", "2024-01-02 03:00:00", "2024-01-02", "2024-01-02T03"]
--> ["2024-01-02 03:04:00", "2024-01-02 03:04:00", "2024-01-02", "2024-01-02 3:4"]
--> ["2024-01-02 06:34:05", "2024-01-02 03:04:05", "2024-01-02", "2024-01-02 03:04:05-0330"]
--> ["2024-01-02 08:04:05", "2024-01-02 03:04:05", "2024-01-02", "2024-01-02 03:04:05 EST"]
--> ["2024-01-02 11:04:05", "2024-01-02 03:04:05", "2024-01-02", "2024-01-02 03:04:05 PST"]
--> [null, null, "2024-01-02", "2024-01-02 03:04Z"]
--> [null, null, "2024-01-02", "2024-01-02 24:00:00"]
--> [null, null, "2024-01-02", "2024-01-02T"]
--> [null, null, null, "2024-01 x"]
--> [null, null, null, "24-01-02"]

-- casts between numbers
SELECT CAST(1e10 AS STRING) AS p, CAST(0.1F AS DOUBLE) AS q, CAST(1.1F AS DECIMAL(20,10)) AS r, try_cast(3e9 AS INT) AS s, CAST(true AS DECIMAL(3,1)) AS t, CAST(1.5 AS TIMESTAMP) AS u, CAST(double('nan') AS DECIMAL) AS w, CAST(0.00000001 AS STRING) AS x, CAST(123456789.123456789123 AS DOUBLE) AS y, CAST('é' AS BINARY) AS z;
--: ["p string", "q double", "r decimal(20,10)", "s int", "t decimal(3,1)", "u timestamp", "w decimal(10,0)", "x string", "y double", "z binary"]
--> ["1.0E10", 0.10000000149011612, "1.1000000238", null, "1.0", "1970-01-01 00:00:01.5", null, "0.00000001", 123456789.12345679, "c3a9"]

-- legacy decimal text
SET spark.sql.ansi.enabled=false;
--: []
SELECT CAST(0.00000001 AS STRING) AS x;
--: ["x string"]
--> ["1E-8"]
SET spark.sql.ansi.enabled=true;
--: []

-- intervals
SELECT DATE '2024-01-31' + INTERVAL 1 MONTH AS p, DATE '2024-01-31' - INTERVAL '1' YEAR AS q, INTERVAL '-1 02:03:04.5' DAY TO SECOND AS r, INTERVAL 1 HOUR / 7 AS s, INTERVAL 1 YEAR * 1.5 AS t, TIMESTAMP_NTZ '2024-01-31 10:00:00' + INTERVAL 1 MONTH AS u, DATE '2024-01-31' - 1 AS w, INTERVAL 2 WEEKS > INTERVAL 13 DAYS AS x, DATE '2024-01-01' + INTERVAL '1 week' AS y;
--: ["p date", "q date", "r string", "s string", "t string", "u timestamp", "w date", "x boolean", "y date"]
--> ["2024-02-29", "2023-01-31", "-1 02:03:04.500000000", "0 00:08:34.285714000", "1-6", "2024-02-29 10:00:00", "2024-01-30", true, "2024-01-08"]

-- across a clock change
SET TIME ZONE 'Europe/Oslo';
--: []
SELECT t - TIMESTAMP '2024-10-26 12:00:00' AS p, t + INTERVAL 24 HOURS AS q, date_trunc('hour', t) AS r, unix_timestamp(date_trunc('hour', t)) AS s, CAST(t AS STRING) AS u, t > DATE '2024-10-27' AS w FROM VALUES (TIMESTAMP '2024-10-27 01:30:00Z'), (TIMESTAMP '2024-10-26 11:00:00Z') v(t);
--: ["p string", "q timestamp", "r timestamp", "s bigint", "u string", "w boolean"]
--> ["0 01:00:00.000000000", "2024-10-27 13:00:00", "2024-10-26 13:00:00", 1729940400, "2024-10-26 13:00:00", false]
--> ["0 14:30:00.000000000", "2024-10-28 02:30:00", "2024-10-27 02:00:00", 1729990800, "2024-10-27 02:30:00", true]
SET TIME ZONE 'UTC';
--: []

-- date fields
SELECT quarter(d) AS p, month(d) AS q, day(d) AS r, dayofmonth(d) AS s, dayofweek(d) AS t, dayofyear(d) AS u, last_day(d) AS w, date_part('doy', d) AS x, extract(dow_iso FROM d) AS y, to_date(d) AS z, make_date(2024, 2, 29) AS zz, date_diff(d, '2024-01-01') AS zy FROM VALUES (DATE '2024-02-10'), (DATE '1969-12-28'), (NULL) t(d);
--: ["p int", "q int", "r int", "s int", "t int", "u int", "w date", "x int", "y int", "z date", "zz date", "zy int"]
--> [1, 2, 10, 10, 7, 41, "2024-02-29", 41, 6, "2024-02-10", "2024-02-29", 40]
--> [4, 12, 28, 28, 1, 362, "1969-12-31", 362, 7, "1969-12-28", "2024-02-29", -19727]
--> [null, null, null, null, null, null, null, null, null, null, "2024-02-29", null]

-- substrings
SELECT left(s, n) AS p, right(s, n) AS q, substring(s FROM n FOR 2) AS r, rpad(s, n, 'xy') AS t, lpad(s, n) AS u, substring_index(s, 'b', n) AS w, repeat(s, n) AS x FROM VALUES ('aébcb', 2), ('abc', -1), ('abc', 0), ('ab', 7), (NULL, 1), ('a', NULL) t(s, n);
--: ["p string", "q string", "r string", "t string", "u string", "w string", "x string"]
--> ["", "", "ab", "", "", "", ""]
--> ["", "", "c", "", "", "c", ""]
--> ["ab", "ab", "", "abxyxyx", "     ab", "ab", "ababababababab"]
--> ["aé", "cb", "éb", "aé", "aé", "aébc", "aébcbaébcb"]
--> [null, null, null, null, null, null, null]
--> [null, null, null, null, null, null, null]

-- searches
SELECT instr(s, f) AS p, position(f IN s) AS q, contains(s, f) AS r, startswith(s, f) AS t, endswith(s, f) AS u, replace(s, f, '-') AS w, trim(f FROM s) AS x, substring_index(s, f, 1) AS y, startswith(s, 'a_') AS z, startswith(s, '\\') AS zz FROM VALUES ('aéba', 'a'), ('aéb', 'b'), ('ab', ''), ('', ''), ('a_%', '_'), ('\\a', 'x'), (NULL, 'a'), ('a', NULL) t(s, f);
--: ["p int", "q int", "r boolean", "t boolean", "u boolean", "w string", "x string", "y string", "z boolean", "zz boolean"]
--> [0, 0, false, false, false, "\\a", "\\a", "\\a", false, true]
--> [1, 1, true, true, true, "", "", "", false, false]
--> [1, 1, true, true, true, "-éb-", "éb", "", false, false]
--> [1, 1, true, true, true, "ab", "ab", "", false, false]
--> [2, 2, true, false, false, "a-%", "a_%", "a", true, false]
--> [3, 3, true, false, true, "aé-", "aé", "aé", false, false]
--> [null, null, null, null, null, null, null, null, false, false]
--> [null, null, null, null, null, null, null, null, null, null]

-- string odds
SELECT lower('ÀΣ') AS p, upper('ß') AS q, ascii('é') AS r, chr(-1) AS s, reverse('aé') AS t, char_length(X'0102') AS u, len(12.50) AS w, octet_length('é') AS x, sha2('a', 384) AS y, concat_ws(',', NULL, 1, array(2, NULL)) AS z, char(256 + 65) AS zz, crc32(s) AS zy, sha1(s) AS zx, sha2(s, 256) AS zw FROM VALUES ('a'), (NULL) t(s);
--: ["p string", "q string", "r int", "s string", "t string", "u int", "w int", "x int", "y string", "z string", "zz string", "zy bigint", "zx string", "zw string"]
--> ["àς", "SS", 233, "", "éa", 2, 5, 2, "54a59b9f22b0b80880d8427e548b7c23abd873486e1f035dce9cd697e85175033caa88e6d57bc35efae0b5afd3145f31", "1,2", "A", 3904355907, "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8", "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb"]
--> ["àς", "SS", 233, "", "éa", 2, 5, 2, "54a59b9f22b0b80880d8427e548b7c23abd873486e1f035dce9cd697e85175033caa88e6d57bc35efae0b5afd3145f31", "1,2", "A", null, null, null]

-- patterns
SELECT regexp_replace('abc', 'b*', '-') AS p, regexp_replace('ab', '(a)(b)', '$2\\$$1') AS q, split('a1b', '[0-9]', 1) AS r, split('a.b', '\\.') AS s, split(',a', ',') AS t, 'a\nb' RLIKE 'a.b' AS u, regexp_like('É', '^\\p{Lu}+$') AS w, split('ab', '', 1) AS x, regexp_extract('a-b', '[\\w-]+', 0) AS y, split('abc', '', 2) AS z, split('ab', 'x*') AS zz;
--: ["p string", "q string", "r array", "s array", "t array", "u boolean", "w boolean", "x array", "y string", "z array", "zz array"]
--> ["-a--c-", "b$a", "[\"a1b\"]", "[\"a\",\"b\"]", "[\"\",\"a\"]", false, true, "[\"ab\"]", "a-b", "[\"a\",\"bc\"]", "[\"a\",\"b\",\"\"]"]

-- like patterns
SELECT s LIKE p AS x, s ILIKE p AS y, s NOT LIKE 'a\\%' AS z, s LIKE '%' AS w, s LIKE 'a\\\\%' AS u, s LIKE 'a\\%%' AS r FROM VALUES ('a%', 'a\\%'), ('A\nb', 'a_b'), ('a\\b', '%\\\\_'), (NULL, '%') t(s, p);
--: ["x boolean", "y boolean", "z boolean", "w boolean", "u boolean", "r boolean"]
--> [false, true, true, true, false, false]
--> [null, null, null, null, null, null]
--> [true, true, false, true, false, true]
--> [true, true, true, true, true, false]

-- like bad escape
SELECT 'ab' LIKE 'a\\b' AS p;
--! INVALID_FORMAT.ESC_IN_THE_MIDDLE

-- number functions
SELECT sign(x) AS p, log2(x) AS q, asin(x) AS r, atan(x) AS s, tan(x) AS t, pmod(x, 3) AS u, try_divide(1, x) AS w, isnan(x) AS y, ceiling(x) AS z, abs(x) AS zz, cbrt(x) AS zy, exp(x) AS zx, sin(x) + cos(x) + acos(x / 9) AS zw, degrees(x) + radians(x) + pi() AS zv, log10(x) AS zu FROM VALUES (0D), (-7.5D), (8D), (NULL) t(x);
--: ["p double", "q double", "r double", "s double", "t double", "u double", "w double", "y boolean", "z bigint", "zz double", "zy double", "zx double", "zw double", "zv double", "zu double"]
--> [-1.0, null, "NaN", -1.4382447944982226, -2.706013866772691, 1.5, -0.13333333333333333, false, -7, 7.5, -1.9574338205844317, 0.0005530843701478336, 1.964542451192929, -426.70765338842716, null]
--> [0.0, null, 0.0, 0.0, 0.0, 0.0, null, false, 0, 0.0, 0.0, 1.0, 2.5707963267948966, 3.141592653589793, null]
--> [1.0, 3.0, "NaN", 1.446441332248135, -6.799711455220379, 2.0, 0.125, false, 8, 8.0, 2.0, 2980.9579870417283, 1.319740462475185, 461.64745509840793, 0.9030899869919435]
--> [null, null, null, null, null, null, null, false, null, null, null, null, null, null, null]

-- conditionals
SELECT nvl(v, 0.5) AS p, ifnull(s, 'n') AS q, nullif(k, 2.0) AS r, isnull(v) AS t, isnotnull(v) AS u, CASE k WHEN 1 THEN 'one' WHEN NULL THEN 'null' END AS w, k IS DISTINCT FROM 2 AND v > 10 AS x, (k > 1) IS NOT TRUE AS y, k NOT BETWEEN 2 AND v AS z, greatest(k, v) AS zz FROM a;
--: ["p decimal(11,1)", "q string", "r int", "t boolean", "u boolean", "w string", "x boolean", "y boolean", "z boolean", "zz int"]
--> ["0.5", "y", null, true, false, null, false, false, null, 2]
--> ["10.0", "x", 1, false, true, "one", false, true, true, 10]
--> ["20.0", "y", null, false, true, null, false, false, false, 20]
--> ["30.0", "n", 3, false, true, null, true, false, false, 30]
--> ["40.0", "z", null, false, true, null, true, true, null, 40]

-- casts as calls
SELECT tinyint(1.9) AS p, smallint('2') AS q, float(1) AS r, current_catalog() AS s, current_user() = user AND session_user() = current_user AS t, current_schema() = current_database() AS u, random() < 1 AS w;
--: ["p tinyint", "q smallint", "r float", "s string", "t boolean", "u boolean", "w boolean"]
--> [1, 2, 1.0, "spark_catalog", true, true, true]

-- nested values
SELECT m['a'] AS p, m.b AS q, map_keys(m) AS r, map_values(m) AS s, cardinality(m) AS t, array_distinct(array(k, 1, k)) AS u, (k, 2) = (1, 2) AS w, (k, 2) IN ((1, 2), (3, 4)) AS x, array(k) < array(2) AS y, IF(k = 1, array(k), NULL) AS z, coalesce(m, map('z', 0)) AS zz FROM VALUES (1, map('a', 1, 'b', 2)), (NULL, NULL) t(k, m);
--: ["p int", "q int", "r array", "s array", "t int", "u array", "w boolean", "x boolean", "y boolean", "z array", "zz map"]
--> [1, 2, "[\"a\",\"b\"]", "[1,2]", 2, "[1]", true, true, true, "[1]", "{\"a\":1,\"b\":2}"]
--> [null, null, null, null, null, "[null,1]", false, false, true, null, "{\"z\":0}"]

-- struct star
SELECT s.*, struct(*) AS t FROM (SELECT named_struct('x', 1, 'Y', 'z') AS s);
--: ["x int", "Y string", "t struct"]
--> [1, "z", "{\"s\":{\"x\":1,\"Y\":\"z\"}}"]

-- map repeated key
SELECT map(1, 2, 1, 3) AS m;
--! DUPLICATED_MAP_KEY

-- range forms
SELECT (SELECT sum(id) FROM range(3, 20, 4, 2)) AS p, (SELECT count(*) FROM range(5, 0)) AS q, (SELECT max(id) FROM range(3000000)) AS r, x FROM range(9223372036854775805, 9223372036854775807) t(x) ORDER BY x;
--: ["p bigint", "q bigint", "r bigint", "x bigint"]
--> [55, 0, 2999999, 9223372036854775805]
--> [55, 0, 2999999, 9223372036854775806]

-- labels
SELECT CAST(k AS STRING), a.V, (s), 'text', true FROM a WHERE k = 1;
--: ["k string", "V int", "s string", "text string", "true boolean"]
--> ["1", 10, "x", "text", true]

-- keywords as names
SELECT t.select, t.end, start.top FROM (SELECT 1 AS `select`, 2 AS `end`) t, (SELECT 3 top) start;
--: ["select int", "end int", "top int"]
--> [1, 2, 3]

-- limit forms
SELECT k FROM a ORDER BY k NULLS LAST LIMIT ALL OFFSET 3;
--: ["k int"]
--> [3]
--> [null]

-- unwrapped comparisons
SELECT k = 1.5 AS p, k > 1.5 AS q, k < 3000000000 AS r, k IN (1L, 5000000000) AS s, k = '2' AS t, CAST(k AS DOUBLE) > 1.5 AS u, k = NULL AS w, NULL = NULL AS x, k IN (1, 2) AND k NOT IN (2, NULL) AS y, k IN (1, 2) AND k IN (3, 4) AS z FROM a;
--: ["p boolean", "q boolean", "r boolean", "s boolean", "t boolean", "u boolean", "w boolean", "x boolean", "y boolean", "z boolean"]
--> [false, false, true, true, false, false, null, null, null, false]
--> [false, true, true, false, false, true, null, null, false, false]
--> [false, true, true, false, true, true, null, null, false, false]
--> [false, true, true, false, true, true, null, null, false, false]
--> [null, null, null, null, null, null, null, null, null, null]

-- in under not or
SELECT k, NOT (s = 'q' OR k IN (SELECT k FROM b WHERE w > 20)) AS p, NOT k NOT IN (SELECT k FROM b WHERE w > 20) AS q, (k IN (SELECT k FROM b)) IS NULL AS r FROM a;
--: ["k int", "p boolean", "q boolean", "r boolean"]
--> [1, false, false, false]
--> [2, false, false, false]
--> [2, false, false, false]
--> [3, false, false, false]
--> [null, false, false, false]

-- in under case
SELECT k FROM a WHERE CASE WHEN k IN (SELECT k FROM b) THEN 1 ELSE 0 END = 0;
--: ["k int"]
--> [3]
--> [null]

-- in one row
SELECT k, k IN (SELECT max(k) - 1 FROM b) AS p, k NOT IN (SELECT max(k) - 1 FROM b) AS q FROM a;
--: ["k int", "p boolean", "q boolean"]
--> [1, false, true]
--> [2, false, true]
--> [2, false, true]
--> [3, true, false]
--> [null, false, false]

-- distinct order same expression
SELECT DISTINCT k + 1 AS j FROM a ORDER BY k + 1;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION

-- distinct order source column
SELECT DISTINCT k AS j FROM a ORDER BY k;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION

-- distinct order qualified
SELECT DISTINCT a.k FROM a ORDER BY a.k DESC;
--: ["k int"]
--> [3]
--> [2]
--> [1]
--> [null]

-- distinct order aggregate
SELECT DISTINCT count(*) AS n FROM a GROUP BY k ORDER BY count(*);
--! UNSUPPORTED_EXPR_FOR_OPERATOR

-- window repeated in order by
SELECT v, row_number() OVER (ORDER BY v DESC) AS n FROM a ORDER BY row_number() OVER (ORDER BY v DESC);
--! UNSUPPORTED_EXPR_FOR_OPERATOR

-- order by grouped expression
SELECT k + 1 AS k, count(*) AS n FROM a GROUP BY k + 1 ORDER BY n, k + 1;
--: ["k int", "n bigint"]
--> [null, 1]
--> [2, 1]
--> [4, 1]
--> [3, 2]

-- extremes of nested
SELECT s, max(array(k, v)) AS p, min(struct(v, k)) AS q, max(IF(k = 3, NULL, array(k))) AS r, min(float(v)) AS t FROM a GROUP BY s;
--: ["s string", "p array", "q struct", "r array", "t float"]
--> ["x", "[1,10]", "{\"v\":10,\"k\":1}", "[1]", 10.0]
--> ["y", "[2,20]", "{\"v\":null,\"k\":2}", "[2]", 20.0]
--> ["z", "[null,40]", "{\"v\":40,\"k\":null}", "[null]", 40.0]
--> [null, "[3,30]", "{\"v\":30,\"k\":3}", null, 30.0]

-- collecting
SELECT bool_and(v > 10) AS p, bool_or(v > 10) AS q, sort_array(collect_set(s), false) AS r, sort_array(array_agg(DISTINCT k)) AS x, first_value(1) AS y, last_value(2, true) AS z FROM a;
--: ["p boolean", "q boolean", "r array", "x array", "y int", "z int"]
--> [false, true, "[\"z\",\"y\",\"x\"]", "[1,2,3]", 1, 2]

-- decimal wide results
SELECT x * y AS p, y / x AS q, x + y AS r, x % y AS s, -x AS u, x > y AS w, x * x AS z FROM VALUES (CAST('12345678901234.123456789012345678' AS DECIMAL(38,18)), CAST('-0.000000700000000000000000000007' AS DECIMAL(38,30))) t(x, y);
--: ["p decimal(38,9)", "q decimal(38,12)", "r decimal(38,17)", "s decimal(38,30)", "u decimal(38,18)", "w boolean", "z decimal(38,6)"]
--> ["-8641975.230863886", "0.000000000000", "12345678901234.12345608901234568", "0.000000588888888888987658765438", "-12345678901234.123456789012345678", true, "152415787532377393842473403.642350"]

-- string operands
SELECT '2' + 1 AS p, '3' / 2 AS q, '1.5' * 2.0 AS r, -'2' AS s, NULL + NULL AS t, NULL + 1 AS u, '7' DIV 2 AS w;
--: ["p bigint", "q double", "r double", "s double", "t double", "u int", "w bigint"]
--> [3, 1.5, 3.0, -2.0, null, null, 3]

-- legacy small decimals
SET spark.sql.ansi.enabled=false;
--: []
SELECT string(0.00000000) AS p, string(-0.000000123) AS q, string(0.0000010) AS r, string(10.0000001) AS s;
--: ["p string", "q string", "r string", "s string"]
--> ["0E-8", "-1.23E-7", "0.0000010", "10.0000001"]
SET spark.sql.ansi.enabled=true;
--: []

-- contradictions
SELECT k = 1 AND k = 2 AS p, k > 2 AND k < 1 AS q, k NOT IN (1, 2) OR k NOT IN (3, 4) AS r, k = k AS s, k <> 1 OR k <> 2 AS t, k & 0 AS u, k ^ k AS w, k IN (1, 2) AND k NOT IN (1, 2) AS x, k NOT IN (1, 2) AND k IN (1, 2) AS y, (k = 1 OR k = 2) AND (k = 3 OR k = 4) AS z FROM a;
--: ["p boolean", "q boolean", "r boolean", "s boolean", "t boolean", "u int", "w int", "x boolean", "y boolean", "z boolean"]
--> [false, false, true, true, true, 0, 0, false, false, false]
--> [false, false, true, true, true, 0, 0, false, false, false]
--> [false, false, true, true, true, 0, 0, false, false, false]
--> [false, false, true, true, true, 0, 0, false, false, false]
--> [null, null, null, null, null, null, null, null, null, null]

-- sliding frames
SELECT v, avg(v) OVER w AS p, max(v * 1D) OVER w AS q, count(v) OVER w AS r, first(v) OVER w AS s, sum(v) OVER w AS t, min(s) OVER w AS u FROM a WINDOW w AS (ORDER BY v ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING);
--: ["v int", "p double", "q double", "r bigint", "s int", "t bigint", "u string"]
--> [10, null, null, 0, null, null, "y"]
--> [20, 10.0, 10.0, 1, null, 10, "x"]
--> [30, 15.0, 20.0, 2, 10, 30, "x"]
--> [40, 25.0, 30.0, 2, 20, 50, "y"]
--> [null, null, null, 0, null, null, null]

-- windows differ by cast
SELECT x, rank() OVER (ORDER BY CAST(x AS STRING)) AS p, rank() OVER (ORDER BY CAST(x AS BIGINT)) AS q, max(CAST(x AS DOUBLE)) OVER () AS r, max(CAST(x AS BIGINT)) OVER () AS s FROM VALUES (9), (10) t(x);
--: ["x int", "p int", "q int", "r double", "s bigint"]
--> [10, 1, 2, 10.0, 10]
--> [9, 2, 1, 10.0, 10]

-- distinct sums differ
SELECT count(DISTINCT v) AS p, sum(DISTINCT v) AS q, max(k) AS r FROM a;
--: ["p bigint", "q bigint", "r int"]
--> [4, 100, 3]

-- count distinct with others
SELECT s, count(DISTINCT k) AS p, sum(v * 1D) AS q, min(v) FILTER (WHERE v > 25) AS r FROM a GROUP BY s;
--: ["s string", "p bigint", "q double", "r int"]
--> ["x", 1, 10.0, null]
--> ["y", 1, 20.0, null]
--> ["z", 0, 40.0, 40]
--> [null, 1, 30.0, 30]

-- filter over rollup
SELECT * FROM (SELECT k, s, count(*) AS n FROM a GROUP BY ROLLUP (k, s)) WHERE s IS NULL AND k = 2;
--: ["k int", "s string", "n bigint"]
--> [2, null, 2]

-- filter over limit
SELECT * FROM (SELECT v FROM a ORDER BY v DESC LIMIT 2) WHERE v < 40;
--: ["v int"]
--> [30]

-- union order limit
SELECT k FROM a UNION ALL SELECT w FROM b ORDER BY k DESC LIMIT 3 OFFSET 1;
--: ["k int"]
--> [40]
--> [11]
--> [10]

-- union of constants in subquery
SELECT k FROM a WHERE k IN (SELECT 1 UNION ALL SELECT 3);
--: ["k int"]
--> [1]
--> [3]

-- join key with guard
SELECT a.k FROM a JOIN (SELECT string(k) AS t FROM b) c ON a.k = c.t AND a.v > 0;
--: ["k int"]
--> [1]
--> [1]
--> [2]

-- zero keys
SELECT count(*) AS n, count(DISTINCT x) AS d FROM VALUES (-0.0D), (0.0D) l(x) JOIN VALUES (0.0D) r(y) ON x = y;
--: ["n bigint", "d bigint"]
--> [2, 1]

-- random is drawn once
SELECT count(*) AS n FROM (SELECT rand() AS r, id FROM range(100)) WHERE r = r AND r - r = 0;
--: ["n bigint"]
--> [100]

-- null comparisons in join
SELECT a.k, w FROM a LEFT JOIN b ON NULL;
--! JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE

-- legacy in subquery
SET spark.sql.ansi.enabled=false;
--: []
SELECT k FROM a WHERE k IN (SELECT '01' UNION ALL SELECT '2');
--: ["k int"]
--> [2]
--> [2]
SET spark.sql.ansi.enabled=true;
--: []

-- pmod signs
SELECT pmod(-7, -3) AS p, pmod(7, -3) AS q, pmod(-7Y, 3Y) AS r, -7.5D % 2 AS s, pmod(-2147483647, 2147483647) AS t;
--: ["p int", "q int", "r tinyint", "s double", "t int"]
--> [-1, 1, 2, -1.5, 0]
