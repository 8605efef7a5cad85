import polars as pl

from bench.tables import orders


def run() -> None:
    orders().group_by("customer").agg(pl.col("price").sum()).sink_csv("out/spent.csv", maintain_order=False)
