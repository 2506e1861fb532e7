"""Gives charts and tables the brand's colours, where a template shows them and its theme does not hold them."""

import colorsys
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from draftdeck.making.render.backdrop import Backdrop
from draftdeck.making.render.colours import Rgb, hex_digits, is_vivid
from draftdeck.making.render.model import LayoutRole, SlideLayout
from draftdeck.making.render.ooxml.slides import SampleSlide
from draftdeck.making.render.templates.brand import Motif

# The first accent that Office, LibreOffice and Google Slides give a new file. Nobody chose such a theme.
_STOCK = ("BBE0E3", "00CC99", "4F81BD", "5B9BD5", "4472C4", "156082", "18A303", "4285F4", "FFAB40")
_GREY = (0.55, 0.55, 0.55)
# Colours within this distance pass for one.
_ALIKE = 0.1
_HUE_GAP = 0.07


def brand_accents(
    content: SlideLayout, motifs: Mapping[LayoutRole, Motif], samples: Sequence[SampleSlide]
) -> list[Rgb]:
    """Six accents to use in place of the theme's, or none if those will do."""
    own = [colour.rgb for colour in content.style.scheme[4:10]]
    if "content" not in motifs and hex_digits(own[0]) not in _STOCK:
        return []
    shown = [] if "content" in motifs else _colours_in(content.backdrop)
    for motif in motifs.values():
        shown += _colours_in(motif.backdrop)
        shown += [colour for colour in [motif.heading.colour if motif.heading else None] if colour and is_vivid(colour)]
    if not shown or any(math.dist(shown[0], colour) < _ALIKE for colour in own):
        return []
    used = Counter(paint.fill.colour for sample in samples for found in sample.drawings for paint in found.paints)
    frequent = [colour for colour, count in used.most_common() if count >= 3 and is_vivid(colour) and motifs]
    return [*_distinct([*shown[:1], *frequent, *shown, _GREY, *own]), *own][:6]


def _colours_in(backdrop: Backdrop) -> list[Rgb]:
    """The vivid ones, the most prominent first."""
    paints = sorted(backdrop.paints, key=lambda paint: -paint.frame.box.area * paint.fill.opacity * (not paint.stroke))
    drawn = [paint.fill.colour for paint in paints if is_vivid(paint.fill.colour)]
    return [*(backdrop.vivid_colours if backdrop.has_picture else ()), *drawn]


def _distinct(colours: Iterable[Rgb]) -> list[Rgb]:
    """Those that a chart can keep apart: one of each hue."""
    by_hue: dict[float | None, Rgb] = {}
    for colour in colours:
        hue = colorsys.rgb_to_hsv(*colour)[0] if is_vivid(colour) else None
        if hue is None or all(other is None or _HUE_GAP < abs(hue - other) < 1 - _HUE_GAP for other in by_hue):
            by_hue.setdefault(hue, colour)
    return list(by_hue.values())
