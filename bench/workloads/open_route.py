import polars as pl

from bench.tables import orders


def run() -> None:
    kept = orders(as_text=("id", "price", "placed")).filter(pl.col("status") != "cancelled")
    size = pl.when(pl.col("quantity") >= 10).then(0).otherwise(1)
    files = pl.PartitionBy("out/orders", key="size", include_key=False)
    kept.with_columns(size=size).sink_csv(files, maintain_order=False, mkdir=True)
