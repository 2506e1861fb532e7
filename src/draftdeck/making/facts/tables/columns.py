"""What each column of a source's table is: a period, a label, an identifier, or a measure with its unit."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from draftdeck.making.sources import SourceTable
from draftdeck.text import Period, Quantity, is_total, on_one_scale, read_heading, read_periods, read_quantity
from draftdeck.text.caption_units import caption_unit, look_like_rates

type Form = Literal["period", "label", "identifier", "measure"]
type Number = int | Decimal
"""Whole numbers stay integers, which add up as exactly and take a quarter of the memory."""

_SAMPLE = 200
_LEAST_SHARE_READ = 0.9
GAP = re.compile(r"|[-–—ー―－…*x]+|n/?a|n\.a\.|null|none|nan|tb[dc]|#[A-Z/0]+[!?]?|未定|なし|不明", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,18})?")
_DIGITS_IN_A_CELL = re.compile(r"([^\d.,]*)(0|[1-9]\d{0,17}|[1-9]\d{0,2}(?:,\d{3}){1,5})(\.\d{1,18})?(\D*)", re.ASCII)
_MOST_DECIMALS = 6
_CODE = re.compile(r"[A-Za-z#]{0,4}[-_]?\d[\dA-Za-z_-]*")
_IDENTIFIER_HEADER = re.compile(
    r"(?:.*[ _.-])?(?:id|no\.?|#|code|number|sku|zip|postcode|phone|tel|rank|ref)|.*(?:番号|コード|順位)|項番|連番"
    r"|(?-i:.*(?:[a-z]|[^\x00-\x7f])(?:I[Dd]|No\.?|CD))|order|invoice|account|employee|customer|store|ticket|room",
    re.IGNORECASE,
)
_YEAR_HEADER = re.compile(
    r"(?:(?!this|last|per )\w+ )?(?:year|[fc]y|date|period|since|founded|launch(?:ed)?|opened|built|joined)"
    r"|year .*|.*(?<![前昨今当本来])(?:年度?|期|設立|創業)|西暦",
    re.IGNORECASE,
)
# Under these headers a bare number is a period, which is spelled out so that it can be read.
_BARE_PERIODS = (
    (re.compile(r"month|date|period|day|[年月日]", re.IGNORECASE), r"^((?:19|20)\d\d)(\d\d)(\d\d)?$", r"\1-\2-\3"),
    (re.compile(r"^(?:month|月度?)$", re.IGNORECASE), r"^\d\d?$", r"\g<0>月"),
    (re.compile(r"^(?:quarter|四半期)$", re.IGNORECASE), r"^\d$", r"Q\g<0>"),
    (re.compile(r"^(?:week|週)$", re.IGNORECASE), r"^\d\d?$", r"W\g<0>"),
    (re.compile(r"^(?:year|fy|年度?|期)$", re.IGNORECASE), r"^(\d\d?)期?$", r"第\1期"),
)


@dataclass(frozen=True, eq=False)
class Column:
    """One column of `SourceTable.values`. `numbers` is filled for a measure, and `periods` for a period."""

    index: int
    name: str
    """The header, without a measure's unit."""
    role: Form
    cells: tuple[str, ...] = field(repr=False)
    numbers: tuple[Number | None, ...] = field(default=(), repr=False)
    """On one scale, so that they can be compared and added."""
    periods: tuple[Period | None, ...] = field(default=(), repr=False)
    prefix: str = ""
    """The currency sign that the cells have."""
    unit: str = ""
    """What follows the values: from the cells or, if they have none, from the header or the caption."""
    has_mixed_units: bool = False
    """The cells are of different kinds, such as yen and percent, so they cannot be compared or added."""
    is_captioned: bool = False
    """Its unit is the caption's, which need not hold for every column."""
    step: float = 1.0
    """The worth of the last digit of its numbers."""

    @cached_property
    def figures(self) -> tuple[Quantity | None, ...]:
        """A measure's cells as typed, on the scale of `numbers`."""
        return tuple(on_one_scale(list(map(_figure, self.cells)))) if self.role == "measure" else ()

    @cached_property
    def distinct(self) -> dict[str, None]:
        """Its cells in the order of their first use."""
        return dict.fromkeys(self.cells)

    @property
    def whole_unit(self) -> str:
        return self.unit if self.prefix in self.unit else f"{self.prefix} {self.unit}".strip()


def size_of(number: Number | None) -> float:
    return abs(float(number or 0))


def spelled(number: Number | None) -> str:
    return f"{number or 0:,.4f}".rstrip("0").rstrip(".")


def read_columns(table: SourceTable, pause: Callable[[], None] = lambda: None) -> list[Column]:
    """Returns the table's columns, in order."""
    cells = list(zip(*table.values, strict=True)) or [()] * len(table.header)
    return [
        _column(Column(index, header, "label", own), table.caption, pause)
        for index, (header, own) in enumerate(zip(table.header, cells, strict=True))
    ]


def read_as(column: Column, role: Form, caption: str, pause: Callable[[], None]) -> Column:
    """Returns a column in the role that a description gives it."""
    if role == column.role or (role, column.role) == ("label", "identifier"):
        return column
    plain = Column(column.index, column.name, role, column.cells)
    if role == "period":
        # A bare number is taken for a month only after it has failed as a date.
        return replace(
            plain, periods=tuple(read_periods(_as_periods(_as_periods(plain.cells, plain.name), "month"), pause))
        )
    if role == "measure":
        distinct = [cell for cell in column.distinct if not GAP.fullmatch(cell)]
        return replace(_measure(plain, distinct, caption, pause), name=column.name)
    return plain


