materialization: scd2
from: source.hosts
grain: [host_id]
feed: full
