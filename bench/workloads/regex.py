import polars as pl


def run() -> None:
    pattern = r'^(?<client>\S+) \S+ \S+ \[[^\]]+\] "(?<method>\S+) [^"]*" (?<status>\d{3})'
    requests = pl.scan_lines("data/access.log").select(pl.col("line").str.extract_groups(pattern))
    counts = requests.unnest("line").group_by("method", "status").len()
    counts.sink_csv("out/counts.csv", maintain_order=False)
