-- Subqueries that read the outer row, in the shapes that are not a plain join.
CREATE OR REPLACE TEMPORARY VIEW a AS SELECT * FROM VALUES (1, 10, 'x'), (2, 20, 'y'), (2, NULL, 'y'), (3, 30, NULL), (NULL, 40, 'z') AS t(k, v, s);
--: []
CREATE OR REPLACE TEMPORARY VIEW b AS SELECT * FROM VALUES (1, 10), (1, 11), (2, NULL), (2, 5), (4, 40), (NULL, 50) AS t(k, w);
--: []
SELECT k, (SELECT count(*) FROM b WHERE b.k < a.k) AS n, (SELECT max(w) FROM b WHERE b.k <> a.k OR w = v) AS m FROM a;
--: ["k int", "n bigint", "m int"]
--> [1, 0, 40]
--> [2, 2, 40]
--> [2, 2, 40]
--> [3, 4, 40]
--> [null, 0, 40]
SELECT k, (SELECT count(*) + a.k FROM b WHERE b.k <=> a.k) AS n FROM a;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE
SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) = 0) AS n FROM a;
--: ["k int", "n bigint"]
--> [1, null]
--> [2, null]
--> [2, null]
--> [3, 0]
--> [null, 0]
SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) > 0) AS n FROM a;
--: ["k int", "n bigint"]
--> [1, 2]
--> [2, 2]
--> [2, 2]
--> [3, null]
--> [null, null]
SELECT k, (SELECT count(*) FROM b WHERE b.k = a.k GROUP BY b.k) AS n FROM a;
--: ["k int", "n bigint"]
--> [1, 2]
--> [2, 2]
--> [2, 2]
--> [3, null]
--> [null, null]
SELECT k, (SELECT coalesce(sum(w), -1) FROM b WHERE b.k + 1 = a.k) AS n, (SELECT size(collect_list(w)) FROM b WHERE b.k > a.k + 2) AS m FROM a;
--: ["k int", "n bigint", "m int"]
--> [1, -1, 1]
--> [2, 21, 0]
--> [2, 21, 0]
--> [3, 5, 0]
--> [null, -1, 0]
SELECT k, (SELECT w FROM b WHERE b.k = a.k ORDER BY w DESC LIMIT 1) AS top, (SELECT w FROM b WHERE b.k >= a.k ORDER BY w LIMIT 1 OFFSET 1) AS second FROM a;
--: ["k int", "top int", "second int"]
--> [1, 11, 5]
--> [2, 5, 5]
--> [2, 5, 5]
--> [3, null, null]
--> [null, null, null]
SELECT k, (SELECT a.k * 2) AS twice FROM a;
--: ["k int", "twice int"]
--> [1, 2]
--> [2, 4]
--> [2, 4]
--> [3, 6]
--> [null, null]
SELECT k, (SELECT w FROM b WHERE b.k > a.k) FROM a;
--! SCALAR_SUBQUERY_TOO_MANY_ROWS
SELECT k, (SELECT w FROM b WHERE b.k > a.k + 1) AS w FROM a;
--: ["k int", "w int"]
--> [1, 40]
--> [2, 40]
--> [2, 40]
--> [3, null]
--> [null, null]
SELECT k, (SELECT max(n) FROM (SELECT count(*) AS n FROM b WHERE w > a.v GROUP BY b.k)) AS n FROM a;
--: ["k int", "n bigint"]
--> [1, 1]
--> [2, 1]
--> [2, null]
--> [3, 1]
--> [null, 1]
SELECT k, (SELECT sum(w) FROM (SELECT w FROM b WHERE b.k = a.k UNION ALL SELECT 100 UNION ALL SELECT w FROM b WHERE w = a.v)) AS n FROM a;
--: ["k int", "n bigint"]
--> [1, 131]
--> [2, 105]
--> [2, 105]
--> [3, 100]
--> [null, 140]
SELECT k, (SELECT count(*) FROM (SELECT w FROM b WHERE b.k = a.k INTERSECT SELECT v FROM a)) AS n FROM a;
--: ["k int", "n bigint"]
--> [1, 1]
--> [2, 1]
--> [2, 1]
--> [3, 0]
--> [null, 0]
SELECT k, (SELECT max(r) FROM (SELECT rank() OVER (ORDER BY w) AS r FROM b WHERE b.k <= a.k)) AS n FROM a;
--: ["k int", "n int"]
--> [1, 2]
--> [2, 4]
--> [2, 4]
--> [3, 4]
--> [null, null]
SELECT k, (SELECT count(d.k) FROM b LEFT JOIN (SELECT * FROM b WHERE w > a.v) d ON b.k = d.k) AS n FROM a;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT k, (SELECT count(*) FROM (SELECT * FROM b WHERE b.k = a.k) e FULL JOIN (SELECT * FROM b WHERE w > a.v) d ON e.k = d.k) AS n FROM a;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT k, (SELECT count(*) FROM b JOIN b d ON b.k = d.k AND d.w < a.v) AS n FROM a;
--: ["k int", "n bigint"]
--> [1, 2]
--> [2, 0]
--> [2, 6]
--> [3, 6]
--> [null, 6]
SELECT sum((SELECT count(*) FROM b WHERE b.k = a.k)) AS n FROM a;
--: ["n bigint"]
--> [6]
SELECT k, sum((SELECT max(w) FROM b WHERE b.k < a.k)) OVER (ORDER BY k) AS n FROM a;
--: ["k int", "n bigint"]
--> [1, null]
--> [2, 22]
--> [2, 22]
--> [3, 33]
--> [null, null]
SELECT k FROM a WHERE v > (SELECT min(w) FROM b WHERE (b.k = a.k AND w > 5) OR (b.k = a.k AND w < 6));
--: ["k int"]
--> [2]
SELECT k FROM a GROUP BY k HAVING count(*) > (SELECT count(*) FROM b WHERE b.k < a.k);
--: ["k int"]
--> [1]
--> [null]
SELECT k, (SELECT max(w) FROM b WHERE b.k = a.k AND w > (SELECT min(w) FROM b d WHERE d.k < b.k)) AS n FROM a;
--: ["k int", "n int"]
--> [1, null]
--> [2, null]
--> [2, null]
--> [3, null]
--> [null, null]

