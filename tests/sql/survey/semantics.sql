-- Where a general SQL engine would differ from Spark in silence.

-- div truncates
SELECT 7 DIV 2 AS a, -7 DIV 2 AS b, 7.9 DIV 2 AS c;
--: ["a bigint", "b bigint", "c bigint"]
--> [3, -3, 3]

-- div precedence
SELECT 7 DIV 2 + 1 AS a, 2 * 7 DIV 4 AS b, 20 DIV 3 * 2 AS c, 1 + 9 DIV 2 AS d;
--: ["a bigint", "b bigint", "c bigint", "d bigint"]
--> [4, 3, 12, 5]

-- modulo sign
SELECT -7 % 3 AS a, 7 % -3 AS b, 7.5 % 2 AS c;
--: ["a int", "b int", "c decimal(2,1)"]
--> [-1, 1, "1.5"]

-- divide by zero
SELECT 1 / x AS v FROM VALUES (0) t(x);
--! DIVIDE_BY_ZERO

-- double divide by zero
SELECT 1.0D / x AS v FROM VALUES (0.0D) t(x);
--! DIVIDE_BY_ZERO

-- double modulo zero
SELECT 5.0D % x AS v FROM VALUES (0.0D) t(x);
--! REMAINDER_BY_ZERO

-- null divided by zero
SELECT x / y AS v FROM VALUES (CAST(NULL AS INT), 0), (4, 2) t(x, y);
--: ["v double"]
--> [2.0]
--> [null]

-- case guards division
SELECT CASE WHEN y = 0 THEN NULL ELSE x / y END AS a, IF(y = 0, -1, x / y) AS b FROM VALUES (1, 0), (1, 2) t(x, y);
--: ["a double", "b double"]
--> [0.5, 0.5]
--> [null, -1.0]

-- bigint multiply overflow
SELECT x * 2 AS v FROM VALUES (9223372036854775807) t(x);
--! ARITHMETIC_OVERFLOW

-- negate overflow
SELECT -x AS v FROM VALUES (-2147483648) t(x);
--! ARITHMETIC_OVERFLOW

-- sum int widens
SELECT sum(x) AS s, avg(x) AS a FROM VALUES (2147483647), (1) t(x);
--: ["s bigint", "a double"]
--> [2147483648, 1073741824.0]

-- integer widening
SELECT 1Y + 1S AS a, 1S + 1 AS b, 1 + 1L AS c, 1Y + 1Y AS d;
--: ["a smallint", "b int", "c bigint", "d tinyint"]
--> [2, 2, 2, 2]

-- int with float
SELECT 1 + 1.5F AS a, 1.5F + 1.5F AS b, 1.5 + 1.5F AS c, 3F / 2F AS d;
--: ["a double", "b float", "c double", "d double"]
--> [2.5, 3.0, 3.0, 1.5]

-- xor operator
SELECT 5 ^ 3 AS a, 5 & 3 AS b, 5 | 3 AS c, ~5 AS d;
--: ["a int", "b int", "c int", "d int"]
--> [6, 1, 7, -6]

-- concat operator precedence
SELECT 1 + 2 || 3 AS a, 'x' || 2 * 3 AS b;
--: ["a string", "b string"]
--> ["33", "x6"]

-- cast trims spaces
SELECT CAST(' 12 ' AS INT) AS a, CAST(' 1.5 ' AS DOUBLE) AS b, CAST(' 2024-01-02 ' AS DATE) AS c, CAST(' 1.25 ' AS DECIMAL(4,2)) AS d;
--: ["a int", "b double", "c date", "d decimal(4,2)"]
--> [12, 1.5, "2024-01-02", "1.25"]

-- cast to int truncates
SELECT CAST(2.7 AS INT) AS a, CAST(-2.7D AS INT) AS b, CAST(2.5 AS BIGINT) AS c;
--: ["a int", "b int", "c bigint"]
--> [2, -2, 2]

-- cast nan to int
SELECT CAST(CAST('NaN' AS DOUBLE) AS INT) AS v;
--! CAST_OVERFLOW

