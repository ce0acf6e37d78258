description: Each day, one row for every guest seen so far.
materialization: cumulative
from: source.page_views
grain: [guest_id]
columns:
  first_seen: {agg: min, of: ds}
  last_device: {agg: last, of: device}
  dates_active: {agg: dates, window: 30 days}
  active_bits: {agg: bits, window: 30 days}
  views_7d: {agg: count_distinct, of: view_id, window: 7 days}
  state: {agg: growth, description: "New, retained, resurrected, churned or stale."}
  weekly_active: {expr: "active_bits % 128 > 0"}
