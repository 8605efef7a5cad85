"""The results, as Markdown."""

import statistics
from dataclasses import dataclass, field

from bench.contenders import PEERS
from bench.timing import Measurement

OURS = "beamcc"
PEER_NAMES = [name for name, _, _ in PEERS]
CONTENDERS = [OURS, *PEER_NAMES]


@dataclass
class Result:
    workload: str
    measured: dict[str, Measurement] = field(default_factory=dict)
    failed: set[str] = field(default_factory=set)
    compile_seconds: float | None = None
    floor: tuple[str, Measurement] | None = None

    def ratio(self) -> float | None:
        """How many times faster we are than the faster peer."""
        peers = [self.measured[name].seconds for name in PEER_NAMES if name in self.measured]
        return min(peers) / self.measured[OURS].seconds if peers and OURS in self.measured else None


def time_cell(result: Result, contender: str) -> str:
    if contender in result.failed:
        return "failed"
    return f"{result.measured[contender].seconds:.3f} s" if contender in result.measured else ""


def memory_cell(result: Result, contender: str) -> str:
    return f"{result.measured[contender].peak_bytes / 1e6:.0f} MB" if contender in result.measured else ""


def cells(result: Result) -> list[str]:
    ratio = result.ratio()
    return [
        result.workload,
        *(time_cell(result, name) for name in CONTENDERS),
        f"{ratio:.2f}x" if ratio else "",
        *(memory_cell(result, name) for name in CONTENDERS),
        f"{result.compile_seconds:.2f} s" if result.compile_seconds else "",
    ]


def table(results: list[Result]) -> list[str]:
    header = ["Workload", *CONTENDERS, "Ratio", *(f"{name} peak" for name in CONTENDERS), "Compile"]
    rows = [header, *map(cells, results)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * (width - 1) + ":" for width in widths])
    return ["| " + " | ".join(map(str.rjust, row, widths)) + " |" for row in rows]


def notes(results: list[Result]) -> list[str]:
    lines = []
    for result in results:
        if result.floor:
            command, floor = result.floor
            lines.append(f"{result.workload}: `{command}` alone takes {floor.seconds:.3f} s.")
    if ratios := [ratio for result in results if (ratio := result.ratio())]:
        mean = statistics.geometric_mean(ratios)
        lines.append(f"Geometric mean over {len(ratios)} of {len(results)} workloads: {mean:.2f}x.")
    return lines


def markdown(results: list[Result]) -> str:
    return "\n\n".join(["\n".join(table(results)), *notes(results)])
