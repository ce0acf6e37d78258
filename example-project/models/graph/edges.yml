description: Who offers each listing, and where it is.
materialization: union
grain: [relation, subject, object]
branch_column: relation
columns:
  subject: varchar
  object: varchar
branches:
  offered_by:
    from: ref.current_listings
    select: {subject_type: "'listing'", subject: listing_id, object_type: "'host'", object: host_id}
  located_in:
    from: ref.current_listings
    select: {subject_type: "'listing'", subject: listing_id, object_type: "'city'", object: city}
tests:
  - relationships: {columns: [subject_type, subject], to: ref.vertices, fields: [type, identifier]}
  - relationships: {columns: [object_type, object], to: ref.vertices, fields: [type, identifier]}
