materialization: scd2
from: source.accounts
grain: [id]
