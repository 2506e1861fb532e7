"""Company templates, made here by bending python-pptx's default one in the ways that real ones differ."""

import copy
import io
import json
import zipfile

import pytest
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.util import Pt

from draftdeck.errors import DraftDeckError
from draftdeck.making.render import Design, describe_template
from tests.support.command import draftdeck
from tests.support.companies import add_placeholder, chosen, decorate, place, rewritten, saved
from tests.support.rendered import body_of, edges_of, picture, render, reopened, sizes_of, slides_of, table_of, text_of

DECK = "---\ntitle: Cover\nsubtitle: Below\n---\n# Part\n## Points\n" + "- A point about the quarter\n" * 9
TABLE = "## Table\n| A | B |\n|-|-|\n" + "| A row that is wide enough to need the whole slide | 1 |\n" * 30


@pytest.fixture
def company():
    return Presentation()


def test_layouts_are_chosen_without_names_types_or_their_usual_order(company):
    for index, layout in enumerate(company.slide_layouts):
        layout.name = f"L{index}"
        del layout.element.attrib["type"]
    listing = company.slide_master.element.sldLayoutIdLst
    listing[:] = reversed(listing)

    assert chosen(saved(company)) == {"cover": 11, "section": 11, "content": 10, "columns": 8, "title-only": 6}


def test_the_layout_that_the_samples_use_wins_among_equals(company):
    twin = company.slide_layouts[9]
    twin.element[:] = copy.deepcopy(company.slide_layouts[1].element)[:]
    twin.element.set("type", "obj")
    assert chosen(saved(company))["content"] == 2

    company.slides.add_slide(twin)
    assert chosen(saved(company))["content"] == 10


def test_sample_slides_leave_no_trace(company):
    sample = company.slides.add_slide(company.slide_layouts[1])
    sample.shapes.title.text = sample.notes_slide.notes_text_frame.text = company.core_properties.title = "SECRET"
    sample.shapes.add_picture(io.BytesIO(picture()), 0, 0)
    archive = zipfile.ZipFile(io.BytesIO(render(DECK, template=saved(company)).pptx))
    names = archive.namelist()

    assert len(names) == len(set(names))
    assert not [name for name in names if "media" in name or "thumbnail" in name or b"SECRET" in archive.read(name)]


def test_a_picture_that_the_file_has_lost_is_left_out_with_a_warning(company):
    _, link = company.slide_master.part.get_or_add_image_part(io.BytesIO(picture()))
    company.slide_master.shapes.element.add_pic(50, "Logo", "", link, 0, 0, Pt(40), Pt(30))
    rendered = render(DECK, template=rewritten(saved(company), lambda name, part: None if "media" in name else part))

    assert reopened(rendered).slide_master.element.xpath("//@r:embed") == []
    assert "missing from its file" in rendered.warnings[0]


def test_a_potx_becomes_an_ordinary_presentation(company):
    potx = rewritten(saved(company), lambda _, data: data.replace(b"presentation.main", b"template.main"))

    assert [slide.shapes.title.text for slide in slides_of(DECK, template=potx)] == ["Cover", "Part", "Points"]


def test_a_template_with_macros_is_used_without_them_and_says_so(company):
    macros = Part(PackURI("/ppt/vbaProject.bin"), "application/vnd.ms-office.vbaProject", company.part.package, b"x")
    company.part.relate_to(macros, "http://schemas.microsoft.com/office/2006/relationships/vbaProject")
    kinds = (
        b"openxmlformats-officedocument.presentationml.presentation.main",
        b"ms-powerpoint.template.macroEnabled.main",
    )
    rendered = render(DECK, template=rewritten(saved(company), lambda _, data: data.replace(*kinds)))

    assert len(reopened(rendered).slides) == 3
    assert b"vbaProject" not in rendered.pptx
    assert "macros were left out" in rendered.warnings[0]


def test_a_blank_layout_that_is_named_for_the_cover_gets_a_title(company):
    assert slides_of(DECK, template=saved(company), layouts={"cover": "Blank"})[0].shapes.title.text == "Cover"


