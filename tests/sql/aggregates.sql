CREATE TEMPORARY VIEW t AS SELECT * FROM VALUES (1, 'a', 10, 1.5D, 1.25, 'pear', true, INTERVAL 1 DAY, INTERVAL 1 MONTH), (2, 'a', 10, -2D, 2.50, 'é', false, INTERVAL 2 DAY, INTERVAL 4 MONTH), (3, 'a', 7, 8D, NULL, 'a string of more than twelve bytes', NULL, NULL, INTERVAL 4 MONTH), (4, 'a', NULL, 0.25D, 2.50, 'pear', true, INTERVAL 2 DAY, NULL), (5, 'a', -3, NULL, -9.99, NULL, true, INTERVAL -9 DAY, INTERVAL -2 MONTH), (6, 'b', 4, 4D, 0.01, '', true, INTERVAL 3 DAY, INTERVAL 7 MONTH), (7, 'c', NULL, NULL, NULL, NULL, NULL, NULL, NULL) AS t(id, g, n, x, d, s, b, span, months);
--: []
CREATE TEMPORARY VIEW odd AS SELECT * FROM VALUES (1, -0D), (2, 0D), (3, double('NaN')), (4, double('inf')), (5, double('-inf')), (6, 0D), (7, double('NaN')), (8, 1D) AS t(id, x);
--: []
CREATE TEMPORARY VIEW huge AS SELECT * FROM VALUES (9223372036854775807, 99999999999999999999999999999999999999BD, INTERVAL 2147483647 MONTH), (9223372036854775806, 99999999999999999999999999999999999998BD, INTERVAL 1 MONTH) AS t(n, d, months);
--: []
CREATE TEMPORARY VIEW many AS SELECT id, id % 3 AS g, id * 7919 % 10007 AS n FROM range(300000);
--: []

