"""Jobs that differ only in an input or an expression."""

import polars as pl

from bench.sweep.input import Input
from bench.sweep.job import Job

TEXT, PRICE, PLACED = pl.col("text"), pl.col("price"), pl.col("placed")


def copy(name: str, source: Input, output: str = "result.csv") -> Job:
    return Job(name, source, "Map(r => r)", "FROM rows", lambda rows: rows, output)


def compute(name: str, source: Input, beam: str, sql: str, *polars: pl.Expr) -> Job:
    """Writes the value of an expression, or of a tuple of them, for each row."""
    record = beam if len(polars) > 1 else f"{{value: {beam}}}"
    columns = [column.alias(f"v{n}") for n, column in enumerate(polars)]
    return Job(
        name, source, f"Map(r => {record})", f"SELECT {sql} FROM rows", lambda rows: rows.select(columns)
    )


def aggregate(name: str, source: Input, keys: str, combiner: str, sql: str, polars: pl.Expr) -> Job:
    key = ", ".join(f"{field}: r.{field}" for field in keys.split(", "))
    return Job(
        name,
        source,
        f"GroupBy(r => {{{key}}}, {combiner})",
        f"SELECT {keys}, {sql} FROM rows GROUP BY ALL",
        lambda rows: rows.group_by(keys.split(", ")).agg(value=polars),
    )


def matches(name: str, source: Input, pattern: str) -> Job:
    beam, sql = f'matches(r.text, r"{pattern}")', f"regexp_matches(text, '{pattern}')"
    return compute(name, source, beam, sql, TEXT.str.contains(pattern))


def total(name: str, source: Input) -> Job:
    return aggregate(name, source, "region", "Sum(r => r.price)", "sum(price)", PRICE.sum())


def sort(name: str, source: Input, key: str) -> Job:
    return Job(
        name,
        source,
        f"Map(r => {{id: r.id, key: r.{key}}}) | Sort(by=s => s.key)",
        f"SELECT id, {key} AS key FROM rows ORDER BY key",
        lambda rows: rows.select("id", key=key).sort("key"),
        ordered=("key",),
    )