-- cast string boolean
SELECT CAST('yes' AS BOOLEAN) AS a, CAST('N' AS BOOLEAN) AS b, CAST('1' AS BOOLEAN) AS c, TRY_CAST('on' AS BOOLEAN) AS d, TRY_CAST('tr' AS BOOLEAN) AS e;
--: ["a boolean", "b boolean", "c boolean", "d boolean", "e boolean"]
--> [true, false, true, null, null]

-- cast boolean number
SELECT CAST(true AS INT) AS a, CAST(2 AS BOOLEAN) AS b, CAST(0.0 AS BOOLEAN) AS c;
--: ["a int", "b boolean", "c boolean"]
--> [1, true, false]

-- cast timestamp number is seconds
SELECT CAST(TIMESTAMP '2024-01-01 00:00:01.5' AS BIGINT) AS a, CAST(86400 AS TIMESTAMP) AS b, CAST(TIMESTAMP '1970-01-01 00:00:01.5' AS DOUBLE) AS c;
--: ["a bigint", "b timestamp", "c double"]
--> [1704067201, "1970-01-02 00:00:00", 1.5]

-- cast partial dates
SELECT CAST('2024' AS DATE) AS a, CAST('2024-3' AS DATE) AS b, CAST('2024-3-5' AS DATE) AS c, CAST('2024-03-05T10:00:00' AS DATE) AS d;
--: ["a date", "b date", "c date", "d date"]
--> ["2024-01-01", "2024-03-01", "2024-03-05", "2024-03-05"]

-- cast impossible date
SELECT CAST('2023-02-29' AS DATE) AS v;
--! CAST_INVALID_INPUT

-- cast compact date
SELECT TRY_CAST('20240305' AS DATE) AS a, TRY_CAST('2024/03/05' AS DATE) AS b;
--: ["a date", "b date"]
--> [null, null]

-- cast date int
SELECT CAST(DATE '2024-01-01' AS INT) AS v;
--! DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION

-- cast nested string
SELECT CAST(array(1, NULL) AS STRING) AS a, CAST(map('k', 1) AS STRING) AS b, CAST(named_struct('x', 1, 'y', 'z') AS STRING) AS c;
--: ["a string", "b string", "c string"]
--> ["[1, null]", "{k -> 1}", "{1, z}"]

-- decimal divide rounds
SELECT CAST(2 AS DECIMAL(10,2)) / CAST(3 AS DECIMAL(10,2)) AS a, 2.0 / 3 AS b;
--: ["a decimal(23,13)", "b decimal(7,6)"]
--> ["0.6666666666667", "0.666667"]

-- decimal int literal type
SELECT d * 100 AS a, d * i AS b, 1 - d AS c FROM VALUES (CAST(1.25 AS DECIMAL(15,2)), 100) t(d, i);
--: ["a decimal(19,2)", "b decimal(26,2)", "c decimal(16,2)"]
--> ["125.00", "125.00", "-0.25"]

-- decimal sum avg type
SELECT sum(x) AS s, avg(x) AS a FROM VALUES (1.00), (1.00), (0.00) t(x);
--: ["s decimal(13,2)", "a decimal(7,6)"]
--> ["2.00", "0.666667"]

-- decimal cast half up
SELECT CAST(2.345 AS DECIMAL(4,2)) AS a, CAST(-2.345 AS DECIMAL(4,2)) AS b, CAST('2.345' AS DECIMAL(4,2)) AS c, CAST(1.005D AS DECIMAL(4,2)) AS d;
--: ["a decimal(4,2)", "b decimal(4,2)", "c decimal(4,2)", "d decimal(4,2)"]
--> ["2.35", "-2.35", "2.35", "1.01"]

-- decimal default precision
SELECT CAST(12.5 AS DECIMAL) AS a, CAST(12.5 AS NUMERIC(5)) AS b;
--: ["a decimal(10,0)", "b decimal(5,0)"]
--> ["13", "13"]

-- decimal cast overflow
SELECT CAST(123.45 AS DECIMAL(4,2)) AS v;
--! NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION

-- decimal with double
SELECT 1.5 * 2D AS a, coalesce(1.5, 2D) AS b, coalesce(1, 2.50) AS c;
--: ["a double", "b double", "c decimal(12,2)"]
--> [3.0, 1.5, "1.00"]

