description: The hosts of the latest extract.
materialization: scd1
from: source.hosts
feed: full
grain: [host_id]
