"""Times a Polars workload from inside its process, and prints the seconds and the peak bytes."""

import importlib
import os
import sys
from pathlib import Path

from bench.timing import empty_output, median_seconds


def peak_bytes() -> int:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024


def main(name: str, folder: Path) -> None:
    run = importlib.import_module(f"bench.workloads.{name}").run
    os.chdir(folder)
    empty_output(folder)
    run()
    peak_of_one_run = peak_bytes()
    print(median_seconds(run, folder), peak_of_one_run)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
