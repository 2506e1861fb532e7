"""Entries as tiles in a grid: key figures, cards and the 2×2 matrix."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from draftdeck.deck import Alignment, Entry, Rich, plain
from draftdeck.making.render.canvas import Anchor, Line, Shape, icon_in
from draftdeck.making.render.changes import direction_of, has_arrows
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import sliced
from draftdeck.making.render.style import Para, Style, Tail
from draftdeck.making.render.visuals.diagrams.phrasing import phrased_para
from draftdeck.making.render.visuals.diagrams.rows import icon_points
from draftdeck.making.render.visuals.diagrams.sketch import EntrySketch, Sketcher, TooNarrowError
from draftdeck.text import read_quantity

# How many times as large as its caption a figure is: less in a row that shares its slide.
_FIGURE_SIZES: dict[float, float] = {22: 3, 20: 2.7, 14: 2.1, 12: 2.2}
_LARGE_FIGURE_SIZES: dict[float, float] = {22: 6, 20: 5, 18: 4}
_UNIT_SIZE = 0.6
# The numbers of columns to try for so many entries: even rows first.
_COLUMNS = {1: (1,), 2: (2, 1), 3: (3, 1), 4: (4, 2, 1), 5: (3, 5, 2, 1), 6: (3, 2, 1), 9: (3, 5, 2), 10: (5, 4, 2)}


def key_figures(count: int) -> list[Sketcher]:
    grids: list[Sketcher] = [partial(_key_figures, columns=n) for n in _COLUMNS.get(count, (4, 3, 2))]
    return [_large_square, *grids] if count == 4 else [_large_figure, *grids] if count == 1 else grids


def _large_figure(sketch: EntrySketch) -> float:
    """One figure needs no tile to set it apart. In a narrow column it lines up with the text below it."""
    box, style, entry = sketch.box, sketch.style, _figure_first(sketch.entries[0])
    align: Alignment = "center" if box.width > 320 * style.scale else "left"
    side = 4 * style.scale
    figure = Para(entry.label, 1, style.accent_text, bold=True, align=align)
    most = sketch.points(_LARGE_FIGURE_SIZES.get(sketch.size, 3.5))
    size = min(most, math.floor((box.width - 2 * side) / _figure_ems(figure, entry, style)))
    if size < sketch.points(1.3):
        raise TooNarrowError
    caption = sketch.points(1.2 if align == "center" else 0.85)
    paras = [replace(figure, size=size, tail=_unit(entry, size, style))]
    paras += [Para(text, caption, bold=True, align=align) for text in entry.details[:1]]
    remark = min(caption, sketch.points(0.9 if align == "center" else 0.75))
    paras += [Para(text, remark, style.muted, align=align, before=remark * 0.3) for text in entry.details[1:]]
    icon = sketch.points(2.6) if entry.icon else 0
    height = sketch.height([paras[1:]], box.width - 2 * side) + size * 1.25 + icon
    shapes = [
        Shape(Box(box.x, box.y + icon, box.width, height - icon), paras, insets=(side, 0, side, 0), name="Figure")
    ]
    if entry.icon:
        place = Box(box.x, box.y, box.width if align == "center" else icon, icon)
        shapes.append(icon_in(place, 0.9, entry.icon, style.accent_text))
    sketch.add(entry, *shapes)
    return height


def _large_square(sketch: EntrySketch) -> float:
    """Four figures with a slide to themselves, on which one row of them would look lost."""
    if sketch.size < 20:
        raise TooNarrowError
    return _key_figures(sketch, columns=2)


def cards(entries: Sequence[Entry]) -> list[Sketcher]:
    count = len(entries)
    # Four cards of prose read better as a square than as four narrow strips.
    options = (2, 4, 1) if count == 4 else _COLUMNS.get(count, (4, 3, 2))
    grids: list[Sketcher] = [partial(_cards, columns=columns) for columns in options]
    if entries[0].icon:
        return [*grids[:-1], icon_points]
    is_prose = all(len(entry.details) == 1 for entry in entries)
    return [_card_rows, *grids] if is_prose and count in (3, 5) else [*grids[:-1], _card_rows, grids[-1]]


def _key_figures(sketch: EntrySketch, columns: int) -> float:
    style = sketch.style
    width = _tile_width(sketch, columns)
    inner = width - 2 * sketch.pad
    if sketch.entries[0].icon and len(sketch.entries) > columns:
        inner -= sketch.points(2.3) + sketch.pad
    entries = [_figure_first(entry) for entry in sketch.entries]

    def mark(text: Rich, about: Rich = "") -> str:
        return (has_arrows(style.lang) and direction_of(plain(text), about=plain(about))) or ""

    figures = [Para(entry.label, 1, bold=True, mark=mark(entry.label, "".join(entry.details[:1]))) for entry in entries]
    size = min(
        sketch.points(_FIGURE_SIZES.get(sketch.size, 2.3)), math.floor(inner / max(*map(style.width, figures), 1))
    )
    if size < sketch.points(1.5):
        if columns > 1 and sketch.size > 14:
            raise TooNarrowError
        size = max(size, sketch.points(1.2))
    # A caption that wraps by a word would push its tile's last line out of step with the others.
    longest = max(style.width(Para(entry.details[0], 1, bold=True)) if entry.details else 0 for entry in entries)
    caption = min(sketch.points(), math.floor(inner / max(longest, 1)))
    is_short = caption >= sketch.points(0.72)
    caption = caption if is_short else sketch.points(0.9)
    caption = style.capped_at_takeaway(caption)
    remark = min(caption, sketch.points(0.8))
    texts = []
    for entry, figure in zip(entries, figures, strict=True):
        paras = [replace(figure, size=size, colour=style.accent_text, align="center", tail=_unit(entry, size, style))]
        for text in entry.details[:1]:
            sign = "" if figure.mark else mark(text)
            paras.append(Para(text, caption, bold=is_short, align="center", before=sketch.pad / 4, mark=sign))
        for text in entry.details[1:]:
            # In brackets after a figure, a signed one is its change.
            sign = mark(text, "change" if read_quantity(plain(text)) else "")
            colour = None if sign else style.muted
            paras.append(Para(text, remark, colour, align="center", before=sketch.pad / 4, mark=sign))
        texts.append(paras)
    return _grid(sketch, texts, columns, width, padding=sketch.pad * 0.7)


def _figure_ems(figure: Para, entry: Entry, style: Style) -> float:
    """Its width with its unit set smaller, and a little to spare for a wider font."""
    unit = _unit(entry, 1, style)
    saved = style.width(replace(figure, text=sliced(figure.spans, unit.start), mark="")) if unit else 0
    return max(1.0, 1.09 * (style.width(figure) - (1 - _UNIT_SIZE) * saved))


def _unit(entry: Entry, size: float, style: Style) -> Tail | None:
    """A unit in words is set smaller than its figure."""
    match = re.fullmatch(
        r"(\D{0,7}(?:\d+[兆億])?\d[\d,.]*)(?: [A-Za-z]\D{0,17}|[\u3040-\u9fff]\D{0,7})", plain(entry.label)
    )
    return (
        Tail(match.end(1), max(style.least, round(size * _UNIT_SIZE)), style.accent_text, bold=True) if match else None
    )


def _figure_first(entry: Entry) -> Entry:
    """`Revenue: $1.9M` is as common as `$1.9M: revenue`, and `Revenue: $1.9M (+12%)` holds a third line."""
    if not entry.details or read_quantity(plain(entry.label)):
        return entry
    label, first = plain(entry.label), plain(entry.details[0])
    remarked = re.fullmatch(r"([^(（]+?)\s?[(（]([^()（）]+)[)）]", entry.details[0]) if len(first) < 80 else None
    if remarked and read_quantity(plain(remarked[1])):
        return Entry(label=remarked[1], details=[entry.label, remarked[2], *entry.details[1:]], icon=entry.icon)
    is_figure = read_quantity(first) or (len(first) <= 16 and re.search(r"\d", first))
    if is_figure and (not re.search(r"\d", label) or (read_quantity(first) and not _is_the_barer_figure(label, first))):
        return Entry(label=entry.details[0], details=[entry.label, *entry.details[1:]], icon=entry.icon)
    return entry


def _is_the_barer_figure(text: str, other: str) -> bool:
    """A figure may follow a word, as in `About 400` or `年90万円`, and a caption may start with a number."""
    figure = re.sub(r"^\D+?[ \u3040-\u9fff](?=[$¥€£]?\d)|^[\u4e00-\u9fff]", "", text)
    return bool(read_quantity(figure)) and sum(map(str.isalpha, text)) < sum(map(str.isalpha, other))


def _cards(sketch: EntrySketch, columns: int) -> float:
    texts = [[sketch.label(entry.label, sketch.style.accent_text), *sketch.details(entry)] for entry in sketch.entries]
    return _grid(sketch, texts, columns, _tile_width(sketch, columns), padding=sketch.pad * 0.8)


def _card_rows(sketch: EntrySketch) -> float:
    """Each label on a block of colour, with its text in a band beside it."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    if len(entries) < 2 or not all(entry.details for entry in entries) or box.width < 28 * sketch.points():
        raise TooNarrowError
    labels = [[replace(sketch.label(e.label, style.on(style.accent), "center"), size=sketch.points())] for e in entries]
    details = [sketch.details(entry) for entry in entries]
    widest = max(style.width(label) for (label,) in labels) + 2 * pad + 1
    side, seam = min(max(widest, 0.2 * box.width), 0.32 * box.width), sketch.gap * 0.6
    needed = max(sketch.height(labels, side - 2 * pad), sketch.height(details, box.width - side - 2 * pad)) + 1.2 * pad
    height = sketch.grown(needed, len(entries), seam * (len(entries) - 1))
    for index, entry in enumerate(entries):
        row = Box(box.x, box.y + index * (height + seam), box.width, height)
        insets = (pad, 0, pad, 0)
        sketch.add(
            entry,
            Shape(replace(row, width=side), labels[index], style.accent, anchor="middle", insets=insets, name="Label"),
            Shape(row.inset(left=side), details[index], style.surface, anchor="middle", insets=insets, name="Details"),
        )
    return len(entries) * (height + seam) - seam


