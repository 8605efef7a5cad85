"""The results, as Markdown."""

import statistics
from dataclasses import dataclass, field

from bench.contenders import PEERS, VARIANTS
from bench.timing import Measurement
from bench.workload import HEADLINE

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

    def ratio(self, variant: str = OURS) -> float | None:
        """How many times faster we are than the faster peer."""
        peers = [self.measured[name].seconds for name in PEER_NAMES if name in self.measured]
        return min(peers) / self.measured[variant].seconds if peers and variant in self.measured else None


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


def table(header: list[str], body: list[list[str]]) -> str:
    rows = [header, *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * (width - 1) + ":" for width in widths])
    return "\n".join("| " + " | ".join(map(str.rjust, row, widths)) + " |" for row in rows)


def headline_ratios(results: list[Result], variant: str = OURS) -> dict[str, float]:
    return {r.workload: ratio for r in results if r.workload in HEADLINE and (ratio := r.ratio(variant))}


def variant_cells(result: Result) -> list[str]:
    """A variant's time, and how many times longer that is than the default's."""
    usual = result.measured[OURS].seconds
    times = [result.measured[name].seconds if name in result.measured else None for name in VARIANTS]
    return [result.workload, *(f"{time:.3f} s ({time / usual:.2f})" if time else "failed" for time in times)]


def notes(results: list[Result]) -> list[str]:
    lines = []
    for result in results:
        if result.floor:
            command, floor = result.floor
            lines.append(f"{result.workload}: `{command}` alone takes {floor.seconds:.3f} s.")
    for variant in [OURS, *VARIANTS]:
        if ratios := headline_ratios(results, variant).values():
            mean, count = statistics.geometric_mean(ratios), len(ratios)
            lines.append(f"{variant}: geometric mean of {count} {mean:.2f}x, least {min(ratios):.2f}x.")
    return lines


def markdown(results: list[Result]) -> str:
    header = ["Workload", *CONTENDERS, "Ratio", *(f"{name} peak" for name in CONTENDERS), "Compile"]
    parts = [table(header, [cells(result) for result in results])]
    if varied := [result for result in results if result.workload in HEADLINE and OURS in result.measured]:
        parts.append(table(["Workload", *VARIANTS], [variant_cells(result) for result in varied]))
    return "\n\n".join([*parts, *notes(results)])
