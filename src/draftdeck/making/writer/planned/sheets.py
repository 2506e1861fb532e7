"""Gives each table's columns letters and its rows numbers, by which a model names a cell without copying it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, product

from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.grids import Grid, stated_unit
from draftdeck.making.facts.index import Excerpt, listed
from draftdeck.making.facts.labels import is_grand_total
from draftdeck.making.facts.tables import Cell, spoken
from draftdeck.making.sources import Document, SourceTable
from draftdeck.making.sources.tables.cells import is_year
from draftdeck.making.writer.planned.spelling import SlideStyle
from draftdeck.text import CURRENCIES, is_total, normalise, read_heading, read_quantity
from draftdeck.text.caption_units import names_a_code
from draftdeck.text.directions import hedge_of
from draftdeck.text.headings import split_group
from draftdeck.text.mentions import find_mentions
from draftdeck.text.totals import adds_up, is_within, total_kind

CELL = re.compile(r"([a-z]{1,3})(\d{1,4})", re.IGNORECASE)
# The others open the ids of excerpts, or look like digits.
_LETTERS = "abcdfghjkmnrsuvwxyz"


def without_unit(label: str) -> str:
    group, label = split_group(label)
    if group:
        return f"{without_unit(group)} {without_unit(label)}"
    heading = read_heading(label)
    if heading.unit in CURRENCIES and heading.name != label and "/" in heading.typed_unit:
        # We spell only the currency of 円/kg.
        return f"{heading.name}/{heading.typed_unit.partition('/')[2].strip()}"
    return heading.name if heading.is_known or heading.unit or heading.scale != 1 else label


def is_only_a_figure(text: str) -> bool:
    """We spell such a cell anew, which would lose any other words, such as "or more" or "before tax"."""
    rest = normalise(text)
    for one in find_mentions(text)[:1]:
        rest = rest[: one.figure.start] + rest[one.figure.end :].strip().removeprefix(one.counter)
    return not any(char.isalpha() for char in rest)


@dataclass(frozen=True)
class Sheet:
    """A table that has figures. Rows and columns count from 0 here, and a model's rows from 1."""

    excerpt: Excerpt
    grid: Grid
    columns: Mapping[str, int]
    """By their letters. The columns of labels have none."""
    language: str
    incomplete: str = ""
    """The period of its records that has not ended, if there is one."""

    @property
    def table(self) -> SourceTable:
        return self.grid.table

    def row_label(self, row: int) -> str:
        first = min(self.columns.values())
        labels = [cells[row] for column, cells in self.grid.label_cells.items() if 0 <= column < first]
        return " ".join(filter(None, labels)) if len(labels) > 1 else self.table.rows[row][0]

    def row_role(self, row: int) -> str:
        """`total`, `part` for an incomplete period, `rest`, `within` for a part of the row above, or nothing."""
        if result := self.excerpt.result:
            return result.rows[row].role
        labels = self.table.rows[row][: min(self.columns.values())]
        if any(map(is_total, labels)) or (total_kind(labels[0]) == "whole" and self._is_the_sum(row)):
            return "total"
        return "within" if any(map(is_within, labels)) else ""

    def _is_the_sum(self, row: int) -> bool:
        figures = dict(self.grid.figures(min(self.columns.values())))
        parts = [one for at, one in figures.items() if at != row and at not in self.grid.totals]
        return row in figures and adds_up(figures[row], parts)

    @cached_property
    def own_rows(self) -> range:
        """Those down to its one grand total. What stands under that is there for reference, and is no part of it."""
        totals = [row for row, cells in enumerate(self.table.rows) if is_grand_total(cells[0])]
        return range(totals[0] + 1 if len(totals) == 1 and totals[0] > 1 else len(self.table.rows))

    def is_a_bound(self, row: int, column: int) -> bool:
        """30以上 is not 30."""
        figure = read_quantity(self.table.values[row][column])
        return bool(figure and hedge_of("", figure.suffix) in ("over", "under"))

    def stays_as_typed(self, column: int, rows: Sequence[int]) -> bool:
        """Years and telephone numbers are neither rounded nor parted by commas, and a bound keeps its words."""
        has_codes = names_a_code(self.table.header[column]) or all(is_year(row[column]) for row in self.table.rows)
        return has_codes or any(self.is_a_bound(row, column) for row in rows)

    def typed_unit(self, column: int) -> str:
        return stated_unit(self.table.header[column], "", self.table.caption, self.table.header[0]).typed_unit

    def column_role(self, column: int) -> str:
        return self.excerpt.result.columns[column - 1].role if self.excerpt.result else ""

    def column_name(self, column: int) -> str:
        """Without its unit. Of several "Change" columns, each is named after the one before it."""
        names = [without_unit(header) for header in self.table.header]
        own = next((name for name in names[column::-1] if names.count(name) == 1), "")
        return f"{own} {names[column]}".strip() if column and names.count(names[column]) > 1 else names[column]

    def period_of(self, column: int) -> str:
        """Returns the one period of a computed column, if it has one."""
        periods = {cell.period for cell in self._cells(column)}
        return spoken(periods.pop(), self.language) if len(periods) == 1 else ""

    def measure_of(self, column: int) -> str:
        return without_unit(next((spoken(cell.measure, self.language) for cell in self._cells(column)), ""))

    @property
    def names_its_measures(self) -> bool:
        """Our own sums do, except a rate, which we can only call one column over another."""
        result = self.excerpt.result
        return bool(result and not (result.query.per or result.query.rate_of))

    def _cells(self, column: int) -> list[Cell]:
        result = self.excerpt.result
        return (
            [cell for key, cell in result.cells.items() if key[1] == result.columns[column - 1].key] if result else []
        )

    def lettered(self) -> Excerpt:
        """As a prompt shows it. Our own sums are rounded as a slide will have them, which also saves tokens."""
        header, rows = list(self.table.header), [list(row) for row in self.table.values]
        if self.excerpt.is_computed:
            facts = {
                (row, column): fact
                for column in self.columns.values()
                for row in range(len(rows))
                if (fact := self.grid.fact(row, column))
            }
            style = SlideStyle(self.language, facts.values())
            for (row, column), fact in facts.items():
                rows[row][column] = style.cell(fact, is_signed=fact.role == "change")
                header[column] = style.heading(without_unit(self.table.header[column]), fact)
        for letter, column in self.columns.items():
            header[column] = f"{letter}: {header[column]}"
        numbered = tuple((f"{number}: {first}", *rest) for number, (first, *rest) in enumerate(rows, 1))
        return replace(self.excerpt, part=SourceTable(self.table.place, tuple(header), numbered, self.table.caption))


