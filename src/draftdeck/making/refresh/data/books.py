"""A tidy table, indexed so that thousands of sums can be tried on it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property

from draftdeck.making.facts.tables.description import UNNAMED
from draftdeck.making.facts.tables.table import Table
from draftdeck.making.facts.tables.tidy import Measure, scale_of
from draftdeck.making.facts.tables.timeline import Span, Timeline
from draftdeck.making.refresh.data.calendars import NO_YEAR, PER_YEAR, Pace, moment_of, week_of
from draftdeck.making.refresh.data.formulas import Label, Moment
from draftdeck.making.refresh.data.period_names import periods_in
from draftdeck.text import folded, read_heading, read_period

type Totals = dict[Moment | None, tuple[Decimal, int]]
"""For each period, the sum and the number of its rows. The sum is NaN where a cell cannot be read."""

_UNDATED_BEFORE = 1500
_UNREADABLE = Decimal("NaN")


@dataclass
class Figures:
    """One measure of a book."""

    title: str
    values: list[Decimal | None] = field(repr=False)
    """At their full size."""
    units: list[str] = field(repr=False)
    """Each row's, as `Quantity.unit` names it."""
    scenario: str = "actual"
    has_sure_scale: bool = False


@dataclass(eq=False)
class Book:
    name: str
    labels: dict[str, list[str]] = field(repr=False)
    measures: dict[str, Figures] = field(repr=False)
    moments: list[Moment | None] = field(repr=False)
    is_total: list[bool] = field(repr=False)
    """Of each row, whether a sum over others leaves it out: a total, an average, or a line outside the file's total."""
    parts: dict[int, list[int]] = field(default_factory=dict, repr=False)
    """The rows that each total sums."""
    is_log: bool = False
    has_years: bool = True
    year_start: int = 1
    unfinished: Moment | None = None
    """Its last period, if its records stop before that ends."""
    key: str = ""
    """What a link knows it by."""
    _totals: dict[object, tuple[Totals, str]] = field(default_factory=dict, repr=False)

    @cached_property
    def is_dated(self) -> bool:
        return any(moment is not None for moment in self.moments)

    @cached_property
    def sums(self) -> dict[str, set[str]]:
        """For each column, the labels that only totals of other rows have."""
        return {
            column: {
                key
                for key, rows in members.items()
                if rows[0] in self.parts and all(map(self.is_total.__getitem__, rows))
            }
            for column, members in self.members.items()
        }

    @cached_property
    def members(self) -> dict[str, dict[str, list[int]]]:
        """For each column, the rows of each of its labels, which are folded and in the source's order."""
        found = {}
        for column, cells in self.labels.items():
            rows = defaultdict[str, list[int]](list)
            keys = {cell: folded(cell) for cell in dict.fromkeys(cells)}
            for row, cell in enumerate(cells):
                rows[keys[cell]].append(row)
            rows.pop("", None)
            found[column] = dict(rows)
        return found

    def spelled(self, column: str, key: str) -> str:
        return self.labels[column][self.members[column][key][0]]

    def column_of(self, label: Label) -> str | None:
        """Another table may hold the same labels under another header."""
        column, key = label[0], folded(label[1])
        if column in self.members:
            return column
        holders = [name for name, members in self.members.items() if key in members]
        return next((name for name in self.members if folded(name) == folded(column)), None) or (
            holders[0] if len(holders) == 1 else None
        )

    def totals(self, measure: str, where: tuple[Label, ...] = (), unless: tuple[Label, ...] = ()) -> tuple[Totals, str]:
        """Returns the sums and their unit. The file's own totals count only where the labels select nothing else."""
        if (key := (measure, where, unless)) not in self._totals:
            figures = self.measures[measure]
            rows = [row for row in self._rows(where, unless) if figures.values[row] is not None]
            rows = [row for row in rows if not self.is_total[row]] or (rows if where else [])
            totals: Totals = {}
            for row in rows:
                total, count = totals.get(self.moments[row], (Decimal(0), 0))
                totals[self.moments[row]] = total + (figures.values[row] or 0), count + 1
            self._totals[key] = totals, figures.units[rows[0]] if rows else ""
        return self._totals[key]

    def reach(self, measure: str) -> list[Moment]:
        """Returns the periods that have figures. Those to come are often filled with zeros, which count as none."""
        if (key := ("reach", measure)) not in self._totals:
            pairs = [
                pair for pair in zip(self.moments, self.measures[measure].values, strict=True) if pair[1] is not None
            ]
            last = max((moment for moment, value in pairs if moment is not None and value), default=0)
            known = sorted({moment for moment, _ in pairs if moment is not None and moment <= last})
            self._totals[key] = dict.fromkeys(known, (Decimal(0), 0)), ""
        return [moment for moment in self._totals[key][0] if moment is not None]

    def move(self, periods: int) -> None:
        self.moments = [None if moment is None else moment + periods for moment in self.moments]
        self.unfinished = self.unfinished and self.unfinished + periods
        self._totals.clear()

    def _rows(self, where: tuple[Label, ...], unless: tuple[Label, ...]) -> Sequence[int]:
        chosen = defaultdict[str | None, set[int]](set)
        for label in where:
            column = self.column_of(label)
            chosen[column].update(self.members[column].get(folded(label[1]), ()) if column else ())
        rows = set.intersection(*chosen.values()) if chosen else set(range(len(self.moments)))
        for label in unless:
            if not (column := self.column_of(label)):
                return []
            rows.difference_update(self.members[column].get(folded(label[1]), ()))
        return sorted(rows)


