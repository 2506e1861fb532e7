import quopri
import struct
from datetime import date

import pytest
import xlwt

from draftdeck.errors import DraftDeckError
from draftdeck.making.sources import transcript
from tests.support.documents import saved
from tests.support.reading import grids, read, tables, texts
from tests.support.workbooks import WORKBOOKS, Cell, ods, ods_package, spreadsheet_ml, xls

every_kind = pytest.mark.parametrize("name", WORKBOOKS)


@every_kind
def test_merged_cells_name_each_of_their_rows_and_columns(name):
    rows = [
        [Cell("地域", down=2), Cell("㈱髙橋", across=2), None],
        [None, "上期", "下期"],
        [Cell("東", down=2), 1, 2],
        [None, 3, 4.5],
    ]
    assert grids(read(WORKBOOKS[name](rows), name)) == [
        [["地域", "㈱髙橋 上期", "㈱髙橋 下期"], ["東", "1", "2"], ["東", "3", "4.5"]]
    ]


@every_kind
def test_what_is_hidden_struck_or_unseen_is_left_out(name):
    rows = [
        [Cell("Shop", colour="white", fill="black"), "SECRET", "Units"],
        ["North", 7, 12],
        ["SECRET", 7, 99],
        ["South", 7, Cell(99, struck=True)],
        ["West", 7, Cell(99, colour="white")],
        ["East", 7, Cell(99, colour="red", fill="red")],
    ]
    document = read(WORKBOOKS[name](rows, hidden_rows=[2], hidden_columns=[1], hidden_sheet="SECRET"), name)
    assert [row[0] for row in grids(document)[0][:2]] == ["Shop", "North"]
    assert grids(document)[0][1] == ["North", "12"]
    assert not {"SECRET", "99", "7"} & set(transcript(document).split())
    assert len(document.warnings) == (1 if name == "html.xls" else 3)


@every_kind
def test_a_header_keeps_its_rows_across_a_spacer_and_sheds_a_letterhead(name):
    rows = [["Aoba Trading", "", "Page 1"], [""] * 3, ["Shop", "In", "Out"], [""] * 3, ["North", 5, 3], ["South", 8, 2]]
    assert grids(read(WORKBOOKS[name](rows), name)) == [
        [["Shop", "In", "Out"], ["North", "5", "3"], ["South", "8", "2"]]
    ]


@every_kind
def test_stand_in_names_above_a_header_are_dropped(name):
    rows = [["Column1", "Column2"], ["Shop", "Units"], ["North", 5], ["South", 8]]
    assert grids(read(WORKBOOKS[name](rows), name)) == [[["Shop", "Units"], ["North", "5"], ["South", "8"]]]


@every_kind
def test_an_export_without_a_header_keeps_its_first_record(name):
    rows = [[f"A-{number}", "North", 100 + number] for number in range(6)]
    assert len(tables(read(WORKBOOKS[name](rows), name))[0].rows) == 6


def test_a_lone_row_above_a_table_with_a_short_first_row_is_text():
    page = "<table><tr><td>Shop<td>Units</table><table><tr><td>North<tr><td>South<td>9<tr><td>West<td>4</table>"
    assert ["West", "4"] in grids(read(page, "a.xls"))[0]


def number(attributes, inner=""):
    return f'<number:number number:min-integer-digits="1" {attributes}>{inner}</number:number>'


def style(kind, parts, name="f", maps=()):
    conditions = "".join(
        f'<style:map style:condition="value(){condition}" style:apply-style-name="{other}"/>'
        for condition, other in maps
    )
    return f'<number:{kind}-style style:name="{name}">{parts}{conditions}</number:{kind}-style>'


def word(text):
    return f"<number:text>{text}</number:text>"


