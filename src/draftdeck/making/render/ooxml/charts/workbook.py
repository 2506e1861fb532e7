"""The workbook behind a chart, which PowerPoint opens for "Edit Data"."""

import io
from datetime import datetime

from draftdeck.making.render.sheet import Sheet

SHEET = "Sheet1"


def workbook_of(sheet: Sheet) -> bytes:
    """Typed text is written as text, never as a formula or a link. Our own formulas come with their results."""
    import xlsxwriter  # a deck with no chart need not wait for it

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same deck gives the same bytes
        cells = book.add_worksheet(SHEET)
        cells.set_column(0, len(sheet.columns), 16)
        for row, text in enumerate((sheet.data.heading, *sheet.data.categories)):
            cells.write_string(row, 0, text)
        for column, series in enumerate(sheet.columns, 1):
            if series.name_formula:
                cells.write_formula(0, column, f"={series.name_formula}", None, series.name)
            else:
                cells.write_string(0, column, series.name)
            look = book.add_format({"num_format": series.number_format})
            for category, value in enumerate(series.values):
                if formula := series.formulas.get(category):
                    cells.write_formula(category + 1, column, f"={formula}", look, value)
                elif value is not None:
                    cells.write_number(category + 1, column, value, look)
    return buffer.getvalue()
