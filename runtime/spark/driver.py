"""The driver that `beamcc spark` submits: driver.py SCRATCH PROGRAM NAME [the program's options]

spark-submit mixes a Python driver's two streams, so what the user should see goes in SCRATCH/output and
SCRATCH/errors, for beamcc to pass on.
"""

import os
import re
import sys
import time
from pathlib import Path
from typing import IO

from description import Description, describe
from job import Job
from program import PipelineError, Program
from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from shards import Shards, is_standard_output, publish

MEBIBYTE = 1 << 20
USUAL_EXECUTOR_MEMORY = 1024 * MEBIBYTE
USUAL_TASK_MEMORY = 512 * MEBIBYTE


def start_spark(program: Program, description: Description) -> SparkContext:
    settings = SparkConf().setIfMissing("spark.app.name", program.name)
    if description.memory > USUAL_EXECUTOR_MEMORY:
        settings.setIfMissing("spark.executor.memory", f"{-(-description.memory // MEBIBYTE)}m")
    spark = SparkContext(conf=settings)
    spark.addFile(program.path)
    for module in Path(__file__).parent.glob("*.py"):
        if module.name != Path(__file__).name:
            spark.addPyFile(str(module))
    return spark


def for_tasks(program: Program, spark: SparkContext, description: Description) -> Program:
    """An executor runs several tasks at once, so by default each takes only its share."""
    threads = spark.getConf().get("spark.task.cpus") or "1"
    shares = ("--threads", threads, "--memory", str(max(description.memory, USUAL_TASK_MEMORY)))
    return Program(program.path, program.name, shares + program.arguments, program.folder)


def run(program: Program, output: IO[bytes], errors: IO[bytes]) -> None:
    description = describe(program)
    files = {
        slot: Shards(writer) for slot, writer in description.writers.items() if not is_standard_output(writer)
    }
    try:
        for shards in files.values():
            shards.prepare()
        with start_spark(program, description) as spark:
            started = time.monotonic()
            job = Job(spark, for_tasks(program, spark, description), description, files)
            for stage in description.stages:
                job.run_stage(stage, output)
            errors.write(job.conclude())
            publish(list(files.values()))
            if "--stats" in program.arguments:
                seconds = time.monotonic() - started
                errors.write(f"\ntime {seconds:.3f} s, shuffled {job.shuffled_bytes} bytes\n".encode())
    finally:
        for shards in files.values():
            shards.discard()


def summary(error: Py4JJavaError) -> str:
    """Java's message, without the traces that it quotes."""
    lines = [line for line in str(error.java_exception.getMessage()).splitlines() if line.strip()]
    causes = [line for line in lines[1:] if re.match(r"[\w.]+(Error|Exception): ", line)]
    return ": ".join(lines[:1] + causes[:1])


def main() -> int:
    scratch, path, name, *arguments = sys.argv[1:]
    with open(Path(scratch, "output"), "wb") as output, open(Path(scratch, "errors"), "wb") as errors:
        try:
            run(Program(path, name, tuple(arguments), os.getcwd()), output, errors)
        except PipelineError as error:
            errors.write(error.message)
            return error.status
        except OSError as error:
            errors.write(os.fsencode(f"beamcc: error: {error}\n"))
            return 1
        except Py4JJavaError as error:
            errors.write(os.fsencode(f"beamcc: error: Spark failed: {summary(error)}\n"))
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
