-- Paths.
SELECT p, get_json_object('{"a":[{"b":[1,2]},{"b":[]},{"b":[[3]]},{"c":"x"}],"n":[null],"e":[["😀"],"😀"],"b c":2,"\\u0078":3}', p) AS v
FROM VALUES ('$'), ('$.a[*].b'), ('$.a[*].b[*]'), ('$.a[*].b[0]'), ('$.a[0].b[*]'), ('$.a[*][*]'), ('$.a[*].b[*][*]'), ('$.a[*].c'), ('$.a[3].c'),
  ('$.a[*].z'), ('$.a[9]'), ('$.n[0]'), ('$.e[*]'), ('$.e[*][*]'), ('$.e[0][*]'), ('$.e[*][0]'), ('$.e[1]'), ('$.a[ 0].b'), ('$.a[0 ].b'),
  ('$.a[0] .b'), ('$.a[*].*'), ('$.*'), ('$.a[-1]'), ("$['a'][0]['b']"), ("$ ['b c'] "), ('$.b c'), ('$. x'), ('$..x'), ('$["x"]'), ('$.'),
  ('x'), ('$.X'), ('$[0]'), (''), (NULL) t(p);
--: ["p string", "v string"]
--> ["$ ['b c'] ", "2"]
--> ["$['a'][0]['b']", "[1,2]"]
--> ["$", "{\"a\":[{\"b\":[1,2]},{\"b\":[]},{\"b\":[[3]]},{\"c\":\"x\"}],\"n\":[null],\"e\":[[\"\\uD83D\\uDE00\"],\"\\uD83D\\uDE00\"],\"b c\":2,\"x\":3}"]
--> ["$. x", "3"]
--> ["$.", null]
--> ["$.*", null]
--> ["$..x", null]
--> ["$.X", null]
--> ["$.a[ 0].b", "[1,2]"]
--> ["$.a[*].*", null]
--> ["$.a[*].b", "[[1,2],[],[[3]]]"]
--> ["$.a[*].b[*]", "[[1,2],[],[[3]]]"]
--> ["$.a[*].b[*][*]", "[[1,2],[],[3]]"]
--> ["$.a[*].b[0]", "[1,[3]]"]
--> ["$.a[*].c", "\"x\""]
--> ["$.a[*].z", null]
--> ["$.a[*][*]", "[{\"b\":[1,2]},{\"b\":[]},{\"b\":[[3]]},{\"c\":\"x\"}]"]
--> ["$.a[-1]", null]
--> ["$.a[0 ].b", null]
--> ["$.a[0] .b", null]
--> ["$.a[0].b[*]", "[1,2]"]
--> ["$.a[3].c", "x"]
--> ["$.a[9]", null]
--> ["$.b c", "2"]
--> ["$.e[*]", "[[\"😀\"],\"😀\"]"]
--> ["$.e[*][*]", "[\"\\uD83D\\uDE00\",\"\\uD83D\\uDE00\"]"]
--> ["$.e[*][0]", "\"😀\""]
--> ["$.e[0][*]", "[\"\\uD83D\\uDE00\"]"]
--> ["$.e[1]", "😀"]
--> ["$.n[0]", "null"]
--> ["$[\"x\"]", null]
--> ["$[0]", null]
--> ["", null]
--> ["x", null]
--> [null, null]

-- What counts as a document, and how values are written again.
SELECT j, get_json_object(j, '$.a') AS a, get_json_object(j, '$') AS whole, json_object_keys(j) AS keys, json_array_length(j) AS length,
  from_json(j, 'a STRING').a AS field
FROM VALUES ('{"a":1.50}'), ('{ "a" : -0 }'), ('{"a":[1e2,-0.0,1e999,0.1234567890123456789012,123456789012345678901234]}'), ('{"a":null}'),
  ('{"a":null,"a":2,"a":3}'), ('{"a":NaN}'), ('{"a":"\\ud83d\\ude00 \\ud83d"}'), ('{"a":["😀\\u00e9\\/\\ud83d\\u001f\\n"]}'), ("{'a':'b\\'\"'}"),
  ('{"a":1} x'), ('{"a":1,}'), ('1x'), ('1 x'), ('truex'), ('true,'), ('"a"x'), ('[1,[2,3],{}]]'), ('[]'), ('{}'), ('{"a":"x\ty"}'), ('{"a":01}'),
  ('{"a":1,"b":tru}'), ('{"a":"\\x"}'), ('{"a":+1}'), ('{"a":.5}'), ('{a:1}'), ('{"a":é}'), ('[1,'), ('{"a":{"b":true,"c":{}}}'), ('null'), (' '), (''), (NULL) t(j);
