"""A picture is only the part that was shown, with no metadata."""

import io

import PIL.Image
import pytest
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Pt
from reportlab.lib.utils import ImageReader

from draftdeck.limits.picture_metadata import without_metadata
from draftdeck.making.render import uploaded_images
from tests.support import marked
from tests.support.companies import rewritten, saved
from tests.support.pdf_pages import drawn
from tests.support.reading import pictures, read
from tests.support.rendered import render

MARK = "Zqmark"


def assert_left_half(picture):
    image = PIL.Image.open(io.BytesIO(picture.data))
    assert image.width == pytest.approx(image.height, abs=2)
    assert not marked.shows_unseen_colour(picture.data)
    assert not marked.holds(MARK, picture.data + picture.alt.encode())


@pytest.mark.parametrize("name", ["a.docx", "c.pptx", "d.pdf", "e.html"])
def test_a_cropped_picture_is_read_as_it_was_shown(name):
    [picture] = pictures(read(marked.SOURCES[name](MARK), name))

    assert_left_half(picture)


@pytest.mark.parametrize(("turn", "in_form"), [(0, True), (90, False), (90, True), (180, True), (270, True)])
def test_a_clipped_picture_in_a_pdf_may_be_turned(turn, in_form):
    def clipped(page):
        (window := page.beginPath()).rect(0, 0, 160, 160)
        page.clipPath(window, stroke=0)
        page.drawImage(ImageReader(marked.photo(MARK, "PNG")), 0, 0, 320, 160)

    def draw(page):
        page.put(40, 40, marked.SEEN)
        if in_form:
            page.beginForm("picture")
            clipped(page)
            page.endForm()
        page.translate(300, 400)
        page.rotate(turn)
        page.doForm("picture") if in_form else clipped(page)

    [picture] = pictures(drawn(draw))

    assert_left_half(picture)


def test_a_slides_picture_loses_what_hangs_over_the_edge_and_is_left_out_if_partly_blacked_out():
    deck = Presentation()
    (slide := deck.slides.add_slide(deck.slide_layouts[5])).shapes.title.text = "Site"
    slide.shapes.add_picture(marked.photo(MARK, "PNG"), Pt(560), Pt(200), Pt(320), Pt(160))
    [picture] = pictures(read(saved(deck), "a.pptx"))
    patch = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, Pt(600), Pt(220), Pt(80), Pt(20))
    patch.fill.solid()
    patch.fill.fore_color.rgb = RGBColor(0, 0, 0)
    covered = read(saved(deck), "a.pptx")

    assert_left_half(picture)
    assert (pictures(covered), any("partly covered" in warning for warning in covered.warnings)) == ([], True)


def test_a_picture_that_is_cut_to_a_shape_is_masked_or_left_out():
    def cut_to(shape):
        data = rewritten(marked.powerpoint(MARK), lambda _, xml: xml.replace(b'prst="rect"', b'prst="%s"' % shape))
        return read(data, "a.pptx")

    [picture], star = pictures(cut_to(b"ellipse")), cut_to(b"star5")

    assert PIL.Image.open(io.BytesIO(picture.data)).getpixel((0, 0)) == (0, 0, 0, 0)
    assert (pictures(star), any("cut to a shape" in warning for warning in star.warnings)) == ([], True)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "TIFF", "WEBP"])
def test_a_rendered_picture_has_its_pixels_and_neither_metadata_nor_a_file_name(kind):
    data = marked.photo(MARK, kind, halved=False).read()
    before, after = (PIL.Image.open(io.BytesIO(file)).tobytes() for file in (data, without_metadata(data)))

    rendered = render(f"## Site\n![]({MARK}.img)", uploaded_images({f"{MARK}.img": data}))

    assert (before == after, rendered.warnings, marked.places_of(MARK, rendered.pptx)) == (True, (), [])
