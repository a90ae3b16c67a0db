-- Values that are equal or ordered in Spark otherwise than their bits are.
CREATE TEMPORARY VIEW zeros AS SELECT * FROM VALUES (0D, 1), (-0D, 2), (1D, 3) v(x, n);
--: []
SELECT n FROM zeros ORDER BY x, n;
--: ["n int"]
--> [1]
--> [2]
--> [3]
SELECT n, count(*) OVER (PARTITION BY x) AS alike, count(*) OVER (ORDER BY x) AS so_far, rank() OVER (ORDER BY x) AS place FROM zeros;
--: ["n int", "alike bigint", "so_far bigint", "place int"]
--> [1, 2, 2, 1]
--> [2, 2, 2, 1]
--> [3, 1, 3, 3]
SELECT array(x) AS k, count(*) AS n FROM zeros GROUP BY array(x);
--: ["k array", "n bigint"]
--> ["[0.0]", 2]
--> ["[1.0]", 1]
SELECT k, count(*) AS n FROM (SELECT array(x) AS k FROM zeros) GROUP BY k;
--: ["k array", "n bigint"]
--> ["[0.0]", 2]
--> ["[1.0]", 1]
SELECT DISTINCT array(x) AS k FROM zeros;
--: ["k array"]
--> ["[0.0]"]
--> ["[1.0]"]
SELECT count(*) AS n FROM (SELECT x FROM zeros INTERSECT ALL SELECT 0D);
--: ["n bigint"]
--> [1]
SELECT count(*) AS n FROM (SELECT array(-0D) INTERSECT SELECT array(0D));
--: ["n bigint"]
--> [1]
SELECT n, (SELECT count(*) FROM zeros u WHERE array(u.x) <= t.k) AS up_to FROM (SELECT array(x) AS k, n FROM zeros) t;
--: ["n int", "up_to bigint"]
--> [1, 2]
--> [2, 2]
--> [3, 3]

-- A NULL inside a value is the smallest, wherever the NULL values themselves go.
CREATE TEMPORARY VIEW nested AS SELECT * FROM VALUES
  (1, struct(1 AS p), array(1), X'01', INTERVAL '1' MONTH), (2, struct(NULL AS p), array(NULL), X'', INTERVAL '2' MONTH),
  (3, NULL, NULL, NULL, NULL), (4, struct(1 AS p), array(1), X'01', INTERVAL '1' MONTH) v(n, s, a, bytes, months);
--: []
SELECT n FROM nested ORDER BY s NULLS LAST, n;
--: ["n int"]
--> [2]
--> [1]
--> [4]
--> [3]
SELECT n FROM nested ORDER BY a DESC NULLS FIRST, n LIMIT 3;
--: ["n int"]
--> [3]
--> [1]
--> [4]
SELECT n, count(*) OVER (ORDER BY s) AS by_struct, sum(n) OVER (ORDER BY a NULLS LAST) AS by_array,
  rank() OVER (ORDER BY bytes DESC) AS by_bytes, count(*) OVER (ORDER BY months) AS by_months,
  count(*) OVER (ORDER BY s RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS from_here FROM nested;
--: ["n int", "by_struct bigint", "by_array bigint", "by_bytes int", "by_months bigint", "from_here bigint"]
--> [1, 4, 7, 1, 3, 2]
--> [2, 2, 2, 3, 4, 3]
--> [3, 1, 10, 4, 1, 4]
--> [4, 4, 7, 1, 3, 2]
SELECT collect_list(n) AS ns FROM (SELECT * FROM (SELECT * FROM nested ORDER BY s DESC, n));
--: ["ns array"]
--> ["[1,4,2,3]"]
