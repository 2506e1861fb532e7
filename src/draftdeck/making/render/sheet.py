"""The columns of a chart's workbook: the categories, the figures as typed, and then what we compute from them."""

from draftdeck.making.render.plot import Data, Series

FIRST_ROW = 2


class Sheet:
    def __init__(self, data: Data) -> None:
        self.data = data
        self.columns = list(data.series)

    def add(self, series: Series) -> Series:
        self.columns.append(series)
        return series

    def column_of(self, series: Series) -> int:
        """Where the categories are column 0. Two series may be equal, so it goes by identity."""
        return 1 + next(index for index, own in enumerate(self.columns) if own is series)

    def cell(self, series: Series, category: int) -> str:
        return cell_name(self.column_of(series), category)

    def cells(self, first: Series, last: Series, start: int, end: int) -> str:
        """The range between two series and two categories, both included."""
        corners = self.cell(first, start), self.cell(last, end)
        return ":".join(dict.fromkeys(corners))

    def next_cell(self, category: int) -> str:
        """In the column that is about to be added, for a formula that refers to its own column."""
        return cell_name(len(self.columns) + 1, category)


def column_letters(column: int) -> str:
    before, letter = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def cell_name(column: int, category: int) -> str:
    """The heading is category -1."""
    return f"{column_letters(column)}{category + FIRST_ROW}"


def quoted(text: str) -> str:
    """A text within a formula, where it stays text whatever it holds."""
    return '"' + text.replace('"', '""') + '"'
