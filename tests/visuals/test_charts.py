"""Charts are native, hold the figures as typed, keep units apart and stay readable."""

import io

import openpyxl
import pytest
from openxml_audit import OpenXmlValidator

from draftdeck.deck import parse_deck
from draftdeck.making.render import render_deck
from draftdeck.pipeline import Upload, check_deck, render_text
from tests.support.places import DATA, EXAMPLES
from tests.support.visuals import rendered, texts


def chart_slide(kind, *rows):
    header, *body = (f"| {row} |" for row in rows)
    return "\n".join([f"## T\n::: chart {kind}", header, "|--|", *body, ":::\n"])


def charts(slide):
    return [shape.chart for shape in slide.shapes if getattr(shape, "has_chart", False)]


def figures(chart):
    return {series.name: list(series.values) for series in chart.plots[0].series}


def xml(chart, path):
    return chart.part._element.xpath(path)


def sheet(chart):
    return openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active


def test_japanese_figures_a_gap_and_a_name_that_looks_like_a_formula():
    (_, slide), warnings = rendered((DATA / "awkward" / "chart-values.md").read_bytes())
    (chart,) = charts(slide)
    assert figures(chart) == {"増減": [1200, -35, None]}
    assert chart.chart_title.text_frame.text == "増減（億円）"
    assert [(cell.value, cell.data_type) for cell in sheet(chart)[2]] == [("=東日本", "s"), (1200, "n")]
    assert (texts(slide), warnings) == (["海外：N/A"], ())


def test_no_text_becomes_a_formula_a_link_or_markup():
    names = ["=1+1", "{=A1}", "@x", "https://a.example", 'a<b&"c"']
    (slide,), _ = rendered(chart_slide("bar", "=A1 | +B1", *(f"{name} | 1" for name in names)))
    (chart,) = charts(slide)
    assert list(chart.plots[0].categories) == names
    cells = [*sheet(chart)["A"], sheet(chart)["B1"]]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [
        (t, "s", None) for t in ("=A1", *names, "+B1")
    ]


@pytest.mark.parametrize(
    ("kind", "drawn"),
    [
        ("column", "COLUMN_CLUSTERED"),
        ("bar", "BAR_CLUSTERED"),
        ("line", "LINE_MARKERS"),
        ("area", "AREA"),
        ("pie", "PIE"),
        ("doughnut", "DOUGHNUT"),
        ("stacked-column", "COLUMN_STACKED"),
        ("stacked-bar", "BAR_STACKED"),
    ],
)
def test_each_kind_is_native_with_its_unit_in_the_number_format(kind, drawn):
    (slide,), warnings = rendered(chart_slide(kind, "Year | Sales", "2025 | $900k", "2026 | $1.5M", "2027 | $2.0M"))
    (chart,) = charts(slide)
    assert (chart.chart_type.name, figures(chart), warnings) == (drawn, {"Sales": [0.9, 1.5, 2]}, ())
    assert xml(chart, "//c:val//c:formatCode/text()") == ['"$"#,##0.0"M"']
    assert not xml(chart, "//a:srgbClr | //a:latin | //*[@sz < 1200]")


def test_scatter_points_are_named_and_both_axes_titled():
    (slide,), _ = rendered(chart_slide("scatter", "Site | Age (years) | Faults", "Kobe | 3 | 12", "Nara | 9 | 40"))
    (chart,) = charts(slide)
    assert figures(chart) == {"Kobe": [12], "Nara": [40]}
    assert xml(chart, "//c:xVal//c:v/text()") == ["3", "9"]
    assert xml(chart, "//c:title//a:t/text()") == ["Faults", "Age (years)"]


