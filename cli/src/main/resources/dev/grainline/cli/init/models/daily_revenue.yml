# yaml-language-server: $schema=../.schema/model.json
description: Hand-written SQL. It runs for each day, and sees only that day's orders.
materialization: incremental
sql: |
  SELECT count(*) AS orders, coalesce(sum(amount), 0) AS revenue
  FROM {{ref.paid_orders}} o
