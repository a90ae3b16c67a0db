-- Writing.
SELECT p, date_format(TIMESTAMP '2024-03-05 14:07:09.012345', p) AS a, date_format(TIMESTAMP '0033-12-31 00:00:00', p) AS b,
  date_format(make_timestamp(-44, 9, 15, 12, 0, 0), p) AS c, date_format(make_timestamp(12345, 6, 1, 23, 59, 59.999999), p) AS d
FROM VALUES ('y yy yyy yyyy yyyyy yyyyyy'), ('G GGGG y yy yyyy'), ('M MM MMM MMMM L LL LLL LLLL'), ('d dd D DD DDD F g'),
  ('Q QQ QQQ QQQQ q qq qqq qqqq'), ('E EE EEE EEEE'), ('a h hh K KK k kk H HH'), ('m mm s ss S SS SSS SSSSSS SSSSSSSSS'),
  ('VV z zzzz O OOOO'), ('X XX XXX XXXX XXXXX x xx xxx xxxx xxxxx Z ZZ ZZZ ZZZZ ZZZZZ'), ("yyyy-MM-dd'T'HH:mm"),
  ("h 'o''clock' '' 'G'"), ('yyyy[-MM[-dd]][ HH'), ('yyyy年M月d日'), (''), (NULL) t(p);
--: ["p string", "a string", "b string", "c string", "d string"]
--> ["h 'o''clock' '' 'G'", "2 o'clock ' G", "12 o'clock ' G", "12 o'clock ' G", "11 o'clock ' G"]
--> ["yyyy-MM-dd'T'HH:mm", "2024-03-05T14:07", "0033-12-31T00:00", "-0044-09-15T12:00", "+12345-06-01T23:59"]
--> ["", "", "", "", ""]
--> ["E EE EEE EEEE", "Tue Tue Tue Tuesday", "Sat Sat Sat Saturday", "Sat Sat Sat Saturday", "Fri Fri Fri Friday"]
--> ["G GGGG y yy yyyy", "AD Anno Domini 2024 24 2024", "AD Anno Domini 33 33 0033", "BC Before Christ 45 45 0045", "AD Anno Domini 12345 45 +12345"]
--> ["M MM MMM MMMM L LL LLL LLLL", "3 03 Mar March 3 03 Mar March", "12 12 Dec December 12 12 Dec December", "9 09 Sep September 9 09 Sep September", "6 06 Jun June 6 06 Jun June"]
--> ["Q QQ QQQ QQQQ q qq qqq qqqq", "1 01 Q1 1st quarter 1 01 Q1 1st quarter", "4 04 Q4 4th quarter 4 04 Q4 4th quarter", "3 03 Q3 3rd quarter 3 03 Q3 3rd quarter", "2 02 Q2 2nd quarter 2 02 Q2 2nd quarter"]
--> ["VV z zzzz O OOOO", "UTC UTC Coordinated Universal Time GMT GMT", "UTC UTC Coordinated Universal Time GMT GMT", "UTC UTC Coordinated Universal Time GMT GMT", "UTC UTC Coordinated Universal Time GMT GMT"]
--> ["X XX XXX XXXX XXXXX x xx xxx xxxx xxxxx Z ZZ ZZZ ZZZZ ZZZZZ", "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00 +0000 +0000 +0000 GMT Z", "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00 +0000 +0000 +0000 GMT Z", "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00 +0000 +0000 +0000 GMT Z", "Z Z Z Z Z +00 +0000 +00:00 +0000 +00:00 +0000 +0000 +0000 GMT Z"]
--> ["a h hh K KK k kk H HH", "PM 2 02 2 02 14 14 14 14", "AM 12 12 0 00 24 24 0 00", "PM 12 12 0 00 12 12 12 12", "PM 11 11 11 11 23 23 23 23"]
--> ["d dd D DD DDD F g", "5 05 65 65 065 5 60374", "31 31 365 365 365 3 -666523", "15 15 259 259 259 1 -694754", "1 01 152 152 152 1 3830129"]
--> ["m mm s ss S SS SSS SSSSSS SSSSSSSSS", "7 07 9 09 0 01 012 012345 012345000", "0 00 0 00 0 00 000 000000 000000000", "0 00 0 00 0 00 000 000000 000000000", "59 59 59 59 9 99 999 999999 999999000"]
--> ["y yy yyy yyyy yyyyy yyyyyy", "2024 24 2024 2024 02024 002024", "33 33 033 0033 00033 000033", "-44 44 -044 -0044 -00044 -000044", "12345 45 12345 +12345 12345 012345"]
--> ["yyyy[-MM[-dd]][ HH", "2024-03-05 14", "0033-12-31 00", "-0044-09-15 12", "+12345-06-01 23"]
--> ["yyyy年M月d日", "2024年3月5日", "0033年12月31日", "-0044年9月15日", "+12345年6月1日"]
--> [null, null, null, null, null]
SELECT date_format(d, 'yyyyMMdd HH') AS a, date_format(s, 'dd/MM/yy HH') AS b, date_format(n, 'HH:mm') AS c, date_format(NULL, 'y') AS d
FROM VALUES (DATE '2024-02-29', '2024-02-29 10:00:00+02:00', TIMESTAMP_NTZ '2024-02-29 23:59:00'), (NULL, NULL, NULL) t(d, s, n);
--: ["a string", "b string", "c string", "d string"]
--> ["20240229 00", "29/02/24 08", "23:59", null]
--> [null, null, null, null]
SELECT date_format(DATE '2024-01-01', 'YYYY');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(DATE '2024-01-01', 'u');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(DATE '2024-01-01', 'MMMMM');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(DATE '2024-01-01', 'ddd');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(DATE '2024-01-01', 'aa');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(DATE '2024-01-01', 'yyyy-MM-ddTHH');
--! INVALID_DATETIME_PATTERN.WITH_SUGGESTION
SELECT date_format(DATE '2024-01-01', "yyyy'");
--! INVALID_DATETIME_PATTERN.WITH_SUGGESTION
SELECT date_format(DATE '2024-01-01', 'yyyy]');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(DATE '2024-01-01', '#');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT date_format(20240101, 'yyyy');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE

