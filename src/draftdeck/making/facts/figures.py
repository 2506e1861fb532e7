"""Whether a figure on a slide is one that the evidence states, in any spelling, scale or honest rounding."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from draftdeck.making.sources import SourceTable
from draftdeck.text import (
    CURRENCIES,
    MONTH,
    DecimalMark,
    Quantity,
    UnitHeading,
    find_periods,
    find_quantities,
    normalise,
    read_heading,
    read_quantity,
)
from draftdeck.text.units import conversion

# How far a rounded figure may lie from the true one: 2.8% as 3%; 857 as 860; 412 as "about 400".
_ROUNDED, _ROUNDED_TO_ZEROS, _HEDGED = 0.125, 0.005, 0.05
_HEDGE_BEFORE = re.compile(r"(?:約|およそ|ほぼ|[~≈]|about|around|roughly|nearly|almost|over|under|than|some) ?$", re.I)
_HEDGE_AFTER = re.compile(r"\w?(?:超|強|弱|近く|前後|程度|余り|以上|規模)|\+")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_HALF = re.compile(r"(?<!first )(?<!second )\bhalf of\b|半数|半分", re.I)


@dataclass(frozen=True)
class Stated:
    """A figure that the evidence holds, with the cell that it stands in if it does."""

    figure: Quantity
    excerpt: str
    """The id of its passage or table."""
    row: tuple[str, ...] = ()
    """The words of its row."""
    column: str = ""


def implied(text: str) -> list[Quantity]:
    """Returns what a source supports without stating it as a figure: "third quarter" backs Q3, and 平成29年 2017."""
    found = [Quantity(value) for word, value in _ORDINALS.items() if word in text.lower()]
    if _HALF.search(text):
        found.append(Quantity(50, "%"))
    for period, *_ in find_periods(text, "mdy"):
        if period.year > 1000:
            found.append(Quantity(period.year))
        if period.grain in ("day", "month") and not period.is_counted:
            found.append(Quantity(period.number, "month"))
        elif period.grain == "half" and not period.end_month:
            found.append(Quantity(period.number))
        if period.end_month:
            found.append(Quantity(period.end_month, "month"))
    return found


def stated_in_text(text: str, excerpt: str) -> list[Stated]:
    found = [figure for figure in (*find_quantities(text), *implied(text)) if not figure.is_vague]
    found += [replace(year, value=year.value % 100, text="") for year in found if _is_year(year)]
    return [Stated(figure, excerpt) for figure in found]


def stated_in_table(table: SourceTable, excerpt: str) -> Iterator[Stated]:
    yield from stated_in_text(" | ".join(table.header), excerpt)
    for row in table.values:
        words = tuple(cell for cell in row if cell and not read_quantity(cell)) or row[:1]
        for column, cell in zip(table.header, row, strict=True):
            if read_quantity(cell):
                figures = cell_figures(cell, column, row[0], table.caption, table.header[0], mark=".")
                yield from (Stated(figure, excerpt, words, column) for figure in figures)
            else:
                yield from stated_in_text(cell, excerpt)


def cell_figures(cell: str, *labels: str, mark: DecimalMark = "") -> list[Quantity]:
    """Returns a cell's figures. A bare one takes the unit of the first label that states any."""
    if not (figure := read_quantity(cell, mark)):
        return find_quantities(cell)
    heading = stated_unit(*labels)
    is_open = not figure.suffix or figure.unit == heading.unit
    if figure.scale == 1 and is_open and not (figure.unit and heading.unit == "%"):
        return [heading.applied_to(figure)]
    return [figure]


def stated_unit(*labels: str) -> UnitHeading:
    """Returns the first label that states a scale or a unit. Those of a cell's column and row come first."""
    for position, heading in enumerate(map(read_heading, labels)):
        # A weight or a length in a table's corner or caption is seldom that of every column.
        if heading.scale != 1 or heading.unit in ("%", *CURRENCIES) or (heading.unit and position < 2):
            return heading
    return UnitHeading("")


def backing(figure: Quantity, text: str, stated: Sequence[Stated]) -> list[Stated]:
    """Returns what bears out a figure that stands in `text`, exact matches first."""
    text = normalise(text)
    before, after = text[max(0, figure.start - 10) : figure.start], text[figure.end :]
    hedged = bool(_HEDGE_BEFORE.search(before) or _HEDGE_AFTER.match(after))
    readings = [figure]
    if re.match(r"/\d", after):
        readings.append(replace(figure, unit="month"))
    is_rise = before.endswith("+") or figure.text.startswith("+")
    gaps = [
        (gap, one)
        for one in stated
        for reading in readings
        # Words such as "fell by" may stand for a minus, but a plus never does.
        if not (is_rise and one.figure.value < 0) and (gap := _gap(reading, one.figure, hedged)) is not None
    ]
    return [one for _, one in sorted(gaps, key=lambda pair: pair[0])]


def _gap(figure: Quantity, source: Quantity, hedged: bool) -> float | None:
    """Returns how far a figure lies from one that it may stand for, as a share of it; None if it may not."""
    figure = figure.read_like(source)
    size, true = abs(figure.value), abs(source.value)
    if figure.unit != source.unit:
        if factor := conversion(figure.unit, source.unit):
            return 0.0 if math.isclose(size * factor, true) else None
        if "month" in (figure.unit, source.unit) or figure.unit == "%" or (figure.unit and source.unit):
            return None
    # The scale may stand in a heading, or further along the sentence.
    is_bare = figure.scale == 1 and not figure.unit
    if math.isclose(size, true) or (is_bare and math.isclose(size, true / source.scale)):
        return 0.0
    if not true or figure.unit == "month" or _is_year(figure) or _is_year(source):
        return None
    share, slack = abs(size - true) / true, 1 + 1e-9
    if share <= _ROUNDED and abs(size - true) <= figure.step / 2 * slack:
        return share
    digits = str(round(size / figure.step))
    coarse = figure.step * 10 ** (len(digits) - len(digits.rstrip("0")))
    # Japanese accounts cut digits off instead of rounding them.
    is_near = -coarse / 2 * slack <= true - size < coarse
    return share if is_near and share <= (_HEDGED if hedged else _ROUNDED_TO_ZEROS) else None


def is_a_date(figure: Quantity, text: str) -> bool:
    """Whether a figure of a text says when, and not how much."""
    before, after = normalise(text[: figure.start]), normalise(text[figure.end :])
    follows_a_period = re.search(r"(?:\b[QH]|FY ?|第|\d/|月)$", before) or MONTH.fullmatch(
        before.rstrip().split(" ")[-1]
    )
    is_a_part = follows_a_period and not figure.unit and figure.value < 100
    return bool(figure.unit == "month" or _is_year(figure) or is_a_part or re.match(r"/\d|年度", after))


def _is_year(figure: Quantity) -> bool:
    return (
        figure.unit in ("", "years") and figure.scale == 1 and 1900 <= figure.value <= 2100 and "," not in figure.text
    )
