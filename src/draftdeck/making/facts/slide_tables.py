"""Passes a slide's whole table or chart through the gate: its header, its labels and its cells."""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from draftdeck.making.facts.agreement import gap, is_turned_round
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.gate import Gate, cell_mention
from draftdeck.making.facts.labels import NO_WORDS, Axis, Wording, wording_of
from draftdeck.making.facts.matches import Match, Surroundings, absent
from draftdeck.making.facts.surroundings import cell_surroundings
from draftdeck.making.sources import SourceTable
from draftdeck.messages import Notice
from draftdeck.text import folded, is_total, read_quantity
from draftdeck.text.dated import DATE

HEADER = -1
_LEAST_ALIGNED = 3
_IN_PLACE = Surroundings(NO_WORDS, NO_WORDS, NO_WORDS, is_cell=True)

type Cell = tuple[int, int]
"""A row and a column. The header is the row `HEADER`."""


def cell_labels(table: SourceTable, row: int, column: int) -> tuple[str, str, str]:
    """Returns what a cell's row is called, its column, and what the table says of all its cells."""
    cells = table.rows[row]
    first = cells[0] or next((other[0] for other in table.rows[row::-1] if other[0]), "")
    second = (
        cells[1]
        if column > 1 and len(cells[1]) <= 30 and not any(read_quantity(other[1]) for other in table.rows)
        else ""
    )
    return f"{first} {second}".strip(), table.header[column], f"{table.header[0]} {table.caption}".strip()


def table_matches(
    gate: Gate, table: SourceTable, counts: Collection[int] = (), context: str = ""
) -> dict[Cell, list[Match]]:
    counts = {*counts, len(table.rows), len(table.header) - 1}
    found = {(HEADER, column): gate.read(label, counts) for column, label in enumerate(table.header)}
    found |= _copied(gate, table, context)
    for row, cells in enumerate(table.values):
        for column, cell in enumerate(cells):
            if (row, column) in found:
                continue
            if column or len(cells) == 1:
                name, header, corner = cell_labels(table, row, column)
                found[row, column] = gate.cell(cell, name if column else "", header, corner, context, counts)
            else:
                found[row, 0] = [] if _needs_no_source(cell, row, gate) else _label_matches(gate, table, row, counts)
    for settle in (_swapped, _aligned, _signed_by_their_sum, _whole_of_shares):
        found |= {cell: [match] for cell, match in list(settle(gate, table, found, context))}
    return found


def _copied(gate: Gate, table: SourceTable, context: str) -> dict[Cell, list[Match]]:
    """Returns the cells of the rows that are a source's own, word for word, under its own headers."""
    found: dict[Cell, list[Match]] = {}
    for grid in gate.amounts.grids if len(table.header) > 1 else ():
        if not (columns := grid.columns_named(table.header)):
            continue
        allowed = grid.naming(cell_surroundings("", " ".join(table.header), "", context).slide).allowed
        for row, cells in enumerate(table.rows):
            if (row, 0) in found or (own := grid.row_with(columns, cells)) is None:
                continue
            matches = {column: _copy(table, (row, column), grid.fact(own, at)) for column, at in enumerate(columns)}
            is_in_period = (
                allowed.rows is None
                or own in allowed.rows
                or any(grid.axes[at].periods for at in columns if at in grid.axes)
            )
            if is_in_period and not any(match.fault for copies in matches.values() for match in copies):
                found |= {(row, column): copies for column, copies in matches.items()}
    return found


def _copy(table: SourceTable, cell: Cell, fact: Fact | None) -> list[Match]:
    typed = cell_mention(
        table.values[cell[0]][cell[1]],
        table.rows[cell[0]][0],
        table.header[cell[1]],
        f"{table.header[0]} {table.caption}",
    )
    if not (typed and fact and cell[1]) or fact.figure.unit == DATE:
        return []
    is_it = gap(typed, fact) is not None and not is_turned_round(typed, fact)
    return [Match(typed, fact, is_sure=True, is_named=True, around=_IN_PLACE) if is_it else absent(typed)]


def _needs_no_source(label: str, row: int, gate: Gate) -> bool:
    is_a_rank = label.rstrip(".位").isdecimal() and len(label) < 5 and int(label.rstrip(".位")) == row + 1
    return is_a_rank or any(folded(label) in axis.keys for grid in gate.amounts.grids for axis in grid.axes.values())


def _label_matches(gate: Gate, table: SourceTable, row: int, counts: Collection[int]) -> list[Match]:
    label = table.values[row][0]
    matches = gate.read(label, counts)
    if any(match.fault for match in matches) and read_quantity(label):
        return gate.cell(label, " ".join(table.rows[row][1:2]), table.header[0], table.caption)
    return matches


def _figures(found: dict[Cell, list[Match]], table: SourceTable) -> dict[Cell, Match]:
    return {
        (row, column): own[0]
        for (row, column), own in found.items()
        if row != HEADER
        and column
        and len(own) == 1
        and own[0].mention.is_amount
        and read_quantity(table.values[row][column])
    }


