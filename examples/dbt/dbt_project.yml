name: shop
profile: shop

flags:
  send_anonymous_usage_stats: false

vars:
  # The last day of sales to load.
  until: "9999-12-31"

models:
  shop:
    +file_format: parquet
    +persist_docs:
      relation: true
      columns: true
