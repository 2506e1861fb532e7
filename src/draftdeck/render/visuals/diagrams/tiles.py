"""Entries as tiles in a grid: key figures, cards and the 2×2 matrix."""

import math
import re
from collections.abc import Sequence
from functools import partial

from draftdeck.deck import Entry, plain
from draftdeck.render.canvas import Anchor, Line, Shape
from draftdeck.render.geometry import Box
from draftdeck.render.style import Para
from draftdeck.render.visuals.diagrams.sketch import Arrangement, Sketch, TooNarrowError
from draftdeck.text import parse_figure

_WIDEST_FIGURE_TILE = 340
# The numbers of columns to try for so many entries: even rows first.
_COLUMNS = {1: (1,), 2: (2, 1), 3: (3, 1), 4: (4, 2, 1), 5: (3, 5, 2, 1), 6: (3, 2, 1), 9: (3, 5, 2), 10: (5, 4, 2)}


def key_figures(count: int) -> list[Arrangement]:
    return [partial(_key_figures, columns=columns) for columns in _COLUMNS.get(count, (4, 3, 2))]


def cards(count: int) -> list[Arrangement]:
    # Four cards of prose read better as a square than as four narrow strips.
    options = (2, 4, 1) if count == 4 else _COLUMNS.get(count, (4, 3, 2))
    return [partial(_cards, columns=columns) for columns in options]


def _key_figures(sketch: Sketch, columns: int) -> float:
    style = sketch.style
    width = min(
        _tile_width(sketch, columns), _WIDEST_FIGURE_TILE * style.scale if len(sketch.entries) < 2 else math.inf
    )
    inner = width - 2 * sketch.pad
    entries = [_figure_first(entry) for entry in sketch.entries]
    widest = max(style.width(Para(entry.label, 1, bold=True)) for entry in entries)
    size = min(sketch.points(2.7 if len(entries) > 2 else 3.6), math.floor(inner / max(widest, 1)))
    if size < sketch.points(1.5):
        if columns > 1 and sketch.size > 14:
            raise TooNarrowError
        size = max(size, sketch.points(1.2))
    # A caption that wraps by a word would push its tile's last line out of step with the others.
    longest = max(style.width(Para(entry.details[0], 1, bold=True)) if entry.details else 0 for entry in entries)
    caption = min(sketch.points(), math.floor(inner / max(longest, 1)))
    is_short = caption >= sketch.points(0.72)
    caption = caption if is_short else sketch.points(0.9)
    remark = min(caption, sketch.points(0.8))
    texts = [
        [
            Para(entry.label, size, style.accent_text, bold=True, align="center"),
            *(Para(text, caption, bold=is_short, align="center", before=sketch.pad / 2) for text in entry.details[:1]),
            *(Para(text, remark, style.muted, align="center", before=sketch.pad / 3) for text in entry.details[1:]),
        ]
        for entry in entries
    ]
    return _grid(sketch, texts, columns, width, most=1.4, sinks=True)


def _figure_first(entry: Entry) -> Entry:
    """`Revenue: $1.9M` is as common as `$1.9M: revenue`, and `Revenue: $1.9M (+12%)` holds a third line."""
    if not entry.details or parse_figure(plain(entry.label)):
        return entry
    label, first = plain(entry.label), plain(entry.details[0])
    remarked = re.fullmatch(r"([^(（]+?)\s?[(（]([^()（）]+)[)）]", entry.details[0]) if len(first) < 80 else None
    if remarked and parse_figure(plain(remarked[1])):
        return Entry(label=remarked[1], details=[entry.label, remarked[2], *entry.details[1:]])
    is_figure = parse_figure(first) or (len(first) <= 16 and re.search(r"\d", first))
    if is_figure and (parse_figure(first) or not re.search(r"\d", label)):
        return Entry(label=entry.details[0], details=[entry.label, *entry.details[1:]])
    return entry


