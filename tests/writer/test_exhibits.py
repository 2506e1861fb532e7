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
    [chart] = slide.blocks

    assert (chart.header, chart.warn, warnings) == (["支店", "6月（万円）"], ["仙台"], ())
    assert chart.rows == [["仙台", "2,188"], ["広島", "1,446"], ["高松", "903"]]
    assert slide.lead == "仙台は1,153万円減った"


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
    assert shown == [("4,536万円", "6月の売上"), ("1,446万円", "好調な支店（広島 6月）"), ("▲35%", "前月比（仙台）")]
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
        ("仙台は目標を{rest(5,000万円, b1)}下回った", "仙台は目標を1,659万円下回った"),
        ("仙台の6月は年換算で{product(c1, 12か月)}になる", "仙台の6月は年換算で2億6,251万円になる"),
        ("仙台の6月は年換算で{product(c1, 13か月)}になる", None),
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

    assert (plain(slide.lead), len(warnings)) == ((shown, 0) if shown else ("", 1))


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


def test_a_stack_shows_the_true_total_where_its_rounded_parts_would_miss_it():
    [chart] = slide_of("stacked-column", {"columns": ["a", "b", "c"]})[0].blocks

    assert chart.header[-1] == "合計"
    assert chart.rows[-1] == ["6月", "2,188", "1,446", "903", "4,536"]


def test_two_points_stand_beside_a_chart_under_their_headings():
    points = [["仙台", "仙台は{change(c1, b1)}減った。"], ["広島", "広島は{c2}に増えた。"]]
    slide, warnings = slide_of("column", {"columns": ["c"], "text": points})

    assert [item.text for item in slide.blocks[-1].items] == [
        "**仙台**: 仙台は1,153万円減った。",
        "**広島**: 広島は1,446万円に増えた。",
    ]
    assert (slide.lead, warnings) == ("", ())


def test_a_false_figure_in_the_heading_of_a_point_takes_the_point_with_it():
    points = [["9,999万円の減少", "仙台は減った。"], ["広島", "広島は増えた。"]]
    slide, [warning] = slide_of("column", {"columns": ["c"], "text": points})

    assert slide.lead == "広島は増えた。"
    assert "9,999万円" in warning


def test_what_is_asked_stands_over_the_next_steps_without_a_column_that_nobody_filled():
    source = "# Van\n\nWe ask for a van at $40,000. Ito gets quotes. Someone must train the drivers."
    fields = {
        "items": [["A van at $40,000", "The old one is worn out."]],
        "rows": [
            ["Get quotes", "Ito", ""],
            ["Order it", "Ito", ""],
            ["Train the drivers", "", ""],
            ["Sell 7 bicycles", "", ""],
        ],
    }
    slide, [warning] = slide_of("asks", fields, source, "P1", "We ask for a van")
    cards, table = slide.blocks

    assert [entry.label for entry in cards.entries] == ["A van at $40,000"]
    assert (table.header, table.rows[1:]) == (
        ["Next steps", "Owner"],
        [["Order it", "Ito"], ["Train the drivers", "—"]],
    )
    assert "Sell 7 bicycles" in warning


def test_a_rule_is_drawn_as_a_sum_of_words():
    names = [("", "Hours"), ("×", "Rate"), ("=", "Pay")]
    factors = [{"sign": sign, "name": name, "meaning": f"The {name.lower()}"} for sign, name in names]
    slide, _ = slide_of(
        "formula", {"factors": factors}, "# Pay\n\nPay is hours times the rate.", "P1", "How pay is set"
    )

    assert (slide.blocks[0].kind, [one.label for one in slide.blocks[0].entries]) == (
        "calculation",
        ["Hours", "× Rate", "= Pay"],
    )


def test_a_count_of_occasions_is_not_shown_as_a_multiple():
    fields = {"tiles": [{"figure": "6", "label": "Times that the lift stopped"}], "text": ["It needs repair"]}
    slide, _ = slide_of("figure", fields, "# Lift\n\nThe lift stopped 6 times.", "P1", "The lift keeps stopping")

    assert slide.blocks[0].entries[0].label == "6"


