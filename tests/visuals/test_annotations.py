"""Charts explain themselves, and what we add to them follows an edit of their figures."""

import io
from itertools import pairwise

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openxml_audit import OpenXmlValidator

from draftdeck.deck import parse_deck
from draftdeck.deck.chart_traits import CHART_TRAITS, FIRST_HELPER_INDEX
from draftdeck.making.editing.formulas import evaluate
from draftdeck.making.render.visuals.charts.end_labels import spread
from draftdeck.making.sources import read_document
from tests.support.reading import tables
from tests.support.rendered import render
from tests.support.visuals import rendered, texts
from tests.visuals.test_charts import chart_slide, charts, colours, sheet, xml

ONE = ["Month | Sales ($M)", "Apr | 10", "May | 12.5", "Jun | 9", "Jul | 14"]
TWO = ["Month | Plan ($M) | Actual ($M)", "Apr | 11 | 10", "May | 12 | 12.5", "Jun | 13 | 9", "Jul | 15 | 14"]
BRIDGE = ["Step | Sales ($M)", "Apr | 10", "May | 3", "Jun | -15", "Jul | -2"]
EVERY_KIND = 'target="$12M: Goal" event="May: Launch" sum="May -> Jun" difference="Apr -> Jul"'


def helpers(chart):
    return xml(chart, f"//c:ser[c:idx/@val >= {FIRST_HELPER_INDEX}]/c:tx//c:v/text()")


@pytest.mark.parametrize(
    ("options", "rows", "names"),
    [
        ('column sum="Apr -> Jun: Spring"', ONE, ["Spring $31.5M"]),
        ('bar sum="Jun -> Apr"', ONE, ["Total $31.5M"]),
        ('line difference="May -> Jun"', ONE, ["−$3.5M"]),
        ('column difference="Apr -> Jul"', TWO, ["Actual +$4M"]),
        ('column difference="Plan -> Actual" highlight=Jun', TWO, ["vs Plan −$4M"]),
        ('line difference="A -> B"', ["N | Rate", "A | 91.5%", "B | 94.0%"], ["+2.5 pts"]),
        ('column difference="上期 -> 下期"', ["期 | 売上（億円）", "上期 | 8.5", "下期 | 8.3"], ["▲0.2億円"]),
        ('column event="May: Launch" target="12"', ONE, ["Target", "Launch"]),
    ],
)
def test_a_bracket_shows_the_figure_that_we_compute(options, rows, names):
    (slide,), warnings = rendered(
        f"---\nlang: {'en' if rows[0].isascii() else 'ja'}\n---\n" + chart_slide(options, *rows)
    )
    assert (helpers(*charts(slide)), warnings) == (names, ())


@pytest.mark.parametrize("typed", ["12", "$12M", "$12,000,000", "$0.012B"])
def test_a_target_is_put_on_the_scale_of_its_chart(typed):
    (slide,), _ = rendered(chart_slide(f'line target="{typed}"', *ONE))
    assert charts(slide)[0].plots[0].series[1].values == (12,) * 4


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ('target="95%"', "does not suit"),
        ('target="$12B"', "does not suit"),
        ('target="€12M"', "does not suit"),
        ('target="soon"', "not a figure"),
        ('event="Dec: Launch"', "no categories"),
    ],
)
def test_an_annotation_that_does_not_suit_its_chart_is_left_out_with_a_warning(options, said):
    markdown = chart_slide(f"column {options}", *ONE)
    (slide,), warnings = rendered(markdown)
    (warning,) = (*parse_deck(markdown).warnings, *warnings)
    assert (helpers(*charts(slide)), said in warning) == ([], True)


def test_no_sum_is_shown_over_a_gap():
    (slide,), (warning,) = rendered(chart_slide('column sum="A -> C"', "N | V", "A | 1", "B | -", "C | 3"))
    assert (helpers(*charts(slide)), "does not suit" in warning) == ([], True)


