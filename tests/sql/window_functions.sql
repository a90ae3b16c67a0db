CREATE TEMPORARY VIEW t AS SELECT * FROM VALUES (1, 'a', 10, 1.5D, 1.25, 'pear', true, INTERVAL 1 DAY, INTERVAL 1 MONTH), (2, 'a', 10, -2D, 2.50, 'é', false, INTERVAL 2 DAY, INTERVAL 4 MONTH), (3, 'a', 7, 8D, NULL, 'a string of more than twelve bytes', NULL, NULL, INTERVAL 4 MONTH), (4, 'a', NULL, 0.25D, 2.50, 'pear', true, INTERVAL 2 DAY, NULL), (5, 'a', -3, NULL, -9.99, NULL, true, INTERVAL -9 DAY, INTERVAL -2 MONTH), (6, 'b', 4, 4D, 0.01, '', true, INTERVAL 3 DAY, INTERVAL 7 MONTH), (7, 'c', NULL, NULL, NULL, NULL, NULL, NULL, NULL) AS t(id, g, n, x, d, s, b, span, months);
--: []

-- Neighbours
SELECT id, lag(n, -1) OVER w AS a, lead(n, -2, 0) OVER w AS b, lag(n, 0, 5) OVER w AS c, lag(n, 1, id * 100) OVER w AS d, lead(s, 2, g) OVER w AS e, lag(n, 1, '7') OVER w AS f, lag(array(n), 1, array(id)) OVER w AS h, lead(map(id, s)) OVER w AS i, int(lag(span) OVER w) AS j, lag(NULL) OVER w AS k, lead(d, 2147483647, 1) OVER w AS l, lag(struct(n, s)) OVER w AS m, lead(b, 1, false) OVER w AS o FROM t WINDOW w AS (PARTITION BY g ORDER BY id);
--: ["id int", "a int", "b int", "c int", "d int", "e string", "f int", "h array", "i map", "j int", "k null", "l decimal(3,2)", "m struct", "o boolean"]
--> [1, 10, 0, 10, 100, "a string of more than twelve bytes", 7, "[1]", "{2:\"é\"}", null, null, "1.00", null, false]
--> [2, 7, 0, 10, 10, "pear", 10, "[10]", "{3:\"a string of more than twelve bytes\"}", 1, null, "1.00", "{\"n\":10,\"s\":\"pear\"}", null]
--> [3, null, 10, 7, 10, null, 10, "[10]", "{4:\"pear\"}", 2, null, "1.00", "{\"n\":10,\"s\":\"é\"}", true]
--> [4, -3, 10, null, 7, "a", 7, "[7]", "{5:null}", null, null, "1.00", "{\"n\":7,\"s\":\"a string of more than twelve bytes\"}", true]
--> [5, null, 7, -3, null, "a", null, "[null]", null, 2, null, "1.00", "{\"n\":null,\"s\":\"pear\"}", false]
--> [6, null, 0, 4, 600, "b", 7, "[6]", null, null, null, "1.00", null, false]
--> [7, null, 0, null, 700, "c", 7, "[7]", null, null, null, "1.00", null, false]
SELECT id, lag(n) IGNORE NULLS OVER w AS a, lead(n, 2) IGNORE NULLS OVER w AS b, lag(x, -1, id) IGNORE NULLS OVER w AS c, lag(n, 0, id) IGNORE NULLS OVER w AS d, lead(d, -2, 0) IGNORE NULLS OVER w AS e, lead(n, 2) RESPECT NULLS OVER w AS f FROM t WINDOW w AS (ORDER BY id);
--: ["id int", "a int", "b int", "c double", "d int", "e decimal(3,2)", "f int"]
--> [1, null, 7, -2.0, 10, "0.00", 7]
--> [2, 10, -3, 8.0, 10, "0.00", null]
--> [3, 10, 4, 0.25, 7, "1.25", -3]
--> [4, 7, 4, 4.0, null, "1.25", 4]
--> [5, 7, null, 4.0, -3, "2.50", null]
--> [6, -3, null, 6.0, 4, "2.50", null]
--> [7, 4, null, 7.0, null, "-9.99", null]
SELECT g, lag(sum(n), 1, count(*)) OVER (ORDER BY g) AS a FROM t GROUP BY g;
--: ["g string", "a bigint"]
--> ["a", 5]
--> ["b", 24]
--> ["c", 4]
SELECT lag(span, 1, INTERVAL 1 HOUR) OVER (ORDER BY id) FROM t;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT lag(n, id) OVER (ORDER BY id) FROM t;
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT lag(n, 1L) OVER (ORDER BY id) FROM t;
--! _LEGACY_ERROR_TEMP_1035

