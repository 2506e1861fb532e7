"""What a shape remembers of its data. This is a stored format: change it only with a new `LINKS_VERSION`.

Figures and labels on the slide are known by checksums, so a link holds no value, and one whose figure was changed by
hand no longer applies.
"""

import hashlib
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from draftdeck.deck.links import LINKS_VERSION
from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import Formula, Label, Moment
from draftdeck.text import folded

type Rounding = Literal["nearest", "down", "up", "none"]

_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")


@dataclass(frozen=True)
class Rule:
    """How a figure is computed and shown."""

    formula: Formula
    power: int = 0
    """The slide shows the value divided by this power of ten, besides any scale word of its own."""
    is_negated: bool = False
    """As in "fell 5%"."""
    rounding: Rounding = "nearest"
    last_digit: int | None = None
    """The power of ten that it is rounded to, where zeros fill the places below, as in "about 13,700"."""
    rivals: "tuple[Rule, ...]" = ()
    """Those that fitted as well. The figure changes only while all of them agree."""

    def negated(self) -> "Rule":
        return replace(self, is_negated=not self.is_negated, rivals=tuple(one.negated() for one in self.rivals))


@dataclass(frozen=True)
class FigureLink:
    figure: str
    """The checksum of its size."""
    place: str
    """The checksum of its paragraph."""
    nth: int
    """Which of the paragraph's figures it is."""
    rule: Rule
    has_twin: bool = False
    """The shape has a figure of the same size that has no link."""
    is_negative: bool = False


@dataclass(frozen=True)
class Entry:
    """A row or a column of a table or chart. A cell is its column's rule, for its row's labels and either's period."""

    key: str
    """The checksum of its label."""
    rule: Rule | None = None
    labels: tuple[Label, ...] = ()
    role: Literal["", "all", "listed", "rest"] = ""
    """Of a row that stands for all the data, for the rows above it, or for those that are not listed."""
    moment: Moment | None = None
    """The last of the periods that it names."""
    cells: str = ""
    """Of a row, the checksums of its cells, parted by spaces. A dash is a cell with no link."""
    own: tuple[tuple[int, Rule], ...] = ()
    """Of a row, the columns in which its cell has a rule of its own."""
    attribute: str = ""
    """Of a column of words, the column of the data that they come from."""


@dataclass(frozen=True)
class Listing:
    """The rows list the values of a column of the data, and so gain those that are new."""

    column: str
    total: str = ""
    """The label of the total whose parts they are, if the column holds other things too."""
    extent: Literal["all", "top", "chosen"] = "all"
    order: Literal["", "source", "label", "largest", "smallest"] = ""
    by: int = 0
    """The column that ranks them."""
    left_out: tuple[str, ...] = ()
    """The checksums of the labels whose rows were deleted by hand."""


@dataclass(frozen=True)
class Timeline:
    """The entries that name periods are each `step` periods long."""

    way: Literal["grows", "rolls", "stays"]
    step: int = 1


@dataclass(frozen=True)
class GridLink:
    rows: tuple[Entry, ...]
    columns: tuple[Entry, ...]
    is_transposed: bool = False
    """Its `rows` are a table's columns or a chart's series."""
    listing: Listing | None = None
    timeline: Timeline | None = None


@dataclass(frozen=True)
class ShapeLinks:
    version: int
    calendar: Calendar
    figures: tuple[FigureLink, ...] = ()
    grid: GridLink | None = None


def checksum(content: str | Decimal) -> str:
    text = folded(content) if isinstance(content, str) else f"{float(content):.10g}"
    return in_letters(hashlib.blake2s(text.encode(errors="replace"), digest_size=3).hexdigest())


def in_letters(hexadecimal: str) -> str:
    """So that whoever searches a file for a figure finds none by chance."""
    return hexadecimal.translate(_LETTERS)


def links_json(links: ShapeLinks) -> dict[str, Any]:
    dumped: dict[str, Any] = _adapter().dump_python(links, mode="json", exclude_defaults=True)
    return dumped


def read_shape_links(dumped: object) -> ShapeLinks | None:
    """Returns None for what is damaged or of a later version."""
    try:
        links = _adapter().validate_python(dumped)
    except (ValidationError, RecursionError):
        return None
    return links if links.version == LINKS_VERSION else None


@cache
def _adapter() -> TypeAdapter[ShapeLinks]:
    return TypeAdapter(ShapeLinks)
