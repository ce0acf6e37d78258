description: Each confirmed booking with its host, as listing and host stood when it was made.
materialization: incremental
from: ref.confirmed_bookings
grain: [booking_id]
join:
  ref.listing_history: {using: [listing_id], columns: [host_id, city]}
  ref.host_history: {using: [host_id], columns: {host_country: country}}
additivity:
  entity: host_id
  dimensions:
    host_country: always    # tested on every run
    city: never             # a host may let in several
