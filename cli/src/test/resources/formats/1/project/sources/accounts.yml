path: data/accounts.csv
columns: {id: int}
