"""How a figure comes from the data: sums by labels over periods that count back from the latest, and calculations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import PlainSerializer

from draftdeck.making.facts.addresses import Address, address_json

type Operation = Literal["change", "growth", "share", "ratio"]
type Label = tuple[str, str]
"""A column and one of its values."""
type Moment = int
"""A month, week, quarter, half or year, counted from a fixed start. The deck's calendar says which."""


@dataclass(frozen=True, slots=True)
class Stretch:
    """A run of periods. It ends `back` periods before the latest, or before the one that it is `fixed` to."""

    back: int = 0
    length: int = 1
    """0 for all that the data has."""
    cycle: int = 0
    """If set, it starts with the quarter, half or year of so many periods, of which one begins at `start`."""
    start: int = 0
    is_whole: bool = False
    """It runs on to the end of its cycle, as a year's budget does."""
    fixed: Moment | None = None

    def ends(self, latest: Moment) -> tuple[Moment | None, Moment]:
        """Returns its first and its last period."""
        last = (latest if self.fixed is None else self.fixed) - self.back
        if not self.cycle:
            return (last - self.length + 1 if self.length else None), last
        first = last - (last - self.start) % self.cycle
        return first, (first + self.cycle - 1 if self.is_whole else last)


@dataclass(frozen=True, slots=True)
class Sum:
    """Of the rows that have the labels in `where`, any one for each column, and none of those in `unless`."""

    table: str
    measure: str
    """Empty to count the rows."""
    where: tuple[Label, ...] = ()
    unless: tuple[Label, ...] = ()
    stretch: Stretch | None = None
    """None in a table without periods."""
    way: Literal["sum", "per period", "per row"] = "sum"
    is_base: bool = False
    """It is the whole that a share is of, and so is the same for every row of an exhibit."""

    def during(self, stretch: Stretch | None) -> "Sum":
        """A search makes tens of thousands, for which `replace` is too slow."""
        return Sum(self.table, self.measure, self.where, self.unless, stretch, self.way, self.is_base)


@dataclass(frozen=True, slots=True)
class Comparison:
    """`change` is a difference, `growth` and `share` are percentages, and `ratio` is a plain quotient."""

    name: Operation
    of: "Formula"
    to: "Formula"


@dataclass(frozen=True)
class Quoted:
    """A figure in a passage, or a calculation over such, which is found again by the words around it."""

    address: Annotated[Address, PlainSerializer(address_json)]


type Formula = Sum | Comparison | Quoted


def sums_in(formula: Formula) -> Iterator[Sum]:
    if isinstance(formula, Sum):
        yield formula
    elif isinstance(formula, Comparison):
        yield from sums_in(formula.of)
        yield from sums_in(formula.to)


def mapped(formula: Formula, change: Callable[[Sum], Sum]) -> Formula:
    if isinstance(formula, Comparison):
        return Comparison(formula.name, mapped(formula.of, change), mapped(formula.to, change))
    return change(formula) if isinstance(formula, Sum) else formula


def earlier(formula: Formula, periods: int) -> Formula:
    return mapped(formula, lambda one: one.during(one.stretch and _moved_back(one.stretch, periods)))


@lru_cache(maxsize=1024)
def _moved_back(stretch: Stretch, periods: int) -> Stretch:
    return replace(stretch, back=stretch.back + periods)


def narrowed(formula: Formula, labels: tuple[Label, ...]) -> Formula:
    """Returns a column's formula for the row that has these labels."""
    return mapped(formula, lambda one: one if one.is_base else replace(one, where=tuple(sorted(one.where + labels))))


def subject_of(one: Sum) -> Sum:
    """Returns what a sum is of, whenever and however it is taken."""
    return Sum(one.table, one.measure, one.where, one.unless)
