from datetime import date

import pytest
from openpyxl.worksheet.table import Table
from pptx.dml.color import RGBColor

from draftdeck.errors import DraftDeckError
from draftdeck.making.editing import EditedDeck, NewData, UneditableError
from draftdeck.making.editing.formulas import FormulaError, evaluate
from tests.support import hand_made as made

RED, GREY, WHITE = (RGBColor.from_string(code) for code in ("CC0000", "EEEEEE", "FFFFFF"))


def paint(target, colour):
    target.fill.solid()
    target.fill.fore_color.rgb = colour


def edited(deck):
    file = EditedDeck(made.saved(deck), "deck.pptx")
    return file, file.slides[0].shapes[-1]


def reopened(file):
    return made.opened(file.saved()).slides[0]


def chart_deck(categories=("North", "South", "West")):
    deck = made.new_deck()
    return deck, made.add_chart(made.add_slide(deck, "Sales"), categories, {"Sales": [30, 20, 10]})


def test_only_the_slide_that_changed_is_written_anew():
    deck = made.new_deck()
    made.add_slide(deck, "One", ["We sold $1", ".4M", " in all"]).shapes[1].text_frame.paragraphs[0].runs[
        1
    ].font.bold = 1
    made.add_slide(deck, "Two", "Stays")
    data = made.saved(deck)
    file = EditedDeck(data, "deck.pptx")
    assert [shape.paragraphs[0].text for slide in file.slides for shape in slide.shapes][1] == "We sold $1.4M in all"
    assert file.saved() == data

    file.slides[0].shapes[1].paragraphs[0].replace(8, 13, "$1.2M")

    before, after = made.parts(data), made.parts(file.saved())
    assert [name for name in after if after[name] != before[name]] == ["ppt/slides/slide1.xml"]
    runs = reopened(file).shapes[1].text_frame.paragraphs[0].runs
    assert [(run.text, run.font.bold) for run in runs] == [("We sold $1", None), (".2M", True), (" in all", None)]


@pytest.mark.parametrize("new", ["Sales came in below budget", "<b> & more", "", "So: July sales were above budget!"])
def test_a_paragraph_is_rewritten_across_its_runs(new):
    deck = made.new_deck()
    made.add_slide(deck, "One", ["July", " sales were ", "above budget"])
    file, shape = edited(deck)

    shape.paragraphs[0].rewrite(new)

    assert made.lines_of(reopened(file))[1] == new


def test_a_new_row_keeps_the_stripes_and_a_row_that_stands_out_moves_with_its_label():
    deck = made.new_deck()
    table = made.add_table(made.add_slide(deck, "T"), [[name, "1"] for name in "HABCDEF"])
    for place, row in enumerate(table.rows):
        for cell in row.cells:
            paint(cell, RED if place == 3 else GREY if place % 2 else WHITE)
    file, shape = edited(deck)

    assert shape.table.arrange_rows([0, 3, 1, 1, 2, 4, 5, 6], room=shape.frame.height * 1.1, copies={3})
    shape.table.write(3, 0, "New")

    rows = made.table_of(reopened(file)).rows
    assert [row.cells[0].text for row in rows] == ["H", "C", "A", "New", "B", "D", "E", "F"]
    assert [row.cells[1].fill.fore_color.rgb for row in rows][1:] == [RED, WHITE, GREY, WHITE, GREY, WHITE, GREY]
    assert sum(row.height for row in rows) <= shape.frame.height * 1.1


