"""Finds the workloads and reads their settings.

Programs read `data/NAME` and write CSV or JSON Lines under `out/`. Comments in NAME.beam adjust a run:

    #: args FLAGS       for the built program
    #: ordered COLUMNS  the answer is sorted by these; otherwise rows compare in any order
    #: floor COMMAND    the unavoidable part of the job, timed for comparison
"""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "workloads"
HEADLINE = ["route", "numeric", "words", "few", "many", "json", "regex", "join", "sort", "window"]


@dataclass(frozen=True)
class Workload:
    name: str

    def file(self, suffix: str) -> Path:
        return FOLDER / f"{self.name}{suffix}"

    def setting(self, name: str) -> list[str]:
        return shlex.split(" ".join(self._find(rf"^#: {name} (.*)")))

    def inputs(self) -> list[str]:
        return self._find(r'"data/([^"]+)"')

    def _find(self, pattern: str) -> list[str]:
        return re.findall(pattern, self.file(".beam").read_text(), re.MULTILINE)


def workload_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.beam"))
