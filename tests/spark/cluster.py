"""Runs a pipeline alone or on Spark, and gathers what it wrote."""

import os
import re
import signal
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

BEAMCC = os.environ["BEAMCC"]
CLUSTER = ["--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"]
SHARD = re.compile(r"-\d{5}-of-\d{5}")


class Outcome(NamedTuple):
    status: int
    output: list[str]
    errors: str
    files: dict[str, list[str]]


def written(folder):
    """The lines of each file, with its shards joined under one header."""
    files = defaultdict(list)
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        lines = files[SHARD.sub("", str(path.relative_to(folder)))]
        own = path.read_text().splitlines()
        lines += own[1:] if lines and path.suffix == ".csv" and own[0] == lines[0] else own
    return dict(files)


def descendants(parent):
    """Each as its process number and its command."""
    children = defaultdict(list)
    for line in subprocess.check_output(["ps", "-eww", "-o", "pid=,ppid=,args="], text=True).splitlines():
        pid, ppid, command = line.split(maxsplit=2)
        children[int(ppid)].append((int(pid), command))
    found = list(children[parent])
    for pid, _ in found:
        found += children[pid]
    return found


def kill_a_busy_executor(job, is_time):
    """Only an executor that `job` started, and that has run a task. Returns whether one was killed."""
    while job.poll() is None:
        executors = [pid for pid, command in descendants(job.pid) if "ExecutorBackend" in command]
        for executor in executors if is_time() else []:
            if any("pyspark.daemon" in command for _, command in descendants(executor)):
                os.kill(executor, signal.SIGKILL)
                return True
        time.sleep(0.1)
    return False


def run(command, folder, kill_when=None, **options):
    folder.mkdir(exist_ok=True)
    output, errors = Path(f"{folder}.output"), Path(f"{folder}.errors")
    with output.open("w") as out, errors.open("w") as err:
        job = subprocess.Popen(
            [BEAMCC, *command], cwd=folder, stdin=subprocess.DEVNULL, stdout=out, stderr=err, **options
        )
        assert not kill_when or kill_a_busy_executor(job, kill_when), f"nothing killed: {errors.read_text()}"
        status = job.wait(timeout=600)
    messages = re.sub(r"\AWARNING: Using incubator.*\n", "", errors.read_text())  # from Java
    return Outcome(status, output.read_text().splitlines(), messages, written(folder))


def alone(program, arguments, folder):
    return run(["run", program, *arguments], folder)


def on_spark(program, arguments, folder, split_bytes, **options):
    splits = ["--conf", f"spark.beamcc.splitBytes={split_bytes}"]
    return run(["spark", program, *arguments, "--", *CLUSTER, *splits], folder, **options)
