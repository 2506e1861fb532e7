"""A template gives its design and nothing else, and a deck that is rendered again keeps its own."""

import copy
import io
import zipfile

import pytest
from openxml_audit import OpenXmlValidator
from pptx import Presentation
from pptx.util import Pt

from draftdeck.deck import parse_deck
from draftdeck.errors import DraftDeckError
from draftdeck.making.render import Design, render_deck
from draftdeck.making.render.earlier import earlier_design
from draftdeck.making.saved_templates import SavedTemplates
from tests.render.test_brand import drawn_by_hand
from tests.support import marked
from tests.support.command import draftdeck
from tests.support.companies import rewritten, saved
from tests.support.rendered import picture, render, reopened
from tests.support.reopening import slide_texts
from tests.support.replay import ReplayEngine
from tests.support.scripted import answer

MARK = "Zqmark"
DECK = "# Move\n\n## Why\n- The lease ends\n\n## When\n| Step | Month |\n|-|-|\n| Pack | May |\n"


def parts(pptx, *folders):
    archive = zipfile.ZipFile(io.BytesIO(pptx))
    return {name: archive.read(name) for name in archive.namelist() if name.startswith(folders)}


def looks(pptx):
    return parts(pptx, "ppt/slides/", "ppt/slideLayouts/slide", "ppt/theme/")


def titles(pptx):
    return [text.splitlines()[0] for text in slide_texts(pptx)]


def board():
    deck = Presentation()
    for title in ("Board", "Why"):
        (slide := deck.slides.add_slide(deck.slide_layouts[1])).shapes.title.text = title
    slide.shapes.add_picture(io.BytesIO(picture()), Pt(200), Pt(200))
    return saved(deck)


def test_only_the_design_and_the_sensitivity_label_of_a_template_stay(tmp_path):
    rendered = render(DECK, template=marked.template(MARK))
    (path := tmp_path / "deck.pptx").write_bytes(rendered.pptx)

    assert marked.places_of(MARK, rendered.pptx) == []
    assert marked.places_of(marked.LABEL, rendered.pptx) == ["docProps/custom.xml"]
    assert len(parts(rendered.pptx, "ppt/media")) == 1
    assert [str(error) for error in OpenXmlValidator().validate(path).errors] == []


def test_a_picture_on_the_cover_alone_is_copied_only_if_it_is_named():
    template = marked.template(MARK)

    assert any('--keep "1:Client logo"' in warning for warning in render(DECK, template=template).warnings)
    for name in ("1:Client logo", "client logo"):
        cover = reopened(render(DECK, template=template, keep=[name])).slides[0]
        assert len(cover.slide_layout.element.xpath("//p:pic")) == 1
    with pytest.raises(DraftDeckError, match='no "Crest" to keep'):
        render(DECK, template=template, keep=["Crest"])


def test_an_old_decks_own_footer_is_left_out_with_a_warning():
    sample = (old := Presentation()).slides.add_slide(layout := old.slide_layouts[1])
    sample.shapes.element.append(copy.deepcopy(layout.placeholders[3].element))
    sample.placeholders[11].text = f"Proposal for {MARK}"
    rendered = render(DECK, template=saved(old))

    assert (marked.places_of(MARK, rendered.pptx), MARK in rendered.warnings[0]) == ([], True)


@pytest.mark.parametrize("is_from_the_release", [False, True])
def test_a_saved_template_is_served_with_its_look_and_without_its_slides(home, is_from_the_release):
    templates, old = SavedTemplates(home), drawn_by_hand(Presentation())
    templates.save("board", old)
    if is_from_the_release:
        (home / "templates" / "board.pptx").write_bytes(old)

    assert marked.places_of("SECRET", served := templates.served("board")) == []
    assert bool(marked.places_of("SECRET", templates.load("board"))) == is_from_the_release
    assert looks(render(DECK, template=served).pptx) == looks(render(DECK, template=old).pptx)


@pytest.mark.parametrize(
    "design",
    [{"theme": "dark"}, {"template": drawn_by_hand(Presentation())}, {"append_to": board()}],
    ids=lambda design: next(iter(design)),
)
def test_a_deck_gives_its_own_design_again(design):
    deck = parse_deck(DECK).deck
    first = render_deck(deck, Design(**design)).pptx

    assert looks(render_deck(deck, earlier_design(first, "deck.pptx", deck, Design())).pptx) == looks(first)


def test_a_deck_with_no_record_is_told_from_the_slides_before_it_by_its_titles():
    made = render(DECK, append_to=board()).pptx
    made = rewritten(made, lambda _, xml: xml.replace(b"urn:draftdeck:design", b"urn:other"))
    deck, other = parse_deck(DECK.replace("Move", "Leave")).deck, parse_deck("## Sales\n- Up").deck

    again = render_deck(deck, earlier_design(made, "deck.pptx", deck, Design()))

    assert titles(again.pptx) == ["Board", "Why", "Leave", "Why", "When"]
    assert earlier_design(made, "deck.pptx", other, Design()) is None


def test_a_slide_that_was_added_in_powerpoint_stays_after_ours():
    edited, deck = reopened(render(DECK, theme="dark")), parse_deck(DECK).deck
    edited.slides.add_slide(edited.slide_layouts[1]).shapes.title.text = "Mine"

    again = render_deck(deck, earlier_design(saved(edited), "deck.pptx", deck, Design()))

    assert (titles(again.pptx), again.kept) == (["Move", "Why", "When", "Mine"], 0)


def test_revise_and_render_keep_the_slides_that_a_deck_was_appended_to(tmp_path):
    (file := tmp_path / "board.pptx").write_bytes(board())
    (deck := tmp_path / "move.md").write_text(DECK)
    draftdeck("render", deck, "--append-to", file)
    file.unlink()

    with ReplayEngine(lambda seen: answer(seen.body["messages"], seen.schema)) as engine:
        revised = draftdeck("revise", deck, "--slide", 4, "We must leave", "--url", engine.url)
    assert revised.returncode == 0, revised.stderr
    draftdeck("render", deck)

    assert titles((tmp_path / "move.pptx").read_bytes()) == ["Board", "Why", "Move", "We must leave", "When"]


@pytest.mark.parametrize(
    ("stored", "linked"), [("IMAGE1.PNG", "image1.png"), ("a b.png", "a%20b.png"), ("%E5%9B%B3.png", "図.png")]
)
def test_a_picture_is_kept_however_its_name_is_spelled(stored, linked):
    with zipfile.ZipFile(io.BytesIO(board())) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(
                name.replace("image1.png", stored), source.read(name).replace(b"image1.png", linked.encode())
            )

    assert reopened(render(DECK, append_to=file.getvalue())).slides[1].shapes[-1].image.blob == picture()
