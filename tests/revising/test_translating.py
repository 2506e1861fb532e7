"""A translation reaches every word of a file, changes no figure, and keeps its links to the data."""

import re

import pytest

from draftdeck.pipeline import Upload, refresh_deck, render_text
from tests.support import hand_made as made
from tests.support.file_revisions import add_sections, add_smartart, revised, sections_of
from tests.support.places import DATA
from tests.support.planned import asked

WORDS = {
    "Sites": "拠点",
    "North": "北部",
    "South": "南部",
    "Staff": "人員",
    "Site": "拠点名",
    "Pause": "間を置く",
    "Inspect": "検品して棚に戻す",
    "Goal": "目標",
    "Fuel cost $40 million in May": "5月の燃料費は4,000万ドル",
}


def translated(data, words, language="ja", slides="1-1", **options):
    translate = words if callable(words) else lambda text: words.get(text, text)
    fields = {"language": language, "translate": options.pop("only", slides)}
    return revised(data, [slides], translate=translate, fields=fields, **options)


def test_tables_charts_smartart_notes_and_sections_are_translated_and_marked():
    deck, requests = made.new_deck(), []
    first = made.add_slide(deck, "Sites", "Fuel cost $40 million in May")
    made.add_table(first, [["Site", "Staff"], ["North", "120"]])
    first.notes_slide.notes_text_frame.text = "Pause"
    made.add_chart(second := made.add_slide(deck, "Staff"), ["North", "South"], {"Staff": [120, 80]})
    add_smartart(second, "Inspect")
    add_sections(deck, Sites=[1, 2])

    outcome = translated(made.saved(deck), WORDS, slides="1-2", requests=requests)

    new, parts = made.opened(outcome.pptx), made.parts(outcome.pptx)
    first, second = new.slides
    assert made.lines_of(first) == ["拠点", "5月の燃料費は4,000万ドル"]
    assert made.rows_of(first) == [["拠点名", "人員"], ["北部", "120"]]
    assert (first.notes_slide.notes_text_frame.text, sections_of(new)) == ("間を置く", [("拠点", [1, 2])])
    assert made.drawn(chart := made.chart_of(second)) == {"人員": {"北部": 120, "南部": 80}}
    assert not made.disagreements(chart)
    assert all("検品して棚に戻す" in parts[f"ppt/diagrams/{name}1.xml"].decode() for name in ("data", "drawing"))
    assert int(re.search(rb'sz="(\d+)"', parts["ppt/diagrams/drawing1.xml"])[1]) < 2000
    assert {run.rPr.get("lang") for slide in new.slides for run in slide.element.xpath("//a:r")} == {"ja-JP"}
    assert sum(bool(re.search(r"\[L\d+\] North", asked(one.messages))) for one in requests) == 1
    assert (outcome.changes, outcome.warnings) == (("Translated these slides: 1–2.",), ())


def test_one_slide_is_translated_and_the_other_keeps_its_bytes():
    made.add_slide(deck := made.new_deck(), "Sites")
    made.add_slide(deck, "Staff")
    data = made.saved(deck)

    outcome = translated(data, WORDS, slides="1-2", only="2")

    assert made.lines_of(made.opened(outcome.pptx).slides[1]) == ["人員"]
    assert made.parts(outcome.pptx)["ppt/slides/slide1.xml"] == made.parts(data)["ppt/slides/slide1.xml"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("売上は4,285億円", "Sales were ¥428.5 billion", ""),
        ("売上は4,285億円", "Sales were ¥4,285 billion", "is not in the source"),
        ("売上は4,285億円", "Sales were $428.5 billion", "is not in the source"),
        ("売上は4,285億円", "Sales were high", "is missing"),
        ("売上は12%減", "Sales rose 12%", "another sign or direction"),
        ("売上（億円）", "Sales (¥100 million)", ""),
        ("売上（億円）", "Sales (¥ billion)", "another unit or scale"),
        ("単位：千円", "Unit: yen", "another unit or scale"),
        ("単位：千円", "Unit: $ thousand", "another unit or scale"),
        ("億円", "×¥100M", ""),
        ("億円", "billion yen", "another unit or scale"),
        ("1件300万円以上は承認が必要", "Orders of ¥3 million or more need approval", ""),
        ("来期に検討する", "It is decided", "the source says otherwise"),
    ],
)
def test_a_line_keeps_its_figures_units_and_meaning_or_stays_and_is_named(old, new, cause):
    made.add_slide(deck := made.new_deck(), "拠点", old)

    outcome = translated(made.saved(deck), {old: new, "拠点": "Sites"}, "en", wrong=["decided"])

    assert made.lines_of(made.opened(outcome.pptx).slides[0]) == ["Sites", old if cause else new]
    assert [cause in one and f'"{old}" was not translated' in one for one in outcome.warnings] == [True] * bool(cause)


