import polars as pl

from bench.tables import orders


def run() -> None:
    dirty = orders("data/dirty_orders.csv", as_text=("quantity", "placed"))
    quantity = pl.col("quantity").cast(pl.Int64, strict=False)
    totals = dirty.select("id", "customer", total=quantity * pl.col("price")).drop_nulls("total")
    sinks = [
        totals.sink_csv("out/totals.csv", maintain_order=False, lazy=True),
        dirty.filter(quantity.is_null()).sink_csv("out/rejected.csv", maintain_order=False, lazy=True),
    ]
    pl.collect_all(sinks, engine="streaming")
