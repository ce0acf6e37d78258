description: The hosts who got a booking each day, by their country and by the listing's city.
materialization: rollup
from: ref.host_bookings
grain: [host_country, city]
columns:
  active_hosts: {agg: count_distinct, of: host_id, store: set}
  bookings: {agg: count}
  booked_value: {agg: sum, of: amount}
  average_stay: {agg: avg, of: nights}
  bookings_per_host: {expr: "CAST(bookings AS double precision) / nullif(active_hosts, 0)"}
