"""Finds, in one value's sources, the counterpart of what a slide took from another's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from draftdeck.making.facts.addresses import Constant
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.index import Excerpt, Index
from draftdeck.making.facts.split.owners import Owners
from draftdeck.making.facts.tables import Query, QueryError, Table
from draftdeck.making.facts.tables.selection import Filter
from draftdeck.making.sources import Passage, SourceTable
from draftdeck.making.writer.planned.figures import Filled, Placed
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.planned.sheets import Sheet, Sheets
from draftdeck.text import folded, read_period, read_quantity
from draftdeck.text.measures import ems

_LONGEST_LABEL_EMS = 16


@dataclass(frozen=True)
class Side:
    value: str
    index: Index

    @cached_property
    def labels(self) -> set[str]:
        cells = {cell for table in self.index.tables for own in table.labels.values() for cell in set(own)}
        return {cell for cell in cells if len(cell) > 1 and not (read_period(cell) or read_quantity(cell))}


class Porter:
    """Nothing that only the `old` side has gets through: no figure, label or remark."""

    def __init__(self, owners: Owners, old: Side, new: Side, blank: str) -> None:
        self.owners, self.old, self.new, self.blank = owners, old, new, blank
        self.queries: list[Query] = []
        """Those that the new side needs besides its own sums."""
        known = set(map(folded, new.labels))
        self._foreign = sorted((one for one in old.labels if folded(self.renamed(one)) not in known), key=len)[::-1]

    def renamed(self, text: str) -> str:
        return self.owners.renamed(text, self.old.value, self.new.value)

    def words(self, text: str, labels: dict[str, str] | None = None) -> str:
        """Returns a text with the new side's names and `labels`, and a gap for each label that it lacks."""
        swaps = {label: self.blank for label in self._foreign if label in text} | (labels or {})
        if found := max((label for label in swaps if label in text), key=len, default=""):
            return swaps[found].join(self.words(piece, labels) for piece in text.split(found))
        return self.renamed(text)

    def has_own_remarks(self, excerpts: Iterable[Excerpt]) -> bool:
        """Words that retell a remark in a cell would carry it along unseen."""
        remarks = {label for label in self._foreign if ems(label) > _LONGEST_LABEL_EMS}
        rows = (row for one in excerpts if isinstance(one.part, SourceTable) for row in one.part.rows)
        return any(not remarks.isdisjoint(row) for row in rows)

    def evidence(self, excerpt: Excerpt) -> list[str]:
        """Returns the ids of an excerpt's counterparts."""
        index = self.new.index
        if isinstance(part := excerpt.part, Passage):
            same = (one for one in index.own_excerpts.values() if isinstance(one.part, Passage))
            return [one.id for one in same if one.text == excerpt.text][:1]
        if not isinstance(part, SourceTable):
            return []
        if not (table := self._table(excerpt.result.query.table if excerpt.result else excerpt.id)):
            return []
        if not excerpt.result:
            return [name for name, sheet in index.tables.sheets.items() if sheet is table.sheet]
        if not (query := self._query(excerpt.result.query, table)):
            return []
        if known := next((one for one in index.excerpts.values() if one.result and one.result.query == query), None):
            return [known.id]
        try:
            if not index.tables.run(query).cells:
                return []
        except QueryError:
            return []
        self.queries += [] if query in self.queries else [query]
        return [f"Q{self.queries.index(query) + 1}"]

    def _table(self, name: str) -> Table | None:
        if not (old := self.old.index.tables.get(name)):
            return None
        header = [folded(self.renamed(one)) for one in old.source.header]
        alike = [one for one in self.new.index.tables if list(map(folded, one.source.header)) == header]
        named = [one for one in alike if folded(one.name) == folded(self.renamed(old.name))]
        # A sheet of budgets may have the very columns of the one with the results.
        return named[0] if len(named) == 1 else next((one for one in named if one.id == old.id), None)

    def _query(self, query: Query, table: Table) -> Query | None:
        query = self.old.index.tables.relative(query)
        for text in (*query.filters, *query.focus, *filter(None, [query.rate_of])):
            if self.blank in self.words(Filter.read(text).value):
                return None
        fields = {
            name: list(map(self.renamed, own)) if isinstance(own, list) else self.renamed(str(own))
            for name, own in query.fields().items()
        }
        return Query.of(fields | {"table": table.id})


