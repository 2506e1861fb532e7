import random

import pytest

from draftdeck.text import read_period, read_periods, time_order


def ordered(labels):
    order = time_order(read_periods(labels))
    return order and [labels[index] for index in order]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("2026-11-05|2026/11/5|2026.11.05|2026年11月5日(木)|5 Nov 2026|November 5th, 2026", (2026, 11, 5, "", "day")),
        ("R8.11.5|05.11.2026|5-Nov-26|令和８年１１月５日", (2026, 11, 5, "", "day")),
        ("2026-11-25 14:30|11/25/2026 2:30 PM|25/11/2026 14:30", (2026, 11, 25, "14:30", "day")),
        (
            "2026/11|2026-11|Nov 2026|Nov-26|Nov '26|11/2026|令和8年11月|26年11月|2026年11月末",
            (2026, 11, 0, "", "month"),
        ),
        ("11月|１１月度|Nov.|NOVEMBER|11月（予）", (0, 11, 0, "", "month")),
        ("Q1 FY26|FY2026 Q1|2026Q1|1Q26|Q1'26|2026-Q1|2026年度第1四半期|2026年1-3月", (2026, 1, 0, "", "quarter")),
        ("2026年3月期 1Q|Jan–Mar 2026", (2026, 1, 0, "", "quarter")),
        ("2026年度上期|H1 2026|1H26|令和8年度 上半期", (2026, 1, 0, "", "half")),
        ("2026|FY26|2026年度|2026年3月期|26/3期|2026E|2026年度見込|FY2026 plan|2026/27", (2026, 0, 0, "", "year")),
        ("令和元年|平成31年度|H31", (2019, 0, 0, "", "year")),
        ("2026-W05|Week 5, 2026", (2026, 5, 0, "", "week")),
    ],
)
def test_every_spelling_of_a_period_reads_alike(labels, expected):
    assert {label: read_period(label)[:5] for label in labels.split("|")} == dict.fromkeys(labels.split("|"), expected)


@pytest.mark.parametrize(
    "label",
    [
        "",
        "July North",
        "Q1 total",
        "Marketing",
        "13月",
        "2026-13-01",
        "120",
        "2,026",
        "3年",
        "A2026",
        "Jan FY26",
        "03/04/2026",
    ],
)
def test_anything_else_is_no_period(label):
    assert read_period(label) is None


@pytest.mark.parametrize(
    "labels",
    [
        "Q3 FY25|Q4 FY25|Q1 FY26|Q2 FY26",
        "平成30年度|令和元年度|令和2年度",
        "2025年度下期|2026年度上期|2026年度下期",
        "2026/9|2026/10|2026/11",
        "11月|12月|1月|2月",
        "January|February|March",
        "30/01/2026|02/02/2026|01/03/2026",
        "01/12/2025|01/01/2026|01/02/2026",
        "第9期|第10期|第11期",
        "前期|当期|来期",
    ],
)
def test_a_column_is_put_in_time_order_however_it_was_sorted(labels):
    labels = labels.split("|")
    shuffled = random.Random(1).sample(labels, len(labels))
    assert ordered(labels) == ordered(labels[::-1]) == ordered(shuffled) == labels


def test_a_fiscal_year_of_months_keeps_its_start():
    months = [f"{month % 12 + 1}月" for month in range(3, 15)]
    assert ordered(months) == ordered(months[::-1]) == months
    assert ordered(["2025年11月", "12月", "1月"]) == ["2025年11月", "12月", "1月"]
    assert ordered(["2026年2月", "1月", "2025年12月"]) == ["2025年12月", "1月", "2026年2月"]
    fiscal = ["2025年度11月", "2025年度12月", "2025年度1月", "2026年度4月"]
    assert ordered(fiscal[::-1]) == fiscal


@pytest.mark.parametrize("labels", [["Jan", "Feb", "Q1"], ["Jan", "North"], ["03/04/2026", "04/03/2026"], []])
def test_what_cannot_be_ordered_is_not(labels):
    assert ordered(labels) is None
