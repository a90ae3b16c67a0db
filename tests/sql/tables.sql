-- Making, filling, changing and dropping tables.
CREATE DATABASE case_tables;
--: []
USE case_tables;
--: []

-- What may be stored in which column
CREATE TABLE t (id INT, Name STRING, d DATE, s STRUCT<x: INT, y: DOUBLE>, m DECIMAL(5,2)) USING parquet;
--: []
SELECT * FROM t;
--: ["id int", "Name string", "d date", "s struct", "m decimal(5,2)"]
INSERT INTO t VALUES (1.9, true, TIMESTAMP '2024-01-02 03:04:05', struct(1L AS y, 2 AS x), 1.005D), (DEFAULT, NULL, NULL, NULL, NULL);
--: []
INSERT INTO TABLE t (m, ID) SELECT 3, 3;
--: []
INSERT INTO t BY NAME SELECT 'n' AS name, 4 AS id;
--: []
INSERT INTO t (id) (SELECT 5);
--: []
INSERT INTO t (id) WITH w AS (SELECT 6) TABLE w;
--: []
INSERT INTO t (id) VALUES ('7');
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (id) VALUES (true);
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (d) VALUES ('2024-01-01');
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (name) VALUES (array(1));
--! INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST
INSERT INTO t (m) VALUES (1000);
--! CAST_OVERFLOW_IN_TABLE_INSERT
INSERT INTO t (id, id) VALUES (1, 2);
--! COLUMN_ALREADY_EXISTS
INSERT INTO t (nothing) VALUES (1);
--! UNRESOLVED_COLUMN.WITH_SUGGESTION
INSERT INTO t VALUES (1);
--! INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS
INSERT INTO t (id) SELECT 10 DIV (3 - id) FROM range(5);
--! CAST_OVERFLOW_IN_TABLE_INSERT
SET spark.sql.ansi.enabled=false;
--: []
INSERT INTO t (id) SELECT id + 3000000000 FROM range(1);
--! CAST_OVERFLOW_IN_TABLE_INSERT
SET spark.sql.ansi.enabled=true;
--: []
SELECT * FROM t;
--: ["id int", "Name string", "d date", "s struct", "m decimal(5,2)"]
--> [1, "true", "2024-01-02", "{\"x\":1,\"y\":2.0}", "1.01"]
--> [3, null, null, null, "3.00"]
--> [4, "n", null, null, null]
--> [5, null, null, null, null]
--> [6, null, null, null, null]
--> [null, null, null, null, null]
ALTER TABLE t ADD COLUMNS (extra ARRAY<STRING> COMMENT 'late', more INT);
--: []
ALTER TABLE t ADD COLUMN NAME INT;
--! COLUMN_ALREADY_EXISTS
INSERT INTO t (id, extra) VALUES (8, array('e'));
--: []
SELECT id, extra, more FROM t;
--: ["id int", "extra array", "more int"]
--> [1, null, null]
--> [3, null, null]
--> [4, null, null]
--> [5, null, null]
--> [6, null, null]
--> [8, "[\"e\"]", null]
--> [null, null, null]
ALTER TABLE t CHANGE COLUMN id id INT COMMENT 'key';
--: []
ALTER TABLE t ALTER COLUMN id TYPE BIGINT;
--! NOT_SUPPORTED_CHANGE_COLUMN
COMMENT ON TABLE t IS 'it\'s';
--: []
DESCRIBE t;
--: ["col_name string", "data_type string", "comment string"]
--> ["Name", "string", null]
--> ["d", "date", null]
--> ["extra", "array<string>", "late"]
--> ["id", "int", "key"]
--> ["m", "decimal(5,2)", null]
--> ["more", "int", null]
--> ["s", "struct<x:int,y:double>", null]
SHOW CREATE TABLE t;
--: ["createtab_stmt string"]
--> ["CREATE TABLE spark_catalog.case_tables.t (\n  id INT COMMENT 'key',\n  Name STRING COLLATE UTF8_BINARY,\n  d DATE,\n  s STRUCT<x: INT, y: DOUBLE>,\n  m DECIMAL(5,2),\n  extra ARRAY<STRING COLLATE UTF8_BINARY> COMMENT 'late',\n  more INT)\nUSING parquet\nCOMMENT 'it\\'s'\n"]
INSERT OVERWRITE t (id) VALUES (9);
--: []
SELECT id FROM t;
--: ["id int"]
--> [9]
INSERT OVERWRITE t (id) SELECT 1 WHERE false;
--: []
SELECT count(*) AS n FROM t;
--: ["n bigint"]
--> [0]

-- Every type, in every format
CREATE TEMPORARY VIEW every AS SELECT true AS b, 1Y AS y, 2S AS s, 3 AS i, 4L AS l, 1.5F AS f, double('NaN') AS d, 1.25 AS n,
  CAST('1234567890123456789012345.678' AS DECIMAL(38,3)) AS w, 'é"' AS t, DATE '2024-02-29' AS day, TIMESTAMP '2024-01-02 03:04:05.678' AS at;
