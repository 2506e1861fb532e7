"""Gives the steps of a waterfall that is made of stacked bars their signs."""

from itertools import takewhile

from draftdeck.deck.chart_traits import FIRST_HELPER_INDEX
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.charts.series import (
    NUMBER,
    ChartAxis,
    Points,
    shown_value,
)
from draftdeck.making.sources.office.charts.steps import waterfall_steps
from draftdeck.making.sources.office.colours import Theme, fill_in
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer
from draftdeck.making.sources.tables.cells import exact
from draftdeck.making.sources.unseen import ANY_COLOUR, is_lost
from draftdeck.messages import Notice
from draftdeck.text import read_quantity


def step_signs(area: Element | None, invisible: set[Element], collector: Collector) -> dict[int, int]:
    """Of a waterfall's steps, or 0 where that is not sure. A white base joins the invisible ones if it is one."""
    for plot in find_all(area, "barChart"):
        stack = list(find_all(plot, "ser"))
        if attribute(find(plot, "grouping")) != "stacked" or any(
            integer(find(one, "idx")) >= FIRST_HELPER_INDEX for one in stack
        ):
            continue
        bases = list(takewhile(lambda series: series in invisible or _is_white(series), stack))
        # One series may be both the totals and, where its points are unpainted, the base.
        mixed = _unpainted_points(stack[0]) if stack and not bases else set()
        bars = [_heights(series) for series in stack[len(bases) :] if series not in invisible]
        lifts = [_heights(series) for series in bases]
        if mixed and bars:
            lifts = [{at: bars[0].pop(at) for at in mixed & bars[0].keys()}]
        collector.pause()
        if lifts and (steps := waterfall_steps(lifts, bars)):
            invisible.update(bases)
            if steps.unsure:
                collector.warn(
                    Notice(
                        "some steps of a waterfall chart do not join up, and were left out. Add its figures as a table."
                    )
                )
            return steps.signs | dict.fromkeys(steps.unsure, 0)
    return {}


def with_signs(series: Element, values: Points, signs: dict[int, int], axis: ChartAxis, code: str) -> Points:
    if not signs:
        return values
    heights, unpainted = _heights(series), _unpainted_points(series)
    code = code or next((own.text or "" for own in find_all(series, "val//formatCode")), "")
    signed = {at: shown for at, shown in values.items() if at not in unpainted and signs.get(at) != 0}
    for at in signed.keys() & signs.keys():
        if heights.get(at, 0) * signs[at] < 0:
            # A label's format may show the minus that the number lacks.
            has_minus = signs[at] < 0 and (typed := read_quantity(signed[at])) is not None and typed.value < 0
            value = shown_value(f"{-heights[at]:.15g}", "" if has_minus else code, axis)
            signed[at] = exact(signed[at], getattr(value, "value", value)) if has_minus else value
    return signed


def is_invisible(series: Element) -> bool:
    return _is_clear(series) and find(series, "dPt/spPr/solidFill") is None


def _heights(series: Element) -> dict[int, float]:
    stored = {integer(point, "idx"): point.findtext("{*}v") or "" for point in find_all(series, "val//pt")}
    return {at: float(text) for at, text in stored.items() if NUMBER.fullmatch(text)}


def _unpainted_points(series: Element) -> set[int]:
    """Those that are clear, whether the series is and they are no exception, or they are the exceptions."""
    own = {
        integer(find(point, "idx")): _is_clear(point)
        for point in find_all(series, "dPt")
        if fill_in(find(point, "spPr")) is not None
    }
    return {at for at in _heights(series) if own.get(at, _is_clear(series))}


def _is_clear(owner: Element) -> bool:
    fill = fill_in(find(owner, "spPr"))
    return fill is not None and is_lost(Theme().fill(fill), ANY_COLOUR) and find(owner, "spPr/ln/solidFill") is None


def _is_white(series: Element) -> bool:
    colour = find(series, "spPr/solidFill/*")
    return colour is not None and attribute(colour).upper() in ("BG1", "FFFFFF") and not len(colour)
