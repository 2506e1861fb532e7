"""Text that nobody sees is left out, and light text on a dark fill is read."""

import io

import docx
import pytest
from docx.enum.dml import MSO_THEME_COLOR as WORD_THEME
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table, TableStyleInfo
from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Inches

from draftdeck.making.sources import transcript
from tests.support.documents import picture, saved
from tests.support.formatted import (
    elements,
    new_slide,
    paragraph,
    read_deck,
    read_sheet,
    read_word,
    run,
    sheet_of,
    word_table,
)
from tests.support.reading import grids, read, texts

MARK = "Margin 41%"
WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="1F3864"/>'
STYLES = (
    f'<w:style w:styleId="Ghost"><w:rPr>{WHITE}</w:rPr></w:style>'
    '<w:style w:styleId="Heir"><w:basedOn w:val="Ghost"/></w:style>'
    f'<w:style w:styleId="Banner"><w:pPr>{NAVY}</w:pPr><w:rPr>{WHITE}</w:rPr></w:style>'
    f'<w:style w:styleId="Headed"><w:tblStylePr w:type="firstRow"><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr></w:style>'
)


def shows(document):
    """Whether the mark is anywhere in what was read, its warnings included."""
    return MARK in transcript(document) + "".join(document.slide_titles)


def floating(fill, content="", behind=0, across=0):
    return (
        f'<w:r><w:drawing><a:anchor behindDoc="{behind}"><a:positionH relativeFrom="page"><a:posOffset>{across}'
        f'</a:posOffset></a:positionH><a:extent cx="900000" cy="400000"/><a:wsp><a:spPr>{fill}</a:spPr>'
        f"<w:txbxContent>{content}</w:txbxContent></a:wsp></a:anchor></w:drawing></w:r>"
    )


def solid(colour, changes=""):
    kind = "srgbClr" if len(colour) == 6 else "schemeClr"
    return f'<a:solidFill><a:{kind} val="{colour}">{changes}</a:{kind}></a:solidFill>'


@pytest.mark.parametrize(
    ("body", "is_seen"),
    [
        (paragraph(run(MARK, WHITE)), False),
        (paragraph(run(MARK, '<w:color w:val="FAFAFA"/>')), False),
        (paragraph(run(MARK, '<w:rStyle w:val="Heir"/>')), False),
        (paragraph(MARK, properties='<w:pStyle w:val="Heir"/>'), False),
        (paragraph(run(MARK, '<w:color w:val="1F3864"/>'), properties=NAVY), False),
        (paragraph(run(MARK, '<w:highlight w:val="black"/>')), False),
        (paragraph(run(MARK, '<w:sz w:val="2"/>')), False),
        (paragraph(run(MARK, '<w:w w:val="1"/>')), False),
        (paragraph(run(MARK, "<w14:textFill><w14:noFill/></w14:textFill>")), False),
        (paragraph(floating("<a:noFill/>", paragraph(run(MARK, WHITE)))), False),
        (paragraph(floating(solid("FFFFFF"), paragraph(MARK), across=-2000000)), False),
        (paragraph(floating(solid("1F3864"), behind=1)) + paragraph("Text") * 9 + paragraph(run(MARK, WHITE)), False),
        (paragraph(run(MARK, '<w:color w:val="BFBFBF"/>')), True),
        (paragraph(run(MARK, WHITE + NAVY)), True),
        (paragraph(run(MARK, WHITE + '<w:highlight w:val="darkBlue"/>')), True),
        (paragraph(run(MARK, WHITE + '<w:shd w:val="solid" w:color="auto" w:fill="FFFFFF"/>')), True),
        (paragraph(run(MARK, WHITE + "<w:outline/>")), True),
        (paragraph(MARK, properties='<w:shd w:val="clear" w:fill="000000"/>'), True),
        (paragraph(MARK, properties='<w:pStyle w:val="Banner"/>'), True),
        (word_table([[f"<w:tcPr>{NAVY}</w:tcPr>" + paragraph(run(MARK, WHITE))]]), True),
        (paragraph(floating(solid("1F3864"), paragraph(run(MARK, WHITE)))), True),
        (paragraph(floating(solid("1F3864"), behind=1)) + paragraph(run(MARK, WHITE)), True),
    ],
    ids=lambda value: str(value)[-60:],
)
def test_word(body, is_seen):
    page = '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr>'

    assert shows(read_word(paragraph("Sales rose.") + body + page, STYLES)) == is_seen


