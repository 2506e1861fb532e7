"""Writes a plot as a chart part."""

import re
from collections import Counter

from draftdeck.render.colours import Colour, is_dark
from draftdeck.render.style import Style
from draftdeck.render.visuals.charts import axes, markup
from draftdeck.render.visuals.charts.categories import BAR_KINDS
from draftdeck.render.visuals.charts.data import Series
from draftdeck.render.visuals.charts.markup import NO_LINE, element, fill, line, look, values
from draftdeck.render.visuals.charts.plot import Plot
from draftdeck.render.visuals.charts.shares import HOLE_PERCENT

_BASE = "http://schemas.openxmlformats.org"
_NAMESPACES = (
    f'xmlns:c="{_BASE}/drawingml/2006/chart" xmlns:a="{_BASE}/drawingml/2006/main" '
    f'xmlns:r="{_BASE}/officeDocument/2006/relationships"'
)
_YARDSTICK = re.compile(
    r"(?:plan(?:ned)?|budget|target|(?:last|prior|previous) year)\b|計画|予算|目標|前年(?!比|差)|前期", re.I
)
_MOST_MARKERS = 24


def chart_space(plot: Plot, style: Style, first_colour: int = 0) -> bytes:
    """`first_colour` lets the panels of one chart go on through the theme's accents."""
    return _Writer(plot, style, first_colour).chart_space().encode()


