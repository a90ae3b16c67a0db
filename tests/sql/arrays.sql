CREATE TEMPORARY VIEW ints AS SELECT * FROM VALUES (1, array(3, 1, 2, 1), array(2, 5), 1), (2, array(NULL, 4, NULL, -4), array(NULL, 7), 4), (3, array(), array(1), 2), (4, NULL, array(1), 3), (5, array(9), NULL, NULL), (6, array(2147483647, -2147483648), array(), -2) AS t(id, a, b, n);
--: []
CREATE TEMPORARY VIEW texts AS SELECT * FROM VALUES (1, array('é', 'a string of more than twelve bytes', '', 'Z', 'é'), array('', NULL), 'é'), (2, array(NULL, 'b'), array('b'), NULL), (3, NULL, array('x'), 'x'), (4, array(), array(), '') AS t(id, a, b, s);
--: []
CREATE TEMPORARY VIEW floats AS SELECT * FROM VALUES (array(-0D, double('NaN'), 0D, double('-inf'), double('NaN'), NULL), 0D), (array(double('inf'), 1.5D), double('NaN')) AS t(a, x);
--: []
CREATE TEMPORARY VIEW nests AS SELECT * FROM VALUES (array(array(1, NULL), array(1, 0), array(1), array(1, NULL), array()), array(struct(2, 'b'), struct(1, NULL), struct(2, 'b'), NULL)), (array(NULL, array(2)), array()), (NULL, NULL) AS t(a, s);
--: []

