"""Entries as tiles in a grid: cards and the 2×2 matrix."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from draftdeck.deck import Alignment, Entry
from draftdeck.making.render.canvas import Anchor, Line, Shape, icon_in
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import is_japanese, text_of
from draftdeck.making.render.style import Para, clean_spans
from draftdeck.making.render.visuals.diagrams.rows import icon_points
from draftdeck.making.render.visuals.diagrams.sketch import EntrySketch, Sketcher, TooNarrowError

_PROSE_PITCH = 1.1
_LONGEST_IN_A_THIRD = 32
# The numbers of columns to try for so many entries: even rows first.
COLUMNS = {1: (1,), 2: (2, 1), 3: (3, 1), 4: (4, 2, 1), 5: (3, 5, 2, 1), 6: (3, 2, 1), 9: (3, 5, 2), 10: (5, 4, 2)}


def cards(entries: Sequence[Entry]) -> list[Sketcher]:
    count = len(entries)
    # Four cards of prose read better as a square than as four narrow strips.
    options = (2, 4, 1) if count == 4 else COLUMNS.get(count, (4, 3, 2))
    grids: list[Sketcher] = [partial(_cards, columns=columns) for columns in options]
    if entries[0].icon:
        # In a third of the slide, a long Japanese sentence would be chopped into four lines or more.
        details = [clean_spans(text) for entry in entries for text in entry.details]
        is_choppy = count == 3 and any(is_japanese(one) and len(text_of(one)) > _LONGEST_IN_A_THIRD for one in details)
        return [icon_points, *grids[:-1]] if is_choppy else [*grids[:-1], icon_points]
    is_prose = all(len(entry.details) == 1 for entry in entries)
    return [_card_rows, *grids] if is_prose and count in (3, 5) else [*grids[:-1], _card_rows, grids[-1]]


def _cards(sketch: EntrySketch, columns: int) -> float:
    texts = [
        [
            sketch.label(entry.label, sketch.style.accent_text),
            *(replace(one, pitch=_PROSE_PITCH) for one in sketch.details(entry)),
        ]
        for entry in sketch.entries
    ]
    return tile_grid(sketch, texts, columns, tile_width(sketch, columns), sketch.pad * 0.8, air=2.6)


def _card_rows(sketch: EntrySketch) -> float:
    """Each label on a block of colour, with its text in a band beside it."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    if len(entries) < 2 or not all(entry.details for entry in entries) or box.width < 28 * sketch.points():
        raise TooNarrowError
    labels = [[replace(sketch.label(e.label, style.on(style.accent), "center"), size=sketch.points())] for e in entries]
    details = [sketch.details(entry) for entry in entries]
    widest = max(style.widest.width(label) for (label,) in labels) + 2.5 * pad
    side, seam = min(max(widest, 0.2 * box.width), 0.32 * box.width), sketch.gap * 0.6
    needed = max(sketch.height(labels, side - 2 * pad), sketch.height(details, box.width - side - 2 * pad)) + 1.2 * pad
    height = sketch.grown(needed, len(entries), seam * (len(entries) - 1), pads=2.4)
    for index, entry in enumerate(entries):
        row = Box(box.x, box.y + index * (height + seam), box.width, height)
        insets = (pad, 0, pad, 0)
        sketch.add(
            entry,
            Shape(replace(row, width=side), labels[index], style.accent, anchor="middle", insets=insets, name="Label"),
            Shape(row.inset(left=side), details[index], style.surface, anchor="middle", insets=insets, name="Details"),
        )
    return len(entries) * (height + seam) - seam


def tile_side(sketch: EntrySketch, align: Alignment) -> float:
    """Centred text seldom reaches its margins, and needs less of them."""
    return sketch.pad * (0.55 if align == "center" and not sketch.entries[0].icon else 1)


def tile_width(sketch: EntrySketch, columns: int) -> float:
    return (sketch.box.width - sketch.gap * (columns - 1)) / columns


def tile_grid(
    sketch: EntrySketch, texts: Sequence[Sequence[Para]], columns: int, width: float, padding: float, air: float
) -> float:
    """Equal tiles under an accent line, a short last row centred. `padding` is above and below their text, and
    `air` is how many pads they may grow by."""
    box, pad, gap, style = sketch.box, tile_side(sketch, texts[0][0].align), sketch.gap, sketch.style
    rows = math.ceil(len(texts) / columns)
    edge = 3 * style.scale
    # In one row an icon stands above its text, and in several beside it, where it takes no height.
    icon = sketch.points(2.3) if sketch.entries[0].icon else 0
    above, beside = (icon + 0.6 * pad, 0.0) if rows == 1 else (0.0, icon + pad)
    above, beside = (above, beside) if icon else (0, 0)
    if rows == 1:
        texts = sketch.levelled(texts, width - 2 * pad)
    needed = max(icon, sketch.height(texts, width - 2 * pad - beside) + above) + 2 * padding + edge
    if above and texts[0][0].align == "left":
        # A row of cards would leave half of the slide empty, so their icons take up some of that.
        more = max(0.0, min(0.9 * icon, (box.height - needed) / 2.5))
        icon, above, needed = icon + 0.7 * more, above + more, needed + more
    height = sketch.grown(needed, rows, gap * (rows - 1), air)
    anchor: Anchor = "middle" if all(len(paras) == 1 for paras in texts) else "top"
    padding += (height - needed) / 2
    for index, (entry, paras) in enumerate(zip(sketch.entries, texts, strict=True)):
        row, column = divmod(index, columns)
        in_row = min(columns, len(texts) - row * columns)
        left = box.x + (box.width - in_row * (width + gap) + gap) / 2
        tile = Box(left + column * (width + gap), box.y + row * (height + gap), width, height)
        insets = (pad + beside, padding + edge + above, pad, padding)
        shapes = [
            Shape(tile, paras, style.surface, anchor=anchor, insets=insets, name="Tile"),
            Shape(Box(tile.x, tile.y, width, edge), fill=style.accent, name="Edge"),
        ]
        if icon:
            is_centred = above and paras[0].align == "center"
            place = Box(tile.x + pad, tile.y + padding + edge, width - 2 * pad if is_centred else icon, icon)
            shapes.append(icon_in(place, 1, entry.icon, style.accent_text))
        sketch.add(entry, *shapes)
    return rows * (height + gap) - gap


def matrix(sketch: EntrySketch) -> float:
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
    height = sketch.grown(sketch.height(texts, width - 2 * pad) + 2 * pad, 2, above + gap + below, pads=3)
    anchor: Anchor = "top" if any(entry.details for entry in sketch.entries) else "middle"
    for index, (entry, paras) in enumerate(zip(sketch.entries, texts, strict=True)):
        row, column = divmod(index, 2)
        tile = Box(box.x + margin + column * (width + gap), box.y + above + row * (height + gap), width, height)
        is_best = bool(x_name.text and y_name.text) and index == 1
        fill = style.tint(style.accent) if is_best else style.surface
        outline = style.accent if is_best else None
        sketch.add(entry, Shape(tile, paras, fill, outline, 2, anchor=anchor, insets=(pad,) * 4, name="Quadrant"))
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