-- Ranks
SELECT id, ntile(3) OVER w AS a, ntile(20) OVER w AS b, ntile() OVER w AS c, rank() OVER v AS d, dense_rank() OVER v AS e, percent_rank() OVER v AS f, cume_dist() OVER v AS h FROM t WINDOW w AS (ORDER BY id), v AS (PARTITION BY g ORDER BY n DESC);
--: ["id int", "a int", "b int", "c int", "d int", "e int", "f double", "h double"]
--> [1, 1, 1, 1, 1, 1, 0.0, 0.4]
--> [2, 1, 2, 1, 1, 1, 0.0, 0.4]
--> [3, 1, 3, 1, 3, 2, 0.5, 0.6]
--> [4, 2, 4, 1, 5, 4, 1.0, 1.0]
--> [5, 2, 5, 1, 4, 3, 0.75, 0.8]
--> [6, 3, 6, 1, 1, 1, 0.0, 1.0]
--> [7, 3, 7, 1, 1, 1, 0.0, 1.0]
SELECT ntile(0) OVER (ORDER BY id) FROM t;
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT nth_value(n, 0) OVER (ORDER BY id) FROM t;
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

-- PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
SELECT id, first(n) OVER w AS a, last(n) OVER w AS b, first(x, true) OVER w AS c, last(s) IGNORE NULLS OVER w AS d, nth_value(array(n), 2) OVER w AS e, nth_value(d, 3) IGNORE NULLS OVER w AS f, collect_list(n) OVER w AS h, sort_array(collect_set(s) OVER w) AS i, max_by(s, n) OVER w AS j, mode(d, true) OVER w AS k, listagg(n, '/') OVER w AS l, min(s) OVER w AS m, max(x) OVER w AS o, max(struct(b, n)) OVER w AS p FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);
--: ["id int", "a int", "b int", "c double", "d string", "e array", "f decimal(3,2)", "h array", "i array", "j string", "k decimal(3,2)", "l string", "m string", "o double", "p struct"]
--> [1, 10, -3, 1.5, "pear", "[10]", "2.50", "[10,10,7,-3]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7/-3", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [2, 10, -3, 1.5, "pear", "[10]", "2.50", "[10,10,7,-3]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7/-3", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [3, 10, -3, 1.5, "pear", "[10]", "2.50", "[10,10,7,-3]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7/-3", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [4, 10, -3, 1.5, "pear", "[10]", "2.50", "[10,10,7,-3]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7/-3", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [5, 10, -3, 1.5, "pear", "[10]", "2.50", "[10,10,7,-3]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7/-3", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [6, 4, 4, 4.0, "", null, null, "[4]", "[\"\"]", "", "0.01", "4", "", 4.0, "{\"b\":true,\"n\":4}"]
--> [7, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, "{\"b\":null,\"n\":null}"]
SELECT id, sum(n) OVER w AS a, avg(d) OVER w AS b, avg(x) OVER w AS c, sum(span) OVER w AS d, avg(months) OVER w AS e, try_sum(n) OVER w AS f, count(n, x) OVER w AS h, every(b) OVER w AS i, any(NOT b) OVER w AS j, bit_and(n) OVER w AS k, stddev(x) OVER w AS l, regr_slope(n, id) OVER w AS m, percentile(n, array(0.5, 0.9)) OVER w AS o, percentile_approx(d, 0.5) OVER w AS p, approx_count_distinct(s) OVER w AS q FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);
--: ["id int", "a bigint", "b decimal(7,6)", "c double", "d string", "e string", "f bigint", "h bigint", "i boolean", "j boolean", "k int", "l double", "m double", "o array", "p decimal(3,2)", "q bigint"]
--> [1, 24, "-0.935000", 1.9375, "-4 00:00:00.000000000", "0-2", 24, 3, false, true, 0, 4.293284484711753, -3.4285714285714284, "[8.5,10.0]", "1.25", 3]
--> [2, 24, "-0.935000", 1.9375, "-4 00:00:00.000000000", "0-2", 24, 3, false, true, 0, 4.293284484711753, -3.4285714285714284, "[8.5,10.0]", "1.25", 3]
--> [3, 24, "-0.935000", 1.9375, "-4 00:00:00.000000000", "0-2", 24, 3, false, true, 0, 4.293284484711753, -3.4285714285714284, "[8.5,10.0]", "1.25", 3]
--> [4, 24, "-0.935000", 1.9375, "-4 00:00:00.000000000", "0-2", 24, 3, false, true, 0, 4.293284484711753, -3.4285714285714284, "[8.5,10.0]", "1.25", 3]
--> [5, 24, "-0.935000", 1.9375, "-4 00:00:00.000000000", "0-2", 24, 3, false, true, 0, 4.293284484711753, -3.4285714285714284, "[8.5,10.0]", "1.25", 3]
--> [6, 4, "0.010000", 4.0, "3 00:00:00.000000000", "0-7", 4, 1, true, false, 4, null, null, "[4.0,4.0]", "0.01", 1]
--> [7, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]

-- ORDER BY id
SELECT id, first(n) OVER w AS a, last(n) OVER w AS b, first(x, true) OVER w AS c, last(s) IGNORE NULLS OVER w AS d, nth_value(array(n), 2) OVER w AS e, nth_value(d, 3) IGNORE NULLS OVER w AS f, collect_list(n) OVER w AS h, sort_array(collect_set(s) OVER w) AS i, max_by(s, n) OVER w AS j, mode(d, true) OVER w AS k, listagg(n, '/') OVER w AS l, min(s) OVER w AS m, max(x) OVER w AS o, max(struct(b, n)) OVER w AS p FROM t WINDOW w AS (ORDER BY id);
--: ["id int", "a int", "b int", "c double", "d string", "e array", "f decimal(3,2)", "h array", "i array", "j string", "k decimal(3,2)", "l string", "m string", "o double", "p struct"]
--> [1, 10, 10, 1.5, "pear", null, null, "[10]", "[\"pear\"]", "pear", "1.25", "10", "pear", 1.5, "{\"b\":true,\"n\":10}"]
--> [2, 10, 10, 1.5, "é", "[10]", null, "[10,10]", "[\"pear\",\"é\"]", "é", "1.25", "10/10", "pear", 1.5, "{\"b\":true,\"n\":10}"]
--> [3, 10, 7, 1.5, "a string of more than twelve bytes", "[10]", null, "[10,10,7]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "1.25", "10/10/7", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [4, 10, null, 1.5, "pear", "[10]", "2.50", "[10,10,7]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [5, 10, -3, 1.5, "pear", "[10]", "2.50", "[10,10,7,-3]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7/-3", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [6, 10, 4, 1.5, "", "[10]", "2.50", "[10,10,7,-3,4]", "[\"\",\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7/-3/4", "", 8.0, "{\"b\":true,\"n\":10}"]
--> [7, 10, null, 1.5, "", "[10]", "2.50", "[10,10,7,-3,4]", "[\"\",\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7/-3/4", "", 8.0, "{\"b\":true,\"n\":10}"]
SELECT id, sum(n) OVER w AS a, avg(d) OVER w AS b, avg(x) OVER w AS c, sum(span) OVER w AS d, avg(months) OVER w AS e, try_sum(n) OVER w AS f, count(n, x) OVER w AS h, every(b) OVER w AS i, any(NOT b) OVER w AS j, bit_and(n) OVER w AS k, stddev(x) OVER w AS l, regr_slope(n, id) OVER w AS m, percentile(n, array(0.5, 0.9)) OVER w AS o, percentile_approx(d, 0.5) OVER w AS p, approx_count_distinct(s) OVER w AS q FROM t WINDOW w AS (ORDER BY id);
--: ["id int", "a bigint", "b decimal(7,6)", "c double", "d string", "e string", "f bigint", "h bigint", "i boolean", "j boolean", "k int", "l double", "m double", "o array", "p decimal(3,2)", "q bigint"]
--> [1, 10, "1.250000", 1.5, "1 00:00:00.000000000", "0-1", 10, 1, true, false, 10, null, null, "[10.0,10.0]", "1.25", 1]
--> [2, 20, "1.875000", -0.25, "3 00:00:00.000000000", "0-3", 20, 2, false, true, 10, 2.4748737341529163, 0.0, "[10.0,10.0]", "1.25", 2]
--> [3, 27, "1.875000", 2.5, "3 00:00:00.000000000", "0-3", 27, 3, false, true, 2, 5.07444578254611, -1.5, "[10.0,10.0]", "1.25", 3]
--> [4, 27, "2.083333", 1.9375, "5 00:00:00.000000000", "0-3", 27, 3, false, true, 2, 4.293284484711753, -1.5, "[10.0,10.0]", "2.50", 3]
--> [5, 24, "-0.935000", 1.9375, "-4 00:00:00.000000000", "0-2", 24, 3, false, true, 0, 4.293284484711753, -3.4285714285714284, "[8.5,10.0]", "1.25", 3]
--> [6, 28, "-0.746000", 2.35, "-1 00:00:00.000000000", "0-3", 28, 4, false, true, 0, 3.830796261875591, -2.0465116279069764, "[7.0,10.0]", "1.25", 4]
--> [7, 28, "-0.746000", 2.35, "-1 00:00:00.000000000", "0-3", 28, 4, false, true, 0, 3.830796261875591, -2.0465116279069764, "[7.0,10.0]", "1.25", 4]

-- ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING
SELECT id, first(n) OVER w AS a, last(n) OVER w AS b, first(x, true) OVER w AS c, last(s) IGNORE NULLS OVER w AS d, nth_value(array(n), 2) OVER w AS e, nth_value(d, 3) IGNORE NULLS OVER w AS f, collect_list(n) OVER w AS h, sort_array(collect_set(s) OVER w) AS i, max_by(s, n) OVER w AS j, mode(d, true) OVER w AS k, listagg(n, '/') OVER w AS l, min(s) OVER w AS m, max(x) OVER w AS o, max(struct(b, n)) OVER w AS p FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING);
--: ["id int", "a int", "b int", "c double", "d string", "e array", "f decimal(3,2)", "h array", "i array", "j string", "k decimal(3,2)", "l string", "m string", "o double", "p struct"]
--> [1, 10, 10, 1.5, "é", "[10]", null, "[10,10]", "[\"pear\",\"é\"]", "é", "1.25", "10/10", "pear", 1.5, "{\"b\":true,\"n\":10}"]
--> [2, 10, 7, 1.5, "a string of more than twelve bytes", "[10]", null, "[10,10,7]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "1.25", "10/10/7", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [3, 10, null, 1.5, "pear", "[10]", "2.50", "[10,10,7]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/10/7", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":10}"]
--> [4, 10, -3, -2.0, "pear", "[7]", "-9.99", "[10,7,-3]", "[\"a string of more than twelve bytes\",\"pear\",\"é\"]", "é", "2.50", "10/7/-3", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":-3}"]
--> [5, 7, 4, 8.0, "", "[null]", "0.01", "[7,-3,4]", "[\"\",\"a string of more than twelve bytes\",\"pear\"]", "a string of more than twelve bytes", "-9.99", "7/-3/4", "", 8.0, "{\"b\":true,\"n\":4}"]
--> [6, null, null, 0.25, "", "[-3]", "0.01", "[-3,4]", "[\"\",\"pear\"]", "", "-9.99", "-3/4", "", 4.0, "{\"b\":true,\"n\":4}"]
--> [7, -3, null, 4.0, "", "[4]", null, "[-3,4]", "[\"\"]", "", "-9.99", "-3/4", "", 4.0, "{\"b\":true,\"n\":4}"]
SELECT id, sum(n) OVER w AS a, avg(d) OVER w AS b, avg(x) OVER w AS c, sum(span) OVER w AS d, avg(months) OVER w AS e, try_sum(n) OVER w AS f, count(n, x) OVER w AS h, every(b) OVER w AS i, any(NOT b) OVER w AS j, bit_and(n) OVER w AS k, stddev(x) OVER w AS l, regr_slope(n, id) OVER w AS m, percentile(n, array(0.5, 0.9)) OVER w AS o, percentile_approx(d, 0.5) OVER w AS p, approx_count_distinct(s) OVER w AS q FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING);
--: ["id int", "a bigint", "b decimal(7,6)", "c double", "d string", "e string", "f bigint", "h bigint", "i boolean", "j boolean", "k int", "l double", "m double", "o array", "p decimal(3,2)", "q bigint"]
--> [1, 20, "1.875000", -0.25, "3 00:00:00.000000000", "0-3", 20, 2, false, true, 10, 2.4748737341529163, 0.0, "[10.0,10.0]", "1.25", 2]
--> [2, 27, "1.875000", 2.5, "3 00:00:00.000000000", "0-3", 27, 3, false, true, 2, 5.07444578254611, -1.5, "[10.0,10.0]", "1.25", 3]
--> [3, 27, "2.083333", 1.9375, "5 00:00:00.000000000", "0-3", 27, 3, false, true, 2, 4.293284484711753, -1.5, "[10.0,10.0]", "2.50", 3]
--> [4, 14, "-1.663333", 2.0833333333333335, "-5 00:00:00.000000000", "0-2", 14, 2, false, true, 0, 5.246030245179047, -4.428571428571429, "[7.0,9.4]", "2.50", 3]
--> [5, 8, "-2.493333", 4.083333333333333, "-4 00:00:00.000000000", "0-3", 8, 2, true, false, 4, 3.875671984744495, -1.5714285714285712, "[4.0,6.4]", "0.01", 3]
--> [6, 1, "-2.493333", 2.125, "-4 00:00:00.000000000", "0-3", 1, 1, true, false, 4, 2.6516504294495533, 7.0, "[0.5,3.3]", "0.01", 2]
--> [7, 1, "-4.990000", 4.0, "-6 00:00:00.000000000", "0-3", 1, 1, true, false, 4, null, 7.0, "[0.5,3.3]", "-9.99", 1]

-- ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING
SELECT id, first(n) OVER w AS a, last(n) OVER w AS b, first(x, true) OVER w AS c, last(s) IGNORE NULLS OVER w AS d, nth_value(array(n), 2) OVER w AS e, nth_value(d, 3) IGNORE NULLS OVER w AS f, collect_list(n) OVER w AS h, sort_array(collect_set(s) OVER w) AS i, max_by(s, n) OVER w AS j, mode(d, true) OVER w AS k, listagg(n, '/') OVER w AS l, min(s) OVER w AS m, max(x) OVER w AS o, max(struct(b, n)) OVER w AS p FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING);
--: ["id int", "a int", "b int", "c double", "d string", "e array", "f decimal(3,2)", "h array", "i array", "j string", "k decimal(3,2)", "l string", "m string", "o double", "p struct"]
--> [1, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, null]
--> [2, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, null]
--> [3, 10, 10, 1.5, "pear", null, null, "[10]", "[\"pear\"]", "pear", "1.25", "10", "pear", 1.5, "{\"b\":true,\"n\":10}"]
--> [4, 10, 10, 1.5, "é", "[10]", null, "[10,10]", "[\"pear\",\"é\"]", "é", "1.25", "10/10", "pear", 1.5, "{\"b\":true,\"n\":10}"]
--> [5, 10, 7, -2.0, "a string of more than twelve bytes", "[7]", null, "[10,7]", "[\"a string of more than twelve bytes\",\"é\"]", "é", "2.50", "10/7", "a string of more than twelve bytes", 8.0, "{\"b\":false,\"n\":10}"]
--> [6, 7, null, 8.0, "pear", "[null]", null, "[7]", "[\"a string of more than twelve bytes\",\"pear\"]", "a string of more than twelve bytes", "2.50", "7", "a string of more than twelve bytes", 8.0, "{\"b\":true,\"n\":null}"]
--> [7, null, -3, 0.25, "pear", "[-3]", null, "[-3]", "[\"pear\"]", null, "-9.99", "-3", "pear", 0.25, "{\"b\":true,\"n\":-3}"]
SELECT id, sum(n) OVER w AS a, avg(d) OVER w AS b, avg(x) OVER w AS c, sum(span) OVER w AS d, avg(months) OVER w AS e, try_sum(n) OVER w AS f, count(n, x) OVER w AS h, every(b) OVER w AS i, any(NOT b) OVER w AS j, bit_and(n) OVER w AS k, stddev(x) OVER w AS l, regr_slope(n, id) OVER w AS m, percentile(n, array(0.5, 0.9)) OVER w AS o, percentile_approx(d, 0.5) OVER w AS p, approx_count_distinct(s) OVER w AS q FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING);
--: ["id int", "a bigint", "b decimal(7,6)", "c double", "d string", "e string", "f bigint", "h bigint", "i boolean", "j boolean", "k int", "l double", "m double", "o array", "p decimal(3,2)", "q bigint"]
--> [1, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]
--> [2, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]
--> [3, 10, "1.250000", 1.5, "1 00:00:00.000000000", "0-1", 10, 1, true, false, 10, null, null, "[10.0,10.0]", "1.25", 1]
--> [4, 20, "1.875000", -0.25, "3 00:00:00.000000000", "0-3", 20, 2, false, true, 10, 2.4748737341529163, 0.0, "[10.0,10.0]", "1.25", 2]
--> [5, 17, "2.500000", 3.0, "2 00:00:00.000000000", "0-4", 17, 2, false, true, 2, 7.0710678118654755, -3.0, "[8.5,9.7]", "2.50", 2]
--> [6, 7, "2.500000", 4.125, "2 00:00:00.000000000", "0-4", 7, 1, true, false, 7, 5.480077554195743, null, "[7.0,7.0]", "2.50", 2]
--> [7, -3, "-3.745000", 0.25, "-7 00:00:00.000000000", "-0-2", -3, 0, true, false, -3, null, null, "[-3.0,-3.0]", "-9.99", 1]

-- ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING
SELECT id, first(n) OVER w AS a, last(n) OVER w AS b, first(x, true) OVER w AS c, last(s) IGNORE NULLS OVER w AS d, nth_value(array(n), 2) OVER w AS e, nth_value(d, 3) IGNORE NULLS OVER w AS f, collect_list(n) OVER w AS h, sort_array(collect_set(s) OVER w) AS i, max_by(s, n) OVER w AS j, mode(d, true) OVER w AS k, listagg(n, '/') OVER w AS l, min(s) OVER w AS m, max(x) OVER w AS o, max(struct(b, n)) OVER w AS p FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING);
--: ["id int", "a int", "b int", "c double", "d string", "e array", "f decimal(3,2)", "h array", "i array", "j string", "k decimal(3,2)", "l string", "m string", "o double", "p struct"]
--> [1, 7, null, 8.0, "", "[null]", "0.01", "[7,-3,4]", "[\"\",\"a string of more than twelve bytes\",\"pear\"]", "a string of more than twelve bytes", "-9.99", "7/-3/4", "", 8.0, "{\"b\":true,\"n\":4}"]
--> [2, null, null, 0.25, "", "[-3]", "0.01", "[-3,4]", "[\"\",\"pear\"]", "", "-9.99", "-3/4", "", 4.0, "{\"b\":true,\"n\":4}"]
--> [3, -3, null, 4.0, "", "[4]", null, "[-3,4]", "[\"\"]", "", "-9.99", "-3/4", "", 4.0, "{\"b\":true,\"n\":4}"]
--> [4, 4, null, 4.0, "", "[null]", null, "[4]", "[\"\"]", "", "0.01", "4", "", 4.0, "{\"b\":true,\"n\":4}"]
--> [5, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, "{\"b\":null,\"n\":null}"]
--> [6, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, null]
--> [7, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, null]
SELECT id, sum(n) OVER w AS a, avg(d) OVER w AS b, avg(x) OVER w AS c, sum(span) OVER w AS d, avg(months) OVER w AS e, try_sum(n) OVER w AS f, count(n, x) OVER w AS h, every(b) OVER w AS i, any(NOT b) OVER w AS j, bit_and(n) OVER w AS k, stddev(x) OVER w AS l, regr_slope(n, id) OVER w AS m, percentile(n, array(0.5, 0.9)) OVER w AS o, percentile_approx(d, 0.5) OVER w AS p, approx_count_distinct(s) OVER w AS q FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING);
--: ["id int", "a bigint", "b decimal(7,6)", "c double", "d string", "e string", "f bigint", "h bigint", "i boolean", "j boolean", "k int", "l double", "m double", "o array", "p decimal(3,2)", "q bigint"]
--> [1, 8, "-2.493333", 4.083333333333333, "-4 00:00:00.000000000", "0-3", 8, 2, true, false, 4, 3.875671984744495, -1.5714285714285712, "[4.0,6.4]", "0.01", 3]
--> [2, 1, "-2.493333", 2.125, "-4 00:00:00.000000000", "0-3", 1, 1, true, false, 4, 2.6516504294495533, 7.0, "[0.5,3.3]", "0.01", 2]
--> [3, 1, "-4.990000", 4.0, "-6 00:00:00.000000000", "0-3", 1, 1, true, false, 4, null, 7.0, "[0.5,3.3]", "-9.99", 1]
--> [4, 4, "0.010000", 4.0, "3 00:00:00.000000000", "0-7", 4, 1, true, false, 4, null, null, "[4.0,4.0]", "0.01", 1]
--> [5, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]
--> [6, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]
--> [7, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]

