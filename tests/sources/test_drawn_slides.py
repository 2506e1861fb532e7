"""Slides that say something by where their shapes stand: diagrams, schedules, tiles and titles."""

import io

import pytest
import xlsxwriter
from lxml import etree
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import PP_ALIGN
from pptx.util import Pt

from draftdeck.pipeline import render_text
from tests.support.documents import repacked
from tests.support.formatted import elements, new_slide, read_deck
from tests.support.reading import grids, nested, read, texts


def box(slide, text, left, top, width=100, height=36, kind=MSO_SHAPE.RECTANGLE):
    shape = slide.shapes.add_shape(kind, Pt(left), Pt(top), Pt(width), Pt(height))
    shape.text = text
    return shape


def words(slide, text, left, top, width=60, height=20, size=11, is_centred=False):
    shape = slide.shapes.add_textbox(Pt(left), Pt(top), Pt(width), Pt(height))
    shape.text = text
    for paragraph in shape.text_frame.paragraphs:
        paragraph.runs[0].font.size = Pt(size)
        paragraph.alignment = PP_ALIGN.CENTER if is_centred else None
    return shape


def line(slide, start, end, head="", kind=MSO_CONNECTOR.STRAIGHT):
    connector = slide.shapes.add_connector(kind, *map(Pt, (*start, *end)))
    if head:
        connector.line._get_or_add_ln().extend(elements(f'<a:{head} type="triangle"/>'))
    return connector


def glue(slide, parent, child):
    connector = line(slide, (0, 0), (1, 1), kind=MSO_CONNECTOR.ELBOW)
    connector.begin_connect(child, 0)
    connector.end_connect(parent, 2)


ORGANISATION = ["President", "  Sales", "    Export", "  Plant", "  Finance"]


def organisation(slide):
    places = {
        "Finance": (500, 230),
        "Export": (100, 320),
        "President": (300, 140),
        "Plant": (300, 230),
        "Sales": (100, 230),
    }
    return {name: box(slide, name, *place) for name, place in places.items()}


def test_boxes_with_connectors_fixed_to_them_are_a_tree():
    deck, slide = new_slide()
    boxes = organisation(slide)
    for parent, child in (("Sales", "Export"), *(("President", name) for name in ("Plant", "Finance", "Sales"))):
        glue(slide, boxes[parent], boxes[child])

    assert nested(read_deck(deck)) == ORGANISATION


@pytest.mark.parametrize("in_group", [False, True])
def test_loose_lines_that_meet_in_a_bar_are_a_tree(in_group):
    deck, slide = new_slide()
    canvas = slide.shapes.add_group_shape() if in_group else slide
    organisation(canvas)
    for start, end in (
        ((350, 176), (350, 230)),
        ((150, 203), (550, 203)),
        ((150, 203), (150, 229)),
        ((550, 231), (550, 203)),
        ((150, 266), (150, 320)),
    ):
        line(canvas, start, end)
    if in_group:
        canvas.left, canvas.width = Pt(20), Pt(400)

    document = read_deck(deck)

    assert (nested(document), document.warnings) == (ORGANISATION, ())


def test_arrows_are_a_flow_in_their_own_direction_with_their_labels():
    deck, slide = new_slide()
    for text, left, top in (("Ship", 60, 200), ("In stock?", 260, 200), ("Order", 460, 200), ("", 260, 320)):
        box(slide, text, left, top)
    words(slide, "Buy in", 270, 328)
    line(slide, (360, 218), (460, 218), head="headEnd")
    line(slide, (260, 218), (163, 218), head="tailEnd")
    line(slide, (310, 236), (310, 320), head="tailEnd")
    words(slide, "Yes", 195, 196, width=36)
    words(slide, "No", 312, 268, width=32)

    assert texts(read_deck(deck)) == ["Order → In stock?", "In stock? → (Yes) Ship", "In stock? → (No) Buy in"]


def test_block_arrows_make_a_flow_and_an_arrow_to_nowhere_is_told_of():
    deck, slide = new_slide()
    for index, text in enumerate(["受付", "審査", "承認"]):
        box(slide, text, 500 - 200 * index, 200)
    for left in (225, 425):
        box(slide, "", left, 205, 50, 26, MSO_SHAPE.RIGHT_ARROW).rotation = 180
    line(slide, (350, 236), (350, 400), head="tailEnd")

    document = read_deck(deck)

    assert texts(document) == ["受付 → 審査 → 承認"]
    assert ["slide 2" in warning for warning in document.warnings] == [True]