--: ["j string", "a string", "whole string", "keys array", "length int", "field string"]
--> [" ", null, null, null, null, null]
--> ["\"a\"x", null, "a", null, null, null]
--> ["", null, null, null, null, null]
--> ["1 x", null, "1", null, null, null]
--> ["1x", null, null, null, null, null]
--> ["[1,", null, null, null, null, null]
--> ["[1,[2,3],{}]]", null, "[1,[2,3],{}]", null, 3, null]
--> ["[]", null, "[]", null, 0, null]
--> ["null", null, "null", null, null, null]
--> ["true,", null, "true", null, null, null]
--> ["truex", null, null, null, null, null]
--> ["{ \"a\" : -0 }", "0", "{\"a\":0}", "[\"a\"]", null, "0"]
--> ["{\"a\":\"\\ud83d\\ude00 \\ud83d\"}", null, "{\"a\":\"\\uD83D\\uDE00 \\uD83D\"}", "[\"a\"]", null, "😀 ?"]
--> ["{\"a\":\"\\x\"}", null, null, null, null, null]
--> ["{\"a\":\"x\ty\"}", "x\ty", "{\"a\":\"x\\ty\"}", "[\"a\"]", null, null]
--> ["{\"a\":+1}", null, null, null, null, null]
--> ["{\"a\":.5}", null, null, null, null, null]
--> ["{\"a\":01}", null, null, null, null, null]
--> ["{\"a\":1,\"b\":tru}", null, null, null, null, null]
--> ["{\"a\":1,}", null, null, null, null, null]
--> ["{\"a\":1.50}", "1.5", "{\"a\":1.5}", "[\"a\"]", null, "1.5"]
--> ["{\"a\":1} x", "1", "{\"a\":1}", "[\"a\"]", null, "1"]
--> ["{\"a\":NaN}", null, null, null, null, "\"NaN\""]
--> ["{\"a\":[\"😀\\u00e9\\/\\ud83d\\u001f\\n\"]}", "[\"\\uD83D\\uDE00é/\\uD83D\\u001F\\n\"]", "{\"a\":[\"\\uD83D\\uDE00é/\\uD83D\\u001F\\n\"]}", "[\"a\"]", null, "[\"\\uD83D\\uDE00é/\\uD83D\\u001F\\n\"]"]
--> ["{\"a\":[1e2,-0.0,1e999,0.1234567890123456789012,123456789012345678901234]}", "[100.0,-0.0,\"Infinity\",0.12345678901234568,123456789012345678901234]", "{\"a\":[100.0,-0.0,\"Infinity\",0.12345678901234568,123456789012345678901234]}", "[\"a\"]", null, "[100.0,-0.0,\"Infinity\",0.12345678901234568,123456789012345678901234]"]
--> ["{\"a\":null,\"a\":2,\"a\":3}", "2", "{\"a\":null,\"a\":2,\"a\":3}", "[\"a\",\"a\",\"a\"]", null, "3"]
--> ["{\"a\":null}", null, "{\"a\":null}", "[\"a\"]", null, null]
--> ["{\"a\":{\"b\":true,\"c\":{}}}", "{\"b\":true,\"c\":{}}", "{\"a\":{\"b\":true,\"c\":{}}}", "[\"a\"]", null, "{\"b\":true,\"c\":{}}"]
--> ["{\"a\":é}", null, null, null, null, null]
--> ["{'a':'b\\'\"'}", "b'\"", "{\"a\":\"b'\\\"\"}", "[\"a\"]", null, "b'\""]
--> ["{a:1}", null, null, null, null, null]
--> ["{}", null, "{}", "[]", null, null]
--> [null, null, null, null, null, null]
SELECT n, length(get_json_object(repeat('[', n) || repeat(']', n), '$')) AS a, json_array_length(repeat('[', n) || repeat(']', n)) AS b,
  length(from_json('{"a":' || repeat('[', n - 1) || repeat(']', n - 1) || '}', 'a STRING').a) AS c
