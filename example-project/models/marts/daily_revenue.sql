SELECT
  b.ds AS booked_on,
  count(*) AS bookings,
  sum(b.nights) AS nights,
  sum(b.amount) AS booked_value,
  sum({{> service_fee amount="b.amount"}}) AS service_fees
FROM {{ref.confirmed_bookings}} b
GROUP BY 1
