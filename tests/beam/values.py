"""Random types and literals. In Python a record is a tuple, and null is None."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from .code import Code, join, same

FIELDS = "abc"


@dataclass(frozen=True)
class Type:
    kind: str
    parts: tuple["Type", ...] = ()

    def __str__(self) -> str:
        parts = [same(str(part)) for part in self.parts]
        match self.kind:
            case "list":
                return f"list[{self.parts[0]}]"
            case "optional":
                return f"{self.parts[0]}?"
            case "tuple" | "record":
                return construct(self, parts).ours
        return self.kind


INT, FLOAT, BOOL, STRING = Type("int"), Type("float"), Type("bool"), Type("string")

COMPOUNDS = ("tuple", "record", "optional", "list")
# Beam's Python SDK cannot combine by a key that holds a list.
KEYS = ("int", "int", "bool", "string", "tuple", "record", "optional")
# 0.0 and -0.0 are equal but print differently, so sorting floats does not fix their order.
SORTABLE = (*KEYS, "list")
ANY = (*SORTABLE, "float")

WORDS = (
    "",
    "a",
    "b",
    "ab",
    "a b",
    " pad ",
    "12",
    "-7",
    "Zoë",
    "straße",
    "日本語",
    "🙂",
    'q"t',
    "x,y,,z",
    "l\nf",
)
LONG_WORDS = ("a shared prefix of some length, 1", "a shared prefix of some length, 2")
FLOATS = (0.0, -0.0, 0.1, 0.5, -1.5, 2.5, 3.0, 1e-7, 1234.5678, 1e16)


def list_of(item: Type) -> Type:
    return Type("list", (item,))


def optional(item: Type) -> Type:
    return Type("optional", (item,))


def tuple_of(*parts: Type) -> Type:
    return Type("tuple", parts)


def random_type(random: Random, kinds: Sequence[str] = ANY, depth: int = 2) -> Type:
    kind = random.choice([kind for kind in kinds if depth > 0 or kind not in COMPOUNDS])
    if kind not in COMPOUNDS:
        return Type(kind)
    if kind == "optional":
        return optional(random_type(random, kinds, 0))
    count = 1 if kind == "list" else random.randint(2, len(FIELDS))
    return Type(kind, tuple(random_type(random, kinds, depth - 1) for _ in range(count)))


def construct(type_: Type, parts: Sequence[Code]) -> Code:
    if type_.kind == "record":
        fields = (Code(f"{name}: {{}}", "{}").fill(part) for name, part in zip(FIELDS, parts, strict=False))
        return Code("{{{}}}", "({})").fill(join(fields))
    return same("[{}]" if type_.kind == "list" else "({})").fill(join(parts))


def scalar_literal(random: Random, type_: Type) -> Code:
    if type_ == BOOL:
        return random.choice((Code("true", "True"), Code("false", "False")))
    if type_ == STRING:
        return same(json.dumps(random.choice(WORDS + LONG_WORDS), ensure_ascii=False))
    limit = random.choice((3, 3, 10, 100, 100_000))
    number = random.choice(FLOATS) if type_ == FLOAT else random.randint(-limit, limit)
    return same(f"({number})" if str(number).startswith("-") else str(number))


def literal(random: Random, type_: Type) -> Code:
    """It may hold null or [], so it needs an annotation."""
    if type_.kind == "optional":
        return Code("null", "None") if random.random() < 0.3 else literal(random, type_.parts[0])
    if type_.parts:
        parts = type_.parts * (random.randint(0, 3) if type_.kind == "list" else 1)
        return construct(type_, [literal(random, part) for part in parts])
    return scalar_literal(random, type_)