@pytest.mark.parametrize(
    ("reference", "shown"),
    [
        ("rest(change(c1, b1), 300万円)", "853万円"),
        ("rest(change(c1, b1), 300万円, 200万円)", "653万円"),
        ("change(change(c1, b1), 300万円)", "853万円"),
        ("change(change(c1, b1), sum(300万円, 200万円))", "653万円"),
        ("share(300万円, change(c1, b1))", "26%"),
        ("rest(c1, 300万円)", "1,888万円"),
        ("rest(change(c1, b1), 5,000万円)", None),
    ],
)
def test_a_part_is_taken_from_a_fall_by_its_size(reference, shown):
    source = f"{SALES.strip()}仙台では300万円の注文と200万円の注文を失った。"
    slide, warnings = slide_of("column", {"columns": ["c"], "text": [f"仙台で残るのは{{{reference}}}である"]}, source)

    assert (slide.lead, len(warnings)) == ((f"仙台で残るのは{shown}である", 0) if shown else ("", 1))


def test_a_cost_over_a_saving_is_a_number_of_months():
    source = "# Lamps\n\nNew lamps cost $9,000. The bill falls from $4,000 to $1,000 a month."
    text = ["The bill falls by {change($1,000, $4,000)}", "That repays them in {ratio($9,000, $3,000)} months"]
    slide, warnings = slide_of("points", {"text": text}, source, "P1", "New lamps pay")

    assert (slide.blocks[0].items[1].text, warnings) == ("That repays them in 3 months", ())


@pytest.mark.parametrize(("rows", "series"), [("May Jun Jul", ["Sales", "Returns"]), ("Red Blue Green", ["Sales"])])
def test_columns_of_two_tables_are_joined_if_their_rows_are_the_same_and_else_not_named(rows, series):
    source = "# Shop\n\n| Month | Sales |\n|---|---|\n| May | 40 |\n| Jun | 44 |\n| Jul | 47 |\n\n"
    source += "| Item | Returns |\n|---|---|\n"
    source += "".join(f"| {name} | {12 + at} |\n" for at, name in enumerate(rows.split()))
    slide, _ = slide_of(
        "column", {"columns": ["a", "b"], "measure": "Sales and returns"}, source, "T1 T2", "Sales grow"
    )

    assert slide.blocks[-1].header[1:] == series


def test_a_row_and_a_column_that_are_both_marked_single_out_their_cell():
    [table] = slide_of("table", {"columns": ["b", "c"], "highlight": ["1", "c"]}, evidence="T1")[0].blocks

    assert [cell for row in (table.header, *table.rows) for cell in row if "**" in cell] == ["**2,188**"]


@pytest.mark.parametrize("before", ["", "約"])
def test_what_is_worked_out_from_a_rough_figure_says_once_that_it_is_rough(before):
    source = "# 費用\n\n修理に約400万円、部品に120万円かかる。"
    text = [f"費用は合わせて{before}{{sum(400万円, 120万円)}}になる", "早めに決めたい"]
    slide, _ = slide_of("points", {"text": text}, source, "P1", "費用がかさむ")

    assert slide.blocks[0].items[0].text == "費用は合わせて約520万円になる"


@pytest.mark.parametrize("cell", ["80cm以上で通行可能", "68,000円（税抜）", "68,000円から"])
def test_a_cell_keeps_the_words_beside_its_figure(cell):
    source = "# 条件\n\n通路は80cm以上で通行可能、料金は68,000円（税抜）からである。床はタイルに限る。"
    fields = {"header": ["項目", "条件"], "rows": [["通路と料金", cell], ["床", "タイル"]]}
    slide, warnings = slide_of("table", fields, source, "P1", "条件は合う")

    assert (re.sub(r"[\d,.万]+", "#", slide.blocks[0].rows[0][1]), warnings) == (re.sub(r"[\d,]+", "#", cell), ())


def test_the_review_sees_the_question_that_a_cited_answer_replies_to():
    source = "# Meeting\n\nAoki: Why did the Kobe depot fall behind?\n\nEndo: Two vans broke down."
    storyline = {"title": "Depots", "slides": [{"title": "Kobe lost two vans", "visual": "points", "evidence": "P2"}]}
    requests = []
    model = planned_model(storyline, {2: {"text": ["Two vans broke down", "Kobe fell behind"]}}, requests=requests)
    make_deck(Brief([Upload("a.md", source.encode())], slides=2), model)

    assert [one.purpose for one in requests if "Why did" in asked(one.messages)] == ["storyline", "review"]


