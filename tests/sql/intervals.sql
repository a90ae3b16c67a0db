-- Literals, and the fields of their types.
SELECT string(INTERVAL 1 WEEK) a, string(INTERVAL 1 DAY -2 MINUTES) b, string(INTERVAL 5 MILLISECONDS) c, string(INTERVAL '1 year 1 month') d, string(INTERVAL '-1.1234567' SECOND) e, string(INTERVAL '25:01' HOUR TO MINUTE) f, string(INTERVAL -'1 2' DAY TO HOUR) g, string(INTERVAL '100:01.5' MINUTE TO SECOND) h, string(INTERVAL '-1-11' YEAR TO MONTH) i;
--: ["a string", "b string", "c string", "d string", "e string", "f string", "g string", "h string", "i string"]
--> ["INTERVAL '7' DAY", "INTERVAL '0 23:58' DAY TO MINUTE", "INTERVAL '00.005' SECOND", "INTERVAL '1-1' YEAR TO MONTH", "INTERVAL '-01.123456' SECOND", "INTERVAL '25:01' HOUR TO MINUTE", "INTERVAL '-1 02' DAY TO HOUR", "INTERVAL '100:01.5' MINUTE TO SECOND", "INTERVAL '-1-11' YEAR TO MONTH"]
SELECT INTERVAL '1 month 1 day';
--! _LEGACY_ERROR_TEMP_0029
SELECT INTERVAL '1.5' DAY;
--! INVALID_INTERVAL_FORMAT.INVALID_FRACTION
SELECT INTERVAL '1 24' DAY TO HOUR;
--! _LEGACY_ERROR_TEMP_0063
SELECT typeof(INTERVAL 1 HOUR + INTERVAL 1 SECOND) a, typeof(-INTERVAL 1 YEAR) b, typeof(INTERVAL 1 DAY * 2) c, typeof(coalesce(NULL, INTERVAL 1 DAY, INTERVAL 1 MINUTE)) d, typeof(if(true, INTERVAL 1 MONTH, INTERVAL 1 YEAR)) e, typeof(DATE '2020-01-01' - NULL) f, typeof(DATE '2020-01-01' + NULL) g, typeof(make_interval()) h;
--: ["a string", "b string", "c string", "d string", "e string", "f string", "g string", "h string"]
--> ["interval hour to second", "interval year", "interval day to second", "interval day to minute", "interval year to month", "interval day", "timestamp", "interval"]
-- Casts.
SELECT string(i) s, int(i) n, CAST(i AS DECIMAL(10,2)) d, try_cast(i AS TINYINT) y, string(abs(i)) a, sign(i) g FROM VALUES (INTERVAL 10 DAYS), (INTERVAL -90 MINUTES), (NULL) t(i);
--: ["s string", "n int", "d decimal(10,2)", "y tinyint", "a string", "g double"]
--> ["INTERVAL '-0 01:30' DAY TO MINUTE", -90, "-90.00", -90, "INTERVAL '0 01:30' DAY TO MINUTE", -1.0]
--> ["INTERVAL '10 00:00' DAY TO MINUTE", 14400, "14400.00", null, "INTERVAL '10 00:00' DAY TO MINUTE", 1.0]
--> [null, null, null, null, null, null]
SELECT try_cast(s AS INTERVAL DAY TO SECOND) d, try_cast(s AS INTERVAL YEAR TO MONTH) y FROM VALUES (' -1 2:3:4.5 '), ('+1-2'), ('interval -\'1-2\' year to month'), ('INTERVAL \'1\' DAY'), ('1-12'), (''), (NULL) t(s);
--: ["d string", "y string"]
--> ["-1 02:03:04.500000000", null]
--> [null, "-1-2"]
--> [null, "1-2"]
--> [null, null]
--> [null, null]
--> [null, null]
--> [null, null]
SELECT CAST(1.5 AS INTERVAL DAY TO SECOND) a, CAST(14 AS INTERVAL YEAR TO MONTH) b, CAST(INTERVAL 1.5 SECONDS AS DECIMAL(3,2)) c, try_cast(10000000000 AS INTERVAL YEAR TO MONTH) d;
--: ["a string", "b string", "c decimal(3,2)", "d string"]
--> ["0 00:00:01.500000000", "1-2", "1.50", null]
SELECT CAST('1 day' AS INTERVAL DAY TO SECOND);
--! INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING_WITH_NOTICE
SELECT double(INTERVAL 1 DAY);
--! DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION
-- Arithmetic.
SELECT i * n a, i / n b, i * double(n) c, i * '2' d, i DIV INTERVAL 5 MONTHS e, try_divide(i, n - 2) f, i > INTERVAL 1 YEAR g FROM VALUES (INTERVAL 13 MONTHS, 2), (INTERVAL -1 YEAR, 0.5), (NULL, 1) t(i, n);
--: ["a string", "b string", "c string", "d string", "e bigint", "f string", "g boolean"]
--> ["-0-6", "-2-0", "-0-6", "-2-0", -2, "0-8", false]
--> ["2-2", "0-7", "2-2", "2-2", 2, null, true]
--> [null, null, null, null, null, null, null]
SELECT INTERVAL 1 DAY * double('nan');
--! ArithmeticException
SELECT INTERVAL 1 DAY / INTERVAL 1 HOUR;
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT INTERVAL 1 DAY = '1';
--! DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES
SELECT '2020-01-01' + INTERVAL 1 DAY a, '2020-01-01' - DATE '2019-01-01' b, TIMESTAMP '2020-01-01' - '2019-12-31 12:00:00' c, NULL - INTERVAL 1 DAY d, width_bucket(INTERVAL 1 DAY, INTERVAL 0 DAY, INTERVAL 10 DAY, 10) e;
--: ["a string", "b string", "c string", "d string", "e bigint"]
--> ["2020-01-02 00:00:00", "365 00:00:00.000000000", "0 12:00:00.000000000", null, 2]
-- Made from numbers.
SELECT make_dt_interval(n, 1, 2, 3.5) d, make_ym_interval(n, 2) y, string(make_interval(n, 1, 1, 1, 1, 1, 1.5)) c FROM VALUES (1), (-3), (NULL) t(n);
--: ["d string", "y string", "c string"]
--> ["-2 22:57:56.500000000", "-2-10", "-2 years -11 months 8 days 1 hours 1 minutes 1.5 seconds"]
--> ["1 01:02:03.500000000", "1-2", "1 years 1 months 8 days 1 hours 1 minutes 1.5 seconds"]
--> [null, null, null]
SELECT make_dt_interval() a, make_ym_interval('1') b, try_make_interval(2147483647) c;
--: ["a string", "b string", "c string"]
--> ["0 00:00:00.000000000", "1-0", null]
SELECT make_ym_interval(2147483647);
--! INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION
SELECT string(i * 1.5) a, string(i / 2) b, string(-i) c, string(i + i) d, DATE '2020-01-31' + i e FROM VALUES (make_interval(1, 1, 0, 1)), (NULL) t(i);
--: ["a string", "b string", "c string", "d string", "e date"]
--> ["1 years 7 months 1 days 12 hours", "6 months 12 hours", "-1 years -1 months -1 days", "2 years 2 months 2 days", "2021-03-01"]
--> [null, null, null, null, null]
SELECT DATE '2020-01-01' + make_interval(0, 0, 0, 0, 1);
--! INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION
SELECT make_interval(1) = make_interval(1);
--! DATATYPE_MISMATCH.INVALID_ORDERING_TYPE
-- A day moves the calendar, and an hour the instant.
SET TIME ZONE 'America/Los_Angeles';
--: []
SELECT t + make_interval(0, 0, 0, 1) a, t + make_interval(0, 0, 0, 0, 24) b, t - make_interval(0, 1, 0, 0, 1) c, CAST(t AS TIMESTAMP_NTZ) + make_interval(0, 0, 0, 0, 24) d, try_add(date(t), make_interval(0, 0, 0, 0, 1)) e FROM VALUES (TIMESTAMP '2020-03-07 12:00:00'), (NULL) t(t);
--: ["a timestamp", "b timestamp", "c timestamp", "d timestamp", "e date"]
--> ["2020-03-08 12:00:00", "2020-03-08 13:00:00", "2020-02-07 11:00:00", "2020-03-08 12:00:00", null]
--> [null, null, null, null, null]
SELECT TIMESTAMP_NTZ '2020-03-08 02:30:00' - TIMESTAMP '2020-03-07 02:30:00' a, try_multiply(INTERVAL 1 DAY, 'x') b;
--: ["a string", "b string"]
--> ["1 00:00:00.000000000", null]
