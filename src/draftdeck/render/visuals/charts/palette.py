"""The colours of a plot: the theme's accents in turn, or the accent for what is highlighted and grey for the rest."""

import re
from collections.abc import Sequence

from draftdeck.render.colours import Colour, is_dark
from draftdeck.render.plot import Data, Plot
from draftdeck.render.style import Style

_YARDSTICK = re.compile(
    r"(?:plan(?:ned)?|budget|target|(?:last|prior|previous) year)\b|計画|予算|目標|前年(?!比|差)|前期", re.I
)
# Contrasts with the slide, in an order that keeps neighbours apart.
_GREYS = (1.8, 3.0, 1.35, 2.3, 4.2, 1.55)


class Palette:
    """`first` lets the panels of one chart go on through the theme's accents."""

    def __init__(self, plot: Plot, style: Style, first: int) -> None:
        self._data: Data = plot.data
        self._style = style
        self.is_highlighted = plot.data.chosen_series is not None or plot.data.chosen_categories is not None
        self._first = 0 if self.is_highlighted or plot.kind in ("pie", "doughnut") else first
        self._is_stacked = plot.kind.startswith("stacked")

    def accent(self, index: int) -> Colour:
        """Past the theme's six accents come their lighter variants, or darker ones on a dark slide."""
        lap, place = divmod(index + self._first, len(self._style.series))
        colour = self._style.series[place]
        return colour.shifted(-0.4 if is_dark(self._style.ground) else 0.5) if lap % 2 else colour

    def grey(self, index: int = 0, least: float = 1) -> Colour:
        """`least` strengthens all the greys, for marks that are thin."""
        on_dark = 1.4 if is_dark(self._style.ground) else 1
        return self._style.grey(_GREYS[index % len(_GREYS)] * on_dark * least)

    def of_series(self, names: Sequence[str], least: float = 1) -> list[Colour]:
        """A plan or last year beside the actual figures is only the yardstick, and so is grey."""
        chosen = self._data.chosen_series
        own = [name for name in names if not _YARDSTICK.match(name)]
        if chosen is None and len(names) == 2 and len(own) == 1 and not self._is_stacked:
            chosen = frozenset(own)
        return self._in_turn(names, chosen, least)

    def of_slices(self) -> list[Colour]:
        return self._in_turn(self._data.categories, self._data.chosen_categories, 1)

    def stands_out(self, name: str, category: int) -> bool:
        """Whether this point of the series of that name is highlighted."""
        series, categories = self._data.chosen_series, self._data.chosen_categories
        in_category = categories is None or self._data.categories[category] in categories
        return self.is_highlighted and in_category and (series is None or name in series)

    def _in_turn(self, names: Sequence[str], chosen: frozenset[str] | None, least: float) -> list[Colour]:
        colours, accents = [], 0
        for index, name in enumerate(names):
            is_chosen = chosen is None or name in chosen
            colours.append(self.accent(accents) if is_chosen else self.grey(index - accents, least))
            accents += is_chosen
        return colours
