description: Clicks on a viewed page. Some come a day later, and a few are sent twice.
path: data/clicks/*.csv
time: clicked_at
columns:
  view_id: bigint
  button: varchar
  clicked_at: timestamptz