def test_a_flow_chart_on_a_sheet():
    _, slide = new_slide()
    parts = [box(slide, "Ship", 300, 200), box(slide, "Pack", 100, 200), line(slide, (200, 218), (300, 218), "tailEnd")]
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        book.add_worksheet().insert_textbox("A1", "")
    drawing = (
        b"<wsDr>" + b"".join(b"<anchor>" + etree.tostring(part.element) + b"</anchor>" for part in parts) + b"</wsDr>"
    )

    assert texts(read(repacked(buffer.getvalue(), {"xl/drawings/drawing1.xml": drawing}), "a.xlsx")) == ["Pack → Ship"]


def test_rules_between_and_under_cards_join_nothing():
    deck, slide = new_slide()
    box(slide, "Price", 100, 200, 200)
    box(slide, "Speed", 310, 200, 200)
    line(slide, (305, 190), (305, 250))
    line(slide, (100, 238), (510, 238))

    document = read_deck(deck)

    assert (texts(document), document.warnings) == (["Price", "Speed"], ())


def halves(slide):
    for index, year in enumerate(["2026年度", "2027年度"]):
        box(slide, year, 200 + 240 * index, 130, 240, 24)
    for index in range(4):
        box(slide, "下期" if index % 2 else "上期", 200 + 120 * index, 154, 120, 24)


def test_a_bar_over_two_half_years_lasts_both():
    deck, slide = new_slide()
    halves(slide)
    words(slide, "基幹刷新", 60, 195, 120)
    box(slide, "要件定義", 204, 190, 124, 30, MSO_SHAPE.PENTAGON)
    box(slide, "開発", 326, 190, 230, 30, MSO_SHAPE.PENTAGON)
    words(slide, "教育", 60, 245, 120)
    box(slide, "", 442, 245, 236, 20)
    box(slide, "", 600, 290, 16, 16, MSO_SHAPE.DIAMOND)
    words(slide, "稼働", 618, 288)
    words(slide, "予算は別途。", 60, 420, 400)

    document = read_deck(deck)

    assert grids(document) == [
        [
            ["項目", "開始", "終了"],
            ["基幹刷新 / 要件定義", "2026年度 上期", "2026年度 上期"],
            ["基幹刷新 / 開発", "2026年度 下期", "2027年度 上期"],
            ["教育", "2027年度 上期", "2027年度 下期"],
            ["稼働", "2027年度 下期", "2027年度 下期"],
        ]
    ]
    assert (texts(document), document.warnings) == (["予算は別途。"], ())


@pytest.mark.parametrize("is_shaded", [False, True])
def test_bars_on_a_table_of_months_and_its_shaded_cells(is_shaded):
    deck, slide = new_slide()
    table = slide.shapes.add_table(4, 5, Pt(60), Pt(140), Pt(600), Pt(160)).table
    for column, text in enumerate(["Work", "Apr", "May", "Jun", "Jul"]):
        table.cell(0, column).text = text
    for row, (task, first, last) in enumerate([("Survey", 1, 2), ("Build", 2, 4), ("Review", 1, 0)], 1):
        table.cell(row, 0).text = task
        for column in range(first, last + 1) if is_shaded else ():
            table.cell(row, column).fill.solid()
            table.cell(row, column).fill.fore_color.rgb = RGBColor(0, 90, 160)
        if last and not is_shaded:
            line(slide, (65 + 120 * first, 160 + 40 * row), (175 + 120 * last, 160 + 40 * row), head="tailEnd")

    assert grids(read_deck(deck)) == [
        [["Task", "Start", "End"], ["Survey", "Apr", "May"], ["Build", "May", "Jul"], ["Review", "", ""]]
    ]


@pytest.mark.parametrize(("shift", "dates"), [(0, [["Q1", "Q2"], ["Q2", "Q4"]]), (50, [["", ""], ["", ""]])])
def test_bare_names_give_dates_only_if_the_bars_end_between_them(shift, dates):
    deck, slide = new_slide()
    for index in range(4):
        words(slide, f"Q{index + 1}", 230 + 100 * index, 140, 40, is_centred=True)
    box(slide, "Pilot", 200 + shift, 190, 200 - 2 * shift + 50 * bool(shift) * 2)
    box(slide, "Rollout", 300 + shift, 240, 300 - 2 * shift)

    document = read_deck(deck)

    assert grids(document)[0][1:] == [["Pilot", *dates[0]], ["Rollout", *dates[1]]]
    assert (texts(document), len(document.warnings)) == ([], bool(shift))


