-- A SQL file alone is a view.
SELECT l.listing_id, l.city, l.room_type, l.base_price, l.host_id, h.tier AS host_tier
FROM {{ref.listing_history}} l
LEFT JOIN {{ref.host_history}} h ON h.host_id = l.host_id AND h.is_current
WHERE l.is_current
