"""Finds the master sheet in which the codes of another table are listed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from draftdeck.making.facts.tables.columns import GAP, Column
from draftdeck.making.facts.tables.description import Role
from draftdeck.making.facts.tables.layout import Layout
from draftdeck.text import folded

_LEAST_LISTED = 0.7
_LEAST_ALIKE = 3
_MOST_CODES = 50_000


@dataclass(frozen=True)
class Master:
    layout: Layout
    key: Column

    @cached_property
    def rows(self) -> dict[str, int]:
        return {folded(cell): row for row, cell in enumerate(self.key.cells) if cell}


def masters_among(layouts: Sequence[Layout]) -> list[Master]:
    """A master sheet has each of its codes once, in one of its first columns, and says something of it in words."""
    found = []
    for layout in layouts:
        columns = [one.column for one in layout.fields.values() if not one.periods]
        # A table of many figures by region says nothing of other tables' regions.
        is_a_list = sum(one.role == "measure" for one in columns) <= len(columns) / 2 == len(layout.fields) / 2
        for key in columns[:2] if is_a_list else ():
            if key.role == "period" or key.step != 1 or not 1 < len(key.cells) <= _MOST_CODES:
                continue
            is_unique = len(key.distinct) + max(0, key.cells.count("") - 1) == len(key.cells)
            if is_unique and any(one.role == "label" and one is not key for one in columns):
                found.append(Master(layout, key))
    return found


def keys_of(layout: Layout, masters: Sequence[Master], given: Mapping[str, Role]) -> dict[str, Master]:
    found: dict[str, Master] = {}
    for master in masters:
        adds = [
            one for one in master.layout.fields.values() if one.column.role == "label" and one.column is not master.key
        ]
        if master.layout is layout or len(master.key.cells) > 50 * len(layout.source.rows):
            continue
        if all(one.name in layout.fields for one in adds):
            continue
        for name, one in layout.fields.items():
            role = given.get(name)
            if name in found or one.periods or (role and role.kind != "key"):
                continue
            if role and folded(role.of) != folded(master.key.name):
                continue
            if _is_listed(one.column, master, is_named=bool(role) or folded(name) == folded(master.key.name)):
                found[name] = master
    return found


def _is_listed(column: Column, master: Master, *, is_named: bool) -> bool:
    """Numbers agree by chance, so they need the same header too."""
    if column.role == "period" or (column.role == "measure" and not (is_named and master.key.index == 0)):
        return False
    repeats = len(column.distinct) < len(column.cells)
    if not repeats and (not is_named or len(column.cells) < len(master.key.cells) / 2):
        return False
    sample = [folded(cell) for cell in list(column.distinct)[:200] if not GAP.fullmatch(cell)]
    if not is_named and (len(sample) < _LEAST_ALIKE or all(cell.isdigit() and len(cell) < 4 for cell in sample)):
        return False
    rows = master.rows
    return bool(sample) and sum(cell in rows for cell in sample) >= _LEAST_LISTED * len(sample)
