"""Entries in order: steps, a timeline and an agenda, across the slide or down it."""

import math
from dataclasses import replace

from draftdeck.deck import Alignment, Entry
from draftdeck.making.render.canvas import Drawn, Line, Shape, icon_in
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import is_japanese
from draftdeck.making.render.style import Para
from draftdeck.making.render.visuals.diagrams.sketch import EntrySketch, TooNarrowError

_MOST_ACROSS = 7
_MOST_LINES_ACROSS = 5
"""Longer text reads better in rows."""
_TALLEST_EVENT = 7


def steps_across(sketch: EntrySketch) -> float:
    """A numbered row of chevrons, each with its details below."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    if len(entries) > _MOST_ACROSS:
        raise TooNarrowError
    point, seam = sketch.size * 0.8 * style.scale, 5 * style.scale
    pitch = (box.width - point + seam) / len(entries)
    card_width, inset = pitch - seam, min(pad, pitch / 14)
    labels = [[replace(sketch.label(e.label, style.on(style.accent), "center"), size=sketch.points())] for e in entries]
    details = [
        [replace(para, size=sketch.points(0.9 if sketch.size > 18 else 1)) for para in sketch.details(entry)]
        for entry in entries
    ]
    if all(len(paras) < 2 and all(style.lines(one, card_width - 2 * inset) < 3 for one in paras) for paras in details):
        details = [[replace(para, align="center") for para in paras] for paras in details]
    numbers = sketch.points(3.6) if entries[0].icon else sketch.points(1.3) * 1.5
    head = sketch.height(labels, card_width - point - 2 * seam, most_lines=3) + 2 * pad
    body = needed = 0.0
    if any(details):
        # Between phrases, Japanese leaves a narrow card's lines half empty.
        most_lines = (
            3
            if sketch.size >= 16 and any(is_japanese(one.spans) for own in details for one in own)
            else _MOST_LINES_ACROSS
        )
        needed = sketch.height(details, card_width - 2 * inset, most_lines) + 1.5 * pad
        body = sketch.grown(needed, taken=numbers + head + seam, pads=3)
    else:
        head = sketch.grown(head, taken=numbers)
    for index, entry in enumerate(entries):
        x, y = box.x + index * pitch, box.y + numbers
        number = Para(f"{sketch.number(index):02}", sketch.points(1.3), style.accent_text, bold=True, align="center")
        arrow = Box(x, y, card_width + point, head)
        shapes = [
            icon_in(Box(x + point / 3, box.y, card_width, 0.8 * numbers), 1, entry.icon, style.accent_text)
            if entry.icon
            else Shape(
                Box(x, box.y, card_width, numbers),
                [number],
                insets=(point * (1 if index else 0.5), 0, 0, 0),
                name="Number",
            ),
            Shape(
                arrow,
                labels[index],
                style.accent,
                geometry="chevron" if index else "homePlate",
                adjust={"adj": round(100_000 * point / min(arrow.width, head))},
                anchor="middle",
                insets=(seam / 2, 0, seam / 2, 0),
                name="Step",
            ),
        ]
        if body:
            card = Box(x, y + head + seam, card_width, body)
            insets = (inset, 0.75 * pad + (body - needed) / 2, inset, 0.75 * pad)
            shapes.append(Shape(card, details[index], style.surface, insets=insets, name="Details"))
        sketch.add(entry, *shapes)
    return numbers + head + (body + seam if body else 0)


def steps_down(sketch: EntrySketch) -> float:
    """Numbered discs on a line, each beside a band with its label and details."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    disc, seam = sketch.points() * (2.3 if entries[0].icon else 1.8), sketch.gap / 2.5
    left = box.x + disc + sketch.gap
    inner = box.right - left - 2 * pad
    is_detailed = any(entry.details for entry in entries)
    labels = [
        sketch.label(entry.label, style.accent_text) if is_detailed else Para(entry.label, sketch.points())
        for entry in entries
    ]
    beside = min(max(map(style.width, labels)) + 1.5 * pad, inner * 0.35)
    if inner < sketch.points() * 30 or not is_detailed:
        beside = 0
    texts = [
        [*([] if beside else [label]), *sketch.details(entry)] for label, entry in zip(labels, entries, strict=True)
    ]
    heights = [
        max(
            disc,
            sketch.height([paras], inner - beside) + pad,
            sketch.height([[label]], beside - pad) + pad if beside else 0,
        )
        for label, paras in zip(labels, texts, strict=True)
    ]
    heights = _with_air(sketch, heights, seam * (len(entries) - 1))
    total = sum(heights) + seam * (len(entries) - 1)
    middle = box.x + disc / 2
    if len(entries) > 1:
        top, bottom = box.y + heights[0] / 2, box.y + total - heights[-1] / 2
        sketch.drawn.append(Line(middle, top, middle, bottom, style.rule, 2 * style.scale))
    y = box.y
    for index, (entry, height) in enumerate(zip(entries, heights, strict=True)):
        band = Box.between(left, y, box.right, y + height)
        number = Para(str(sketch.number(index)), sketch.points(0.9), style.on(style.accent), bold=True, align="center")
        circle = Box(box.x, y + (height - disc) / 2, disc, disc)
        shapes = [
            Shape(band, texts[index], style.surface, anchor="middle", insets=(pad + beside, 0, pad, 0), name="Step"),
            Shape(circle, [number], style.accent, geometry="ellipse", anchor="middle", wrap=False, name="Number"),
        ]
        if entry.icon:
            shapes[1:] = [
                replace(shapes[1], paras=(), name="Disc"),
                icon_in(circle, 0.6, entry.icon, style.on(style.accent)),
            ]
        if beside:
            shapes.append(
                Shape(Box(left + pad, y, beside - pad, height), [labels[index]], anchor="middle", name="Label")
            )
        sketch.add(entry, *shapes)
        y += height + seam
    return total


