-- Run by DuckDB in the folder of the TPC-H files, to add the same rows in other formats and layouts.
COPY (FROM 'orders.parquet') TO 'orders_csv.csv';
COPY (FROM 'customer.parquet') TO 'customer_json.json';
COPY (SELECT *, year(o_orderdate) AS year FROM 'orders.parquet') TO 'orders_by_year' (FORMAT parquet, PARTITION_BY year, OVERWRITE);
COPY (FROM 'lineitem.parquet' ORDER BY l_shipdate) TO 'lineitem_by_day' (FORMAT parquet, ROW_GROUP_SIZE 20000, ROW_GROUPS_PER_FILE 1, OVERWRITE);
