"""A template's brand survives wherever it is drawn, and text keeps to where it can be read."""

import copy
import io
import random
import zipfile

import PIL.Image
import PIL.ImageDraw
import pytest
from lxml import etree
from openxml_audit import OpenXmlValidator
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.util import Pt

from draftdeck.making.render import Design, describe_template
from tests.support.companies import chosen, decorate, place, saved
from tests.support.places import SHARED, needs_shared
from tests.support.rendered import body_of, edges_of, picture, render, reopened, slides_of, table_of

DECK = "---\ntitle: Cover\nsubtitle: Below\n---\n# Part\n## Points\n" + "- A point about the quarter\n" * 9
TABLE = "## Table\n| A | B |\n|-|-|\n| One | 1 |\n| Two | 2 |\n"
HARD = SHARED / "inputs" / "hard-templates"


@pytest.fixture
def company():
    return Presentation()


def draw(slide, *box, colour="0B8A6A", text=""):
    shape = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *map(Pt, box))
    shape.fill.solid()
    shape.fill.fore_color.rgb, shape.text = RGBColor.from_string(colour), text
    return shape


def write(slide, text, *box, size=14, colour="000000"):
    run = slide.shapes.add_textbox(*map(Pt, box)).text_frame.paragraphs[0].add_run()
    run.text, run.font.size, run.font.color.rgb = text, Pt(size), RGBColor.from_string(colour)


def image(paint, colour="white"):
    """A picture of 720 by 540 pixels, on which `paint` has drawn."""
    paint(PIL.ImageDraw.Draw(canvas := PIL.Image.new("RGB", (720, 540), colour)))
    canvas.save(file := io.BytesIO(), "PNG")
    return file


def photograph(pen, strength=255):
    chance = random.Random(1)
    for x, y in ((x, y) for x in range(0, 720, 20) for y in range(0, 540, 20)):
        pen.rectangle((x, y, x + 20, y + 20), (255 - chance.randrange(strength),) * 3)


def put_picture(owner, file, *box):
    _, link = owner.part.get_or_add_image_part(file)
    tree = owner.shapes.element
    tree.insert(2, tree.add_pic(90, "Picture", "", link, *map(Pt, box or (0, 0, 720, 540))))


def drawn_by_hand(company):
    """A dark cover and three slides with a side band and a logo, all on the blank layout."""
    cover = company.slides.add_slide(company.slide_layouts[6])
    draw(cover, 0, 0, 720, 540, colour="10243A")
    write(cover, "SECRET cover", 60, 200, 600, 80, size=40, colour="FFFFFF")
    for number in range(3):
        slide = company.slides.add_slide(company.slide_layouts[6])
        draw(slide, 0, 0, 110, 540)
        slide.shapes.add_picture(io.BytesIO(picture(60, 30, "red")), Pt(640), Pt(10))
        slide.shapes.add_picture(io.BytesIO(picture(colour=(number, 0, 0))), Pt(200), Pt(150))
        draw(slide, 130, 420, 560, 50, colour="DDDDDD", text="SECRET card")
        write(slide, f"SECRET title {number}", 130, 30, 200, 50, size=28, colour="0B8A6A")
        write(slide, "© Example Corp.", 130, 512, 200, 24, size=9)
    return saved(company)


def theme_of(presentation):
    return presentation.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob


def test_a_design_on_the_sample_slides_moves_into_layouts_without_their_content(company, tmp_path):
    rendered = render(DECK, template=drawn_by_hand(company))
    cover, section, content = (deck := reopened(rendered)).slides
    archive = zipfile.ZipFile(io.BytesIO(rendered.pptx))
    kept = [shape for shape in content.slide_layout.shapes if not shape.is_placeholder]
    (path := tmp_path / "deck.pptx").write_bytes(rendered.pptx)

    assert [round(edges_of(shape)[0]) for shape in kept] == [0, 640, 130]
    assert kept[2].text == "© Example Corp."
    assert 110 < edges_of(body_of(content))[0] < 140
    assert edges_of(content.shapes.title)[2] <= 640 or edges_of(content.shapes.title)[1] >= 40
    assert [slide.slide_layout.element.xpath("//p:bg//@val") for slide in (cover, section)] == [["10243A"]] * 2
    assert b'<a:accent1><a:srgbClr val="0B8A6A"' in theme_of(deck).replace(b"\n", b"")
    assert not [name for name in archive.namelist() if b"SECRET" in archive.read(name)]
    assert len([name for name in archive.namelist() if "media" in name]) == 1
    assert [str(error) for error in OpenXmlValidator().validate(path).errors] == []


def test_appended_slides_get_the_brand_colour_while_the_theme_stays(company):
    deck = reopened(render(TABLE, append_to=drawn_by_hand(company)))

    assert theme_of(deck) == theme_of(company)
    assert table_of(deck.slides[-1]).element.xpath("(//a:tcPr)[1]/a:solidFill/*/@val") == ["0B8A6A"]


def test_a_logo_pasted_on_every_slide_joins_the_templates_own_layouts(company):
    for _ in range(3):
        slide = company.slides.add_slide(company.slide_layouts[1])
        slide.shapes.add_picture(io.BytesIO(picture(90, 60)), Pt(620), Pt(30))
    _, _, content = slides_of(DECK, template=saved(company))

    assert len(content.slide_layout.element.xpath("//p:pic")) == 1
    assert edges_of(content.shapes.title)[0] == 36
    assert 560 < edges_of(content.shapes.title)[2] < 620


