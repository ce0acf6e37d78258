description: Each host's tier, now and when first seen.
materialization: scd3
from: source.hosts
feed: full
grain: [host_id]
track: [tier]
