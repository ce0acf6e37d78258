description: Every insert (I), update (U) and delete (D) of a listing.
path: data/listings.csv
time: changed_at
columns:
  listing_id: int
  host_id: {type: int, entity: host}
  city: varchar
  room_type: varchar
  base_price: decimal(10,2)
  op: varchar
  changed_at: timestamptz
