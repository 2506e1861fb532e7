"""Paragraphs, headings and tables recovered from PDF pages."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from reportlab import platypus
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing
from reportlab.pdfgen.canvas import Canvas

from draftdeck.errors import DraftDeckError
from tests.support.documents import (
    PDF_GRID,
    long_pdf,
    long_sections,
    pdf,
    pdf_table,
    pdf_text,
    picture,
    report_pdf,
    saved,
)
from tests.support.oversized import raw_pdf
from tests.support.reading import grids, outline, read

ROWS = [
    ["Month", "Tickets", "Solved"],
    ["July", "14,900", "9,830"],
    ["August", "", "10,110"],
    ["May", "17,500", "(35)"],
]


def scan(*texts):
    """A page for each text, and a picture of a page for each empty one."""

    def write(buffer):
        canvas = Canvas(buffer)
        for text in texts:
            if text:
                canvas.drawString(72, 500, text)
            else:
                platypus.Image(io.BytesIO(picture()), 595, 842).drawOn(canvas, 0, 0)
            canvas.showPage()
        canvas.save()

    return saved(write)


def test_paragraphs_are_whole_and_running_headers_gone():
    document = read(long_pdf(4), "a.pdf")

    assert outline(document) == [f"{heading}: {text}" for heading, texts in long_sections(4) for text in texts]
    assert [part.place.page for part in document.parts[::5]] == [1, 2, 3, 4]


def test_a_paragraph_runs_on_over_the_page():
    text = " ".join(f"word{number}" for number in range(900)) + "."

    assert outline(read(pdf([pdf_text(text, font="Helvetica")]), "a.pdf")) == [f": {text}"]


@pytest.mark.parametrize(
    "style",
    [[PDF_GRID], [], [("LINEBELOW", (0, 0), (-1, -2), 0.5, "grey")], [("LINEBELOW", (0, 0), (-1, 0), 1, "black")]],
    ids=["boxed", "unruled", "ruled between rows", "ruled under the header"],
)
def test_tables_however_they_are_ruled(style):
    table = pdf_table(ROWS, *style, ("ALIGN", (1, 0), (-1, -1), "RIGHT"), font="Helvetica")

    document = read(pdf([pdf_text("Tickets rose.", font="Helvetica"), table, pdf_text("以上の通り。")]), "a.pdf")

    assert (grids(document), outline(document)) == ([ROWS], [": Tickets rose.", ": 以上の通り。"])


def test_merged_and_wrapped_cells():
    rows = [
        ["地域", "内容", "額"],
        ["東", pdf_text("検査員を増やして夜勤帯の見逃しを減らす"), "10"],
        ["", "装置", "20"],
    ]
    table = pdf_table(rows, PDF_GRID, ("SPAN", (0, 1), (0, 2)), colWidths=[50, 90, 50])

    assert grids(read(pdf([table]), "a.pdf")) == [
        [rows[0], ["東", "検査員を増やして夜勤帯の見逃しを減らす", "10"], ["東", "装置", "20"]]
    ]


def test_a_table_over_several_pages_is_one():
    rows = [["Part", "Stock"], *([f"P-{number}", str(number * 37)] for number in range(90))]

    assert grids(read(pdf([pdf_table(rows, PDF_GRID, repeatRows=1)]), "a.pdf")) == [rows]


def test_a_drawn_chart_is_not_taken_for_a_table():
    chart = VerticalBarChart()
    chart.data, chart.valueAxis.visibleGrid, chart.barLabelFormat = [[10, 25, 40], [15, 30, 45]], True, "%d"

    document = read(pdf([pdf_text("売上は伸びた。"), Drawing(300, 150, chart)]), "a.pdf")

    assert (grids(document), outline(document)) == ([], [": 売上は伸びた。"])
    assert "drawn chart" in document.warnings[0]


def test_a_watermark_is_left_out_and_a_split_word_mended():
    lines = (
        b"BT /F 10 Tf 72 700 Td (The rollout in all of the regions needs a careful prepa-) Tj 0 -12 Td (ration.) Tj ET"
    )
    watermark = b" BT /F 60 Tf .7 .7 -.7 .7 150 300 Tm (DRAFT) Tj ET"

    assert outline(read(raw_pdf(lines + watermark), "a.pdf")) == [
        ": The rollout in all of the regions needs a careful preparation."
    ]


def test_scans_are_refused_or_named():
    with pytest.raises(DraftDeckError, match=r"a\.pdf is scanned.*OCR"):
        read(scan("", ""), "a.pdf")
    assert "left out (2)" in read(scan("Costs rose.", ""), "a.pdf").warnings[0]


def test_several_are_read_at_once():
    data = report_pdf()

    with ThreadPoolExecutor(3) as pool:
        documents = set(pool.map(read, [data] * 3, ["a.pdf"] * 3))

    assert [len(document.parts) for document in documents] == [6]
