"""Cuts a grid apart where tables stand beside one another."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from draftdeck.making.sources.tables.cells import COVERED, Grid, is_figure, is_value
from draftdeck.making.sources.tables.header import is_data
from draftdeck.making.sources.tables.rows import figure_columns, filled, is_blank

_SAMPLE = 30
_MOST_PIECES = 50
_CODE_HEADING = re.compile(r"(?:(?<![a-z])(?:no|id|code|number)\.?|番号|コード|#)$", re.IGNORECASE)


def regions(grid: Grid, pause: Callable[[], None]) -> Iterator[Grid]:
    """Parts of a tidied grid, in reading order, in each of which tables stand only below one another."""
    for piece in side_by_side(grid, pause):
        region: Grid = []
        for blank, group in groupby(piece, is_blank):
            pause()
            band = list(group)
            first, *others = [band] if blank or len(band) == len(piece) else side_by_side(band, pause)
            region += first
            if others:
                yield from [region, *others]
                region = []
        if region:
            yield region


def side_by_side(grid: Grid, pause: Callable[[], None]) -> list[Grid]:
    """The grid cut at each empty column that has a table of its own on both sides, and is not only a spacer."""
    spans = _spans(grid, pause)
    if not 1 < len(spans) <= _MOST_PIECES or sum(map(any, grid)) < 2:
        return [grid]
    cuts = [spans[0]]
    for span in spans[1:]:
        pause()
        if _stands_apart(_columns(grid, cuts[-1]), _columns(grid, span)):
            cuts.append(span)
        else:
            cuts[-1] = slice(cuts[-1].start, span.stop)
    # The first piece keeps its place, since a table above may run on into it.
    return [grid] if len(cuts) == 1 else [_columns(grid, cut) for cut in (slice(cuts[0].stop), *cuts[1:])]


def _spans(grid: Grid, pause: Callable[[], None]) -> list[slice]:
    """The runs of columns in use. A merged title, alone in its row, holds no columns together."""
    used: set[int] = set()
    width = max(map(len, grid), default=0)
    for row in grid:
        if len(used) == width:
            break
        pause()
        columns = filled(row)
        used.update(columns, [at for at, cell in enumerate(row) if cell is COVERED] if len(columns) > 1 else ())
    runs = ([column for _, column in run] for _, run in groupby(enumerate(sorted(used)), lambda at: at[1] - at[0]))
    return [slice(run[0], run[-1] + 1) for run in runs]


def _columns(grid: Grid, span: slice) -> Grid:
    return [row[span] for row in grid]


def _stands_apart(left: Grid, right: Grid) -> bool:
    left_rows, right_rows = ([at for at, row in enumerate(piece) if len(filled(row)) > 1] for piece in (left, right))
    if len(left_rows) < 2:
        return False
    if len(right_rows) < 2:
        return _is_margin_note(left, left_rows, right)
    top, *body = (right[at] for at in right_rows[:_SAMPLE])
    if len(right_rows) * 2 < right_rows[-1] - right_rows[0] or len(left_rows) * 3 < left_rows[-1] - left_rows[0]:
        return False
    if left_rows == right_rows and _is_one_table([left[at] for at in left_rows[:_SAMPLE]], [top, *body]):
        return False
    has_labels = 0 not in figure_columns(body) and sum(bool(row[0]) for row in body) * 2 > len(body)
    starts_beside_values = any(map(is_value, left[right_rows[0]][1:])) and not any(map(is_value, top))
    is_longer = right_rows[-1] > left_rows[-1]
    return has_labels or starts_beside_values or is_longer or (bool(top[0]) and top[0] == left[left_rows[0]][0])


def _is_one_table(left: Grid, right: Grid) -> bool:
    """Of rows that are level with one another: whether the column between them is only a field that is never used."""
    if is_data(right[0], right[1:]):
        is_pairs = all(len(side[0]) == 2 and figure_columns(side) == [1] for side in (left, right))
        return len(left) > 2 and not is_pairs and bool(is_data(left[0], left[1:]) or not figure_columns(left))
    # The figures on the left, if there are any, only number the records.
    has_amounts = any(not _CODE_HEADING.search(left[0][column]) for column in figure_columns(left[1:]))
    return not has_amounts and bool(figure_columns(right[1:])) and left[0][0] != right[0][0]


def _is_margin_note(left: Grid, left_rows: list[int], right: Grid) -> bool:
    """Words beside a table that are no column of it, having no heading in its header."""
    cells = [cell for row in right for cell in row if cell]
    is_headed = any(any(row) for row in right[: left_rows[0] + 1])
    has_values = any(is_value(cell) for at in left_rows[:_SAMPLE] for cell in left[at])
    return has_values and not is_headed and not any(map(is_figure, cells[:_SAMPLE])) and len(cells) * 2 < len(left_rows)