def test_word_keeps_the_words_around_unseen_text_apart_and_warns():
    document = read_word(
        paragraph("Sales", run(" ", WHITE), "rose", run(f" {MARK} ", WHITE), "by 12", run(".0", WHITE), "%.")
    )

    assert texts(document) == ["Sales rose by 12%."]
    assert ["cannot be seen" in warning for warning in document.warnings] == [True]


def test_a_word_table_style_puts_its_fill_only_behind_its_header():
    rows = [
        [paragraph(run(text, WHITE)) for text in ("Site", "Cost")],
        ["East", "12"],
        ["West", paragraph(run(MARK, WHITE))],
    ]

    document = read_word(word_table(rows, '<w:tblStyle w:val="Headed"/>'), STYLES)

    assert grids(document) == [[["Site", "Cost"], ["East", "12"], ["West", ""]]]


@pytest.mark.parametrize(("page", "is_seen"), [("", False), ("102030", True)])
def test_a_theme_colour_on_a_word_page(page, is_seen):
    document = docx.Document()
    document.add_paragraph("Sales rose.").add_run(MARK).font.color.theme_color = WORD_THEME.BACKGROUND_1
    if page:
        document.element.insert(0, *elements(f'<w:background w:color="{page}"/>'))

    assert shows(read(saved(document.save), "a.docx")) == is_seen


@pytest.mark.parametrize(("fill", "is_seen"), [("<a:noFill/>", False), (solid("1F3864"), True)])
def test_the_white_text_that_a_word_shape_has_by_its_style(fill, is_seen):
    style = '</a:spPr><a:style><a:fontRef><a:schemeClr val="lt1"/></a:fontRef></a:style>'

    assert (
        shows(read_word(paragraph("Sales rose.", floating(fill, paragraph(MARK)).replace("</a:spPr>", style))))
        == is_seen
    )


def add_mark(shapes, look, left=2, size=1800):
    box = shapes.add_textbox(Inches(left), Inches(3), Inches(4), Inches(0.5))
    box.element.txBody[-1].extend(elements(f'<a:r><a:rPr sz="{size}">{look}</a:rPr><a:t>{MARK}</a:t></a:r>'))
    return box


def add_panel(slide, fill, top=2.9, height=0.7):
    panel = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, Inches(1), Inches(top), Inches(3), Inches(height))
    panel.element.spPr.extend(elements(fill))
    return panel


@pytest.mark.parametrize(
    ("under", "look", "above", "is_seen"),
    [
        ("", solid("FFFFFF"), "", False),
        ("", solid("bg1"), "", False),
        ("", solid("tx1", '<a:alpha val="2000"/>'), "", False),
        ("", '<a:highlight><a:srgbClr val="000000"/></a:highlight>', "", False),
        (solid("accent1"), solid("accent1"), "", False),
        (solid("000000"), "", "", False),
        ("", "", solid("bg1"), False),
        ("", "", solid("FFFF00", '<a:alpha val="40000"/>'), True),
        ("", "", "<a:noFill/>", True),
        ("", solid("bg1", '<a:lumMod val="65000"/>'), "", True),
        ("", f"<a:ln>{solid('tx1')}</a:ln>{solid('bg1')}", "", True),
        (solid("tx2"), solid("bg1"), "", True),
        (solid("accent1", '<a:lumMod val="20000"/><a:lumOff val="80000"/>'), solid("accent1"), "", True),
    ],
)
def test_text_between_the_shapes_of_a_slide(under, look, above, is_seen):
    deck, slide = new_slide()
    if under:
        add_panel(slide, under)
    add_mark(slide.shapes, look)
    if above:
        add_panel(slide, above)

    assert shows(read_deck(deck)) == is_seen


