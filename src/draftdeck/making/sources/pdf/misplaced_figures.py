"""The signs that a figure may have landed in the wrong cell, or under the wrong name."""

import re
from itertools import pairwise

from draftdeck.making.sources.pdf.columns import TextColumns
from draftdeck.making.sources.pdf.lines import is_amount, is_dash, is_number
from draftdeck.making.sources.pdf.page import Run
from draftdeck.making.sources.pdf.regions import Ruling
from draftdeck.making.sources.pdf.rows import Cells, Row

_SEVERAL_FIGURES = re.compile(r"[-−△▲$¥€£(]*\d[\d.,]*[%)]*(?: [-−△▲$¥€£]*\d[\d.,]*%?)+")


def may_be_misplaced(header: list[str], rows: list[Cells], columns: TextColumns, ruling: Ruling) -> bool:
    if any(_is_crowded(cell) for row in rows for cell in row[1:]):
        return True
    records = [row for row in rows if any(is_amount(run) for cell in row[1:] for run in cell)]
    strays = sum(_has_stray(row, columns, ruling) for row in rows)
    if not records:
        return strays * 3 > len(rows)
    # Between walls, a figure over two columns is a merged cell, unless that is the rule.
    if strays > (len(records) / 4 if columns.walls else 0):
        return True
    figures = [index for index, column in enumerate(columns.columns) if index and column.holds_figures]
    if any(header) and len(figures) > 1 and not all(header[index] for index in figures):
        return True
    if columns.walls and any(header):
        return False
    has_twin_names = any(header[a] == header[b] != "" for a, b in pairwise(figures))
    return has_twin_names or _is_scattered(records, figures, columns, any(header))


def shares_column(header: Row, columns: TextColumns) -> bool:
    """Whether two names of a header have one column of figures between them."""
    return not columns.walls and any(
        columns.index(a) == columns.index(b) > 0 and min(len(a.text), len(b.text)) > 1 and b.text[0] not in "(（"
        for line in header
        if len(line) != len(columns)
        for a, b in pairwise(line)
    )


def _is_scattered(records: list[Cells], figures: list[int], columns: TextColumns, has_header: bool) -> bool:
    """Whether the figures are out of line, few or without labels, as those of a drawn chart are."""
    if not figures:
        return False
    has_leaders = any(run.has_leader for row in records for run in row[0])
    is_ragged = not has_leaders and any(columns.columns[index].is_ragged for index in figures)
    filled = sum(bool(row[index]) for row in records for index in figures)
    is_sparse = filled < len(records) * len(figures) * (0.3 if has_header else 0.7)
    labelled = sum(any(row[: figures[0]]) for row in records)
    return is_ragged or is_sparse or labelled * 2 < len(records)


def _has_stray(row: Cells, columns: TextColumns, ruling: Ruling) -> bool:
    """Whether a figure stands over two columns; in a row of words, any text."""
    if columns.walls:
        spans = [columns.between_walls(run, ruling) for cell in row[1:] for run in cell if is_amount(run)]
        return any(columns.are_walled(span) and sum(bool(row[index]) for index in span) == 1 for span in spans)
    runs = [run for cell in row for run in cell if not is_dash(run)]
    if any(map(is_amount, runs)):
        runs = [run for run in runs if run.text[-1].isdigit() or is_amount(run)]
    elif len(runs) < 2:
        return False
    return any(len(columns.under(run)) > 1 for run in runs)


def _is_crowded(cell: list[Run]) -> bool:
    """Whether figures stand side by side in one cell, other than one in brackets after another."""
    if any(_SEVERAL_FIGURES.fullmatch(run.text) and not is_number(run) for run in cell):
        return True
    figures = [run for run in cell if is_amount(run) and run.text[0] not in "(（"]
    return any(abs(a.baseline - b.baseline) < a.size * 0.4 for a, b in pairwise(figures))