-- ORDER BY id * id RANGE BETWEEN 12 PRECEDING AND 6 PRECEDING
SELECT id, first(n) OVER w AS a, last(n) OVER w AS b, first(x, true) OVER w AS c, last(s) IGNORE NULLS OVER w AS d, nth_value(array(n), 2) OVER w AS e, nth_value(d, 3) IGNORE NULLS OVER w AS f, collect_list(n) OVER w AS h, sort_array(collect_set(s) OVER w) AS i, max_by(s, n) OVER w AS j, mode(d, true) OVER w AS k, listagg(n, '/') OVER w AS l, min(s) OVER w AS m, max(x) OVER w AS o, max(struct(b, n)) OVER w AS p FROM t WINDOW w AS (ORDER BY id * id RANGE BETWEEN 12 PRECEDING AND 6 PRECEDING);
--: ["id int", "a int", "b int", "c double", "d string", "e array", "f decimal(3,2)", "h array", "i array", "j string", "k decimal(3,2)", "l string", "m string", "o double", "p struct"]
--> [1, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, null]
--> [2, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, null]
--> [3, 10, 10, 1.5, "pear", null, null, "[10]", "[\"pear\"]", "pear", "1.25", "10", "pear", 1.5, "{\"b\":true,\"n\":10}"]
--> [4, 10, 7, -2.0, "a string of more than twelve bytes", "[7]", null, "[10,7]", "[\"a string of more than twelve bytes\",\"é\"]", "é", "2.50", "10/7", "a string of more than twelve bytes", 8.0, "{\"b\":false,\"n\":10}"]
--> [5, null, null, 0.25, "pear", null, null, "[]", "[\"pear\"]", null, "2.50", null, "pear", 0.25, "{\"b\":true,\"n\":null}"]
--> [6, -3, -3, null, null, null, null, "[-3]", "[]", null, "-9.99", "-3", null, null, "{\"b\":true,\"n\":-3}"]
--> [7, null, null, null, null, null, null, "[]", "[]", null, null, null, null, null, null]
SELECT id, sum(n) OVER w AS a, avg(d) OVER w AS b, avg(x) OVER w AS c, sum(span) OVER w AS d, avg(months) OVER w AS e, try_sum(n) OVER w AS f, count(n, x) OVER w AS h, every(b) OVER w AS i, any(NOT b) OVER w AS j, bit_and(n) OVER w AS k, stddev(x) OVER w AS l, regr_slope(n, id) OVER w AS m, percentile(n, array(0.5, 0.9)) OVER w AS o, percentile_approx(d, 0.5) OVER w AS p, approx_count_distinct(s) OVER w AS q FROM t WINDOW w AS (ORDER BY id * id RANGE BETWEEN 12 PRECEDING AND 6 PRECEDING);
--: ["id int", "a bigint", "b decimal(7,6)", "c double", "d string", "e string", "f bigint", "h bigint", "i boolean", "j boolean", "k int", "l double", "m double", "o array", "p decimal(3,2)", "q bigint"]
--> [1, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]
--> [2, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]
--> [3, 10, "1.250000", 1.5, "1 00:00:00.000000000", "0-1", 10, 1, true, false, 10, null, null, "[10.0,10.0]", "1.25", 1]
--> [4, 17, "2.500000", 3.0, "2 00:00:00.000000000", "0-4", 17, 2, false, true, 2, 7.0710678118654755, -3.0, "[8.5,9.7]", "2.50", 2]
--> [5, null, "2.500000", 0.25, "2 00:00:00.000000000", null, null, 0, true, false, null, null, null, null, "2.50", 1]
--> [6, -3, "-9.990000", null, "-9 00:00:00.000000000", "-0-2", -3, 0, true, false, -3, null, null, "[-3.0,-3.0]", "-9.99", 0]
--> [7, null, null, null, null, null, null, 0, null, null, null, null, null, null, null, 0]

