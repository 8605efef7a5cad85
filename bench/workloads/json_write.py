import polars as pl


def run() -> None:
    schema = pl.Schema(
        {
            "id": pl.Int64(),
            "kind": pl.String(),
            "user": pl.Struct({"id": pl.Int64(), "country": pl.String()}),
            "url": pl.String(),
            "tags": pl.List(pl.String),
            "amount": pl.Float64(),
        }
    )
    bought = pl.scan_ndjson("data/events.jsonl", schema=schema).filter(pl.col("kind") == "buy")
    bought.sink_ndjson("out/bought.jsonl", maintain_order=False)
