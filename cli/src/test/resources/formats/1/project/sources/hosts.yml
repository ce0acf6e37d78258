path: data/hosts/*.csv
time: day
time_from_path: true
columns: {host_id: int, day: date}