def timeline_across(sketch: EntrySketch) -> float:
    """Dates above a line, and below it a card for each."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    if len(entries) > _MOST_ACROSS - 1:
        raise TooNarrowError
    columns = box.columns(len(entries), sketch.gap * 0.7)
    inset = min(pad, columns[0].width / 14)
    dates = [[sketch.label(entry.label, style.accent_text, "center")] for entry in entries]
    events = [_event(sketch, entry, "center") for entry in entries]
    events = sketch.levelled(events, columns[0].width - 2 * inset)
    if sketch.size > 16 and sketch.height(events, columns[0].width - 2 * inset) > _TALLEST_EVENT * sketch.points():
        raise TooNarrowError
    head = sketch.height(dates, columns[0].width - inset, most_lines=1 if sketch.size > 16 else 3)
    axis, stem = box.y + head + pad * 1.2, pad * 2
    needed = sketch.height(events, columns[0].width - 2 * inset, _MOST_LINES_ACROSS) + 2 * pad
    body = sketch.grown(needed, taken=axis - box.y + stem, pads=2.2) if any(events) else 0
    insets = (inset, pad + (body - needed) / 2, inset, pad)
    sketch.drawn.append(Line(box.x, axis, box.right, axis, style.accent, 2 * style.scale, arrow=True))
    for entry, column, date, event in zip(entries, columns, dates, events, strict=True):
        middle = column.x + column.width / 2
        shapes: list[Drawn] = [Shape(replace(column, height=head), date, anchor="bottom", name="Date")]
        if event:
            card = Box(column.x, axis + stem, column.width, body)
            shapes += [
                Line(middle, axis, middle, card.y, style.rule, 1.5 * style.scale),
                Shape(card, event, style.surface, insets=insets, name="Event"),
            ]
        sketch.add(entry, *shapes, _dot(sketch, middle, axis))
    return axis - box.y + (stem + body if body else pad)


def timeline_staggered(sketch: EntrySketch) -> float:
    """Events above and below the line in turn, so that each has twice the width."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    if not 4 < len(entries) <= 10:
        raise TooNarrowError
    pitch = box.width / (len(entries) + 1)
    width, stem = 2 * pitch - sketch.gap, pad * 1.8
    texts = [[sketch.label(e.label, style.accent_text, "center"), *_event(sketch, e, "center")] for e in entries]
    height = sketch.height(texts, width - pad, most_lines=3) + 1.4 * pad
    axis = box.y + height + stem
    sketch.drawn.append(Line(box.x, axis, box.right, axis, style.accent, 2 * style.scale, arrow=True))
    for index, (entry, paras) in enumerate(zip(entries, texts, strict=True)):
        middle = box.x + (index + 1) * pitch
        card = Box(middle - width / 2, axis + stem if index % 2 else box.y, width, height)
        sketch.add(
            entry,
            Line(middle, axis, middle, card.y if index % 2 else card.bottom, style.rule, 1.5 * style.scale),
            Shape(card, paras, style.surface, insets=(pad / 2, pad * 0.7, pad / 2, pad * 0.7), name="Event"),
            _dot(sketch, middle, axis),
        )
    return 2 * (height + stem)


