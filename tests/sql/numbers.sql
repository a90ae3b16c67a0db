-- Result types.
SELECT typeof(1Y + 1S) a, typeof(1F + 1) b, typeof(1S * 1.5) c, typeof('1' + 1) d, typeof('1' + 1.5) e, typeof(NULL + NULL) f, typeof(NULL / 1.5) g, typeof(NULL & NULL) h, typeof(1e3BD) i;
--: ["a string", "b string", "c string", "d string", "e string", "f string", "g string", "h string", "i string"]
--> ["smallint", "double", "decimal(4,1)", "bigint", "double", "double", "double", "int", "decimal(4,0)"]
SELECT a + b AS s, a - b AS d, a * b AS p, a / b AS q, a % b AS r, pmod(a, b) AS m, a DIV b AS w FROM VALUES (-7.25, 0.3), (12345678901234567890123456.5, 0.0000007), (NULL, 1) t(a, b);
--: ["s decimal(34,7)", "d decimal(34,7)", "p decimal(38,6)", "q decimal(38,6)", "r decimal(17,7)", "m decimal(17,7)", "w bigint"]
--> ["-6.9500000", "-7.5500000", "-2.175000", "-24.166667", "-0.0500000", "0.2500000", -24]
--> ["12345678901234567890123456.5000007", "12345678901234567890123456.4999993", "8641975230864197523.086420", "17636684144620811271604937857142.857143", "0.0000006", "0.0000006", -1352099782404958090]
--> [null, null, null, null, null, null, null]
SELECT pmod(a, b) i, pmod(double(a), b) d, pmod(tinyint(a), tinyint(b)) y, mod(a, b) m, div(a, b) q FROM VALUES (-7, 3), (7, -3), (-100, -101), (NULL, 1) t(a, b);
--: ["i int", "d double", "y tinyint", "m int", "q bigint"]
--> [-100, -100.0, -100, -100, 0]
--> [1, 1.0, 1, 1, -2]
--> [2, 2.0, 2, -1, -2]
--> [null, null, null, null, null]
SELECT pmod(a, 0) FROM VALUES (1) t(a);
--! REMAINDER_BY_ZERO
SELECT abs(a) a, negative(a) n, positive(a) p, signum(a) s, abs(d) ad, -d nd FROM VALUES (-3Y, -0.0D), (127Y, double('nan')), (NULL, NULL) t(a, d);
--: ["a tinyint", "n tinyint", "p tinyint", "s double", "ad double", "nd double"]
--> [127, -127, 127, 1.0, "NaN", "NaN"]
--> [3, 3, -3, -1.0, 0.0, 0.0]
--> [null, null, null, null, null, null]
SELECT abs(a) FROM VALUES (-128Y) t(a);
--! ARITHMETIC_OVERFLOW
SELECT try_add(a, b) s, try_subtract(a, b) d, try_multiply(a, b) p, try_divide(a, b) q, try_mod(a, b) r FROM VALUES (2147483647, 2), (-2147483648, 1), (5, 0), (NULL, 1) t(a, b);
--: ["s int", "d int", "p int", "q double", "r int"]
--> [-2147483647, null, -2147483648, -2147483648.0, 0]
--> [5, 5, 0, null, null]
--> [null, 2147483645, null, 1073741823.5, 1]
--> [null, null, null, null, null]
SELECT try_add(1, 'a') a, try_multiply(1e37BD, 100) b, try_divide(1.5, 0) c, try_add(DATE '2020-01-01', 1) d;
--: ["a bigint", "b decimal(38,0)", "c decimal(7,6)", "d date"]
--> [null, null, null, "2020-01-02"]
SELECT try_divide(1 / 0, 1);
--! DIVIDE_BY_ZERO
-- Rounding.
SELECT round(x, 2) r, bround(x, 2) b, round(x, -1) t, bround(x) w, round(float(x), 2) f, rint(x) i, round(x, 400) k FROM VALUES (2.675D), (2.665D), (-0.001D), (2.5D), (-15D), (1e300), (double('nan')), (NULL) t(x);
--: ["r double", "b double", "t double", "w double", "f float", "i double", "k double"]
--> ["NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN"]
--> [-15.0, -15.0, -20.0, -15.0, -15.0, -15.0, -15.0]
--> [0.0, 0.0, 0.0, 0.0, 0.0, -0.0, -0.001]
--> [1e+300, 1e+300, 1e+300, 1e+300, "Infinity", 1e+300, 1e+300]
--> [2.5, 2.5, 0.0, 2.0, 2.5, 2.0, 2.5]
--> [2.67, 2.66, 0.0, 3.0, 2.66, 3.0, 2.665]
--> [2.68, 2.68, 0.0, 3.0, 2.67, 3.0, 2.675]
--> [null, null, null, null, null, null, null]
SELECT round(x, 1) r, bround(x, 1) b, round(x, -2) t, floor(x) f, ceil(x) c, floor(x, 1) f1, ceiling(x, -1) c1, round(x, -50) z FROM VALUES (1.25), (-1.35), (999.99), (NULL) t(x);
--: ["r decimal(5,1)", "b decimal(5,1)", "t decimal(4,0)", "f decimal(4,0)", "c decimal(4,0)", "f1 decimal(5,1)", "c1 decimal(4,0)", "z decimal(38,0)"]
--> ["-1.4", "-1.4", "0", "-2", "-1", "-1.4", "0", "0"]
--> ["1.3", "1.2", "0", "1", "2", "1.2", "10", "0"]
--> ["1000.0", "1000.0", "1000", "999", "1000", "999.9", "1000", "0"]
--> [null, null, null, null, null, null, null, null]
SELECT round(x, -1) r, bround(x, -1) b, round(x, 2) s, floor(x) f, ceil(x, -2) c FROM VALUES (25), (-35), (NULL) t(x);
--: ["r int", "b int", "s int", "f bigint", "c decimal(11,0)"]
--> [-40, -40, -35, -35, "0"]
--> [30, 20, 25, 25, "100"]
--> [null, null, null, null, null]
SELECT ceil(1.55D, 1) a, floor(1.55F, 1) b, ceil('1.55', 1) c, round(1.5, NULL) d, round('1.55', 1) e, ceil(double('nan')) f, floor(-0.5D) g;
--: ["a decimal(17,1)", "b decimal(9,1)", "c decimal(22,1)", "d decimal(2,0)", "e double", "f bigint", "g bigint"]
--> ["1.6", "1.5", "1.6", null, 1.6, 0, -1]
SELECT round(127Y, -1);
--! ARITHMETIC_OVERFLOW
SELECT floor(x) FROM VALUES (1e19) t(x);
--! ARITHMETIC_OVERFLOW
SELECT round(1.5, x) FROM VALUES (1) t(x);
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
-- Functions of doubles.
SELECT sinh(x) a, cosh(x) b, tanh(x) c, asinh(x) d, acosh(x) e, atanh(x) f, cot(x) g, sec(x) h, csc(x) i, expm1(x) j, log1p(x) k, hypot(x, 4) l, atan2(x, -1) m, log(2, x) n, pow(x, 0.5) o FROM VALUES (0.5D), (-0.0D), (-1D), (30D), (double('inf')), (double('nan')), (NULL) t(x);
--: ["a double", "b double", "c double", "d double", "e double", "f double", "g double", "h double", "i double", "j double", "k double", "l double", "m double", "n double", "o double"]
--> ["Infinity", "Infinity", 1.0, "Infinity", "Infinity", "NaN", "NaN", "NaN", "NaN", "Infinity", "Infinity", "Infinity", 1.5707963267948966, "Infinity", "Infinity"]
--> ["NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN"]
--> [-0.0, 1.0, -0.0, -0.0, "NaN", -0.0, "-Infinity", 1.0, "-Infinity", -0.0, -0.0, 4.0, 3.141592653589793, null, 0.0]
--> [-1.1752011936438014, 1.543080634815244, -0.7615941559557649, -0.881373587019543, "NaN", "-Infinity", -0.6420926159343306, 1.8508157176809255, -1.1883951057781212, -0.6321205588285577, null, 4.123105625617661, -2.356194490192345, null, "NaN"]
--> [0.5210953054937474, 1.1276259652063807, 0.46211715726000974, 0.48121182505960347, "NaN", 0.5493061443340548, 1.830487721712452, 1.139493927324549, 2.085829642933488, 0.6487212707001282, 0.4054651081081644, 4.031128874149275, 2.677945044588987, -1.0, 0.7071067811865476]
--> [5343237290762.231, 5343237290762.231, 1.0, 4.09462222433053, 4.0940666686320855, "NaN", -0.15611995216165922, 6.482921234962678, -1.012113353070178, 10686474581523.463, 3.4339872044851463, 30.265491900843113, 1.604117322673144, 4.906890595608519, 5.477225575051661]
--> [null, null, null, null, null, null, null, null, null, null, null, null, null, null, null]
SELECT e() e, string(exp(1)) x, string(cosh(1)) c, string(log2(8)) l, sqrt('4') s, pow(1, double('inf')) p;
--: ["e double", "x string", "c string", "l string", "s double", "p double"]
--> [2.718281828459045, "2.7182818284590455", "1.543080634815244", "3.0", 2.0, "NaN"]
SELECT sqrt(true);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT factorial(n) f FROM VALUES (0), (20), (21), (-1), (NULL) t(n);
--: ["f bigint"]
--> [1]
--> [2432902008176640000]
--> [null]
--> [null]
--> [null]
SELECT width_bucket(v, 0, 10, 4) up, width_bucket(v, 10, 0, 4) down, width_bucket(v, 1, 1, 4) none, width_bucket(v, 0, 1, 0) zero FROM VALUES (-1), (0), (5.5), (10), (NULL) t(v);
--: ["up bigint", "down bigint", "none bigint", "zero bigint"]
--> [0, 5, null, null]
--> [1, 5, null, null]
--> [3, 2, null, null]
--> [5, 1, null, null]
--> [null, null, null, null]
-- Bits and bases.
SELECT shiftleft(i, n) a, shiftright(i, n) b, shiftrightunsigned(i, n) c, shiftleft(l, n) d, shiftrightunsigned(l, n) e FROM VALUES (-8, -8L, 1), (1, 1L, 33), (5, 5L, -1), (NULL, 1L, NULL) t(i, l, n);
--: ["a int", "b int", "c int", "d bigint", "e bigint"]
--> [-16, -4, 2147483644, -16, 9223372036854775804]
--> [-2147483648, 0, 0, -9223372036854775808, 0]
--> [2, 0, 0, 8589934592, 0]
--> [null, null, null, null, null]
SELECT bit_count(y) a, bit_get(y, 7) b, getbit(y, 0) c, bin(y) d, y ^ 1Y e, shiftleft(y, 2) f FROM VALUES (-1Y), (6Y), (0Y), (NULL) t(y);
--: ["a int", "b tinyint", "c tinyint", "d string", "e tinyint", "f int"]
--> [0, 0, 0, "0", 1, 0]
--> [2, 0, 0, "110", 7, 24]
--> [64, 1, 1, "1111111111111111111111111111111111111111111111111111111111111111", -2, -4]
--> [null, null, null, null, null, null]
SELECT bit_get(1Y, 8);
--! INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE
SELECT bit_count('1');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT conv(s, 16, 10) a, conv(s, 16, -10) b, conv(s, 2, 36) c, conv(s, 1, 10) d FROM VALUES ('ff'), (' -10 '), ('1é1'), ('ffffffffffffffff'), (''), (NULL) t(s);
--: ["a string", "b string", "c string", "d string"]
--> ["1", "1", "1", null]
--> ["18446744073709551600", "-16", "3W5E11264SGSE", null]
--> ["18446744073709551615", "-1", "0", null]
--> ["255", "255", "0", null]
--> [null, null, null, null]
--> [null, null, null, null]
SELECT conv('ffffffffffffffffff', 16, 10);
--! ARITHMETIC_OVERFLOW
-- Seeded random values.
SELECT x, rand(0) a, random(-7L) b, randn(42) c, rand(NULL) d, randstr(5, 1) e, monotonically_increasing_id() f, spark_partition_id() g FROM VALUES (1), (2), (3) t(x);
--: ["x int", "a double", "b double", "c double", "d double", "e string", "f bigint", "g int"]
--> [1, 0.7604953758285915, 0.14773215621571878, 2.384479054241165, 0.7604953758285915, "fYxVf", 0, 0]
--> [2, 0.5234194256885571, 0.0914602266360357, 0.1920934041293524, 0.5234194256885571, "Arnv7", 1, 0]
--> [3, 0.0953472826424725, 0.024990435468302152, 0.7337336533286575, 0.0953472826424725, "iSIv0", 2, 0]
SELECT uniform(0, 100, 0) a, uniform(0Y, 100L, 1) b, uniform(0.55, 100.0, 2) c, uniform(0, 100F, 3) d, uniform(-100, 0, 4) e, randstr(0, 0) g;
--: ["a int", "b bigint", "c decimal(4,1)", "d float", "e int", "g string"]
--> [76, 63, "53.4", 25.738144, -4, ""]
SELECT count(DISTINCT r) n, min(r) >= 0 AND max(r) < 1 AS in_range, count(DISTINCT id) ids FROM (SELECT rand() r, monotonically_increasing_id() id FROM range(20000));
--: ["n bigint", "in_range boolean", "ids bigint"]
--> [20000, true, 20000]
SELECT rand(x) FROM VALUES (1) t(x);
--! SEED_EXPRESSION_IS_UNFOLDABLE
SELECT randstr(-1);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE

-- A change of sign keeps 34 digits.
SELECT -d AS negated, abs(d) AS size FROM VALUES (-1234567890123456789012345678.1234567895), (1234567890123456789012345678.1234565000), (1.5) t(d);
--: ["negated decimal(38,10)", "size decimal(38,10)"]
--> ["-1.5000000000", "1.5000000000"]
--> ["-1234567890123456789012345678.1234560000", "1234567890123456789012345678.1234565000"]
--> ["1234567890123456789012345678.1234570000", "1234567890123456789012345678.1234570000"]
SELECT -d FROM VALUES (99999999999999999999999999999999999999BD) t(d);
--! NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION
