"""The operators and built-ins that expressions are made of, each beside its meaning in Python."""

from collections.abc import Iterator
from dataclasses import dataclass

from .code import Code
from .values import BOOL, FIELDS, FLOAT, INT, STRING, Type, list_of, optional, tuple_of


@dataclass(frozen=True)
class Rule:
    result: Type
    arguments: tuple[Type, ...]
    template: Code


def rule(result: Type, arguments: list[Type], ours: str, python: str | None = None) -> Rule:
    return Rule(result, tuple(arguments), Code(ours, python or ours))


INTS, STRINGS = list_of(INT), list_of(STRING)

# These cannot fail, and they keep ints far from overflow.
TOTAL = [
    *(rule(t, [t, t], f"({{}} {op} {{}})") for t in (INT, FLOAT) for op in "+-"),
    *(rule(t, [t, t], f"{f}({{}}, {{}})") for t in (INT, STRING) for f in ("min", "max")),
    *(rule(t, [t], template) for t in (INT, FLOAT) for template in ("(-{})", "abs({})")),
    *(rule(INT, [INT], f"({{}} {op} {n})") for op in ("//", "%") for n in (2, 7, -3)),
    rule(INT, [INT, INT], "({} % 1000 * ({} % -100))"),
    rule(INT, [STRING], "len({})"),
    rule(INT, [INTS], "sum({})"),
    rule(INT, [BOOL], "int({})"),
    *(rule(INT, [FLOAT], f"{f}({{}} % 50.0 - 25.0)") for f in ("floor", "ceil", "round", "int")),
    rule(FLOAT, [INT], "float({})"),
    rule(FLOAT, [INT, FLOAT], "({} * {})"),
    rule(FLOAT, [INT, INT], "({} / (abs({}) + 1))"),
    *(rule(FLOAT, [FLOAT], f"({{}} {op} {n})") for op in ("/", "//", "%") for n in (0.3, -2.0)),
    rule(FLOAT, [FLOAT], "sqrt(abs({}))"),
    rule(FLOAT, [FLOAT], "round({}, 2)"),
    *(
        rule(BOOL, [t, t], f"({{}} {op} {{}})")
        for t in (INT, FLOAT, STRING, INTS, tuple_of(STRING, INT))
        for op in ("<", "<=", ">", "!=")
    ),
    *(rule(BOOL, [BOOL, BOOL], f"({{}} {op} {{}})") for op in ("and", "or")),
    rule(BOOL, [BOOL], "(not {})"),
    rule(BOOL, [STRING, STRING], "({} in {})"),
    rule(BOOL, [INT, INTS], "({} not in {})"),
    rule(BOOL, [STRING, STRING], "starts_with({}, {})", "{}.startswith({})"),
    rule(BOOL, [STRING, STRING], "ends_with({}, {})", "{}.endswith({})"),
    *(rule(BOOL, [list_of(BOOL)], f"{f}({{}})") for f in ("any", "all")),
    rule(STRING, [STRING, STRING], "({} + {})"),
    rule(STRING, [STRING, INT, INT], "{}[{}:{}]"),
    *(rule(STRING, [STRING], f"{{}}.{f}()") for f in ("upper", "lower")),
    rule(STRING, [STRING], "trim({})", "{}.strip()"),
    rule(STRING, [STRING, STRING], '{}.replace("a", {}[:2])'),
    rule(STRING, [STRINGS], 'join({}, "-")', '"-".join({})'),
    *(rule(STRING, [t], "string({})", "str({})") for t in (INT, FLOAT)),
    *(
        rule(STRING, [t], f'f"{{{{{{}}:{spec}}}}}"', f'format({{}}, "{spec}")')
        for t, spec in ((INT, "+05d"), (INT, ","), (FLOAT, ".2f"), (FLOAT, ".1e"), (STRING, "*^6"))
    ),
    rule(STRINGS, [STRING], "{}.split()"),
    rule(STRINGS, [STRING], '{}.split(",")'),
    *(rule(t, [t], "sorted({})") for t in (INTS, STRINGS)),
    rule(INTS, [STRINGS], "{}.map(len)", "list(map(len, {}))"),
    rule(INTS, [INTS], "{}.filter(n => n % 2 == 0)", "list(filter(lambda n: n % 2 == 0, {}))"),
    rule(optional(INT), [STRING, STRING], "find({}, {})"),
]

LARGE = 2**61

FALLIBLE = [
    *(rule(t, [t, t], f"({{}} {op} {{}})") for t in (INT, FLOAT) for op in ("//", "%")),
    rule(FLOAT, [INT, INT], "({} / {})"),
    rule(FLOAT, [FLOAT], "sqrt({})"),
    rule(INT, [INT], f"({{}} * {LARGE} % 1009)", f"(int64({{}} * {LARGE}) % 1009)"),
    rule(INT, [STRING], "(int({}) % 1009)", "(int64(int({})) % 1009)"),
    rule(INT, [INTS], "max({})"),
    rule(STRING, [STRING, INT], "{}[{}]"),
]


def generic_rules(result: Type, other: Type) -> Iterator[Rule]:
    """The total rules that work for any type. `other` is for operands that the result leaves open."""
    yield rule(result, [BOOL, result, result], "({} ? {} : {})", "({1} if {0} else {2})")
    if not result.parts:
        yield rule(result, [optional(result), result], "({} ?? {})", "or_else({}, lambda: {})")
    if result == BOOL:
        yield rule(BOOL, [other, other], "({} == {})")
    if result == INT:
        yield rule(INT, [list_of(other)], "len({})")
    if result.kind == "optional":
        yield rule(result, [list_of(result.parts[0]), INT], "get({}, {})")
    if result.kind == "list":
        yield rule(result, [result, result], "({} + {})")
        yield rule(result, [result, INT], "{}[{}:]")
        yield rule(result, [result], "reversed({})", "{}[::-1]")


def generic_fallible_rules(result: Type) -> Iterator[Rule]:
    yield rule(result, [list_of(result), INT], "{}[{} % 5 - 2]")
    yield rule(result, [BOOL, result], '({} ? {} : fail("no"))', '({1} if {0} else fail("no"))')
    if not result.parts:
        yield rule(result, [optional(result)], "({}!)", 'or_else({}, lambda: fail("null"))')


def variable_rules(code: Code, type_: Type) -> Iterator[Rule]:
    """A variable and its parts, with ways to get an int from each, so that few expressions ignore it."""
    yield Rule(type_, (), code)
    if type_.kind in ("tuple", "record"):
        for index, part in enumerate(type_.parts):
            field = FIELDS[index] if type_.kind == "record" else index
            yield from variable_rules(Code(f"{{}}.{field}", f"{{}}[{index}]").fill(code), part)
    elif type_.kind == "optional":
        yield Rule(INT, (), Code("int({} == null)", "int({} is None)").fill(code))
    elif type_ != INT:
        measure = {BOOL: "int({})", FLOAT: "int({} % 97.0)"}.get(type_, "len({})")
        yield Rule(INT, (), Code(measure, measure).fill(code))
