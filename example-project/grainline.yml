name: lodging
start: 2024-01-01
time_zone: America/New_York
additivity: strict
vars:
  service_fee_rate: 0.12
defaults:
  models/staging: {owner: platform}
  models/dimensions: {owner: supply, tags: [dimension]}
  models/marts: {owner: analytics, tags: [mart]}
default_target: local
targets:
  local:
    type: duckdb
    path: .grainline/warehouse.duckdb
  trino:
    type: trino
    url: ${TRINO_URL}
    catalog: ${TRINO_CATALOG:-iceberg}
    schema: ${TRINO_SCHEMA:-lodging}
    user: ${TRINO_USER:-grainline}
    password: ${TRINO_PASSWORD:-}
  postgres:
    type: postgres
    url: ${POSTGRES_URL}
    schema: ${POSTGRES_SCHEMA:-lodging}
    user: ${POSTGRES_USER:-}
    password: ${POSTGRES_PASSWORD:-}
  spark:
    type: spark
    url: ${SPARK_URL}
    catalog: ${SPARK_CATALOG:-iceberg}
    schema: ${SPARK_SCHEMA:-lodging}
    user: ${SPARK_USER:-}
    password: ${SPARK_PASSWORD:-}
