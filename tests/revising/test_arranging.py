"""Slides of a PowerPoint file are removed, moved, split and added, and the others keep their bytes."""

import io

import pytest
from PIL import Image
from pptx.util import Inches

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Upload, revise_file
from tests.support import hand_made as made
from tests.support.file_revisions import add_sections, add_show, file_model, revised, sections_of
from tests.support.places import SHARED, needs_shared
from tests.support.planned import MEMO, asked


def add_picture(slide, colour):
    Image.new("RGB", (8, 8), colour).save(file := io.BytesIO(), "PNG")
    slide.shapes.add_picture(file, Inches(11), Inches(0.2))
    return file.getvalue()


def deck_of(*titles):
    deck = made.new_deck()
    for title in titles:
        made.add_slide(deck, title, f"About {title.lower()}")
    return deck


def titles(data):
    return [slide.shapes.title.text for slide in made.opened(data).slides]


def unchanged(before, after):
    old, new = made.parts(before), made.parts(after)
    return sorted(name[16:-4] for name in old if name.startswith("ppt/slides/slide") and old[name] == new.get(name))


def test_a_removed_slide_leaves_nothing_of_itself():
    deck = deck_of("Zanzibar", "Costs", "Staff")
    secret, costs, staff = deck.slides
    picture, shared = add_picture(secret, "red"), [add_picture(one, "blue") for one in (secret, staff)]
    made.add_chart(secret, ["Zanzibar"], {"Bid": [7]})
    secret.notes_slide.notes_text_frame.text = "Zanzibar is secret"
    costs.shapes[1].click_action.target_slide = secret
    deck.core_properties.title = "Zanzibar"
    add_sections(deck, Zanzibar=[1], Rest=[2, 3])
    add_show(deck, 1, 3)
    data = made.saved(deck)

    outcome = revised(data, ["2-3"], fields={"remove": "1"})

    parts, new = made.parts(outcome.pptx), made.opened(outcome.pptx)
    assert [name for name, content in parts.items() if b"Zanzibar" in content or content == picture] == []
    assert [name for name in parts if any(kind in name for kind in ("chart", "xlsx", "notesSlide", "thumbnail"))] == []
    assert shared[0] in parts.values()
    assert (titles(outcome.pptx), unchanged(data, outcome.pptx)) == (["Costs", "Staff"], ["3"])
    assert sections_of(new) == [("Rest", [1, 2])]
    assert len(new.element.xpath("//p:custShow//p:sld")) == 1
    assert outcome.changes == ('Removed slide 1, "Zanzibar".',)
    assert outcome.warnings == ("Slide 1: Its link to a slide that was removed is gone.",)


@pytest.mark.parametrize(
    ("order", "sections"),
    [
        ("1 2 5 3 4", [("One", [1, 2]), ("Two", [3, 4, 5])]),
        ("3 4 5 1 2", [("Two", [1, 2, 3]), ("One", [4, 5])]),
        ("1 5 2 3 4", [("One", [1, 2, 3]), ("Two", [4, 5])]),
    ],
)
def test_moved_slides_keep_their_bytes_and_sections_stay_whole(order, sections):
    deck = deck_of(*"ABCDE")
    add_sections(deck, One=[1, 2], Two=[3, 4, 5])
    data = made.saved(deck)

    outcome = revised(data, order.split())

    assert titles(outcome.pptx) == ["ABCDE"[int(number) - 1] for number in order.split()]
    assert unchanged(data, outcome.pptx) == list("12345")
    assert sections_of(made.opened(outcome.pptx)) == sections


def test_typed_page_numbers_follow_their_slides_and_a_new_one_gets_the_footer():
    deck = deck_of(*"ABC")
    for number, slide in enumerate(deck.slides, 1):
        made.add_text(slide, f"Plan for 2 years | P.{number} / 3", box=(9, 7, 4, 0.3))

    steps, drawn = ["3", ("", "add"), "1", "1"], {"add": "## Next\n- Go on"}

    outcome = revised(made.saved(deck), steps, drawn=drawn, fields={"remove": "2"})

    feet = [made.lines_of(slide)[-1] for slide in made.opened(outcome.pptx).slides]
    assert feet == [f"Plan for 2 years | P.{number} / 4" for number in (1, 2, 3, 4)]


