"""Links a table or a chart: one rule for each column, which must give the figure in every row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from draftdeck.making.refresh.data.formulas import Label, Moment, Sum, mapped, sums_in
from draftdeck.making.refresh.linking.axes import (
    TimeAxis,
    members_named,
    taken_at,
    time_axes,
    timeline_of,
    without_period,
)
from draftdeck.making.refresh.linking.derived_rows import derivations
from draftdeck.making.refresh.linking.figure_links import is_sure
from draftdeck.making.refresh.linking.listings import attribute_of, labels_of, listing_of
from draftdeck.making.refresh.linking.search import Candidate, Search, Wanted, best_with_rivals
from draftdeck.making.refresh.linking.subjects import without_label
from draftdeck.making.refresh.slides.cues import words_of
from draftdeck.making.refresh.slides.figures import Shown, as_shown
from draftdeck.making.refresh.slides.grids import NO_LINK, Grid
from draftdeck.making.refresh.slides.links import Entry, GridLink, Rule
from draftdeck.making.refresh.slides.pages import Exhibit, Page
from draftdeck.making.refresh.slides.settings import Setting

# In bits, as in `figure_links`.
_SURE_COLUMN, _SURE_ROW, _MOST_COST = 7, 7, 9.0
_SURE_IF_DERIVED = 14
_MOST_PROBES = 2
_MOST_TRIED = 300


class _Cell(NamedTuple):
    shown: Shown
    labels: tuple[Label, ...]
    moment: Moment | None


def link_grid(page: Page, exhibit: Exhibit, search: Search) -> GridLink | None:
    """Tries each way of reading the labels, and keeps the one that explains most cells."""
    figures = sum(bool(figure) for row in exhibit.grid.figures for figure in row)
    best = _Attempt(page, exhibit, search, False, None, None, None)
    for attempt in _attempts(page, exhibit, search):
        attempt.link_columns()
        best = max(best, attempt, key=lambda one: len(one.linked))
        if len(best.linked) >= figures - len(best.grid.columns):
            break
    best.link_the_rest()
    return best.link() if best.linked else None


def _attempts(page: Page, exhibit: Exhibit, search: Search) -> "Iterator[_Attempt]":
    sides = [(is_transposed, exhibit.grid.turned(is_transposed)) for is_transposed in (False, True)]
    for is_transposed, grid in sides:
        if members := members_named(grid.rows, search.ledger.books):
            for axis in (*time_axes(grid.columns, search.calendar), None):
                yield _Attempt(page, exhibit, search, is_transposed, members, None, axis)
    for is_transposed, grid in sides:
        for axis in time_axes(grid.rows, search.calendar):
            yield _Attempt(page, exhibit, search, is_transposed, None, axis, None)
    for is_transposed, grid in sides:
        attempt = _Attempt(
            page, exhibit, search, is_transposed, None, None, next(time_axes(grid.columns, search.calendar), None)
        )
        if len(grid.rows) > 2 and attempt.find_members():
            yield attempt


class _Attempt:
    def __init__(
        self,
        page: Page,
        exhibit: Exhibit,
        search: Search,
        is_transposed: bool,
        members: list[tuple[Label, ...]] | None,
        down: TimeAxis | None,
        across: TimeAxis | None,
    ) -> None:
        self.page, self.exhibit, self.search, self.is_transposed = page, exhibit, search, is_transposed
        self.grid: Grid = exhibit.grid.turned(is_transposed)
        self.axis, self.step = down or across, (down or across or TimeAxis([], 1)).step
        self.rows = [
            Entry(line.key, labels=members[at] if members else (), moment=down.moments[at] if down else None)
            for at, line in enumerate(self.grid.rows)
        ]
        self.columns = [
            Entry(line.key, moment=across.moments[at] if across else None) for at, line in enumerate(self.grid.columns)
        ]
        self.linked: set[tuple[int, int]] = set()

    def link_columns(self) -> None:
        bound = [at for at, row in enumerate(self.rows) if row.labels or row.moment is not None]
        alike: dict[str, Rule] = {}
        order = sorted(range(len(self.columns)), key=lambda at: -sum(one.bits for one in self.grid.peers(at)))
        for column in (at for at in order if not self.grid.counts_its_rows(at)):
            line, entry = self.grid.columns[column], self.columns[column]
            cells = [cell for row in bound if (cell := self._cell(row, column))]
            name = without_period(line.text) if entry.moment is not None else f"#{column}"
            rule = alike.get(name)
            if not (rule and self._misses(rule, cells)[1] <= len(cells) // 4):
                rule = self._rule_of(cells, self._setting(line.text))
            if rule:
                self.columns[column] = replace(entry, rule=rule)
                alike.setdefault(name, rule)
                self.linked.update((row, column) for row in bound if self._holds(rule, row, column))

    def find_members(self) -> bool:
        """Finds rows by their figures, where their labels are translated or shortened."""
        column = max(range(len(self.columns)), key=lambda at: sum(one.bits for one in self.grid.peers(at)))
        cells = {row: cell for row in range(len(self.rows)) if (cell := self._cell(row, column))}
        probe = sorted(cells.values(), key=lambda cell: cell.shown.value)[len(cells) // 2] if len(cells) > 2 else None
        if not probe or any(time_axes(self.grid.rows, self.search.calendar)):
            return False
        for _, rule, _ in self.search.candidates(
            self._wanted(probe, self._setting(self.grid.columns[column].text)), _MOST_COST
        ):
            one = rule.formula
            book = self.search.ledger.book_of(one) if isinstance(one, Sum) else None
            for label in one.where if book and isinstance(one, Sum) else ():
                assert book
                own = replace(rule, formula=mapped(one, lambda own: without_label(own, label)))  # noqa: B023
                tried = [
                    ((label[0], book.spelled(label[0], key)),) for key in list(book.members[label[0]])[:_MOST_TRIED]
                ]
                found = {
                    row: [one for one in tried if self._fits(own, cell._replace(labels=one))]
                    for row, cell in cells.items()
                }
                found = {row: options for row, options in found.items() if len(options) == 1}
                if len({options[0] for options in found.values()}) >= max(3, 0.7 * len(cells)):
                    for row, options in found.items():
                        self.rows[row] = replace(self.rows[row], labels=options[0])
                    return True
        return False

    def link_the_rest(self) -> None:
        """Totals, rows that are calculations of others, and single cells."""
        for row, entry in enumerate(self.rows):
            if entry.moment is None and not any((row, column) in self.linked for column in range(len(self.columns))):
                self.rows[row] = replace(entry, labels=())
        for row, entry in enumerate(self.rows):
            if entry.moment is None:
                if not entry.labels:
                    self._bind(row)
                self._link_cells(row)

    def link(self) -> GridLink:
        ledger, calendar = self.search.ledger, self.search.calendar
        rules = [one.rule for one in self.columns if one.rule]
        sums = [(book, one) for rule in rules for one in sums_in(rule.formula) if (book := ledger.book_of(one))]
        first = min((moment for book, one in sums[:1] for moment in ledger.reach(book, one.measure)), default=0)
        is_a_chart = bool(self.exhibit.shape.chart)
        link = GridLink(
            tuple(replace(entry, cells=self._checksums(row)) for row, entry in enumerate(self.rows)),
            tuple(self.columns),
            self.is_transposed,
            timeline=timeline_of(self.axis, calendar, first, is_a_chart=is_a_chart) if self.axis else None,
        )
        if listing := listing_of(link, self.grid, self.search, "extreme" in words_of(self.page.title).cues):
            columns = (
                replace(one, attribute=attribute_of(link, listing, self.grid, at, ledger))
                for at, one in enumerate(link.columns)
            )
            return replace(link, listing=listing, columns=tuple(columns))
        return link

    def _checksums(self, row: int) -> str:
        def is_waiting(column: int) -> bool:
            """A blank that the data has no figure for yet, and not one that was left blank on purpose."""
            rule, entry = self.columns[column].rule, self.rows[row]
            if (
                not rule
                or not self.grid.is_blank(row, column)
                or not (entry.labels or entry.role or entry.moment is not None)
            ):
                return False
            moment = self.columns[column].moment if entry.moment is None else entry.moment
            at = taken_at(moment, self.step, self.search.calendar.latest)
            return (at or 0) > (self.search.calendar.latest or 0) or not self.search.ledger.value(
                rule.formula, at, self._labels(row)
            )

        return " ".join(
            self.grid.checksum_at(row, column) if (row, column) in self.linked or is_waiting(column) else NO_LINK
            for column in range(len(self.columns))
        )

    def _bind(self, row: int) -> None:
        ruled = [
            (column, one.rule) for column, one in enumerate(self.columns) if one.rule and self.grid.figures[row][column]
        ]
        listed = [one.labels[0] for one in self.rows if one.labels]
        book = self.search.ledger.book_of(next(sums_in(ruled[0][1].formula))) if ruled and listed else None
        if not book:
            return
        own = self.rows[row]
        columns = sorted(book.members, key=lambda column: column != book.column_of(listed[0]))
        labels = [
            (column, book.spelled(column, key))
            for column in columns
            for key in list(book.members[column])[:_MOST_TRIED]
        ]
        options = [
            replace(own, role="all"),
            *(replace(own, labels=(label,)) for label in labels if label not in listed),
        ]
        for option in (*options, replace(own, role="listed"), replace(own, role="rest")):
            self.rows[row] = option
            held = [column for column, rule in ruled if self._holds(rule, row, column)]
            bits = sum(figure.bits for column in held if (figure := self.grid.figures[row][column]))
            if 2 * len(held) > len(ruled) and bits >= _SURE_ROW + (4 if option.labels else -2):
                self.linked.update((row, column) for column in held)
                return
        self.rows[row] = own

    def _link_cells(self, row: int) -> None:
        line, own = self.grid.rows[row], dict[int, Rule]()
        waiting = {
            column: cell._replace(labels=())
            for column in range(len(self.columns))
            if (row, column) not in self.linked
            and not self.grid.counts_its_rows(column)
            and (cell := self._cell(row, column))
        }
        own |= self._derived(waiting) if not (self.rows[row].labels or self.rows[row].role) else {}
        waiting = {column: cell for column, cell in waiting.items() if column not in own}
        runs: dict[str, list[int]] = {}
        for column in (one for one in waiting if self.columns[one].moment is not None):
            runs.setdefault(without_period(self.grid.columns[column].text), []).append(column)
        for name, run in runs.items():
            if rule := self._rule_of([waiting[column] for column in run], self._setting(f"{line.text}\n{name}")):
                own |= {column: rule for column in run if self._fits(rule, waiting[column])}
        for column, cell in waiting.items():
            if cell.moment is None and cell.shown.value:
                setting = self._setting(f"{line.text}\n{self.grid.columns[column].text}")
                found = self.search.candidates(self._wanted(cell, setting), min(_MOST_COST, cell.shown.bits))
                if found and is_sure(cell.shown, setting, found[0]):
                    own[column] = best_with_rivals(found)
                    self.search.known.add(own[column].formula, self.page.number)
        self.rows[row] = replace(self.rows[row], own=tuple(own.items()))
        self.linked.update((row, column) for column in own)

    def _derived(self, cells: dict[int, _Cell]) -> dict[int, Rule]:
        ruled = {column: rule for column in cells if (rule := self.columns[column].rule)}
        for derive in derivations(self.rows, self.search.calendar, self.step) if ruled else ():
            rules = {column: own for column, rule in ruled.items() if self._fits(own := derive(rule), cells[column])}
            if 2 * len(rules) > len(ruled) and sum(cells[column].shown.bits for column in rules) >= _SURE_IF_DERIVED:
                return rules
        return {}

    def _rule_of(self, cells: Sequence[_Cell], setting: Setting) -> Rule | None:
        latest = self.search.calendar.latest or 0
        probes = sorted(
            (one for one in cells if one.shown.value),
            key=lambda one: (abs((one.moment or latest) - latest) > 2, -one.shown.bits),
        )
        for probe in probes[:_MOST_PROBES]:
            for is_thorough in (False, True):
                found = []
                candidates = self.search.candidates(
                    self._wanted(probe, setting), _MOST_COST - 2 * (probe.shown.bits < 10), is_thorough=is_thorough
                )
                for one in candidates:
                    bits, misses = self._misses(one.rule, cells)
                    if misses <= len(cells) // 4 and bits - one.cost >= _SURE_COLUMN + 6 * misses:
                        found.append(one._replace(cost=one.cost + 4 * misses))
                if found:
                    return self._unrounded(best_with_rivals(sorted(found, key=_cost)), cells)
                if not candidates:
                    break
        return None

    def _unrounded(self, rule: Rule, cells: Sequence[_Cell]) -> Rule:
        """A chart that holds the very values gets the very values, though last month's happened to be whole."""
        whole = replace(rule, rounding="none", last_digit=None)
        if not self.exhibit.shape.chart or self._misses(whole, cells) != self._misses(rule, cells):
            return rule
        return replace(whole, rivals=tuple(replace(one, rounding="none", last_digit=None) for one in rule.rivals))

    def _misses(self, rule: Rule, cells: Sequence[_Cell]) -> tuple[float, int]:
        """Returns the weight of the figures that a rule gives, and how many it gets wrong."""
        fitting = [(cell, self._fits(rule, cell)) for cell in cells]
        bits = {cell.shown.value: cell.shown.bits for cell, fits in fitting if fits}
        return sum(bits.values()), sum(
            fits is False or (fits is None and cell.moment is None) for cell, fits in fitting
        )

    def _holds(self, rule: Rule, row: int, column: int) -> bool:
        """A period from before the data begins is taken on trust, since its figure will not change."""
        fits = self._fits(rule, cell) if (cell := self._cell(row, column)) else False
        return bool(fits) or (fits is None and cell is not None and (cell.moment is not None or not cell.shown.value))

    def _fits(self, rule: Rule, cell: _Cell) -> bool | None:
        value = self.search.ledger.value(
            rule.formula, taken_at(cell.moment, self.step, self.search.calendar.latest), cell.labels
        )
        if value is None:
            return None
        return abs(as_shown(value, rule, cell.shown.step) - cell.shown.value) <= abs(cell.shown.value).scaleb(-9)

    def _cell(self, row: int, column: int) -> _Cell | None:
        shown, moment = self.grid.figures[row][column], self.rows[row].moment
        moment = self.columns[column].moment if moment is None else moment
        return _Cell(shown, self._labels(row), moment) if shown else None

    def _labels(self, row: int) -> tuple[Label, ...]:
        return labels_of(self.rows, row, self.columns, self.search.ledger)

    def _wanted(self, cell: _Cell, setting: Setting) -> Wanted:
        at = taken_at(cell.moment, self.step, self.search.calendar.latest)
        lengths = (len(set(self.axis.moments) - {None}) * self.step,) if self.axis else ()
        return Wanted(
            cell.shown, setting, cell.labels, None if cell.moment is None or at is None else (at, self.step), lengths
        )

    def _setting(self, labels: str) -> Setting:
        own = [one.was for one in self.page.wordings if one.shape is self.exhibit.shape and one.is_heading]
        short = [one.was for one in self.page.wordings if not one.figures and not one.cell and len(one.was) < 30]
        sentence = "\n".join([labels, self.grid.corner, *own])
        return Setting(
            words_of(labels), words_of(sentence), words_of("\n".join([self.page.title, *short])), self.page.number
        )


def _cost(candidate: Candidate) -> float:
    return candidate.cost