def _cards(sketch: Sketch, columns: int) -> float:
    texts = [[sketch.label(entry.label, sketch.style.accent_text), *sketch.details(entry)] for entry in sketch.entries]
    return _grid(sketch, texts, columns, _tile_width(sketch, columns), most=1.25, sinks=False)


def _tile_width(sketch: Sketch, columns: int) -> float:
    return (sketch.box.width - sketch.gap * (columns - 1)) / columns


def _grid(
    sketch: Sketch, texts: Sequence[Sequence[Para]], columns: int, width: float, most: float, sinks: bool
) -> float:
    """Equal tiles under an accent line, a short last row centred. Text that `sinks` stands in the tile's middle."""
    box, pad, gap, style = sketch.box, sketch.pad, sketch.gap, sketch.style
    rows = math.ceil(len(texts) / columns)
    edge = 3 * style.scale
    needed = sketch.height(texts, width - 2 * pad) + 2 * pad + edge
    height = sketch.grown(needed, rows, gap * (rows - 1), most)
    anchor: Anchor = "middle" if all(len(paras) == 1 for paras in texts) else "top"
    top = pad + edge + (height - needed) * (0 if anchor == "middle" else 0.5 if sinks else 0.35)
    for index, (entry, paras) in enumerate(zip(sketch.entries, texts, strict=True)):
        row, column = divmod(index, columns)
        in_row = min(columns, len(texts) - row * columns)
        left = box.x + (box.width - in_row * (width + gap) + gap) / 2
        tile = Box(left + column * (width + gap), box.y + row * (height + gap), width, height)
        sketch.add(
            entry,
            Shape(tile, paras, style.surface, anchor=anchor, insets=(pad, top, pad, pad), name="Tile"),
            Shape(Box(tile.x, tile.y, width, edge), fill=style.accent, name="Edge"),
        )
    return rows * (height + gap) - gap


def matrix(sketch: Sketch) -> float:
    """With axes, the quadrant that is high on both is picked out."""
    box, pad, style = sketch.box, sketch.pad, sketch.style
    gap = sketch.gap / 2
    x_name = Para(sketch.diagram.x_axis, sketch.points(0.85), style.muted, bold=True, align="right")
    y_name = Para(sketch.diagram.y_axis, sketch.points(0.85), style.muted, bold=True)
    has_axes = bool(x_name.text or y_name.text)
    margin = 14 * style.scale if has_axes else 0
    above = sketch.height([[y_name]], box.width) + gap if y_name.text else 0
    below = margin + (sketch.height([[x_name]], box.width) + gap if x_name.text else 0)
    width = (box.width - margin - gap) / 2
    texts = [[sketch.label(entry.label, style.accent_text), *sketch.details(entry)] for entry in sketch.entries]
    height = sketch.grown(sketch.height(texts, width - 2 * pad) + 2 * pad, 2, above + gap + below, most=1.8)
    anchor: Anchor = "top" if any(entry.details for entry in sketch.entries) else "middle"
    for index, (entry, paras) in enumerate(zip(sketch.entries, texts, strict=True)):
        row, column = divmod(index, 2)
        tile = Box(box.x + margin + column * (width + gap), box.y + above + row * (height + gap), width, height)
        is_best = bool(x_name.text and y_name.text) and index == 1
        fill = style.tint(style.accent) if is_best else style.surface
        sketch.add(entry, Shape(tile, paras, fill, anchor=anchor, insets=(pad, pad, pad, pad), name="Quadrant"))
    total = above + 2 * height + gap + below
    if has_axes:
        x, y = box.x + margin * 0.3, box.y + above + 2 * height + gap + margin * 0.7
        sketch.drawn += [
            Line(x, y, box.right, y, style.muted, 1.5 * style.scale, arrow=True),
            Line(x, y, x, box.y + above, style.muted, 1.5 * style.scale, arrow=True),
        ]
        names = {
            Box(box.x, box.y, box.width, above): y_name,
            Box.between(box.x, y + margin * 0.3 + gap, box.right, box.y + total): x_name,
        }
        sketch.drawn += [Shape(place, [name], name="Axis") for place, name in names.items() if name.text]
    return total