def test_a_new_slide_takes_its_place_and_the_design_and_sees_no_hidden_slide():
    deck, requests = deck_of("Costs", "Staff", "Zanzibar"), []
    deck.slides[2].element.set("show", "0")
    made.add_chart(deck.slides[0], ["North"], {"Cost": [7]})
    add_sections(deck, One=[1], Two=[2, 3])
    data = made.saved(deck)
    drawn = {"add": "## Revenue is $100 million\n- It was $80 million"}

    outcome = revised(data, ["1", ("", "add", "P1"), "2-3"], drawn=drawn, sources=[MEMO], requests=requests)

    new = made.opened(outcome.pptx)
    assert titles(outcome.pptx) == ["Costs", "Revenue is $100 million", "Staff", "Zanzibar"]
    assert unchanged(data, outcome.pptx) == list("123")
    assert new.slides[1].slide_layout.slide_master is new.slides[0].slide_layout.slide_master
    assert sections_of(new) == [("One", [1, 2]), ("Two", [3, 4])]
    # Only the call that plans the changes, which follows the one for the deck's kind.
    assert [at for at, one in enumerate(requests) if "Zanzibar" in asked(one.messages)] == [1]
    assert not any(b"memo.md" in content for content in made.parts(outcome.pptx).values())
    assert outcome.changes == ('Slide 2: added "Revenue is $100 million".',)


def test_a_new_slide_with_a_figure_from_nowhere_is_refused():
    with pytest.raises(DraftDeckError, match=r'unchanged: "\$93 million" is not in the source'):
        revised(made.saved(deck_of("Costs")), ["1", ("", "add")], drawn={"add": "## Revenue is $93 million\n- Good"})


def test_a_split_copies_the_slide_with_its_picture_and_each_half_is_its_own():
    deck = made.new_deck()
    slide = made.add_slide(deck, "Sites", "North is large", "South is small")
    picture = add_picture(slide, "red")
    made.add_chart(slide, ["North", "South"], {"Staff": [120, 80]})
    slide.notes_slide.notes_text_frame.text = "Pause"
    lines = {
        "north": {"South is small": "DELETE", "Chart": "DELETE"},
        "south": {"North is large": "DELETE", "Staff": "People", "Pause": "Go on"},
    }

    outcome = revised(made.saved(deck), [("1", "north"), ("1", "south")], lines)

    north, south = made.opened(outcome.pptx).slides
    assert (made.lines_of(north), made.lines_of(south)) == (["Sites", "North is large"], ["Sites", "South is small"])
    assert [one.notes_slide.notes_text_frame.text for one in (north, south)] == ["Pause", "Go on"]
    assert [one.shapes[2].image.blob for one in (north, south)] == [picture, picture]
    assert made.drawn(made.chart_of(south)) == {"People": {"North": 120, "South": 80}}
    assert sum(name.endswith(".xlsx") for name in made.parts(outcome.pptx)) == 1


def test_plain_slides_are_merged_but_never_at_the_cost_of_a_picture():
    deck, drawn = deck_of("Costs", "Staff", "Sites"), {"merge": "## Costs and staff\n- About both"}
    add_picture(deck.slides[2], "red")

    deck.slides[2].shapes[1].click_action.target_slide = deck.slides[0]
    add_sections(deck, One=[1, 2], Two=[3])

    outcome = revised(made.saved(deck), [("1 2", "merge"), "3"], drawn=drawn)

    new = made.opened(outcome.pptx)
    assert (titles(outcome.pptx), outcome.warnings) == (["Costs and staff", "Sites"], ())
    assert sections_of(new) == [("One", [1]), ("Two", [2])]
    assert new.slides[1].shapes[1].click_action.target_slide == new.slides[0]
    with pytest.raises(DraftDeckError, match="slide 3 would have to be drawn anew, and would lose its pictures"):
        revised(made.saved(deck), ["1", ("2 3", "merge")], drawn=drawn)


@pytest.mark.parametrize(
    ("data", "slide", "cause"),
    [
        (b"not a deck", None, "deck.pptx"),
        (made.saved(deck_of("A"))[:-200], None, "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le").ljust(600), None, "password"),
        (made.saved(deck_of()), None, "has no slides"),
        (made.saved(deck_of("A")), 2, "no slide 2"),
    ],
    ids=["text", "cut", "encrypted", "empty", "number"],
)
def test_bad_input_gets_its_cause_before_any_call(data, slide, cause):
    with pytest.raises(DraftDeckError, match=cause):
        revise_file(Upload("deck.pptx", data), "Do it", file_model([], requests=(requests := [])), slide=slide)
    assert requests == []


@needs_shared
@pytest.mark.parametrize("name", ["templates/ja-corporate-a4-3masters", "hard-templates/ja-band-and-logo-on-slides"])
def test_slides_of_other_programs_keep_their_bytes_around_a_new_one(name):
    data = (SHARED / "inputs" / f"{name}.pptx").read_bytes()
    count = len(made.opened(data).slides)

    outcome = revised(data, ["1", ("", "add"), f"3-{count}"], drawn={"add": "## Next\n- Go on"}, fields={"remove": "2"})

    assert (outcome.slides, len(unchanged(data, outcome.pptx))) == (count, count - 1)