-- Reading.
SELECT s, p, try_to_timestamp(s, p) AS t FROM VALUES
  ('2024-03-05', 'yyyy-MM-dd'), ('2024-3-5', 'yyyy-MM-dd'), ('2024-3-5', 'y-M-d'), ('2024-003-05', 'y-M-d'), (' 2024', 'yyyy'),
  ('2024-03-05 10', 'yyyy-MM-dd'), ('2023-02-29', 'yyyy-MM-dd'), ('02-29', 'MM-dd'), ('24', 'yyyy'), ('24', 'y'), ('99', 'yy'),
  ('1999', 'yy'), ('12345', 'yyyy'), ('+12345', 'yyyy'), ('+2024', 'yyyy'), ('-0044', 'yyyy'), ('-0', 'y'), ('+5', 'y'),
  ('20240305', 'yyyyMMdd'), ('2024035', 'yyyyMMdd'), ('2024035', 'yyyyMMd'), ('202435', 'yyyyMd'), ('5032024', 'dMMyyyy'),
  ('05032024', 'ddMMyyyy'), ('240305', 'yyMMdd'), ('20240305140709', 'yyyyMMddHHmmss'), ('2024030514', 'yyyyMMddHH'),
  ('20240305140709123', 'yyyyMMddHHmmssSSS'), ('202403051407091', 'yyyyMMddHHmmssS'), ('140709123', 'HHmmssSSS'), ('930', 'Hmm'),
  ('20240305140709.12', 'yyyyMMddHHmmss.SSS'), ('09.1234', 'ss.SSS'), ('09.', 'ss.SSS'), ('09.123456789', 'ss.SSSSSSSSS'),
  ('5 mar 2024', 'd MMM yyyy'), ('5 March 2024', 'd MMM yyyy'), ('5 MARCH 2024', 'd MMMM yyyy'), ('5 Mar 2024', 'd MMMM yyyy'),
  ('2024-366', 'yyyy-DDD'), ('2023-366', 'yyyy-DDD'), ('2024060', 'yyyyDDD'), ('2024 60 02', 'y D MM'), ('2024 60 03', 'y D MM'),
  ('44 BC', 'y G'), ('0 AD', 'y G'), ('2024', 'y[ G]'), ('60000', 'g'), ('12:30 am', 'hh:mm a'), ('12:30 PM', 'hh:mm a'),
  ('12:30', 'hh:mm'), ('13:30', 'hh:mm'), ('00:30', 'hh:mm'), ('13:30 PM', 'HH:mm a'), ('13:30 AM', 'HH:mm a'), ('PM', 'a'),
  ('24:00', 'HH:mm'), ('24:00', 'kk:mm'), ('0', 'k'), ('11 pm', 'K a'), ('12', 'K'), ('23:59:60', 'HH:mm:ss'), ('1 2', 'd d'),
  ('2024', 'yyyy[-MM[-dd]]'), ('2024-03', 'yyyy[-MM[-dd]]'), ('2024-', 'yyyy[-MM[-dd]]'), ('2024/03', '[yyyy-MM][yyyy/MM]'),
  ('2024-03-05t10', "yyyy-MM-dd'T'HH"), ('2024年3月5日', 'y年M月d日'), ('', ''), ('', 'y'), ('é', 'y'), (NULL, 'y'), ('1', NULL),
  ('99999999999999999999', 'y') t(s, p);
