-- Cells.
SELECT c, r.a, r.b, r.c AS n, r._corrupt_record IS NULL AS fits FROM (SELECT c, from_csv(c, 'a STRING, b STRING, c INT, _corrupt_record STRING') AS r
FROM VALUES ('a,é,1'), (''), (' '), ('a'), ('a,b,1,2'), ('"",,'), ('"a""b",c,1'), ('"a\\"b",c,1'), ('"a"b,c,1'), ('a"b,c,1'), (' "a,b",1'), ('"a" ,b,1'),
  ('"a,b,1'), ('a,b, 1'), ('a,b,1\nc,d,2'), ('"a\nb",c,1'), ('"a\\\\b","a\\b",1'), ('#a,b,1'), ('a\\,b,1'), ('"a"b"c",d,1'), ('"a"b,c",d,1'),
  ('a,b,"1"'), ('"a" b,c,1'), ('"a"",b,1'), ('"""a""",b,1'), ('"'), (NULL) t(c));
--: ["c string", "a string", "b string", "n int", "fits boolean"]
--> [" \"a,b\",1", " \"a", "b\"", 1, true]
--> [" ", " ", null, null, false]
--> ["\"\"\"a\"\"\",b,1", "\"\"\"a\"\"\"", "b", 1, true]
--> ["\"\",,", null, null, null, true]
--> ["\"", "\"", null, null, false]
--> ["\"a\" ,b,1", "a", "b", 1, true]
--> ["\"a\" b,c,1", "\"a\" b", "c", 1, true]
--> ["\"a\"\",b,1", "a\"", "b", 1, true]
--> ["\"a\"\"b\",c,1", "\"a\"\"b\"", "c", 1, true]
--> ["\"a\"b\"c\",d,1", "\"a\"b\"c\"", "d", 1, true]
--> ["\"a\"b,c\",d,1", "\"a\"b", "c\"", null, false]
--> ["\"a\"b,c,1", "\"a\"b", "c", 1, true]
--> ["\"a,b,1", "a,b,1", null, null, false]
--> ["\"a\\\"b\",c,1", "a\"b", "c", 1, true]
--> ["\"a\\\\b\",\"a\\b\",1", "a\\b", "a\\b", 1, true]
--> ["\"a\nb\",c,1", "a\nb", "c", 1, true]
--> ["#a,b,1", "#a", "b", 1, true]
--> ["", null, null, null, true]
--> ["a\"b,c,1", "a\"b", "c", 1, true]
--> ["a", "a", null, null, false]
--> ["a,b, 1", "a", "b", null, false]
--> ["a,b,\"1\"", "a", "b", 1, true]
--> ["a,b,1,2", "a", "b", 1, false]
--> ["a,b,1\nc,d,2", "a", "b", null, false]
--> ["a,é,1", "a", "é", 1, true]
--> ["a\\,b,1", "a\\", "b", 1, true]
--> [null, null, null, null, true]
SELECT c, to_json(from_csv(c, 'a DOUBLE, b BOOLEAN, c DECIMAL(5, 1), d DATE, e TIMESTAMP, f TINYINT, g BINARY, h TIMESTAMP_NTZ')) AS r
FROM VALUES ('1d,TRUE,"1,000.25",2020-01-01 x,2020,+1,ab,2020-01-01 10:00'), (' 1 , true, 1, 2020-01-01, 2020-01-01,200,'), ('Inf,t,1e2,2020-1-1,x,1.0,'),
  ('inf'), ('-Infinity'), ('nan'), ('NaN') t(c);
--: ["c string", "r string"]
--> [" 1 , true, 1, 2020-01-01, 2020-01-01,200,", "{\"a\":1.0,\"d\":\"2020-01-01\",\"e\":\"2020-01-01T00:00:00.000Z\"}"]
--> ["-Infinity", "{\"a\":\"-Infinity\"}"]
--> ["1d,TRUE,\"1,000.25\",2020-01-01 x,2020,+1,ab,2020-01-01 10:00", "{\"a\":1.0,\"b\":true,\"c\":1000.3,\"d\":\"2020-01-01\",\"e\":\"2020-01-01T00:00:00.000Z\",\"f\":1,\"g\":\"YWI=\",\"h\":\"2020-01-01T10:00:00.000\"}"]
--> ["Inf,t,1e2,2020-1-1,x,1.0,", "{\"a\":\"Infinity\",\"c\":100.0,\"d\":\"2020-01-01\"}"]
--> ["NaN", "{\"a\":\"NaN\"}"]
--> ["inf", "{}"]
--> ["nan", "{}"]
SELECT from_csv("a;N;' x '; y ", 'a STRING, b STRING, c STRING, d STRING',
    map('sep', ';', 'nullValue', 'N', 'quote', "'", 'ignoreLeadingWhiteSpace', 'true', 'ignoreTrailingWhiteSpace', 'true')) AS a,
  from_csv(',"",N', 'a STRING, b STRING, c STRING', map('nullValue', 'N')) AS b, from_csv('"a""b"', 'a STRING', map('escape', '"')).a AS c,
  from_csv('"",', 'a STRING, b STRING', map('emptyValue', 'E')) AS d, from_csv('1\t2', 'a INT, b INT', map('sep', '\\t')) AS e,
  from_csv('1||05/03/2024', 'a INT, b DATE', map('delimiter', '||', 'dateFormat', 'dd/MM/yyyy')) AS f, from_csv('1,x', schema_of_csv('2,y')) AS g;
