"""A Gantt chart's table as tasks on one time line, with what the user should know of how it was read."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from draftdeck.deck import Gantt, Rich, plain
from draftdeck.making.render.visuals.diagrams.gantt.cells import normal, read_date, read_length
from draftdeck.making.render.visuals.diagrams.gantt.periods import Calendar, Days, PlacedDays, after, placed
from draftdeck.making.render.visuals.diagrams.sketch import is_bold
from draftdeck.messages import Notice
from draftdeck.text import DateOrder, Period, date_order

type Kind = Literal["bar", "open", "milestone", "heading", "undated"]

_START = re.compile(r"開始|着手|始期|\b(?:start|begin|from)", re.IGNORECASE)
_END = re.compile(r"終了|完了|終期|期限|期日|納期|\b(?:end|finish|due|to|until|deadline)\b", re.IGNORECASE)
_BLANK = re.compile(r"[-—―ー]*|[◆◇★●]|milestone|マイルストーン")
_OPEN = re.compile(r"ongoing|onwards?|continuous|継続中?|以降|以降継続|随時|→")
_NOT_YET = re.compile(r"tb[acd]|未定|調整中|n/a|\?+")
_UNIT_WORDS = {"月|month": "{}月", "週|week": "W{}", "日|day": "Day {}", "四半期|quarter": "Q{}"}
_APRIL = 4


@dataclass(frozen=True)
class GanttTask:
    """A row. `texts` are its cells other than the dates, and `typed` its start and end."""

    texts: tuple[Rich, ...]
    typed: tuple[str, str]
    kind: Kind
    period: Days = (0, 0)
    dates: tuple[Period, ...] = ()

    @property
    def as_typed(self) -> str:
        return " – ".join(dict.fromkeys(filter(None, self.typed)))

    @property
    def is_chosen(self) -> bool:
        return is_bold(self.texts[0])


@dataclass(frozen=True, eq=False)
class Schedule:
    """`header` names the tasks' texts."""

    header: tuple[Rich, ...]
    tasks: tuple[GanttTask, ...]
    calendar: Calendar
    warnings: tuple[str, ...]

    @property
    def dates(self) -> list[Period]:
        return [date for task in self.tasks for date in task.dates]

    @cached_property
    def has_phases(self) -> bool:
        return any(task.kind == "heading" for task in self.tasks)

    @cached_property
    def has_chosen(self) -> bool:
        """Whether some tasks are picked out in bold. Where most are, that is only how they were typed."""
        dated = [task for task in self.tasks if task.dates]
        return 0 < 2 * sum(task.is_chosen for task in dated) <= len(dated)


def read_schedule(gantt: Gantt, lang: str) -> Schedule:
    return _schedule(tuple(map(tuple, [gantt.header, *gantt.rows])), lang)


@lru_cache(maxsize=32)
def _schedule(table: tuple[tuple[Rich, ...], ...], lang: str) -> Schedule:
    count = max(3, *map(len, table))
    header, *rows = ([*row, *[""] * (count - len(row))] for row in table)
    columns = _date_columns(header, rows)

    def texts(row: Sequence[Rich]) -> tuple[Rich, ...]:
        return tuple(text for index, text in enumerate(row) if index not in columns)

    typed = [(plain(row[columns[0]]).strip(), plain(row[columns[1]]).strip()) for row in rows]
    reader = _Reader([text for pair in typed for text in pair], plain(header[columns[0]]), lang)
    tasks = [reader.task(texts(row), pair) for row, pair in zip(rows, typed, strict=True)]
    # Weeks counted from a project's start cannot share a scale with dates.
    is_counted = Counter(date.is_counted for task in tasks for date in task.dates)
    odd = is_counted[True] <= is_counted[False]
    tasks = [_undated(task) if any(date.is_counted == odd for date in task.dates) else task for task in tasks]
    calendar, warnings = _calendar([date for task in tasks for date in task.dates], lang)
    places = iter(
        placed([(task.dates[0], task.dates[-1]) for task in _with_weeks_wrapped(tasks) if task.dates], calendar)
    )
    warnings += reader.warnings
    for index, task in enumerate(tasks):
        tasks[index], warning = _settled(task, next(places) if task.dates else None, index + 1)
        warnings += [warning] if warning else []
    return Schedule(texts(header), tuple(tasks), calendar, tuple(warnings))