def _tile_width(sketch: EntrySketch, columns: int) -> float:
    return (sketch.box.width - sketch.gap * (columns - 1)) / columns


def _grid(sketch: EntrySketch, texts: Sequence[Sequence[Para]], columns: int, width: float, padding: float) -> float:
    """Equal tiles under an accent line, a short last row centred. `padding` is above and below their text."""
    box, pad, gap, style = sketch.box, sketch.pad, sketch.gap, sketch.style
    rows = math.ceil(len(texts) / columns)
    edge = 3 * style.scale
    # In one row an icon stands above its text, and in several beside it, where it takes no height.
    icon = sketch.points(2.3) if sketch.entries[0].icon else 0
    above, beside = (icon + 0.6 * pad, 0.0) if rows == 1 else (0.0, icon + pad)
    above, beside = (above, beside) if icon else (0, 0)
    texts = [[phrased_para(para, width - 2 * pad - beside, True, style) for para in paras] for paras in texts]
    needed = max(icon, sketch.height(texts, width - 2 * pad - beside) + above) + 2 * padding + edge
    height = sketch.grown(needed, rows, gap * (rows - 1))
    height = max(height, min(needed + 3 * pad, 0.62 * box.height)) if above else height
    anchor: Anchor = "middle" if all(len(paras) == 1 for paras in texts) else "top"
    air = padding + (height - needed) / 2
    for index, (entry, paras) in enumerate(zip(sketch.entries, texts, strict=True)):
        row, column = divmod(index, columns)
        in_row = min(columns, len(texts) - row * columns)
        left = box.x + (box.width - in_row * (width + gap) + gap) / 2
        tile = Box(left + column * (width + gap), box.y + row * (height + gap), width, height)
        insets = (pad + beside, air + edge + above, pad, air)
        shapes = [
            Shape(tile, paras, style.surface, anchor=anchor, insets=insets, name="Tile"),
            Shape(Box(tile.x, tile.y, width, edge), fill=style.accent, name="Edge"),
        ]
        if icon:
            is_centred = above and paras[0].align == "center"
            place = Box(tile.x + pad, tile.y + air + edge, width - 2 * pad if is_centred else icon, icon)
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
    height = sketch.grown(sketch.height(texts, width - 2 * pad) + 2 * pad, 2, above + gap + below)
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