-- literal integer types
SELECT 1 AS a, 2147483648 AS b, 9223372036854775808 AS c, -2147483648 AS d;
--: ["a int", "b bigint", "c decimal(19,0)", "d int"]
--> [1, 2147483648, "9223372036854775808", -2147483648]

-- literal suffixes
SELECT 1Y AS a, 1S AS b, 1L AS c, 1F AS d, 1D AS e, 1BD AS f;
--: ["a tinyint", "b smallint", "c bigint", "d float", "e double", "f decimal(1,0)"]
--> [1, 1, 1, 1.0, 1.0, "1"]

-- literal suffix is not alias
SELECT x FROM (SELECT 10L x UNION ALL SELECT 2.5D) t;
--: ["x double"]
--> [10.0]
--> [2.5]

-- literal fraction types
SELECT 1.50 AS a, .5 AS b, 1e2 AS c, 0.001 AS d, 1. AS e;
--: ["a decimal(3,2)", "b decimal(1,1)", "c double", "d decimal(3,3)", "e decimal(1,0)"]
--> ["1.50", "0.5", 100.0, "0.001", "1"]

-- compare string column int
SELECT s FROM VALUES ('9'), ('10'), ('011') t(s) WHERE s > 9;
--: ["s string"]
--> ["011"]
--> ["10"]

-- compare string decimal
SELECT '1.50' = 1.5 AS a, '10.1' > 9.5 AS b;
--: ["a boolean", "b boolean"]
--> [true, true]

-- compare date string
SELECT DATE '2024-01-02' = '2024-1-2' AS a, DATE '2024-01-02' < '2024-01-02 10:00:00' AS b;
--: ["a boolean", "b boolean"]
--> [true, false]

-- compare boolean int
SELECT true = 1 AS v;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES

-- in list coercion
SELECT 1 IN ('01', '2') AS a, '01' IN (1, 2) AS b, 1 IN (1.0, 2.5) AS c;
--: ["a boolean", "b boolean", "c boolean"]
--> [true, true, true]

-- join string int key
SELECT s, i FROM VALUES ('01'), ('2') a(s) JOIN VALUES (1), (3) b(i) ON s = i;
--: ["s string", "i int"]
--> ["01", 1]

-- union int string
SELECT 1 AS v UNION ALL SELECT '02';
--: ["v bigint"]
--> [1]
--> [2]

-- case int string
SELECT CASE WHEN x = 1 THEN 1 ELSE '02' END AS a, coalesce(NULL, '07', 1) AS b FROM VALUES (1), (2) t(x);
--: ["a bigint", "b bigint"]
--> [1, 7]
--> [2, 7]

-- null order ascending
SELECT x FROM VALUES (2), (NULL), (1) t(x) ORDER BY x;
--: ["x int"]
--> [null]
--> [1]
--> [2]

-- null order descending
SELECT x FROM VALUES (2), (NULL), (1) t(x) ORDER BY x DESC;
--: ["x int"]
--> [2]
--> [1]
--> [null]

-- null order explicit
SELECT x FROM VALUES (2), (NULL), (1) t(x) ORDER BY x DESC NULLS FIRST;
--: ["x int"]
--> [null]
--> [2]
--> [1]

-- backslash escapes
SELECT 'a\tb' AS a, 'a\nb' AS b, 'a\\b' AS c, 'it\'s' AS d;
--: ["a string", "b string", "c string", "d string"]
--> ["a\tb", "a\nb", "a\\b", "it's"]

-- backslash unicode octal
SELECT '\u00e9' AS a, '\101' AS b, '\U0001F600' AS c, length('\0') AS d;
--: ["a string", "b string", "c string", "d int"]
--> ["é", "A", "😀", 1]

-- raw string
SELECT r'a\tb' AS a, R"\d+" AS b;
--: ["a string", "b string"]
--> ["a\\tb", "\\d+"]

-- doubled quote
SELECT 'it''s' AS v;
--: ["v string"]
--> ["it's"]

-- double quoted is string
SELECT "x" AS v FROM VALUES (1) t(x);
--: ["v string"]
--> ["x"]