def test_what_a_kind_cannot_draw_is_said_in_its_footnote():
    (slide,), warnings = rendered(chart_slide('pie sum="Apr -> May: Early" event="Jun: Strike"', *ONE))
    assert (texts(slide), warnings) == (["Apr – May: Early $22.5M / Jun: Strike"], ())


def test_bars_stand_up_for_a_target_that_they_could_not_draw_lying():
    (slide,), warnings = rendered(chart_slide("bar target=12", *TWO))
    (chart,) = charts(slide)
    assert (chart.chart_type.name, helpers(chart), warnings) == ("COLUMN_CLUSTERED", ["Target"], ())


def test_a_target_that_was_typed_as_a_series_becomes_a_line_with_one_label():
    rows = ["M | Rate | Target", "A | 91% | 95%", "B | 97% | 95%", "C | 93% | 95%"]
    (slide,), _ = rendered(chart_slide("column", *rows))
    (chart,) = charts(slide)
    assert [[one.name for one in plot.series] for plot in chart.plots] == [["Rate"], ["Target"]]
    assert xml(chart, "//c:lineChart//c:dLbl[c:showVal/@val='1']/c:idx/@val") == ["2"]
    assert not chart.has_legend


def test_the_warning_colour_is_the_themes_red():
    (slide,), _ = rendered(chart_slide("column warn=Jun highlight=Jul", *ONE))
    assert colours(*charts(slide)) == ["bg1", "bg1", "accent5", "accent1"]


def test_every_part_of_a_stack_has_its_figure_and_its_name():
    (slide,), _ = rendered(chart_slide("stacked-column", "Y | A | B | C", "x | 200 | 1 | 2", "y | 300 | 90 | 3"))
    (chart,) = charts(slide)
    assert not xml(chart, "//c:barChart//c:dLbl[c:delete]")
    assert len(xml(chart, "//c:barChart//c:dLbl[c:layout]")) == 3
    assert (helpers(chart), chart.has_legend) == (["Total", "A", "B", "C"], False)


def test_a_stack_keeps_its_colours_outside_the_highlighted_category():
    (slide,), _ = rendered(chart_slide("stacked-bar highlight=y", "Y | A | B | C | D", "x|2|1|2|1", "y|3|9|3|1"))
    assert [colours(*charts(slide), series)[0] for series in range(4)] == [f"accent{n}" for n in range(1, 5)]


def test_lines_that_end_together_are_still_named_at_their_ends():
    (slide,), _ = rendered(chart_slide("line", "M | A | B | C", "x | 1 | 5 | 9", "y | 7 | 7 | 7.1"))
    (chart,) = charts(slide)
    assert not chart.has_legend
    assert len(xml(chart, "//c:dLbl[c:showSerName/@val='1']")) == 3


@given(st.lists(st.floats(0, 100), max_size=8))
def test_spread_labels_keep_their_order_and_their_distance(wanted):
    places = spread(wanted, 10, 0, 100)
    ordered = [places[index] for index in sorted(range(len(wanted)), key=wanted.__getitem__)]
    assert all(later - earlier > 9.999 for earlier, later in pairwise(ordered))
    assert all(-0.001 < place < 100.001 for place in places)


def test_a_rounded_figure_gets_no_zeros():
    (slide,), _ = rendered(chart_slide("column", "N | V", "A | $1.9M", "B | $0.24M", "C | $0.31M"))
    assert xml(*charts(slide), "//c:dLbl[c:idx/@val=0]/c:numFmt/@formatCode") == ['"$"#,##0.0"M"']


def test_a_japanese_chart_has_triangles_and_is_described_in_japanese():
    (slide,), _ = rendered(
        chart_slide("column", "地域 | 増減（万円）", "東日本 | 120", "にし | -35").replace("## T", "## ちいき")
    )
    (frame,) = [shape for shape in slide.shapes if getattr(shape, "has_chart", False)]
    assert frame._element.xpath(".//p:cNvPr/@descr") == ["縦棒グラフ。地域; 増減（万円）：東日本 120、にし ▲35"]