def test_a_chart_that_looks_its_figures_up_by_their_labels_is_left_whole_and_named():
    chart = made.add_chart(made.add_slide(deck := made.new_deck(), "Sites"), ["North"], {"Staff": [120]})
    made.edit_workbook(chart, lambda book: book.active.__setitem__("B2", "=SUMIF(E:E,A2,F:F)"))
    data = made.saved(deck)

    outcome = translated(data, WORDS)

    after = made.parts(outcome.pptx)
    assert all(
        after[name] == content for name, content in made.parts(data).items() if "chart" in name or "xlsx" in name
    )
    assert outcome.warnings == ('Slide 1: The labels of "Chart 2" were not translated, as it is drawn from formulas.',)


def test_the_marks_of_our_own_charts_follow_in_their_formulas():
    rows = "| Site | Staff |\n|---|---|\n| North | 120 |\n| South | 80 |"
    data = render_text(f'## Sites\n::: chart column target="100: Goal" sum="North -> South"\n{rows}\n:::').pptx

    outcome = translated(data, lambda text: re.sub(r"[A-Za-z]+", lambda word: WORDS.get(word[0], "合計"), text))

    chart = made.chart_of(made.opened(outcome.pptx).slides[0])
    assert not re.search("[a-z]", "".join(chart._chartSpace.xpath("//c:strRef//c:v/text()")))
    assert any("目標" in name for name in made.drawn(chart))
    assert (made.disagreements(chart), outcome.warnings) == ([], ())


def test_links_outlast_a_translation_a_move_and_a_removal():
    case = DATA / "refresh" / "outdoor-orders-en"
    deck, old, new = (Upload(name, (case / name).read_bytes()) for name in ("deck.pptx", "old.xlsx", "new.xlsx"))
    linked = refresh_deck(deck, [old], [old]).pptx
    words = {"Tents": "テント", "Net sales": "純売上", "Units": "数量", "Budget": "予算"}
    words["Sales since January add up to $7.8M, or 101.1% of budget to date."] = "1月からの累計は$7.8M、予算比101.1%。"
    fields = {"language": "ja", "translate": "1-6", "remove": "5"}

    outcome = revised(linked, ["1-3", "6", "4"], translate=lambda text: words.get(text, text), fields=fields)

    slides = made.opened(refresh_deck(Upload("deck.pptx", outcome.pptx), [new]).pptx).slides
    plainly = made.opened(refresh_deck(Upload("deck.pptx", linked), [new]).pptx).slides
    assert [row[1:] for row in made.rows_of(slides[3])[1:]] == [row[1:] for row in made.rows_of(plainly[5])[1:]]
    assert made.drawn(made.chart_of(slides[2]))["純売上"] == made.drawn(made.chart_of(plainly[2]))["Net sales"]
    figures = [re.findall(r"\$[\d.]+M|[\d.]+%", " ".join(made.lines_of(one[1]))) for one in (slides, plainly)]
    assert figures[0] == figures[1]
    assert any(line.startswith("1月からの累計は") and "$7.8M" not in line for line in made.lines_of(slides[1]))
