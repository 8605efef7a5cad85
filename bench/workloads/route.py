import polars as pl

from bench.tables import orders


def run() -> None:
    total = pl.col("total")
    kept = (
        orders()
        .filter(pl.col("status") != "cancelled")
        .select("id", "customer", total=pl.col("quantity") * pl.col("price"))
        .with_columns(size=pl.when(total >= 5000).then(0).when(total >= 1000).then(1).otherwise(2))
    )
    files = pl.PartitionBy("out/orders", key="size", include_key=False)
    kept.sink_csv(files, maintain_order=False, mkdir=True)
