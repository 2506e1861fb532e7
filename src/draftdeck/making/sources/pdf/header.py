"""A table's header: how deep it is, and which columns each of its names stands over."""

import re
from itertools import groupby, pairwise

from draftdeck.making.sources.pdf.columns import TextColumns
from draftdeck.making.sources.pdf.lines import PdfLine, cell_text, is_amount, is_number
from draftdeck.making.sources.pdf.page import Run
from draftdeck.making.sources.pdf.regions import Ruling
from draftdeck.making.sources.pdf.rows import Row
from draftdeck.making.sources.prose import ends_sentence, tidy

_DEEPEST = 6

type _Names = list[list[tuple[Run, range]]]
"""For each column, from the bottom up: the runs that stand over it, and all the columns that each covers."""


def header_depth(rows: list[Row], columns: TextColumns, ruling: Ruling) -> int:
    """Zero where the first row holds amounts or sentences."""
    first = _runs(rows[0])
    if _has_amounts(rows[0], columns) or (not first[0].bold and _is_sentence(first)):
        return 0
    has_figures = any(_has_amounts(row, columns) for row in rows)
    depth = 1
    while depth < min(_DEEPEST, len(rows) - 1):
        upper, lower = _runs(rows[depth - 1]), _runs(rows[depth])
        named, lower_named = ({columns.index(run) for run in runs} for runs in (upper, lower))
        has_label = 0 in lower_named and not _shares_first_cell(rows[depth - 1], rows[depth], columns, ruling)
        is_finer = len(lower_named - {0}) > len(named - {0})
        is_units = all(re.fullmatch(r"[(（\[]\D*[)）\]]", run.text) for run in lower if columns.index(run))
        if _numbers_columns(rows[depth], columns):
            return depth + 1
        if _has_amounts(rows[depth], columns):
            is_lower = is_finer and not has_label and len({tidy(run.text) for run in lower}) < len(lower) * 0.6
        elif has_figures:
            following = rows[depth + 1]
            is_above_names = all(map(columns.index, _runs(following))) and not _has_amounts(following, columns)
            names_group = lower_named == {0} and not is_above_names
            is_lower = not has_label or is_finer or is_units or _has_no_corner(rows[:depth], lower, columns)
            is_lower &= not names_group
        else:
            is_lower = is_finer and (not has_label or lower[0].bold)
        if not is_lower:
            break
        depth += 1
    return depth


def header_names(rows: list[Row], columns: TextColumns, ruling: Ruling) -> list[str]:
    """Each column's names from the top down, as `Sales 2026`."""
    numbers = [""] * len(columns)
    if len(rows) > 1 and _numbers_columns(rows[-1], columns):
        numbers = header_names(rows[-1:], columns, ruling)
        rows = rows[:-1]
    names: _Names = [[] for _ in range(len(columns))]
    for line in reversed([line for row in rows for line in row]):
        placed: list[tuple[Run, range]] = []
        for span, runs in groupby(line, lambda run: columns.between_walls(run, ruling)):
            inside = list(runs)
            placed += zip(inside, _covers(inside, span, names, columns, ruling), strict=True)
        for run, cover in placed:
            for index in cover:
                names[index].append((run, cover))
    joined = [_joined(column[::-1], ruling) for column in names]
    return [
        f"{name} {number if number[0] == '(' else f'({number})'}" if number else name
        for name, number in zip(joined, numbers, strict=True)
    ]


def may_span_more(rows: list[Row], names: list[str], columns: TextColumns, ruling: Ruling) -> bool:
    """Whether a lone heading, given to one column in the midst of others, may as well name its neighbours."""
    lines = [line for row in rows for line in row]
    upper = [run for run in lines[0] if columns.index(run)] if len(lines) > 1 else []
    if len(upper) != 1 or ruling.walls_at(upper[0].middle) or _underlined(upper[0], lines[0], columns, ruling):
        return False
    run, index = upper[0], columns.index(upper[0])
    below = [other for other in lines[1] if columns.index(other) == index]
    if not below or below[0].text[0].islower() or below[0].text[0] in "(（[":
        return False
    is_flush = (
        min(abs(run.left - below[0].left), abs(run.right - below[0].right)) < 1 < abs(run.centre - below[0].centre)
    )
    is_inner = 1 < index < len(columns) - 1 and all(
        column.holds_figures for column in columns.columns[index - 1 : index + 2]
    )
    return is_inner and not is_flush and sum(run.text in name for name in names) == 1


def _runs(row: Row) -> list[Run]:
    return [run for line in row for run in line]


def _is_sentence(runs: list[Run]) -> bool:
    return any(ends_sentence(run.text) for run in runs) and any(len(run.text) > 20 for run in runs)


def _has_amounts(row: Row, columns: TextColumns) -> bool:
    return any(is_amount(run) and columns.index(run) for run in _runs(row))


def _has_no_corner(header: list[Row], lower: list[Run], columns: TextColumns) -> bool:
    """The first column's name often stands in the header's last line."""
    return all(columns.index(run) for row in header for run in _runs(row)) and not any(map(is_number, lower))


def _shares_first_cell(upper: Row, lower: Row, columns: TextColumns, ruling: Ruling) -> bool:
    rules = [rule for rule in ruling.horizontals if upper[-1][0].middle < rule.at < lower[0][0].middle]
    return bool(rules) and not any(rule.start < columns.columns[0].centre < rule.end for rule in rules)


def _numbers_columns(row: Row, columns: TextColumns) -> bool:
    """Statistical tables number their columns under the header."""
    numbers = [re.match(r"\(?(\d+)(?![.,\d])", run.text) for run in row[0]]
    return 3 < len(numbers) == len(columns) and [number and int(number[1]) for number in numbers] == [
        *range(1, len(numbers) + 1)
    ]


