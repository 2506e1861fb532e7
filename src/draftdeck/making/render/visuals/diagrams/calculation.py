"""A worked example or a rule: its terms with their operators, a row for each step, and its result picked out."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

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
_MOST_ACROSS, _MOST_STEPS = 5, 3


class _Term(NamedTuple):
    operator: str
    text: str
    entry: Entry


def across(sketch: EntrySketch) -> float:
    """Figures keep to one line, while the words of a rule may wrap."""
    box, pad, style = sketch.box, sketch.pad, sketch.style
    steps, between = _steps(sketch.entries), sketch.points() * 1.8
    count = max(map(len, steps))
    if count > _MOST_ACROSS or len(steps) > _MOST_STEPS:
        raise TooNarrowError
    inner = (box.width - between * (count - 1)) / count - pad
    figures = [Para(term.text, 1, bold=True) for step in steps for term in step if not _is_in_words(term)]
    size = min(
        sketch.points(2 if len(steps) == 1 else 1.6), math.floor(0.93 * inner / max([1, *map(style.width, figures)]))
    )
    if size < sketch.points(1.1):
        raise TooNarrowError

    words = [Para(term.text, 1, bold=True) for step in steps for term in step if _is_in_words(term)]
    unwrapped = math.floor(0.93 * inner / max([1, *map(style.width, words)]))
    word_size = min(size, sketch.points(1.5), max(unwrapped, sketch.points(1.1)))

    def paras(term: _Term) -> list[Para]:
        own = Para(term.text, word_size if _is_in_words(term) else size, bold=True, align="center")
        return [own, *(_caption(sketch, one) for one in term.entry.details)]

    needs = [
        sketch.height(list(map(paras, step)), inner, most_lines=3) + (2 if len(steps) == 1 else 1) * pad
        for step in steps
    ]
    gaps = sketch.gap * (len(steps) - 1)
    air = max(0.0, min((3.5 if len(steps) == 1 else 2) * pad, (box.height - gaps - sum(needs)) / len(steps)))
    y = box.y
    for step, needed in zip(steps, needs, strict=True):
        # A shorter step ends where the longest does, so that the results stand one above another.
        tiles = Box(box.x, y, box.width, needed + air).columns(count, between)[-len(step) :]
        result = step[0] if len(step) > 2 and step[1].operator in _EQUALS else step[-1]
        has_result = any(term.operator in _EQUALS for term in step)
        is_level = any(term.entry.details for term in step)
        for term, tile in zip(step, tiles, strict=True):
            first, *captions = paras(term)
            is_result = has_result and term is result
            is_answer = is_result and step is steps[-1]
            fill = style.accent if is_answer else style.tint(style.accent) if is_result else style.surface
            text = [first if is_answer else replace(first, colour=style.accent_text), *captions]
            above = (air + (2 if len(steps) == 1 else 1) * pad) / 2 if is_level else 0
            shape = Shape(tile, text, fill, insets=(pad / 2, above, pad / 2, 0), name="Term")
            shape = shape if is_level else replace(shape, anchor="middle")
            shapes: list[Drawn] = [replace(shape, outline=style.accent) if is_result and not is_answer else shape]
            if term.operator:
                sign = Para(term.operator, sketch.points(1.4), style.muted, bold=True, align="center")
                place = replace(tile, x=tile.x - between, width=between)
                shapes.insert(0, Shape(place, [sign], anchor="middle", wrap=False, name="Operator"))
            sketch.add(term.entry, *shapes)
        y += needed + air + sketch.gap
    return y - sketch.gap - box.y


def _steps(entries: Sequence[Entry]) -> list[list[_Term]]:
    """A term with no operator starts a step. So does a result that is worked on, which is then written again."""
    steps: list[list[_Term]] = [[]]
    for (operator, text), entry in zip(_terms(entries), entries, strict=True):
        step = steps[-1]
        if not operator and any(term.operator in _EQUALS for term in step):
            steps.append([])
        elif len(step) > 2 and step[-1].operator in _EQUALS and operator not in _EQUALS:
            steps.append([step[-1]._replace(operator="")])
        steps[-1].append(_Term(operator, text, entry))
    return steps


def _is_in_words(term: _Term) -> bool:
    text = plain(term.text)
    return not any(map(str.isdigit, text)) or (sum(map(str.isalpha, text)) > 4 and not read_quantity(text))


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
    has_result = False
    for operator, text in _terms(entries):
        figure = read_quantity(plain(text))
        if operator in _EQUALS and figure and (results := _results(run)):
            # A whole step, since an order is rounded up and a headcount down.
            step = figure.step / (100 if figure.unit == "%" else 1)
            if all(abs(result - _worth(figure)) >= step for result in results):
                yield Notice("The calculation's terms do not give {result}. Check its figures.", result=plain(text))
        run = [("", figure)] if operator in _EQUALS or (not operator and has_result) else [*run, (operator, figure)]
        has_result = has_result or operator in _EQUALS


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
    return Para(text, sketch.points(0.85 if sketch.size > 18 else 0.95), align="center", before=sketch.pad / 3)
