"""Tables on a page: those between ruled lines, and those that only line up."""

from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from draftdeck.sources.pdf.page import Page, Rule, Run
from draftdeck.sources.prose import join_lines, starts_block, tidy
from draftdeck.sources.tables.cells import Grid, is_figure, repeated_below

type Line = list[Run]

_LONGEST_CELL = 400


class Table(NamedTuple):
    """Cells, and the runs that went into them."""

    grid: Grid
    runs: list[Run]


def read_page(page: Page, tick: Callable[[], None]) -> list[Table | Run]:
    """The page's tables, and its other lines as one run each, in reading order."""
    tables = [table for rules in _stacks(page.horizontals) for table in _ruled(rules, page, tick)]
    owners = {run: index for index, table in reversed(list(enumerate(tables))) for run in table.runs}
    items: list[Table | Run] = []
    placed = set()
    for owner, runs in groupby(page.runs, owners.get):
        if owner is None:
            items += _unruled(_lines(list(runs)), tick)
        elif owner not in placed:
            items.append(tables[owner])
            placed.add(owner)
    return items


def _lines(runs: list[Run]) -> list[Line]:
    lines: list[Line] = []
    for run in runs:
        last = lines[-1][-1] if lines else None
        if last and abs(run.baseline - last.baseline) < max(run.size, last.size) * 0.6 and run.left > last.left:
            lines[-1].append(run)
        else:
            lines.append([run])
    return lines


def _stacks(horizontals: list[Rule]) -> list[list[Rule]]:
    """Rules below one another that share their right or their left end. A merged cell shortens the other."""
    stacks: list[list[Rule]] = []
    for rule in horizontals:
        if rule.end - rule.start > 30:
            below = (
                s for s in reversed(stacks[-20:]) if min(abs(s[0].end - rule.end), abs(s[0].start - rule.start)) < 4
            )
            stack = next((s for s in below if rule.start > s[0].start - 4 and rule.end < s[0].end + 4), None)
            stacks += [] if stack else [stack := []]
            stack.append(rule)
    return stacks


def _ruled(rules: list[Rule], page: Page, tick: Callable[[], None]) -> Iterator[Table]:
    left, right = rules[0].start, rules[0].end
    edges = sorted({rule.at for rule in rules})
    bands: list[list[Run]] = [[] for _ in range(len(edges) + 1)]
    for run in page.runs if len(edges) > 1 else ():
        if left - 4 <= run.left and run.right <= right + 4:
            bands[bisect(edges, run.middle)].append(run)

    def walls(band: int) -> list[float]:
        middle = (edges[band - 1] + edges[band]) / 2
        return [rule.at for rule in page.verticals if rule.start < middle < rule.end and left - 4 < rule.at < right + 4]

    def is_row(band: int) -> bool:
        tick()
        cells = _cells(bands[band])
        return bool(walls(band)) or (len(cells) > 1 and all(len(cell.text) < _LONGEST_CELL for cell in cells))

    for is_table, group in groupby(range(1, len(edges)), is_row):
        numbers = list(group)
        if not is_table or len(numbers) < 2:
            continue
        inner = sorted({wall for band in numbers for wall in walls(band) if left + 4 < wall < right - 4})
        rows = [(band, row) for band in numbers for row in _split_band(bands[band])]
        borders = inner or _borders([_cells(row) for _, row in rows])
        grid = [_row(row, borders, walls(band) if inner else borders) for band, row in rows]
        if inner:
            tops = [[rule for rule in rules if rule.at == edges[band - 1]] for band, _ in rows]
            _merge_down(grid, tops, [(a + b) / 2 for a, b in pairwise([left, *inner, right])])
        if sum(sum(map(bool, row)) > 1 for row in grid) > 1:
            yield Table(grid, [run for _, row in rows for run in row])


def _split_band(band: list[Run]) -> list[list[Run]]:
    """Tables with few rules have many rows between two of them, which shows in lines that each hold a figure."""
    lines = _lines(sorted(band, key=lambda run: (round(run.baseline / 3), run.left)))
    starts = [
        at for at, line in enumerate(lines) if len(line) > 1 and any(is_figure(tidy(run.text)) for run in line[1:])
    ]
    if len(starts) < 2:
        return [band] if band else []
    return [[run for line in lines[a:b] for run in line] for a, b in pairwise([0, *starts[1:], len(lines)])]