-- like escapes
SELECT 'a_b' LIKE 'a\_b' AS a, 'axb' LIKE 'a\_b' AS b, '5%' LIKE '5!%' ESCAPE '!' AS c, 'a\\b' LIKE 'a\\\\b' AS d, 'A' LIKE 'a' AS e;
--: ["a boolean", "b boolean", "c boolean", "d boolean", "e boolean"]
--> [true, false, true, true, false]

-- rlike needs double backslash
SELECT '12' RLIKE '\d+' AS a, '12' RLIKE '\\d+' AS b, 'xdx' REGEXP '\d' AS c;
--: ["a boolean", "b boolean", "c boolean"]
--> [false, true, true]

-- regex classes are ascii
SELECT 'é' RLIKE '^\\w$' AS a, '٣' RLIKE '\\d' AS b;
--: ["a boolean", "b boolean"]
--> [false, false]

-- name case label as written
SELECT userid, USERID, t.UserId FROM VALUES (1) t(userId);
--: ["userid int", "USERID int", "UserId int"]
--> [1, 1, 1]

-- name case backticks
SELECT `USERID` AS MixedAlias FROM VALUES (1) t(userId);
--: ["MixedAlias int"]
--> [1]

-- name case cte
WITH MyRows AS (SELECT 1 AS X) SELECT myrows.x FROM MYROWS;
--: ["x int"]
--> [1]

-- name case struct field
SELECT s.FIELDA, s.fielda AS b FROM (SELECT named_struct('fieldA', 1) AS s);
--: ["FIELDA int", "b int"]
--> [1, 1]

-- name odd characters
SELECT 1 AS `a.b`, 2 AS `名前`, 3 AS 1st, 4 AS `select`;
--: ["a.b int", "名前 int", "1st int", "select int"]
--> [1, 2, 3, 4]

-- name keywords
SELECT date, timestamp, user, value, order FROM VALUES (1, 2, 3, 4, 5) t(date, timestamp, user, value, order);
--: ["date int", "timestamp int", "user int", "value int", "order int"]
--> [1, 2, 3, 4, 5]

-- duplicate expressions
SELECT 1, 1, count(*), count(*);
--: ["1 int", "1 int", "count(1) bigint", "count(1) bigint"]
--> [1, 1, 1, 1]

-- duplicate labels from join
SELECT * FROM VALUES (1) a(id) JOIN VALUES (1) b(id) ON a.id = b.id;
--: ["id int", "id int"]
--> [1, 1]

-- subscript zero based
SELECT array(10, 20, 30)[0] AS a, array(10, 20, 30)[1] AS b, split('a,b', ',')[1] AS c;
--: ["a int", "b int", "c string"]
--> [10, 20, "b"]

-- subscript out of range
SELECT array(10, 20)[2] AS v;
--! INVALID_ARRAY_INDEX

-- map subscript
SELECT map('a', 1)['a'] AS a, map('a', 1)['z'] AS b, map(1, 'x', 0, 'y')[1] AS c;
--: ["a int", "b int", "c string"]
--> [1, null, "x"]

-- concat null
SELECT concat('a', NULL, 'b') AS a, 'a' || NULL AS b, concat('a', 1, 2.50, true) AS c;
--: ["a string", "b string", "c string"]
--> [null, null, "a12.50true"]

-- log is natural
SELECT log(100) AS a, log(2, 8) AS b;
--: ["a double", "b double"]
--> [4.605170185988092, 3.0]

-- log of non positive
SELECT ln(0) AS a, log10(-1) AS b, log2(0) AS c, sqrt(-1) AS d;
--: ["a double", "b double", "c double", "d double"]
--> [null, null, null, "NaN"]

-- round negative scale
SELECT round(1250, -2) AS a, round(1250.5, -2) AS b, round(15, 1) AS c;
--: ["a int", "b decimal(5,0)", "c int"]
--> [1300, "1300", 15]

-- ceil floor types
SELECT ceil(1.2D) AS a, floor(-1.2D) AS b, ceil(1.2) AS c, floor(5) AS d;
--: ["a bigint", "b bigint", "c decimal(2,0)", "d bigint"]
--> [2, -2, "2", 5]

