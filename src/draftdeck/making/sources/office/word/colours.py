"""The colours of Word's own markup, which names those of the theme in its own way."""

import re

from draftdeck.making.sources.office.colours import Theme, changed, share
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.xml import Element, attribute, find, name_of
from draftdeck.making.sources.unseen import ANY_COLOUR, BLACK, CLEAR, WHITE, Paint, faded, named_colour, over

_NAMES = {
    **{"background1": "bg1", "text1": "tx1", "background2": "bg2", "text2": "tx2"},
    **{"light1": "lt1", "dark1": "dk1", "light2": "lt2", "dark2": "dk2"},
    **{"hyperlink": "hlink", "followedHyperlink": "folHlink"},
}
_HIGHLIGHTS = {
    **{"green": "lime", "darkGreen": "green", "darkBlue": "navy", "darkRed": "maroon", "darkCyan": "teal"},
    **{"darkMagenta": "purple", "darkYellow": "olive", "darkGray": "gray", "lightGray": "silver"},
}


def theme_of(document: OfficePart) -> Theme:
    settings = document.related("settings")
    mapping = find(settings.xml if settings else None, "clrSchemeMapping")
    roles = {role: attribute(mapping, role.replace("tx", "t")) for role in ("bg1", "tx1", "bg2", "tx2")}
    return Theme(document.related("theme"), {role: _NAMES.get(name, name) for role, name in roles.items() if name})


def colour_of(element: Element | None, plain: str, themed: str, theme: Theme) -> Paint | None:
    """From the attributes of those names. None where it is automatic."""
    name = attribute(element, themed)
    paint = theme.named(_NAMES.get(name, name))
    if paint == ANY_COLOUR:
        return named_colour(attribute(element, plain))
    for change in ("Tint", "Shade"):
        if re.fullmatch("[0-9A-Fa-f]{2}", digits := attribute(element, themed.removesuffix("Color") + change)):
            amount = int(digits, 16) / 255
            paint = changed(changed(paint, "lumMod", amount), "lumOff", 1 - amount if change == "Tint" else 0)
    return paint


def shading_of(shading: Element | None, theme: Theme) -> Paint:
    """A pattern counts as it looks from a distance."""
    pattern = attribute(shading)
    if shading is None or pattern == "nil":
        return CLEAR
    fill = colour_of(shading, "fill", "themeFill", theme)
    if pattern in ("clear", ""):
        return fill or CLEAR
    percent = re.fullmatch(r"pct(\d\d?)", pattern)
    density = int(percent[1]) / 100 if percent else 1 if pattern == "solid" else 0.4
    return over(faded(colour_of(shading, "color", "themeColor", theme) or BLACK, density), fill or WHITE)


def highlight_of(highlight: Element) -> Paint:
    return named_colour(_HIGHLIGHTS.get(attribute(highlight), attribute(highlight))) or CLEAR


def text_fill_of(fill: Element) -> Paint | None:
    """Of Word's text effects, in which `alpha` is how clear a colour is. None where the plain colour tells."""
    if find(fill, "noFill") is not None:
        return CLEAR
    if (alpha := find(fill, "solidFill/*/alpha")) is not None and share(alpha) > 0.9:
        return CLEAR
    return ANY_COLOUR if any(name_of(kind) == "gradFill" for kind in fill) else None
