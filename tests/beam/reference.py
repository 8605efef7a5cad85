"""Runs the Python side of pipelines on Apache Beam, and defines the names that it uses."""

import json
import logging
from collections.abc import Callable, Iterable
from math import ceil, floor, sqrt
from typing import Any, NoReturn

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.transforms import combiners, window

from .values import FIELDS, Type

__all__ = ["ceil", "combiners", "floor", "run_on_beam", "sqrt", "window"]

# The runner works in this process, so its steps can append here.
logged: list[str] = []


def fail(message: str) -> NoReturn:
    raise ValueError(message)


def int64(n: int) -> int:
    return n if -(2**63) <= n < 2**63 else fail("overflow")


def or_else(value: object, default: Callable[[], object]) -> object:
    return default() if value is None else value


def get(items: list[object], index: int) -> object:
    return items[index] if -len(items) <= index < len(items) else None


def find(text: str, part: str) -> int | None:
    return text.find(part) if part in text else None


def float_sum(values: Iterable[float]) -> float:
    return sum(values, 0.0)


def key_order(value: object) -> tuple[object, ...]:
    if value is None:
        return ()
    return ([key_order(part) for part in value] if isinstance(value, tuple | list) else value,)


def in_key_order(values: Iterable[object]) -> list[object]:
    return sorted(values, key=key_order)


class SumOfSquares(beam.CombineFn):  # type: ignore[misc]
    def create_accumulator(self) -> tuple[int, int]:
        return 0, 0

    def add_input(self, accumulator: tuple[int, int], value: int) -> tuple[int, int]:
        return accumulator[0] + 1, accumulator[1] + (value % 99) ** 2

    def merge_accumulators(self, accumulators: Iterable[tuple[int, int]]) -> tuple[int, int]:
        counts, sums = zip(*accumulators, strict=True)
        return sum(counts), sum(sums)

    def extract_output(self, accumulator: tuple[int, int]) -> int:
        return accumulator[1] - accumulator[0]


def text(value: Any, type_: Type) -> str:  # noqa: ANN401
    """A value as `Log` shows it."""
    if type_.kind == "optional":
        return "null" if value is None else text(value, type_.parts[0])
    if type_.kind == "list":
        return f"[{', '.join(text(item, type_.parts[0]) for item in value)}]"
    if not type_.parts:
        return repr(value) if type_.kind == "float" else json.dumps(value, ensure_ascii=False)
    parts = [text(*part) for part in zip(value, type_.parts, strict=True)]
    if type_.kind == "tuple":
        return f"({', '.join(parts)})"
    return "{" + ", ".join(f"{name}: {part}" for name, part in zip(FIELDS, parts, strict=False)) + "}"


def log(element: object, seed: int, collection: str, type_: Type) -> None:
    logged.append(f'({seed}, "{collection}", {text(element, type_)})')


def run_on_beam(source: str) -> list[str]:
    logging.disable(logging.CRITICAL)
    logged.clear()
    options = PipelineOptions([], pipeline_type_check=False, pickle_library="cloudpickle")
    with beam.Pipeline(FnApiRunner(), options) as root:
        exec(source, globals(), {"root": root})
    return list(logged)