-- A NaN leaves the frame with its row
SELECT id, var_pop(x) OVER w AS a, sum(x) OVER w AS b, max(x) OVER w AS c FROM VALUES (1, 1D), (2, double('NaN')), (3, 1E300), (4, 2D), (5, 3D) AS t(id, x) WINDOW w AS (ORDER BY id ROWS 1 PRECEDING);
--: ["id int", "a double", "b double", "c double"]
--> [1, 0.0, 1.0, 1.0]
--> [2, "NaN", "NaN", "NaN"]
--> [3, "NaN", "NaN", "NaN"]
--> [4, "Infinity", 1e+300, 1e+300]
--> [5, 0.25, 5.0, 3.0]

-- Filters
SELECT id, first(n) FILTER (WHERE id % 2 = 0) OVER w AS a, last(s, true) FILTER (WHERE b) OVER w AS b, sum(x) FILTER (WHERE b) OVER w AS c, avg(d) FILTER (WHERE id > 1) OVER w AS d, stddev(n) FILTER (WHERE id <> 2) OVER w AS e, collect_list(n) FILTER (WHERE id > 2) OVER w AS f, sort_array(collect_set(s) FILTER (WHERE b) OVER w) AS h, max(x) FILTER (WHERE NOT b) OVER w AS i, any(b) FILTER (WHERE id = 2) OVER w AS j, count(*) FILTER (WHERE b) OVER w AS k FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);
--: ["id int", "a int", "b string", "c double", "d decimal(7,6)", "e double", "f array", "h array", "i double", "j boolean", "k bigint"]
--> [1, 10, "pear", 1.75, "-1.663333", 6.8068592855540455, "[7,-3]", "[\"pear\"]", -2.0, false, 3]
--> [2, 10, "pear", 1.75, "-1.663333", 6.8068592855540455, "[7,-3]", "[\"pear\"]", -2.0, false, 3]
--> [3, 10, "pear", 1.75, "-1.663333", 6.8068592855540455, "[7,-3]", "[\"pear\"]", -2.0, false, 3]
--> [4, 10, "pear", 1.75, "-1.663333", 6.8068592855540455, "[7,-3]", "[\"pear\"]", -2.0, false, 3]
--> [5, 10, "pear", 1.75, "-1.663333", 6.8068592855540455, "[7,-3]", "[\"pear\"]", -2.0, false, 3]
--> [6, 4, "", 4.0, "0.010000", null, "[4]", "[\"\"]", null, null, 1]
--> [7, null, null, null, null, null, "[]", "[]", null, null, 0]
SELECT id, first(n) FILTER (WHERE id % 2 = 0) OVER w AS a, last(s, true) FILTER (WHERE b) OVER w AS b, sum(x) FILTER (WHERE b) OVER w AS c, avg(d) FILTER (WHERE id > 1) OVER w AS d, stddev(n) FILTER (WHERE id <> 2) OVER w AS e, collect_list(n) FILTER (WHERE id > 2) OVER w AS f, sort_array(collect_set(s) FILTER (WHERE b) OVER w) AS h, max(x) FILTER (WHERE NOT b) OVER w AS i, any(b) FILTER (WHERE id = 2) OVER w AS j, count(*) FILTER (WHERE b) OVER w AS k FROM t WINDOW w AS (ORDER BY id);
--: ["id int", "a int", "b string", "c double", "d decimal(7,6)", "e double", "f array", "h array", "i double", "j boolean", "k bigint"]
--> [1, null, "pear", 1.5, null, null, "[]", "[\"pear\"]", null, null, 1]
--> [2, 10, "pear", 1.5, "2.500000", null, "[]", "[\"pear\"]", -2.0, false, 1]
--> [3, 10, "pear", 1.5, "2.500000", 2.1213203435596424, "[7]", "[\"pear\"]", -2.0, false, 1]
--> [4, 10, "pear", 1.75, "2.500000", 2.1213203435596424, "[7]", "[\"pear\"]", -2.0, false, 2]
--> [5, 10, "pear", 1.75, "-1.663333", 6.8068592855540455, "[7,-3]", "[\"pear\"]", -2.0, false, 3]
--> [6, 10, "", 5.75, "-1.245000", 5.5677643628300215, "[7,-3,4]", "[\"\",\"pear\"]", -2.0, false, 4]
--> [7, 10, "", 5.75, "-1.245000", 5.5677643628300215, "[7,-3,4]", "[\"\",\"pear\"]", -2.0, false, 4]
SELECT id, first(n) FILTER (WHERE id % 2 = 0) OVER w AS a, last(s, true) FILTER (WHERE b) OVER w AS b, sum(x) FILTER (WHERE b) OVER w AS c, avg(d) FILTER (WHERE id > 1) OVER w AS d, stddev(n) FILTER (WHERE id <> 2) OVER w AS e, collect_list(n) FILTER (WHERE id > 2) OVER w AS f, sort_array(collect_set(s) FILTER (WHERE b) OVER w) AS h, max(x) FILTER (WHERE NOT b) OVER w AS i, any(b) FILTER (WHERE id = 2) OVER w AS j, count(*) FILTER (WHERE b) OVER w AS k FROM t WINDOW w AS (ORDER BY id ROWS 1 PRECEDING);
--: ["id int", "a int", "b string", "c double", "d decimal(7,6)", "e double", "f array", "h array", "i double", "j boolean", "k bigint"]
--> [1, null, "pear", 1.5, null, null, "[]", "[\"pear\"]", null, null, 1]
--> [2, 10, "pear", 1.5, "2.500000", null, "[]", "[\"pear\"]", -2.0, false, 1]
--> [3, 10, null, null, "2.500000", null, "[7]", "[]", -2.0, false, 0]
--> [4, null, "pear", 0.25, "2.500000", null, "[7]", "[\"pear\"]", null, null, 1]
--> [5, null, "pear", 0.25, "-3.745000", null, "[-3]", "[\"pear\"]", null, null, 2]
--> [6, 4, "", 4.0, "-4.990000", 4.949747468305833, "[-3,4]", "[\"\"]", null, null, 2]
--> [7, 4, "", 4.0, "0.010000", null, "[4]", "[\"\"]", null, null, 1]

