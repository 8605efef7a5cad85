"""The sweep: many small jobs, each timed beside DuckDB and Polars, to find slow corners."""
