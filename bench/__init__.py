"""Times beamcc beside DuckDB and Polars."""
