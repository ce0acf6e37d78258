materialization: cumulative
from: ref.staged
grain: [user_id]
columns:
  total: {agg: sum, of: amount}
  mean: {agg: avg, of: amount}
  recent: {agg: bits, window: 3 days}
