"""What the labels along one side of a table or chart stand for: periods, or the values of a column of the data."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from draftdeck.making.refresh.data.books import Book
from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import Label, Moment
from draftdeck.making.refresh.data.period_names import periods_in
from draftdeck.making.refresh.slides.grids import GridLine
from draftdeck.making.refresh.slides.links import Timeline
from draftdeck.text import FoundPeriod, folded, read_heading, read_period


class TimeAxis(NamedTuple):
    moments: list[Moment | None]
    """For each line, the last period that it names."""
    step: int


def period_of(text: str) -> FoundPeriod | None:
    """Returns the one period that a label names."""
    found = periods_in(text)
    whole = read_period(text, is_expected=True) if len(found) != 1 and any(map(str.isalnum, text)) else None
    if whole and not (len(found) == 2 and whole.end_month):
        return FoundPeriod(whole, text, 0, len(text))
    return found[0] if len(found) == 1 else None


def without_period(text: str) -> str:
    found = period_of(text)
    return folded(text[: found.start] + text[found.end :] if found else text)


def time_axes(lines: Sequence[GridLine], calendar: Calendar) -> Iterator[TimeAxis]:
    """Names without a year follow each other, and may start this year or the last."""
    periods = [found and found.period for found in (period_of(line.text) for line in lines)]
    lengths = [calendar.length_of(period) for period in periods if period]
    step = max(dict.fromkeys(lengths), key=lengths.count, default=1)
    moments: list[Moment | None] = []
    near = None
    for period in periods:
        extent = calendar.extent(period, near) if period and calendar.length_of(period) == step else None
        moments.append(extent and extent[1])
        near = extent[1] if extent else near
    if len(set(moments) - {None}) > 1:
        yield TimeAxis(moments, step)
        if not any(period.year for period in periods if period):
            yield TimeAxis([None if moment is None else moment - calendar.per_year for moment in moments], step)


def timeline_of(axis: TimeAxis, calendar: Calendar, first_in_data: Moment, *, is_a_chart: bool) -> Timeline:
    """An axis from the start of the year or the data grows, until it spans a year. Others keep their length."""
    moments, step = [moment for moment in axis.moments if moment is not None], axis.step
    latest, in_a_year = calendar.latest or 0, calendar.per_year // step
    if not latest - step <= max(moments) < latest + step:
        return Timeline("stays", step)
    first = moments[0] - step + 1
    is_a_run = all(later - earlier == step for earlier, later in pairwise(moments))
    starts_the_year = in_a_year > 1 and (first - calendar.start) % calendar.per_year == 0
    # Two periods in a table are this one and the last.
    is_from_the_start = (
        (starts_the_year or first <= first_in_data) if len(moments) > 2 else starts_the_year and is_a_chart
    )
    is_a_year = in_a_year > 1 and len(moments) in (in_a_year, in_a_year + 1)
    return Timeline("grows" if is_a_run and is_from_the_start and not is_a_year else "rolls", step)


def taken_at(moment: Moment | None, step: int, latest: Moment | None) -> Moment | None:
    """Returns the period to take as the latest for a line. A quarter that is under way is taken so far."""
    return latest if moment is None or (latest is not None and moment - step < latest <= moment) else moment


def members_named(lines: Sequence[GridLine], books: Sequence[Book]) -> list[tuple[Label, ...]] | None:
    """Returns each line's labels in the column of the data that has most of them, if any has."""
    keys = [(folded(line.label), folded(read_heading(line.label).name)) for line in lines]
    best: list[tuple[Label, ...]] = []
    for book in books:
        for column, members in book.members.items():
            found = [next((key for key in own if key in members), "") for own in keys]
            if sum(map(bool, found)) > sum(map(bool, best)):
                best = [((column, book.spelled(column, key)),) if key else () for key in found]
                if len(set(filter(None, best))) < sum(map(bool, best)):
                    best = [own and own + _group(line, book, column) for line, own in zip(lines, best, strict=True)]
    return best if sum(map(bool, best)) > 1 else None


def _group(line: GridLine, book: Book, column: str) -> tuple[Label, ...]:
    key = folded(line.outer)
    return tuple(
        (name, book.spelled(name, key)) for name, own in book.members.items() if key in own and name != column
    )[:1]