FROM VALUES (1000), (1001), (1000000) t(n);
--: ["n int", "a int", "b int", "c int"]
--> [1000, 2000, 1, 1998]
--> [1000000, null, null, null]
--> [1001, null, null, null]
SELECT get_json_object(NULL, '$') AS a, json_array_length(NULL) AS b, json_object_keys(NULL) AS c, from_json(NULL, 'a INT') AS d, to_json(NULL) AS e;
--: ["a string", "b int", "c array", "d struct", "e string"]
--> [null, null, null, null, null]
SELECT get_json_object(1, '$');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Each type of from_json.
SELECT v, from_json(concat('{"t":', v, ',"i":', v, ',"l":', v, ',"f":', v, ',"d":', v, ',"n":', v, ',"b":', v, ',"s":', v, '}'),
  't TINYINT, i INT, l BIGINT, f FLOAT, d DOUBLE, n DECIMAL(6, 1), b BOOLEAN, s STRING') AS r
FROM VALUES ('1'), ('200'), ('-129'), ('3000000000'), ('1.25'), ('1e2'), ('"1"'), ('"1,000.5"'), ('" 1"'), ('""'), ('"NaN"'), ('-Infinity'), ('"+INF"'),
  ('true'), ('"true"'), ('null'), ('[1]'), ('{"i":5}') t(v);
--: ["v string", "r struct"]
--> ["\" 1\"", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":null,\"b\":null,\"s\":\" 1\"}"]
--> ["\"\"", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":null,\"b\":null,\"s\":\"\"}"]
--> ["\"+INF\"", "{\"t\":null,\"i\":null,\"l\":null,\"f\":Infinity,\"d\":Infinity,\"n\":null,\"b\":null,\"s\":\"+INF\"}"]
--> ["\"1\"", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":1.0,\"b\":null,\"s\":\"1\"}"]
--> ["\"1,000.5\"", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":1000.5,\"b\":null,\"s\":\"1,000.5\"}"]
--> ["\"NaN\"", "{\"t\":null,\"i\":null,\"l\":null,\"f\":NaN,\"d\":NaN,\"n\":null,\"b\":null,\"s\":\"NaN\"}"]
--> ["\"true\"", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":null,\"b\":null,\"s\":\"true\"}"]
--> ["-129", "{\"t\":null,\"i\":-129,\"l\":-129,\"f\":-129.0,\"d\":-129.0,\"n\":-129.0,\"b\":null,\"s\":\"-129\"}"]
--> ["-Infinity", "{\"t\":null,\"i\":null,\"l\":null,\"f\":-Infinity,\"d\":-Infinity,\"n\":null,\"b\":null,\"s\":\"\"-Infinity\"\"}"]
--> ["1", "{\"t\":1,\"i\":1,\"l\":1,\"f\":1.0,\"d\":1.0,\"n\":1.0,\"b\":null,\"s\":\"1\"}"]
--> ["1.25", "{\"t\":null,\"i\":null,\"l\":null,\"f\":1.25,\"d\":1.25,\"n\":1.3,\"b\":null,\"s\":\"1.25\"}"]
--> ["1e2", "{\"t\":null,\"i\":null,\"l\":null,\"f\":100.0,\"d\":100.0,\"n\":100.0,\"b\":null,\"s\":\"100.0\"}"]
--> ["200", "{\"t\":-56,\"i\":200,\"l\":200,\"f\":200.0,\"d\":200.0,\"n\":200.0,\"b\":null,\"s\":\"200\"}"]
--> ["3000000000", "{\"t\":null,\"i\":null,\"l\":3000000000,\"f\":3.0E9,\"d\":3.0E9,\"n\":null,\"b\":null,\"s\":\"3000000000\"}"]
--> ["[1]", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":null,\"b\":null,\"s\":\"[1]\"}"]
--> ["null", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":null,\"b\":null,\"s\":null}"]
--> ["true", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":null,\"b\":true,\"s\":\"true\"}"]
--> ["{\"i\":5}", "{\"t\":null,\"i\":null,\"l\":null,\"f\":null,\"d\":null,\"n\":null,\"b\":null,\"s\":\"{\"i\":5}\"}"]
SELECT v, to_json(from_json(concat('{"d":', v, ',"t":', v, ',"n":', v, ',"b":', v, '}'), 'd DATE, t TIMESTAMP, n TIMESTAMP_NTZ, b BINARY')) AS r
FROM VALUES ('"2024-03-05"'), ('"2024-03-05T10:00:00.5"'), ('"2024-03-05 10:00:00+02:00"'), ('"123"'), ('1709647629'), ('1.5'), ('""'), ('"QUI="'), ('"QUI"') t(v);
--: ["v string", "r string"]
--> ["\"\"", "{\"b\":\"\"}"]
--> ["\"123\"", "{\"d\":\"1970-05-04\"}"]
--> ["\"2024-03-05 10:00:00+02:00\"", "{\"d\":\"2024-03-05\",\"t\":\"2024-03-05T08:00:00.000Z\"}"]
--> ["\"2024-03-05\"", "{\"d\":\"2024-03-05\",\"t\":\"2024-03-05T00:00:00.000Z\",\"n\":\"2024-03-05T00:00:00.000\"}"]
--> ["\"2024-03-05T10:00:00.5\"", "{\"d\":\"2024-03-05\",\"t\":\"2024-03-05T10:00:00.500Z\",\"n\":\"2024-03-05T10:00:00.500\"}"]
--> ["\"QUI\"", "{}"]
--> ["\"QUI=\"", "{\"b\":\"QUI=\"}"]
--> ["1.5", "{}"]
--> ["1709647629", "{\"t\":\"2024-03-05T14:07:09.000Z\"}"]

