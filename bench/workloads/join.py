import polars as pl

from bench.tables import orders


def run() -> None:
    customers = pl.scan_csv("data/customers.csv", schema={"customer": pl.String, "segment": pl.String})
    segments = orders().join(customers, on="customer").group_by("segment").agg(pl.col("quantity").sum())
    segments.sink_csv("out/segments.csv", maintain_order=False)
