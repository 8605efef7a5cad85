"""Output files. Each attempt at a task writes in a hidden folder of its own, and only the attempts that Spark
accepted are moved into place, once the whole job has succeeded."""

import os
import re
import shutil
import uuid
from collections import defaultdict
from pathlib import Path

from description import Writer
from program import PipelineError

STANDARD_OUTPUT = "-"
COMPRESSED = (".gz", ".zst")


def is_standard_output(writer: Writer) -> bool:
    return writer.path in (STANDARD_OUTPUT, "/dev/stdout")


def extension_of(name: str) -> str:
    """With a compressed file's inner one: ".csv.gz"."""
    stem, extension = os.path.splitext(name)
    return os.path.splitext(stem)[1] + extension if extension.lower() in COMPRESSED else extension


class Shards:
    """The files of one writer."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        after_key = writer.path.rpartition("*")[2] if writer.is_keyed else writer.path
        self.extension = extension_of(os.path.basename("key" + after_key))
        fixed_part = writer.path.partition("*")[0] if writer.is_keyed else writer.path
        self.staging = os.path.abspath(os.path.join(os.path.dirname(fixed_part), f".beam-{uuid.uuid4().hex}"))
        self.attempts: list[str] = []

    def prepare(self) -> None:
        if os.path.exists(self.writer.path) and not os.path.isfile(self.writer.path):
            raise PipelineError(
                os.fsencode(f"beamcc: error: Spark cannot write shards of {self.writer.path}\n")
            )
        os.makedirs(self.staging)

    def path_for(self, attempt: str) -> str:
        return os.path.join(
            self.staging, attempt, ("*" if self.writer.is_keyed else "shard") + self.extension
        )

    def files_by_stem(self) -> dict[str, list[Path]]:
        """Each path that a local run would write, less its extension, with its shards in order."""
        stem = self.writer.path.removesuffix(self.extension)
        shards = defaultdict(list)
        for attempt in self.attempts:
            for file in sorted(Path(self.staging, attempt).glob("*")):
                key = file.name.removesuffix(self.extension)
                shards[stem.replace("*", key) if self.writer.is_keyed else stem].append(file)
        return shards

    def moves(self) -> dict[str, Path]:
        return {
            os.path.abspath(f"{stem}-{number:05}-of-{len(files):05}{self.extension}"): file
            for stem, files in self.files_by_stem().items()
            for number, file in enumerate(files)
        }

    def discard(self) -> None:
        shutil.rmtree(self.staging, ignore_errors=True)


def without_shard_number(path: str) -> str:
    return re.sub(r"-\d{5,}-of-\d{5,}(?=(\.[^/.]*){0,2}$)", "\0", path)


def publish(writers: list[Shards]) -> None:
    """Also removes an earlier run's shards of the same files, which a glob would otherwise read as well."""
    moves: dict[str, Path] = {}
    owners: dict[str, Shards] = {}
    for writer in writers:
        for path, file in writer.moves().items():
            if owners.setdefault(without_shard_number(path), writer) is not writer:
                raise PipelineError(
                    os.fsencode(f"beamcc: error: two writers write to the same file, {path}\n")
                )
            moves[path] = file
    folders = {os.path.dirname(path) for path in moves}
    for folder in folders:
        os.makedirs(folder, exist_ok=True)
    for path, file in moves.items():
        os.replace(file, path)
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.path not in moves and without_shard_number(entry.path) in owners:
                os.remove(entry.path)
