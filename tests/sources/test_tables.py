"""Tables as people save them, read through CSV."""

import pytest

from draftdeck.errors import DraftDeckError
from tests.support.reading import grids, outline, read, tables

CLEAN = "Day,Sales,Rate\n2026-04-01,1320,1.5\n2026-05-13,-35,12.25\n"
GRID = [line.split(",") for line in CLEAN.split()]


def dated(first, second):
    return CLEAN.replace("2026-04-01", first).replace("2026-05-13", second)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=|\n" + CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n,,,,\n"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "Sales report,,\nExported:,2026-06-01,\n\n" + CLEAN + "Source: ledger,,\n",
        CLEAN.replace("Rate\n", "Rate\n---,---,---\n"),
        CLEAN.replace("1.5\n", "1.5\nDay,Sales,Rate\n"),
        f"```csv\n{CLEAN}```",
        CLEAN.replace("1320", "１３２０").replace("1.5", "１．５").replace("-35", "−35"),
        CLEAN.replace("-35", "35-"),
        dated("2026/4/1", "2026年5月13日"),
        dated("令和8年4月1日", "R8.5.13"),
        dated("01/04/2026", "13/05/2026"),
        dated("4/1/2026", "5/13/2026"),
        dated("1 Apr 2026", '"May 13, 2026"'),
    ],
)
def test_variants_give_the_clean_table(text):
    document = read(text, "a.csv")

    assert (grids(document), document.warnings) == ([GRID], ())


def test_a_decimal_comma_anywhere_settles_the_points_in_a_table():
    assert grids(read("Ort;Umsatz;Quote\nA;14.900;1,5\nB;9.830;2\n", "a.csv"))[0][1] == ["A", "14,900", "1.5"]


def test_dates_that_lost_their_format():
    assert grids(read("日付,数\n46113,46113\n", "a.csv"))[0][1] == ["2026-04-01", "46113"]


def test_a_triangle_beside_its_opposite_is_an_arrow():
    assert [row[1] for row in grids(read("Item,Change\nA,▲5%\nB,▼3%\n", "a.csv"))[0][1:]] == ["+5%", "-3%"]


@pytest.mark.parametrize(
    ("text", "doubtful"), [("Ort;Umsatz\nA;14.900\nB;950\n", "14.900"), ("Day,N\n01/02/2026,1\n", "01/02/2026")]
)
def test_an_ambiguous_cell_stays_as_typed_with_a_warning(text, doubtful):
    document = read(text, "a.csv")

    assert doubtful in grids(document)[0][1]
    assert f'"{doubtful}"' in document.warnings[0]
    assert "ambiguous" in document.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Month,Tickets\nJune,900\nJuly,14,900\n", 'line 3 has more cells .* "14,900"'),
        ('Month,Note\nJune,"open\nJuly,shut\n', "unclosed quote .* line 2"),
        ("Month,Tickets\n", "no rows"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(text, cause):
    with pytest.raises(DraftDeckError, match=cause):
        read(text, "a.csv")


@pytest.mark.parametrize(
    ("top", "header"),
    [
        ("地域,2025年,\n,上期,下期\n", ["地域", "2025年 上期", "2025年 下期"]),
        ("地域,売上,人数\n,（千円）,-\n", ["地域", "売上 （千円）", "人数"]),
        (",2025,2026\n", ["", "2025", "2026"]),
        ("", ["", "", ""]),
    ],
)
def test_headers(top, header):
    assert grids(read(top + "東,10,20\n西,30,45\n", "a.csv")) == [[header, ["東", "10", "20"], ["西", "30", "45"]]]


@pytest.mark.parametrize(
    "text",
    [
        "売上\n地域,額\n東,10\n西,20\n\n人員\n部,数\n営業,5\n製造,8\n",
        "売上\n地域,額\n東,10\n西,20\n人員\n部,数\n営業,5\n製造,8\n",
        "売上,,,人員,\n地域,額,,部,数\n東,10,,営業,5\n西,20,,製造,8\n",
    ],
)
def test_several_tables_on_a_sheet(text):
    document = read(text, "a.csv")

    assert [table.caption for table in tables(document)] == ["売上", "人員"]
    assert grids(document) == [
        [["地域", "額"], ["東", "10"], ["西", "20"]],
        [["部", "数"], ["営業", "5"], ["製造", "8"]],
    ]


def test_the_unit_line_joins_the_caption_and_a_note_stays_text():
    document = read("月別売上,\n作成者：,佐藤\n,（単位：千円）\n月,額\n4月,10\n5月,20\n※速報値,\n", "a.csv")

    assert (document.title, tables(document)[0].caption) == ("月別売上", "月別売上 （単位：千円）")
    assert outline(document) == [": 作成者： 佐藤", ": ※速報値"]


def test_merged_cells_repeat_labels_but_never_figures():
    page = (
        "<p>表1 売上<table><tr><th rowspan=2>地域<th colspan=2>2026年<tr><th>上期<th>下期"
        "<tr><td rowspan=2>東<td rowspan=2>10<td>20<tr><td>30</table>"
    )

    document = read(page, "a.html")

    assert tables(document)[0].caption == "表1 売上"
    assert grids(document) == [[["地域", "2026年 上期", "2026年 下期"], ["東", "10", "20"], ["東", "", "30"]]]
