"""Sides to compare, each a column under its own heading."""

import re
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.deck import Alignment
from draftdeck.making.render.canvas import Drawn, Line, Shape
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.breaks import sliced, text_of
from draftdeck.making.render.style import Para
from draftdeck.making.render.visuals.diagrams.sketch import EntrySketch, TooNarrowError, is_bold

_MOST_SIDES = 5
_CRITERION = re.compile(r"[^:：\n]{1,24}(?:：|: )")


def comparison(sketch: EntrySketch) -> float:
    """Where every side makes as many points, they answer each other, and so stand level."""
    box, pad, style, entries = sketch.box, sketch.pad, sketch.style, sketch.entries
    if len(entries) > _MOST_SIDES:
        raise TooNarrowError
    columns = box.columns(len(entries), sketch.gap)
    inner = columns[0].width - 2 * pad
    chosen = [is_bold(entry.label) for entry in entries]
    if all(chosen) or not any(chosen):
        # Two sides are mostly a before and an after; more are options of equal standing.
        chosen = [False, True] if len(entries) == 2 else [True] * len(entries)
    fills = [style.accent if is_chosen else style.muted for is_chosen in chosen]
    labels = [[sketch.label(e.label, style.on(fill), "center")] for e, fill in zip(entries, fills, strict=True)]
    head = sketch.height(labels, inner) + 1.5 * pad
    is_level = len({len(entry.details) for entry in entries}) == 1
    if is_level:
        align: Alignment = "center" if len(entries[0].details) == 1 else "left"
        sides = [[[replace(para, bullet=False)] for para in sketch.details(entry, align)] for entry in entries]
        sides = [list(side) for side in zip(*map(_with_criterion, zip(*sides, strict=True)), strict=True)] or sides
        padding = pad * 0.55
    else:
        sides = [[sketch.details(entry)] for entry in entries]
        padding = pad
    heights = [sketch.height(row, inner) + 2 * padding for row in zip(*sides, strict=True)]
    air = max(0.0, min(1.6 * pad, (box.height - head - sum(heights)) / max(1, len(heights))))
    for entry, column, fill, label, cells in zip(entries, columns, fills, labels, sides, strict=True):
        top = Box(column.x, box.y, column.width, head)
        shapes: list[Drawn] = [Shape(top, label, fill, anchor="middle", insets=(pad, 0, pad, 0), name="Heading")]
        rules: list[Drawn] = []
        y = top.bottom
        for paras, height in zip(cells, heights, strict=True):
            cell = Box(column.x, y, column.width, height + air)
            insets = (pad, padding, pad, padding)
            shapes.append(
                Shape(
                    cell,
                    paras,
                    style.surface,
                    anchor="middle" if is_level else "top",
                    insets=insets,
                    name="Point",
                )
            )
            rules.append(Line(cell.x + pad, y, cell.right - pad, y, style.rule, 0.75))
            y = cell.bottom
        sketch.add(entry, *shapes, *rules[1:])
    return head + sum(heights) + air * len(heights)


def _with_criterion(row: Sequence[list[Para]]) -> Sequence[list[Para]]:
    """Where all sides start a point alike, as with `Cost:`, those words name the row and are set in bold."""
    texts = [text_of(para.spans) for (para,) in row]
    criterion = _CRITERION.match(texts[0])
    if len(row) < 2 or not criterion or not all(text.startswith(criterion[0]) for text in texts):
        return row

    def named(para: Para) -> Para:
        head = (span._replace(bold=True) for span in sliced(para.spans, 0, criterion.end()))
        return replace(para, text=(*head, *sliced(para.spans, criterion.end())))

    return [[named(para)] for (para,) in row]
