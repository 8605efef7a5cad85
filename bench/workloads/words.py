import polars as pl


def run() -> None:
    words = pl.scan_lines("data/text.txt").select(word=pl.col("line").str.split(" ")).explode("word")
    counts = words.filter(pl.col("word") != "").group_by("word").len()
    counts.sink_csv("out/counts.csv", maintain_order=False)