-- EXISTS
SELECT k, EXISTS (SELECT 1 FROM b WHERE b.k > a.k AND w < v) AS e, NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k) AS n FROM a;
--: ["k int", "e boolean", "n boolean"]
--> [1, true, false]
--> [2, false, false]
--> [2, false, false]
--> [3, false, true]
--> [null, false, true]
SELECT k FROM a WHERE EXISTS (SELECT count(*) FROM b WHERE b.k = a.k);
--: ["k int"]
--> [1]
--> [2]
--> [2]
--> [3]
--> [null]
SELECT k FROM a WHERE EXISTS (SELECT count(*) FROM b WHERE b.k = a.k HAVING count(*) < 2);
--: ["k int"]
--> [3]
--> [null]
SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k LIMIT 1 OFFSET 1);
--: ["k int"]
--> [1]
--> [2]
--> [2]
SELECT k FROM a WHERE NOT EXISTS (SELECT b.k FROM b WHERE w > v GROUP BY b.k HAVING count(*) > 0 AND b.k = 4);
--: ["k int"]
--> [2]
--> [null]
SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k UNION SELECT 1 FROM b WHERE w = a.v) OR s IS NULL;
--: ["k int"]
--> [1]
--> [2]
--> [2]
--> [3]
--> [null]
SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND w IN (SELECT v FROM a));
--: ["k int"]
--> [1]
SELECT k FROM a WHERE EXISTS (WITH d AS (SELECT * FROM b WHERE b.k = a.k) SELECT 1 FROM d WHERE w > 5);
--: ["k int"]
--> [1]
SELECT count(CASE WHEN EXISTS (SELECT 1 FROM b WHERE b.k = a.k) THEN 1 END) AS n FROM a;
--: ["n bigint"]
--> [3]

-- IN
SELECT k, v IN (SELECT w FROM b WHERE b.k <= a.k) AS i, v + 1 NOT IN (SELECT w FROM b WHERE b.k = a.k) AS n FROM a;
--: ["k int", "i boolean", "n boolean"]
--> [1, true, false]
--> [2, false, false]
--> [2, false, false]
--> [3, false, true]
--> [null, false, true]
SELECT k FROM a WHERE (k, v) IN (SELECT k, w FROM b);
--: ["k int"]
--> [1]
SELECT k, v FROM a WHERE (k, v) NOT IN (SELECT k, w FROM b);
--: ["k int", "v int"]
--> [3, 30]
SELECT k FROM a WHERE k IN (SELECT count(*) FROM b WHERE b.k = a.k);
--: ["k int"]
--> [2]
--> [2]
SELECT k FROM a WHERE v IN (SELECT w FROM b WHERE b.k = a.k ORDER BY w LIMIT 1);
--: ["k int"]
--> [1]
SELECT k FROM a WHERE 10 IN (SELECT w FROM b WHERE b.k = a.k) AND 1 NOT IN (SELECT 2);
--: ["k int"]
--> [1]
SELECT k FROM a GROUP BY k HAVING sum(v) IN (SELECT w FROM b) OR k = 3;
--: ["k int"]
--> [1]
--> [3]
--> [null]
SELECT k, k IN (SELECT max(k) - 1 FROM b) AS i, k NOT IN (SELECT max(k) FROM b WHERE false) AS n FROM a;
--: ["k int", "i boolean", "n boolean"]
--> [1, false, false]
--> [2, false, false]
--> [2, false, false]
--> [3, true, false]
--> [null, false, false]
SELECT k FROM a WHERE k IN (SELECT k FROM b) OR v IN (SELECT w FROM b);
--: ["k int"]
--> [1]
--> [2]
--> [2]
--> [null]

