"""A chart as the table of its saved values, with the units that only its axes give."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from draftdeck.deck.chart_traits import FIRST_HELPER_INDEX
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.format_codes import sections_of
from draftdeck.making.sources.office.number_formats import format_number
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.shape_text import text_of
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, name_of
from draftdeck.making.sources.tables.cells import Grid, exact, tidy_cell
from draftdeck.messages import Notice
from draftdeck.text import read_heading

type _Points = dict[int, str]

_BRACKETED = re.compile(r"[(（\[](?:単位[:：] ?)?([^()（）]{1,20})[)）\]]$|単位[:：] ?(.{1,20})$")
_NUMBER = re.compile(r"-?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,3})?")
_DISPLAY_POWERS = {
    **{"hundreds": 2, "thousands": 3, "tenThousands": 4, "hundredThousands": 5, "millions": 6},
    **{"tenMillions": 7, "hundredMillions": 8, "billions": 9, "trillions": 12},
}


class _Axis(NamedTuple):
    title: str = ""
    unit: str = ""
    power: int = 0
    """Its title speaks of the values divided by this power of ten."""
    code: str = ""
    """Its own number format, where that gives the values a unit or another scale."""


class _Series(NamedTuple):
    name: str
    across: _Axis
    up: _Axis
    labels: _Points
    values: _Points
    sizes: _Points

    @property
    def heading(self) -> str:
        if not self.name or self.name.casefold() in self.up.title.casefold():
            return self.up.title or self.name
        return f"{self.name} ({self.up.unit})" if self.up.unit and self.up.unit not in self.name else self.name


def collect_chart(part: OfficePart, collector: Collector, sheets: frozenset[str]) -> None:
    """A chart of the cells of `sheets`, which have been read, adds only the units that it gives them."""
    series = list(_all_series(find(part.xml, "chart/plotArea"), collector))
    boxes = part.related("chartUserShapes")
    words = [_title(find(part.xml, "chart")), *map(text_of, find_all(boxes.xml if boxes else None, ".//txBody"))]
    words += [each.up.title for each in series if each.up.title not in each.heading]
    caption = " ".join(dict.fromkeys(filter(None, map(tidy_cell, words))))
    sources = {(formula.text or "").rpartition("!")[0].strip("('") for formula in find_all(part.xml, ".//f")}
    if sources and sources <= sheets:
        units = [axis.title for each in series for axis in (each.across, each.up) if axis.unit]
        names = {each.name for each in series}
        if units or _BRACKETED.search(caption) or any(each.up.title not in ("", *names) for each in series):
            headings = [each.heading for each in series if each.up.title]
            own = [unit for unit in units if unit not in " ".join([caption, *headings])]
            collector.literal(" / ".join(dict.fromkeys(filter(None, [caption, *headings, *own]))))
    elif not any(each.values for each in series):
        collector.warn(Notice("a chart without saved values was left out. Add its figures as a table."))
    else:
        collector.check_cells(sum(len(each.values) for each in series))
        collector.records(_table([each for each in series if each.values], collector), caption)


def _table(series: list[_Series], collector: Collector) -> Grid:
    """One column for each series where they share their categories, and otherwise one row for each point."""
    labels: _Points = {}
    for each in series:
        labels = each.labels | labels
    first = series[0]
    if all(each.labels.items() <= labels.items() and not each.sizes for each in series):
        indexes = sorted(set(labels).union(*(each.values for each in series)))
        collector.check_cells(len(indexes) * len(series))
        rows = [[labels.get(at, str(at + 1)), *(each.values.get(at, "") for each in series)] for at in indexes]
        return [[first.across.title, *(each.heading for each in series)], *rows]
    has_one_axis, width = len({each.up for each in series}) == 1, 4 if first.sizes else 3
    header = ["", first.across.title or "x", (has_one_axis and first.up.title) or "y", "size"]
    rows = [
        [each.name if has_one_axis else each.heading, each.labels.get(at, str(at + 1)), value, each.sizes.get(at, "")]
        for each in series
        for at, value in each.values.items()
    ]
    return [row[:width] for row in (header, *rows)]


def _all_series(area: Element | None, collector: Collector) -> Iterator[_Series]:
    axes = {attribute(find(axis, "axId")): _axis(axis) for axis in find_all(area, "*") if name_of(axis).endswith("Ax")}
    # A waterfall's steps stand on invisible bars. Its lines and its other invisible bars only join and label them.
    invisible = {series for series in find_all(area, "barChart/ser") if _is_invisible(series)}
    is_waterfall = any(attribute(find(series, "dLbls/showVal")) not in ("1", "true") for series in invisible)
    computed = {one for one in find_all(area, "*/ser") if integer(find(one, "idx"), "val") >= FIRST_HELPER_INDEX}
    for plot in find_all(area, "*"):
        across, up, *_ = [*(axes.get(attribute(axis), _Axis()) for axis in find_all(plot, "axId")), _Axis(), _Axis()]
        for series in find_all(plot, "ser"):
            collector.pause()
            is_scaffolding = is_waterfall and (series in invisible or name_of(plot) == "lineChart")
            if series in computed or (is_scaffolding and not computed):
                continue
            code = _own_format(find(series, "dLbls")) or _own_format(find(plot, "dLbls"))
            yield _Series(
                " ".join(name.text or "" for name in find_all(series, "tx//v")),
                across,
                up,
                labels=_labels(find(series, "cat"), across) | _points(find(series, "xVal"), across),
                values=_points(find(series, "val"), up, code) | _points(find(series, "yVal"), up, code),
                sizes=_points(find(series, "bubbleSize"), _Axis()),
            )


def _is_invisible(series: Element) -> bool:
    is_drawn = any(find(series, path) is not None for path in ("spPr/ln/solidFill", "dPt/spPr/solidFill"))
    return find(series, "spPr/noFill") is not None and not is_drawn


def _axis(axis: Element) -> _Axis:
    title = tidy_cell(_title(axis) or text_of(find(axis, "dispUnits/dispUnitsLbl/tx/rich")))
    bracketed = _BRACKETED.search(title)
    is_a_unit = len(title) <= 3 or (len(title) <= 20 and read_heading(f"({title})").is_known)
    unit = bracketed[1] or bracketed[2] if bracketed else title if is_a_unit else ""
    code = _own_format(axis)
    section = sections_of(code)[0]
    is_scaled = section.is_time or bool((section.prefix + section.suffix).strip() or (section.thousands and title))
    power = _DISPLAY_POWERS.get(attribute(find(axis, "dispUnits/builtInUnit")), 0) if title else 0
    return _Axis(title, unit, power, code if is_scaled else "")


def _own_format(owner: Element | None) -> str:
    """The number format of an axis or of labels, unless they take that of the cells."""
    own = find(owner, "numFmt")
    return "" if attribute(own, "sourceLinked") in ("1", "true") else attribute(own, "formatCode")


def _title(owner: Element | None) -> str:
    return text_of(find(owner, "title/tx/rich")) or " ".join(v.text or "" for v in find_all(owner, "title/tx//v"))


def _labels(categories: Element | None, axis: _Axis) -> _Points:
    """A name in an outer level, such as a year, stands only at the first of its categories."""
    inner, *outer = [_points(level, _Axis()) for level in find_all(categories, "*/*/lvl")] or [
        _points(categories, axis)
    ]
    for level in outer:
        name = ""
        for at in sorted(inner.keys() | level.keys()):
            name = level.get(at) or name
            inner[at] = f"{name} {inner.get(at, '')}".strip()
    return inner


def _points(values: Element | None, axis: _Axis, label_code: str = "") -> _Points:
    is_numeric = find(values, ".//numCache") is not None or find(values, "numLit") is not None
    cache_code = next((code.text or "" for code in find_all(values, ".//formatCode")), "")
    points: _Points = {}
    for point in find_all(values, ".//pt"):
        text = point.findtext("{*}v") or ""
        if is_numeric:
            text = _shown(text, label_code or point.get("formatCode") or cache_code, axis)
        points[integer(point, "idx")] = text
    return points


def _shown(stored: str, code: str, axis: _Axis) -> str:
    if not _NUMBER.fullmatch(stored):
        return "" if stored.startswith("#") else stored
    if axis.power:
        return format_number(f"{Decimal(stored).scaleb(-axis.power):f}", "")
    own = sections_of(code)[0]
    if not axis.code or own.thousands or own.is_time or (own.prefix + own.suffix).strip():
        return format_number(stored, code)
    scaled = format_number(stored, axis.code)
    # An axis is rounded far more than its values are.
    return scaled if sections_of(axis.code)[0].is_time else exact(getattr(scaled, "value", scaled))
