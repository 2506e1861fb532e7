"""Which periods a figure may cover, and what each choice costs, given the words around it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import Moment, Stretch
from draftdeck.making.refresh.data.period_names import is_month_end
from draftdeck.making.refresh.slides.cues import Cue, Words
from draftdeck.making.refresh.slides.settings import Setting
from draftdeck.text import Period

_APRIL = 3
_PARTS_OF_A_YEAR: dict[Cue, int] = {"quarter": 4, "half": 2}


def stretches(
    setting: Setting, calendar: Calendar, first: Moment, lengths: tuple[int, ...] = ()
) -> dict[Stretch, float]:
    """`first` is the data's first period, and `lengths` are those of the time axes on the slide."""
    found: dict[Stretch, float] = {}
    for stretch, cost in _options(setting, calendar, first, lengths):
        found[stretch] = min(cost, found.get(stretch, cost))
    return found


def stretches_of_a_period(setting: Setting, calendar: Calendar, step: int, first: Moment) -> dict[Stretch, float]:
    """For a cell whose row or column names its period, of `step` of the deck's, which is then taken as the latest."""
    year, start = calendar.per_year, calendar.start
    own = Stretch(cycle=step, start=start % step) if step > 1 else Stretch()
    year_ago = Stretch(year, cycle=own.cycle, start=own.start)
    found = {own: 0.0, year_ago: year_ago_cost(setting, calendar, 3), Stretch(length=0): setting.cue("to date", 4) + 2}
    for other in dict.fromkeys([start, first % year]):
        cost = setting.cue("to date", 3) + 2 * (other != start)
        found.setdefault(Stretch(cycle=year, start=other), cost)
        found.setdefault(Stretch(year, cycle=year, start=other), cost + year_ago_cost(setting, calendar, 3))
    if setting.clause.trailing > 1:
        found[Stretch(length=setting.clause.trailing)] = 0
    return found


def year_ago_cost(setting: Setting, calendar: Calendar, otherwise: float) -> float:
    def names_it(words: Words) -> bool:
        then = (calendar.latest or 0) - calendar.per_year
        return "last year" in words.cues or any(own[0] <= then <= own[1] for own in extents(words, calendar))

    return setting.cost(names_it, otherwise)


def previous_cost(setting: Setting, calendar: Calendar, length: int, otherwise: float) -> float:
    def names_it(words: Words) -> bool:
        then = (calendar.latest or 0) - length
        own = (one for one in extents(words, calendar) if one[1] - one[0] + 1 == length)
        return "previous" in words.cues or any(first <= then <= last for first, last in own)

    return setting.cost(names_it, otherwise)


def extents(words: Words, calendar: Calendar) -> list[tuple[Moment, Moment]]:
    named = (one.period for one in words.periods if is_a_whole_period(one.period, calendar))
    return [extent for period in named if (extent := calendar.extent(period))]


def is_a_whole_period(period: Period, calendar: Calendar) -> bool:
    """A day stands for its month only if it ends it. Any other is that of a meeting or an event."""
    return period.grain != "day" or calendar.pace == "week" or is_month_end(period)


def _options(
    setting: Setting, calendar: Calendar, first: Moment, lengths: tuple[int, ...]
) -> Iterator[tuple[Stretch, float]]:
    latest, year, start = calendar.latest or 0, calendar.per_year, calendar.start
    year_ago = year_ago_cost(setting, calendar, 4)
    named = {words: extents(words, calendar) for words in (setting.clause, setting.sentence, setting.around)}

    def names_current(length: int) -> float:
        return setting.cost(lambda words: any(b - a + 1 == length and a <= latest <= b for a, b in named[words]), 4)

    ranges = setting.cost(lambda words: len(named[words]) > 1, 4)
    to_date = min(setting.cue("to date", 3), setting.cue("average", 3) + 0.5, names_current(year) + 1, ranges + 0.5)
    to_date = min(to_date, setting.cue("whole year", 3) + 1)
    is_longer = setting.clause.cues & {"to date", "quarter", "half"} or setting.clause.trailing > 1
    usual = 1.5 if is_longer else 0
    yield Stretch(), usual
    yield Stretch(1), usual + previous_cost(setting, calendar, 1, 4)
    yield Stretch(year), usual + year_ago
    yield Stretch(length=0), to_date + 2
    starts = [start, first % year, 0, _APRIL] if calendar.pace == "month" else [start]
    for other in dict.fromkeys(starts) if year > 1 else ():
        more = 2 * (other != start)
        yield Stretch(cycle=year, start=other), to_date + more
        yield Stretch(year, cycle=year, start=other), to_date + year_ago + more
        whole = min(setting.cue("whole year", 4), names_current(year)) + 0.25 + more
        yield Stretch(cycle=year, start=other, is_whole=True), whole
        yield Stretch(year, cycle=year, start=other, is_whole=True), min(whole, 1.5) + year_ago + more
    for cue, parts in _PARTS_OF_A_YEAR.items():
        if (length := year // parts) > 1 and calendar.pace != "week":
            cost, own = min(setting.cue(cue, 4), names_current(length)), Stretch(cycle=length, start=start % length)
            yield own, cost
            yield replace(own, back=year), cost + year_ago
            yield replace(own, back=length, is_whole=True), min(cost, 1) + previous_cost(setting, calendar, length, 4)
    for words, cost in zip(named, (0, 0.5, 1), strict=False):
        if words.trailing > 1:
            yield Stretch(length=words.trailing), cost
        yield from ((stretch, cost + more) for stretch, more in _named(named[words], latest))
    yield from ((Stretch(length=length), 2.5) for length in lengths)


def _named(named: list[tuple[Moment, Moment]], latest: Moment) -> Iterator[tuple[Stretch, float]]:
    """What is named and recent moves with the latest. What lies further back, or ahead, stays where it is."""
    ranges = [(one[0], other[1]) for one, other in pairwise(named) if one[0] < other[0]]
    for first, last in [*named, *ranges]:
        if (first, last) in ranges and last == latest:
            yield Stretch(length=last - first + 1), 2.25
        elif not first <= latest <= last:
            yield Stretch(length=last - first + 1, fixed=last), 2.25