-- Totals and counts
SELECT g, sum(n) AS a, sum(d) AS b, sum(span) AS c, sum(months) AS d, avg(n) AS e, avg(d) AS f, avg(span) AS h, avg(months) AS i, try_sum(n) AS j, try_sum(d) AS k, try_sum(x) AS l, try_avg(d) AS m, try_avg(span) AS o, int(sum(span)) AS p FROM t GROUP BY g;
--: ["g string", "a bigint", "b decimal(13,2)", "c string", "d string", "e double", "f decimal(7,6)", "h string", "i string", "j bigint", "k decimal(13,2)", "l double", "m decimal(7,6)", "o string", "p int"]
--> ["a", 24, "-3.74", "-4 00:00:00.000000000", "0-7", 6.0, "-0.935000", "-1 00:00:00.000000000", "0-2", 24, "-3.74", 7.75, "-0.935000", "-1 00:00:00.000000000", -4]
--> ["b", 4, "0.01", "3 00:00:00.000000000", "0-7", 4.0, "0.010000", "3 00:00:00.000000000", "0-7", 4, "0.01", 4.0, "0.010000", "3 00:00:00.000000000", 3]
--> ["c", null, null, null, null, null, null, null, null, null, null, null, null, null, null]
SELECT g, sum(DISTINCT n) AS a, sum(DISTINCT d) AS b, sum(DISTINCT span) AS c, avg(DISTINCT n) AS e, avg(DISTINCT d) AS f, avg(DISTINCT months) AS h, try_sum(DISTINCT n) AS i, count(DISTINCT n, b) AS j, count(n, x) AS k, sum(span) FILTER (WHERE id > 1) AS l, count_if(DISTINCT b) AS m FROM t GROUP BY g;
--: ["g string", "a bigint", "b decimal(13,2)", "c string", "e double", "f decimal(7,6)", "h string", "i bigint", "j bigint", "k bigint", "l string", "m bigint"]
--> ["a", 14, "-6.24", "-6 00:00:00.000000000", 4.666666666666667, "-2.080000", "0-1", 14, 3, 3, "-5 00:00:00.000000000", 1]
--> ["b", 4, "0.01", "3 00:00:00.000000000", 4.0, "0.010000", "0-7", 4, 1, 1, "3 00:00:00.000000000", 1]
--> ["c", null, null, null, null, null, null, null, 0, 0, null, 0]
SELECT sum(DISTINCT n) AS a FROM t;
--: ["a bigint"]
--> [18]
SELECT sum(span) AS a, avg(months) AS b, try_sum(n) AS c, try_avg(d) AS d, sum(NULL) AS e, avg(NULL) AS f, sum('1') AS h, count(n, x) AS i, bit_or(n) AS j, every(b) AS k FROM t WHERE id > 9;
--: ["a string", "b string", "c bigint", "d decimal(7,6)", "e double", "f double", "h double", "i bigint", "j int", "k boolean"]
--> [null, null, null, null, null, null, null, 0, null, null]
SELECT try_sum(n) AS a, try_sum(d) AS b, try_sum(months) AS c, try_avg(n) AS d, try_avg(d) AS e, try_avg(months) AS f FROM huge;
--: ["a bigint", "b decimal(38,0)", "c string", "d double", "e decimal(38,4)", "f string"]
--> [null, null, null, 9.223372036854776e+18, null, null]
SELECT sum(n) FROM huge;
--! ARITHMETIC_OVERFLOW
SELECT sum(d) FROM huge;
--! NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION
SELECT sum(months) FROM huge;
--! INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
SELECT sum(timestamp(n)) AS a, avg(timestamp(n)) AS b, string(sum(span)) AS c, string(avg(span)) AS d, string(median(months)) AS e, string(mode(span)) AS f FROM t;
--: ["a double", "b double", "c string", "d string", "e string", "f string"]
--> [28.0, 5.6, "INTERVAL '-1' DAY", "INTERVAL '-0 04:48:00' DAY TO SECOND", "INTERVAL '0-4' YEAR TO MONTH", "INTERVAL '2' DAY"]
SELECT try_sum(timestamp(n)) AS a FROM t;
--: ["a double"]
--> [28.0]
SELECT sum(b) FROM t;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT count(DISTINCT x) AS a, count(DISTINCT array(x)) AS b, count(DISTINCT x, 1) AS c, count(DISTINCT map(1, 2)) AS d, sum(x) AS e, avg(x) AS f, max(x) AS g, min(x) AS h, max(array(x)) AS i FROM odd;
--: ["a bigint", "b bigint", "c bigint", "d bigint", "e double", "f double", "g double", "h double", "i array"]
--> [5, 5, 5, 1, "NaN", "NaN", "NaN", "-Infinity", "[NaN]"]
SELECT g, any(b) AS a, some(b) AS c, every(b) AS d, bool_and(DISTINCT b) AS e, bit_and(n) AS f, bit_or(tinyint(n)) AS h, bit_xor(n) AS i, bit_xor(DISTINCT n) AS j, bit_and(NULL) AS k, bool_or(NULL) AS l FROM t GROUP BY g;
--: ["g string", "a boolean", "c boolean", "d boolean", "e boolean", "f int", "h tinyint", "i int", "j int", "k int", "l boolean"]
--> ["a", true, true, false, false, 0, -1, -6, -16, null, null]
--> ["b", true, true, true, true, 4, 4, 4, 4, null, null]
--> ["c", null, null, null, null, null, null, null, null, null, null]
SELECT g, b, grouping_id(g, b) AS a, grouping_id() AS c, grouping(b) AS d, median(n) AS e FROM t GROUP BY CUBE (g, b);
--: ["g string", "b boolean", "a bigint", "c bigint", "d tinyint", "e double"]
--> ["a", false, 0, 0, 0, 10.0]
--> ["a", null, 0, 0, 0, 7.0]
--> ["a", null, 1, 1, 1, 8.5]
--> ["a", true, 0, 0, 0, 3.5]
--> ["b", null, 1, 1, 1, 4.0]
--> ["b", true, 0, 0, 0, 4.0]
--> ["c", null, 0, 0, 0, null]
--> ["c", null, 1, 1, 1, null]
--> [null, false, 2, 2, 0, 10.0]
--> [null, null, 2, 2, 0, 7.0]
--> [null, null, 3, 3, 1, 7.0]
--> [null, true, 2, 2, 0, 4.0]

