"""Charts, tables and tiles that code fills from the cells that a model names."""

import io
import re

import docx
import pytest

from draftdeck.deck import Image, plain
from draftdeck.making.facts.claims import contents
from draftdeck.pipeline import Brief, Upload, make_deck
from tests.support.places import EXAMPLES
from tests.support.planned import asked, planned_model, slide_number

SALES = """# 売上

| 支店 | 4月（千円） | 5月（千円） | 6月（千円） |
|---|---|---|---|
| 仙台 | 31,204 | 33,410 | 21,876 |
| 広島 | 12,530 | 11,902 | 14,455 |
| 高松 | 8,116 | 9,240 | 9,031 |
| 合計 | 51,850 | 54,552 | 45,362 |

月の目標は5,000万円である。営業で1,900万円を得て、設備に2,600万円を使い、現金は4,100万円から3,400万円になった。
"""


def slide_of(visual, fields, source=SALES, evidence="T1 P1", title="売上が減った"):
    storyline = {"title": "", "slides": [{"title": title, "visual": visual, "evidence": evidence}]}
    outcome = make_deck(Brief([Upload("a.md", source.encode())], slides=2), planned_model(storyline, {2: fields}))
    return outcome.deck.slides[0], outcome.warnings


def test_a_chart_has_one_unit_and_no_total_and_marks_what_the_model_names():
    slide, warnings = slide_of("column", {"columns": ["c"], "warn": ["1"], "text": ["仙台は{change(c1, b1)}減った"]})
    chart, sentence = slide.blocks

    assert (chart.header, chart.warn, warnings) == (["支店", "6月（万円）"], ["仙台"], ())
    assert chart.rows == [["仙台", "2,188"], ["広島", "1,446"], ["高松", "903"]]
    assert sentence.text == "仙台は1,153万円減った"


def test_periods_across_the_columns_become_the_axis_with_a_target_and_an_event():
    marks = {"target": {"figure": "5,000万円", "label": "目標"}, "event": {"at": "c", "label": "仙台が減少"}}
    [chart] = slide_of("line", {"columns": ["a", "b", "c"], "rows": ["4"]} | marks)[0].blocks

    assert chart.rows == [["4月", "5,185"], ["5月", "5,455"], ["6月", "4,536"]]
    assert [(one.kind, one.at, one.label) for one in chart.annotations] == [
        ("target", "5,000万円", "目標"),
        ("event", "6月", "仙台が減少"),
    ]


def test_an_incomplete_month_is_left_off_a_chart_and_named():
    days = [f"2030-{month:02}-{day:02}" for month in (1, 2, 3, 4) for day in range(1, 29) if (month, day) < (4, 9)]
    orders = "Date,Site,Sales ($)\n" + "".join(
        f"{day},{site},{10 + len(site)}\n" for day in days for site in ("Hull", "Leeds")
    )
    storyline = {"title": "Sales", "slides": [{"title": "Sales are steady", "visual": "column", "evidence": "T1a"}]}
    model = planned_model(storyline, {2: {"columns": ["a"]}})
    [slide] = make_deck(Brief([Upload("orders.csv", orders.encode())], slides=2), model).deck.slides

    assert slide.blocks[0].rows == [["Jan 2030", "812"], ["Feb 2030", "812"], ["Mar 2030", "812"]]
    assert "2030-04 is incomplete, and is left out" in slide.source


def test_several_series_say_their_measure_and_unit_once_even_where_a_header_has_a_figure():
    rows = [["Before", "$41,000", "$0"], ["After", "$12,000", "$9,000"]]
    source = "# Costs\n\nAt 3 sites, labour was $41,000 before. After, labour is $12,000. After, the lease is $9,000."
    fields = {
        "header": ["Cost of 3 sites", "Labour", "Lease"],
        "rows": rows,
        "bracket": {"kind": "difference", "from": "Before", "to": "After"},
    }
    slide, warnings = slide_of("stacked-column", fields, source, "P1", "Costs fall")

    assert (slide.blocks[0].header, warnings) == (["Cost of 3 sites ($)", "Labour", "Lease"], ())
    assert [one.kind for one in slide.blocks[0].annotations] == ["difference"]


