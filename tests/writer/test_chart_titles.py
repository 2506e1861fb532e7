"""A chart's title says what its cells do, however the table was sorted, totalled or spelled."""

import io
import re
from dataclasses import replace

import pytest
from pptx import Presentation

from draftdeck.deck import parse_deck, plain
from draftdeck.making.facts.index import Index
from draftdeck.making.render.room import measure_room
from draftdeck.making.sources import Document, Place, SourceTable, read_document
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.decks import write_deck
from draftdeck.pipeline import Brief, Control, Design, Upload, make_deck
from tests.support.places import SHARED, needs_shared
from tests.support.reopening import charts, slide_texts
from tests.support.scripted import scripted_model


def deck_of(rows, **options):
    source = Upload("table.tsv", rows.replace("|", "\t").replace(";", "\n").encode())
    return make_deck(Brief([source], **options), scripted_model())


def written_from(document, room=None):
    return write_deck(
        Assignment(Index([document]), scripted_model(), room or measure_room(Design()), Control()), "quick"
    )


@pytest.mark.parametrize(
    ("rows", "title", "categories"),
    [
        ("Year|Sales;2024|$1.1M;2025|$950k", "Sales fell from $1.1M in 2024 to $950k in 2025", "2024|2025"),
        ("部門|売上;東|9800万円;西|1.1億円;南|7000万円", "売上は西が1.1億円で最大", "東|西|南"),
        (
            "期|売上;2026年度上期|9;2025年度下期|7",
            "売上は2025年度下期の7から2026年度上期の9に増加",
            "2025年度下期|2026年度上期",
        ),
        ("年度|件数;令和2年度|5;平成30年度|9", "件数は平成30年度の9から令和2年度の5に減少", "平成30年度|令和2年度"),
        ("Month|Calls;Jan|9;Dec|7;Nov|5", "Calls rose from 5 in Nov to 9 in Jan", "Nov|Dec|Jan"),
        ("Month|Calls;Apr 2026|9;Feb 2026|7;Mar 2025|20", "Calls fell from 20 in Mar 2025 to 9 in Apr 2026", None),
        ("Year|Quarter|Sales;2026|Q1|9;2025|Q4|7;2025|Q3|8", "Sales rose from 8 in 2025 Q3 to 9 in 2026 Q1", None),
        ("FY|Month|Sales;FY25|Dec|5;FY25|Jan|6;FY26|Apr|9", "Sales rose from 5 in FY25 Dec to 9 in FY26 Apr", None),
        ("Item|2026|2025|Total;Sales|9|7|16", "Sales rose from 7 in 2025 to 9 in 2026", "2025|2026"),
        ("月|売上;4月|30;5月|20;6月|10;第1四半期|60", "売上は4月の30から6月の10に減少", "4月|5月|6月"),
        ("Site|Sales;Kobe|120;Nara|80;All sites|200", "Sales: Kobe is highest at 120", "Kobe|Nara"),
        ("Name|Sales;Lee, Ann|9;Ito, Ken|7", "Sales: Lee, Ann is highest at 9", None),
        ("Site|Total;Kobe|120;Nara|80", "Total: Kobe is highest at 120", "Kobe|Nara"),
        ("氏名|社員番号|件数;佐藤|20417|31;鈴木|20533|12", "件数は佐藤が31で最大", "佐藤|鈴木"),
        ("Model|Launch year|Units;Ace|2019|1500;Bee|2023|900", "Units: Ace is highest at 1500", "Ace|Bee"),
        ("Site|Sales ($M);Kobe|12;Nara|8", "Sales: Kobe is highest at $12M", "Kobe|Nara"),
        ("Case|Sales;2025 budget|9;2025 actual|7", "Sales: 2025 budget is highest at 9", None),
    ],
)
def test_the_title_agrees_with_the_bars(rows, title, categories):
    outcome = deck_of(rows)

    [slide] = outcome.deck.slides
    [chart] = slide.blocks
    assert (plain(slide.title), len(charts(outcome.pptx)[0]), outcome.warnings) == (title, 1, ())
    assert [name in title for name in chart.highlight] == [True]
    assert parse_deck(outcome.markdown).deck == outcome.deck
    assert categories in (None, "|".join(plain(row[0]) for row in chart.rows))


