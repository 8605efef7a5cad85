"""Builds and times each contender. Every one leaves its answer in `out` under the working folder."""

import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.timing import Measurement, call, measure_process, seconds_of
from bench.workload import Workload

BENCH = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Variant:
    """A way to build and run ours. `variables` are set for both."""

    variables: tuple[str, ...] = ()
    options: tuple[str, ...] = ()

    def command(self, *words: str) -> list[str]:
        return ["env", *self.variables, *words] if self.variables else list(words)


VARIANTS = {
    "clang": Variant(variables=("CC=clang",)),
    "AVX2": Variant(variables=("BEAM_KERNEL=avx2",)),
    "One thread": Variant(options=("--threads", "1")),
}


def build(workload: Workload, variant: Variant, beamcc: Path, folder: Path) -> float:
    """The seconds that compiling took."""
    command = variant.command(str(beamcc), str(workload.file(".beam")), "-o", workload.name)
    return seconds_of(lambda: call(command, folder))


def measure_ours(workload: Workload, variant: Variant, folder: Path) -> Measurement:
    command = variant.command(f"./{workload.name}", *workload.setting("args"), *variant.options)
    print(f"  cd {shlex.quote(str(folder))} && {shlex.join(command)}", flush=True)
    return measure_process(command, folder)


def measure_duckdb(workload: Workload, folder: Path) -> Measurement:
    script = (BENCH / "tables.sql").read_text() + workload.file(".sql").read_text()
    duckdb = Path(sys.executable).with_name("duckdb")
    return measure_process([str(duckdb), "-init", "/dev/null", "-bail", "-c", script], folder)


def measure_polars(workload: Workload, folder: Path) -> Measurement:
    command = [sys.executable, "-m", "bench.polars_timer", workload.name, str(folder)]
    seconds, peak_bytes = call(command, BENCH.parent).split()
    return Measurement(float(seconds), int(peak_bytes))


# Each peer's name, the suffix of its query and its timer.
PEERS: list[tuple[str, str, Callable[[Workload, Path], Measurement]]] = [
    ("DuckDB", ".sql", measure_duckdb),
    ("Polars", ".py", measure_polars),
]
