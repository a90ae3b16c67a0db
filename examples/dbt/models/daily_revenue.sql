{{ config(materialized='incremental', incremental_strategy='append', on_schema_change='append_new_columns') }}

select
    day,
    sum(cents) as cents
from {{ ref('sale_lines') }}
{% if is_incremental() %}
where day > (select max(day) from {{ this }})
{% endif %}
group by day
