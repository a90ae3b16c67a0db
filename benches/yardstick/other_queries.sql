-- Count distinct strings
SELECT count(DISTINCT o_comment), count(DISTINCT o_clerk) FROM orders;
-- Group by two keys, most of them once
SELECT max(n), count(*) FROM (SELECT l_suppkey, l_shipdate, count(*) n FROM lineitem GROUP BY l_suppkey, l_shipdate) t;
-- Top ten rows
SELECT * FROM lineitem ORDER BY l_extendedprice DESC, l_orderkey, l_linenumber LIMIT 10;
-- Look up one key
SELECT * FROM lineitem WHERE l_orderkey = 4000001;
-- Search in text
SELECT l_shipmode, count(*) FROM lineitem WHERE upper(l_comment) LIKE '%FOXES%' GROUP BY l_shipmode;
-- Latest row for each key
SELECT sum(o_totalprice) FROM (
  SELECT o_totalprice, row_number() OVER (PARTITION BY o_custkey ORDER BY o_orderdate DESC, o_orderkey) r FROM orders
) t WHERE r = 1;
-- Cube over a join
SELECT o_orderpriority, l_shipmode, l_returnflag, avg(l_quantity), count(*)
FROM orders JOIN lineitem ON o_orderkey = l_orderkey GROUP BY CUBE (o_orderpriority, l_shipmode, l_returnflag);
-- Full join of two aggregates
SELECT count(*), sum(a.n), sum(b.n) FROM (SELECT l_partkey k, count(*) n FROM lineitem GROUP BY l_partkey) a
FULL JOIN (SELECT o_custkey k, count(*) n FROM orders GROUP BY o_custkey) b ON a.k = b.k;
