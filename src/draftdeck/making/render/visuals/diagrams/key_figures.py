"""Key figures: one large by itself, or several on tiles."""

import math
import re
from dataclasses import replace
from functools import partial

from draftdeck.deck import Alignment, Entry, Rich, plain
from draftdeck.making.render.canvas import Shape, icon_in
from draftdeck.making.render.changes import direction_of, has_arrows
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Para, Style, Tail
from draftdeck.making.render.visuals.diagrams.sketch import EntrySketch, Sketcher, TooNarrowError
from draftdeck.making.render.visuals.diagrams.tiles import COLUMNS, tile_grid, tile_side, tile_width
from draftdeck.text import read_quantity

# How many times as large as its caption a figure is: less in a row that shares its slide.
_FIGURE_SIZES: dict[float, float] = {22: 3, 20: 2.7, 14: 2.1, 12: 2.2}
_LARGE_FIGURE_SIZES: dict[float, float] = {22: 6, 20: 5, 18: 4}
_UNIT_SIZE = 0.6


def key_figures(count: int) -> list[Sketcher]:
    grids: list[Sketcher] = [partial(_key_figures, columns=n) for n in COLUMNS.get(count, (4, 3, 2))]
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


def _key_figures(sketch: EntrySketch, columns: int) -> float:
    style = sketch.style
    width = tile_width(sketch, columns)
    inner = width - 2 * tile_side(sketch, "center")
    if sketch.entries[0].icon and len(sketch.entries) > columns:
        inner -= sketch.points(2.3) + sketch.pad
    entries = [_figure_first(entry) for entry in sketch.entries]

    def mark(text: Rich, about: Rich = "") -> str:
        return (has_arrows(style.lang) and direction_of(plain(text), about=plain(about))) or ""

    figures = [Para(entry.label, 1, bold=True, mark=mark(entry.label, "".join(entry.details[:1]))) for entry in entries]
    size = min(
        sketch.points(_FIGURE_SIZES.get(sketch.size, 2.3)),
        math.floor(
            inner / max(_figure_ems(figure, entry, style) for figure, entry in zip(figures, entries, strict=True))
        ),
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
    return tile_grid(sketch, texts, columns, width, sketch.pad * 0.7, air=1.6)


def _figure_ems(figure: Para, entry: Entry, style: Style) -> float:
    """Its width with its unit set smaller, and a little to spare for a wider font."""
    size = 100
    return max(1.0, 1.09 * style.width(replace(figure, size=size, tail=_unit(entry, size, style))) / size)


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
