"""Times `beamcc spark` beside Spark's DataFrame API on the same executors, and reports what is shuffled."""

import argparse
import re
import subprocess
from pathlib import Path

import polars as pl

from bench import data
from bench.answers import FLOAT_TOLERANCE
from bench.contenders import BENCH
from bench.report import table
from bench.timing import BenchError, call, empty_output
from bench.workload import HEADLINE, Workload

# With the last two settings, start-up includes the wait for both executors.
CLUSTER = [
    *("--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"),
    *("--conf", "spark.cores.max=2", "--conf", "spark.scheduler.minRegisteredResourcesRatio=1"),
]


def run_ours(beamcc: Path, name: str, folder: Path) -> tuple[float, int]:
    """The seconds after start-up, and the bytes shuffled."""
    empty_output(folder)
    command = [str(beamcc), "spark", str(Workload(name).file(".beam")), "--stats", "--", *CLUSTER]
    errors = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stderr
    if not (found := re.search(r"^time (\S+) s, shuffled (\d+) bytes$", errors, re.MULTILINE)):
        raise BenchError(f"{name} failed: {errors}")
    return float(found[1]), int(found[2])


def digest(folder: Path) -> tuple[int, float]:
    """The number of rows written, and the sum of their last column."""
    rows = pl.concat(pl.scan_csv(path).select(value=pl.last()) for path in folder.rglob("*.csv"))
    count, total = rows.select(pl.len(), pl.sum("value")).collect().row(0)
    return count, total


def race(beamcc: Path, name: str, folder: Path) -> list[str]:
    ours = run_ours(beamcc, name, folder)[0]
    count, total = digest(folder / "out")
    empty_output(folder)
    output = call(["spark-submit", *CLUSTER, str(BENCH / "spark_peer.py"), name], folder)
    theirs = float(re.findall(r"^seconds (\S+)$", output, re.MULTILINE)[0])
    their_count, their_total = digest(folder / "out")
    empty_output(folder)
    if count != their_count or abs(total - their_total) > FLOAT_TOLERANCE * total:
        raise BenchError(f"{name}: the answers differ")
    return [name, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}x"]


def traffic(beamcc: Path, name: str, folder: Path) -> list[str]:
    read = sum((folder / "data" / file).stat().st_size for file in Workload(name).inputs())
    return [name, f"{read / 1e6:.0f} MB", f"{run_ours(beamcc, name, folder)[1] / 1e6:.3f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.spark", description=__doc__)
    for option in ("--beamcc", "--folder", "--data"):
        parser.add_argument(option, type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("parts", nargs="*", help="speed, traffic or both, the default")
    options = parser.parse_args()
    small, large = options.folder / "small", options.folder / "large"
    for folder in (small, large):
        (folder / "data").mkdir(parents=True, exist_ok=True)
    links = {small / "data" / file: file for name in HEADLINE for file in Workload(name).inputs()}
    for link, file in {**links, large / "data/orders.csv": "large_orders.csv"}.items():
        link.unlink(missing_ok=True)
        link.symlink_to(data.ensure(options.data, file))
    if "speed" in options.parts or not options.parts:
        rows = [race(options.beamcc, name, large) for name in ("route", "many")]
        print(table(["Workload", "beamcc spark", "DataFrame", "Ratio"], rows), end="\n\n", flush=True)
    if "traffic" in options.parts or not options.parts:
        rows = [traffic(options.beamcc, name, small) for name in HEADLINE]
        print(table(["Workload", "Input", "Shuffled"], rows))


if __name__ == "__main__":
    main()
