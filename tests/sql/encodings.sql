CREATE TEMPORARY VIEW texts AS SELECT * FROM VALUES ('Spark SQL'), (''), (NULL), ('aé😀 *-_.~+/'), (repeat('long', 30)) AS t(s);
--: []
CREATE TEMPORARY VIEW blobs AS SELECT * FROM VALUES (x'61c3a9'), (x''), (NULL), (x'61ff'), (x'e282eda080f0288cbc') AS t(b);
--: []
SELECT hex(s), base64(s), to_base32(s), unhex(hex(s)), unbase64(base64(s)), from_base32(to_base32(s)), url_encode(s), url_decode(url_encode(s)) FROM texts;
--: ["hex(s) string", "base64(s) string", "to_base32(s) string", "unhex(hex(s)) binary", "unbase64(base64(s)) binary", "from_base32(to_base32(s)) binary", "url_encode(s) string", "url_decode(url_encode(s)) string"]
--> ["", "", "", "", "", "", "", ""]
--> ["537061726B2053514C", "U3BhcmsgU1FM", "KNYGC4TLEBJVCTA=", "537061726b2053514c", "537061726b2053514c", "537061726b2053514c", "Spark+SQL", "Spark SQL"]
--> ["61C3A9F09F9880202A2D5F2E7E2B2F", "YcOp8J+YgCAqLV8ufisv", "MHB2T4E7TCACAKRNL4XH4KZP", "61c3a9f09f9880202a2d5f2e7e2b2f", "61c3a9f09f9880202a2d5f2e7e2b2f", "61c3a9f09f9880202a2d5f2e7e2b2f", "a%C3%A9%F0%9F%98%80+*-_.%7E%2B%2F", "aé😀 *-_.~+/"]
--> ["6C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E676C6F6E67", "bG9uZ2xvbmdsb25nbG9uZ2xvbmdsb25nbG9uZ2xvbmdsb25nbG9uZ2xvbmdsb25nbG9uZ2xvbmds\r\nb25nbG9uZ2xvbmdsb25nbG9uZ2xvbmdsb25nbG9uZ2xvbmdsb25nbG9uZ2xvbmdsb25nbG9uZ2xv\r\nbmdsb25n", "NRXW4Z3MN5XGO3DPNZTWY33OM5WG63THNRXW4Z3MN5XGO3DPNZTWY33OM5WG63THNRXW4Z3MN5XGO3DPNZTWY33OM5WG63THNRXW4Z3MN5XGO3DPNZTWY33OM5WG63THNRXW4Z3MN5XGO3DPNZTWY33OM5WG63THNRXW4Z3MN5XGO3DPNZTWY33OM5WG63TH", "6c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e67", "6c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e67", "6c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e676c6f6e67", "longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglong", "longlonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglonglong"]
--> [null, null, null, null, null, null, null, null]
SELECT hex(b), base64(b), to_base32(b), is_valid_utf8(b), try_validate_utf8(b), make_valid_utf8(b), decode(b, 'iso-8859-1') FROM blobs;
--: ["hex(b) string", "base64(b) string", "to_base32(b) string", "is_valid_utf8(b) boolean", "try_validate_utf8(b) string", "make_valid_utf8(b) string", "decode(b, iso-8859-1) string"]
--> ["", "", "", true, "", "", ""]
--> ["61C3A9", "YcOp", "MHB2S===", true, "aé", "aé", "aÃ©"]
--> ["61FF", "Yf8=", "MH7Q====", false, null, "a�", "aÿ"]
--> ["E282EDA080F0288CBC", "4oLtoIDwKIy8", "4KBO3IEA6AUIZPA=", false, null, "�����(��", "âí ð(¼"]
--> [null, null, null, null, null, null, null]
SELECT hex(n), hex(CAST(n AS DOUBLE) / 4) FROM VALUES (0), (17), (-1), (9223372036854775807), (NULL) AS t(n);
--: ["hex(n) string", "hex((CAST(n AS DOUBLE) / 4)) string"]
--> ["0", "0"]
--> ["11", "4"]
--> ["7FFFFFFFFFFFFFFF", "2000000000000000"]
--> ["FFFFFFFFFFFFFFFF", "0"]
--> [null, null]
SELECT hex(-1Y), hex(1.9), hex(true), hex(NULL), unhex(12), validate_utf8('é'), is_valid_utf8(1), to_binary('a', NULL), to_binary('é', 'UTF8'), try_to_binary('a', 'other');
--: ["hex(-1) string", "hex(1.9) string", "hex(true) string", "hex(NULL) string", "unhex(12) binary", "validate_utf8(é) string", "is_valid_utf8(1) boolean", "to_binary(a, NULL) binary", "to_binary(é, UTF8) binary", "try_to_binary(a, other) binary"]
--> ["FFFFFFFFFFFFFFFF", "1", "74727565", null, "12", "é", true, null, "c3a9", null]
SELECT s, unhex(s), try_to_binary(s), try_to_binary(s, 'base64'), from_base32(s) FROM VALUES ('abc'), ('g'), ('YQ'), ('YQ='), ('YQ=='), ('Y Q=='), ('YQ== '), ('YWI='), ('YWI=='), ('YWJj='), ('YQ!'), ('mzxw6ytboi'), ('MY======MY'), ('='), (''), (NULL) AS t(s);
--: ["s string", "unhex(s) binary", "try_to_binary(s) binary", "try_to_binary(s, base64) binary", "from_base32(s) binary"]
--> ["", "", "", "", ""]
--> ["=", null, null, null, ""]
--> ["MY======MY", null, null, null, "66"]
--> ["Y Q==", null, null, "61", "c4"]
--> ["YQ!", null, null, null, "c4"]
--> ["YQ", null, null, "61", "c4"]
--> ["YQ=", null, null, null, "c4"]
--> ["YQ== ", null, null, null, "c4"]
--> ["YQ==", null, null, "61", "c4"]
--> ["YWI=", null, null, "6162", "c5"]
--> ["YWI==", null, null, null, "c5"]
--> ["YWJj=", null, null, null, "c592"]
--> ["abc", "0abc", "0abc", "69b7", "00"]
--> ["g", null, null, null, "01"]
--> ["mzxw6ytboi", null, null, "9b3c70eb2b5ba2", "666f6f626172"]
--> [null, null, null, null, null]
SELECT s, unbase64(s) FROM VALUES ('YW Jj!'), ('YQ'), ('YR=='), ('YWI=='), ('YQ==!'), ('!') AS t(s);
--: ["s string", "unbase64(s) binary"]
--> ["!", ""]
--> ["YQ", "61"]
--> ["YQ==!", "61"]
--> ["YR==", "61"]
--> ["YW Jj!", "616263"]
--> ["YWI==", "6162"]
SELECT unbase64('Y');
--! IllegalArgumentException
SELECT unbase64('YQ=');
--! IllegalArgumentException
SELECT unbase64('YQ==YQ==');
--! IllegalArgumentException
SELECT to_binary('zz');
--! CONVERSION_INVALID_INPUT
SELECT to_binary('61', s) FROM texts;
--! DATATYPE_MISMATCH.NON_FOLDABLE_INPUT
SELECT base64(1);
--! DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE
SELECT validate_utf8(b) FROM blobs;
--! INVALID_UTF8_STRING
-- Character sets.
SELECT c, encode('aé😀', c), encode('', c), decode(encode('aé😀', c), c) FROM VALUES ('utf-8'), ('UTF-16'), ('utf-16be'), ('UTF-16LE'), ('utf-32'), (NULL) AS t(c);
--: ["c string", "encode(aé😀, c) binary", "encode(, c) binary", "decode(encode(aé😀, c), c) string"]
--> ["UTF-16", "feff006100e9d83dde00", "", "aé😀"]
--> ["UTF-16LE", "6100e9003dd800de", "", "aé😀"]
--> ["utf-16be", "006100e9d83dde00", "", "aé😀"]
--> ["utf-32", "00000061000000e90001f600", "", "aé😀"]
--> ["utf-8", "61c3a9f09f9880", "", "aé😀"]
--> [null, null, null, null]
SELECT encode('é', 'iso-8859-1'), encode(1, 'us-ascii'), decode(x'fffe6100', 'utf-16'), decode(x'0061', 'utf-16'), decode(x'feff0061', 'utf-16be'), decode(x'fffe0061', 'utf-16be'), decode(x'fffe000061000000', 'utf-32'), decode(x'0000feff00000061', 'utf-32'), decode('abc', 'utf-8');
--: ["encode(é, iso-8859-1) binary", "encode(1, us-ascii) binary", "decode(X'FFFE6100', utf-16) string", "decode(X'0061', utf-16) string", "decode(X'FEFF0061', utf-16be) string", "decode(X'FFFE0061', utf-16be) string", "decode(X'FFFE000061000000', utf-32) string", "decode(X'0000FEFF00000061', utf-32) string", "decode(abc, utf-8) string"]
--> ["e9", "31", "a", "a", "﻿a", "￾a", "a", "a", "abc"]
SELECT encode('é', 'us-ascii');
--! MALFORMED_CHARACTER_CODING
SELECT encode('a', 'utf8');
--! INVALID_PARAMETER_VALUE.CHARSET
SELECT decode(x'ff', 'utf-8');
--! MALFORMED_CHARACTER_CODING
SELECT decode(x'00', 'utf-16');
--! MALFORMED_CHARACTER_CODING
-- decode as a search.
SELECT n, decode(n, 1, 'one', NULL, 'none', 'other'), decode(n, 2, 'two'), decode(n, 1, 10, 2.5), decode(n, 1, 10) FROM VALUES (1), (2), (NULL) AS t(n);
--: ["n int", "decode(n, 1, one, NULL, none, other) string", "decode(n, 2, two) string", "decode(n, 1, 10, 2.5) decimal(11,1)", "decode(n, 1, 10) bigint"]
--> [1, "one", null, "10.0", 10]
--> [2, "other", "two", "2.5", null]
--> [null, "none", null, "2.5", null]
-- URLs.
SELECT s, try_url_decode(s) FROM VALUES ('a+b%20%c3%A9é'), ('%ff%41'), ('%ed%a0%80'), ('%e2%82'), ('%'), ('%zz'), ('%+1'), ('%-1') AS t(s);
--: ["s string", "try_url_decode(s) string"]
--> ["%", null]
--> ["%+1", "\u0001"]
--> ["%-1", null]
--> ["%e2%82", "�"]
--> ["%ed%a0%80", "�"]
--> ["%ff%41", "�A"]
--> ["%zz", null]
--> ["a+b%20%c3%A9é", "a b éé"]
SELECT u, try_parse_url(u, 'PROTOCOL'), try_parse_url(u, 'AUTHORITY'), try_parse_url(u, 'USERINFO'), try_parse_url(u, 'HOST'), try_parse_url(u, 'PATH'), try_parse_url(u, 'FILE'), try_parse_url(u, 'QUERY'), try_parse_url(u, 'REF'), try_parse_url(u, 'QUERY', 'y') FROM VALUES ('https://user:pw@Docs.Example.com:8080/a/../b%20c?x=1&y=a%20b&y=2#top'), ('http://example.com'), ('http://a_b.example/é?y='), ('example.com/p?xy=1'), ('//example.com#'), ('mailto:a@example.com?y=1#f'), ('file:///tmp/x'), ('http://[2001:db8::1]:80/'), ('http://192.0.2.1/'), ('http://192.0.2.256/'), ('http://example.com:x/'), ('http://example.com/a b'), ('http://example.com/%zz'), ('http://example.com/?a|b'), ('http://'), (':x'), (''), (NULL) AS t(u);
--: ["u string", "try_parse_url(u, PROTOCOL) string", "try_parse_url(u, AUTHORITY) string", "try_parse_url(u, USERINFO) string", "try_parse_url(u, HOST) string", "try_parse_url(u, PATH) string", "try_parse_url(u, FILE) string", "try_parse_url(u, QUERY) string", "try_parse_url(u, REF) string", "try_parse_url(u, QUERY, y) string"]
--> ["", null, null, null, null, "", "", null, null, null]
--> ["//example.com#", null, "example.com", null, "example.com", "", "", null, "", null]
--> [":x", null, null, null, null, null, null, null, null, null]
--> ["example.com/p?xy=1", null, null, null, null, "example.com/p", "example.com/p?xy=1", "xy=1", null, null]
--> ["file:///tmp/x", "file", null, null, null, "/tmp/x", "/tmp/x", null, null, null]
--> ["http://", null, null, null, null, null, null, null, null, null]
--> ["http://192.0.2.1/", "http", "192.0.2.1", null, "192.0.2.1", "/", "/", null, null, null]
--> ["http://192.0.2.256/", "http", "192.0.2.256", null, null, "/", "/", null, null, null]
--> ["http://[2001:db8::1]:80/", "http", "[2001:db8::1]:80", null, "[2001:db8::1]", "/", "/", null, null, null]
--> ["http://a_b.example/é?y=", "http", "a_b.example", null, null, "/é", "/é?y=", "y=", null, ""]
--> ["http://example.com", "http", "example.com", null, "example.com", "", "", null, null, null]
--> ["http://example.com/%zz", null, null, null, null, null, null, null, null, null]
--> ["http://example.com/?a|b", null, null, null, null, null, null, null, null, null]
--> ["http://example.com/a b", null, null, null, null, null, null, null, null, null]
--> ["http://example.com:x/", "http", "example.com:x", null, null, "/", "/", null, null, null]
--> ["https://user:pw@Docs.Example.com:8080/a/../b%20c?x=1&y=a%20b&y=2#top", "https", "user:pw@Docs.Example.com:8080", "user:pw", "Docs.Example.com", "/a/../b%20c", "/a/../b%20c?x=1&y=a%20b&y=2", "x=1&y=a%20b&y=2", "top", "a%20b"]
--> ["mailto:a@example.com?y=1#f", "mailto", null, null, null, null, null, null, "f", null]
--> [null, null, null, null, null, null, null, null, null, null]
SELECT parse_url('/?abc=2', 'QUERY', 'a.c'), parse_url('/?b=1', 'PATH', 'b'), parse_url('//example.com', 'host'), parse_url('/?x=1', 'QUERY', NULL), parse_url('a b', 'HOST', 'k');
--: ["parse_url(/?abc=2, QUERY, a.c) string", "parse_url(/?b=1, PATH, b) string", "parse_url(//example.com, host) string", "parse_url(/?x=1, QUERY, NULL) string", "parse_url(a b, HOST, k) string"]
--> ["2", null, null, null, null]
SELECT parse_url('a b', 'HOST');
--! INVALID_URL
SET spark.sql.ansi.enabled=false;
--: []
SELECT parse_url('a b', 'HOST');
--: ["parse_url(a b, HOST) string"]
--> [null]
SELECT url_decode('%');
--! CANNOT_DECODE_URL
SELECT to_binary('zz');
--! CONVERSION_INVALID_INPUT
