materialization: snapshot
from: source.hosts
grain: [host_id]
feed: full
