"""Asks a model what only meaning can tell about tables. Every answer is one of a few words."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from string import ascii_lowercase
from typing import Any

from draftdeck.making.facts.tables.columns import Column, size_of
from draftdeck.making.facts.tables.description import (
    PARTS,
    REFERENCES,
    ROW_KINDS,
    SCENARIOS,
    UNNAMED,
    Description,
    Role,
)
from draftdeck.making.facts.tables.guess import mean_size
from draftdeck.making.facts.tables.layout import Field, usual_grain
from draftdeck.making.facts.tables.table import Table
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record
from draftdeck.making.sources import Document, Passage
from draftdeck.text import CURRENCIES, find_quantities, folded, is_total, sentences
from draftdeck.text.caption_units import names_money

_KINDS = ("unknown", "amount", "level", "rate", "score", "balance", "mixed", "label", "period", *PARTS)
_MOST_COLUMNS, _MOST_ROWS_ASKED, _MOST_VALUES, _SAMPLES, _LONGEST = 40, 60, 12, 4, 32
_MOST_REMARKS = 3
_MOST_IN_A_BUDGET, _MOST_TIMES = 6, 4
_TOKENS_PER_ITEM = 16
_FISCAL = re.compile(r"年度|決算|fiscal|financial year|\bFY", re.IGNORECASE)
_LISTS = {
    "apart": "the label columns across whose values rows must never be added: they name unlike things "
    "(revenue and cost, indicators, currencies), or overlap (countries beside regions). "
    "Pay no heed to the totals that we leave out",
    "scenario": "the label columns that tell actual figures from a budget, a forecast or last year's",
    "no_unit": "the columns for which the unit in the table's caption does not hold, such as a count",
    "money": "the columns of figures that are in single {currency}, not in thousands or millions",
}


@dataclass(frozen=True)
class _Item:
    table: Table
    name: str
    """Of a column, or the label of a row."""
    is_row: bool = False


class Inquiry:
    """What is still open about some tables. A first answer may bring rows into question."""

    def __init__(
        self,
        tables: Sequence[Table],
        documents: Sequence[Document],
        *,
        unsummed: Collection[Table] = (),
        of_rows_only: bool = False,
    ) -> None:
        """Of the `unsummed` ones among them, it asks only where the caption's unit holds."""
        self.documents = documents
        self.items: dict[str, _Item] = {}
        self.choices: dict[str, dict[str, Role | str]] = {}
        self.lists: dict[str, list[str]] = {name: [] for name in _LISTS}
        self._letters = ("".join(one) for size in count(1) for one in product(ascii_lowercase, repeat=size))
        self.currency = _only_currency(documents)
        blocks = {table: [_heading(table)] for table in tables}
        for table in tables:
            blocks[table] += [self._column(table, one) for one in list(table.structure.fields.values())[:_MOST_COLUMNS]]
        for letter, item in list(self.items.items()):
            if of_rows_only or item.name in item.table.given.columns:
                continue
            if item.table not in unsummed:
                self._ask_of(letter, item)
            elif item.table.structure.fields[item.name].column.is_captioned:
                self.lists["no_unit"].append(letter)
        summed = [one for one in tables if one not in unsummed]
        for table in summed:
            blocks[table] += self._rows(table)
        self.asks_year = not of_rows_only and any(map(_lacks_year_start, summed))
        self.material = "\n\n".join("\n".join(lines) for lines in blocks.values())

    @property
    def is_needed(self) -> bool:
        return any(not _is_dates(self.items[letter]) for letter in self.choices) or bool(self.lists["no_unit"])

    def question(self) -> Question:
        fields: dict[str, Any] = {letter: choice(own) for letter, own in self.choices.items()}
        lists = {name: letters for name, letters in self.lists.items() if letters}
        fields |= {name: listing(choice(letters), 0, len(letters)) for name, letters in lists.items()}
        explained = [
            f'"{name}": {_LISTS[name].format(currency=self.currency)}. Of {", ".join(lists[name])}, or none.'
            for name in lists
        ]
        remarks = _remarks(self.documents, self.currency if "money" in lists else "", asks_year=self.asks_year)
        if self.asks_year and any(_FISCAL.search(one) for one in remarks):
            fields["year"] = choice(["unknown", *map(str, range(1, 13))])
            explained.append('"year": the number of the month in which the fiscal year starts, if the sources say.')
        opening = Message("system", prompt(__package__, "meaning", lists="\n".join(explained)))
        material = "\n".join([self.material, *(["", "From the sources:", *remarks] if remarks else [])])
        material += f"\n\nAnswer for: {', '.join(fields)}."
        return Question(
            (opening,),
            material,
            record(**fields),
            _TOKENS_PER_ITEM * (len(fields) + len(self.items)) + 40,
            purpose="tables",
        )

    def described(self, answer: Answer) -> dict[str, Description]:
        columns = {item.table: dict[str, Role]() for item in self.items.values()}
        rows = {table: dict[str, str]() for table in columns}
        for letter, item in self.items.items():
            chosen = self.choices.get(letter, {}).get(answer.get(letter, ""))
            if item.is_row:
                rows[item.table] |= {item.name: chosen} if isinstance(chosen, str) and chosen != "unknown" else {}
                continue
            role = chosen if isinstance(chosen, Role) else item.table.description.columns[item.name]
            listed = {
                name for name, letters in self.lists.items() if letter in letters and letter in answer.get(name, ())
            }
            if kind := next((name for name in ("scenario", "apart") if name in listed), ""):
                role = Role(kind)
            if letter in self.lists["no_unit"]:
                role = replace(role, has_no_unit="no_unit" in listed)
            if "money" in listed and role.kind not in ("label", "period"):
                role = replace(role, unit=self.currency)
            if chosen or any(letter in letters for letters in self.lists.values()):
                columns[item.table][item.name] = role
        start = int(answer["year"]) if answer.get("year", "").isdecimal() else 0
        return {
            table.id: Description(table.name, own, rows[table], 0 if table.description.year_start else start)
            for table, own in columns.items()
        }

    def _letter(self, item: _Item) -> str:
        self.items[letter := next(self._letters)] = item
        return letter

    def _column(self, table: Table, one: Field) -> str:
        letter, column, structure = self._letter(_Item(table, one.name)), one.column, table.structure
        name = "the figures" if one.name == UNNAMED else f'"{one.name}"'
        if column.role != "measure":
            return f"{letter}: {name}, {_values(column, table)}"
        rows = [row for row in structure.rows if column.numbers[row] is not None]
        figures = ", ".join(column.cells[row][:12] for row in rows[:: len(rows) // _SAMPLES + 1])
        across = f" for each of {one.periods[0][1]} to {one.periods[-1][1]}" if one.periods else ""
        unit = f" in {column.whole_unit}" if column.whole_unit and not column.is_captioned else ""
        same = "".join(
            f"; the same on all lines of one {parent}" for parent in table.shown.parents.get(one.name, ())[:1]
        )
        return f"{letter}: {name}{across}{unit}: {figures}{same}"

    def _ask_of(self, letter: str, item: _Item) -> None:
        table, role = item.table, item.table.description.columns[item.name]
        column = table.structure.fields[item.name].column
        if column.role != "measure":
            if role.kind == "period" and usual_grain(column) == "day" and table.structure.is_log:
                self.choices[letter] = {kind: Role(kind) for kind in ("period", "label")}
            elif role.kind == "label" and column.role == "label" and len(column.distinct) > 1:
                self.lists["apart"].append(letter)
                self.lists["scenario"] += [letter] if len(column.distinct) <= _MOST_VALUES else []
            return
        if column.is_captioned and role.has_no_unit:
            self.lists["no_unit"].append(letter)
        if self.currency and not column.whole_unit and not column.has_mixed_units:
            self.lists["money"].append(letter)
        has_twin = len(table.structure.measures) > 1 and not table.shown.running and not table.shown.quotients
        is_sure = item.name in table.shown.binding or (item.name in table.shown.adding and (role.of or not has_twin))
        if is_sure or (role.of and table.description.columns[role.of].kind != "unknown"):
            return
        choices: dict[str, Role | str] = {kind: Role(kind) for kind in _KINDS}
        for own, other in self.items.items():
            is_measure = other.table.structure.fields[other.name].column.role == "measure"
            if is_measure and other is not item and _may_be_for(item, other):
                choices |= {f"{kind} for {own}": Role(kind, other.name) for kind in REFERENCES}
            elif other.table is table and other.name in table.shown.parents.get(item.name, ()):
                choices[f"repeated for each {own}"] = Role("repeated", other.name)
        self.choices[letter] = choices

    def _rows(self, table: Table) -> Iterator[str]:
        structure, roles = table.structure, table.description.columns
        known = set(map(folded, table.description.rows))
        asked = dict[str, tuple[str, tuple[str, ...]]]()
        for row in structure.totals.doubts if not structure.apart else ():
            asked[structure.totals.names[row]] = "is about the sum of other rows", ("unknown", "total", "part")
        for column in structure.scenarios:
            asked |= dict.fromkeys(
                filter(None, column.distinct), (f'is a value of "{column.name}"', ("unknown", *SCENARIOS))
            )
        if structure.apart and any(role.kind == "mixed" for role in roles.values()):
            column = max(structure.apart, key=lambda one: len(one.distinct))
            asked |= dict.fromkeys(
                filter(None, column.distinct), (f'is a value of "{column.name}"', ("unknown", *ROW_KINDS))
            )
        for label, (remark, choices) in list(asked.items())[:_MOST_ROWS_ASKED]:
            if folded(label) not in known:
                letter = self._letter(_Item(table, label, is_row=True))
                self.choices[letter] = {one: one for one in choices}
                yield f'{letter}: the row "{label[:80]}" {remark} ({", ".join(choices[1:])})'


def has_a_doubtful_unit(table: Table) -> bool:
    """Whether a column has only the caption's unit and may not be in it, as "Stores" beside "Sales"."""
    names = [one.name for one in table.structure.measures if one.column.is_captioned]
    return len(names) > 1 and not all(names_money(name) or is_total(name) for name in names)


def _may_be_for(reference: _Item, target: _Item) -> bool:
    """A budget is of the size of its measure, or has a table of few columns to itself."""
    own, other = reference.table.structure, target.table.structure
    if own is not other:
        return len(own.measures) <= _MOST_IN_A_BUDGET
    sizes = [mean_size(own.fields[one.name], own) for one in (reference, target)]
    return (
        max(sizes) <= _MOST_TIMES * min(sizes)
        or own.fields[target.name].column.unit != own.fields[reference.name].column.unit
    )


def _is_dates(item: _Item) -> bool:
    return not item.is_row and item.table.structure.fields[item.name].column.role == "period"


def _heading(table: Table) -> str:
    source = table.source
    words = " / ".join(dict.fromkeys(filter(None, [source.place.file, *source.place.headings[-1:], source.caption])))
    totals = list(dict.fromkeys(map(table.structure.short_name_of, sorted(table.structure.left_out))))
    left_out = f". Totals that we leave out: {', '.join(totals[:_MOST_VALUES])}" if totals else ""
    return f"Table {words[:200]}, {len(source.rows):,} rows{left_out}"


def _values(column: Column, table: Table) -> str:
    """Of many values, those with the largest figures are shown too, since a whole would be among them."""
    structure = table.structure
    values = list(dict.fromkeys(column.cells[row] for row in structure.rows))
    shown = values if len(values) <= _MOST_VALUES else values[:_SAMPLES]
    if len(values) > _MOST_VALUES and column.role == "label" and structure.measures:
        figures = max((one.column for one in structure.measures), key=lambda one: -one.numbers.count(None)).numbers
        largest = sorted(structure.rows, key=lambda row: -size_of(figures[row]))
        shown += list(dict.fromkeys(column.cells[row] for row in largest[:2000]))[: _MOST_VALUES - _SAMPLES]
    more = ", …" if len(values) > _MOST_VALUES else ""
    return f"{len(values):,} values: {', '.join(value[:_LONGEST] or '(blank)' for value in dict.fromkeys(shown))}{more}"


def _lacks_year_start(table: Table) -> bool:
    timeline = table.tidy.timeline
    return not table.description.year_start and bool(timeline and timeline.grain in ("day", "month"))


def _passages(documents: Sequence[Document]) -> Iterator[str]:
    return (part.text for document in documents for part in document.parts[:200] if isinstance(part, Passage))


def _only_currency(documents: Sequence[Document]) -> str:
    """Figures that state no unit may be in the one currency of which the sources' sentences speak."""
    units = Counter(
        one.unit for text in _passages(documents) for one in find_quantities(text) if one.unit in CURRENCIES
    )
    is_japanese = any("円" in text for text in _passages(documents))
    return "" if len(units) != 1 else "円" if is_japanese and "¥" in units else next(iter(units))


def _remarks(documents: Sequence[Document], currency: str, *, asks_year: bool) -> list[str]:
    own = [one[:160] for text in _passages(documents) for one in sentences(text)]
    fiscal = [one for one in own if asks_year and _FISCAL.search(one)]
    money = [one for one in own if currency and currency in one]
    return [*fiscal[:_MOST_REMARKS], *money[:_MOST_REMARKS]]
