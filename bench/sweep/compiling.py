"""Times the compiler on programs of several shapes, each at one size and at ten times that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.timing import call, seconds_of

NAME = "compile"
SIZE = 50


def chain(size: int) -> str:
    maps = "".join(f" | Map(n => (n * 3 + {i}) % 1000003)" for i in range(size))
    return f"GenerateSequence(0, 9){maps} | Log()"


def branches(size: int) -> str:
    writers = (f'lines | Filter(s => "{i}" in s) | WriteToText("{i}.txt")' for i in range(size))
    return 'let lines = ReadFromText("-")\n' + "\n".join(writers)


def columns(size: int) -> str:
    fields = ", ".join(f"c{i}: {('int', 'float', 'string')[i % 3]}" for i in range(size))
    return f'ReadFromCsv("-", {{{fields}}}) | WriteToJson("-")'


def stages(size: int) -> str:
    sums = "".join(f" | Map((k, v) => (v % {i + 2}, k)) | Sum.PerKey()" for i in range(size // 10))
    return f"Create((1, 2)){sums} | Log()"


def compile_seconds(shape: Callable[[int], str], size: int, beamcc: Path, folder: Path) -> float:
    (folder / "shape.beam").write_text(shape(size) + "\n")
    return seconds_of(partial(call, [str(beamcc), "shape.beam", "-o", "shape"], folder))


def report(beamcc: Path, folder: Path) -> str:
    lines = ["| Program | Compile s | At 10x the size | Growth |", "|---|--:|--:|--:|"]
    for shape in (chain, branches, columns, stages):
        small, large = (compile_seconds(shape, size, beamcc, folder) for size in (SIZE, 10 * SIZE))
        lines.append(f"| {shape.__name__} | {small:.2f} | {large:.2f} | {large / small:.1f} |")
    return "\n".join(lines)
