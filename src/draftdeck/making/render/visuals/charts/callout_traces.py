"""Targets, events and brackets as further series, whose cells are formulas over the chart's own figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import Callout, CrowdedError, Plot, Series, Tag, Trace, literal
from draftdeck.making.render.sheet import Sheet, quoted
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style

# All in ems: what a figure over its bar takes, the shortest leg of a bracket, and one callout above another.
_FIGURE, _LEG, _TIER = 1.7, 0.8, 2.0
# A formula names each stack that it clears, and its length is limited.
_MOST_STACKS = 40
# Past the longest bar, PowerPoint leaves this much of an axis free, and LibreOffice less.
_AUTOMATIC_MARGIN = 0.06


class Overhead(NamedTuple):
    """A callout above the plot, which must clear these categories and so many other callouts."""

    callout: Callout
    cleared: range
    tier: int


def overheads(plot: Plot, style: Style) -> list[Overhead]:
    """The narrow ones lowest. Raises `CrowdedError` if a label is too long."""
    count = len(plot.data.categories)
    placed: list[tuple[Overhead, float, float]] = []
    above = (callout for callout in plot.data.callouts if callout.kind != "target")
    for callout in sorted(above, key=lambda one: abs(one.end - one.start)):
        width = callout_width(callout, plot.size, style) + plot.size
        if width > 0.8 * plot.frame.width:
            raise CrowdedError
        half = width / 2 / (plot.inner.width / count)
        # A label at the edge is pushed inwards.
        middle = min(max((callout.start + callout.end) / 2, half - 0.5), count - 0.5 - half)
        left, right = min(callout.start, callout.end, middle - half), max(callout.start, callout.end, middle + half)
        below = [other for other, start, end in placed if start <= right and left <= end]
        rows = [max(0, round(left)), min(count - 1, round(right)), *(row for one in below for row in one.cleared)]
        if plot.traits.is_stacked and max(rows) - min(rows) > _MOST_STACKS:
            raise CrowdedError
        tier = max((other.tier + 1 for other in below), default=0)
        placed.append((Overhead(callout, range(min(rows), max(rows) + 1), tier), left, right))
    return [overhead for overhead, *_ in placed]


def headroom(plot: Plot, style: Style) -> float:
    """How far the highest callout's line stands above the highest figure, in points."""
    return max(((_rise(one.tier) + 0.2) * plot.size for one in overheads(plot, style)), default=0)


def callout_width(callout: Callout, size: float, style: Style) -> float:
    return style.width(literal(callout.text, size, bold=True))


def overhead_traces(plot: Plot, sheet: Sheet, levels: Series | None, style: Style) -> Iterator[Trace]:
    """`levels` are those that a waterfall reaches."""
    for callout, cleared, tier in overheads(plot, style):
        yield _Overhead(plot, sheet, levels, style, callout).trace(cleared, tier)


def target_trace(callout: Callout, plot: Plot, sheet: Sheet, shift: tuple[float, float], style: Style) -> Trace:
    """Its first cell holds the figure. A trend line takes it on to the plot's edges, past the outer bars."""
    assert callout.figure
    count, is_lying = len(plot.data.categories), plot.traits.is_lying
    repeated = dict.fromkeys(range(1, count), sheet.next_cell(0))
    own = replace(callout.figure, name=callout.label, values=callout.figure.values * count, formulas=repeated)
    series = sheet.add(callout.typed or replace(own, is_computed=True))
    tag = Tag("outEnd" if is_lying else "r", style.text, True, ("series", "value"), own.number_format, shift)
    tag = tag._replace(is_stacked=plot.is_target_stacked)
    if series.name != callout.label:  # its heading has a unit, which the figure would repeat
        named = replace(own, prefix=callout.label.replace('"', "") + " " + own.prefix)
        tag = tag._replace(shows=("value",), number_format=named.number_format)
    return Trace(
        series,
        "bars" if is_lying else "line",
        style.text,
        tags={0 if is_lying else count - 1: tag},
        is_helper=True,
        stroke="dashed" if plot.traits.drawing in (Drawing.LINES, Drawing.AREAS) else "trend",
        is_on_second_axis=plot.is_on_line_scale(callout),
    )


def with_bracket_beside(plot: Plot, callout: Callout) -> Plot:
    """No line can lie beside lying bars, so their bracket is a shape. It stands at the end of the plot."""
    inner, width = plot.inner, 0.5 * plot.size
    top, bottom = (inner.y + row * plot.slot for row in (callout.start + 0.15, callout.end + 0.85))
    return replace(plot, bracket=Box(inner.right - _AUTOMATIC_MARGIN * inner.width - width, top, width, bottom - top))


def bracket_room(plot: Plot) -> float:
    """The share of a lying plot's width that the bars and their figures must leave."""
    return _AUTOMATIC_MARGIN + plot.size / plot.inner.width


def bracket_label_trace(callout: Callout, plot: Plot, sheet: Sheet, style: Style) -> Trace:
    """An unseen bar that always ends past the others, so that they stay clear of the bracket when they are edited."""
    assert plot.scale
    (series,), low, middle = plot.data.series, plot.scale.low, (callout.start + callout.end) // 2
    floor = max([0, *plot.targets()])
    longest, cells = max(floor, *series.present), sheet.cells(series, series, 0, len(series.values) - 1)
    factor = round(1 / max(0.25, plot.scale.share(longest)), 3)
    end = Series(
        callout.text,
        tuple(round(low + (longest - low) * factor, 9) if row == middle else None for row in range(len(series.values))),
        is_computed=True,
        formulas={middle: f"{low:.12g}+(MAX({floor:.12g},{cells})-({low:.12g}))*{factor}"},
        name_formula=_name_formula(callout, sheet),
    )
    shift = (0, plot.slot / 2 if (callout.end - callout.start) % 2 else 0)
    tags = {middle: Tag("outEnd", style.text, True, ("series",), shift=shift)}
    return Trace(sheet.add(end), "bars", None, tags=tags, is_helper=True)


