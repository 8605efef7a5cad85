"""The generated inputs, and how each contender reads them."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from bench.data import COUNTRIES, PRODUCTS, REGIONS, Columns

LATIN = "etaoinshrdlucmfwypETAO"
FOREIGN = "éüñåøçабвгдежзиклмнПРСТαβγδε日本語中文字"


def phrases(columns: Columns, alphabet: str, words: int) -> pl.Series:
    """Runs of words from a vocabulary of 20,000."""
    random = np.random.default_rng(0)
    letters = random.choice(list(alphabet), (20_000, 10))
    vocabulary = pl.Series(["".join(row[: random.integers(2, 10)]) for row in letters])
    chosen = vocabulary.gather(columns.random.integers(0, len(vocabulary), columns.rows * words))
    return chosen.reshape((columns.rows, words)).arr.join(" ")


def sales(c: Columns) -> pl.DataFrame:
    return pl.select(
        id=c.shuffled(c.rows),
        user=c.ints(0, c.rows // 4),
        hot=pl.Series(c.random.zipf(1.3, c.rows) % 1_000_000),
        region=c.choice(REGIONS),
        product=c.choice(PRODUCTS),
        price=c.prices(),
        placed=c.times("%Y-%m-%dT%H:%M:%S").str.to_datetime(time_unit="us"),
    )


def wide(c: Columns) -> pl.DataFrame:
    makers = (lambda: c.ints(0, 9_999), c.prices, lambda: c.choice(REGIONS))
    return pl.DataFrame({f"c{n}": makers[n % 3]() for n in range(300)})


def floats(c: Columns) -> pl.DataFrame:
    return pl.DataFrame({name: c.random.lognormal(0, 3, c.rows) for name in "xyz"})


def extremes(c: Columns) -> pl.DataFrame:
    return pl.DataFrame({name: c.random.lognormal(0, 100, c.rows) for name in "xyz"})


def documents(c: Columns) -> pl.DataFrame:
    return pl.select(json=pl.struct(sales(c).drop("placed")).struct.json_encode())


def quoted(c: Columns) -> pl.DataFrame:
    def cell() -> pl.Expr:
        return pl.format('{}, "{}"\n{}', *(phrases(c, LATIN, 2) for _ in range(3)))

    return pl.select(id=c.shuffled(c.rows), a=cell(), b=cell())


def links(c: Columns) -> pl.DataFrame:
    prefix = "https://www.example.com/catalogue/departments/home-and-garden/products"
    return pl.select(
        id=c.shuffled(c.rows),
        url=pl.format(prefix + "/{}?ref={}", c.ints(0, c.rows // 30), c.choice(REGIONS)),
        seen=c.times("%d/%b/%Y %H:%M:%S"),
    )


def notes(alphabet: str, words: int) -> Callable[[Columns], pl.DataFrame]:
    return lambda c: pl.select(id=c.shuffled(c.rows), text=phrases(c, alphabet, words))


def events(c: Columns) -> pl.DataFrame:
    def item() -> pl.Expr:
        return pl.struct(sku=c.choice(PRODUCTS), count=c.ints(1, 9))

    return pl.select(
        id=c.shuffled(c.rows),
        user=pl.struct(
            name=phrases(c, FOREIGN, 2), home=pl.struct(country=c.choice(COUNTRIES), zip=c.ints(1, 99_999))
        ),
        items=pl.concat_list(item(), item(), item()),
        note=pl.format('"{}"\n\t{}\\', phrases(c, LATIN, 3), phrases(c, LATIN, 3)),
    )


def beam_type(kind: object) -> str:
    if isinstance(kind, pl.Struct):
        return "{" + ", ".join(f"{field.name}: {beam_type(field.dtype)}" for field in kind.fields) + "}"
    if isinstance(kind, pl.List):
        return f"list[{beam_type(kind.inner)}]"
    return {"Int64": "int", "Float64": "float", "String": "string", "Datetime": "timestamp"}[
        type(kind).__name__
    ]


def sql_type(kind: object) -> str:
    if isinstance(kind, pl.Struct):
        return "STRUCT(" + ", ".join(f"{field.name} {sql_type(field.dtype)}" for field in kind.fields) + ")"
    if isinstance(kind, pl.List):
        return f"{sql_type(kind.inner)}[]"
    return {"int": "BIGINT", "float": "DOUBLE", "string": "VARCHAR", "timestamp": "TIMESTAMP"}[
        beam_type(kind)
    ]


def compression(path: str) -> Literal["uncompressed", "gzip", "zstd"]:
    return "gzip" if path.endswith(".gz") else "zstd" if path.endswith(".zst") else "uncompressed"


@dataclass(frozen=True)
class Input:
    name: str
    make: Callable[[Columns], pl.DataFrame]
    rows: int
    rows_per_file: int = 0  # if not 0, `name` is a folder of CSV files
    quotes: Literal["necessary", "always"] = "necessary"

    @property
    def path(self) -> str:
        return f"data/{self.name}/*.csv" if self.rows_per_file else f"data/{self.name}"

    @property
    def is_json(self) -> bool:
        return self.name.endswith(".jsonl")

    def schema(self) -> pl.Schema:
        if self.make not in SCHEMAS:
            SCHEMAS[self.make] = self.make(Columns(1, seed=0)).schema
        return SCHEMAS[self.make]

    def generate(self, folder: Path, share: float) -> None:
        """Writes that share of the rows, unless the file is there."""
        if (folder / self.name).exists():
            return
        table = self.make(Columns(max(int(self.rows * share), 20), seed=1))
        partial = folder / "partial" / self.name
        shutil.rmtree(partial.parent, ignore_errors=True)
        partial.parent.mkdir(parents=True)
        if self.is_json:
            table.write_ndjson(partial)
        elif self.rows_per_file:
            partial.mkdir()
            for number, part in enumerate(table.iter_slices(self.rows_per_file)):
                part.write_csv(partial / f"{number:05}.csv", datetime_format="%FT%T")
        else:
            table.write_csv(
                partial, datetime_format="%FT%T", quote_style=self.quotes, compression=compression(self.name)
            )
        partial.rename(folder / self.name)

    def beam(self, path: str, wanted: set[str]) -> str:
        """A reader of the wanted columns, or of all if it has none of them."""
        schema = self.schema()
        record = pl.Struct({name: schema[name] for name in schema if name in wanted} or schema)
        return f'ReadFrom{"Json" if self.is_json else "Csv"}("{path}", {beam_type(record)})'

    def sql(self, path: str) -> str:
        columns = ", ".join(f"{name}: '{sql_type(kind)}'" for name, kind in self.schema().items())
        if self.is_json:
            return f"read_ndjson('{path}', columns = {{{columns}}})"
        return (
            f"read_csv('{path}', auto_detect = false, header = true, escape = '\"', columns = {{{columns}}})"
        )

    def polars(self, folder: Path) -> pl.LazyFrame:
        schema = self.schema()
        if self.is_json:
            return pl.scan_ndjson(folder / self.path, schema=schema)
        # Parsing times by a given format is much faster than the CSV reader's way.
        times = [name for name in schema if schema[name] == pl.Datetime]
        rows = pl.scan_csv(folder / self.path, schema={**schema, **dict.fromkeys(times, pl.String())})
        return rows.with_columns(pl.col(times).str.to_datetime("%Y-%m-%dT%H:%M:%S", cache=False))


SCHEMAS: dict[Callable[[Columns], pl.DataFrame], pl.Schema] = {}

SALES = Input("sales.csv", sales, 500_000)
SALES_GZIP = Input("sales.csv.gz", sales, 500_000)
SALES_ZSTD = Input("sales.csv.zst", sales, 500_000)
SMALL_FILES = Input("sales", sales, 150_000, rows_per_file=50)
ALL_QUOTED = Input("all_quoted.csv", sales, 400_000, quotes="always")
WIDE_JSON = Input("wide.jsonl", wide, 8_000)
EXTREMES = Input("extremes.csv", extremes, 400_000)
DOCUMENTS = Input("documents.csv", documents, 250_000)
WIDE = Input("wide.csv", wide, 15_000)
FLOATS = Input("floats.csv", floats, 500_000)
QUOTED = Input("quoted.csv", quoted, 300_000)
LINKS = Input("links.csv", links, 250_000)
NOTES = Input("notes.csv", notes(LATIN, 10), 400_000)
ESSAYS = Input("essays.csv", notes(LATIN, 10_000), 400)
FOREIGN_NOTES = Input("foreign.csv", notes(FOREIGN, 10), 200_000)
EVENTS = Input("events.jsonl", events, 120_000)
