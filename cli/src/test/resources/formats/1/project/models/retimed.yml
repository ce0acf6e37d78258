materialization: table
time: seen_at
sql: select seen_at, amount from {{ref.staged}} s
