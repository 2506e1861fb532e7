"""The workbook behind a chart, which PowerPoint opens for "Edit Data"."""

import io
from collections.abc import Sequence
from datetime import datetime

from draftdeck.making.render.plot import Data, Series

SHEET = "Sheet1"


def workbook_of(data: Data, columns: Sequence[Series]) -> bytes:
    """Categories in column A and a series in each later one. Text is written as text, never as a formula or a link."""
    import xlsxwriter  # a deck with no chart need not wait for it

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same deck gives the same bytes
        sheet = book.add_worksheet(SHEET)
        sheet.set_column(0, len(columns), 16)
        for row, text in enumerate((data.heading, *data.categories)):
            sheet.write_string(row, 0, text)
        for column, series in enumerate(columns, 1):
            sheet.write_string(0, column, series.name)
            look = book.add_format({"num_format": series.number_format})
            for row, value in enumerate(series.values, 1):
                if value is not None:
                    sheet.write_number(row, column, value, look)
    return buffer.getvalue()
