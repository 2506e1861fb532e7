"""The heights that a chart needs at one width."""

import math
from functools import cached_property

from draftdeck.deck import Chart
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import Data
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.data import UnchartableError, read_data
from draftdeck.making.render.visuals.charts.panels import Arranged, arranged

HEIGHTS: tuple[int, ...] = (*range(120, 180, 10), *range(180, 500, 20))
# From this height on, a chart that can only be read as another kind takes that kind.
_TALL = 280
_UNREADABLE = 99


class ChartHeights:
    """Reads the chart once, and arranges it at most once for each height. A height is infinite if none will do."""

    def __init__(self, chart: Chart, width: float, style: Style) -> None:
        self.chart = chart
        self._width = width
        self._style = style
        self._tried: dict[int, Arranged | None] = {}

    @cached_property
    def least(self) -> float:
        """At which it keeps the kind that it would have with all the room of a slide."""
        try:
            if roomy := self._at(HEIGHTS[-1]):
                for height in HEIGHTS:
                    found = self._at(height)
                    if found and (found.plots[0].traits == roomy.plots[0].traits or height >= _TALL):
                        return height * self._style.scale
        except UnchartableError:
            pass
        return math.inf

    @cached_property
    def labelled(self) -> float:
        """The least at which a chart that can be drawn has its figures at its points."""
        if not self._is_labelled(HEIGHTS[-1]):
            return math.inf
        return next(filter(self._is_labelled, HEIGHTS)) * self._style.scale

    def drawbacks(self, height: float) -> int:
        """How much harder than at its best it is to read, in no more than this height."""
        found = self._at(max((own for own in HEIGHTS if own * self._style.scale <= height), default=HEIGHTS[0]))
        if not found:
            return _UNREADABLE
        return sum(plot.shows_scale + plot.is_slanted + (plot.legend is not None) for plot in found.plots)

    def fits(self, height: float) -> bool:
        return self.least <= height + 0.01

    def _is_labelled(self, height: int) -> bool:
        found = self._at(height)
        return found is not None and not any(plot.shows_scale or plot.has_unlabelled_parts for plot in found.plots)

    @cached_property
    def _data(self) -> Data:
        return read_data(self.chart, self._style.lang)

    def _at(self, height: int) -> Arranged | None:
        if height not in self._tried:
            box = Box(0, 0, self._width, height * self._style.scale)
            self._tried[height] = arranged(self.chart, self._data, box, self._style)
        return self._tried[height]