--: ["s string", "p string", "t timestamp"]
--> [" 2024", "yyyy", null]
--> ["", "", "1970-01-01 00:00:00"]
--> ["", "y", null]
--> ["+12345", "yyyy", "+12345-01-01 00:00:00"]
--> ["+2024", "yyyy", null]
--> ["+5", "y", null]
--> ["-0", "y", null]
--> ["-0044", "yyyy", "-0044-01-01 00:00:00"]
--> ["0 AD", "y G", null]
--> ["0", "k", null]
--> ["00:30", "hh:mm", null]
--> ["02-29", "MM-dd", null]
--> ["05032024", "ddMMyyyy", "2024-03-05 00:00:00"]
--> ["09.", "ss.SSS", null]
--> ["09.1234", "ss.SSS", null]
--> ["09.123456789", "ss.SSSSSSSSS", "1970-01-01 00:00:09.123456"]
--> ["1 2", "d d", null]
--> ["1", null, null]
--> ["11 pm", "K a", "1970-01-01 23:00:00"]
--> ["12", "K", null]
--> ["12345", "yyyy", null]
--> ["12:30 PM", "hh:mm a", "1970-01-01 12:30:00"]
--> ["12:30 am", "hh:mm a", "1970-01-01 00:30:00"]
--> ["12:30", "hh:mm", "1970-01-01 00:30:00"]
--> ["13:30 AM", "HH:mm a", null]
--> ["13:30 PM", "HH:mm a", "1970-01-01 13:30:00"]
--> ["13:30", "hh:mm", null]
--> ["140709123", "HHmmssSSS", "1970-01-01 14:07:09.123"]
--> ["1999", "yy", null]
--> ["2023-02-29", "yyyy-MM-dd", null]
--> ["2023-366", "yyyy-DDD", null]
--> ["2024 60 02", "y D MM", "2024-02-29 00:00:00"]
--> ["2024 60 03", "y D MM", null]
--> ["2024", "y[ G]", "1970-01-01 00:00:00"]
--> ["2024", "yyyy[-MM[-dd]]", "2024-01-01 00:00:00"]
--> ["2024-", "yyyy[-MM[-dd]]", null]
--> ["2024-003-05", "y-M-d", "2024-03-05 00:00:00"]
--> ["2024-03", "yyyy[-MM[-dd]]", "2024-03-01 00:00:00"]
--> ["2024-03-05 10", "yyyy-MM-dd", null]
--> ["2024-03-05", "yyyy-MM-dd", "2024-03-05 00:00:00"]
--> ["2024-03-05t10", "yyyy-MM-dd'T'HH", "2024-03-05 10:00:00"]
--> ["2024-3-5", "y-M-d", "2024-03-05 00:00:00"]
--> ["2024-3-5", "yyyy-MM-dd", null]
--> ["2024-366", "yyyy-DDD", "2024-12-31 00:00:00"]
--> ["2024/03", "[yyyy-MM][yyyy/MM]", "2024-03-01 00:00:00"]
--> ["20240305", "yyyyMMdd", "2024-03-05 00:00:00"]
--> ["2024030514", "yyyyMMddHH", "2024-03-05 14:00:00"]
--> ["20240305140709", "yyyyMMddHHmmss", "2024-03-05 14:07:09"]
--> ["20240305140709.12", "yyyyMMddHHmmss.SSS", "2024-03-05 14:07:09.12"]
--> ["202403051407091", "yyyyMMddHHmmssS", "2024-03-05 14:07:09.1"]
--> ["20240305140709123", "yyyyMMddHHmmssSSS", null]
--> ["2024035", "yyyyMMd", null]
--> ["2024035", "yyyyMMdd", null]
--> ["2024060", "yyyyDDD", "2024-02-29 00:00:00"]
--> ["202435", "yyyyMd", null]
--> ["2024年3月5日", "y年M月d日", "2024-03-05 00:00:00"]
--> ["23:59:60", "HH:mm:ss", null]
--> ["24", "y", "0024-01-01 00:00:00"]
--> ["24", "yyyy", null]
--> ["240305", "yyMMdd", "2024-03-05 00:00:00"]
--> ["24:00", "HH:mm", null]
--> ["24:00", "kk:mm", "1970-01-01 00:00:00"]
--> ["44 BC", "y G", "-0043-01-01 00:00:00"]
--> ["5 MARCH 2024", "d MMMM yyyy", "2024-03-05 00:00:00"]
--> ["5 Mar 2024", "d MMMM yyyy", null]
--> ["5 March 2024", "d MMM yyyy", null]
--> ["5 mar 2024", "d MMM yyyy", "2024-03-05 00:00:00"]
--> ["5032024", "dMMyyyy", null]
--> ["60000", "g", "2023-02-25 00:00:00"]
--> ["930", "Hmm", "1970-01-01 09:30:00"]
--> ["99", "yy", "2099-01-01 00:00:00"]
--> ["99999999999999999999", "y", null]
--> ["PM", "a", "1970-01-01 12:00:00"]
--> ["é", "y", null]
--> [null, "y", null]
SELECT s, p, try_to_timestamp('2024-07-01 12 ' || s, 'yyyy-MM-dd HH ' || p) AS t FROM VALUES
  ('Z', 'X'), ('z', 'XXX'), ('+02', 'X'), ('+0230', 'X'), ('+02:30', 'X'), ('+02', 'XX'), ('-0230', 'XX'), ('+02:30', 'XXX'),
  ('+0230', 'XXX'), ('+023015', 'XXXX'), ('+02:30:15', 'XXXXX'), ('+19:00', 'XXX'), ('+02:60', 'XXX'), ('Z', 'x'), ('+00', 'x'),
  ('+0030', 'x'), ('+0800', 'Z'), ('Z', 'Z'), ('+08:00', 'Z'), ('GMT+08:00', 'ZZZZ'), ('+08:00', 'ZZZZZ'), ('GMT+8', 'O'), ('GMT', 'O'),
  ('GMT-3:30', 'O'), ('GMT+8', 'OOOO'), ('Asia/Tokyo', 'VV'), ('America/Port-au-Prince', 'VV'), ('UTC+01:00', 'VV'), ('Z', 'VV'),
  ('-01:00', 'VV'), ('No/Where', 'VV'), ('Europe/Paris +05', 'VV X'), ('UTC', 'z'), ('GMT', 'zzz'), ('PST', 'z'), ('pdt', 'z'), ('EST', 'z'),
  ('CET', 'z'), ('CST', 'z'), ('JST', 'z'), ('MST', 'z'), ('HST', 'z'), ('AEDT', 'z'), ('GMT+08:00', 'z'), ('+0800', 'z'), ('Asia/Tokyo', 'z'),
  ('NDT', 'z'), ('ADT', 'z'), ('BRST', 'z'), ('WEST', 'z'), ('EET', 'z'), ('SAST', 'z'), ('MSK', 'z'), ('SGT', 'z'), ('HKT', 'z'), ('KST', 'z'),
  ('NZDT', 'z'), ('Pacific Standard Time', 'zzzz'), ('Central European Summer Time', 'zzzz'), ('Coordinated Universal Time', 'zzzz'),
  ('Greenwich Mean Time', 'zzzz'), ('Eastern Daylight Time', 'zzzz') t(s, p);
