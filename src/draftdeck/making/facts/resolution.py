"""Finds an address again, in the same files or in next month's."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from draftdeck.making.facts.addresses import Address, Calculated, CellAddress, Constant, PassageAddress, read_address
from draftdeck.making.facts.calculations import CalculationError, calculate, constant
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.gate import Gate
from draftdeck.making.facts.grids import Grid
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.labels import label_key, read_label
from draftdeck.making.facts.result_grids import ResultGrid
from draftdeck.making.facts.tables import QueryError
from draftdeck.text.dated import relation


def resolve(address: Address, index: Index, within: str = "") -> Fact | None:
    """Returns None unless just one figure stands at the address. It is never a guess, and never a zero.

    `within` is the id of the passage to take, where several have the same sentence.
    """
    found: list[Fact] = []
    with suppress(CalculationError, QueryError):
        match address:
            case Constant():
                found = [constant(address.number)]
            case Calculated():
                operands = [fact for one in address.operands if (fact := resolve(one, index, within))]
                found = [calculate(address.name, operands)] if len(operands) == len(address.operands) else []
            case PassageAddress():
                found = _in_passages(address, index)
                found = [fact for fact in found if fact.excerpt == within] or found
            case CellAddress():
                found = _cells(address, index)
    return found[0] if len(found) == 1 else None


def _in_passages(address: PassageAddress, index: Index) -> list[Fact]:
    return [fact for one in index.excerpts.values() for fact in one.stated.facts if fact.address == address]


def _cells(address: CellAddress, index: Index) -> list[Fact]:
    if address.query:
        answer = index.rerun(address.query).stated.grid
        return [fact] if isinstance(answer, ResultGrid) and (fact := answer.at(address)) else []
    grids = [grid for excerpt in index.whole_tables if (grid := excerpt.stated.grid)]
    found = [(grid, fact) for grid in grids for fact in _in_grid(address, grid)]
    # A sheet may have been renamed for its month, so its name only decides among several.
    for is_alike in (_is_the_same, _has_the_same_words):
        if alike := [
            fact
            for grid, fact in found
            if len(grid.name) == len(address.table) and all(map(is_alike, grid.name, address.table))
        ]:
            return alike
    return [fact for _, fact in found]


def _in_grid(address: CellAddress, grid: Grid) -> Iterator[Fact]:
    header, chosen = grid.table.header, dict[int, frozenset[str]]()
    for name, label in address.row:
        column = next(
            (at for at in grid.axes if at not in chosen and _is_the_same(header[at] if at >= 0 else "", name)), None
        )
        if column is None:
            return
        labels = grid.axes[column].labels
        is_there = not label or label in labels
        chosen[column] = frozenset([label] if is_there else (one for one in labels if _is_the_same(one, label)))
    rows = grid.rows_with([chosen.get(column) for column in grid.axes])
    columns = [at for at, name in enumerate(header) if name == address.column]
    for column in columns or [at for at, name in enumerate(header) if _is_the_same(name, address.column)]:
        for row in sorted(range(len(grid.table.values)) if rows is None else rows)[:2]:
            if fact := grid.fact(row, column):
                yield fact


def _is_the_same(label: str, other: str) -> bool:
    if label_key(label) == label_key(other):
        return True
    (words, period), (other_words, other_period) = read_label(label), read_label(other)
    return bool(period and other_period and words == other_words and relation(period, other_period) == "same")


def _has_the_same_words(label: str, other: str) -> bool:
    return read_label(label)[0] == read_label(other)[0]


def leads_of(links: Iterable[object], index: Index, found: Iterable[Fact] = ()) -> Gate:
    """Returns what a deck's links give in these sources: each one's fact, and the whole answer to each query."""
    addresses = [address for link in links if (address := read_address(link))]
    answers = []
    for query in {repr(query): query for address in addresses for query in _queries(address)}.values():
        with suppress(QueryError):
            answers.append(index.rerun(query).stated)
    facts = [fact for address in addresses if not isinstance(address, Constant) for fact in _readings(address, index)]
    return Gate(answers, [*facts, *found])


def _readings(address: Address, index: Index) -> Iterator[Fact]:
    """A report may give each of its segments the same sentence. Only their headings then tell them apart."""
    if fact := resolve(address, index):
        yield fact
        return
    sentences = [_in_passages(one, index) for one in _leaves(address) if isinstance(one, PassageAddress)]
    for name in dict.fromkeys(one.excerpt for own in sentences if len(own) > 1 for one in own):
        if fact := resolve(address, index, name):
            yield replace(fact, heading=" ".join(index.excerpts[name].part.place.headings[-1:]))


def _queries(address: Address) -> Iterator[dict[str, Any]]:
    return (one.query for one in _leaves(address) if isinstance(one, CellAddress) and one.query)


def _leaves(address: Address) -> Iterator[Address]:
    if isinstance(address, Calculated):
        yield from (leaf for operand in address.operands for leaf in _leaves(operand))
    else:
        yield address