def test_a_design_that_differs_on_every_slide_is_not_lost_in_silence(company):
    for colour in ("AA0000", "00AA00", "0000AA", "AAAA00"):
        draw(slide := company.slides.add_slide(company.slide_layouts[5]), 0, 0, 720, 540, colour=colour)
        slide.shapes.title.text = "Title"

    assert "could not be kept" in render(DECK, template=saved(company)).warnings[0]


def test_text_keeps_off_a_band_and_a_logo_that_are_part_of_a_background_picture(company):
    def bands(pen):
        pen.rectangle((0, 0, 130, 540), "darkred")
        pen.ellipse((610, 30, 690, 100), "navy")

    put_picture(company.slide_master, image(bands))
    _, _, content = slides_of(DECK, template=saved(company))
    left, _, right, _ = edges_of(content.shapes.title)

    assert 130 < left < 160
    assert 570 < right < 615
    assert 130 < edges_of(body_of(content))[0] < 160


def test_text_on_a_photograph_gets_a_panel_and_a_warning(company):
    put_picture(company.slide_master, image(photograph))
    rendered = render(DECK, template=saved(company))

    for slide in reopened(rendered).slides:
        left, top, right, bottom = edges_of(next(s for s in slide.slide_layout.shapes if not s.is_placeholder))
        title = edges_of(slide.shapes.title)
        assert [left <= title[0], top <= title[1], right >= title[2], bottom >= title[3]] == [True] * 4
    assert ["panel" in warning for warning in rendered.warnings] == [True]


def test_a_calm_layout_is_preferred_to_one_on_a_photograph(company):
    put_picture(company.slide_layouts[1], image(photograph))
    company.slide_layouts[9].element[:] = copy.deepcopy(Presentation().slide_layouts[1].element)[:]

    assert chosen(saved(company))["content"] == 10


def test_a_table_on_a_faint_picture_is_opaque(company):
    put_picture(company.slide_master, image(lambda pen: photograph(pen, 30)))
    rendered = render(TABLE, template=saved(company))

    assert table_of(reopened(rendered).slides[0]).element.xpath("//a:tcPr/a:noFill") == []
    assert rendered.warnings == ()


def test_a_heading_typed_as_a_body_placeholder_becomes_the_title(company):
    for layout in [layout for layout in company.slide_layouts if layout.name != "Two Content"]:
        company.slide_layouts.remove(layout)
    title, heading, body = list(company.slide_layouts[0].placeholders)[:3]
    title.element.getparent().remove(title.element)
    place(heading, 20, 10, 500, 70)
    place(body, 36, 120, 648, 360)
    rendered = render("## Points\n- One", template=saved(company))

    assert edges_of(reopened(rendered).slides[0].shapes.title) == [20, 10, 520, 80]
    assert rendered.warnings == ()


@pytest.mark.parametrize("fault", ["side band", "fixed words"])
def test_an_unsuitable_section_layout_is_passed_over(company, fault):
    if fault == "side band":
        place(company.slide_layouts[2].placeholders[0], 20, 200, 150, 120)
    else:
        decorate(company, company.slide_layouts[2], 200, 100, 300, 60, text="Scan the code to take the quiz")

    assert chosen(saved(company))["section"] == 1


def test_a_title_has_the_colour_that_only_the_masters_prompt_shows(company):
    decorate(company, master := company.slide_master, 0, 0, 720, 120, colour="1E88D0")
    master.element.remove(master.element.xpath("p:txStyles")[0])
    master.placeholders[0].text_frame.paragraphs[0].runs[0].font.color.rgb = RGBColor.from_string("FFFFFF")
    _, _, content = slides_of(DECK, template=saved(company))

    assert content.shapes.title.element.xpath(".//a:rPr/a:solidFill/*/@val") == ["bg1"]


def test_a_faint_title_colour_is_deepened_and_keeps_its_hue(company):
    company.slide_master.element.xpath("//p:titleStyle//a:schemeClr")[0].set("val", "accent6")
    colour = slides_of(DECK, template=saved(company))[2].shapes.title.element.xpath(".//a:rPr/a:solidFill/*")[0]

    assert (colour.get("val"), [etree.QName(change).localname for change in colour]) == ("accent6", ["lumMod"])


@needs_shared
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("artwork-cover-side-band-section", {"cover": 4, "section": 43, "content": 9}),
        ("unused-office-master-first", {"cover": 15, "section": 54, "content": 20}),
        ("ja-two-brands-logo-in-title-box", {"cover": 1, "section": 1, "content": 2}),
        ("colourful-layouts-passed-over", {"content": 2}),
    ],
)
def test_real_templates_get_the_layouts_that_their_own_slides_use(name, expected):
    assert expected.items() <= chosen((HARD / f"{name}.pptx").read_bytes()).items()


@needs_shared
def test_a_real_deck_stays_on_the_master_that_the_user_picks_with_titles_clear_of_its_logo():
    template = (HARD / "ja-two-brands-logo-in-title-box.pptx").read_bytes()
    slides = slides_of(DECK, template=template, layouts={"content": "10"})

    assert len({slide.slide_layout.slide_master.part for slide in slides}) == 1
    assert edges_of(slides[2].shapes.title)[2] < 785


@needs_shared
@pytest.mark.parametrize(
    ("name", "left", "right"),
    [("ja-band-and-logo-on-slides", 0, 714), ("red-brand-in-slide-backgrounds", 160, 720)],
)
def test_real_content_keeps_clear_of_a_band_that_is_on_the_slides(name, left, right):
    x, _, width, _ = describe_template(Design(template=(HARD / f"{name}.pptx").read_bytes())).roles["content"].area

    assert left < x < left + 50
    assert right - 50 < x + width < right
