description: Requests to book, as they were decided.
path: data/bookings/*.csv
time: booked_at
columns:
  booking_id: bigint
  listing_id: int
  guest_id: {type: int, entity: guest}
  booked_at: timestamptz
  check_in: date
  nights: int
  amount: decimal(10,2)
  status: varchar
