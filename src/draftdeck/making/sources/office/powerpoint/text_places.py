"""About where a shape's paragraphs stand, which is often a small part of the shape."""

import math

from draftdeck.making.sources.office.powerpoint.geometry import POINT, ShapeBounds
from draftdeck.making.sources.office.powerpoint.shapes import SourceShape
from draftdeck.making.sources.office.shape_text import ShapeParagraph

_INSETS = {"lIns": 91_440, "tIns": 45_720, "rIns": 91_440, "bIns": 45_720}
_SHARE_BEFORE = {"ctr": 0.5, "r": 1, "b": 1}
_LEADING = 1.25


def text_places(shape: SourceShape, box: ShapeBounds) -> list[ShapeBounds]:
    """One for each of its lines. Text that is turned or in columns may be anywhere in its box."""
    layout = shape.text_layout
    is_plain = (
        layout.get("vert", "horz") == "horz" and layout.get("numCol", "1") == "1" and layout.get("rot", "0") == "0"
    )
    if not is_plain or not shape.frame or not shape.frame.is_level:
        return [box] * len(shape.lines)
    left, top, right, bottom = (
        int(layout[name]) if layout.get(name, "").isdecimal() and len(layout[name]) < 10 else usual
        for name, usual in _INSETS.items()
    )
    room, depth = box.width - left - right, 0.0
    places = []
    for line in shape.lines:
        size = line.points * POINT
        widths = _widths(line)
        most = max(widths) if layout.get("wrap") == "none" else max(room, size)
        width = min(max(widths), most)
        start = box.left + left + (room - width) * _SHARE_BEFORE.get(line.alignment, 0)
        depth += line.blanks_before * size * _LEADING
        height = sum(math.ceil(each / most) or 1 for each in widths) * size * _LEADING
        places.append(ShapeBounds(start, depth, start + width, depth + height))
        depth += height
    first = box.top + top + (box.height - top - bottom - depth) * _SHARE_BEFORE.get(layout.get("anchor", ""), 0)
    return [place._replace(top=first + place.top, bottom=first + place.bottom) for place in places]


def _widths(line: ShapeParagraph) -> list[float]:
    """A letter of three bytes is about one em wide, and one of a single byte half of that."""
    return [
        (len(each) + len(each.encode("utf-8", "replace"))) * line.points * POINT / 4 for each in line.text.split("\n")
    ]