def test_a_reference_takes_no_unit_from_a_figure_that_follows_it():
    slide, warnings = slide_of(
        "column",
        {"columns": ["c"], "text": ["高松は4月の{a3}から2か月で伸びた"]},
        f"{SALES.strip()}改装は2か月で終えた。",
    )

    assert (slide.lead, warnings) == ("高松は4月の812万円から2か月で伸びた", ())


def test_options_whose_aspects_are_named_become_a_table_with_the_recommended_column_marked():
    source = "# Vans\n\nLeasing costs $9,000 and starts at once. Buying costs $30,000 and starts in spring."
    items = [["Lease", ["$9,000", "At once"]], ["Buy", ["$30,000", "In spring"]]]
    fields = {"items": items, "aspects": ["Cost", "Start"], "highlight": ["Lease"]}
    [table] = slide_of("compare", fields, source, "P1", "Leasing is cheaper")[0].blocks

    assert (table.header, [row[0] for row in table.rows]) == (["", "**Lease**", "Buy"], ["Cost", "Start"])
    assert table.rows[1][1:] == ["At once", "In spring"]


@pytest.mark.parametrize(
    ("heading", "lead"), [("広島", "広島：6月は1,446万円だった。"), ("規模", "6月は1,446万円だった。")]
)
def test_a_lone_point_keeps_a_heading_that_says_which_row_it_is_about(heading, lead):
    assert slide_of("column", {"columns": ["c"], "text": [[heading, "6月は{c2}だった。"]]})[0].lead == lead


def test_rows_under_the_total_are_no_part_of_a_chart_or_a_bridge():
    source = """# 費用

単位：千円

| 費目 | 前期 | 当期 |
|---|---|---|
| 機器 | 36,800 | 52,400 |
| 回線 | 13,800 | 12,600 |
| 合計 | 50,600 | 65,000 |
| 参考：売上高（百万円） | 16,000 | 16,800 |
"""
    [bridge] = slide_of("waterfall", {"columns": ["a", "b"]}, source, "T1", "費用が増えた")[0].blocks
    [bars] = slide_of("bar", {"columns": ["b"]}, source, "T1", "費用が増えた")[0].blocks

    assert bridge.rows == [["前期", "5,060"], ["機器", "+1,560"], ["回線", "▲120"], ["当期", "6,500"]]
    assert [row[0] for row in bars.rows] == ["機器", "回線"]


def test_the_date_and_unit_above_a_sheet_do_not_title_its_chart():
    sheet = "3/14更新 単位：千円\n費目,2029年度,2030年度\n機器,36800,52400\n回線,13800,12600\n"
    storyline = {"title": "", "slides": [{"title": "費用が増えた", "visual": "column", "evidence": "T1"}]}
    model = planned_model(storyline, {2: {"columns": ["a", "b"]}})
    [chart] = make_deck(Brief([Upload("a.csv", sheet.encode())], slides=2), model).deck.slides[0].blocks

    assert chart.header == ["費目（万円）", "2029年度", "2030年度"]


def test_a_table_is_in_the_currency_that_its_heading_names():
    source = (
        "# Offers\n\nThe link costs £18k more.\n\n## Cost (£, ex VAT)\n\n"
        "| Maker | Price | Number of seats |\n|---|---|---|\n| Arden | 372,000 | 40 |\n| Brill | 468,000 | 55 |\n"
    )
    fields = {"columns": ["a", "b"], "text": ["With the link, Brill costs {sum(a2, £18k)}"]}
    slide, warnings = slide_of("table", fields, source, "T1 P1", "Brill costs more")

    assert slide.blocks[0].header == ["Maker", "Price (£K)", "Number of seats"]
    assert (slide.lead, warnings) == ("With the link, Brill costs £486K", ())


def test_scores_keep_their_digits_in_a_table():
    source = "# Scores\n\n| Criterion | Arden | Brill |\n|---|---|---|\n| Cost | 5 | 3 |\n| Weighted | 3.25 | 4.00 |\n"
    [table] = slide_of("table", {"columns": ["a", "b"]}, source, "T1", "Brill scores best")[0].blocks

    assert table.rows == [["Cost", "5", "3"], ["Weighted", "3.25", "4.00"]]