-- Statistics
SELECT g, std(n) AS a, stddev_pop(x) AS b, variance(d) AS c, var_pop(n) AS d, skewness(x) AS e, kurtosis(x) AS f, variance(DISTINCT n) AS h, stddev(n) FILTER (WHERE id > 1) AS i, corr(n, x) AS j, covar_pop(n, x) AS k, covar_samp(n, x) AS l, corr(id, 1) AS m, var_pop('2') AS o FROM t GROUP BY g;
--: ["g string", "a double", "b double", "c double", "d double", "e double", "f double", "h double", "i double", "j double", "k double", "l double", "m double", "o double"]
--> ["a", 6.164414002968976, 3.718093429433962, 36.788566666666675, 28.5, 0.7630621044123808, -0.9077825810663738, 46.33333333333333, 6.8068592855540455, -0.9386522045811475, -5.5, -8.25, null, 0.0]
--> ["b", null, 0.0, null, 0.0, null, null, null, null, null, 0.0, null, null, 0.0]
--> ["c", null, null, null, null, null, null, null, null, null, null, null, null, 0.0]
SELECT g, regr_count(n, x) AS a, regr_avgx(n, d) AS b, regr_avgy(n, d) AS c, regr_sxx(n, x) AS d, regr_syy(n, x) AS e, regr_sxy(n, x) AS f, regr_slope(n, x) AS h, regr_intercept(n, x) AS i, regr_r2(n, x) AS j, regr_r2(1, x) AS k, regr_r2(x, 1) AS l, regr_slope(x, 1) AS m FROM t GROUP BY g;
--: ["g string", "a bigint", "b decimal(7,6)", "c double", "d double", "e double", "f double", "h double", "i double", "j double", "k double", "l double", "m double"]
--> ["a", 3, "-2.080000", 5.666666666666667, 51.5, 6.0, -16.5, -0.32038834951456313, 9.800970873786408, 0.8810679611650484, 1.0, null, null]
--> ["b", 1, "0.010000", 4.0, 0.0, 0.0, 0.0, null, null, null, null, null, null]
--> ["c", 0, null, null, null, null, null, null, null, null, null, null, null]
SELECT stddev(n) AS a, kurtosis(n) AS b, corr(n, x) AS c, regr_count(n, x) AS d, regr_sxx(n, x) AS e, median(n) AS f, percentile(n, array(0.5)) AS h, percentile_approx(n, 0.5) AS i, approx_count_distinct(n) AS j, variance(DISTINCT n) AS k FROM t WHERE id > 9;
--: ["a double", "b double", "c double", "d bigint", "e double", "f double", "h array", "i int", "j bigint", "k double"]
--> [null, null, null, 0, null, null, null, null, 0, null]
SELECT variance(x) AS a, skewness(x) AS b, corr(x, id) AS c, median(x) AS d, percentile(x, array(0, 0.1, 0.6, 0.8, 1)) AS e, percentile_approx(x, array(0, 0.6, 1)) AS f, approx_count_distinct(x) AS h FROM odd;
--: ["a double", "b double", "c double", "d double", "e array", "f array", "h bigint"]
--> ["NaN", "NaN", "NaN", 0.5, "[-Infinity,NaN,Infinity,NaN,NaN]", "[-Infinity,1.0,NaN]", 5]
SELECT stddev(b) FROM t;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Percentiles
SELECT g, median(n) AS a, median(d) AS b, median(span) AS c, percentile(x, 0.3) AS d, percentile(n, array(0, 0.25, 1)) AS e, percentile(n, 0.4, id - 1) AS f, percentile(months, 0.4) AS h, median(DISTINCT n) AS i, median(n) FILTER (WHERE id > 2) AS j, percentile(n, array()) AS k, percentile('3', '0.5') AS l FROM t GROUP BY g;
--: ["g string", "a double", "b double", "c string", "d double", "e array", "f double", "h string", "i double", "j double", "k array", "l double"]
--> ["a", 8.5, 1.875, "1 12:00:00.000000000", 0.02499999999999991, "[-3.0,4.5,10.0]", -3.0, "0-1", 7.0, 2.0, null, 3.0]
--> ["b", 4.0, 0.01, "3 00:00:00.000000000", 4.0, "[4.0,4.0,4.0]", 4.0, "0-7", 4.0, 4.0, null, 3.0]
--> ["c", null, null, null, null, null, null, null, null, null, null, 3.0]
SELECT g, percentile_cont(0.3) WITHIN GROUP (ORDER BY x) AS a, percentile_cont(0.3) WITHIN GROUP (ORDER BY x DESC) AS b, percentile_disc(0.25) WITHIN GROUP (ORDER BY n) AS c, percentile_disc(0.26) WITHIN GROUP (ORDER BY x DESC) AS d, percentile_disc(0) WITHIN GROUP (ORDER BY d) AS e, percentile_disc(1) WITHIN GROUP (ORDER BY span) AS f FROM t GROUP BY g;
--: ["g string", "a double", "b double", "c double", "d double", "e double", "f string"]
--> ["a", 0.02499999999999991, 2.1500000000000004, -3.0, 1.5, -9.99, "2 00:00:00.000000000"]
--> ["b", 4.0, 4.0, 4.0, 4.0, 0.01, "3 00:00:00.000000000"]
--> ["c", null, null, null, null, null, null]
SELECT g, percentile_approx(n, 0.5) AS a, approx_percentile(d, array(0.1, 0.5, 0.9)) AS b, percentile_approx(float(x), 0.75, 100) AS c, percentile_approx(date_add(DATE '2020-01-01', n), 0.5) AS d, percentile_approx(timestamp(n), array(0.5)) AS e, percentile_approx(months, 0.5) AS f, percentile_approx(tinyint(n), 1) AS h, percentile_approx(DISTINCT n, 0.7) AS i, percentile_approx('1', 0.5) AS j FROM t GROUP BY g;
--: ["g string", "a int", "b array", "c float", "d date", "e array", "f string", "h tinyint", "i int", "j double"]
--> ["a", 7, "[-9.99,1.25,2.50]", 1.5, "2020-01-08", "[1970-01-01 00:00:07]", "0-1", 10, 10, 1.0]
--> ["b", 4, "[0.01,0.01,0.01]", 4.0, "2020-01-05", "[1970-01-01 00:00:04]", "0-7", 4, 4, 1.0]
--> ["c", null, null, null, null, null, null, null, null, 1.0]
SELECT percentile_approx(id * 7919 % 10007, array(0.01, 0.3, 0.5, 0.99), 50) AS a, percentile_approx(id * 7919 % 100003, array(0.25, 0.5, 0.9)) AS b, percentile_approx(id, 0.5, 1) AS c FROM range(0, 120000, 1, 1);
--: ["a array", "b array", "c bigint"]
--> ["[0,3040,4915,10006]", "[24998,49996,89996]", 0]
SELECT percentile(n, 1.5) FROM t;
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT percentile_approx(TIMESTAMP_NTZ '2020-01-01', 0.5) AS a, percentile_approx(1.5F, 0.5) AS b;
--: ["a timestamp", "b float"]
--> ["2020-01-01 00:00:00", 1.5]
SELECT percentile(n, array('0.5')) FROM t;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT percentile(n, x) FROM t;
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT percentile(n, NULL) FROM t;
--! DATATYPE_MISMATCH.UNEXPECTED_NULL
SELECT percentile(n, 0.5, -1) FROM t;
--! NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION
SELECT percentile(n, 0.5, 2.5) FROM t;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT median(DATE '2020-01-01');
--! UNSUPPORTED_TIME_TYPE
SELECT percentile_cont(0.5) FROM t;
--! INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING
SELECT percentile_approx(n, 0.5, 0) FROM t;
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

