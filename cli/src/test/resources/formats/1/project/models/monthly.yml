materialization: reduced
from: ref.retimed
grain: [amount]
columns: {n: {agg: count}}
