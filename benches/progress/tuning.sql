-- Shapes and layouts, beside TPC-H, that the estimator's constants were chosen on.
-- sort_all
SELECT l_orderkey, l_extendedprice FROM lineitem WHERE l_quantity < 15 ORDER BY l_extendedprice, l_orderkey LIMIT 10 OFFSET 16000000;
-- window_rank
SELECT max(n) FROM (SELECT rank() OVER (PARTITION BY o_custkey ORDER BY o_totalprice) AS n FROM orders) t;
-- many_groups
SELECT max(total) FROM (SELECT l_partkey, l_suppkey, sum(l_quantity) AS total FROM lineitem GROUP BY l_partkey, l_suppkey) t;
-- distinct_text
SELECT count(DISTINCT o_comment) FROM orders;
-- pairs
SELECT count(*) FROM supplier a, supplier b WHERE a.s_suppkey < 6000 AND a.s_suppkey * 7 + b.s_nationkey < b.s_suppkey - a.s_nationkey;
-- range_groups
SELECT id % 1000, max(id) FROM range(600000000) t(id) GROUP BY 1;
-- small_files_pruned
SELECT max(l_comment), sum(l_extendedprice) FROM lineitem_by_day WHERE l_shipdate < DATE '1995-01-01';
-- csv_groups
SELECT o_orderpriority, max(o_totalprice), max(o_comment) FROM orders_csv GROUP BY o_orderpriority;
-- late_limit
SELECT l_orderkey FROM lineitem WHERE l_comment LIKE '%furiously%quick%' AND l_linenumber = 7 LIMIT 3000;
-- one_file_pruned
SELECT l_shipinstruct, max(l_comment) FROM lineitem WHERE l_orderkey > 20000000 GROUP BY l_shipinstruct;
-- pruned_while_running
SELECT max(l_comment), min(l_shipinstruct) FROM lineitem WHERE l_orderkey > 20000000;
