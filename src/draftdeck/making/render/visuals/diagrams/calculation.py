"""A worked example: its terms with their operators, each with a caption, and its result picked out."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from draftdeck.deck import Entry, escape, plain
from draftdeck.making.render.canvas import Drawn, Line, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Para
from draftdeck.making.render.visuals.diagrams.sketch import EntrySketch, TooNarrowError
from draftdeck.messages import Notice
from draftdeck.text import Quantity, read_quantity

# With no space after it, a plus or a minus is the figure's own sign, unless the term follows another.
_OPERATOR = re.compile(r"([×÷=＝≈≒＋－]|[-+−*/]|x(?=\s))\s*(?=\S)")
_USUAL = {"x": "×", "*": "×", "/": "÷", "-": "−", "－": "−", "＋": "+", "＝": "=", "≒": "≈"}
_EQUALS = ("=", "≈")
_MOST_ACROSS = 5


def across(sketch: EntrySketch) -> float:
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    terms, between = _terms(entries), sketch.points() * 2
    columns = box.columns(len(entries), between)
    inner = columns[0].width - pad
    widest = max(style.width(Para(text, 1, bold=True)) for _, text in terms)
    size = min(sketch.points(2), math.floor(0.9 * inner / max(widest, 1)))
    if len(entries) > _MOST_ACROSS or size < sketch.points(1.1):
        raise TooNarrowError
    texts = [
        [Para(text, size, bold=True, align="center"), *(_caption(sketch, one) for one in entry.details)]
        for (_, text), entry in zip(terms, entries, strict=True)
    ]
    needed = sketch.height(texts, inner) + 2 * pad
    height = max(needed, min(needed + 2.5 * pad, box.height))
    air = pad + (height - needed) / 2
    for index, (entry, column, (figure, *captions)) in enumerate(zip(entries, columns, texts, strict=True)):
        operator, tile = terms[index][0], replace(column, height=height)
        is_result = operator in _EQUALS and index == len(entries) - 1
        paras = [figure if is_result else replace(figure, colour=style.accent_text), *captions]
        fill = style.accent if is_result else style.surface
        shapes: list[Drawn] = [Shape(tile, paras, fill, insets=(pad / 2, air, pad / 2, 0), name="Term")]
        if operator:
            sign = Para(operator, sketch.points(1.5), style.muted, bold=True, align="center")
            place = Box(tile.x - between, tile.y, between, height)
            shapes.insert(0, Shape(place, [sign], anchor="middle", wrap=False, name="Operator"))
        sketch.add(entry, *shapes)
    return height


def down(sketch: EntrySketch) -> float:
    """As on paper: the figures one under another, and a rule above each result."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    terms, sign_width = _terms(entries), sketch.points() * 2.4
    figures = [[Para(text, sketch.points(1.2), bold=True, align="right")] for _, text in terms]
    width = min(max(style.width(figure) for (figure,) in figures) + pad, 0.45 * box.width)
    captions = [[Para(text, sketch.points()) for text in entry.details] for entry in entries]
    left = sign_width + width + 2 * pad
    needed = max(sketch.height(figures, width), sketch.height(captions, box.width - left)) + 0.6 * pad
    height = sketch.grown(needed, len(entries))
    for index, (entry, (operator, _)) in enumerate(zip(entries, terms, strict=True)):
        row = Box(box.x, box.y + index * height, box.width, height)
        is_result = operator in _EQUALS
        sign = Para(operator, sketch.points(1.2), style.muted, bold=True, align="center")
        fill = style.tint(style.accent) if is_result and index == len(entries) - 1 else None
        shapes: list[Drawn] = [
            Shape(row, captions[index], fill, anchor="middle", insets=(left, 0, 0, 0), name="Caption"),
            Shape(replace(row, width=sign_width), [sign], anchor="middle", wrap=False, name="Operator"),
            Shape(replace(row, x=row.x + sign_width, width=width), figures[index], anchor="middle", name="Term"),
        ]
        sketch.add(entry, *shapes, *([Line(row.x, row.y, row.right, row.y, style.muted)] if is_result else []))
    return len(entries) * height


def wrong_results(entries: Sequence[Entry]) -> Iterator[str]:
    """A warning for each result that its terms do not give, read from left to right or with products first."""
    run: list[tuple[str, Quantity | None]] = []
    for operator, text in _terms(entries):
        figure = read_quantity(plain(text))
        if operator in _EQUALS and figure and (results := _results(run)):
            # A whole step, since an order is rounded up and a headcount down.
            step = figure.step / (100 if figure.unit == "%" else 1)
            if all(abs(result - _worth(figure)) >= step for result in results):
                yield Notice("The calculation's terms do not give {result}. Check its figures.", result=plain(text))
        run = [("", figure)] if operator in _EQUALS else [*run, (operator, figure)]


def _results(run: Sequence[tuple[str, Quantity | None]]) -> list[float]:
    """None where words, a change of unit or a percentage that is added on make the meaning uncertain."""
    terms = [(operator, figure) for operator, figure in run if figure and (figure.value or operator != "÷")]
    if not 1 < len(terms) == len(run) or not all(operator for operator, _ in terms[1:]):
        return []
    if len({figure.unit for operator, figure in terms if operator in "+−"} - {""}) > 1 or (
        any(operator in ("+", "−") and figure.unit == "%" for operator, figure in terms) and terms[0][1].unit != "%"
    ):
        return []
    running, products = _worth(terms[0][1]), [_worth(terms[0][1])]
    for operator, figure in terms[1:]:
        value = _worth(figure)
        if operator in ("×", "÷"):
            factor = value if operator == "×" else 1 / value
            running, products[-1] = running * factor, products[-1] * factor
        else:
            products.append(value if operator == "+" else -value)
            running += products[-1]
    return [running, sum(products)]


def _worth(figure: Quantity) -> float:
    return figure.value / 100 if figure.unit == "%" else figure.value


def _terms(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    """Each one's operator, if it has one, and the rest of its label."""
    terms = []
    for index, entry in enumerate(entries):
        text = plain(entry.label)
        match = _OPERATOR.match(text) if index else None
        terms.append((_USUAL.get(match[1], match[1]), escape(text[match.end() :])) if match else ("", entry.label))
    return terms


def _caption(sketch: EntrySketch, text: str) -> Para:
    return Para(text, sketch.points(0.85), align="center", before=sketch.pad / 3)
