description: Each version of each host, from the weekly extracts.
materialization: scd2
from: source.hosts
feed: full
grain: [host_id]
columns:
  tier: {enum: [basic, plus, pro]}
  country: {tests: [{pattern: "^[A-Z]{2}$"}]}
