description: The bookings that went through, by the day on which they were made.
materialization: incremental
from: source.bookings
where: status = 'confirmed'
grain: [booking_id]
sort_by: [listing_id]
columns:
  guest_id: {tests: [not_null]}
  listing_id:
    tests:
      - relationships: {to: ref.listing_history, field: listing_id}
  nights: {tests: [{range: {min: 1, max: 30}}]}
  amount: {tests: [not_null, {range: {max: 5000}, severity: warn}]}
tests:
  - expression: check_in > ds