@pytest.mark.parametrize(
    ("rows", "panels"),
    [
        (["Y | A | B", "x | $5M | 12%", "y | $6M | 14%"], ["A", "B"]),
        (["Y | A ($M) | B (%)", "x | 5 | 12", "y | 6 | 14"], ["A ($M)", "B (%)"]),
        (["Y | A | B %", "x | 5 | 12", "y | 6 | 14"], ["A", "B %"]),
        (["Y | 売上（億円） | 利益（百万円）", "x | 5 | 12"], ["売上（億円）", "利益（百万円）"]),
        (["Y | Output (crates) | Staff (shifts)", "x | 5 | 12"], ["Output (crates)", "Staff (shifts)"]),
        (["Y | A | B", "x | 14,900 | 4.1", "y | 15,800 | 4.4"], ["A", "B"]),
        (["M | 2025 | 2026", "A | $5M | $6M", "B | 12% | 14%"], ["A", "B"]),
        (["M | 2025 | 2026", "A ($M) | 5 | 6", "B (%) | 12 | 14"], ["A ($M)", "B (%)"]),
        (["Y | A | B | C", "x | 5億円 | 12% | 4億円"], ["A C", "B"]),
        (["Y | A (USD million) | B", "x | 5 | $6M"], ["A (USD million) B"]),
        (["Y | Sales (East) | Sales (West)", "x | 5 | 6"], ["Sales (East) Sales (West)"]),
        (["Y | 売上（計画） | 利益（実績）", "x | 5 | 6"], ["売上（計画） 利益（実績）"]),
    ],
)
def test_series_share_an_axis_only_if_they_share_a_unit(rows, panels):
    (slide,), _ = rendered(chart_slide("column", *rows))
    assert [" ".join(figures(chart)) for chart in charts(slide)] == panels


def test_totals_remarks_and_ranges_go_to_a_footnote():
    rows = ["Site | Cases | Remark", "A | 6 | new", "B | 4 |", "C | 10–20 |", "Total | 10 |"]
    (slide,), (warning,) = rendered(chart_slide("column", *rows))
    assert figures(charts(slide)[0]) == {"Cases": [6, 4, None]}
    assert texts(slide) == ["Total: Cases 10 / C: 10–20 / Remark – A: new"]
    assert "10–20" in warning


@pytest.mark.parametrize(
    ("kind", "rows", "reason"),
    [
        ("pie", ["a | 5", "b | -2"], "negative"),
        ("pie", [f"item {n} | 5" for n in range(9)], "8 slices"),
        ("column", [f"情報システム本部第{n}課 | {n}" for n in range(10)], "labels can be read"),
    ],
)
def test_what_would_be_unreadable_is_drawn_as_bars(kind, rows, reason):
    (slide,), (warning,) = rendered(chart_slide(kind, "Name | Value", *rows))
    assert charts(slide)[0].chart_type.name == "BAR_CLUSTERED"
    assert reason in warning


def test_many_bars_continue_on_one_scale():
    slides, _ = rendered(chart_slide("bar", "Name | Value", *(f"Site {n} | {n}" for n in range(45))))
    parts = [chart for slide in slides for chart in charts(slide)]
    assert len(slides) > 1
    assert [value for chart in parts for value in figures(chart)["Value"]] == list(range(45))
    assert len({chart.value_axis.maximum_scale for chart in parts}) == 1
    assert parts[0].value_axis.maximum_scale >= 44


def test_many_dates_stay_on_one_chart_with_fewer_labels():
    (slide,), warnings = rendered(
        chart_slide("line", "Day | Value", *(f"{n // 28 + 1}月{n % 28 + 1}日 | {n}" for n in range(300)))
    )
    (chart,) = charts(slide)
    assert (len(figures(chart)["Value"]), warnings) == (300, ())
    assert int(xml(chart, "//c:tickLblSkip/@val")[0]) > 8


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (["Task | Owner", "Plan | Sales"], "no column of figures"),
        (["Measure | Value", "Revenue | $5M", "Margin | 12%"], "different units"),
        (["Name", "12"], "a column of names"),
    ],
)
def test_what_cannot_be_charted_is_a_table(rows, reason):
    (slide,), (warning,) = rendered(chart_slide("column", *rows))
    assert texts(slide) == [cell for row in rows for cell in row.split(" | ")]
    assert reason in warning


def test_every_kind_passes_the_open_xml_validator(tmp_path):
    awkward = [
        chart_slide(kind, "Name | A | B", "x | 0 | 7", "y | N/A | 3", "z | 4 | 90")
        for plain in ("stacked-column", "line", "pie", "doughnut", "scatter", "stacked-bar", "waterfall", "combo")
        for kind in (plain, f"{plain} highlight=z")
    ]
    deck = parse_deck((EXAMPLES / "gallery.md").read_text() + "".join(awkward)).deck
    (tmp_path / "deck.pptx").write_bytes(render_deck(deck).pptx)
    assert OpenXmlValidator().validate(tmp_path / "deck.pptx").errors == []


