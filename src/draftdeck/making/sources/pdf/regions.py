"""Where a page's ruled lines suggest a table."""

from bisect import bisect, bisect_left
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from draftdeck.making.sources.pdf.lines import PdfLine, by_height, has_amounts, is_number, is_sentence
from draftdeck.making.sources.pdf.page import PageContent, PdfBox, Rule, Run, around

SLACK = 4
"""Points by which the ends of lines may miss each other."""
_LONGEST_ROW_LINES = 8


class Ruling(NamedTuple):
    """Lines that belong together. `walls` are those of the verticals that stand inside the box."""

    box: PdfBox
    horizontals: list[Rule]
    walls: list[Rule]

    def walls_at(self, height: float) -> list[float]:
        return [wall.at for wall in self.walls if wall.start < height < wall.end]


def rulings(page: PageContent, pause: Callable[[], None]) -> Iterator[Ruling]:
    """Grids first, the inner before the outer. Then rules of one length below one another."""
    grids = sorted(_grids(page, pause), key=lambda grid: grid.box.width * grid.box.height)
    yield from grids
    used = {rule for grid in grids for rule in grid.horizontals}
    stacks: list[list[Rule]] = []
    for rule in page.horizontals:
        pause()
        if rule not in used and rule.end - rule.start > 40:
            if stack := next((stack for stack in stacks if _is_as_long(rule, stack[0])), None):
                stack.append(rule)
            else:
                stacks.append([rule])
    for stack in sorted(stacks, key=lambda stack: stack[0].start - stack[0].end):
        if len(stack) > 1:
            box = PdfBox(stack[0].start, stack[0].at, stack[0].end, stack[-1].at)
            yield Ruling(box, stack, [])


def ruled_regions(ruling: Ruling, runs: list[Run], pause: Callable[[], None]) -> Iterator[list[PdfLine]]:
    """The lines of each table in a ruling, with the rows that go on above and below its rules."""
    box = ruling.box
    lines = by_height(run for run in runs if box.left - SLACK < run.right and run.left < box.right + SLACK)
    edges = sorted({box.top, box.bottom, *(rule.at for rule in ruling.horizontals)})
    start = end = position = 0
    for band, group in groupby(lines, lambda line: bisect(edges, line[0].middle)):
        pause()
        inside = list(group)
        first, position = position, position + len(inside)
        if not 0 < band < len(edges):
            continue
        is_walled = any(ruling.walls_at(line[0].middle) for line in inside)
        is_far = first > 0 and not is_walled and _step(lines[first - 1], inside[0]) > 6
        is_rows = is_walled or _holds_rows(inside, box)
        if (is_far or not (is_rows or _is_label(inside, box))) and end > start:
            yield _grown(lines, start, end, box)
            start = end
        if is_rows:
            start, end = (start if end > start else first), position
    if end > start:
        yield _grown(lines, start, end, box)


def rules_among(lines: list[PdfLine], page: PageContent) -> Ruling:
    """The lines drawn between the rows and columns of some text, without those that only underline it."""
    runs = [run for line in lines for run in line]
    box = around(run.box for run in runs)
    reach = runs[0].size * 1.5
    horizontals = [
        rule
        for rule in page.horizontals
        if box.top - reach < rule.at < box.bottom + reach and rule.start < box.right and rule.end > box.left
        if not any(_underlines(rule, run) for run in runs)
    ]
    walls = [
        rule
        for rule in page.verticals
        if box.left < rule.at < box.right and min(rule.end, box.bottom) - max(rule.start, box.top) > box.height / 2
    ]
    return Ruling(box, horizontals, walls)


