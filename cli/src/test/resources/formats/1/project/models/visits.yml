materialization: deduped
from: ref.staged
grain: [user_id]
window: 1 hour
