"""Works out each cell of a table or chart whose new rows and columns are known."""

from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from draftdeck.making.refresh.data.formulas import Label, Moment
from draftdeck.making.refresh.linking.axes import taken_at
from draftdeck.making.refresh.linking.listings import attribute, book_under, labels_of
from draftdeck.making.refresh.report import Change, Left, quoted
from draftdeck.making.refresh.slides.figures import Shown, respelled
from draftdeck.making.refresh.slides.grids import NO_LINK
from draftdeck.making.refresh.slides.links import GridLink
from draftdeck.making.refresh.slides.pages import Exhibit, Page
from draftdeck.making.refresh.updating.arrangements import NewLine
from draftdeck.making.refresh.updating.grid_writers import NewCell
from draftdeck.making.refresh.updating.moves import Step
from draftdeck.messages import Notice

_NO_LINK = Notice("it has no link to the data, or was changed by hand")


class _Place(NamedTuple):
    row: NewLine
    column: NewLine
    old: Shown | None
    kept: NewCell
    """The cell as it is, which is empty in a new row or column."""

    @property
    def where(self) -> str:
        return quoted(", ".join(filter(None, (self.row.text, self.column.text))))

    @property
    def moment(self) -> Moment | None:
        return self.column.entry.moment if self.row.entry.moment is None else self.row.entry.moment


class CellUpdates:
    def __init__(self, page: Page, exhibit: Exhibit, link: GridLink, step: Step) -> None:
        self.page, self.step, self._is_a_table = page, step, bool(exhibit.shape.table)
        self.grid = exhibit.grid.turned(link.is_transposed)
        self.changes: list[Change] = []
        self.left: list[Left] = []
        self.stale: list[str] = []
        """The labels of what is not of the new period, for the remark on the slide."""
        self.resolves = False
        """Whether any figure was found in the new data."""
        self._checksums = [row.cells.split() for row in link.rows]
        self._peers = [self.grid.peers(at) for at in range(len(self.grid.columns))]
        self._link = link

    def of(self, rows: list[NewLine], columns: list[NewLine], link: GridLink) -> list[list[NewCell]]:
        """`link` has the new rows and columns."""
        self._link, cells = link, []
        for index, row in enumerate(rows):
            labels = labels_of(link.rows, index, link.columns, self.step.ledger)
            cells.append([self._cell(self._place(row, column), index, labels) for column in columns])
        return cells

    def leave(self, text: str, where: str, reason: str, label: str) -> None:
        """With no `label` it is still true, and needs no mark."""
        self.left.append(Left(self.page.number, "figure", text, where, reason, is_marked=bool(label)))
        self.stale += [label] if label else []

    def _place(self, row: NewLine, column: NewLine) -> _Place:
        if row.origin is None or column.origin is None:
            return _Place(row, column, None, NewCell(None, "", is_linked=False, is_kept=False))
        old, text = self.grid.figures[row.origin][column.origin], self.grid.texts[row.origin][column.origin]
        is_linked = self._checksums[row.origin][column.origin] != NO_LINK
        return _Place(row, column, old, NewCell(old.value if old else None, text, is_linked, is_kept=True))

    def _cell(self, place: _Place, index: int, labels: tuple[Label, ...]) -> NewCell:
        row, column, old, kept = place
        own, is_bound = dict(row.entry.own).get(column.look), row.entry.labels or row.entry.role
        rule = own or (column.entry.rule if is_bound or row.entry.moment is not None else None)
        if not rule or (kept.is_kept and not kept.is_linked):
            return self._unlinked(place, index)
        latest, labels, timeline = self.step.new.latest, () if own else labels, self._link.timeline
        at = taken_at(place.moment, timeline.step if timeline else 1, latest)
        models = self._models(place, has_own_rule=bool(own))
        value = self.step.shown(rule, models[0].step, at, labels) if models else None
        is_to_come = (at or 0) > (latest or 0)
        # A blank stays one until there is something to say: a sheet often fills the months to come with zeros.
        if not old and ((not value and kept.is_kept) or (is_to_come and self.grid.is_blank(row.look, column.look))):
            return replace(kept, is_linked=True)
        if value is None:
            # An earlier period's figure is still that period's, though the new data no longer goes back so far.
            is_harmless = (at or 0) < (latest or 0) if old else row.entry.moment is None
            self.leave(
                old.text if old else "–", place.where, self.step.why(rule, at, labels), "" if is_harmless else row.text
            )
            return replace(kept, is_linked=True)
        self.resolves = True
        if old:
            self.page.amounts.append((old.value, value, rule.formula))
        if old and abs(value - old.value) <= abs(value).scaleb(-9):
            return kept
        new = respelled(models[0], value, self.page.habits, models[1:]) if self._is_a_table else f"{float(value):,.12g}"
        source = partial(self.step.source, rule.formula, at, labels)
        self.changes.append(Change(self.page.number, "figure", place.where, old.text if old else "", new, source))
        return NewCell(value, new, is_linked=True, is_kept=False)

    def _models(self, place: _Place, *, has_own_rule: bool) -> list[Shown]:
        """The figures whose spelling a cell follows, its own first."""
        row, column = place.row.look, place.column.look
        across = self.grid.figures[row] if place.column.entry.moment is not None else []
        down = [] if has_own_rule else self._peers[column]
        return list(filter(None, [place.old, self.grid.figures[row][column], *across, *down]))

    def _unlinked(self, place: _Place, index: int) -> NewCell:
        row, column, old, kept = place
        peers, beside = self._peers[column.look], self.grid.figures[row.look][column.look]
        if not column.entry.rule and self.grid.counts_its_rows(column.look):
            return NewCell(Decimal(index + 1), str(index + 1), is_linked=False, is_kept=False) if beside else kept
        if not kept.is_kept and row.entry.labels and column.entry.attribute:
            book = book_under(self._link.columns, self.step.ledger)
            return replace(kept, text=attribute(book, *row.entry.labels[0], column.entry.attribute) if book else "")
        # One figure all along an axis is a target's line.
        is_constant = len(peers) > 2 and len({one.value for one in peers}) == 1 and not column.entry.rule
        if is_constant and not kept.is_kept:
            return NewCell(peers[0].value, peers[0].text, is_linked=False, is_kept=False)
        if old or (beside and not kept.is_kept):
            is_still_true = bool(old) and (is_constant or place.moment is not None)
            label = place.where if column.entry.rule else column.text or row.text
            self.leave(old.text if old else "–", place.where, _NO_LINK, "" if is_still_true else label)
        return kept