def test_rows_in_different_units_are_not_compared():
    assert deck_of("Measure|Value;Sales ($M)|120;Margin (%)|8;Staff|340").deck.slides[0].blocks[0].type == "table"


def test_a_chart_draws_what_is_stored_and_a_title_rounds_as_the_file_does():
    table = SourceTable(Place("a.xlsx"), ("Month", "Change"), (("Feb", "12%"), ("Jan", "▲5%"), ("Total", "17%")))
    table = replace(table, stored=(("Feb", "12.4%"), ("Jan", "5%"), ("Total", "17.4%")))

    [slide] = written_from(Document("a.xlsx", "", (table,))).deck.slides

    assert plain(slide.title) == "Change rose from 5% in Jan to 12% in Feb"
    assert [list(map(plain, row)) for row in slide.blocks[0].rows] == [["Jan", "5%"], ["Feb", "12.4%"]]


def test_unrounded_results_are_plotted_whole_and_labelled_briefly():
    outcome = deck_of("Site|Margin;Kobe|33.3333333333%;Nara|28.5714285714%")

    [shape] = [shape for shape in Presentation(io.BytesIO(outcome.pptx)).slides[1].shapes if shape.has_chart]
    assert charts(outcome.pptx) == [{"Margin": [33.3333333333, 28.5714285714]}]
    assert set(re.findall(rb"0\.0+", shape.chart.part.blob.split(b"formatCode", 1)[1][:30])) == {b"0.0"}


def test_another_language_warns_that_a_table_stays_as_it_is():
    outcome = deck_of("Month|Tickets;July|14;August|17", language="ja")

    assert outcome.deck.slides[0].title == "Tickets rose from 14 in July to 17 in August"
    assert [warning for warning in outcome.warnings if "does not translate tables" in warning]


def test_a_long_table_takes_few_trial_layouts_for_each_page():
    class CountingRoom:
        room, trials = measure_room(Design()), 0

        def __getattr__(self, name):
            self.trials += name == "fits"
            return getattr(self.room, name)

    rows = "".join(f"B{number},Shop {number % 7},{number * 13}\n" for number in range(150))
    room = CountingRoom()

    slides = written_from(read_document(f"Order,Shop,Amount\n{rows}".encode(), "a.csv"), room).deck.slides

    assert sum(len(slide.blocks[0].rows) for slide in slides) == 150
    assert room.trials <= 2 * len(slides) + 8


@needs_shared
@pytest.mark.parametrize(
    ("name", "title", "values"),
    [
        ("mixed-scale-ja.csv", "1.2億円に増加", [9000, 9500, 12000]),
        ("newest-first.csv", "rose from 120 in Q4 FY25 to 150", [120, 150]),
        ("unsorted.csv", "rose from 100 in 2026-01-01 to 150", [100, 120, 150]),
        ("year-total.csv", "fell from 120 in January to 80", [120, 100, 80]),
        ("named-total.csv", "North is highest", [120, 80, 60]),
        ("spaced-total-ja.csv", "東京が120で最大", [120, 80, 60]),
        ("id-column.csv", "Sales: Cy is highest", [5200, 7400, 9100]),
        ("year-column.csv", "Units: Alpha is highest", [900, 700, 400]),
        ("triangle-means-up.xlsx", "North is highest at 12", [12, 5, 3]),
    ],
)
def test_tables_as_users_save_them(name, title, values):
    source = Upload(name, (SHARED / "inputs" / "chart-titles" / name).read_bytes())

    outcome = make_deck(Brief([source]), scripted_model())

    assert title in slide_texts(outcome.pptx)[1]
    assert list(charts(outcome.pptx)[0].values()) == [values]


def test_a_row_that_may_be_a_total_by_chance_stays_in_the_chart_and_no_other_is_called_the_highest():
    [slide] = deck_of("Site|Sales;North|10;South|20;East|30;West|60").deck.slides

    assert [plain(row[0]) for row in slide.blocks[0].rows] == ["North", "South", "East", "West"]
    assert "highest" not in plain(slide.title)


def test_a_total_that_is_not_named_as_one_is_left_out_with_a_warning():
    outcome = deck_of("Site|Sales;Japan|2453;Kobe|1204;Nara|802;Oita|447")

    assert plain(outcome.deck.slides[0].title) == "Sales: Kobe is highest at 1204"
    assert ['"Japan"' in warning for warning in outcome.warnings] == [True]
