"""Templates saved under a name, and their preview."""

import io
import json
import unicodedata
import zipfile

import pytest
from pptx import Presentation

from draftdeck.errors import DraftDeckError
from draftdeck.making.render import Design, render_preview
from draftdeck.making.saved_templates import SavedTemplates
from tests.support.command import draftdeck
from tests.support.companies import chosen, saved
from tests.support.places import DATA
from tests.support.rendered import reopened

COMPANY = saved(Presentation())


def test_a_saved_template_is_found_by_its_name_with_the_layouts_that_were_chosen(tmp_path):
    (file := tmp_path / "company.pptx").write_bytes(COMPANY)
    (deck := tmp_path / "deck.md").write_text("---\ntitle: Cover\n---\n## Title\n- point")
    draftdeck("template", file, "--save", "営業部", "--layout", "cover=3", "--preview", tmp_path / "preview.pptx")
    file.unlink()
    draftdeck("render", deck, "--template", "営業部")

    for result in ("deck.pptx", "preview.pptx"):
        assert Presentation(tmp_path / result).slides[0].slide_layout.name == "Section Header"
    assert "The saved ones are: 営業部" in draftdeck("render", deck, "--template", "経理部").stderr
    assert json.loads(draftdeck("template", "--remove", "営業部", "--json").stdout) == {"templates": []}


def test_names_are_matched_as_people_read_them(home):
    templates = SavedTemplates(home)
    templates.save("Board ガイド", COMPANY)
    templates.save(unicodedata.normalize("NFD", "ＢＯＡＲＤ ガイド"), COMPANY, {"cover": "3"})

    assert templates.names() == ["Board ガイド"]
    assert chosen(templates.load("board ｶﾞｲﾄﾞ"))["cover"] == 3


@pytest.mark.parametrize(
    "name", ["", " ", "..", "../up", "a/b", "a\\b", "a／b", "C:x", "a\nb", "nul", "x.pptx", "x" * 61]
)
def test_a_name_is_never_a_path(home, name):
    with pytest.raises(DraftDeckError, match="cannot name a template"):
        SavedTemplates(home).save(name, COMPANY)

    assert not home.exists()


def test_a_file_beside_the_saved_ones_is_out_of_reach(home):
    templates = SavedTemplates(home)
    templates.save("board", COMPANY)
    (home / "other.pptx").write_bytes(COMPANY)

    for action in (templates.load, templates.remove):
        with pytest.raises(DraftDeckError, match="No template is saved"):
            action("../other")


def test_an_unusable_file_does_not_replace_a_saved_one(home):
    templates = SavedTemplates(home)
    before = templates.load(templates.save("board", COMPANY))

    with pytest.raises(DraftDeckError, match="damaged"):
        templates.save("board", COMPANY[:5000])
    assert templates.load("board") == before


def test_layout_choices_in_the_first_stored_form_hold_until_they_are_overridden():
    with zipfile.ZipFile(file := io.BytesIO(COMPANY), "a") as archive:
        archive.comment = b'{"draftdeck": 1, "layouts": {"cover": "3"}}'

    assert chosen(file.getvalue())["cover"] == 3
    assert chosen(file.getvalue(), cover="1")["cover"] == 1


def test_a_template_saved_in_the_second_form_keeps_its_layout_choices():
    assert chosen((DATA / "templates" / "format-2.pptx").read_bytes())["cover"] == 3


def test_the_preview_is_in_the_language_of_the_template():
    company = Presentation()
    for layout in company.slide_layouts:
        layout.name = "タイトルとコンテンツ"
        for holder in layout.placeholders:
            holder.text = "テキストを入力"
    english, japanese = (render_preview(Design(template=data)) for data in (COMPANY, saved(company)))

    assert [reopened(found).core_properties.language for found in (english, japanese)] == ["en-US", "ja-JP"]
    assert (english.slides, english.warnings, japanese.warnings) == (6, (), ())
