import polars as pl

from bench.tables import timed_orders


def run() -> None:
    hourly = (
        timed_orders().group_by(pl.col("placed").dt.truncate("1h"), "product").agg(pl.col("quantity").sum())
    )
    hourly.sink_csv("out/hourly.csv", maintain_order=False)
