"""How much of an embedded picture its document shows."""

import math
import re

from lxml import etree

from draftdeck.limits.pictures import Crop
from draftdeck.making.sources.office.xml import Element, find, name_of

_NUMBER = re.compile(r"\s*(-?\d*\.?\d+)([f%]?)")
_SHOW_IT_ALL = re.compile(r"rect|frame|flowChartProcess|(?:round|snip)\w*Rect")


def crop_of(picture: Element) -> Crop | None:
    """Of a `blip` or an `imagedata`. None if it is cut to a shape that we cannot follow."""
    if name_of(picture) == "imagedata":
        sides = [_share(picture.get(f"crop{side}", ""), 1) for side in ("left", "top", "right", "bottom")]
        return Crop(sides[0], sides[1], sides[2], sides[3])
    if (fill := picture.getparent()) is None or (owner := fill.getparent()) is None:
        return Crop()
    outline = owner if name_of(owner) == "spPr" else find(owner, "spPr")
    preset = find(outline, "prstGeom")
    shape = "rect" if preset is None else preset.get("prst", "rect")
    if find(outline, "custGeom") is not None or not (shape == "ellipse" or _SHOW_IT_ALL.fullmatch(shape)):
        return None
    left, top, right, bottom = _edges(find(fill, "srcRect"))
    # A fill that is stretched past the edges of its shape is cut off there.
    past_left, past_top, past_right, past_bottom = _edges(find(fill, "stretch/fillRect"))
    left, right = _narrowed(left, right, past_left, past_right)
    top, bottom = _narrowed(top, bottom, past_top, past_bottom)
    return Crop(left, top, right, bottom, is_round=shape == "ellipse")


def crop_further(fill: Element, shares: tuple[float, float, float, float]) -> None:
    """Cuts from each side of a `blipFill` that share of what it shows, for `crop_of` to find."""
    if (rectangle := find(fill, "srcRect")) is None:
        rectangle = etree.SubElement(fill, "srcRect")
    edges = _edges(rectangle)
    for index, side in enumerate("ltrb"):
        shown = 1 - edges[index] - edges[index - 2]
        rectangle.set(side, str(round(100_000 * (edges[index] + max(shares[index], 0) * shown))))


def _edges(rectangle: Element | None) -> list[float]:
    return [0 if rectangle is None else _share(rectangle.get(side, ""), 100_000) for side in "ltrb"]


def _narrowed(start: float, end: float, inset_start: float, inset_end: float) -> tuple[float, float]:
    scale = (1 - start - end) / max(1 - inset_start - inset_end, 0.001)
    return start - min(inset_start, 0) * scale, end - min(inset_end, 0) * scale


def _share(typed: str, whole: int) -> float:
    number = _NUMBER.match(typed)
    share = float(number[1]) / {"f": 65536, "%": 100, "": whole}[number[2]] if number else 0
    return share if math.isfinite(share) else 0
