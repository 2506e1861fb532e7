"""Entries that each follow a disc: points with their icons, and the lettered choices of a quiz."""

import math
from dataclasses import replace

from draftdeck.making.render.canvas import Drawn, Line, Shape, icon_in
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Para
from draftdeck.making.render.visuals.diagrams.sketch import EntrySketch, TooNarrowError, is_bold

_SHORT_CHOICE_EMS = 14


def icon_points(sketch: EntrySketch) -> float:
    """Between hairlines. A label is a lead-in if details follow it, and otherwise the whole point."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    disc = sketch.points() * (2.8 if box.width > 20 * sketch.points() else 2.2)
    indent = disc + pad
    texts = [
        [sketch.label(entry.label, style.accent_text), *(replace(one, before=one.size * 0.2) for one in details)]
        if (details := sketch.details(entry))
        else [Para(entry.label, sketch.points())]
        for entry in entries
    ]
    most_lines = 1 if sketch.size > 18 and box.width > 30 * sketch.points() else math.inf
    needed = max(disc, sketch.height(texts, box.width - indent, most_lines)) + 0.8 * pad
    height = max(needed, min(needed + 3.2 * pad, box.height / len(entries)))
    for index, (entry, paras) in enumerate(zip(entries, texts, strict=True)):
        row = Box(box.x, box.y + index * height, box.width, height)
        circle = Box(row.x, row.y + (height - disc) / 2, disc, disc)
        sketch.add(
            entry,
            Shape(circle, fill=style.tint(style.accent), geometry="ellipse", name="Disc"),
            icon_in(circle, 0.56, entry.icon, style.accent_text),
            Shape(row.inset(left=indent), paras, anchor="middle", name="Point"),
            *([Line(row.x + indent, row.y, row.right, row.y, style.rule, 0.75)] if index else []),
        )
    return len(entries) * height


def choices(sketch: EntrySketch, columns: int) -> float:
    """A question and its answer have the same shapes in the same places. On the answer, the one in bold is ticked."""
    box, pad, gap, style, entries = sketch.box, sketch.pad, sketch.gap * 0.7, sketch.style, sketch.entries
    labels = [Para(entry.label, sketch.points(), bold=True) for entry in entries]
    if columns > 1 and max(map(style.width, labels)) > _SHORT_CHOICE_EMS * sketch.points():
        raise TooNarrowError
    rows, strips, disc = math.ceil(len(entries) / columns), box.columns(columns, gap), sketch.points() * 1.9
    before, after = disc + 1.8 * pad, disc + pad
    texts = [
        [label, *(Para(text, sketch.points(0.8), before=2) for text in entry.details)]
        for label, entry in zip(labels, entries, strict=True)
    ]
    needed = max(disc, sketch.height(texts, strips[0].width - before - after)) + 0.9 * pad
    height = max(needed, min(needed + 1.2 * columns * pad, (box.height + gap) / rows - gap))
    is_answered = sum(is_bold(entry.label) for entry in entries) == 1 < len(entries)
    for index, (entry, (label, *details)) in enumerate(zip(entries, texts, strict=True)):
        row, column = divmod(index, columns)
        band = Box(strips[column].x, box.y + row * (height + gap), strips[column].width, height)
        circle = Box(band.x + pad, band.y + (height - disc) / 2, disc, disc)
        is_right = is_answered and is_bold(entry.label)
        colour = style.muted if is_answered and not is_right else style.accent
        letter = Para(
            chr(ord("A") + (sketch.number(index) - 1) % 26), sketch.points(), style.on(colour), True, "center"
        )
        fill, outline = (style.tint(style.accent), style.accent) if is_right else (style.surface, None)
        paras, insets = [replace(label, bold=False), *details], (before, 0, after, 0)
        shapes: list[Drawn] = [
            Shape(band, paras, fill, outline, 2, anchor="middle", insets=insets, name="Choice"),
            Shape(circle, [letter], colour, geometry="ellipse", anchor="middle", wrap=False, name="Letter"),
        ]
        if is_right:
            shapes.append(icon_in(replace(circle, x=band.right - pad / 2 - disc), 0.85, "check", style.accent_text))
        sketch.add(entry, *shapes)
    return rows * (height + gap) - gap
