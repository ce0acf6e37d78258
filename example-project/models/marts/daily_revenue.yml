description: What was booked each day, and the marketplace's share of it.
materialization: incremental
time: booked_on
batch: true    # the SQL groups by day, so many days may be computed at once
grain: [booked_on]
columns:
  booked_value:
    type: decimal(14,2)
  service_fees:
    type: decimal(14,2)
tests:
  - expression: service_fees < booked_value
