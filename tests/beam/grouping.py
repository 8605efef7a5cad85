"""Steps that bring elements together. Beam leaves a group's order open, so every group is then sorted."""

from dataclasses import replace

from .code import Code, join, same
from .combiners import OPERANDS, random_combiner
from .pipeline import Collection, Pipeline
from .values import INT, KEYS, SORTABLE, Type, list_of, random_type, tuple_of


def key_type(p: Pipeline) -> Type:
    return random_type(p.random, KEYS, p.random.choice((0, 1, 2)))


def value_type(p: Pipeline) -> Type:
    return random_type(p.random, SORTABLE)


def keyed(p: Pipeline, source: Collection, key: Type, value: Type) -> Collection:
    scope = p.scope(source)
    return p.map(source, same("({}, {})").fill(scope.key(key), scope.operand(value)), tuple_of(key, value))


def group(p: Pipeline, inputs: list[Collection], transform: Code, result: Type) -> Collection:
    return p.merge([replace(source, overlaps=False) for source in inputs], transform, result)


def group_unordered(p: Pipeline, inputs: list[Collection], transform: Code, sort: Code, result: Type) -> None:
    """No step but the one that sorts may see the group."""
    unordered = group(p, inputs, transform, result)
    p.collections.remove(unordered)
    p.map(unordered, sort, result)


def group_by_key(p: Pipeline, source: Collection) -> None:
    key, value = key_type(p), value_type(p)
    transform = p.random.choice(
        (
            Code("GroupByKey()", "beam.GroupByKey()"),
            Code("ToList.PerKey()", "beam.CombinePerKey(combiners.ToListCombineFn())"),
        )
    )
    sort = Code("(x.0, sorted(x.1))", "(x[0], in_key_order(x[1]))")
    group_unordered(p, [keyed(p, source, key, value)], transform, sort, tuple_of(key, list_of(value)))


def co_group(p: Pipeline, source: Collection) -> None:
    key, sources = key_type(p), [source, *(p.sibling(source) for _ in range(p.random.randint(1, 2)))]
    inputs = [keyed(p, other, key, value_type(p)) for other in sources]
    lists = join(Code(f"sorted(x.1.{i})", f"in_key_order(x[1][{i}])") for i in range(len(inputs)))
    sort = Code("(x.0, ({}))", "(x[0], ({}))").fill(lists)
    result = tuple_of(key, tuple_of(*(list_of(pairs.type.parts[1]) for pairs in inputs)))
    group_unordered(p, inputs, Code("CoGroupByKey()", "beam.CoGroupByKey()"), sort, result)


def combine_per_key(p: Pipeline, source: Collection) -> Collection:
    key, operand = key_type(p), p.random.choice(OPERANDS)
    combiner = random_combiner(p.random, operand, is_global=False)
    transform = Code("CombinePerKey({})", "beam.CombinePerKey({})").fill(combiner.code)
    return group(p, [keyed(p, source, key, operand)], transform, tuple_of(key, combiner.result))


def combine_globally(p: Pipeline, source: Collection) -> Collection:
    operand = p.random.choice(OPERANDS)
    combiner = random_combiner(p.random, operand, is_global=True)
    defaults = "" if combiner.has_default and not source.has_bounds else ".without_defaults()"
    transform = Code("CombineGlobally({})", "beam.CombineGlobally({}){}").fill(combiner.code, defaults)
    return group(p, [p.map(source, p.scope(source).operand(operand), operand)], transform, combiner.result)


def per_element(p: Pipeline, source: Collection) -> None:
    key = key_type(p)
    keys = p.map(source, p.scope(source).key(key), key)
    if p.random.random() < 0.5:
        group(p, [keys], Code("Distinct()", "beam.Distinct()"), key)
    else:
        group(p, [keys], Code("Count.PerElement()", "combiners.Count.PerElement()"), tuple_of(key, INT))
