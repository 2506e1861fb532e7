"""Tables that lie side by side, nest, have deep headers or have lines within a cell, in each format."""

import pytest
from openpyxl.styles import Border, Side
from openpyxl.worksheet.table import Table

from draftdeck import limits
from tests.support.formatted import paragraph, read_grid, read_sheet, read_word, sheet_of, word_table
from tests.support.oversized import sheet_with
from tests.support.reading import grids, read, tables, texts

FORMATS = pytest.mark.parametrize("suffix", ["xlsx", "docx", "pptx", "csv", "html", "md"])


def rows(text):
    return [line.split(",") for line in text.split(";")]


@FORMATS
@pytest.mark.parametrize(
    ("typed", "found"),
    [
        pytest.param("Route,Fare;A,12;B,10\n200;C,15\n円", ["Route,Fare;A,12;B,10 / 200;C,15 円"], id="stacked"),
        pytest.param(
            ",Staff;North,1950;South,840;West,1210", [",Staff;North,1950;South,840;West,1210"], id="like a year"
        ),
        pytest.param(
            ",2023,2024;North,1950,2080;South,840,900", [",2023,2024;North,1950,2080;South,840,900"], id="like years"
        ),
        pytest.param(
            "年,平成,令和;,30年,元年;地域,(2018),(2019);東,10,11;西,20,21",
            ["年 地域,平成 30年 (2018),令和 元年 (2019);東,10,11;西,20,21"],
            id="eras",
        ),
        pytest.param(
            "Site,Sales,,,Staff;,2025,,2026,;,H1,H2,H1,;,(k),(k),(k),(FTE);A,1,2,3,4;B,5,6,7,8",
            ["Site,Sales 2025 H1 (k),Sales 2025 H2 (k),Sales 2026 H1 (k),Staff (FTE);A,1,2,3,4;B,5,6,7,8"],
            id="four rows",
        ),
        pytest.param(
            ",勤続,年齢;佐藤,4年,30歳;鈴木,6年,41歳", [",勤続,年齢;佐藤,4年,30歳;鈴木,6年,41歳"], id="lengths"
        ),
        pytest.param(
            "Team,Lead,,Project,State;Ops,Ann,,Portal,late;Dev,Bo,,Billing,done",
            ["Team,Lead;Ops,Ann;Dev,Bo", "Project,State;Portal,late;Billing,done"],
            id="side by side",
        ),
        pytest.param(
            "Year,Sales,,Year,Cost;2024,10,,2023,7;2025,12,,2024,8",
            ["Year,Sales;2024,10;2025,12", "Year,Cost;2023,7;2024,8"],
            id="side by side by year",
        ),
        pytest.param("Site,Q1,,Q2,Q3;A,1,,2,3;B,4,,5,6", ["Site,Q1,Q2,Q3;A,1,2,3;B,4,5,6"], id="spacer"),
        pytest.param(
            "Item,Units;Pens,10;Ink,30;,;Item,Units;Pens,70;Ink,90",
            ["Item,Units;Pens,10;Ink,30", "Item,Units;Pens,70;Ink,90"],
            id="same header",
        ),
    ],
)
def test_layouts(suffix, typed, found):
    assert grids(read_grid(rows(typed), suffix)) == list(map(rows, found))


def test_a_table_beside_the_middle_of_another():
    document = read_grid(rows("a,b,,,;1,2,,,;3,4,,c,d;5,6,,7,8;9,10,,11,12"), "xlsx")

    assert grids(document) == [rows("a,b;1,2;3,4;5,6;9,10"), rows("c,d;7,8;11,12")]


def test_named_tables_that_touch_stay_apart():
    sheet = sheet_of(rows("East,,,;Item,Units,Day,Calls;Pens,10,Mon,4;Ink,30,Tue,5;Item,Units,,;Pads,70,,"))
    for name, cells in (("Table1", "A2:B4"), ("Phone_calls", "C2:D4"), ("Table3", "A5:B6")):
        sheet.add_table(Table(displayName=name, ref=cells))

    document = read_sheet(sheet)

    assert grids(document) == list(
        map(rows, ["Item,Units;Pens,10;Ink,30", "Day,Calls;Mon,4;Tue,5", "Item,Units;Pads,70"])
    )
    assert [table.caption for table in tables(document)] == ["East", "Phone calls", ""]


