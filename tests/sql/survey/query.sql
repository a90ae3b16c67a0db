-- A sample of each form of query.

-- lateral view explode
CREATE OR REPLACE TEMPORARY VIEW posts AS SELECT * FROM VALUES (1, array('a', 'b'), map('k', 1, 'l', 2)), (2, array(), map()), (3, NULL, NULL) AS t(id, tags, props);
--: []
SELECT id, tag FROM posts LATERAL VIEW explode(tags) e AS tag;
--: ["id int", "tag string"]
--> [1, "a"]
--> [1, "b"]

-- lateral view map
SELECT id, k, v FROM posts LATERAL VIEW explode(props) e AS k, v;
--: ["id int", "k string", "v int"]
--> [1, "k", 1]
--> [1, "l", 2]

-- lateral view posexplode
SELECT id, i, tag FROM posts LATERAL VIEW posexplode(tags) e AS i, tag;
--: ["id int", "i int", "tag string"]
--> [1, 0, "a"]
--> [1, 1, "b"]

-- lateral view star
SELECT * FROM VALUES ('a,b') t(s) LATERAL VIEW explode(split(s, ',')) e;
--: ["s string", "col string"]
--> ["a,b", "a"]
--> ["a,b", "b"]

-- lateral view json tuple
SELECT a, b FROM VALUES ('{"a":1,"b":{"c":2}}'), ('oops') t(j) LATERAL VIEW json_tuple(j, 'a', 'b') x AS a, b;
--: ["a string", "b string"]
--> ["1", "{\"c\":2}"]
--> [null, null]

-- lateral view then group
SELECT w, count(*) AS n FROM VALUES ('a b a'), ('b c') t(s) LATERAL VIEW explode(split(s, ' ')) e AS w GROUP BY w;
--: ["w string", "n bigint"]
--> ["a", 2]
--> ["b", 2]
--> ["c", 1]

-- explode outer in select
SELECT id, explode_outer(tags) AS tag FROM posts;
--: ["id int", "tag string"]
--> [1, "a"]
--> [1, "b"]
--> [2, null]
--> [3, null]

-- posexplode multi alias
SELECT posexplode(array('x', 'y')) AS (i, v);
--: ["i int", "v string"]
--> [0, "x"]
--> [1, "y"]

-- explode as table
SELECT * FROM explode(array(10, 20));
--: ["col int"]
--> [10]
--> [20]

-- range table
SELECT a.id, b.id AS j FROM range(2) a, range(10, 0, -5) b;
--: ["id bigint", "j bigint"]
--> [0, 10]
--> [0, 5]
--> [1, 10]
--> [1, 5]

-- lateral join generator
SELECT id, x FROM posts, LATERAL explode(tags) AS e(x);
--: ["id int", "x string"]
--> [1, "a"]
--> [1, "b"]

-- lateral subquery
CREATE OR REPLACE TEMPORARY VIEW emp AS SELECT * FROM VALUES (1, 'Ana', 'eng', 100), (2, 'Ben', 'eng', 80), (3, 'Cy', 'ops', 80), (4, 'Di', 'ops', NULL), (5, 'Ed', NULL, 50) AS t(id, name, dept, pay);
--: []
CREATE OR REPLACE TEMPORARY VIEW dept AS SELECT * FROM VALUES ('eng', 'Oslo'), ('ops', 'Lima'), ('law', 'Rome') AS t(dept, city);
--: []
SELECT d.dept, top FROM dept d, LATERAL (SELECT max(pay) AS top FROM emp WHERE emp.dept = d.dept);
--: ["dept string", "top int"]
--> ["eng", 100]
--> ["law", null]
--> ["ops", 80]

-- pivot
CREATE OR REPLACE TEMPORARY VIEW sales AS SELECT * FROM VALUES (2023, 'q1', 'n', 10), (2023, 'q2', 'n', 20), (2023, 'q2', 's', 5), (2024, 'q1', 's', 40), (2024, 'q1', NULL, 7) AS t(yr, qtr, region, amount);
--: []
SELECT * FROM (SELECT yr, qtr, amount FROM sales) PIVOT (sum(amount) FOR qtr IN ('q1', 'q2'));
--: ["yr int", "q1 bigint", "q2 bigint"]
--> [2023, 10, 25]
--> [2024, 47, null]

-- pivot two columns
SELECT * FROM sales PIVOT (max(amount) FOR (yr, qtr) IN ((2023, 'q2') AS a, (2024, 'q1') AS b));
--: ["region string", "a int", "b int"]
--> ["n", 20, null]
--> ["s", 5, 40]
--> [null, null, 7]

