"""Which rows of a table only total the others."""

from collections import Counter
from collections.abc import Callable, Sequence

from draftdeck.making.facts.columns import Column
from draftdeck.text import adds_up, is_total, may_be_total

_LABEL_COLUMNS = 3
_LEAST_UNNAMED_PARTS = 3
_LEAST_TELLING_DIGITS = 3
_MOST_ROWS_WITH_SUBTOTALS = 200
# Parts that were rounded miss their total a little. Without a name to go by, they may miss it by less.
_SLACK_IF_LIKELY = 0.02
_SLACK = 0.002


def total_rows(columns: Sequence[Column], pause: Callable[[], None] = lambda: None) -> set[int]:
    """Returns the indexes of the rows that are named as totals, or that sum other rows whatever their name."""
    count = len(columns[0].cells) if columns else 0
    labels = [column for column in columns if column.role != "measure"][:_LABEL_COLUMNS]
    measures = [column for column in columns if column.role == "measure" and not column.has_mixed_units]
    named = _rows_where(is_total, labels, pause)
    # A table of "Total revenue", "Total cost" and the like has nothing else to show.
    totals = named if count - len(named) >= min(2, len(named)) else set()
    likely = _rows_where(may_be_total, labels, pause)
    candidates = list(range(count)) if count <= _MOST_ROWS_WITH_SUBTOTALS else [0, count - 1]
    if labels and all(column.role == "period" for column in labels):
        # A month is no total of other months, while a quarter among them may well be.
        grains = [period and period.grain for period in labels[-1].periods]
        [(usual, _)] = Counter(filter(None, grains)).most_common(1)
        candidates = [row for row in candidates if grains[row] != usual]
        likely = set(candidates)

    def sums(row: int, span: range, known: set[int]) -> bool:
        return _is_sum(row, [part for part in span if part not in known], measures, is_likely=row in likely)

    found = set(totals)
    for row in candidates:
        pause()
        if any(sums(row, range(start, row), found) for start in (0, *(one + 1 for one in found if one < row))):
            found.add(row)
    # Midway, a row may equal those above it by chance. Real subtotals go on to the table's end.
    totals = found if count - 1 in found - named or len(found - named) > 1 else totals | (found & likely)
    if 0 in candidates and sums(0, range(1, count), totals):
        totals.add(0)
    return totals


def _is_sum(row: int, parts: list[int], measures: Sequence[Column], *, is_likely: bool) -> bool:
    """Whether some measures add up to the row, and the rest, such as rates and prices, lie among their parts."""
    if len(parts) < 2:
        return False
    sums = []
    for column in measures:
        figures = [figure for part in parts if (figure := column.figures[part]) and figure.value]
        total = column.figures[row]
        if not total or len(figures) < 2:
            continue
        values = [figure.value for figure in figures]
        is_a_share = column.unit == "%" and abs(total.value - 100) > 1
        if adds_up(total, figures, _SLACK_IF_LIKELY if is_likely else _SLACK) and (is_likely or not is_a_share):
            sums.append(total.number)
        elif not min(values) <= total.value <= max(values):
            return False
    if not sums or is_likely or len(parts) >= _LEAST_UNNAMED_PARTS:
        return bool(sums)
    # 10, 20 and 30 prove nothing; nor does a revenue above its cost and its profit.
    digits = sum(len(f"{abs(value):f}".replace(".", "").strip("0")) for value in sums)
    return row > parts[0] and digits >= _LEAST_TELLING_DIGITS


def _rows_where(is_so: Callable[[str], bool], columns: Sequence[Column], pause: Callable[[], None]) -> set[int]:
    rows: set[int] = set()
    for column in columns:
        pause()
        labels = {cell for cell in set(column.cells) if not cell[-1:].isdigit() and is_so(cell)}
        rows.update(row for row, cell in enumerate(column.cells) if cell in labels)
    return rows
