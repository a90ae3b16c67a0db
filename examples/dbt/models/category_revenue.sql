{{ config(materialized='table') }}

select
    category,
    buyer,
    sum(cents) as cents,
    round(sum(cents) * margin) as profit_cents
from {{ ref('sale_lines') }}
join {{ ref('categories') }} using (category)
group by category, buyer, margin
