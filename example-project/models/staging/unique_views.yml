description: Page views without their copies, also those that arrive after midnight.
materialization: deduped
from: source.page_views
grain: [view_id]
window: 3 hours    # chosen with: grainline profile page_views --duplicates view_id