@pytest.mark.parametrize("where", ["slide", "layout", "master", "artwork"])
def test_white_text_on_a_dark_slide_is_read_and_black_text_is_not(where):
    for colour, is_seen in (("FFFFFF", True), ("000000", False)):
        deck, slide = new_slide()
        if where == "artwork":
            slide.slide_layout.shapes._spTree.append(add_panel(slide, solid("000000")).element)
        else:
            fill = {"slide": slide, "layout": slide.slide_layout, "master": deck.slide_master}[where].background.fill
            fill.solid()
            fill.fore_color.rgb = RGBColor(5, 5, 5)
        add_mark(slide.shapes, solid(colour))
        add_mark(slide.shapes, solid("FF0000"), left=6).text_frame.paragraphs[0].runs[0].text = "Sales rose."

        assert shows(read_deck(deck)) == is_seen


@pytest.mark.parametrize(
    ("colour", "is_above", "is_seen"), [("navy", False, True), ("white", False, False), ("navy", True, False)]
)
def test_white_text_and_a_picture(colour, is_above, is_seen):
    deck, slide = new_slide()
    box = add_mark(slide.shapes, solid("FF0000" if is_above else "FFFFFF"))
    slide.shapes.add_picture(io.BytesIO(picture(colour)), Inches(1), Inches(2), Inches(6), Inches(3))
    if not is_above:
        slide.shapes._spTree.append(box.element)

    assert shows(read_deck(deck)) == is_seen


def test_tiny_text_and_a_member_of_a_group_beside_the_slide():
    deck, slide = new_slide()
    add_mark(slide.shapes, "", size=100)
    group = slide.shapes.add_group_shape()
    add_mark(group.shapes, "", left=10)
    add_mark(group.shapes, "", left=5).text_frame.text = "Sales rose."
    slide.shapes.title.text = MARK
    slide.shapes.title.left, slide.shapes.title.top, slide.shapes.title.width, slide.shapes.title.height = (
        0,
        -Inches(2),
        Inches(9),
        Inches(1),
    )

    document = read_deck(deck)

    assert (shows(document), texts(document)) == (False, ["Sales rose."])


def test_a_line_that_is_blacked_out_goes_and_its_neighbours_stay():
    deck, slide = new_slide()
    slide.shapes.add_textbox(Inches(1), Inches(3), Inches(6), Inches(2)).text = f"Sales rose.\n{MARK}\nCosts fell."
    add_panel(slide, solid("000000"), top=3.35, height=0.33)

    assert texts(read_deck(deck)) == ["Sales rose.", "Costs fell."]


def test_a_deck_may_make_all_its_text_boxes_white():
    deck, slide = new_slide()
    colour = deck.element.xpath("p:defaultTextStyle/a:lvl1pPr/a:defRPr/a:solidFill/a:schemeClr")[0]
    colour.set("val", "bg1")
    add_panel(slide, solid("000000"))
    add_mark(slide.shapes, "")

    assert shows(read_deck(deck))


def test_what_an_animation_uncovers_is_read():
    deck, slide = new_slide()
    add_mark(slide.shapes, "")
    cover = add_panel(slide, solid("bg1"))
    slide.element.extend(elements(f'<a:timing><a:spTgt spid="{cover.shape_id}"/></a:timing>'))

    assert shows(read_deck(deck))