-- unpivot
SELECT * FROM VALUES (1, 10, NULL), (2, 30, 40) t(id, a, b) UNPIVOT (v FOR k IN (a, b));
--: ["id int", "k string", "v int"]
--> [1, "a", 10]
--> [2, "a", 30]
--> [2, "b", 40]

-- rollup
SELECT yr, qtr, sum(amount) AS s FROM sales GROUP BY ROLLUP (yr, qtr);
--: ["yr int", "qtr string", "s bigint"]
--> [2023, "q1", 10]
--> [2023, "q2", 25]
--> [2023, null, 35]
--> [2024, "q1", 47]
--> [2024, null, 47]
--> [null, null, 82]

-- with rollup
SELECT yr, sum(amount) AS s FROM sales GROUP BY yr WITH ROLLUP;
--: ["yr int", "s bigint"]
--> [2023, 35]
--> [2024, 47]
--> [null, 82]

-- group by ordinal
SELECT upper(dept) AS d, count(*) AS n FROM emp GROUP BY 1;
--: ["d string", "n bigint"]
--> ["ENG", 2]
--> ["OPS", 2]
--> [null, 1]

-- group by alias
SELECT pay > 60 AS high, count(*) AS n FROM emp GROUP BY high;
--: ["high boolean", "n bigint"]
--> [false, 1]
--> [null, 1]
--> [true, 3]

-- group by column beats alias
SELECT x % 2 AS x, count(*) AS n FROM VALUES (1), (3), (2) t(x) GROUP BY x;
--: ["x int", "n bigint"]
--> [0, 1]
--> [1, 1]
--> [1, 1]

-- group by all
SELECT yr, upper(qtr) AS q, sum(amount) AS s FROM sales GROUP BY ALL;
--: ["yr int", "q string", "s bigint"]
--> [2023, "Q1", 10]
--> [2023, "Q2", 25]
--> [2024, "Q1", 47]

-- group by missing column
SELECT name, count(*) FROM emp GROUP BY dept;
--! MISSING_AGGREGATION

-- group by array
SELECT a, count(*) AS n FROM VALUES (array(1, 2)), (array(1, 2)), (array(2)) t(a) GROUP BY a;
--: ["a array", "n bigint"]
--> ["[1,2]", 2]
--> ["[2]", 1]

-- having alias
SELECT dept, sum(pay) AS total FROM emp GROUP BY dept HAVING total > 60 AND count(*) > 1;
--: ["dept string", "total bigint"]
--> ["eng", 180]
--> ["ops", 80]

-- count distinct two columns
SELECT count(DISTINCT dept, pay) AS a, count(DISTINCT dept) AS b FROM emp;
--: ["a bigint", "b bigint"]
--> [3, 2]

-- window ranks
SELECT id, rank() OVER w AS r, dense_rank() OVER w AS d FROM emp WINDOW w AS (ORDER BY pay DESC);
--: ["id int", "r int", "d int"]
--> [1, 1, 1]
--> [2, 2, 2]
--> [3, 2, 2]
--> [4, 5, 4]
--> [5, 4, 3]

-- window distribution
SELECT id, ntile(2) OVER (ORDER BY id) AS t, percent_rank() OVER (ORDER BY pay) AS p, cume_dist() OVER (ORDER BY pay) AS c FROM emp;
--: ["id int", "t int", "p double", "c double"]
--> [1, 1, 1.0, 1.0]
--> [2, 1, 0.5, 0.8]
--> [3, 1, 0.5, 0.8]
--> [4, 2, 0.0, 0.2]
--> [5, 2, 0.25, 0.4]

-- window range interval
SELECT d, sum(v) OVER (ORDER BY d RANGE BETWEEN INTERVAL 2 DAYS PRECEDING AND CURRENT ROW) AS s FROM VALUES (DATE '2024-01-01', 1), (DATE '2024-01-03', 2), (DATE '2024-01-04', 4) t(d, v);
--: ["d date", "s bigint"]
--> ["2024-01-01", 1]
--> ["2024-01-03", 3]
--> ["2024-01-04", 6]

-- window lag lead
SELECT id, lag(pay, 1, -1) OVER (ORDER BY id) AS a, lead(name, 2) OVER (ORDER BY id) AS b FROM emp;
--: ["id int", "a int", "b string"]
--> [1, -1, "Cy"]
--> [2, 100, "Di"]
--> [3, 80, "Ed"]
--> [4, 80, null]
--> [5, null, null]

-- window over aggregate
SELECT yr, sum(amount) / sum(sum(amount)) OVER () AS share FROM sales GROUP BY yr;
--: ["yr int", "share double"]
--> [2023, 0.4268292682926829]
--> [2024, 0.573170731707317]

