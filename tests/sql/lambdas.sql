-- Functions that take a lambda.
CREATE OR REPLACE TEMPORARY VIEW c AS SELECT * FROM VALUES
  (1, array(3, 1, 2), map('a', 1, 'b', 2), array(struct(1 AS x, 'p' AS y), NULL)),
  (2, array(), map(), array()),
  (3, NULL, NULL, NULL),
  (4, array(NULL, 5), map('c', NULL), array(struct(2 AS x, NULL AS y))) AS t(id, xs, m, ss);
--: []
SELECT id, transform(xs, x -> x * id) AS a, transform(xs, (x, i) -> i) AS b, transform(xs, 7) AS d FROM c;
--: ["id int", "a array", "b array", "d array"]
--> [1, "[3,1,2]", "[0,1,2]", "[7,7,7]"]
--> [2, "[]", "[]", "[]"]
--> [3, null, null, null]
--> [4, "[null,20]", "[0,1]", "[7,7]"]
SELECT id, transform(ss, s -> s.y) AS a, transform(xs, id -> id + 1) AS b, transform(xs, X -> concat(x, '!')) AS d FROM c;
--: ["id int", "a array", "b array", "d array"]
--> [1, "[\"p\",null]", "[4,2,3]", "[\"3!\",\"1!\",\"2!\"]"]
--> [2, "[]", "[]", "[]"]
--> [3, null, null, null]
--> [4, "[null]", "[null,6]", "[null,\"5!\"]"]
SELECT id, transform(xs, x -> transform(xs, y -> x * 10 + y + id)) AS a, transform(xs, x -> filter(xs, x -> x > 1)) AS b FROM c;
--: ["id int", "a array", "b array"]
--> [1, "[[34,32,33],[14,12,13],[24,22,23]]", "[[3,2],[3,2],[3,2]]"]
--> [2, "[]", "[]"]
--> [3, null, null]
--> [4, "[[null,null],[null,59]]", "[[5],[5]]"]
SELECT id, filter(xs, x -> x > 1) AS a, filter(xs, (x, i) -> i > 0) AS b, filter(xs, x -> NULL) AS d FROM c;
--: ["id int", "a array", "b array", "d array"]
--> [1, "[3,2]", "[1,2]", "[]"]
--> [2, "[]", "[]", "[]"]
--> [3, null, null, null]
--> [4, "[5]", "[5]", "[]"]
SELECT id, exists(xs, x -> x > 4) AS a, exists(xs, x -> x > 5) AS b, forall(xs, x -> x > 0) AS d, forall(xs, x -> x < 3) AS e FROM c;
--: ["id int", "a boolean", "b boolean", "d boolean", "e boolean"]
--> [1, false, false, true, false]
--> [2, false, false, true, true]
--> [3, null, null, null, null]
--> [4, true, null, null, false]
SELECT id, aggregate(xs, 0, (t, x) -> t + x) AS a, reduce(xs, id, (t, x) -> t * 10 + coalesce(x, 0), t -> t / 2) AS b FROM c;
--: ["id int", "a int", "b double"]
--> [1, 6, 656.0]
--> [2, 0, 1.0]
--> [3, null, null]
--> [4, null, 202.5]
SELECT id, aggregate(xs, '', (t, x) -> concat_ws('-', t, x)) AS a,
  aggregate(xs, struct(0 AS n, 0 AS s), (t, x) -> struct(t.n + 1, t.s + x), t -> t.s / nullif(t.n, 0)) AS b FROM c;
