"""All of one month's sources, and what a formula comes to in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from draftdeck.errors import DraftDeckError
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.resolution import resolve
from draftdeck.making.facts.split import split_by
from draftdeck.making.facts.tables import Tables
from draftdeck.making.facts.tables.guess import reference_in
from draftdeck.making.refresh.data.books import Book, book_of, moment_named, stacked
from draftdeck.making.refresh.data.calendars import PER_YEAR, Calendar, Pace
from draftdeck.making.refresh.data.formulas import Comparison, Formula, Label, Moment, Quoted, Stretch, Sum, sums_in
from draftdeck.making.refresh.data.period_names import periods_in
from draftdeck.making.refresh.slides.links import checksum
from draftdeck.messages import Notice, joined
from draftdeck.text import folded, may_be_total

SHEET = "(sheet)"
"""The column that tells apart the rows of several sheets of one layout."""
_STRICT = "!"
_MOST_PERIODS = 600


class Ledger:
    """Raises nothing: what cannot be computed is None, and `why` says why."""

    def __init__(self, index: Index, pace: Pace, pause: Callable[[], None], scope: Label | None = None) -> None:
        self.index, self.pace, self.pause = index, pace, pause
        titled = {one.name: moment_named([one.title, one.name.rpartition(".")[0]], pace) for one in index.documents}
        self.titled = max(filter(None, titled.values()), default=None)
        """The period that the sources' titles or names give."""
        # Without a model's descriptions, which next month's refresh will not have.
        books = [book_of(table, pace, titled.get(table.source.place.file)) for table in _undescribed(index)]
        if scope:
            self.index, books = _kept_to(scope, index, books, pace)
        self.books = _arranged(books)
        self._found: dict[tuple[str, str], Book | None] = {}
        self._quoted: dict[Quoted, Decimal | None] = {}
        self._reaches: dict[tuple[Book, str], frozenset[Moment]] = {}

    def align(self, near: Moment) -> None:
        """Gives periods that state no year the one that puts their latest at, or soon after, this one."""
        year = PER_YEAR[self.pace]
        for book in self.books:
            if not book.has_years and self.pace != "week" and book.is_dated:
                actual = [
                    own[-1]
                    for name, one in book.measures.items()
                    if name and one.scenario == "actual" and (own := book.reach(name))
                ]
                first = min(moment for moment in book.moments if moment is not None)
                last = min(actual) + year // 4 if actual else first + year - 1
                book.move(-((last - near) // year) * year)
        self._reaches.clear()

    def book_of(self, one: Sum) -> Book | None:
        """A sheet may have been renamed, so its name decides only among several with the measure."""
        if (key := (one.table, one.measure)) not in self._found:
            holders = [book for book in self.books if one.measure in book.measures]
            named = [book for book in holders if book.key.rstrip(_STRICT) == one.table.rstrip(_STRICT)]
            if not named and not one.table.endswith(_STRICT):
                named = [book for book in holders if SHEET not in book.labels]
            self._found[key] = named[0] if len(named) == 1 else None
        return self._found[key]

    def value(self, formula: Formula, at: Moment | None, labels: tuple[Label, ...] = ()) -> Decimal | None:
        """`at` is the latest period, and `labels` are those of an exhibit's row."""
        match formula:
            case Sum():
                return self._sum(formula, at, labels)
            case Comparison():
                return compared(formula.name, self.value(formula.of, at, labels), self.value(formula.to, at, labels))
            case Quoted():
                if formula not in self._quoted:
                    fact = resolve(formula.address, self.index)
                    self._quoted[formula] = Decimal(repr(fact.signed)) if fact else None
                return self._quoted[formula]

    def reach(self, book: Book, measure: str) -> frozenset[Moment]:
        if (book, measure) not in self._reaches:
            self._reaches[book, measure] = frozenset(book.reach(measure))
        return self._reaches[book, measure]

    def last_whole(self, one: Sum) -> Moment | None:
        """Returns the last period for which a sum's table has all its records."""
        book = self.book_of(one)
        reach = self.reach(book, one.measure) if book else frozenset()
        return max(reach - {book and book.unfinished} or reach, default=None)

    def family(self, book: Book, column: str, total: str) -> list[str]:
        """Returns the labels of a column that are no totals, in order; with a `total`, only those that it sums."""
        members = book.members.get(column, {})
        within = {part for row in members.get(folded(total), ()) for part in book.parts.get(row, ())}
        return [
            book.spelled(column, key)
            for key, rows in members.items()
            if (not within.isdisjoint(rows) if total else True) and key not in book.sums[column]
        ]

    def why(self, formula: Formula, calendar: Calendar, at: Moment | None, labels: tuple[Label, ...] = ()) -> str:
        """Returns why a formula has no value, as a clause."""
        for one in sums_in(formula):
            if self._sum(one, at, labels) is not None:
                continue
            if not self.book_of(one):
                return Notice('the new data has no one table with the column "{column}"', column=one.measure)
            return Notice("the new data has no figure for {source}", source=self.source(one, calendar, at, labels))
        if isinstance(formula, Quoted):
            return Notice("the new sources do not have its sentence or cell just once")
        return Notice("it would divide by zero, or by a loss")

    def source(self, formula: Formula, calendar: Calendar, at: Moment | None, labels: tuple[Label, ...] = ()) -> str:
        """Returns a formula in words."""
        if isinstance(formula, Quoted):
            fact = resolve(formula.address, self.index)
            return fact.meaning if fact else ""
        if isinstance(formula, Comparison):
            of, to = (self.source(one, calendar, at, labels) for one in (formula.of, formula.to))
            return {
                "change": Notice("({of}) minus ({to})", of=of, to=to),
                "growth": Notice("the growth of ({of}) over ({to})", of=of, to=to),
                "share": Notice("({of}) as a percentage of ({to})", of=of, to=to),
                "ratio": Notice("({of}) divided by ({to})", of=of, to=to),
            }[formula.name]
        book = self.book_of(formula)
        title = book.measures[formula.measure].title if book else formula.measure
        parts = [book.name if book else "", title if formula.measure else Notice("the number of rows")]
        parts += [label for _, label in (*formula.where, *(() if formula.is_base else labels))]
        parts += [Notice("without {label}", label=label) for _, label in formula.unless]
        if formula.stretch and at is not None:
            parts.append(_periods(formula.stretch, calendar, at))
        ways = {"per period": Notice("average per period"), "per row": Notice("average per row")}
        return joined([*parts, ways.get(formula.way, "")], ", ")

    @cached_property
    def streams(self) -> list[tuple[Book, str]]:
        """Each measure of each table. Rows are counted only where they are records."""
        return [
            (book, name)
            for book in self.books
            for name in book.measures
            if name or book.is_log or len(book.measures) == 1
        ]

    def _sum(self, one: Sum, at: Moment | None, labels: tuple[Label, ...]) -> Decimal | None:
        if not (book := self.book_of(one)):
            return None
        totals, _ = book.totals(one.measure, one.where if one.is_base else one.where + labels, one.unless)
        if not totals:
            return None
        moments: Sequence[Moment | None]
        reach = self.reach(book, one.measure)
        if not book.is_dated:
            moments = [None] if one.stretch in (None, Stretch()) else []
        elif one.stretch is None or at is None:
            moments = list(reach) if len(reach) == 1 and one.stretch in (None, Stretch()) else []
        else:
            first, last = one.stretch.ends(at)
            first = min(reach, default=last) if first is None else first
            # A year to date of a file that holds only its last month would be that month.
            run = range(max(first, last - _MOST_PERIODS), last + 1)
            moments = run if reach.issuperset(run) else []
        found = [totals[moment] for moment in moments if moment in totals]
        total = sum((value for value, _ in found), Decimal(0))
        if not found or total.is_nan():
            return None
        if one.way == "sum":
            return total
        return total / (len(moments) if one.way == "per period" else sum(count for _, count in found))


def compared(name: str, of: Decimal | None, to: Decimal | None) -> Decimal | None:
    if of is None or to is None:
        return None
    if name == "change":
        return of - to
    # Growth from a loss, or a share of one, has no meaning that all readers agree on.
    if to <= 0:
        return None
    return of / to if name == "ratio" else 100 * (of - to if name == "growth" else of) / to


def _kept_to(scope: Label, index: Index, whole: list[Book], pace: Pace) -> tuple[Index, list[Book]]:
    """Returns the sources of one value alone, split as when its deck was written, and their books."""
    try:
        split = split_by(index, scope[0])
    except DraftDeckError:
        return Index([], index.pause), []
    value = split.owners.value_called(scope[1])
    own = Index(split.documents(value) if value else [], index.pause)
    by_id, books = dict(zip((table.id for table in index.tables), whole, strict=True)), []
    for table, name in zip(own.tables, split.tables_of(value) if value else (), strict=True):
        books.append(book := book_of(table, pace, by_id[name].moments[0] if not table.tidy.timeline else None))
        # One value's records may well stop before a month that has ended.
        book.unfinished = by_id[name].unfinished
    return own, books


def _undescribed(index: Index) -> Tables:
    return Tables(index.tables.sheets) if index.tables.given else index.tables


def paces_of(index: Index) -> list[Pace]:
    """Returns the lengths of period that a deck from these sources may go by, the likeliest first."""
    grains = Counter[str]()
    for table in index.tables:
        if timeline := table.tidy.timeline:
            grains[timeline.grain] += len(table.tidy.rows)
    titles = [*(table.name for table in index.tables), *(one.title or one.name for one in index.documents)]
    named = {one.period.grain for title in titles for one in periods_in(title.replace("_", " "))}
    paces: list[Pace] = ["month", "week", "quarter", "half", "year"]
    if "day" in grains:
        return paces[:2]
    found = [pace for pace in paces if pace in grains] or [pace for pace in paces if pace in named]
    return found[:2] or paces[:1]


def _periods(stretch: Stretch, calendar: Calendar, at: Moment) -> str:
    first, last = stretch.ends(at)
    if first is None:
        return Notice("all up to {last}", last=calendar.name(last))
    if first == last:
        return calendar.name(last)
    run = Notice("{first} to {last}", first=calendar.name(first), last=calendar.name(last))
    if stretch.cycle == calendar.per_year and not stretch.is_whole:
        return Notice("{periods} (year to date)", periods=run)
    is_trailing = not stretch.cycle and stretch.fixed is None
    return Notice("{periods} (the last {count})", periods=run, count=stretch.length) if is_trailing else run


def _arranged(books: list[Book]) -> list[Book]:
    """Joins the sheets or files that continue each other, and adds one book for sheets that stand side by side."""
    alike = defaultdict[object, list[Book]](list)
    for book in books:
        alike[(*book.labels, None, *book.measures)].append(book)
    arranged = []
    for group in alike.values():
        own = list(_continued(group))
        names = [_bare(book.name) for book in own]
        for book, name in zip(own, names, strict=True):
            for figures in book.measures.values() if len(own) > 1 and (scenario := reference_in(name)[0]) else ():
                figures.scenario = scenario
        parts = [
            book for book, name in zip(own, names, strict=True) if not (reference_in(name)[0] or may_be_total(name))
        ]
        is_side_by_side = len(parts) > 1 and len(set(names)) == len(names)
        arranged += [*own, stacked(parts, SHEET, [book.name for book in parts])] if is_side_by_side else own
    holders = Counter(name for book in arranged for name in book.measures if name)
    for book in arranged:
        is_unique = all(holders[name] == 1 for name in book.measures if name)
        book.key = checksum(_bare(book.name)) + ("" if is_unique else _STRICT)
    return arranged


def _continued(group: list[Book]) -> Iterator[Book]:
    by_name = defaultdict[str, list[Book]](list)
    for book in group:
        by_name[_bare(book.name)].append(book)
    for own in by_name.values():
        covered = [moment for book in own for moment in set(book.moments) - {None}]
        if len(own) > 1 and all(book.is_dated for book in own) and len(covered) == len(set(covered)):
            yield stacked(own, "", [])
        else:
            yield from own


def _bare(name: str) -> str:
    """A sheet's or file's name without its period, which changes from month to month."""
    name = name.replace("_", " ").title()
    for found in reversed(periods_in(name)):
        name = name[: found.start] + name[found.end :]
    return re.sub(r"20\d{2,6}|[\W_]|(?<![^\W\d])[度分]", "", name).casefold()