-- Wide frames
SELECT sum(a * id) AS a, sum(b * id) AS b, round(sum(c), 3) AS c FROM (SELECT id, sum(x) OVER (ORDER BY id ROWS BETWEEN 300 PRECEDING AND 5 FOLLOWING) AS a, sum(x) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS b, stddev(x) OVER (ORDER BY id ROWS 9 PRECEDING) AS c FROM (SELECT id, double(nullif(id % 13, 5)) AS x FROM range(9000)));
--: ["a double", "b double", "c double"]
--> [69556946957.0, 682184952977.0, 35327.596]
SELECT sum(a) AS a, sum(b) AS b, sum(c) AS c, sum(d) AS d, sum(size(e)) AS e, sum(f) AS f FROM (SELECT lag(x, 3, id) IGNORE NULLS OVER w AS a, lead(x, 2, id) IGNORE NULLS OVER w AS b, last(x, true) OVER w AS c, nth_value(x, 4200) IGNORE NULLS OVER w AS d, collect_set(x) OVER w AS e, lead(x, 5000, -id) OVER w AS f FROM (SELECT id, IF(id % 7 < 3, NULL, id % 5) AS x FROM range(20000)) WINDOW w AS (PARTITION BY id % 2 ORDER BY id));
--: ["a bigint", "b bigint", "c bigint", "d bigint", "e bigint", "f bigint"]
--> [40044, 139971, 39987, 18557, 99950, -149983573]

