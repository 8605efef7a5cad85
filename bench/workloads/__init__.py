"""A workload is NAME.beam, with NAME.sql for DuckDB and NAME.py for Polars where they can do the job."""
