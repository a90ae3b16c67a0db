CREATE TEMPORARY VIEW maps AS SELECT * FROM VALUES (1, map('b', 1, 'é', NULL), 'é', array('x', 'y'), array(1, NULL)), (2, map(), 'a', array(), array()), (3, NULL, 'b', NULL, array(1)), (4, map('a key of more than twelve bytes', 7), NULL, array(NULL), NULL) AS t(id, m, k, ks, vs);
--: []

-- Reading
SELECT map_keys(m) AS p, map_values(m) AS q, map_entries(m) AS r, map_contains_key(m, k) AS s, m[k] AS t, element_at(m, 'b') AS u, try_element_at(m, k) AS v, size(m) AS w, map('a', 1, 'b', 2)[k] AS x, map_entries(m).key AS y FROM maps;
--: ["p array", "q array", "r array", "s boolean", "t int", "u int", "v int", "w int", "x int", "y array"]
--> ["[\"a key of more than twelve bytes\"]", "[7]", "[{\"key\":\"a key of more than twelve bytes\",\"value\":7}]", null, null, null, null, 1, null, "[\"a key of more than twelve bytes\"]"]
--> ["[\"b\",\"é\"]", "[1,null]", "[{\"key\":\"b\",\"value\":1},{\"key\":\"é\",\"value\":null}]", true, null, 1, null, 2, null, "[\"b\",\"é\"]"]
--> ["[]", "[]", "[]", false, null, null, null, 0, 1, "[]"]
--> [null, null, null, null, null, null, null, null, 2, null]
SELECT map_contains_key(map(1, 2), 1.0) AS a, map_contains_key(map(1, 2), 5000000000) AS b, element_at(map(1, 2), 1D) AS c, element_at(map(1, 2), 5000000000) AS d, map(1, 2)['1'] AS e, map('1', 2)[1] AS f, map(1, 2)[1.5] AS g, map(0D, 1)[-0D] AS h, map(double('NaN'), 1)[double('NaN')] AS i, map(array(1), 2)[array(1)] AS j, element_at(map(1, 2), NULL) AS k, map_keys(NULL) AS l, element_at(map(), 1) AS m;
--: ["a boolean", "b boolean", "c int", "d int", "e int", "f int", "g int", "h int", "i int", "j int", "k int", "l array", "m null"]
--> [true, false, 2, null, 2, 2, 2, 1, 1, 2, null, null, null]
SELECT id, map_from_arrays(sequence(50, 1), sequence(1, 50))[id * 20] AS v FROM range(4);
--: ["id bigint", "v int"]
--> [0, null]
--> [1, 31]
--> [2, 11]
--> [3, null]
SELECT element_at(map(1, 2), '1');
--! DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES
SELECT map_contains_key(map(1, 2), NULL);
--! DATATYPE_MISMATCH.NULL_TYPE
SELECT map_keys(array(1));
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Building
SELECT map_from_arrays(ks, vs) AS p, map_from_entries(map_entries(m)) AS q, map_entries(map_concat(m, map('z', id * 1.5))) AS r, map_from_entries(array(struct(id, k), IF(id = 2, NULL, struct(9 AS id, 'o' AS k)))) AS s, map(id, m) AS t FROM maps;
--: ["p map", "q map", "r array", "s map", "t map"]
--> ["{\"x\":1,\"y\":null}", "{\"b\":1,\"é\":null}", "[{\"key\":\"b\",\"value\":1.0},{\"key\":\"é\",\"value\":null},{\"key\":\"z\",\"value\":1.5}]", "{1:\"é\",9:\"o\"}", "{1:{\"b\":1,\"é\":null}}"]
--> ["{}", "{}", "[{\"key\":\"z\",\"value\":3.0}]", null, "{2:{}}"]
--> [null, "{\"a key of more than twelve bytes\":7}", "[{\"key\":\"a key of more than twelve bytes\",\"value\":7.0},{\"key\":\"z\",\"value\":6.0}]", "{4:null,9:\"o\"}", "{4:{\"a key of more than twelve bytes\":7}}"]
--> [null, null, null, "{3:\"b\",9:\"o\"}", "{3:null}"]
SELECT map() AS a, map_concat() AS b, map_concat(map(), map(1, 2), map(3L, 4)) AS c, map(-0D, 1) AS d, map_from_arrays(array(), array()) AS e, map_from_arrays(NULL, array(1)) AS f, map_concat(map(1, 'a'), map(2, NULL)) AS g;
--: ["a map", "b map", "c map", "d map", "e map", "f map", "g map"]
--> ["{}", "{}", "{1:2,3:4}", "{0.0:1}", "{}", null, "{1:\"a\",2:null}"]
SELECT map_concat(map(1, 'a'), map(2, 3));
--! CAST_INVALID_INPUT
SELECT map_concat(map(1, 1), map('2', 1));
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT map_concat(map(1, 1), NULL);
--! DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES
SELECT map_concat(m, map('b', 2)) FROM maps;
--! DUPLICATED_MAP_KEY
SELECT map(0D, 1, -0D, 2);
--! DUPLICATED_MAP_KEY
SELECT map(k, 1) FROM maps;
--! NULL_MAP_KEY
SELECT map_from_arrays(array(1, 2), array(1));
--! _LEGACY_ERROR_TEMP_2128
SELECT map_from_arrays(array_append(sequence(1, 40), 33), sequence(1, 41));
--! DUPLICATED_MAP_KEY
SELECT map_from_entries(array(struct(NULL, 1)));
--! NULL_MAP_KEY
SELECT map_from_entries(array(1));
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT map(map(1, 2), 3);
--! DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE

-- Structs
SELECT struct() AS a, named_struct() AS b, array(struct(), struct()) AS c, IF(id = 1, named_struct(), NULL) AS d, named_struct('v', NULL, 'k', k).v AS e FROM maps;
--: ["a struct", "b struct", "c array", "d struct", "e null"]
--> ["{}", "{}", "[{},{}]", "{}", null]
--> ["{}", "{}", "[{},{}]", null, null]
--> ["{}", "{}", "[{},{}]", null, null]
--> ["{}", "{}", "[{},{}]", null, null]
