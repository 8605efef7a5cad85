"""Measures a windowed count with --streaming, between two pipes: its rate, its memory and its delay."""

import statistics
import subprocess
import time
from pathlib import Path

from bench.timing import BenchError, call

NAME = "streaming"
PROGRAMS = Path(__file__).resolve().parent / "stream"
COUNT = ["./count", "--streaming"]
RECORD_COUNTS = (10_000_000, 100_000_000)
WINDOWS, PAGES = 500, 100


def throughput(folder: Path, records: int) -> str:
    start = time.perf_counter()
    counts = call(
        ["sh", "-c", f"./views --threads 1 --count {records} | env time -f %M -o peak {' '.join(COUNT)}"],
        folder,
    )
    seconds = time.perf_counter() - start
    if (counted := sum(map(int, counts.split()))) != records:
        raise BenchError(f"counted {counted} of {records} records")
    peak_bytes = int((folder / "peak").read_text()) * 1024
    return (
        f"{records:,} records at {records / seconds / 1e6:.1f} million a second, in {peak_bytes / 1e6:.1f} MB"
    )


def delays(folder: Path) -> list[float]:
    """For each window, the seconds from sending the record that closes it to reading its last result."""
    seconds = []
    with subprocess.Popen(COUNT, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as count:
        assert count.stdin and count.stdout
        count.stdin.write(b"at,page\n0,/page/0\n")
        for end in range(60, 60 * WINDOWS + 1, 60):
            count.stdin.writelines(b"%d,/page/%d\n" % (end - 1, page) for page in range(1, PAGES))
            count.stdin.flush()
            time.sleep(0.005)  # so that the program is asleep, as on a quiet stream
            start = time.perf_counter()
            count.stdin.write(b"%d,/page/0\n" % end)
            count.stdin.flush()
            if any(count.stdout.readline() != b"1\n" for _ in range(PAGES)):
                raise BenchError(f"a wrong count for the window that ends at {end}")
            seconds.append(time.perf_counter() - start)
        count.communicate()
    return seconds


def report(beamcc: Path, folder: Path) -> str:
    for name in "views", "count":
        call([str(beamcc), str(PROGRAMS / f"{name}.beam"), "-o", name], folder)
    findings = [throughput(folder, records) for records in RECORD_COUNTS]
    waits = delays(folder)
    findings.append(
        f"a window's results arrive {statistics.median(waits) * 1e3:.2f} ms after the record that closes it "
        f"(the median of {WINDOWS}; at most {max(waits) * 1e3:.2f} ms)"
    )
    return "\n".join(f"{NAME}: {finding}." for finding in findings)
