"""A pipeline under construction: its statements, and the collections and views that they define."""

import re
from dataclasses import dataclass, replace
from random import Random

from .code import Code, join, same
from .expressions import Scope
from .rules import Rule, variable_rules
from .values import Type


@dataclass(frozen=True)
class Collection:
    name: str
    type: Type
    windows: str | None = None
    overlaps: bool = False  # In sliding windows, and not yet grouped.

    @property
    def has_bounds(self) -> bool:
        return self.windows not in (None, "GlobalWindows()")


class Pipeline:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = Random(seed)
        self.origin = self.random.choice((-20, 0, 0, 1_767_225_600))  # Of its timestamps, in Unix seconds.
        self.statements: list[Code] = []
        self.collections: list[Collection] = []
        self.consumed: set[str] = set()
        self.view_rules: list[Rule] = []
        self.names = 0

    @property
    def code(self) -> Code:
        return join(self.statements, "\n")

    def fresh(self, prefix: str = "c") -> str:
        self.names += 1
        return f"{prefix}{self.seed}_{self.names}"

    def scope(self, source: Collection, may_fail: bool = False) -> Scope:
        return Scope(self.random, [*variable_rules(same("x"), source.type), *self.view_rules], may_fail)

    def bind(self, inputs: list[Collection], transform: Code, prefix: str = "c") -> str:
        """Applies a transform, and returns the name of its result."""
        name = self.fresh(prefix)
        self.consumed.update(source.name for source in inputs)
        piped = inputs[0].name if len(inputs) == 1 else f"({', '.join(source.name for source in inputs)})"
        statement = Code("let {0} = {1} | {2}", '{0} = {1} | "{0}" >> {2}')
        self.statements.append(statement.fill(name, piped, transform))
        return name

    def add(self, collection: Collection) -> Collection:
        self.collections.append(collection)
        return collection

    def apply(self, source: Collection, transform: Code, result: Type) -> Collection:
        return self.add(replace(source, name=self.bind([source], transform), type=result))

    def select(self, source: Collection, output: Code, result: Type) -> Collection:
        """Names one of the outputs of a transform that was applied to `source`."""
        name = self.fresh()
        self.statements.append(Code("let {} = {}", "{} = {}").fill(name, output))
        return self.add(replace(source, name=name, type=result))

    def map(self, source: Collection, body: Code, result: Type) -> Collection:
        return self.apply(source, call("Map", body), result)

    def sibling(self, source: Collection) -> Collection:
        """Any collection that may be merged with `source`, itself included."""
        return self.random.choice([other for other in self.collections if other.windows == source.windows])

    def merge(self, inputs: list[Collection], transform: Code, result: Type) -> Collection:
        overlaps = any(source.overlaps for source in inputs)
        return self.add(Collection(self.bind(inputs, transform), result, inputs[0].windows, overlaps))


def views_in(body: Code) -> list[str]:
    return sorted(set(re.findall(r"\bview\d+_\d+", body.python)))


def function(body: Code, python_parameters: str = "x") -> Code:
    parameters = ", ".join([python_parameters, *views_in(body)])
    return Code(f"x => {body.ours}", f"lambda {parameters}: {body.python}")


def side_inputs(body: Code) -> str:
    """Beam is handed the views that a function uses, as further arguments of the transform."""
    return "".join(f", {view}" for view in views_in(body))


def call(transform: str, body: Code) -> Code:
    return Code("{}({})", "beam.{}({}{})").fill(transform, function(body), side_inputs(body))
