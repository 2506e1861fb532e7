"""Links a whole deck to the sources that it was made from."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from draftdeck.making.facts.index import Index
from draftdeck.making.refresh.data.calendars import NO_YEAR, PER_YEAR, Calendar, Pace, moment_of
from draftdeck.making.refresh.data.formulas import Formula, Label, Sum, sums_in
from draftdeck.making.refresh.data.ledger import Ledger, paces_of
from draftdeck.making.refresh.data.period_names import periods_in
from draftdeck.making.refresh.linking.figure_links import Doubt, Leads, link_figures
from draftdeck.making.refresh.linking.grid_links import link_grid
from draftdeck.making.refresh.linking.search import Search
from draftdeck.making.refresh.linking.stretches import is_a_whole_period
from draftdeck.making.refresh.linking.subjects import Filter
from draftdeck.making.refresh.slides.pages import Exhibit, Page
from draftdeck.text import Period

_APRIL = 4


class Linked(NamedTuple):
    ledger: Ledger
    calendar: Calendar
    doubts: list[Doubt]


def link_deck(
    pages: Sequence[Page],
    index: Index,
    leads: Leads,
    pause: Callable[[], None],
    *,
    scope: Label | None = None,
    context: Sequence[Page] = (),
) -> Linked:
    """Gives rules to the figures and exhibits that have none yet. `context` is the whole deck, if they are a part."""
    ledger = Ledger(index, _pace(context or pages, paces_of(index)), pause, scope)
    search = Search(ledger, replace(_calendar(context or pages, ledger), scope=scope))
    waiting = [(page, one) for page in pages for one in page.exhibits if not one.link]
    # The first round shows which records the deck leaves out, such as cancelled orders, and how it rounds.
    for is_second in (False, True):
        for page, exhibit in waiting:
            exhibit.link = link_grid(page, exhibit, search)
            _learn(page, exhibit, search)
        search.known.filters |= (filters := _filters([one for _, one in waiting], search, is_strict=is_second))
        if not (filters or search.known.cuts_digits):
            break
    doubts = link_figures(pages, search, leads)
    calendar = _with_clock(search.calendar, pages, ledger)
    for page in pages:
        shapes = [*(one.shape for one in page.exhibits if one.link), *(one.shape for one in page.wordings)]
        page.calendars = dict.fromkeys(shapes, calendar) | page.calendars
    return Linked(ledger, calendar, doubts)


def formulas_of(page: Page) -> Iterator[Formula]:
    yield from (rule.formula for wording in page.wordings for rule in wording.rules.values())
    for link in (one.link for one in page.exhibits if one.link):
        yield from (one.rule.formula for one in link.columns if one.rule)
        yield from (rule.formula for one in link.rows for _, rule in one.own)


def _learn(page: Page, exhibit: Exhibit, search: Search) -> None:
    link = exhibit.link
    for entry, line in zip(link.columns, exhibit.grid.turned(link.is_transposed).columns, strict=True) if link else ():
        if entry.rule:
            search.known.add(entry.rule.formula, page.number, line.text)
            search.known.cuts_digits |= entry.rule.rounding == "down"


def _filters(exhibits: Sequence[Exhibit], search: Search, *, is_strict: bool) -> dict[str, set[Filter]]:
    """That a column needs no filter proves nothing, unless a filter was the likelier guess."""
    found: dict[str, set[Filter]] = {}
    rules = [one.rule for exhibit in exhibits if exhibit.link for one in exhibit.link.columns if one.rule]
    for one in (one for rule in rules for own in (rule, *rule.rivals) for one in sums_in(own.formula)):
        if (chosen := search.subjects.filter_of(one)) and (any(chosen) or is_strict):
            found.setdefault(one.table, set()).add(chosen)
    return found


def _named(pages: Sequence[Page], *, with_axes: bool) -> list[Period]:
    texts = [one.was for page in pages for one in page.wordings if one.is_heading or page.number == 1]
    for grid in (one.grid for page in pages for one in page.exhibits if with_axes):
        texts += [line.text for line in (*grid.rows, *grid.columns)]
    return [found.period for text in texts for found in periods_in(text)]


def _pace(pages: Sequence[Page], paces: list[Pace]) -> Pace:
    """The data's shortest period, unless the deck speaks only of another that the data has."""
    grains = Counter(
        "week" if one.grain == "day" and "week" in paces and one.day > 1 else one.grain
        for one in _named(pages, with_axes=True)
    )
    return max(paces, key=lambda pace: (grains[pace] > 2 * grains[paces[0]] + 1, pace == paces[0]))


