materialization: rollup
from: ref.staged
grain: [device]
columns: {users: {agg: count_distinct, of: user_id, store: sketch}}
