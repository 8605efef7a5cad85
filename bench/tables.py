"""The inputs as Polars reads them. Declared types spare it from inferring them."""

import polars as pl

ORDER = pl.Schema(
    {
        "id": pl.Int64(),
        "customer": pl.String(),
        "region": pl.String(),
        "product": pl.String(),
        "quantity": pl.Int64(),
        "price": pl.Float64(),
        "status": pl.String(),
        "placed": pl.Datetime("us"),
    }
)


def orders(path: str = "data/orders.csv", as_text: tuple[str, ...] = ()) -> pl.LazyFrame:
    return pl.scan_csv(path, schema={name: pl.String if name in as_text else ORDER[name] for name in ORDER})


def timed_orders() -> pl.LazyFrame:
    """The orders, with times parsed by a given format, which is much faster than the CSV reader's way."""
    placed = pl.col("placed").str.to_datetime("%Y-%m-%dT%H:%M:%S", cache=False)
    return orders(as_text=("placed",)).with_columns(placed)
