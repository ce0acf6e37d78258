materialization: incremental
from: ref.staged
columns: {device: {tests: [{not_null: {}, severity: quarantine}]}}