def test_content_keeps_clear_of_a_logo_in_the_body_but_not_of_a_watermark(company):
    decorate(company, company.slide_master, 600, 440, 100, 50, text="ACME")
    decorate(company, company.slide_master, 260, 200, 200, 200, colour="F8F8F8")
    edges = [edges_of(table_of(slide)) for slide in slides_of(TABLE, template=saved(company))]

    assert all(right - left > 640 and 400 < bottom < 440 for left, _, right, bottom in edges[:-1])


def test_a_low_body_box_grows_down_to_the_footer(company):
    place(company.slide_layouts[1].placeholders[1], 36, 126, 648, 80)
    _, _, content = slides_of(DECK, template=saved(company))

    assert 440 < edges_of(body_of(content))[3] < 500


def test_a_master_left_at_four_by_three_is_used_across_a_wide_slide(company):
    company.slide_width = Pt(960)

    assert edges_of(table_of(slides_of(TABLE, template=saved(company))[0]))[2] == pytest.approx(924, abs=1)


@pytest.mark.parametrize("factor", [0.75, 2])
def test_sizes_follow_the_size_of_the_slide(company, factor):
    for owner in (company.slide_master, *company.slide_layouts):
        for element in owner.element.xpath("//a:off|//a:ext[@cx]|//a:defRPr[@sz]"):
            for key in {"x", "y", "cx", "cy", "sz"} & set(element.attrib):
                element.set(key, str(round(int(element.get(key)) * factor)))
    company.slide_width, company.slide_height = Pt(720 * factor), Pt(540 * factor)
    _, _, content = slides_of(DECK, template=saved(company))

    assert max(12, 16 * factor) <= sizes_of(body_of(content)).pop() <= 22 * factor


def test_text_turns_light_on_a_dark_panel_that_the_theme_knows_nothing_of(company):
    decorate(company, company.slide_master, 0, 0, 720, 540, colour="101820")
    _, _, content = slides_of(DECK, template=saved(company))

    assert set(content.element.xpath("//p:sp[.//a:r]//a:rPr//a:schemeClr/@val")) == {"bg1"}


def test_the_accent_is_the_one_that_the_template_itself_shows(company):
    decorate(company, company.slide_master, 0, 0, 720, 12, colour="C0504D")
    header = table_of(slides_of(TABLE, template=saved(company))[0]).table.cell(0, 0)

    assert header.fill.fore_color.theme_color.name == "ACCENT_2"


def test_the_footer_of_the_samples_is_carried(company):
    sample = company.slides.add_slide(layout := company.slide_layouts[1])
    sample.shapes.element.append(copy.deepcopy(layout.placeholders[3].element))
    sample.placeholders[11].text = "ACME internal"

    assert "ACME internal" in text_of(slides_of(DECK, template=saved(company))[2])


def test_a_template_with_no_usable_layout_gives_a_deck_on_its_master_and_a_warning(company):
    for layout in [layout for layout in company.slide_layouts if layout.name != "Blank"]:
        company.slide_layouts.remove(layout)
    rendered = render(DECK, template=saved(company))
    slides = reopened(rendered).slides

    assert [slide.shapes.title.text for slide in slides] == ["Cover", "Part", "Points"]
    assert body_of(slides[2]).text.startswith("A point")
    assert "no usable layout" in rendered.warnings[0]


def test_a_cover_whose_title_is_a_text_placeholder_is_still_used(company):
    cover = company.slide_layouts[0]
    cover.element.xpath("//p:ph")[0].attrib.update({"type": "body", "idx": "20"})
    cover.element.xpath("//a:lstStyle")[1].xpath("*")[0].clear()
    slide = slides_of(DECK, template=saved(company))[0]

    assert slide.shapes.title.text == "Cover"
    assert edges_of(slide.shapes.title) == edges_of(cover.placeholders[0])


def test_a_template_with_no_japanese_font_gets_one_on_japanese_runs(company):
    data = rewritten(saved(company), lambda _, data: data.replace(b'script="Jpan"', b'script="Zzzz"'))
    (slide,) = slides_of("## 概況\n- Sales", template=data)

    assert slide.element.xpath("//a:r[a:rPr/a:ea]/a:t/text()") == ["概況"]


