materialization: changes
from: source.hosts
grain: [host_id]
feed: full
