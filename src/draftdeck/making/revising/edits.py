"""Reads a model's changes to the lines of a slide, and makes them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from draftdeck.errors import DraftDeckError
from draftdeck.making.editing import EditedShape
from draftdeck.making.editing.animations import follow_paragraphs, remove_shape
from draftdeck.making.editing.markup import Element, find, first, remove
from draftdeck.making.editing.styled_text import StyledText, unmarked
from draftdeck.making.revising.deletions import deleted_shapes, is_joined
from draftdeck.making.revising.lines import Edits, Line, SlideLines
from draftdeck.messages import Notice

DELETE = "DELETE"
_ENTRY = re.compile(r"\[(L\d+)(\+?)\][:：]? ?(.*?)(?=(?: ?\| ?)?\[(?:L\d+\+?|-)\]|$)", re.MULTILINE)


def line_names(lines: Sequence[Line]) -> dict[Line, str]:
    return {line: f"L{number}" for number, line in enumerate(lines, 1)}


def entries(answer: str) -> list[tuple[str, bool, str]]:
    """Returns each line's name, whether the text is to follow it, and the text."""
    return [(name, bool(plus), text.strip()) for name, plus, text in _ENTRY.findall(answer)]


def read_edits(answer: str, slide: SlideLines) -> Edits:
    """Raises `DraftDeckError` for a change that cannot be made."""
    names = line_names(slide.lines)
    lines, edits = {name: line for line, name in names.items()}, Edits()
    for name, is_added, text in entries(answer):
        if not (line := lines.get(name)):
            raise DraftDeckError(Notice("there is no line {name}", name=name))
        cells = [cell.strip() for cell in text.removeprefix("|").split("|")]
        table = line.shape.table if line.shape and line.kind == "cell" else None
        if table and is_added and len(cells) > 1:
            width = len(table.cells[0])
            if len(cells) < width or any(cells[width:]):
                raise DraftDeckError(Notice("a new row must have {count} cells", count=width))
            edits.rows.setdefault(line, []).append(cells[:width])
        elif text == DELETE:
            edits.texts[line] = []
        elif is_added or edits.texts.get(line):
            edits.texts[line] = [*filter(None, edits.of(line)), text]
        elif text or line.kind == "cell":
            edits.texts[line] = [text]
    edits.texts = {line: texts for line, texts in edits.texts.items() if texts != [line.text]}
    breaks_a_diagram = any(map(is_joined, deleted_shapes(slide, edits)))
    for line, texts in edits.texts.items():
        if _is_impossible(line, texts, edits, slide.lines) or (breaks_a_diagram and not texts):
            raise DraftDeckError(Notice("the line {name} cannot be changed in that way", name=names[line]))
    return edits


def _is_impossible(line: Line, texts: Sequence[str], edits: Edits, lines: Sequence[Line]) -> bool:
    if line.kind == "object":
        return bool(texts)
    own = [one for one in lines if one.shape is line.shape]
    if line.kind in ("fixed", "label"):
        return len(texts) != 1 and bool(edits.of(own[0]) or own[0].kind != "object")
    # An empty box would be left in a diagram.
    is_drawn = (
        line.kind == "text" and line.shape and find(line.shape.element, "self::*[p:style][not(*/p:cNvSpPr/@txBox)]")
    )
    return bool(is_drawn) and not any(map(edits.of, own))


def replacements(edits: Edits) -> dict[Element, list[Element]]:
    """Returns the paragraphs that take each changed one's place."""
    return {
        styled.element: [styled.rebuilt(text) for text in texts]
        for line, texts in edits.texts.items()
        for styled in line.paragraphs
    }


def apply_edits(slide: SlideLines, edits: Edits) -> None:
    new, gone = replacements(edits), deleted_shapes(slide, edits)
    for one in gone:
        remove_shape(one.element)
        slide.slide.shapes.remove(one)
    slide.new_notes = [words for line in slide.lines if not line.shape for words in edits.words(line)]
    for shape, group in groupby(slide.lines, key=lambda line: line.shape):
        lines = list(group)
        if not shape or shape in gone or not any(line in edits.texts or line in edits.rows for line in lines):
            continue
        for body in dict.fromkeys(first(one.element, "..") for line in lines for one in line.paragraphs):
            origins = _write(body, new)
            if lines[0].kind == "text":
                follow_paragraphs(shape.element, origins)
        if labels := {
            line.text: unmarked(edits.of(line)[0]) for line in lines if line.kind == "label" and line in edits.texts
        }:
            slide.labels[shape].write({old: _spaced_as(old, text) for old, text in labels.items()})
        if shape.table:
            _arrange_rows(shape, [line for line in lines if line.kind == "cell"], edits)


def _spaced_as(old: str, new: str) -> str:
    """A formula joins a label to a figure."""
    return old[: len(old) - len(old.lstrip())] + new + old[len(old.rstrip()) :]


def _write(body: Element, new: Mapping[Element, list[Element]]) -> list[int]:
    """Returns the old index of each paragraph."""
    paragraphs, origins = find(body, "a:p"), list[int]()
    for index, paragraph in enumerate(paragraphs):
        own = new.get(paragraph, [paragraph])
        if not own and not origins and paragraph is paragraphs[-1]:
            own = [StyledText(paragraph).rebuilt("")]
        origins += [index] * len(own)
        if not own:
            remove(paragraph)
        elif own[0] is not paragraph:
            paragraph[:] = own[0][:]
        for added in reversed(own[1:]):
            paragraph.addnext(added)
    return origins


def _arrange_rows(shape: EditedShape, lines: Sequence[Line], edits: Edits) -> None:
    assert shape.table
    arranged = list(_rows(shape, lines, edits))
    if arranged and arranged != [(row, None) for row in range(len(shape.table.cells))]:
        copies = {place: texts for place, (_, texts) in enumerate(arranged) if texts}
        shape.table.arrange_rows([origin for origin, _ in arranged], float("inf"), copies)
        for place, texts in copies.items():
            for column, text in enumerate(texts):
                shape.table.write(place, column, unmarked(text))


def _rows(shape: EditedShape, lines: Sequence[Line], edits: Edits) -> Iterator[tuple[int, list[str] | None]]:
    """Yields each row of the new table: the old row that it is or is modelled on, and a new one's texts."""
    assert shape.table
    count = len(shape.table.cells)
    for row in range(count):
        own = [line for line in lines if line.cell[0] == row]
        is_emptied = any(line.words for line in own) and not any(map(edits.words, own))
        if not is_emptied or shape.table.has_merged_rows([row]):
            yield row, None
        # Neither the header nor a total is a model for a row of the body.
        model = min(max(1, min(row, count - 2)), count - 1)
        yield from ((model, texts) for line in own for texts in edits.rows.get(line, ()))
