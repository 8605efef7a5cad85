import polars as pl

from bench.tables import orders


def run() -> None:
    sold = orders("data/orders.csv.gz").group_by("product").agg(pl.col("quantity").sum())
    sold.sink_csv("out/sold.csv", maintain_order=False)
