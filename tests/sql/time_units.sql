-- Adding and counting units, across a change of the clocks.
SET spark.sql.session.timeZone=America/Los_Angeles;
--: []
SELECT timestampadd(MICROSECOND, n, t) AS a, timestampadd(MILLISECOND, n, t) AS b, timestampadd(SECOND, n, t) AS c, timestampadd(MINUTE, n, t) AS d,
  timestampadd(HOUR, n, t) AS e, dateadd(DAY, n, t) AS f, date_add(DAYOFYEAR, n, t) AS g, timestampadd(WEEK, n, t) AS h, timestampadd(MONTH, n, t) AS i,
  timestampadd(QUARTER, n, t) AS j, timestampadd(YEAR, n, t) AS k, timestampadd(HOUR, n, CAST(t AS TIMESTAMP_NTZ)) AS l
FROM VALUES (24, TIMESTAMP '2024-03-10 00:00:00'), (1, TIMESTAMP '2024-03-09 02:30:00'), (-1, TIMESTAMP '2024-03-31 00:00:00'), (NULL, NULL) t(n, t);
--: ["a timestamp", "b timestamp", "c timestamp", "d timestamp", "e timestamp", "f timestamp", "g timestamp", "h timestamp", "i timestamp", "j timestamp", "k timestamp", "l timestamp"]
--> ["2024-03-09 02:30:00.000001", "2024-03-09 02:30:00.001", "2024-03-09 02:30:01", "2024-03-09 02:31:00", "2024-03-09 03:30:00", "2024-03-10 03:30:00", "2024-03-10 03:30:00", "2024-03-16 02:30:00", "2024-04-09 02:30:00", "2024-06-09 02:30:00", "2025-03-09 03:30:00", "2024-03-09 03:30:00"]
--> ["2024-03-10 00:00:00.000024", "2024-03-10 00:00:00.024", "2024-03-10 00:00:24", "2024-03-10 00:24:00", "2024-03-11 01:00:00", "2024-04-03 00:00:00", "2024-04-03 00:00:00", "2024-08-25 00:00:00", "2026-03-10 00:00:00", "2030-03-10 00:00:00", "2048-03-10 00:00:00", "2024-03-11 00:00:00"]
--> ["2024-03-30 23:59:59.999999", "2024-03-30 23:59:59.999", "2024-03-30 23:59:59", "2024-03-30 23:59:00", "2024-03-30 23:00:00", "2024-03-30 00:00:00", "2024-03-30 00:00:00", "2024-03-24 00:00:00", "2024-02-29 00:00:00", "2023-12-31 00:00:00", "2023-03-31 00:00:00", "2024-03-30 23:00:00"]
--> [null, null, null, null, null, null, null, null, null, null, null, null]
SELECT timestampdiff(MICROSECOND, a, b) AS a, timestampdiff(SECOND, a, b) AS b, timediff(HOUR, a, b) AS c, datediff(DAY, a, b) AS d,
  date_diff(WEEK, a, b) AS e, timestampdiff(MONTH, a, b) AS f, timestampdiff(MONTH, b, a) AS g, timestampdiff(QUARTER, a, b) AS h, timestampdiff(YEAR, a, b) AS i
FROM VALUES ('2024-03-10 00:30:00', '2024-03-10 05:30:00'), ('2024-01-31', '2024-02-29'), ('2023-01-15 10:00:00', '2024-01-15 09:59:59'),
  ('2024-03-01 10:00:00', '2020-02-29 11:00:00'), ('2024-01-31 10:00:00', '2024-03-01 09:00:00'), (NULL, '2024-01-01') t(a, b);
--: ["a bigint", "b bigint", "c bigint", "d bigint", "e bigint", "f bigint", "g bigint", "h bigint", "i bigint"]
--> [-126313200000000, -126313200, -35087, -1461, -208, -48, 48, -16, -4]
--> [18000000000, 18000, 5, 0, 0, 0, 0, 0, 0]
--> [2505600000000, 2505600, 696, 29, 4, 0, 0, 0, 0]
--> [2588400000000, 2588400, 719, 29, 4, 0, -1, 0, 0]
--> [31535999000000, 31535999, 8759, 364, 52, 11, -11, 3, 0]
--> [null, null, null, null, null, null, null, null, null]
SELECT timestampadd(DAY, 1, DATE '2024-01-01') AS a, timestampadd(SECOND, 3000000000, '2020-01-01') AS b, timestampadd(DAY, '1', NULL) AS c;
--: ["a timestamp", "b timestamp", "c timestamp"]
--> ["2024-01-02 00:00:00", "2115-01-25 05:20:00", null]
SELECT timestampadd(YEAR, 300000, TIMESTAMP '2024-01-01 00:00:00');
--! DATETIME_OVERFLOW
SELECT timestampdiff(DAYOFYEAR, DATE '2024-01-01', DATE '2024-01-02');
--! INVALID_PARAMETER_VALUE.DATETIME_UNIT
