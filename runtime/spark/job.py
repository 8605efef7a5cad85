"""Wires a program's stages together as Spark jobs. Spark does the scheduling, the shuffle and the retries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, cast

from description import Description, Stage
from frames import CONCLUDE, READY, Frame, Kind, SinkKind, SourceKind
from program import PipelineError, Program
from pyspark import RDD, Broadcast, SparkContext, StorageLevel
from shards import Shards
from shuffle import Block, Sample, by_range, choose_splitters, records_of
from splits import split_files, split_range
from task import Report, Task, survey

Results = RDD[Block | Report]


def shuffled_frames(
    slot: int, records: Iterable[bytes], low: bytes = b"", high: bytes = b""
) -> Iterator[Frame]:
    yield Frame(Kind.KEYS, slot, len(low), payload=low + high)
    yield from (Frame(Kind.RECORDS, slot, payload=part) for part in records)
    yield READY


class Job:
    def __init__(
        self, spark: SparkContext, program: Program, description: Description, files: dict[int, Shards]
    ) -> None:
        self.spark = spark
        self.program = program
        self.description = description
        self.files = files
        self.results: dict[int, list[Results]] = defaultdict(list)  # of the stages that fed each sink
        self.samples: dict[int, list[Sample]] = defaultdict(list)
        self.views: dict[int, Broadcast[list[bytes]]] = {}
        self.columns: dict[int, Frame] = {}
        self.stats: list[Frame] = []
        self.shuffled_bytes = 0
        self.split_size = int(spark.getConf().get("spark.beamcc.splitBytes") or 0)

    def blocks(self, slot: int) -> RDD[Block]:
        own = [
            part.filter(lambda item: isinstance(item, Block) and item.sink == slot)
            for part in self.results[slot]
        ]
        return cast(RDD[Block], self.spark.union(own))

    def collect(self, slot: int) -> list[bytes]:
        return self.blocks(slot).mapPartitions(records_of).collect()

    def view(self, slot: int) -> Broadcast[list[bytes]]:
        if slot not in self.views:
            self.views[slot] = self.spark.broadcast(self.collect(slot))
        return self.views[slot]

    def task_for(self, stage: Stage) -> Task:
        writers = [slot for slot in stage.sinks if slot in self.description.writers]
        files = {slot: self.files[slot] for slot in writers if slot in self.files}
        printers = {slot: not self.results[slot] for slot in writers if slot not in self.files}
        views = {slot: self.view(slot) for slot in stage.views}
        return Task(self.program, stage.number, list(self.columns.values()), files, printers, views)

    def split(self, stage: Stage) -> list[list[Frame]]:
        source, program, cores = stage.source, self.program, self.spark.defaultParallelism
        if source.a == SourceKind.RANGE:
            return split_range(source.b, source.c, cores)

        def survey_all(parts: list[Frame]) -> list[Frame | None]:
            return (
                self.spark.parallelize(parts, len(parts))
                .map(lambda part: survey(program, stage.number, part))
                .collect()
            )

        return split_files(source.id, self.description.files[source.id], cores, survey_all, self.split_size)

    def from_splits(self, stage: Stage, task: Task) -> Results:
        splits = list(enumerate(self.split(stage)))
        return self.spark.parallelize(splits, len(splits)).flatMap(lambda split: task.run(*split, []))

    def from_shuffle(self, slot: int, task: Task) -> Results:
        kind = self.description.sink_kinds[slot]
        if kind == SinkKind.IN_ORDER:
            return self.blocks(slot).mapPartitionsWithIndex(
                lambda number, blocks: task.run(number, [], shuffled_frames(slot, records_of(blocks)))
            )
        self.shuffled_bytes += sum(sample.size for sample in self.samples[slot])
        splitters = (
            choose_splitters(self.samples[slot], self.spark.defaultParallelism, self.split_size)
            if kind == SinkKind.BY_KEY
            else []
        )
        bounds = [b"", *splitters, b""]
        return by_range(self.blocks(slot), splitters).mapPartitionsWithIndex(
            lambda number, records: task.run(
                number, [], shuffled_frames(slot, records, *bounds[number : number + 2])
            )
        )

    def accept(self, stage: Stage, report: Report, output: IO[bytes]) -> None:
        output.write(report.ending.output)
        if report.ending.status:
            raise PipelineError(report.ending.errors, report.ending.status)
        for slot in self.files.keys() & stage.sinks:
            self.files[slot].attempts.append(report.attempt)
        for slot, samples in report.samples.items():
            self.samples[slot] += samples
        self.columns |= {frame.a: frame for frame in report.frames if frame.kind == Kind.COLUMNS}
        self.stats += [frame for frame in report.frames if frame.kind == Kind.STATS]

    def run_stage(self, stage: Stage, output: IO[bytes]) -> None:
        task = self.task_for(stage)
        is_fed = stage.source.a == SourceKind.SHUFFLE
        results = self.from_shuffle(stage.source.id, task) if is_fed else self.from_splits(stage, task)
        if any(self.description.sink_kinds[slot] >= SinkKind.HANDLER for slot in stage.sinks):
            results.persist(StorageLevel.DISK_ONLY)
        # Reports come in task order, so the failure that is shown is the first in the input.
        for report in cast(list[Report], results.filter(lambda item: isinstance(item, Report)).collect()):
            self.accept(stage, report, output)
        for slot in stage.sinks:
            self.results[slot].append(results)

    def conclude(self) -> bytes:
        """Checks thresholds and assertions, and returns any warnings and statistics."""
        given = [*self.columns.values(), READY]
        for slot in self.description.checks:
            given += shuffled_frames(slot, self.collect(slot))
        return self.program.run_here(CONCLUDE, [*given, *self.stats, READY])[1].errors