def colours(chart, series=0):
    """The theme colour of each bar or slice."""
    element = chart.plots[0].series[series]._element
    usual = element.xpath("c:spPr/a:solidFill/*/@val")
    count = len(chart.plots[0].categories)
    return [(element.xpath(f"c:dPt[c:idx/@val={at}]/c:spPr/a:solidFill/*/@val") or usual)[0] for at in range(count)]


@pytest.mark.parametrize("kind", ["column", "bar", "pie", "doughnut"])
def test_highlighted_categories_take_the_accent_and_the_rest_are_grey(kind):
    (slide,), warnings = rendered(chart_slide(f'{kind} highlight="b, C"', "N | V", "A | 5", "B | 6", "C | 7"))
    assert (colours(charts(slide)[0]), warnings) == (["bg1", "accent1", "accent1"], ())


def test_a_highlighted_series_is_named_without_its_unit_and_outranks_the_yardstick():
    (slide,), _ = rendered(chart_slide("column highlight=Plan", "N | Plan ($M) | Actual ($M)", "A | 5 | 6"))
    assert [colours(charts(slide)[0], series) for series in (0, 1)] == [["accent1"], ["bg1"]]


def test_a_highlight_follows_its_bar_to_a_further_slide():
    slides, warnings = rendered(
        chart_slide('bar highlight="Site 40"', "N | V", *(f"Site {n} | {n}" for n in range(45)))
    )
    found = [colour for slide in slides for colour in colours(charts(slide)[0])]
    assert (found, warnings) == (["accent1" if n == 40 else "bg1" for n in range(45)], ())


def bars_of_waterfall(chart):
    """From where to where each visible bar runs, and its label."""
    series = figures(chart)
    del series["V"]
    labels = {name: series.pop(name) for name in list(series) if name.startswith("Label")}
    base = series.pop("Base")
    found = []
    for at, start in enumerate(start or 0 for start in base):
        ends = [start + values[at] for values in series.values() if values[at]]
        ((name, size),) = [(name, values[at]) for name, values in labels.items() if values[at]]
        (code,) = xml(chart, f"//c:ser[c:tx//c:v='{name}']/c:dLbls/c:numFmt/@formatCode")
        sign = code[1] if code[1] in "+−△" else ""
        found.append((min(start, *ends), max(start, *ends), f"{sign}{abs(size):g}"))
    return found


@pytest.mark.parametrize(
    ("cells", "bars"),
    [
        ("10 +4 △6 8", [(0, 10, "10"), (10, 14, "+4"), (8, 14, "△6"), (0, 8, "8")]),
        ("2 -5 -1 7 3", [(0, 2, "2"), (-3, 2, "−5"), (-4, -3, "−1"), (-4, 3, "+7"), (0, 3, "3")]),
        ("10 5 15 -3 12", [(0, 10, "10"), (10, 15, "+5"), (0, 15, "15"), (12, 15, "−3"), (0, 12, "12")]),
        ("10 10 20", [(0, 10, "10"), (10, 20, "+10"), (0, 20, "20")]),
        ("10 5 -", [(0, 10, "10"), (10, 15, "+5"), (0, 15, "15")]),
    ],
)
def test_a_waterfall_floats_its_changes_between_its_totals(cells, bars):
    *steps, last = cells.split()
    (slide,), warnings = rendered(chart_slide("waterfall", "N | V", *(f"Step | {c}" for c in steps), f"Total | {last}"))
    assert (bars_of_waterfall(charts(slide)[0]), warnings) == (bars, ())


def test_a_waterfall_that_does_not_add_up_says_so():
    _, (warning,) = rendered(chart_slide("waterfall", "N | V", "A | $10M", "B | $4M", "C | $6M"))
    assert "lead to $14M, but its last row says $6M" in warning


def test_a_waterfall_says_where_a_cut_axis_starts():
    (slide,), _ = rendered(chart_slide("waterfall", "N | Sales", "A | 1,000", "B | 40", "C | 1,040"))
    (chart,) = charts(slide)
    assert 900 < chart.value_axis.minimum_scale < 1000
    assert chart.value_axis.visible
    assert f"axis starts at {chart.value_axis.minimum_scale:.0f}" in chart.chart_title.text_frame.text


