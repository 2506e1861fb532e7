"""A chart or a calculation says each thing once, and nothing that misleads."""

import pytest

from tests.support.visuals import leaves, rendered, texts
from tests.visuals.test_charts import chart_slide, charts, colours, xml
from tests.visuals.test_diagrams import diagram_slide


def chart_of(kind, *rows):
    (slide,), _ = rendered(chart_slide(kind, *rows))
    return charts(slide)[0]


def unlabelled(chart, series):
    return list(map(int, xml(chart, f"(//c:ser)[{series}]//c:dLbl[c:delete]/c:idx/@val")))


def test_a_stack_of_one_part_has_its_figure_once():
    chart = chart_of("stacked-column", "When | Staff | Robot", "Now | 62 |", "Soon | 40 | 9", "Then | 20 | 20")
    assert unlabelled(chart, 1) == [0]


def test_figures_in_a_stack_are_light_on_a_deep_fill():
    chart = chart_of("stacked-column", "When | Staff | Robot", "Soon | 40 | 19", "Then | 20 | 20")
    assert set(xml(chart, "//c:barChart//c:dLbls//a:defRPr//a:schemeClr/@val")) == {"bg1"}


@pytest.mark.parametrize(
    ("rows", "title"),
    [
        (["時期（円） | 委託費 | 月額", "現在 | 6 | 1", "導入後 | 2 | 2"], "単位：円"),
        (["Month | Tickets (tickets)", "May | 4", "June | 5"], "Tickets"),
        (["Month | Open tickets", "May | 4 tickets", "June | 5 tickets"], "Open tickets"),
        (["Month | Wait (hours)", "May | 4", "June | 5"], "Wait (hours)"),
    ],
)
def test_a_heading_says_its_unit_once_and_in_words(rows, title):
    assert chart_of("column", *rows).chart_title.text_frame.text == title


@pytest.mark.parametrize(("first", "is_shown"), [("28.9%", True), ("8.9%", False)])
def test_a_line_shows_its_axis_if_that_does_not_start_at_zero(first, is_shown):
    chart = chart_of("line", "Month | Margin", f"Sep | {first}", "Oct | 30.0%", "Nov | 32.4%")
    assert (chart.value_axis.visible, chart.value_axis.minimum_scale > 0) == (is_shown, is_shown)
    assert xml(chart, "//c:dLbls//c:showVal[@val='1']")


@pytest.mark.parametrize(("kind", "labelled"), [("line", ["0", "6"]), ("column", [])])
def test_of_many_figures_a_plans_line_keeps_its_first_and_its_last_and_its_bars_all(kind, labelled):
    chart = chart_of(kind, "Month | Sales | Budget", *(f"M{n} | {20 + n} | {22 + n}" for n in range(7)))
    assert unlabelled(chart, 1) == []
    assert xml(chart, "(//c:ser)[2]//c:dLbl[not(c:delete)]/c:idx/@val") == labelled


def test_no_figure_stands_across_a_target_from_its_point():
    rows = ["M | South | Rest", "Jun | 0.6% | 0.4%", "Jul | 0.6% | 0.4%", "Aug | 3.0% | 0.4%", "Sep | 6.4% | 0.4%"]
    chart = chart_of('line target="1.0%"', *rows)
    assert xml(chart, "(//c:ser)[1]//c:dLbl[not(c:delete)]/c:idx/@val") == ["1", "2", "3"]
    assert xml(chart, "//c:dLbl[c:spPr/a:solidFill]/c:idx/@val") == ["1"]
    assert xml(chart, "(//c:ser)[1]//c:dLbl[c:idx/@val=1]//c:y/@val") == ["0"]


def test_a_fall_has_the_warning_colour_and_a_rise_its_sign():
    chart = chart_of("bar", "Branch | Change", "East | +4", "West | -3")
    assert colours(chart) == ["accent1", "accent5"]
    assert xml(chart, "//c:dLbls/c:numFmt/@formatCode")[0].startswith('"+"')


def test_a_fall_in_costs_is_no_warning():
    assert colours(chart_of("bar", "Branch | Change in costs", "East | +4", "West | -3")) == ["accent1", "bg1"]


