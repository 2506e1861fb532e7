"""Charts and key figures."""

import io

import pytest
import xlsxwriter
from pptx.chart.data import BubbleChartData, CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches, Pt

from draftdeck.making.sources import Picture
from draftdeck.pipeline import render_text
from tests.support.formatted import elements, new_slide, read_deck
from tests.support.reading import grids, read, tables, texts


def chart_of(data, kind=XL_CHART_TYPE.COLUMN_CLUSTERED):
    deck, slide = new_slide()
    return deck, slide.shapes.add_chart(kind, 0, Inches(2), Inches(8), Inches(4), data).chart


def columns(*values, number_format="General"):
    data = CategoryChartData(number_format)
    data.categories = ["East", "West"]
    data.add_series("Sales", values)
    return chart_of(data)


def test_three_levels_of_categories():
    data = CategoryChartData()
    for year in ("2025", "2026"):
        half = data.add_category(year).add_sub_category("H1")
        for quarter in ("Q1", "Q2"):
            half.add_sub_category(quarter)
    data.add_series("Staff", [2001, 2002, 2003, 2004])

    assert grids(read_deck(chart_of(data)[0])) == [
        [["", "Staff"], ["2025 H1 Q1", "2001"], ["2025 H1 Q2", "2002"], ["2026 H1 Q1", "2003"], ["2026 H1 Q2", "2004"]]
    ]


@pytest.mark.parametrize(
    ("second_x", "grid"),
    [(1, [["Load", "A", "B"], ["1", "5", "6"]]), (70, [["", "Load", "y"], ["A", "1", "5"], ["B", "70", "6"]])],
)
def test_each_scatter_series_keeps_its_x_values(second_x, grid):
    data = XyChartData()
    data.add_series("A").add_data_point(1, 5)
    data.add_series("B").add_data_point(second_x, 6)
    deck, chart = chart_of(data, XL_CHART_TYPE.XY_SCATTER)
    chart.category_axis.axis_title.text_frame.text = "Load"

    assert grids(read_deck(deck)) == [grid]


def test_bubbles_keep_their_size():
    (data := BubbleChartData()).add_series("A").add_data_point(1, 5, 40)

    assert grids(read_deck(chart_of(data, XL_CHART_TYPE.BUBBLE)[0]))[0][1] == ["A", "1", "5", "40"]


@pytest.mark.parametrize(
    ("title", "heading", "caption"),
    [
        ("（単位：億円）", "Sales (億円)", "（単位：億円）"),
        ("Sales (USD million)", "Sales (USD million)", ""),
        ("Tonnes shipped", "Sales", "Tonnes shipped"),
    ],
)
def test_an_axis_title_gives_the_unit(title, heading, caption):
    deck, chart = columns(195, 201)
    chart.value_axis.axis_title.text_frame.text = title

    [table] = tables(read_deck(deck))

    assert (table.header[1], table.caption) == (heading, caption)


@pytest.mark.parametrize("by_format", [False, True])
def test_an_axis_in_millions_scales_the_values_that_its_title_speaks_of(by_format):
    deck, chart = columns(195_400_000, 88_000_000)
    chart.value_axis.axis_title.text_frame.text = "USD million"
    if by_format:
        chart.value_axis.tick_labels.number_format = "0,,"
    else:
        chart.value_axis._element.extend(elements('<c:dispUnits><c:builtInUnit val="millions"/></c:dispUnits>'))

    assert tables(read_deck(deck))[0].values == (("East", "195.4"), ("West", "88"))


def test_a_chart_has_number_formats_as_a_sheet_has():
    [table] = tables(read_deck(columns(1234567, -845000, number_format='0!.0,"万円";"▲"0!.0,"万円"')[0]))

    assert [row[1] for row in (*table.rows, *table.values)] == ["123.5万円", "▲84.5万円", "123.4567万円", "-84.5万円"]


@pytest.mark.parametrize(
    ("is_on_axis", "code", "shown", "value"),
    [(False, "0%", "6%", "6.25%"), (True, '0"億円"', "0.0625億円", "0.0625億円"), (True, '[m]"分"', "90分", "90分")],
)
def test_a_unit_that_only_the_labels_or_the_axis_show(is_on_axis, code, shown, value):
    deck, chart = columns(0.0625, 0.5)
    chart.plots[0].has_data_labels = not is_on_axis
    labels = chart.value_axis.tick_labels if is_on_axis else chart.plots[0].data_labels
    labels.number_format = code

    [table] = tables(read_deck(deck))

    assert (table.rows[0][1], table.values[0][1]) == (shown, value)


