CREATE TEMPORARY VIEW doubles AS SELECT * FROM VALUES (0D), (-0.001D), (1.005D), (0.125D), (2.5D), (0.0005D), (0.00001234D), (999999.5D), (-1234567.891D), (1e20D), (double('nan')), (double('-inf')), (NULL) AS t(d);
--: []
CREATE TEMPORARY VIEW decimals AS SELECT * FROM VALUES (0.000), (0.5), (-0.5), (12.345), (-1234.5), (99999.995), (NULL) AS t(d);
--: []
-- format_string
SELECT format_string('%s|%<f|%<.2f|%<.0f|%<#.0f|%<e|%<.0E|%<g|%<.3g|%<012.2f|%<(,.2f|%<+-12.1f|%< f', d) FROM doubles;
--: ["format_string(%s|%<f|%<.2f|%<.0f|%<#.0f|%<e|%<.0E|%<g|%<.3g|%<012.2f|%<(,.2f|%<+-12.1f|%< f, d) string"]
--> ["-0.001|-0.001000|-0.00|-0|-0.|-1.000000e-03|-1E-03|-0.00100000|-0.00100|-00000000.00|(0.00)|-0.0        |-0.001000"]
--> ["-1234567.891|-1234567.891000|-1234567.89|-1234568|-1234568.|-1.234568e+06|-1E+06|-1.23457e+06|-1.23e+06|-01234567.89|(1,234,567.89)|-1234567.9  |-1234567.891000"]
--> ["-Infinity|-Infinity|-Infinity|-Infinity|-Infinity|-Infinity|-INFINITY|-Infinity|-Infinity|   -Infinity|(Infinity)|-Infinity   |-Infinity"]
--> ["0.0|0.000000|0.00|0|0.|0.000000e+00|0E+00|0.00000|0.00|000000000.00|0.00|+0.0        | 0.000000"]
--> ["0.125|0.125000|0.13|0|0.|1.250000e-01|1E-01|0.125000|0.125|000000000.13|0.13|+0.1        | 0.125000"]
--> ["1.005|1.005000|1.01|1|1.|1.005000e+00|1E+00|1.00500|1.01|000000001.01|1.01|+1.0        | 1.005000"]
--> ["1.0E20|100000000000000000000.000000|100000000000000000000.00|100000000000000000000|100000000000000000000.|1.000000e+20|1E+20|1.00000e+20|1.00e+20|100000000000000000000.00|100,000,000,000,000,000,000.00|+100000000000000000000.0| 100000000000000000000.000000"]
--> ["1.234E-5|0.000012|0.00|0|0.|1.234000e-05|1E-05|1.23400e-05|1.23e-05|000000000.00|0.00|+0.0        | 0.000012"]
--> ["2.5|2.500000|2.50|3|3.|2.500000e+00|3E+00|2.50000|2.50|000000002.50|2.50|+2.5        | 2.500000"]
--> ["5.0E-4|0.000500|0.00|0|0.|5.000000e-04|5E-04|0.000500000|0.000500|000000000.00|0.00|+0.0        | 0.000500"]
--> ["999999.5|999999.500000|999999.50|1000000|1000000.|9.999995e+05|1E+06|1.00000e+06|1.00e+06|000999999.50|999,999.50|+999999.5   | 999999.500000"]
--> ["NaN|NaN|NaN|NaN|NaN|NaN|NAN|NaN|NaN|         NaN|NaN|NaN         |NaN"]
--> ["null|null|nu|||null||null|nul|          nu|nu|n           |null"]
SELECT format_string('%d|%<5d|%<-5d|%<05d|%<+d|%<(d|%<,012d|%<x|%<#010X|%<#o|%<.2s|%<b', n) FROM VALUES (0), (-7), (1234567), (-2147483648), (NULL) AS t(n);
--: ["format_string(%d|%<5d|%<-5d|%<05d|%<+d|%<(d|%<,012d|%<x|%<#010X|%<#o|%<.2s|%<b, n) string"]
--> ["-2147483648|-2147483648|-2147483648|-2147483648|-2147483648|(2147483648)|-2,147,483,648|80000000|0X80000000|020000000000|-2|true"]
--> ["-7|   -7|-7   |-0007|-7|(7)|-00000000007|fffffff9|0XFFFFFFF9|037777777771|-7|true"]
--> ["0|    0|0    |00000|+0|0|000000000000|0|0X00000000|00|0|true"]
--> ["1234567|1234567|1234567|1234567|+1234567|1234567|0001,234,567|12d687|0X0012D687|04553207|12|true"]
--> ["null| null|null | null|null|null|        null|null|      NULL|null|nu|false"]
SELECT printf('%s|%<6s|%<-6s|%<.2s|%<S|%<B|%%|%3%%n', s) FROM VALUES ('abc'), (''), ('ß😀é'), (NULL) AS t(s);
--: ["printf(%s|%<6s|%<-6s|%<.2s|%<S|%<B|%%|%3%%n, s) string"]
--> ["abc|   abc|abc   |ab|ABC|TRUE|%|  %\n"]
--> ["null|  null|null  |nu|NULL|FALSE|%|  %\n"]
--> ["|      |      |||TRUE|%|  %\n"]
--> ["ß😀é|  ß😀é|ß😀é  |ß?|SS😀É|TRUE|%|  %\n"]
SELECT format_string(f, 1, 'b') FROM VALUES ('%2$s %1$s %s %s'), ('none'), (''), (NULL) AS t(f);
--: ["format_string(f, 1, b) string"]
--> [""]
--> ["b 1 1 b"]
--> ["none"]
--> [null]
SELECT format_string('%x %x %x %c %C %.10f %s %s', -1Y, -1S, -1L, 233, 97, 0.1F, 0.1F, true), format_string('%s %s %s %d %s', 1.50, 0.00000001, NULL, DATE'2020-01-01', TIMESTAMP'2020-01-01 00:00:00Z'), format_string(1);
--: ["format_string(%x %x %x %c %C %.10f %s %s, -1, -1, -1, 233, 97, 0.1, 0.1, true) string", "format_string(%s %s %s %d %s, 1.50, 1E-8, NULL, DATE '2020-01-01', TIMESTAMP '2020-01-01 00:00:00') string", "format_string(1) string"]
--> ["ff ffff ffffffffffffffff é A 0.1000000015 0.1 true", "1.50 1E-8 null 18262 1577836800000000", "1"]
SELECT format_string('%d', 'a');
--! IllegalFormatConversionException
SELECT format_string('%f', 1);
--! IllegalFormatConversionException
SELECT format_string('%.2f', 1.5);
--! IllegalFormatConversionException
SELECT format_string('%s %s', 1);
--! MissingFormatArgumentException
SELECT format_string('%0$s', 1);
--! INVALID_PARAMETER_VALUE.ZERO_INDEX
SELECT format_string('%-d', 1);
--! MissingFormatWidthException
SELECT format_string('100%');
--! UnknownFormatConversionException
-- format_number
SELECT d, format_number(d, 0), format_number(d, 2), format_number(d, 3), format_number(d, '#.##'), format_number(d, '0.0%'), format_number(d, '$#,##0.00;(#)'), format_number(d, '0.00E0'), format_number(d, '##0.##E00') FROM doubles;
--: ["d double", "format_number(d, 0) string", "format_number(d, 2) string", "format_number(d, 3) string", "format_number(d, #.##) string", "format_number(d, 0.0%) string", "format_number(d, $#,##0.00;(#)) string", "format_number(d, 0.00E0) string", "format_number(d, ##0.##E00) string"]
--> ["-Infinity", "-∞", "-∞", "-∞", "-∞", "-∞%", "(∞)", "-∞", "-∞"]
--> ["NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN", "NaN"]
--> [-0.001, "-0", "-0.00", "-0.001", "-0", "-0.1%", "(0.00)", "-1.00E-3", "-1E-03"]
--> [-1234567.891, "-1,234,568", "-1,234,567.89", "-1,234,567.891", "-1234567.89", "-123456789.1%", "(1,234,567.89)", "-1.23E6", "-1.2346E06"]
--> [0.0, "0", "0.00", "0.000", "0", "0.0%", "$0.00", "0.00E0", "0E00"]
--> [0.0005, "0", "0.00", "0.000", "0", "0.1%", "$0.00", "5.00E-4", "500E-06"]
--> [0.125, "0", "0.12", "0.125", "0.12", "12.5%", "$0.12", "1.25E-1", "125E-03"]
--> [1.005, "1", "1.00", "1.005", "1", "100.5%", "$1.00", "1.00E0", "1.005E00"]
--> [1.234e-05, "0", "0.00", "0.000", "0", "0.0%", "$0.00", "1.23E-5", "12.34E-06"]
--> [1e+20, "100,000,000,000,000,000,000", "100,000,000,000,000,000,000.00", "100,000,000,000,000,000,000.000", "100000000000000000000", "10000000000000000000000.0%", "$100,000,000,000,000,000,000.00", "1.00E20", "100E18"]
--> [2.5, "2", "2.50", "2.500", "2.5", "250.0%", "$2.50", "2.50E0", "2.5E00"]
--> [999999.5, "1,000,000", "999,999.50", "999,999.500", "999999.5", "99999950.0%", "$999,999.50", "1.00E6", "1E06"]
--> [null, null, null, null, null, null, null, null, null]
SELECT d, format_number(d, 0), format_number(d, 2), format_number(d, ''), format_number(d, '#'), format_number(d, '.##'), format_number(d, '#.00'), format_number(d, '0,000.'), format_number(d, '\'#\'0‰ ¤') FROM decimals;
--: ["d decimal(8,3)", "format_number(d, 0) string", "format_number(d, 2) string", "format_number(d, ) string", "format_number(d, #) string", "format_number(d, .##) string", "format_number(d, #.00) string", "format_number(d, 0,000.) string", "format_number(d, '#'0‰ ¤) string"]
--> ["-0.500", "-0", "-0.50", "-0", "-0", "-.5", "-.50", "-0,000.", "-#500‰ $"]
--> ["-1234.500", "-1,234", "-1,234.50", "-1,234", "-1234", "-1234.5", "-1234.50", "-1,234.", "-#1234500‰ $"]
--> ["0.000", "0", "0.00", "0", "0", ".0", ".00", "0,000.", "#0‰ $"]
--> ["0.500", "0", "0.50", "0", "0", ".5", ".50", "0,000.", "#500‰ $"]
--> ["12.345", "12", "12.34", "12", "12", "12.34", "12.34", "0,012.", "#12345‰ $"]
--> ["99999.995", "100,000", "100,000.00", "100,000", "100000", "100000.0", "100000.00", "100,000.", "#99999995‰ $"]
--> [null, null, null, null, null, null, null, null, null]
SELECT n, format_number(9223372036854775807, n), format_number(0.1F, n), format_number(-5Y, n) FROM VALUES (0), (12), (-1), (NULL) AS t(n);
--: ["n int", "format_number(9223372036854775807, n) string", "format_number(0.1, n) string", "format_number(-5, n) string"]
--> [-1, null, null, null]
--> [0, "9,223,372,036,854,775,807", "0", "-5"]
--> [12, "9,223,372,036,854,775,807.000000000000", "0.100000001490", "-5.000000000000"]
--> [null, null, null, null]
SELECT format_number(1234.5, f) FROM VALUES ('#,##'), ('x'), ('0;0'), (NULL) AS t(f);
--: ["format_number(1234.5, f) string"]
--> ["12,34"]
--> ["1234"]
--> ["x1234"]
--> [null]
SELECT format_number(1, '0#');
--! IllegalArgumentException
SELECT format_number('1', 1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT format_number(1, 1L);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
-- to_char and to_number
SELECT d, to_char(d, '99999.999'), to_char(d, '00,000.000'), to_char(d, 'S$99G999D9'), to_char(d, '9,999.9MI'), to_char(d, 'MI9999.9'), to_char(d, '9999.9PR'), to_char(d, '9999.s'), to_varchar(d, '.9') FROM decimals;
--: ["d decimal(8,3)", "to_char(d, 99999.999) string", "to_char(d, 00,000.000) string", "to_char(d, S$99G999D9) string", "to_char(d, 9,999.9MI) string", "to_char(d, MI9999.9) string", "to_char(d, 9999.9PR) string", "to_char(d, 9999.s) string", "to_char(d, .9) string"]
--> ["-0.500", "    0.500", "00,000.500", "-$     0.5", "    0.5-", "    -.5", "    <.5>", "####- ", ".5"]
--> ["-1234.500", " 1234.500", "01,234.500", "-$ 1,234.5", "1,234.5-", "-1234.5", "<1234.5>", "####- ", ".#"]
--> ["0.000", "    0.000", "00,000.000", "+$     0.0", "    0.0 ", "    0.0", "   0.0  ", "   0+ ", ".0"]
--> ["0.500", "    0.500", "00,000.500", "+$     0.5", "    0.5 ", "    0.5", "   0.5  ", "####+ ", ".5"]
--> ["12.345", "   12.345", "00,012.345", "+$## ###.#", "# ###.# ", " ####.#", "####.#  ", "####+ ", ".#"]
--> ["99999.995", "99999.995", "99,999.995", "+$## ###.#", "# ###.# ", " ####.#", "####.#  ", "####+ ", ".#"]
--> [null, null, null, null, null, null, null, null, null]
SELECT to_char(12, '999'), to_char(12L, 999), to_char(1.5D, '9.9'), to_char(0.1F, '9.9999999999'), to_char('1.5', '9.9'), to_char(NULL, '9'), to_char(1, NULL);
--: ["to_char(12, 999) string", "to_char(12, 999) string", "to_char(1.5, 9.9) string", "to_char(0.1, 9.9999999999) string", "to_char(1.5, 9.9) string", "to_char(NULL, 9) string", "to_char(1, NULL) string"]
--> [" 12", " 12", "1.5", "0.1000000000", "1.5", null, null]
SELECT to_char(b, 'hex'), to_char(b, 'BASE64'), to_varchar(b, 'utf-8') FROM VALUES (x'c3a961'), (x''), (NULL) AS t(b);
--: ["hex(b) string", "base64(b) string", "to_varchar(b, utf-8) string"]
--> ["", "", ""]
--> ["C3A961", "w6lh", "éa"]
--> [null, null, null]
SELECT to_char(d, 'y-MMM-dd'), to_varchar(CAST(d AS TIMESTAMP), 'HH:mm'), to_char(CAST(d AS TIMESTAMP_NTZ), 'EEE') FROM VALUES (DATE'2016-04-08'), (NULL) AS t(d);
--: ["date_format(d, y-MMM-dd) string", "date_format(CAST(d AS TIMESTAMP), HH:mm) string", "date_format(CAST(d AS TIMESTAMP_NTZ), EEE) string"]
--> ["2016-Apr-08", "00:00", "Fri"]
--> [null, null, null]
SELECT to_char(x'ff', 'utf-8');
--! MALFORMED_CHARACTER_CODING
SELECT to_char(x'61', '9');
--! INVALID_PARAMETER_VALUE.BINARY_FORMAT
SELECT to_char(1, '9,,9');
--! INVALID_FORMAT.CONT_THOUSANDS_SEPS
SELECT s, try_to_number(s, '999'), try_to_number(s, '000'), try_to_number(s, 'S9,999.99'), try_to_number(s, '$999.9'), try_to_number(s, '999MI'), try_to_number(s, '999PR') FROM VALUES ('454'), (' 4 5 '), ('-1,234.5'), ('+.25'), ('1234'), ('$78.1'), ('12-'), ('<12>'), ('<12'), ('1.'), (''), ('٤'), (NULL) AS t(s);
--: ["s string", "try_to_number(s, 999) decimal(3,0)", "try_to_number(s, 000) decimal(3,0)", "try_to_number(s, S9,999.99) decimal(6,2)", "try_to_number(s, $999.9) decimal(4,1)", "try_to_number(s, 999MI) decimal(3,0)", "try_to_number(s, 999PR) decimal(3,0)"]
--> [" 4 5 ", "45", null, "45.00", null, "45", "45"]
--> ["$78.1", null, null, null, "78.1", null, null]
--> ["", null, null, null, null, null, null]
--> ["+.25", null, null, "0.25", null, null, null]
--> ["-1,234.5", null, null, "-1234.50", null, null, null]
--> ["1.", null, null, "1.00", null, null, null]
--> ["12-", null, null, null, null, "-12", null]
--> ["1234", null, null, null, null, null, null]
--> ["454", "454", "454", "454.00", null, "454", "454"]
--> ["<12", null, null, null, null, null, null]
--> ["<12>", null, null, null, null, null, "-12"]
--> ["٤", "4", null, "4.00", null, "4", "4"]
--> [null, null, null, null, null, null, null]
SELECT to_number('12,454.8-', '99G999D9S'), to_number(12, 99), to_number('1', NULL), to_number(repeat('9', 38), repeat('9', 38));
--: ["to_number(12,454.8-, 99G999D9S) decimal(6,1)", "to_number(12, 99) decimal(2,0)", "to_number(1, NULL) decimal(10,0)", "to_number(repeat(9, 38), repeat(9, 38)) decimal(38,0)"]
--> ["-12454.8", "12", null, "99999999999999999999999999999999999999"]
SELECT to_number('x', '9');
--! INVALID_FORMAT.MISMATCH_INPUT
SELECT try_to_number('1', '9$');
--! INVALID_FORMAT.CUR_MUST_BEFORE_DIGIT
SELECT to_number('1', repeat('9', 39));
--! DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION
SET spark.sql.ansi.enabled=false;
--: []
SELECT to_number('x', '9');
--! INVALID_FORMAT.MISMATCH_INPUT
