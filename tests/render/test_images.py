"""Images keep their proportions and description, and come only from uploads or the deck's folder."""

import io
import zipfile

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.making.render import folder_images, uploaded_images
from tests.support.rendered import body_of, edges_of, picture, render, reopened, slides_of


@pytest.mark.parametrize(("width", "height", "kind"), [(3000, 400, "PNG"), (300, 2000, "JPEG"), (64, 64, "WEBP")])
def test_an_image_keeps_its_proportions_and_description(width, height, kind):
    (slide,) = slides_of(
        '## T\n![Line "A" & B](line.img)', uploaded_images({"line.img": picture(width, height, kind=kind)})
    )
    shown = body_of(slide)
    left, top, right, bottom = edges_of(shown)

    assert shown.image.size == (width, height)
    assert shown.width / shown.height == pytest.approx(width / height, rel=0.001)
    assert shown.element.xpath(".//@descr") == ['Line "A" & B']
    assert min(left - 47, top - 115, 913 - right, 487 - bottom) > 0


def test_an_image_that_is_used_twice_is_stored_once():
    rendered = render("## A\n![](a.png)\n## B\n![](pictures/A.PNG)", uploaded_images({"a.png": picture()}))

    assert rendered.warnings == ()
    assert sum("media" in name for name in zipfile.ZipFile(io.BytesIO(rendered.pptx)).namelist()) == 1


@pytest.mark.parametrize(("name", "reason"), [("gone.png", "not among the uploaded"), ("bad.png", "not a picture")])
def test_an_unusable_image_leaves_its_description_and_a_warning(name, reason):
    rendered = render(f"## T\n![The new line]({name})", uploaded_images({"bad.png": b"text"}))

    assert body_of(reopened(rendered).slides[0]).text == "[The new line]"
    assert reason in rendered.warnings[0]


def test_a_folder_gives_what_lies_below_it_however_it_is_spelled(tmp_path):
    (tmp_path / "図 表").mkdir()
    (tmp_path / "図 表" / "a.png").write_bytes(b"image")
    load = folder_images(tmp_path)

    assert {load(name) for name in ("図 表/a.png", "./図%20表/a.png", "図 表\\a.png")} == {b"image"}


def test_no_path_leads_out_of_the_folder_and_no_address_is_followed(tmp_path):
    (tmp_path / "deck").mkdir()
    (outside := tmp_path / "outside.png").write_bytes(picture())
    (tmp_path / "deck" / "link.png").symlink_to(outside)
    load = folder_images(tmp_path / "deck")

    for name in ("../outside.png", "..%2Foutside.png", "..\\outside.png", str(outside), "link.png"):
        with pytest.raises(DraftDeckError, match="outside the deck's folder"):
            load(name)
    with pytest.raises(DraftDeckError, match="nothing is fetched"):
        load(outside.as_uri())
