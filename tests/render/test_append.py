"""New slides added to an existing deck, and a finished deck handed on to python-pptx."""

import io
import zipfile

import pytest
from lxml import etree
from openxml_audit import OpenXmlValidator
from pptx import Presentation

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import render_text
from tests.support.command import draftdeck
from tests.support.companies import rewritten, saved
from tests.support.places import SHARED, needs_shared
from tests.support.rendered import picture, render, reopened

CHART = "::: chart column\n| Year | Sales |\n|-|-|\n| 2024 | 1 |\n| 2025 | 2 |\n:::\n"
NEW = f"---\ntitle: Annex\n---\n# Part\n## Sales\n{CHART}::: notes\nSay this.\n:::\n"


@pytest.fixture
def deck():
    deck = Presentation()
    deck.core_properties.title = "Board"
    for title in ("One", "Two"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = title
        slide.shapes.add_picture(io.BytesIO(picture()), 0, 0)
    return deck


def contents(slide):
    """Its XML, and everything that it links to but its layout."""
    links = [link for link in slide.part.rels.values() if not link.reltype.endswith("slideLayout")]
    targets = {link.rId: link.target_ref if link.is_external else link.target_part.blob for link in links}
    return etree.tostring(slide.element), slide.slide_id, slide.slide_layout.name, targets


def sections(presentation):
    found = presentation.element.iter("{*}section")
    return [(section.get("name"), [int(entry.get("id")) for entry in section.iter("{*}sldId")]) for section in found]


def errors(data, path):
    path.write_bytes(data)
    return {str(error) for error in OpenXmlValidator().validate(path).errors}


def test_new_slides_follow_the_decks_own_which_stay_as_they_are(deck, tmp_path):
    rendered = render(NEW, append_to=saved(deck))
    result = reopened(rendered)

    assert [slide.shapes.title.text for slide in result.slides] == ["One", "Two", "Annex", "Part", "Sales"]
    assert [contents(slide) for slide in list(result.slides)[:2]] == [contents(slide) for slide in deck.slides]
    assert result.slides[4].notes_slide.notes_text_frame.text == "Say this."
    assert result.core_properties.title == "Board"
    assert (rendered.kept, rendered.slides) == (2, 3)
    assert errors(rendered.pptx, tmp_path / "deck.pptx") == set()


def test_warnings_and_slide_numbers_count_from_the_start_of_the_file(deck):
    rendered = render("## Photo\n![A plant](plant.png)\n\n---\n\n- No title here", append_to=saved(deck))

    assert sorted(warning[:8] for warning in rendered.warnings) == ["Slide 3:", "Slide 4:"]
    assert reopened(rendered).slides[3].element.xpath("//a:fld[@type='slidenum']/a:t/text()") == ["4"]


def test_every_slide_is_in_one_section_however_often_a_deck_grows(deck):
    twice = reopened(render("## More\n- a", append_to=render(NEW, append_to=saved(deck)).pptx))

    assert [(name, len(ids)) for name, ids in sections(twice)] == [
        ("Default Section", 2),
        ("Annex", 1),
        ("Part", 3),
    ]
    assert [id_ for _, ids in sections(twice) for id_ in ids] == [slide.slide_id for slide in twice.slides]


def test_a_template_beside_the_deck_is_not_ignored_in_silence(deck):
    assert render(NEW, append_to=saved(deck), template=saved(deck)).warnings[0].endswith("not applied: template.")


def test_a_damaged_deck_is_named_as_the_cause(deck):
    with pytest.raises(DraftDeckError, match="The deck to append to is damaged"):
        render(NEW, append_to=rewritten(saved(deck), lambda name, part: part[:-9] if "slide2" in name else part))


@needs_shared
@pytest.mark.parametrize("path", sorted(SHARED.glob("inputs/*templates/*.p?tx")), ids=lambda path: path.stem)
def test_real_decks_take_new_slides(path):
    data = path.read_bytes()
    own = Presentation(
        io.BytesIO(rewritten(data, lambda _, part: part.replace(b"template.main", b"presentation.main")))
    )
    rendered = render(NEW, append_to=data)
    *kept, cover, _, chart = reopened(rendered).slides
    names = zipfile.ZipFile(io.BytesIO(rendered.pptx)).namelist()

    assert [contents(slide) for slide in kept] == [contents(slide) for slide in own.slides]
    assert (cover.shapes.title.text, chart.shapes.title.text) == ("Annex", "Sales")
    assert len(names) == len({name.lower() for name in names})


def test_the_command_appends_to_a_copy(deck, tmp_path):
    deck.save(board := tmp_path / "board.pptx")
    (markdown := tmp_path / "annex.md").write_text(NEW)
    result = draftdeck("render", markdown, "--append-to", board)

    assert "3 slides added to 2" in result.stderr
    assert [len(Presentation(path).slides) for path in (board, tmp_path / "annex.pptx")] == [2, 5]


def test_an_outcome_can_be_worked_on_with_python_pptx():
    outcome = render_text(NEW)
    outcome.presentation.slides.add_slide(outcome.presentation.slide_layouts[1]).shapes.title.text = "By hand"
    result = Presentation(io.BytesIO(saved(outcome.presentation)))

    assert [slide.shapes.title.text for slide in result.slides] == ["Annex", "Part", "Sales", "By hand"]
    assert next(shape.chart for shape in result.slides[2].shapes if shape.has_chart).series[0].values == (1, 2)
