"""The kinds of chart that have markup of their own."""

from collections.abc import Iterator

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.charts.series import (
    ChartAxis,
    ChartSeries,
    Points,
    axis_of,
    joined_levels,
    own_format,
    shown_value,
)
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_set, name_of


def newer_series(space: Element, collector: Collector) -> Iterator[ChartSeries]:
    """Of a funnel, waterfall, treemap or another kind that came with Office 2016."""
    sets = {data.get("id"): data for data in find_all(space, "chartData/data")}
    axes = {find(axis, "valScaling") is not None: axis_of(axis) for axis in find_all(space, "chart/plotArea/axis")}
    up = axes.get(True, ChartAxis())
    for series in find_all(space, "chart/plotArea/plotAreaRegion/series"):
        collector.pause()
        data = sets.get(attribute(find(series, "dataId")))
        if data is not None and not is_set(series, "hidden"):
            dimensions = [each for each in data if name_of(each) in ("strDim", "numDim")]
            levels = [
                _level(level, ChartAxis())
                for each in dimensions
                if each.get("type") == "cat"
                for level in find_all(each, "lvl")
            ]
            figures = next((each for each in find_all(data, "numDim") if each.get("type") != "cat"), None)
            values = _level(find(figures, "lvl"), up, own_format(find(series, "dataLabels")))
            name = " ".join(name.text or "" for name in find_all(series, "tx//v"))
            yield ChartSeries(name, axes.get(False, ChartAxis()), up, joined_levels(levels or [{}]), values, {})


def _level(level: Element | None, axis: ChartAxis, code: str = "") -> Points:
    code = code or attribute(level, "formatCode")
    is_numeric = level is not None and next(level.iterancestors("{*}numDim"), None) is not None
    texts = {integer(point, "idx"): point.text or "" for point in find_all(level, "pt")}
    return {at: shown_value(text, code, axis) for at, text in texts.items()} if is_numeric else texts