class SlidePorter:
    """Turns a slide's lines into references to the new side's cells.

    In a ranking, the first row stands for the first, and its label changes with it.
    """

    def __init__(self, porter: Porter, old: Sheets, new: Sheets, pairs: Sequence[tuple[str, str]]) -> None:
        self._porter = porter
        self._sheets = {a: (old.by_id[a], new.by_id[b]) for a, b in pairs if a in old.by_id and b in new.by_id}
        self._labels: dict[str, str] = {}
        placed = set[str]()
        for before, after in self._sheets.values():
            self._labels = dict(_exceptions(before, after)) | self._labels
            for old_label, new_label in zip(_ranked(before), _ranked(after), strict=False):
                if old_label not in self._labels and new_label not in placed:
                    self._labels[old_label] = new_label
                    placed.add(new_label)

    def line(self, line: SlideLine) -> SlideLine:
        cells = line.cells if len(line.cells) == len(line.typed) else ()
        # Our own result has no words, and no cell of the evidence to name.
        typed = [
            "" if line.mark == "=" and not at else self._text(cell)
            for at, cell in enumerate(cells or (Filled((self._porter.blank,)),) * len(line.typed))
        ]
        return SlideLine(line.field, tuple(typed), line.mark)

    def words(self, text: str) -> str:
        return self._porter.words(text, self._labels)

    def mark(self, mark: str, letter: str) -> str:
        """Returns the counterpart of a column's letter, or of a row's number in the table that has `letter`."""
        for before, after in self._sheets.values():
            if mark in before.columns:
                return _letter(after, self._column(before, after, before.columns[mark]))
            if letter in before.columns and mark.isdecimal() and 0 < int(mark) <= len(before.table.rows):
                row = self._row(before, after, int(mark) - 1)
                if row is None:
                    return ""
                # A row that was picked because it fell has no counterpart in one that rose.
                old, new = (
                    _gaps(one).get(_row_keys(one)[at], 0) for one, at in ((before, int(mark) - 1), (after, row))
                )
                return "" if old * new < 0 else str(row + 1)
        return ""

    def _text(self, cell: Filled) -> str:
        return "".join(self.words(one) if isinstance(one, str) else self._figure(one) for one in cell.pieces)

    def _figure(self, placed: Placed) -> str:
        if not placed.fact.excerpts:
            # The user gave it, for all the decks.
            return placed.text
        reference = self._reference(placed.fact)
        return f"{{{reference}}}" if reference else self._porter.blank

    def _reference(self, fact: Fact) -> str:
        if fact.operands:
            operands = [self._reference(one) for one in fact.operands]
            return f"{fact.calculation}({', '.join(operands)})" if all(operands) else ""
        if isinstance(fact.address, Constant) or not fact.excerpt:
            return fact.figure.text
        if not (fact.place and fact.excerpt in self._sheets):
            return ""
        before, after = self._sheets[fact.excerpt]
        row, column = self._row(before, after, fact.place[0]), self._column(before, after, fact.place[1])
        if row is None or column is None or not after.grid.fact(row, column):
            return ""
        return f"{letter}{row + 1}" if (letter := _letter(after, column)) else ""

    def _row(self, before: Sheet, after: Sheet, row: int) -> int | None:
        return self._found(_row_keys(before)[row], _row_keys(after))

    def _column(self, before: Sheet, after: Sheet, column: int) -> int | None:
        return self._found(_column_keys(before)[column], _column_keys(after))

    def _found(self, key: str, keys: Sequence[str]) -> int | None:
        ways: tuple[Callable[[str], str], ...] = (self.words, self._porter.renamed)
        wanted = next((way(key) for way in ways if keys.count(way(key)) == 1), None)
        return None if wanted is None else keys.index(wanted)


def _row_keys(sheet: Sheet) -> list[str]:
    result = sheet.excerpt.result
    return [one.key for one in result.rows] if result else list(map(sheet.row_label, range(len(sheet.table.rows))))


def _column_keys(sheet: Sheet) -> list[str]:
    result = sheet.excerpt.result
    return ["", *(one.key for one in result.columns)] if result else list(sheet.table.header)


def _ranked(sheet: Sheet) -> list[str]:
    """The labels that our sums put in order. A period's key is not its label."""
    result = sheet.excerpt.result
    rows = result.rows if result and not result.query.focus else ()
    return [one.label for one in rows if not one.role and one.key == one.label]


def _exceptions(before: Sheet, after: Sheet) -> Iterable[tuple[str, str]]:
    """Those that fell while the largest change was a rise stand for those that fell most, whatever their rank."""
    old, new = _gaps(before), _gaps(after)
    way = -max(old.values(), key=abs, default=0)

    def most(gaps: dict[str, Decimal]) -> list[str]:
        return sorted((label for label in gaps if gaps[label] * way > 0), key=lambda label: -abs(gaps[label]))

    return zip(most(old), most(new), strict=False)


def _gaps(sheet: Sheet) -> dict[str, Decimal]:
    result = sheet.excerpt.result
    column = next((one.key for one in result.columns if one.role == "gap"), "") if result else ""
    cells = {label: result.cells.get((label, column)) for label in _ranked(sheet)} if result else {}
    return {label: cell.value for label, cell in cells.items() if cell}


def _letter(sheet: Sheet, column: int | None) -> str:
    return next((letter for letter, own in sheet.columns.items() if own == column), "")