def timeline_down(sketch: EntrySketch) -> float:
    """Dates to the left of a line, and events to its right."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    dates = [replace(sketch.label(e.label, style.accent_text, "right"), size=sketch.points()) for e in entries]
    events = [_event(sketch, entry, "left") for entry in entries]
    date_width = min(max(map(style.width, dates)) + 2, box.width * (0.32 if any(events) else 0.8))
    axis = box.x + date_width + pad * 1.2
    left = axis + pad * 1.2
    heights = [
        max(sketch.height([[date]], date_width), sketch.height([event], box.right - left)) + pad * 0.7
        for date, event in zip(dates, events, strict=True)
    ]
    tight, heights = heights[0], _with_air(sketch, heights, 0)
    above = (heights[0] - tight) / 2 + pad * 0.35
    sketch.drawn.append(
        Line(
            axis,
            box.y + above + dates[0].size * 0.62,
            axis,
            box.y + sum(heights),
            style.accent,
            2 * style.scale,
            arrow=True,
        )
    )
    y = box.y
    for entry, date, event, height in zip(entries, dates, events, heights, strict=True):
        text = Box.between(left, y + above, box.right, y + height)
        sketch.add(
            entry,
            Shape(Box(box.x, text.y, date_width, text.height), [date], name="Date"),
            *([Shape(text, event, name="Event")] if event else []),
            _dot(sketch, axis, text.y + date.size * 0.62),
        )
        y += height
    return sum(heights)


def _event(sketch: EntrySketch, entry: Entry, align: Alignment) -> list[Para]:
    """Where an event has several lines, the first is its name."""
    under = 0.45 if align == "center" else 0.15
    is_named = any(len(other.details) > 1 for other in sketch.entries)
    size = sketch.points(0.9 if align == "center" and is_named and sketch.size > 18 else 1)
    return [
        Para(text, size, bold=is_named, align=align, before=size * 0.3)
        if index == 0
        else Para(text, sketch.points({18: 0.9, 16: 1}.get(int(sketch.size), 0.85)), align=align, before=size * under)
        for index, text in enumerate(entry.details)
    ]


def _dot(sketch: EntrySketch, x: float, y: float) -> Shape:
    radius = sketch.points() * 0.42
    return Shape(
        Box(x - radius, y - radius, 2 * radius, 2 * radius), fill=sketch.style.accent, geometry="ellipse", name="Dot"
    )


def _with_air(sketch: EntrySketch, heights: list[float], taken: float) -> list[float]:
    spare = (sketch.box.height - taken - sum(heights)) / len(heights)
    return [height + max(0, min(spare, 1.5 * sketch.pad)) for height in heights]


def agenda(sketch: EntrySketch, columns: int) -> float:
    """Large numbers and titles between hairlines, read down each column."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    if columns > 1 and len(entries) < 5:
        raise TooNarrowError
    rows = math.ceil(len(entries) / columns)
    strips = box.columns(columns, 2 * sketch.gap)
    numbers = [
        Para(f"{sketch.number(i):02}", sketch.points(1.3), style.accent_text, bold=True) for i in range(len(entries))
    ]
    indent = style.width(numbers[-1]) + 1.3 * pad
    is_detailed = any(entry.details for entry in entries)
    texts = [
        [
            Para(entry.label, sketch.points(1.2 if len(entries) < 6 else 1.1), bold=is_detailed),
            *(Para(text, sketch.points(0.8), style.muted, before=2) for text in entry.details),
        ]
        for entry in entries
    ]
    needed = max(sketch.height(texts, strips[0].width - indent), numbers[0].size * 1.2) + pad * 0.8
    height = max(needed, min(1.7 * needed, box.height / rows))
    for index, entry in enumerate(entries):
        column, row = divmod(index, rows)
        line = Box(strips[column].x, box.y + row * height, strips[column].width, height)
        sketch.add(
            entry,
            Shape(replace(line, width=indent), [numbers[index]], anchor="middle", name="Number"),
            Shape(line.inset(left=indent), texts[index], anchor="middle", name="Topic"),
            Line(line.x, line.bottom, line.right, line.bottom, style.rule, 0.75),
        )
    return rows * height
