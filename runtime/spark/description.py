"""What the program says of its own stages."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from frames import DESCRIBE, READY, Frame, Kind
from program import Program


class InputFile(NamedTuple):
    path: bytes
    size: int
    is_splittable: bool


class Writer(NamedTuple):
    path: str
    is_keyed: bool


@dataclass
class Stage:
    number: int
    source: Frame
    sinks: list[int] = field(default_factory=list)
    views: list[int] = field(default_factory=list)


@dataclass
class Description:
    """Sinks are known by their slots, and readers by their numbers."""

    stages: list[Stage] = field(default_factory=list)
    files: dict[int, list[InputFile]] = field(default_factory=lambda: defaultdict(list))
    writers: dict[int, Writer] = field(default_factory=dict)
    sink_kinds: dict[int, int] = field(default_factory=dict)
    checks: list[int] = field(default_factory=list)
    memory: int = 0

    def add(self, frame: Frame) -> None:
        match frame.kind:
            case Kind.FILE:
                self.files[frame.id].append(InputFile(frame.payload, frame.a, bool(frame.b)))
            case Kind.WRITER:
                self.writers[frame.id] = Writer(os.fsdecode(frame.payload), bool(frame.a))
            case Kind.STAGE:
                self.stages.append(Stage(len(self.stages), frame))
            case Kind.FEEDS:
                self.stages[-1].sinks.append(frame.id)
                self.sink_kinds[frame.id] = frame.a
            case Kind.USES:
                self.stages[-1].views.append(frame.id)
            case Kind.ASSERTS:
                self.checks.append(frame.id)
            case Kind.MEMORY:
                self.memory = max(self.memory, frame.a)


def describe(program: Program) -> Description:
    description = Description()
    for frame in program.run_here(DESCRIBE, [READY])[0]:
        description.add(frame)
    return description