--: ["s string", "p string", "t timestamp"]
--> ["+00", "x", "2024-07-01 12:00:00"]
--> ["+0030", "x", null]
--> ["+02", "X", "2024-07-01 10:00:00"]
--> ["+02", "XX", null]
--> ["+0230", "X", "2024-07-01 09:30:00"]
--> ["+0230", "XXX", null]
--> ["+023015", "XXXX", "2024-07-01 09:29:45"]
--> ["+02:30", "X", null]
--> ["+02:30", "XXX", "2024-07-01 09:30:00"]
--> ["+02:30:15", "XXXXX", "2024-07-01 09:29:45"]
--> ["+02:60", "XXX", null]
--> ["+0800", "Z", "2024-07-01 04:00:00"]
--> ["+0800", "z", null]
--> ["+08:00", "Z", null]
--> ["+08:00", "ZZZZZ", "2024-07-01 04:00:00"]
--> ["+19:00", "XXX", null]
--> ["-01:00", "VV", "2024-07-01 13:00:00"]
--> ["-0230", "XX", "2024-07-01 14:30:00"]
--> ["ADT", "z", "2024-07-01 15:00:00"]
--> ["AEDT", "z", "2024-07-01 02:00:00"]
--> ["America/Port-au-Prince", "VV", "2024-07-01 16:00:00"]
--> ["Asia/Tokyo", "VV", "2024-07-01 03:00:00"]
--> ["Asia/Tokyo", "z", "2024-07-01 03:00:00"]
--> ["BRST", "z", "2024-07-01 15:00:00"]
--> ["CET", "z", "2024-07-01 10:00:00"]
--> ["CST", "z", "2024-07-01 17:00:00"]
--> ["Central European Summer Time", "zzzz", "2024-07-01 10:00:00"]
--> ["Coordinated Universal Time", "zzzz", "2024-07-01 12:00:00"]
--> ["EET", "z", "2024-07-01 09:00:00"]
--> ["EST", "z", "2024-07-01 16:00:00"]
--> ["Eastern Daylight Time", "zzzz", "2024-07-01 16:00:00"]
--> ["Europe/Paris +05", "VV X", "2024-07-01 10:00:00"]
--> ["GMT", "O", "2024-07-01 12:00:00"]
--> ["GMT", "zzz", "2024-07-01 12:00:00"]
--> ["GMT+08:00", "ZZZZ", "2024-07-01 04:00:00"]
--> ["GMT+08:00", "z", "2024-07-01 04:00:00"]
--> ["GMT+8", "O", "2024-07-01 04:00:00"]
--> ["GMT+8", "OOOO", null]
--> ["GMT-3:30", "O", "2024-07-01 15:30:00"]
--> ["Greenwich Mean Time", "zzzz", "2024-07-01 12:00:00"]
--> ["HKT", "z", "2024-07-01 04:00:00"]
--> ["HST", "z", "2024-07-01 22:00:00"]
--> ["JST", "z", "2024-07-01 03:00:00"]
--> ["KST", "z", "2024-07-01 03:00:00"]
--> ["MSK", "z", "2024-07-01 09:00:00"]
--> ["MST", "z", "2024-07-01 18:00:00"]
--> ["NDT", "z", "2024-07-01 14:30:00"]
--> ["NZDT", "z", "2024-07-01 00:00:00"]
--> ["No/Where", "VV", null]
--> ["PST", "z", "2024-07-01 19:00:00"]
--> ["Pacific Standard Time", "zzzz", "2024-07-01 19:00:00"]
--> ["SAST", "z", "2024-07-01 10:00:00"]
--> ["SGT", "z", "2024-07-01 04:00:00"]
--> ["UTC", "z", "2024-07-01 12:00:00"]
--> ["UTC+01:00", "VV", "2024-07-01 11:00:00"]
--> ["WEST", "z", "2024-07-01 11:00:00"]
--> ["Z", "VV", "2024-07-01 12:00:00"]
--> ["Z", "X", "2024-07-01 12:00:00"]
--> ["Z", "Z", null]
--> ["Z", "x", null]
--> ["pdt", "z", "2024-07-01 19:00:00"]
--> ["z", "XXX", "2024-07-01 12:00:00"]
SELECT to_date('05/03/2024', 'dd/MM/yyyy') AS a, to_date(20240305, 'yyyyMMdd') AS b, try_to_date('x', 'y') AS c, try_to_date('x') AS d,
  to_date('2024-03-05 23:00 -05', 'yyyy-MM-dd HH:mm X') AS e, to_timestamp_ntz('2024 10 +02', 'yyyy HH X') AS f, to_timestamp(1.5) AS g,
  to_timestamp_ltz('2024', 'yyyy') AS h, to_timestamp(NULL, 'y') AS i, to_date(NULL) AS j, try_to_timestamp('2024-03-05 1') AS k;
