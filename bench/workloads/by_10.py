import polars as pl

from bench.tables import orders


def run() -> None:
    files = pl.PartitionBy("out/regions", key="region")
    orders().select("id", "customer", "region", "price").sink_csv(files, maintain_order=False, mkdir=True)
