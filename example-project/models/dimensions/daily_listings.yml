description: The listings that were live at the end of each day.
materialization: snapshot
from: source.listings
feed: changes
deleted_when: op = 'D'
grain: [listing_id]
tests:
  - row_count: {min: 50}
