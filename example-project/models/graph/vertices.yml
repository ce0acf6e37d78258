description: Hosts, listings and cities in one schema.
materialization: union
grain: [type, identifier]
branch_column: type
columns:
  identifier: varchar
branches:
  host:
    from: ref.current_hosts
    select: {identifier: host_id}
    properties: [country, tier]
  listing:
    from: ref.current_listings
    select: {identifier: listing_id}
    properties: [room_type, base_price]
    tests:
      - row_count: {min: 50}
  city:
    from: source.cities
    select: {identifier: city}
    properties: [country]
