SELECT * FROM VALUES
  (true, -128Y, 32767S, -2147483648, 9223372036854775807L, 1.1F, -2.5E-10D, -12345678901234567890.0123456789,
   'é日😀', X'00FF80', DATE '2024-02-29', TIMESTAMP '1969-12-31 23:59:59.123456', TIMESTAMP_NTZ '2024-01-02 03:04:05',
   INTERVAL '-1-2' YEAR TO MONTH, INTERVAL '1 02:03:04.5' DAY TO SECOND,
   array(1, NULL), map(1, 'a"b'), named_struct('a', 1, 'B', array('x')), NULL),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
AS t(a_boolean, a_tinyint, a_smallint, an_int, a_bigint, a_float, a_double, a_decimal,
     a_string, a_binary, a_date, a_timestamp, a_timestamp_ntz,
     a_year_month, a_day_time,
     an_array, a_map, a_struct, a_void)
ORDER BY a_boolean NULLS LAST
