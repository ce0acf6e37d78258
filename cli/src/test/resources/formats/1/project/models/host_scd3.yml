materialization: scd3
from: source.hosts
grain: [host_id]
feed: full
