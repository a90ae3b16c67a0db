SET spark.sql.ansi.enabled=false;
--: []
-- Integers wrap, and what has no answer is NULL.
SELECT a + b s, a - b d, a * b p, a / b q, a % b r, pmod(a, b) m, -a n, abs(a) v, round(a, -1) t FROM VALUES (2147483647, 2), (-2147483648, 1), (5, 0), (NULL, 1) t(a, b);
--: ["s int", "d int", "p int", "q double", "r int", "m int", "n int", "v int", "t int"]
--> [-2147483647, 2147483645, -2, 1073741823.5, 1, 1, -2147483647, 2147483647, -2147483646]
--> [-2147483647, 2147483647, -2147483648, -2147483648.0, 0, 0, -2147483648, -2147483648, 2147483646]
--> [5, 5, 0, null, null, null, -5, 5, 10]
--> [null, null, null, null, null, null, null, null, null]
SELECT a DIV b q, 127Y + 1Y y FROM VALUES (-9223372036854775808L, -1L), (1L, 0L) t(a, b);
--: ["q bigint", "y tinyint"]
--> [-9223372036854775808, -128]
--> [null, -128]
SELECT a * a p, a + a s, a / b q, a % b r, a DIV b w FROM VALUES (99999999999999999999999999999999999999, 1), (2, 0) t(a, b);
--: ["p decimal(38,0)", "s decimal(38,0)", "q decimal(38,6)", "r decimal(10,0)", "w bigint"]
--> ["4", "4", null, null, null]
--> [null, null, null, "0", 687399551400673279]
SELECT floor(1e19) a, conv('ffffffffffffffffff', 16, 10) b, try_add(2147483647, 1) c, make_interval(2147483647) d, typeof(NULL / 1.5) e, sqrt('a') f;
--: ["a bigint", "b string", "c int", "d string", "e string", "f double"]
--> [9223372036854775807, "18446744073709551615", null, null, "double", null]
-- Casts.
SELECT int(s) i, tinyint(s) y, double(s) d, decimal(s) n, boolean(s) b, date(s) t, try_cast(s AS INT) strict FROM VALUES ('1.9'), (' -.5'), ('.'), ('300'), ('1e1'), ('-'), ('1.x'), (NULL) t(s);
--: ["i int", "y tinyint", "d double", "n decimal(10,0)", "b boolean", "t date", "strict int"]
--> [0, 0, -0.5, "-1", null, null, null]
--> [0, 0, null, null, null, null, null]
--> [1, 1, 1.9, "2", null, null, null]
--> [300, null, 300.0, "300", null, null, 300]
--> [null, null, 10.0, "10", null, null, null]
--> [null, null, null, null, null, null, null]
--> [null, null, null, null, null, null, null]
--> [null, null, null, null, null, null, null]
SELECT bigint(d) l, int(d) i, smallint(d) s, tinyint(d) y, decimal(d) n FROM VALUES (1e10), (-1e30), (300.9D), (double('nan')), (NULL) t(d);
--: ["l bigint", "i int", "s smallint", "y tinyint", "n decimal(10,0)"]
--> [-9223372036854775808, -2147483648, 0, 0, null]
--> [0, 0, 0, 0, null]
--> [10000000000, 2147483647, -1, -1, null]
--> [300, 300, 300, 44, "301"]
--> [null, null, null, null, null]
SELECT int(n) i, bigint(n) l, tinyint(bigint(n)) y, CAST(n AS DECIMAL(3,0)) d FROM VALUES (10000000000.5), (1e30BD), (-258) t(n);
--: ["i int", "l bigint", "y tinyint", "d decimal(3,0)"]
--> [-258, -258, -2, "-258"]
--> [1073741824, 5076944270305263616, 0, null]
--> [1410065408, 10000000000, 0, null]
SELECT binary(i) a, binary(tinyint(i)) b, timestamp(i = 258) c, boolean(timestamp(i)) d, int(date(timestamp(i))) e, tinyint(timestamp(i)) f FROM VALUES (258), (0), (NULL) t(i);
--: ["a binary", "b binary", "c timestamp", "d boolean", "e int", "f tinyint"]
--> ["00000000", "00", "1970-01-01 00:00:00", false, null, 0]
--> ["00000102", "02", "1970-01-01 00:00:00.000001", true, null, null]
--> [null, null, null, null, null, null]
SELECT string(1e-10BD) a, string(array(0.00000012, 0.0000012, 0)) b, try_cast(1e-10BD AS STRING) c, CAST(array('1.5', 'a') AS ARRAY<INT>) d, timestamp(double('nan')) e;
--: ["a string", "b string", "c string", "d array", "e timestamp"]
--> ["1E-10", "[1.2E-7, 0.00000120, 0E-8]", "0.0000000001", "[1,null]", null]
SELECT CAST(map('a', 1) AS MAP<INT, INT>);
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
SELECT DATE '2020-13-01';
--! INVALID_TYPED_LITERAL
-- Coercion.
SELECT '1' + '1' a, '1' + 1 b, 1F + 1L c, coalesce(1, 'a') d, coalesce(1, DATE '2020-01-01', 'a') e, coalesce(INTERVAL 1 DAY, 'a') f, if(true, array(1), array('a')) g;
--: ["a double", "b double", "c float", "d string", "e string", "f string", "g array"]
--> [2.0, 2.0, 2.0, "1", "1", "INTERVAL '1' DAY", "[\"1\"]"]
SELECT s = 1 a, s > 1.4 b, s IN (1) c, s = true d, i = true e, i <=> false f, nullif(i, true) g FROM VALUES ('1.5', 1), ('01', 2), ('x', NULL) t(s, i);
--: ["a boolean", "b boolean", "c boolean", "d boolean", "e boolean", "f boolean", "g int"]
--> [null, null, false, null, null, false, null]
--> [true, false, false, null, false, false, 2]
--> [true, true, false, null, true, false, null]
SELECT '2020-01-01 10:00:00' > DATE '2020-01-01' a, DATE '2020-01-01' IN ('2020-1-1') b, 'a' + INTERVAL 1 DAY c, DATE '2020-01-01' + make_interval(0, 0, 0, 0, -1) d;
--: ["a boolean", "b boolean", "c string", "d date"]
--> [false, false, null, "2019-12-31"]
SELECT 1 < true;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT '1' DIV 2;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT DATE '2020-01-01' - '2019-01-01';
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
-- Intervals fail all the same.
SELECT INTERVAL 1 DAY / 0;
--! INTERVAL_DIVIDED_BY_ZERO
SELECT tinyint(INTERVAL 1000 DAYS);
--! CAST_OVERFLOW
