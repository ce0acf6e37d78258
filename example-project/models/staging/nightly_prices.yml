description: One row for each quoted night.
materialization: exploded
from: source.price_quotes
explode: nights
position: nights_ahead
grain: [listing_id, night]
columns:
  price: {tests: [{range: {min: 1}}]}
