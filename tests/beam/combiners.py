"""Combiners, each beside the CombineFn of Beam's that it stands for."""

from dataclasses import dataclass
from random import Random

from .code import Code
from .values import FLOAT, INT, STRING, Type, list_of, tuple_of


@dataclass(frozen=True)
class Combiner:
    code: Code
    result: Type
    has_default: bool  # It gives an element for an empty collection.


def combiner(ours: str, python: str, result: Type, has_default: bool = True) -> Combiner:
    return Combiner(Code(ours, python), result, has_default)


OPERANDS = (INT, INT, FLOAT, STRING, tuple_of(INT, STRING))

SUM_OF_SQUARES = combiner(
    "CombineFn(create=(0, 0), add=((n, s), v) => (n + 1, s + v % 99 * (v % 99)), "
    "merge=(a, b) => (a.0 + b.0, a.1 + b.1), extract=(n, s) => s - n)",
    "SumOfSquares()",
    INT,
)


def combiners_for(operand: Type, n: int) -> list[Combiner]:
    found = [
        combiner("Count()", "combiners.CountCombineFn()", INT),
        combiner(f"Top({n})", f"combiners.TopCombineFn({n})", list_of(operand)),
        combiner(f"Top({n}, reverse=true)", f"combiners.TopCombineFn({n}, reverse=True)", list_of(operand)),
        combiner("Min()", "min", operand, has_default=False),
        combiner("Max()", "max", operand, has_default=False),
        combiner("(a, b) => a < b ? b : a", "max", operand, has_default=False),
    ]
    if operand in (INT, FLOAT):
        found.append(combiner("Sum()", "sum" if operand == INT else "float_sum", operand))
        found.append(combiner("Mean()", "combiners.MeanCombineFn()", FLOAT, has_default=False))
    return [*found, SUM_OF_SQUARES] if operand == INT else found


def random_combiner(random: Random, operand: Type, is_global: bool) -> Combiner:
    choices = combiners_for(operand, random.randint(1, 4))
    if random.random() < 0.75:
        return random.choice(choices)
    # In a global tuple, a part without a default is an optional here and an error in Beam.
    a, b = random.choices([c for c in choices if c.has_default or not is_global], k=2)
    code = Code("({}, {})", "combiners.SingleInputTupleCombineFn({}, {})").fill(a.code, b.code)
    return Combiner(code, tuple_of(a.result, b.result), has_default=True)