--: ["a date", "b date", "c date", "d date", "e date", "f timestamp", "g timestamp", "h timestamp", "i timestamp", "j date", "k timestamp"]
--> ["2024-03-05", "2024-03-05", null, null, "2024-03-06", "2024-01-01 10:00:00", "1970-01-01 00:00:01.5", "2024-01-01 00:00:00", null, null, "2024-03-05 01:00:00"]
SELECT unix_timestamp(s) AS a, to_unix_timestamp(s || '.5', 'yyyy-MM-dd HH:mm:ss.S') AS b, from_unixtime(n) AS c, from_unixtime(n, 'yy D') AS d
FROM VALUES ('2024-03-05 14:07:09', 1709647629), ('1969-12-31 23:59:59', -1), (NULL, NULL) t(s, n);
--: ["a bigint", "b bigint", "c string", "d string"]
--> [-1, 0, "1969-12-31 23:59:59", "69 365"]
--> [1709647629, 1709647629, "2024-03-05 14:07:09", "24 65"]
--> [null, null, null, null]
SELECT from_unixtime('5') AS a, from_unixtime(1.9) AS b, from_unixtime(1709647629000) AS c, unix_timestamp(NULL) AS d;
--: ["a string", "b string", "c string", "d bigint"]
--> ["1970-01-01 00:00:05", "1970-01-01 00:00:01", "+56146-07-30 07:10:00", null]
SELECT from_unixtime(1709647629000000);
--: ["from_unixtime(1709647629000000, yyyy-MM-dd HH:mm:ss) string"]
--> ["-184980-01-28 11:50:11"]
SELECT to_date('2024-3-5', 'yyyy-MM-dd');
--! CANNOT_PARSE_TIMESTAMP
SELECT unix_timestamp('2024-03-05');
--! CANNOT_PARSE_TIMESTAMP
SELECT unix_timestamp(20240305, 'yyyyMMdd');
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT try_to_timestamp('Mon', 'E');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SELECT try_to_timestamp('300000', 'y');
--! ArithmeticException