def _calendar(pages: Sequence[Page], ledger: Ledger) -> Calendar:
    pace, named = ledger.pace, _named(pages, with_axes=False)
    if dated := [
        moment for one in named if one.year and one.grain == pace and (moment := moment_of(one, pace)) is not None
    ]:
        ledger.align(Counter(dated).most_common(1)[0][0])
    ends = Counter[int]()
    for book, measure in ledger.streams:
        if (
            book.measures[measure].scenario == "actual"
            and (last := ledger.last_whole(Sum(book.key, measure))) is not None
        ):
            ends[last] += len(book.moments) if measure else 1
    latest: int | None
    if with_years := [last for last in ends if abs(last // PER_YEAR[pace] - NO_YEAR) > 2]:
        ledger.align(latest := max(with_years, key=ends.__getitem__))
    else:
        latest = max(ends, key=ends.__getitem__, default=ledger.titled)
    start = max((book.year_start for book in ledger.books), default=1)
    calendar = Calendar(pace, latest, start)
    if latest is None:
        return calendar
    calendar = replace(calendar, latest=_latest_named(pages, calendar, max([latest, *with_years]), set(ends)))
    return _with_fiscal_year(calendar, named)


def _latest_named(pages: Sequence[Page], calendar: Calendar, last: int, ends: set[int]) -> int:
    """The data may run on past the deck's period, as where a forecast fills the months to come."""
    upto = replace(calendar, latest=last)
    named = [one for one in _named(pages, with_axes=False) if upto.length_of(one) == 1 and is_a_whole_period(one, upto)]
    counts = Counter(
        extent[1] for one in named if (extent := upto.extent(one)) and 0 <= last - extent[1] < upto.per_year
    )
    assert calendar.latest is not None
    if not counts or calendar.latest in counts:
        return calendar.latest
    likeliest = max(counts)
    on_axes = {
        own[1] for one in _named(pages, with_axes=True) if upto.length_of(one) == 1 and (own := upto.extent(one))
    }
    # A title may name the month of a peak, while the chart under it runs to the latest.
    is_about_it = likeliest in ends or calendar.latest not in on_axes or counts[likeliest] > 2
    return likeliest if is_about_it else calendar.latest


def _with_fiscal_year(calendar: Calendar, named: Sequence[Period]) -> Calendar:
    """Where the data does not say when the year starts, the number of the deck's quarter may."""
    if calendar.pace != "month" or calendar.latest is None:
        return calendar
    year, month = divmod(calendar.latest, 12)
    quarters = Counter(one.number for one in named if one.grain == "quarter" and not one.end_month)
    if calendar.year_start == 1 and quarters and month // 3 + 1 not in quarters and month % 3 == 2:
        calendar = replace(calendar, year_start=(month + 1 - 3 * quarters.most_common(1)[0][0]) % 12 + 1)
    elif calendar.year_start == 1 and any(one.grain == "half" and one.is_fiscal for one in named):
        calendar = replace(calendar, year_start=_APRIL)
    first_year = year - (month + 1 < calendar.year_start)
    fiscal = {one.year for one in named if one.is_fiscal and one.grain != "month" and not one.end_month}
    is_named_for_its_end = calendar.year_start > 1 and first_year + 1 in fiscal and first_year not in fiscal
    return replace(calendar, year_offset=int(is_named_for_its_end))


def _with_clock(calendar: Calendar, pages: Sequence[Page], ledger: Ledger) -> Calendar:
    """Of the measures in use, the one that ends soonest after the deck's period will show when a new one has come."""
    used = Counter(
        Sum(one.table, one.measure)
        for page in pages
        for formula in formulas_of(page)
        for one in sums_in(formula)
        if one.stretch
    )
    lags = {
        one: last - calendar.latest
        for one in used
        if calendar.latest is not None and (last := ledger.last_whole(one)) is not None and last >= calendar.latest
        if (book := ledger.book_of(one)) and book.measures[one.measure].scenario == "actual"
    }
    clock = min(lags, key=lambda one: (lags[one], -used[one]), default=None)
    if clock:
        return replace(calendar, clock=clock, lag=lags[clock])
    # Without one, the sources' titles must name the period, or nothing will.
    return calendar if ledger.titled == calendar.latest or used else replace(calendar, latest=ledger.titled)
