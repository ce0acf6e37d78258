path: data/events/*.csv
time: seen_at
on_bad_row: quarantine
columns: {user_id: int, seen_at: timestamp, amount: int}