-- Whole partitions
SELECT id, median(n) OVER w AS a, percentile_disc(0.5) WITHIN GROUP (ORDER BY x) OVER w AS b, listagg(s, ',') WITHIN GROUP (ORDER BY id DESC) OVER w AS c FROM t WINDOW w AS (PARTITION BY g);
--: ["id int", "a double", "b double", "c string"]
--> [1, 8.5, 0.25, "pear,a string of more than twelve bytes,é,pear"]
--> [2, 8.5, 0.25, "pear,a string of more than twelve bytes,é,pear"]
--> [3, 8.5, 0.25, "pear,a string of more than twelve bytes,é,pear"]
--> [4, 8.5, 0.25, "pear,a string of more than twelve bytes,é,pear"]
--> [5, 8.5, 0.25, "pear,a string of more than twelve bytes,é,pear"]
--> [6, 4.0, 4.0, ""]
--> [7, null, null, null]

-- Without ANSI mode
SET spark.sql.ansi.enabled=false;
--: []
SELECT id, sum(9223372036854775800 + id) OVER w AS a, sum(60000000000000000000000000000000000000BD + id) OVER w AS b FROM t WINDOW w AS (ORDER BY id ROWS 1 PRECEDING);
--: ["id int", "a bigint", "b decimal(38,0)"]
--> [1, 9223372036854775801, "60000000000000000000000000000000000001"]
--> [2, -13, null]
--> [3, -11, null]
--> [4, -9, null]
--> [5, -7, null]
--> [6, -5, null]
--> [7, -3, null]

-- Aggregates with an order of their own take only a whole partition.
SELECT median(a) OVER (ORDER BY a) FROM VALUES (1) t(a);
--! INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY a) OVER (ROWS 1 PRECEDING) FROM VALUES (1) t(a);
--! INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY a) OVER (ORDER BY a) FROM VALUES (1) t(a);
--! INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC
SELECT listagg(a) WITHIN GROUP (ORDER BY a) OVER (ORDER BY a) FROM VALUES ('a') t(a);
--! INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC
SELECT median(a) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS middle FROM VALUES (1), (2) t(a);
--: ["middle double"]
--> [1.5]
--> [1.5]
SELECT n, collect_list(a) RESPECT NULLS OVER (ORDER BY n ROWS 1 PRECEDING) AS kept FROM VALUES (1, 1), (2, NULL), (3, NULL) t(n, a);
--: ["n int", "kept array"]
--> [1, "[1]"]
--> [2, "[1,null]"]
--> [3, "[null,null]"]
