"""A Gantt chart puts each bar where its dates say, however they were typed, and says what it cannot read."""

import datetime
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.connectors import named
from tests.support.rendered import cells_of, table_of
from tests.support.visuals import rendered, texts


def gantt(*rows, header="Task | Start | End", lang="en"):
    """Each row is its cells after the task's name."""
    lines = [header, " | ".join("-" * len(header.split("|"))), *(f"T{n} | {row}" for n, row in enumerate(rows))]
    return "\n".join([f"---\nlang: {lang}\n---\n## T\n::: gantt", *(f"| {line} |" for line in lines), ":::\n"])


def read_off(slide):
    """For each bar or milestone, as a reader sees it: its task, and the columns under its two ends."""
    frame, cells = table_of(slide), cells_of(slide)
    lefts = list(accumulate((column.width for column in frame.table.columns), initial=frame.left))
    tops = list(accumulate((row.height for row in frame.table.rows), initial=frame.top))
    *groups, labels = cells[: next(index for index, row in enumerate(cells) if row[0] == "Task") + 1]

    def column_at(x):
        index = sum(left <= x for left in lefts) - 1
        group = [name for row in groups for name in row[: index + 1] if name][-1:]
        return " ".join([*group, labels[index]])

    found = []
    for mark in named(slide, "Bar", "Milestone"):
        row = sum(top <= mark.top for top in tops) - 1
        assert mark.top + mark.height <= tops[row + 1]
        inset = 100 if mark.name.startswith("Bar") else mark.width / 2
        found.append((cells[row][0], column_at(mark.left + inset), column_at(mark.left + mark.width - inset)))
    return found


def spans_of(*rows, **options):
    (slide,), warnings = rendered(gantt(*rows, **options))
    return [f"{start} > {end}" for _, start, end in read_off(slide)], warnings


@pytest.mark.parametrize(
    "row",
    [
        *(
            "2027-04-01 | 2028-02-29",
            "2027/4 | 2028/2",
            "2027.4.1 | 2028.2.15",
            "20270401 | 20280215",
            "4/2027 | 2/2028",
        ),
        *("Apr 2027 | February 2028", "Apr-27 | Feb-28", "1 Apr 2027 | 15th Feb '28", "April 5, 2027 | mid-Feb 2028"),
        *("4/1/2027 | 2/15/2028", "1/4/2027 | 15/2/2028", "1.4.2027 | 15.2.2028", "Apr 2027 | Feb", "Apr | Feb 2028"),
        *("2027-04-01 00:00:00 | 11 months", "2027-W14 | 2028-W06"),
    ],
)
def test_english_dates(row):
    assert spans_of(row) == (["2027 Apr > 2028 Feb"], ())


@pytest.mark.parametrize(
    "row",
    [
        *(
            "2027年4月 | 2028年2月",
            "２０２７年４月１日（木） | ２０２８年２月末",
            "27年4月上旬 | 翌年2月中旬",
            "27/4/1 | 28/2/9",
        ),
        *("2027年4月第2週 | 2月頃", "2027/4/1(木) | 2/15", "2027年4月 | 11か月", "2027年4月中 | 2028年2月（予定）"),
    ],
)
def test_japanese_dates(row):
    assert spans_of(row, lang="ja") == (["2027年 4月 > 2028年 2月"], ())


@pytest.mark.parametrize(
    ("rows", "lang", "spans"),
    [
        (["令和9年4月 | R10.2.1"], "ja", ["令和9年 4月 > 令和10年 2月"]),
        (["Q3 FY27 | Q2 FY28", "FY28 Q3 | Q4"], "en", ["FY27 Q3 > FY28 Q2", "FY28 Q3 > FY28 Q4"]),
        (["2027年度第2四半期 | 2028年度上期"], "ja", ["2027年度 Q2 > 2028年度 Q2"]),
        (["2027年度下期 | 2028年度上期"], "ja", ["2027年度 下期 > 2028年度 上期"]),
        (["Week 1 | W3", "W3 | 2 weeks"], "en", ["Week 1 > Week 3", "Week 3 > Week 4"]),
        (["第1週 | 2週目"], "ja", ["第1週 > 第2週"]),
        (["4 | 6月"], "ja", ["4月 > 6月"]),
        (["10月 | 11月", "11月 | 2月", "1月 | 3月"], "ja", ["10月 > 11月", "11月 > 2月", "1月 > 3月"]),
    ],
)
def test_the_scale_is_in_the_terms_that_were_typed(rows, lang, spans):
    assert spans_of(*rows, lang=lang) == (spans, ())


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        (["Jul | Sep", "Feb | Mar"], "2028 Feb > 2028 Mar"),
        (["Jul | Mar", "May | Jun"], "2027 May > 2027 Jun"),
        (["Jul | Mar", "Apr | Mar"], "2027 Apr > 2028 Mar"),
        (["Mar | Apr"], "2027 Mar > 2027 Apr"),
    ],
    ids=["after the rest", "a second workstream", "all year", "just before"],
)
def test_a_month_without_a_year_lies_nearest_to_the_other_rows(rows, last):
    spans, warnings = spans_of("Apr 2027 | Jun 2027", *rows)
    assert (spans[-1], warnings) == (last, ())


