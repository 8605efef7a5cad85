"""Side inputs. Each view adds rules by which later expressions use it."""

from .code import Code, same
from .grouping import combine_globally, combine_per_key, key_type, keyed, value_type
from .pipeline import Collection, Pipeline
from .rules import Rule, rule, variable_rules
from .values import BOOL, INT, list_of, literal, tuple_of


def declare(p: Pipeline, source: Collection, view: Code) -> str:
    name = p.fresh("view")
    p.consumed.add(source.name)
    statement = Code("let {0} = {1} | {2}", "{0} = beam.pvalue.{2}")
    p.statements.append(statement.fill(name, source.name, view))
    return name


def as_singleton(p: Pipeline, source: Collection) -> list[Rule]:
    combined, default = combine_globally(p, source), p.fresh("default")
    value = literal(p.random, combined.type)
    p.statements.append(Code("let {0}: {1} = {2}", "{0} = {2}").fill(default, str(combined.type), value))
    view = Code(f"AsSingleton(default={default})", f"AsSingleton({combined.name}, {default})")
    return list(variable_rules(same(declare(p, combined, view)), combined.type))


def as_list(p: Pipeline, source: Collection) -> list[Rule]:
    item = value_type(p)
    items = p.map(source, p.scope(source).key(item), item)
    view = declare(p, items, Code("AsList()", f"AsList({items.name})"))
    return [
        rule(INT, [], f"len({view})"),
        rule(BOOL, [item], f"({{}} in {view})"),
        rule(list_of(item), [], f"sorted({view})", f"in_key_order({view})"),
    ]


def as_dict(p: Pipeline, source: Collection) -> list[Rule]:
    pairs = combine_per_key(p, source)
    key, value = pairs.type.parts
    view = declare(p, pairs, Code("AsDict()", f"AsDict({pairs.name})"))
    return [
        rule(INT, [], f"len({view})"),
        rule(BOOL, [key], f"({{}} in {view})"),
        rule(value, [key, value], f"({view}.get({{}}) ?? {{}})", f"{view}.get({{}}, {{}})"),
    ]


def as_multimap(p: Pipeline, source: Collection) -> list[Rule]:
    key, value = key_type(p), value_type(p)
    pairs = keyed(p, source, key, value)
    view = declare(p, pairs, Code("AsMultiMap()", f"AsMultiMap({pairs.name})"))
    return [
        rule(INT, [key], f"len({view}[{{}}])", f"len(list({view}[{{}}]))"),
        rule(list_of(value), [key], f"sorted({view}[{{}}])", f"in_key_order({view}[{{}}])"),
    ]


def side_input(p: Pipeline, source: Collection) -> None:
    """Makes a view, and uses it at once on `source`."""
    viewed = p.random.choice([other for other in p.collections if other.windows is None])
    rules = p.random.choice((as_singleton, as_list, as_dict, as_multimap))(p, viewed)
    used = p.random.choice(rules)
    p.map(source, same("(x, {})").fill(p.scope(source).apply(used, 1)), tuple_of(source.type, used.result))
    p.view_rules += rules
