description: What changed from one weekly extract to the next.
materialization: changes
from: source.hosts
feed: full
grain: [host_id]
