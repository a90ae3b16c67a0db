-- Shapes and layouts that were run only to be measured. Move one to tuning.sql before tuning on it.
-- json_join
SELECT n_name, max(c_acctbal), max(c_comment) FROM customer_json JOIN nation ON c_nationkey = n_nationkey GROUP BY n_name;
-- csv_join_parquet
SELECT o_orderstatus, sum(l_quantity) FROM orders_csv JOIN lineitem ON o_orderkey = l_orderkey GROUP BY o_orderstatus;
-- small_files_last_years
SELECT l_shipmode, count(DISTINCT l_suppkey), max(l_comment) FROM lineitem_by_day WHERE l_shipdate >= DATE '1994-06-01' GROUP BY l_shipmode;
-- partitioned_join
SELECT c_mktsegment, max(o_comment), sum(o_totalprice) FROM orders_by_year JOIN customer ON o_custkey = c_custkey WHERE year >= 1994 GROUP BY c_mktsegment;
-- running_total
SELECT max(running) FROM (SELECT sum(ps_availqty) OVER (ORDER BY ps_supplycost, ps_partkey, ps_suppkey) AS running FROM partsupp) t;
-- share_of_group
SELECT max(l_quantity / total) FROM (SELECT l_quantity, sum(l_quantity) OVER (PARTITION BY l_suppkey) AS total FROM lineitem WHERE l_returnflag = 'R') t;
-- top_per_group
SELECT count(*), max(o_clerk) FROM (SELECT o_clerk, row_number() OVER (PARTITION BY o_clerk ORDER BY o_orderdate DESC, o_orderkey) AS n FROM orders) t WHERE n <= 3;
-- exploding_join
SELECT max(a.o_totalprice - b.o_totalprice) FROM orders a JOIN orders b ON a.o_custkey = b.o_custkey;
-- union_of_scans
SELECT max(text) FROM (SELECT upper(l_comment) AS text FROM lineitem UNION ALL SELECT o_comment FROM orders UNION ALL SELECT ps_comment FROM partsupp) t;
-- except
SELECT count(*) FROM (SELECT ps_partkey, ps_suppkey FROM partsupp EXCEPT SELECT l_partkey, l_suppkey FROM lineitem WHERE l_discount > 0.05) t;
-- rollup
SELECT l_returnflag, l_shipmode, l_shipinstruct, sum(l_extendedprice) FROM lineitem GROUP BY ROLLUP (l_returnflag, l_shipmode, l_shipinstruct);
-- above_average
SELECT count(*), max(l_comment) FROM lineitem WHERE l_extendedprice > (SELECT avg(l_extendedprice) FROM lineitem);
-- top_ten
SELECT l_orderkey, l_comment FROM lineitem ORDER BY l_extendedprice * l_tax DESC LIMIT 10;
-- sort_text
SELECT o_comment FROM orders ORDER BY o_comment LIMIT 5 OFFSET 14000000;
-- range_join
SELECT count(*), max(b.id) FROM range(20000000) a(id) JOIN range(100000000) b(id) ON a.id * 3 = b.id;
-- customers_without_orders
SELECT c_nationkey, count(*) FROM customer LEFT JOIN orders ON c_custkey = o_custkey AND o_orderstatus = 'F' WHERE o_orderkey IS NULL GROUP BY c_nationkey;