-- Adding and removing elements
SELECT array_append(a, n) AS p, array_prepend(a, n) AS q, array_insert(a, n, 0) AS r, array_insert(a, -6, n) AS s, array_insert(array(7, 8), n, id) AS t, array_remove(a, n) AS u, array_compact(a) AS v, array_repeat(n, id - 3) AS w, array_repeat(a, n) AS x FROM ints;
--: ["p array", "q array", "r array", "s array", "t array", "u array", "v array", "w array", "x array"]
--> ["[2147483647,-2147483648,-2]", "[-2,2147483647,-2147483648]", "[2147483647,0,-2147483648]", "[-2,null,null,null,2147483647,-2147483648]", "[7,6,8]", "[2147483647,-2147483648]", "[2147483647,-2147483648]", "[-2,-2,-2]", "[]"]
--> ["[2]", "[2]", "[null,0]", "[2,null,null,null,null,null]", "[7,3,8]", "[]", "[]", "[]", "[[],[]]"]
--> ["[3,1,2,1,1]", "[1,3,1,2,1]", "[0,3,1,2,1]", "[1,null,3,1,2,1]", "[1,7,8]", "[3,2]", "[3,1,2,1]", "[]", "[[3,1,2,1]]"]
--> ["[9,null]", "[null,9]", null, "[null,null,null,null,null,9]", null, null, "[9]", "[null,null]", null]
--> ["[null,4,null,-4,4]", "[4,null,4,null,-4]", "[null,4,null,0,-4]", "[4,null,null,4,null,-4]", "[7,8,null,2]", "[null,null,-4]", "[4,-4]", "[]", "[[null,4,null,-4],[null,4,null,-4],[null,4,null,-4],[null,4,null,-4]]"]
--> [null, null, null, null, "[7,8,4]", null, null, "[3]", "[null,null,null]"]
SELECT array_append(a, s) AS p, array_prepend(b, 'x') AS q, array_remove(a, s) AS r, array_compact(a) AS t, array_repeat(s, 2) AS u, array_insert(a, 7, s) AS v FROM texts;
--: ["p array", "q array", "r array", "t array", "u array", "v array"]
--> ["[\"\"]", "[\"x\"]", "[]", "[]", "[\"\",\"\"]", "[null,null,null,null,null,null,\"\"]"]
--> ["[\"é\",\"a string of more than twelve bytes\",\"\",\"Z\",\"é\",\"é\"]", "[\"x\",\"\",null]", "[\"a string of more than twelve bytes\",\"\",\"Z\"]", "[\"é\",\"a string of more than twelve bytes\",\"\",\"Z\",\"é\"]", "[\"é\",\"é\"]", "[\"é\",\"a string of more than twelve bytes\",\"\",\"Z\",\"é\",null,\"é\"]"]
--> ["[null,\"b\",null]", "[\"x\",\"b\"]", null, "[\"b\"]", "[null,null]", "[null,\"b\",null,null,null,null,null]"]
--> [null, "[\"x\",\"x\"]", null, null, "[\"x\",\"x\"]", null]
SELECT array_prepend(array(1), 2L) AS a, array_append(array(1), NULL) AS b, array_append(array(), 1) AS c, array_insert(array(1, 2), -1, 9) AS d, array_insert(array(1, 2), -3, 9) AS e, array_insert(array(1, 2), 5, 0.5D) AS f, array_repeat(1, 2) AS g, array_repeat(NULL, 2) AS h, array_remove(array(1, NULL, 2), 2D) AS i, array_remove(array(1), NULL) AS j, array_compact(array(NULL)) AS k, array_insert(array(), 3, NULL) AS l, array_append(array(1234567890.5), 1) AS m;
--: ["a array", "b array", "c array", "d array", "e array", "f array", "g array", "h array", "i array", "j array", "k array", "l array", "m array"]
--> ["[2,1]", "[1,null]", "[1]", "[1,2,9]", "[9,1,2]", "[1.0,2.0,null,null,0.5]", "[1,1]", "[null,null]", "[1.0,null]", null, "[]", "[null,null,null]", "[1234567890.5,1.0]"]
SELECT array_insert(a, id - 1, 0) FROM ints;
--! INVALID_INDEX_OF_ZERO
SELECT array_insert(array(1), 2L, 0);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_append(array(1), 2.5);
--! DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_prepend(array(1), 2.5);
--! DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_append(array('a'), 1);
--! DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_repeat(1, 2L);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_append(NULL, 1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Searching
SELECT array_contains(a, n) AS p, array_position(a, n) AS q, array_position(array(4, 3, NULL, 2), n) AS r, array_min(a) AS s, array_max(a) AS t, array_size(a) AS u, size(a) AS v, get(a, n) AS w, try_element_at(a, n) AS x FROM ints;
--: ["p boolean", "q bigint", "r bigint", "s int", "t int", "u int", "v int", "w int", "x int"]
--> [false, 0, 0, -2147483648, 2147483647, 2, 2, null, 2147483647]
--> [false, 0, 4, null, null, 0, 0, null, null]
--> [null, null, 2, null, null, null, null, null, null]
--> [null, null, null, 9, 9, 1, 1, null, null]
--> [true, 2, 0, 1, 3, 4, 4, 1, 3]
--> [true, 2, 1, -4, 4, 4, 4, null, -4]
SELECT array_contains(a, s) AS p, array_position(a, s) AS q, array_min(a) AS r, array_max(a) AS t FROM texts;
--: ["p boolean", "q bigint", "r string", "t string"]
--> [false, 0, null, null]
--> [null, null, "b", "b"]
--> [null, null, null, null]
--> [true, 1, "", "é"]
SELECT array_contains(a, x) AS p, array_position(a, x) AS q, array_min(a) AS r, array_max(a) AS s, array_remove(a, x) AS t FROM floats;
--: ["p boolean", "q bigint", "r double", "s double", "t array"]
--> [false, 0, 1.5, "Infinity", "[Infinity,1.5]"]
--> [true, 1, "-Infinity", "NaN", "[NaN,-Infinity,NaN,null]"]
SELECT array_contains(a, array(1)) AS p, array_position(a, array(1, NULL)) AS q, array_min(a) AS r, array_max(s) AS t, array_remove(s, struct(2, 'b')) AS u FROM nests;
--: ["p boolean", "q bigint", "r array", "t struct", "u array"]
--> [null, 0, "[2]", null, "[]"]
--> [null, null, null, null, null]
--> [true, 1, "[]", "{\"col1\":2,\"col2\":\"b\"}", "[{\"col1\":1,\"col2\":null},null]"]
SELECT array_contains(array(1.5), 2.25) AS a, array_contains(array(), 1) AS b, array_contains(array(NULL), 1) AS c, array_position(array(1), NULL) AS d, array_position(array(1, 2), 2D) AS e, array_max(NULL) AS f, array_size(NULL) AS g, size(NULL) AS h, get(array(1), '0') AS i, array_contains(array(DATE '2020-01-01'), TIMESTAMP '2020-01-01') AS j, array_max(array()) AS k;
--: ["a boolean", "b boolean", "c boolean", "d bigint", "e bigint", "f null", "g int", "h int", "i int", "j boolean", "k null"]
--> [false, false, null, null, 2, null, null, null, 1, true, null]
SELECT id, array_position(sequence(100, 1), id * 30) AS p, array_contains(sequence(1, 99, 2), id) AS q FROM range(6);
--: ["id bigint", "p bigint", "q boolean"]
--> [0, 0, false]
--> [1, 71, true]
--> [2, 41, false]
--> [3, 11, true]
--> [4, 0, false]
--> [5, 0, true]
SELECT array_position(array(1), 1.0);
--! DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_remove(array(1), 1.0);
--! DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_contains(array(1), '1');
--! DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES
SELECT array_contains(array(1), NULL);
--! DATATYPE_MISMATCH.NULL_TYPE
SELECT array_contains(array(16777217), 16777216F) AS a, array_position(array(16777217L), 16777216F) AS b, array_append(array(16777217), 1F) AS c, array_union(array(16777217), array(1F)) AS d, NULL[0] AS e;
--: ["a boolean", "b bigint", "c array", "d array", "e null"]
--> [true, 1, "[1.6777216E7,1.0]", "[1.6777216E7,1.0]", null]
SELECT get(NULL, 1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT element_at(array(1), NULL);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_max(array(map(1, 2)));
--! DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT array_size(map(1, 2));
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT a[n] FROM ints;
--! INVALID_ARRAY_INDEX
SELECT element_at(a, n) FROM ints;
--! INVALID_ARRAY_INDEX_IN_ELEMENT_AT
SELECT element_at(array(1), 1L);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT try_element_at(array(1), 0);
--! INVALID_INDEX_OF_ZERO

-- Sets
SELECT array_distinct(a) AS p, array_union(a, b) AS q, array_intersect(a, b) AS r, array_except(a, b) AS s, arrays_overlap(a, b) AS t, array_except(array(1, 2, 2, NULL), b) AS u, array_intersect(a, array(1L, 9L)) AS v FROM ints;
--: ["p array", "q array", "r array", "s array", "t boolean", "u array", "v array"]
--> ["[2147483647,-2147483648]", "[2147483647,-2147483648]", "[]", "[2147483647,-2147483648]", false, "[1,2,null]", "[]"]
--> ["[3,1,2]", "[3,1,2,5]", "[2]", "[3,1]", true, "[1,null]", "[1]"]
--> ["[9]", null, null, null, null, null, "[9]"]
--> ["[]", "[1]", "[]", "[]", false, "[2,null]", "[]"]
--> ["[null,4,-4]", "[null,4,-4,7]", "[null]", "[4,-4]", null, "[1,2]", "[]"]
--> [null, null, null, null, null, "[2,null]", null]
SELECT array_distinct(a) AS p, array_union(a, b) AS q, array_intersect(a, b) AS r, array_except(a, b) AS s, arrays_overlap(a, b) AS t FROM texts;
--: ["p array", "q array", "r array", "s array", "t boolean"]
--> ["[\"é\",\"a string of more than twelve bytes\",\"\",\"Z\"]", "[\"é\",\"a string of more than twelve bytes\",\"\",\"Z\",null]", "[\"\"]", "[\"é\",\"a string of more than twelve bytes\",\"Z\"]", true]
--> ["[]", "[]", "[]", "[]", false]
--> ["[null,\"b\"]", "[null,\"b\"]", "[\"b\"]", "[null]", true]
--> [null, null, null, null, null]
SELECT array_distinct(a) AS p, array_union(a, array(x)) AS q, array_intersect(a, array(x)) AS r, array_except(a, array(x)) AS s, arrays_overlap(a, array(x)) AS t, array_distinct(array(array(-x), array(x))) AS u FROM floats;
--: ["p array", "q array", "r array", "s array", "t boolean", "u array"]
--> ["[0.0,NaN,-Infinity,null]", "[0.0,NaN,-Infinity,null]", "[0.0]", "[NaN,-Infinity,null]", true, "[[0.0]]"]
--> ["[Infinity,1.5]", "[Infinity,1.5,NaN]", "[]", "[Infinity,1.5]", false, "[[NaN]]"]
SELECT array_distinct(a) AS p, array_distinct(s) AS q, array_except(a, array(array(1, NULL))) AS r, array_union(s, s) AS t FROM nests;
--: ["p array", "q array", "r array", "t array"]
--> ["[[1,null],[1,0],[1],[]]", "[{\"col1\":2,\"col2\":\"b\"},{\"col1\":1,\"col2\":null},null]", "[[1,0],[1],[]]", "[{\"col1\":2,\"col2\":\"b\"},{\"col1\":1,\"col2\":null},null]"]
--> ["[null,[2]]", "[]", "[null,[2]]", "[]"]
--> [null, null, null, null]
SELECT array_union(array(), array()) AS a, array_union(array(NULL), array(NULL)) AS b, arrays_overlap(array(NULL), array()) AS c, array_distinct(NULL) AS d, size(array_distinct(array(x'01', x'01', x''))) AS e, array_intersect(array(true, false), array(false)) AS f;
--: ["a array", "b array", "c boolean", "d array", "e int", "f array"]
--> ["[]", "[null]", false, null, 2, "[false]"]
SELECT array_union(sequence(40, id, -2), sequence(id, 40, 3)) AS p, array_intersect(sequence(40, id), sequence(0, 60, 3)) AS q, size(array_except(sequence(1, 20000), sequence(id, 19990))) AS r FROM range(3);
--: ["p array", "q array", "r int"]
--> ["[40,38,36,34,32,30,28,26,24,22,20,18,16,14,12,10,8,6,4,2,0,3,9,15,21,27,33,39]", "[39,36,33,30,27,24,21,18,15,12,9,6,3,0]", 10]
--> ["[40,38,36,34,32,30,28,26,24,22,20,18,16,14,12,10,8,6,4,2,1,7,13,19,25,31,37]", "[39,36,33,30,27,24,21,18,15,12,9,6,3]", 10]
--> ["[40,38,36,34,32,30,28,26,24,22,20,18,16,14,12,10,8,6,4,2,5,11,17,23,29,35]", "[39,36,33,30,27,24,21,18,15,12,9,6,3]", 11]
SELECT array_union(array(1), array(1.5));
--! DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES
SELECT array_union(array(1), array('1'));
--! DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES
SELECT array_union(array(1), NULL);
--! DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES

-- Order
SELECT sort_array(a) AS p, sort_array(a, false) AS q, sort_array(shuffle(a)) AS r FROM ints;
--: ["p array", "q array", "r array"]
--> ["[-2147483648,2147483647]", "[2147483647,-2147483648]", "[-2147483648,2147483647]"]
--> ["[1,1,2,3]", "[3,2,1,1]", "[1,1,2,3]"]
--> ["[9]", "[9]", "[9]"]
--> ["[]", "[]", "[]"]
--> ["[null,null,-4,4]", "[4,-4,null,null]", "[null,null,-4,4]"]
--> [null, null, null]
SELECT sort_array(a) AS p, sort_array(a, false) AS q FROM texts;
--: ["p array", "q array"]
--> ["[\"\",\"Z\",\"a string of more than twelve bytes\",\"é\",\"é\"]", "[\"é\",\"é\",\"a string of more than twelve bytes\",\"Z\",\"\"]"]
--> ["[]", "[]"]
--> ["[null,\"b\"]", "[\"b\",null]"]
--> [null, null]
SELECT sort_array(a) AS p, sort_array(a, false) AS q FROM floats;
--: ["p array", "q array"]
--> ["[1.5,Infinity]", "[Infinity,1.5]"]
--> ["[null,-Infinity,-0.0,0.0,NaN,NaN]", "[NaN,NaN,-0.0,0.0,-Infinity,null]"]
SELECT sort_array(a) AS p, sort_array(a, false) AS q, sort_array(s) AS r FROM nests;
--: ["p array", "q array", "r array"]
--> ["[[],[1],[1,null],[1,null],[1,0]]", "[[1,0],[1,null],[1,null],[1],[]]", "[null,{\"col1\":1,\"col2\":null},{\"col1\":2,\"col2\":\"b\"},{\"col1\":2,\"col2\":\"b\"}]"]
--> ["[null,[2]]", "[[2],null]", "[]"]
--> [null, null, null]
SELECT sort_array(array(1, 2), NULL) AS a, sort_array(array()) AS b, sort_array(array(NULL, NULL)) AS c, sort_array(NULL) AS d;
--: ["a array", "b array", "c array", "d array"]
--> [null, "[]", "[null,null]", null]
SELECT count(DISTINCT shuffle) AS orders FROM (SELECT shuffle(array(1, 2, 3)) AS shuffle FROM range(500));
--: ["orders bigint"]
--> [6]
SELECT sort_array(array(1), 'false');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Cutting and joining
SELECT slice(a, n, 2) AS p, slice(a, 2, id) AS q, slice(a, -2, 2147483647) AS r, slice(a, -3, 1) AS s, flatten(array(a, b)) AS t, array_join(a, '-') AS u, arrays_zip(slice(a, 1, 3), array(n)) AS v FROM ints;
--: ["p array", "q array", "r array", "s array", "t array", "u string", "v array"]
--> ["[-4]", "[4,null]", "[null,-4]", "[4]", "[null,4,null,-4,null,7]", "4--4", "[{\"0\":null,\"1\":4},{\"0\":4,\"1\":null},{\"0\":null,\"1\":null}]"]
--> ["[2147483647,-2147483648]", "[-2147483648]", "[2147483647,-2147483648]", "[]", "[2147483647,-2147483648]", "2147483647--2147483648", "[{\"0\":2147483647,\"1\":-2},{\"0\":-2147483648,\"1\":null}]"]
--> ["[3,1]", "[1]", "[2,1]", "[1]", "[3,1,2,1,2,5]", "3-1-2-1", "[{\"0\":3,\"1\":1},{\"0\":1,\"1\":null},{\"0\":2,\"1\":null}]"]
--> ["[]", "[]", "[]", "[]", "[1]", "", "[{\"0\":null,\"1\":2}]"]
--> [null, "[]", "[]", "[]", null, "9", "[{\"0\":9,\"1\":null}]"]
--> [null, null, null, null, null, null, null]
SELECT array_join(a, s) AS p, array_join(a, ', ', '?') AS q, array_join(b, '', s) AS r FROM texts;
--: ["p string", "q string", "r string"]
--> ["", "", ""]
--> ["ééa string of more than twelve bytesééZéé", "é, a string of more than twelve bytes, , Z, é", "é"]
--> [null, "?, b", null]
--> [null, null, "x"]
SELECT flatten(a) AS p, slice(s, 2, 2) AS q FROM nests;
--: ["p array", "q array"]
--> ["[1,null,1,0,1,1,null]", "[{\"col1\":1,\"col2\":null},{\"col1\":2,\"col2\":\"b\"}]"]
--> [null, "[]"]
--> [null, null]
SELECT slice(array(1, 2, 3), '1', 2L) AS a, slice(NULL, 1, 1) AS b, array_join(NULL, ',') AS c, array_join(array(), ',') AS d, flatten(array(array())) AS e, arrays_zip() AS f, arrays_zip(array(), array(1)) AS g, array_join(array(1.50, NULL), ',', NULL) AS h;
--: ["a array", "b array", "c string", "d string", "e array", "f array", "g array", "h string"]
--> ["[1,2]", null, null, "", "[]", "[]", "[{\"0\":null,\"1\":1}]", null]
SELECT slice(a, id - 1, 1) FROM ints;
--! INVALID_PARAMETER_VALUE.START
SELECT slice(array(1), 1, -1);
--! INVALID_PARAMETER_VALUE.LENGTH
SELECT flatten(array(1));
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT array_join(array('a'), 1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Batches without any element
SELECT arrays_zip(slice(s, 1, 0), slice(b, 1, 0), slice(l, 1, 0), slice(r, 1, 0), slice(m, 1, 0), slice(x, 1, 0), array(id)) AS p, get(slice(l, 1, 0), 0) AS q, get(slice(m, 1, 0), 0) AS t, array_max(slice(r, 1, 0)) AS u, array_min(slice(b, 1, 0)) AS v, array_min(slice(x, 1, 0)) AS w, array_max(slice(s, 1, 0)) AS y FROM (SELECT id, array(string(id)) AS s, array(id > 0) AS b, array(array(id)) AS l, array(struct(id)) AS r, array(map(id, id)) AS m, array(binary('x')) AS x FROM range(2));
--: ["p array", "q array", "t map", "u struct", "v boolean", "w binary", "y string"]
--> ["[{\"0\":null,\"1\":null,\"2\":null,\"3\":null,\"4\":null,\"5\":null,\"6\":0}]", null, null, null, null, null, null]
--> ["[{\"0\":null,\"1\":null,\"2\":null,\"3\":null,\"4\":null,\"5\":null,\"6\":1}]", null, null, null, null, null, null]
SELECT sum(size(array_union(a, array(1, 20000)))) AS p, sum(array_max(a)) AS q, sum(size(flatten(array(a, a)))) AS r, sum(map_from_arrays(a, a)[k]) AS s FROM (SELECT id % 10000 AS k, collect_list(id) AS a FROM range(30000) GROUP BY 1);
--: ["p bigint", "q bigint", "r bigint", "s bigint"]
--> [49998, 249995000, 60000, 49995000]

-- Sequences
SELECT sequence(id, n) AS p, sequence(0, id, 2) AS q, sequence(n, -3L, -id) AS r FROM ints;
--: ["p array", "q array", "r array"]
--> ["[1]", "[0]", "[1,0,-1,-2,-3]"]
--> ["[2,3,4]", "[0,2]", "[4,2,0,-2]"]
--> ["[3,2]", "[0,2]", "[2,-1]"]
--> ["[4,3]", "[0,2,4]", "[3,-1]"]
--> ["[6,5,4,3,2,1,0,-1,-2]", "[0,2,4,6]", "[-2]"]
--> [null, "[0,2,4]", null]
SELECT sequence(1Y, 3Y) AS a, sequence(1, 1, 0) AS b, sequence('1', 3) AS c, sequence(1, NULL) AS d, sequence(-9223372036854775808, 9223372036854775807, 9223372036854775807) AS e, sequence(126Y, 127Y, 100Y) AS f;
--: ["a array", "b array", "c array", "d array", "e array", "f array"]
--> ["[1,2,3]", "[1]", "[1,2,3]", null, "[-9223372036854775808,-1,9223372036854775806]", "[126]"]
SELECT sequence(d, DATE '2020-02-02') AS p, sequence(d, DATE '2020-05-30', INTERVAL 1 MONTH) AS q, sequence(d, DATE '2020-02-09', INTERVAL 36 HOURS) AS r, sequence(d, DATE '2017-01-01', INTERVAL -1 YEAR) AS s, sequence(d, TIMESTAMP '2020-02-04 01:00:00') AS t FROM VALUES (DATE '2020-01-31'), (DATE '2020-02-04'), (NULL) AS t(d);
--: ["p array", "q array", "r array", "s array", "t array"]
--> ["[2020-01-31,2020-02-01,2020-02-02]", "[2020-01-31,2020-02-29,2020-03-31,2020-04-30]", "[2020-01-31,2020-02-01,2020-02-03,2020-02-04,2020-02-06,2020-02-07,2020-02-09]", "[2020-01-31,2019-01-31,2018-01-31,2017-01-31]", "[2020-01-31 00:00:00,2020-02-01 00:00:00,2020-02-02 00:00:00,2020-02-03 00:00:00,2020-02-04 00:00:00]"]
--> ["[2020-02-04,2020-02-03,2020-02-02]", "[2020-02-04,2020-03-04,2020-04-04,2020-05-04]", "[2020-02-04,2020-02-05,2020-02-07,2020-02-08]", "[2020-02-04,2019-02-04,2018-02-04,2017-02-04]", "[2020-02-04 00:00:00]"]
--> [null, null, null, null, null]
SELECT sequence(1, 3, -1);
--! IllegalArgumentException
SELECT sequence(1, 3, 0);
--! IllegalArgumentException
SELECT sequence(1.0, 3.0);
--! DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES
SELECT sequence(1, 9000000000);
--! COLLECTION_SIZE_LIMIT_EXCEEDED.PARAMETER
SELECT sequence(DATE '2020-01-01', DATE '2020-01-02', 1);
--! DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES
SELECT sequence(DATE '2020-01-01', DATE '2020-01-02', INTERVAL 12 HOURS);
--! _LEGACY_ERROR_TEMP_3242
SELECT array_sort(NULL);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SET spark.sql.session.timeZone=Europe/Berlin;
--: []
SELECT sequence(TIMESTAMP '2021-03-27 02:30:00', TIMESTAMP '2021-03-30 00:00:00') AS a, sequence(TIMESTAMP '2021-03-28 00:00:00', TIMESTAMP '2021-03-28 05:00:00', INTERVAL 90 MINUTES) AS b, sequence(TIMESTAMP_NTZ '2021-03-27 02:30:00', TIMESTAMP_NTZ '2021-03-30 00:00:00', INTERVAL 25 HOURS) AS c, sequence(TIMESTAMP '2021-11-30 12:00:00', TIMESTAMP '2021-08-30 12:00:00', INTERVAL -1 MONTH) AS d, sequence(DATE '2021-03-01', DATE '2021-05-01', INTERVAL 1 MONTH) AS e;
--: ["a array", "b array", "c array", "d array", "e array"]
--> ["[2021-03-27 02:30:00,2021-03-28 03:30:00,2021-03-29 02:30:00]", "[2021-03-28 00:00:00,2021-03-28 01:30:00,2021-03-28 04:00:00]", "[2021-03-27 02:30:00,2021-03-28 03:30:00,2021-03-29 04:30:00]", "[2021-11-30 12:00:00,2021-10-30 12:00:00,2021-09-30 12:00:00,2021-08-30 12:00:00]", "[2021-03-01,2021-04-01,2021-05-01]"]

-- Without ANSI mode
SET spark.sql.ansi.enabled=false;
--: []
SELECT a[n] AS p, element_at(a, n) AS q, size(a) AS r, array_size(a) AS s, cardinality(NULL) AS t, array(1)[-1] AS u FROM ints;
--: ["p int", "q int", "r int", "s int", "t int", "u int"]
--> [1, 3, 4, 4, -1, null]
--> [null, -4, 4, 4, -1, null]
--> [null, 2147483647, 2, 2, -1, null]
--> [null, null, -1, null, -1, null]
--> [null, null, 0, 0, -1, null]
--> [null, null, 1, 1, -1, null]
SELECT element_at(array(1), 0);
--! INVALID_INDEX_OF_ZERO
SELECT arrays_zip(Xs, s.ys, array(3)) AS a FROM VALUES (array(1, 2), struct(array('a') AS ys)) t(xs, s);
--: ["a array"]
--> ["[{\"Xs\":1,\"ys\":\"a\",\"2\":3},{\"Xs\":2,\"ys\":null,\"2\":null}]"]