def test_a_sentence_is_not_shown_as_a_large_figure():
    tiles = [
        {"figure": "支店ごとの売上を比べた棒グラフをここに示す", "label": "比較"},
        {"figure": "{c4}", "label": "6月の売上"},
    ]
    slide, warnings = slide_of("kpi", {"tiles": tiles, "text": ["減収だった"]})

    assert [entry.label for entry in slide.blocks[0].entries] == ["4,536万円"]
    assert ["needs one figure" in warning for warning in warnings] == [True]


def test_a_tile_whose_change_is_refused_keeps_its_figure():
    tiles = [
        {"figure": "{c4}", "label": "6月の売上", "change": "前月比77%減"},
        {"figure": "{c1}", "label": "仙台の6月"},
    ]
    slide, warnings = slide_of("kpi", {"tiles": tiles, "text": ["減収だった"]})

    assert (slide.blocks[0].entries[0].details, ["77%" in warning for warning in warnings]) == (["6月の売上"], [True])


def test_a_gap_may_be_spoken_of_by_the_name_of_the_budget():
    rows = "".join(f"2030-{month:02},{site},{90 + month},100\n" for month in range(1, 8) for site in ("Hull", "York"))
    storyline = {"title": "Sales", "slides": [{"title": "Sales lag", "visual": "points", "evidence": "T1a"}]}

    def about_the_gap(request, reply):
        if request.purpose == "tables":
            return reply | {"d": "budget for c"}
        gap = re.search(r"(\w+): Gap to Budget", asked(request.messages))
        return slide_number(request) and gap and {"text": [f"In 2030-01 sales missed the budget by {{{gap[1]}1}}"]}

    brief = Brief([Upload("sales.csv", f"Month,Site,Sales ($),Budget ($)\n{rows}".encode())], slides=2)
    outcome = make_deck(brief, planned_model(storyline, change=about_the_gap))

    assert (outcome.deck.slides[0].blocks[0].text, outcome.warnings) == (
        "In 2030-01 sales missed the budget by $18",
        (),
    )


def test_a_cell_that_says_more_than_a_figure_is_quoted():
    source = "# Robot\n\n| Item | Value |\n|---|---|\n| 通路幅 | 80cm以上 |\n| 稼働 | 3.5時間 |\n| 能力 | 毎時900㎡ |"
    slide, warnings = slide_of("points", {"text": ["通路幅は{a1}", "能力は{a3}"]}, source, "T1", "店に合う")

    assert ([item.text for item in slide.blocks[0].items], warnings) == (["通路幅は80cm以上", "能力は毎時900㎡"], ())


def test_a_waterfall_is_worked_out_from_two_columns_and_what_is_left_out_is_other():
    [chart] = slide_of("waterfall", {"columns": ["b", "c"], "rows": ["1", "2"]})[0].blocks

    assert chart.rows == [["5月", "5,455"], ["仙台", "▲1,153"], ["広島", "+255"], ["その他", "▲21"], ["6月", "4,536"]]


@pytest.mark.parametrize(("earned", "spent", "is_drawn"), [("", "▲", True), ("▲", "", False)])
def test_only_its_own_sum_gives_a_listed_waterfall_a_minus_that_the_source_lacks(earned, spent, is_drawn):
    rows = [["期首", "4,100万円"], ["営業", f"{earned}1,900万円"], ["設備", f"{spent}2,600万円"], ["期末", "3,400万円"]]
    slide, warnings = slide_of("waterfall", {"header": ["項目", "現金"], "rows": rows}, evidence="P1")

    assert (slide.blocks[0].kind == "waterfall", not warnings) == (is_drawn, is_drawn)
    assert ["営業", "▲1,900"] not in slide.blocks[0].rows