class _Reader:
    """Reads the dates of one table, all in the same way."""

    def __init__(self, texts: Sequence[str], heading: str, lang: str) -> None:
        proven = date_order(map(normal, texts))
        usual: DateOrder = "mdy" if lang == "en-US" else "dmy"
        self._order: DateOrder = "ymd" if lang.startswith(("ja", "zh", "ko")) else proven or usual
        self.warnings = []
        unsure = (text for text in texts if read_date(text, "mdy") != read_date(text, "dmy"))
        if self._order == "mdy" and not proven and (text := next(unsure, "")):
            self.warnings.append(
                Notice(
                    "The Gantt chart's dates, such as “{text}”, were read with the month first. If the day comes "
                    "first, write the month's name.",
                    text=text,
                )
            )
        self._bare_number = next((form for words, form in _UNIT_WORDS.items() if re.search(words, heading, re.I)), "")
        if not re.search(r"\d\s*月|[a-z]", normal("".join(texts[:20]))) and "month" in heading.lower():
            self._bare_number = "Month {}"

    def task(self, texts: tuple[Rich, ...], typed: tuple[str, str]) -> GanttTask:
        written = [text for text in typed if not _BLANK.fullmatch(normal(text))]
        if not written:
            return GanttTask(texts, typed, "heading")
        start, end = self._date(written[0], written[-1]), self._date(written[-1], written[0])
        if not start:
            return GanttTask(texts, typed, "undated")
        if _OPEN.fullmatch(normal(written[-1])) or (written == [typed[0]] and re.search("[〜～~]$|以降$", typed[0])):
            return GanttTask(texts, typed, "open", dates=(start,))
        if len(written) == 1 or (start == end and start.grain == "day"):
            return GanttTask(texts, typed, "milestone", dates=(start,))
        if end:
            return GanttTask(texts, typed, "bar", dates=(start, end))
        return (
            GanttTask(texts, typed, "bar", dates=(start,))
            if read_length(written[-1])
            else GanttTask(texts, typed, "undated")
        )

    def _date(self, text: str, partner: str) -> Period | None:
        """A bare number takes its unit from its partner, as in `4〜6月` and `Week 1–3`, or from the heading."""
        if re.fullmatch(r"\d{1,3}", number := normal(text)):
            has_unit = not normal(partner).isdigit()
            text = re.sub(r"\d+(?=\D*$)", number, normal(partner)) if has_unit else self._bare_number.format(number)
        return read_date(text, self._order)


def _date_columns(header: Sequence[Rich], rows: Sequence[Sequence[Rich]]) -> tuple[int, int]:
    """By their headings, or else the first two that hold dates, or else the second and third."""
    others = range(1, len(header))
    start, end = ([index for index in others if name.search(plain(header[index]))] for name in (_START, _END))
    if start and end and start[0] != end[0]:
        return start[0], end[0]
    first = next((index for index in others[:-1] if any(read_date(plain(row[index]), "mdy") for row in rows[:20])), 1)
    return (1, 2) if start[:1] == [1] else (first, first + 1)


def _calendar(dates: Sequence[Period], lang: str) -> tuple[Calendar, list[str]]:
    """When a fiscal year begins matters only where its quarters stand beside months."""
    parts = [date for date in dates if date.grain in ("quarter", "half", "year") and not date.is_counted]
    is_japanese = lang.startswith("ja")
    if len(parts) == len(dates):
        return Calendar(), []
    has_fiscal_quarters = is_japanese and any(date.grain != "year" for date in parts)
    if has_fiscal_quarters or any(date.is_fiscal for date in dates):
        said = Notice(
            "The Gantt chart mixes months with fiscal periods, so its fiscal year was taken to begin in April."
        )
        return Calendar(_APRIL, is_japanese or any(date.is_fiscal for date in parts)), [said]
    if any(date.grain != "year" for date in parts):
        return Calendar(), [
            Notice("The Gantt chart mixes months with quarters, so its first quarter was taken to begin in January.")
        ]
    return Calendar(), []


def _with_weeks_wrapped(tasks: Sequence[GanttTask]) -> list[GanttTask]:
    """Weeks of the year, as in `W50` to `W3`, go on counting."""
    weeks = [date.number for task in tasks for date in task.dates if date.is_counted and date.grain == "week"]
    if not weeks or not 40 <= weeks[0] <= 53:
        return list(tasks)

    def wrapped(date: Period) -> Period:
        is_early = date.is_counted and date.grain == "week" and date.number < weeks[0] - 13
        return date._replace(number=date.number + (53 if 53 in weeks else 52)) if is_early else date

    return [replace(task, dates=tuple(map(wrapped, task.dates))) for task in tasks]


def _settled(task: GanttTask, place: PlacedDays | None, row: int) -> tuple[GanttTask, str | None]:
    """The task with its period, and a warning if there is cause for one."""
    name = " ".join(plain(task.texts[0]).split())[:30]
    typed = task.as_typed[:60]
    if not place:
        if task.kind == "heading" or any(_NOT_YET.fullmatch(normal(text)) for text in task.typed):
            return task, None
        return (
            task,
            Notice(
                "In row {row} of the Gantt chart (“{name}”), “{text}” cannot be placed on the time scale, so the "
                "row has no bar. Write dates such as 2027-04-01, Apr 2027, Q1 FY27 or Week 3.",
                row=row,
                name=name,
                text=typed,
            ),
        )
    start, end = place.start[0], place.end[1]
    if task.kind == "bar" and len(task.dates) == 1 and (length := read_length(task.typed[1])):
        end = after(start, *length, task.dates[0].is_counted)
    if end <= start:
        return _undated(task), Notice(
            "Row {row} of the Gantt chart (“{name}”) ends before it starts (“{text}”), so it has no bar.",
            row=row,
            name=name,
            text=typed,
        )
    task = replace(task, period=(start, end))
    if place.is_guess:
        return (
            task,
            Notice(
                "Row {row} of the Gantt chart (“{name}”) has no year, and was taken to follow the row above it. "
                "Add years to the dates if that is wrong.",
                row=row,
                name=name,
            ),
        )
    return task, None


def _undated(task: GanttTask) -> GanttTask:
    return replace(task, kind="undated", dates=())