--: ["a struct", "b struct", "c string", "d struct", "e struct", "f struct", "g struct"]
--> ["{\"a\":\"a\",\"b\":null,\"c\":\" x \",\"d\":\"y\"}", "{\"a\":null,\"b\":\"\",\"c\":null}", "a\"b", "{\"a\":\"E\",\"b\":null}", "{\"a\":1,\"b\":2}", "{\"a\":1,\"b\":2024-03-05}", "{\"_c0\":1,\"_c1\":\"x\"}"]
SELECT from_csv('1', 'a INT, b INT', map('mode', 'FAILFAST'));
--! MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION
SELECT from_csv('1', 'a ARRAY<INT>');
--! UNSUPPORTED_DATATYPE

-- to_csv.
SELECT s, to_csv(struct(s, s)) AS a, to_csv(struct(s)) AS b, to_csv(struct(s, 1), map('quoteAll', 'true', 'sep', ';')) AS c,
  to_csv(struct(s, 1), map('escape', '"', 'nullValue', 'N,A', 'emptyValue', 'E', 'ignoreLeadingWhiteSpace', 'false')) AS d
FROM VALUES ('é'), (''), ('  '), (' x '), ('a,b'), ('q"q'), ('a\\b'), ('a,\\b'), ('l\nm'), ('#a'), (' #a'), (NULL) t(s);
--: ["s string", "a string", "b string", "c string", "d string"]
--> ["  ", "\"\",\"\"", "\"\"", "\"\";\"1\"", " ,1"]
--> [" #a", "#a,#a", "#a", "\"#a\";\"1\"", " #a,1"]
--> [" x ", "x,x", "x", "\"x\";\"1\"", " x,1"]
--> ["#a", "\"#a\",#a", "\"#a\"", "\"#a\";\"1\"", "\"#a\",1"]
--> ["", "\"\",\"\"", "\"\"", "\"\";\"1\"", "E,1"]
--> ["a,\\b", "\"a,\\\\b\",\"a,\\\\b\"", "\"a,\\\\b\"", "\"a,\\\\b\";\"1\"", "\"a,\\b\",1"]
--> ["a,b", "\"a,b\",\"a,b\"", "\"a,b\"", "\"a,b\";\"1\"", "\"a,b\",1"]
--> ["a\\b", "a\\b,a\\b", "a\\b", "\"a\\\\b\";\"1\"", "a\\b,1"]
--> ["l\nm", "\"l\nm\",\"l\nm\"", "\"l\nm\"", "\"l\nm\";\"1\"", "\"l\nm\",1"]
--> ["q\"q", "\"q\\\"q\",\"q\\\"q\"", "\"q\\\"q\"", "\"q\\\"q\";\"1\"", "\"q\"\"q\",1"]
--> ["é", "é,é", "é", "\"é\";\"1\"", "é,1"]
--> [null, ",", null, "\"\";\"1\"", "\"N,A\",1"]
SELECT to_csv(struct(1, 1e10, 0.0000000001, true, X'4142', DATE '2024-03-05', TIMESTAMP '2024-03-05 10:00:00', TIMESTAMP_NTZ '2024-03-05 10:00:00')) AS a,
  to_csv(struct(array(NULL, 1, NULL), map('a', NULL, 'b', 1), struct(NULL, 1), array(DATE '2024-03-05'))) AS b,
  to_csv(struct(array(NULL, 1), DATE '2024-03-05'), map('nullValue', 'N', 'dateFormat', 'MMM d, y')) AS c;
--: ["a string", "b string", "c string"]
--> ["1,1.0E10,1E-10,true,AB,2024-03-05,2024-03-05T10:00:00.000Z,2024-03-05T10:00:00.000", "\"[, 1,]\",\"{a ->, b -> 1}\",\"{, 1}\",[2024-03-05]", "\"[ N, 1]\",\"Mar 5, 2024\""]
SELECT to_csv(array(1));
--! DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE

-- schema_of_csv.
SELECT schema_of_csv('1,abc,1.5,true,2020-01-01,2020-01-01 01:00:00,,3000000000,123456789012345678901234,1e3, 1,NaN,2020-01,1d,"1,000",2020-1-1,+1,Inf,1.,1e0') AS a,
  schema_of_csv('1;05/03/2024', map('sep', ';', 'dateFormat', 'dd/MM/yyyy')) AS b;
--: ["a string", "b string"]
--> ["STRUCT<_c0: INT, _c1: STRING, _c2: DOUBLE, _c3: BOOLEAN, _c4: DATE, _c5: TIMESTAMP, _c6: STRING, _c7: BIGINT, _c8: DECIMAL(24,0), _c9: DOUBLE, _c10: DOUBLE, _c11: DOUBLE, _c12: TIMESTAMP, _c13: DOUBLE, _c14: STRING, _c15: TIMESTAMP, _c16: INT, _c17: DOUBLE, _c18: DECIMAL(1,0), _c19: DECIMAL(1,0)>", "STRUCT<_c0: INT, _c1: DATE>"]
SELECT to_csv(struct(s, 1)) AS line FROM VALUES ('ab\n'), ('\nab'), ('ab \r ') t(s);
--: ["line string"]
--> ["\"ab\",1"]
--> ["\"ab\",1"]
--> ["ab,1"]
SELECT to_csv(struct(t), map('timeZone', 'America/New_York')) AS line, to_json(struct(t), map('timeZone', 'America/New_York')) AS json
FROM VALUES (TIMESTAMP'1880-01-01 00:00:00') v(t);
--: ["line string", "json string"]
--> ["1879-12-31T19:03:58.000-04:56:02", "{\"t\":\"1879-12-31T19:03:58.000-04:56:02\"}"]
