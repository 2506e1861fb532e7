"""The ever wider parts of a table in which a typed figure is looked for."""

from collections.abc import Iterator

from draftdeck.making.facts.grids import Field, Grid, Naming
from draftdeck.making.facts.matches import Surroundings


def fields_of(grid: Grid, around: Surroundings) -> Iterator[tuple[int, Field]]:
    """Yields ever wider fields, each with the number of the table's two sides that labels narrow."""
    own, wider = grid.naming(around.own), grid.naming(around.own | around.wider.undated | around.slide)
    if around.wider.periods and not around.own.periods:
        dated = grid.naming(around.own | around.wider)
        if dated.likely != wider.likely:
            yield _sides(own, dated), _common(own.likely, dated.likely)
    likely = _common(own.likely, wider.likely)
    if likely.rows is None and grid.totals:  # What names no row speaks of them all.
        yield _sides(own, wider) + 1, Field(grid.totals, likely.columns)
    yield _sides(own, wider), likely
    yield _sides(own), own.likely
    yield _sides(own, is_whole=True), own.allowed


def _common(first: Field, second: Field) -> Field:
    rows = [field.rows for field in (first, second) if field.rows is not None]
    columns = tuple(column for column in first.columns if column in second.columns)
    return Field(frozenset.intersection(*rows) if rows else None, columns)


def _sides(*namings: Naming, is_whole: bool = False) -> int:
    def is_narrowed(naming: Naming, side: slice) -> bool:
        return any(pick.named or (pick.allowed if is_whole else pick.likely) for pick in naming.picks[side])

    return sum(any(is_narrowed(naming, side) for naming in namings) for side in (slice(-1), slice(-1, None)))
