"""The colour of a placeholder's text: the designer's wherever it can be read, and as near to it as can be elsewhere."""

from draftdeck.making.render.colours import TEXT_CONTRAST, Colour, Rgb, as_theme_colour, contrast, is_dark, luminance
from draftdeck.making.render.model import FOOTER_KINDS, TITLE_KINDS, Level, Slot
from draftdeck.making.render.style import Style

# The least contrast at which a designer's colour is kept, for large and for small type.
_LARGE_CONTRAST, _SMALL_CONTRAST = 3.1, 4.1
# Below this a template's own text colour is a mistake; above it, the designer's choice.
_DELIBERATE = 2.2


def text_colour_for(level: Level, size: float, ground: Rgb, style: Style, slot: Slot | None) -> Colour | None:
    """The colour to write, or None where the inherited one will do."""
    least = _LARGE_CONTRAST if size >= style.points(18) else _SMALL_CONTRAST
    # Body text needs some to spare, since it may stand on a band.
    wanted = least if slot and slot.kind in TITLE_KINDS else TEXT_CONTRAST
    if slot and slot.kind in FOOTER_KINDS:
        least = wanted = _DELIBERATE
    for own in (level.colour,) if level.colour else level.prompt_colours:
        ratio = contrast(own, ground)
        can_deepen = (luminance(own) > luminance(ground)) == is_dark(ground)
        if _DELIBERATE <= ratio < wanted and can_deepen:
            return as_theme_colour(own, style.scheme).readable_on(ground, wanted)
        if ratio >= least:
            return None if level.colour else as_theme_colour(own, style.scheme)
    return style.text_colour_on(ground)
