"""Decks as a person makes them, built with python-pptx, and ways to look into them."""

import io
import zipfile

import openpyxl
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches, Pt


def new_deck():
    deck = Presentation()
    deck.slide_width, deck.slide_height = Inches(13.33), Inches(7.5)
    return deck


def add_slide(deck, title, *lines):
    """A line is a text, or the texts of its runs."""
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = title
    if lines:
        add_text(slide, *lines)
    return slide


def add_text(slide, *lines, box=(0.5, 6, 12, 1.2)):
    shape = slide.shapes.add_textbox(*map(Inches, box))
    shape.text_frame.word_wrap = True
    for index, line in enumerate(lines):
        paragraph = shape.text_frame.add_paragraph() if index else shape.text_frame.paragraphs[0]
        for text in [line] if isinstance(line, str) else line:
            run = paragraph.add_run()
            run.text, run.font.size = text, Pt(14)
    return shape


def add_chart(slide, categories, series, kind=XL_CHART_TYPE.COLUMN_CLUSTERED):
    data = CategoryChartData(number_format="#,##0")
    data.categories = categories
    for name, values in series.items():
        data.add_series(name, values)
    return slide.shapes.add_chart(kind, Inches(0.5), Inches(1.6), Inches(12), Inches(4.2), data).chart


def add_table(slide, rows):
    size = (Inches(0.5), Inches(1.6), Inches(12), Inches(0.4) * len(rows))
    table = slide.shapes.add_table(len(rows), len(rows[0]), *size).table
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
            for run in cell.text_frame.paragraphs[0].runs:
                run.font.size = Pt(14)
    return table


def saved(deck):
    deck.save(file := io.BytesIO())
    return file.getvalue()


def opened(data):
    return Presentation(io.BytesIO(data))


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def leaves(shapes):
    for shape in shapes:
        yield from leaves(shape.shapes) if hasattr(shape, "shapes") else [shape]


def lines_of(slide):
    return [p.text for shape in leaves(slide.shapes) if shape.has_text_frame for p in shape.text_frame.paragraphs]


def table_of(slide):
    return next(shape.table for shape in leaves(slide.shapes) if getattr(shape, "has_table", False))


def rows_of(slide):
    return [[cell.text for cell in row.cells] for row in table_of(slide).rows]


def chart_of(slide):
    return next(shape.chart for shape in leaves(slide.shapes) if getattr(shape, "has_chart", False))


def drawn(chart):
    categories = [label.removesuffix(".0") for label in chart.plots[0].categories]
    return {one.name: dict(zip(categories, one.values, strict=True)) for plot in chart.plots for one in plot.series}


def workbook_of(chart, **options):
    return openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob), **options)


def edit_workbook(chart, change):
    change(book := workbook_of(chart))
    book.save(file := io.BytesIO())
    chart.part.chart_workbook.xlsx_part.blob = file.getvalue()


def disagreements(chart):
    """The references whose cells in the workbook are not what the chart draws."""
    book, found = workbook_of(chart, data_only=True), []
    for reference in chart._chartSpace.xpath("//c:ser//c:f"):
        sheet, _, area = reference.text.replace("$", "").rpartition("!")
        cells = [
            cell.value for row in book[sheet.strip("'")][area if ":" in area else f"{area}:{area}"] for cell in row
        ]
        cells = [openpyxl.utils.datetime.to_excel(cell) if hasattr(cell, "year") else cell for cell in cells]
        stored = {at: _plain(cell) for at, cell in enumerate(cells) if cell not in (None, "", "#N/A")}
        cache = reference.getnext()
        shown = {int(point.get("idx")): _plain(point[0].text) for point in cache.iter("{*}pt") if point[0].text}
        if stored != shown or int(cache.find("{*}ptCount").get("val")) != len(cells):
            found.append(reference.text)
    return found


def _plain(cell):
    try:
        return round(float(cell), 6)
    except ValueError:
        return cell
