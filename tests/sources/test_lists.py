"""Levels of lists, signs that look like bullets, numbers that stand alone, and what Word files import."""

import io
import zipfile

import docx
import pytest

from draftdeck.making.facts.index import Index
from draftdeck.making.sources import transcript
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.office.smart_art import collect_smart_art
from draftdeck.text import find_quantities
from tests.support.documents import saved
from tests.support.formatted import elements, paragraph, read_slide_text, read_word, run, word_table
from tests.support.pdf_pages import drawn
from tests.support.reading import grids, nested, read, texts

SCOPE = [(0, "Covered"), (1, "Parts"), (2, "Seals"), (0, "Not covered"), (1, "Travel")]
NESTED = ["  " * level + text for level, text in SCOPE]
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(f'<w:lvl w:ilvl="{level}"><w:numFmt w:val="bullet"/><w:lvlText w:val="•"/></w:lvl>' for level in range(3))
    + '</w:abstractNum><w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/>'
    '<w:lvlText w:val="%1"/></w:lvl></w:abstractNum>'
    + "".join(f'<w:num w:numId="{number + 1}"><w:abstractNumId w:val="{number}"/></w:num>' for number in (0, 1))
)


def listed(level, list_id=1):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'


def by_styles():
    document = docx.Document()
    for level, text in SCOPE:
        document.add_paragraph(text, f"List Bullet {level + 1}".removesuffix(" 1"))
    return read(saved(document.save), "a.docx")


def on_a_page(sheet):
    for row, (level, text) in enumerate(SCOPE):
        sheet.put(72 + 18 * level, 100 + 15 * row, "o" if level == 1 else "•", font="Courier" if level == 1 else None)
        sheet.put(90 + 18 * level, 100 + 15 * row, text)


def smart_art():
    points = "".join(
        f'<pt modelId="{text}"><t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></t></pt>' for _, text in reversed(SCOPE)
    )
    pairs = [
        ("doc", "Covered"),
        ("doc", "Not covered"),
        ("Covered", "Parts"),
        ("Parts", "Seals"),
        ("Not covered", "Travel"),
    ]
    links = "".join(f'<cxn srcId="{a}" destId="{b}" srcOrd="{order}"/>' for order, (a, b) in enumerate(pairs))
    collector = Collector("a.pptx", lambda: None)
    collect_smart_art(
        *elements(f'<m><ptLst><pt modelId="doc"/>{points}</ptLst><cxnLst>{links}</cxnLst></m>'), collector
    )
    return collector.document()


LISTS = {
    "word": lambda: read_word(
        "".join(paragraph(text, properties=listed(level)) for level, text in SCOPE), "", NUMBERING
    ),
    "word by styles": by_styles,
    "word typed": lambda: read_word("".join(paragraph("\u3000" * level + f"・{text}") for level, text in SCOPE)),
    "slide": lambda: read_slide_text(
        "".join(f'<a:p><a:pPr lvl="{level}"/><a:r><a:t>{text}</a:t></a:r></a:p>' for level, text in SCOPE)
    ),
    "smart art": smart_art,
    "html": lambda: read(
        "<ul><li>Covered<ul><li>Parts<ul><li>Seals</ul></ul><li>Not covered</li><ul><li>Travel</ul></ul>", "a.html"
    ),
    "markdown": lambda: read("\n".join("  " * level + f"- {text}" for level, text in SCOPE), "a.md"),
    "text": lambda: read("\n".join("  " * level + f"* {text}" for level, text in SCOPE), "a.txt"),
    "pdf": lambda: drawn(on_a_page),
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_sub_item_stays_under_its_item(kind):
    document = LISTS[kind]()

    assert nested(document) == NESTED
    assert [*Index([document]).excerpts.values()][-1].text == "Not covered: Travel"
    assert "- Not covered\n  - Travel" in transcript(document)


def typed(lines, suffix):
    if suffix == "docx":
        return read_word("".join(map(paragraph, lines)))
    if suffix == "pptx":
        return read_slide_text("".join(f"<a:p><a:r><a:t>{line}</a:t></a:r></a:p>" for line in lines))
    if suffix == "pdf":
        return drawn(lambda sheet: sheet.rows([[line] for line in lines], [72], pitch=30))
    return read(("<p>" if suffix == "html" else "\n").join(["", *lines]), f"a.{suffix}")


@pytest.mark.parametrize("suffix", ["docx", "pptx", "pdf", "html", "md", "txt"])
@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (["+ 7% in the north", "- 4% in the south"], ["+ 7% in the north", "-4% in the south"]),
        (["+ $3M from fees"], ["+ $3M from fees"]),
        (["- 12 shops opened", "- 40% of staff stayed"], ["12 shops opened", "40% of staff stayed"]),
        (["+ 12 shops opened", "+ Better hours"], ["12 shops opened", "Better hours"]),
    ],
)
def test_a_sign_before_a_figure_is_no_bullet(lines, wanted, suffix):
    assert texts(typed(["This is what changed.", *lines], suffix))[1:] == wanted