class Sheets:
    """A column has the same letter in the storyline's prompt and in every slide's."""

    def __init__(self, excerpts: Iterable[Excerpt], language: str) -> None:
        self._excerpts, self._language = list(excerpts), language

    @cached_property
    def by_id(self) -> dict[str, Sheet]:
        letters, found = _letters(), {}
        for excerpt in self._excerpts:
            # Under a remark stand a few records, which prove nothing.
            if isinstance(excerpt.part, SourceTable) and not excerpt.remark and (grid := excerpt.stated.grid):
                figures = [column for column in grid.measures if column]
                columns = range(figures[0], len(grid.table.header)) if figures else ()
                if own := {next(letters): column for column in columns}:
                    found[excerpt.id] = Sheet(excerpt, grid, own, self._language, self._incomplete(excerpt))
        return found

    def _incomplete(self, excerpt: Excerpt) -> str:
        table = excerpt.result.query.table if excerpt.result else None
        results = [one.result for one in self._excerpts if one.result and one.result.query.table == table]
        parts = [line.label for one in results for line in (*one.rows, *one.columns) if line.role == "part"]
        # Its label goes on to say, in brackets, which days it has.
        return re.split(" ?[(（]", spoken(parts[-1], self._language))[0] if parts else ""

    @cached_property
    def by_letter(self) -> dict[str, Sheet]:
        return {letter: sheet for sheet in self.by_id.values() for letter in sheet.columns}

    def fact(self, letter: str, number: int) -> Fact | None:
        sheet = self.by_letter.get(letter)
        if not sheet or not 1 <= number <= len(sheet.table.rows):
            return None
        return sheet.grid.fact(number - 1, sheet.columns[letter])

    def words(self, reference: str) -> str:
        """Returns a cell that says more than one figure, as "80 cm or more" does, and so is quoted and not spelled."""
        named = CELL.fullmatch(reference.strip())
        sheet = self.by_letter.get(named[1].lower()) if named else None
        if not (named and sheet and 1 <= int(named[2]) <= len(sheet.table.rows)):
            return ""
        row, column = int(named[2]) - 1, sheet.columns[named[1].lower()]
        text = sheet.table.rows[row][column]
        return text if not sheet.grid.fact(row, column) or any(one.hedge for one in find_mentions(text)) else ""

    def role_of(self, fact: Fact) -> str:
        """That of a cell's column."""
        sheet = self.by_id.get(fact.excerpt)
        return sheet.column_role(fact.place[1]) if sheet and fact.place and fact.place[1] else ""

    def listed(
        self, excerpts: Iterable[Excerpt], remarks: Mapping[str, str] | None = None, documents: Sequence[Document] = ()
    ) -> str:
        shown = (self.by_id[one.id].lettered() if one.id in self.by_id else one for one in excerpts)
        return listed(shown, remarks, documents)


def _letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(_LETTERS, repeat=length))
