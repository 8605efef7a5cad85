import polars as pl


def run() -> None:
    # Many short ranges take half the time and memory of one long one.
    step, n = 1_000_000, pl.col("n")
    ranges = [pl.LazyFrame().select(n=pl.int_range(i, i + step) * 7 + 3) for i in range(0, 400_000_000, step)]
    sums = pl.concat(ranges).filter(n % 3 != 0).group_by(part=n % 4).agg(total=n.sum())
    sums.sink_csv(pl.PartitionBy("out/sums", key="part", include_key=False), mkdir=True)
