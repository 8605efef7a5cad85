"""The frames that the driver and a task exchange. runtime/cluster/frame.h gives each one's meaning."""

import struct
from collections.abc import Iterator
from enum import IntEnum
from typing import IO, NamedTuple

HEADER = struct.Struct("<iiqqqQ")
DESCRIBE, CONCLUDE = -1, -2

Kind = IntEnum(
    "Kind", "TASK RANGE FILE WRITER COLUMNS READY KEYS RECORDS STATS STAGE FEEDS USES ASSERTS MEMORY", start=0
)
SourceKind = IntEnum("SourceKind", "READER RANGE SHUFFLE", start=0)
SinkKind = IntEnum("SinkKind", "OTHER WRITER HANDLER IN_ORDER BY_KEY WHOLE", start=0)


class Frame(NamedTuple):
    kind: int
    id: int = 0
    a: int = 0
    b: int = 0
    c: int = 0
    payload: bytes = b""


READY = Frame(int(Kind.READY))


def write_frame(stream: IO[bytes], frame: Frame) -> None:
    stream.write(HEADER.pack(frame.kind, frame.id, frame.a, frame.b, frame.c, len(frame.payload)))
    stream.write(frame.payload)


def read_frames(stream: IO[bytes]) -> Iterator[Frame]:
    while len(header := stream.read(HEADER.size)) == HEADER.size:
        kind, number, a, b, c, size = HEADER.unpack(header)
        yield Frame(kind, number, a, b, c, stream.read(size))
