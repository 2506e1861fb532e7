"""A table as facts. Each cell is made when it is asked for, so a long table costs little."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from draftdeck.making.facts.addresses import CellAddress
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.labels import Axis, Pick, Wording, label_key, read_label, wording_of
from draftdeck.making.facts.sizes import Sizes
from draftdeck.making.sources import SourceTable
from draftdeck.text import (
    CURRENCIES,
    DecimalMark,
    Period,
    Quantity,
    UnitHeading,
    folded,
    is_total,
    read_heading,
    read_quantity,
)
from draftdeck.text.caption_units import caption_unit, look_like_rates, may_be_a_rate, names_no_measure
from draftdeck.text.dated import DATE, relation
from draftdeck.text.directions import trend
from draftdeck.text.headings import split_group
from draftdeck.text.measures import ems
from draftdeck.text.mentions import POINTS, POINTS_AFTER, TIMES
from draftdeck.text.totals import is_within
from draftdeck.text.units import unit_named

_SAMPLE = 100
_WORDY_EMS = 20
# In a longer table, the rows are records, whose labels state no units.
_MOST_ROWS_WITH_UNITS = 500
_YEAR = re.compile(r"(?:19|20)\d\d")
_ONLY_COMPARES = re.compile(
    r"対?[前昨][年期月](?:同[期月])?比|増減率|伸び率|[ymq]o[ymq]|change|growth|vs\.?(?:ly|py|lastyear)"
)
_AN_ASIDE = re.compile(r"[(（][^()（）]+[)）]")
_TYPED_UNITS = {"x": TIMES, "×": TIMES, "倍": TIMES, "日": "days"}


def cell_figure(
    cell: str, *labels: str, mark: DecimalMark = "", is_like_a_rate: bool = False
) -> tuple[Quantity, str] | None:
    """Returns a cell's one figure and its counter. A bare one takes the unit of the first label that states any."""
    if not (figure := read_quantity(cell, mark)):
        return None
    heading, counter = stated_unit(*labels, is_like_a_rate=is_like_a_rate or bool(figure.decimals)), figure.bare_suffix
    # Under "in thousands", a $ only names the currency, but 1,300円 is a whole amount.
    is_open = not figure.suffix or (figure.unit == heading.unit and not figure.suffix.isalpha())
    if figure.scale == 1 and is_open and not (figure.unit and heading.unit == "%"):
        figure = heading.applied_to(figure) if heading.scale != 1 or heading.unit else figure
    elif not figure.unit and not counter and heading.unit in CURRENCIES:
        figure = replace(figure, unit=heading.unit)
    if figure.unit and not POINTS_AFTER.search(counter):
        return figure, ""
    counter = counter or re.sub("^[千百万億]+", "", heading.typed_unit if heading.is_known else "")
    unit = POINTS if POINTS_AFTER.match(counter.lstrip("%")) else _TYPED_UNITS.get(counter, "")
    is_a_scale = heading.scale != 1 and counter.isascii() and not figure.suffix
    return (replace(figure, unit=unit), "") if unit else (figure, "" if is_a_scale else counter)


def stated_unit(*labels: str, is_like_a_rate: bool = False) -> UnitHeading:
    """Returns the first label that states a scale or a unit. Those of a cell's column and row come first."""
    column, row, *shared = *labels, *[""] * (2 - len(labels))
    group, name = split_group(column)
    own = read_heading(name)
    # Under 前期（百万円）, a row may still be a rate or a headcount.
    is_open = own.unit in CURRENCIES and names_no_measure(name)

    def suited(label: str, *names: str) -> UnitHeading:
        return caption_unit(label, *names, are_like_rates=is_like_a_rate)

    of_row = suited(row, name)
    near = [of_row, suited(name, row)] if is_open else [own, suited(group, name), of_row]
    for position, heading in enumerate([*near, *(suited(label, name, row) for label in shared)]):
        # A weight or a length in a table's corner or caption is seldom that of every column.
        if heading.scale != 1 or heading.unit in ("%", *CURRENCIES) or (heading.is_known and position < len(near)):
            return heading
    return UnitHeading("")