def _column(column: Column, caption: str, pause: Callable[[], None]) -> Column:
    distinct = [cell for cell in dict.fromkeys(column.cells) if cell[:1].isdigit() or not GAP.fullmatch(cell)]
    sample = [cell for cell in distinct[:: len(distinct) // _SAMPLE + 1] if not is_total(cell)]
    header = unicodedata.normalize("NFKC", column.name).strip()
    if not sample:
        return column
    if _IDENTIFIER_HEADER.fullmatch(header) and header.lower() != "number" and _mostly(map(_CODE.fullmatch, sample)):
        return replace(column, role="identifier")
    if _are_periods(sample, header, is_first=column.index == 0):
        return replace(column, role="period", periods=tuple(read_periods(_as_periods(column.cells, header), pause)))
    if column.index == 0 and len(distinct) > 2 and sample == [str(number + 1) for number in range(len(sample))]:
        return replace(column, role="identifier")
    if _mostly(map(_figure, sample)):
        return _measure(column, distinct, caption, pause)
    is_key = len(distinct) == len(column.cells) > _SAMPLE and all(map(_CODE.fullmatch, sample))
    return replace(column, role="identifier") if is_key else column


def _figure(cell: str) -> Quantity | None:
    # The readers have given every figure a decimal point.
    return read_quantity(cell, ".")


def _mostly(readings: Iterable[object]) -> bool:
    found = list(map(bool, readings))
    return sum(found) >= _LEAST_SHARE_READ * len(found)


def _are_periods(sample: list[str], header: str, *, is_first: bool) -> bool:
    if all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in sample):
        years = sorted(map(int, sample))
        steps = {later - earlier for earlier, later in pairwise(years)}
        is_a_run = len(years) > 2 and (steps == {1} or (len(years) > 3 and steps in ({2}, {5})))
        return is_first or is_a_run or bool(_YEAR_HEADER.fullmatch(read_heading(header).name))
    periods = read_periods(_as_periods(sample, header))
    # An amount such as 2026.5 or 2010 can look like a date among others that do not.
    if all(map(_PLAIN_NUMBER.fullmatch, sample)):
        return all(periods) and (is_first or any(names.search(header) for names, _, _ in _BARE_PERIODS))
    return all(periods) if all(map(_figure, sample)) else sum(map(bool, periods)) > len(sample) / 2


def _as_periods(cells: Sequence[str], header: str) -> Sequence[str]:
    for names, bare, spelling in _BARE_PERIODS:
        if names.search(header):
            spelled = {cell: re.sub(bare, spelling, cell) for cell in set(cells) if len(cell) <= 8}
            cells = [spelled.get(cell, cell) for cell in cells]
    return cells


def _measure(column: Column, distinct: list[str], caption: str, pause: Callable[[], None]) -> Column:
    read, spellings, decimals = _numbers(distinct, pause)
    if len({suffix for _, suffix in spellings}) > 1:
        figures = dict(zip(distinct, on_one_scale(list(map(_figure, distinct))), strict=True))
        read = {cell: _number(one) for cell, one in figures.items() if one}
        spellings = {(one.prefix, one.suffix) for one in figures.values() if one and (one.value or one.suffix)}
    # A spreadsheet often has its currency sign on the first row alone.
    prefixes, units = {prefix for prefix, _ in spellings if prefix}, {suffix for _, suffix in spellings}
    are_like_rates = bool(decimals) or look_like_rates([float(one) for one in read.values()])
    heading, around = read_heading(column.name), caption_unit(caption, column.name, are_like_rates=are_like_rates)
    is_scaled_alone = around.scale > 1 and (not around.unit or len(spellings) > 1)
    captioned = around.typed_unit if around.is_known and (not prefixes or is_scaled_alone) else ""
    is_mixed = len(prefixes) > 1 or len(units) > 1
    own = "".join(units) or heading.typed_unit
    return replace(
        column,
        name=heading.name,
        role="measure",
        numbers=tuple(map(read.get, column.cells)),
        prefix="" if is_mixed else "".join(prefixes),
        unit="" if is_mixed else own or captioned,
        has_mixed_units=is_mixed,
        is_captioned=bool(captioned and not own),
        step=10.0 ** -min(decimals, _MOST_DECIMALS),
    )


def _numbers(cells: list[str], pause: Callable[[], None]) -> tuple[dict[str, Number], set[tuple[str, str]], int]:
    """Returns each cell's number, the prefixes and suffixes in use, and the most decimals."""
    read: dict[str, Number] = {}
    spellings, decimals = set[tuple[str, str]](), 0
    for count, cell in enumerate(cells):
        if not count % 1000:
            pause()
        # Cells differ in their digits, so what stands around those is read only once.
        if (match := _DIGITS_IN_A_CELL.fullmatch(cell)) and (figure := _around(match[1], match[4])):
            whole, fraction = match[2].replace(",", ""), match[3] or ""
            size = Decimal(whole + fraction) if fraction else int(whole)
            read[cell], decimals = -size if figure.value < 0 else size, max(decimals, len(fraction) - 1)
        elif figure := _figure(cell):
            read[cell], decimals = _number(figure), max(decimals, figure.decimals)
        else:
            continue
        # A zero needs no unit.
        if read[cell] or figure.suffix:
            spellings.add((figure.prefix, figure.suffix))
    return read, spellings, decimals


@lru_cache(maxsize=256)
def _around(before: str, after: str) -> Quantity | None:
    figure = _figure(f"{before}7{after}")
    return figure if figure and abs(figure.number) == 7 else None


def _number(figure: Quantity) -> Number:
    exact = figure.exact / Decimal(figure.scale)
    return int(exact) if exact.is_finite() and exact == exact.to_integral_value() else exact
