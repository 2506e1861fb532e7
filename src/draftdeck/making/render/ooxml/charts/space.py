"""Writes a plot as a chart part."""

from collections import Counter
from collections.abc import Sequence
from typing import assert_never

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.ooxml.charts import axes, markup
from draftdeck.making.render.ooxml.charts.markup import NO_LINE, element, fill, line, look, values
from draftdeck.making.render.plot import HOLE_PERCENT, Plot, Tag, Trace
from draftdeck.making.render.style import Style

_BASE = "http://schemas.openxmlformats.org"
_NAMESPACES = (
    f'xmlns:c="{_BASE}/drawingml/2006/chart" xmlns:a="{_BASE}/drawingml/2006/main" '
    f'xmlns:r="{_BASE}/officeDocument/2006/relationships"'
)
_MOST_MARKERS = 24


def chart_space(plot: Plot, traces: Sequence[Trace], style: Style) -> bytes:
    """The traces are the workbook's columns after the first, with bars before lines."""
    return _Writer(plot, traces, style).chart_space().encode()


class _Writer:
    def __init__(self, plot: Plot, traces: Sequence[Trace], style: Style) -> None:
        self.plot = plot
        self.traces = traces
        self.style = style
        self.is_stacked = plot.traits.is_stacked or plot.traits.drawing is Drawing.WATERFALL

    def chart_space(self) -> str:
        plot, style = self.plot, self.style
        title = ""
        if plot.title:
            corner = markup.placed(plot.frame, plot.frame, is_sized=False)
            title = markup.title(plot.title.spans[0].text, plot.title.size, style, corner)
        body = self._body()
        return (
            f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<c:chartSpace {_NAMESPACES}>'
            f"{values(date1904=False, roundedCorners=False)}<c:chart>{title}{values(autoTitleDeleted=not title)}"
            f"<c:plotArea>{markup.placed(plot.inner, plot.frame, 'inner')}{body}{look()}</c:plotArea>{self._legend()}"
            f"{values(plotVisOnly=True, dispBlanksAs='gap')}</c:chart>{look()}"
            f"{markup.text_look(plot.size, style.text, style)}"
            f'<c:externalData r:id="rId1">{values(autoUpdate=False)}</c:externalData></c:chartSpace>'
        )

    def _body(self) -> str:
        match drawing := self.plot.traits.drawing:
            case Drawing.SLICES:
                return self._shares()
            case Drawing.DOTS:
                return self._scatter()
            case Drawing.BARS | Drawing.LINES | Drawing.AREAS | Drawing.WATERFALL | Drawing.BARS_AND_LINE:
                return self._categories()
            case _:
                assert_never(drawing)

    def _legend(self) -> str:
        plot = self.plot
        if not plot.legend:
            return ""
        side = "t" if plot.legend.bottom <= plot.inner.y else "r" if plot.legend.x >= plot.inner.right else "b"
        helpers = (index for index, trace in enumerate(self.traces) if trace.is_helper)
        return element(
            "legend",
            values(legendPos=side),
            *(element("legendEntry", values(idx=index, delete=True)) for index in helpers),
            markup.placed(plot.legend, plot.frame),
            values(overlay=False),
            markup.text_look(plot.size, self.style.text, self.style),
        )

    def _opening(self, index: int, name: str, column: int, row: int = 1) -> str:
        return f"<c:ser>{values(idx=index, order=index)}{markup.texts('tx', [name], column, row)}"

    def _data(self, index: int) -> str:
        categories = markup.texts("cat", self.plot.data.categories, 0, 2)
        return categories + markup.figures("val", self.traces[index].series, index + 1)

    def _label(self, trace: Trace, tag: Tag) -> str:
        separator = "\n" if "category" in tag.shows else ": " if trace.form == "bars" else " "
        return "".join(
            (
                markup.number_format(tag.number_format or trace.series.number_format),
                look(),
                markup.text_look(self.plot.size, tag.colour, self.style, ' wrap="none"', tag.is_bold),
                values(dLblPos=tag.side or None, showLegendKey=False, showVal="value" in tag.shows),
                values(showCatName="category" in tag.shows, showSerName="series" in tag.shows, showPercent=False),
                values(showBubbleSize=False),
                element("separator", separator) if len(tag.shows) > 1 else "",
            )
        )

    def _labels(self, trace: Trace, ending: str = "") -> str:
        """What most points have is the series' setting, so that a point added later has it too."""
        if not trace.tags:
            return ""
        tags = {index: trace.tags.get(index) for index, value in enumerate(trace.series.values) if value is not None}
        usual = Counter(tags.values()).most_common(1)[0][0]
        own = (
            element("dLbl", values(idx=index), self._label(trace, tag) if tag else values(delete=True))
            for index, tag in tags.items()
            if tag != usual
        )
        return element("dLbls", *own, self._label(trace, usual or Tag("", self.style.text, shows=())), ending)

    def _marker(self, colour: Colour | None, size: float) -> str:
        if colour is None:
            return element("marker", values(symbol="none"))
        points = max(2, min(72, round(size * self.style.scale)))
        return element("marker", values(symbol="circle", size=points), look(fill(colour)))

    def _categories(self) -> str:
        plot, charts = self.plot, []
        series = dict.fromkeys(("bars", "area", "line"), "")
        for index, trace in enumerate(self.traces):
            write = {"bars": self._bars, "line": self._line, "area": self._area}[trace.form]
            series[trace.form] += f"{self._opening(index, trace.series.name, index + 1)}{write(index, trace)}</c:ser>"
        if series["bars"]:
            grouping = "stacked" if self.is_stacked else "clustered"
            head = values(barDir="bar" if plot.traits.is_lying else "col", grouping=grouping, varyColors=False)
            tail = values(gapWidth=round(plot.gap * 100), overlap=100 if self.is_stacked else 0)
            charts.append(element("barChart", head, series["bars"], tail, axes.IDS))
        head = values(grouping="standard", varyColors=False)
        if series["area"]:
            charts.append(element("areaChart", head, series["area"], axes.IDS))
        if series["line"]:
            ids = axes.SECOND_IDS if plot.line_scale else axes.IDS
            charts.append(element("lineChart", head, series["line"], values(marker=True), ids))
        return "".join(charts) + axes.of(plot, self.style)

    def _bars(self, index: int, trace: Trace) -> str:
        outline = line(trace.outline, 0.75) if trace.outline else NO_LINE
        points = "".join(
            element("dPt", values(idx=point, invertIfNegative=False, bubble3D=False), look(fill(colour), outline))
            for point, colour in trace.points.items()
        )
        own = look(fill(trace.colour), outline) if trace.colour else look()
        return f"{own}{values(invertIfNegative=False)}{points}{self._labels(trace)}{self._data(index)}"

    def _line(self, index: int, trace: Trace) -> str:
        width = 0.75 if trace.is_helper else 2.5 * self.style.scale
        stroke = look("", line(trace.colour, width) if trace.colour else NO_LINE)
        is_sparse = len(trace.series.values) <= _MOST_MARKERS or None in trace.series.values
        marker = self._marker(trace.colour if is_sparse and not trace.is_helper else None, 7)
        points = "".join(
            element("dPt", values(idx=point), self._marker(colour, 11), values(bubble3D=False))
            for point, colour in trace.points.items()
        )
        return f"{stroke}{marker}{points}{self._labels(trace)}{self._data(index)}{values(smooth=False)}"

    def _area(self, index: int, trace: Trace) -> str:
        """Areas overlap, so each lets those behind it show."""
        assert trace.colour, "no area is a helper"
        return look(fill(trace.colour, 0.8 if len(self.traces) == 1 else 0.55)) + self._data(index)

    def _shares(self) -> str:
        (trace,) = self.traces
        slices = "".join(
            element(
                "dPt",
                values(idx=index, bubble3D=False),
                look(fill(colour), line(trace.outline, 1.5) if trace.outline else NO_LINE),
            )
            for index, colour in trace.points.items()
        )
        return element(
            "doughnutChart" if self.plot.traits.has_hole else "pieChart",
            values(varyColors=True),
            f"{self._opening(0, trace.series.name, 1)}{slices}",
            self._labels(trace, ending=values(showLeaderLines=False)),
            f"{self._data(0)}</c:ser>",
            values(firstSliceAng=0, holeSize=HOLE_PERCENT if self.plot.traits.has_hole else None),
        )

    def _scatter(self) -> str:
        """A named point is a series of its own, so that its label follows the name in the workbook."""
        plot, (x, *ys) = self.plot, self.traces
        parts: list[tuple[str, int, str, int | None]] = []
        if plot.names_in_labels:
            for order, (row, tag) in enumerate(ys[0].tags.items()):
                label = element("dLbls", self._label(ys[0], tag))
                parts.append((self._opening(order, plot.data.categories[row], 0, row + 2), 0, label, row))
        else:
            parts = [(self._opening(index, y.series.name, index + 2), index, "", None) for index, y in enumerate(ys)]
        size = 10 if len(x.series.values) <= 50 else 5
        series = []
        for opening, index, label, only in parts:
            y = ys[index]
            marker = self._marker(y.colour if only is None else y.points.get(only, y.colour), size)
            points = [
                element("dPt", values(idx=point), self._marker(colour, size))
                for point, colour in y.points.items()
                if only is None
            ]
            figures = markup.figures("xVal", x.series, 1, only) + markup.figures("yVal", y.series, index + 2, only)
            series += [opening, look(""), marker, *points, label, figures, values(smooth=False), "</c:ser>"]
        head = values(scatterStyle="lineMarker", varyColors=False)
        return element("scatterChart", head, *series, axes.IDS) + axes.of(plot, self.style)
