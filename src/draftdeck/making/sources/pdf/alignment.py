"""Where text that has no rules lines up as a table."""

from collections.abc import Iterator
from itertools import pairwise

from draftdeck.making.sources.pdf.lines import PdfLine, as_drawn, by_height, has_amounts, is_number, is_sentence
from draftdeck.making.sources.pdf.page import Run


def in_rows(runs: list[Run]) -> list[PdfLine]:
    """Lines in the order of drawing. A table that was drawn column by column is put row by row."""
    lines: list[PdfLine] = []
    last: list[PdfLine] = []
    for strip in _strips(as_drawn(runs)):
        beside = _beside(last, strip)
        if beside:
            last[-beside:] = by_height(run for line in [*last[-beside:], *strip] for run in line)
        else:
            lines += last
            last = strip
    return lines + last


def aligned_end(lines: list[PdfLine], start: int) -> int:
    """The index of the line after the rows that follow one another from a line on."""
    rows: list[list[Run]] = []
    end = start
    label: list[Run] = []
    for index in range(start, len(lines)):
        line = lines[index]
        first = line[0]
        row = label or (rows[-1] if rows else line)
        drop = (first.baseline - max(run.baseline for run in row)) / first.size
        if not -8 < drop < 4.2 or abs(first.size - row[0].size) > 2.5:
            break
        if len(rows) > 1 and len(line) > 1 and drop < 0 and first.baseline < rows[1][0].baseline - 1:
            # Another table starts beside this one.
            break
        if (rows or label) and first.left > row[0].right and drop < (2.7 if rows else 0.6):
            # Further cells of this row, or a further line of one of them.
            if label:
                rows.append(label)
            rows[-1] += line
        elif len(line) > 1 and (drop > 0 or not rows):
            if label and not rows and not _heads(label, line, lines[index + 1 : index + 2]):
                break
            rows.append(label + line)
        elif not rows and len(label) < 3 and len(first.text) < 40 and 0 <= drop < 2.7 and not is_sentence(first):
            label = [*label, first]
            continue
        elif rows and drop > 0 and len(label) < 6 and _may_label(first, rows[-1]):
            if first.text[0].islower() and drop < 1.5 and not label:
                rows[-1] += line
            else:
                # A wrapped label, or the name of a group of rows, if more of the table follows.
                label = [*label, first]
                continue
        else:
            break
        label, end = [], index + 1
    # The rest of the last row's label stands closer to it than the rows do to one another.
    if label and len(rows) > 1:
        pitch = rows[-1][0].baseline - max(run.baseline for run in rows[-2])
        end += 0 < label[0].baseline - rows[-1][-1].baseline < min(pitch * 0.92, label[0].size * 1.6)
    return end


def _may_label(run: Run, row: list[Run]) -> bool:
    return run.right < max(cell.left for cell in row) and run.size <= row[0].size + 0.5 and not is_sentence(run)


def _heads(label: list[Run], line: PdfLine, following: list[PdfLine]) -> bool:
    """Whether lone runs above a table's first full line are part of its header."""
    first_column = min(run.right for other in [line, *following] for run in other)
    is_wrapped = bool(following) and following[0][0].baseline < line[0].baseline
    return all(run.left > first_column for run in label) or is_wrapped or line[1].baseline < line[0].baseline - 1


def _strips(lines: list[PdfLine]) -> Iterator[list[PdfLine]]:
    """Lines that go down the page."""
    start = 0
    for end, (above, below) in enumerate(pairwise(lines), 1):
        if below[0].baseline < above[0].baseline:
            yield lines[start:end]
            start = end
    if lines:
        yield lines[start:]


def _beside(left: list[PdfLine], strip: list[PdfLine]) -> int:
    """How many of the last lines on the left the strip adds a column of figures to."""
    top, bottom = strip[0][0], left[-1][0] if left else strip[0][0]
    level = [line for line in left if line[0].baseline > top.baseline - top.size * 0.4]
    column = [line for line in strip if line[0].baseline < bottom.baseline + bottom.size * 0.4]
    if len(level) < 2 or len(column) < 2 or any(len(line) > 1 and not is_number(line[0]) for line in column[1:]):
        return 0
    # A tile has its figure in large type, and is read whole before the next.
    if max(line[0].size for line in column) > min(line[0].size for line in column) * 1.6:
        return 0
    heights = {round(line[0].baseline) + offset for line in level for offset in (-1, 0, 1)}
    is_level = sum(round(line[0].baseline) in heights for line in column) > len(column) * 0.75
    is_right = min(line[0].left for line in column) > max(line[-1].right for line in level)
    has_figures = sum(is_number(line[0]) for line in column) * 2 >= len(column)
    extends_table = sum(map(has_amounts, level)) * 2 >= len(level)
    return len(level) if is_level and is_right and (has_figures or (extends_table and len(column) == len(level))) else 0
