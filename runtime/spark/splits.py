"""Shares a source's input out between tasks."""

from collections.abc import Callable
from itertools import pairwise

from description import InputFile
from frames import Frame, Kind

SMALLEST_SPLIT = 16 << 20
LARGEST_SPLIT = 512 << 20
COST_OF_OPENING = 64 << 10
SMALLEST_RANGE = 1 << 16
UNKNOWN_LINE = 0
WHOLE_FILE = -1

# For each part of a file: where its records really start and end, and their lines; None if it failed.
Survey = Callable[[list[Frame]], list[Frame | None]]


def even_bounds(start: int, end: int, count: int) -> list[tuple[int, int]]:
    return list(pairwise(start + (end - start) * i // count for i in range(count + 1)))


def split_range(start: int, end: int, cores: int) -> list[list[Frame]]:
    count = max(1, min(2 * cores, (end - start) // SMALLEST_RANGE))
    return [[Frame(Kind.RANGE, 0, a, b)] for a, b in even_bounds(start, max(start, end), count)]


def cut_file(reader: int, file: InputFile, size: int) -> list[Frame]:
    if not file.is_splittable or file.size <= size:
        return [Frame(Kind.FILE, reader, 0, WHOLE_FILE, 1, file.path)]
    bounds = even_bounds(0, file.size, -(-file.size // size))
    return [Frame(Kind.FILE, reader, a, b, UNKNOWN_LINE, file.path) for a, b in bounds]


def settle(parts: list[Frame], survey: Survey) -> list[Frame]:
    """Gives each part of a file its exact start and line.

    A part guesses that its first record follows its first line end, which is wrong inside quotes. It is right
    if the part before ended there; any that is not is surveyed again from where that one did end.
    """
    found: dict[int, Frame | None] = {}
    doubted = [i for i, part in enumerate(parts) if part.b != WHOLE_FILE]
    while doubted:
        found.update(zip(doubted, survey([parts[i] for i in doubted]), strict=True))
        doubted = []
        for i, own in found.items():
            before = found[i - 1] if parts[i].a else None
            if before and before.b != (own.a if own else parts[i].a if parts[i].c else None):
                parts[i] = parts[i]._replace(a=before.b, c=1)
                doubted.append(i)
    line = 1
    for i, own in found.items():
        line = line if parts[i].a else 1
        parts[i] = parts[i]._replace(a=own.a if own and parts[i].a else parts[i].a, c=line)
        line += own.c if own else 0
    return parts


def split_files(
    reader: int, files: list[InputFile], cores: int, survey: Survey, size: int = 0
) -> list[list[Frame]]:
    """The parts of files that each task reads. Small files share a task."""
    total = sum(file.size + COST_OF_OPENING for file in files)
    size = size or min(max(-(-total // cores), SMALLEST_SPLIT), LARGEST_SPLIT)
    sizes = {file.path: file.size for file in files}
    tasks: list[list[Frame]] = [[]]
    load = 0
    for part in settle([part for file in files for part in cut_file(reader, file, size)], survey):
        cost = sizes[part.payload] + COST_OF_OPENING if part.b == WHOLE_FILE else size
        if tasks[-1] and load + cost > size:
            tasks.append([])
            load = 0
        tasks[-1].append(part)
        load += cost
    return tasks