-- In ON
SELECT a.k, w FROM a JOIN b ON a.k = b.k AND w = (SELECT max(w) FROM b d WHERE d.k = a.k);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY
SELECT a.k, w FROM a LEFT JOIN b ON a.k = b.k AND w IN (SELECT v FROM a);
--: ["k int", "w int"]
--> [1, 10]
--> [2, null]
--> [2, null]
--> [3, null]
--> [null, null]
SELECT a.k, w FROM a FULL JOIN b ON a.k = b.k AND EXISTS (SELECT 1 FROM b d WHERE d.w = a.v);
--: ["k int", "w int"]
--> [1, 10]
--> [1, 11]
--> [2, null]
--> [2, null]
--> [3, null]
--> [null, 40]
--> [null, 50]
--> [null, 5]
--> [null, null]
--> [null, null]
SELECT a.k, w FROM a LEFT JOIN b ON w = (SELECT min(w) FROM b) AND a.k = b.k;
--: ["k int", "w int"]
--> [1, null]
--> [2, 5]
--> [2, 5]
--> [3, null]
--> [null, null]

-- LATERAL
SELECT a.k, l.* FROM a, LATERAL (SELECT k + 1 AS n, v) l;
--: ["k int", "n int", "v int"]
--> [1, 2, 10]
--> [2, 3, 20]
--> [2, 3, null]
--> [3, 4, 30]
--> [null, null, 40]
SELECT * FROM a, LATERAL (SELECT k + 1 AS n), LATERAL (SELECT n * 2 AS m);
--: ["k int", "v int", "s string", "n int", "m int"]
--> [1, 10, "x", 2, 4]
--> [2, 20, "y", 3, 6]
--> [2, null, "y", 3, 6]
--> [3, 30, null, 4, 8]
--> [null, 40, "z", null, null]
SELECT a.k, l.w FROM a JOIN LATERAL (SELECT w FROM b WHERE b.k = a.k ORDER BY w DESC LIMIT 1) l;
--: ["k int", "w int"]
--> [1, 11]
--> [2, 5]
--> [2, 5]
SELECT a.k, l.w FROM a LEFT JOIN LATERAL (SELECT w FROM b WHERE b.k = a.k) l ON w > 5;
--: ["k int", "w int"]
--> [1, 10]
--> [1, 11]
--> [2, null]
--> [2, null]
--> [3, null]
--> [null, null]
SELECT a.k, n FROM a, LATERAL (SELECT count(*) AS n FROM b WHERE b.k = a.k);
--: ["k int", "n bigint"]
--> [1, 2]
--> [2, 2]
--> [2, 2]
--> [3, 0]
--> [null, 0]
SELECT a.k, x FROM a, LATERAL (SELECT explode(array(k, v)) AS x);
--: ["k int", "x int"]
--> [1, 10]
--> [1, 1]
--> [2, 20]
--> [2, 2]
--> [2, 2]
--> [2, null]
--> [3, 30]
--> [3, 3]
--> [null, 40]
--> [null, null]
SELECT a.k, x FROM a CROSS JOIN LATERAL (SELECT k AS x UNION SELECT v);
--: ["k int", "x int"]
--> [1, 10]
--> [1, 1]
--> [2, 20]
--> [2, 2]
--> [2, 2]
--> [2, null]
--> [3, 30]
--> [3, 3]
--> [null, 40]
--> [null, null]
SELECT a.k, n FROM a, LATERAL (SELECT b.k AS g, count(*) AS n FROM b WHERE w < v GROUP BY ROLLUP (b.k));
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED
SELECT a.k, x FROM a LEFT JOIN LATERAL (SELECT 1 AS x) ON k = 1;
--: ["k int", "x int"]
--> [1, 1]
--> [2, null]
--> [2, null]
--> [3, null]
--> [null, null]
SELECT * FROM a RIGHT JOIN LATERAL (SELECT k AS x) ON true;
--! INVALID_LATERAL_JOIN_TYPE
SELECT * FROM a, (SELECT k AS x);
--! UNRESOLVED_COLUMN.WITHOUT_SUGGESTION

-- Spark refuses these too.
SELECT (SELECT max(b.k) FROM b WHERE EXISTS (SELECT 1 FROM b d WHERE d.w = a.v)) FROM a;
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
SELECT k FROM a ORDER BY (SELECT max(w) FROM b WHERE b.k = a.k);
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY
SELECT k, (SELECT max(w) FROM b WHERE b.k = a.k) FROM a GROUP BY k;
--! SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION
