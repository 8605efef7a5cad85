from pathlib import Path

import polars as pl

from bench.tables import orders


def run() -> None:
    # With this many keys, splitting in memory is far faster than a partitioned sink.
    rows = orders().select("id", "customer", "price", shard=pl.col("id") % 10_000).collect()
    Path("out/shards").mkdir()
    for (shard,), part in rows.partition_by("shard", as_dict=True, include_key=False).items():
        part.write_csv(f"out/shards/{shard}.csv")