-- Partial results.
SELECT j, from_json(j, 'a INT, b ARRAY<INT>, c MAP<STRING, STRUCT<p: INT, q: INT>>, d STRUCT<x: INT, y: ARRAY<STRING>>, e INT, _corrupt_record STRING') AS r
FROM VALUES ('{"a":1,"b":[1,null],"c":{"k":{"p":1},"l":null},"d":{"y":["u"]},"z":[{"e":1}]}'), ('{"A":1}'), ('{"a":1,"e":2'), ('{"a":1,"e":x}'),
  ('{"a":1,"b":[1,"x",3],"e":2}'), ('{"a":1,"b":[1,{"e":5},3]}'), ('{"a":1,"b":[[1],2],"e":2}'), ('{"a":1,"d":{"x":"s","y":["u"]},"e":2}'),
  ('{"a":1,"c":{"k":{"p":"x","q":1},"l":{"p":2}},"e":2}'), ('{"a":1,"c":{"k":1,"l":{"p":2}},"e":2}'), ('{"a":1,"b":[1,2,],"e":2}'),
  ('{"a":1,"b":[1,2'), ('{"a":1,"d":{"x":1,},"e":2}'), ('{"a":1,"d":{"x":None},"e":2}'), ('{"a":1,"b":[1,x],"e":2}'), ('{"a":1,"b":[1 2],"e":2}'),
  ('{"a":1,"d":{"y":["ab'), ('{"a":1,"d":{"x":tr'), ('{"a":1,"d":{x:1},"e":2}'), ('{"a":1,"u":[x],"e":2}'), ('{"a":1,"b":[x,1],"e":2}'), ('{"a":1,"a":"x"}'),
  ('{"b":[1],"d":{"y":["u"]},"b":[2,3],"d":{"x":1,"y":["v","w"]}}'), ('[{"a":1}]'), ('1'), ('null'), (''), (NULL) t(j);
