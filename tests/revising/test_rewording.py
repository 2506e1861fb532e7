"""Words change where they stand, in their formats, and under the checks of any revision."""

import pytest
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Inches, Pt

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Upload, revise_file
from tests.support import hand_made as made
from tests.support.file_revisions import animate, revised
from tests.support.planned import MEMO, asked
from tests.support.scripted import scripted_model

COST = "Fuel cost <s1>$40 million</s1>, as <s2>the report</s2> shows in detail"
LONG = "Inspect every parcel that comes back"


def cost_deck():
    deck = made.new_deck()
    slide = made.add_slide(deck, "Costs", ["Fuel ", "cost ", "$40 million", ", as ", "the report", " shows in detail"])
    runs = slide.shapes[1].text_frame.paragraphs[0].runs
    runs[2].font.bold, runs[4].hyperlink.address = True, "https://example.com/r"
    made.add_table(
        made.add_slide(deck, "Sites"), [["Site", "Staff"], ["North", "120"], ["South", "80"], ["Total", "200"]]
    )
    return made.saved(deck)


def one_slide(deck, lines, **options):
    outcome = revised(made.saved(deck), [("1", "do")], {"do": lines}, **options)
    return made.opened(outcome.pptx).slides[0], outcome


@pytest.mark.parametrize(
    "new", ["See <s2>the report</s2>: <s1>$40 million</s1> <on> fuel", "See the report: $40 million <on> fuel"]
)
def test_words_take_their_formats_along_and_the_other_slide_keeps_its_bytes(new):
    data = cost_deck()

    outcome = revised(data, [("1", "do"), "2"], {"do": {COST: new}})

    runs = made.opened(outcome.pptx).slides[0].shapes[1].text_frame.paragraphs[0].runs
    assert [(run.text, run.font.bold, run.hyperlink.address) for run in runs] == [
        ("See ", None, None),
        ("the report", None, "https://example.com/r"),
        (": ", None, None),
        ("$40 million", True, None),
        (" <on> fuel", None, None),
    ]
    assert {run.font.size for run in runs} == {Pt(14)}
    before, after = made.parts(data), made.parts(outcome.pptx)
    assert {name for name in after if after[name] != before[name] and name.startswith("ppt/")} == {
        "ppt/slides/slide1.xml"
    }
    assert (outcome.changes, outcome.warnings) == (('Slide 1: rewrote "Costs".',), ())


def test_a_link_that_is_lost_twice_is_named_and_leaves_the_file():
    outcome = revised(cost_deck(), [("1", "do"), "2"], {"do": {COST: "Fuel cost $40 million"}})

    assert outcome.warnings == ("The link https://example.com/r is no longer in the deck.",)
    assert not any(b"example.com" in content for content in made.parts(outcome.pptx).values())


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ({"Costs": "Fuel cost $45 million"}, r'"\$45 million" is not in the source'),
        ({"Costs": "Fuel was free"}, "the source says otherwise"),
        ("CANNOT: Colours are not words.", "unchanged: Colours are not words."),
        ("NONE", "nothing to change"),
        ("[L99] Hello", "there is no line L99"),
    ],
)
def test_what_fails_the_checks_changes_nothing(lines, cause):
    with pytest.raises(DraftDeckError, match=cause):
        revised(cost_deck(), [("1", "do"), "2"], {"do": lines}, wrong=["free"])


def test_a_slide_that_fails_is_left_whole_and_named_while_the_other_changes():
    data, lines = cost_deck(), {"a": {"Costs": "Fuel cost $45 million"}, "b": {"Sites": "North has {120-80} more"}}

    outcome = revised(data, [("1", "a"), ("2", "b")], lines)

    assert made.parts(outcome.pptx)["ppt/slides/slide1.xml"] == made.parts(data)["ppt/slides/slide1.xml"]
    assert made.opened(outcome.pptx).slides[1].shapes.title.text == "North has 40 more"
    [warning] = outcome.warnings
    assert warning.startswith("Slide 1: It was not changed as asked")


def test_a_figure_may_come_from_the_instruction_or_a_source():
    lines = {"do": {COST: "+Revenue is $100 million, and rent $7 million"}}

    outcome = revised(cost_deck(), [("1", "do", "P1"), "2"], lines, sources=[MEMO], instruction="Rent is $7 million")

    assert made.lines_of(made.opened(outcome.pptx).slides[0])[-1] == "Revenue is $100 million, and rent $7 million"


def test_cells_cannot_be_swapped_and_a_tile_is_reviewed_with_its_label():
    with pytest.raises(DraftDeckError, match="not in the source"):
        revised(cost_deck(), ["1", ("2", "do")], {"do": {"120": "80", "80": "120"}})
    slide = made.add_slide(deck := made.new_deck(), "Results")
    made.add_text(slide, "Revenue", "$9M", box=(1, 2, 3, 1))
    made.add_text(slide, "Profit", "$2M", box=(6, 2, 3, 1))
    with pytest.raises(DraftDeckError, match="the source says otherwise"):
        one_slide(deck, {"$2M": "$9M"}, wrong=["Profit: $9M"])


def test_rows_come_and_go_in_the_tables_style():
    lines = {"South": "DELETE", "80": "DELETE", "North": "+West | 35"}

    outcome = revised(cost_deck(), ["1", ("2", "do")], {"do": lines}, instruction="West has 35 staff")

    slide = made.opened(outcome.pptx).slides[1]
    assert made.rows_of(slide) == [["Site", "Staff"], ["North", "120"], ["West", "35"], ["Total", "200"]]
    assert made.table_of(slide).cell(2, 1).text_frame.paragraphs[0].runs[0].font.size == Pt(14)
    assert outcome.warnings == ('Slide 2: The row "Total" is as it was, and may no longer be the sum of the others.',)


def test_animations_stay_on_their_paragraphs():
    slide = made.add_slide(deck := made.new_deck(), "Steps", "Ask", "Inspect", "Pay")
    animate(slide, slide.shapes[1])

    new, _ = one_slide(deck, {"Ask": "DELETE", "Inspect": "+Clean"})
    emptied, _ = one_slide(deck, dict.fromkeys(("Ask", "Inspect", "Pay"), "DELETE"))

    assert made.lines_of(new) == ["Steps", "Inspect", "Clean", "Pay"]
    assert [(one.get("st"), one.get("end")) for one in new.element.xpath("//p:pRg")] == [("0", "1"), ("2", "2")]
    assert len(new.element.xpath("//p:seq/p:cTn/p:childTnLst/p:par")) == 2
    assert (len(emptied.shapes), emptied.element.xpath("p:timing")) == (1, [])


def test_notes_are_added_but_not_with_a_figure_from_nowhere():
    data = cost_deck()
    lines = {"a": {"Speaker notes": "Say that fuel cost $40 million."}, "b": {"Speaker notes": "We have 970 staff."}}

    outcome = revised(data, [("1", "a"), ("2", "b")], lines)

    first, second = made.opened(outcome.pptx).slides
    assert (first.notes_slide.notes_text_frame.text, second.has_notes_slide) == (
        "Say that fuel cost $40 million.",
        False,
    )
    assert all(
        made.parts(outcome.pptx)[name] == made.parts(data)[name]
        for name in ("ppt/slides/slide1.xml", "ppt/slides/slide2.xml")
    )
    assert '"970" is not in the source' in outcome.warnings[0]


def boxes(*texts, size=(1.8, 0.6)):
    slide = made.add_slide(deck := made.new_deck(), "Steps")
    for place, text in enumerate(texts):
        box = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, Inches(1 + 3 * place), Inches(3), *map(Inches, size))
        box.text_frame.text, box.text_frame.word_wrap = text, True
    return deck


def size_of(shape):
    return shape.text_frame.paragraphs[0].runs[0].font.size


def test_longer_text_is_asked_for_again_and_then_shrinks_alike_in_like_boxes():
    requests = []

    slide, outcome = one_slide(boxes("Ask", "Inspect"), {"Ask": "Request", "Inspect": LONG}, requests=requests)

    assert any("L3 is too long for its box" in asked(one.messages) for one in requests)
    assert Pt(10) < size_of(slide.shapes[1]) == size_of(slide.shapes[2]) < Pt(15)
    assert (slide.shapes[2].width, outcome.warnings) == (Inches(1.8), ())


def test_a_box_that_shrinks_its_own_text_gets_its_scale_and_hopeless_text_a_warning():
    deck = boxes("Ask")
    deck.slides[0].shapes[1].text_frame.auto_size = MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE

    slide, outcome = one_slide(deck, {"Ask": f"{LONG}. " * 6})

    assert (slide.element.xpath("//a:normAutofit/@fontScale"), size_of(slide.shapes[1])) == (["60000"], None)
    assert "may not fit its box" in outcome.warnings[0]


def test_a_plain_label_takes_free_room_before_it_shrinks_and_stops_short_of_its_neighbour():
    deck = boxes("", "Pay")
    made.add_text(deck.slides[0], "Ask", box=(0.5, 5, 1, 0.4))
    made.add_text(deck.slides[0], "Note", box=(9, 5, 1, 0.4))

    slide, _ = one_slide(deck, {"Ask": LONG})

    label, neighbour = list(slide.shapes)[-2:]
    assert (size_of(label), label.left, label.height) == (Pt(14), Inches(0.5), Inches(0.4))
    assert Inches(3) < label.width < neighbour.left - label.left


def test_a_card_goes_with_its_last_words_and_the_other_stays():
    deck = boxes("", "", size=(2, 2))
    for text, left in (("Sales", 1), ("Costs", 4)):
        made.add_text(deck.slides[0], text, box=(left, 3.2, 2, 0.5))

    slide, _ = one_slide(deck, {"Sales": "DELETE"})

    assert [shape.left for shape in slide.shapes][1:] == [Inches(4), Inches(4)]


def test_a_cell_may_be_dictated_without_its_unit_and_what_cannot_be_done_is_told():
    made.add_table(made.add_slide(deck := made.new_deck(), "Sites"), [["Site", "Sales ($)"], ["North", "9,100"]])
    options = {"instruction": "Add West with 12,400, in blue", "fields": {"left": "Colours cannot be changed."}}

    slide, outcome = one_slide(deck, {"North": "+West | 12,400"}, **options)

    assert made.rows_of(slide)[-1] == ["West", "12,400"]
    assert outcome.warnings == ("Part of the instruction was not carried out: Colours cannot be changed.",)
    with pytest.raises(DraftDeckError, match="not in the source"):
        one_slide(deck, {"North": "+West | 12,500"}, **options)


def test_a_label_that_was_centred_by_hand_stays_in_the_middle_of_its_card():
    deck = boxes("", size=(5, 2))
    made.add_text(deck.slides[0], "Sales", box=(3.1, 3.2, 0.8, 0.4))

    label = one_slide(deck, {"Sales": "Sales to new shops"})[0].shapes[2]

    assert label.left + label.width / 2 == pytest.approx(Inches(3.5), abs=2)
    assert (label.width > Inches(1.8), label.text_frame.paragraphs[0].alignment) == (True, PP_ALIGN.CENTER)


def test_a_box_in_a_diagram_is_never_emptied():
    with pytest.raises(DraftDeckError, match="L2 cannot be changed in that way"):
        one_slide(boxes("Ask"), {"Ask": "DELETE"})


def test_a_small_model_rewords_one_slide_and_refuses_more():
    def change(request, answer):
        return {"headline": "Fuel is dear", "visual": "keep", "bullets": ["$40 million on fuel"]}

    deck, model = Upload("deck.pptx", cost_deck()), scripted_model(change)

    outcome = revise_file(deck, "Shorten slide 1", model)

    slide = made.opened(outcome.pptx).slides[0]
    assert (made.lines_of(slide), outcome.writer) == (["Fuel is dear", "$40 million on fuel"], "quick")
    assert slide.shapes[1].text_frame.paragraphs[0].runs[0].font.bold
    for instruction in ("Translate it", "Delete slide 2", "Merge slides 1 and 2"):
        with pytest.raises(DraftDeckError, match="can only reword the title and main text of one slide"):
            revise_file(deck, instruction, model)