def book_of(table: Table, pace: Pace, titled: Moment | None) -> Book:
    """A table without periods is of the one that its name gives, or else of the one that its file is `titled` for."""
    tidy, place = table.tidy, table.source.place
    count, name = len(tidy.count.values), "" if table.name == place.file else table.name
    book = Book(name or place.file.rpartition(".")[0], {}, {}, [], [True] * count, is_log=tidy.is_log)
    book.labels = {column: list(cells) for column, cells in tidy.labels.items()}
    book.measures = {one.name: _figures(one, table) for one in tidy.measures}
    book.measures[""] = Figures("", [None if one is None else Decimal(1) for one in tidy.count.values], [""] * count)
    # Among accounts, which are never added up, the tidy table keeps the totals as rows like any other.
    totals = table.structure.totals
    for row in tidy.rows:
        book.is_total[row] = row % tidy.height in totals.sums or row % tidy.height in totals.aside
    book.parts = {row: sorted({part for parts in ways for part in parts}) for row, ways in totals.sums.items()}
    timeline = tidy.timeline
    if timeline and (moments := _moments(timeline, pace)):
        book.moments = [moments.get(span) if span else None for span in timeline.spans]
        book.year_start = timeline.year_start
        book.has_years = date.fromordinal(next(iter(moments)).first).year > _UNDATED_BEFORE
        if timeline.grain == "day" and pace == "month" and (reach := tidy.reach(tidy.count)):
            last = max(moments, key=lambda span: span.last)
            book.unfinished = moments[last] if date.fromordinal(reach.whole.last + 1).day != 1 else None
    elif timeline:
        book.labels[timeline.name or "period"] = [timeline.label(span) if span else "" for span in timeline.spans]
        book.moments = [None] * count
    else:
        own = moment_named([name, table.source.caption], pace)
        book.moments = [titled if own is None else own] * count
        book.has_years = (book.moments[0] or 0) // PER_YEAR[pace] != NO_YEAR
    return book


def moment_named(texts: Sequence[str], pace: Pace) -> Moment | None:
    """Returns the last period in the first text that names any."""
    for text in texts:
        spaced = re.sub(r"(?<!\d)(20\d\d)[ _]?(0[1-9]|1[0-2])(?!\d)", r"\1-\2", text).replace("_", " ")
        found = [one.period for one in periods_in(spaced) or periods_in(spaced.title())]
        # A day in a title is more often that on which the file was made.
        moments = [moment_of(one, pace) for one in found if one.grain == pace] or [
            moment_of(one, pace) for one in found
        ]
        if known := [moment for moment in moments if moment is not None]:
            return known[-1]
    return None


def stacked(books: Sequence[Book], column: str, names: Sequence[str]) -> Book:
    """Returns tables of the same columns as one. With a `column`, each one's rows bear its name there."""
    first = books[0]
    labels = {name: [cell for book in books for cell in book.labels[name]] for name in first.labels}
    if column:
        labels[column] = [name for book, name in zip(books, names, strict=True) for _ in book.moments]
    measures = {
        name: Figures(
            one.title,
            [value for book in books for value in book.measures[name].values],
            [unit for book in books for unit in book.measures[name].units],
            one.scenario,
            one.has_sure_scale,
        )
        for name, one in first.measures.items()
    }
    moments = [moment for book in books for moment in book.moments]
    is_total = [flag for book in books for flag in book.is_total]
    last = max(books, key=lambda book: max(filter(None, book.moments), default=0))
    start = sum(len(book.moments) for book in books[: books.index(last)])
    parts = {start + row: [start + part for part in own] for row, own in last.parts.items()}
    described = (first.is_log, first.has_years, first.year_start, last.unfinished)
    return Book("" if column else first.name, labels, measures, moments, is_total, parts, *described)


def _figures(measure: Measure, table: Table) -> Figures:
    """The caption's unit is always applied, so that a guess about it cannot differ from one month to the next."""
    column = table.structure.fields[measure.column].column
    typed = measure.units or [column.whole_unit] * len(measure.values)
    known = {unit: (scale_of(unit), read_heading(f"x ({unit})").unit if unit else "") for unit in set(typed)}
    values = [
        None if value is None else Decimal(value) * known[unit][0]
        for value, unit in zip(measure.values, typed, strict=True)
    ]
    for row in measure.faults:
        values[row] = _UNREADABLE
    is_in_doubt = column.is_captioned and not measure.unit
    units = ["" if is_in_doubt else known[unit][1] for unit in typed]
    title = "" if measure.name == UNNAMED else measure.title
    return Figures(title, values, units, measure.scenario, bool(column.whole_unit) and not is_in_doubt)


def _moments(timeline: Timeline, pace: Pace) -> dict[Span, Moment]:
    if timeline.grain != pace and not (timeline.grain == "day" and pace in ("week", "month")):
        return {}
    return dict(_placed(timeline, [span for span in dict.fromkeys(timeline.spans) if span], pace))


def _placed(timeline: Timeline, spans: list[Span], pace: Pace) -> Iterator[tuple[Span, Moment]]:
    named = read_period(timeline.label(spans[0])) if spans and timeline.grain == pace else None
    length = 12 // PER_YEAR[pace] or 1

    def counted(span: Span) -> int:
        day = date.fromordinal(span.first)
        return week_of(day) if pace == "week" else (12 * day.year + day.month - 1) // length

    for span in spans:
        own = read_period(timeline.label(span)) if named and named.is_counted else None
        if own:
            yield span, own.ordinal
        # A quarter is numbered as the table names it, whichever months the company means by that.
        elif named and pace != "month" and (first := moment_of(named, pace)) is not None:
            yield span, first + counted(span) - counted(spans[0])
        else:
            is_undated = date.fromordinal(span.first).year < _UNDATED_BEFORE
            years = NO_YEAR - date.fromordinal(spans[0].first).year if is_undated else 0
            yield span, counted(span) + years * PER_YEAR[pace]
