"""Times the workloads beside DuckDB and Polars, checks every answer and prints a table."""

import argparse
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench import data, streaming
from bench.answers import Answer, compare, read_answer
from bench.chart import chart
from bench.contenders import PEERS, VARIANTS, Variant, build, measure_ours
from bench.report import OURS, Result, headline_ratios, markdown
from bench.timing import BenchError, empty_output, measure_process
from bench.workload import HEADLINE, Workload, workload_names


@contextmanager
def attempt(result: Result, contender: str) -> Iterator[None]:
    """A contender that fails has no time, and the others still run."""
    try:
        yield
    except (BenchError, OSError) as error:
        print(f"  {contender} failed: {error}", file=sys.stderr)
        result.measured.pop(contender, None)
        result.failed.add(contender)


def run_peers(workload: Workload, folder: Path, result: Result) -> Answer:
    """The first peer's answer, with which the others must agree."""
    expected: Answer = {}
    for name, suffix, measure in PEERS:
        if workload.file(suffix).exists():
            with attempt(result, name):
                result.measured[name] = measure(workload, folder)
                answer = read_answer(folder / "out")
                if expected:
                    compare(answer, expected, workload.setting("ordered"))
                else:
                    expected = answer
    return expected


def run(workload: Workload, options: argparse.Namespace) -> Result:
    print(workload.name, flush=True)
    folder, result = options.folder, Result(workload.name)
    for name in workload.inputs():
        data.ensure(options.data, name)
    expected = run_peers(workload, folder, result) if options.peers else None
    if options.peers and (floor := workload.setting("floor")):
        result.floor = shlex.join(floor), measure_process(floor, folder)
    for name, variant in {**(VARIANTS if workload.name in HEADLINE else {}), OURS: Variant()}.items():
        with attempt(result, name):
            result.compile_seconds = build(workload, variant, options.beamcc, folder)
            result.measured[name] = measure_ours(workload, variant, folder)
            if expected is not None:
                compare(read_answer(folder / "out"), expected, workload.setting("ordered"))
    empty_output(folder)
    return result


def absolute(path: str) -> Path:
    return Path(path).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--beamcc", type=absolute, required=True)
    parser.add_argument("--folder", type=absolute, required=True, help="where programs are built and run")
    parser.add_argument("--data", type=absolute, required=True, help="where the inputs are kept")
    parser.add_argument("--no-peers", dest="peers", action="store_false", help="time only ours, unchecked")
    names = list(dict.fromkeys([*HEADLINE, *workload_names(), streaming.NAME]))
    parser.add_argument("workloads", nargs="*", default=names)
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(names):
        parser.error(f"no workload {min(unknown)}; there are {', '.join(names)}")
    return options


def main() -> int:
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    (options.folder / "data").unlink(missing_ok=True)
    (options.folder / "data").symlink_to(options.data)
    results = [run(Workload(name), options) for name in options.workloads if name != streaming.NAME]
    if results:
        print(f"\n{markdown(results)}\n")
    if ratios := headline_ratios(results):
        (options.folder / "chart.svg").write_text(chart(ratios))
    if streaming.NAME in options.workloads:
        print(streaming.report(options.beamcc, options.folder))
    return 1 if any(result.failed for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
