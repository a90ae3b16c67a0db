-- Statements that DataFusion's optimiser gets wrong unless the resolver steers it.
CREATE TEMPORARY VIEW pairs AS SELECT * FROM VALUES (1, 1), (NULL, NULL), (2, NULL), (NULL, 2) v(a, b);
--: []

-- NULLs match in the keys that say so, and in no other key of the same join or of its neighbours.
SELECT * FROM pairs t JOIN pairs u ON t.a <=> u.a WHERE t.b = u.b;
--: ["a int", "b int", "a int", "b int"]
--> [1, 1, 1, 1]
--> [null, 2, null, 2]
SELECT * FROM pairs t LEFT JOIN pairs u ON t.a IS NOT DISTINCT FROM u.a WHERE t.b = u.b;
--: ["a int", "b int", "a int", "b int"]
--> [1, 1, 1, 1]
--> [null, 2, null, 2]
SELECT * FROM pairs t JOIN pairs u ON t.a <=> u.a JOIN pairs v ON v.b = u.b;
--: ["a int", "b int", "a int", "b int", "a int", "b int"]
--> [1, 1, 1, 1, 1, 1]
--> [null, 2, null, 2, null, 2]
--> [null, null, null, 2, null, 2]
SELECT * FROM pairs t JOIN pairs u ON t.a = u.a JOIN pairs v ON v.b <=> u.b;
--: ["a int", "b int", "a int", "b int", "a int", "b int"]
--> [1, 1, 1, 1, 1, 1]
--> [2, null, 2, null, 2, null]
--> [2, null, 2, null, null, null]
SELECT * FROM (SELECT t.a <=> u.a AS is_same, u.b FROM pairs t, pairs u) s JOIN pairs v ON v.b = s.b WHERE is_same;
--: ["is_same boolean", "b int", "a int", "b int"]
--> [true, 1, 1, 1]
--> [true, 2, null, 2]
--> [true, 2, null, 2]
SELECT * FROM pairs t JOIN LATERAL (SELECT max(a) AS m FROM pairs u WHERE u.b = t.b) WHERE m = t.a;
--: ["a int", "b int", "m int"]
--> [1, 1, 1]
SELECT * FROM pairs t WHERE a = (SELECT max(a) FROM pairs u WHERE u.b < t.b);
--: ["a int", "b int"]

-- A condition on an outer join's key is tried on an untyped NULL.
SELECT * FROM pairs t LEFT JOIN pairs u ON t.a = u.a WHERE t.a + 1 > 0;
--: ["a int", "b int", "a int", "b int"]
--> [1, 1, 1, 1]
--> [2, null, 2, null]
SELECT * FROM pairs t LEFT JOIN pairs u ON t.a = u.a AND t.a % 2 = 0 WHERE coalesce(t.a, 5) > 1;
--: ["a int", "b int", "a int", "b int"]
--> [2, null, 2, null]
--> [null, 2, null, null]
--> [null, null, null, null]
SELECT * FROM (SELECT array(a) AS k FROM pairs) t ANTI JOIN (SELECT array(1) AS k) u ON t.k = u.k WHERE exists(k, x -> x > 0);
--: ["k array"]
--> ["[2]"]

-- A condition that reads no column stays above an aggregate over all rows.
SELECT count(*) AS n FROM pairs HAVING (SELECT max(a) FROM pairs) > 5;
--: ["n bigint"]
SELECT * FROM pairs t LEFT JOIN (SELECT count(*) AS n FROM pairs) u ON t.a <=> u.n AND 'A' NOT LIKE '%';
--: ["a int", "b int", "n bigint"]
--> [1, 1, null]
--> [2, null, null]
--> [null, 2, null]
--> [null, null, null]

-- A subquery of a column that is never NULL may still have no row.
SELECT (SELECT count(*) FROM pairs HAVING count(*) > 9) IS NULL AS is_null;
--: ["is_null boolean"]
--> [true]
SELECT a IN (SELECT b FROM pairs) AS found FROM pairs UNION SELECT true;
--: ["found boolean"]
--> [false]
--> [true]

