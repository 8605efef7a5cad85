"""A job, and the whole program that it stands for in each contender's language."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from bench.sweep.input import Input, compression

Query = Callable[[pl.LazyFrame], pl.LazyFrame]


@dataclass(frozen=True)
class Job:
    """Each contender has the input as `rows`. Ours declares the columns that `steps` spells as `r.NAME`."""

    name: str
    input: Input
    steps: str  # what follows `rows |`, or statements that end in an expression
    sql: str
    query: Query | None  # None if Polars has no such job
    output: str = "result.csv"  # with no suffix, a folder that is split by the column `part`
    piped: bool = False
    ordered: tuple[str, ...] = ()  # the columns by which the answer is sorted

    def beam_program(self) -> str:
        reader = self.input.beam(
            "-" if self.piped else self.input.path, set(re.findall(r"\br\.(\w+)", self.steps))
        )
        body = self.steps if self.steps.startswith("let ") else f"rows | {self.steps}"
        path = "-" if self.piped else f"out/{self.output}"
        writer = f' | WriteTo{"Json" if ".jsonl" in path else "Csv"}("{path}")' if "." in self.output else ""
        return f"let rows = {reader}\n{body}{writer}\n"

    def sql_program(self) -> str:
        source, target = (
            ("/dev/stdin", "/dev/stdout") if self.piped else (self.input.path, f"out/{self.output}")
        )
        options = "FORMAT json" if ".jsonl" in target else "FORMAT csv"
        if "." not in self.output:
            options += ", PARTITION_BY part"
        query = f"WITH rows AS (FROM {self.input.sql(source)}) {self.sql}"
        return f"SET preserve_insertion_order = false; COPY ({query}) TO '{target}' ({options})"

    def command(self, program: list[str]) -> list[str]:
        pipeline = f'cat {self.input.path} | "$@" | cat > out/{self.output}'
        return ["bash", "-o", "pipefail", "-c", pipeline, "bash", *program] if self.piped else program

    def run_polars(self, folder: Path) -> None:
        assert self.query
        result, path = self.query(self.input.polars(folder)), folder / "out" / self.output
        if path.suffix == ".jsonl":
            result.sink_ndjson(path, maintain_order=False)
        elif path.suffix:
            result.sink_csv(path, maintain_order=bool(self.ordered), compression=compression(self.output))
        else:
            result.sink_csv(
                pl.PartitionBy(path, key="part", include_key=False), maintain_order=False, mkdir=True
            )