@dataclass(frozen=True)
class Field:
    """The cells that some words leave open. None stands for every row."""

    rows: frozenset[int] | None
    columns: tuple[int, ...]

    def holds(self, row: int, column: int) -> bool:
        return column in self.columns and (self.rows is None or row in self.rows)


@dataclass(frozen=True)
class Naming:
    """What some words name in a table."""

    allowed: Field
    likely: Field
    cell: tuple[int, int] | None
    """The one cell whose row and column they name wholly, if there is one."""
    picks: tuple[Pick, ...]
    """For each column of labels, and last for the header."""


class Grid:
    def __init__(
        self,
        table: SourceTable,
        excerpt: str = "",
        query: dict[str, Any] | None = None,
        pause: Callable[[], None] = lambda: None,
        bare: Collection[int] = (),
    ) -> None:
        """`bare` are the columns for which the caption's unit does not hold, where their headers do not show that."""
        self.table, self.excerpt, self.query, self._pause, self._bare = table, excerpt, query, pause, bare
        self._sizes: dict[int, Sizes] = {}
        self._namings: dict[Wording, Naming] = {}
        self._rows_by_cells: dict[tuple[int, ...], dict[str, int]] = {}

    def fact(self, row: int, column: int) -> Fact | None:
        """Returns None for a cell that holds neither one figure nor a date."""
        cell, header = self.table.values[row][column], self.table.header[column]
        labels = [cells[row] for cells in self.label_cells.values()]
        if column not in self.figure_columns and (axis := self.axes.get(column)) and cell in axis.periods:
            if axis.words(cell):
                return None
            date = Quantity(0, DATE, self.table.rows[row][column])
            return Fact(
                date,
                (*labels, header),
                self._address(row, header),
                self.excerpt,
                axis.periods[cell],
                place=(row, column),
            )
        if not (read := self.figure(row, column)):
            return None
        periods = [axis.periods.get(label) for axis, label in zip(self.axes.values(), labels, strict=True)]
        period = next(filter(None, [self.header.periods.get(header), *periods[::-1], self.period]), None)
        way = 1 if cell.startswith("+") else trend(read[0].suffix) if read[0].value > 0 else 0
        return Fact(
            read[0],
            (*filter(None, labels), *self._subject, header),
            self._address(row, header),
            self.excerpt,
            period,
            read[1],
            direction=way or self._direction(row, column, read[0]),
            role="change" if way else "",
            place=(row, column),
        )

    def figure(self, row: int, column: int) -> tuple[Quantity, str] | None:
        cells, table = self.table.values[row], self.table
        own = cells[0] if column and len(table.values) <= _MOST_ROWS_WITH_UNITS else ""
        if own and self._unit_column is not None:
            own = f"{own} ({cells[self._unit_column]})"
        if cells[column].startswith(("(", "（")) and (is_within(own) or _AN_ASIDE.fullmatch(own)):
            return None  # These brackets may set the row apart, and need not be a minus.
        numbers = [*self._possible_rates[column], *(_numbers(cells[1:]) if may_be_a_rate(own) else ())]
        # Under a caption's %, a 前年比 of 1.05 may be 105%.
        are_factors = len(numbers) > 1 and all(0.5 < one < 2 for one in numbers)
        is_bare = column in self._bare or are_factors or self._has_currencies
        labels = table.header[column], own, *(() if is_bare else self._shared(row))
        return cell_figure(cells[column], *labels, mark=".", is_like_a_rate=look_like_rates(numbers))

    def _shared(self, row: int) -> tuple[str, ...]:
        """A section's heading, such as 人員（人） or 【構成比】, comes before the caption."""
        caption, section = self.table.caption, self._sections[row] if self._sections else ""
        if read_heading(section).is_known:
            return (section,)
        if section and (own := caption_unit(caption, section)) != caption_unit(caption):
            return (f"({own.typed_unit})",)
        return caption, self.table.header[0]

    def sizes(self, column: int) -> Sizes:
        if column not in self._sizes:
            self._sizes[column] = Sizes(self.figures(column))
        return self._sizes[column]

    def naming(self, said: Wording) -> Naming:
        if said not in self._namings:
            self._pause()
            self._namings[said] = self._naming(said)
        return self._namings[said]

    def explains(self, fact: Fact, words: frozenset[str]) -> bool:
        """Whether one of its cells has all these words: in its labels, in their headers or above the table."""
        around = [*fact.labels, *(self.table.header[column] for column in self.axes if column >= 0), *self.name]
        return fact.excerpt == self.excerpt and words <= wording_of(" | ".join([*around, self.table.caption])).words

    def columns_named(self, header: Sequence[str]) -> tuple[int, ...]:
        """Returns its columns that have these headers, or none unless all do. A chart does not keep its first."""
        own, wanted = list(map(folded, self.table.header)), list(map(folded, header))
        if own == wanted:
            return tuple(range(len(own)))
        wanted[0] = wanted[0] or own[0]
        return tuple(map(own.index, wanted)) if all(own.count(name) == 1 for name in wanted) else ()

    def row_with(self, columns: tuple[int, ...], cells: Sequence[str]) -> int | None:
        """Returns the row that shows these cells. One record of a branch is not the branch's figure."""
        if columns not in self._rows_by_cells:
            self._pause()
            labels = [column for column in columns if column in self.axes]
            is_whole = len(labels) == sum(column >= 0 for column in self.axes)
            is_enough = is_whole or len({tuple(row[at] for at in labels) for row in self.table.rows}) == len(
                self.table.rows
            )
            rows = enumerate(self.table.rows if is_enough else ())
            self._rows_by_cells[columns] = {_key(row[column] for column in columns): at for at, row in rows}
        return self._rows_by_cells[columns].get(_key(cells))

    def rare_labels(self, axis: int) -> list[str]:
        """Returns the labels that few rows have, of the column of labels with this index among them."""
        rows = self._rows_by_label[list(self.axes)[axis]]
        return [label for label, own in rows.items() if label and 0 < 5 * len(own) < len(self.table.values)]

    def rows_with(self, chosen: Sequence[frozenset[str] | None]) -> frozenset[int] | None:
        """`chosen` holds, for each column of labels, those that a row may have."""
        rows: frozenset[int] | None = None
        for column, labels in zip(self.axes, chosen, strict=False):
            if labels is not None:
                own = frozenset(row for label in labels for row in self._rows_by_label[column][label])
                rows = own if rows is None else rows & own
        return rows

    @cached_property
    def figure_columns(self) -> tuple[int, ...]:
        """Those with any figure, but for a first column of years or serial numbers."""
        found = [column for column, cells in enumerate(self._samples) if any(read_quantity(one, ".") for one in cells)]
        return tuple(column for column in found if column or len(self._samples) == 1 or not self._is_serial(0))

    @cached_property
    def label_cells(self) -> dict[int, Sequence[str]]:
        """By column. The key -1 has the rows that head a section, and a label that is written once is filled down."""
        columns = [column for column in range(len(self._samples)) if self._has_labels(column)]
        found: dict[int, Sequence[str]] = {column: [row[column] for row in self.table.values] for column in columns}
        for column in columns[:-1]:
            if column + 1 in found and "" in found[column] and len(columns) < len(self._samples):
                found[column] = list(_filled_down(found[column]))
        if 0 in found and len(set(found[0])) < len(self._sections):
            return {-1: self._sections} | found
        return found

    @cached_property
    def _sections(self) -> list[str]:
        """For each row, the row that heads its section. Empty unless there are several."""
        heads = [row[0] if len(row) > 1 and not any(row[1:]) else "" for row in self.table.values]
        return list(_filled_down(heads)) if len(set(heads)) > 2 else []

    @cached_property
    def axes(self) -> dict[int, Axis]:
        return {column: Axis(cells, self._pause) for column, cells in self.label_cells.items()}

    @cached_property
    def header(self) -> Axis:
        subject = f"{self.table.header[0]} {self.table.caption}"
        return Axis((self.table.header[column] for column in self.measures), subject=subject)

    @cached_property
    def measures(self) -> tuple[int, ...]:
        return tuple(column for column in self.figure_columns if column not in self.axes) or self.figure_columns

    @cached_property
    def bases(self) -> dict[int, int]:
        """For each column of percentages whose header names no measure, the column that it follows and is about."""
        found: dict[int, int] = {}
        for before, column in pairwise(self.measures if self.query is None and self.table.values else ()):
            read = self.figure(0, column)
            if read and read[0].unit == "%" and _ONLY_COMPARES.fullmatch(label_key(self.table.header[column])):
                found[column] = found.get(before, before)
        return found

    @cached_property
    def period(self) -> Period | None:
        """That of the whole table, where its caption or its sheet names one and its labels none."""
        if self.query is not None or self.header.periods or any(axis.periods for axis in self.axes.values()):
            return None
        around = [self.table.caption, *self.table.place.headings[-1:]]
        return next(filter(None, (read_label(text)[1] for text in around)), None)

    @cached_property
    def totals(self) -> frozenset[int]:
        """The rows that are called totals."""
        labels = [
            (column, label)
            for column, axis in self.axes.items()
            for label in {*axis.labels[:_SAMPLE], *axis.labels[-2:]}
        ]
        return frozenset(
            row for column, label in labels if is_total(label) for row in self._rows_by_label[column][label]
        )

    @cached_property
    def counts(self) -> set[int]:
        """How many rows it has, and how many labels of each kind, totals aside."""
        if len(self.table.values) > _MOST_ROWS_WITH_UNITS:
            return {len(axis.labels) for axis in self.axes.values() if len(axis.labels) <= _SAMPLE}
        counts = {sum(not is_total(label) for label in axis.labels) for axis in self.axes.values()}
        return {*counts, sum(not is_total(row[0]) for row in self.table.values)}

    @cached_property
    def name(self) -> tuple[str, ...]:
        return () if self.query is not None else tuple(filter(None, [*self.table.place.headings, self.table.caption]))

    def _naming(self, said: Wording) -> Naming:
        picks = [axis.pick(said) for axis in self.axes.values()]
        across = self.header.pick(said)

        def columns(labels: frozenset[str] | None) -> tuple[int, ...]:
            if labels is None:
                return self.figure_columns
            return tuple(column for column in self.measures if self.table.header[column] in labels)

        named_columns = columns(across.allowed)
        rates = [rate for rate, base in self.bases.items() if base in named_columns and rate not in named_columns]
        allowed = Field(self.rows_with([pick.allowed for pick in picks]), (*named_columns, *rates))
        likely = Field(self.rows_with([pick.likely for pick in picks]), columns(across.likely))
        if self.period and {relation(self.period, one) for one in said.periods if one.grain == self.period.grain} == {
            "apart"
        }:
            allowed = likely = Field(frozenset(), ())
        rows = self.rows_with([pick.named or None for pick in picks])
        rows = frozenset([0]) if len(self.table.values) == 1 and (rows or not self.axes) else rows or frozenset()
        named = [(row, column) for row in list(rows)[:2] for column in columns(across.named)]
        cell = named[0] if len(named) == 1 and allowed.holds(*named[0]) else None
        return Naming(allowed, likely, cell, (*picks, across))

    def figures(self, column: int) -> Iterator[tuple[int, Quantity]]:
        is_long, known = len(self.table.values) > _MOST_ROWS_WITH_UNITS, dict[str, tuple[Quantity, str] | None]()
        for row, cells in enumerate(self.table.values):
            if not is_long or cells[column] not in known:
                self._pause()
                read = self.figure(row, column)
                if len(known) < 10_000:
                    known[cells[column]] = read
            else:
                read = known[cells[column]]
            if read:
                yield row, read[0]

    def _direction(self, row: int, column: int, figure: Quantity) -> int:
        """Returns 1 or -1 for a cell that is above, or below, those of all the earlier periods."""
        header, earlier = self.table.header, []
        if own := self.header.periods.get(header[column]):
            for other in self.measures:
                period = self.header.periods.get(header[other])
                if is_before(period, own) and self.header.words(header[other]) == self.header.words(header[column]):
                    earlier.append(self.figure(row, other))
        elif len(self.axes) == 1 and len(self.table.values) <= _MOST_ROWS_WITH_UNITS:
            [axis], [cells] = self.axes.values(), self.label_cells.values()
            if own := axis.periods.get(cells[row]):
                rows = [other for other, label in enumerate(cells) if is_before(axis.periods.get(label), own)]
                earlier = [self.figure(other, column) for other in rows]
        steps = {(figure.value > one[0].value) - (figure.value < one[0].value) for one in earlier if one}
        return steps.pop() if len(steps) == 1 else 0

    def _address(self, row: int, header: str) -> CellAddress | None:
        labels: list[tuple[str, str]] = []
        rows = frozenset(range(len(self.table.values))) if not self.axes else None
        for column, cells in self.label_cells.items():
            own = frozenset(self._rows_by_label[column][cells[row]]) if rows is None else None
            rows = own if rows is None else frozenset(other for other in rows if cells[other] == cells[row])
            labels.append((self.table.header[column] if column >= 0 else "", cells[row]))
            if rows and len(rows) == 1:
                break
        is_alone = rows and len(rows) == 1 and self.table.header.count(header) == 1
        return CellAddress(self.name, tuple(labels), header, self.query) if is_alone else None

    def _has_labels(self, column: int) -> bool:
        cells = self._samples[column]
        if not cells or (column and sum(map(ems, cells)) > _WORDY_EMS * len(cells)):
            return False
        if all(map(_YEAR.fullmatch, cells)) or (not column and len(self._samples) > 1):
            return True
        return column != self._unit_column and 3 * sum(bool(read_quantity(cell, ".")) for cell in cells) < len(cells)

    def _is_serial(self, column: int) -> bool:
        cells = self._samples[column]
        return all(map(_YEAR.fullmatch, cells)) or cells == [str(number + 1) for number in range(len(cells))]

    @cached_property
    def _subject(self) -> tuple[str, ...]:
        """Under a header of mere periods, the corner or the caption says what is measured."""
        is_mute = any(not self.header.words(label) for label in self.header.labels) or self.query is not None
        return tuple(filter(None, [self.table.header[0], self.table.caption[:80]])) if is_mute else ()

    @cached_property
    def _possible_rates(self) -> list[list[float]]:
        """For each column, a sample of its numbers if its header may be that of a rate."""
        columns = zip(self.table.header, self._samples, strict=True)
        return [_numbers(cells) if may_be_a_rate(header) else [] for header, cells in columns]

    @cached_property
    def _has_currencies(self) -> bool:
        """Whether a column gives the rows different currencies, so that a caption's cannot be that of all."""
        return any(len(set(map(unit_named, cells)) & CURRENCIES) > 1 for cells in self._samples)

    @cached_property
    def _unit_column(self) -> int | None:
        return next(
            (
                at
                for at, name in enumerate(self.table.header)
                if name.lower() in ("unit", "units", "単位")
                and at
                and not any(read_quantity(cell, ".") for cell in self._samples[at])
            ),
            None,
        )

    @cached_property
    def _samples(self) -> list[list[str]]:
        rows = self.table.values[:: len(self.table.values) // (2 * _SAMPLE) + 1]
        return [
            [row[column] for row in rows if row[column].strip(" -–—－")] for column in range(len(self.table.header))
        ]

    @cached_property
    def _rows_by_label(self) -> dict[int, dict[str, list[int]]]:
        found = {column: defaultdict[str, list[int]](list) for column in self.label_cells}
        for column, cells in self.label_cells.items():
            self._pause()
            for row, label in enumerate(cells):
                found[column][label].append(row)
        return dict(found)


def _numbers(cells: Iterable[str]) -> list[float]:
    return [one.value for cell in cells if (one := read_quantity(cell, "."))]


def _key(cells: Iterable[str]) -> str:
    return folded("|".join(cells))


def _filled_down(cells: Sequence[str]) -> Iterator[str]:
    last = ""
    for cell in cells:
        last = cell or last
        yield last


def is_before(period: Period | None, other: Period | None) -> bool:
    """Without their years, months may run over the year's end."""
    return bool(period and other and period.year and period.grain == other.grain and period[:3] < other[:3])
