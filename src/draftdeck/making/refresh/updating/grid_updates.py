"""Brings one table or chart up to date: its rows and columns, then its cells, and then its link."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from draftdeck.making.editing import UneditableError
from draftdeck.making.refresh.report import Change, Left, Report, quoted
from draftdeck.making.refresh.slides.grids import NO_LINK, GridLine, grid_of
from draftdeck.making.refresh.slides.links import GridLink
from draftdeck.making.refresh.slides.pages import Exhibit, Page
from draftdeck.making.refresh.updating.arrangements import NewLine, as_they_are, listed_anew, moved_in_time
from draftdeck.making.refresh.updating.cells import CellUpdates
from draftdeck.making.refresh.updating.descriptions import list_anew
from draftdeck.making.refresh.updating.grid_writers import NewGrid, write_grid
from draftdeck.making.refresh.updating.moves import Renaming, Step
from draftdeck.messages import Notice, on_slide

_NOT_CHOSEN = Notice("it is new in the data, and only some of its kind are shown here")
_FOR_A_CUSTOMER = Notice("it is new in the data, which was not screened for a customer's deck")
_NO_PLACE = Notice("it is new in the data, and this cannot gain a series or column for it")


class GridUpdate:
    """Its rows and columns are the link's, which may be a table's columns and rows."""

    def __init__(self, page: Page, exhibit: Exhibit, link: GridLink, step: Step) -> None:
        self.page, self.exhibit, self.link, self.step = page, exhibit, link, step
        self.grid, self.name = exhibit.grid.turned(link.is_transposed), name_of(exhibit)
        self.cells = CellUpdates(page, exhibit, link, step)
        self.new: NewGrid | None = None
        """None if the shape must stay as it is."""
        self._is_dated_down = any(one.moment is not None for one in link.rows)
        if (
            link.timeline
            and link.timeline.way == "grows"
            and not self._can_grow(link.is_transposed == self._is_dated_down)
        ):
            self.link = replace(link, timeline=replace(link.timeline, way="rolls"))

    @property
    def is_current(self) -> bool:
        """Whether it shows figures of the new data."""
        return bool(self.new and self.cells.resolves)

    def add_periods(self, renaming: Renaming) -> None:
        """Tells the slide's headings which periods it spans, before and after."""
        link, timeline = self.link, self.link.timeline
        renaming.add(one.rule.formula for one in link.columns if one.rule and not timeline)
        renaming.add(rule.formula for row in link.rows for at, rule in row.own if link.columns[at].moment is None)
        lines = self._lines(Renaming(self.step))[not self._is_dated_down]
        if timeline and (moved := moved_in_time(lines, timeline, self.step)):
            old, new = ([one.entry.moment for one in own if one.entry.moment is not None] for own in (lines, moved[0]))
            if old:
                renaming.firsts[min(old) - timeline.step + 1] = min(new) - timeline.step + 1
                renaming.lasts.setdefault(max(old), max(new))

    def work_out(self, renaming: Renaming, may_gain: Callable[[], bool]) -> None:
        """`may_gain` is asked only before a label that the deck does not have is put into it."""
        link, (rows, columns) = self.link, self._lines(renaming)
        if link.timeline:
            if not (moved := moved_in_time(rows if self._is_dated_down else columns, link.timeline, self.step)):
                self._refuse(Notice("the name of the new period cannot be spelled as the others are"))
                return
            rows, columns = (moved[0], columns) if self._is_dated_down else (rows, moved[0])
            link = replace(link, timeline=moved[1])
        link = replace(link, columns=tuple(line.entry for line in columns))
        if listing := link.listing:
            ranks = [row[listing.by] for row in self.grid.figures]
            by = max((at for at, line in enumerate(columns) if line.look == listing.by), default=0)
            link, table = replace(link, listing=replace(listing, by=by)), self.exhibit.shape.table
            can_grow = self._can_grow(link.is_transposed)
            can_sort = can_grow and not (table and table.has_merged_rows([line.at for line in self.exhibit.grid.rows]))
            listed = partial(listed_anew, rows, ranks=ranks, step=self.step, can_grow=can_grow, can_sort=can_sort)
            rows, unplaced = listed(link=link)
            gained = [one.text for one in rows if one.origin is None and one.entry.labels and one.entry.moment is None]
            if gained and not may_gain():
                rows = listed(link=replace(link, listing=replace(listing, by=by, extent="chosen")))[0]
                for label in gained:
                    self.cells.leave(label, self.name, _FOR_A_CUSTOMER, "")
            for label in unplaced:
                is_chosen = listing.extent == "chosen"
                self.cells.leave(label, self.name, _NOT_CHOSEN if is_chosen else _NO_PLACE, "" if is_chosen else label)
        self.link = replace(link, rows=tuple(line.entry for line in rows))
        self.cells.changes += [
            *self._line_changes(rows, self.grid.rows),
            *self._line_changes(columns, self.grid.columns),
        ]
        self.new = NewGrid(rows, columns, self.cells.of(rows, columns, self.link), link.is_transposed)

    def write(self, report: Report) -> None:
        if self.new and self.cells.changes and self.cells.resolves:
            try:
                fits = write_grid(self.exhibit, self.new, self.step)
            except UneditableError as error:
                self._refuse(error.args[0])
            else:
                self._keep(self.new)
                report.changes += self.cells.changes
                if not fits:
                    message = Notice("{name} has grown past the room that it has.", name=self.name)
                    report.warnings.append(on_slide(self.page.number, message))
        self.exhibit.is_stuck = not self.is_current

    def _lines(self, renaming: Renaming) -> tuple[list[NewLine], list[NewLine]]:
        rows = as_they_are(self.grid.rows, self.link.rows, renaming)
        return rows, as_they_are(self.grid.columns, self.link.columns, renaming)

    def _refuse(self, reason: str) -> None:
        self.new, self.cells.stale = None, [self.name]
        self.cells.left = [Left(self.page.number, "object", with_figures(self.exhibit), "", reason, is_marked=True)]

    def _keep(self, new: NewGrid) -> None:
        """Reads the shape again, so that its link holds what it now shows."""
        exhibit = self.exhibit
        self.page.is_changed, exhibit.before, exhibit.link = True, exhibit.grid, None
        exhibit.grid = grid_of(exhibit.shape, self.page.habits) or exhibit.grid
        list_anew(exhibit.shape, exhibit.before, exhibit.grid)
        grid = exhibit.grid.turned(new.is_transposed)
        if exhibit.grid is exhibit.before or (len(grid.rows), len(grid.columns)) != (len(new.rows), len(new.columns)):
            return
        rows = []
        for row, (line, cells) in enumerate(zip(new.rows, new.cells, strict=True)):
            checksums = (grid.checksum_at(row, at) if cell.is_linked else NO_LINK for at, cell in enumerate(cells))
            rules = dict(line.entry.own)
            own = tuple((at, rules[column.look]) for at, column in enumerate(new.columns) if column.look in rules)
            rows.append(replace(line.entry, key=grid.rows[row].key, cells=" ".join(checksums), own=own))
        columns = (replace(line.entry, key=own.key) for line, own in zip(new.columns, grid.columns, strict=True))
        exhibit.link = replace(self.link, rows=tuple(rows), columns=tuple(columns))

    def _can_grow(self, is_across: bool) -> bool:
        """Whether the shape can gain a column or a series, if `is_across`, or else a row or a category."""
        table = self.exhibit.shape.table
        return not is_across or bool(table and not table.has_merged_columns)

    def _line_changes(self, lines: list[NewLine], old: Sequence[GridLine]) -> Iterator[Change]:
        change = partial(Change, self.page.number)
        origins = [line.origin for line in lines if line.origin is not None]
        for line in lines:
            if line.origin is None:
                yield change("row", self.name, "", line.text)
            elif line.entry.moment is None and line.labels != old[line.origin].labels:
                yield change("period", self.name, old[line.origin].text, line.text)
        yield from (change("row", self.name, line.text, "") for at, line in enumerate(old) if at not in origins)
        if origins != sorted(origins) and not any(line.entry.moment is not None for line in lines):
            yield change("order", self.name, "", quoted(", ".join(line.text for line in lines)))


def name_of(exhibit: Exhibit) -> str:
    name = exhibit.shape.plain_name
    return Notice('The chart "{name}"', name=name) if exhibit.shape.chart else Notice('The table "{name}"', name=name)


def with_figures(exhibit: Exhibit) -> str:
    figures = "; ".join(figure.text for row in exhibit.grid.figures for figure in row if figure)
    return Notice("{name} ({figures})", name=name_of(exhibit), figures=figures)