def _grids(page: PageContent, pause: Callable[[], None]) -> Iterator[Ruling]:
    """Lines that touch one another, where some of them part columns."""
    verticals = sorted(page.verticals)
    count = len(page.horizontals)
    leaders = list(range(count + len(verticals)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = index = leaders[leaders[index]]
        return index

    for index, rule in enumerate(page.horizontals):
        pause()
        for other in range(bisect_left(verticals, (rule.start - SLACK,)), bisect(verticals, (rule.end + SLACK,))):
            if verticals[other].start - SLACK < rule.at < verticals[other].end + SLACK:
                leaders[leader(count + other)] = leader(index)
    for _, group in groupby(sorted(range(len(leaders)), key=leader), leader):
        members = list(group)
        across = [page.horizontals[index] for index in members if index < count]
        down = [verticals[index - count] for index in members if index >= count]
        yield from _with_nested(across, down)


def _with_nested(across: list[Rule], down: list[Rule]) -> Iterator[Ruling]:
    """A table in a cell may touch the rules of that cell, but its own frame stands just inside the cell's wall."""
    for wall, inner in pairwise(down):
        if not 0 < inner.at - wall.at < 12 or wall.end - wall.start < inner.end - inner.start + 2 * SLACK:
            continue
        level = [rule for rule in down if rule.at >= inner.at and _is_as_long(rule, inner)] or [inner]
        own = [
            rule
            for rule in across
            if inner.start - 2 < rule.at < inner.end + 2 and _is_as_long(rule, Rule(0, inner.at, level[-1].at))
        ]
        if own and len(level) > 1:
            yield Ruling(PdfBox(inner.at, inner.start, level[-1].at, inner.end), own, level[1:-1])
            across, down = [rule for rule in across if rule not in own], [rule for rule in down if rule not in level]
    if across and down:
        box = around([*(PdfBox(a, at, b, at) for at, a, b in across), *(PdfBox(at, a, at, b) for at, a, b in down)])
        if walls := [rule for rule in down if box.left + 2 * SLACK < rule.at < box.right - 2 * SLACK]:
            yield Ruling(box, across, walls)


def _is_as_long(rule: Rule, other: Rule) -> bool:
    return abs(rule.start - other.start) < SLACK and abs(rule.end - other.end) < SLACK


def _underlines(rule: Rule, run: Run) -> bool:
    is_close = -0.5 < rule.at - run.baseline < run.size * 0.25
    return is_close and rule.start > run.left - 1.5 and rule.end < run.right + run.size * 0.4


def _holds_rows(band: list[PdfLine], box: PdfBox) -> bool:
    """Whether the text between two rules is cells, and not prose in one column or in several."""
    runs = [run for line in band for run in line]
    if not all(_fits(line, box) for line in band) or max(run.size for run in runs) > median(r.size for r in runs) * 1.4:
        return False
    records = sum(map(has_amounts, band))
    is_in_columns = any(sum(run.right - run.left > box.width * 0.35 for run in line) > 1 for line in band)
    if records > len(band) * (0.6 if is_in_columns else 0.3):
        return not any(len(line) == 1 and _is_prose(line[0], box) for line in band)
    # The cells of one row share no line where each is centred between the rules.
    has_columns = min(run.right for run in runs) < max(run.left for run in runs)
    first_right = min(runs, key=lambda run: run.left).right
    has_gutter = has_columns and not any(run.left < first_right and _is_prose(run, box) for run in runs)
    if len(band) > _LONGEST_ROW_LINES:
        has_cells = sum(len(line) > 1 for line in band) > len(band) * 0.6
        return has_gutter and has_cells and median(run.right - run.left for run in runs) < box.width / 4
    return has_gutter and (max(map(len, band)) > 1 or any(_step(a, b) < 0.9 for a, b in pairwise(band)))


def _is_prose(run: Run, box: PdfBox) -> bool:
    return (is_sentence(run) and run.left < box.left + box.width / 4) or run.right - run.left > box.width * 0.7


def _is_label(band: list[PdfLine], box: PdfBox) -> bool:
    """The name of a group of rows."""
    return len(band) == 1 and _fits(band[0], box) and not _is_prose(band[0][0], box)


def _fits(line: PdfLine, box: PdfBox) -> bool:
    return box.left - 2 * SLACK < line[0].left and line[-1].right < box.right + 2 * SLACK


def _step(above: PdfLine, below: PdfLine) -> float:
    """In ems."""
    return (below[0].baseline - above[0].baseline) / max(above[0].size, below[0].size)


def _grown(lines: list[PdfLine], start: int, end: int, box: PdfBox) -> list[PdfLine]:
    """A table that is ruled only between its rows, or only around its header, has more rows outside its rules."""
    inside = lines[start:end]
    return [*rows_above(lines[:start], inside, box), *inside, *_below(lines[end:], inside, box)]


def rows_above(lines: list[PdfLine], inside: list[PdfLine], box: PdfBox) -> list[PdfLine]:
    """The last of the lines, as far as they are the top of the table that has the lines `inside`."""
    width, first_column, reach = _shape(inside)
    is_text = not any(map(has_amounts, inside))
    top = next((line for line in inside if len(line) > 1), inside[0])
    is_headless = any(map(is_number, top[1:]))
    start = len(lines)
    for index in reversed(range(len(lines))):
        line = lines[index]
        step = _step(line, lines[index + 1] if index + 1 < len(lines) else inside[0])
        is_upper = not has_amounts(line) and line[0].left > first_column
        if len(line) > 1:
            is_full = len(line) >= width - 1 or not (is_text or has_amounts(line))
            if not (_fits(line, box) and step < reach and (is_upper or (is_full and (is_text or is_headless)))):
                break
            start = index
        elif not _is_label([line], box) or step > 2.7 or index < start - 1:
            break
        elif step < 0.9 or (is_upper and (is_headless or start < len(lines))):
            start = index
    return lines[start:]


def _below(lines: list[PdfLine], inside: list[PdfLine], box: PdfBox) -> list[PdfLine]:
    width, first_column, reach = _shape(inside)
    is_text = not any(map(has_amounts, inside))
    end = 0
    for index, line in enumerate(lines):
        step = _step(lines[index - 1] if index else inside[-1], line)
        # A header that has only rules around it may stand well above its rows.
        is_near = step < (4.5 if is_text and not end and has_amounts(line) else reach)
        is_row = is_near and len(line) > 1 and (has_amounts(line) or (is_text and len(line) == width))
        is_wrapped = 0 < end == index and step < (1.45 if line[0].left > first_column else 0.9)
        is_wrapped |= (
            end == index
            and not is_text
            and len(line) < width
            and step < 1.45
            and _is_tighter(step, lines[:index], inside)
        )
        if _fits(line, box) and (is_row or is_wrapped):
            end = index + 1
        elif index > end or len(line) > 1 or not _is_label([line], box) or step > 3:
            break
    return lines[:end]


def _is_tighter(step: float, below: list[PdfLine], inside: list[PdfLine]) -> bool:
    """Whether a line under the rows that are below the rules is closer than those are to one another."""
    records = [line for line in [*inside, *below] if has_amounts(line)]
    return bool(below) and len(records) > 1 and step < min(_step(a, b) for a, b in pairwise(records)) * 0.92


def _shape(lines: list[PdfLine]) -> tuple[int, float, float]:
    """The most cells on a line, where the first of them end, and how many ems away one more row may stand."""
    width = max(map(len, lines))
    pitch = max((_step(above, below) for above, below in pairwise(lines)), default=3)
    return width, min(line[0].right for line in lines if len(line) == width), min(4.5, max(2.2, pitch * 1.3))