-- Without ANSI mode, bad text is NULL and a bad pattern still fails.
SET spark.sql.ansi.enabled=false;
--: []
SELECT to_date(s, 'yyyy-MM-dd') AS a, to_timestamp(s, 'y') AS b, unix_timestamp(s) AS c, to_timestamp_ntz(s, 'y') AS d
FROM VALUES ('2024-3-5'), ('2024-03-05 10:00:00'), ('') t(s);
--: ["a date", "b timestamp", "c bigint", "d timestamp"]
--> [null, null, 1709632800, null]
--> [null, null, null, null]
--> [null, null, null, null]
SELECT to_date('2024', 'YYYY');
--! INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION
SET spark.sql.ansi.enabled=true;
--: []

-- In other time zones.
SET spark.sql.session.timeZone=America/Los_Angeles;
--: []
SELECT date_format(t, 'yyyy-MM-dd HH:mm VV z zzzz O X xxx ZZZZ') AS a
FROM VALUES (TIMESTAMP '2024-11-03 08:30:00Z'), (TIMESTAMP '2024-11-03 09:30:00Z'), (TIMESTAMP '2500-07-01 00:00:00Z') t(t);
--: ["a string"]
--> ["2024-11-03 01:30 America/Los_Angeles PDT Pacific Daylight Time GMT-7 -07 -07:00 GMT-07:00"]
--> ["2024-11-03 01:30 America/Los_Angeles PST Pacific Standard Time GMT-8 -08 -08:00 GMT-08:00"]
--> ["2500-06-30 17:00 America/Los_Angeles PDT Pacific Daylight Time GMT-7 -07 -07:00 GMT-07:00"]
SELECT date_format(TIMESTAMP '1800-01-01 00:00:00', 'X XXX XXXX XXXXX O OOOO') AS a,
  date_format(TIMESTAMP_NTZ '2024-03-10 02:30:00', 'HH:mm XXX') AS b, unix_timestamp('2024-03-10 02:30:00') AS c,
  unix_timestamp('2024-11-03 01:30:00') AS d, unix_timestamp(DATE '1970-01-01') AS e, unix_timestamp(TIMESTAMP_NTZ '1970-01-01 00:00:00') AS f,
  to_timestamp(TIMESTAMP_NTZ '2020-01-01 03:00:00', 'y') AS g, to_timestamp_ntz(DATE '2020-01-01', 'y') AS h,
  to_date(TIMESTAMP_NTZ '2020-01-01 03:00:00', 'y') AS i, to_timestamp(TIMESTAMP_NTZ '2020-01-01 03:00:00') AS j, from_unixtime(0) AS k;