--: []
CREATE TABLE in_parquet USING parquet AS SELECT *, x'00ff' AS bytes, TIMESTAMP_NTZ '2024-01-02 03:04:05.000006' AS local,
  array(struct(1 AS A), NULL) AS a, map('k', array(1, NULL)) AS m FROM every;
--: []
SELECT * FROM in_parquet;
--: ["b boolean", "y tinyint", "s smallint", "i int", "l bigint", "f float", "d double", "n decimal(3,2)", "w decimal(38,3)", "t string", "day date", "at timestamp", "bytes binary", "local timestamp", "a array", "m map"]
--> [true, 1, 2, 3, 4, 1.5, "NaN", "1.25", "1234567890123456789012345.678", "é\"", "2024-02-29", "2024-01-02 03:04:05.678", "00ff", "2024-01-02 03:04:05.000006", "[{\"A\":1},null]", "{\"k\":[1,null]}"]
CREATE TABLE in_json USING json OPTIONS (compression 'gzip') AS SELECT *, array(struct(1 AS A)) AS a, map('k', 1) AS m FROM every;
--: []
SELECT * FROM in_json;
--: ["b boolean", "y tinyint", "s smallint", "i int", "l bigint", "f float", "d double", "n decimal(3,2)", "w decimal(38,3)", "t string", "day date", "at timestamp", "a array", "m map"]
--> [true, 1, 2, 3, 4, 1.5, "NaN", "1.25", "1234567890123456789012345.678", "é\"", "2024-02-29", "2024-01-02 03:04:05.678", "[{\"A\":1}]", "{\"k\":1}"]
CREATE TABLE in_csv USING csv OPTIONS (header 'true') AS SELECT * FROM every;
--: []
SELECT * FROM in_csv;
--: ["b boolean", "y tinyint", "s smallint", "i int", "l bigint", "f float", "d double", "n decimal(3,2)", "w decimal(38,3)", "t string", "day date", "at timestamp"]
--> [true, 1, 2, 3, 4, 1.5, "NaN", "1.25", "1234567890123456789012345.678", "é\"", "2024-02-29", "2024-01-02 03:04:05.678"]
CREATE TABLE in_text ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' STORED AS TEXTFILE AS SELECT *, array(1, 2) AS a FROM every;
--: []
SELECT * FROM in_text;
--: ["b boolean", "y tinyint", "s smallint", "i int", "l bigint", "f float", "d double", "n decimal(3,2)", "w decimal(38,3)", "t string", "day date", "at timestamp", "a array"]
--> [true, 1, 2, 3, 4, 1.5, "NaN", "1.25", "1234567890123456789012345.678", "é\"", "2024-02-29", "2024-01-02 03:04:05.678", "[1,2]"]
CREATE TABLE like_csv LIKE in_csv;
--: []
INSERT INTO like_csv TABLE in_csv;
--: []
SHOW CREATE TABLE like_csv;
--: ["createtab_stmt string"]
--> ["CREATE TABLE spark_catalog.case_tables.like_csv (\n  b BOOLEAN,\n  y TINYINT,\n  s SMALLINT,\n  i INT,\n  l BIGINT,\n  f FLOAT,\n  d DOUBLE,\n  n DECIMAL(3,2),\n  w DECIMAL(38,3),\n  t STRING COLLATE UTF8_BINARY,\n  day DATE,\n  at TIMESTAMP)\nUSING csv\nOPTIONS (\n  'header' = 'true')\n"]
CREATE TABLE IF NOT EXISTS in_csv USING parquet AS SELECT 1 AS other;
--: []
SELECT count(*) AS n FROM in_csv;
--: ["n bigint"]
--> [1]
CREATE TABLE in_csv (a INT);
--! TABLE_OR_VIEW_ALREADY_EXISTS
CREATE TABLE twice USING parquet AS SELECT 1 AS a, 2 AS A;
--! COLUMN_ALREADY_EXISTS
CREATE TABLE failed USING parquet AS SELECT 1 DIV id AS a FROM range(3);
--! DIVIDE_BY_ZERO
SELECT * FROM failed;
--! TABLE_OR_VIEW_NOT_FOUND