THOUSANDS = number('number:decimal-places="0" number:grouping="true" number:display-factor="1000"') + word("千円")
WHOLE = number('number:decimal-places="0"')
POINT = '<number:embedded-text number:position="1">.</number:embedded-text>'
FORMATS = [
    (0.12345, "0%", style("percentage", WHOLE + word("%")), "12%", "12.345%"),
    (
        -1234567,
        '#,##0,"千円";"▲"#,##0,"千円"',
        style("number", THOUSANDS, "p") + style("number", word("▲") + THOUSANDS, maps=[("&gt;=0", "p")]),
        "▲1,235千円",
        "-1234.567千円",
    ),
    (
        1234567,
        '0!.0,"万円"',
        style("number", number('number:decimal-places="0" number:display-factor="1000"', POINT) + word("万円")),
        "123.5万円",
        "123.4567万円",
    ),
    (
        0,
        '0;-0;"-"??',
        style("number", WHOLE, "p") + style("number", word("-"), maps=[("&gt;0", "p"), ("&lt;0", "p")]),
        "-",
        "0",
    ),
    (
        0.000142824,
        "mm:ss.00",
        style(
            "time",
            f'<number:minutes number:style="long"/>{word(":")}'
            '<number:seconds number:style="long" number:decimal-places="2"/>',
        ),
        "00:12.34",
        "00:12.34",
    ),
    (
        date(2026, 4, 1),
        'ggge"年度"',
        style("date", f'<number:era number:style="long"/><number:year number:calendar="gengou"/>{word("年度")}'),
        "令和8年度",
        "令和8年度",
    ),
]


@pytest.mark.parametrize("name", ["a.xls", "a.ods", "xml.xls"])
@pytest.mark.parametrize(("stored", "code", "data_style", "shown", "value"), FORMATS, ids=[row[1] for row in FORMATS])
def test_a_number_is_shown_in_its_format_and_kept_unrounded(name, stored, code, data_style, shown, value):
    rows = [["Item", "Value"], *([label, Cell(stored, "f" if name == "a.ods" else code)] for label in "AB")]
    (table,) = tables(read(ods(rows, data_styles=data_style) if name == "a.ods" else WORKBOOKS[name](rows), name))
    assert (table.rows[0][1], table.values[0][1]) == (shown, value)


def test_pieces_of_an_xls_cell_keep_their_own_fonts():
    book, font = xlwt.Workbook(), xlwt.easyfont
    pieces = ["𠮷 now ", ("120", font("struck_out on")), " 95", ("1", font("escapement superscript"))]
    book.add_sheet("Sheet1").write_rich_text(0, 0, [*pieces, (" SECRET", font("colour white"))])
    assert texts(read(saved(book.save), "a.xls")) == ["𠮷 now 95¹"]


def with_records(book, *records):
    """The workbook's stream, with more records at the end of its last sheet."""
    stream = book.get_biff_data()
    return stream[:-4] + b"".join(struct.pack("<HH", kind, len(data)) + data for kind, data in records) + stream[-4:]


def ledger():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for top, row in enumerate([["Item", "Price"], ["Pens", 10], ["Ink", 500], ["Tape", 30]]):
        for left, value in enumerate(row):
            sheet.write(top, left, value)
    return book


def test_an_xls_rule_that_strikes_a_cell_is_followed():
    area = struct.pack("<4H", 1, 3, 1, 1)
    font = bytes(68) + struct.pack("<I8xi4xI", 0x80, -1, 0).ljust(50, b"\0")
    is_over_100 = struct.pack("<BBHHIH", 1, 5, 3, 0, 1 << 26, 0) + font + b"\x1e\x64\0"
    data = with_records(ledger(), (0x1B0, b"\1\0\0\0" + area + b"\1\0" + area), (0x1B1, is_over_100))
    assert grids(read(data, "a.xls")) == [[["Item", "Price"], ["Pens", "10"], ["Ink", ""], ["Tape", "30"]]]


