"""Tables: with pipes of either width, pandoc's grid and simple ones, and cells pasted from a spreadsheet."""

import re
import unicodedata
from itertools import pairwise, zip_longest

from draftdeck.deck.markdown.lines import NumberedLine, masked
from draftdeck.deck.model import Alignment, Table
from draftdeck.deck.repairs import squared_table
from draftdeck.deck.report import ReadingReport

_DIVIDER_CELL = re.compile(r"([:：]?)[-－—–ー―─=]+([:：]?)")
_GRID_BORDER = re.compile(r"\+[-=:]{2}[-=:+]*\+")
_DASHED_COLUMNS = re.compile(r"\s*-{2,}+(?: ++-{2,}+)+\s*")
_ALIGNMENTS: dict[tuple[bool, bool], Alignment] = {
    (True, True): "center",
    (True, False): "left",
    (False, True): "right",
}

type _Found = tuple[list[list[str]], list[Alignment | None], int]


def read_table(lines: list[NumberedLine], start: int, report: ReadingReport) -> tuple[Table, int] | None:
    """The table that begins at this line, if one does, and the index after it."""
    if start + 1 >= len(lines) or lines[start].text.startswith("\\"):
        return None
    for read in (_grid_table, _pipe_table, _simple_table, _pasted_table):
        if found := read(lines, start):
            (header, *rows), align, end = found
            return squared_table(header, rows, align, report, lines[start].number), end
    return None


def underlines_columns(text: str) -> bool:
    return bool(_DASHED_COLUMNS.fullmatch(text))


def _pipe(text: str) -> str:
    return "|" if "|" in text else "｜" if "｜" in text else ""


def _cells(text: str) -> list[str]:
    """A row's cells; none if the line is no row. A pipe that is escaped or within code does not divide."""
    if not (pipe := _pipe(text)):
        return []
    text = text.strip()
    cuts = [-1, *(match.start() for match in re.finditer(re.escape(pipe), masked(text))), len(text)]
    cells = [text[left + 1 : right].strip().replace("\\|", "|") for left, right in pairwise(cuts)]
    return cells[(not cells[0]) : len(cells) - (not cells[-1])] if len(cells) > 1 else []


def _divider(text: str) -> list[Alignment | None]:
    marks = [_DIVIDER_CELL.fullmatch(cell.replace(" ", "")) for cell in _cells(text) if cell]
    return [_ALIGNMENTS.get((bool(mark[1]), bool(mark[2]))) for mark in marks if mark] if all(marks) else []


def _is_framed(text: str) -> bool:
    return text.lstrip().startswith(("|", "｜")) and len(_cells(text)) > 1


def _pipe_table(lines: list[NumberedLine], start: int) -> _Found | None:
    first, second = lines[start].text, lines[start + 1].text
    if not _pipe(first) or not (header := _cells(first)):
        return None
    below = start + 1
    if not second.strip() and below + 1 < len(lines) and _divider(lines[below + 1].text):  # double spaced
        below += 1
    align = _divider(lines[below].text)
    if not align and not (_is_framed(first) and _is_framed(second)):
        return None
    rows, index = [header], below + bool(align)
    while index < len(lines):
        text = lines[index].text
        if cells := _cells(text):
            if text.lstrip().startswith(("- ", "* ", "\\")) and _is_framed(first):
                break
            # A row of single dashes says "none"; longer ones are a line drawn between rows.
            if not (_divider(text) and all(len(cell) > 2 and " " not in cell for cell in cells)):
                rows.append(cells)
        elif text.strip() or not _goes_on(lines, index + 1):
            break
        index += 1
    return rows, align, index


def _goes_on(lines: list[NumberedLine], index: int) -> bool:
    """Whether rows follow an empty line, with no header of their own."""
    first, second, third, *_ = [line.text for line in lines[index : index + 3]] + [""] * 3
    return _is_framed(first) and not _divider(second.strip() or third)


def _grid_table(lines: list[NumberedLine], start: int) -> _Found | None:
    if not _GRID_BORDER.fullmatch(lines[start].text.strip()) or not _cells(lines[start + 1].text):
        return None
    bands: list[list[list[str]]] = [[]]
    index = start + 1
    while index < len(lines):
        if _GRID_BORDER.fullmatch(lines[index].text.strip()):
            bands.append([])
        elif cells := _cells(lines[index].text):
            bands[-1].append(cells)
        else:
            break
        index += 1
    bands = [band for band in bands if band]
    if len(bands) <= 2 and all(row[0] for band in bands for row in band):
        return [row for band in bands for row in band], [], index
    return [[" ".join(filter(None, parts)) for parts in zip_longest(*band)] for band in bands], [], index


def _simple_table(lines: list[NumberedLine], start: int) -> _Found | None:
    if not underlines_columns(lines[start + 1].text):
        return None
    edges = [match.start() for match in re.finditer(r"(?<= )-+", lines[start + 1].text.lstrip(" "))]
    margin = len(lines[start + 1].text) - len(lines[start + 1].text.lstrip(" "))
    end = start + 2
    while end < len(lines) and lines[end].text.strip():
        end += 1
    texts = [line.text for line in lines[start:end] if not underlines_columns(line.text)]
    return [_cut(text, [edge + margin for edge in edges]) for text in texts or [""]], [], end


def _cut(text: str, edges: list[int]) -> list[str]:
    cells: list[list[str]] = [[] for _ in range(len(edges) + 1)]
    column = position = 0
    for char in text:
        while column < len(edges) and position >= edges[column]:
            column += 1
        cells[column].append(char)
        position += 2 if unicodedata.east_asian_width(char) in "WF" else 1
    return ["".join(cell).strip() for cell in cells]


def _pasted_table(lines: list[NumberedLine], start: int) -> _Found | None:
    end = start
    while end < len(lines) and re.match(r"(?![-*+・•]\t|\d+[.)]\t)[^\t]+\t+\S", lines[end].text):
        end += 1
    return (
        ([[cell.strip() for cell in line.text.split("\t")] for line in lines[start:end]], [], end)
        if end > start + 1
        else None
    )
