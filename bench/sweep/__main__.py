"""Times each job beside DuckDB and Polars, checks the answers and ranks the gaps to the faster peer."""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from bench.answers import compare, read_answer
from bench.sweep import compiling, files, functions, transforms
from bench.sweep.job import Job
from bench.timing import BenchError, call, empty_output, peak_bytes_of

JOBS = [*files.JOBS, *functions.JOBS, *transforms.JOBS]
# The share of its rows that an input has at each scale.
SCALES = {"tiny": 0.0, "tenth": 0.1, "full": 1.0}
RUNS = 3

Clock = Callable[[], float]
Contender = Callable[[Path], object]


@dataclass(frozen=True)
class Result:
    name: str
    ours: dict[str, float]  # seconds, by scale
    peak_bytes: dict[str, int]  # by scale
    peers: dict[str, float]  # seconds at full scale, by name

    @property
    def gap(self) -> float:
        return self.ours["full"] / min(self.peers.values())


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_seconds(contender: Contender, folder: Path, clock: Clock) -> float:
    times = []
    for _ in range(RUNS):
        empty_output(folder)
        start = clock()
        contender(folder)
        times.append(clock() - start)
    return min(times)


def peers_of(job: Job) -> dict[str, Contender]:
    duckdb = [
        str(Path(sys.executable).with_name("duckdb")),
        "-init",
        "/dev/null",
        "-bail",
        "-c",
        job.sql_program(),
    ]
    peers: dict[str, Contender] = {"DuckDB": partial(call, job.command(duckdb))}
    return peers | {"Polars": job.run_polars} if job.query else peers


def check(ours: Contender, peers: dict[str, Contender], ordered: list[str], folder: Path) -> None:
    empty_output(folder)
    ours(folder)
    answer = read_answer(folder / "out")
    for peer in peers.values():
        empty_output(folder)
        peer(folder)
        compare(answer, read_answer(folder / "out"), ordered)


def run(job: Job, beamcc: Path, folder: Path, clock: Clock) -> Result:
    for scale, share in SCALES.items():
        job.input.generate(folder / scale / "data", share)
    (folder / f"{job.name}.beam").write_text(job.beam_program())
    call([str(beamcc), f"{job.name}.beam", "-o", job.name], folder)
    command = job.command([str(folder / job.name)])
    ours, peers = partial(call, command), peers_of(job)
    check(ours, peers, list(job.ordered), folder / "tenth")
    return Result(
        job.name,
        peak_bytes={scale: peak_bytes_of(command, folder / scale) for scale in ("tenth", "full")},
        ours={scale: best_seconds(ours, folder / scale, clock) for scale in SCALES},
        peers={name: best_seconds(peer, folder / "full", clock) for name, peer in peers.items()},
    )


def row(result: Result) -> str:
    times = (result.ours["full"], result.peers["DuckDB"], result.peers.get("Polars"), result.ours["tiny"])
    cells = [
        result.name,
        f"{result.gap:.2f}",
        *(f"{seconds * 1000:.0f}" if seconds else "" for seconds in times),
        f"{result.ours['full'] / result.ours['tenth']:.1f}",
        f"{result.peak_bytes['full'] / 2**20:.0f}",
        f"{result.peak_bytes['full'] / result.peak_bytes['tenth']:.1f}",
    ]
    return f"| {' | '.join(cells)} |"


def table(results: list[Result]) -> str:
    """Growth is from a tenth of the input to all of it."""
    header = (
        "| Job | Gap | beamcc ms | DuckDB ms | Polars ms | Tiny ms | Time growth | Peak MiB | Peak growth |"
    )
    return "\n".join(
        [header, "|---" + "|--:" * 8 + "|", *map(row, sorted(results, key=lambda result: -result.gap))]
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sweep", description=__doc__)
    parser.add_argument("--beamcc", type=Path, required=True)
    parser.add_argument("--folder", type=Path, required=True, help="where inputs and programs are kept")
    parser.add_argument(
        "--cpu", action="store_true", help="compare CPU time, which is steadier on a busy machine"
    )
    names = [*(job.name for job in JOBS), compiling.NAME]
    parser.add_argument("jobs", nargs="*", default=names)
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(names):
        parser.error(f"no job {min(unknown)}; there are {', '.join(names)}")
    return options


def main() -> int:
    options = parse_options()
    beamcc, folder = options.beamcc.resolve(), options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    jobs, results = [job for job in JOBS if job.name in options.jobs], []
    for job in jobs:
        try:
            results.append(run(job, beamcc, folder, cpu_seconds if options.cpu else time.perf_counter))
            print(f"{job.name}: {results[-1].gap:.2f}", flush=True)
        except (BenchError, OSError, pl.exceptions.PolarsError) as error:
            print(f"{job.name} failed: {error}", file=sys.stderr)
    if results:
        print(f"\n{table(results)}\n")
    if compiling.NAME in options.jobs:
        print(compiling.report(beamcc, folder))
    return 0 if len(results) == len(jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
