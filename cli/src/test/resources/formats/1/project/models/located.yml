materialization: incremental
from: ref.staged
join: {ref.host_scd2: {using: {user_id: host_id}, columns: [country]}}
