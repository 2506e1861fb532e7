"""One table of spellings means the same to the readers, the checks, the writers, the renderer and the benchmark."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftdeck.deck import parse_deck
from draftdeck.making.facts.claims import pages_of_deck
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables.columns import read_columns
from draftdeck.making.facts.tables.totals import total_rows
from draftdeck.making.render.visuals.diagrams.gantt.cells import read_date
from draftdeck.making.sources import SourceTable, read_document
from draftdeck.making.writer.quick.charts import as_chart
from draftdeck.making.writer.quick.checks import Evidence
from draftdeck.making.writer.quick.dates import date_spans
from draftdeck.measuring.tuning.figure_tally import tally_figures
from draftdeck.text import find_periods, find_quantities, is_total, later_of_two, read_heading, read_period
from draftdeck.text import read_quantity as read
from tests.support.rendered import table_of
from tests.support.visuals import rendered, texts

# As typed; its value and unit; its number in a chart; and a like figure that it must not bear out.
QUANTITIES = [
    ("1,200億円", 1.2e11, "¥", 1200, "1,200万円"),
    ("1億2,000万円", 1.2e8, "¥", 1.2, "2,000万円"),
    ("1億2千5百万円", 1.25e8, "¥", 1.25, "500万円"),
    ("五十億円", 5e9, "¥", 50, "5億円"),
    ("△35", -35, "", -35, "53"),
    ("▼5%", -5, "%", -5, "5 days"),
    ("１２．５％", 12.5, "%", 12.5, "125%"),
    ("$1.9M", 1.9e6, "$", 1.9, "€1.9M"),
    ("$5m", 5e6, "$", 5, "$5"),
    ("USD 5 million", 5e6, "$", 5, "£5 million"),
    ("5m", 5, "m", 5, "$5 million"),
    ("40 tonnes", 40, "tonnes", 40, "40 kg"),
    ("40㎏", 40, "kg", 40, "40トン"),
    ("1.234,5", 1234.5, "", 1234.5, "5"),
    ("12.500 Euro", 12_500, "€", 12_500, "€12.5"),
    ("3,5 Mio. €", 3.5e6, "€", 3.5, "€3.5"),
    ("two hundred million dollars", 2e8, "$", 200, "$2"),
]
# As typed, and its year, number, day and grain.
PERIODS = [
    ("H30.4.1", 2018, 4, 1, "day"),
    ("令和元年5月7日", 2019, 5, 7, "day"),
    ("5 Nov 2026", 2026, 11, 5, "day"),
    ("25.11.2026", 2026, 11, 25, "day"),
    ("2027年4月上旬", 2027, 4, 0, "month"),
    ("2025年度1月", 2026, 1, 0, "month"),
    ("Apr-27", 2027, 4, 0, "month"),
    ("Q1 FY27", 2027, 1, 0, "quarter"),
    ("2027年度第2四半期", 2027, 2, 0, "quarter"),
    ("令和8年度下期", 2026, 2, 0, "half"),
    ("FY26", 2026, 0, 0, "year"),
    ("Week 3", 0, 3, 0, "week"),
]
TOTALS = ["Total", "Grand total", "Subtotal", "Overall", "Total sales", "小計", "合 計", "【総計】", "全社"]


def table(*rows):
    head, *body = (f"| {row} |\n" for row in rows)
    return "".join([head, "|---" * (head.count("|") - 1) + "|\n", *body])


def source(text):
    return read_document(text.encode(), "source.md")


def source_table(*rows):
    return next(part for part in source(table(*rows)).parts if isinstance(part, SourceTable))


def dossier(text):
    return Dossier(list(Index([source(text)]).excerpts.values()))


def drawn(*rows, kind="column"):
    (slide,), _ = rendered(f"## T\n::: chart {kind}\n{table(*rows)}:::\n")
    (chart,) = [shape.chart for shape in slide.shapes if getattr(shape, "has_chart", False)]
    return list(chart.plots[0].series[0].values), texts(slide)


@pytest.mark.parametrize(("typed", "value", "unit", "number", "wrong"), QUANTITIES)
def test_a_quantity_is_the_same_to_every_reader(typed, value, unit, number, wrong):
    sentence, rows = f"It came to {typed} in all.", ("Site | Result", f"North | {typed}", f"South | {typed}")
    (in_prose,) = find_quantities(sentence)
    in_column = read_columns(source_table(*rows))[1].figures[0]
    assert {(one.value, one.unit) for one in (read(typed), in_prose, in_column)} == {(value, unit)}
    assert drawn(*rows)[0] == [number, number]

    for stated in (dossier(sentence), dossier(table(*rows))):
        assert not stated.unbacked(typed)
        assert stated.unbacked(wrong)
    evidence = Evidence([sentence], "", "en-US", translated=True)
    assert not list(evidence.faults(typed))
    assert list(evidence.faults(wrong))
    pages = pages_of_deck(parse_deck(f"## T\n\n{sentence}\n".encode(), "a.md").deck, [1])
    assert tally_figures(pages, source(sentence), [], "en-US").kept == {abs(value)}


@pytest.mark.parametrize(("typed", "year", "number", "day", "grain"), PERIODS)
def test_a_period_is_the_same_to_every_reader(typed, year, number, day, grain):
    sentence = f"It opens ({typed}) as planned."
    (found,) = find_periods(sentence)
    in_column = read_columns(source_table("When | Sales", f"{typed} | 5", f"{typed} | 7"))[0].periods[0]
    periods = (read_period(typed), found.period, in_column, read_date(typed, "mdy"))

    assert {(one.year, one.number, one.day, one.grain) for one in periods} == {(year, number, day, grain)}
    assert range(10, 10 + len(typed)) in date_spans(sentence)
    assert not year or not dossier(sentence).unbacked(f"It opens in {year}")


@pytest.mark.parametrize("label", TOTALS)
def test_a_total_is_one_to_every_reader(label):
    rows = ("Site | Sales", "North | 120", "South | 80", f"{label} | 200")
    (slide,), _ = rendered(f"## T\n{table(*rows)}")
    fonts = [row.cells[0].text_frame.paragraphs[0].runs[0].font for row in table_of(slide).table.rows]

    assert total_rows(read_columns(source_table(*rows)))[0] == {2}
    assert [row[0] for row in as_chart(source_table(*rows), "en-US").chart.rows] == ["North", "South"]
    assert drawn(*rows, kind="pie")[0] == [120, 80]
    assert [bool(font.bold) for font in fonts[1:]] == [False, False, True]


def test_subtotals_leave_a_chart_but_a_row_that_only_sounds_whole_stays():
    values, notes = drawn("x | v", "a | 1", "b | 2", "小計 | 3", "c | 4", "d | 5", "小計 | 9", "合計 | 12")
    assert (values, notes[0].count("計")) == ([1, 2, 4, 5], 3)
    assert drawn("x | v", "製造 | 50", "販売 | 30", "全社 | 7")[0] == [50, 30, 7]
    assert not any(map(is_total, ["設計", "Total Energies", "全社"]))


@pytest.mark.parametrize(
    ("heading", "name", "scale", "unit"),
    [
        ("Revenue, $M", "Revenue", 1e6, "$"),
        ("Revenue (USD million)", "Revenue", 1e6, "$"),
        ("売上（単位：百万円）", "売上", 1e6, "¥"),
        ("売上【十億円】", "売上", 1e9, "¥"),
        ("Cost (¥10,000)", "Cost", 1e4, "¥"),
        ("Margin %", "Margin", 1, "%"),
        ("Waste (t)", "Waste", 1, "tonnes"),
        ("Sales (2025)", "Sales (2025)", 1, ""),
        ("Sales, Europe", "Sales, Europe", 1, ""),
    ],
)
def test_a_heading_gives_its_cells_their_unit(heading, name, scale, unit):
    rows, own = (f"Site | {heading}", "North | 12", "South | 34"), read_heading(heading)
    stated = dossier(table(*rows)).excerpts[0].stated.grid.fact(0, 1).figure

    assert (own.name, own.scale, own.unit) == (name, scale, unit)
    assert (stated.value, stated.unit) == (12 * scale, unit)
    assert read_columns(source_table(*rows))[1].name == name


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("two thirds of staff, 三分の一, a quarter of sales", [66.67, 33.33, 25]),
        ("half a million and three hundred and five", [500_000, 305]),
        ("two million five hundred thousand, one and a half hours", [2_500_000, 1.5]),
        ("百二十名と一億二千万円", [120, 1.2e8]),
        ("for three quarters, a third time", [3]),
        ("12.500 Kunden, 3,5 % mehr", [12_500, 3.5]),
        ("Die Zahl der Kunden ist auf 12.500 gestiegen", [12_500]),
        ("The rate is 1.175 euros, see items 1,2", [1.18, 1.2]),
        ("Le coût est de 12 500 €", [12_500]),
    ],
)
def test_words_and_decimal_commas_in_prose(text, values):
    assert [round(one.value, 2) for one in find_quantities(text)] == values


def test_a_figure_is_backed_in_another_unit_or_convention_and_as_it_was_typed():
    german = dossier("Wir haben 12.500 Kunden und 3,5 % mehr, mit 40 t Fracht für 9.800 Euro.")
    assert not german.unbacked("12.500 Kunden") + german.unbacked("12,500 customers, 40,000 kg, €9,800")
    assert german.unbacked("12.5 customers")


def test_a_quantity_has_its_step_span_and_exact_value():
    (found,) = find_quantities("損失は△3.5億円だ")
    assert (found.start, found.end, found.step, found.exact) == (3, 9, 1e7, Decimal(-350_000_000))


@pytest.mark.parametrize(
    ("names", "later"),
    [
        ("Sales 2025|Sales 2024", 0),
        ("前期|当期", 1),
        ("Dec|Jan", 1),
        ("平成30年度 売上|令和元年度 売上", 1),
        ("Sales 2024|Cost 2025", None),
        ("FY26 plan|FY26 actual", None),
    ],
)
def test_the_later_of_two_periods(names, later):
    assert later_of_two(names.split("|")) == later


PIECES = (
    "0 1 4 12 31 500 2026 . , / - : ( ) % $ € △ 年 度 月 日 期 千 万 億 五 分の 令和 上旬 ½ ⁶ e m H Q FY May a half"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=9).map("".join))
def test_any_text_is_read_or_refused_and_spans_hold_what_was_found(text):
    read(text), read_heading(text), read_period(text), read_date(text, "ymd")
    for found in (*find_quantities(text), *find_periods(text)):
        assert text[found.start : found.end] == found.text
