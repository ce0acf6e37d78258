# yaml-language-server: $schema=../.schema/model.json
description: The orders that were paid, a partition a day.
materialization: incremental
from: source.orders
where: status = 'paid'
grain: [order_id]
columns:
  customer_id: {tests: [not_null]}
  amount: {tests: [{range: {min: 0}}]}
