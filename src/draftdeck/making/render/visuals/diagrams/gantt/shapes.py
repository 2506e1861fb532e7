"""A schedule as shapes. The table holds the text and the scale, so that a user edits them as any table."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, groupby

from draftdeck.deck import escape, plain
from draftdeck.making.render.canvas import Cell, Line, Shape, TableFrame
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.layout.table_grid import WIDE_PITCH
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Para, Style
from draftdeck.making.render.visuals.diagrams.gantt.scale import Scale, day_name
from draftdeck.making.render.visuals.diagrams.gantt.schedule import GanttTask, Schedule
from draftdeck.making.render.visuals.diagrams.sketch import Sketch, TooNarrowError
from draftdeck.text import Period

_YEAR_BEFORE_MONTH = re.compile(r"^.+年度?\s*(?=\d+月)")
_MOST_FOR_TEXT = 0.45
_HEAD_AIR = 0.4
_THINNEST_BAR = 2
_MOST_MILESTONE_LINES = 5
# All in ems.
_SIDE, _LOWEST_ROW, _HIGHEST_ROW, _INDENT = 0.5, 1.75, 2.9, 0.8


def draw_tasks(schedule: Schedule, rows: slice, scale: Scale, sketch: Sketch) -> float:
    chart = _Chart(schedule, scale, sketch)
    tasks = schedule.tasks[rows]
    head = chart.head()
    head_heights = [chart.head_height()] * len(head)
    head_heights[-1] = max(head_heights[-1], chart.text_height(head[-1]))
    body = [chart.row(task) for task in tasks]
    needs = [chart.text_height(row) for row in body]
    air = (sketch.box.height - sum(head_heights) - sum(needs)) / (len(needs) + _HEAD_AIR * len(head))
    air = max(0.0, min(air, (_HIGHEST_ROW - _LOWEST_ROW) * sketch.points()))
    heights = [*(height + _HEAD_AIR * air for height in head_heights), *(need + air for need in needs)]
    frame = replace(sketch.box, height=sum(heights))
    sketch.drawn.append(TableFrame(frame, chart.widths, heights, [*head, *body], has_header=True))
    tops = list(accumulate(heights, initial=frame.y))[len(head) :]
    thickness = min(0.62 * (min(needs) + air) + 2, 1.6 * sketch.points())
    marks = [
        mark
        for task, top, bottom in zip(tasks, tops, tops[1:], strict=False)
        for mark in chart.marks(task, (top + bottom - thickness) / 2, thickness)
    ]
    if not any(task.kind == "undated" for task in tasks):
        sketch.drawn += _milestone_lines(marks, tops[0], sketch.style)
    sketch.drawn += marks
    return frame.height


def _milestone_lines(marks: Sequence[Shape], top: float, style: Style) -> list[Line]:
    """From a milestone up to the scale, past the tasks that must end by then. None runs through any dates."""
    lines = []
    for milestone in (mark.box for mark in marks if mark.name == "Milestone"):
        x = milestone.x + milestone.width / 2
        dates = (mark.box for mark in marks if mark.name == "Dates" and mark.box.y < milestone.y)
        if not any(box.x < x < box.right for box in dates):
            lines.append(Line(x, top, x, milestone.y, style.muted, is_dashed=True))
    return lines if len(lines) <= _MOST_MILESTONE_LINES else []


class _Chart:
    def __init__(self, schedule: Schedule, scale: Scale, sketch: Sketch) -> None:
        self._schedule, self._scale, self._sketch, self._style = schedule, scale, sketch, sketch.style
        self._font, self._small = sketch.points(), sketch.points(0.85)
        text_widths = _text_widths(schedule, self._font, self._small, _MOST_FOR_TEXT * sketch.box.width, sketch.style)
        self._left = sketch.box.x + sum(text_widths)
        self._column = (sketch.box.right - self._left) / len(scale.labels)
        self.widths = [*text_widths, *[self._column] * len(scale.labels)]
        widest = max(self._style.width(Para(label, 1)) for label in scale.labels)
        self._label_size = min(self._small, math.floor(self._column / (widest + 0.45)))
        if self._label_size < self._style.least:
            raise TooNarrowError

    def head(self) -> list[list[Cell]]:
        """The years or months, if there are any, and under them the columns' own names."""
        style, side = self._style, _SIDE * self._font
        blank = Cell(Para("", self._label_size, align="center"), (0, 0, 0, 0), style.accent, style.accent)
        titles = [
            replace(blank, para=Para(text, self._small, bold=True), insets=(side, 0, side, 0))
            for text in self._schedule.header
        ]
        labels = [replace(blank, para=replace(blank.para, text=label)) for label in self._scale.labels]
        if not any(self._scale.groups):
            return [titles + labels]
        groups = [blank] * len(titles)
        ruled = replace(blank, rule=style.on(style.accent))
        for name, members in groupby(self._scale.groups):
            span = len(list(members))
            paras = (replace(blank.para, text=text, bold=True) for text in _shorter(name))
            para = next((para for para in paras if style.width(para) + 2 <= span * self._column), blank.para)
            groups += [replace(ruled, para=para, span=span, left_rule=ruled.rule), *_covered(ruled, span)]
        return [groups, titles + labels]

    def head_height(self) -> float:
        return self._small * (WIDE_PITCH + 0.25)

    def row(self, task: GanttTask) -> list[Cell]:
        style, side = self._style, _SIDE * self._font
        is_heading = task.kind == "heading"
        band = style.tint(style.accent) if is_heading else None
        cells = []
        for index, para in enumerate(_paras(task, self._font, self._small, style)):
            indent = _INDENT * self._font if self._schedule.has_phases and not is_heading and not index else 0
            cells.append(Cell(para, (side + indent, 0, side, 0), style.rule, band))
        blank = Cell(Para("", self._style.least), (0, 0, 0, 0), style.rule)
        count = len(self._scale.labels)
        if task.kind == "undated":
            typed = Para(escape(task.as_typed), self._small, style.muted)
            return [*cells, Cell(typed, (side, 0, side, 0), style.rule, span=count), *_covered(blank, count)]
        return [*cells, *(replace(blank, fill=band or (None if n % 2 else style.surface)) for n in range(count))]

    def text_height(self, row: Sequence[Cell]) -> float:
        heights = [_LOWEST_ROW * self._font]
        for cell, width in zip(row, self.widths, strict=True):
            if cell.para.text and cell.span:
                inner = width * cell.span - cell.insets[0] - cell.insets[2]
                self._sketch.height([[cell.para]], inner, most_lines=2 if self._sketch.size > 12 else 4)
                heights.append((self._style.lines(cell.para, inner) * WIDE_PITCH + 0.25) * cell.para.size)
        return max(heights)

    def marks(self, task: GanttTask, y: float, thickness: float) -> list[Shape]:
        """The bar or milestone, and its dates where the scale does not show them."""
        if not task.dates:
            return []
        style, right = self._style, self._sketch.box.right
        start, end = (self._left + self._scale.share(day) * (right - self._left) for day in task.period)
        alt = f"{plain(task.texts[0])}: {task.as_typed}"
        if task.kind == "milestone":
            middle = min(max((start + end) / 2, self._left + thickness / 2), right - thickness / 2)
            box = Box(middle - thickness / 2, y, thickness, thickness)
            fill = style.accent if self._schedule.has_chosen and task.is_chosen else style.text
            mark = Shape(box, fill=fill, geometry="diamond", name="Milestone", alt=alt)
        else:
            end = right if task.kind == "open" else max(end, start + _THINNEST_BAR)
            box = Box.between(min(start, right - _THINNEST_BAR), y, end, y + thickness)
            geometry = "homePlate" if task.kind == "open" else "rect"
            mark = Shape(box, fill=self._bar_colour(task), geometry=geometry, anchor="middle", name="Bar", alt=alt)
        label = Para(escape(self._dates(task)), self._sketch.points(0.8), align="center")
        width, gap = style.width(label) + 2, 0.3 * self._font
        if not label.text:
            return [mark]
        if task.kind != "milestone" and width + 2 * gap + (thickness if task.kind == "open" else 0) <= box.width:
            return [replace(mark, paras=[label], wrap=False)]
        if box.right + gap + width <= right:
            place, label = Box(box.right + gap, y, width, thickness), replace(label, align="left")
        elif box.x - gap - width >= self._left:
            place, label = Box(box.x - gap - width, y, width, thickness), replace(label, align="right")
        else:
            return [mark]
        return [mark, Shape(place, [label], anchor="middle", wrap=False, name="Dates")]

    def _dates(self, task: GanttTask) -> str:
        unit = self._scale.unit
        is_whole = len(task.dates) == 2 or task.kind == "open"
        if is_whole and all(date.grain == unit and (unit == "day" or not date.days) for date in task.dates):
            return ""
        typed = [text for text in task.typed if any(char.isalnum() for char in text)]
        names = [self._name(date, text) for date, text in zip(task.dates, typed, strict=False)]
        if task.kind == "bar" and len(names) == 1:
            return f"{names[0]} ({typed[-1]})"
        return slide_words(self._style.lang).date_range.join(dict.fromkeys(names))

    def _name(self, date: Period, typed: str) -> str:
        """Without the year, which the scale shows, unless the scale has little else."""
        if self._scale.unit == "year":
            return typed
        if date.grain == "day" and date.days:
            return day_name(date, slide_words(self._style.lang))
        return _YEAR_BEFORE_MONTH.sub("", typed)

    def _bar_colour(self, task: GanttTask) -> Colour:
        """Beside a bar in bold, the others are grey."""
        style = self._style
        is_any_chosen = any(one.is_chosen and one.kind != "milestone" for one in self._schedule.tasks)
        is_grey = self._schedule.has_chosen and is_any_chosen and not task.is_chosen
        return style.rule.shifted(style.rule.brightness * 1.7) if is_grey else style.accent


