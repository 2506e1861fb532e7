"""Follows a chart's references into its workbook, writes the new data there, and works its helper cells out again."""

from collections.abc import Mapping, Sequence
from functools import cache

from draftdeck.errors import DraftDeckError
from draftdeck.making.editing.formulas import CellValue, FormulaError, evaluate, filled_down, with_last_row
from draftdeck.making.editing.markup import Element, find, first
from draftdeck.making.editing.package import EditedPart
from draftdeck.making.editing.workbooks import EditedSheet, Spot, address
from draftdeck.making.sources.office.excel.addresses import ranges
from draftdeck.messages import Notice

type Contents = dict[Element, Sequence[CellValue]]
"""By the element that refers to the cells, such as a series' `c:val`."""
type Origins = Sequence[int | None]

_MOST_POINTS = 10_000
_SCATTERED = Notice("its data is not in one block of its workbook")
_ON_FORMULAS = Notice("it is drawn from formulas")


class UneditableError(Exception):
    """Its message is a clause that says why a chart must stay as it is."""


class ChartSheet:
    """Changes the references of `chart` as well as the workbook."""

    def __init__(self, workbook: EditedPart, chart: Element, count: int) -> None:
        self._count = count
        self._holders: list[Element] = find(chart, "//c:ser//*[*/c:f]")
        names = {self._reference(holder).rpartition("!")[0] for holder in self._holders}
        if len(names) != 1:
            raise UneditableError(_SCATTERED)
        self._name = names.pop()
        try:
            self._sheet = EditedSheet(workbook.data, self._name.strip("'").replace("''", "'"), workbook.path)
        except (KeyError, DraftDeckError):
            raise UneditableError(Notice("its workbook cannot be read")) from None
        self._spots = {holder: self._cells(holder) for holder in self._holders}
        self._lines = [holder for holder in self._holders if not find(holder, "self::c:tx")]
        self._is_across = any(spots[0][0] == spots[-1][0] and len(spots) > 1 for spots in self._spots.values())
        if len({self._spots[line][0][self._is_across] for line in self._lines}) > 1 or any(
            len(self._spots[line]) != count for line in self._lines
        ):
            raise UneditableError(_SCATTERED)

    def write(
        self, given: Contents, origins: Origins, latest: tuple[int, int] | None
    ) -> tuple[Contents, dict[Element, Origins]]:
        """Returns what every reference now holds, and for each series where its points were before."""
        formulas = self._sheet.formulas
        if any(holder not in self._spots for holder in given if not find(holder, "c:v")):
            raise UneditableError(_SCATTERED)
        given_here = {holder: cells for holder, cells in given.items() if holder in self._spots}
        if any(spot in formulas for holder in given_here for spot in self._spots[holder]):
            raise UneditableError(_ON_FORMULAS)
        self._check_room(given_here, len(origins))
        firsts = {self._spots[line][0] for line in self._lines}
        written = {self._spots[holder][0] for holder in given_here}
        moves = {
            start: self._move(start, origins, latest, formulas) for start in (firsts | self._beside(firsts)) - written
        }
        for holder, cells in given_here.items():
            start = self._spots[holder][0]
            for index in range(max(len(cells), len(self._spots[holder]))):
                cell = cells[index] if index < len(cells) else None
                self._sheet.write(self._along(start, index), cell, like=self._spots[holder][-1])
        for line in self._lines:
            self._refer(line, [self._along(self._spots[line][0], index) for index in range(len(origins))])
        if not self._is_across:
            top = min(firsts)[0]
            self._sheet.move_last_row(top + self._count - 1, top + len(origins) - 1)
        series = {line.getparent(): self._spots[line][0] for line in self._lines if find(line, "self::c:val")}
        return self._worked_out() | given, {
            one: moves.get(at, origins) for one, at in series.items() if one is not None
        }

    def saved(self) -> bytes:
        return self._sheet.saved()

    def _reference(self, holder: Element) -> str:
        return str(first(holder, "*/c:f/text()", ""))

    def _cells(self, holder: Element) -> list[Spot]:
        reference = self._reference(holder)
        areas = ranges(reference.rpartition("!")[2])
        if len(areas) != 1 or reference.startswith("(") or min(map(len, areas[0])) != 1:
            raise UneditableError(_SCATTERED)
        return [(row, column) for row in areas[0].rows[:_MOST_POINTS] for column in areas[0].columns]

    def _refer(self, holder: Element, spots: list[Spot]) -> None:
        if spots != self._spots[holder]:
            ends = dict.fromkeys(address(spot, "$") for spot in (spots[0], spots[-1]))
            first(holder, "*/c:f").text = f"{self._name}!{':'.join(ends)}"
            self._spots[holder] = spots

    def _along(self, start: Spot, steps: int) -> Spot:
        return (start[0], start[1] + steps) if self._is_across else (start[0] + steps, start[1])

    def _beside(self, firsts: set[Spot]) -> set[Spot]:
        """The first cells of the lines of the block that are not drawn. They must stay beside their labels."""
        row, column = min(firsts)
        found: set[Spot] = set()
        step = 0
        while True:
            start = (row + step, column) if self._is_across else (row, column + step)
            is_empty = all(self._sheet.value(self._along(start, index)) is None for index in range(self._count))
            if is_empty and start > max(firsts):
                return found
            found.add(start)
            step += 1

    def _check_room(self, given: Mapping[Element, Sequence[CellValue]], count: int) -> None:
        """What stands after the data, such as a total, is not written over. A month typed ahead of time may be."""
        if count > self._count and self._is_across and self._sheet.has_tables:
            raise UneditableError(_SCATTERED)
        labels = next((holder for holder in given if find(holder, "self::c:cat")), None)
        formulas = self._sheet.formulas
        for index in range(self._count, count):
            spots = [self._along(self._spots[line][0], index) for line in self._lines]
            label = self._sheet.value(self._along(self._spots[labels][0], index)) if labels is not None else None
            is_prepared = labels is not None and label == given[labels][index]
            if any(spot in formulas or (self._sheet.value(spot) is not None and not is_prepared) for spot in spots):
                raise UneditableError(Notice("its workbook has other cells where the new figures would go"))

    def _move(
        self, start: Spot, origins: Origins, latest: tuple[int, int] | None, formulas: Mapping[Spot, str]
    ) -> Origins:
        """Rearranges a line that gets no new figures, and returns where each of its points was before."""
        spots = [self._along(start, index) for index in range(self._count)]
        old = [(self._sheet.value(spot), formulas.get(spot, "")) for spot in spots]
        computed = [at for at, (_, formula) in enumerate(old) if formula]
        # The first cell of a running total or a target differs from those that follow from it.
        rest = list(enumerate(old))[bool(old[-1][1]) :]
        is_constant = len({formula or value for _, (value, formula) in rest}) == 1
        is_even = is_constant or len({filled_down(own, self._count - at) or value for at, (value, own) in rest}) == 1
        sources = origins
        if is_even:
            sources = [min(index, self._count - 1) for index in range(len(origins))]
        elif len(computed) > 1:  # A bracket spans places, whatever now stands in them.
            origins = sources = [index if index < self._count else None for index in range(len(origins))]
        elif latest and computed == [latest[0]] and not self._is_an_event(spots[latest[0]], formulas):
            origins = sources = [latest[0] if index == latest[1] else None for index in range(len(origins))]
        if list(sources) == list(range(self._count)):
            return origins
        if any(spot in formulas and (self._is_across or not formulas[spot]) for spot in spots):
            raise UneditableError(_ON_FORMULAS)
        for index, source in enumerate([*sources, *[None] * (self._count - len(sources))]):
            spot = self._along(start, index)
            if source is not None:
                formula = with_last_row(old[source][1], spots[-1][0], start[0] + len(origins) - 1)
                formula = formula if is_constant else filled_down(formula, index - source)
                self._sheet.write(spot, old[source][0], formula, like=spots[-1])
            elif index < self._count:
                self._sheet.write(spot, None)
        return origins

    def _is_an_event(self, spot: Spot, formulas: Mapping[Spot, str]) -> bool:
        """A mark with a name of its own belongs to its period. One that repeats a series' name ends that series."""
        return (1, spot[1]) not in formulas

    def _worked_out(self) -> Contents:
        formulas = self._sheet.formulas

        @cache
        def value(row: int, column: int) -> CellValue:
            if (row, column) not in formulas:
                return self._sheet.value((row, column))
            result = evaluate(formulas[row, column], value)
            self._sheet.write((row, column), result, formulas[row, column])
            return result

        try:
            return {holder: [value(*spot) for spot in spots] for holder, spots in self._spots.items()}
        except FormulaError:
            raise UneditableError(_ON_FORMULAS) from None
