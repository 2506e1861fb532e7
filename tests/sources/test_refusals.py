"""Files that cannot or must not be read, and input that nobody planned for."""

import io
import zipfile
from contextlib import suppress

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from draftdeck import limits
from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.limits.archives import OLE_SIGNATURE, checked_zip
from draftdeck.limits.pictures import checked_image
from draftdeck.making.sources import read_document
from tests.support.compound import compound
from tests.support.documents import REPORTS, TITLE, pdf, pdf_text, picture, report_docx, report_xlsx, saved
from tests.support.oversized import ENTITIES, OVERSIZED, huge_png, word_with
from tests.support.reading import read, tables

OLE = OLE_SIGNATURE + bytes(600)
PIECES = [
    *'\n\n,;\t|"-■・【】▲万%(\0²',
    "|---|\n",
    "# ",
    "1. ",
    "1.234",
    "01/02/2026",
    "<table><tr>",
    "<td rowspan=3>",
    "a",
]


@pytest.mark.parametrize("name", OVERSIZED)
@pytest.mark.slow
def test_what_passes_a_limit_is_refused_by_name(name):
    build, cause = OVERSIZED[name]

    with pytest.raises(DraftDeckError, match=f"{name}.*{cause}"):
        read(build(), name)


@pytest.mark.parametrize(
    ("name", "build", "message"),
    [
        ("a.txt", lambda: b"", "is empty"),
        ("a.md", lambda: b" \n\n", "is empty"),
        ("a.doc", lambda: compound({"WordDocument": b"x"}), "old or unsupported.*save it as .docx"),
        ("a.pptx", lambda: compound({"PowerPoint Document": b"x"}), "old or unsupported.*save it as .pptx"),
        ("a.docx", lambda: compound({"Other": b"x"}), "old binary"),
        ("a.xls", lambda: OLE, "damaged"),
        ("a.xls", lambda: b"\x09\x08\x10\0" + bytes(16) + b"\x2f\0\0\0", "encrypted. Remove its password"),
        ("a.xls", lambda: b"<frameset><frame src='a.files/1.htm'></frameset>", "folder beside it"),
        ("a.txt", lambda: b"{\\rtf1 a}", "save it as .docx"),
        ("a.xlsb", lambda: b"PK\x03\x04", "save it as .xlsx"),
        ("a.pst", lambda: b"!BDN", "mailbox.*as .eml or .msg"),
        ("a.m4a", lambda: b"ftyp", "recording.*transcript"),
        ("a.7z", lambda: b"7z", "Unpack it"),
        ("a.gsheet", lambda: b"{}", "only a link"),
        ("a.docx", lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted. Remove its password"),
        ("a.pdf", lambda: pdf([pdf_text("秘密")], encrypt="word"), "encrypted. Remove its password"),
        ("a.pdf", lambda: b"%PDF-1.7 cut off", "damaged"),
        ("a.docx", lambda: report_docx()[:9000], "damaged"),
        ("a.docx", lambda: word_with(b"<w:p>"), "damaged"),
        ("a.zip", lambda: saved(lambda to: zipfile.ZipFile(to, "w").writestr("a.md", "a")), "Unpack it"),
        ("a.png", picture, "is a picture"),
        ("a.bin", picture, "Save it as one of: .docx"),
        ("a.txt", picture, "not text"),
    ],
)
def test_a_refusal_names_the_cause_and_the_cure(name, build, message):
    with pytest.raises(DraftDeckError, match=f"{name} .*{message}"):
        read(build(), name)


def test_entities_are_found_in_utf16_too():
    def write(buffer):
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr("any.bin", ENTITIES.decode().encode("utf-16"))

    with pytest.raises(DraftDeckError, match="XML entities"):
        checked_zip(saved(write), "a.potx")


def test_content_counts_for_more_than_the_extension():
    assert read(report_xlsx(), "export.csv").title == TITLE


def test_the_time_limit_ends_any_reading(monkeypatch):
    monkeypatch.setattr(limits, "MAX_READ_SECONDS", -1)

    with pytest.raises(DraftDeckError, match="more time or memory"):
        read("Costs rose.", "a.txt")


@pytest.mark.parametrize("name", REPORTS)
def test_the_caller_can_cancel_and_nothing_is_left_running(name):
    def cancel():
        raise CancelledError("stop")

    before = set(psutil.Process().children())
    with pytest.raises(CancelledError):
        read_document(REPORTS[name](), name, pause=cancel)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(
    ("data", "cause"), [(huge_png(), "64,000,000 pixels"), (picture()[:300], "damaged")], ids=["huge", "cut off"]
)
def test_pictures_that_are_refused(data, cause):
    with pytest.raises(DraftDeckError, match=cause):
        checked_image(data, "a.png")


def test_a_photo_is_turned_upright_and_webp_converted():
    image, turned = Image.open(io.BytesIO(picture())), Image.Exif()
    turned[0x0112] = 6

    photo = checked_image(saved(lambda to: image.save(to, "JPEG", exif=turned)), "a.jpg")
    converted = checked_image(saved(lambda to: image.save(to, "WEBP")), "a.webp")

    assert (photo.width, photo.height, Image.open(io.BytesIO(converted.data)).format) == (200, 320, "PNG")


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.csv", "a.html"])
@given(st.lists(st.sampled_from(PIECES), min_size=10, max_size=60))
def test_any_text_gives_even_tables_or_a_clear_error(name, pieces):
    with suppress(DraftDeckError):
        document = read("".join(pieces), name)
        assert document.parts
        assert all(len(row) == len(table.header) for table in tables(document) for row in table.rows)