-- Estimated counts
SELECT approx_count_distinct(id) AS a, approx_count_distinct(id % 1000) AS b, approx_count_distinct(int(id % 600)) AS c, approx_count_distinct(string(id)) AS d, approx_count_distinct(id / 7, 0.01) AS e, approx_count_distinct(id * 1.5, 0.3) AS f, approx_count_distinct(struct(id % 20, id % 21)) AS h, approx_count_distinct(date_add(DATE '2020-01-01', int(id))) AS i FROM range(10000);
--: ["a bigint", "b bigint", "c bigint", "d bigint", "e bigint", "f bigint", "h bigint", "i bigint"]
--> [9571, 1026, 592, 9093, 10072, 9135, 401, 9525]
SELECT g, approx_count_distinct(s) AS a, approx_count_distinct(b) AS c, approx_count_distinct(span) AS d, approx_count_distinct(NULL) AS e, approx_count_distinct(months) AS f FROM t GROUP BY g;
--: ["g string", "a bigint", "c bigint", "d bigint", "e bigint", "f bigint"]
--> ["a", 3, 2, 3, 0, 3]
--> ["b", 1, 1, 1, 0, 1]
--> ["c", 0, 0, 0, 0, 0]
SELECT approx_count_distinct(n, 0.5) FROM t;
--! FAILED_FUNCTION_CALL

