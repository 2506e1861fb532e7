"""Whether a page's text can be told from its background, and is large enough to read."""

import re
from collections.abc import Callable
from typing import NamedTuple

from draftdeck.making.sources.html.styles import HtmlElement, in_points
from draftdeck.making.sources.unseen import (
    ANY_COLOUR,
    BLACK,
    CLEAR,
    TINY_POINTS,
    UNKNOWN,
    WHITE,
    Paint,
    faded,
    is_lost,
    named_colour,
    over,
)

_WORD = re.compile(r"[\w-]+\([^()]*\)|[#\w.%-]+")
_OPACITY = re.compile(r"(\d*\.?\d{1,9})(%?)")
_MEDIA = ("img", "svg", "video", "canvas", "picture")
_USUAL_POINTS = 12


class _Look(NamedTuple):
    ink: Paint = BLACK
    ground: Paint = WHITE
    points: float = _USUAL_POINTS
    opacity: float = 1
    is_outlined: bool = False


class Visibility:
    """Give it the elements in their order. `style_of` tells the style of any."""

    def __init__(self, root: HtmlElement, style_of: Callable[[HtmlElement], dict[str, str]]) -> None:
        self._style_of = style_of
        self._looks: dict[HtmlElement, _Look] = {}
        self._has_linked_sheet = any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link"))

    def hides(self, element: HtmlElement, style: dict[str, str]) -> bool | None:
        """Whether the element's own text cannot be seen. None where it looks like that around it."""
        # A sheet that is not fetched may paint whatever has a class.
        is_classed = self._has_linked_sheet and "class" in element.attrib
        if not style and not is_classed:
            return None
        outer = self._around(element)
        ground = ANY_COLOUR if is_classed or "dark" in style.get("color-scheme", "") else outer.ground
        if style.get("position") in ("absolute", "fixed", "relative") and self._may_overlie(element, style):
            ground = ANY_COLOUR
        ink = _colour(style["color"], outer.ink) if "color" in style else outer.ink
        ink = _colour(style.get("-webkit-text-fill-color", "currentcolor"), ink)
        if is_classed and "color" not in style:
            ink = ANY_COLOUR
        paint = _background(style.get("background", ""))
        if "maybe-color" in style:
            ink = ANY_COLOUR
        if "maybe-background" in style or "before-background" in style or "background-image" in style:
            paint |= _background(style.get("maybe-background") or style.get("before-background") or "url()")
        opacity = _OPACITY.fullmatch(style.get("opacity", ""))
        points = in_points(style.get("font-size", ""), outer.points)
        effects = (style.get(name, "none") for name in ("text-shadow", "-webkit-text-stroke", "background-clip"))
        look = _Look(
            ink,
            over(paint, ground),
            (_USUAL_POINTS if "font-size" in style else outer.points) if points is None else points,
            outer.opacity * (min(float(opacity[1]) / (100 if opacity[2] else 1), 1) if opacity else 1),
            outer.is_outlined or any(effect != "none" and not effect.endswith("box") for effect in effects),
        )
        # Nobody hides a whole page, so something that is not followed must lie behind it.
        if element.tag in ("html", "body") and "color" in style and is_lost(look.ink, look.ground):
            look = look._replace(ground=ANY_COLOUR)
        if look == outer:
            return None
        self._looks[element] = look
        return look.points <= TINY_POINTS or is_lost(
            faded(ANY_COLOUR if look.is_outlined else ink, look.opacity), look.ground
        )

    def points(self, element: HtmlElement) -> float:
        """The size of the text of an element that was given."""
        return (self._looks.get(element) or self._around(element)).points

    def _around(self, element: HtmlElement) -> _Look:
        return next(filter(None, map(self._looks.get, element.iterancestors())), _Look()) if self._looks else _Look()

    def _may_overlie(self, element: HtmlElement, style: dict[str, str]) -> bool:
        """Whether a picture or a fill beside it in the markup may lie behind it on the screen."""
        parent = element.getparent()
        for other in (element.getprevious(), element.getnext(), None if parent is None else parent[0]):
            if other is not None and other is not element:
                own = self._style_of(other)
                is_layered = style["position"] != "relative" or own.get("position") in ("absolute", "fixed")
                is_painted = "background" in own or "background-image" in own
                if is_layered and (is_painted or next(other.iter(*_MEDIA), None) is not None):
                    return True
        return False


def _colour(value: str, current: Paint) -> Paint:
    return current if value == "currentcolor" else named_colour(value[:100]) or ANY_COLOUR


def _background(value: str) -> Paint:
    if re.search(r"url\(|gradient\(|var\(|currentcolor", value):
        return UNKNOWN
    words = _WORD.findall(value[:200])
    return next(filter(None, map(named_colour, words)), UNKNOWN if "(" in value else CLEAR)