@pytest.mark.parametrize(("first", "is_cut"), [(289, True), (28, False)])
def test_a_line_says_that_its_axis_is_cut_and_is_still_checked(first, is_cut):
    rows = ("Year | Sales ($M)", f"2024 | {first}", "2025 | 300", "2026 | 324")
    source = Upload("sales.csv", "\n".join(rows).replace(" | ", ",").encode())

    outcome = render_text(chart_slide("line", *rows))

    (chart,) = charts(outcome.presentation.slides[0])
    assert ("not from zero" in chart.chart_title.text_frame.text) == is_cut
    counts = check_deck(Upload("deck.pptx", outcome.pptx), [source], None).counts
    assert (counts["supported"], counts["unsupported"]) == (3, 0)


def test_a_combo_draws_its_last_series_as_a_line_on_its_own_axis():
    (slide,), warnings = rendered(chart_slide("combo", "Y | Sales | Margin", "2025 | $5M | 12%", "2026 | $6M | 14%"))
    (chart,) = charts(slide)
    assert [{one.name: one.values for one in plot.series} for plot in chart.plots] == [
        {"Sales": (5, 6)},
        {"Margin": (12, 14)},
    ]
    assert not set(xml(chart, "//c:barChart/c:axId/@val")) & set(xml(chart, "//c:lineChart/c:axId/@val"))
    assert warnings == ()


@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        (["Y | A | B", "x | 1.5 | 2", "y | 3 |"], [3.5, 3]),
        (["Y | A | B | Total", "x | 1 | 2 | 4", "y | 3 | 4 | 7"], [4, 7]),
        (["Y | A | B", "x | 1 | N/A", "y | 3 | 4"], [None, 7]),
        (["Y | A | B | Total", "x | 1 | 2 | 9"], None),
        (["Y | A | B", "x | 40% | 60%"], None),
        (["Y | A | B", "x | 4 | -6"], None),
    ],
)
def test_a_stack_shows_its_total_where_it_has_one(rows, totals):
    (slide,), _ = rendered(chart_slide("stacked-column", *rows))
    drawn = {series.name: list(series.values) for plot in charts(slide)[0].plots for series in plot.series}
    assert drawn.get("Total") == totals


@pytest.mark.parametrize(
    ("heading", "cells", "drawn"),
    [
        ("Sales ($ million)", ["1,200", "0.17 billion"], [1200, 170]),
        ("Cost (£)", ["56,160", "£46K"], [56160, 46000]),
        ("売上（円）", ["56,160", "5万円"], [56160, 50000]),
        ("来場者（人）", ["1.2万人", "5,600"], [12000, 5600]),
        ("Sales", ["$5M", "6"], [5, 6]),
    ],
)
def test_a_cell_with_its_own_scale_is_drawn_on_its_headings(heading, cells, drawn):
    (slide,), _ = rendered(chart_slide("column", f"Site | {heading}", f"A | {cells[0]}", f"B | {cells[1]}"))
    assert list(figures(*charts(slide)).values()) == [drawn]


@pytest.mark.parametrize(("heading", "cells"), [("Time (minutes)", ["2 hours", "45"]), ("Cost", ["56,160", "£46K"])])
def test_a_bare_figure_does_not_take_a_unit_that_is_only_another_cells(heading, cells):
    (slide,), warnings = rendered(chart_slide("column", f"Site | {heading}", f"A | {cells[0]}", f"B | {cells[1]}"))
    assert not charts(slide)
    assert "different units" in warnings[0]


def test_lying_bars_have_a_legend_and_only_figures_at_their_ends():
    (slide,), _ = rendered(chart_slide("bar", "Site | Sales | Costs", "A | 50 | 30", "B | 80 | 40", "C | 9 | 8"))
    (chart,) = charts(slide)
    assert chart.has_legend
    assert not xml(chart, ".//c:showSerName[@val='1']")


@pytest.mark.parametrize(("names", "latest"), [("Sales 2030 | Sales 2031", 1), ("FY31 | FY30", 0)])
def test_of_two_periods_only_the_later_has_the_accent(names, latest):
    (slide,), _ = rendered(chart_slide("column", f"Site | {names}", "A | 50 | 30", "B | 80 | 40"))
    colours = xml(*charts(slide), ".//c:ser/c:spPr/a:solidFill/*/@val")
    assert [colour.startswith("accent") for colour in colours] == [index == latest for index in range(2)]
