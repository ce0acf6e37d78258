description: Each page view, with the clicks of the 24 hours after it.
materialization: stitched
from: ref.unique_views
grain: [view_id]
within: 24 hours
columns:
  clicks: {from: source.clicks, agg: count}
  buttons: {from: source.clicks, agg: set, of: button}
  first_button: {from: source.clicks, agg: first, of: button}
