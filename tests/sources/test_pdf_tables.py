"""Tables in a PDF are read right, or kept as text with a warning."""

import random
import re
from functools import partial
from itertools import count, product

import pytest
from reportlab import platypus

from draftdeck.making.sources import transcript
from tests.support.documents import PDF_GRID, pdf, pdf_table, pdf_text
from tests.support.pdf_pages import HEIGHT, drawn, texts
from tests.support.reading import grids, read, tables

EAST = [["Plant", "Units", "Faults"], ["Mito", "1,240", "31"], ["Oyama", "2,310", "58"], ["Kofu", "870", "12"]]
WEST = [["Plant", "Units", "Faults"], ["Kure", "640", "9"], ["Tosu", "115", "4"]]
LEFTS = [64, 164, 244]


def in_each_style(rows, styles, **options):
    """The grids of one file that has the table once in each style."""
    story = [part for style in styles for part in (pdf_table(rows, *style, **options), pdf_text("以上の通りです。"))]
    return grids(read(pdf(story), "a.pdf"))


def for_each(draw, variants):
    """The grids of one file that has a page for each variant."""

    def page(sheet, variant):
        sheet.put(60, 97, "The output of each plant was counted at the end of the month, and is shown in the table.")
        draw(sheet, *variant)

    return grids(drawn(*(partial(page, variant=variant) for variant in variants)))


def test_a_turned_table_under_upright_text():
    def draw(sheet, angle, is_boxed):
        sheet.translate(300, 400)
        sheet.rotate(angle)
        sheet.translate(-150, 200 - HEIGHT)
        sheet.boxed(EAST) if is_boxed else sheet.rows(EAST, LEFTS)

    assert for_each(draw, product([90, 180, 270], [True, False])) == [EAST] * 6


def test_turned_names_in_a_header():
    def draw(sheet, angle, is_boxed):
        sheet.put(64, 146, "Plant")
        for left, name in ((146, "Units"), (216, "Faults")):
            sheet.saveState()
            sheet.translate(left, HEIGHT - 146)
            sheet.rotate(angle)
            sheet.put(0, HEIGHT, name)
            sheet.restoreState()
        sheet.rows(EAST[1:], [64, 134, 204], 164, 20)
        if is_boxed:
            sheet.grid([60, 130, 200, 270], [HEIGHT - y for y in (100, 150, 170, 190, 210)])

    assert for_each(draw, [(90, True), (90, False), (45, False)]) == [EAST] * 3


def test_tables_side_by_side():
    def draw(sheet, how):
        if how == "boxed":
            sheet.boxed(EAST)
            sheet.boxed(WEST, left=282)
        elif how == "one after the other":
            sheet.rows(EAST, [60, 120, 180])
            sheet.rows(WEST, [320, 380, 440])
        else:
            sheet.rows([a + b for a, b in zip(EAST, [*WEST, []], strict=True)], [60, 120, 180, 260, 320, 380])
        for y in (137, 155, 210) if how == "under shared rules" else ():
            sheet.rule(55, 430, y)

    ways = [["boxed"], ["one after the other"], ["row by row"], ["under shared rules"]]

    assert for_each(draw, ways) == [EAST, WEST] * 4


@pytest.mark.parametrize("is_ruled", [True, False])
def test_tables_below_one_another_keep_their_captions(is_ruled):
    def draw(sheet):
        for top, caption, rows in ((150, "Table 1 East", EAST), (250, "Table 2 West", WEST)):
            sheet.put(64, top - 20, caption)
            sheet.rows(rows, LEFTS, top)
            for y in (top - 13, top + 5, top + 18 * len(rows) - 12) if is_ruled else ():
                sheet.rule(60, 300, y)

    assert [(table.caption, len(table.rows)) for table in tables(drawn(draw))] == [
        ("Table 1 East", 3),
        ("Table 2 West", 2),
    ]


def test_a_table_whatever_the_order_of_its_cells():
    def draw(sheet, order):
        for row, column in sorted(product(range(4), range(3)), key=order):
            sheet.put(LEFTS[column], 150 + 18 * row, EAST[row][column])

    by_column, header_last, one_cell_last = (lambda at: at[1]), (lambda at: not at[0]), (lambda at: at == (0, 1))

    assert for_each(draw, [[by_column], [header_last], [one_cell_last]]) == [EAST] * 3