def test_a_chart_and_its_workbook_change_together_and_colours_follow_their_labels():
    deck, chart = chart_deck()
    paint(chart.series[0].points[1].format, RED)
    chart.value_axis.maximum_scale = 40

    def furnish(book):
        book.create_sheet("Other")["A1"] = "=Sheet1!B2*2"
        for row, remark in enumerate([["Region", "Note"], ["North", "n"], ["South", "s"], ["West", "w"]], 1):
            book["Sheet1"].cell(row, 1, remark[0]), book["Sheet1"].cell(row, 3, remark[1])
        book["Sheet1"].add_table(Table(displayName="Data", ref="A1:C4"))

    made.edit_workbook(chart, furnish)
    file, shape = edited(deck)

    shape.chart.write(
        NewData(["South", "=East", "North", "West"], ["Net"], [[50.0, 40.0, 30.0, None]], [1, None, 0, 2])
    )

    chart = made.chart_of(reopened(file))
    assert made.drawn(chart) == {"Net": {"South": 50, "=East": 40, "North": 30, "West": None}}
    assert not made.disagreements(chart)
    assert chart._chartSpace.xpath("//c:dPt/c:idx/@val") == ["0"]
    assert chart.value_axis.maximum_scale == 60
    book = made.workbook_of(chart)
    assert [cell.value for cell in book["Sheet1"]["C"]] == ["Note", "s", None, "n", "w"]
    assert (book["Sheet1"]["A3"].data_type, book["Other"]["A1"].value) == ("s", "=Sheet1!B2*2")
    table = book["Sheet1"].tables["Data"]
    assert (table.ref, table.column_names[1]) == ("A1:C5", "Net")


def test_a_date_axis_gains_a_month_and_the_latest_keeps_its_colour():
    deck, chart = chart_deck([date(2026, month, 1) for month in (5, 6, 7)])
    paint(chart.series[0].points[2].format, RED)
    file, shape = edited(deck)
    days = [*shape.chart.categories, "2026-08-01"]
    assert days[0] == "2026-05-01"

    shape.chart.write(NewData(days, ["Sales"], [[30.0, 20.0, 10.0, 5.0]], [0, 1, 2, None], latest=(2, 3)))

    chart = made.chart_of(reopened(file))
    assert made.workbook_of(chart)["Sheet1"]["A5"].value.date() == date(2026, 8, 1)
    assert not made.disagreements(chart)
    assert chart._chartSpace.xpath("//c:dPt/c:idx/@val") == ["3"]


@pytest.mark.parametrize(("cell", "content", "reason"), [("B3", "=10*2", "formulas"), ("B5", 60, "other cells")])
def test_a_chart_that_cannot_be_changed_safely_is_left_whole(cell, content, reason):
    deck, chart = chart_deck()
    made.edit_workbook(chart, lambda book: book["Sheet1"].__setitem__(cell, content))
    data = made.saved(deck)
    file = EditedDeck(data, "deck.pptx")

    with pytest.raises(UneditableError, match=reason):
        file.slides[0].shapes[1].chart.write(NewData("ABCD", ["Sales"], [[1.0, 2.0, 3.0, 4.0]], [0, 1, 2, None]))

    assert file.saved() == data


def test_formulas_are_worked_out_as_excel_would():
    def cell(row, column):
        return {(2, 2): 10.0, (3, 2): -4.0, (2, 1): "North"}.get((row, column))

    assert evaluate("MAX(0,SUM($B$2:B4))-2*-B3/(1+1)", cell) == 2
    assert evaluate('IF(B3<0,A2&": "&TEXT(ABS(B3),"0.0"),NA())', cell) == "North: 4.0"
    for beyond in ("VLOOKUP(A2,A2:B3,2)", "Other!B2", "SUM(B2", "B2:B3"):
        with pytest.raises(FormulaError):
            evaluate(beyond, cell)


def test_tags_are_set_without_touching_those_of_a_copy():
    deck = made.new_deck()
    made.add_slide(deck, "One", "Text")
    file, shape = edited(deck)
    shape.set_tag("OURS", 'a "<value>"')
    shape.element.addnext(shape.element.__deepcopy__({}))
    file = EditedDeck(file.saved(), "deck.pptx")

    file.slides[0].shapes[2].set_tag("OURS", "another")

    shapes = EditedDeck(file.saved(), "deck.pptx").slides[0].shapes
    assert [shape.tags for shape in shapes] == [{}, {"OURS": 'a "<value>"'}, {"OURS": "another"}]


def test_a_file_that_is_no_deck_gets_a_clear_error():
    _, chart = chart_deck()
    with pytest.raises(DraftDeckError, match="not a PowerPoint file"):
        EditedDeck(chart.part.chart_workbook.xlsx_part.blob, "a.pptx")
    with pytest.raises(DraftDeckError, match="damaged"):
        EditedDeck(made.saved(made.new_deck())[:-200], "a.pptx")