def _swapped(gate: Gate, table: SourceTable, found: dict[Cell, list[Match]], _: str) -> Iterator[tuple[Cell, Match]]:
    """A figure from a sentence is in the wrong place if the sentence names another of the table's rows or columns."""
    rows, columns = Axis(row[0] for row in table.rows), Axis(table.header[1:])

    def holding(unit: str) -> set[str]:
        return {
            table.header[column]
            for (row, column), own in found.items()
            if row != HEADER and any(match.mention.is_amount and match.mention.figure.unit == unit for match in own)
        }

    def is_elsewhere(fact: Fact, cell: Cell) -> bool:
        said = Wording(wording_of(" ".join(fact.labels)).words, (fact.period,) if fact.period else ())
        for axis, label in ((rows, table.rows[cell[0]][0]), (columns, table.header[cell[1]])):
            pick = axis.pick(said)
            if axis is columns and not pick.named & holding(fact.figure.unit):
                continue  # "Sales of $5M, up on last year" names a column of rates, in which it could not stand.
            if pick.named and pick.allowed is not None and label not in pick.allowed and not is_total(label):
                return True
        return False

    for cell, match in _figures(found, table).items():
        if (fact := match.fact) and not (fact.is_cell or fact.operands) and is_elsewhere(fact, cell):
            value = fact.figure.value
            if all(is_elsewhere(other, cell) for other in gate.amounts.in_prose if other.figure.value == value):
                fault = Notice('"{figure}" belongs to another row or column in the source', figure=match.text)
                yield cell, replace(match, fact=None, fault=fault, rival=fact)


def _aligned(gate: Gate, table: SourceTable, found: dict[Cell, list[Match]], _: str) -> Iterator[tuple[Cell, Match]]:
    """Labels in another language name nothing, but a run of cells that stand as in the source is no accident."""
    figures = _figures(found, table)
    options = {
        cell: [
            (fact, fact.place)
            for fact in ([match.fact] if match.fact else match.candidates)
            if fact.place
            and fact.figure.unit
            in (match.mention.figure.unit, fact.figure.unit if not match.mention.figure.unit else None)
        ]
        for cell, match in figures.items()
    }

    def shifts(cell: Cell, fact: Fact, place: Cell) -> set[tuple[object, ...]]:
        return {
            (fact.excerpt, "as it is", cell[1], place[1], place[0] - cell[0]),
            (fact.excerpt, "turned", cell[1], place[0], place[1] - cell[0]),
            (fact.excerpt, "along a row", cell[0], place[0], place[1] - cell[1]),
        }

    votes = Counter(
        shift for cell, own in options.items() for shift in set().union(*(shifts(cell, *one) for one in own))
    )
    for cell, match in figures.items():
        for fact, place in options[cell] if match.is_crowded and not match.rival else ():
            if any(
                votes[shift]
                >= max(_LEAST_ALIGNED, 0.6 * (len(table.header) - 1 if shift[1] == "along a row" else len(table.rows)))
                for shift in shifts(cell, fact, place)
            ):
                yield cell, Match(match.mention, fact, around=match.around)


def _signed_by_their_sum(
    gate: Gate, table: SourceTable, found: dict[Cell, list[Match]], context: str
) -> Iterator[tuple[Cell, Match]]:
    """In a bridge whose steps lead from its first row to its last, a cost rightly has a minus that its source lacks."""
    figures = _figures(found, table)
    steps = [figures[row, 1].mention.figure for row in range(len(table.rows)) if (row, 1) in figures]
    if len(steps) != len(table.rows) or len(steps) < 3 or figures[0, 1].fault or figures[len(steps) - 1, 1].fault:
        return
    if abs(math.fsum(step.value for step in steps[:-1]) - steps[-1].value) > sum(step.step for step in steps) / 2:
        return
    for row in range(1, len(steps) - 1):
        if (match := figures[row, 1]).fault:
            around = cell_surroundings(*cell_labels(table, row, 1), context)
            for sign in (0, 1, -1):
                size = replace(match.mention.figure, value=(sign or 1) * abs(steps[row].value))
                if not (own := gate.amounts.match(replace(match.mention, figure=size, sign=sign), around)).fault:
                    yield (row, 1), replace(own, mention=match.mention, is_sure=False)
                    break


def _whole_of_shares(
    _: Gate, table: SourceTable, found: dict[Cell, list[Match]], __: str
) -> Iterator[tuple[Cell, Match]]:
    figures = _figures(found, table)
    for (row, column), match in figures.items():
        figure = match.mention.figure
        if match.fault and (figure.value, figure.unit) == (100, "%") and is_total(table.rows[row][0]):
            parts = [other.mention.figure.value for (at, own), other in figures.items() if own == column and at != row]
            if abs(math.fsum(parts) - 100) <= len(parts) / 2:
                yield (row, column), Match(match.mention)
