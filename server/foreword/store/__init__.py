"""DuckDB: the schema, the one writer, snapshots and the query sandbox."""
