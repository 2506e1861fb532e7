"""A table whose labels are crossed, as regions are with months, seen along one of them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from draftdeck.making.facts.tables.columns import Column
from draftdeck.making.facts.tables.nesting import Figures

_MOST_KEYS = 10
_LEAST_DENSITY = 0.15
_MOST_COLUMNS = 48


@dataclass(frozen=True)
class Pivot:
    """An item is one value of the dimension, and a slice one value of all the others."""

    examples: list[int]
    """A row of each item."""
    slices: list[dict[int, int]]
    """For each slice, its items' rows."""
    figures: list[Figures]
    """Of the fullest slices, side by side."""


def dimensions(keys: Sequence[Column], rows: Sequence[int], pause: Callable[[], None]) -> list[list[Column]]:
    """Returns the keys in groups that vary apart from each other, or nothing if they are not crossed."""
    cells = {one: [one.cells[row] for row in rows] for one in keys[:_MOST_KEYS]}
    sizes = {one: size for one, own in cells.items() if 1 < (size := len(set(own))) <= 0.9 * len(rows)}
    if len(sizes) < 2 or len(set(zip(*map(cells.__getitem__, sizes), strict=True))) < len(rows):
        return []
    groups = {one: [one] for one in sizes}
    for one, other in combinations(sizes, 2):
        pause()
        pairs = len(set(zip(cells[one], cells[other], strict=True)))
        is_crossed = pairs >= max(1.5 * max(sizes[one], sizes[other]), _LEAST_DENSITY * sizes[one] * sizes[other])
        if not is_crossed and groups[one] is not groups[other]:
            merged = sorted([*groups[one], *groups[other]], key=lambda column: column.index)
            groups |= dict.fromkeys(merged, merged)
    found = [own for one, own in groups.items() if own[0] is one]
    return found if len(found) > 1 else []


def pivoted(own: Sequence[Column], others: Sequence[Column], rows: Sequence[int], figures: Sequence[Figures]) -> Pivot:
    names, places = (list(zip(*(one.cells for one in columns), strict=True)) for columns in (own, others))
    by_place = defaultdict[tuple[str, ...], list[int]](list)
    for row in rows:
        by_place[places[row]].append(row)
    fullest = sorted(by_place.values(), key=len, reverse=True)
    # The fullest slice gives the items their order, in which a subtotal stands beside its parts.
    examples = {names[row]: row for row in (*fullest[0], *rows)}
    items = {name: item for item, name in enumerate(examples)}
    slices = [{items[names[row]]: row for row in own_rows} for own_rows in fullest]
    wanted = max(2, _MOST_COLUMNS // len(figures))
    whole = [one for one in slices if len(one) == len(items)]
    chosen = whole[:: len(whole) // wanted + 1] if len(whole) > 1 else slices[:wanted]
    columns = [
        Figures([values[rows_of[item]] if item in rows_of else None for item in range(len(items))], step)
        for rows_of in chosen
        for values, step in figures
    ]
    return Pivot(list(examples.values()), slices, columns)
