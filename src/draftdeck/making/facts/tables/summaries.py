"""The sums that a reader of a table would first ask for: by period and by category, against budget and last time."""

from collections.abc import Iterator

from draftdeck.making.facts.tables.blocks import PART_LABEL
from draftdeck.making.facts.tables.description import UNNAMED
from draftdeck.making.facts.tables.results import Result
from draftdeck.making.facts.tables.sheet import MOST_ROWS_READ
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.facts.tables.tidy import Measure

_MOST_MEASURES, _MOST_MEASURES_IN_FULL = 6, 16
_MOST_CATEGORIES, _MOST_CATEGORIES_IN_FULL = 4, 8
_TOP, _TOP_IN_FULL = 10, 25
_RECENT = 6
_DAYS_IN_A_YEAR = 366


def summaries(subject: Subject, *, in_full: bool = False) -> list[Result]:
    """A prompt gets few, since a model can ask for more."""
    if not (main := subject.main):
        return []
    found = [
        result
        for one in subject.kinds()
        for result in (_of_unlike_rows(one, main) if one.is_apart else _of_parts(one, main, in_full=in_full))
    ]
    return list({one.query: one for one in found if one}.values())


def _of_parts(subject: Subject, main: Measure, *, in_full: bool) -> Iterator[Result | None]:
    tidy, reach = subject.tidy, subject.tidy.reach(main)
    measures = [
        *subject.measures[: _MOST_MEASURES_IN_FULL if in_full else _MOST_MEASURES],
        *([tidy.count] if subject.is_counted else []),
    ]
    also = tuple(one.name for one in measures if one is not main)
    scenarios, top = subject.scenarios_of(main), _TOP_IN_FULL if in_full else _TOP
    categories = subject.added[: _MOST_CATEGORIES_IN_FULL if in_full else _MOST_CATEGORIES]
    if len(categories) > 2 and not in_full:
        categories = [
            one for one in categories if not any(subject.nests(one, other) for other in categories if other != one)
        ]
    periods = len(reach.buckets(reach.usual)) if reach else 0
    if reach and periods > 1:
        has_last_year = reach.all.last - reach.all.first > _DAYS_IN_A_YEAR and reach.usual != "year"
        against = (*scenarios, "previous", *(["last year"] if has_last_year else []))
        yield subject.ask(main, groups=("period",), against=against, also=also)
    elif not categories:
        yield subject.ask(main, against=scenarios, also=also)
    if PART_LABEL in categories and main.name != UNNAMED:
        categories.remove(PART_LABEL)
        yield from (
            subject.ask(one, groups=(PART_LABEL,), against=("total",)) for one in measures if one.name == UNNAMED
        )
    for name in categories:
        if periods > 1 and main.kind != "balance":
            yield subject.ask(
                main, groups=(name, "period"), top=top, period="" if periods <= _RECENT + 2 else f"last {_RECENT}"
            )
        if periods < 2:
            yield subject.ask(main, groups=(name,), against=(*scenarios, "total"), also=also, top=top)
        elif in_full or periods > _RECENT + 2:
            yield subject.ask(main, groups=(name,), against=("total",), also=also, top=top)
    if in_full and reach and periods > 1:
        for grain in ("quarter", "half", "year"):
            if grain in reach.timeline.grains and grain != reach.usual and 1 < len(reach.buckets(grain)) < periods:
                is_brief = len(reach.buckets(grain)) <= _RECENT + 2
                if grain == "year" or (
                    is_brief and subject.table.description.year_start and reach.whole_buckets(grain)
                ):
                    yield subject.ask(main, groups=(grain,), against=scenarios, also=also)


def _of_unlike_rows(subject: Subject, main: Measure) -> Iterator[Result | None]:
    lines, scenarios = subject.lines, subject.scenarios_of(main)
    also = tuple(one.name for one in subject.measures[1:_MOST_MEASURES])
    if subject.tidy.reach(main):
        if len(lines) == 1 and (subject.added or subject.tidy.height > MOST_ROWS_READ):
            yield subject.ask(main, groups=(*lines, "period"), period=f"last {_RECENT}")
        if scenarios:
            yield subject.ask(main, groups=lines, period="latest", against=scenarios)
            yield subject.ask(main, groups=lines, period="year to date", against=scenarios)
    if subject.tidy.reach(main) or subject.added:
        yield subject.ask(main, groups=lines, also=also)
