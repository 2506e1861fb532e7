"""The title of a slide that has it in a plain text box."""

from dataclasses import replace

from draftdeck.making.sources.office.powerpoint.geometry import ShapeBounds
from draftdeck.making.sources.office.powerpoint.shapes import TITLES, SourceShape, leaves
from draftdeck.making.sources.office.shape_text import ShapeParagraph
from draftdeck.making.sources.prose import ends_sentence
from draftdeck.making.sources.tables.cells import is_figure, tidy_cell

_LONGEST_MESSAGE = 220
_SHORTEST_MESSAGE = 50
_LONGEST_LABEL = 80
_TOP_SHARE = 0.22


def with_title_marked(shapes: list[SourceShape], page: ShapeBounds) -> list[SourceShape]:
    """The words in the largest type at the top of the slide get the role of a title, however long they are."""
    worded = [shape for shape in leaves(shapes) if shape.lines]
    if len(worded) + any(not shape.lines for shape in leaves(shapes)) < 2 or any(
        shape.role in TITLES for shape in worded
    ):
        return shapes
    top = [
        shape
        for shape in worded
        if shape.box and shape.box.top < page.height * _TOP_SHARE and _is_words(shape.lines[0])
    ]
    title = max(top, key=lambda shape: shape.lines[0].points, default=None)
    if title is None:
        return shapes
    # A word may be set larger than the message that runs across the top.
    first = min(top, key=lambda shape: shape.box.top if shape.box else 0)
    is_message = first.box and first.box.width > page.width / 2 and len(first.text) > _SHORTEST_MESSAGE
    title = first if is_message and first.lines[0].points * 1.5 > title.lines[0].points else title
    points = title.lines[0].points
    own = next((index for index, line in enumerate(title.lines) if line.points != points), len(title.lines))
    others = [*title.lines[own:], *(line for shape in worded if shape is not title for line in shape.lines)]
    # Key figures and a few words may be set larger than the title, but the body is not.
    rivals = sum(len(line.text) for line in others if line.points >= points and not is_figure(tidy_cell(line.text)))
    is_largest = rivals * 4 < sum(len(line.text) for line in others) or not others
    # On a cover, the title is far larger than anything above it.
    is_largest &= not any(line.points > points * 1.5 and len(line.text) > 6 and _is_words(line) for line in others)
    is_alone = sum(shape.lines[0].points == points for shape in top) == 1
    if (
        not is_largest
        or not is_alone
        or own > 2
        or sum(len(line.text) for line in title.lines[:own]) > _LONGEST_MESSAGE
    ):
        return shapes
    marked = replace(title, role="title", lines=title.lines[:own])
    title.lines = title.lines[own:]
    return [marked, *shapes]


def title_among(shapes: list[SourceShape]) -> SourceShape | None:
    """Of shapes in reading order: the title, or else the largest of the first short lines that is no small label."""
    if title := next((shape for shape in shapes if shape.role in TITLES), None):
        return title
    lines = {shape: shape.lines[0] for shape in shapes[:4] if len(shape.lines) == 1 and "\n" not in shape.text}
    body = [line.points for shape in shapes for line in shape.lines if ends_sentence(line.text) and line.points]
    named = [
        shape
        for shape, line in lines.items()
        if len(line.text) <= _LONGEST_LABEL and _is_words(line) and not ends_sentence(line.text)
        if line.points > min(body, default=0) * 0.8
    ]
    return max(named, key=lambda shape: lines[shape].points, default=None)


def _is_words(line: ShapeParagraph) -> bool:
    return not line.is_item and sum(map(str.isalpha, line.text[:20])) > 1 and not is_figure(tidy_cell(line.text))