-- power is double
SELECT pow(2, 10) AS a, power(2, -1) AS b, sign(-3) AS c;
--: ["a double", "b double", "c double"]
--> [1024.0, 0.5, -1.0]

-- substr zero start
SELECT substr('hello', 0, 2) AS a, substr('hello', 1, 2) AS b;
--: ["a string", "b string"]
--> ["he", "he"]

-- substr negative
SELECT substr('hello', -3) AS a, substr('hello', -3, 2) AS b, substr('hello', -7, 3) AS c, substr('hello', 2, -1) AS d;
--: ["a string", "b string", "c string", "d string"]
--> ["llo", "ll", "h", ""]

-- regexp replace all
SELECT regexp_replace('a1b22c', '[0-9]+', '#') AS v;
--: ["v string"]
--> ["a#b#c"]

-- split keeps empties
SELECT split('a,,b,', ',') AS a, split('', ',') AS b, split('a,b,c', ',', 2) AS c, split('abc', '') AS d;
--: ["a array", "b array", "c array", "d array"]
--> ["[\"a\",\"\",\"b\",\"\"]", "[\"\"]", "[\"a\",\"b,c\"]", "[\"a\",\"b\",\"c\"]"]

-- trim only spaces
SELECT trim('\t a \n') AS a, ltrim('x', 'xxaxx') AS b, rtrim('x', 'xxaxx') AS c;
--: ["a string", "b string", "c string"]
--> ["\t a \n", "axx", "xxa"]

-- date format java pattern
SELECT date_format(TIMESTAMP '2024-03-05 14:07:09.123', 'yyyy-MM-dd HH:mm:ss.SSS') AS a, date_format(DATE '2024-03-05', '%y') AS b;
--: ["a string", "b string"]
--> ["2024-03-05 14:07:09.123", "%2024"]

-- date format week year
SELECT date_format(DATE '2024-12-30', 'YYYY-MM-dd') AS v;
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION

-- to date pattern
SELECT to_date('05/03/2024', 'dd/MM/yyyy') AS a, to_date('20240305', 'yyyyMMdd') AS b, to_date('2024-03-05 10:00:00') AS c;
--: ["a date", "b date", "c date"]
--> ["2024-03-05", "2024-03-05", "2024-03-05"]

-- to date mismatch
SELECT to_date('2024-03-05', 'dd/MM/yyyy') AS v;
--! CANNOT_PARSE_TIMESTAMP

-- datediff argument order
SELECT datediff('2024-03-05', '2024-03-01') AS a, datediff(TIMESTAMP '2024-03-02 00:00:01', TIMESTAMP '2024-03-01 23:59:59') AS b, datediff(DAY, DATE '2024-03-01', DATE '2024-03-05') AS c;
--: ["a int", "b int", "c bigint"]
--> [4, 1, 4]

-- extract second fraction
SELECT extract(SECOND FROM TIMESTAMP '2024-01-01 00:00:05.25') AS a, second(TIMESTAMP '2024-01-01 00:00:05.25') AS b;
--: ["a decimal(8,6)", "b int"]
--> ["5.250000", 5]

-- nan comparisons
SELECT n = n AS a, n > double('Infinity') AS b, greatest(n, 1D) AS c FROM VALUES (double('NaN')) t(n);
--: ["a boolean", "b boolean", "c double"]
--> [true, true, "NaN"]

-- nan order
SELECT x FROM VALUES (double('NaN')), (1D), (double('-inf')), (NULL), (double('inf')), (sqrt(-1)) t(x) ORDER BY x;
--: ["x double"]
--> [null]
--> ["-Infinity"]
--> [1.0]
--> ["Infinity"]
--> ["NaN"]
--> ["NaN"]

-- nan aggregates
SELECT max(x) AS a, min(x) AS b, sum(x) AS c, count(DISTINCT x) AS d FROM VALUES (double('NaN')), (1D), (sqrt(-1)) t(x);
--: ["a double", "b double", "c double", "d bigint"]
--> ["NaN", 1.0, "NaN", 2]

