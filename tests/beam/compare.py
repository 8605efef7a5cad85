"""Runs pipelines on both sides, many to a program, and finds those whose results differ."""

import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .code import Code


@dataclass
class Result:
    lines: Counter[str] = field(default_factory=Counter)
    error: str = ""


Results = dict[int, Result]  # By seed.


class RunError(Exception):
    pass


def execute(command: list[str | Path], **environment: str) -> str:
    done = subprocess.run(command, capture_output=True, env=os.environ | environment, timeout=600)
    if done.returncode != 0:
        raise RunError(f"exit status {done.returncode}\n{done.stderr.decode(errors='replace')}")
    return done.stdout.decode(errors="replace")


def run_on_beamcc(beamcc: Path, source: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path, program = Path(folder, "p.beam"), Path(folder, "p")
        path.write_text(source, encoding="utf-8")
        execute([beamcc, path, "-o", program])
        output = execute([program, "--threads", "1"])
        if output != execute([program, "--threads", "3"], BEAM_BUNDLE_SIZE="7"):
            raise RunError("the output depends on the threads or the bundle size")
    return output.split("\n")[:-1]


def run_together(run: Callable[[str], list[str]], sources: dict[int, str]) -> Results:
    """If the program fails, it is halved until the pipelines to blame stand alone."""
    try:
        lines = run("\n".join(sources.values()))
    except Exception as error:
        if len(sources) == 1:
            return {seed: Result(error=f"{type(error).__name__}: {error}") for seed in sources}
        items = list(sources.items())
        return run_together(run, dict(items[::2])) | run_together(run, dict(items[1::2]))
    results = {seed: Result() for seed in sources}
    for line in lines:
        results[int(line[1 : line.index(",")])].lines[line] += 1
    return results


def surplus(result: Result, other: Result) -> str:
    return "\n".join(sorted((result.lines - other.lines).elements())[:10])


def describe(seed: int, code: Code, ours: Result, theirs: Result) -> str:
    return "\n".join(
        [
            f"== Seed {seed} differs. To repeat it: make test-beam SEED={seed} COUNT=1",
            *("-- For beamcc", code.ours, "-- For Beam", code.python),
            *("-- Only from beamcc", ours.error or surplus(ours, theirs)),
            *("-- Only from Beam", theirs.error or surplus(theirs, ours)),
        ]
    )
