"""The colour of a placeholder's text: the designer's wherever it can be read, and as near to it as can be elsewhere."""

from draftdeck.render.colours import TEXT_CONTRAST, Colour, Rgb, as_theme_colour, contrast, is_dark, luminance
from draftdeck.render.model import FOOTER_KINDS, Level, Slot
from draftdeck.render.style import Style

_LARGE_TEXT_CONTRAST = 3.1
# Below this a template's own text colour is a mistake; above it, the designer's choice.
_DELIBERATE = 2.2


def ink_for(level: Level, size: float, ground: Rgb, style: Style, slot: Slot | None) -> Colour | None:
    """The colour to write, or None where the inherited one will do."""
    least = _LARGE_TEXT_CONTRAST if size >= style.points(20) else TEXT_CONTRAST
    if slot and slot.kind in FOOTER_KINDS:
        least = _DELIBERATE
    if level.colour and contrast(level.colour, ground) >= least:
        return None
    for own in (level.colour,) if level.colour else level.prompt_colours:
        ratio = contrast(own, ground)
        can_deepen = (luminance(own) > luminance(ground)) == is_dark(ground)
        if ratio >= min(least, 3) or (ratio >= _DELIBERATE and can_deepen):
            colour = as_theme_colour(own, style.scheme)
            return colour.readable_on(ground, least) if can_deepen else colour
    return style.ink(ground)
