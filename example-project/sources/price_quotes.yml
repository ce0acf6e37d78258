description: A listing's prices for its next seven nights, quoted every other week.
path: data/price_quotes.jsonl
time: quoted_on
columns:
  listing_id: int
  quoted_on: date
  nights: array(row(night date, price decimal(10,2)))