def _covered(blank: Cell, span: int) -> list[Cell]:
    """The cells that follow one which covers several columns."""
    return [replace(blank, span=0)] * (span - 1)


def _paras(task: GanttTask, font: float, small: float, style: Style) -> list[Para]:
    name, *others = task.texts
    is_heading = task.kind == "heading"
    first = Para(name, font, style.accent_text if is_heading else None, bold=is_heading)
    return [first, *(Para(text, small, style.muted) for text in others)]


@lru_cache(maxsize=32)
def _text_widths(schedule: Schedule, font: float, small: float, room: float, style: Style) -> list[float]:
    """Each as wide as its text; if together they are wider than the room, the widest give way."""
    header = [Para(text, small, bold=True) for text in schedule.header]
    columns = zip(header, *(_paras(task, font, small, style) for task in schedule.tasks), strict=True)
    widths = [max(map(style.width, column)) + (2 * _SIDE + 0.3) * font for column in columns]
    widths[0] += _INDENT * font * schedule.has_phases
    ordered = sorted(widths)
    most = max((room - sum(ordered[:count])) / (len(ordered) - count) for count in range(len(ordered)))
    return [min(width, most) for width in widths]


def _shorter(name: str) -> list[str]:
    """A year's or month's name, and what is left of it where it stands over few columns."""
    return [name, re.sub(r"^.+年(?=\d+月)| \d{4}$", "", name), re.sub(r"^20(\d\d)(?:年度?)?$", r"’\1", name)]
