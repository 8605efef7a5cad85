"""Makes the pipeline for a seed. Each line of its output is `(seed, "collection", element)`."""

from collections.abc import Callable

from . import elementwise, grouping, views, windows
from .code import Code
from .pipeline import Collection, Pipeline

WEIGHTS: dict[Callable[[Pipeline, Collection], object], int] = {
    elementwise.simple: 6,
    elementwise.dead_letters: 3,
    elementwise.partition: 2,
    elementwise.tagged: 2,
    elementwise.flatten: 2,
    elementwise.pairs: 1,
    grouping.group_by_key: 2,
    grouping.co_group: 2,
    grouping.combine_per_key: 3,
    grouping.combine_globally: 2,
    grouping.per_element: 1,
    views.side_input: 3,
    windows.window_into: 3,
}


def observe(p: Pipeline, source: Collection) -> None:
    if source.has_bounds:
        source = windows.with_times(p, source)
    statement = Code(
        '{1} | Map(x => ({0}, "{1}", x)) | Log()', '{1} | "log {1}" >> beam.Map(log, {0}, "{1}", {2})'
    )
    p.statements.append(statement.fill(p.seed, source.name, repr(source.type)))


def generate(seed: int) -> Code:
    p = Pipeline(seed)
    for _ in range(p.random.choice((1, 1, 2))):
        elementwise.create(p)
    if p.random.random() < 0.35:
        windows.window_into(p, p.collections[-1])
    for step in p.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=p.random.randint(2, 5)):
        step(p, p.collections[-1] if p.random.random() < 0.8 else p.random.choice(p.collections))
    for source in [source for source in p.collections if source.name not in p.consumed]:
        observe(p, source)
    return p.code