def test_a_dash_that_is_a_sign_makes_its_figure_negative():
    lines = texts(typed(["+ 7% in the north", "– 4% in the south", "- 3% in the east"], "docx"))

    assert [find_quantities(line)[0].value for line in lines] == [7, -4, -3]


def test_a_sign_after_a_real_bullet_stays():
    assert texts(read("* - 5 points\n* + 2 points", "a.md")) == ["-5 points", "+ 2 points"]


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        (paragraph(properties=listed(0, 2)), ["1", "2"]),
        (
            paragraph(
                '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText> AUTONUM </w:instrText>'
                '<w:fldChar w:fldCharType="end"/></w:r>'
            ),
            ["1.", "2."],
        ),
    ],
)
def test_a_cell_that_holds_only_its_automatic_number(cell, numbers):
    document = read_word(word_table([["Step", "Work"], [cell, "Drain"], [cell, "Refill"]]), "", NUMBERING)

    assert [row[0] for row in grids(document)[0][1:]] == numbers


@pytest.mark.parametrize("suffix", ["docx", "html", "pdf"])
@pytest.mark.parametrize("is_label_above", [True, False])
def test_large_figures_take_their_labels(suffix, is_label_above):
    tiles = [[("受注高", 10), ("52億円", 28)], [("解約率", 10), ("3.1%", 28)]]
    lines = [
        ("六月の実績は次のとおりです。", 10),
        *(line for tile in tiles for line in tile[:: 1 if is_label_above else -1]),
    ]
    if suffix == "docx":
        document = read_word("".join(paragraph(run(text, f'<w:sz w:val="{size * 2}"/>')) for text, size in lines))
    elif suffix == "html":
        document = read("".join(f'<div style="font-size:{size}pt">{text}</div>' for text, size in lines), "a.html")
    else:
        document = drawn(lambda sheet: [sheet.put(72, 150 + 50 * row, *line) for row, line in enumerate(lines)])

    assert texts(document)[1:] == ["受注高: 52億円", "解約率: 3.1%"]


def importing(name, content):
    document = docx.Document()
    document.add_paragraph("This was exported.")._p.addnext(*elements('<w:altChunk xmlns:r="r" r:id="chunk"/>'))
    with (
        zipfile.ZipFile(io.BytesIO(saved(document.save))) as plain,
        zipfile.ZipFile(packed := io.BytesIO(), "w") as archive,
    ):
        link = f'<Relationship Id="chunk" Type="aFChunk" Target="/word/{name}"/></Relationships>'.encode()
        for member in plain.namelist():
            is_links = member.endswith("document.xml.rels")
            archive.writestr(
                member, plain.read(member).replace(b"</Relationships>", link) if is_links else plain.read(member)
            )
        archive.writestr(f"word/{name}", content)
    return packed.getvalue()


def inner_document():
    document = docx.Document()
    document.add_paragraph("在庫は84件です。")
    return saved(document.save)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.htm", '<p>在庫は84件です。<p style="color:white">Secret'.encode("utf-16")),
        ("a.txt", "在庫は84件です。".encode()),
        ("a.docx", inner_document()),
        (
            "a.mht",
            b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
            b"Content-Transfer-Encoding: quoted-printable\n\n<p class=3Da>" + "在庫は84=\n件です。</p>\n--b--".encode(),
        ),
    ],
    ids=["page", "text", "document", "archived page"],
)
def test_what_a_word_file_imports_is_read(name, content):
    assert texts(read(importing(name, content), "a.docx")) == ["This was exported.", "在庫は84件です。"]


@pytest.mark.parametrize(
    "content", [b"{\\rtf1 <b> Hello}", importing("a.docx", inner_document())], ids=["rtf", "nested"]
)
def test_an_import_that_is_not_followed_is_told_of(content):
    assert ["imported" in warning for warning in read(importing("a.bin", content), "a.docx").warnings] == [True]
