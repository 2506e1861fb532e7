"""The colours of a plot: the theme's accents in turn, or the accent for what is highlighted and grey for the rest."""

import re
from collections.abc import Sequence

from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.colours import Colour, contrast, is_dark, is_vivid
from draftdeck.making.render.plot import Data, Plot
from draftdeck.making.render.style import Style
from draftdeck.text import later_of_two

_YARDSTICK = re.compile(
    r"(?:plan(?:ned)?|budget|target|(?:last|prior|previous) year)\b|計画|予算|目標|前年(?!比|差)|前期", re.I
)
_BURDEN = re.compile(
    r"\b(?:cost|expens|spend|debt|wast|emission|energy)|費|コスト|原価|支出|負債|残業|排出|使用量", re.I
)
# Contrasts with the slide, in an order that keeps neighbours apart.
_GREYS = (1.8, 4.6, 1.3, 2.5, 7, 1.5)
# Three or more in a stack go from dark to light, in the order of the legend.
_STACKED_GREYS = (5, 2.9, 1.9, 1.4, 1.15)
# A thin line or a dot needs more of it than a bar.
_THIN_GREYS = (2.4, 4.6, 3.2, 8)
_CLEAR_CONTRAST = 5.8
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
        if drawing is Drawing.SLICES and len(plot.data.categories) - len(plot.data.chosen_categories or ()) > 2:
            self._greys = _GREYS if self._are_named else _STACKED_GREYS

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
    def fall(self) -> Colour:
        """For a figure below zero: grey where less is better, and where the rises are red already."""
        is_welcome = _BURDEN.search(self._data.series[0].name)
        return self.grey() if is_welcome or self.accent(0).base == self._style.warning.base else self._style.warning

    @property
    def strong_grey(self) -> Colour:
        """For a waterfall's totals, and for lines among bars."""
        return self._style.grey(4.2)

    def of_series(self, names: Sequence[str]) -> list[Colour]:
        """A plan or last year beside the actual figures is only the yardstick, and so is grey."""
        chosen, own = self._data.chosen_series, measured_series(names)
        if chosen is None and len(names) == 2 and len(own) == 1 and not self._is_stacked:
            chosen = frozenset(own)
        colours = self._in_turn(names, chosen)
        return list(map(self.under_figures, colours)) if self._is_stacked else colours

    def of_slices(self) -> list[Colour]:
        chosen = self._data.chosen_categories
        if chosen is not None and self._are_named:
            return [self.picked(name) if name in chosen else self.grey() for name in self._data.categories]
        return list(map(self.under_figures, self._in_turn(self._data.categories, chosen)))

    def stands_out(self, name: str, category: int) -> bool:
        """Whether this point of the series of that name is highlighted."""
        series, categories = self._data.chosen_series, self._data.chosen_categories
        in_category = categories is None or self._data.categories[category] in categories
        return self.is_highlighted and in_category and (series is None or name in series)

    def under_figures(self, colour: Colour) -> Colour:
        """A middling colour is deepened so that it takes light text, since dark text on it is hard to read."""
        ground, text = self._style.ground, self._style.text.rgb
        is_middling = is_vivid(colour.rgb) and not is_dark(ground) and contrast(colour.rgb, text) < _CLEAR_CONTRAST
        return colour.readable_on(ground) if is_middling else colour

    def _shade(self, index: int) -> Colour:
        """All that is highlighted has the accent's hue."""
        accent, shift = self.accent(0), _SHADES[index % len(_SHADES)]
        if self._data.warned and accent.base == self._style.warning.base:  # a red brand
            accent = self._style.text
        return accent.shifted(-shift if is_dark(self._style.ground) else shift) if shift else accent

    def _in_turn(self, names: Sequence[str], chosen: frozenset[str] | None) -> list[Colour]:
        colours, accents, greys = [], 0, 0
        if chosen is None and set(names) <= set(order := self._data.colour_order) and not self._first:
            return [self.accent(order.index(name)) for name in names]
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
