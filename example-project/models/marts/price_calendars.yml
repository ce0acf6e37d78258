description: Each quote's nights as one array again, cheapest first.
materialization: nested
from: ref.nightly_prices
grain: [listing_id]
nest: {as: nights, columns: [night, price, nights_ahead], order_by: [price, night]}
