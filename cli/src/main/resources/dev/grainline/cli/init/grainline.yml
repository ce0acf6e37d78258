# yaml-language-server: $schema=.schema/project.json
name: PROJECT_NAME
start: 2024-01-01    # the first partition
time_zone: UTC
additivity: strict   # a sum that is not proved right is an error

# With no targets, tables are built by DuckDB in .grainline/warehouse.duckdb.