-- Choosing and collecting
SELECT g, max_by(s, x) AS a, min_by(s, n) AS b, max_by(n, struct(s, id)) AS c, min_by(map(id, s), d) AS d, int(max_by(span, id)) AS e, max_by(id, x, 2) AS f, min_by(s, id, 9) AS h, max_by(id, x) FILTER (WHERE id <> 3) AS i, min_by(NULL, id) AS j, max_by(id, NULL) AS k, max(NULL) AS l, min(b) AS m, max(s) AS o, max(span) AS p FROM t GROUP BY g;
--: ["g string", "a string", "b string", "c int", "d map", "e int", "f array", "h array", "i int", "j null", "k int", "l null", "m boolean", "o string", "p string"]
--> ["a", "a string of more than twelve bytes", null, 10, "{5:null}", -9, "[3,1]", "[\"pear\",\"é\",\"a string of more than twelve bytes\",\"pear\",null]", 1, null, null, null, false, "é", "2 00:00:00.000000000"]
--> ["b", "", "", 4, "{6:\"\"}", 3, "[6]", "[\"\"]", 6, null, null, null, true, "", "3 00:00:00.000000000"]
--> ["c", null, null, null, null, null, null, "[null]", null, null, null, null, null, null, null]
SELECT g, mode(n) AS a, mode(s) AS b, mode(id, true) AS c, mode() WITHIN GROUP (ORDER BY id) AS d, mode() WITHIN GROUP (ORDER BY id DESC) AS e, mode(months) AS f, mode(array(d)) AS h, mode(NULL) AS i FROM t GROUP BY g;
--: ["g string", "a int", "b string", "c int", "d int", "e int", "f string", "h array", "i null"]
--> ["a", 10, "pear", 1, 1, 5, "0-4", "[2.50]", null]
--> ["b", 4, "", 6, 6, 6, "0-7", "[0.01]", null]
--> ["c", null, null, 7, 7, 7, null, "[null]", null]
SELECT mode(x) AS a, sort_array(collect_set(x)) AS b, max_by(id, x) FILTER (WHERE id < 7) AS c FROM odd;
--: ["a double", "b array", "c int"]
--> [0.0, "[-Infinity,0.0,1.0,Infinity,NaN]", 3]
SELECT g, sort_array(collect_list(n)) AS a, sort_array(collect_set(s)) AS b, sort_array(array_agg(DISTINCT d)) AS c, sort_array(collect_set(struct(n, b))) AS d, collect_set(n) FILTER (WHERE id = 3) AS e, collect_list(NULL) AS f, collect_set(NULL) AS h, collect_list(map(1, s)) FILTER (WHERE id = 1) AS i FROM t GROUP BY g;
--: ["g string", "a array", "b array", "c array", "d array", "e array", "f array", "h array", "i array"]
--> ["a", "[-3,7,10,10]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "[-9.99,1.25,2.50]", "[{\"n\":null,\"b\":true},{\"n\":-3,\"b\":true},{\"n\":7,\"b\":null},{\"n\":10,\"b\":false},{\"n\":10,\"b\":true}]", "[7]", "[]", "[]", "[{1:\"pear\"}]"]
--> ["b", "[4]", "[\"\"]", "[0.01]", "[{\"n\":4,\"b\":true}]", "[]", "[]", "[]", "[]"]
--> ["c", "[]", "[]", "[]", "[{\"n\":null,\"b\":null}]", "[]", "[]", "[]", "[]"]
SELECT g, listagg(s, ', ') WITHIN GROUP (ORDER BY id DESC) AS a, string_agg(n) WITHIN GROUP (ORDER BY b NULLS LAST, x DESC) AS b, listagg(DISTINCT n, 0) WITHIN GROUP (ORDER BY n) AS c, listagg(binary(s), x'00') WITHIN GROUP (ORDER BY s) AS d, listagg(g, NULL) AS e, listagg(s, '-') FILTER (WHERE id = 2) AS f FROM t GROUP BY g;
--: ["g string", "a string", "b string", "c string", "d binary", "e string", "f string"]
--> ["a", "pear, a string of more than twelve bytes, é, pear", "1010-37", "-307010", "6120737472696e67206f66206d6f7265207468616e207477656c76652062797465730070656172007065617200c3a9", "aaaaa", "é"]
--> ["b", "", "4", "4", "", "b", null]
--> ["c", null, null, null, null, "c", null]
SELECT max_by(s, n) AS a, max_by(s, n, 2) AS b, mode(s) AS c, collect_set(s) AS d, collect_list(s) AS e, listagg(s) AS f, first(s) AS h, any_value(n, true) AS i FROM t WHERE id > 9;
--: ["a string", "b array", "c string", "d array", "e array", "f string", "h string", "i int"]
--> [null, null, null, "[]", "[]", null, null, null]
SELECT first(n) AS a, first(n, true) AS b, last(x) IGNORE NULLS AS c, any_value(array(d)) AS d, int(last(span)) AS e, first(map(1, n)) AS f, first(NULL) AS h FROM t WHERE id = 4;
--: ["a int", "b int", "c double", "d array", "e int", "f map", "h null"]
--> [null, null, 0.25, "[2.50]", 2, "{1:null}", null]
SELECT id, (SELECT approx_count_distinct(n) FROM t AS u WHERE u.n = t.id) AS a, (SELECT collect_set(n) FROM t AS u WHERE u.n = t.id) AS b, (SELECT collect_list(n) FROM t AS u WHERE u.n = t.id) AS c FROM t;
--: ["id int", "a bigint", "b array", "c array"]
--> [1, 0, "[]", "[]"]
--> [2, 0, "[]", "[]"]
--> [3, 0, "[]", "[]"]
--> [4, 1, "[4]", "[4]"]
--> [5, 0, "[]", "[]"]
--> [6, 0, "[]", "[]"]
--> [7, 1, "[7]", "[7]"]
SELECT listagg(DISTINCT s) WITHIN GROUP (ORDER BY id) FROM t;
--! INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT
SELECT listagg(DISTINCT string(n), ',') WITHIN GROUP (ORDER BY n) AS a FROM t;
--: ["a string"]
--> ["-3,4,7,10"]
SELECT max_by(DISTINCT n, id) AS b, corr(DISTINCT n, d) AS d, regr_count(DISTINCT n, d) AS e, regr_avgx(DISTINCT id, n) AS f, regr_sxx(DISTINCT id, n) AS h FROM t;
--: ["b int", "d double", "e bigint", "f double", "h double"]
--> [null, 0.9454854648180742, 4, 4.5, 93.0]
SELECT listagg(DISTINCT x) WITHIN GROUP (ORDER BY x) FROM t;
--! INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT_UNSAFE_CAST
SELECT listagg(s, g) FROM t;
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT mode(n) WITHIN GROUP (ORDER BY n) FROM t;
--! INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS
SELECT max_by(n, map(1, 2)) FROM t;
--! DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
SELECT max_by(n, id, 0) FROM t;
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT collect_set(map(1, 2)) FROM t;
--! DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE

-- Inputs that several tasks share
SELECT g, round(stddev(n), 5) AS a, round(kurtosis(n), 7) AS b, round(regr_slope(n, id), 9) AS c, median(n) AS d, percentile(n, 0.3, g + 1) AS e, abs(percentile_approx(n, 0.5, 1000) - 5003) <= 11 AS f, approx_count_distinct(n) AS h, mode(n, true) AS i, size(collect_set(n)) AS j, max_by(id, n * 1000000 + id) AS k, min_by(id, -id, 3) AS l, bit_xor(n) AS m, round(var_pop(DISTINCT n), 3) AS o, listagg(id, ',') WITHIN GROUP (ORDER BY id) FILTER (WHERE id % 50000 = 1) AS p FROM many GROUP BY g;
--: ["g bigint", "a double", "b double", "c double", "d double", "e double", "f boolean", "h bigint", "i bigint", "j int", "k bigint", "l array", "m bigint", "o double", "p string"]
--> [0, 2888.799, -1.1999881, -1.815e-06, 5003.0, 3002.0, true, 9571, 0, 10007, 291243, "[299997,299994,299991]", 16050, 8345004.0, "50001,200001"]
--> [1, 2888.79592, -1.2000059, -1.657e-06, 5003.0, 3001.0, true, 9571, 0, 10007, 281236, "[299998,299995,299992]", 59, 8345004.0, "1,150001"]
--> [2, 2888.78843, -1.2000091, 2.21e-07, 5003.0, 3002.0, true, 9571, 0, 10007, 271229, "[299999,299996,299993]", 2105, 8345004.0, "100001,250001"]
SELECT round(skewness(n), 7) AS a, round(corr(n, id), 9) AS b, median(n) AS c, abs(percentile_approx(n, 0.9) - 9006) <= 2 AS d, approx_count_distinct(id) AS e, size(collect_set(n)) AS f, min_by(n, id) AS h FROM many;
--: ["a double", "b double", "c double", "d boolean", "e bigint", "f int", "h bigint"]
--> [7e-07, -3.249e-05, 5003.0, true, 288057, 10007, 0]

-- Without ANSI mode
SET spark.sql.ansi.enabled=false;
--: []
SELECT sum(n) AS a, sum(d) AS b, avg(d) AS c, try_sum(n) AS d FROM huge;
--: ["a bigint", "b decimal(38,0)", "c decimal(38,4)", "d bigint"]
--> [-3, null, null, null]
SELECT sum(DISTINCT n) AS a, sum(DISTINCT d) AS b FROM huge;
--: ["a bigint", "b decimal(38,0)"]
--> [-3, null]
SELECT g, sum(n) AS a, sum(d) AS b, avg(d) AS c, sum(decimal(d) * 1000000000000000000000.5) AS d, sum(s) AS e FROM t GROUP BY g;
--: ["g string", "a bigint", "b decimal(13,2)", "c decimal(7,6)", "d decimal(38,1)", "e double"]
--> ["a", 24, "-3.74", "-0.935000", "-3000000000000000000001.5", null]
--> ["b", 4, "0.01", "0.010000", "0.0", null]
--> ["c", null, null, null, null, null]
SELECT sum(months) FROM huge;
--! INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION

-- NULLs are collected on request, and listagg keeps the order of a sorted subquery.
SELECT collect_list(a) RESPECT NULLS AS kept, array_agg(a) IGNORE NULLS AS skipped,
  sort_array(collect_set(a) RESPECT NULLS) AS kept_once FROM VALUES (1), (NULL), (NULL) t(a);
--: ["kept array", "skipped array", "kept_once array"]
--> ["[1,null,null]", "[1]", "[null,1]"]
SELECT listagg(s, '-') AS joined FROM (SELECT s FROM VALUES ('a', 2), ('b', 3), (NULL, 4), ('c', 1) t(s, n) ORDER BY n DESC);
--: ["joined string"]
--> ["b-a-c"]
SELECT g, listagg(s) AS joined FROM (SELECT * FROM VALUES (1, 'a'), (2, 'b'), (1, 'c'), (2, 'a') t(g, s) ORDER BY s DESC) GROUP BY g;
--: ["g int", "joined string"]
--> [1, "ca"]
--> [2, "ba"]
SELECT count(*) FILTER (WHERE NULL);
--! INVALID_AGGREGATE_FILTER.NOT_BOOLEAN
