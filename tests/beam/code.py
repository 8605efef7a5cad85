"""Source text in both languages at once."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Code:
    ours: str
    python: str

    def fill(self, *arguments: "Code | int | str") -> "Code":
        """Treats both texts as templates for str.format."""
        codes = [a if isinstance(a, Code) else same(str(a)) for a in arguments]
        return Code(
            self.ours.format(*(code.ours for code in codes)),
            self.python.format(*(code.python for code in codes)),
        )


def same(text: str) -> Code:
    return Code(text, text)


def join(codes: Iterable[Code], separator: str = ", ") -> Code:
    items = list(codes)
    return Code(separator.join(c.ours for c in items), separator.join(c.python for c in items))