def test_an_xls_text_box_is_read_but_no_comment_or_hidden_box():
    def shape(kind, text, flags=0):
        drawing = b"\x02\x0c\x0a\xf0\x08\0\0\0" + bytes(8) + struct.pack("<HHIHI", 0x13, 0xF00B, 6, 0x3BF, flags)
        return [
            (0xEC, drawing),
            (0x5D, struct.pack("<4H", 0x15, 18, kind, 1).ljust(26, b"\0")),
            (0x1B6, struct.pack("<10xHH4x", len(text), 16)),
            (0x3C, b"\1" + text.encode("utf-16-le")),
            (0x3C, struct.pack("<HH4xHH4x", 0, 0, len(text), 0)),
        ]

    data = with_records(ledger(), *shape(6, "価格は税抜です。"), *shape(25, "SECRET"), *shape(6, "SECRET", 0x20002))
    assert texts(read(data, "a.xls")) == ["価格は税抜です。"]


def ods_row(*cells):
    return f"<table:table-row>{''.join(cells)}</table:table-row>"


def ods_cell(text, attributes="", before=""):
    return f"<table:table-cell {attributes}>{before}<text:p>{text}</text:p></table:table-cell>"


def test_an_ods_cell_is_read_without_its_comment_its_struck_pieces_or_what_a_rule_strikes():
    styles = (
        '<style:style style:name="s"><style:text-properties style:text-line-through-style="solid"/></style:style>'
        '<style:style style:name="r"><style:map style:condition="is-true-formula([.$B2]=&quot;done&quot;)" '
        'style:apply-style-name="s" style:base-cell-address="Sheet1.A2"/></style:style>'
    )
    comment = "<office:annotation><text:p>SECRET</text:p></office:annotation>"
    rows = [
        ods_row(ods_cell("Task", before=comment), ods_cell("State")),
        ods_row(
            ods_cell("Paint", 'table:style-name="r"'), ods_cell('<text:span text:style-name="s">x</text:span>open')
        ),
        ods_row(ods_cell("Weld", 'table:style-name="r"'), ods_cell("done")),
    ]
    document = read(ods_package(f"<table:table>{''.join(rows)}</table:table>", styles), "a.ods")
    assert grids(document) == [[["Task", "State"], ["Paint", "open"], ["", "done"]]]


def test_repeated_ods_cells_count_each_time_and_are_refused_beyond_the_limit():
    def book(rows):
        cells = ods_cell("North") + ods_cell("5", 'table:number-columns-repeated="2"')
        row = f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'
        return ods_package(f"<table:table>{ods_row(*map(ods_cell, ['Shop', 'In', 'Out']))}{row}</table:table>")

    assert tables(read(book(3), "a.ods"))[0].rows == (("North", "5", "5"),) * 3
    with pytest.raises(DraftDeckError, match="table cells"):
        read(book(1_000_000), "a.ods")


ROWS = [["地区", "世帯数"], ["北区", "5312"], ["南区", "2748"]]
TABLE = f"<table>{''.join(f'<tr><td>{label}<td>{value}' for label, value in ROWS)}</table>"
ARCHIVED = (
    b'MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n'
    b"<frameset><noframes>This page uses frames.</noframes></frameset>\r\n--b\r\nContent-Type: text/html; "
    b'charset="utf-8"\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n%s\r\n--b--'
) % quopri.encodestring(TABLE.encode())


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xls", TABLE.encode("utf-8-sig")),
        ("a.xls", "\r\n".join(map("\t".join, ROWS)).encode("utf-16")),
        ("a.XLS", "\r\n".join(map(",".join, ROWS)).encode("cp932")),
        ("a.xls", ARCHIVED),
        ("a.xlsx", xls(ROWS)),
        ("a.xlsx", ods(ROWS)),
        ("a", spreadsheet_ml(ROWS)),
    ],
    ids=["fragment", "tabs", "commas", "archived", "xls", "ods", "xml"],
)
def test_a_workbook_is_told_by_its_content(name, data):
    document = read(data, name)
    assert (grids(document), texts(document)) == ([ROWS], [])
