import pytest

from draftdeck.making.facts.index import Index, listed
from draftdeck.making.facts.split import Split
from draftdeck.making.sources import Picture, read_document
from tests.support import branches

SALES = """# Sales

| Month | Branch | Manager | Customer | Sales |
|---|---|---|---|---|
| Jan | North | Okafor | South Mills | 101 |
| Jan | South | Moreau | Tarn | 202 |
| Feb | North | Okafor | Tarn | 103 |
| Feb | South | Moreau | Tarn | 204 |
| Mar | North | Okafor | South Mills | 105 |
| Mar | South | Moreau | Tarn | 206 |
"""


def split_of(*texts, column="Branch", names=("a.md", "b.md", "c.md")):
    return Split(Index([read_document(text.encode(), name) for text, name in zip(texts, names, strict=False)]), column)


def own(split, value="North"):
    documents = split.documents(value)
    return listed(Index(documents).own_excerpts.values(), documents=documents)


def table(*rows):
    lines = [f"| {row} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * (rows[0].count("|") + 1), *lines[1:]]) + "\n"


# North's own figure is 111, and 999 is another's or the whole company's.
@pytest.mark.parametrize(
    "text",
    [
        table("Office | Budget", "North | 111", "South | 999", "Total | 1,999"),
        table("Office | Budget", "North branch | 111", "South branch | 999", "North East branch | 999"),
        table("Manager | Target", "Okafor | 111", "Moreau | 999"),
        table("Month | North | South | Total", "Jan | 111 | 999 | 1,999"),
        table("Month | North sales | South sales | Online sales", "Jan | 111 | 999 | 999"),
        table("Branch | Sales | Company total", "North | 111 | 999", "South | 888 | 999"),
        table("Branch | Sales | Gap to South", "North | 111 | 999", "South | 888 | 0"),
        table("Branch | Sales | Remark", "North | 111 | South made 999", "South | 888 | Fine"),
        table("Branch | Sales | Remark", "North | 111 | South made 999", "South | 888 | Up 5 crates"),
        table("Branch | Item | Sales", "North | Rope | 111", " | Twine | 5", "South | Rope | 888", " | Twine | 7"),
        "## North\n\n" + table("Item | Cost", "Rent | 111", "Whole company | 999") + "\n## South\n\nRent is $999.",
        "North sold 111 crates. South sold 999 crates. That is 999 more than planned.",
        "The budget is $999. North spent $111.",
        "North spent $111. The company spent $999.",
        "North spent $111.\n\nNorth spent less than the other branches' $999.",
        "North spent $111.\n\nNorth and South spent $999 together.",
        "Okafor: We spent $111.\n\nMoreau: We spent $999.",
        "North spent $111.\n\nPrices go up. Okafor, tell them of the $999.",
        "North:\n\n- Spent $111\n\nSouth:\n\n- Spent $999\n\nAnd $999 is left.",
        "- North\n  - Spent $111\n- South\n  - Spent $999\n",
        "# Sales reach $999\n\n## South made $999\n\nWell done.\n\n## Up 999%\n\nNorth spent $111.",
        "North spent $111.\n\nWe drove 999 miles north.",
    ],
)
def test_a_value_gets_its_own_figure_and_no_other(text):
    found = own(split_of(SALES, text))

    assert "111" in found
    assert "999" not in found
    assert "202" not in found


def test_a_table_without_the_column_is_in_no_deck_and_is_named():
    split = split_of(SALES, "# Plan\n\n## Budget\n\n" + table("Month | Budget", "Jan | 999", "Feb | 999"))

    assert "999" not in own(split) + own(split, "South")
    assert list(split.warnings) == [
        'b.md: The figures of "Budget" are in no deck, as it does not give them for each "Branch".'
    ]


def test_a_total_under_a_label_that_is_written_once_is_not_that_labels():
    rows = ["North | Rope | 1", " | Twine | 5", "South | Rope | 111", " | Twine | 7", " | Grand total | 999"]

    found = own(split_of(table("Branch | Item | Sales", *rows)), "South")

    assert "Twine | 7" in found
    assert "999" not in found


def test_a_balance_that_runs_through_all_the_values_is_left_out():
    amounts = [111, 23, 57, 41, 19, 83, 67, 31]
    rows = [
        f"2026-01-{at + 1:02} | {('North', 'South')[at % 2]} | {amount} | {9000 + sum(amounts[: at + 1])}"
        for at, amount in enumerate(amounts)
    ]

    found = own(split_of(table("Date | Branch | Sales | To date", *rows)))

    assert "111" in found
    assert "To date" not in found


def test_a_master_sheet_keeps_the_lines_that_are_used_and_none_of_its_figures():
    codes = ("A1", "A2", "A1", "A2", "B1", "B2", "B1", "B2")
    sales = table("Branch | Item code | Sales", *(f"{'North' if 'A' in one else 'South'} | {one} | 5" for one in codes))
    kinds = zip(("A1", "A2", "B1", "B2"), ("Rope", "Twine", "Chain", "Wire"), strict=True)
    master = table("Item code | Item | Sold in all", *(f"{code} | {name} | 999" for code, name in kinds))

    found = own(split_of(sales, master))

    assert "Twine" in found
    assert not {"Chain", "999"} & set(found.split())


def test_a_customer_that_bears_a_branchs_name_is_not_that_branch():
    assert "999" not in own(split_of(SALES, "South Mills owes $999."), "South")


def test_a_file_for_each_value_is_its_own_but_the_head_offices_is_not():
    split = split_of(SALES, "Rent is $111.", "Rent is $999.", names=("a.md", "North_notes.md", "South_notes.md"))
    alone = split_of(SALES, "Rent is $999.\n\nSouth is new.", names=("a.md", "North head office.md"))

    assert "111" in own(split)
    assert "999" not in own(split) + own(alone)
    assert "North" not in own(alone, "South")


def test_japanese_names_are_known_without_the_word_that_all_share():
    sales = table("拠点 | 売上", "京都センター | 5", "大阪センター | 6")
    text = "京都は111件でした。大阪は999件でした。\n\n東京都では999件です。\n\n全社では京都を含め999件です。"

    found = own(split_of(sales, text, column="拠点"), "京都センター")

    assert "111" in found
    assert "999" not in found


def test_numbered_values_and_their_spellings():
    numbered = table("Shop | Sales", "101 | 5", "102 | 6", "101 | 7", "102 | 8")
    spelled = table("Shop | Sales", "North | 5", "NORTH | 6", "South | 7", "Total | 18")

    assert split_of(numbered, column="shop").owners.values == ["101", "102"]
    assert split_of(spelled, column="Ｓｈｏｐ").owners.values == ["North", "South"]


def test_only_a_picture_under_its_own_heading_is_a_values():
    documents = [read_document(one.data, one.name) for one in (branches.workbook(), branches.memo())]
    split = Split(Index(documents), "Branch")

    counts = [sum(isinstance(part, Picture) for part in split.documents(one)[-1].parts) for one in branches.MARKS]

    assert counts == [0, 1, 0]
