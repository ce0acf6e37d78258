SELECT
  l.city,
  c.country,
  count(*) AS bookings,
  count(DISTINCT b.guest_id) AS guests,
  sum(b.amount) AS booked_value,
  max(l.base_price) AS highest_base_price
FROM {{ref.confirmed_bookings}} b
JOIN {{ref.listing_history}} l
  ON l.listing_id = b.listing_id AND l.valid_from <= b.booked_at AND b.booked_at < l.valid_to
LEFT JOIN {{source.cities}} c ON c.city = l.city
GROUP BY l.city, c.country
