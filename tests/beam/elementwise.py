"""Sources, and steps that take one element at a time."""

from .code import Code, join, same
from .pipeline import Collection, Pipeline, call, function, side_inputs
from .values import BOOL, INT, Type, list_of, literal, random_type, tuple_of


def create(p: Pipeline) -> Collection:
    name, size = p.fresh(), p.random.choice((0, 1, 5, 10, 10, 20, 20, 30, 30, 40))
    if p.random.random() < 0.2:
        type_, start = INT, p.random.randint(-20, 20)
        ours, items = f"GenerateSequence({start}, {start + size * 3})", f"range({start}, {start + size * 3})"
    else:
        type_ = random_type(p.random)
        data = join(literal(p.random, type_) for _ in range(size))
        ours, items = f"Create([{data.ours}])", f"[{data.python}]"
    python = f'{name} = root | "{name}" >> beam.Create({items}, reshuffle=False)'
    p.statements.append(Code(f"let {name}: PCollection[{type_}] = {ours}", python))
    return p.add(Collection(name, type_))


def simple_transform(p: Pipeline, source: Collection, may_fail: bool) -> tuple[Code, Type]:
    scope, result = p.scope(source, may_fail), random_type(p.random)
    match p.random.choice(("Map", "Map", "FlatMap", "Filter")):
        case "Map":
            return call("Map", scope.expression(result, 3)), result
        case "FlatMap":
            return call("FlatMap", same("{}[:4]").fill(scope.expression(list_of(result)))), result
    return call("Filter", scope.expression(BOOL)), source.type


def simple(p: Pipeline, source: Collection) -> None:
    p.apply(source, *simple_transform(p, source, may_fail=False))


def dead_letters(p: Pipeline, source: Collection) -> None:
    transform, result = simple_transform(p, source, may_fail=True)
    both = p.bind([source], same("{}.with_exception_handling()").fill(transform))
    element = Code("{0}.1 | Map(f => f.element)", '[*{0}][1] | "{0} failed" >> beam.Map(lambda f: f[0])')
    p.select(source, element.fill(both), source.type)
    p.select(source, Code("{}.0", "[*{}][0]").fill(both), result)


def partition(p: Pipeline, source: Collection) -> None:
    count = p.random.randint(1, 4)
    index = same("{} % {}").fill(p.scope(source).expression(INT), count)
    transform = Code("Partition({0}, {1})", "beam.Partition({1}, {0}{2})")
    parts = p.bind([source], transform.fill(count, function(index, "x, _"), side_inputs(index)))
    for i in range(count):
        p.select(source, same(f"{parts}[{i}]"), source.type)


def tagged(p: Pipeline, source: Collection) -> None:
    scope, main, other = p.scope(source), random_type(p.random), random_type(p.random)
    body = Code(
        "{{ if {} {{ emit {} }}; for item in {}[:3] {{ emit other: item }} }}",
        '([{1}] if {0} else []) + [beam.TaggedOutput("other", item) for item in {2}[:3]]',
    ).fill(scope.expression(BOOL), scope.expression(main), scope.expression(list_of(other)))
    transform = Code("ParDo({})", 'beam.FlatMap({}{}).with_outputs("other", main="main")')
    outputs = p.bind([source], transform.fill(function(body), side_inputs(body)))
    p.select(source, same(f"{outputs}.other"), other)
    p.select(source, same(f"{outputs}.main"), main)


def flatten(p: Pipeline, source: Collection) -> None:
    inputs = [source]
    for _ in range(p.random.randint(1, 2)):
        other = p.sibling(source)
        if other.type != source.type:
            other = p.map(other, p.scope(other).expression(source.type), source.type)
        inputs.append(other)
    p.merge(inputs, Code("Flatten()", "beam.Flatten()"), source.type)


def pairs(p: Pipeline, source: Collection) -> None:
    key = random_type(p.random)
    body = p.scope(source).expression(key)
    keyed = p.apply(source, call("WithKeys", body), tuple_of(key, source.type))
    name, result = p.random.choice(
        (("Keys", key), ("Values", source.type), ("KvSwap", tuple_of(source.type, key)))
    )
    p.apply(keyed, Code("{}()", "beam.{}()").fill(name), result)
