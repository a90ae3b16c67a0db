-- Each type, as a result.

-- boolean
SELECT * FROM VALUES (true), (false), (NULL) t(v);
--: ["v boolean"]
--> [false]
--> [null]
--> [true]

-- tinyint
SELECT * FROM VALUES (-128Y), (127Y), (NULL) t(v);
--: ["v tinyint"]
--> [-128]
--> [127]
--> [null]

-- int
SELECT * FROM VALUES (-2147483648), (2147483647), (NULL) t(v);
--: ["v int"]
--> [-2147483648]
--> [2147483647]
--> [null]

-- bigint
SELECT * FROM VALUES (-9223372036854775808L), (9223372036854775807L), (NULL) t(v);
--: ["v bigint"]
--> [-9223372036854775808]
--> [9223372036854775807]
--> [null]

-- decimal widest
SELECT -99999999999999999999999999999999999999 AS a, 0.12345678901234567890123456789012345678 AS b;
--: ["a decimal(38,0)", "b decimal(38,38)"]
--> ["-99999999999999999999999999999999999999", "0.12345678901234567890123456789012345678"]

-- string
SELECT * FROM VALUES (''), ('NULL'), ('é日😀'), ('a\nb'), (NULL) t(v);
--: ["v string"]
--> [""]
--> ["NULL"]
--> ["a\nb"]
--> ["é日😀"]
--> [null]

-- binary
SELECT * FROM VALUES (X'00FF80'), (X''), (NULL) t(v);
--: ["v binary"]
--> [""]
--> ["00ff80"]
--> [null]

-- date
SELECT * FROM VALUES (DATE '2024-02-29'), (DATE '0001-01-01'), (DATE '9999-12-31'), (DATE '1582-10-10'), (NULL) t(v);
--: ["v date"]
--> ["0001-01-01"]
--> ["1582-10-10"]
--> ["2024-02-29"]
--> ["9999-12-31"]
--> [null]

-- timestamp extremes
SELECT TIMESTAMP '9999-12-31 23:59:59.999999' AS a, TIMESTAMP '0001-01-01 00:00:00' AS b, TIMESTAMP '1969-12-31 23:59:59.5' AS c;
--: ["a timestamp", "b timestamp", "c timestamp"]
--> ["9999-12-31 23:59:59.999999", "0001-01-01 00:00:00", "1969-12-31 23:59:59.5"]

-- timestamp ntz
SELECT * FROM VALUES (TIMESTAMP_NTZ '2024-01-02 03:04:05.25'), (NULL) t(v);
--: ["v timestamp"]
--> ["2024-01-02 03:04:05.25"]
--> [null]

-- void
SELECT NULL AS v;
--: ["v null"]
--> [null]

-- interval year month
SELECT INTERVAL '1-2' YEAR TO MONTH AS a, INTERVAL -14 MONTHS AS b, INTERVAL 2 YEARS AS c;
--: ["a string", "b string", "c string"]
--> ["1-2", "-1-2", "2-0"]

-- interval calendar
SELECT make_interval(1, 2, 0, 3, 4, 5, 6.5) AS v;
--: ["v string"]
--> ["1 years 2 months 3 days 4 hours 5 minutes 6.5 seconds"]

-- interval as string
SELECT CAST(INTERVAL 3 DAYS AS STRING) AS a, CAST(INTERVAL '1-2' YEAR TO MONTH AS STRING) AS b;
--: ["a string", "b string"]
--> ["INTERVAL '3' DAY", "INTERVAL '1-2' YEAR TO MONTH"]

-- array
SELECT * FROM VALUES (array(1, NULL)), (array()), (NULL) t(v);
--: ["v array"]
--> ["[1,null]"]
--> ["[]"]
--> [null]

-- map
SELECT * FROM VALUES (map('a', 1, 'b', NULL)), (map()), (NULL) t(v);
--: ["v map"]
--> ["{\"a\":1,\"b\":null}"]
--> ["{}"]
--> [null]

-- struct
SELECT * FROM VALUES (named_struct('a', 1, 'B', 'x')), (named_struct('a', NULL, 'B', NULL)), (NULL) t(v);
--: ["v struct"]
--> ["{\"a\":1,\"B\":\"x\"}"]
--> ["{\"a\":null,\"B\":null}"]
--> [null]

-- type name aliases
SELECT CAST(1 AS BYTE) AS a, CAST(1 AS SHORT) AS b, CAST(1 AS INTEGER) AS c, CAST(1 AS LONG) AS d, CAST(1 AS REAL) AS e, CAST(1 AS DEC(3,1)) AS f;
--: ["a tinyint", "b smallint", "c int", "d bigint", "e float", "f decimal(3,1)"]
--> [1, 1, 1, 1, 1.0, "1.0"]

-- nested casts
SELECT CAST(array('1') AS ARRAY<INT>) AS a, CAST(struct(1, 2) AS STRUCT<x: STRING, y: DOUBLE>) AS b, CAST(map(1, 2) AS MAP<STRING, BIGINT>) AS c;
--: ["a array", "b struct", "c map"]
--> ["[1]", "{\"x\":\"1\",\"y\":2.0}", "{\"1\":2}"]

-- no rows keeps types
SELECT 1Y AS a, 1.5 AS b, DATE '2024-01-01' AS c, array(1) AS d WHERE false;
--: ["a tinyint", "b decimal(2,1)", "c date", "d array"]

-- null bitmap over a byte
SELECT IF(id % 3 = 0, NULL, id) AS a, IF(id IN (7, 8, 16), NULL, 'x') AS b FROM range(18) ORDER BY id;
--: ["a bigint", "b string"]
--> [null, "x"]
--> [1, "x"]
--> [2, "x"]
--> [null, "x"]
--> [4, "x"]
--> [5, "x"]
--> [null, "x"]
--> [7, null]
--> [8, null]
--> [null, "x"]
--> [10, "x"]
--> [11, "x"]
--> [null, "x"]
--> [13, "x"]
--> [14, "x"]
--> [null, "x"]
--> [16, null]
--> [17, "x"]
