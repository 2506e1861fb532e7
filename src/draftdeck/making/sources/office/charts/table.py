"""A chart as the table of its saved values, with the units that only its axes give."""

from collections.abc import Iterator

from draftdeck.deck.chart_traits import FIRST_HELPER_INDEX
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.charts.newer_kinds import newer_series
from draftdeck.making.sources.office.charts.series import (
    BRACKETED,
    ChartAxis,
    ChartSeries,
    Points,
    axis_of,
    labels_of,
    own_format,
    points_of,
    title_of,
)
from draftdeck.making.sources.office.charts.waterfalls import is_invisible, step_signs, with_signs
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.shape_text import text_of
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, name_of
from draftdeck.making.sources.tables.cells import Grid, tidy_cell
from draftdeck.messages import Notice


def collect_chart(part: OfficePart, collector: Collector, sheets: frozenset[str]) -> None:
    """A chart of the cells of `sheets`, which have been read, adds only the units that it gives them."""
    area = find(part.xml, "chart/plotArea")
    series = [*_all_series(area, collector), *newer_series(part.xml, collector)]
    boxes = part.related("chartUserShapes")
    words = [title_of(find(part.xml, "chart")), *map(text_of, find_all(boxes.xml if boxes else None, ".//txBody"))]
    words += [each.up.title for each in series if each.up.title not in each.heading]
    words += _targets(area)
    caption = " ".join(dict.fromkeys(filter(None, map(tidy_cell, words))))
    sources = {(formula.text or "").rpartition("!")[0].strip("('") for formula in find_all(part.xml, ".//f")}
    # The newer kinds name the cells of a sheet only by way of hidden names.
    is_of_cells = sources <= sheets or (bool(sheets) and not any(each.values for each in series) and sources == {""})
    if sources and is_of_cells and not any(each.is_signed for each in series):
        units = [axis.title for each in series for axis in (each.across, each.up) if axis.unit]
        names = {each.name for each in series}
        if units or BRACKETED.search(caption) or any(each.up.title not in ("", *names) for each in series):
            headings = [each.heading for each in series if each.up.title]
            own = [unit for unit in units if unit not in " ".join([caption, *headings])]
            collector.literal(" / ".join(dict.fromkeys(filter(None, [caption, *headings, *own]))))
    elif not any(each.values for each in series):
        collector.warn(Notice("a chart without saved values was left out. Add its figures as a table."))
    else:
        collector.check_cells(sum(len(each.values) for each in series))
        collector.records(_table([each for each in series if each.values], collector), caption)


def _table(series: list[ChartSeries], collector: Collector) -> Grid:
    """One column for each series where they share their categories, and otherwise one row for each point."""
    labels: Points = {}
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


def _is_computed(series: Element) -> bool:
    return integer(find(series, "idx"), "val") >= FIRST_HELPER_INDEX


def _targets(area: Element | None) -> Iterator[str]:
    """Of the series that our renderer adds, only a target holds a figure that someone typed. Its label shows both."""
    for series in filter(_is_computed, find_all(area, "*/ser")):
        for label in find_all(series, "dLbls/dLbl"):
            if all(attribute(find(label, shown)) == "1" for shown in ("showSerName", "showVal")):
                figure = next(iter(points_of(find(series, "val"), ChartAxis(), own_format(label)).values()), "")
                yield f"{series.findtext('{*}tx//{*}v', '')} {figure}"


def _all_series(area: Element | None, collector: Collector) -> Iterator[ChartSeries]:
    axes = {
        attribute(find(axis, "axId")): axis_of(axis) for axis in find_all(area, "*") if name_of(axis).endswith("Ax")
    }
    # A waterfall's steps stand on invisible bars. Its lines and its other invisible bars only join and label them.
    invisible = {series for series in find_all(area, "barChart/ser") if is_invisible(series)}
    signs = step_signs(area, invisible, collector)
    is_waterfall = bool(signs) or any(
        attribute(find(series, "dLbls/showVal")) not in ("1", "true") for series in invisible
    )
    computed = set(filter(_is_computed, find_all(area, "*/ser")))
    for plot in find_all(area, "*"):
        across, up, *_ = [
            *(axes.get(attribute(axis), ChartAxis()) for axis in find_all(plot, "axId")),
            ChartAxis(),
            ChartAxis(),
        ]
        for series in find_all(plot, "ser"):
            collector.pause()
            is_scaffolding = is_waterfall and (series in invisible or name_of(plot) == "lineChart")
            if series in computed or (is_scaffolding and not computed):
                continue
            code = own_format(find(series, "dLbls")) or own_format(find(plot, "dLbls"))
            values = points_of(find(series, "val"), up, code) | points_of(find(series, "yVal"), up, code)
            signed = (
                with_signs(series, values, signs, up, code) if name_of(plot) == "barChart" and not computed else values
            )
            yield ChartSeries(
                " ".join(name.text or "" for name in find_all(series, "tx//v")),
                across,
                up,
                labels=labels_of(find(series, "cat"), across) | points_of(find(series, "xVal"), across),
                values=signed,
                sizes=points_of(find(series, "bubbleSize"), ChartAxis()),
                is_signed=signed != values,
            )
