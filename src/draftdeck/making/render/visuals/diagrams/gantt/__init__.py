"""Gantt charts: a native table of tasks under a time scale, with a bar or a milestone in each row."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import partial

from draftdeck.deck import Content, Gantt, Table
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.diagrams.gantt.scale import Scale, scales_of
from draftdeck.making.render.visuals.diagrams.gantt.schedule import Schedule, read_schedule
from draftdeck.making.render.visuals.diagrams.gantt.shapes import draw_tasks
from draftdeck.making.render.visuals.diagrams.sketch import Sketch, first_fitting, sketched
from draftdeck.messages import Notice

_SIZES = (18, 16, 14, 13, 12)
_MOST_ROWS = 200
_MOST_ON_A_SLIDE = 40


class GanttPart(Gantt):
    """Some rows of a chart. It holds them all, so that every part has the same scale and the same years."""

    first: int
    count: int


def gantt_sketches(gantt: Gantt, box: Box, style: Style) -> Iterator[Sketch]:
    rows = slice(gantt.first, gantt.first + gantt.count) if isinstance(gantt, GanttPart) else slice(None)
    return _sketches(read_schedule(gantt, style.lang), rows, box, style)


def split_gantt(gantt: Gantt, box: Box, style: Style, warn: Callable[[str], None]) -> list[Content]:
    table: list[Content] = [Table(header=gantt.header, rows=gantt.rows)]
    if len(gantt.rows) > _MOST_ROWS:
        warn(Notice("The Gantt chart has more than {most_rows} rows, so it is shown as a table.", most_rows=_MOST_ROWS))
        return table
    schedule = read_schedule(gantt, style.lang)
    if not schedule.dates:
        for warning in schedule.warnings[:1]:
            warn(warning)
        warn(Notice("No row of the Gantt chart has dates that can be drawn, so it is shown as a table."))
        return table
    parts = _parts(schedule, box, style, most=_MOST_ON_A_SLIDE)
    if not parts:
        warn(Notice("The Gantt chart has too much text or too long a time scale to draw, so it is shown as a table."))
        return table
    for warning in schedule.warnings:
        warn(warning)
    if len(parts) == 1:
        return [gantt]
    warn(Notice("The Gantt chart has too many rows for one slide, so it continues on the same time scale."))
    even = _parts(schedule, box, style, most=math.ceil(len(gantt.rows) / len(parts)) + 1)
    parts = even if len(even) == len(parts) else parts
    return [GanttPart(header=gantt.header, rows=gantt.rows, first=part.start, count=len(part)) for part in parts]


def _parts(schedule: Schedule, box: Box, style: Style, most: int) -> list[range]:
    """The rows for each slide; nothing if one is too much for a slide by itself."""

    def is_too_many(count: int) -> bool:
        return not first_fitting(_sketches(schedule, slice(start, start + count), box, style, _SIZES[-1:]))

    parts: list[range] = []
    start, total = 0, len(schedule.tasks)
    while start < total:
        count = bisect_left(range(1, min(most, total - start) + 1), True, key=is_too_many)
        if not count:
            return []
        # A phase's heading belongs with its first task.
        count -= count > 1 and start + count < total and schedule.tasks[start + count - 1].kind == "heading"
        parts.append(range(start, start + count))
        start += count
    return parts


def _sketches(
    schedule: Schedule, rows: slice, box: Box, style: Style, sizes: tuple[int, ...] = _SIZES
) -> Iterator[Sketch]:
    """All on the first scale that the width holds at the smallest size: larger text must not make it coarser."""

    def on(scale: Scale, size: float, rows: slice) -> Iterator[Sketch]:
        return sketched(Sketch(box, style, size), partial(draw_tasks, schedule, rows, scale))

    scale = next((scale for scale in scales_of(schedule, style.lang) if any(on(scale, _SIZES[-1], slice(1)))), None)
    if scale:
        for size in style.allowed(sizes):
            yield from on(scale, size, rows)
