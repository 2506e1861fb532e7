from dataclasses import replace

import pytest

from draftdeck.deck import plain
from draftdeck.making.sources import Place, SourceTable
from draftdeck.making.writer.quick import charts
from draftdeck.making.writer.quick.salience import Sentence
from draftdeck.making.writer.quick.shares import breakdown
from draftdeck.making.writer.quick.tiles import tiles
from draftdeck.making.writer.quick.visuals import diagrams

PLACE = Place("memo.md")


def table(*rows):
    header, *body = (tuple(row.split("|")) for row in rows)
    return SourceTable(PLACE, header, tuple(body))


@pytest.mark.parametrize(
    ("heading", "points", "kind", "labels"),
    [
        (
            "Plan",
            ["In November we connect billing", "Train agents in December", "January: go live", "Stop if it fails"],
            "timeline",
            ["November", "December", "January"],
        ),
        (
            "予定",
            ["10月に装置を発注し、12月に試験運用を始める", "3月末までに全ラインへ展開する"],
            "timeline",
            ["10月", "12月", "3月末まで"],
        ),
        (
            "Options",
            ["Hiring agents would cost $410,000", "The chat assistant costs $180,000"],
            "compare",
            ["Hiring agents", "Chat assistant"],
        ),
        (
            "Results",
            ["Q3 brought 48,200 tickets", "Replies slowed from 3.1 hours to 5.4 hours", "生産量は86万個"],
            "kpi",
            ["48,200", "3.1 → 5.4 hours", "86万個"],
        ),
        (
            "Next",
            ["Sign in January", "Train in March", "Go live in April before the peak", "Cost grew from 5 in May to 9"],
            "timeline",
            ["January", "March", "April"],
        ),
        ("導入の手順", ["調査", "試行", "展開"], "steps", ["調査", "試行", "展開"]),
        ("Values", ["Speed: decks in seconds", "Trust: checked facts"], "cards", ["Speed", "Trust"]),
    ],
)
def test_points_become_the_diagram_that_suits_them(heading, points, kind, labels):
    diagram = next(diagrams(points, heading))[0]
    assert (diagram.kind, [plain(entry.label) for entry in diagram.entries]) == (kind, labels)


@pytest.mark.parametrize(
    ("point", "expected"),
    [
        ("Staffing: 34 agents", [("34 agents", "Staffing")]),
        ("Overtime cost $62,000, twice the budget", [("$62,000", "Overtime cost, twice the budget")]),
        ("Satisfaction fell to 4.1 out of 5", [("4.1 out of 5", "Satisfaction fell to 4.1 out of 5")]),
        ("Delivery: 3 to 5 days", [("3 to 5 days", "Delivery")]),
        ("Satisfaction: 4.4 to 4.1 out of 5", [("4.4 → 4.1 out of 5", "Satisfaction")]),
        (
            "Reply time: 3.1 hours to 5.4 hours, satisfaction fell from 4.4 to 4.1",
            [("3.1 → 5.4 hours", "Reply time"), ("4.4 → 4.1", "Satisfaction fell")],
        ),
        (
            "不良率は1.8％から1.1％に下がり、稼働率は71％から78％に上がった",
            [("1.8% → 1.1%", "不良率"), ("71% → 78%", "稼働率")],
        ),
        ("From 12 in 2024 to 19 in 2026", [("12 → 19", "From 12 in 2024 to 19 in 2026")]),
        ("段取り：1回あたり42分から25分に短縮", [("42 → 25分", "段取り：1回あたり42分から25分に短縮")]),
        ("Missed: 3,000 out of 30,000", [("3,000 out of 30,000", "Missed")]),
        ("Walk: 14 km", [("14 km", "Walk")]),
        ("Walk: about 14 km", [("about 14 km", "Walk")]),
        ("見逃し：約2倍", [("約2倍", "見逃し")]),
        ("契約3件", [("3件", "契約3件")]),
        ("回収：6年以上", [("6年以上", "回収")]),
        ("Repairs: more than $85,000", [("more than $85,000", "Repairs")]),
        ("Savings: 10-15%", [("10-15%", "Savings")]),
        ("Power use up 14% to 2.1 GWh", [("14%", "Power use up 14% to 2.1 GWh")]),
        ("Cost: over $800", [("over $800", "Cost")]),
        ("3拠点の修繕費は約8,000万円", [("約8,000万円", "3拠点の修繕費")]),
        ("Reply time: 5.4 hours (up from 3.1)", [("5.4 hours", "Reply time (up from 3.1)")]),
        ("Growth: +12%", [("+12%", "Growth")]),
        ("売上：約90億円から約120億円", [("約90億円 → 約120億円", "売上")]),
        ("Wait: from 3 days to 5 hours", [("3 days → 5 hours", "Wait")]),
        ("Staff: 2000人", [("2000人", "Staff")]),
        ("On November 22 we had 340 orders", [("340", "On November 22 we had 340 orders")]),
        ("Approve by 31 October 2026", []),
    ],
)
def test_a_tile_shows_the_figure_above_words_that_still_read_well(point, expected):
    assert [(plain(tile.label), plain(tile.details[0])) for tile in tiles(point)] == expected


@pytest.mark.parametrize(
    "point",
    [
        *("Closes on November 22", "Signed 2026-11-22", "Due 11/22", "Meet at 10:30", "Due on the 22nd", "Since 2019"),
        *(
            "11月22日に開催",
            "平成29年3月期",
            "4-6月に実施",
            "22日の10時30分",
            "Deprecated in Python 3.12",
            "See PEP 763",
            "Phase 2 starts",
        ),
    ],
)
def test_a_date_or_a_name_is_no_tile(point):
    assert tiles(point) == []