--: ["id int", "a string", "b double"]
--> [1, "-3-1-2", 2.0]
--> [2, "", null]
--> [3, null, null]
--> [4, "-5", null]
SELECT aggregate(sequence(1, 2000), 0L, (t, x) -> t + x) AS a, aggregate(array(1), array(0), (t, x) -> array_append(t, x)) AS b;
--: ["a bigint", "b array"]
--> [2001000, "[0,1]"]
SELECT aggregate(array(1.5), 0, (t, x) -> t + x);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT aggregate(array(1), 0L, (t, x) -> x) AS a;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT id, zip_with(xs, array(10, 20), (x, y) -> coalesce(x, 0) + y) AS a, zip_with(xs, ss, (x, s) -> struct(x, s.x AS y)) AS b FROM c;
--: ["id int", "a array", "b array"]
--> [1, "[13,21,null]", "[{\"x\":3,\"y\":1},{\"x\":1,\"y\":null},{\"x\":2,\"y\":null}]"]
--> [2, "[10,20]", "[]"]
--> [3, null, null]
--> [4, "[10,25]", "[{\"x\":null,\"y\":2},{\"x\":5,\"y\":null}]"]
SELECT id, array_sort(xs) AS a, array_sort(xs, (l, r) -> coalesce(r, 0) - coalesce(l, 0)) AS b FROM c;
--: ["id int", "a array", "b array"]
--> [1, "[1,2,3]", "[3,2,1]"]
--> [2, "[]", "[]"]
--> [3, null, null]
--> [4, "[5,null]", "[5,null]"]
SELECT array_sort(sequence(1, 37), (l, r) -> l % 5 - r % 5) AS a;
--: ["a array"]
--> ["[5,10,15,20,25,30,35,1,6,11,16,21,26,31,36,2,7,12,17,22,27,32,37,3,8,13,18,23,28,33,4,9,14,19,24,29,34]"]
SELECT array_sort(array(2, NULL, 1), (l, r) -> l - r);
--! SparkException
SELECT array_sort(array(2, 1), (l, r) -> l > r);
--! DATATYPE_MISMATCH.UNEXPECTED_RETURN_TYPE
SELECT id, map_filter(m, (k, v) -> v > id) AS a, transform_keys(m, (k, v) -> upper(k)) AS b, transform_values(m, (k, v) -> k || id) AS d FROM c;
--: ["id int", "a map", "b map", "d map"]
--> [1, "{\"b\":2}", "{\"A\":1,\"B\":2}", "{\"a\":\"a1\",\"b\":\"b1\"}"]
--> [2, "{}", "{}", "{}"]
--> [3, null, null, null]
--> [4, "{}", "{\"C\":null}", "{\"c\":\"c4\"}"]
SELECT transform_keys(m, (k, v) -> 1) FROM c;
--! DUPLICATED_MAP_KEY
SELECT transform_keys(m, (k, v) -> v) FROM c;
--! NULL_MAP_KEY
SELECT id, map_zip_with(m, map('b', 10, 'z', 20), (k, x, y) -> concat_ws(':', k, x, y)) AS a FROM c;
--: ["id int", "a map"]
--> [1, "{\"a\":\"a:1\",\"b\":\"b:2:10\",\"z\":\"z:20\"}"]
--> [2, "{\"b\":\"b:10\",\"z\":\"z:20\"}"]
--> [3, null]
--> [4, "{\"b\":\"b:10\",\"c\":\"c\",\"z\":\"z:20\"}"]
SELECT map_zip_with(map(1, 'a'), map(1L, 'b', 2L, 'c'), (k, x, y) -> x || y) AS a;
--: ["a map"]
--> ["{1:\"ab\",2:null}"]
SELECT transform(xs, x -> x + 1) AS a, count(*) AS n FROM c GROUP BY transform(xs, y -> y + 1);
--: ["a array", "n bigint"]
--> ["[4,2,3]", 1]
--> ["[]", 1]
--> ["[null,6]", 1]
--> [null, 1]
SELECT transform(array(1, 2), x -> x + max(id)) AS a FROM c;
--: ["a array"]
--> ["[5,6]"]
SELECT id, transform(xs, x -> x + 1) AS a, transform(xs, x -> x + 2) AS b FROM c WHERE exists(xs, x -> x = id);
--: ["id int", "a array", "b array"]
--> [1, "[4,2,3]", "[5,3,4]"]
SELECT id, transform(xs, x -> CASE WHEN x = 1 THEN 0 ELSE 6 / (x - 1) END) AS a, transform(xs, x -> x IN (1, 2) OR string(x) LIKE '3%') AS b FROM c;
--: ["id int", "a array", "b array"]
--> [1, "[3.0,0.0,6.0]", "[true,true,true]"]
--> [2, "[]", "[]"]
--> [3, null, null]
--> [4, "[null,1.5]", "[null,false]"]
SELECT id, transform(IF(id = 1, NULL, xs), x -> 1 / (id - 1)) AS a FROM c;
--: ["id int", "a array"]
--> [1, null]
--> [2, "[]"]
--> [3, null]
--> [4, "[0.3333333333333333,0.3333333333333333]"]
SELECT id, (SELECT max(size(filter(d.xs, x -> x > c.id))) AS n FROM c d) FROM c WHERE false;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES
SELECT id FROM c WHERE EXISTS (SELECT 1 FROM c d WHERE exists(d.xs, x -> x = c.id + 1));
--: ["id int"]
--> [1]
--> [2]
--> [4]
SELECT size(array_distinct(transform(sequence(1, 9), x -> rand()))) AS n;
--: ["n int"]
--> [9]
SELECT transform(xs, (a, b, d) -> a) FROM c;
--! INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH
SELECT transform(m, x -> x) FROM c;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT transform(NULL, x -> x);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT filter(xs, x -> x) FROM c;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT transform(xs, x -> (SELECT 1)) FROM c;
--! UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION
SELECT x -> x;
--! INTERNAL_ERROR
SELECT filter(array(1), x -> 'true');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
