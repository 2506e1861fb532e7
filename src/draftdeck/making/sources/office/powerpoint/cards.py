"""Key figures shown as cards: a large figure and the few words around it are one statement."""

import re
from collections.abc import Callable
from dataclasses import replace

from draftdeck.making.sources.office.powerpoint.geometry import ShapeBounds
from draftdeck.making.sources.office.powerpoint.shapes import TITLES, SourceShape
from draftdeck.making.sources.office.shape_text import ShapeParagraph
from draftdeck.making.sources.tables.cells import is_value, tidy_cell

_LARGER = 1.25
_MOST_LINES = 4
_LONGEST_LINE = 80
_LONGEST_UNIT = 6
_RATIO = re.compile(r"\D{0,2}[\d.,]+\D{0,4}[/→~～–]\D{0,3}[\d.,]+\D{0,4}")


def with_cards_joined(shapes: list[SourceShape], pause: Callable[[], None]) -> list[SourceShape]:
    """The shapes, with those of each card replaced by one that says `Sales: $48M, up 12%`."""
    short = [shape for shape in shapes if _is_short(shape)]
    figures = {shape: line for shape in short if (line := _figure(shape))}
    # 1, 2, 3 are the steps of a process.
    counted = sorted(int(line.text) for line in figures.values() if re.fullmatch("[0-9]{1,2}", line.text.strip()))
    if len(counted) > 1 and counted == list(range(1, len(counted) + 1)):
        return shapes
    cards = {shape: [shape] for shape, line in figures.items() if not _is_outshone(shape, figures, pause)}
    for shape in short:
        pause()
        owners = [owner for owner in cards if shape not in cards and _belongs(shape, owner, figures[owner])]
        if owners:
            cards[min(owners, key=lambda owner: _distance(shape, owner))].append(shape)
    joined = {owner: card for owner, members in cards.items() if (card := _joined(owner, figures[owner], members))}
    used = {member for owner in joined for member in cards[owner]}
    return [joined.get(shape, shape) for shape in shapes if shape in joined or shape not in used]


def _is_short(shape: SourceShape) -> bool:
    is_plain = all(len(line.text) <= _LONGEST_LINE for line in shape.lines) and not all(
        line.is_item for line in shape.lines
    )
    return shape.role not in TITLES and 0 < len(shape.lines) <= _MOST_LINES and is_plain


def _figure(shape: SourceShape) -> ShapeParagraph | None:
    """The one figure in the shape's largest type."""
    points = max(line.points for line in shape.lines)
    largest = [line for line in shape.lines if line.points == points and not line.is_item]
    figures = [line for line in largest if is_value(tidy_cell(line.text)) or _RATIO.fullmatch(line.text)]
    return figures[0] if len(figures) == 1 else None


def _is_outshone(shape: SourceShape, figures: dict[SourceShape, ShapeParagraph], pause: Callable[[], None]) -> bool:
    """A small `+12%` under a large figure is a part of its card."""
    pause()
    return any(_belongs(shape, other, line) for other, line in figures.items() if other is not shape)


def _belongs(shape: SourceShape, owner: SourceShape, figure: ShapeParagraph) -> bool:
    if not shape.box or not owner.box or any(line.points * _LARGER > figure.points for line in shape.lines):
        return False
    own, box = shape.box, owner.box
    shared = min(own.right, box.right) - max(own.left, box.left)
    is_stacked = shared * 2 > max(own.right - own.left, box.right - box.left)
    return _distance(shape, owner) <= box.bottom - box.top and (is_stacked or _is_unit(shape, owner))


def _is_unit(shape: SourceShape, owner: SourceShape) -> bool:
    if not shape.box or not owner.box or len(shape.text) > _LONGEST_UNIT or re.search(r"\d", shape.text):
        return False
    middle = (shape.box.top + shape.box.bottom) // 2
    return owner.box.top < middle < owner.box.bottom and shape.box.left * 2 > owner.box.left + owner.box.right


def _distance(shape: SourceShape, other: SourceShape) -> float:
    a, b = shape.box or ShapeBounds(0, 0, 0, 0), other.box or ShapeBounds(0, 0, 0, 0)
    return max(a.top - b.bottom, b.top - a.bottom, 0) + max(a.left - b.right, b.left - a.right, 0)


def _joined(owner: SourceShape, figure: ShapeParagraph, members: list[SourceShape]) -> SourceShape | None:
    units = [member for member in members if member is not owner and _is_unit(member, owner)]
    stack = sorted(
        (member for member in members if member not in units), key=lambda each: (each.box and each.box.top) or 0
    )
    words = [tidy_cell(line.text) for member in stack for line in member.lines if line is not figure]
    if not words or len(words) > _MOST_LINES:
        return None
    label = next((text for text in words if not is_value(text)), words[0])
    words.remove(label)
    unit = "".join((" " if member.text[0].isascii() else "") + member.text for member in units)
    comma = ", " if label.isascii() else "、"
    text = f"{label.rstrip(':：')}: " + comma.join([tidy_cell(figure.text) + unit, *words])
    edges = list(zip(*(member.box for member in members if member.box), strict=True))
    box = ShapeBounds(min(edges[0]), min(edges[1]), max(edges[2]), max(edges[3])) if edges else None
    return replace(owner, box=box, lines=[ShapeParagraph(text, 0, is_item=True)])