-- negative zero equal
SELECT a = b AS eq, a < b AS lt, CAST(a AS STRING) AS s FROM VALUES (-0.0D, 0.0D) t(a, b);
--: ["eq boolean", "lt boolean", "s string"]
--> [true, false, "-0.0"]

-- negative zero groups
SELECT count(*) AS n FROM VALUES (-0.0D), (0.0D) t(x) GROUP BY x;
--: ["n bigint"]
--> [2]

-- zone renders instant
SET TIME ZONE 'America/New_York';
--: []
SELECT TIMESTAMP '2024-01-01 00:00:00Z' AS a, timestamp_seconds(0) AS b, current_timezone() AS c;
--: ["a timestamp", "b timestamp", "c string"]
--> ["2023-12-31 19:00:00", "1969-12-31 19:00:00", "America/New_York"]
SET TIME ZONE 'UTC';
--: []

-- zone date parts
SET spark.sql.session.timeZone=Asia/Tokyo;
--: []
SELECT CAST(ts AS DATE) AS a, hour(ts) AS b, date_trunc('DAY', ts) AS c FROM VALUES (TIMESTAMP '2024-01-01 20:00:00Z') t(ts);
--: ["a date", "b int", "c timestamp"]
--> ["2024-01-02", 5, "2024-01-02 00:00:00"]
SET TIME ZONE 'UTC';
--: []

-- zone daylight gap
SET TIME ZONE 'America/New_York';
--: []
SELECT TIMESTAMP '2024-03-10 02:30:00' AS a, TIMESTAMP '2024-03-09 12:00:00' + INTERVAL 1 DAY AS b, TIMESTAMP '2024-03-10 01:30:00' + INTERVAL 1 HOUR AS c;
--: ["a timestamp", "b timestamp", "c timestamp"]
--> ["2024-03-10 03:30:00", "2024-03-10 12:00:00", "2024-03-10 03:30:00"]
SET TIME ZONE 'UTC';
--: []

-- char cast
SELECT concat(CAST('ab' AS CHAR(4)), '|') AS a, CAST('abcdef' AS VARCHAR(3)) AS b;
--: ["a string", "b string"]
--> ["ab|", "abcdef"]

-- interval date plus hours
SELECT DATE '2024-01-01' + INTERVAL 36 HOURS AS a, DATE '2024-01-01' + INTERVAL 2 DAYS AS b, DATE '2024-01-01' + 2 AS c;
--: ["a timestamp", "b date", "c date"]
--> ["2024-01-02 12:00:00", "2024-01-03", "2024-01-03"]

-- interval multi unit
SELECT TIMESTAMP '2024-01-01 00:00:00' + INTERVAL 1 DAY 2 HOURS AS a, TIMESTAMP '2024-01-01 00:00:00' - INTERVAL '90 minutes' AS b, DATE '2024-01-01' + 3 * INTERVAL 1 DAY AS c;
--: ["a timestamp", "b timestamp", "c timestamp"]
--> ["2024-01-02 02:00:00", "2023-12-31 22:30:00", "2024-01-04 00:00:00"]

-- date minus date
SELECT DATE '2024-03-01' - DATE '2024-02-01' AS a, CAST(DATE '2024-03-01' - DATE '2024-02-01' AS INT) AS b;
--: ["a string", "b int"]
--> ["29 00:00:00.000000000", 29]

-- not in list null
SELECT 1 NOT IN (2, NULL) AS a, 1 IN (1, NULL) AS b, NULL IN (1) AS c;
--: ["a boolean", "b boolean", "c boolean"]
--> [null, true, null]

-- not in null probe
SELECT x FROM VALUES (1), (NULL) a(x) WHERE x NOT IN (SELECT y FROM VALUES (2) b(y));
--: ["x int"]
--> [1]

-- not in empty subquery
SELECT x FROM VALUES (1), (NULL) a(x) WHERE x NOT IN (SELECT y FROM VALUES (2) b(y) WHERE y > 5);
--: ["x int"]
--> [1]
--> [null]

-- empty aggregates
SELECT count(x) AS a, sum(x) AS b, avg(x) AS c, max(x) AS d FROM VALUES (1) t(x) WHERE x > 1;
--: ["a bigint", "b bigint", "c double", "d int"]
--> [0, null, null, null]

