"""Finds the measures, labels and rows that a query names."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from draftdeck.making.facts.tables.description import UNNAMED
from draftdeck.making.facts.tables.query import QueryError
from draftdeck.making.facts.tables.tidy import Measure, Rows, Tidy
from draftdeck.messages import Notice
from draftdeck.text import folded, normalise, read_heading, read_quantity

BLANK = Notice("(blank)")
_FILTER = re.compile(r"(.+?) *(>=|<=|!=|<>|==?|>|<) *(.+)")
_SIGNS = {"==": "=", "<>": "!="}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **{"=": operator.eq, "!=": operator.ne},
    **{">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt},
}


@dataclass(frozen=True)
class Filter:
    column: str
    sign: str
    value: str

    @classmethod
    def read(cls, text: str) -> "Filter":
        if not (match := _FILTER.fullmatch(normalise(text))):
            raise QueryError(Notice('"{text}" is not a filter such as "column = value"', text=text))
        value = text[match.start(3) :].strip()
        is_quoted = value[:1] + value[-1:] in ("''", '""', "「」")
        return cls(text[: match.end(1)], _SIGNS.get(match[2], match[2]), value[1:-1] if is_quoted else value)

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {self.value}"

    def matching(self, cells: Sequence[str]) -> set[str]:
        """Returns those of some labels that meet it. Its value may be several, with commas between."""
        if self.sign not in ("=", "!="):
            if not (figure := read_quantity(self.value)):
                raise QueryError(Notice('"{text}" compares what has no order', text=str(self)))
            compare = _COMPARISONS[self.sign]
            return {cell for cell in cells if (own := read_quantity(cell)) and compare(own.value, figure.value)}
        names = {folded(cell or BLANK) for cell in cells}
        wanted = {folded(self.value)} & names or set(map(folded, re.split("[,、]", self.value)))
        return {cell for cell in cells if (folded(cell or BLANK) in wanted) == (self.sign == "=")}


def is_named(name: str, wanted: str) -> bool:
    """A query may give a column's unit with its name, or not."""
    return folded(name) in (folded(wanted), folded(read_heading(wanted).name))


def label_named(tidy: Tidy, wanted: str) -> str | None:
    return wanted if wanted in tidy.labels else next((name for name in tidy.labels if is_named(name, wanted)), None)


def measures_named(tidy: Tidy, wanted: str) -> list[Measure]:
    """A column whose rows have scenarios is several measures, the actual one first."""
    if found := [one for one in tidy.measures if one.name == wanted]:
        return found
    for name_of in (operator.attrgetter(name) for name in ("name", "title", "column")):
        if found := [one for one in tidy.measures if is_named(name_of(one), wanted)]:
            return found if not any(one.name == UNNAMED for one in found) else found[:1]
    if wanted.strip().lower() in ("", "count", "records"):
        return [tidy.count]
    if len(factors := re.split(r" [*×] ", wanted)) == 2:
        return [_product(*(measures_named(tidy, name)[0] for name in factors))]
    if label_named(tidy, wanted):
        raise QueryError(Notice('"{column}" does not hold figures of one unit', column=wanted))
    raise QueryError(Notice('the table has no column "{column}"', column=wanted))


def meeting(tidy: Tidy, rows: Rows, condition: Filter) -> Rows:
    tidy.pause()
    if name := label_named(tidy, condition.column):
        cells, wanted = tidy.labels[name], condition.matching(tidy.values_of(name))
        return [row for row in rows if cells[row] in wanted]
    values = measures_named(tidy, condition.column)[0].values
    if not (figure := read_quantity(condition.value)):
        raise QueryError(Notice('"{text}" compares what has no order', text=str(condition)))
    compare = _COMPARISONS[condition.sign]
    return [row for row in rows if (value := values[row]) is not None and compare(float(value), figure.number)]


def _product(first: Measure, second: Measure) -> Measure:
    """A quantity times its price adds up as the quantity does."""
    quantity, price = sorted((first, second), key=lambda one: one.kind not in ("amount", "level"))
    if first.units or second.units or (quantity.unit and price.unit and quantity.scale > 1) or price.unit == "%":
        raise QueryError(
            Notice('"{column}" does not hold figures of one unit', column=f"{first.title} × {second.title}")
        )
    values = [None if a is None or b is None else a * b for a, b in zip(first.values, second.values, strict=True)]
    name = f"{first.title} × {second.title}"
    return replace(
        quantity,
        name=name,
        title=name,
        kind=quantity.kind if quantity.kind in ("amount", "level") else "unknown",
        unit=price.unit
        or (quantity.unit if quantity.scale > 1 or read_heading(f"x ({quantity.unit})").unit in "$¥€£" else ""),
        values=values,
        weights=None,
        proofs={},
        faults=first.faults | second.faults,
        stated={},
    )
