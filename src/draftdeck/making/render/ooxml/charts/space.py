"""Writes a plot as a chart part."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from draftdeck.deck.chart_traits import FIRST_HELPER_INDEX, Drawing
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.ooxml.charts import axes, markup
from draftdeck.making.render.ooxml.charts.markup import NO_LINE, element, fill, line, look, values
from draftdeck.making.render.plot import HOLE_PERCENT, Plot, Tag, Trace
from draftdeck.making.render.sheet import Sheet
from draftdeck.making.render.style import Style

_BASE = "http://schemas.openxmlformats.org"
_NAMESPACES = (
    f'xmlns:c="{_BASE}/drawingml/2006/chart" xmlns:a="{_BASE}/drawingml/2006/main" '
    f'xmlns:r="{_BASE}/officeDocument/2006/relationships"'
)
_MOST_MARKERS = 24
_FADED = 0.45
# LibreOffice would tie a label that was moved to its point.
_NO_LEADERS = (
    '<c:extLst><c:ext uri="{CE6537A1-D6FC-4f65-9D91-7224C49458BB}" '
    'xmlns:c15="http://schemas.microsoft.com/office/drawing/2012/chart">'
    '<c15:showLeaderLines val="0"/></c:ext></c:extLst>'
)


def chart_space(plot: Plot, traces: Sequence[Trace], sheet: Sheet, style: Style) -> bytes:
    return _Writer(plot, traces, sheet, style).chart_space().encode()


class _Writer:
    def __init__(self, plot: Plot, traces: Sequence[Trace], sheet: Sheet, style: Style) -> None:
        self.plot = plot
        self.traces = traces
        self.sheet = sheet
        self.style = style
        self.is_stacked = plot.traits.is_stacked or plot.traits.drawing is Drawing.WATERFALL

    def chart_space(self) -> str:
        plot, style = self.plot, self.style
        title = ""
        if plot.title:
            corner = markup.placed(plot.frame, plot.frame, is_sized=False)
            title = markup.title(plot.title.spans[0].text, plot.title.size, style, corner)
        body, overlay = self._body(), '<c:userShapes r:id="rId2"/>' if plot.bracket else ""
        return (
            f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<c:chartSpace {_NAMESPACES}>'
            f"{values(date1904=False, roundedCorners=False)}<c:chart>{title}{values(autoTitleDeleted=not title)}"
            f"<c:plotArea>{markup.placed(plot.inner, plot.frame, 'inner')}{body}{look()}</c:plotArea>{self._legend()}"
            f"{values(plotVisOnly=True, dispBlanksAs='gap')}</c:chart>{look()}"
            f"{markup.text_look(plot.size, style.text, style)}"
            f'<c:externalData r:id="rId1">{values(autoUpdate=False)}</c:externalData>{overlay}</c:chartSpace>'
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
        helpers = [index for index, trace in enumerate(self.traces) if trace.is_helper]
        # Trend lines have entries of their own, after all the series.
        helpers += range(len(self.traces), len(self.traces) + sum(trace.stroke == "trend" for trace in self.traces))
        return element(
            "legend",
            values(legendPos=side),
            *(element("legendEntry", values(idx=index, delete=True)) for index in helpers),
            markup.placed(plot.legend, plot.frame),
            values(overlay=False),
            markup.text_look(plot.size, self.style.text, self.style),
        )

    def _opening(self, index: int, name: str, column: int, row: int = 1, is_computed: bool = False) -> str:
        number = FIRST_HELPER_INDEX + index if is_computed else index
        return f"<c:ser>{values(idx=number, order=index)}{markup.texts('tx', [name], column, row)}"

    def _data(self, trace: Trace) -> str:
        categories = markup.texts("cat", self.plot.data.categories, 0, 2)
        return categories + markup.figures("val", trace.series, self.sheet.column_of(trace.series))

    def _label(self, trace: Trace, tag: Tag) -> str:
        separator = "\n" if "category" in tag.shows or tag.is_stacked else " "
        return "".join(
            (
                markup.shifted(tag.shift, self.plot.frame),
                markup.number_format(tag.number_format or trace.series.number_format),
                look(fill(tag.backing)) if tag.backing else look(),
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
        series = trace.series
        tags = {index: trace.tags.get(index) for index, value in enumerate(series.values) if value is not None}
        for index, decimals in series.fewer_decimals.items():
            if (tag := tags.get(index)) and not tag.number_format:
                tags[index] = tag._replace(number_format=series.format_with(decimals))
        # Only a point's own label can be moved, and a name stands once.
        shared = (tag for tag in tags.values() if not tag or not (any(tag.shift) or tag.shows == ("series",)))
        usual = next((tag for tag, _ in Counter(shared).most_common(1)), None)
        own = (
            element("dLbl", values(idx=index), self._label(trace, tag) if tag else values(delete=True))
            for index, tag in tags.items()
            if tag != usual
        )
        ending = _NO_LEADERS if any(any(tag.shift) for tag in trace.tags.values()) else ending
        return element("dLbls", *own, self._label(trace, usual or Tag("", self.style.text, shows=())), ending)

    def _marker(self, colour: Colour | None, size: float) -> str:
        if colour is None:
            return element("marker", values(symbol="none"))
        points = max(2, min(72, round(size * self.style.scale)))
        return element("marker", values(symbol="circle", size=points), look(fill(colour)))

    def _categories(self) -> str:
        groups: dict[tuple[str, bool], str] = {}
        for index, trace in enumerate(self.traces):
            write, series = {"bars": self._bars, "line": self._line, "area": self._area}[trace.form], trace.series
            opening = self._opening(index, series.name, self.sheet.column_of(series), is_computed=series.is_computed)
            key = trace.form, trace.is_on_second_axis
            groups[key] = f"{groups.get(key, '')}{opening}{write(trace)}</c:ser>"
        charts = (self._group(form, is_second, series) for (form, is_second), series in groups.items())
        return "".join(charts) + axes.of(self.plot, self.style)

    def _group(self, form: str, is_second: bool, series: str) -> str:
        plot, ids = self.plot, axes.SECOND_IDS if is_second else axes.IDS
        if form == "bars":
            grouping = "stacked" if self.is_stacked else "clustered"
            head = values(barDir="bar" if plot.traits.is_lying else "col", grouping=grouping, varyColors=False)
            # The unseen bars of a callout must take no room beside those that are seen.
            overlaps = self.is_stacked or (plot.traits.is_lying and plot.data.callouts)
            tail = values(gapWidth=round(plot.gap * 100), overlap=100 if overlaps else 0)
            return element("barChart", head, series, tail, ids)
        head = values(grouping="standard", varyColors=False)
        return element(f"{form}Chart", head, series, values(marker=True) if form == "line" else "", ids)

    def _bars(self, trace: Trace) -> str:
        outline = line(trace.outline, 0.75) if trace.outline else NO_LINE
        fills = {point: fill(trace.colour, _FADED) for point in trace.faded if trace.colour}
        fills |= {point: fill(colour) for point, colour in trace.points.items()}
        points = "".join(
            element("dPt", values(idx=point, invertIfNegative=False, bubble3D=False), look(fills[point], outline))
            for point in sorted(fills)
        )
        own = look(fill(trace.colour), outline) if trace.colour and trace.stroke != "trend" else look()
        labels = self._labels(trace)
        return f"{own}{values(invertIfNegative=False)}{points}{labels}{self._trend(trace)}{self._data(trace)}"

    def _line(self, trace: Trace) -> str:
        is_seen = trace.stroke != "trend" and (not trace.is_helper or len(trace.series.present) > 1)
        stroke = look("", self._stroke(trace) if is_seen else NO_LINE)

        def own_look(colour: Colour) -> str:
            """The leg that leads to a warned point. LibreOffice takes the marker's colour from it."""
            return "" if colour == trace.colour else look("", self._stroke(replace(trace, colour=colour)))

        is_sparse = len(trace.series.values) <= _MOST_MARKERS or None in trace.series.values
        has_gaps = None in trace.series.values
        has_markers = is_sparse and not trace.is_helper and (trace.stroke == "plain" or has_gaps)
        points = "".join(
            element("dPt", values(idx=point), self._marker(colour, 11), values(bubble3D=False), own_look(colour))
            for point, colour in trace.points.items()
        )
        marker, extras = self._marker(trace.colour if has_markers else None, 7), self._trend(trace) + self._legs(trace)
        return f"{stroke}{marker}{points}{self._labels(trace)}{extras}{self._data(trace)}{values(smooth=False)}"

    def _stroke(self, trace: Trace) -> str:
        width = {"plain": 0.75 if trace.is_helper else 2.5, "bracket": 1.25}.get(trace.stroke, 1.5)
        is_dashed = trace.stroke in ("dashed", "trend")
        return line(trace.colour, width * self.style.scale, is_dashed) if trace.colour else NO_LINE

    def _trend(self, trace: Trace) -> str:
        if trace.stroke != "trend":
            return ""
        settings = values(trendlineType="linear", forward=0.5, backward=0.5, dispRSqr=False, dispEq=False)
        return element("trendline", look("", self._stroke(trace)), settings)

    def _legs(self, trace: Trace) -> str:
        if not trace.drops:
            return ""
        lengths = markup.figures("minus", trace.drops, self.sheet.column_of(trace.drops))
        settings = values(errDir="y", errBarType="minus", errValType="cust", noEndCap=True)
        return element("errBars", settings, lengths, look("", self._stroke(trace)))

    def _area(self, trace: Trace) -> str:
        """Areas overlap, so each lets those behind it show."""
        assert trace.colour, "no area is a helper"
        return look(fill(trace.colour, 0.8 if len(self.plot.data.series) == 1 else 0.55)) + self._data(trace)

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
            f"{self._data(trace)}</c:ser>",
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