-- window latest per key
SELECT dept, name FROM (SELECT *, row_number() OVER (PARTITION BY dept ORDER BY pay DESC) rn FROM emp) WHERE rn = 1;
--: ["dept string", "name string"]
--> ["eng", "Ana"]
--> ["ops", "Cy"]
--> [null, "Ed"]

-- qualify
SELECT name FROM emp QUALIFY row_number() OVER (PARTITION BY dept ORDER BY id) = 1;
--: ["name string"]
--> ["Ana"]
--> ["Cy"]
--> ["Ed"]

-- left anti join
SELECT name FROM emp LEFT ANTI JOIN dept ON emp.dept = dept.dept;
--: ["name string"]
--> ["Ed"]

-- join using column order
SELECT * FROM emp JOIN dept USING (dept);
--: ["dept string", "id int", "name string", "pay int", "city string"]
--> ["eng", 1, "Ana", 100, "Oslo"]
--> ["eng", 2, "Ben", 80, "Oslo"]
--> ["ops", 3, "Cy", 80, "Lima"]
--> ["ops", 4, "Di", null, "Lima"]

-- full join using
SELECT dept, name, city FROM emp FULL OUTER JOIN dept USING (dept);
--: ["dept string", "name string", "city string"]
--> ["eng", "Ana", "Oslo"]
--> ["eng", "Ben", "Oslo"]
--> ["law", null, "Rome"]
--> ["ops", "Cy", "Lima"]
--> ["ops", "Di", "Lima"]
--> [null, "Ed", null]

-- natural join
SELECT name, city FROM emp NATURAL LEFT JOIN dept;
--: ["name string", "city string"]
--> ["Ana", "Oslo"]
--> ["Ben", "Oslo"]
--> ["Cy", "Lima"]
--> ["Di", "Lima"]
--> ["Ed", null]

-- join null safe
SELECT x, y FROM VALUES (1), (NULL) a(x) JOIN VALUES (NULL), (1) b(y) ON x <=> y;
--: ["x int", "y int"]
--> [1, 1]
--> [null, null]

-- join ambiguous column
SELECT dept FROM emp JOIN dept ON emp.dept = dept.dept;
--! AMBIGUOUS_REFERENCE

-- correlated scalar count
SELECT dept, (SELECT count(*) FROM emp e WHERE e.dept = d.dept) AS n FROM dept d;
--: ["dept string", "n bigint"]
--> ["eng", 2]
--> ["law", 0]
--> ["ops", 2]

-- correlated in filter
SELECT name FROM emp e WHERE pay > (SELECT avg(pay) FROM emp WHERE dept = e.dept);
--: ["name string"]
--> ["Ana"]

-- correlated limit
SELECT dept, (SELECT name FROM emp e WHERE e.dept = d.dept ORDER BY pay DESC LIMIT 1) AS top FROM dept d;
--: ["dept string", "top string"]
--> ["eng", "Ana"]
--> ["law", null]
--> ["ops", "Cy"]

-- exists with or
SELECT dept FROM dept d WHERE city = 'Rome' OR EXISTS (SELECT 1 FROM emp e WHERE e.dept = d.dept AND pay > 90);
--: ["dept string"]
--> ["eng"]
--> ["law"]

-- in subquery in select
SELECT name, dept IN (SELECT dept FROM dept WHERE city <> 'Lima') AS known FROM emp WHERE dept IS NOT NULL;
--: ["name string", "known boolean"]
--> ["Ana", true]
--> ["Ben", true]
--> ["Cy", false]
--> ["Di", false]

-- scalar subquery many rows
SELECT (SELECT id FROM emp) AS v;
--! SCALAR_SUBQUERY_TOO_MANY_ROWS

-- except all
SELECT * FROM VALUES (1), (1), (1), (2), (NULL) a(x) EXCEPT ALL SELECT * FROM VALUES (1), (NULL) b(x);
--: ["x int"]
--> [1]
--> [1]
--> [2]

-- intersect all
SELECT * FROM VALUES (1), (1), (1), (2) a(x) INTERSECT ALL SELECT * FROM VALUES (1), (1) b(x);
--: ["x int"]
--> [1]
--> [1]

-- minus
SELECT * FROM VALUES (1), (2), (2) a(x) MINUS SELECT 1;
--: ["x int"]
--> [2]

-- union order limit
(SELECT id FROM range(5) ORDER BY id DESC LIMIT 2) UNION ALL SELECT 0 ORDER BY id LIMIT 2;
--: ["id bigint"]
--> [0]
--> [3]

