"""A figure with no sure link is never changed, and whatever is left is named."""

import pytest
from lxml import etree
from pptx.opc.constants import RELATIONSHIP_TYPE

from draftdeck.errors import DraftDeckError
from draftdeck.making.editing import EditedDeck
from draftdeck.pipeline import Upload, refresh_deck
from tests.support import hand_made as made
from tests.support.command import draftdeck
from tests.support.monthly import contents, workbook

HEADER = ["Month", "Region", "Sales ($)"]
SALES = {
    "2026-05": {"North": 41_250, "South": 30_117, "West": 12_904},
    "2026-06": {"North": 43_781, "South": 28_442, "West": 15_336},
    "2026-07": {"North": 39_018, "South": 44_675, "West": 16_221},
}


def sales(*months, header=HEADER, without="", factor=1):
    rows = [
        [month, name, value * factor] for month in months for name, value in SALES[month].items() if name != without
    ]
    return [workbook("sales.xlsx", Sales=[header, *rows])]


JUNE, JULY = sales("2026-05", "2026-06"), sales(*SALES)


def deck_with(*lines, change=lambda slide: None):
    deck = made.new_deck()
    made.add_slide(deck, "Report")
    change(made.add_slide(deck, "June sales", "Sales were $87,559 in June.", *lines))
    return Upload("deck.pptx", made.saved(deck))


def by_region(slide):
    made.add_table(slide, [["Region", "Sales"], *([name, f"{value:,}"] for name, value in SALES["2026-06"].items())])


def chart(slide):
    return made.add_chart(slide, list(SALES["2026-06"]), {"Sales": list(SALES["2026-06"].values())})


@pytest.mark.parametrize(
    "line",
    [
        "The new van cost $15,336.",
        "Call extension 43781.",
        "Any order over $28,442 needs approval.",
        "Next year the West should sell $15,336 a week.",
    ],
)
def test_a_figure_that_only_happens_to_equal_a_cell_is_left_and_reported(line):
    result = refresh_deck(deck_with(line), JULY, JUNE)

    assert contents(result.pptx)[1][1] == "Sales were $99,914 in July."
    assert contents(result.pptx)[1][2].replace("[Check] ", "") == line
    assert [one.where for one in result.report.left] == [line]


def test_a_row_that_the_new_data_lacks_is_a_warning_and_never_a_zero():
    result = refresh_deck(deck_with(change=by_region), sales(*SALES, without="West"), JUNE)

    slide = made.opened(result.pptx).slides[1]
    assert made.rows_of(slide)[1:] == [["North", "39,018"], ["South", "44,675"], ["West", "15,336"]]
    assert "[Check] Not updated: West" in made.lines_of(slide)
    [left] = result.report.left
    assert (left.text, left.reason) == ("15,336", "the new data has no figure for Sales, Sales, West, 2026-07")


def test_a_file_of_the_last_month_alone_gives_no_year_to_date():
    start = {"2026-01": 7001, "2026-02": 7412, "2026-03": 7230, "2026-04": 7555}
    rows = [[month, "North", value] for month, value in start.items()]
    rows += [[month, *pair] for month in ("2026-05", "2026-06") for pair in SALES[month].items()]
    deck = deck_with("Sales for the year to date are $201,028.")

    result = refresh_deck(deck, sales("2026-07"), [workbook("sales.xlsx", Sales=[HEADER, *rows])])

    assert contents(result.pptx)[1][1:] == [
        "Sales were $99,914 in July.",
        "Sales for the year to date are [Check] $201,028.",
    ]


def test_a_deck_whose_column_is_gone_stays_in_its_month():
    deck = deck_with(change=by_region)

    result = refresh_deck(deck, sales(*SALES, header=["Month", "Region", "Returns"]), JUNE)

    assert contents(result.pptx) == contents(deck.data)
    assert "nothing was changed" in result.warnings[0]
    assert {one.reason for one in result.report.left} == {'the new data has no one table with the column "Sales"'}


def link_outside(slide):
    own = chart(slide)
    own._chartSpace.externalData.rId = own.part.relate_to("file:///sales.xlsx", RELATIONSHIP_TYPE.OLE_OBJECT, True)


def on_formulas(slide):
    made.edit_workbook(chart(slide), lambda book: book["Sheet1"].__setitem__("B2", "=43780+1"))