def test_a_waterfall_gives_its_steps_and_not_what_holds_them_up():
    deck = render_text(
        "## Profit\n\n::: chart waterfall\n|A|B|\n|-|-|\n|Start|20|\n|Price|7|\n|Pay|-2|\n|End|25|\n:::\n"
    )

    [table] = tables(read(deck.pptx, "a.pptx"))

    assert [list(filter(None, row)) for row in table.values] == [
        ["Start", "20"],
        ["Price", "7"],
        ["Pay", "-2"],
        ["End", "25"],
    ]


def test_a_sentence_that_is_broken_by_hand_stays_one():
    deck, slide = new_slide(layout=1)
    slide.shapes.title.text = "Sales rose in all\vNordic markets"
    slide.placeholders[1].text = "保守は2.1倍に\vなった。\v装置は横ばい。\nFares: 10\v200"

    document = read_deck(deck)

    assert document.slide_titles[1] == "Sales rose in all Nordic markets"
    assert texts(document) == ["保守は2.1倍になった。", "装置は横ばい。", "Fares: 10 / 200"]


def test_a_chart_on_a_sheet_adds_its_unit_but_not_its_cells_again():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet, chart = book.add_worksheet("Q1 data"), book.add_chart({"type": "column"})
        for number, row in enumerate([["Site", "Sales"], ["East", 195], ["West", 88]]):
            sheet.write_row(number, 0, row)
        chart.add_series({"name": ["Q1 data", 0, 1], "values": ["Q1 data", 1, 1, 2, 1]})
        chart.set_y_axis({"name": "USD million"})
        sheet.insert_chart("D2", chart)

    document = read(buffer.getvalue(), "a.xlsx")

    assert (len(tables(document)), texts(document)) == (1, ["Sales (USD million)"])


def add_text(slide, text, x, y, points, width=2.9):
    shape = slide.shapes.add_textbox(Inches(x), Inches(y), Inches(width), Inches(points / 50))
    shape.text = text
    shape.text_frame.paragraphs[0].runs[0].font.size = Pt(points)


def test_a_card_is_one_statement_however_its_boxes_lie():
    deck, slide = new_slide()
    for x, (label, figure, change) in enumerate([("Sales", "$48M", "+12%"), ("Stores", "14", "3 new")]):
        add_text(slide, figure, 1 + 3 * x, 3, 40)
        add_text(slide, label, 1 + 3 * x, 2.3, 14)
        add_text(slide, change, 1 + 3 * x, 4.2, 12)
    add_text(slide, "Beside the slide", -5, 3, 14)

    document = read_deck(deck)

    assert texts(document) == ["Sales: $48M, +12%", "Stores: 14, 3 new"]
    assert "beside a slide" in document.warnings[0]


def test_numbered_steps_are_no_cards():
    deck, slide = new_slide()
    for x, label in enumerate(["Plan", "Build"]):
        add_text(slide, f"{x + 1}", 1 + 4 * x, 3, 40)
        add_text(slide, label, 1 + 4 * x, 3.9, 14)

    assert texts(read_deck(deck)) == ["1", "Plan", "2", "Build"]


def test_a_deck_of_our_own_reads_back_slide_by_slide():
    markdown = (
        "# Review\n\n## Sales rose\n\n::: kpi\n- 売上: 48億円 (+14%)\n- 91%: 更新率\n:::\n\n"
        "## East leads\n\n::: chart column\n|Site|Sales|\n|-|-|\n|East|195|\n|West|88|\n:::\n\n"
        "::: notes\nSay thanks.\n:::\n"
    )

    document = read(render_text(markdown).pptx, "a.pptx")

    parts = [part for part in document.parts if not isinstance(part, Picture)]
    assert document.slide_titles == ("Review", "Sales rose", "East leads")
    assert [(part.place.page, getattr(part, "text", None) or part.values) for part in parts] == [
        (2, "売上: 48億円、+14%"),
        (2, "更新率: 91%"),
        (3, (("East", "195"), ("West", "88"))),
        (3, "Say thanks."),
    ]
    assert parts[-1].is_speaker_note