def test_borders_drawn_as_filled_corners():
    def draw(sheet):
        sheet.rows(EAST, [64, 134, 204], 164, 20)
        sheet.put(64, 245, "(2) Orders")
        for x in (130, 200, 270):
            for y in range(HEIGHT - 230, HEIGHT - 150, 20):
                path = sheet.beginPath()
                path.moveTo(x, y)
                for point in ((x, y + 20), (x - 0.7, y + 20), (x - 0.7, y + 0.7), (x - 70, y + 0.7), (x - 70, y)):
                    path.lineTo(*point)
                sheet.drawPath(path, stroke=0, fill=1)
        sheet.rows(WEST, [64, 134, 204], 264, 20)

    assert grids(drawn(draw)) == [EAST, WEST]


def test_rows_of_dashes_and_names_of_groups_stay_rows():
    rows = [
        ["拠点", "上期", "下期"],
        ["国内", "", ""],
        ["水戸", "410", "433"],
        ["小山", "－", "－"],
        ["甲府", "…", "△98"],
    ]
    three_rules = [("LINEABOVE", (0, 0), (-1, 1), 1, "black"), ("LINEBELOW", (0, -1), (-1, -1), 1, "black")]

    assert in_each_style(rows, [[], three_rules, [PDF_GRID]], colWidths=70) == [rows] * 3


def test_a_header_without_walls():
    body = ("GRID", (0, 1), (-1, -1), 0.5, "black")
    framed = [body, ("BOX", (0, 0), (-1, -1), 1, "black")]
    shaded = [body, ("BACKGROUND", (0, 0), (-1, 0), "navy"), ("TEXTCOLOR", (0, 0), (-1, 0), "white")]

    assert in_each_style(EAST, [[body], framed, shaded], colWidths=70) == [EAST] * 3


def test_a_deep_header_is_joined():
    header = [["", "国内", "", "海外", ""], ["部門", "計画", "実績", "計画", "実績"], ["", *["（台）"] * 4]]
    body = [["水戸", "10", "12", "30", "28"], ["小山", "40", "41", "7", "9"]]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    styles = [[*spans, PDF_GRID], [*spans, ("LINEBELOW", (0, 2), (-1, 2), 1, "black")], spans]

    found = in_each_style(header + body, styles, colWidths=60)

    names = ["部門", "国内計画（台）", "国内実績（台）", "海外計画（台）", "海外実績（台）"]
    assert [[name.replace(" ", "") for name in grid[0]] for grid in found] == [names] * 3
    assert [grid[1:] for grid in found] == [body] * 3


def test_figures_above_one_another_in_a_cell_stay_two():
    rows = [["Item", "Sizes", "Price"], ["Bolt", "10\n200", "5"], ["Nut", "30", "2"]]

    assert in_each_style(rows, [[PDF_GRID]]) == [[rows[0], ["Bolt", "10 / 200", "5"], rows[2]]]


def test_a_table_inside_a_cell_leaves_the_outer_one_whole():
    inner = pdf_table(WEST, PDF_GRID)
    rows = [["Area", "Sales", "Detail"], ["North", "120", inner], ["South", "340", "none"]]

    assert in_each_style(rows, [[PDF_GRID]]) == [[rows[0], ["North", "120", ""], rows[2]], WEST]


def test_currency_signs_set_apart_and_a_unit_above():
    def draw(sheet):
        sheet.put(200, 130, "(in millions)")
        sheet.rows([["", "2025", "2026"]], [0, 240, 320], align="right")
        for y, label, sign, figures in ((168, "Sales", "$", ("1,200", "1,350")), (186, "Tax", "", ("(35)", "40"))):
            sheet.put(60, y, label)
            for right, figure in zip((240, 320), figures, strict=True):
                sheet.put(right - 55, y, sign)
                sheet.put(right, y, figure, align="right")

    document = drawn(draw)

    assert grids(document) == [[["", "2025", "2026"], ["Sales", "$1,200", "$1,350"], ["Tax", "(35)", "40"]]]
    assert tables(document)[0].caption == "(in millions)"


def test_figures_after_leaders_are_data_even_when_they_rise():
    rows = [["家賃", "12"], ["電気", "45"], ["給与", "900"]]

    def draw(sheet, dots):
        sheet.rows([[f"{name}{dots}{cost}"] for name, cost in rows], [60])

    assert for_each(draw, [["." * 30], [" ." * 15], ["…" * 10], ["・" * 10], ["-" * 20]]) == [[["", ""], *rows]] * 5


