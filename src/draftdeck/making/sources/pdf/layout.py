"""A page as its tables and its other lines, in the order of reading."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, pairwise

from draftdeck.making.sources.pdf.alignment import aligned_end, in_rows
from draftdeck.making.sources.pdf.lines import PdfLine, as_one, by_height, cell_text, has_amounts, is_amount, is_unit
from draftdeck.making.sources.pdf.page import PageContent, PdfBox, Run, around
from draftdeck.making.sources.pdf.regions import rows_above, ruled_regions, rules_among, rulings
from draftdeck.making.sources.pdf.tables import PdfTable, read_tables
from draftdeck.making.sources.pdf.vertical_order import right_to_left

type TableOrRun = PdfTable | Run
type _Placed = tuple[int, TableOrRun, PdfBox]
"""With its place in the order of drawing, and on the displayed page."""

_BLOCK_GAP_POINTS = 60


def read_page(page: PageContent, open_columns: int, pause: Callable[[], None]) -> list[TableOrRun]:
    """Each direction of writing is read on the page turned its way, the commonest first.

    `open_columns` are those of a table that ended the page before, of which one last row may follow.
    """
    letters: Counter[int] = Counter()
    for run in page.runs:
        letters[run.turns] += len(run.text)
    # A shadow repeats its text at the same place.
    page = page._replace(runs=right_to_left(list(dict.fromkeys(page.runs)), pause))
    free = dict(enumerate(page.runs))
    placed: list[_Placed] = []
    for read in (_ruled, partial(_unruled, open_columns)):
        for turns, _ in letters.most_common():
            turned = page._replace(runs=list(free.values())).turned(turns)
            numbers = {run: number for number, run in zip(free, turned.runs, strict=True)}
            for item, runs in read(turned, pause):
                box = around(page.box_of(page.runs[numbers[run]]) for run in runs)
                item = item._replace(turns=turns) if isinstance(item, Run) else item
                placed.append((min(numbers[run] for run in runs), item, box))
                for run in runs:
                    free.pop(numbers[run], None)
    placed.sort(key=lambda each: each[0])
    is_upright = max(letters, key=letters.__getitem__, default=0) == 0
    return _from_the_top(placed, pause) if is_upright else [item for _, item, _ in placed]


def _ruled(page: PageContent, pause: Callable[[], None]) -> Iterator[tuple[TableOrRun, list[Run]]]:
    originals = _stand_ins(page)
    for ruling in rulings(page, pause):
        for lines in ruled_regions(ruling, list(originals), pause):
            upright = sum(not originals[run][0].turns for line in lines for run in line if run in originals)
            if upright * 2 < sum(map(len, lines)) or any(run not in originals for line in lines for run in line):
                continue
            for table in read_tables(lines, ruling if ruling.walls else rules_among(lines, page), pause):
                yield table, [original for line in table.lines for run in line for original in originals.pop(run)]


def _unruled(open_columns: int, page: PageContent, pause: Callable[[], None]) -> Iterator[tuple[TableOrRun, list[Run]]]:
    originals = _stand_ins(page)
    lines = in_rows(list(originals))
    start = 0
    while start < len(lines):
        pause()
        end = aligned_end(lines, start)
        runs = [run for line in lines[start:end] for run in line if run in originals]
        if end - start > 1 and sum(not originals[run][0].turns for run in runs) * 2 > len(runs):
            for table in _aligned(_with_strays(runs, list(originals)), page, pause):
                yield table, [original for line in table.lines for run in line for original in originals.pop(run)]
        start = max(end, start + 1)
    for line in lines:
        if left := [run for run in line if run in originals and not originals[run][0].turns]:
            yield from _loose(left, open_columns if line is lines[0] else 0)


def _with_strays(runs: list[Run], free: list[Run]) -> list[PdfLine]:
    """Spreadsheets draw some cells, and often the header, apart from the rest of their table."""
    lines = by_height(runs)
    if sum(map(has_amounts, lines)) < 2:
        return lines
    box = around(run.box for run in runs)
    lines = by_height(run for run in free if box.holds(run.centre, run.middle))
    if not has_amounts(lines[0]):
        return lines
    margin = box.width / 5
    box = box._replace(left=box.left - margin, right=box.right + margin)
    above = by_height(run for run in free if run.middle < box.top and box.left < run.centre < box.right)
    return rows_above(above, lines, box) + lines


def _loose(line: PdfLine, open_columns: int) -> Iterator[tuple[TableOrRun, list[Run]]]:
    """A line that is in no table of its page."""
    if len(line) == open_columns and has_amounts(line):
        yield PdfTable([[run.text for run in line]], [line]), line
    elif sum(map(is_amount, line)) > 1 and all(len(run.text) < 40 for run in line):
        yield PdfTable([], [line]), line
    else:
        # A unit at the end of a title's line belongs to the table below.
        has_unit = len(line) > 1 and is_unit(line[-1].text) and line[-1].left - line[-2].right > 40
        yield from ((as_one(part), part) for part in ([line[:-1], line[-1:]] if has_unit else [line]))


def _aligned(lines: list[PdfLine], page: PageContent, pause: Callable[[], None]) -> Iterator[PdfTable]:
    """Words that only happen to line up are prose, so a table of them needs three columns or a bold header."""
    if len(lines) < 2:
        return
    for table in read_tables(lines, rules_among(lines, page), pause):
        records = sum(map(has_amounts, table.lines))
        if table.is_doubtful:
            is_table = records > 0
        else:
            rows = [sum(map(bool, row)) for row in table.grid]
            is_headed = all(run.bold for run in table.lines[0]) and not table.lines[-1][-1].bold
            is_table = records > 0 or sum(cells > 2 - is_headed for cells in rows) > max(2, len(rows) / 2)
        if is_table:
            yield table


def _stand_ins(page: PageContent) -> dict[Run, list[Run]]:
    """Upright runs stand for themselves. Each block of turned text gets an upright run at its place."""
    blocks: list[list[Run]] = []
    for run in page.runs:
        if run.turns and blocks and _is_next_line(blocks[-1][-1], run, page):
            blocks[-1].append(run)
        else:
            blocks.append([run])
    stand_ins = {}
    for block in blocks:
        first = block[0]
        if first.turns:
            box = around(map(page.box_of, block))
            baseline = box.bottom if first.turns == 3 else box.top + first.size * 0.85
            first = Run(cell_text(block), box.left, box.right, baseline, first.size, first.bold)
        stand_ins[first] = block
    return stand_ins


def _is_next_line(last: Run, run: Run, page: PageContent) -> bool:
    step = run.baseline - last.baseline
    if run.turns != last.turns or not -1 < step < run.size * 1.6 or run.left > last.right + run.size:
        return False
    (x0, y0), (x1, y1) = page.box_of(last).centre, page.box_of(run).centre
    is_walled = any(min(x0, x1) < at < max(x0, x1) and start < y1 < end for at, start, end in page.verticals)
    is_ruled = any(min(y0, y1) < at < max(y0, y1) and start < x1 < end for at, start, end in page.horizontals)
    return not (is_walled or is_ruled)


def _from_the_top(placed: list[_Placed], pause: Callable[[], None]) -> list[TableOrRun]:
    """A block that is drawn late, as titles often are, moves ahead of the blocks that lie wholly under it."""
    numbers = [0]
    for (_, last, above), (_, _, below) in pairwise(placed):
        goes_on = -2 < below.top - above.top < above.height + _BLOCK_GAP_POINTS and _overlap(above, below)
        numbers.append(numbers[-1] + (not goes_on or isinstance(last, PdfTable)))
    blocks: list[tuple[PdfBox, list[TableOrRun]]] = []
    for _, group in groupby(zip(numbers, placed, strict=False), lambda pair: pair[0]):
        pause()
        members = [member for _, member in group]
        box = around(box for _, _, box in members)
        index = len(blocks)
        while index and blocks[index - 1][0].top > box.bottom - 2:
            index -= 1
        is_in_line = any(_overlap(box, other) for other, _ in blocks[index:])
        blocks.insert(index if is_in_line or not index else len(blocks), (box, [item for _, item, _ in members]))
    return [item for _, items in blocks for item in items]


def _overlap(box: PdfBox, other: PdfBox) -> bool:
    return box.left < other.right and other.left < box.right
