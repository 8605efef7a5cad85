"""Compares what contenders wrote, allowing for row order, column names and the spelling of values."""

import contextlib
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from bench.timing import BenchError

Answer = dict[str, pl.DataFrame]

# The peers add floats in any order, so their sums are not exact.
FLOAT_TOLERANCE = 1e-9


def typed(cells: pl.Series) -> pl.Series:
    for number in (pl.Int64, pl.Float64):
        with contextlib.suppress(pl.exceptions.InvalidOperationError):
            return cells.cast(number)
    return cells.str.replace(r"^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.0+)?Z?$", "$1 $2")


def key_of(path: Path) -> str:
    """We write KEY.csv, and the peers COLUMN=KEY/PART.csv."""
    return path.parent.name.partition("=")[2] or path.stem


def read_cells(path: Path) -> pl.DataFrame:
    """A CSV file, or a folder of them with each row's key as a last column."""
    if path.is_file():
        return pl.read_csv(path, infer_schema=False)
    return pl.concat(read_cells(file).with_columns(_key=pl.lit(key_of(file))) for file in path.rglob("*.csv"))


def read_table(path: Path) -> pl.DataFrame:
    if path.suffix == ".jsonl":
        return pl.DataFrame([typed(c) if c.dtype == pl.String else c for c in pl.read_ndjson(path)])
    return pl.DataFrame([typed(column) for column in read_cells(path)])


def read_answer(folder: Path) -> Answer:
    try:
        answer = {path.name: read_table(path) for path in folder.iterdir()}
    except (pl.exceptions.PolarsError, ValueError) as error:
        raise BenchError(f"unreadable output: {error}") from error
    if all(table.is_empty() for table in answer.values()):
        raise BenchError("no rows were written")
    return answer


def compare_tables(got: pl.DataFrame, expected: pl.DataFrame, ordered: list[str]) -> None:
    if got.shape != expected.shape:
        raise AssertionError(f"{got.shape} rows and columns, expected {expected.shape}")
    got = got.rename(dict(zip(got.columns, expected.columns, strict=True)))
    assert_frame_equal(got.select(ordered), expected.select(ordered))
    assert_frame_equal(got, expected, check_row_order=False, rel_tol=FLOAT_TOLERANCE, abs_tol=0)


def compare(got: Answer, expected: Answer, ordered: list[str]) -> None:
    if got.keys() != expected.keys():
        raise BenchError(f"wrote {sorted(got)}, expected {sorted(expected)}")
    for name, table in got.items():
        try:
            compare_tables(table, expected[name], ordered)
        except AssertionError as difference:
            raise BenchError(f"wrong answer in {name}: {difference}") from difference