class _Writer:
    def __init__(self, plot: Plot, style: Style, first_colour: int) -> None:
        self.plot = plot
        self.style = style
        self.first_colour = first_colour
        self.series = plot.data.series
        self.paper = style.surface.shifted(0)

    def chart_space(self) -> str:
        plot, style = self.plot, self.style
        title = legend = ""
        if plot.title:
            corner = markup.placed(plot.frame, plot.frame, is_sized=False)
            title = markup.title(plot.title.spans[0].text, plot.title.size, style, corner)
        if plot.legend:
            side = "r" if plot.legend.x >= plot.inner.right else "b"
            legend = (
                f"<c:legend>{values(legendPos=side)}{markup.placed(plot.legend, plot.frame)}{values(overlay=False)}"
                f"{markup.text_look(plot.size, style.text, style)}</c:legend>"
            )
        body = {"pie": self._shares, "doughnut": self._shares, "scatter": self._scatter}.get(
            plot.kind, self._categories
        )()
        return (
            f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<c:chartSpace {_NAMESPACES}>'
            f"{values(date1904=False, roundedCorners=False)}<c:chart>{title}{values(autoTitleDeleted=not title)}"
            f"<c:plotArea>{markup.placed(plot.inner, plot.frame, 'inner')}{body}{look()}</c:plotArea>{legend}"
            f"{values(plotVisOnly=True, dispBlanksAs='gap')}</c:chart>{look()}"
            f"{markup.text_look(plot.size, style.text, style)}"
            f'<c:externalData r:id="rId1">{values(autoUpdate=False)}</c:externalData></c:chartSpace>'
        )

    def _colour(self, index: int) -> Colour:
        """Past the theme's six accents come their lighter variants, or darker ones on a dark slide."""
        lap, place = divmod(index + self.first_colour, len(self.style.series))
        colour = self.style.series[place]
        return colour.shifted(-0.4 if is_dark(self.style.ground) else 0.5) if lap % 2 else colour

    def _opening(self, index: int, name: str, column: int, row: int = 1) -> str:
        return f"<c:ser>{values(idx=index, order=index)}{markup.texts('tx', [name], column, row)}"

    def _data(self, index: int) -> str:
        categories = markup.texts("cat", self.plot.data.categories, 0, 2)
        return categories + markup.figures("val", self.series[index], index + 1)

    def _label(self, series: Series, side: str, colour: Colour, shows: str = "value") -> str:
        return "".join(
            (
                markup.number_format(series.number_format),
                look(),
                markup.text_look(self.plot.size, colour, self.style, ' wrap="none"'),
                values(dLblPos=side or None, showLegendKey=False, showVal="value" in shows),
                values(showCatName="category" in shows, showSerName="series" in shows, showPercent=False),
                values(showBubbleSize=False),
                "<c:separator>\n</c:separator>" if "category" in shows else "",
            )
        )

    def _labels(self, index: int, colour: Colour) -> str:
        """What most points have is the series' setting, so that a point added later has it too."""
        series = self.series[index]
        sides = {c: self.plot.labels.get((index, c)) for c, value in enumerate(series.values) if value is not None}
        if not any(sides.values()):
            return ""
        usual = Counter(sides.values()).most_common(1)[0][0]
        own = "".join(
            f"<c:dLbl>{values(idx=c)}{self._label(series, side, colour) if side else values(delete=True)}</c:dLbl>"
            for c, side in sides.items()
            if side != usual
        )
        return f"<c:dLbls>{own}{self._label(series, usual or '', colour, 'value' if usual else '')}</c:dLbls>"

    def _marker(self, colour: Colour | None, size: float) -> str:
        if colour is None:
            return f"<c:marker>{values(symbol='none')}</c:marker>"
        points = max(2, min(72, round(size * self.style.scale)))
        return f"<c:marker>{values(symbol='circle', size=points)}{look(fill(colour))}</c:marker>"

    def _categories(self) -> str:
        kind = self.plot.kind
        write = {"line": self._line, "area": self._area}.get(kind, self._bars)
        series = "".join(
            f"{self._opening(index, one.name, index + 1)}{write(index, colour)}</c:ser>"
            for index, (one, colour) in enumerate(zip(self.series, self._series_colours(), strict=True))
        )
        if kind in ("line", "area"):
            tag = f"{kind}Chart"
            head, tail = values(grouping="standard"), values(marker=kind == "line" or None)
        else:
            tag, is_stacked = "barChart", kind.startswith("stacked")
            head = values(
                barDir="bar" if kind in BAR_KINDS else "col", grouping="stacked" if is_stacked else "clustered"
            )
            tail = values(gapWidth=round(self.plot.gap * 100), overlap=100 if is_stacked else 0)
        chart = element(tag, head, values(varyColors=False), series, tail, axes.IDS)
        return chart + axes.of(self.plot, self.style)

    def _series_colours(self) -> list[Colour]:
        """A plan or last year beside the actual figures is only the yardstick, and so is grey."""
        is_yardstick = [bool(_YARDSTICK.match(one.name)) for one in self.series]
        if len(self.series) == 2 and sum(is_yardstick) == 1 and not self.plot.kind.startswith("stacked"):
            grey = self.paper.readable_on(self.style.ground, 2)
            return [grey if is_grey else self._colour(0) for is_grey in is_yardstick]
        return [self._colour(index) for index in range(len(self.series))]

    def _bars(self, index: int, colour: Colour) -> str:
        """In a lone series that both rises and falls, the falls have the next colour."""
        series, is_stacked = self.series[index], self.plot.kind.startswith("stacked")
        falls = ""
        if len(self.series) == 1 and not is_stacked and max(series.present, default=0) > 0:
            falling = f"{values(invertIfNegative=False, bubble3D=False)}{look(fill(self._colour(1)))}"
            falls = "".join(
                f"<c:dPt>{values(idx=c)}{falling}</c:dPt>" for c, v in enumerate(series.values) if v and v < 0
            )
        labels = self._labels(index, self.style.on(colour) if is_stacked else self.style.text)
        outline = line(self.paper, 0.75) if is_stacked else NO_LINE
        return f"{look(fill(colour), outline)}{values(invertIfNegative=False)}{falls}{labels}{self._data(index)}"

    def _line(self, index: int, colour: Colour) -> str:
        colour = colour.readable_on(self.style.ground, 2.2)  # a thin line needs more contrast than a bar
        has_markers = len(self.plot.data.categories) <= _MOST_MARKERS or None in self.series[index].values
        ink = colour.readable_on(self.style.ground) if len(self.series) > 1 else self.style.text
        return (
            f"{look('', line(colour, 2.5 * self.style.scale))}{self._marker(colour if has_markers else None, 7)}"
            f"{self._labels(index, ink)}{self._data(index)}{values(smooth=False)}"
        )

    def _area(self, index: int, colour: Colour) -> str:
        """Areas overlap, so each lets those behind it show."""
        return look(fill(colour, 0.8 if len(self.series) == 1 else 0.55)) + self._data(index)

    def _shares(self) -> str:
        plot, style, (series,) = self.plot, self.style, self.series
        colours = [self._colour(index - self.first_colour) for index in range(len(series.values))]
        slices = "".join(
            f"<c:dPt>{values(idx=index, bubble3D=False)}{look(fill(colour), line(self.paper, 1.5))}</c:dPt>"
            for index, colour in enumerate(colours)
        )
        is_pie = plot.kind == "pie"
        own = []
        for index, colour in enumerate(colours):
            if (0, index) not in plot.labels:
                own.append(element("dLbl", values(idx=index, delete=True)))
            elif not is_pie:
                own.append(element("dLbl", values(idx=index), self._label(series, "", style.on(colour))))
        shows = "category, value" if plot.names_in_labels else "value"
        usual = self._label(series, "outEnd" if is_pie else "", style.text, shows)
        return element(
            f"{plot.kind}Chart",
            values(varyColors=True),
            f"{self._opening(0, series.name, 1)}{slices}",
            element("dLbls", *own, usual, values(showLeaderLines=False)),
            f"{self._data(0)}</c:ser>",
            values(firstSliceAng=0, holeSize=None if is_pie else HOLE_PERCENT),
        )

    def _scatter(self) -> str:
        """A named point is a series of its own, so that its label follows the name in the workbook."""
        plot, (x, *ys) = self.plot, self.series
        parts = []
        if plot.names_in_labels:
            for order, ((_, row), side) in enumerate(plot.labels.items()):
                label = f"<c:dLbls>{self._label(ys[0], side, self.style.text, 'series')}</c:dLbls>"
                parts.append((self._opening(order, plot.data.categories[row], 0, row + 2), 0, label, row))
        else:
            parts = [(self._opening(index, y.name, index + 2), index, "", -1) for index, y in enumerate(ys)]
        series = "".join(
            f"{opening}{look('')}{self._marker(self._colour(index), 10 if len(x.values) <= 50 else 5)}{label}"
            f"{markup.figures('xVal', x, 1, None if row < 0 else row)}"
            f"{markup.figures('yVal', ys[index], index + 2, None if row < 0 else row)}{values(smooth=False)}</c:ser>"
            for opening, index, label, row in parts
        )
        head = values(scatterStyle="lineMarker", varyColors=False)
        return element("scatterChart", head, series, axes.IDS) + axes.of(plot, self.style)