@pytest.mark.parametrize(
    ("rows", "lang", "last", "said"),
    [
        (
            ["2027年4月 | 9月", "10月 | 3月", "4月 | 6月"],
            "ja",
            "2028年 4 > 2028年 6",
            "Row 3 of the Gantt chart (“T2”)",
        ),
        (["2027年4月 | 6月", "2027年度下期 | 2027年度Q4"], "ja", "2027年 10月 > 2028年 3月", "begin in April"),
        (["Jan 2027 | Feb", "Q2 2027 | Q3 2027"], "en", "2027 Apr > 2027 Sep", "begin in January"),
        (["1/4/2027 | 9/6/2027"], "en", "2027 Jan > 2027 Sep", "“1/4/2027”, were read with the month first"),
    ],
)
def test_a_date_that_can_be_read_in_two_ways_says_how_it_was(rows, lang, last, said):
    spans, (warning,) = spans_of(*rows, lang=lang)
    assert spans[-1].replace("月", "") == last.replace("月", "")
    assert said in warning


@pytest.mark.parametrize("row", ["soon | later", "2027-02-30 | 2027-05-01", "Jun 2027 | Apr 2027", "Week 1 | Week 2"])
def test_a_row_that_cannot_be_placed_keeps_its_text_and_is_named(row):
    (slide,), (warning,) = rendered(gantt("Apr 2027 | Sep 2027", row))

    assert [task for task, *_ in read_off(slide)] == ["T0"]
    assert cells_of(slide)[-1][:2] == ["T1", row.replace("|", "–")]
    assert "row 2 of the gantt chart (“t1”)" in warning.lower()


def test_a_table_with_no_dates_stays_a_table():
    (slide,), warnings = rendered(gantt("soon | later"))

    assert cells_of(slide) == [["Task", "Start", "End"], ["T0", "soon", "later"]]
    assert "shown as a table" in warnings[-1]


def test_phases_milestones_open_ends_and_owners_in_any_column():
    rows = " | | ", "Ann | Apr 2027 | Jun 2027", "Bo | 2027-09-15 | ", "Cy | May 2027 | ongoing", "Di | TBD | TBD"
    (slide,), warnings = rendered(gantt(*rows, header="Task | Owner | Start | End"))

    assert [start + end for _, start, end in read_off(slide)] == [
        "2027 Apr2027 Jun",
        "2027 Sep2027 Sep",
        "2027 May2027 Sep",
    ]
    assert [shape.text for shape in named(slide, "Dates")] == ["Sep 15"]
    assert len(named(slide, "Milestone")) == 1
    assert ([row[1] for row in cells_of(slide)[2:]], warnings) == (["", "Ann", "Bo", "Cy", "Di"], ())


days = st.dates(datetime.date(2027, 1, 1), datetime.date(2027, 12, 31))


@settings(max_examples=20)
@given(st.lists(st.tuples(days, days).map(sorted).filter(lambda pair: (pair[1] - pair[0]).days > 3), max_size=35))
def test_any_schedule_has_each_bar_in_its_row_and_months_on_every_slide(periods):
    periods = [(datetime.date(2027, 1, 1), datetime.date(2027, 12, 31)), *periods]
    slides, warnings = rendered(gantt(*(f"{start} | {end}" for start, end in periods)))

    assert [found for slide in slides for found in read_off(slide)] == [
        (f"T{n}", f"{start:%Y %b}", f"{end:%Y %b}") for n, (start, end) in enumerate(periods)
    ]
    assert len(warnings) == (len(slides) > 1)


def test_one_day_among_months_leaves_the_scale_in_months():
    rows = "|Pilot|Oct 2027|Nov 2027|\n|Training|Nov 2027|Dec 2027|\n|Go|10 Jan 2028||"
    (slide,), _ = rendered(f"## T\n::: gantt\n|Task|Start|End|\n|-|-|-|\n{rows}\n:::")
    assert {"Oct", "Nov", "Dec", "Jan"} <= set(texts(slide))
