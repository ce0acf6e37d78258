description: Active hosts by city. A host has one country, so the counts add across countries.
materialization: rollup
from: ref.monthly_active_hosts
grain: [city]
columns:
  active_hosts: {agg: sum, of: active_hosts}