def _covers(line: PdfLine, span: range, names: _Names, columns: TextColumns, ruling: Ruling) -> list[range]:
    """For the runs of one line between two walls."""
    is_walled = bool(ruling.walls_at(line[0].middle))
    is_spread = all(len(run.text) == 1 for run in line) and len(line) != len(span)
    if len(span) == 1 or (is_walled and (len(line) == 1 or is_spread)):
        return [span] * len(line)
    own = [_own(run, columns) for run in line]
    in_order = span[len(span) - len(line) :]
    has_all = len(line) == len(span) or (len(line) == len(span) - 1 and line[0].left > columns.columns[span[0]].right)
    # A name on the left of its cell may reach over the longest label.
    overlapped = [[index for index in columns.under(run) if index] for run in line]
    if has_all and all(index in under or not under for under, index in zip(overlapped, in_order, strict=True)):
        return [range(index, index + 1) for index in in_order]
    lower = [_joined([name for name in column[::-1] if name[1] == column[-1][1]], ruling) for column in names]
    # The first lines of wrapped names repeat with them, and name no group.
    is_wrapped = len({run.text for run in line}) < len(line)
    repeats = _repeats(lower)
    if repeats:
        is_wrapped |= sum(cover[-1] > 0 for cover in own) < 2
    elif not any(re.search(r"\d", name) for name in lower):
        is_wrapped |= any(_is_first_line(run, cover, names) for run, cover in zip(line, own, strict=True))
    groups = [] if is_wrapped else repeats or _tiles(line, own, lower, columns)
    covers = []
    for run, cover in zip(line, own, strict=True):
        group = next((group for group in groups if cover[-1] in group), cover)
        is_alone = sum(other[-1] in group for other in own) == 1
        covers.append(_underlined(run, line, columns, ruling) or (group if is_alone else cover))
    return covers


def _own(run: Run, columns: TextColumns) -> range:
    under = columns.under(run) or [columns.index(run)]
    return range(under[0], under[-1] + 1)


def _is_first_line(run: Run, cover: range, names: _Names) -> bool:
    """Whether a run stands close above the name of one column of figures."""
    below = names[cover[0]]
    if len(cover) > 1 or not cover[0] or not below:
        return False
    lower = below[-1][0]
    return lower.baseline - run.baseline < run.size * 1.5 and (lower.bold or not run.bold) and run.size < lower.size + 1


def _underlined(run: Run, line: PdfLine, columns: TextColumns, ruling: Ruling) -> range:
    """The columns over which a short rule under a name reaches."""
    for at, start, end in ruling.horizontals:
        if 0 < at - run.middle < run.size * 1.5 and [other for other in line if start < other.centre < end] == [run]:
            covered = [index for index, column in enumerate(columns.columns) if start < column.centre < end]
            if covered and covered[0]:
                return range(covered[0], covered[-1] + 1)
    return range(0)


def _repeats(lower: list[str]) -> list[range]:
    """`Plan, Actual, Plan, Actual` are two groups."""
    for start, name in enumerate(lower):
        if name and name in lower[start + 2 :] and lower[start + 1] != name:
            starts = [index for index, other in enumerate(lower) if other == name]
            return [range(a, min(b, len(lower))) for a, b in pairwise([*starts, starts[-1] + starts[1] - start])]
    return []


def _tiles(line: PdfLine, own: list[range], lower: list[str], columns: TextColumns) -> list[range]:
    """Groups that fill the width, each with a name over its centre or, above periods, over its first column."""
    upper = [(run, cover) for run, cover in zip(line, own, strict=True) if cover[-1] and any(lower[i] for i in cover)]
    named = [index for index, name in enumerate(lower) if name and index and columns.columns[index].holds_figures]
    if not upper or len(named) < 2:
        return []
    are_periods = all(re.search(r"\d", lower[index]) for index in named)
    groups, start = [], named[0]
    for run, _ in upper:
        ends = range(start, named[-1] + 1)
        centres = {end: (columns.columns[start].centre + columns.columns[end].centre) / 2 for end in ends}
        if not centres:
            return []
        end = min(centres, key=lambda end: abs(centres[end] - run.centre))
        groups.append(range(start, end + 1))
        start = end + 1
    stands_between = any(len(columns.under(run)) != 1 for run, _ in upper)
    if start > named[-1] and (are_periods or stands_between or len(upper) > 1):
        return groups
    if len(upper) == 1 and not are_periods and _is_centred(upper[0][0], groups[0], columns):
        return groups
    if are_periods and upper[0][1][0] == named[0]:
        return [range(a, b) for a, b in pairwise([*(cover[0] for _, cover in upper), named[-1] + 1])]
    return []


def _is_centred(run: Run, group: range, columns: TextColumns) -> bool:
    first, last = columns.columns[group[0]], columns.columns[group[-1]]
    return (
        len(group) > 1
        and abs((first.centre + last.centre) / 2 - run.centre) < (last.centre - first.centre) / len(group) / 2
    )


def _joined(names: list[tuple[Run, range]], ruling: Ruling) -> str:
    cells: list[list[Run]] = []
    for index, (run, cover) in enumerate(names):
        above, covered = names[index - 1]
        is_ruled = any(above.middle < at < run.middle and a < run.centre < b for at, a, b in ruling.horizontals)
        if index and cover == covered and not is_ruled:
            cells[-1].append(run)
        else:
            cells.append([run])
    return " ".join(cell_text(cell).replace("\n", " ") for cell in cells)
