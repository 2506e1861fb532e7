"""What is particular to Word, Excel and PowerPoint files."""

import io
from datetime import date, time

import docx
import openpyxl
import pptx
import pytest
from openpyxl.drawing.image import Image
from pptx.util import Inches

from tests.support.documents import ACTIONS, PLAN, add_word_table, picture, report_pptx, saved
from tests.support.oversized import sheet_with, word_with
from tests.support.reading import grids, outline, pictures, read, tables


def test_word_text_is_read_as_it_would_print():
    def run(text, properties=""):
        return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"

    ruby = f"<w:r><w:ruby><w:rt>{run('うりあげ')}</w:rt><w:rubyBase>{run('売上')}</w:rubyBase></w:ruby></w:r>"
    changes = f"<w:del>{run('10')}</w:del><w:ins>{run('12')}</w:ins>{run('秘', '<w:vanish/>')}{run('億円。')}"
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('枠の中。')}</w:p></w:txbxContent></w:pict></w:r>"
    twice = f"<w:AlternateContent><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:AlternateContent>"

    document = read(word_with(f"<w:sdt><w:p>{ruby}{changes}{twice}</w:p></w:sdt>".encode()), "a.docx")

    assert outline(document) == [": 売上12億円。", ": 枠の中。"]


def test_word_bold_lines_as_headings_and_merged_cells():
    document = docx.Document()
    for heading in ("Sales", "Costs"):
        document.add_paragraph().add_run(heading).bold = True
        document.add_paragraph(f"{heading} rose.")
    table = add_word_table(document, [["Area", "Site", "Cost"], ["East", "Tokyo", "5"], ["", "Sendai", "3"]])
    table.cell(1, 0).merge(table.cell(2, 0))

    found = read(saved(document.save), "a.docx")

    assert outline(found) == ["Sales: Sales rose.", "Costs: Costs rose."]
    assert grids(found)[0][2] == ["East", "Sendai", "3"]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (0.125, "0%", "13%"),
        (0.1 + 0.2, "General", "0.3"),
        (1.234, "General", "1.234"),
        (-1200, '"¥"#,##0;[Red]"¥"\\-#,##0', "-¥1,200"),
        (1234567, '#,##0,"千円"', "1,235千円"),
        (1234.5, '_("$"* #,##0.00_)', "$1,234.50"),
        (12, "[$€-407] 0.0", "€12.0"),
        (7, "000", "007"),
        (date(2026, 4, 1), '[$-411]ggge"年"m"月"d"日"', "2026-04-01"),
        (date(2026, 4, 1), 'm"月"', "4月"),
        (date(2026, 4, 1), "mmm-yy", "Apr-26"),
        (time(9, 30), "h:mm", "9:30"),
        (1.5, "[h]:mm", "36:00"),
    ],
)
def test_excel_cells_read_as_they_are_shown(value, code, shown):
    book = openpyxl.Workbook()
    book.active.append(["Item", "Value"])
    book.active.append(["A", value])
    book.active["B2"].number_format = code

    document = read(saved(book.save), "a.xlsx")

    assert (grids(document)[0][1], document.warnings) == (["A", shown], ())


def test_a_workbook_with_merged_hidden_and_uncalculated_cells():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "売上"
    for row in (
        ["地域", "拠点", "原価", "額"],
        ["東", "東京", 1, 10],
        [None, "仙台", 2, "=D2*2"],
        ["西", "大阪", 3, "#DIV/0!"],
    ):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    sheet.column_dimensions["C"].hidden = True
    sheet.add_image(Image(io.BytesIO(picture())), "G1")
    book.create_sheet("下書き").sheet_state = "hidden"

    document = read(saved(book.save), "a.xlsx")

    assert grids(document) == [
        [["地域", "拠点", "額"], ["東", "東京", "10"], ["東", "仙台", ""], ["西", "大阪", "N/A"]]
    ]
    assert tables(document)[0].place.headings == pictures(document)[0].place.headings == ("売上",)
    causes = ["no saved results", "#DIV/0!", "hidden rows or columns", "hidden sheet"]
    assert all(cause in warning for cause, warning in zip(causes, document.warnings, strict=True))


def test_a_cell_in_the_far_corner_costs_nothing_and_readings_are_not_text():
    name = '<c t="inlineStr"><is><t>地域</t><rPh><t>チイキ</t></rPh></is></c>'
    far = '<row r="1048576"><c r="XFD1048576" t="str"><v>終わり。</v></c></row>'
    rows = f'<row>{name}<c><v>2026</v></c></row><row><c t="str"><v>東</v></c><c><v>5</v></c></row>{far}'

    document = read(sheet_with(rows.encode(), b'<mergeCells><mergeCell ref="C1:XFD1048575"/></mergeCells>'), "a.xlsx")

    assert (grids(document), outline(document)) == ([[["地域", "2026"], ["東", "5"]]], [": 終わり。"])


def test_slides_give_their_number_bullets_and_notes():
    document = read(report_pptx(), "a.pptx")

    assert outline(document)[1:] == [*(f"下期の計画: - {action}" for action in ACTIONS), f"下期の計画: {PLAN}"]
    assert tables(document)[0].place.page == 2


def test_cards_on_a_slide_are_read_one_by_one_and_hidden_slides_not_at_all():
    deck = pptx.Presentation()
    slide, hidden = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    slide.shapes.title.text, hidden.shapes.title.text = "Results", "Draft"
    hidden.element.set("show", "0")
    for text, x, y in [("Sales", 1, 2), ("Profit", 5, 2), ("$48M", 1, 3), ("$5M", 5, 3)]:
        slide.shapes.add_textbox(Inches(x), Inches(y), Inches(3), Inches(0.9)).text = text
    table = slide.shapes.add_table(2, 2, Inches(1), Inches(6), Inches(7), Inches(1)).table
    for cell, text in zip(table.iter_cells(), ["Area", "Staff", "East", "12"], strict=True):
        cell.text = text

    document = read(saved(deck.save), "a.pptx")

    assert outline(document) == [f"Results: {text}" for text in ("Sales", "$48M", "Profit", "$5M")]
    assert grids(document) == [[["Area", "Staff"], ["East", "12"]]]
    assert "hidden slides" in document.warnings[0]
