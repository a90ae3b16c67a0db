-- What dbt, SQLAlchemy and PyHive send.

-- pyhive escaped parameter
select s from values (concat('a', chr(39), chr(10), chr(92))), ('a') t(s) where s='a\'\n\\';
--: ["s string"]
--> ["a'\n\\"]

-- pyhive sequence parameter
CREATE OR REPLACE TEMPORARY view orders as select * from values (1, 'ana'), (2, 'ben'), (2, null) as t(id, buyer);
--: []
select id from orders where buyer in ('ana','cy') and id in (1,2);
--: ["id int"]
--> [1]

-- pyhive datetime parameter
select ts from values (timestamp '2024-01-01 10:00:00'), (timestamp '2024-01-02 10:00:00') t(ts) where ts > '2024-01-01 10:00:00.000000';
--: ["ts timestamp"]
--> ["2024-01-02 10:00:00"]

-- dbt test not null
select count(*) as failures, count(*) != 0 as should_error from (select id from orders where id is null) checked;
--: ["failures bigint", "should_error boolean"]
--> [0, false]

-- dbt test accepted values
select count(*) as failures from (with seen as (select buyer as v, count(*) as n from orders group by buyer) select * from seen where v not in ('ana')) checked;
--: ["failures bigint"]
--> [1]

-- dbt test relationships
select count(*) as failures from (with child as (select id as k from orders), parent as (select 1 as pk) select k from child left join parent on child.k = parent.pk where parent.pk is null) checked;
--: ["failures bigint"]
--> [2]

-- dbt macro guarded date
select coalesce(date(s), nvl2(date(s), assert_true(date(s) is not null), null)) as v from values ('2024-01-02'), (null) t(s);
--: ["v date"]
--> ["2024-01-02"]
--> [null]

-- dbt macro shift by days
select to_timestamp(to_unix_timestamp(date_add(date(ts), cast(2 * 1 as int))) + to_unix_timestamp(to_timestamp(ts)) - to_unix_timestamp(date(ts))) as v from values (timestamp '2024-01-31 10:20:30') t(ts);
--: ["v timestamp"]
--> ["2024-02-02 10:20:30"]

-- dbt macro hash and bool or
select md5(cast(min(id) as string)) as h, max(paid) as anyone from values (1, false), (2, true) t(id, paid);
--: ["h string", "anyone boolean"]
--> ["c4ca4238a0b923820dcc509a6f75849b", true]

-- ansi off common type
set spark.sql.ansi.enabled = false;
--: []
select coalesce(null, '07', 1) as a, if(true, 1, 'x') as b;
--: ["a string", "b string"]
--> ["07", "1"]
SET spark.sql.ansi.enabled=true;
--: []

-- sqlalchemy select
SELECT `orders`.`id`, `orders`.`buyer` 
FROM `orders` 
WHERE `orders`.`buyer` = 'ana' ORDER BY `orders`.`id`
 LIMIT 2;
--: ["id int", "buyer string"]
--> [1, "ana"]
