"""Runs random pipelines through beamcc and Apache Beam, and prints each one whose results differ."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .compare import Results, describe, run_on_beamcc, run_together
from .generate import generate
from .reference import run_on_beam

BATCH = 20

# Beam's runner gives up with this on about one valid pipeline in a thousand.
BEAM_STALLED = "watermark-pending bundles did not execute"

# Well-typed changes of meaning, each of which the comparison has to notice.
SABOTAGE = (
    ("Filter(x => ", "Filter(x => not "),
    ("Count()", "CountDistinct()"),
    ("Sessions(", "Sessions(1s + "),
    (" // -3)", " // 3 * -1)"),
)


def beam_results(seeds: list[int]) -> Results:
    return run_together(run_on_beam, {seed: generate(seed).python for seed in seeds})


def our_results(beamcc: Path, seeds: list[int], edit: tuple[str, str] = ("", "")) -> Results:
    sources = {seed: generate(seed).ours.replace(*edit) for seed in seeds}
    return run_together(partial(run_on_beamcc, beamcc), sources)


def notices(beamcc: Path, edit: tuple[str, str]) -> bool:
    """Whether some pipeline that agrees with Beam gives other elements once it is edited."""
    for seed in range(1000):
        if edit[0] in generate(seed).ours:
            theirs, edited = beam_results([seed]), our_results(beamcc, [seed], edit)
            if edited != theirs and not edited[seed].error and our_results(beamcc, [seed]) == theirs:
                return True
    return False


def check_batch(beamcc: Path, seeds: list[int]) -> tuple[int, int]:
    """The number of pipelines that differ, and of elements compared."""
    with ThreadPoolExecutor() as background:
        building = background.submit(our_results, beamcc, seeds)
        theirs, ours = beam_results(seeds), building.result()
    stalled = [seed for seed in seeds if BEAM_STALLED in theirs[seed].error]
    for seed in stalled:
        print(f"Seed {seed} was not compared: Beam's runner stalled")
    differing = [s for s in seeds if ours[s].error or (ours[s] != theirs[s] and s not in stalled)]
    for seed in differing:
        print(describe(seed, generate(seed), ours[seed], theirs[seed]), flush=True)
    return len(differing), sum(result.lines.total() for result in theirs.values())


def count_differences(beamcc: Path, seeds: list[int]) -> int:
    differences = elements = 0
    for start in range(0, len(seeds), BATCH):
        differing, compared = check_batch(beamcc, seeds[start : start + BATCH])
        differences, elements = differences + differing, elements + compared
        done = min(start + BATCH, len(seeds))
        print(f"{done} pipelines, {elements} elements: {differences} pipelines differ", flush=True)
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests.beam", description=__doc__)
    parser.add_argument("--beamcc", type=lambda path: Path(path).resolve(), required=True)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--seed", type=int, required=True, help="of the first pipeline; the rest count up")
    options = parser.parse_args()
    if count_differences(options.beamcc, list(range(options.seed, options.seed + options.count))):
        return 1
    missed = [edit for edit in SABOTAGE if not notices(options.beamcc, edit)]
    print(f"The comparison missed the sabotage {missed}" if missed else "The comparison notices sabotage")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
