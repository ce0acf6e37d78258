description: Views of a listing's page. A few are sent twice, seconds or hours apart.
path: data/page_views/*.csv
time: viewed_at
columns:
  view_id: bigint
  guest_id: {type: int, entity: guest}
  listing_id: int
  device: varchar
  viewed_at: timestamptz
