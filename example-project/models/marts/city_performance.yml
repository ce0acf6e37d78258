description: All bookings by city, with each listing as it stood when it was booked.
materialization: table
grain: [city]
columns:
  country: {tests: [not_null]}