def test_a_cell_on_a_slide_in_the_colour_of_its_fill():
    deck, slide = new_slide()
    table = slide.shapes.add_table(3, 2, 0, Inches(2), Inches(9), Inches(3)).table
    for cell, text in zip(table.iter_cells(), ["Site", "Cost", "East", "12", "West", MARK], strict=True):
        cell.text = text
    for cell in (table.cell(0, 1), table.cell(2, 1)):
        cell.text_frame.paragraphs[0].runs[0].font.color.rgb = RGBColor(255, 255, 255)
    table.cell(2, 1).fill.background()

    assert grids(read_deck(deck)) == [[["Site", "Cost"], ["East", "12"], ["West", ""]]]


@pytest.mark.parametrize(
    ("page", "is_seen"),
    [
        ('<p style="color:#fff">{}</p>', False),
        ('<font color="white"><b>{}</b></font>', False),
        ('<p style="color:rgba(0, 0, 0, 0.01)">{}</p>', False),
        ('<p style="color:transparent">{}</p>', False),
        ('<p style="background:black">{}</p>', False),
        ("<style>div{{background:hsl(240 100% 25%)}} .a{{color:navy}}</style><div><p class=a>{}</p></div>", False),
        ("<style>:root{{--paper:#fefefe}} .a{{color:var(--paper)}}</style><p class=a>{}</p>", False),
        ('<div style="font-size:1px"><p><b>{}</b></p></div>', False),
        ('<p style="font:0/0 a">{}</p>', False),
        ('<p style="opacity:.02">{}</p>', False),
        ('<p style="position:absolute;left:-9999px">{}</p>', False),
        ('<p style="max-height:0;overflow:hidden">{}</p>', False),
        ('<p style="position:absolute;clip:rect(0,0,0,0)">{}</p>', False),
        ('<div style="font-size:0"><p style="font-size:14px">{}</p></div>', True),
        ('<p style="height:100%;overflow:hidden">{}</p>', True),
        ('<table bgcolor="#003366"><tr><td><font color="#FFFFFF">{}</font></table>', True),
        ("<style>body{{background:#111;color:#fff}}</style><main>{}</main>", True),
        ("<style>p{{color:#fff}} p:first-child{{background:navy}}</style><div><p>{}</p></div>", True),
        ("<link rel=stylesheet href=a.css><body style='color:#fff'>{}", True),
        ('<p style="color:#fff;background:url(a.jpg)">{}</p>', True),
        ('<div><img src=a.jpg><p style="position:absolute;top:0;color:#fff">{}</p></div>', True),
        ('<link rel=stylesheet href=a.css><div class=hero><p style="color:#fff">{}</p></div>', True),
        ('<p style="color:#fff"><a href=a.html>{}</a></p>', True),
    ],
)
def test_a_web_page(page, is_seen):
    assert shows(read(page.format(MARK) + '<p style="color:red">Sales rose.</p>', "a.html")) == is_seen


def test_markdown():
    assert texts(read(f'Sales rose. <span style="color: white">{MARK}</span>', "a.md")) == ["Sales rose."]


def test_cells_in_the_colour_of_their_fill_tiny_or_partly_white():
    sheet = sheet_of([["Site", "Cost"], ["East", 12], ["West", 13], ["North", 14], ["South", 15], ["Port", 16]])
    sheet["B2"].font, sheet["B2"].fill = Font(color=Color(theme=4)), PatternFill("solid", fgColor=Color(theme=4))
    sheet["B3"].font = Font(size=1)
    sheet["A4"] = CellRichText("North", TextBlock(InlineFont(color="FFFFFFFF"), MARK))
    sheet["B5"].font, sheet["B5"].fill = Font(color="FFFFFF"), PatternFill("solid", fgColor="1F3864")
    sheet["A1"].font = sheet["B6"].font = Font(color="FFFFFF")
    sheet.add_table(Table(displayName="Costs", ref="A1:B6", tableStyleInfo=TableStyleInfo(name="TableStyleLight9")))

    assert grids(read_sheet(sheet)) == [
        [["Site", "Cost"], ["East", ""], ["West", ""], ["North", "14"], ["South", "15"], ["Port", ""]]
    ]
