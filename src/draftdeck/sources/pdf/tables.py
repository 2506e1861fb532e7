"""Tables on a page: those between ruled lines, and those that only line up."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from draftdeck.sources.pdf.page import Page, Rule, Run
from draftdeck.sources.prose import join_lines, starts_block, tidy
from draftdeck.sources.tables.cells import Grid, is_figure, repeated_below

type Line = list[Run]

_LONGEST_CELL = 400
_AXIS = re.compile(r"(?:[-\d.,]{1,12}%? ){3}")
_SLACK = 4
"""Points by which the ends of lines may miss each other."""


class Table(NamedTuple):
    """Cells, and the runs that went into them."""

    grid: Grid
    runs: list[Run]


def read_page(page: Page, tick: Callable[[], None]) -> list[Table | Run]:
    """The page's tables, and its other lines as one run each, in reading order."""
    tables = [table for rules in _stacks(page) for table in _ruled(rules, page, tick)]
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


def _stacks(page: Page) -> list[list[Rule]]:
    """Rules of one length below one another, with the shorter ones that merged cells leave inside their frame."""
    stacks: list[list[Rule]] = []

    def belongs(rule: Rule, top: Rule) -> bool:
        if rule.start < top.start - _SLACK or rule.end > top.end + _SLACK:
            return False
        is_as_long = rule.start < top.start + _SLACK and rule.end > top.end - _SLACK
        return is_as_long or any(
            wall.start < top.at + _SLACK and wall.end > rule.at + _SLACK for wall in page.verticals
        )

    for rule in page.horizontals:
        if stack := next((stack for stack in reversed(stacks[-20:]) if belongs(rule, stack[0])), None):
            stack.append(rule)
        else:
            stacks.append([rule])
    return [stack for stack in stacks if len(stack) > 1]


def _ruled(rules: list[Rule], page: Page, tick: Callable[[], None]) -> Iterator[Table]:
    left, right = rules[0].start - _SLACK, rules[0].end + _SLACK
    edges = sorted({rule.at for rule in rules})
    # A table that is ruled only between its rows has one more row on each side.
    height = min(30, *(b - a for a, b in pairwise([*edges, edges[-1] + 30])))
    edges = [edges[0] - height, *edges, edges[-1] + height]
    bands: list[list[Run]] = [[] for _ in range(len(edges) + 1)]
    for run in page.runs:
        if left < run.right and run.left < right:
            bands[bisect(edges, run.middle)].append(run)

    def walls(band: int) -> list[float]:
        middle = (edges[band - 1] + edges[band]) / 2
        return [rule.at for rule in page.verticals if rule.start < middle < rule.end and left < rule.at < right]

    def kind(band: int) -> str:
        tick()
        if walls(band):
            return "boxed"
        cells = _cells(bands[band])
        fits = all(left < cell.left and cell.right < right and len(cell.text) < _LONGEST_CELL for cell in cells)
        return "open" if len(cells) > 1 and fits else ""

    for is_table, group in groupby(range(1, len(edges)), kind):
        numbers = list(group)
        if not is_table or len(numbers) < 2:
            continue
        inner = sorted({at for band in numbers for at in walls(band) if left + 2 * _SLACK < at < right - 2 * _SLACK})
        rows = [(band, row) for band in numbers for row in _split_band(bands[band])]
        borders = inner or _borders([_cells(row) for _, row in rows])
        grid = [_row(row, borders, walls(band) if inner else borders) for band, row in rows]
        if inner and len(rows) == len(dict(rows)):
            tops = [[rule for rule in rules if rule.at == edges[band - 1]] for band, _ in rows]
            _merge_down(grid, tops, [(a + b) / 2 for a, b in pairwise([left, *inner, right])])
        if _is_table(grid):
            yield Table(grid, [run for _, row in rows for run in row])


def _is_table(grid: Grid) -> bool:
    """The grid lines and labels of a drawn chart look like one too, but have no names or a whole axis in one cell."""
    labels = [*grid[0], *(row[0] for row in grid)] if grid else []
    is_named = any(char.isalpha() for label in labels for char in label)
    has_axis = any(_AXIS.match(cell) for row in grid for cell in row)
    return is_named and not has_axis and sum(sum(map(bool, row)) > 1 for row in grid) > 1


def _split_band(band: list[Run]) -> list[list[Run]]:
    """Tables with few rules have many rows between two of them, which shows in lines that each hold a figure."""
    lines = _lines(sorted(band, key=lambda run: (round(run.baseline / 3), run.left)))
    starts = [at for at, line in enumerate(lines) if _has_figures(line)]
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
        has_figures = any(map(_has_figures, cells))
        borders = _borders(cells)
        grid = [_row(row, borders, borders) for row in rows]
        if _is_table(grid) and (has_figures or sum(len(row) > 2 for row in cells) > max(2, len(rows) / 2)):
            yield Table(grid, [run for row in rows for run in row])
        else:
            end = max(end, start + 1)
            yield from (_as_one(line, " ") for line in lines[start:end])
        start = end


def _aligned_rows(lines: list[Line], start: int) -> tuple[list[list[Run]], int]:
    """The rows that follow one another from a line on, and the index of the line after them."""
    rows: list[list[Run]] = []
    end = start
    label: list[Run] = []
    for index in range(start, len(lines)):
        line = lines[index]
        first = line[0]
        is_bulleted = len(line) == 2 and len(first.text) < 5 and starts_block(f"{tidy(first.text)} {line[1].text}")
        is_bulleted &= not _has_figures(line)
        row = label or (rows[-1] if rows else line)
        drop = (first.baseline - max(run.baseline for run in row)) / first.size
        if is_bulleted or not -6 < drop < 4.2 or abs(first.size - row[0].size) > 2:
            break
        if rows and first.left > row[0].right and drop < 2.7 and (drop < 0.6 or not _has_figures(line)):
            # Further cells of this row, or a further line of one of them.
            rows += [label] * bool(label)
            rows[-1] += line
        elif len(line) > 1 and (drop > 0 or not rows):
            rows += [label + line] if first.text[0].islower() or not label else [label, list(line)]
        elif rows and drop > 0 and len(label) < 3 and first.right < rows[-1][-1].left and first.size <= row[0].size:
            # A wrapped label, or the name of a group of rows, if more of the table follows.
            label += line
            continue
        else:
            break
        label, end = [], index + 1
    return rows, end


def _has_figures(line: Line) -> bool:
    return len(line) > 1 and any(is_figure(tidy(run.text)) for run in line[1:])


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