def as_chartex(slide):
    chart(slide)
    etree.strip_attributes(data := slide.shapes[-1].element.graphic.graphicData, "uri")
    data.set("uri", "http://schemas.microsoft.com/office/drawing/2014/chartex")


@pytest.mark.parametrize(
    ("change", "reason"), [(link_outside, "linked workbook"), (on_formulas, "formulas"), (as_chartex, "newer kinds")]
)
def test_a_chart_that_cannot_be_updated_is_left_whole_and_named(change, reason):
    deck = deck_with(change=change)

    result = refresh_deck(deck, JULY, JUNE)

    before, after = made.parts(deck.data), made.parts(result.pptx)
    assert all(after[name] == data for name, data in before.items() if "chart" in name or "embed" in name)
    [left] = result.report.left
    assert reason in left.reason
    assert "Chart 3" in left.text
    assert "[Check] Not updated" in made.lines_of(made.opened(result.pptx).slides[1])


def test_another_add_ins_shapes_are_left_whole_and_named():
    file = EditedDeck(deck_with(change=lambda slide: made.add_text(slide, "North sales $43,781")).data, "deck.pptx")
    file.slides[1].shapes[-1].set_tag("THINKCELLSHAPEDONOTDELETE", "x")

    result = refresh_deck(Upload("deck.pptx", file.saved()), JULY, JUNE)

    assert "North sales $43,781" in contents(result.pptx)[1]
    assert [(one.reason, "43,781" in one.text) for one in result.report.left] == [
        ("it belongs to another add-in", True)
    ]


def test_a_month_whose_records_have_only_begun_is_not_reported_on_unless_it_is_named():
    def orders(*days):
        rows = [
            [f"2026-{month:02}-{day:02}", 1000 + 37 * day + month] for month, last in days for day in range(1, last + 1)
        ]
        return [workbook("orders.xlsx", Orders=[["Date", "Sales"], *rows])]

    deck = made.new_deck()
    made.add_slide(deck, "May", "Sales were 49,507 in May.")
    deck, was, new = (
        Upload("d.pptx", made.saved(deck)),
        orders((4, 30), (5, 31)),
        orders((4, 30), (5, 31), (6, 30), (7, 2)),
    )

    result = refresh_deck(deck, new, was)

    assert contents(result.pptx) == [["June", "Sales were 47,385 in June."]]
    assert "2026-07 stop before it ends" in result.warnings[0]
    assert contents(refresh_deck(deck, new, was, period="July").pptx)[0][1] == "Sales were 2,125 in July."


@pytest.mark.parametrize(
    ("deck", "new", "was", "message"),
    [
        (deck_with(), JULY, (), "has no links"),
        (deck_with(), sales("2026-05"), JUNE, "already for 2026-06"),
        (deck_with(), JULY, [Upload("a.md", b"Nothing of the kind.")], "ones that it was made from"),
        (deck_with(change=by_region), sales(*SALES, factor=0.001), JUNE, "about 0.001 times"),
        (Upload("deck.pptx", deck_with().data[:-300]), JULY, JUNE, "damaged"),
        (
            Upload("deck.pptx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le")),
            JULY,
            JUNE,
            "encrypted",
        ),
    ],
    ids=["unlinked", "older", "other", "unit", "damaged", "encrypted"],
)
def test_bad_input_gets_a_clear_error(deck, new, was, message):
    with pytest.raises(DraftDeckError, match=message):
        refresh_deck(deck, new, was)


def test_the_command_prints_its_report_and_keeps_a_copy_of_a_deck_that_it_writes_over(tmp_path):
    deck = deck_with("We answer within 10 days.")
    for name, upload in {
        "deck.pptx": deck,
        "new.xlsx": JULY[0],
        "old.xlsx": JUNE[0],
        "memo.md": Upload("", b"No news."),
    }.items():
        (tmp_path / name).write_bytes(upload.data)

    run = draftdeck(
        "refresh",
        "deck.pptx",
        "new.xlsx",
        "--was",
        "memo.md",
        "old.xlsx",
        "--no-model",
        "-o",
        "deck.pptx",
        cwd=tmp_path,
    )

    assert run.returncode == 0, run.stderr
    assert "$87,559 → $99,914, from Sales, Sales, 2026-07" in run.stdout
    assert 'Slide 2: 10 days in "We answer within 10 days." was left' in run.stdout
    assert (tmp_path / "deck.bak1.pptx").read_bytes() == deck.data
    assert contents((tmp_path / "deck.pptx").read_bytes())[1][0] == "July sales"
