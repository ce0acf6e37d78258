description: One row for each listing in a month, with a slot a day.
materialization: reduced
from: ref.unique_views
grain: [listing_id]
columns:
  views: {agg: count}
  visitors: {agg: count_distinct, of: guest_id}
