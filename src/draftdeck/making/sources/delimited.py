"""CSV and TSV, with whichever separator the spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_CSV_BYTES
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.tables.cells import Grid
from draftdeck.making.sources.tables.header import header_index
from draftdeck.making.sources.tables.sheet import collect_sheet
from draftdeck.messages import Notice

# In a tie the earlier wins: commas also stand in figures and in sentences.
_SEPARATORS = "\t;,|，"
# Excel keeps leading zeros when a cell is written as ="007".
_AS_TEXT = re.compile(r'^="(.*)"$')
_SAMPLE = 65_536


def read(data: bytes, collector: Collector) -> None:
    text = collector.decode(data, MAX_CSV_BYTES).rstrip("\x1a")
    collector.allow_records(text.count("\n"))
    if declared := re.match(r'"?sep=([^\n"])"?.*\n', text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text[:_SAMPLE], candidate))
    collector.check_cells(text.count(separator) // 4)
    grid, lines = _rows(text, separator, collector)
    if len(rows := list(filter(any, grid))) == 1 and len(rows[0]) > 1:
        raise DraftDeckError(
            Notice("{file} has a header but no rows. Export it again with its data.", file=collector.name)
        )
    _check_widths(grid, lines, separator, collector.name)
    collect_sheet(grid, collector, semicolons=separator == ";")


def _regularity(sample: str, separator: str) -> float:
    """How many rows this separator cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        widths.update(
            map(len, islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), 200))
        )
    return max((count for width, count in widths.items() if width > 1), default=0)


def _rows(text: str, separator: str, collector: Collector) -> tuple[Grid, list[int]]:
    """The rows, and the line on which each starts."""
    # An unclosed quote swallows the rest of the file, and this last line with it.
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=separator, skipinitialspace=separator != " ")
    grid: Grid = []
    lines, cells = [1], 0
    # Records repeat their labels, which take a fraction of the memory if each is held once.
    known: dict[str, str] = {}
    has_formulas = '="' in text
    with suppress(csv.Error):
        for row in reader:
            cells += len(row) or 1
            collector.check_cells(cells)
            row = list(map(str.strip, row))
            row = list(map(known.setdefault, row, row))
            grid.append([_AS_TEXT.sub(r"\1", cell) for cell in row] if has_formulas else row)
            lines.append(reader.line_num + 1)
    if grid[-1:] != [["\0"]]:
        line = lines[-2] if grid and grid[-1][-1:] and grid[-1][-1].endswith("\0") else lines[-1]
        raise DraftDeckError(
            Notice(
                "{file} has an unclosed quote or an overlong cell at line {line}. Mend it, or save it as .xlsx.",
                file=collector.name,
                line=line,
            )
        )
    return grid[:-1], lines


def _check_widths(grid: Grid, lines: list[int], separator: str, name: str) -> None:
    """Refuses `July,14,900` under two headings, which would otherwise be read as 14."""
    rows = [(line, row) for line, row in zip(lines, grid, strict=False) if any(row)]
    if separator != "," or not rows:
        return
    start = header_index([row for _, row in rows[:40]])
    width, previous = len(rows[start][1]), rows[start][0]
    for line, row in rows[start + 1 :]:
        if line > previous + 1 and not re.search(r"\d", "".join(row[1:])):
            width = len(row)
        previous = line
        if width > 1 and any(row[width:]) and (split := re.search(r"\d{1,15},\d{1,15}", ",".join(row[1:]))):
            raise DraftDeckError(
                Notice(
                    '{file} is ambiguous: line {line} has more cells than the header, so "{text}" may be one figure '
                    "or two. Put figures that hold commas in quotes, or save it as .xlsx.",
                    file=name,
                    line=line,
                    text=split[0],
                )
            )
