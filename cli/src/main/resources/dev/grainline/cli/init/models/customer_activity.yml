# yaml-language-server: $schema=../.schema/model.json
description: Each day, one row for every customer seen so far.
materialization: cumulative
from: ref.paid_orders
grain: [customer_id]
columns:
  first_order: {agg: min, of: ds}
  orders_7d: {agg: count, window: 7 days}
  spend_total: {agg: sum, of: amount}
  state: {agg: growth}
