description: The cities that have listings. A lookup, with no time.
path: data/cities.csv
columns:
  city: {type: varchar, tests: [unique]}
  country: varchar