-- distribute by sort by
SELECT id, dept FROM emp DISTRIBUTE BY dept SORT BY id;
--: ["id int", "dept string"]
--> [1, "eng"]
--> [2, "eng"]
--> [3, "ops"]
--> [4, "ops"]
--> [5, null]

-- order by hidden column
SELECT name FROM emp ORDER BY pay DESC, id;
--: ["name string"]
--> ["Ana"]
--> ["Ben"]
--> ["Cy"]
--> ["Ed"]
--> ["Di"]

-- order by all
SELECT dept, pay FROM emp ORDER BY ALL;
--: ["dept string", "pay int"]
--> [null, 50]
--> ["eng", 80]
--> ["eng", 100]
--> ["ops", null]
--> ["ops", 80]

-- limit offset
SELECT id FROM range(10) ORDER BY 1 LIMIT 1 + 2 OFFSET 4;
--: ["id bigint"]
--> [4]
--> [5]
--> [6]

-- hint repartition and unknown
SELECT /*+ REPARTITION(2, dept), COALESCE(1), NO_SUCH_HINT(x) */ id FROM emp;
--: ["id int"]
--> [1]
--> [2]
--> [3]
--> [4]
--> [5]

-- lateral alias loses to column
SELECT x + 1 AS x, x * 10 AS b FROM VALUES (1) t(x);
--: ["x int", "b int"]
--> [2, 10]

-- lambda transform
SELECT transform(array(1, NULL, 3), x -> x + k) AS a, transform(array(5, 6), (x, i) -> x * i) AS b FROM VALUES (10) t(k);
--: ["a array", "b array"]
--> ["[11,null,13]", "[0,6]"]

-- lambda filter exists
SELECT filter(array(1, 2, 3), x -> x % 2 = 1) AS a, exists(array(1, NULL), x -> x > 1) AS b, forall(array(2, 4), x -> x % 2 = 0) AS c;
--: ["a array", "b boolean", "c boolean"]
--> ["[1,3]", null, true]

-- lambda aggregate
SELECT aggregate(array(1, 2, 3), 0, (acc, x) -> acc + x, acc -> acc * 10) AS v;
--: ["v int"]
--> [60]

-- lambda zip with
SELECT zip_with(array(1, 2), array(10), (a, b) -> a + b) AS v;
--: ["v array"]
--> ["[11,null]"]

-- lambda comparator
SELECT array_sort(array('bb', 'a', 'ccc'), (l, r) -> length(r) - length(l)) AS v;
--: ["v array"]
--> ["[\"ccc\",\"bb\",\"a\"]"]

-- cte chain with columns
WITH a(x) AS (SELECT 1), b AS (WITH a AS (SELECT 5 AS x) SELECT x + 1 AS y FROM a) SELECT x, y FROM a, b;
--: ["x int", "y int"]
--> [1, 6]

-- cte shadows view
WITH emp AS (SELECT * FROM emp WHERE id = 1) SELECT name FROM emp;
--: ["name string"]
--> ["Ana"]

-- recursive hierarchy
WITH RECURSIVE e(id, boss) AS (VALUES (1, NULL), (2, 1), (3, 2)), r AS (SELECT id, 0 AS depth FROM e WHERE boss IS NULL UNION ALL SELECT e.id, depth + 1 FROM e JOIN r ON e.boss = r.id) SELECT * FROM r;
--: ["id int", "depth int"]
--> [1, 0]
--> [2, 1]
--> [3, 2]

-- comments
-- it's a heading; with a semicolon
SELECT /* outer /* nested */ still */ 1 AS a, '--kept' AS b -- tail;
--: ["a int", "b string"]
--> [1, "--kept"]

-- star except
SELECT * EXCEPT (pay, dept) FROM emp WHERE id = 1;
--: ["id int", "name string"]
--> [1, "Ana"]

-- field of array of structs
SELECT a.x AS xs, a[1].x AS second FROM (SELECT array(named_struct('x', 1), named_struct('x', 2)) AS a);
--: ["xs array", "second int"]
--> ["[1,2]", 2]

-- from first
FROM emp SELECT name WHERE id = 2;
--: ["name string"]
--> ["Ben"]

-- like any all
SELECT name FROM emp WHERE name LIKE ANY ('A%', '%y') OR name ILIKE ALL ('e%', '%D');
--: ["name string"]
--> ["Ana"]
--> ["Cy"]
--> ["Ed"]

-- identifier clause
SELECT IDENTIFIER('name') FROM IDENTIFIER('emp') WHERE id = 1;
--: ["name string"]
--> ["Ana"]