def _rise(tier: int) -> float:
    return _FIGURE + _LEG + tier * _TIER


def _named(sheet: Sheet, names: Sequence[str]) -> list[Series]:
    return [next(series for series in sheet.data.series if series.name == name) for name in names]


def _name_formula(callout: Callout, sheet: Sheet) -> str:
    if not callout.figure:
        return ""
    first, *_, last = _named(sheet, (callout.about[0], callout.about[-1]))
    if callout.kind == "gap":
        figure = f"{sheet.cell(last, callout.end)}-{sheet.cell(first, callout.end)}"
    elif callout.kind == "sum":
        figure = f"SUM({sheet.cells(first, last, callout.start, callout.end)})"
    else:
        figure = "-".join(f"SUM({sheet.cells(first, last, row, row)})" for row in (callout.end, callout.start))
    words = f"{quoted(callout.label + ' ')}&" if callout.label else ""
    return f"{words}TEXT({figure},{quoted(callout.figure.number_format)})"


class _Overhead:
    """A level line above the figures, with error bars for its legs. An event or a gap is a line of one point."""

    def __init__(self, plot: Plot, sheet: Sheet, levels: Series | None, style: Style, callout: Callout) -> None:
        assert plot.scale
        self.plot, self.sheet, self.levels, self.style, self.callout = plot, sheet, levels, style, callout
        self.em = float(f"{plot.size * (plot.scale.high - plot.scale.low) / plot.inner.height:.3g}")

    def trace(self, cleared: range, tier: int) -> Trace:
        callout, sheet = self.callout, self.sheet
        start, end = sorted((callout.start, callout.end))
        height, formula = self._height(cleared, tier)
        formulas = {row: sheet.next_cell(start) for row in range(start + 1, end + 1)} | {start: formula}
        line = self._column(callout.text, dict.fromkeys(formulas, height), formulas)
        line = sheet.add(replace(line, name_formula=_name_formula(callout, sheet)))
        legs = {row: self._leg(line, row, height) for row in (start, end)}
        drops = self._column(
            slide_words(self.style.lang).leg,
            {row: length for row, (length, _) in legs.items()},
            {row: formula for row, (_, formula) in legs.items() if formula},
        )
        shift = (self.plot.slot / 2 if (end - start) % 2 else 0, 0)
        return Trace(
            line,
            "line",
            self.style.text,
            tags={(start + end) // 2: Tag("t", self.style.text, True, ("series",), shift=shift)},
            is_helper=True,
            stroke="dashed" if callout.kind == "event" else "bracket",
            drops=sheet.add(drops),
        )

    def _height(self, cleared: range, tier: int) -> tuple[float, str]:
        plot = self.plot
        assert plot.scale
        if plot.line_scale:  # above the line too, on a scale that is fixed
            height = round(plot.scale.high - (headroom(plot, self.style) / plot.size - _rise(tier)) * self.em, 9)
            return height, repr(height)
        top, cells = self._top(cleared)
        floor, rise = max(0, plot.scale.low, *plot.targets()), round(_rise(tier) * self.em, 9)
        return round(max(top, floor) + rise, 9), f"MAX({floor:.12g},{cells})+{rise:.12g}"

    def _top(self, rows: range) -> tuple[float, str]:
        """The highest figure in these categories, and the cells among which a formula finds it."""
        series = [self.levels] if self.levels else self.plot.data.series[: -1 if self.plot.line_scale else None]
        # A waterfall's bar starts where the one before it ends.
        rows = range(max(0, rows.start - 1), rows.stop) if self.levels and not self._is_total(rows.start) else rows
        if self.plot.traits.is_stacked:
            tops = [sum(max(0, one.values[row] or 0) for one in series) for row in rows]
            parts = ("+".join(f"MAX(0,{self.sheet.cell(one, row)})" for one in series) for row in rows)
            if all(value >= 0 for one in series for value in one.present):
                parts = (f"SUM({self.sheet.cells(series[0], series[-1], row, row)})" for row in rows)
            return max(tops), ",".join(parts)
        values = [value for one in series for row in rows if (value := one.values[row]) is not None]
        return max(values, default=0), self.sheet.cells(series[0], series[-1], rows.start, rows.stop - 1)

    def _is_total(self, row: int) -> bool:
        assert self.levels
        return self.levels.values[row] == self.plot.data.series[0].values[row]

    def _leg(self, line: Series, row: int, height: float) -> tuple[float, str]:
        """Down to the figure over the bar or point. Behind a line's figures, an event's goes on to the axis."""
        plot, own = self.plot, self.sheet.cell(line, row)
        assert plot.scale
        if self.callout.kind == "sum":
            return round(_LEG * self.em, 9), ""
        if self.callout.kind == "event" and plot.traits.drawing in (Drawing.LINES, Drawing.AREAS):
            return round(height - plot.scale.low, 9), f"{own}-({plot.scale.low:.12g})"
        top, cells = self._top(range(row, row + 1))
        gap = round((_FIGURE if plot.labels or self.levels else _LEG) * self.em, 9)
        return round(height - max(0, top) - gap, 9), f"{own}-MAX(0,{cells})-{gap:.12g}"

    def _column(self, name: str, values: dict[int, float], formulas: dict[int, str]) -> Series:
        cells = tuple(map(values.get, range(len(self.plot.data.categories))))
        return Series(name, cells, decimals=self.plot.data.series[0].decimals, formulas=formulas, is_computed=True)
