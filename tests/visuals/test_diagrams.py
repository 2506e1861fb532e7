"""Diagrams hold all their text, readably and within their box, whatever their size."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from draftdeck.deck import Chart, Columns, Deck, Diagram, Entry, Paragraph, Slide, parse_deck, to_markdown
from draftdeck.making.render import Design, render_deck
from tests.support.deckcheck import faults, needs_deckcheck
from tests.support.places import SHARED
from tests.support.visuals import leaves, rendered, texts

KINDS = ["kpi", "steps", "timeline", "cards", "compare", "matrix", "agenda", "choices", "calculation"]


def diagram_slide(kind, *entries):
    return "\n".join([f"## T\n::: {kind}", *(f"- {entry}" for entry in entries), ":::\n"])


def test_a_tile_leads_with_its_figure_wherever_that_was_written():
    (slide,), _ = rendered(diagram_slide("kpi", "$2M: Q3 revenue", "Q3 margin: 12%", "売上高：148億円（＋14%）"))
    assert texts(slide) == ["$2M\nQ3 revenue", "12%\nQ3 margin", "148億円\n売上高\n＋14%"]


@pytest.mark.parametrize(
    ("typed", "figure"),
    [
        ("年900万円：3名増員案の人件費", "年900万円"),
        ("About 400: 2031 store openings", "About 400"),
        ("Top 10 customers: 45%", "45%"),
        ("第3四半期：120億円", "120億円"),
        ("Q3: 120 million", "120 million"),
    ],
)
def test_of_two_texts_with_numbers_the_figure_leads(typed, figure):
    (slide,), _ = rendered(diagram_slide("kpi", typed, "5%: Margin"))
    assert texts(slide)[0].split("\n")[0] == figure


def test_a_tile_marks_its_change_and_not_its_loss():
    tiles = "Revenue: $148M (+2.8% YoY)", "Profit: -$35M (was -$12M)", "Orders: 90 (-35)"
    (slide,), _ = rendered(diagram_slide("kpi", *tiles))
    marks = [shape.element.xpath(".//a:buChar/@char") for shape in leaves(slide.shapes) if "Tile" in shape.name]
    assert marks == [["↑"], [], ["↓"]]


def test_a_row_of_tiles_leaves_most_of_its_slide_to_a_chart():
    tiles = diagram_slide("kpi", *(f"Measure {n}: ${n}48M (+{n}%)" for n in range(1, 5)))
    (slide,), _ = rendered(tiles + "::: chart\n| Year | Sales |\n|---|---|\n| 2025 | 1 |\n| 2026 | 2 |\n:::")
    (chart,) = (shape for shape in slide.shapes if getattr(shape, "has_chart", False))
    assert max(shape.height for shape in leaves(slide.shapes) if "Tile" in shape.name) < 0.6 * chart.height


def test_a_caption_leaves_no_word_alone_on_its_last_line():
    captions = [f"Daily downloads {'of it ' * count}before deletion" for count in range(6)]
    points = f"- **Why**: {'a long sentence ' * 9}\n" * 3
    slides, _ = rendered("".join(diagram_slide("kpi", f"25: {one}", "9: A", "4: B") + points for one in captions))
    broken = [text.split("\v")[1] for slide in slides for text in texts(slide) if "\v" in text]
    assert broken
    assert all(" " in line for line in broken)


@pytest.mark.parametrize("kind", ["cards", "steps", "timeline"])
def test_a_box_with_one_line_is_not_much_higher_than_that(kind):
    (slide,), _ = rendered(diagram_slide(kind, "A: Short", "B: Short", "C: Short"))
    boxes = [shape for shape in leaves(slide.shapes) if shape.has_text_frame and shape.text == "Short"]
    assert [box.height < 4 * box.text_frame.paragraphs[0].runs[0].font.size for box in boxes] == [True] * 3


def test_steps_go_on_counting_on_further_slides():
    slides, warnings = rendered(
        diagram_slide("steps", *(f"Step {n}: {'Check the result. ' * 6}" for n in range(1, 21)))
    )
    numbers = [int(text) for slide in slides for text in texts(slide) if text.isdigit()]
    assert len(slides) > 1
    assert (numbers, warnings) == (list(range(1, 21)), ())


def test_a_matrix_is_read_row_by_row_and_names_its_axes():
    (slide,), _ = rendered(diagram_slide('matrix x="Effort" y="Gain"', *"ABCD"))
    places = {shape.text_frame.text: (shape.top, shape.left) for shape in leaves(slide.shapes) if shape.has_text_frame}
    assert sorted(["Effort", "Gain", *"DCBA"], key=places.get) == ["Gain", *"ABCD", "Effort"]


def test_short_japanese_text_breaks_between_phrases():
    (slide,), _ = rendered(diagram_slide("timeline", *(f"{n}月：日本と北米で提供を開始する" for n in range(1, 5))))
    assert "日本と北米で\v提供を開始する" in texts(slide)


@pytest.mark.parametrize(
    ("markdown", "said"),
    [
        (diagram_slide("matrix", "word", "word", "word"), "as cards"),
        (diagram_slide("cards", "A: " + "word " * 900), "as a list"),
        (diagram_slide("compare", "A" + "\n  - word" * 40, "B\n  - word"), "as a table"),
    ],
    ids=["matrix", "cards", "compare"],
)
def test_what_cannot_be_drawn_takes_another_form_with_a_warning(markdown, said):
    slides, warnings = rendered(markdown)
    assert " ".join(text for slide in slides for text in texts(slide)).count("word") == markdown.count("word")
    assert said in warnings[0]


words = st.sampled_from(["plan ", "integration ", "顧客の声を", "改善する。", "12% ", "W" * 45])
phrases = st.builds(
    lambda parts, times: "".join(parts * times).strip(),
    st.lists(words, min_size=1, max_size=4),
    st.sampled_from([1, 1, 1, 3, 30]),
)
entries = st.lists(st.builds(Entry, label=phrases, details=st.lists(phrases, max_size=3)), min_size=1, max_size=14)
cells = st.sampled_from(["0", "1", "-3", "2,500", "0.004", "99999999999", "12%", "", "N/A", "△5億円"])
grids = st.integers(1, 4).flatmap(
    lambda n: st.lists(st.tuples(phrases, *[cells] * n).map(list), min_size=1, max_size=30)
)
chart_kinds = st.sampled_from(
    ["column", "bar", "line", "area", "pie", "doughnut", "stacked-column", "stacked-bar", "scatter"]
)


def slides_with(block, is_narrow):
    blocks = [Columns(columns=[[block], [Paragraph(text="x")]])] if is_narrow else [block]
    return rendered(to_markdown(Deck(slides=[Slide(title="T", blocks=blocks)])))[0]


def assert_within(slide):
    presentation = slide.part.package.presentation_part.presentation
    for shape in leaves(slide.shapes):
        assert 0 <= shape.left <= shape.left + shape.width <= presentation.slide_width
        assert 0 <= shape.top <= shape.top + shape.height <= presentation.slide_height
    assert not slide.element.xpath("//a:r/a:rPr[@sz < 1200]")


@settings(max_examples=40)
@given(st.builds(Diagram, kind=st.sampled_from(KINDS), entries=entries), st.booleans())
@pytest.mark.slow
def test_any_diagram_keeps_all_its_text_on_the_slide(diagram, is_narrow):
    slides = slides_with(diagram, is_narrow)
    written = "".join(text for entry in diagram.entries for text in (entry.label, *entry.details))
    assert not Counter(written.replace(" ", "")) - Counter("".join(text for slide in slides for text in texts(slide)))
    for slide in slides:
        assert_within(slide)


@settings(max_examples=40)
@given(chart_kinds, grids, st.booleans())
@pytest.mark.slow
def test_any_table_of_figures_is_drawn_on_the_slide_or_shown_as_it_is(kind, rows, is_narrow):
    slides = slides_with(Chart(kind=kind, header=list("ABCDE")[: len(rows[0])], rows=rows), is_narrow)
    assert any(
        getattr(shape, "has_chart", False) or getattr(shape, "has_table", False) for shape in leaves(slides[0].shapes)
    )
    for slide in slides:
        assert_within(slide)


@needs_deckcheck
def test_crowded_diagrams_have_no_faults_on_a_small_slide(tmp_path):
    sentences = ("Move the remaining support queues. ", "問い合わせへの対応を自動化する。")
    markdown = "".join(
        diagram_slide(kind, *(f"{text[:12]} {n}: {text * times}" for n in range(count)))
        for kind in KINDS
        for text in sentences
        for count, times in ((4, 4), (9, 1))
    )
    design = Design(template=(SHARED / "inputs" / "templates" / "google-slides-4x3.pptx").read_bytes())
    (tmp_path / "deck.pptx").write_bytes(render_deck(parse_deck(markdown).deck, design).pptx)
    assert faults(tmp_path / "deck.pptx") == []


def test_a_side_whose_name_is_bold_stands_out_from_the_others():
    (slide,), _ = rendered(diagram_slide("compare", "A: x", "**B**: y", "C: z"))
    first, chosen, last = (
        shape.element.spPr.find("{*}solidFill")[0].get("val")
        for shape in leaves(slide.shapes)
        if shape.has_text_frame and shape.text_frame.text in ("A", "B", "C")
    )

    assert first == last != chosen