-- empty collect
SELECT collect_list(x) AS a, collect_set(x) AS b FROM VALUES (1) t(x) WHERE x > 1;
--: ["a array", "b array"]
--> ["[]", "[]"]

-- empty grouped
SELECT x, count(*) AS n FROM VALUES (1) t(x) WHERE x > 1 GROUP BY x;
--: ["x int", "n bigint"]

-- ansi off nulls
SET spark.sql.ansi.enabled=false;
--: []
SELECT 1 / 0 AS a, CAST('x' AS INT) AS b, array(1)[5] AS c;
--: ["a double", "b int", "c int"]
--> [null, null, null]
SET spark.sql.ansi.enabled=true;
--: []

-- ansi off wraps
SET spark.sql.ansi.enabled=false;
--: []
SELECT 2147483647 + 1 AS a, CAST('1.9' AS INT) AS b, size(CAST(NULL AS ARRAY<INT>)) AS c;
--: ["a int", "b int", "c int"]
--> [-2147483648, 1, -1]
SET spark.sql.ansi.enabled=true;
--: []

-- coalesce is lazy
SELECT coalesce(x, 1 DIV y) AS v FROM VALUES (5L, 0), (NULL, 1) t(x, y);
--: ["v bigint"]
--> [1]
--> [5]

-- and guards cast
SELECT s FROM VALUES ('1'), ('x'), ('y'), ('22') t(s) WHERE s RLIKE '^[0-9]+$' AND CAST(s AS INT) > 5;
--: ["s string"]
--> ["22"]

-- abs overflow
SELECT abs(x) AS v FROM VALUES (-2147483648) t(x);
--! ARITHMETIC_OVERFLOW

-- sum float is double
SELECT sum(x) AS a, max(x) AS b FROM VALUES (0.5F), (0.25F) t(x);
--: ["a double", "b float"]
--> [0.75, 0.5]

-- float compared with decimal
SELECT 0.1F = 0.1 AS a, 0.1D = 0.1 AS b, 16777217 = 16777216F AS c;
--: ["a boolean", "b boolean", "c boolean"]
--> [false, true, false]

-- bigint compared with string
SELECT 9007199254740993 = '9007199254740992' AS v;
--: ["v boolean"]
--> [false]

-- decimal union widens
SELECT 1.5 AS v UNION ALL SELECT 100 UNION ALL SELECT 0.125;
--: ["v decimal(13,3)"]
--> ["0.125"]
--> ["1.500"]
--> ["100.000"]

-- decimal divide by zero
SELECT x / 0.0 AS v FROM VALUES (1.5) t(x);
--! DIVIDE_BY_ZERO

-- decimal ratio of sums
SELECT 100.00 * sum(a) / sum(b) AS v FROM VALUES (CAST(1 AS DECIMAL(15,2)), CAST(3 AS DECIMAL(15,2))) t(a, b);
--: ["v decimal(38,9)"]
--> ["33.333333333"]

-- string column with date
SELECT s FROM VALUES ('2024-1-9'), ('2024-01-11') t(s) WHERE s > DATE '2024-01-10';
--: ["s string"]
--> ["2024-01-11"]

-- trailing space matters
SELECT 'a' = 'a ' AS a, '' IS NULL AS b;
--: ["a boolean", "b boolean"]
--> [false, false]

-- not precedence
SELECT NOT 1 = 2 AS a, NOT NULL IS NULL AS b, -2 * -3 % 4 AS c;
--: ["a boolean", "b boolean", "c int"]
--> [true, false, 2]

-- field of null struct
SELECT s.a AS v FROM VALUES (named_struct('a', 1)), (NULL) t(s);
--: ["v int"]
--> [1]
--> [null]

-- element at zero
SELECT element_at(array(1, 2), 0) AS v;
--! INVALID_INDEX_OF_ZERO

-- regexp extract default group
SELECT regexp_extract('a12', '[0-9]+') AS v;
--! INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX

-- order by alias beats column
SELECT -x AS x FROM VALUES (1), (2) t(x) ORDER BY x;
--: ["x int"]
--> [-2]
--> [-1]