-- CHAR and VARCHAR
CREATE TABLE codes (c CHAR(4), v VARCHAR(3), e CHAR(2)) USING parquet;
--: []
INSERT INTO codes VALUES ('ab', 'éé   ', 'ab'), (NULL, '', '1');
--: []
INSERT INTO codes VALUES ('abcde', 'a', 'a');
--! EXCEED_LIMIT_LENGTH
INSERT INTO codes VALUES ('a', 'abcd', 'a');
--! EXCEED_LIMIT_LENGTH
SELECT c, v, length(c) AS n, c = 'ab' AS a, c = 'ab     ' AS b, c = e AS d, c IN ('x', 'ab', NULL) AS f, c < 'ab ' AS g, v = 'éé' AS h, upper(c) = 'AB' AS i FROM codes;
--: ["c char", "v varchar", "n int", "a boolean", "b boolean", "d boolean", "f boolean", "g boolean", "h boolean", "i boolean"]
--> ["ab  ", "éé ", 4, true, true, true, null, false, false, false]
--> [null, "", null, null, null, null, null, null, false, null]
SELECT count(*) AS n FROM (SELECT c AS other FROM codes) WHERE other = 'ab';
--: ["n bigint"]
--> [1]
CREATE TABLE codes_again USING parquet AS SELECT c, v, c || '' AS s FROM codes;
--: []
DESCRIBE codes_again;
--: ["col_name string", "data_type string", "comment string"]
--> ["c", "char(4)", null]
--> ["s", "string", null]
--> ["v", "varchar(3)", null]

-- Partitions
CREATE TABLE p (d DATE, id INT, k STRING) USING parquet PARTITIONED BY (K, d);
--: []
INSERT INTO p VALUES (1, 'a/b=c%', DATE '2024-01-01'), (2, 'é #', NULL), (3, 'x', DATE '2024-01-01'), (4, 'x', DATE '2024-01-02');
--: []
INSERT INTO p PARTITION (k = 'y', d) VALUES (5, DATE '2024-01-01');
--: []
INSERT INTO p PARTITION (d = '2024-1-3', k = 'y') SELECT 6 WHERE false;
--: []
INSERT INTO p PARTITION (k = 'y', d = 'soon') VALUES (7);
--! CAST_INVALID_INPUT
INSERT INTO p PARTITION (id = 1) VALUES ('a', NULL);
--! PARTITIONS_NOT_FOUND
SELECT * FROM p;
--: ["id int", "k string", "d date"]
--> [1, "a/b=c%", "2024-01-01"]
--> [2, "é #", null]
--> [3, "x", "2024-01-01"]
--> [4, "x", "2024-01-02"]
--> [5, "y", "2024-01-01"]
SELECT id FROM p WHERE k = 'x' AND d > '2024-01-01' OR d IS NULL;
--: ["id int"]
--> [2]
--> [4]
SELECT id FROM p WHERE k LIKE 'a%' AND year(d) = 2024;
--: ["id int"]
--> [1]
INSERT OVERWRITE p PARTITION (k = 'x', d) VALUES (8, DATE '2024-01-05');
--: []
SELECT * FROM p WHERE k >= 'x';
--: ["id int", "k string", "d date"]
--> [2, "é #", null]
--> [5, "y", "2024-01-01"]
--> [8, "x", "2024-01-05"]
SET spark.sql.sources.partitionOverwriteMode=dynamic;
--: []
INSERT OVERWRITE p PARTITION (k = 'x', d) VALUES (9, DATE '2024-01-06');
--: []
INSERT OVERWRITE p SELECT * FROM p WHERE false;
--: []
SET spark.sql.sources.partitionOverwriteMode=static;
--: []
INSERT OVERWRITE p PARTITION (k = 'x', d = '2024-01-06') IF NOT EXISTS VALUES (10);
--: []
SELECT * FROM p WHERE k >= 'x';
--: ["id int", "k string", "d date"]
--> [2, "é #", null]
--> [5, "y", "2024-01-01"]
--> [8, "x", "2024-01-05"]
--> [9, "x", "2024-01-06"]
SHOW PARTITIONS p PARTITION (d = '2024-01-01');
--: ["partition string"]
--> ["k=a%2Fb%3Dc%25/d=2024-01-01"]
--> ["k=y/d=2024-01-01"]
ALTER TABLE p ADD PARTITION (k = 'z', d = DATE '2024-02-02');
--: []
ALTER TABLE p ADD PARTITION (k = 'z', d = '2024-02-02');
--! PARTITIONS_ALREADY_EXIST
ALTER TABLE p ADD PARTITION (k = 'z');
--! _LEGACY_ERROR_TEMP_1232
ALTER TABLE p DROP PARTITION (k = 'y');
--: []
ALTER TABLE p DROP PARTITION (k = 'y');
--! PARTITIONS_NOT_FOUND
TRUNCATE TABLE p PARTITION (k = 'x');
--: []
SHOW PARTITIONS p;
--: ["partition string"]
--> ["k=a%2Fb%3Dc%25/d=2024-01-01"]
--> ["k=x/d=2024-01-05"]
--> ["k=x/d=2024-01-06"]
--> ["k=z/d=2024-02-02"]
--> ["k=é %23/d=__HIVE_DEFAULT_PARTITION__"]
SELECT * FROM p;
--: ["id int", "k string", "d date"]
--> [1, "a/b=c%", "2024-01-01"]
--> [2, "é #", null]
CREATE TABLE typed USING parquet PARTITIONED BY (n, b, at, f) AS SELECT 1 AS id, 1.50 AS n, true AS b, TIMESTAMP '2024-01-02 03:04:05.6' AS at, -2.5D AS f;
--: []
SELECT * FROM typed WHERE n = 1.5 AND b;
--: ["id int", "n decimal(3,2)", "b boolean", "at timestamp", "f double"]
--> [1, "1.50", true, "2024-01-02 03:04:05.6", -2.5]
SHOW PARTITIONS typed;
--: ["partition string"]
--> ["n=1.50/b=true/at=2024-01-02 03%3A04%3A05.6/f=-2.5"]
CREATE TABLE only_keys (p INT) USING parquet PARTITIONED BY (p);
--! ALL_PARTITION_COLUMNS_NOT_ALLOWED
CREATE TABLE nested_key (a INT, p ARRAY<INT>) USING parquet PARTITIONED BY (p);
--! INVALID_PARTITION_COLUMN_DATA_TYPE

