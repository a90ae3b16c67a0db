CREATE TEMPORARY VIEW texts AS SELECT * FROM VALUES ('100-200, 300-400'), (''), (NULL), ('été 42 and a rather long tail of words'), (',a,,b,'), ('one two ') AS t(s);
--: []
-- The functions.
SELECT s, s RLIKE '\\d', rlike(s, '^$'), regexp(s, 'a,'), regexp_count(s, '[0-9]+'), regexp_count(s, 'x*'), regexp_instr(s, '[2a]'), regexp_substr(s, '[a-z ]+'), regexp_substr(s, 'x*') FROM texts;
--: ["s string", "RLIKE(s, \\d) boolean", "RLIKE(s, ^$) boolean", "REGEXP(s, a,) boolean", "regexp_count(s, [0-9]+) int", "regexp_count(s, x*) int", "regexp_instr(s, [2a], 0) int", "regexp_substr(s, [a-z ]+) string", "regexp_substr(s, x*) string"]
--> ["", false, true, false, 0, 1, 0, null, null]
--> [",a,,b,", false, false, true, 0, 7, 2, "a", null]
--> ["100-200, 300-400", true, false, false, 4, 17, 5, " ", null]
--> ["one two ", false, false, false, 0, 9, 0, "one two ", null]
--> ["été 42 and a rather long tail of words", true, false, false, 1, 39, 6, "t", null]
--> [null, null, null, null, null, null, null, null, null]
SELECT s, regexp_extract(s, '(\\d+)-(\\d+)'), regexp_extract(s, '(\\d+)'), regexp_extract(s, '(x)?(\\w.*)', 2), regexp_extract_all(s, '(\\d+)-(\\d+)', 2), regexp_extract_all(s, '(a)|b'), regexp_extract_all(s, '\\w+', 0) FROM texts;
--: ["s string", "regexp_extract(s, (\\d+)-(\\d+), 1) string", "regexp_extract(s, (\\d+), 1) string", "regexp_extract(s, (x)?(\\w.*), 2) string", "regexp_extract_all(s, (\\d+)-(\\d+), 2) array", "regexp_extract_all(s, (a)|b, 1) array", "regexp_extract_all(s, \\w+, 0) array"]
--> ["", "", "", "", "[]", "[]", "[]"]
--> [",a,,b,", "", "", "a,,b,", "[]", "[\"a\",\"\"]", "[\"a\",\"b\"]"]
--> ["100-200, 300-400", "100", "100", "100-200, 300-400", "[\"200\",\"400\"]", "[]", "[\"100\",\"200\",\"300\",\"400\"]"]
--> ["one two ", "", "", "one two ", "[]", "[]", "[\"one\",\"two\"]"]
--> ["été 42 and a rather long tail of words", "", "42", "té 42 and a rather long tail of words", "[]", "[\"a\",\"a\",\"a\",\"a\"]", "[\"t\",\"42\",\"and\",\"a\",\"rather\",\"long\",\"tail\",\"of\",\"words\"]"]
--> [null, null, null, null, null, null, null]
SELECT s, regexp_replace(s, '\\d', '#'), regexp_replace(s, '(\\d+)-(?<to>\\d+)', '${to}\\$$10'), regexp_replace(s, ',*', '<$0>'), regexp_replace(s, '^.', '_', 3), regexp_replace(s, '', '-') FROM texts;
--: ["s string", "regexp_replace(s, \\d, #, 1) string", "regexp_replace(s, (\\d+)-(?<to>\\d+), \\$$10, 1) string", "regexp_replace(s, ,*, <$0>, 1) string", "regexp_replace(s, ^., _, 3) string", "regexp_replace(s, , -, 1) string"]
--> ["", "", "", "<>", "", "-"]
--> [",a,,b,", ",a,,b,", ",a,,b,", "<,><>a<,,><>b<,><>", ",a_,b,", "-,-a-,-,-b-,-"]
--> ["100-200, 300-400", "###-###, ###-###", "$1000, $3000", "<>1<>0<>0<>-<>2<>0<>0<,><> <>3<>0<>0<>-<>4<>0<>0<>", "10_-200, 300-400", "-1-0-0---2-0-0-,- -3-0-0---4-0-0-"]
--> ["one two ", "one two ", "one two ", "<>o<>n<>e<> <>t<>w<>o<> <>", "on_ two ", "-o-n-e- -t-w-o- -"]
--> ["été 42 and a rather long tail of words", "été ## and a rather long tail of words", "été 42 and a rather long tail of words", "<>é<>t<>é<> <>4<>2<> <>a<>n<>d<> <>a<> <>r<>a<>t<>h<>e<>r<> <>l<>o<>n<>g<> <>t<>a<>i<>l<> <>o<>f<> <>w<>o<>r<>d<>s<>", "ét_ 42 and a rather long tail of words", "-é-t-é- -4-2- -a-n-d- -a- -r-a-t-h-e-r- -l-o-n-g- -t-a-i-l- -o-f- -w-o-r-d-s-"]
--> [null, null, null, null, null, null]
SELECT s, split(s, ','), split(s, ',', 2), split(s, '[ ,-]+', 0), split(s, ''), split(s, '', 3), split(s, '|'), split(s, '(?=a)'), split(s, '\\b') FROM texts;
--: ["s string", "split(s, ,, -1) array", "split(s, ,, 2) array", "split(s, [ ,-]+, 0) array", "split(s, , -1) array", "split(s, , 3) array", "split(s, |, -1) array", "split(s, (?=a), -1) array", "split(s, \\b, -1) array"]
--> ["", "[\"\"]", "[\"\"]", "[\"\"]", "[\"\"]", "[\"\"]", "[\"\"]", "[\"\"]", "[\"\"]"]
--> [",a,,b,", "[\"\",\"a\",\"\",\"b\",\"\"]", "[\"\",\"a,,b,\"]", "[\"\",\"a\",\"b\",\"\"]", "[\",\",\"a\",\",\",\",\",\"b\",\",\"]", "[\",\",\"a\",\",,b,\"]", "[\",\",\"a\",\",\",\",\",\"b\",\",\",\"\"]", "[\",\",\"a,,b,\"]", "[\",\",\"a\",\",,\",\"b\",\",\"]"]
--> ["100-200, 300-400", "[\"100-200\",\" 300-400\"]", "[\"100-200\",\" 300-400\"]", "[\"100\",\"200\",\"300\",\"400\"]", "[\"1\",\"0\",\"0\",\"-\",\"2\",\"0\",\"0\",\",\",\" \",\"3\",\"0\",\"0\",\"-\",\"4\",\"0\",\"0\"]", "[\"1\",\"0\",\"0-200, 300-400\"]", "[\"1\",\"0\",\"0\",\"-\",\"2\",\"0\",\"0\",\",\",\" \",\"3\",\"0\",\"0\",\"-\",\"4\",\"0\",\"0\",\"\"]", "[\"100-200, 300-400\"]", "[\"100\",\"-\",\"200\",\", \",\"300\",\"-\",\"400\",\"\"]"]
--> ["one two ", "[\"one two \"]", "[\"one two \"]", "[\"one\",\"two\",\"\"]", "[\"o\",\"n\",\"e\",\" \",\"t\",\"w\",\"o\",\" \"]", "[\"o\",\"n\",\"e two \"]", "[\"o\",\"n\",\"e\",\" \",\"t\",\"w\",\"o\",\" \",\"\"]", "[\"one two \"]", "[\"one\",\" \",\"two\",\" \"]"]
--> ["été 42 and a rather long tail of words", "[\"été 42 and a rather long tail of words\"]", "[\"été 42 and a rather long tail of words\"]", "[\"été\",\"42\",\"and\",\"a\",\"rather\",\"long\",\"tail\",\"of\",\"words\"]", "[\"é\",\"t\",\"é\",\" \",\"4\",\"2\",\" \",\"a\",\"n\",\"d\",\" \",\"a\",\" \",\"r\",\"a\",\"t\",\"h\",\"e\",\"r\",\" \",\"l\",\"o\",\"n\",\"g\",\" \",\"t\",\"a\",\"i\",\"l\",\" \",\"o\",\"f\",\" \",\"w\",\"o\",\"r\",\"d\",\"s\"]", "[\"é\",\"t\",\"é 42 and a rather long tail of words\"]", "[\"é\",\"t\",\"é\",\" \",\"4\",\"2\",\" \",\"a\",\"n\",\"d\",\" \",\"a\",\" \",\"r\",\"a\",\"t\",\"h\",\"e\",\"r\",\" \",\"l\",\"o\",\"n\",\"g\",\" \",\"t\",\"a\",\"i\",\"l\",\" \",\"o\",\"f\",\" \",\"w\",\"o\",\"r\",\"d\",\"s\",\"\"]", "[\"été 42 \",\"and \",\"a r\",\"ather long t\",\"ail of words\"]", "[\"été\",\" \",\"42\",\" \",\"and\",\" \",\"a\",\" \",\"rather\",\" \",\"long\",\" \",\"tail\",\" \",\"of\",\" \",\"words\",\"\"]"]
--> [null, null, null, null, null, null, null, null, null]
SELECT p, regexp_replace('a.b|c', p, '_'), split('a.b|c', p), 'a.b|c' RLIKE p FROM VALUES ('.'), ('\\.'), ('\\.'), ('[|]'), (NULL), ('x') AS t(p);
--: ["p string", "regexp_replace(a.b|c, p, _, 1) string", "split(a.b|c, p, -1) array", "RLIKE(a.b|c, p) boolean"]
--> [".", "_____", "[\"\",\"\",\"\",\"\",\"\",\"\"]", true]
--> ["[|]", "a.b_c", "[\"a.b\",\"c\"]", true]
--> ["\\.", "a_b|c", "[\"a\",\"b|c\"]", true]
--> ["\\.", "a_b|c", "[\"a\",\"b|c\"]", true]
--> ["x", "a.b|c", "[\"a.b|c\"]", false]
--> [null, null, null, null]
SELECT regexp_instr('😀ab', 'b'), regexp_instr('ab', 'a(b)', 7), regexp_instr('ab', 'b', NULL), regexp_replace('😀aa', 'a', 'X', 4), regexp_replace('abc', '$', 'X', 4), regexp_replace('abc', 'x', '$'), regexp_extract('abc', 'x', 5), regexp_extract(1234, 2, 0), split('😀é', '');
--: ["regexp_instr(😀ab, b, 0) int", "regexp_instr(ab, a(b), 7) int", "regexp_instr(ab, b, NULL) int", "regexp_replace(😀aa, a, X, 4) string", "regexp_replace(abc, $, X, 4) string", "regexp_replace(abc, x, $, 1) string", "regexp_extract(abc, x, 5) string", "regexp_extract(1234, 2, 0) string", "split(😀é, , -1) array"]
--> [3, 1, null, "😀aa", "abc", "abc", "", "2", "[\"😀\",\"é\"]"]
SELECT regexp_extract('ab', '(a)', 2);
--! INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX
SELECT regexp_extract_all('ab', 'a');
--! INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX
SELECT regexp_replace('ab', 'a', '$1');
--! INVALID_REGEXP_REPLACE
SELECT regexp_replace('ab', 'a', '\\');
--! INVALID_REGEXP_REPLACE
SELECT regexp_replace('ab', 'a', 'x', 0);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
SELECT str_to_map(s), str_to_map(s, '[,;]', '='), str_to_map(s, NULL) FROM VALUES ('a:1,b,c:2:3,d:a value that lies in a buffer'), (''), (NULL), ('a=1;b=') AS t(s);
--: ["str_to_map(s, ,, :) map", "str_to_map(s, [,;], =) map", "str_to_map(s, NULL, :) map"]
--> ["{\"\":null}", "{\"\":null}", null]
--> ["{\"a\":\"1\",\"b\":null,\"c\":\"2:3\",\"d\":\"a value that lies in a buffer\"}", "{\"a:1\":null,\"b\":null,\"c:2:3\":null,\"d:a value that lies in a buffer\":null}", null]
--> ["{\"a=1;b=\":null}", "{\"a\":\"1\",\"b\":\"\"}", null]
--> [null, null, null]
SELECT str_to_map('a:1,b:2,a:3');
--! DUPLICATED_MAP_KEY
-- Look-around, references and kinds of repetition.
SELECT p, regexp_replace('aab aAb abab 1234567 foo.bar', p, '<$0>') FROM VALUES (r'(?<=a)b'), (r'(?<!a)a(?!b)'), (r'(?<=\d)(?=(\d{3})+\b)'), (r'(?<=a{1,2}|\.)b'), (r'(\w)\1'), (r'(?i)(a)\1'), (r'(?<pair>ab)\k<pair>'), (r'a++b'), (r'a*+a'), (r'(?>a|ab)a'), (r'a+?'), (r'\d{2,3}'), (r'\d{3}+'), (r'a{1}{2}'), (r'\Ga'), (r'(?<=\G...)'), (r'^*a'), (r'(a|)+'), (r'()b'), (r'(?:)+b') AS t(p);
--: ["p string", "regexp_replace(aab aAb abab 1234567 foo.bar, p, <$0>, 1) string"]
--> ["()b", "aa<b> aA<b> a<b>a<b> 1234567 foo.<b>ar"]
--> ["(?:)+b", "aa<b> aA<b> a<b>a<b> 1234567 foo.<b>ar"]
--> ["(?<!a)a(?!b)", "<a>ab <a>Ab abab 1234567 foo.b<a>r"]
--> ["(?<=\\G...)", "aab<> aA<>b a<>bab<> 12<>345<>67 <>foo<>.ba<>r"]
--> ["(?<=\\d)(?=(\\d{3})+\\b)", "aab aAb abab 1<>234<>567 foo.bar"]
--> ["(?<=a)b", "aa<b> aAb a<b>a<b> 1234567 foo.bar"]
--> ["(?<=a{1,2}|\\.)b", "aa<b> aAb a<b>a<b> 1234567 foo.<b>ar"]
--> ["(?<pair>ab)\\k<pair>", "aab aAb <abab> 1234567 foo.bar"]
--> ["(?>a|ab)a", "<aa>b aAb abab 1234567 foo.bar"]
--> ["(?i)(a)\\1", "<aa>b <aA>b abab 1234567 foo.bar"]
--> ["(\\w)\\1", "<aa>b aAb abab 1234567 f<oo>.bar"]
--> ["(a|)+", "<aa><>b<> <a><>A<>b<> <a><>b<a><>b<> <>1<>2<>3<>4<>5<>6<>7<> <>f<>o<>o<>.<>b<a><>r<>"]
--> ["\\Ga", "<a><a>b aAb abab 1234567 foo.bar"]
--> ["\\d{2,3}", "aab aAb abab <123><456>7 foo.bar"]
--> ["\\d{3}+", "aab aAb abab <123><456>7 foo.bar"]
--> ["^*a", "<a><a>b <a>Ab <a>b<a>b 1234567 foo.b<a>r"]
--> ["a*+a", "aab aAb abab 1234567 foo.bar"]
--> ["a++b", "<aab> aAb <ab><ab> 1234567 foo.bar"]
--> ["a+?", "<a><a>b <a>Ab <a>b<a>b 1234567 foo.b<a>r"]
--> ["a{1}{2}", "<a><a>b <a>Ab <a>b<a>b 1234567 foo.b<a>r"]
SELECT regexp_extract('aab', '(a*)*'), regexp_extract('ab cd', r'(\w*\s*)+'), regexp_extract('ab', '(?:(a)|b)*'), regexp_extract('ab', '(a){0}b');
--: ["regexp_extract(aab, (a*)*, 1) string", "regexp_extract(ab cd, (\\w*\\s*)+, 1) string", "regexp_extract(ab, (?:(a)|b)*, 1) string", "regexp_extract(ab, (a){0}b, 1) string"]
--> ["", "", "a", ""]
-- Flags, quoting, escapes and classes.
SELECT p, regexp_replace('aAbB éÉ kK ſ 1٣ _-.]^ \t$中😀', p, '<$0>') FROM VALUES ('(?i)[a-bék]'), ('(?iu)é|s'), ('a(?i)a(?-i)b'), ('(?i:a)b|B'), ('(?i)[^a]+'), ('(?x) a A # comment\n [ b ]'), (r'\Q-.]\E+'), (r'[\Q^]\E]'), (r'\x41|\u00e9|\0142|\x{1F600}|\cI'), (r'[\ud83d\ude00]'), (r'[^\u0000-\uffff]'), (r'[\ud800-\udfff]'), (r'\w+'), (r'(?U)\w+'), (r'\W\D'), (r'\h'), (r'[\w-.]+'), ('[]^]'), ('[a-z&&[^b]]'), ('[^a[A]]+'), ('[[:alpha:]]'), (r'\p{Alpha}+'), (r'\p{Punct}'), (r'\p{IsPunct}'), (r'\pL+'), (r'\P{L}+'), (r'(?i)\p{Lu}'), (r'\p{IsLatin}+'), (r'\p{IsAlphabetic}+'), (r'\p{sc=Han}'), (r'\p{InCJK_Unified_Ideographs}'), (r'\p{javaLowerCase}'), (r'[^\p{ASCII}]'), (r'[^\p{Print}]'), (r'\p{Sc}|\p{So}') AS t(p);
--: ["p string", "regexp_replace(aAbB éÉ kK ſ 1٣ _-.]^ \t$中😀, p, <$0>, 1) string"]
--> ["(?U)\\w+", "<aAbB> <éÉ> <kK> <ſ> <1٣> <_>-.]^ \t$<中>😀"]
--> ["(?i)[^a]+", "aA<bB éÉ kK ſ 1٣ _-.]^ \t$中😀>"]
--> ["(?i)[a-bék]", "<a><A><b><B> <é>É <k><K> ſ 1٣ _-.]^ \t$中😀"]
--> ["(?i)\\p{Lu}", "<a><A><b><B> <é><É> <k><K> <ſ> 1٣ _-.]^ \t$中😀"]
--> ["(?i:a)b|B", "a<Ab><B> éÉ kK ſ 1٣ _-.]^ \t$中😀"]
--> ["(?iu)é|s", "aAbB <é><É> kK <ſ> 1٣ _-.]^ \t$中😀"]
--> ["(?x) a A # comment\n [ b ]", "<aAb>B éÉ kK ſ 1٣ _-.]^ \t$中😀"]
--> ["[[:alpha:]]", "<a>AbB éÉ kK ſ 1٣ _-.]^ \t$中😀"]
--> ["[\\Q^]\\E]", "aAbB éÉ kK ſ 1٣ _-.<]><^> \t$中😀"]
--> ["[\\ud800-\\udfff]", "aAbB éÉ kK ſ 1٣ _-.]^ \t$中😀"]
--> ["[\\ud83d\\ude00]", "aAbB éÉ kK ſ 1٣ _-.]^ \t$中<😀>"]
--> ["[\\w-.]+", "<aAbB> éÉ <kK> ſ <1>٣ <_-.>]^ \t$中😀"]
--> ["[]^]", "aAbB éÉ kK ſ 1٣ _-.<]><^> \t$中😀"]
--> ["[^\\p{ASCII}]", "aAbB <é><É> kK <ſ> 1<٣> _-.]^ \t$<中><😀>"]
--> ["[^\\p{Print}]", "aAbB <é><É> kK <ſ> 1<٣> _-.]^ <\t>$<中><😀>"]
--> ["[^\\u0000-\\uffff]", "aAbB éÉ kK ſ 1٣ _-.]^ \t$中<😀>"]
--> ["[^a[A]]+", "aA<bB éÉ kK ſ 1٣ _-.]^ \t$中😀>"]
--> ["[a-z&&[^b]]", "<a>AbB éÉ <k>K ſ 1٣ _-.]^ \t$中😀"]
--> ["\\P{L}+", "aAbB< >éÉ< >kK< >ſ< 1٣ _-.]^ \t$>中<😀>"]
--> ["\\Q-.]\\E+", "aAbB éÉ kK ſ 1٣ _<-.]>^ \t$中😀"]
--> ["\\W\\D", "aAbB< é><É >kK< ſ> 1<٣ >_<-.><]^>< \t><$中>😀"]
--> ["\\h", "aAbB< >éÉ< >kK< >ſ< >1٣< >_-.]^< ><\t>$中😀"]
--> ["\\pL+", "<aAbB> <éÉ> <kK> <ſ> 1٣ _-.]^ \t$<中>😀"]
--> ["\\p{Alpha}+", "<aAbB> éÉ <kK> ſ 1٣ _-.]^ \t$中😀"]
--> ["\\p{InCJK_Unified_Ideographs}", "aAbB éÉ kK ſ 1٣ _-.]^ \t$<中>😀"]
--> ["\\p{IsAlphabetic}+", "<aAbB> <éÉ> <kK> <ſ> 1٣ _-.]^ \t$<中>😀"]
--> ["\\p{IsLatin}+", "<aAbB> <éÉ> <kK> <ſ> 1٣ _-.]^ \t$中😀"]
--> ["\\p{IsPunct}", "aAbB éÉ kK ſ 1٣ <_><-><.><]>^ \t$中😀"]
--> ["\\p{Punct}", "aAbB éÉ kK ſ 1٣ <_><-><.><]><^> \t<$>中😀"]
--> ["\\p{Sc}|\\p{So}", "aAbB éÉ kK ſ 1٣ _-.]^ \t<$>中<😀>"]
--> ["\\p{javaLowerCase}", "<a>A<b>B <é>É <k>K <ſ> 1٣ _-.]^ \t$中😀"]
--> ["\\p{sc=Han}", "aAbB éÉ kK ſ 1٣ _-.]^ \t$<中>😀"]
--> ["\\w+", "<aAbB> éÉ <kK> ſ <1>٣ <_>-.]^ \t$中😀"]
--> ["\\x41|\\u00e9|\\0142|\\x{1F600}|\\cI", "a<A><b>B <é>É kK ſ 1٣ _-.]^ <\t>$中<😀>"]
--> ["a(?i)a(?-i)b", "<aAb>B éÉ kK ſ 1٣ _-.]^ \t$中😀"]
-- Anchors.
SELECT s, regexp_replace(s, '$', '<'), regexp_replace(s, r'\w\Z', '<'), regexp_replace(s, r'\z', '<'), regexp_replace(s, '(?m)^', '>'), regexp_replace(s, '(?m)$', '<'), regexp_replace(s, '(?dm)^|$', '|'), regexp_replace(s, '.', '_'), regexp_replace(s, '(?s).', '_'), regexp_replace(s, r'\R', '/') FROM VALUES (''), ('a'), ('a\n'), ('a\nb'), ('a\n\nb\r\n'), ('a\rb\u2028') AS t(s);
--: ["s string", "regexp_replace(s, $, <, 1) string", "regexp_replace(s, \\w\\Z, <, 1) string", "regexp_replace(s, \\z, <, 1) string", "regexp_replace(s, (?m)^, >, 1) string", "regexp_replace(s, (?m)$, <, 1) string", "regexp_replace(s, (?dm)^|$, |, 1) string", "regexp_replace(s, ., _, 1) string", "regexp_replace(s, (?s)., _, 1) string", "regexp_replace(s, \\R, /, 1) string"]
--> ["", "<", "", "<", "", "<", "|", "", "", ""]
--> ["a", "a<", "<", "a<", ">a", "a<", "|a|", "_", "_", "a"]
--> ["a\n", "a<\n<", "<\n", "a\n<", ">a\n", "a<\n<", "|a|\n|", "_\n", "__", "a/"]
--> ["a\n\nb\r\n", "a\n\nb<\r\n<", "a\n\n<\r\n", "a\n\nb\r\n<", ">a\n>\n>b\r\n", "a<\n<\nb<\r\n<", "|a|\n|\n|b\r|\n|", "_\n\n_\r\n", "______", "a//b/"]
--> ["a\nb", "a\nb<", "a\n<", "a\nb<", ">a\n>b", "a<\nb<", "|a|\n|b|", "_\n_", "___", "a/b"]
--> ["a\rb ", "a\rb< <", "a\r< ", "a\rb <", ">a\r>b ", "a<\rb< <", "|a\rb |", "_\r_ ", "____", "a/b/"]
SELECT s, regexp_replace(s, r'\b', '|'), regexp_replace(s, r'\B', '|') FROM VALUES ('a_b c-1'), ('été ½ 中'), ('a\u0301b \u0301 _\u0301 ‿a Ⅷ') AS t(s);
--: ["s string", "regexp_replace(s, \\b, |, 1) string", "regexp_replace(s, \\B, |, 1) string"]
--> ["a_b c-1", "|a_b| |c|-|1|", "a|_|b c-1"]
--> ["áb ́ _́ ‿a Ⅷ", "|áb| ́ |_|́ ‿|a| Ⅷ", "a|́|b |́| _́| |‿a |Ⅷ|"]
--> ["été ½ 中", "|été| ½ |中|", "é|t|é |½| 中"]
-- Patterns that are not valid.
SELECT 'a' RLIKE '(';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE 'a)';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE '[a';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE '*a';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE 'a{';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE '[b-a]';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE r'\y';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE r'\p{Latin}';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE '(?P<n>a)';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT 'a' RLIKE '(?<=(ab)*)a';
--! INVALID_PARAMETER_VALUE.PATTERN
SELECT regexp_replace(s, 'a', 'b', 0) FROM VALUES (string(NULL)) t(s);
--! DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE
