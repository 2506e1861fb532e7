"""Text on slides: placeholders, sizes, continuation, balance, Japanese, links, notes and footers."""

import budoux
import pytest
from pptx.enum.shapes import PP_PLACEHOLDER
from uniseg.linebreak import line_break_boundaries

from draftdeck.deck import Bullets, Deck, Image, Item, Paragraph, Slide
from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.making.render import Design, measure_room, render_deck
from tests.support.rendered import body_of, edges_of, render, reopened, sizes_of, slides_of, squeezed, text_of

LINE = "Agents in the northern region closed more tickets than planned, although training took most of July"


def bullets(count, title="Findings"):
    return f"## {title}\n" + "".join(f"- {number}: {LINE}\n" for number in range(count))


def test_cover_section_bullets_and_notes_are_in_real_placeholders():
    cover, section, content = slides_of(
        "---\ntitle: Review\nsubtitle: Third quarter\nauthor: Support\n---\n"
        "# Results\n## Volume\n- Up\n  - By a fifth\n::: notes\nSay why.\nThen pause.\n:::"
    )

    assert [shape.text for shape in cover.placeholders] == ["Review", "Third quarter", "Support"]
    assert [slide.slide_layout.name for slide in (cover, section)] == ["Title Slide", "Section Header"]
    assert [(para.text, para.level) for para in body_of(content).text_frame.paragraphs] == [
        ("Up", 0),
        ("By a fifth", 1),
    ]
    assert content.notes_slide.notes_text_frame.text == "Say why.\nThen pause."


def test_text_shrinks_before_it_continues_and_never_below_12_points():
    (roomy,), (full,) = slides_of(bullets(3)), slides_of(bullets(12))

    assert sizes_of(body_of(roomy)) == {None}
    assert 12 <= sizes_of(body_of(full)).pop() < 20


def test_a_long_list_continues_evenly_in_one_size_with_its_notes_on_the_first_page():
    rendered = render("---\ntitle: T\n---\n" + bullets(17) + "::: notes\nOnce.\n:::\n## Next\n- a")
    _, first, second, _ = reopened(rendered).slides
    counts = [len(body_of(slide).text_frame.paragraphs) for slide in (first, second)]

    assert [slide.shapes.title.text for slide in (first, second)] == ["Findings (1/2)", "Findings (2/2)"]
    assert counts == [9, 8]
    assert sizes_of(body_of(first)) == sizes_of(body_of(second))
    assert (first.has_notes_slide, second.has_notes_slide) == (True, False)
    assert (rendered.slides, rendered.origins) == (4, (None, 0, 0, 1))


def test_sibling_slides_share_their_title_and_body_sizes():
    slides = slides_of(bullets(2, "Short") + bullets(9, LINE + " and much of August, when the offices moved"))

    assert sizes_of(slides[0].shapes.title) == sizes_of(slides[1].shapes.title) != {None}
    assert sizes_of(body_of(slides[0])) == sizes_of(body_of(slides[1])) != {None}


def test_one_endless_paragraph_is_cut_between_sentences():
    text = " ".join(f"Sentence number {number} says something." for number in range(300))
    parts = [body_of(slide).text for slide in slides_of(f"## Essay\n{text}")]

    assert len(parts) > 2
    assert "".join(parts) == text
    assert all(part.rstrip().endswith(".") for part in parts)


def test_numbers_count_on_across_sub_items_and_pages():
    slides = slides_of("## Steps\n" + "".join(f"{number}. Step {number}\n    - detail\n" for number in range(1, 13)))
    starts = [{mark.get("startAt", "1") for mark in slide.element.xpath("//a:buAutoNum")} for slide in slides]

    assert starts == [{body_of(slide).text.split()[1]} for slide in slides]
    assert len(slides) > 1


@pytest.mark.parametrize("content", ["- One\n- Two", "- One\n- Two\n- Three\n- Four", "One sentence.", "> Quoted"])
def test_a_sparse_slide_is_balanced(content):
    (slide,) = slides_of(f"## Few words\n{content}")
    _, top, _, bottom = edges_of(body_of(slide))

    assert 250 < (top + bottom) / 2 < 320
    assert bottom - top > 150


def test_a_japanese_title_breaks_between_phrases_where_unicode_allows():
    title = "第2四半期は増収増益となったが、物流費の高騰と人材不足が下期の「事業報告」の利益を圧迫する見通し"
    (slide,) = slides_of(f"## {title}\n- 概況")
    first, second = slide.shapes.title.text.split("\v")
    phrases = budoux.load_default_japanese_parser().parse(title)

    assert first + second == title
    assert first in ["".join(phrases[:count]) for count in range(len(phrases))]
    assert len(first) in line_break_boundaries(title)


def test_a_japanese_title_does_not_break_inside_brackets_if_it_need_not():
    (slide,) = slides_of("## 本日、導入と投資枠（来年度は上限3,400万円）のご承認をいただきたい\n- 概況")
    first, _ = slide.shapes.title.text.split("\v")

    assert first.count("（") == first.count("）")


def test_japanese_in_an_english_deck_is_marked_as_japanese():
    (slide,) = slides_of("---\nlang: en\n---\n## Offices\n- Tokyo\n- 東京の拠点")

    assert body_of(slide).element.xpath(".//a:rPr/@lang") == ["en-US", "ja-JP"]


def test_a_title_too_long_for_any_size_continues_in_the_body():
    title = " ".join(f"word{number}" for number in range(150))
    rendered = render(f"## {title}\n- point")
    (slide,) = reopened(rendered).slides

    assert squeezed(text_of(slide)).replace("…", "").startswith(squeezed(title) + "point")
    assert rendered.warnings == ("Slide 1: The title is too long for its place, so it continues in the body.",)


def test_inline_styles_and_links_become_runs():
    (slide,) = slides_of("## T\n**bold** *slant* `code` [site](<https://example.com/a b?x=1&y=2>)")
    runs = {run.text: run for run in body_of(slide).text_frame.paragraphs[0].runs}

    assert (runs["bold"].font.bold, runs["slant"].font.italic, runs["code"].font.name) == (True, True, "Consolas")
    assert runs["site"].hyperlink.address == "https://example.com/a%20b?x=1&y=2"


def test_code_keeps_its_indents_blank_lines_and_markup():
    code = "if a < b:\n    print('**</a:t>**')\n\nend"
    (slide,) = slides_of(f"## T\n```python\n{code}\n```")

    assert code in [shape.text for shape in slide.shapes]


def test_two_columns_fill_the_two_placeholders():
    (slide,) = slides_of("## T\n::: columns\n::: column\n- left\n:::\n::: column\n- right\n:::\n:::")

    assert slide.slide_layout.name == "Two Content"
    assert [slide.placeholders[index].text for index in (1, 2)] == ["left", "right"]


def test_a_chart_and_its_bullets_stand_side_by_side_in_placeholders():
    (slide,) = slides_of("## T\n::: chart column\n| M | N |\n|-|-|\n| a | 1 |\n| b | 2 |\n:::\n- one\n- two")
    chart, text = slide.placeholders[1], slide.placeholders[2]

    assert chart.has_chart
    assert text.text == "one\ntwo"
    assert edges_of(chart)[2] < edges_of(text)[0]


def test_slides_carry_their_number_footer_and_date():
    cover, slide = slides_of("---\ntitle: T\nfooter: Confidential\ndate: May 2027\n---\n## A\n- b")
    found = {shape.placeholder_format.type: shape.text for shape in slide.placeholders}

    assert (found[PP_PLACEHOLDER.FOOTER], found[PP_PLACEHOLDER.DATE]) == ("Confidential", "May 2027")
    assert slide.element.xpath("//a:fld[@type='slidenum']/a:t/text()") == ["2"]
    assert "Confidential" not in text_of(cover)


def test_content_under_a_section_title_gets_a_slide_of_its_own():
    blocks = [Paragraph(text="In brief"), Bullets(items=[Item(text="Detail")])]
    divider, content = reopened(render_deck(Deck(slides=[Slide(title="Part", kind="section", blocks=blocks)]))).slides

    assert [shape.text for shape in divider.shapes] == ["Part", "In brief", "01", "1"]
    assert body_of(content).text == "Detail"


def test_a_slide_with_no_title_borrows_one_and_says_so():
    rendered = render_deck(Deck(title="Review", slides=[Slide(blocks=[Paragraph(text="Text")])]))

    assert reopened(rendered).slides[1].shapes.title.text == "Review"
    assert rendered.warnings == ("Slide 2: It has no title, so it was given one.",)


def test_the_room_agrees_with_the_renderer_and_its_capacity_fits():
    room = measure_room(Design())
    slides = [Slide(title="T", blocks=[Bullets(items=[Item(text=LINE)] * count)]) for count in range(8, 20)]
    full = Slide(title="題" * room.title_ems, blocks=[Bullets(items=[Item(text="字" * room.line_ems)] * room.lines)])

    answers = [room.fits(slide) for slide in slides]
    assert answers == [render_deck(Deck(slides=[slide])).slides == 1 for slide in slides]
    assert set(answers) == {True, False}
    assert room.fits(full)
    assert room.fits(Slide(title="T", blocks=[Image(path="unknown.png")]))


def test_the_caller_can_stop_a_render():
    def cancel():
        raise CancelledError

    with pytest.raises(CancelledError):
        render_deck(Deck(slides=[Slide(title="T")]), pause=cancel)


def test_an_empty_deck_is_refused():
    with pytest.raises(DraftDeckError, match="no title and no slides"):
        render_deck(Deck())


def test_a_figure_stays_with_its_counter_in_a_broken_title():
    (cover,) = slides_of("---\ntitle: 2026年度の東日本地域における第2四半期の事業報告\n---")

    assert "\v" in cover.shapes.title.text
    assert "第2四半期" in cover.shapes.title.text


def test_code_shrinks_before_it_wraps():
    short, long = (slides_of(f"## T\n```\n{'x' * length}\n```")[0].shapes[1] for length in (20, 95))

    assert (sizes_of(short), sizes_of(long)) == ({18}, {14})


def test_columns_give_way_where_one_would_run_on_beside_an_empty_one():
    long = f"- {LINE}\n" * 18
    slides = slides_of(f"## T\n::: columns\n::: column\n- short\n:::\n::: column\n{long}:::\n:::")

    assert [slide.slide_layout.name for slide in slides] == ["Title and Content"] * 2


def test_japanese_stops_do_not_hang_out_of_their_shape():
    (slide,) = slides_of("## T\n- 増収となった。\n- Up")

    assert body_of(slide).element.xpath(".//a:pPr/@hangingPunct") == ["0"]
