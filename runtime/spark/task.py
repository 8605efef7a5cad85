"""What an executor does: runs the program on one task's input, and sorts what comes back."""

import os
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from frames import READY, Frame, Kind
from program import Ending, Program
from pyspark import Broadcast, SparkFiles
from shards import STANDARD_OUTPUT, Shards
from shuffle import BLOCK_SIZE, Block, Run, Sample

MOST_SAMPLES = 256


@dataclass
class Report:
    """All that the driver needs from a task, other than its blocks."""

    attempt: str
    ending: Ending = field(init=False)
    frames: list[Frame] = field(default_factory=list)
    samples: dict[int, list[Sample]] = field(default_factory=lambda: defaultdict(list))


def on_executor(program: Program) -> Program:
    return replace(program, path=SparkFiles.get(os.path.basename(program.path)))


def thin(samples: list[Sample]) -> list[Sample]:
    step = -(-len(samples) // MOST_SAMPLES)
    return [
        Sample(samples[i].key, sum(s.size for s in samples[i : i + step]))
        for i in range(0, len(samples), step)
    ]


@dataclass(frozen=True)
class Task:
    """The same for every task of a stage."""

    program: Program
    stage: int
    columns: list[Frame]
    files: dict[int, Shards]
    printers: dict[int, bool]  # writers to standard output, and whether this stage is the first to feed each
    views: dict[int, Broadcast[list[bytes]]]

    def given(
        self, number: int, attempt: str, split: list[Frame], shuffled: Iterable[Frame]
    ) -> Iterator[Frame]:
        yield from split
        for slot, shards in self.files.items():
            yield Frame(Kind.WRITER, slot, True, payload=os.fsencode(shards.path_for(attempt)))
        for slot, is_first in self.printers.items():
            yield Frame(Kind.WRITER, slot, is_first and number == 0, payload=STANDARD_OUTPUT.encode())
        yield from self.columns
        yield from (Frame(Kind.USES, slot) for slot in self.views)
        yield READY
        for slot, view in self.views.items():
            yield from (Frame(Kind.RECORDS, slot, payload=records) for records in view.value)
            yield READY
        yield from shuffled

    def run(self, number: int, split: list[Frame], shuffled: Iterable[Frame]) -> Iterator[Block | Report]:
        report = Report(uuid.uuid4().hex)
        block, size = Block(-1, (self.stage, number, 0), []), 0
        for result in on_executor(self.program).run(
            self.stage, number, self.given(number, report.attempt, split, shuffled)
        ):
            if isinstance(result, Ending):
                report.ending = result
            elif result.kind != Kind.RECORDS:
                report.frames.append(result)
            else:
                if result.id != block.sink or size >= BLOCK_SIZE:
                    yield block
                    block, size = Block(result.id, (self.stage, number, block.place[2] + 1), []), 0
                keys_end = result.a + result.b
                run = Run(
                    result.payload[: result.a], result.payload[result.a : keys_end], result.payload[keys_end:]
                )
                block.runs.append(run)
                report.samples[result.id].append(Sample(run.first_key, len(run.records)))
                size += len(run.records)
        yield block
        report.samples = {slot: thin(samples) for slot, samples in report.samples.items()}
        yield report


def survey(program: Program, stage: int, part: Frame) -> Frame | None:
    first = next(iter(list(on_executor(program).run(stage, 0, [part, READY], survey=True))))
    return first if isinstance(first, Frame) else None