def test_a_series_keeps_its_colour_through_the_deck():
    tables = [("", "East | West | North"), ("", "North | East | West"), ("warn=West", "East | West | North")]
    tables.append(("highlight=West", "East | West | North"))
    slides, _ = rendered(
        "".join(chart_slide(f"column {how}", f"Y | {names}", "a | 1 | 2 | 3", "b | 2 | 3 | 4") for how, names in tables)
    )
    fills = [xml(charts(slide)[0], "//c:ser/c:spPr/a:solidFill/a:schemeClr/@val") for slide in slides]

    assert fills[1] == [fills[0][2], *fills[0][:2]]
    assert fills[3][1] == fills[2][1] == "accent5"


def test_a_caption_takes_the_unit_that_would_stand_alone():
    markdown = chart_slide("column", "時期（円） | 委託費 | 月額", "現在 | 6 | 1", "導入後 | 2 | 2")
    (slide,), _ = rendered(markdown.replace(":::", "### 月の清掃費\n:::", 1))
    assert (texts(slide), charts(slide)[0].has_title) == (["月の清掃費（円）"], False)


def test_a_long_line_has_a_scale_and_the_figures_of_its_landmarks():
    rows = (f"{day} | {(180 - 12 * day) if day < 13 else 348 - 12 * day}" for day in range(16))
    chart = chart_of('line event="8: Order"', "Day | Stock", *rows)
    assert chart.value_axis.visible
    assert xml(chart, "(//c:ser)[1]//c:dLbl[not(c:delete)]/c:idx/@val") == ["0", "8", "12", "13", "15"]


def test_figures_near_a_target_all_stand_in_the_same_place():
    chart = chart_of('column target="6,500"', "Month | Sales", "Sep | 6,590", "Oct | 6,405", "Nov | 5,643")
    assert set(xml(chart, "//c:barChart//c:dLblPos/@val")) == {"inEnd"}
    assert xml(chart, "//c:barChart//c:dLbl[.//c:y/@val > 0]/c:idx/@val") == ["0"]


def test_a_warned_category_leaves_several_series_the_colours_of_their_legend():
    chart = chart_of("column warn=Sep", "Month | Tickets | Solved", "Aug | 15 | 10", "Sep | 17 | 11")
    assert [colours(chart, series) for series in (0, 1)] == [["accent1"] * 2, ["accent2"] * 2]
    assert xml(chart, "//c:dLbls//a:defRPr//a:schemeClr[@val='accent5']")


def test_a_rate_in_a_name_gets_a_line_of_its_own_and_stays_highlighted():
    chart = chart_of('column highlight="東京（12%増）"', "支店 | 売上", "東京（12%増） | 5", "大阪（3%減） | 4")
    assert (chart.plots[0].categories[0], colours(chart)) == ("東京\n（12%増）", ["accent1", "bg1"])


def rows_of(*terms):
    (slide,), warnings = rendered(diagram_slide("calculation", *terms))
    rows = {}
    for shape in leaves(slide.shapes):
        if shape.name.startswith(("Term", "Operator")):
            rows.setdefault(shape.top, []).append(shape.text)
    return [" ".join(row) for row in rows.values()], warnings


def test_a_calculation_has_a_row_for_each_step():
    assert rows_of("12", "× 5", "= 60", "+ 24", "= 84") == (["12 × 5 = 60", "60 + 24 = 84"], ())


def test_a_rule_in_words_stands_over_its_example_which_is_still_checked():
    rows, (warning,) = rows_of("Price", "× Units", "= Sales", "$4", "× 5", "= $25")
    assert rows == ["Price × Units = Sales", "$4 × 5 = $25"]
    assert "do not give $25" in warning


def test_the_one_bold_figure_of_a_table_is_tinted():
    (slide,), _ = rendered("## Faults\n\n| Line | A | B |\n|---|---|---|\n| Cups | **4%** | 1% |\n| Lids | 2% | 1% |")
    table = next(shape.table for shape in slide.shapes if shape.has_table)

    def is_filled(row, column):
        return bool(table.cell(row, column)._tc.xpath("a:tcPr/a:solidFill"))

    assert [is_filled(1, 1), is_filled(1, 2), is_filled(2, 1)] == [True, False, False]