-- Renaming
ALTER TABLE p RENAME TO q;
--: []
CREATE TABLE p USING parquet AS SELECT 1 AS fresh;
--: []
ALTER TABLE p RENAME TO q;
--! TABLE_OR_VIEW_ALREADY_EXISTS
SELECT (SELECT count(*) FROM q) AS old, fresh FROM p;
--: ["old bigint", "fresh int"]
--> [2, 1]
DROP TABLE p;
--: []
SELECT count(*) AS n FROM q;
--: ["n bigint"]
--> [2]
ALTER TABLE q SET TBLPROPERTIES ('a' = '1', b = 2);
--: []
SHOW TBLPROPERTIES q ('b');
--: ["key string", "value string"]
--> ["b", "2"]

-- Views
CREATE TABLE base USING parquet AS SELECT 1 AS a, 'x' AS b;
--: []
CREATE VIEW v (first COMMENT 'one', second) AS SELECT * FROM base;
--: []
CREATE VIEW v AS SELECT 1 AS a;
--! TABLE_OR_VIEW_ALREADY_EXISTS
CREATE VIEW IF NOT EXISTS v AS SELECT 1 AS a;
--: []
CREATE OR REPLACE VIEW base AS SELECT 1 AS a;
--! EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE
CREATE VIEW w AS SELECT v.first + 1 AS n FROM v;
--: []
CREATE OR REPLACE VIEW v AS SELECT n AS first FROM w;
--! RECURSIVE_VIEW
CREATE TEMPORARY VIEW base AS SELECT 100 AS a, 'temporary' AS b;
--: []
USE default;
--: []
SELECT * FROM case_tables.w;
--: ["n int"]
--> [2]
USE case_tables;
--: []
DROP VIEW base;
--: []
DROP TABLE base;
--: []
SELECT * FROM w;
--! TABLE_OR_VIEW_NOT_FOUND
CREATE TABLE base USING parquet AS SELECT 'y' AS b, true AS c, 2L AS a;
--: []
SELECT * FROM v;
--: ["first int", "second string"]
--> [2, "y"]
DESCRIBE v;
--: ["col_name string", "data_type string", "comment string"]
--> ["first", "int", "one"]
--> ["second", "string", null]
ALTER VIEW w RENAME TO x;
--: []
SELECT case_tables.x.n FROM x;
--: ["n int"]
--> [3]
ALTER VIEW base AS SELECT 1 AS a;
--! EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE
TRUNCATE TABLE x;
--! EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE
DROP TABLE x;
--: []
SELECT * FROM x;
--! TABLE_OR_VIEW_NOT_FOUND

USE default;
--: []
DROP DATABASE case_tables CASCADE;
--: []
-- A query in parentheses, and properties without an equals sign
CREATE TABLE enclosed (id INT, g STRING) USING parquet TBLPROPERTIES ('first' 'a', 'second' = 'b' 'c');
--: []
INSERT INTO enclosed (SELECT 1, 'a');
--: []
INSERT OVERWRITE TABLE enclosed (WITH w AS (SELECT id + 1, g FROM VALUES (1, 'b') v(id, g)) SELECT * FROM w);
--: []
INSERT INTO enclosed ((VALUES (3, 'c')));
--: []
SELECT * FROM enclosed ORDER BY id;
--: ["id int", "g string"]
--> [2, "b"]
--> [3, "c"]
SHOW TBLPROPERTIES enclosed ('first');
--: ["key string", "value string"]
--> ["first", "a"]
SHOW TBLPROPERTIES enclosed ('second');
--: ["key string", "value string"]
--> ["second", "bc"]
DROP TABLE enclosed;
--: []
