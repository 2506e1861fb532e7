"""A chart's series and axes, with each value as the chart shows it."""

import re
from decimal import Decimal
from typing import NamedTuple

from draftdeck.making.sources.office.format_codes import sections_of
from draftdeck.making.sources.office.number_formats import format_number
from draftdeck.making.sources.office.shape_text import text_of
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer
from draftdeck.making.sources.tables.cells import exact, tidy_cell
from draftdeck.text import read_heading

type Points = dict[int, str]

BRACKETED = re.compile(r"[(（\[](?:単位[:：] ?)?([^()（）]{1,20})[)）\]]$|単位[:：] ?(.{1,20})$")
NUMBER = re.compile(r"-?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,3})?")
_DISPLAY_POWERS = {
    **{"hundreds": 2, "thousands": 3, "tenThousands": 4, "hundredThousands": 5, "millions": 6},
    **{"tenMillions": 7, "hundredMillions": 8, "billions": 9, "trillions": 12},
}


class ChartAxis(NamedTuple):
    title: str = ""
    unit: str = ""
    power: int = 0
    """Its title speaks of the values divided by this power of ten."""
    code: str = ""
    """Its own number format, where that gives the values a unit or another scale."""


class ChartSeries(NamedTuple):
    name: str
    across: ChartAxis
    up: ChartAxis
    labels: Points
    values: Points
    sizes: Points
    is_signed: bool = False
    """Its falling steps got their minus from the drawing, and have none in the cells."""

    @property
    def heading(self) -> str:
        if not self.name or self.name.casefold() in self.up.title.casefold():
            return self.up.title or self.name
        return f"{self.name} ({self.up.unit})" if self.up.unit and self.up.unit not in self.name else self.name


def axis_of(axis: Element) -> ChartAxis:
    title = tidy_cell(title_of(axis) or text_of(find(axis, "dispUnits/dispUnitsLbl/tx/rich")))
    bracketed = BRACKETED.search(title)
    is_a_unit = len(title) <= 3 or (len(title) <= 20 and read_heading(f"({title})").is_known)
    unit = bracketed[1] or bracketed[2] if bracketed else title if is_a_unit else ""
    code = own_format(axis)
    section = sections_of(code)[0]
    is_scaled = section.is_time or bool((section.prefix + section.suffix).strip() or (section.thousands and title))
    power = _DISPLAY_POWERS.get(attribute(find(axis, "dispUnits/builtInUnit")), 0) if title else 0
    return ChartAxis(title, unit, power, code if is_scaled else "")


def own_format(owner: Element | None) -> str:
    """The number format of an axis or of labels, unless they take that of the cells."""
    own = find(owner, "numFmt")
    return "" if attribute(own, "sourceLinked") in ("1", "true") else attribute(own, "formatCode")


def title_of(owner: Element | None) -> str:
    return text_of(find(owner, "title/tx/rich")) or " ".join(v.text or "" for v in find_all(owner, "title/tx//v"))


def labels_of(categories: Element | None, axis: ChartAxis) -> Points:
    return joined_levels(
        [points_of(level, ChartAxis()) for level in find_all(categories, "*/*/lvl")] or [points_of(categories, axis)]
    )


def joined_levels(levels: list[Points]) -> Points:
    """A name in an outer level, such as a year, stands only at the first of its categories."""
    inner, *outer = levels
    for level in outer:
        name = ""
        for at in sorted(inner.keys() | level.keys()):
            name = level.get(at) or name
            inner[at] = f"{name} {inner.get(at, '')}".strip()
    return inner


def points_of(values: Element | None, axis: ChartAxis, label_code: str = "") -> Points:
    is_numeric = find(values, ".//numCache") is not None or find(values, "numLit") is not None
    cache_code = next((code.text or "" for code in find_all(values, ".//formatCode")), "")
    points: Points = {}
    for point in find_all(values, ".//pt"):
        text = point.findtext("{*}v") or ""
        if is_numeric:
            text = shown_value(text, label_code or point.get("formatCode") or cache_code, axis)
        points[integer(point, "idx")] = text
    return points


def shown_value(stored: str, code: str, axis: ChartAxis) -> str:
    if not NUMBER.fullmatch(stored):
        return "" if stored.startswith("#") else stored
    if axis.power:
        return format_number(f"{Decimal(stored).scaleb(-axis.power):f}", "")
    own = sections_of(code)[0]
    if not axis.code or own.thousands or own.is_time or (own.prefix + own.suffix).strip():
        return format_number(stored, code)
    scaled = format_number(stored, axis.code)
    # An axis is rounded far more than its values are.
    return scaled if sections_of(axis.code)[0].is_time else exact(getattr(scaled, "value", scaled))
