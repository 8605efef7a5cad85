import polars as pl

from bench.tables import timed_orders


def run() -> None:
    customer, placed, row = pl.col("customer"), pl.col("placed"), pl.col("index")
    opens = (customer != customer.shift()) | (placed.diff() >= pl.duration(days=3))
    history = timed_orders().select(customer, placed).sort(customer, placed).with_row_index()
    starts = history.with_columns(total=pl.len()).filter(opens.fill_null(True))
    sessions = starts.select(customer, placed, orders=row.shift(-1).fill_null(pl.col("total")) - row)
    sessions.sink_csv("out/sessions.csv", maintain_order=False)
