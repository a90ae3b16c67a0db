-- Each file or folder in examples/data is a table.
SHOW TABLES;

-- The folders sales/month=... make a partition column.
DESCRIBE sales;

-- CSV joined with JSON. The statement's log comes before its rows.
SELECT stores.name AS store, sum(quantity) AS items, sum(quantity * price_cents) AS revenue_cents
FROM sales
JOIN products ON products.id = product_id
JOIN stores ON stores.id = store_id
GROUP BY stores.name
ORDER BY revenue_cents DESC;

-- Nested values.
SELECT name, building.area, services FROM stores WHERE array_contains(services, 'parking') ORDER BY name;

-- Variables and temporary views belong to the session.
SET hivevar:month=2026-07;

CREATE TEMPORARY VIEW monthly AS
SELECT category, sum(quantity) AS items
FROM sales JOIN products ON products.id = product_id
WHERE month = '${month}'
GROUP BY category;

SELECT category, items, rank() OVER (ORDER BY items DESC) AS place FROM monthly ORDER BY place, category;

-- At this level the log also has each stage's figures.
SET hive.server2.logging.operation.level=PERFORMANCE;

SELECT month, count(*) AS sales FROM sales GROUP BY month ORDER BY month;