def test_counts_that_look_like_years_make_no_timeline():
    points = ["2010 units shipped", "Orders reached 2040", "2075 calls came in"]

    assert "timeline" not in [blocks[0].kind for blocks in diagrams(points, "Results")]
    assert next(diagrams(["2027: pilot", "Roll out in 2028", "Finish by 2030"], "Plan"))[0].kind == "timeline"


def test_a_time_or_a_range_is_not_split_as_a_label():
    assert list(diagrams(["開始は10：30", "終了は11：45"], "", "timeline")) == []
    assert "cards" not in [blocks[0].kind for blocks in diagrams(["Takes 3 - 5 days", "Needs 2 - 4 staff"], "")]


def test_the_sides_of_a_japanese_comparison_are_broken_only_between_facts():
    points = ["A案：検査員を4名増員するもので、費用は年2,200万円", "B案：ただし、装置を2台導入する"]

    sides = next(diagrams(points, "対策案の比較"))[0].entries

    assert [side.details for side in sides] == [
        ["検査員を4名増員する", "費用は年2,200万円"],
        ["ただし、装置を2台導入する"],
    ]


def test_plain_statements_form_no_diagram():
    assert list(diagrams(["Agents like it", "Customers do too", "It closed 64% of tickets"], "The pilot")) == []


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "Password and sign-in problems make up 50% of tickets, billing 30% and everything else 20%.",
            (("Password and sign-in problems", "50%"), ("Billing", "30%"), ("Everything else", "20%")),
        ),
        (
            "内訳は、キズが46％、寸法不良が45％、その他が9％である。",
            (("キズ", "46%"), ("寸法不良", "45%"), ("その他", "9%")),
        ),
        ("Sales grew 50%, costs 30% and profit 25%.", None),
        ("Of the tickets, 50% were billing, 30% delivery and 20% faults.", None),
        ("Sales grew by 50%, costs rose 30% and profit fell 20%.", None),
    ],
)
def test_only_named_parts_of_a_whole_become_a_breakdown(text, rows):
    found = breakdown(Sentence(text, PLACE), "en-US")
    assert (found and found.rows) == rows


@pytest.mark.parametrize(
    ("source", "language", "kind", "headline"),
    [
        (
            table("Month|Tickets", "July|14,900", "August|17,500", "Total|32,400"),
            "en-US",
            "column",
            "Tickets rose from 14,900 in July to 17,500 in August",
        ),
        (
            table("Quarter|Orders (thousands)", "Q1|410", "Q2|565"),
            "en-US",
            "column",
            "Orders rose from 410 thousand in Q1 to 565 thousand in Q2",
        ),
        (
            table("Year|Sales", "2026|$9M", "2025|$12M", "2024|$15M"),
            "en-US",
            "column",
            "Sales fell from $15M in 2024 to $9M in 2026",
        ),
        (
            table("月|生産量（千個）|不良率（％）", "11月|132|1.7", "12月|140|1.5", "1月|165|1.1"),
            "ja-JP",
            "column",
            "生産量は11月の132千個から1月の165千個に増加",
        ),
        (table("Kind|Share", "Faults|30%", "Billing|70%"), "en-US", "doughnut", "Billing: the largest share at 70%"),
        (
            table("拠点|増減", "東日本|△35億円", "西日本|12億円", "海外|N/A"),
            "ja-JP",
            "column",
            "増減は西日本が12億円で最大",
        ),
    ],
)
def test_a_table_of_figures_becomes_a_chart_with_its_point(source, language, kind, headline):
    found = charts.as_chart(source, language)
    assert (found.chart.kind, found.headline) == (kind, headline)


@pytest.mark.parametrize(
    "source",
    [
        table("Task|Owner", "Order|Sales", "Test|Plant"),
        table("Measure|Value", "Sales|$12M", "Margin|8%"),
        table("Measure|Value", "Staff|34人", "Lines|3本"),
        table("Task|Owner|Cost", "Order|Sales|$9", "Test|Plant|$7"),
        table("Site|Sales", "North|9", "North|7"),
    ],
)
def test_a_table_that_a_chart_would_misrepresent_stays_a_table(source):
    assert charts.as_chart(source, "en-US") is None


@pytest.mark.parametrize(
    ("source", "cells"),
    [
        (table("No.|Site|Sales|Remarks", "1|North|9|Late", "2|South|7|"), ["Site|Sales", "North|9", "South|7"]),
        (table("Sales|Site", "9|North", "7|South"), ["Site|Sales", "North|9", "South|7"]),
        (table("Area|Site|Sales", "East|A|9", "East|B|7"), ["Area Site|Sales", "East A|9", "East B|7"]),
        (
            table("Site|Sales|Staff", "North|90,000|12", "South|70,000|9"),
            ["Site|Sales", "North|90,000", "South|70,000"],
        ),
        (table("|2025|2026", "Sales|$9M|$12M", "Margin|8%|9%"), ["|Sales|Margin", "2025|$9M|8%", "2026|$12M|9%"]),
        (table("Year|Sales", "2025|2010", "2026|2040"), ["Year|Sales", "2025|2010", "2026|2040"]),
        (
            replace(table("拠点|売上|率", "東|120|5%", "西|90|4%"), caption="表1 売上（単位：百万円）"),
            ["拠点|売上 (百万円)|率", "東|120|5%", "西|90|4%"],
        ),
    ],
)
def test_a_chart_finds_its_labels_and_figures_wherever_they_stand(source, cells):
    chart = charts.as_chart(source, "en-US").chart
    assert ["|".join(map(plain, row)) for row in (chart.header, *chart.rows)] == cells