-- A column that is selected twice is two columns.
SELECT * FROM (SELECT a, a AS b, b AS c FROM pairs) PIVOT (max(b) FOR c IN (1, 2));
--: ["a int", "1 int", "2 int"]
--> [1, 1, null]
--> [2, null, null]
--> [null, null, null]
SELECT * FROM (SELECT a, a AS b, b AS c FROM pairs) UNPIVOT (v FOR n IN (b, c));
--: ["a int", "n string", "v int"]
--> [1, "b", 1]
--> [1, "c", 1]
--> [2, "b", 2]
--> [null, "c", 2]
SELECT b FROM (SELECT a, a AS b FROM pairs) GROUP BY a;
--! MISSING_AGGREGATION

-- Two keys of a join may be the same expression.
SELECT * FROM pairs t JOIN pairs u ON t.a + 0 = u.a AND t.a + 0 = u.b;
--: ["a int", "b int", "a int", "b int"]
--> [1, 1, 1, 1]
SELECT * FROM pairs t LEFT JOIN LATERAL (SELECT max(a) AS m FROM pairs u WHERE u.a <> t.b) ON t.b <=> m;
--: ["a int", "b int", "m int"]
--> [1, 1, null]
--> [2, null, null]
--> [null, 2, null]
--> [null, null, null]

-- A column that equals a function of itself.
SELECT * FROM (SELECT s, rank() OVER (PARTITION BY s ORDER BY n) AS place FROM VALUES ('A', 1), ('a', 2) t(s, n)) WHERE upper(s) = s;
--: ["s string", "place int"]
--> ["A", 1]

-- A column that is constant on the optional side of an outer join is not constant after it.
SELECT t.a, u.f FROM VALUES (1), (2), (3), (4) t(a) LEFT JOIN (SELECT a, 1 AS f FROM VALUES (1), (3) v(a)) u ON t.a = u.a ORDER BY u.f, t.a;
--: ["a int", "f int"]
--> [2, null]
--> [4, null]
--> [1, 1]
--> [3, 1]
SELECT t.a, u.k FROM VALUES (1), (2), (3), (4) t(a) LEFT JOIN VALUES (1, 'x'), (3, 'x'), (2, 'y') u(a, k) ON t.a = u.a AND u.k = 'x' ORDER BY u.k, t.a;
--: ["a int", "k string"]
--> [2, null]
--> [4, null]
--> [1, "x"]
--> [3, "x"]
SELECT u.b, t.n, count(*) OVER (PARTITION BY t.n) AS alike FROM (SELECT count(a) AS n FROM VALUES (1) v(a)) t FULL JOIN VALUES (NULL, 7), (1, 7) u(b, c) ON t.n = u.c;
--: ["b int", "n bigint", "alike bigint"]
--> [1, null, 2]
--> [null, 1, 1]
--> [null, null, 2]
SELECT u.k, count(*) AS n FROM range(100000) t LEFT JOIN (SELECT id, 'x' AS k FROM range(0, 100000, 2)) u ON t.id = u.id GROUP BY u.k;
--: ["k string", "n bigint"]
--> ["x", 50000]
--> [null, 50000]
-- Two IN lists over one value, with items that vary
SELECT a FROM VALUES (1, 1, 1), (2, 2, 5), (3, NULL, 3), (4, 0, 0) t(a, b, c) WHERE a + 0 IN (b, 7, 8, 9) AND a + 0 IN (c, 10, 11, 12) ORDER BY a;
--: ["a int"]
--> [1]
SELECT a, abs(a) IN (a, 1) AND abs(a) NOT IN (b, c), abs(a) NOT IN (b, 7) OR abs(a) NOT IN (c, 8) FROM VALUES (1, 1, 1), (2, 2, 5), (3, NULL, 4), (4, 0, 0) t(a, b, c) ORDER BY a;
--: ["a int", "((abs(a) IN (a, 1)) AND (NOT (abs(a) IN (b, c)))) boolean", "((NOT (abs(a) IN (b, 7))) OR (NOT (abs(a) IN (c, 8)))) boolean"]
--> [1, false, false]
--> [2, false, true]
--> [3, null, true]
--> [4, true, true]
SELECT a FROM VALUES (1), (2) t(a) WHERE abs(a) IN ((SELECT max(id) FROM range(2)), 5) AND abs(a) IN (1, 6);
--: ["a int"]
--> [1]
