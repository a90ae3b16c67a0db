-- Fields.
SELECT d, year(d) AS y, quarter(d) AS q, month(d) AS m, day(d) AS dd, dayofyear(d) AS doy, weekofyear(d) AS w, dayofweek(d) AS dow,
  weekday(d) AS wd, dayname(d) AS dn, monthname(d) AS mn, extract(YEAROFWEEK FROM d) AS yw, datepart('dow_iso', d) AS iso, last_day(d) AS l,
  unix_date(d) AS u
FROM VALUES (DATE '2024-02-29'), (DATE '2021-01-03'), (DATE '2024-12-30'), (DATE '1900-02-01'), (DATE '0001-01-01'), (NULL) t(d);
--: ["d date", "y int", "q int", "m int", "dd int", "doy int", "w int", "dow int", "wd int", "dn string", "mn string", "yw int", "iso int", "l date", "u int"]
--> ["0001-01-01", 1, 1, 1, 1, 1, 1, 2, 0, "Mon", "Jan", 1, 1, "0001-01-31", -719162]
--> ["1900-02-01", 1900, 1, 2, 1, 32, 5, 5, 3, "Thu", "Feb", 1900, 4, "1900-02-28", -25536]
--> ["2021-01-03", 2021, 1, 1, 3, 3, 53, 1, 6, "Sun", "Jan", 2020, 7, "2021-01-31", 18630]
--> ["2024-02-29", 2024, 1, 2, 29, 60, 9, 5, 3, "Thu", "Feb", 2024, 4, "2024-02-29", 19782]
--> ["2024-12-30", 2024, 4, 12, 30, 365, 1, 2, 0, "Mon", "Dec", 2025, 1, "2024-12-31", 20087]
--> [null, null, null, null, null, null, null, null, null, null, null, null, null, null, null]
SELECT year(make_date(-1000000, 1, 1)) AS a, month(date_from_unix_date(2147483647)) AS b, dayname('2024-03-05 10:00') AS c, weekday(NULL) AS d,
  date_part(NULL, DATE '2024-01-01') AS e, extract(DAY FROM INTERVAL '3 4' DAY TO HOUR) AS f, curdate() = current_date() AS g,
  localtimestamp() = CAST(now() AS TIMESTAMP_NTZ) AS h, date_from_unix_date('3') AS i;
--: ["a int", "b int", "c string", "d int", "e double", "f int", "g boolean", "h boolean", "i date"]
--> [-1000000, 7, "Tue", null, null, 3, true, true, "1970-01-04"]
SELECT hour(t) AS h, minute(t) AS m, second(t) AS s, extract(SECOND FROM t) AS f, unix_seconds(t) AS a, unix_millis(t) AS b, unix_micros(t) AS c
FROM VALUES (TIMESTAMP '1969-12-31 23:59:59.999999'), (TIMESTAMP '2024-03-05 14:07:09.5'), (NULL) t(t);
--: ["h int", "m int", "s int", "f decimal(8,6)", "a bigint", "b bigint", "c bigint"]
--> [14, 7, 9, "9.500000", 1709647629, 1709647629500, 1709647629500000]
--> [23, 59, 59, "59.999999", -1, -1, -1]
--> [null, null, null, null, null, null, null]
SELECT date_part('epoch', DATE '2024-01-01');
--! INVALID_EXTRACT_FIELD
SELECT unix_date('2024-01-01');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT unix_seconds(DATE '2024-01-01');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Numbers to times.
SELECT timestamp_seconds(i) AS a, timestamp_seconds(d) AS b, timestamp_seconds(f) AS c, timestamp_seconds(n) AS d, timestamp_millis(i) AS e,
  timestamp_micros(i) AS f
FROM VALUES (1, 1.1234567D, 1.1F, 1.1234560), (-1, double('NaN'), float('Inf'), -0.5), (NULL, NULL, NULL, NULL) t(i, d, f, n);
--: ["a timestamp", "b timestamp", "c timestamp", "d timestamp", "e timestamp", "f timestamp"]
--> ["1969-12-31 23:59:59", null, null, "1969-12-31 23:59:59.5", "1969-12-31 23:59:59.999", "1969-12-31 23:59:59.999999"]
--> ["1970-01-01 00:00:01", "1970-01-01 00:00:01.123456", "1970-01-01 00:00:01.1", "1970-01-01 00:00:01.123456", "1970-01-01 00:00:00.001", "1970-01-01 00:00:00.000001"]
--> [null, null, null, null, null, null]
SELECT timestamp_seconds(1.1234567);
--! ArithmeticException
SELECT timestamp_seconds('1');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT timestamp_millis(1.0);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT timestamp_seconds(9223372036855);
--! DATETIME_OVERFLOW
SELECT try_make_timestamp(y, m, d, h, 0, s) AS a, try_make_timestamp_ltz(y, m, d, h, 0, s, 'CET') AS b, try_make_timestamp_ntz(y, m, d, h, 59, s) AS c
FROM VALUES (2024, 2, 29, 23, 60), (2024, 2, 30, 0, 0), (2024, 1, 1, 24, 0), (2024, 1, 1, 0, 60.5), (2024, 1, 1, 0, -0.5),
  (2024, 3, 31, 2, 1.1234567), (NULL, 1, 1, 0, 0) t(y, m, d, h, s);
