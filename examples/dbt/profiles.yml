shop:
  target: local
  outputs:
    local:
      type: spark
      method: thrift
      host: 127.0.0.1
      port: "{{ env_var('DBT_PORT', '10000') | int }}"
      user: ana
      schema: shop
      threads: 4
