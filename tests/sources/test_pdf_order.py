"""Vertical lines, wrapped rows and headings over several columns, and the warning where they are not sure."""

import pytest

from tests.support.pdf_pages import drawn, texts
from tests.support.reading import grids

LINES = ["春には新しい店を開きました", "夏には倉庫を広げました", "秋には人を増やしました", "冬には祝いの会を開きます"]
ROWS = [["North", "41", "17", "23"], ["South", "36", "29", "12"], ["West", "58", "11", "34"]]


@pytest.mark.parametrize("order", [(3, 2, 1, 0), (2, 0, 3, 1), (1, 2, 3, 0)])
@pytest.mark.parametrize("tiers", [1, 2])
def test_vertical_lines_are_read_from_the_right_and_tier_by_tier(order, tiers):
    def draw(sheet):
        for tier in range(tiers):
            for number in order:
                for place, letter in enumerate(LINES[number][tier:]):
                    sheet.put(500 - 26 * number, 100 + 300 * tier + 12 * place, letter, size=12)

    document = drawn(draw)

    assert document.title + "".join(texts(document)) == "".join(line[tier:] for tier in range(tiers) for line in LINES)


@pytest.mark.parametrize(("is_ruled", "pitch"), [(True, 12), (True, 20), (False, 20)])
@pytest.mark.parametrize(
    ("first", "rest", "whole"),
    [
        (
            ["Clean and test the", "Crew from"],
            ["Main Pump", "Dover"],
            ["Clean and test the Main Pump", "Crew from Dover"],
        ),
        (["配管の交換および", "外注"], ["試運転", ""], ["配管の交換および試運転", "外注"]),
    ],
)
def test_the_second_line_of_the_last_row_belongs_to_it(first, rest, whole, is_ruled, pitch):
    def draw(sheet):
        rows = [
            ["Work", "By", "Hours", "Cost"],
            ["Drain", "Us", "2", "180"],
            ["Seal", "Us", "6", "615"],
            [*first, "30", "2,700"],
        ]
        sheet.rows(rows, [62, 200, 340, 430], pitch=pitch)
        sheet.rows([rest], [62, 200], top=162 + 3 * pitch)
        for height in (138, 153, 168 + 3 * pitch) if is_ruled else ():
            sheet.rule(60, 520, height)

    document = drawn(draw)

    assert (grids(document)[0][-1], texts(document), document.warnings) == ([*whole, "30", "2,700"], [], ())


def spanned(heading, gap, names=("Delivery", "Billing", "Quality"), font=None):
    def draw(sheet):
        sheet.put(320, 130 - gap, heading, align="centre", font=font)
        for number, row in enumerate([["", *names], *([*row, "99"][: len(names) + 1] for row in ROWS)]):
            sheet.put(62, 130 + 18 * number, row[0])
            for column, cell in enumerate(row[1:]):
                sheet.put(230 + 90 * column, 130 + 18 * number, cell, align="centre")
        for height in (100, 136, 192):
            sheet.rule(60, 540, height)

    return drawn(draw)


@pytest.mark.parametrize(
    ("document", "header"),
    [
        (lambda: spanned("Calls", 18), ["", "Calls Delivery", "Calls Billing", "Calls Quality"]),
        (lambda: spanned("Calls", 12, font="Helvetica-Bold"), ["", "Calls Delivery", "Calls Billing", "Calls Quality"]),
        (
            lambda: spanned("苦情", 18, ("配送", "請求", "品質", "合計")),
            ["", "苦情 配送", "苦情 請求", "苦情 品質", "合計"],
        ),
        (lambda: spanned("Late", 12, ("Delivery", "bills", "Quality")), ["", "Delivery", "Late bills", "Quality"]),
    ],
)
def test_a_centred_heading_names_the_columns_under_it(document, header):
    assert (grids(read := document())[0][0], read.warnings) == (header, ())


@pytest.mark.parametrize(
    "document",
    [lambda: spanned("Calls", 12), lambda: drawn(lambda sheet: sheet.rows(ROWS, [62, 200, 300, 400]))],
    ids=["wrapped or spanning", "no header"],
)
def test_a_header_that_is_not_sure_is_a_warning(document):
    read = document()

    assert grids(read)[0][1:] == ROWS
    assert ["not sure" in warning and "pages: 1" in warning for warning in read.warnings] == [True]


def test_tiles_side_by_side_keep_their_labels():
    def draw(sheet):
        for left, label, figure in ((72, "Orders", "1,240"), (250, "Returns", "3.1%"), (420, "Sales", "$48M")):
            sheet.put(left, 155, label)
            sheet.put(left, 190, figure, 28)
            sheet.put(left, 215, "As planned.")

    assert texts(drawn(draw))[::2] == ["Orders: 1,240", "Returns: 3.1%", "Sales: $48M"]


def test_a_letterhead_is_no_part_of_the_header():
    def draw(sheet):
        sheet.rows([["Tern Freight Ltd", "", "Calls", "Printed 30 April"]], [62, 200, 300, 400], top=114)
        sheet.rows([["Depot", "Delivery", "Billing", "Quality"], *ROWS], [62, 200, 300, 400], top=132)

    assert grids(drawn(draw)) == [[["Depot", "Delivery", "Billing", "Quality"], *ROWS]]
