"""A caption's unit is given only to the columns and rows for which it holds."""

import pytest

from draftdeck.making.facts.grids import Grid
from draftdeck.making.sources import Place, SourceTable
from draftdeck.pipeline import Brief, Upload, make_deck, plan_deck
from tests.support.planned import planned_model


@pytest.mark.parametrize(
    ("caption", "label", "cell", "expected"),
    [
        ("（単位：千円）", "売上", "120", (120_000, "¥")),
        ("（単位：千円）", "支払手数料", "120", (120_000, "¥")),
        ("（単位：千円）", "時間外手当", "120", (120_000, "¥")),
        ("（単位：千円）", "前年比", "120", (120_000, "¥")),
        ("（単位：千円）", "前年比", "102.1", (102.1, "")),
        ("（単位：千円）", "従業員数", "120", (120, "")),
        ("（単位：千円）", "売上数量", "120", (120, "")),
        ("（単位：千円）", "営業利益率", "8.5", (8.5, "")),
        ("（単位：百万円）", "1株当たり利益", "85.2", (85.2, "")),
        ("（単位：百万円、％）", "売上高", "120", (120_000_000, "¥")),
        ("（単位：百万円、％）", "関東", "120", (120_000_000, "¥")),
        ("（単位：百万円、％）", "前年比", "102", (102, "%")),
        ("（単位：百万円、％）", "構成比", "31.5", (31.5, "%")),
        ("単位：千台、百万円", "販売台数", "120", (120_000, "")),
        ("単位：千台、百万円", "売上高", "120", (120_000_000, "¥")),
        ("単位：千台、百万円", "関東", "120", (120, "")),
        ("（単位：千台）", "販売台数", "120", (120_000, "")),
        ("（単位：％）", "売上高", "3.5", (3.5, "%")),
        ("（単位：％）", "回答数", "480", (480, "")),
        ("(in thousands of dollars)", "Staff costs", "120", (120_000, "$")),
        ("(in thousands of dollars)", "Headcount", "120", (120, "")),
        ("(in thousands of dollars)", "Units sold", "120", (120, "")),
        ("(in thousands of dollars)", "Tax rate", "21.5", (21.5, "")),
        ("($ in millions, except per share data)", "Earnings per share", "1.25", (1.25, "")),
        ("(USD, thousands)", "East", "120", (120_000, "$")),
        ("Sales ($K) and margin (%)", "Sales", "120", (120_000, "$")),
        ("Sales ($K) and margin (%)", "Margin", "31", (31, "%")),
    ],
)
def test_a_cell_has_the_unit_that_suits_its_column_or_its_row(caption, label, cell, expected):
    across = SourceTable(Place("a.md"), ("", label), (("A", cell),), caption)
    down = SourceTable(Place("a.md"), ("", "A"), ((label, cell),), caption)
    figures = [Grid(table).fact(0, 1).figure for table in (across, down)]

    assert [(one.value, one.unit) for one in figures] == [expected, expected]


REGIONS = Upload(
    "a.md",
    b"""# Regions

(in thousands of dollars)

| Region | Revenue | Stores | Rent |
|---|---|---|---|
| East | 1,200 | 14 | 310 |
| West | 950 | 9 | 240 |
""",
)


def stores_have_no_unit(request, reply):
    return {"no_unit": ["c"]} if request.purpose == "tables" else None


def test_the_model_says_where_a_captions_unit_does_not_hold_and_a_plan_keeps_that():
    storyline = {"title": "Regions", "slides": [{"title": "East leads", "visual": "table", "evidence": "T1"}]}
    slides, requests = {2: {"columns": ["a", "b", "c"]}}, []
    model = planned_model(storyline, slides, change=stores_have_no_unit)
    plan = plan_deck(Brief([REGIONS], slides=2), model)
    direct = make_deck(Brief([REGIONS], slides=2), model)
    planned = make_deck(Brief([REGIONS], plan=plan.markdown), planned_model(storyline, slides, requests=requests))

    for [table] in (direct.deck.slides[0].blocks, planned.deck.slides[0].blocks):
        assert table.header == ["Region", "Revenue ($M)", "Stores", "Rent ($M)"]
        assert table.rows[0] == ["East", "1.20", "14", "0.31"]
    assert "tables" not in {request.purpose for request in requests}


def test_sums_are_in_the_unit_that_suits_their_column():
    rows = "".join(f"2030-{month:02},{site},100,{month}.5\n" for month in range(1, 8) for site in ("東", "西"))
    sheet = f"（単位：百万円、％）\n年月,拠点,売上高,利益率\n{rows}"
    storyline = {"title": "売上", "slides": [{"title": "売上は横ばい", "visual": "column", "evidence": "T1a"}]}
    model = planned_model(storyline, {2: {"columns": ["c"]}})
    [chart] = make_deck(Brief([Upload("a.csv", sheet.encode())], slides=2), model).deck.slides[0].blocks

    assert (chart.header[1], chart.rows[0][1]) == ("売上高（億円）", "2")
