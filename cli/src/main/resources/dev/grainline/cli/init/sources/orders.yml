# yaml-language-server: $schema=../.schema/source.json
description: One row for each order. Add rows or files, and run again.
path: data/orders*.csv
time: ordered_at
columns:
  order_id: bigint
  customer_id: bigint
  ordered_at: timestamp
  status: varchar
  amount: decimal(10,2)