--: ["a string", "b string", "c bigint", "d bigint", "e bigint", "f bigint", "g timestamp", "h timestamp", "i date", "j timestamp", "k string"]
--> ["-0752 -07:52 -075258 -07:52:58 GMT-7:52:58 GMT-07:52:58", "03:30 -07:00", 1710066600, 1730622600, 28800, 0, "2019-12-31 19:00:00", "2020-01-01 08:00:00", "2019-12-31", "2020-01-01 03:00:00", "1969-12-31 16:00:00"]
SET spark.sql.session.timeZone=GMT+8;
--: []
SELECT from_unixtime(0, 'HH VV z zzzz O') AS a;
--: ["a string"]
--> ["08 GMT+08:00 GMT+08:00 GMT+08:00 GMT+8"]
SET spark.sql.session.timeZone=+05:30;
--: []
SELECT from_unixtime(0, 'HH:mm VV z zzzz O X') AS a;
--: ["a string"]
--> ["05:30 +05:30 +05:30 +05:30 GMT+5:30 +0530"]
SET spark.sql.session.timeZone=Europe/London;
--: []
SELECT from_unixtime(1720000000, 'z zzzz') AS a, from_unixtime(1700000000, 'z zzzz X') AS b;
--: ["a string", "b string"]
--> ["BST British Summer Time", "GMT Greenwich Mean Time Z"]
SET spark.sql.session.timeZone=PST;
--: []
SELECT current_timezone() AS a, from_unixtime(0, 'VV z') AS b, to_char(DATE '2024-03-05', 'd MMM') AS c;
--: ["a string", "b string", "c string"]
--> ["PST", "America/Los_Angeles PST", "5 Mar"]
