"""An input: how it is written, and how each contender reads it."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import polars as pl

from bench.data import Columns


def beam_type(kind: object, field_suffix: str = "") -> str:
    if isinstance(kind, pl.Struct):
        return (
            "{"
            + ", ".join(f"{field.name}: {beam_type(field.dtype)}{field_suffix}" for field in kind.fields)
            + "}"
        )
    if isinstance(kind, pl.List):
        return f"list[{beam_type(kind.inner)}]"
    return {
        "Int64": "int",
        "Float64": "float",
        "String": "string",
        "Datetime": "timestamp",
        "Boolean": "bool",
    }[type(kind).__name__]


def sql_type(kind: object) -> str:
    if isinstance(kind, pl.Struct):
        return "STRUCT(" + ", ".join(f"{field.name} {sql_type(field.dtype)}" for field in kind.fields) + ")"
    if isinstance(kind, pl.List):
        return f"{sql_type(kind.inner)}[]"
    return {
        "int": "BIGINT",
        "float": "DOUBLE",
        "string": "VARCHAR",
        "timestamp": "TIMESTAMP",
        "bool": "BOOL",
    }[beam_type(kind)]


def compression(path: str) -> Literal["uncompressed", "gzip", "zstd"]:
    return "gzip" if path.endswith(".gz") else "zstd" if path.endswith(".zst") else "uncompressed"


ISO = "%Y-%m-%dT%H:%M:%S"


@dataclass(frozen=True)
class Dialect:
    """How a CSV file differs from the usual, in Polars' and DuckDB's terms."""

    write: dict[str, Any] = field(default_factory=dict)
    scan: dict[str, Any] = field(default_factory=dict)
    sql: str = ""
    time_format: str = ISO
    encoding: str = "utf-8"

    def beam_arguments(self) -> str:
        times = f', time_format="{self.time_format}"' if self.time_format != ISO else ""
        return f'{times}, encoding="{self.encoding}"'

    def sql_arguments(self) -> str:
        times = f", timestampformat = '{self.time_format}'" if self.time_format != ISO else ""
        return (
            f"{times}, encoding = '{self.encoding.replace('latin1', 'latin-1')}'{self.sql and ', '}{self.sql}"
        )


@dataclass(frozen=True)
class Input:
    name: str
    make: Callable[[Columns], pl.DataFrame]
    rows: int
    rows_per_file: int = 0  # if not 0, `name` is a folder of CSV files
    dialect: Dialect = field(default_factory=Dialect)

    @property
    def path(self) -> str:
        return f"data/{self.name}/*.csv" if self.rows_per_file else f"data/{self.name}"

    @property
    def is_json(self) -> bool:
        return ".json" in self.name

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
        if self.name.endswith(".json"):
            table.write_json(partial)
        elif self.is_json:
            table.write_ndjson(partial)
        elif self.rows_per_file:
            partial.mkdir()
            for number, part in enumerate(table.iter_slices(self.rows_per_file)):
                part.write_csv(partial / f"{number:05}.csv", datetime_format=ISO)
        else:
            table.write_csv(
                partial,
                datetime_format=self.dialect.time_format,
                compression=compression(self.name),
                **self.dialect.write,
            )
        if self.dialect.encoding != "utf-8":
            partial.write_text(partial.read_text(), self.dialect.encoding)
        partial.rename(folder / self.name)

    def beam(self, path: str, wanted: set[str]) -> str:
        """A reader of the wanted columns, or of all if it has none of them."""
        schema = self.schema()
        record = pl.Struct({name: schema[name] for name in schema if name in wanted} or schema)
        if self.is_json:
            return f'ReadFromJson("{path}", {beam_type(record)})'
        fields = beam_type(record, "?" if "null_value" in self.dialect.write else "")
        return f'ReadFromCsv("{path}", {fields}{self.dialect.beam_arguments()})'

    def sql(self, path: str) -> str:
        columns = ", ".join(f"{name}: '{sql_type(kind)}'" for name, kind in self.schema().items())
        if self.is_json:
            return f"read_json('{path}', format = 'auto', columns = {{{columns}}})"
        return (
            f"read_csv('{path}', auto_detect = false, header = true, escape = '\"', columns = {{{columns}}}"
            f"{self.dialect.sql_arguments()})"
        )

    def polars(self, folder: Path) -> pl.LazyFrame:
        schema = self.schema()
        if self.name.endswith(".json"):
            return pl.read_json(folder / self.path, schema=schema).lazy()
        if self.is_json:
            return pl.scan_ndjson(folder / self.path, schema=schema)
        # Parsing times by a given format is much faster than the CSV reader's way.
        times = [name for name in schema if schema[name] == pl.Datetime]
        rows = pl.scan_csv(
            folder / self.path, schema={**schema, **dict.fromkeys(times, pl.String())}, **self.dialect.scan
        )
        return rows.with_columns(pl.col(times).str.to_datetime(self.dialect.time_format, cache=False))


SCHEMAS: dict[Callable[[Columns], pl.DataFrame], pl.Schema] = {}
