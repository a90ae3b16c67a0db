{{ config(materialized='incremental', incremental_strategy='insert_overwrite', partition_by='month') }}

select
    store_id,
    sum(cents) as cents,
    date_format(day, 'yyyy-MM') as month
from {{ ref('sale_lines') }}
{% if is_incremental() %}
-- The last month may have been loaded in part, so it is written again.
where date_format(day, 'yyyy-MM') >= (select max(month) from {{ this }})
{% endif %}
group by all
