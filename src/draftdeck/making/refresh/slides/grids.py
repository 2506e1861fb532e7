"""A table or a chart as rows and columns of figures, each with its label."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from draftdeck.making.editing import EditedChart, EditedShape, EditedTable
from draftdeck.making.refresh.slides.figures import Habits, Shown, figure_of_cell, figure_of_point, without_marks
from draftdeck.making.refresh.slides.links import checksum
from draftdeck.text import read_period

NO_LINK = "-"
_BLANK = "_"
_MOST_DECIMALS = 10
_MOST_HEADER_ROWS = 3


@dataclass(frozen=True)
class GridLine:
    """A row or a column."""

    labels: tuple[str, ...]
    """The texts of the cells that head it, the outermost first. Its own label is the last."""
    at: int
    """Its index in the table, or among the chart's categories or series."""
    outer: str = ""
    """The label of its group, even where that is written only once."""

    @property
    def label(self) -> str:
        return without_marks(next(filter(str.strip, reversed(self.labels)), "")).strip()

    @property
    def text(self) -> str:
        return " ".join(f"{self.outer if self.outer != self.label else ''} {self.label}".split())

    @property
    def key(self) -> str:
        return checksum(self.text)


@dataclass(frozen=True)
class Grid:
    rows: list[GridLine]
    columns: list[GridLine]
    texts: list[list[str]]
    figures: list[list[Shown | None]]
    corner: str = ""
    label_column: int = 0
    """Of a table, the index of the column that holds the rows' own labels."""

    @cached_property
    def transposed(self) -> "Grid":
        texts = [list(line) for line in zip(*self.texts, strict=True)]
        figures = [list(line) for line in zip(*self.figures, strict=True)]
        return Grid(self.columns, self.rows, texts, figures, self.corner, self.label_column)

    def turned(self, is_transposed: bool) -> "Grid":
        return self.transposed if is_transposed else self

    def checksum_at(self, row: int, column: int) -> str:
        figure = self.figures[row][column]
        return checksum_of(figure.value if figure else None, self.texts[row][column])

    def is_blank(self, row: int, column: int) -> bool:
        return self.checksum_at(row, column) == _BLANK

    def peers(self, column: int) -> list[Shown]:
        return [figure for row in self.figures if (figure := row[column])]

    def counts_its_rows(self, column: int) -> bool:
        """Whether a column only numbers the rows, as the ranks of a ranking do."""
        values = [figure.value for figure in self.peers(column)]
        return len(values) > 2 and values == list(range(1, len(values) + 1))


def checksum_of(value: Decimal | None, text: str = "") -> str:
    if value is not None:
        return checksum(value)
    return NO_LINK if any(map(str.isalnum, text.replace("N/A", "").replace("n/a", ""))) else _BLANK


def grid_of(shape: EditedShape, habits: Habits) -> Grid | None:
    if shape.chart:
        return _of_chart(shape.chart)
    return _of_table(shape.table, habits) if shape.table else None


def _of_chart(chart: EditedChart) -> Grid | None:
    categories, values = chart.categories, chart.values
    if not categories or not values:
        return None
    decimals = [max((_decimals(value) for value in series if value is not None), default=0) for series in values]
    figures = [
        [
            None if (value := series[row]) is None else figure_of_point(value, own)
            for series, own in zip(values, decimals, strict=True)
        ]
        for row in range(len(categories))
    ]
    rows, columns = ([GridLine((name,), at) for at, name in enumerate(names)] for names in (categories, chart.names))
    return Grid(rows, columns, [[figure.text if figure else "" for figure in row] for row in figures], figures)


def _of_table(table: EditedTable, habits: Habits) -> Grid | None:
    """Returns None for a table with no labels, or none of figures."""
    texts = table.texts
    if not texts or len({len(row) for row in texts}) > 1:
        return None
    figures = [[figure_of_cell(text, habits) for text in row] for row in texts]
    head = _header_rows(texts, figures, is_layered=table.has_merged_columns)
    body = range(head, len(texts))
    leading: list[int] = []
    for column in range(len(texts[0])):
        filled = [row for row in body if texts[row][column].strip()]
        own = [figure for row in filled if (figure := figures[row][column]) and not read_period(texts[row][column])]
        if 2 * len(own) <= len(filled) and (filled or not leading):
            leading.append(column)
        elif leading or [figure.value for figure in own] != list(range(1, len(own) + 1)):
            break
    if not leading or leading[-1] + 1 == len(texts[0]) or not any(figures[row][leading[-1] + 1 :] for row in body):
        return None
    label = next((column for column in leading if _names_each([texts[row][column] for row in body])), leading[-1])
    heads = [column for column in leading if column <= label]
    groups = _filled([texts[row][heads[-2]] for row in body]) if len(heads) > 1 else [""] * len(body)
    rows = [
        GridLine(tuple(texts[row][column] for column in heads), row, outer if texts[row][label].strip() else "")
        for row, outer in zip(body, groups, strict=True)
    ]
    others = [column for column in range(len(texts[0])) if column not in heads]
    groups = _filled([texts[head - 2][column] for column in others]) if head > 1 else [""] * len(others)
    columns = [
        GridLine(tuple(texts[row][column] for row in range(head)), column, outer)
        for column, outer in zip(others, groups, strict=True)
    ]
    corner = " ".join(texts[row][column] for row in range(head) for column in heads).strip()
    own_texts = [[texts[row][column] for column in others] for row in body]
    own_figures = [[figures[row][column] for column in others] for row in body]
    return Grid(rows, columns, own_texts, own_figures, corner, label) if any(map(any, own_figures)) else None


def _header_rows(texts: list[list[str]], figures: list[list[Shown | None]], *, is_layered: bool) -> int:
    def has_figures(row: int) -> bool:
        return any(figure and not read_period(text) for text, figure in zip(texts[row], figures[row], strict=True))

    if has_figures(0) and all(
        figure or not text.strip() for text, figure in zip(texts[0][1:], figures[0][1:], strict=True)
    ):
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(texts) - 1) and not has_figures(count):
        if not any(map(str.strip, texts[count][1:])) or (texts[count][0].strip() and not is_layered):
            break
        count += 1
    return count


def _names_each(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return len(set(filled)) == len(filled) >= 0.7 * len(cells)


def _filled(cells: list[str]) -> list[str]:
    filled: list[str] = []
    for cell in cells:
        filled.append(cell.strip() or (filled[-1] if filled else ""))
    return filled


def _decimals(value: float) -> int:
    return min(_MOST_DECIMALS, max(0, -int(Decimal(f"{value:.12g}").as_tuple().exponent)))