--: ["a timestamp", "b timestamp", "c timestamp"]
--> ["2024-02-29 23:01:00", "2024-02-29 22:01:00", "2024-03-01 00:00:00"]
--> ["2024-03-31 02:00:01.123457", "2024-03-31 01:00:01.123457", "2024-03-31 02:59:01.123457"]
--> [null, null, null]
--> [null, null, null]
--> [null, null, null]
--> [null, null, null]
--> [null, null, null]
SELECT make_timestamp('2020', 1.9, 1, 1, 1, '3.5', 'PST') AS a, make_timestamp(DATE '2020-01-01') AS b, make_timestamp_ntz(1, 1, 1, 0, 0, 0) AS c;
--: ["a timestamp", "b timestamp", "c timestamp"]
--> ["2020-01-01 09:01:03.5", "2020-01-01 00:00:00", "0001-01-01 00:00:00"]
SELECT make_timestamp(2024, 13, 1, 0, 0, 0);
--! DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION
SELECT try_make_timestamp(2024, 1, 1, 0, 0, 0, 'Mars');
--! INVALID_TIMEZONE
SELECT make_date(2023, 2, 29);
--! DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION

-- Arithmetic.
SELECT date_add(d, n) AS a, dateadd(d, n) AS b, date_sub(d, n) AS c, add_months(d, n) AS d, datediff(d, '2024-01-01') AS e, next_day(d, w) AS f
FROM VALUES (DATE '2024-01-31', 1, 'we'), (DATE '1969-03-31', -13, 'SUNDAY'), (DATE '2024-02-29', 12, 'Fri'), (NULL, 1, NULL) t(d, n, w);
--: ["a date", "b date", "c date", "d date", "e int", "f date"]
--> ["1969-03-18", "1969-03-18", "1969-04-13", "1968-02-29", -19999, "1969-04-06"]
--> ["2024-02-01", "2024-02-01", "2024-01-30", "2024-02-29", 30, "2024-02-07"]
--> ["2024-03-12", "2024-03-12", "2024-02-17", "2025-02-28", 59, "2024-03-01"]
--> [null, null, null, null, null, null]
SELECT unix_date(date_add(DATE '2024-01-01', 2147483647)) AS a;
--: ["a int"]
--> [-2147463926]
SELECT date_add(DATE '2024-01-01', 1L);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT next_day(DATE '2024-01-01', 'Mond');
--! ILLEGAL_DAY_OF_WEEK
SELECT months_between(a, b) AS a, months_between(b, a, false) AS b FROM VALUES ('2024-03-31', '2024-02-29'), ('2024-03-15 10:00:00', '2023-01-15'),
  ('1997-02-28 10:30:00.9', '1996-10-30'), ('2024-01-01', '2024-01-02 00:00:01'), (NULL, '2024-01-01') t(a, b);
--: ["a double", "b double"]
--> [-0.03225844, 0.03225843787335723]
--> [1.0, -1.0]
--> [14.0, -14.0]
--> [3.94959677, -3.9495967741935485]
--> [null, null]
SELECT u, trunc(DATE '2024-08-15', u) AS a, date_trunc(u, TIMESTAMP '1969-08-15 14:07:09.123456') AS b FROM VALUES ('year'), ('YYYY'), ('yy'),
  ('quarter'), ('MM'), ('mon'), ('month'), ('week'), ('day'), ('dd'), ('hour'), ('minute'), ('second'), ('millisecond'), ('microsecond'), ('x'), (NULL) t(u);