def test_a_tile_keeps_its_words_for_the_only_percentage_of_its_row():
    source = "# Poll\n\n| Year | Replies | % in favour |\n|---|---|---|\n| 2029 | 440 | 65.5 |\n| 2030 | 480 | 69.4 |\n"
    tiles = [{"figure": "{b2}", "label": "would work here again"}, {"figure": "{a2}", "label": "people"}]
    [kpi, *_] = slide_of("kpi", {"tiles": tiles, "text": ["Most agree"]}, source, "T1", "More agree")[0].blocks

    assert [entry.details for entry in kpi.entries] == [["would work here again"], ["2030 Replies"]]


def test_a_count_in_a_japanese_sentence_gets_the_counter_of_its_column():
    source = "# 返品\n\n| 理由 | 件数 |\n|---|---|\n| 破損 | 84 |\n| 誤送 | 58 |\n"
    fields = {"columns": ["a"], "text": ["破損は{a1}で、誤送は{a2}件でした"]}

    assert slide_of("bar", fields, source, "T1", "破損が多い")[0].lead == "破損は84件で、誤送は58件でした"


def test_a_chart_says_its_unit_once():
    source = "# Stops\n\n| Line | Stopped (minutes) |\n|---|---|\n| North | 70 |\n| South | 45 |\n"
    fields = {"columns": ["a"], "measure": "Time lost in minutes, without breaks"}
    [chart] = slide_of("bar", fields, source, "T1", "North stops most")[0].blocks

    assert chart.header[1] == "Time lost, without breaks (minutes)"


def test_a_warning_on_categories_marks_the_later_of_two_periods():
    fields = {"columns": ["b", "c"], "warn": ["1"]}
    chart = slide_of("column", fields)[0].blocks[-1]

    assert chart.warn == ["6月", "仙台"]


def worked_example(*terms):
    source = "# Offer\n\nWe fit 240 sensors at £11 a month each.\n"
    fields = {
        "terms": [dict(zip(("sign", "figure", "label"), one, strict=True)) for one in terms],
        "text": ["It is low"],
    }
    return slide_of("calculation", fields, source, "P1", "The fee is low")


def test_the_months_of_a_year_need_no_source_in_a_worked_example():
    slide, warnings = worked_example(
        ("", "240", "Sensors"), ("×", "£11", "Fee"), ("×", "12", "Months"), ("=", "", "Year")
    )

    assert ([one.label for one in slide.blocks[0].entries], warnings) == (["240", "× £11", "× 12", "= £31,680"], ())


def test_no_result_is_worked_out_past_a_refused_term():
    _, warnings = worked_example(("", "240", "Sensors"), ("×", "£11", "Fee"), ("×", "18", "Months"), ("=", "", "Term"))

    assert '"18" is not in the source' in warnings[0]
    assert not any("2,640" in warning for warning in warnings)


def test_a_price_is_not_put_in_myriads_with_two_decimals():
    source = "# 宿泊\n\n宿泊費は10,500円だった。5万円以上は部長が承認する。運賃は6.8万円だった。\n"
    text = ["宿泊費は10,500円だった", "運賃は6.8万円だった", "5万円以上は部長が承認する"]
    slide, _ = slide_of("points", {"text": text}, source, "P1", "部長が承認する")

    assert [item.text for item in slide.blocks[0].items] == text


def test_a_remark_of_another_row_does_not_gainsay_the_row_that_is_named():
    source = "# 精算\n\n| 項目 | 額（円） | 考え方 |\n|---|---|---|\n| 日当（2日） | 4,000 | 定額 |\n"
    source += "| 夕食 | 0 | 日当に含む |\n| 運賃 | 900 | 実費 |\n| 合計 | 4,900 | 課長が承認 |\n"
    slide, warnings = slide_of(
        "points", {"text": ["日当を含めて合計{a4}です", "夕食は{a3}です"]}, source, "T1", "精算する"
    )

    assert [block.text for block in slide.blocks] == ["日当を含めて合計4,900円です"]
    assert ["900円" in warning for warning in warnings] == [True]


def test_a_figure_that_a_sentence_states_is_not_taken_for_a_cell_that_rounds_to_it():
    source = "# Offers\n\nThe approved ceiling is £0.5m.\n\n"
    source += (
        "| Cost (£) | Arden | Brill |\n|---|---|---|\n| Set-up | 30,000 | 54,000 |\n| Total | 372,000 | 468,000 |\n"
    )
    text = "Brill's total is within the approved £0.5m ceiling"
    slide, _ = slide_of("points", {"text": [text]}, source, "P1 T1", "Brill fits")

    assert slide.blocks[0].text == "Brill's total is within the approved £500K ceiling"
