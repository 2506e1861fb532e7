"""A figure with the meaning that its place gives it."""

import re
from dataclasses import dataclass, field

from draftdeck.making.facts.addresses import Address
from draftdeck.text import Period, Quantity
from draftdeck.text.directions import Hedge, Role

_QUERY = re.compile(r"\bn = \d|^(?:SUM|MEAN|MIN|MAX|LAST|COUNT)[( ]")
_LONGEST_NAME = 120
REST = "rest"
"""The calculation of what is left of an amount or a change without some of its parts."""


@dataclass(frozen=True)
class Fact:
    """A cell, a figure in a passage, or our result over other facts. An equal number elsewhere is another fact."""

    figure: Quantity
    """With the scale and unit of its heading. A result is not rounded."""
    labels: tuple[str, ...] = ()
    """A cell's row and column, or the clause that a figure stands in."""
    address: Address | None = None
    """None for what the user typed, and for a cell that no labels single out."""
    excerpt: str = ""
    """The id of its passage or table."""
    period: Period | None = None
    """When it holds or, for a date, the date itself."""
    counter: str = ""
    direction: int = 0
    """1 or -1 where the source's words, or our calculation, say that it rose or fell."""
    role: Role = ""
    hedge: Hedge = ""
    place: tuple[int, int] | None = None
    """A cell's row and column in its table, from 0."""
    calculation: str = ""
    operands: tuple["Fact", ...] = field(default=(), repr=False)
    formula: str = ""
    """How a result came about, in its operands' figures."""
    heading: str | None = None
    """That of its passage, where other passages have a figure at the same address."""
    per_days: float | None = None
    stage: Role = ""
    """Both as a `Mention` has them."""
    sentence: str = field(default="", repr=False, compare=False)
    """The whole one that it stands in, if it is from prose."""

    @property
    def is_cell(self) -> bool:
        return self.place is not None

    @property
    def signed(self) -> float:
        """The value with the sign that words may stand for: -12 for "fell 12%"."""
        return -abs(self.figure.value) if self.role == "change" and self.direction < 0 else self.figure.value

    @property
    def excerpts(self) -> tuple[str, ...]:
        found = [self.excerpt, *(name for operand in self.operands for name in operand.excerpts)]
        return tuple(filter(None, dict.fromkeys(found)))

    @property
    def meaning(self) -> str:
        """What it is a figure of, in few words."""
        if not self.operands:
            return ", ".join(filter(None, self.labels)) or self.figure.text
        return f"{self.calculation}({'; '.join(operand.meaning for operand in self.operands)})"

    @property
    def name(self) -> str:
        """Its meaning for a message: without the query that made its table, or the workings of its operands."""
        if self.operands:
            names = [f"{one.calculation}(…)" if one.operands else one.name for one in self.operands]
            return f"{self.calculation}({'; '.join(names)})"[:_LONGEST_NAME]
        labels = [label for label in self.labels if not _QUERY.search(label)]
        # "Sales" says nothing beside "Sales ($)".
        own = [one for one in labels if not any(one != other and one in other for other in labels)]
        return ", ".join(filter(None, dict.fromkeys(own)))[:_LONGEST_NAME] or self.figure.text

    @property
    def working(self) -> str:
        return f"{self.figure.text} = {self.formula}" if self.formula else ""