--: ["u string", "a date", "b timestamp"]
--> ["MM", "2024-08-01", "1969-08-01 00:00:00"]
--> ["YYYY", "2024-01-01", "1969-01-01 00:00:00"]
--> ["day", null, "1969-08-15 00:00:00"]
--> ["dd", null, "1969-08-15 00:00:00"]
--> ["hour", null, "1969-08-15 14:00:00"]
--> ["microsecond", null, "1969-08-15 14:07:09.123456"]
--> ["millisecond", null, "1969-08-15 14:07:09.123"]
--> ["minute", null, "1969-08-15 14:07:00"]
--> ["mon", "2024-08-01", "1969-08-01 00:00:00"]
--> ["month", "2024-08-01", "1969-08-01 00:00:00"]
--> ["quarter", "2024-07-01", "1969-07-01 00:00:00"]
--> ["second", null, "1969-08-15 14:07:09"]
--> ["week", "2024-08-12", "1969-08-11 00:00:00"]
--> ["x", null, null]
--> ["year", "2024-01-01", "1969-01-01 00:00:00"]
--> ["yy", "2024-01-01", "1969-01-01 00:00:00"]
--> [null, null, null]

-- Time zones.
SELECT z, from_utc_timestamp('2024-07-01 12:00:00', z) AS a, to_utc_timestamp('2024-03-31 02:30:00', z) AS b,
  convert_timezone(z, 'Asia/Tokyo', TIMESTAMP_NTZ '2024-10-27 02:30:00') AS c
FROM VALUES ('Europe/Berlin'), ('PST'), ('EST'), ('UTC'), ('Z'), ('GMT+8'), ('UTC-3:30'), ('+1'), ('+0530'), ('-01:02:03'), ('+1:5'), ('UT+1'),
  ('Etc/GMT+5'), ('GMT0'), ('EST5EDT'), (NULL) t(z);
--: ["z string", "a timestamp", "b timestamp", "c timestamp"]
--> ["+0530", "2024-07-01 17:30:00", "2024-03-30 21:00:00", "2024-10-27 06:00:00"]
--> ["+1", "2024-07-01 13:00:00", "2024-03-31 01:30:00", "2024-10-27 10:30:00"]
--> ["+1:5", "2024-07-01 13:05:00", "2024-03-31 01:25:00", "2024-10-27 10:25:00"]
--> ["-01:02:03", "2024-07-01 10:57:57", "2024-03-31 03:32:03", "2024-10-27 12:32:03"]
--> ["EST", "2024-07-01 07:00:00", "2024-03-31 07:30:00", "2024-10-27 16:30:00"]
--> ["EST5EDT", "2024-07-01 08:00:00", "2024-03-31 06:30:00", "2024-10-27 15:30:00"]
--> ["Etc/GMT+5", "2024-07-01 07:00:00", "2024-03-31 07:30:00", "2024-10-27 16:30:00"]
--> ["Europe/Berlin", "2024-07-01 14:00:00", "2024-03-31 01:30:00", "2024-10-27 09:30:00"]
--> ["GMT+8", "2024-07-01 20:00:00", "2024-03-30 18:30:00", "2024-10-27 03:30:00"]
--> ["GMT0", "2024-07-01 12:00:00", "2024-03-31 02:30:00", "2024-10-27 11:30:00"]
--> ["PST", "2024-07-01 05:00:00", "2024-03-31 09:30:00", "2024-10-27 18:30:00"]
--> ["UT+1", "2024-07-01 13:00:00", "2024-03-31 01:30:00", "2024-10-27 10:30:00"]
--> ["UTC", "2024-07-01 12:00:00", "2024-03-31 02:30:00", "2024-10-27 11:30:00"]
--> ["UTC-3:30", "2024-07-01 08:30:00", "2024-03-31 06:00:00", "2024-10-27 15:00:00"]
--> ["Z", "2024-07-01 12:00:00", "2024-03-31 02:30:00", "2024-10-27 11:30:00"]
--> [null, null, null, null]
SELECT t, from_utc_timestamp(t, 'America/New_York') AS a, from_utc_timestamp(t, 'Australia/Sydney') AS b, to_utc_timestamp(t, 'Europe/Berlin') AS c,
  from_utc_timestamp(t, 'Africa/Casablanca') AS d
FROM VALUES ('2100-03-14 06:59:59'), ('2100-03-14 07:00:00'), ('2100-01-15'), ('2400-02-29'), ('2400-10-29 02:30:00'), ('2400-10-29 03:00:00'),
  ('9999-07-01'), ('9999-11-07 05:59:59'), ('9999-11-07 06:00:00'), ('1800-01-01'), ('1945-07-01') t(t);