@pytest.mark.parametrize(
    ("names", "dates"),
    [(["4/6", "4/13", "4/20", "4/27"], ["week of 4/6", "week of 4/13"]), (["Jan", "Apr", "Jul", "Oct"], ["", ""])],
)
def test_a_column_that_is_named_after_its_start_does_not_end_there(names, dates):
    deck, slide = new_slide()
    for index, name in enumerate(names):
        box(slide, name, 200 + 100 * index, 140)
    box(slide, "Pilot", 200, 190, 200)
    box(slide, "Rollout", 300, 240, 300)

    assert grids(read_deck(deck))[0][1] == ["Pilot", *dates]


def test_lines_between_plain_names_mark_the_columns_and_a_lane_is_no_bar():
    deck, slide = new_slide()
    box(slide, "", 200, 180, 400, 100)
    for index, name in enumerate(["FY26 H1", "FY26 H2", "FY27 H1", "FY27 H2"]):
        words(slide, name, 202 + 100 * index, 140)
        line(slide, (200 + 100 * index, 140), (200 + 100 * index, 340))
    box(slide, "Trial", 340, 190, 110, 24)
    box(slide, "Support", 200, 240, 400, 24)
    box(slide, "The budget is agreed.", 200, 400, 400)

    document = read_deck(deck)

    assert grids(document)[0][1:] == [["Trial", "FY26 H2", "FY27 H1"], ["Support", "FY26 H1", "FY27 H2"]]
    assert texts(document) == ["The budget is agreed."]


def test_cards_under_years_are_no_schedule():
    deck, slide = new_slide()
    for index, text in enumerate(["Founded", "First shop", "Listed"]):
        box(slide, str(2020 + index), 100 + 170 * index, 140, 160)
        box(slide, text, 100 + 170 * index, 190, 160, 80)
    box(slide, "We grew every year", 100, 300, 500)

    assert grids(read_deck(deck)) == []


def test_our_own_diagrams_are_read_back():
    deck = render_text(
        "## Team\n\n::: tree\n- President\n  - Sales\n    - Export\n  - Plant\n  - Finance\n:::\n\n"
        "## Plan\n\n::: gantt\n|Task|Start|End|\n|-|-|-|\n|Survey|2026-04|2026-05|\n|Build|2026-06|2026-09|\n:::\n"
    )

    document = read(deck.pptx, "a.pptx")

    assert nested(document)[:5] == ORGANISATION
    assert [(row[0], *(cell[-3:] for cell in row[1:])) for row in grids(document)[0][1:]] == [
        ("Survey", "Apr", "May"),
        ("Build", "Jun", "Sep"),
    ]


@pytest.mark.parametrize("has_panels", [False, True])
def test_a_large_figure_takes_the_label_above_it(has_panels):
    deck, slide = new_slide()
    for left, (label, figure, remark) in {
        60: ("Orders", "1,240", "Best since May"),
        300: ("Returns", "3.1%", "Target is 2%"),
    }.items():
        if has_panels:
            box(slide, "", left - 10, 150, 220, 150).fill.background()
        words(slide, label, left, 160, 50)
        words(slide, figure, left, 185, 150, 50, size=36)
        words(slide, remark, left, 238, 140)
    words(slide, "Both are for June", 60, 335, 440)

    assert texts(read_deck(deck)) == [
        "Orders: 1,240, Best since May",
        "Returns: 3.1%, Target is 2%",
        "Both are for June",
    ]


def test_a_long_message_in_a_text_box_is_the_title_and_a_small_label_is_not():
    deck, _ = new_slide()
    message = "Repairs took twice as long in the north, where a third of the vans were off the road for most of May."
    for has_message in (True, False):
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        words(slide, "FLEET", 30, 8, size=9)
        if has_message:
            words(slide, message, 30, 30, 660, 60, size=22)
        words(slide, "Twelve vans waited for parts.", 30, 200, 600, size=14)

    assert read_deck(deck).slide_titles[2:] == (message, "")