@pytest.mark.parametrize(("kind", "rows"), [("column", ONE), ("stacked-column", TWO), ("waterfall", BRIDGE)])
def test_our_reader_finds_the_figures_as_typed_and_no_helper(kind, rows):
    (table,) = tables(read_document(render(chart_slide(f"{kind} {EVERY_KIND}", *rows)).pptx, "deck.pptx"))
    assert [[float(cell) for cell in row[1:]] for row in table.values] == [
        [float(cell) for cell in row.split(" | ")[1:]] for row in rows[1:]
    ]


def test_our_reader_finds_a_target_in_the_charts_caption():
    (table,) = tables(read_document(render(chart_slide(f"column {EVERY_KIND}", *ONE)).pptx, "deck.pptx"))
    assert table.caption == "Sales ($M) Goal $12M"


def test_a_label_stays_text_within_its_formula():
    (slide,), _ = rendered(chart_slide("""column sum='Apr -> May: "&A1&"'""", *ONE))
    assert sheet(*charts(slide))["C1"].value.startswith('="""&A1&"" "&TEXT(SUM(B2:B3)')


def test_every_kind_with_every_annotation_is_valid(tmp_path):
    slides = [chart_slide(f"{kind} {EVERY_KIND} warn=Jun", *rows) for kind in CHART_TRAITS for rows in (ONE, TWO)]
    (tmp_path / "deck.pptx").write_bytes(render("".join(slides)).pptx)
    assert OpenXmlValidator().validate(tmp_path / "deck.pptx").errors == []


@settings(max_examples=60)
@given(
    st.sampled_from(list(CHART_TRAITS)),
    st.integers(1, 3).flatmap(
        lambda width: st.lists(
            st.lists(st.sampled_from(["0", "1", "-4", "2.5", "9000", "", "N/A"]), min_size=width, max_size=width),
            min_size=1,
            max_size=5,
        )
    ),
    st.sampled_from(["", "warn=S0", "highlight=c1"]),
)
def test_any_figures_with_annotations_are_drawn_or_explained(kind, cells, highlight):
    options = f'{kind} {highlight} target=3 event=c0 sum="c0 -> c1" difference="c2 -> c0" difference="S0 -> S1"'
    header = " | ".join(["N", *(f"S{n}" for n in range(len(cells[0])))])
    slides, _ = rendered(chart_slide(options, header, *(" | ".join([f"c{n}", *row]) for n, row in enumerate(cells))))
    assert any(charts(slide) or texts(slide) for slide in slides)


def workbook_of(kind, rows, **options):
    (slide,), _ = rendered(chart_slide(f"{kind} {EVERY_KIND}", *rows))
    return openpyxl.load_workbook(io.BytesIO(charts(slide)[0].part.chart_workbook.xlsx_part.blob), **options).active


def worked_out(cells):
    def value(row, column):
        typed = cells.cell(row, column).value
        if isinstance(typed, str):
            return evaluate(typed[1:], value) if typed.startswith("=") else typed
        return None if typed is None else float(typed)

    return [[value(cell.row, cell.column) for cell in row] for row in cells.rows]


@pytest.mark.parametrize(
    ("kind", "rows"), [("column", TWO), ("bar", ONE), ("line", TWO), ("stacked-column", TWO), ("waterfall", BRIDGE)]
)
def test_the_formulas_give_the_figures_that_are_drawn(kind, rows):
    cached = workbook_of(kind, rows, data_only=True).values
    assert worked_out(workbook_of(kind, rows)) == [pytest.approx(list(row)) for row in cached]


def test_a_rise_becomes_a_fall_and_its_bracket_follows_when_its_figure_is_edited():
    cells = workbook_of("waterfall", BRIDGE)
    cells["B3"] = -1
    header, _, may, *_ = worked_out(cells)
    assert [may[header.index(name)] for name in ("Base", "Increase", "Decrease")] == [9, 0, 1]
    assert "Total −$16M" in header
