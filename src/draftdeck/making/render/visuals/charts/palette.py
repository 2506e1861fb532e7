"""The colours of a plot: the theme's accents in turn, or the accent for what is highlighted and grey for the rest."""

import re
from collections.abc import Sequence

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.colours import Colour, is_dark
from draftdeck.making.render.plot import Data, Plot
from draftdeck.making.render.style import Style
from draftdeck.text import later_of_two

_YARDSTICK = re.compile(
    r"(?:plan(?:ned)?|budget|target|(?:last|prior|previous) year)\b|計画|予算|目標|前年(?!比|差)|前期", re.I
)
# Contrasts with the slide, in an order that keeps neighbours apart.
_GREYS = (1.8, 1.3, 2.5, 1.5, 3.4, 4.6)
# A thin line or a dot needs more of it than a bar.
_THIN_GREYS = (2.4, 4.6, 3.2, 8)
# Behind highlighted categories, each grey is as dark or as light as the shade that it stands for.
_KEY_GREYS = (2.8, 1.5, 5.5, 1.2, 2, 3.9)
_SHADES = (0, 0.45, -0.45, 0.7)


class Palette:
    """`first` lets the panels of one chart go on through the theme's accents."""

    def __init__(self, plot: Plot, style: Style, first: int) -> None:
        self._data: Data = plot.data
        self._style = style
        self.is_highlighted = plot.data.chosen_series is not None or plot.data.chosen_categories is not None
        drawing = plot.traits.drawing
        self._first = 0 if self.is_highlighted or drawing is Drawing.SLICES else first
        self._greys = _THIN_GREYS if drawing in (Drawing.LINES, Drawing.DOTS) else _GREYS
        # Slices and lines that carry their names need no colours to tell them apart.
        self._are_named = plot.names_in_labels and drawing is not Drawing.BARS
        self._is_stacked = plot.traits.is_stacked

    def accent(self, index: int) -> Colour:
        """Past the theme's six accents come their lighter variants, or darker ones on a dark slide."""
        lap, place = divmod(index + self._first, len(self._style.series))
        colour = self._style.series[place]
        return colour.shifted(-0.4 if is_dark(self._style.ground) else 0.5) if lap % 2 else colour

    def grey(self, index: int = 0) -> Colour:
        on_dark = 1.3 if is_dark(self._style.ground) else 1
        return self._style.grey(self._greys[index % len(self._greys)] * on_dark)

    def key_grey(self, index: int) -> Colour:
        """For one of several series, outside the highlighted categories."""
        return self._style.grey(_KEY_GREYS[index % len(_KEY_GREYS)])

    @property
    def strong_grey(self) -> Colour:
        """For a waterfall's totals, and for lines among bars."""
        return self._style.grey(4.2)

    def of_series(self, names: Sequence[str]) -> list[Colour]:
        """A plan or last year beside the actual figures is only the yardstick, and so is grey."""
        chosen, later = self._data.chosen_series, later_of_two(names)
        earlier = None if later is None else names[1 - later]
        own = [name for name in names if not _YARDSTICK.match(name) and name != earlier]
        if chosen is None and len(names) == 2 and len(own) == 1 and not self._is_stacked:
            chosen = frozenset(own)
        return self._in_turn(names, chosen)

    def of_slices(self) -> list[Colour]:
        chosen = self._data.chosen_categories
        if chosen is not None and self._are_named:
            return [self.accent(0) if name in chosen else self.grey() for name in self._data.categories]
        return self._in_turn(self._data.categories, chosen)

    def stands_out(self, name: str, category: int) -> bool:
        """Whether this point of the series of that name is highlighted."""
        series, categories = self._data.chosen_series, self._data.chosen_categories
        in_category = categories is None or self._data.categories[category] in categories
        return self.is_highlighted and in_category and (series is None or name in series)

    def _shade(self, index: int) -> Colour:
        """All that is highlighted has the accent's hue."""
        accent, shift = self.accent(0), _SHADES[index % len(_SHADES)]
        return accent.shifted(-shift if is_dark(self._style.ground) else shift) if shift else accent

    def _in_turn(self, names: Sequence[str], chosen: frozenset[str] | None) -> list[Colour]:
        colours, accents = [], 0
        for index, name in enumerate(names):
            is_chosen = chosen is None or name in chosen
            own = self._shade(accents) if self.is_highlighted else self.accent(accents)
            colours.append(own if is_chosen else self.grey(0 if self._are_named else index - accents))
            accents += is_chosen
        return colours
