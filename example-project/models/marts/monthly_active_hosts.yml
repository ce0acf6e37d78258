description: The hosts who got a booking each month, merged from the daily sets.
materialization: rollup
from: ref.daily_active_hosts
partition: month
grain: [host_country, city]
columns:
  active_hosts: {agg: combine, of: active_hosts}
  bookings: {agg: combine, of: bookings}
  booked_value: {agg: combine, of: booked_value}
  average_stay: {agg: combine, of: average_stay}
  bookings_per_host: {agg: combine, of: bookings_per_host}
