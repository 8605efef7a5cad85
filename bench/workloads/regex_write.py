import polars as pl


def run() -> None:
    pattern = r'^(?<client>\S+) \S+ \S+ \[[^\]]+\] "(?<method>\S+) (?<path>\S+) [^"]*" (?<status>\d{3})'
    requests = pl.scan_lines("data/access.log").select(pl.col("line").str.extract_groups(pattern))
    requests.unnest("line").sink_csv("out/requests.csv", maintain_order=False)
