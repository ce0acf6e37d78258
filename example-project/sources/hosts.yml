description: A full extract of the hosts, once a week. Its date is in the file's name.
path: data/hosts/*.csv
time: extracted_on
time_from_path: true
columns:
  host_id: {type: int, entity: host}
  country: varchar
  tier: varchar
  extracted_on: date
