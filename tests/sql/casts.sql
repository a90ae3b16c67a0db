-- Java's text for floats, which is not always the shortest.
SELECT string(d) d, string(float(d)) f, try_cast(d AS DECIMAL(38,2)) n FROM VALUES (2e23), (1e23), (2147483648D), (5.684341886080802e-14), (4.9e-324), (0.001D), (9.99e-4), (1e7), (9999999D), (-0.0D), (100D), (NULL) t(d);
--: ["d string", "f string", "n decimal(38,2)"]
--> ["-0.0", "-0.0", "0.00"]
--> ["0.001", "0.001", "0.00"]
--> ["1.0E7", "1.0E7", "10000000.00"]
--> ["1.9999999999999998E23", "2.0E23", "199999999999999980000000.00"]
--> ["100.0", "100.0", "100.00"]
--> ["2.147483648E9", "2.14748365E9", "2147483648.00"]
--> ["4.9E-324", "0.0", "0.00"]
--> ["5.6843418860808015E-14", "5.684342E-14", "0.00"]
--> ["9.999999999999999E22", "1.0E23", "99999999999999990000000.00"]
--> ["9.99E-4", "9.99E-4", "0.00"]
--> ["9999999.0", "9999999.0", "9999999.00"]
--> [null, null, null]
-- Strings.
SELECT try_cast(s AS INT) i, try_cast(s AS DOUBLE) d, try_cast(s AS DECIMAL(4,1)) n, try_cast(s AS BOOLEAN) b, try_cast(s AS DATE) t FROM VALUES (' 1 '), ('1.95'), ('-1e2'), ('0x1.8p1'), ('-inf'), ('2d'), ('yes'), ('2020-2-29 x'), (''), ('é'), (NULL) t(s);
--: ["i int", "d double", "n decimal(4,1)", "b boolean", "t date"]
--> [1, 1.0, "1.0", true, null]
--> [null, "-Infinity", null, null, null]
--> [null, -100.0, "-100.0", null, null]
--> [null, 1.95, "2.0", null, null]
--> [null, 2.0, null, null, null]
--> [null, 3.0, null, null, null]
--> [null, null, null, null, "2020-02-29"]
--> [null, null, null, null, null]
--> [null, null, null, null, null]
--> [null, null, null, null, null]
--> [null, null, null, true, null]
SELECT try_cast(concat('2020-1-1 1:2:3', z) AS TIMESTAMP) t FROM VALUES ('+'), ('+1'), ('-0130'), ('+1:5'), ('+1:'), ('+18:01'), (' GMT+8'), ('+130') t(z);
--: ["t timestamp"]
--> ["2019-12-31 17:02:03"]
--> ["2019-12-31 23:57:03"]
--> ["2020-01-01 00:02:03"]
--> ["2020-01-01 02:32:03"]
--> [null]
--> [null]
--> [null]
--> [null]
SELECT int(s) FROM VALUES ('1.9') t(s);
--! CAST_INVALID_INPUT
SELECT DATE 'epoch' a, CAST(' Epoch UTC' AS TIMESTAMP) b, DATE 'tomorrow' - DATE 'yesterday' c, CAST('today' AS DATE) = current_date() d;
--: ["a date", "b timestamp", "c string", "d boolean"]
--> ["1970-01-01", "1970-01-01 00:00:00", "2 00:00:00.000000000", true]
SELECT decimal(1.5) a, binary('é') b, float(123456.789) c, double(12345678901234567890.123) d, CAST(1.1F AS DECIMAL(20,15)) e;
--: ["a decimal(10,0)", "b binary", "c float", "d double", "e decimal(20,15)"]
--> ["2", "c3a9", 123456.79, 1.2345678901234567e+19, "1.100000023841858"]
-- Nested values.
SELECT try_cast(a AS ARRAY<INT>) a, try_cast(s AS STRUCT<x: INT>) s, try_cast(m AS MAP<STRING, INT>) m FROM VALUES (array('1', 'a', NULL), struct('a'), map('k', 'v')), (NULL, NULL, NULL) t(a, s, m);
--: ["a array", "s struct", "m map"]
--> ["[1,null,null]", "{\"x\":null}", "{\"k\":null}"]
--> [null, null, null]
SELECT CAST(nullif(a, array('x')) AS ARRAY<INT>) a, CAST(nullif(s, struct('x')) AS STRUCT<n: INT>) s FROM VALUES (array('x'), struct('x')), (array('2'), struct('2')) t(a, s);
--: ["a array", "s struct"]
--> ["[2]", "{\"n\":2}"]
--> [null, null]
SELECT try_cast(map('1', 1) AS MAP<INT, INT>);
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
-- The casts that ANSI mode forbids.
SELECT CAST(1 AS BINARY);
--! DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION
SELECT CAST(true AS TIMESTAMP);
--! DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION
SELECT CAST(DATE '2020-01-01' AS INT);
--! DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION
-- Comparisons.
SELECT a = b eq, a < b lt, a IN (b) i, array(a) = array(b) l, struct(a AS x) <=> struct(b AS y) s, array(a) IN (array(b)) n, greatest(a, b) g, least(array(a), array(b)) m, nullif(a, b) f FROM VALUES (0.0D, -0.0D), (double('nan'), double('nan')), (double('inf'), double('nan')), (1D, NULL) t(a, b);
--: ["eq boolean", "lt boolean", "i boolean", "l boolean", "s boolean", "n boolean", "g double", "m array", "f double"]
--> [false, true, false, false, false, false, "NaN", "[Infinity]", "Infinity"]
--> [null, null, null, false, false, false, 1.0, "[null]", 1.0]
--> [true, false, true, true, true, true, "NaN", "[NaN]", null]
--> [true, false, true, true, true, true, 0.0, "[0.0]", null]
SELECT array(named_struct('a', 1)) = array(named_struct('b', 1)) a, (1, NULL) IN ((1, NULL)) b, 'true' = true c, x'61' = 'a' d, 16777217 = 16777216F e;
--: ["a boolean", "b boolean", "c boolean", "d boolean", "e boolean"]
--> [true, true, true, true, false]
SELECT array(1) = array('1');
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT (a, b) IN ((1, 2)) FROM VALUES (1L, 2L) t(a, b);
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT (a, b) = (1, 2) FROM VALUES (1L, 2L) t(a, b);
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT (a, b) IN ((1, 2), (3, 4)) a, (a, b) < (1, 3) b, struct(a) = struct(1L AS a) c FROM VALUES (1, 2) t(a, b);
--: ["a boolean", "b boolean", "c boolean"]
--> [true, true, true]
SELECT array(1.5) = array(1F);
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT coalesce(map(1, 1), map('1', 1));
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
SELECT 1 = true;
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT greatest(struct(1, 'a'), struct('1', 'a'));
--! DATATYPE_MISMATCH.DATA_DIFF_TYPES
-- Conditionals.
SELECT coalesce(a + 1, b, 0) a, coalesce(s, 'none') b, coalesce(a, 10 DIV b) c, nullif(a + 1, 2L) d, nullif(s, 1) e, nullifzero(b) f, zeroifnull(a) g, equal_null(a, b) h, coalesce(array(a), array(b)) i FROM VALUES (1, 0, '1'), (NULL, 5, NULL), (NULL, NULL, '2') t(a, b, s);
--: ["a int", "b string", "c bigint", "d int", "e string", "f int", "g int", "h boolean", "i array"]
--> [0, "2", null, null, "2", null, 0, true, "[null]"]
--> [2, "1", 1, null, null, null, 1, false, "[1]"]
--> [5, "none", 2, null, null, 5, 0, false, "[null]"]
SELECT coalesce(rand(1), 0) a, nullif(rand(1), 0) b, pmod(rand(1), 1) c, coalesce(NULL, NULL) d, coalesce(1, 1 / 0) e;
--: ["a double", "b double", "c double", "d null", "e double"]
--> [0.6363787615254752, 0.6363787615254752, 0.6363787615254752, null, 1.0]
SELECT coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(coalesce(a, 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b), 10 % b) AS c FROM VALUES (NULL, 5), (1, 0) t(a, b);
--: ["c int"]
--> [0]
--> [1]
SELECT nanvl(a, b) a, nanvl(a, 0) b, isnan(a) c FROM VALUES (float('nan'), 2F), (1F, NULL), (NULL, 1F) t(a, b);
--: ["a float", "b double", "c boolean"]
--> [1.0, 1.0, false]
--> [2.0, 0.0, true]
--> [null, null, false]