def test_a_tile_whose_label_could_be_another_cells_gets_its_own_labels():
    tiles = [("{c4}", "6月の売上"), ("{c2}", "好調な支店"), ("{growth(c1, b1)}", "前月比"), ("{c3}", "仙台の6月")]
    slide, warnings = slide_of("kpi", {"tiles": [{"figure": a, "label": b} for a, b in tiles], "text": ["減収だった"]})

    shown = [(entry.label, *entry.details) for entry in slide.blocks[0].entries]
    assert shown == [("4,536万円", "6月の売上"), ("1,446万円", "広島 6月"), ("▲35%", "前月比（仙台）")]
    assert ["仙台の6月" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("仙台は{c1}千円だった", "仙台は2,188万円だった"),
        ("仙台は前月比{growth(c1, b1)}%だった", "仙台は前月比▲35%だった"),
        ("仙台の6月は21,876千円だった", "仙台の6月は2,188万円だった"),
        ("仙台は5月の{b1}から{c1}に減った", "仙台は5月の3,341万円から2,188万円に減った"),
        ("仙台は{change(b1, 5,000万円)}下回った", "仙台は1,659万円下回った"),
        ("仙台は{change(5,000万円, b1)}下回った", "仙台は1,659万円下回った"),
        ("仙台は{growth(c1, b1)}増えた", None),
        ("仙台は{c1}%だった", None),
        ("広島は{c1}だった", None),
        ("仙台は{growth(c1, a2)}だった", None),
        ("仙台は{c1 - b1}だった", None),
        ("仙台は{z9}だった", None),
    ],
)
def test_a_figure_in_a_sentence_is_spelled_by_us_or_refused(typed, shown):
    slide, warnings = slide_of("column", {"columns": ["c"], "text": [typed]})

    assert ([plain(block.text) for block in slide.blocks[1:]], len(warnings)) == (([shown], 0) if shown else ([], 1))


def test_a_figure_in_text_is_linked_to_its_cell():
    slide, _ = slide_of("column", {"columns": ["c"], "text": ["仙台は{c1}だった"]})

    [link] = [link for link in slide.links if link.figure == "2,188万円"]
    assert (link.fields["row"], link.fields["column"]) == ([["支店", "仙台"]], "6月（千円）")


def test_the_storyline_sees_the_result_of_a_query_before_it_concludes():
    orders = "Site,Product,Sales ($)\n" + "North,Nuts,11\nSouth,Nuts,20\nNorth,Bolts,7\n" * 30
    query = {"table": "T1", "measure": "Sales", "groups": ["Site"], "filters": ["Product = Nuts"]}
    storyline = {
        "title": "Sales",
        "queries": [query],
        "slides": [{"title": "South leads", "visual": "bar", "evidence": "Q1"}],
    }
    requests = []

    def first_column(request, _):
        return slide_number(request) and {"columns": request.schema["properties"]["columns"]["items"]["enum"][:1]}

    brief = Brief([Upload("orders.csv", orders.encode())], slides=2)
    outcome = make_deck(brief, planned_model(storyline, change=first_column, requests=requests))

    assert (
        "North | 330"
        in next(asked(one.messages) for one in requests if one.purpose == "storyline").partition("[Q1]")[2]
    )
    assert outcome.deck.slides[0].blocks[0].rows == [["South", "600"], ["North", "330"]]


@pytest.mark.parametrize(("visual", "cover", "warned"), [("picture", False, 0), ("cards", True, 0)])
def test_a_cited_picture_stands_beside_the_text_or_else_on_the_cover(visual, cover, warned):
    document, file = docx.Document(), io.BytesIO()
    document.add_picture(str(EXAMPLES / "packing-hall.png"))
    document.add_paragraph("The hall is new. It has more room.")
    document.save(file)
    storyline = {"title": "Hall", "slides": [{"title": "The hall is new", "visual": visual, "evidence": "I1 P1"}]}
    fields = {
        "text": ["It has more room"],
        "items": [{"icon": "store", "heading": one, "text": ["More"]} for one in ("Room", "Light")],
    }
    outcome = make_deck(Brief([Upload("hall.docx", file.getvalue())], slides=2), planned_model(storyline, {2: fields}))

    is_beside = any(isinstance(block, Image) for block in contents(outcome.deck.slides[0]))
    assert (bool(outcome.deck.image), is_beside, len(outcome.images), len(outcome.warnings)) == (
        cover,
        not cover,
        1,
        warned,
    )