def test_a_choice_is_overridden_by_name_or_number(company):
    data = saved(company)
    cover, section, _ = slides_of(DECK, template=data, layouts={"cover": "section header", "section": "1"})

    assert (cover.slide_layout.name, section.slide_layout.name) == ("Section Header", "Title Slide")
    with pytest.raises(DraftDeckError, match="2 'Title and Content'"):
        chosen(data, content="Nope")
    with pytest.raises(DraftDeckError, match="The roles are"):
        chosen(data, body="2")
    with pytest.raises(DraftDeckError, match="lacks the placeholders"):
        chosen(data, columns="Blank")


def test_theme_settings_beside_a_template_are_not_ignored_in_silence(company):
    assert render(DECK, template=saved(company), accent="#123456").warnings[0].endswith("not applied: accent.")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:5000], "damaged"),
        (lambda data: rewritten(data, lambda name, part: None if "theme1" in name else part), "damaged"),
        (lambda data: rewritten(data, lambda name, part: part[:-9] if "Layout2.xml" in name else part), "damaged"),
        (lambda data: rewritten(data, lambda _, part: part.replace(b'/slideMaster"', b'/x"')), "not a PowerPoint"),
        (lambda _: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old binary"),
    ],
)
def test_an_unusable_file_is_refused_with_the_reason(company, change, message):
    with pytest.raises(DraftDeckError, match=message):
        render(DECK, template=change(saved(company)))


def test_the_template_command_shows_the_choice_and_takes_overrides(company, tmp_path):
    company.save(path := tmp_path / "company.pptx")
    shown = draftdeck("template", path).stdout
    roles = json.loads(draftdeck("template", path, "--json", "--layout", "content=Two Content").stdout)["roles"]

    assert [line.split()[:5] for line in shown.splitlines() if line.startswith("2 ")] == [
        ["2", "Title", "and", "Content", "content"]
    ]
    assert (roles["content"]["number"], roles["cover"]["name"]) == (4, "Title Slide")


def test_a_light_title_is_trusted_on_a_free_form_that_may_be_anywhere_in_its_box(company):
    decorate(company, company.slide_master, 0, 0, 720, 120, colour="101820")
    company.slide_master.element.xpath("//a:prstGeom")[0].set("prst", "wave")
    company.slide_master.element.xpath("//p:titleStyle//a:schemeClr")[0].set("val", "bg1")
    _, _, content = slides_of(DECK, template=saved(company))

    assert content.shapes.title.element.xpath(".//a:solidFill") == []


def test_no_bands_are_hidden_behind_a_filled_placeholder(company):
    assert "Bands" in slides_of("## T\n- a\n- b", template=saved(company))[0].shapes[1].name

    company.slide_layouts[1].placeholders[1].fill.solid()
    company.slide_layouts[1].placeholders[1].fill.fore_color.rgb = RGBColor.from_string("EEEEEE")
    assert all(shape.is_placeholder for shape in slides_of("## T\n- a\n- b", template=saved(company))[0].shapes)


def test_placeholders_for_a_lead_a_takeaway_and_a_source_are_told_by_where_they_stand(company):
    place(company.slide_layouts[1].placeholders[1], 36, 160, 648, 150)
    for index, top, size in ((20, 116, 16), (21, 420, 18), (22, 470, 10)):
        add_placeholder(company.slide_layouts[1], index, 36, top, 648, 26, size=size)
    content = describe_template(Design(template=saved(company))).roles["content"]

    assert content.placeholders == ["title", "obj", "lead", "takeaway", "source"]
    assert content.area == [36, 160, 648, 260]


def test_a_placeholders_words_say_what_it_is_for_and_a_columns_heading_is_no_lead(company):
    add_placeholder(company.slide_layouts[5], 20, 36, 116, 648, 60, prompt="リード文を入力")
    add_placeholder(company.slide_layouts[5], 21, 36, 460, 300, 30, prompt="出所：", size=14)
    found = describe_template(Design(template=saved(company)))

    assert found.roles["title-only"].placeholders == ["title", "lead", "source"]
    assert "lead" not in found.layouts[4].placeholders
