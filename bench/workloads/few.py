import polars as pl

from bench.tables import orders


def run() -> None:
    price = pl.col("price")
    prices = orders().group_by("product").agg(low=price.min(), mean=price.mean(), high=price.max())
    prices.sink_csv("out/prices.csv", maintain_order=False)