--: ["t string", "a timestamp", "b timestamp", "c timestamp", "d timestamp"]
--> ["1800-01-01", "1799-12-31 19:03:58", "1800-01-01 10:04:52", "1799-12-31 23:06:32", "1799-12-31 23:29:40"]
--> ["1945-07-01", "1945-06-30 20:00:00", "1945-07-01 10:00:00", "1945-06-30 21:00:00", "1945-07-01 01:00:00"]
--> ["2100-01-15", "2100-01-14 19:00:00", "2100-01-15 11:00:00", "2100-01-14 23:00:00", "2100-01-15 01:00:00"]
--> ["2100-03-14 06:59:59", "2100-03-14 01:59:59", "2100-03-14 17:59:59", "2100-03-14 05:59:59", "2100-03-14 07:59:59"]
--> ["2100-03-14 07:00:00", "2100-03-14 03:00:00", "2100-03-14 18:00:00", "2100-03-14 06:00:00", "2100-03-14 08:00:00"]
--> ["2400-02-29", "2400-02-28 19:00:00", "2400-02-29 11:00:00", "2400-02-28 23:00:00", "2400-02-29 01:00:00"]
--> ["2400-10-29 02:30:00", "2400-10-28 22:30:00", "2400-10-29 13:30:00", "2400-10-29 00:30:00", "2400-10-29 03:30:00"]
--> ["2400-10-29 03:00:00", "2400-10-28 23:00:00", "2400-10-29 14:00:00", "2400-10-29 02:00:00", "2400-10-29 04:00:00"]
--> ["9999-07-01", "9999-06-30 20:00:00", "9999-07-01 10:00:00", "9999-06-30 22:00:00", "9999-07-01 01:00:00"]
--> ["9999-11-07 05:59:59", "9999-11-07 01:59:59", "9999-11-07 16:59:59", "9999-11-07 04:59:59", "9999-11-07 06:59:59"]
--> ["9999-11-07 06:00:00", "9999-11-07 01:00:00", "9999-11-07 17:00:00", "9999-11-07 05:00:00", "9999-11-07 07:00:00"]
SELECT from_utc_timestamp('2024-01-01', 'europe/berlin');
--! INVALID_TIMEZONE
SELECT from_utc_timestamp('2024-01-01', '+19:00');
--! INVALID_TIMEZONE
SET spark.sql.session.timeZone=America/Los_Angeles;
--: []
SELECT hour(TIMESTAMP_NTZ '2024-03-10 02:30:00') AS a, hour('2024-03-10 02:30:00') AS b, hour(TIMESTAMP '2300-07-01 12:00:00Z') AS c,
  convert_timezone('UTC', '2020-01-01 00:00:00') AS d, from_utc_timestamp(DATE '2020-01-01', '+8') AS e, make_timestamp(2024, 3, 10, 2, 30, 0) AS f,
  months_between('2024-03-10 12:00:00', '2024-01-01') AS g, unix_seconds(date_trunc('hour', TIMESTAMP '2024-11-03 09:30:00Z')) AS h,
  unix_seconds(TIMESTAMP_NTZ '1970-01-01 00:00:00') AS i, TIMESTAMP '2300-07-01 12:00:00Z' AS j;
--: ["a int", "b int", "c int", "d timestamp", "e timestamp", "f timestamp", "g double", "h bigint", "i bigint", "j timestamp"]
--> [2, 3, 5, "2020-01-01 08:00:00", "2020-01-01 08:00:00", "2024-03-10 03:30:00", 2.30510753, 1730624400, 0, "2300-07-01 05:00:00"]

-- Without ANSI mode.
SET spark.sql.ansi.enabled=false;
--: []
SELECT make_date(2023, 2, d) AS a, make_timestamp(2023, 2, d, 0, 0, 0) AS b, next_day(DATE '2024-01-01', 'x') AS c FROM VALUES (28), (29) t(d);
--: ["a date", "b timestamp", "c date"]
--> ["2023-02-28", "2023-02-28 00:00:00", null]
--> [null, null, null]
SELECT unix_date(date_add(DATE '2024-01-01', 2147483647)) AS a;
--: ["a int"]
--> [-2147463926]
SELECT date_add('2024-01-01', '1') AS a, to_date('x') AS b, year('x') AS c, from_unixtime('x') AS d;
--: ["a date", "b date", "c int", "d string"]
--> ["2024-01-02", null, null, null]
SELECT date_add('2024-01-01', '1.5');
--! SECOND_FUNCTION_ARGUMENT_NOT_INTEGER
SELECT date_add('2024-01-01', s) FROM VALUES ('1') t(s);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
