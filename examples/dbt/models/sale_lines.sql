{{ config(materialized='view') }}

select
    sales.day,
    sales.store_id,
    products.category,
    sales.quantity,
    sales.quantity * products.price_cents as cents
from {{ source('tills', 'sales') }} as sales
join {{ source('tills', 'products') }} as products on products.id = sales.product_id
where sales.day <= date '{{ var("until") }}'
