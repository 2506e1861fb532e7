"""What stands above a header and only looks like a part of it: a letterhead, or names such as `Column1`."""

import re

from draftdeck.making.sources.tables.cells import COVERED, Grid, Repeated, is_value
from draftdeck.making.sources.tables.rows import figure_columns, filled
from draftdeck.text import find_periods

_TOP = 10
_SAMPLE = 30
_STAND_IN = re.compile(
    r"(?:Column|Col|Field|列|フィールド|Spalte|Colonne|Columna|Coluna)[._]?\d{1,3}|Unnamed: \d{1,3}", re.IGNORECASE
)
_COMPANY = r"株式会社|有限会社|合同会社|[(（][株有][)）]|㈱|法人 ?\w{3}|御中|\b(?:Inc|Ltd|LLC|PLC|GmbH|Corp)\b"
_PRINTED = r"(?:作成|出力|印刷|発行)(?:日時?|者) ?[:：\d]|^(?i:printed|prepared|generated|run date)\b.*[:\d]"
_MARK = re.compile(rf"{_COMPANY}|{_PRINTED}|[社部]外秘|\d ?(?:頁|ページ)$|^(?i:confidential$|page:? ?\d|p\. ?\d)")
_UNIT_NOTE = re.compile(r".*単位.*|[(（].{1,30}[)）]")
_FIELD = re.compile(r"[^:：\d(（]{1,15}[:：].*")


def without_stand_in_names(rows: Grid) -> Grid:
    """Without the `Column1`, `Column2` that an import puts above the real header. Among them may stand its title."""
    for index, row in enumerate(rows[:_TOP]):
        if len(row) > 1 and any(map(_STAND_IN.fullmatch, row[:_SAMPLE])):
            own = ["" if _STAND_IN.fullmatch(cell) else cell for cell in row]
            below = [other for other in rows[index + 1 : index + _TOP] if len(filled(other)) * 2 > len(filled(row))]
            names = next((other for other in below[:-1] if len(filled(other)) > 1), None)
            is_mostly = len(filled(own)) < max(2, len(filled(row)) / 2)
            if is_mostly and names and not any(map(is_value, names)):
                return [*rows[:index], *filter(any, [own]), *rows[index + 1 :]]
    return rows


def is_letterhead_text(text: str) -> bool:
    """A company's name, a page number, or when and by whom it was printed."""
    return len(text) < 60 and bool(_MARK.search(text))


def letterhead_depth(rows: Grid) -> int:
    """How many rows at the top are surely no part of the header, though several of their cells are filled."""
    width = max((len(filled(row)) for row in rows[:_SAMPLE]), default=0)
    is_record = [len(filled(row)) > width * 0.6 and any(map(is_value, row)) for row in rows[:_TOP]]
    if True not in is_record or (first := is_record.index(True)) < 2:
        return 0
    body = rows[first:_SAMPLE]
    columns = {column for row in body for column in filled(row)}
    header = next((index for index in range(first) if _names_all(rows[index], columns)), None)
    figures = min((column for column in figure_columns(body) if column > min(columns)), default=0)
    for index in reversed(range(first - 1 if header is None else header)):
        row, cells = rows[index], filled(rows[index])
        if len(cells) >= width or len(cells) > max(3, width / 2) or not cells:
            continue
        # Companies may be the groups of the columns, but then one stands over the first of the figures.
        marked = [column for column in cells if is_letterhead_text(row[column])]
        if marked and (marked[0] < figures or len(cells) == 1 or figures not in cells):
            return index + 1
        # A title with its unit at the far end stands above headers of any depth.
        is_titled = len(cells) == 2 and cells[0] < figures < cells[1] and _UNIT_NOTE.fullmatch(row[cells[1]])
        if is_titled and not any(len(filled(above)) > 2 for above in rows[:index]):
            return index + 1
        if header is not None and _is_scattered(row, columns, figures):
            return index + 1
    return 0


def _names_all(row: list[str], columns: set[int]) -> bool:
    """Whether the row alone gives each column a name of its own."""
    names = [row[column] if column < len(row) else "" for column in columns]
    return all(names) and len(set(names)) == len(names) and not any(isinstance(name, Repeated) for name in names)


def _is_scattered(row: list[str], columns: set[int], figures: int) -> bool:
    """Whether the cells of a row above a whole header cannot be the names of groups of columns."""
    cells = filled(row)
    if any(_FIELD.fullmatch(row[column]) and "単位" not in row[column] for column in cells):
        return True
    is_merged = any(cell is COVERED for cell in row)
    ends_alone = cells[-1] == max(columns) and cells[-1] - 1 not in cells
    if cells[0] == min(columns) and any("単位" in row[column] for column in cells[1:]):
        return True
    is_note = "単位" in row[cells[-1]] or any(found.period.day for found in find_periods(row[cells[-1]][:60]))
    if ends_alone and (is_note or cells[0] == min(columns)):
        return is_note or figures not in cells or len(cells) == 3
    return cells[0] == min(columns) and not is_merged and figures not in cells