def test_a_table_of_contents_is_left_out():
    entries = [[f"{name} {'.' * 40} {page}"] for name, page in (("Summary", 2), ("Sales", 2), ("Outlook", 3))]

    def body(sheet):
        sheet.put(60, 150, "Costs rose.")

    for lines, pages in ((entries, 2), ([["Contents"], *entries], 1)):
        document = drawn(lambda sheet, lines=lines: sheet.rows(lines, [60]), *[body] * pages)
        assert (grids(document), texts(document)) == ([], ["Costs rose."] * pages)


def test_a_table_of_sentences_has_no_header_and_a_new_table_on_the_next_page_is_its_own():
    rows = [["Safety", "Nobody is hurt at work in any of our plants."], ["Trust", "We keep each promise that we make."]]
    story = [pdf_table(rows, PDF_GRID), pdf_text("以上の通り。"), pdf_table(EAST, PDF_GRID), platypus.PageBreak()]
    other = [["Shop", "Staff", "Hours"], *WEST[1:]]

    assert grids(read(pdf([*story, pdf_table(other, PDF_GRID)]), "a.pdf")) == [[["", ""], *rows], EAST, other]


@pytest.mark.parametrize(
    "cells",
    [
        [(64, "Kofu"), (180, "870,000,000,000")],
        [(64, "Kofu"), (164, "870 12 44")],
        [(64, "Kofu"), (164, "870"), (215, "77"), (244, "12")],
    ],
    ids=["a figure across two columns", "several figures in a cell", "a figure under no name"],
)
def test_an_uncertain_table_is_text_and_its_page_is_named(cells):
    def draw(sheet):
        sheet.rows(EAST[:3], LEFTS)
        for left, cell in cells:
            sheet.put(left, 204, cell)

    document = drawn(lambda sheet: sheet.boxed(WEST), draw)

    assert grids(document) == [WEST]
    assert texts(document, page=2)[1:] == ["Mito; 1,240; 31", "Oyama; 2,310; 58", "; ".join(cell for _, cell in cells)]
    assert "table on page 2 are uncertain" in document.warnings[0]


def test_names_on_the_left_of_their_cells_over_figures_on_the_right():
    def draw(sheet):
        sheet.rows(EAST[:1], [60, 110, 180])
        sheet.rows([row[:1] for row in EAST[1:]], [60], 168)
        sheet.rows([row[1:] for row in EAST[1:]], [176, 246], 168, align="right")

    assert grids(drawn(draw)) == [EAST]


def test_no_word_or_figure_is_lost_or_fused_on_pages_of_random_cells_and_rules():
    chance, numbers, typed = random.Random(7), count(3000), []

    def draw(sheet, ruled, walled):
        rows, columns = chance.randint(2, 7), chance.randint(2, 5)
        for row, column in product(range(rows), range(columns)):
            x, y = 60 + 95 * column, 150 + 26 * row
            if chance.random() < 0.85:
                is_word = not column or chance.random() < (0.2 if row else 0.8)
                typed.append(f"item{next(numbers)}" if is_word else str(next(numbers)))
                sheet.put(x + chance.choice([4, 4, 30]), y + chance.choice([15, 15, 21]), typed[-1])
            if chance.random() < ruled:
                sheet.rule(x, x + 95, y)
            if chance.random() < walled:
                sheet.wall(x, y, y + 26)

    shares = [(0, 0), (0.9, 0), (0.8, 0.8)] * 20
    printed = transcript(drawn(*(partial(draw, ruled=ruled, walled=walled) for ruled, walled in shares)))

    assert set(re.findall(r"(?:item)?\d[\d,]{3,}", printed.partition("Warning")[0])) == set(typed)


def test_two_figures_on_a_line_are_never_one():
    document = drawn(lambda sheet: sheet.rows([["Bolts", "10", "200"]], [60, 120, 140]))

    assert texts(document) == ["Bolts; 10; 200"]


@pytest.mark.parametrize("columns", [2, 3])
def test_rows_at_the_foot_of_a_page_and_alone_on_the_next_are_not_page_numbers(columns):
    rows = [row[:columns] for row in [*EAST, WEST[1]]]

    document = drawn(
        lambda sheet: sheet.rows(rows[:-1], LEFTS, 720, 24), lambda sheet: sheet.rows(rows[-1:], LEFTS, 60)
    )

    assert (grids(document), document.warnings) == ([rows], ())
