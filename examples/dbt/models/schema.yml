version: 2

sources:
  - name: tills
    schema: default
    tables:
      - name: products
      - name: sales

models:
  - name: sale_lines
    description: Each sale, with the product's category and price.
    columns:
      - name: category
        description: The product's category.
        data_tests:
          - relationships:
              arguments: { to: ref('categories'), field: category }
      - name: cents
        description: The quantity times the price.
        data_tests: [not_null]

  - name: category_revenue
    description: What each category has earned.
    columns:
      - name: category
        data_tests: [unique]

  - name: daily_revenue
    description: One row for each day with a sale.
    columns:
      - name: day
        data_tests: [unique, not_null]

  - name: store_months
    description: What each store took in each month.
    columns:
      - name: store_id
        data_tests:
          - accepted_values:
              arguments: { values: [1, 2, 3], quote: false }
