"""What each column of a source's table is: a period, a label, an identifier, or a measure with its unit."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from draftdeck.making.sources import SourceTable
from draftdeck.text import Period, Quantity, is_total, on_one_scale, read_heading, read_periods, read_quantity

type Role = Literal["period", "label", "identifier", "measure"]

_SAMPLE = 200
_LEAST_SHARE_READ = 0.9
_GAP = re.compile(r"|[-–—ー―－…*x]+|n/?a|n\.a\.|null|none|nan|tb[dc]|#[A-Z/0]+[!?]?|未定|なし|不明", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,18})?")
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


@dataclass(frozen=True)
class Column:
    """One column of `SourceTable.values`. `figures` is filled for a measure, and `periods` for a period."""

    index: int
    name: str
    """The header, without a measure's unit."""
    role: Role
    cells: tuple[str, ...] = field(repr=False)
    figures: tuple[Quantity | None, ...] = field(default=(), repr=False)
    """On one scale, so that their numbers can be compared and added."""
    periods: tuple[Period | None, ...] = field(default=(), repr=False)
    prefix: str = ""
    """The currency sign that the cells have."""
    unit: str = ""
    """What follows the values: from the cells or, if they have none, from the header or the caption."""
    has_mixed_units: bool = False
    """The cells are of different kinds, such as yen and percent, so they cannot be compared or added."""


def read_columns(table: SourceTable, pause: Callable[[], None] = lambda: None) -> list[Column]:
    """Returns the table's columns, in order."""
    cells = list(zip(*table.values, strict=True)) or [()] * len(table.header)
    return [
        _column(Column(index, header, "label", own), table.caption, pause)
        for index, (header, own) in enumerate(zip(table.header, cells, strict=True))
    ]


def _column(column: Column, caption: str, pause: Callable[[], None]) -> Column:
    distinct = [cell for cell in dict.fromkeys(column.cells) if not _GAP.fullmatch(cell)]
    sample = [cell for cell in distinct[:: len(distinct) // _SAMPLE + 1] if not is_total(cell)]
    header = unicodedata.normalize("NFKC", column.name).strip()
    if not sample:
        return column
    if _IDENTIFIER_HEADER.fullmatch(header) and header.lower() != "number" and _mostly(map(_CODE.fullmatch, sample)):
        return replace(column, role="identifier")
    if _are_periods(sample, header, is_first=column.index == 0):
        return replace(column, role="period", periods=tuple(read_periods(_spelled(column.cells, header), pause)))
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
        is_a_run = len(years) > 2 and years[-1] - years[0] < len(years)
        return is_first or is_a_run or bool(_YEAR_HEADER.fullmatch(header))
    periods = read_periods(_spelled(sample, header))
    # An amount such as 2026.5 or 2010 can look like a date among others that do not.
    if all(map(_PLAIN_NUMBER.fullmatch, sample)):
        return all(periods) and (is_first or any(names.search(header) for names, _, _ in _BARE_PERIODS))
    return all(periods) if all(map(_figure, sample)) else sum(map(bool, periods)) > len(sample) / 2


def _spelled(cells: Sequence[str], header: str) -> Sequence[str]:
    for names, bare, spelling in _BARE_PERIODS:
        if names.search(header):
            spelled = {cell: re.sub(bare, spelling, cell) for cell in set(cells) if len(cell) <= 8}
            cells = [spelled.get(cell, cell) for cell in cells]
    return cells


def _measure(column: Column, distinct: list[str], caption: str, pause: Callable[[], None]) -> Column:
    read: dict[str, Quantity | None] = {}
    for cell in distinct:
        pause()
        read[cell] = _figure(cell)
    if len({(one.prefix, one.suffix) for one in read.values() if one}) > 1:
        read = dict(zip(read, on_one_scale(list(read.values())), strict=True))
    # A spreadsheet often has its currency sign on the first row alone, and a zero needs no unit.
    prefixes = {one.prefix for one in read.values() if one and one.prefix}
    units = {one.suffix for one in read.values() if one and (one.value or one.suffix)}
    heading, around = read_heading(column.name), read_heading(caption)
    stated = heading.typed_unit or (around.typed_unit if around.is_known and not prefixes else "")
    is_mixed = len(prefixes) > 1 or len(units) > 1
    return replace(
        column,
        name=heading.name,
        role="measure",
        figures=tuple(map(read.get, column.cells)),
        prefix="" if is_mixed else "".join(prefixes),
        unit="" if is_mixed else "".join(units) or stated,
        has_mixed_units=is_mixed,
    )
