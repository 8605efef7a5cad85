"""Runs the compiled program once, on the driver or on an executor."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, NamedTuple

from frames import Frame, Kind, read_frames, write_frame


class Ending(NamedTuple):
    """How a run ended, and what it printed."""

    status: int
    output: bytes
    errors: bytes


class PipelineError(Exception):
    """A failure that the user should see as it is, with no trace."""

    def __init__(self, message: bytes, status: int = 1) -> None:
        super().__init__(message)
        self.message = message
        self.status = status


def contents(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()


@dataclass(frozen=True)
class Program:
    path: str
    name: str
    arguments: tuple[str, ...]
    folder: str

    def run(
        self, stage: int, number: int, given: Iterable[Frame], survey: bool = False
    ) -> Iterator[Frame | Ending]:
        """Yields the frames that the program sends, then its ending. It reads all its input first."""
        receiver, sender = os.pipe()
        with (
            open(receiver, "rb") as results,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                [self.name, *self.arguments],
                executable=self.path,
                cwd=self.folder if os.path.isdir(self.folder) else None,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=errors,
                pass_fds=[sender],
            ) as process,
        ):
            os.close(sender)
            try:
                self.feed(process, Frame(Kind.TASK, survey, stage, number, sender), given)
                yield from read_frames(results)
                status = process.wait()
            finally:
                process.kill()
            if status < 0:  # not the pipeline's fault, so Spark should try again
                raise RuntimeError(f"{self.name} was killed by signal {-status}")
            yield Ending(status, contents(output), contents(errors))

    @staticmethod
    def feed(process: subprocess.Popen[bytes], task: Frame, given: Iterable[Frame]) -> None:
        assert process.stdin
        # If it fails, it stops reading, and its ending says why.
        with contextlib.suppress(BrokenPipeError), process.stdin as stdin:
            write_frame(stdin, task)
            for frame in given:
                write_frame(stdin, frame)

    def run_here(self, stage: int, given: Iterable[Frame]) -> tuple[list[Frame], Ending]:
        *frames, ending = self.run(stage, 0, given)
        assert isinstance(ending, Ending)
        if ending.status:
            raise PipelineError(ending.errors, ending.status)
        return [frame for frame in frames if isinstance(frame, Frame)], ending
