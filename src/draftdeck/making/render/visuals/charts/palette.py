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
# Three or more in a stack go from dark to light, in the order of the legend.
_STACKED_GREYS = (5, 2.9, 1.9, 1.4, 1.15)
# A thin line or a dot needs more of it than a bar.
_THIN_GREYS = (2.4, 4.6, 3.2, 8)
_SHADES = (0, 0.45, -0.45, 0.7)


def is_yardstick(name: str) -> bool:
    return bool(_YARDSTICK.match(name))


def measured_series(names: Sequence[str]) -> list[str]:
    """Those that are neither a plan nor the earlier of two periods."""
    later = later_of_two(names)
    earlier = None if later is None else names[1 - later]
    return [name for name in names if not is_yardstick(name) and name != earlier]


class Palette:
    """`first` lets the panels of one chart go on through the theme's accents."""

    def __init__(self, plot: Plot, style: Style, first: int) -> None:
        self._data: Data = plot.data
        self._style = style
        self.is_highlighted = plot.data.chosen_series is not None or plot.data.chosen_categories is not None
        drawing = plot.traits.drawing
        self._first = 0 if self.is_highlighted or drawing is Drawing.SLICES else first
        self._greys: Sequence[float] = _THIN_GREYS if drawing in (Drawing.LINES, Drawing.DOTS) else _GREYS
        # Slices that carry their names need no colours to tell them apart.
        self._are_named = plot.names_in_labels
        self._is_stacked = plot.traits.is_stacked
        chosen = plot.data.chosen_series
        if self._is_stacked and chosen and len(plot.data.series) - len(chosen) > 2:
            self._greys = _STACKED_GREYS

    def accent(self, index: int) -> Colour:
        """Past the theme's six accents come their lighter variants, or darker ones on a dark slide."""
        lap, place = divmod(index + self._first, len(self._style.series))
        colour = self._style.series[place]
        return colour.shifted(-0.4 if is_dark(self._style.ground) else 0.5) if lap % 2 else colour

    def grey(self, index: int = 0) -> Colour:
        on_dark = 1.3 if is_dark(self._style.ground) else 1
        return self._style.grey(self._greys[index % len(self._greys)] * on_dark)

    def picked(self, *names: str) -> Colour:
        """For what is highlighted under any of these names."""
        return self._style.warning if self._data.warned.intersection(names) else self._shade(0)

    @property
    def strong_grey(self) -> Colour:
        """For a waterfall's totals, and for lines among bars."""
        return self._style.grey(4.2)

    def of_series(self, names: Sequence[str]) -> list[Colour]:
        """A plan or last year beside the actual figures is only the yardstick, and so is grey."""
        chosen, own = self._data.chosen_series, measured_series(names)
        if chosen is None and len(names) == 2 and len(own) == 1 and not self._is_stacked:
            chosen = frozenset(own)
        return self._in_turn(names, chosen)

    def of_slices(self) -> list[Colour]:
        chosen = self._data.chosen_categories
        if chosen is not None and self._are_named:
            return [self.picked(name) if name in chosen else self.grey() for name in self._data.categories]
        return self._in_turn(self._data.categories, chosen)

    def stands_out(self, name: str, category: int) -> bool:
        """Whether this point of the series of that name is highlighted."""
        series, categories = self._data.chosen_series, self._data.chosen_categories
        in_category = categories is None or self._data.categories[category] in categories
        return self.is_highlighted and in_category and (series is None or name in series)

    def _shade(self, index: int) -> Colour:
        """All that is highlighted has the accent's hue."""
        accent, shift = self.accent(0), _SHADES[index % len(_SHADES)]
        if self._data.warned and accent.base == self._style.warning.base:  # a red brand
            accent = self._style.text
        return accent.shifted(-shift if is_dark(self._style.ground) else shift) if shift else accent

    def _in_turn(self, names: Sequence[str], chosen: frozenset[str] | None) -> list[Colour]:
        colours, accents, greys = [], 0, 0
        for name in names:
            if chosen is not None and name not in chosen:
                colours.append(self.grey(greys))
                greys += 1
            elif name in self._data.warned:
                colours.append(self._style.warning)
            else:
                colours.append(self.accent(accents) if chosen is None else self._shade(accents))
                accents += 1
        return colours
