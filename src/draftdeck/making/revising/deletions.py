"""Which shapes go when lines are deleted. A card that held only deleted text would be left as an empty box."""

from itertools import groupby

from draftdeck.making.editing import EditedShape, Frame
from draftdeck.making.editing.markup import find, first
from draftdeck.making.revising.lines import Edits, SlideLines

_LARGEST_CARD = 0.35


def deleted_shapes(slide: SlideLines, edits: Edits) -> list[EditedShape]:
    gone = []
    for shape, group in groupby(slide.lines, key=lambda line: line.shape):
        lines = list(group)
        is_bare = shape and lines[0].kind == "text" and (shape.placeholder or find(shape.element, "*/p:cNvSpPr/@txBox"))
        if shape and not (any(map(edits.of, lines)) if is_bare else lines[0].kind != "object" or edits.of(lines[0])):
            gone.append(shape)
    with_content = {line.shape for line in slide.lines}
    plain = [one for one in slide.shapes if one not in with_content and one.kind in ("text", "other") and one.frame]
    plain = [one for one in plain if not one.placeholder and not find(one.element, ".//a:t/text()")]
    staying = [one for one in slide.shapes if one not in gone and one not in plain]
    most = _LARGEST_CARD * _area(slide.slide.deck.page)
    cards = [
        card
        for card in plain
        if _area(card.frame) < most and any(_holds(card, one) for one in gone)
        if not any(_holds(card, one) for one in staying)
    ]
    return gone + [one for one in plain if any(_holds(card, one) for card in cards)]


def is_joined(shape: EditedShape) -> bool:
    """Whether a connector ends on it."""
    return first(shape.element, "*/p:cNvPr/@id") in find(shape.element, "//a:stCxn/@id|//a:endCxn/@id")


def _area(frame: Frame | None) -> float:
    return frame.width * frame.height if frame else 0


def _holds(card: EditedShape, shape: EditedShape) -> bool:
    outer, inner = card.frame, shape.frame
    if not (outer and inner) or _area(inner) > 1.2 * _area(outer):
        return False
    return outer.x <= inner.x + inner.width / 2 <= outer.right and outer.y <= inner.y + inner.height / 2 <= outer.bottom
