-- A test returns the rows that are wrong.
SELECT by_city.total AS by_city, by_day.total AS by_day
FROM (SELECT sum(booked_value) AS total FROM {{ref.city_performance}} c) by_city
CROSS JOIN (SELECT sum(booked_value) AS total FROM {{ref.daily_revenue}} d) by_day
WHERE by_city.total <> by_day.total
