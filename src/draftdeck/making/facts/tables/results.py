"""A query's answer: a small table in which every cell knows its unit, its labels and its period."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from draftdeck.making.facts.tables.query import Query
from draftdeck.making.sources import Place, SourceTable
from draftdeck.messages import Notice, joined, translated
from draftdeck.text import Quantity, read_heading

_SIGNED = ("gap", "growth")
_IN_JAPANESE = (
    (r"(?<!\d)(\d{4})-0?(\d\d?)-0?(\d\d?)(?!\d)", r"\1年\2月\3日"),
    (r"(?<!\d)(\d{4})-(?:0(\d)|(1[012]))(?!\d)", r"\1年\2\3月"),
    (r"\bFY(\d{4})/\d\d H1\b", r"\1年度上期"),
    (r"\bFY(\d{4})/\d\d H2\b", r"\1年度下期"),
    (r"\bFY(\d{4})/\d\d\b", r"\1年度"),
    (r"(\d{4}年\d\d?月)(\d\d?日) ?〜 ?\1", r"\1\2〜"),
    (r"(\d{4}年)(\d\d?月(?:\d\d?日)?) ?〜 ?\1", r"\1\2〜"),
    (r"(\d{4}年\d\d?月) ?（ ?\1", r"\1（"),
)


@dataclass(frozen=True)
class Line:
    """A row or a column of a result."""

    key: str
    """The same next month, and in every language."""
    label: str
    role: str = ""
    """`rest`, `total`, or `part` for an incomplete period. A column may also be a `reference`, a `gap`, a `growth`, an
    `attainment` or a `share`."""


@dataclass(frozen=True)
class Cell:
    value: Decimal
    """Unrounded, on the scale of its unit."""
    unit: str
    """As the source types it, or `%`, or `pt`."""
    measure: str
    labels: tuple[str, ...] = ()
    """The values of its groups and filters."""
    period: str = ""
    role: str = ""
    against: str = ""

    @property
    def quantity(self) -> Quantity:
        heading = read_heading(f"x ({self.unit})")
        value = float(self.value * Decimal(heading.scale))
        return Quantity(value, heading.unit, self.text, scale=heading.scale, step=10.0**-self.decimals * heading.scale)

    @property
    def subject(self) -> str:
        return joined([*self.labels, self.measure], ", ")

    @property
    def decimals(self) -> int:
        if self.unit in ("%", "pt"):
            return 2 if abs(self.value) < 10 and self.role not in ("growth", "share") else 1
        return 2 if abs(self.value) >= 1 else 4

    @property
    def text(self) -> str:
        return self.spelled(self.decimals)

    @property
    def with_unit(self) -> str:
        if self.unit[:1] in ("$", "¥", "€", "£"):
            return re.sub(r"(?=\d)", self.unit[0], self.text, count=1) + self.unit[1:]
        return self.text + (f" {self.unit}" if self.unit[:1].isascii() and self.unit[:1].isalpha() else self.unit)

    def spelled(self, decimals: int) -> str:
        rounded = (
            self.value.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP) if abs(self.value) < 10**15 else self.value
        )
        sign = "+" if self.role in _SIGNED and rounded else ""
        return f"{rounded:{sign}z,.{decimals}f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Result:
    query: Query
    place: Place
    caption: str
    """How it was computed, in words that read the same in every language."""
    corner: str
    rows: tuple[Line, ...]
    columns: tuple[Line, ...]
    cells: Mapping[tuple[str, str], Cell] = field(repr=False)
    """By the keys of row and column. One that is withheld is absent."""
    notes: tuple[str, ...] = ()

    @cached_property
    def table(self) -> SourceTable:
        return self.in_language("en")

    def holds(self, other: "Result") -> bool:
        """Whether it has all that another result shows, and so can stand for it."""
        shown = {(cell.value, cell.measure, cell.labels, cell.period, cell.role) for cell in self.cells.values()}
        return all((one.value, one.measure, one.labels, one.period, one.role) in shown for one in other.cells.values())

    def in_language(self, language: str) -> SourceTable:
        """A column's unit is in its header, or in its cells if they differ."""
        units = [
            {cell.unit for row in self.rows if (cell := self.cells.get((row.key, column.key)))}
            for column in self.columns
        ]
        say = (lambda label: label) if language == "en" else (lambda label: spoken(label, language))
        header = [
            f"{say(column.label)} ({unit})" if len(own) == 1 and (unit := min(own)) else say(column.label)
            for column, own in zip(self.columns, units, strict=True)
        ]

        def texts(row: Line, *, is_exact: bool) -> tuple[str, ...]:
            cells = [self.cells.get((row.key, column.key)) for column in self.columns]
            figures = [
                "" if not cell else cell.with_unit if len(own) > 1 else cell.spelled(8) if is_exact else cell.text
                for cell, own in zip(cells, units, strict=True)
            ]
            return (say(row.label), *figures)

        shown = SourceTable(self.place, (say(self.corner), *header), (), self.caption)
        rows, stored = (tuple(texts(row, is_exact=is_exact) for row in self.rows) for is_exact in (False, True))
        return replace(shown, rows=rows, stored=stored)


def spoken(label: str, language: str) -> str:
    """Returns a label with our own words and periods in a deck's language."""
    if not language.startswith("ja"):
        return label
    text = translated(label, language) if isinstance(label, Notice) else label
    for period, spelling in _IN_JAPANESE:
        text = re.sub(period, spelling, text, flags=re.ASCII)
    return text


@dataclass(frozen=True)
class Finding:
    text: str
    results: tuple[Result, ...]
    weight: float
    """From 0 to 1: how much a meeting would want to hear of it."""
    ids: tuple[str, ...] = ()
    """Of its results, once they are excerpts."""
