"""Text that nobody sees, because it is tiny, clear or in the colour of what lies behind it."""

import re
from functools import lru_cache

from PIL import ImageColor

from draftdeck.messages import Notice

type Rgba = tuple[float, float, float, float]
"""Red, green and blue up to 255, and the opacity up to 1."""
type Paint = frozenset[Rgba]
"""Every colour that something may have: a gradient has several, and so has what is not known for sure."""

CLEAR: Paint = frozenset({(0, 0, 0, 0)})
BLACK: Paint = frozenset({(0, 0, 0, 1)})
WHITE: Paint = frozenset({(255, 255, 255, 1)})
ANY_COLOUR = BLACK | WHITE
"""No colour is lost on both."""
UNKNOWN = ANY_COLOUR | CLEAR

SAME_SHADE = 16
"""Of 255 steps, the difference that the eye misses."""
TINY_POINTS = 3
LEFT_OUT = Notice(
    "text that cannot be seen (tiny, covered, or in the colour of its background) was left out. "
    "Make it visible to use it."
)

_FUNCTION = re.compile(r"(rgb|hsl)a?\(([^()]*)\)")
_AMOUNT = re.compile(r"(\d{1,3}(?:\.\d+)?|\.\d+)(%?)")


@lru_cache(maxsize=1024)
def is_lost(ink: Paint, ground: Paint) -> bool:
    """Whether the ink cannot be told from the ground, whichever of their colours they have."""
    return all(
        abs(own[channel] - behind[channel]) * own[3] <= SAME_SHADE
        for own in ink
        for behind in ground
        for channel in range(3)
    )


@lru_cache(maxsize=1024)
def over(paint: Paint, ground: Paint) -> Paint:
    """The ground once it is painted. Only the extremes are kept, which is all that `is_lost` needs."""
    red, green, blue = (
        [own[channel] * own[3] + behind[channel] * (1 - own[3]) for own in paint for behind in ground]
        for channel in range(3)
    )
    return frozenset((pick(red), pick(green), pick(blue), 1) for pick in (min, max))


def is_opaque(paint: Paint) -> bool:
    return all(colour[3] > 0.97 for colour in paint)


def faded(paint: Paint, opacity: float) -> Paint:
    return frozenset((red, green, blue, own * min(max(opacity, 0), 1)) for red, green, blue, own in paint)


@lru_cache(maxsize=1024)
def named_colour(name: str) -> Paint | None:
    """As a style sheet spells one, or as the six bare digits of Office."""
    name = name.strip().lower()
    if name == "transparent":
        return CLEAR
    opacity = 1.0
    if (function := _FUNCTION.fullmatch(name)) and len(amounts := _AMOUNT.findall(function[2])) in (3, 4):
        for amount, percent in amounts[3:]:
            opacity = float(amount) / (100 if percent else 1)
        if function[1] == "hsl":
            name = "hsl({},{}%,{}%)".format(*(float(amount) for amount, _ in amounts))
        else:
            name = "rgb({},{},{})".format(*(round(float(each) * (2.55 if percent else 1)) for each, percent in amounts))
    try:
        red, green, blue, *alpha = ImageColor.getrgb(f"#{name}" if re.fullmatch("[0-9a-f]{6}", name) else name)
    except ValueError:
        return None
    return faded(frozenset({(red, green, blue, alpha[0] / 255 if alpha else 1)}), opacity)
