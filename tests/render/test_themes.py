"""Our themes: valid files with real masters and layouts, an accent and a logo."""

import pytest
from openxml_audit import OpenXmlValidator
from pptx.opc.constants import RELATIONSHIP_TYPE

from draftdeck.errors import DraftDeckError
from draftdeck.making.render import THEMES, folder_images
from tests.support.places import DATA, EXAMPLES
from tests.support.rendered import body_of, edges_of, picture, render, reopened

SLIDE = "---\ntitle: Cover\n---\n## Title\n- point"


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("source", [EXAMPLES / "gallery.md", DATA / "decks" / "quarterly-ja.md"], ids=lambda p: p.stem)
def test_decks_pass_the_open_xml_validator(theme, source, tmp_path):
    rendered = render(source.read_bytes(), folder_images(source.parent), theme=theme, logo=picture(), accent="#a02040")
    (path := tmp_path / "deck.pptx").write_bytes(rendered.pptx)

    assert [str(error) for error in OpenXmlValidator().validate(path).errors] == []
    assert rendered.warnings == ()


@pytest.mark.parametrize("theme", THEMES)
def test_a_slide_added_by_hand_matches_ours(theme):
    deck = reopened(
        render("## Ours\n" + "- A point that is long enough to fill its line with words\n" * 8, theme=theme)
    )
    ours = deck.slides[0]
    added = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title and Content"))

    assert edges_of(added.shapes.title) == edges_of(ours.shapes.title)
    assert edges_of(body_of(added)) == edges_of(body_of(ours))
    assert ours.element.xpath("//a:solidFill|//a:latin|//a:buChar|//a:xfrm") == []


def test_slides_use_theme_colours_only():
    deck = reopened(render((EXAMPLES / "gallery.md").read_bytes(), folder_images(EXAMPLES), theme="dark"))

    assert [colour for slide in deck.slides for colour in slide.element.xpath("//a:srgbClr")] == []


def test_the_accent_goes_into_the_theme():
    master = reopened(render(SLIDE, accent="#c03")).slide_master

    assert b'<a:accent1><a:srgbClr val="CC0033"/>' in master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob


def test_the_logo_is_on_the_master_and_the_cover_clear_of_the_title():
    deck = reopened(render(SLIDE, logo=picture(600, 200)))
    on_master, on_cover = (
        next(shape for shape in owner.shapes if shape.name == "Logo")
        for owner in (deck.slide_master, deck.slides[0].slide_layout)
    )

    assert [logo.width / logo.height for logo in (on_master, on_cover)] == pytest.approx([3, 3])
    assert edges_of(deck.slides[1].shapes.title)[2] < edges_of(on_master)[0]


@pytest.mark.parametrize(
    ("design", "message"),
    [({"theme": "neon"}, "light, dark, business"), ({"accent": "blue"}, "#RRGGBB"), ({"logo": b"?"}, "PNG or JPEG")],
)
def test_a_wrong_setting_is_refused_with_its_cure(design, message):
    with pytest.raises(DraftDeckError, match=message):
        render(SLIDE, **design)
