"""Random well-typed expressions."""

from dataclasses import dataclass
from random import Random

from .code import Code, same
from .rules import FALLIBLE, TOTAL, Rule, generic_fallible_rules, generic_rules
from .values import BOOL, FLOAT, INT, STRING, Type, construct, random_type, scalar_literal

FROM_INT = {
    BOOL: same("({} % 3 != 0)"),
    FLOAT: same("({} / 4)"),
    STRING: Code("string({})", "str({})"),
}


@dataclass
class Scope:
    random: Random
    variables: list[Rule]
    may_fail: bool = False

    def expression(self, type_: Type, depth: int = 2) -> Code:
        if depth <= 0 or self.random.random() < 0.2:
            return self.leaf(type_, depth)
        return self.apply(self.random.choice(self.rules(type_)), depth)

    def rules(self, type_: Type) -> list[Rule]:
        if self.may_fail and self.random.random() < 0.4:
            rules = [*FALLIBLE, *generic_fallible_rules(type_)]
        else:
            rules = [*TOTAL, *generic_rules(type_, random_type(self.random, depth=1))]
        return [rule for rule in rules if rule.result == type_]

    def apply(self, rule: Rule, depth: int) -> Code:
        return rule.template.fill(*(self.expression(argument, depth - 1) for argument in rule.arguments))

    def leaf(self, type_: Type, depth: int) -> Code:
        variables = [v for v in self.variables if v.result == type_ and (depth >= 0 or not v.arguments)]
        if variables and self.random.random() < 0.7:
            return self.apply(self.random.choice(variables), depth)
        if type_.parts:
            return self.compound(type_, depth)
        if type_ != INT and self.random.random() < 0.4:
            return FROM_INT[type_].fill(self.leaf(INT, depth))
        return scalar_literal(self.random, type_)

    def compound(self, type_: Type, depth: int) -> Code:
        if type_.kind == "optional":
            template = Code("({} ? {} : null)", "({1} if {0} else None)")
            return template.fill(self.leaf(BOOL, min(depth, 0)), self.expression(type_.parts[0], depth))
        parts = type_.parts * (self.random.randint(1, 3) if type_.kind == "list" else 1)
        return construct(type_, [self.expression(part, depth) for part in parts])

    def key(self, type_: Type) -> Code:
        """Int keys are few, so that groups have several values."""
        code = self.expression(type_, 1)
        return same("({} % 4)").fill(code) if type_ == INT else code

    def operand(self, type_: Type) -> Code:
        """A value for a combiner. Floats are eighths, whose sum is the same in any order."""
        if type_ == FLOAT:
            return same("(({} % 1000 - 300) / 8)").fill(self.expression(INT))
        return self.expression(type_)
