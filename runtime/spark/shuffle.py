"""Moves blocks of records between stages, through Spark's shuffle. No record is ever looked at here."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, cast

from pyspark import RDD

BYTES_PER_TASK = 128 << 20
SMALLEST_TASK = 4 << 20
BLOCK_SIZE = 1 << 20


class Run(NamedTuple):
    """Records for one sink, in order."""

    first_key: bytes
    last_key: bytes
    records: bytes


class Block(NamedTuple):
    """Consecutive runs from one task. `place` sorts blocks into the order of the input."""

    sink: int
    place: tuple[int, int, int]
    runs: list[Run]


class Sample(NamedTuple):
    key: bytes
    size: int


def choose_splitters(samples: list[Sample], cores: int, task_size: int) -> list[bytes]:
    """Keys that cut the records into even ranges."""
    total = sum(sample.size for sample in samples)
    count = max(-(-total // (task_size or BYTES_PER_TASK)), min(cores, total // SMALLEST_TASK), 1)
    splitters: list[bytes] = []
    seen = 0
    for key, size in sorted(samples):
        if seen * count >= (len(splitters) + 1) * total and key > (splitters[-1] if splitters else b""):
            splitters.append(key)
        seen += size
    return splitters


def route(block: Block, splitters: list[bytes]) -> Iterator[tuple[tuple[int, ...], bytes]]:
    """A run that straddles a splitter goes to both sides, and each keeps its own part."""
    by_task = defaultdict(list)
    for run in block.runs:
        for task in range(bisect_right(splitters, run.first_key), bisect_right(splitters, run.last_key) + 1):
            by_task[task].append(run.records)
    for task, records in by_task.items():
        yield (task, *block.place), b"".join(records)


def by_range(blocks: RDD[Block], splitters: list[bytes]) -> RDD[bytes]:
    """A partition for each range of keys, with its records in input order."""
    # Its type hints do not know that tuples can be ordered.
    routed: Any = blocks.flatMap(lambda block: route(block, splitters))
    ranges = routed.repartitionAndSortWithinPartitions(len(splitters) + 1, lambda key: key[0])
    return cast(RDD[bytes], ranges.values())


def records_of(blocks: Iterable[Block]) -> Iterator[bytes]:
    for block in blocks:
        yield b"".join(run.records for run in block.runs)
