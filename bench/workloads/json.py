import polars as pl


def run() -> None:
    schema = pl.Schema(
        {"kind": pl.String(), "user": pl.Struct({"country": pl.String()}), "amount": pl.Float64()}
    )
    bought = pl.scan_ndjson("data/events.jsonl", schema=schema).filter(pl.col("kind") == "buy")
    sales = bought.group_by(pl.col("user").struct.field("country")).agg(pl.col("amount").sum())
    sales.sink_csv("out/sales.csv", maintain_order=False)
