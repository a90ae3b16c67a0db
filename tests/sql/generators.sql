-- Generators, LATERAL VIEW, PIVOT and UNPIVOT.
CREATE OR REPLACE TEMPORARY VIEW c AS SELECT * FROM VALUES
  (1, array(3, 1, 2), map('a', 1, 'b', 2), array(struct(1 AS x, 'p' AS y), NULL)),
  (2, array(), map(), array()),
  (3, NULL, NULL, NULL),
  (4, array(NULL, 5), map('c', NULL), array(struct(2 AS x, NULL AS y))) AS t(id, xs, m, ss);
--: []
SELECT id, explode(xs) FROM c;
--: ["id int", "col int"]
--> [1, 1]
--> [1, 2]
--> [1, 3]
--> [4, 5]
--> [4, null]
SELECT id, explode_outer(xs) AS x FROM c;
--: ["id int", "x int"]
--> [1, 1]
--> [1, 2]
--> [1, 3]
--> [2, null]
--> [3, null]
--> [4, 5]
--> [4, null]
SELECT id, explode(m) FROM c;
--: ["id int", "key string", "value int"]
--> [1, "a", 1]
--> [1, "b", 2]
--> [4, "c", null]
SELECT id, explode_outer(m) AS (k, v) FROM c;
--: ["id int", "k string", "v int"]
--> [1, "a", 1]
--> [1, "b", 2]
--> [2, null, null]
--> [3, null, null]
--> [4, "c", null]
SELECT id, posexplode(xs) FROM c;
--: ["id int", "pos int", "col int"]
--> [1, 0, 3]
--> [1, 1, 1]
--> [1, 2, 2]
--> [4, 0, null]
--> [4, 1, 5]
SELECT id, posexplode_outer(m) FROM c;
--: ["id int", "pos int", "key string", "value int"]
--> [1, 0, "a", 1]
--> [1, 1, "b", 2]
--> [2, null, null, null]
--> [3, null, null, null]
--> [4, 0, "c", null]
SELECT id, inline(ss) FROM c;
--: ["id int", "x int", "y string"]
--> [1, 1, "p"]
--> [1, null, null]
--> [4, 2, null]
SELECT id, inline_outer(ss) FROM c;
--: ["id int", "x int", "y string"]
--> [1, 1, "p"]
--> [1, null, null]
--> [2, null, null]
--> [3, null, null]
--> [4, 2, null]
SELECT id, explode(ss) AS s FROM c;
--: ["id int", "s struct"]
--> [1, "{\"x\":1,\"y\":\"p\"}"]
--> [1, null]
--> [4, "{\"x\":2,\"y\":null}"]
SELECT explode(xs) AS x, x + id AS y FROM c ORDER BY y DESC, x;
--: ["x int", "y int"]
--> [5, 9]
--> [3, 4]
--> [2, 3]
--> [1, 2]
--> [null, null]
SELECT explode(xs) AS x, explode(m) FROM c;
--: ["x int", "key string", "value int"]
--> [1, "a", 1]
--> [1, "b", 2]
--> [2, "a", 1]
--> [2, "b", 2]
--> [3, "a", 1]
--> [3, "b", 2]
--> [5, "c", null]
--> [null, "c", null]
SELECT explode(xs) AS x, count(*) OVER () AS n FROM c;
--: ["x int", "n bigint"]
--> [1, 5]
--> [2, 5]
--> [3, 5]
--> [5, 5]
--> [null, 5]
SELECT explode(array(max(id), min(id))) AS x FROM c;
--: ["x int"]
--> [1]
--> [4]
SELECT id % 2 AS parity, explode(array(id % 2, count(*))) AS x FROM c GROUP BY id % 2;
--: ["parity int", "x bigint"]
--> [0, 0]
--> [0, 2]
--> [1, 1]
--> [1, 2]
SELECT DISTINCT explode(array(1, id)) AS x FROM c;
--: ["x int"]
--> [1]
--> [2]
--> [3]
--> [4]
SELECT count(*) AS n FROM (SELECT explode(xs) FROM c);
--: ["n bigint"]
--> [5]
SELECT * FROM (SELECT id, explode(xs) AS x FROM c) WHERE x > 1 AND id < 4;
--: ["id int", "x int"]
--> [1, 2]
--> [1, 3]
SELECT explode(xs) AS x FROM c ORDER BY id, x LIMIT 2;
--: ["x int"]
--> [1]
--> [2]
SELECT explode(array(array(1), array(2, 3))) AS x;
--: ["x array"]
--> ["[1]"]
--> ["[2,3]"]
SELECT explode(array());
--: ["col null"]
SELECT explode(NULL);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT explode(1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT explode(xs) + 1 FROM c;
--! UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS
SELECT explode(m) AS k FROM c;
--! UDTF_ALIAS_NUMBER_MISMATCH
SELECT id FROM c WHERE explode(xs) > 1;
--! UNSUPPORTED_GENERATOR.OUTSIDE_SELECT
SELECT 1 AS (a, b);
--! MULTI_ALIAS_WITHOUT_GENERATOR
SELECT stack(2, id, 'a', id + 1) FROM c WHERE id < 3;
--: ["col0 int", "col1 string"]
--> [1, "a"]
--> [2, "a"]
--> [2, null]
--> [3, null]
SELECT stack(2, 1, NULL, NULL, 'b') AS (n, s);
--: ["n int", "s string"]
--> [1, null]
--> [null, "b"]
SELECT stack(2, 1, 'a');
--! DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES
SELECT stack(0, 1);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

-- LATERAL VIEW
SELECT id, e.x FROM c LATERAL VIEW explode(xs) e AS x WHERE x IS NOT NULL;
--: ["id int", "x int"]
--> [1, 1]
--> [1, 2]
--> [1, 3]
--> [4, 5]
SELECT id, x FROM c LATERAL VIEW OUTER explode(xs) e x;
--: ["id int", "x int"]
--> [1, 1]
--> [1, 2]
--> [1, 3]
--> [2, null]
--> [3, null]
--> [4, 5]
--> [4, null]
SELECT id, e.* FROM c LATERAL VIEW posexplode(m) e;
--: ["id int", "pos int", "key string", "value int"]
--> [1, 0, "a", 1]
--> [1, 1, "b", 2]
--> [4, 0, "c", null]
SELECT id, x FROM c LATERAL VIEW explode(xs) AS x;
--: ["id int", "x int"]
--> [1, 1]
--> [1, 2]
--> [1, 3]
--> [4, 5]
--> [4, null]
SELECT id, x, y FROM c LATERAL VIEW explode(xs) e AS x LATERAL VIEW OUTER explode(array_repeat(x, x - 1)) f AS y;
--: ["id int", "x int", "y int"]
--> [1, 1, null]
--> [1, 2, 2]
--> [1, 3, 3]
--> [1, 3, 3]
--> [4, 5, 5]
--> [4, 5, 5]
--> [4, 5, 5]
--> [4, 5, 5]
--> [4, null, null]
SELECT c.id, d.id AS other, x FROM c JOIN c d ON c.id = d.id + 3 LATERAL VIEW explode(d.xs) e AS x;
--: ["id int", "other int", "x int"]
--> [4, 1, 1]
--> [4, 1, 2]
--> [4, 1, 3]
SELECT x LATERAL VIEW explode(array(1, 2)) e AS x;
--: ["x int"]
--> [1]
--> [2]
SELECT s.x, count(*) AS n FROM c LATERAL VIEW explode(ss) e AS s GROUP BY s.x;
--: ["x int", "n bigint"]
--> [1, 1]
--> [2, 1]
--> [null, 1]
SELECT id FROM c LATERAL VIEW explode(m) e AS k;
--! UDTF_ALIAS_NUMBER_MISMATCH
SELECT id FROM c LATERAL VIEW upper('a') e AS k;
--! UNSUPPORTED_GENERATOR.NOT_GENERATOR
SELECT id FROM c WHERE EXISTS (SELECT 1 FROM explode(c.xs) WHERE col > 4);
--: ["id int"]
--> [4]
SELECT id, (SELECT sum(x) FROM explode(xs) e(x)) AS total FROM c;
--: ["id int", "total bigint"]
--> [1, 6]
--> [2, null]
--> [3, null]
--> [4, 5]

-- In FROM
SELECT * FROM posexplode(array('a', 'b')) AS e(i, s);
--: ["i int", "s string"]
--> [0, "a"]
--> [1, "b"]
SELECT * FROM explode_outer(array());
--: ["col null"]
--> [null]
SELECT * FROM inline(array(struct(1, 'a'), struct(2, 'b')));
--: ["col1 int", "col2 string"]
--> [1, "a"]
--> [2, "b"]
SELECT * FROM stack(2, 1, 'a', 2);
--: ["col0 int", "col1 string"]
--> [1, "a"]
--> [2, null]
SELECT id, col FROM c JOIN LATERAL explode(xs) ON col > id;
--: ["id int", "col int"]
--> [1, 2]
--> [1, 3]
--> [4, 5]
SELECT id, col FROM c LEFT JOIN LATERAL explode(xs) ON true;
--: ["id int", "col int"]
--> [1, 1]
--> [1, 2]
--> [1, 3]
--> [2, null]
--> [3, null]
--> [4, 5]
--> [4, null]
SELECT id, e.col FROM c LEFT JOIN LATERAL explode(xs) e ON col > 2;
--: ["id int", "col int"]
--> [1, 3]
--> [2, null]
--> [3, null]
--> [4, 5]
SELECT * FROM c, explode(xs);
--! UNRESOLVED_COLUMN.WITHOUT_SUGGESTION

-- PIVOT
CREATE OR REPLACE TEMPORARY VIEW sales AS SELECT * FROM VALUES
  (2023, 'q1', 10, 'ana'), (2023, 'q1', 5, NULL), (2023, 'q2', NULL, 'ben'), (2024, 'q2', 7, 'cy'), (2024, NULL, 1, 'di')
  AS t(yr, qtr, amount, seller);
--: []
SELECT * FROM (SELECT yr, qtr FROM sales) PIVOT (count(*) FOR qtr IN ('q1', 'q2' AS second, NULL, 'q9'));
--: ["yr int", "q1 bigint", "second bigint", "null bigint", "q9 bigint"]
--> [2023, 2, 1, null, null]
--> [2024, null, 1, 1, null]
SELECT * FROM (SELECT yr, qtr, amount FROM sales) PIVOT (sum(amount) AS total, count(amount), avg(amount) + 1 mean FOR qtr IN ('q1', 'q2'));
--: ["yr int", "q1_total bigint", "q1_count(amount) bigint", "q1_mean double", "q2_total bigint", "q2_count(amount) bigint", "q2_mean double"]
--> [2023, 15, 2, 8.5, null, 0, null]
--> [2024, null, null, null, 7, 1, 8.0]
SELECT * FROM sales PIVOT (count(amount) AS n, max(seller) AS who FOR qtr IN ('q1', 'q9'));
--: ["yr int", "q1_n bigint", "q1_who string", "q9_n bigint", "q9_who string"]
--> [2023, 2, "ana", 0, null]
--> [2024, 0, null, 0, null]
SELECT * FROM (SELECT yr, qtr, seller FROM sales) PIVOT (first(seller) FOR qtr IN ('q1', 'q2'));
--: ["yr int", "q1 string", "q2 string"]
--> [2023, "ana", "ben"]
--> [2024, null, "cy"]
SELECT p.`2023`, `2024` FROM (SELECT yr, amount FROM sales) PIVOT (sum(amount) FOR yr IN (2023, '2024')) p;
--: ["2023 bigint", "2024 bigint"]
--> [15, 8]
SELECT * FROM (SELECT yr, qtr, amount FROM sales) PIVOT (sum(amount) FOR (yr, qtr) IN ((2023, 'q1'), (2024, 'q2') AS late));
--: ["{2023, q1} bigint", "late bigint"]
--> [15, 7]
SELECT * FROM (SELECT yr, qtr, amount FROM sales) PIVOT (coalesce(sum(amount), 0) FOR qtr IN ('q1', 'q2')) ORDER BY yr;
--: ["yr int", "q1 bigint", "q2 bigint"]
--> [2023, 15, 0]
--> [2024, null, 7]
SELECT * FROM (SELECT yr, qtr, amount FROM sales) PIVOT (count(DISTINCT amount) FOR qtr IN ('q1', 'q2'));
--: ["yr int", "q1 bigint", "q2 bigint"]
--> [2023, 2, 0]
--> [2024, null, 1]
SELECT * FROM sales PIVOT (amount FOR qtr IN ('q1'));
--! _LEGACY_ERROR_TEMP_1006
SELECT * FROM sales PIVOT (sum(amount) FOR yr IN ('soon'));
--! CAST_INVALID_INPUT
SELECT * FROM sales PIVOT (sum(amount) FOR yr IN (amount));
--! NON_LITERAL_PIVOT_VALUES

-- UNPIVOT
CREATE OR REPLACE TEMPORARY VIEW wide AS SELECT * FROM VALUES (1, 10, 1.5, 'x', 'y'), (2, NULL, NULL, NULL, 'z') AS t(id, A, b, s, u);
--: []
SELECT * FROM wide UNPIVOT (v FOR k IN (a, B AS second));
--: ["id int", "s string", "u string", "k string", "v decimal(11,1)"]
--> [1, "x", "y", "a", "10.0"]
--> [1, "x", "y", "second", "1.5"]
SELECT id, k, v FROM wide UNPIVOT INCLUDE NULLS (v FOR k IN (a, b));
--: ["id int", "k string", "v decimal(11,1)"]
--> [1, "a", "10.0"]
--> [1, "b", "1.5"]
--> [2, "a", null]
--> [2, "b", null]
SELECT * FROM wide UNPIVOT EXCLUDE NULLS ((n, t) FOR k IN ((a, s) AS one, (b, u))) AS up WHERE up.id > 0;
--: ["id int", "k string", "n decimal(11,1)", "t string"]
--> [1, "b_u", "1.5", "y"]
--> [1, "one", "10.0", "x"]
--> [2, "b_u", null, "z"]
SELECT * FROM wide UNPIVOT (v FOR k IN (a, s));
--! UNPIVOT_VALUE_DATA_TYPE_MISMATCH
SELECT * FROM wide UNPIVOT ((v, w) FOR k IN ((a, b, s)));
--! UNPIVOT_VALUE_SIZE_MISMATCH
