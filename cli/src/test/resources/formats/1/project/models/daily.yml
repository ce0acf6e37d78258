materialization: incremental
retention: 1 day
reads: {ref.staged: {lookback: 1 day}}
sql: select count(*) as n from {{ref.staged}} s