def test_a_table_within_a_cell_follows_the_table_around_it():
    inner, pair = rows("Part,Share;Roof,70"), "<table><tr><td>10<td>200</table>"
    word = word_table(
        [["Site", "Cost", "Detail"], ["A", "5", word_table(inner)], ["B", "6", word_table([["10", "200"]])]]
    )
    page = (
        "<table><tr><th>Site<th>Cost<th>Detail<tr><td>A<td>5<td><table><tr><td>Part<td>Share<tr><td>Roof<td>70</table>"
    )

    for document in (read_word(word), read(f"{page}<tr><td>B<td>6<td>{pair}</table>", "a.html")):
        assert grids(document) == [rows("Site,Cost,Detail;A,5,;B,6,10 / 200"), inner]
        assert tables(document)[1].caption == "A / Detail"


def test_a_tab_keeps_two_figures_apart():
    assert texts(read_word(paragraph("Fares are 10", "<w:r><w:tab/></w:r>", "200."))) == ["Fares are 10 / 200."]


def test_a_merged_name_heads_only_the_columns_that_it_covers():
    page = "<table><tr><th><th colspan=2>Sales<th><tr><th>Site<th>H1<th>H2<th>Staff<tr><td>A<td>1<td>2<td>3</table>"

    assert grids(read(page, "a.html"))[0][0] == ["Site", "Sales H1", "Sales H2", "Staff"]


def test_ruled_boxes_count_as_merged_cells():
    typed = "地方,県,,件数,;,,今年,前年,差;東,青森,5,4,1;,岩手,6,4,2;北,計,11,8,3;関,茨城,7,4,3;東,栃木,8,4,4"
    sheet, line = sheet_of(rows(typed)), Side("thin")
    for row in sheet.iter_rows():
        for cell in row:
            is_inside_name = cell.row == 1 and cell.column > 3
            top = line if cell.row in (1, 3, 6) else None
            cell.border = Border(None if is_inside_name else line, line if cell.column == 5 else None, top)
    sheet["A7"].border = Border(line, bottom=line)

    [grid] = grids(read_sheet(sheet))

    assert grid[0] == ["地方", "県", "件数 今年", "件数 前年", "件数 差"]
    assert [row[0] for row in grid[1:]] == ["東北"] * 3 + ["関東"] * 2


def test_a_line_above_a_subtotal_does_not_give_it_the_label_of_the_next_group():
    sheet = sheet_of(rows("区分,品目,売上;冷凍,餃子,10;,うどん,20;,小計,30;常温,カレー,5;,スープ,6;,小計,11"))
    for row in (2, 4, 7):
        for cell in sheet[row]:
            cell.border = Border(top=Side("thin"))

    [grid] = grids(read_sheet(sheet))

    assert [row[0] for row in grid[1:]] == ["冷凍", "冷凍", "", "常温", "常温", ""]


def test_a_form_is_lines_of_text_with_a_warning():
    typed = "氏名,,佐藤,,,;住所,,,東京,,;連絡先,電話,,,内線,;,メール,,,,なし;理由,,転居,,,至急;,,,承認,部長,"
    sheet = sheet_of(rows(typed))
    sheet.merge_cells("A3:A4")

    document = read_sheet(sheet)

    assert texts(document) == [
        "氏名 佐藤",
        "住所 東京",
        "連絡先 電話 内線",
        "メール なし",
        "理由 転居 至急",
        "承認 部長",
    ]
    assert "form" in document.warnings[0]


def test_an_export_may_have_more_cells_and_elements_than_other_files(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    monkeypatch.setattr(limits, "MAX_ELEMENTS", 20_000)
    data = sheet_with(b"<row><c><v>1</v></c><c><v>2</v></c></row>" * 6000)

    assert len(tables(read(data, "a.xlsx"))[0].rows) == len(tables(read("1,2\n" * 6000, "a.csv"))[0].rows) == 6000
    with pytest.raises(limits.DraftDeckError, match="20,000 elements"):
        read(sheet_with(b"<row>%s</row>" % (b"<c/>" * 30_000)), "a.xlsx")
