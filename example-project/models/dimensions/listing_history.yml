description: Each version of each listing, from the feed of changes.
materialization: scd2
from: source.listings
feed: changes
deleted_when: op = 'D'
grain: [listing_id]
columns:
  room_type: {enum: [entire_home, private_room]}
