"""Forms drawn on a sheet, whose cells are labels and entries and make no table."""

from collections import Counter

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.prose import ends_sentence, join_lines, starts_block
from draftdeck.making.sources.tables.cells import Grid, Repeated, is_value
from draftdeck.making.sources.tables.rows import filled, line_of
from draftdeck.messages import Notice

_FEWEST_ROWS = 6
_MOST_ROWS = 300
_LONGEST_LABEL = 15
_HEADER_SHARE = 0.75


def is_form(grid: Grid) -> bool:
    """Cells scattered over the columns, with no row that names them and no two rows of figures alike."""
    rows = [row for row in grid[:_MOST_ROWS] if len(_own(row)) > 1]
    if len(rows) < _FEWEST_ROWS or len(grid) > _MOST_ROWS:
        return False
    shapes = Counter(map(_own, rows))
    has_header = max(map(len, shapes)) >= _HEADER_SHARE * len(set[int]().union(*shapes))
    records = Counter(_own(row) for row in rows if any(map(is_value, row[1:])))
    return not has_header and len(shapes) * 2 > len(rows) and max(records.values(), default=0) < 2


def collect_form(grid: Grid, collector: Collector) -> None:
    """Adds a line for each row, and joins a sentence that runs on in the row below."""
    collector.warn(Notice("a sheet is laid out as a form, and was read as lines of text. Check what belongs together."))
    lines: list[str] = []
    above: tuple[int, ...] = ()
    above_text = ""
    for row in filter(_own, grid):
        own, line = _own(row), line_of(row)
        is_beside_merged = own[0] > 0 and isinstance(row[own[0] - 1], Repeated)
        is_open = len(above_text) > _LONGEST_LABEL and not ends_sentence(above_text)
        if own == above[-1:] and is_beside_merged and is_open and not starts_block(line):
            line = join_lines([lines.pop(), line])
        lines.append(line)
        above, above_text = own, row[own[-1]]
    for line in lines:
        collector.literal(line)
    collector.fallback_title = collector.fallback_title or (lines[0] if len(lines[0]) <= 80 else "")


def _own(row: list[str]) -> tuple[int, ...]:
    return tuple(column for column in filled(row) if not isinstance(row[column], Repeated))
