"""What one row of a grid is: names or values, a note, or nothing."""

import re
from itertools import pairwise

from draftdeck.making.sources.prose import ends_sentence
from draftdeck.making.sources.tables.cells import Grid, Repeated, is_figure, is_value, is_year

_WIDEST_SAMPLE = 30
_CONTENT = re.compile("[^-=_─━═+:| ]")
_NOTE = re.compile(
    r"[※*#]|[(（]?(?:注|出所|出典|資料|備考|以上|Source|Note|Generated|Exported|End of)|.{50}", re.IGNORECASE
)
_GAP = re.compile(r"[-–—―ー－…*x×?]*|n/?\.?a\.?|nan|null|none|tbd|#.*|未定|なし|不明", re.IGNORECASE)
_ORDINAL_UNIT = re.compile(r"\d+(?:[代歳日週年]|人当|[かヶ]月)\D{0,8}")
_LONGEST_STEP_YEARS = 10


def filled(row: list[str]) -> list[int]:
    return [column for column, cell in enumerate(row) if cell]


def is_blank(row: list[str]) -> bool:
    """Empty, or a line drawn with dashes."""
    return not any(map(_CONTENT.search, row))


def is_note(row: list[str]) -> bool:
    line = line_of(row)
    return len(filled(row)) == 1 and bool(_NOTE.match(line) or ends_sentence(line))


def line_of(row: list[str]) -> str:
    """The row as text, with a merged label only in its first row, and two figures kept apart."""
    cells = [cell for cell in row if cell and not isinstance(cell, Repeated)]
    joints = (" / " if left[-1].isdigit() and right[0].isdigit() else " " for left, right in pairwise(cells))
    return "".join([*cells[:1], *(joint + cell for joint, cell in zip(joints, cells[1:], strict=True))])


def figure_columns(rows: Grid) -> list[int]:
    columns = range(min(_WIDEST_SAMPLE, max(map(len, rows), default=0)))
    cells = [
        [row[column] for row in rows if column < len(row) and not _GAP.fullmatch(row[column])] for column in columns
    ]
    return [
        column for column in columns if cells[column] and sum(map(is_figure, cells[column])) * 2 >= len(cells[column])
    ]


def heads_figures(row: list[str], others: Grid) -> bool:
    """Whether a row has names, and no values, in the columns where the other rows have figures."""
    cells = {column: row[column] for column in figure_columns(others) if column < len(row)}
    names = [cell for cell in cells.values() if not _GAP.fullmatch(cell)]
    if any(_is_among_values(cell, column, others) for column, cell in cells.items()):
        return False
    years = [int(cell.strip("(（）)")) for cell in names if is_year(cell)]
    if len(years) > 1:
        return all(abs(later - earlier) <= _LONGEST_STEP_YEARS for earlier, later in pairwise(years))
    # On its own beside a label, 1950 is as likely a figure as 840 is.
    return bool(names) and not (len(names) == len(years) and row[0] and _is_of_a_size(years[0], others))


def is_amount(cell: str) -> bool:
    """A value that could not also be a name, as `4歳以下` and `1日平均` could."""
    return is_value(cell) and not _ORDINAL_UNIT.fullmatch(cell)


def _is_among_values(cell: str, column: int, others: Grid) -> bool:
    """`4年` and `20代` are names above bare figures, but values above others of their kind."""
    if not _ORDINAL_UNIT.fullmatch(cell):
        return is_value(cell)
    last = next((row[column] for row in reversed(others) if column < len(row) and row[column]), "")
    return bool(_ORDINAL_UNIT.fullmatch(last))


def _is_of_a_size(year: int, others: Grid) -> bool:
    return any(cell.isdecimal() and abs(len(cell) - len(str(year))) < 2 for row in others for cell in row[1:])
