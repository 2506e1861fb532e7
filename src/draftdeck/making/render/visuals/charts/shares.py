"""Lays out pies and doughnuts."""

from itertools import pairwise

from draftdeck.deck.chart_traits import ChartTraits
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.plot import HOLE_PERCENT, CrowdedError, Data, Plot, literal
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.frame import KEY_EMS, above_legend, title_of, under_title
from draftdeck.messages import Notice

_MOST_SLICES = 8
_SMALLEST_EMS = 8


def why_not_shares(kind: str, data: Data) -> str:
    """The warning if these figures cannot be read as slices, or else ""."""
    if any(value < 0 for series in data.series for value in series.present):
        return Notice("The {kind} is drawn as bars, because a slice cannot be negative.", kind=Notice(kind))
    if len(data.categories) > _MOST_SLICES:
        return Notice(
            "The {kind} is drawn as bars, because more than {most_slices} slices cannot be told apart.",
            kind=Notice(kind),
            most_slices=_MOST_SLICES,
        )
    if not all(sum(series.present) for series in data.series):
        return Notice("The {kind} is drawn as bars, because its figures add up to nothing.", kind=Notice(kind))
    return ""


def share_plot(traits: ChartTraits, data: Data, box: Box, size: float, style: Style) -> Plot:
    """A pie names its slices around it where the names have room; otherwise a legend does."""
    (series,) = data.series
    title, room = under_title(title_of([series], style.lang), box, size, style)
    slices = {index: value / sum(series.present) for index, value in enumerate(series.values) if value}
    # The share of the circle between the middles of the two nearest slices, and so between their labels.
    nearest = min((one + other) / 2 for one, other in pairwise([*slices.values(), next(iter(slices.values()))]))
    figures = max(style.width(literal(series.shown(value), size)) for value in series.present)
    names = max(style.width(literal(category, size)) for category in data.categories)
    labels = {(0, index): "" if traits.has_hole else "outEnd" for index in slices}
    if not traits.has_hole and len(slices) == len(data.categories) and names <= box.width / 5:
        disc = _disc(room, 2 * (max(names, figures) + size * 1.5), size * 6)
        if disc.width >= size * _SMALLEST_EMS and nearest * disc.width * 3.14 >= max(names * 0.8, size * 2.6):
            return Plot(traits, data, box, disc, size, title, labels=labels, names_in_labels=True)
    around = (size, size) if traits.has_hole else (2 * (figures + size), size * 3.6)
    key_width, key_height = names + size * (KEY_EMS + 0.5), size * 1.9 * len(data.categories)
    if key_width < room.width * 0.52 and key_height <= room.height:
        disc = _disc(room.inset(right=key_width + size), *around)
        legend = Box(disc.right + around[0] / 2 + size, room.y + (room.height - key_height) / 2, key_width, key_height)
    else:
        legend, room = above_legend(data.categories, room, size, style)
        disc = _disc(room, *around)
    ring = disc.width * 3.14 * ((100 + HOLE_PERCENT) / 200 if traits.has_hole else 1)
    is_ring_thin = traits.has_hole and (
        figures > disc.width * (100 - HOLE_PERCENT) / 200 or min(slices.values()) * ring < size * 1.2
    )
    if disc.width < size * _SMALLEST_EMS or nearest * ring < max(figures * 0.9, size * 1.3) or is_ring_thin:
        raise CrowdedError
    return Plot(traits, data, box, disc, size, title, legend, labels)


def _disc(room: Box, beside: float, above_and_below: float) -> Box:
    side = max(0, min(room.width - beside, room.height - above_and_below))
    return Box(room.x + (room.width - side) / 2, room.y + (room.height - side) / 2, side, side)
