"""Key figures shown as cards: a large figure and the few words around it are one statement."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, pairwise

from draftdeck.making.sources.office.powerpoint.geometry import POINT, ShapeBounds, around
from draftdeck.making.sources.office.powerpoint.shapes import TITLES, SourceShape
from draftdeck.making.sources.office.shape_text import ShapeParagraph
from draftdeck.making.sources.tables.cells import is_value, tidy_cell
from draftdeck.text import read_heading

_LARGER = 1.25
_MOST_LINES = 4
_LONGEST_LINE = 80
_LONGEST_UNIT = 6
_TALLEST_TILE = 6
_IN_LINE = 5 * POINT
_RATIO = re.compile(r"\D{0,2}[\d.,]+\D{0,4}[/→~～–]\D{0,3}[\d.,]+\D{0,4}")


def with_cards_joined(shapes: list[SourceShape], pause: Callable[[], None]) -> list[SourceShape]:
    """The shapes, with those of each card replaced by one that says `Sales: $48M, up 12%`."""
    short = [shape for shape in shapes if _is_short(shape)]
    figures = {shape: line for shape in short if (line := _figure(shape))}
    # 1, 2, 3 are the steps of a process.
    counted = sorted(
        (line.points, int(line.text)) for line in figures.values() if re.fullmatch("[0-9]{1,2}", line.text.strip())
    )
    for _, alike in groupby(counted, lambda pair: pair[0]):
        if len(numbers := [number for _, number in alike]) > 1 and numbers == list(range(1, len(numbers) + 1)):
            return shapes
    cards = {shape: [shape] for shape, line in figures.items() if not _is_outshone(shape, figures, pause)}
    tiles = _tiles(shapes, list(cards), pause)
    for shape in short:
        pause()
        if shape in cards:
            continue
        owners = [owner for owner, tile in tiles.items() if _is_on(tile, shape) and _is_smaller(shape, figures[owner])]
        owners = owners or [owner for owner in cards if owner not in tiles and _belongs(shape, owner, figures[owner])]
        if len(owners) == 1 or (owners and not _is_across(shape, owners)):
            cards[min(owners, key=lambda owner: _distance(shape, owner))].append(shape)
    joined = {
        owner: card
        for owner, members in cards.items()
        if (card := _joined(owner, figures[owner], members, owner in tiles))
    }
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
    # Among lines of its own size, `12 shops opened` is only one more line.
    return figures[0] if len(figures) == 1 and (len(largest) == 1 or figures[0].text.count(" ") < 2) else None


def _is_outshone(shape: SourceShape, figures: dict[SourceShape, ShapeParagraph], pause: Callable[[], None]) -> bool:
    """A small `+12%` under a large figure is a part of its card."""
    pause()
    return any(_belongs(shape, other, line) for other, line in figures.items() if other is not shape)


def _tiles(
    shapes: list[SourceShape], owners: list[SourceShape], pause: Callable[[], None]
) -> dict[SourceShape, ShapeBounds]:
    """For each figure that has a panel to itself, that panel."""
    tiles = {}
    panels = [shape.box for shape in shapes if owners and shape.box and shape.kind == "sp" and not shape.lines]
    for panel in sorted(panels, key=lambda panel: -panel.area):
        pause()
        held = [owner for owner in owners if _is_on(panel, owner)]
        box = held[0].box if len(held) == 1 else None
        if box and box.height * 1.3 < panel.height < box.height * _TALLEST_TILE:
            tiles[held[0]] = panel
    return tiles


def _is_on(panel: ShapeBounds, shape: SourceShape) -> bool:
    return bool(shape.box and panel.holds(shape.box.inner(0.2)))


def _is_smaller(shape: SourceShape, figure: ShapeParagraph) -> bool:
    return all(line.points * _LARGER <= figure.points for line in shape.lines)


def _is_across(shape: SourceShape, owners: list[SourceShape]) -> bool:
    """Whether it stands over or under figures that are side by side, and so is the label of none."""
    boxes = [owner.box for owner in owners if owner.box and not _is_unit(shape, owner)]
    return bool(boxes) and max(box.left for box in boxes) >= min(box.right for box in boxes)


def _belongs(shape: SourceShape, owner: SourceShape, figure: ShapeParagraph) -> bool:
    if not shape.box or not owner.box or not _is_smaller(shape, figure):
        return False
    own, box = shape.box, owner.box
    shared = min(own.right, box.right) - max(own.left, box.left)
    # A box that fits its text is narrower or wider than the figure's, but in line with it.
    is_in_line = (
        min(abs(own.left - box.left), abs(own.right - box.right), abs((own.centre - box.centre).real)) < _IN_LINE
    )
    is_stacked = shared * 2 > max(own.width, box.width) or (is_in_line and own.width < box.width * 3)
    return _distance(shape, owner) <= box.height and (is_stacked or _is_unit(shape, owner))


def _is_unit(shape: SourceShape, owner: SourceShape) -> bool:
    if not shape.box or not owner.box or len(shape.text) > _LONGEST_UNIT or re.search(r"\d", shape.text):
        return False
    middle = (shape.box.top + shape.box.bottom) // 2
    return owner.box.top < middle < owner.box.bottom and shape.box.left * 2 > owner.box.left + owner.box.right


def _names_unit(text: str) -> bool:
    return len(text) <= _LONGEST_UNIT and read_heading(f"({text})").is_known


def _distance(shape: SourceShape, other: SourceShape) -> float:
    a, b = shape.box or ShapeBounds(0, 0, 0, 0), other.box or ShapeBounds(0, 0, 0, 0)
    return max(a.top - b.bottom, b.top - a.bottom, 0) + max(a.left - b.right, b.left - a.right, 0)


def _joined(
    owner: SourceShape, figure: ShapeParagraph, members: list[SourceShape], is_tile: bool
) -> SourceShape | None:
    units = [member for member in members if member is not owner and _is_unit(member, owner)]
    stack = sorted(
        (member for member in members if member not in units), key=lambda each: each.box.centre.imag if each.box else 0
    )
    lines = [line for member in stack for line in member.lines]
    unit_texts = [member.text for member in units]
    for last, line in pairwise(list(lines)):
        if last is figure and not units and figure.text[-1].isdigit() and _names_unit(line.text) and len(lines) > 2:
            unit_texts.append(line.text)
            lines.remove(line)
    words = [tidy_cell(line.text) for line in lines if line is not figure]
    if not 0 < len(words) <= _MOST_LINES + (2 if is_tile else 0):
        return None
    label = next((text for text in words if not is_value(text)), words[0])
    words.remove(label)
    # A small figure under a word belongs to that word.
    remarks = words[:1]
    for upper, text in pairwise(words):
        if not re.search(r"\d", upper) and re.match(r"\D{0,2}\d", text):
            remarks[-1] += f" {text}"
        else:
            remarks.append(text)
    unit = "".join((" " if text[0].isascii() and text[0] != "%" else "") + text for text in unit_texts)
    comma = ", " if label.isascii() else "、"
    text = f"{label.rstrip(':：')}: " + comma.join([tidy_cell(figure.text) + unit, *remarks])
    boxes = [member.box for member in members if member.box]
    return replace(owner, box=around(boxes) if boxes else None, lines=[ShapeParagraph(text, 0, is_item=True)])
