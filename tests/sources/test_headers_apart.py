"""Headers that are parted from their rows, or have something above them that is no part of them."""

from datetime import time, timedelta

import pytest
from pptx.util import Inches

from draftdeck.making.sources import transcript
from tests.support.formatted import (
    new_slide,
    paragraph,
    read_deck,
    read_grid,
    read_sheet,
    read_word,
    sheet_of,
    word_table,
)
from tests.support.reading import grids, read, tables

HEADER = ["Depot", "Loads", "Late", "Lost", "Kept"]
ROWS = [["Quay", "410", "31", "4", "406"], ["Hill", "275", "30", "7", "268"], ["Port", "198", "12", "2", "196"]]
GAP = [""] * 5
GRIDS = ["xlsx", "csv", "docx", "pptx", "html"]


@pytest.mark.parametrize("suffix", GRIDS)
@pytest.mark.parametrize(
    ("above", "header"),
    [
        ([["", *HEADER[1:]], GAP], ["", *HEADER[1:]]),
        (
            [["", *HEADER[1:]], ["", "(a)", "(b)", "(c)", "(d)"], GAP, GAP],
            ["", "Loads (a)", "Late (b)", "Lost (c)", "Kept (d)"],
        ),
        (
            [HEADER, GAP, ["", "(a)", "(b)", "(c)", "(d)"], GAP],
            ["Depot", "Loads (a)", "Late (b)", "Lost (c)", "Kept (d)"],
        ),
        ([["Tern Freight Ltd", "", "Load report", "", "Page 1"], HEADER], HEADER),
        ([["", "", "運行月報", "関東", "一般"], ["つばめ運輸", "", "", "", "2026年4月30日"], HEADER], HEADER),
        ([["Tern Freight", "", "", "", "Loads by depot"], ["Period: April", "", "By: Sato", "", ""], HEADER], HEADER),
        ([["Tern Freight", "", "", "Load report", ""], HEADER], HEADER),
        ([[f"Column{number}" for number in range(1, 6)], HEADER], HEADER),
        ([[f"列{number}" for number in range(1, 6)], ["運行一覧", "", "", "", ""], GAP, HEADER], HEADER),
        ([["Load list", *(f"Unnamed: {number}" for number in range(1, 5))], HEADER], HEADER),
        (
            [["", "Acme Ltd", "", "Tern Ltd", ""], HEADER],
            ["Depot", "Acme Ltd Loads", "Acme Ltd Late", "Tern Ltd Lost", "Tern Ltd Kept"],
        ),
    ],
)
def test_only_the_header_names_the_columns(above, header, suffix):
    document = read_grid([*above, *ROWS], suffix)

    assert grids(document) == [[header, *ROWS]]
    assert "Column" not in transcript(document)


def test_a_title_and_a_unit_above_a_header_of_two_rows():
    above = [
        ["Loads by depot", "", "", "", "(thousands)"],
        ["Depot", "2025", "", "2026", ""],
        ["", "In", "Out", "In", "Out"],
    ]

    [table] = tables(read_grid([*above, *ROWS], "xlsx"))

    assert table.header == ("Depot", "2025 In", "2025 Out", "2026 In", "2026 Out")
    assert "(thousands)" in table.caption


def test_stand_in_names_stay_where_there_are_no_others():
    rows = [[f"Column{number}" for number in range(1, 6)], *ROWS]

    assert grids(read_grid(rows, "xlsx")) == [rows]


def two_tables(suffix):
    if suffix == "docx":
        return read_word(word_table([HEADER]) + paragraph() + word_table(ROWS))
    if suffix == "html":
        head, body = ("".join("<tr><td>" + "<td>".join(row) for row in rows) for rows in ([HEADER], ROWS))
        return read(f"<div><table>{head}</table></div><div><table>{body}</table></div>", "a.html")
    if suffix == "txt":
        return read("\t".join(HEADER) + "\n\n" + "\n".join(map("\t".join, ROWS)), "a.txt")
    deck, slide = new_slide()
    for top, rows in ((2, [HEADER]), (2.6, ROWS)):
        table = slide.shapes.add_table(len(rows), 5, 0, Inches(top), Inches(9), Inches(len(rows) / 2)).table
        for cell, text in zip(table.iter_cells(), (cell for row in rows for cell in row), strict=True):
            cell.text = text
    return read_deck(deck)


@pytest.mark.parametrize("suffix", ["docx", "pptx", "html", "txt"])
def test_a_header_in_a_table_of_its_own(suffix):
    document = two_tables(suffix)

    assert grids(document) == [[HEADER, *ROWS]]
    assert transcript(document).count("Depot") == 1


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("header", [[], [["伝票No", "日付", "", "科目", "金額"]]])
def test_an_export_with_an_unused_column_and_era_dates(header, suffix):
    rows = [[str(100 + day), f"H.31/03/{day:02}", "", "雑費", str(day * 150)] for day in (4, 11, 18, 25)]

    [table] = tables(read_grid(header + rows, suffix))

    assert table.rows[0] == ("104", "2019-03-04", "雑費", "600")
    assert (len(table.rows), any(table.header)) == (4, bool(header))


@pytest.mark.parametrize(
    ("stored", "code", "shown", "value"),
    [
        (0, '_-* #,##0.00\\ "€"_-;\\-* #,##0.00\\ "€"_-;_-* "-"??\\ "€"_-;_-@_-', "- €", "0"),
        (0, '_(* #,##0.0_);_(* \\(#,##0.0\\);_(* "-"?_);_(@_)', "-", "0"),
        (time(0, 1, 2, 500_000), "m:ss.0", "1:02.5", "1:02.5"),
        (time(0, 0, 59, 996_000), "mm:ss.00", "01:00.00", "01:00.00"),
        (timedelta(seconds=75.125), "[ss].000", "75.125", "75.125 s"),
    ],
)
def test_the_dash_of_an_accounting_format_and_fractions_of_a_second(stored, code, shown, value):
    sheet = sheet_of([["Item", "Result", "Count"], ["First", stored, 3], ["Second", stored, 4]])
    sheet["B2"].number_format = sheet["B3"].number_format = code

    [table] = tables(read_sheet(sheet))

    assert (table.rows[0][1], table.values[0][1]) == (shown, value)