def _merge_down(grid: Grid, tops: list[list[Rule]], centres: list[float]) -> None:
    """Where no rule runs between two rows of a column, they are one cell."""
    for column, centre in enumerate(centres):
        starts = [row for row, rules in enumerate(tops) if any(rule.start < centre < rule.end for rule in rules)]
        for first, end in pairwise([*starts, len(grid)]):
            text = join_lines([row[column] for row in grid[first:end]])
            for row in range(first, end):
                grid[row][column] = text if row == first else repeated_below(text, column)


def _unruled(lines: list[Line], tick: Callable[[], None]) -> Iterator[Table | Run]:
    start = 0
    while start < len(lines):
        tick()
        rows, end = _aligned_rows(lines, start)
        cells = [_cells(row) for row in rows]
        has_figures = any(is_figure(tidy(cell.text)) for row in cells for cell in row[1:])
        if len(rows) > 2 - has_figures and (has_figures or sum(len(row) > 2 for row in cells) * 2 > len(rows)):
            borders = _borders(cells)
            yield Table([_row(row, borders, borders) for row in rows], [run for row in rows for run in row])
        else:
            end = max(end, start + 1)
            yield from (_as_one(line, " ") for line in lines[start:end])
        start = end


def _aligned_rows(lines: list[Line], start: int) -> tuple[list[list[Run]], int]:
    """The rows that follow one another from a line on, and the index of the line after them."""
    rows: list[list[Run]] = []
    bottom = 0.0
    for index in range(start, len(lines)):
        line = lines[index]
        first = line[0]
        is_bulleted = len(line) == 2 and len(first.text) < 5 and starts_block(f"{tidy(first.text)} {line[1].text}")
        drop = first.baseline - bottom
        if rows and first.left > min(run.right for run in rows[-1]) and -6 * first.size < drop < first.size * 1.5:
            is_new_row = drop > first.size * 0.6 and len(line) > 1 and any(is_figure(tidy(run.text)) for run in line)
            # Otherwise it is a further line of a cell.
            rows += [[]] * is_new_row
            rows[-1] = rows[-1] + line
        elif len(line) > 1 and not is_bulleted and (not rows or 0 < drop < first.size * 3.5):
            rows.append(list(line))
        else:
            return rows, index
        bottom = max(run.baseline for run in rows[-1])
    return rows, len(lines)


def _cells(runs: list[Run]) -> list[Run]:
    """Runs that stand above one another, joined."""
    stacks: list[list[Run]] = []
    reach = 0.0
    for run in sorted(runs, key=lambda run: run.left):
        if not stacks or run.left > reach:
            stacks.append([])
        reach = max(reach, run.right) if stacks[-1] else run.right
        stacks[-1].append(run)
    return [_as_one(stack, "") for stack in stacks]


def _as_one(runs: list[Run], separator: str) -> Run:
    longest = max(runs, key=lambda run: len(run.text))
    text = separator.join(run.text for run in runs)
    return longest._replace(text=text, left=min(run.left for run in runs), right=max(run.right for run in runs))


def _borders(rows: list[list[Run]]) -> list[float]:
    """Between the columns of the fullest rows."""
    count = max(map(len, rows), default=0)
    columns = list(zip(*(row for row in rows if len(row) == count), strict=True))
    return sorted((max(run.right for run in a) + min(run.left for run in b)) / 2 for a, b in pairwise(columns))


def _row(runs: list[Run], borders: list[float], present: list[float]) -> list[str]:
    """A cell merged across borders that are not `present` in this row goes into its first column."""
    cells: list[list[str]] = [[] for _ in range(len(borders) + 1)]
    for run in sorted(runs, key=lambda run: (round(run.baseline / 3), run.left)):
        column = bisect(borders, (run.left + run.right) / 2)
        while column and borders[column - 1] not in present:
            column -= 1
        cells[column].append(run.text)
    return [join_lines(cell) for cell in cells]
