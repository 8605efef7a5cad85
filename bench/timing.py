"""The method: one warm-up, then the median of several runs, each into an empty output folder."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RUNS = 5


class BenchError(Exception):
    """A contender did not build, did not run, or gave a wrong answer."""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int


def call(command: list[str], folder: Path) -> str:
    """The command's standard output."""
    ran = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if ran.returncode != 0:
        raise BenchError(f"exit status {ran.returncode}\n{ran.stderr.strip()}")
    return ran.stdout


def seconds_of(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def empty_output(folder: Path) -> None:
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "out").mkdir()


def median_seconds(job: Callable[[], object], folder: Path) -> float:
    times = []
    for _ in range(RUNS):
        empty_output(folder)
        times.append(seconds_of(job))
    return statistics.median(times)


def peak_bytes_of(command: list[str], folder: Path) -> int:
    # GNU time starts it, since a child of ours would inherit our own peak.
    empty_output(folder)
    call(["time", "--format=%M", "--output=peak", *command], folder)
    return int((folder / "peak").read_text()) * 1024


def measure_process(command: list[str], folder: Path) -> Measurement:
    peak_bytes = peak_bytes_of(command, folder)  # also the warm-up
    return Measurement(median_seconds(lambda: call(command, folder), folder), peak_bytes)