--: ["j string", "r struct"]
--> ["", null]
--> ["1", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"1\"}"]
--> ["[{\"a\":1}]", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"[{\"a\":1}]\"}"]
--> ["null", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"null\"}"]
--> ["{\"A\":1}", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":null}"]
--> ["{\"a\":1,\"a\":\"x\"}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"a\":\"x\"}\"}"]
--> ["{\"a\":1,\"b\":[1 2],\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"b\":[1 2],\"e\":2}\"}"]
--> ["{\"a\":1,\"b\":[1,\"x\",3],\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"b\":[1,\"x\",3],\"e\":2}\"}"]
--> ["{\"a\":1,\"b\":[1,2", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"b\":[1,2\"}"]
--> ["{\"a\":1,\"b\":[1,2,],\"e\":2}", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"b\":[1,2,],\"e\":2}\"}"]
--> ["{\"a\":1,\"b\":[1,null],\"c\":{\"k\":{\"p\":1},\"l\":null},\"d\":{\"y\":[\"u\"]},\"z\":[{\"e\":1}]}", "{\"a\":1,\"b\":[1,null],\"c\":{\"k\":{\"p\":1,\"q\":null},\"l\":null},\"d\":{\"x\":null,\"y\":[\"u\"]},\"e\":null,\"_corrupt_record\":null}"]
--> ["{\"a\":1,\"b\":[1,x],\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"b\":[1,x],\"e\":2}\"}"]
--> ["{\"a\":1,\"b\":[1,{\"e\":5},3]}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"b\":[1,{\"e\":5},3]}\"}"]
--> ["{\"a\":1,\"b\":[[1],2],\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"b\":[[1],2],\"e\":2}\"}"]
--> ["{\"a\":1,\"b\":[x,1],\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"b\":[x,1],\"e\":2}\"}"]
--> ["{\"a\":1,\"c\":{\"k\":1,\"l\":{\"p\":2}},\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"c\":{\"k\":1,\"l\":{\"p\":2}},\"e\":2}\"}"]
--> ["{\"a\":1,\"c\":{\"k\":{\"p\":\"x\",\"q\":1},\"l\":{\"p\":2}},\"e\":2}", "{\"a\":1,\"b\":null,\"c\":{\"k\":{\"p\":null,\"q\":1},\"l\":{\"p\":2,\"q\":null}},\"d\":null,\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"c\":{\"k\":{\"p\":\"x\",\"q\":1},\"l\":{\"p\":2}},\"e\":2}\"}"]
--> ["{\"a\":1,\"d\":{\"x\":\"s\",\"y\":[\"u\"]},\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":{\"x\":null,\"y\":[\"u\"]},\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"d\":{\"x\":\"s\",\"y\":[\"u\"]},\"e\":2}\"}"]
--> ["{\"a\":1,\"d\":{\"x\":1,},\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":2,\"_corrupt_record\":\"{\"a\":1,\"d\":{\"x\":1,},\"e\":2}\"}"]
--> ["{\"a\":1,\"d\":{\"x\":None},\"e\":2}", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"d\":{\"x\":None},\"e\":2}\"}"]
--> ["{\"a\":1,\"d\":{\"x\":tr", "{\"a\":1,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"d\":{\"x\":tr\"}"]
--> ["{\"a\":1,\"d\":{\"y\":[\"ab", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"d\":{\"y\":[\"ab\"}"]
--> ["{\"a\":1,\"d\":{x:1},\"e\":2}", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"d\":{x:1},\"e\":2}\"}"]
--> ["{\"a\":1,\"e\":2", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"e\":2\"}"]
--> ["{\"a\":1,\"e\":x}", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"e\":x}\"}"]
--> ["{\"a\":1,\"u\":[x],\"e\":2}", "{\"a\":null,\"b\":null,\"c\":null,\"d\":null,\"e\":null,\"_corrupt_record\":\"{\"a\":1,\"u\":[x],\"e\":2}\"}"]
--> ["{\"b\":[1],\"d\":{\"y\":[\"u\"]},\"b\":[2,3],\"d\":{\"x\":1,\"y\":[\"v\",\"w\"]}}", "{\"a\":null,\"b\":[2,3],\"c\":null,\"d\":{\"x\":1,\"y\":[\"v\",\"w\"]},\"e\":null,\"_corrupt_record\":null}"]
--> [null, null]
SELECT j, from_json(j, 'ARRAY<STRUCT<a: INT, b: INT>>') AS a, from_json(j, 'array<int>') AS b, from_json(j, 'MAP<STRING, ARRAY<INT>>') AS c,
  from_json(j, 'MAP<STRING, STRING>') AS d
FROM VALUES ('[{"a":1,"b":"x"},null]'), ('{"a":1,"b":"x"}'), ('[1,"x"]'), ('[1,null]'), ('{"k":[1,"x"]}'), ('{"k":[1]}'), ('x'), ('[]'), ('{}'), (NULL) t(j);
--: ["j string", "a array", "b array", "c map", "d map"]
--> ["[1,\"x\"]", null, null, null, null]
--> ["[1,null]", null, "[1,null]", null, null]
--> ["[]", "[]", "[]", null, null]
--> ["[{\"a\":1,\"b\":\"x\"},null]", "[{\"a\":1,\"b\":null},null]", null, null, null]
--> ["x", null, null, null, null]
--> ["{\"a\":1,\"b\":\"x\"}", "[{\"a\":1,\"b\":null}]", null, null, "{\"a\":\"1\",\"b\":\"x\"}"]
--> ["{\"k\":[1,\"x\"]}", "[{\"a\":null,\"b\":null}]", null, null, "{\"k\":\"[1,\"x\"]\"}"]
--> ["{\"k\":[1]}", "[{\"a\":null,\"b\":null}]", null, "{\"k\":[1]}", "{\"k\":\"[1]\"}"]
--> ["{}", "[{\"a\":null,\"b\":null}]", null, "{}", "{}"]
--> [null, null, null, null, null]

-- Schemas and options.
SELECT from_json('{"a":[1]}', '{"type":"struct","fields":[{"name":"a","type":{"type":"array","elementType":"long","containsNull":true},"nullable":true,"metadata":{}}]}') AS a,
  from_json('{"a":1,"b c":[2.5]}', schema_of_json('{"a":0,"b c":[0.5]}')) AS b,
  from_json('{/* c */a: 007, // d\n b:"\\q\t"}', 'a INT, b STRING', map('allowComments', 'true', 'allowUnquotedFieldNames', 'true',
    'allowNumericLeadingZeros', 'true', 'allowBackslashEscapingAnyCharacter', 'true', 'allowUnquotedControlChars', 'true')).a AS d,
  from_json("{'a':1}", 'a INT', map('allowSingleQuotes', 'false')) AS e, from_json('x', 'bad STRING', map('columnNameOfCorruptRecord', 'bad')) AS f,
  from_json('{"a":"05/03/2024","b":"2024-03-05","c":"05/03/24 10"}', 'a DATE, b DATE, c TIMESTAMP',
    map('dateFormat', 'dd/MM/yyyy', 'timestampformat', 'dd/MM/yy HH', 'timeZone', 'Asia/Tokyo')) AS g;
--: ["a struct", "b struct", "d int", "e struct", "f struct", "g struct"]
--> ["{\"a\":[1]}", "{\"a\":1,\"b c\":[2.5]}", 7, "{\"a\":null}", "{\"bad\":\"x\"}", "{\"a\":2024-03-05,\"b\":null,\"c\":2024-03-05 01:00:00}"]
SELECT from_json(j, 'a INT', map('mode', 'FAILFAST')) AS a FROM VALUES ('{"a":1}'), (''), (NULL) t(j);
--: ["a struct"]
--> ["{\"a\":1}"]
--> [null]
--> [null]
SELECT from_json('{"a":"x"}', 'a INT', map('mode', 'FAILFAST'));
--! MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
SELECT from_json('{}', 'a INT', map('mode', 'DROPMALFORMED'));
--! PARSE_MODE_UNSUPPORTED
SELECT from_json('1', 'INT');
--! DATATYPE_MISMATCH.INVALID_JSON_SCHEMA
SELECT from_json('{}', 'MAP<INT, INT>');
--! DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE
SELECT from_json('{}', 'a VARCHAR(3)');
--! UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING
SELECT from_json('{}', s) FROM VALUES ('a INT') t(s);
--! INVALID_SCHEMA.NON_STRING_LITERAL

-- to_json.
SELECT to_json(named_struct('i', i, 's', s, 'd', d, 'n', n, 'a', array(i, NULL), 'm', map(1, s), 'r', named_struct('x', i))) AS j
FROM VALUES (1, 'é"\\\u0001\t/😀', 1e10, 1.50), (NULL, NULL, double('NaN'), NULL) t(i, s, d, n);
--: ["j string"]
--> ["{\"d\":\"NaN\",\"a\":[null,null],\"m\":{\"1\":null},\"r\":{}}"]
--> ["{\"i\":1,\"s\":\"é\\\"\\\\\\u0001\\t/😀\",\"d\":1.0E10,\"n\":1.50,\"a\":[1,null],\"m\":{\"1\":\"é\\\"\\\\\\u0001\\t/😀\"},\"r\":{\"x\":1}}"]
SELECT to_json(named_struct('t', TIMESTAMP '2024-03-05 10:00:00.123456', 'n', TIMESTAMP_NTZ '2024-03-05 10:00:00', 'd', DATE '2024-03-05', 'b', X'4142',
  'small', 0.0000000001, 'f', 1.1F, 'k', map(DATE '2020-01-01', true), 'v', NULL, 'e', array(NULL))) AS a,
  to_json(named_struct('a', NULL), map('ignoreNullFields', 'false')) AS b,
  to_json(array(named_struct('t', TIMESTAMP '2024-03-05 10:00:00', 'd', DATE '2024-03-05')), map('timeZone', 'PST', 'dateFormat', 'd "MMM"[ HH]')) AS c,
  to_json(named_struct('a', array(1, 2), 'b', map('x', named_struct('y', 1)), 'c', array(), 'd', map(), 'e', array(map('a', 1), map('b', 2))),
    map('pretty', 'true')) AS d;
--: ["a string", "b string", "c string", "d string"]
--> ["{\"t\":\"2024-03-05T10:00:00.123Z\",\"n\":\"2024-03-05T10:00:00.000\",\"d\":\"2024-03-05\",\"b\":\"QUI=\",\"small\":1E-10,\"f\":1.1,\"k\":{\"18262\":true},\"e\":[null]}", "{\"a\":null}", "[{\"t\":\"2024-03-05T02:00:00.000-08:00\",\"d\":\"5 \\\"Mar\\\"\"}]", "{\n  \"a\" : [ 1, 2 ],\n  \"b\" : {\n    \"x\" : {\n      \"y\" : 1\n    }\n  },\n  \"c\" : [ ],\n  \"d\" : { },\n  \"e\" : [ {\n    \"a\" : 1\n  }, {\n    \"b\" : 2\n  } ]\n}"]
SELECT to_json(a) AS j FROM VALUES (array(array('x'), NULL)), (NULL), (array()) t(a);
--: ["j string"]
--> ["[[\"x\"],null]"]
--> ["[]"]
--> [null]
SELECT to_json('a');
--! DATATYPE_MISMATCH.INVALID_JSON_SCHEMA
SELECT to_json(array(1), map('pretty', true));
--! INVALID_OPTIONS.NON_STRING_TYPE

-- schema_of_json.
SELECT schema_of_json('{"a":1,"b c":[1,2.5],"d":null,"e":[],"f":{},"g":"","h":123456789012345678901234,"A":[{"x":1},{"y":true}],"1":[1,"a"],"k":[[]],"l":[{}],"":1,"a":2}') AS a,
  schema_of_json('1') AS b, schema_of_json('') AS c, schema_of_json('[{}]') AS d, schema_of_json('{}') AS e, schema_of_json('[[{}]]') AS f,
  schema_of_json('[1.50,100,0.001]', map('prefersDecimal', 'true')) AS g, schema_of_json('{"a":null,"b":[1,""]}', map('dropFieldIfAllNull', 'true')) AS h,
  schema_of_json('{"a":"2020-01-01T00:00:00","b":1}', map('inferTimestamp', 'true', 'primitivesAsString', 'true')) AS i;
--: ["a string", "b string", "c string", "d string", "e string", "f string", "g string", "h string", "i string"]
--> ["STRUCT<`1`: ARRAY<STRING>, A: ARRAY<STRUCT<x: BIGINT, y: BOOLEAN>>, a: BIGINT, a: BIGINT, `b c`: ARRAY<DOUBLE>, d: STRING, e: ARRAY<STRING>, g: STRING, h: DECIMAL(24,0), k: ARRAY<ARRAY<STRING>>>", "BIGINT", "STRING", "ARRAY<STRUCT<>>", "STRUCT<>", "STRING", "ARRAY<DECIMAL(23,3)>", "STRUCT<b: ARRAY<BIGINT>>", "STRUCT<a: TIMESTAMP, b: STRING>"]
SELECT schema_of_json('{"a":');
--! JsonEOFException
SELECT schema_of_json(j) FROM VALUES ('1') t(j);
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT

-- json_tuple.
SELECT j, x, y, z FROM VALUES ('{"a":1,"b":{"c":[1.50]}}', 'b'), ('{"a":"x\\n","a":null}', NULL), ('{"a":1,"b"', 'b'), (NULL, 'a'), ('[1]', 'a'),
  ('{"a":1,"a":true}', 'a') t(j, k) LATERAL VIEW json_tuple(j, 'a', k, 'a') v AS x, y, z;
--: ["j string", "x string", "y string", "z string"]
--> ["[1]", null, null, null]
--> ["{\"a\":\"x\\n\",\"a\":null}", "x\n", null, "x\n"]
--> ["{\"a\":1,\"a\":true}", "true", "true", "true"]
--> ["{\"a\":1,\"b\"", null, null, null]
--> ["{\"a\":1,\"b\":{\"c\":[1.50]}}", "1", "{\"c\":[1.5]}", "1"]
--> [null, null, null, null]
