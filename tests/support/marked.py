"""Sources and a template with a mark in every place that no reader sees, and a search for it."""

import base64
import io
import json
import zipfile

import docx
import openpyxl
import PIL.Image
import PIL.PngImagePlugin
from docx.oxml import parse_xml
from docx.shared import RGBColor as WordColour
from openpyxl.comments import Comment
from openpyxl.styles import Font
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.util import Pt
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.support.compound import msg
from tests.support.documents import saved
from tests.support.formatted import NAMESPACES
from tests.support.mails import eml
from tests.support.workbooks import WORKBOOKS, Cell

SEEN = "The Quillon depot shipped 480 crates in March, and the night shift needs 12 more drivers."
UNSEEN_COLOUR = (255, 0, 255)
LABEL = "MSIP_Label_11111111-2222-3333-4444-555555555555_Name"


def photo(mark, kind="JPEG", halved=True):
    """Green, with the mark in its metadata. If `halved`, its right half has the colour that is to be cropped away."""
    image, exif, texts = PIL.Image.new("RGB", (320, 160), "green"), PIL.Image.Exif(), PIL.PngImagePlugin.PngInfo()
    if halved:
        image.paste(UNSEEN_COLOUR, (160, 0, 320, 160))
    exif[0x013B] = mark
    texts.add_text("Author", mark)
    image.save(file := io.BytesIO(), kind, exif=exif, comment=mark.encode(), pnginfo=texts, xmp=mark.encode())
    return io.BytesIO(file.getvalue() + mark.encode())


def word(mark):
    document = docx.Document()
    for name in ("author", "title", "subject", "comments", "keywords"):
        setattr(document.core_properties, name, mark)
    document.add_heading("Shipping", 1)
    line = document.add_paragraph(SEEN)
    line.add_run(f" {mark} white.").font.color.rgb = WordColour(255, 255, 255)
    line.add_run(f" {mark} hidden.").font.hidden = True
    deleted = f'<w:del {NAMESPACES} w:id="9" w:author="{mark}"><w:r><w:delText>{mark}</w:delText></w:r></w:del>'
    line._p.append(parse_xml(deleted))
    document.add_comment(line.runs[0], mark, author=mark)
    shape = document.add_picture(photo(mark))._inline
    shape.docPr.set("descr", f"C:\\Users\\{mark}\\site.jpg")
    shape.xpath(".//a:blip")[0].addnext(parse_xml(f'<srcRect xmlns="{shape.graphic.nsmap["a"]}" r="50000"/>'))
    return saved(document.save)


def excel(mark):
    book = openpyxl.Workbook()
    book.properties.title = book.properties.creator = mark
    sheet = book.active
    for row in (["Depot", "Crates", mark], ["North", 55, mark], [mark, 70], ["South", 30], ["West", 15]):
        sheet.append(row)
    sheet.column_dimensions["C"].hidden = sheet.row_dimensions[3].hidden = True
    sheet["A2"].comment = Comment(mark, mark)
    sheet["A9"], sheet["A9"].font = mark, Font(color="FFFFFF")
    other = book.create_sheet(mark)
    other["A1"], other.sheet_state = mark, "hidden"
    return saved(book.save)


def _unseen_on(slide, mark):
    def write(left):
        box = slide.shapes.add_textbox(Pt(left), Pt(470), Pt(200), Pt(30))
        box.text = f"{mark} is not shown."
        return box

    slide.notes_slide.notes_text_frame.text = f"Internal only: {mark} will be closed."
    write(2000)
    write(40).element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    write(300).text_frame.paragraphs[0].runs[0].font.color.rgb = RGBColor(255, 255, 255)


def powerpoint(mark):
    deck = Presentation()
    deck.core_properties.title = deck.core_properties.author = mark
    slide, hidden = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(2))
    slide.shapes.title.text, slide.placeholders[1].text = "Drivers", SEEN
    _unseen_on(slide, mark)
    picture = slide.shapes.add_picture(photo(mark, "PNG"), Pt(400), Pt(300))
    picture.crop_right, picture.name = 0.5, mark
    hidden.shapes.title.text = mark
    hidden.element.set("show", "0")
    return saved(deck.save)


def pdf(mark):
    def write(buffer):
        page = Canvas(buffer, pagesize=(595, 842))
        page.setTitle(mark)
        page.setAuthor(mark)
        page.drawString(40, 780, SEEN)
        page.drawString(900, 700, f"{mark} beside the page")
        page.textAnnotation(mark, Rect=(40, 600, 80, 640))
        page.saveState()
        (window := page.beginPath()).rect(40, 300, 160, 160)
        page.clipPath(window, stroke=0)
        page.drawImage(ImageReader(photo(mark, "PNG")), 40, 300, 320, 160)
        page.restoreState()
        page.setFillColorRGB(1, 1, 1)
        page.drawString(40, 740, f"{mark} in white")
        page.save()

    return saved(write)


def html(mark):
    data = base64.b64encode(photo(mark, "PNG").read()).decode()
    return (
        f'<html><head><meta name="author" content="{mark}"><script>let a = "{mark}"</script></head><body>'
        f'<h1>Crates</h1><p title="{mark}">{SEEN}</p><!-- {mark} --><p hidden>{mark}</p>'
        f'<p style="display:none">{mark}</p><p style="color:#fff">{mark}</p><input type="hidden" value="{mark}">'
        '<span style="overflow: hidden; display: inline-block; width: 160px; height: 160px">'
        f'<img alt="{mark}" src="data:image/png;base64,{data}" style="width: 320px; height: 160px">'
        "</span></body></html>"
    ).encode()


def markdown(mark):
    return f"# Nights\n\n<!-- {mark} -->\n\n{SEEN}\n\n[{mark}]: https://example.com/{mark}\n".encode()


def workbook(build):
    def marked(mark):
        rows = [["Depot", "Crates", mark], ["North", 55, mark], [mark, 70], ["South", 30], ["West", 15], [""]]
        rows += [[Cell(mark, colour="white")], [Cell(mark, struck=True)]]
        return build(rows, hidden_rows=[2], hidden_columns=[2], hidden_sheet=mark)

    return marked


def mail(mark):
    hidden = {"Bcc": f"{mark}@example.com", "Keywords": mark, "Message-ID": f"<{mark}@example.com>"}
    return eml(f"{SEEN} {mark}", html(mark).decode(), files={"b.xlsx": excel(mark)}, **hidden)


def outlook(mark):
    attachment = {0x3707: "a.txt", 0x3701: mark.encode(), 0x7FFE: 1}
    return msg({0x1013: html(mark), 0x1000: mark, 0xE02: mark, 0x7D: f"X-Note: {mark}"}, [attachment])


def captions(mark):
    return (
        f"WEBVTT {mark}\nKind: {mark}\n\nNOTE {mark}\n\n{mark}\n00:01.000 --> 00:04.000\n<v.{mark} Ann>{SEEN}".encode()
    )


SOURCES = {
    **{"a.docx": word, "b.xlsx": excel, "c.pptx": powerpoint, "d.pdf": pdf, "e.html": html, "f.md": markdown},
    **{"g.eml": mail, "h.msg": outlook, "i.vtt": captions},
    **{f"j-{name}": workbook(build) for name, build in WORKBOOKS.items()},
}


def template(mark):
    """An old deck for another client, whose cover has that client's logo in a corner."""
    deck = Presentation()
    package, master = deck.part.package, deck.slide_master
    deck.core_properties.title = deck.core_properties.author = mark

    def attach(owner, name, kind, content_type="application/xml", xml=f"<a>{mark}</a>"):
        return owner.relate_to(Part(PackURI(name), content_type, package, xml.encode()), kind)

    entries = "".join(
        f'<property fmtid="{{D5CDD505-2E9C-101B-9397-08002B2CF9AE}}" pid="{number}" name="{name}">'
        f"<vt:lpwstr>{value}</vt:lpwstr></property>"
        for number, (name, value) in enumerate([("Client", mark), (LABEL, "General")], 2)
    )
    schemas = "http://schemas.openxmlformats.org/officeDocument/2006"
    custom = (
        f'<Properties xmlns="{schemas}/custom-properties" xmlns:vt="{schemas}/docPropsVTypes">{entries}</Properties>'
    )
    attach(
        package, "/docProps/custom.xml", RELATIONSHIP_TYPE.CUSTOM_PROPERTIES, CONTENT_TYPE.OFC_CUSTOM_PROPERTIES, custom
    )
    attach(package, "/ppt/webextensions/taskpanes.xml", "http://example.com/relationships/webextensiontaskpanes")
    attach(deck.part, "/customXml/item1.xml", RELATIONSHIP_TYPE.CUSTOM_XML)
    attach(deck.part, "/ppt/commentAuthors.xml", RELATIONSHIP_TYPE.COMMENT_AUTHORS)
    tags = attach(master.part, "/ppt/tags/tag1.xml", RELATIONSHIP_TYPE.TAGS)
    master.element.cSld.append(
        parse_xml(
            f'<custDataLst xmlns="{master.element.nsmap["p"]}" xmlns:r="{schemas}/relationships">'
            f'<tags r:id="{tags}"/></custDataLst>'
        )
    )
    deck.notes_master.placeholders[0].text = mark

    cover = deck.slides.add_slide(deck.slide_layouts[0])
    cover.shapes.title.text = f"Proposal for {mark}"
    logo = io.BytesIO()
    PIL.Image.new("RGB", (90, 60), UNSEEN_COLOUR).save(logo, "PNG")
    cover.shapes.add_picture(logo, Pt(610), Pt(10)).name = "Client logo"
    cover.shapes.add_textbox(Pt(10), Pt(505), Pt(400), Pt(25)).text = f"Confidential: we bid for {mark}"
    attach(cover.part, "/ppt/comments/comment1.xml", RELATIONSHIP_TYPE.COMMENTS)
    _unseen_on(cover, mark)
    for shape in list(cover.shapes)[-3:-1]:
        master.shapes.element.append(shape.element)
    _, link = (layout := deck.slide_layouts[10]).part.get_or_add_image_part(photo(mark))
    own_logo = layout.shapes.element.add_pic(90, f"{mark}.jpg", mark, link, *map(Pt, (680, 500, 30, 30)))
    own_logo.srcRect_r = 0.5
    return saved(deck.save)


def places_of(mark, package):
    """The parts of an Office file, and of those within it, that hold the mark or show the unseen colour."""
    found = []
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        for name in archive.namelist():
            data = archive.read(name)
            if data.startswith(b"PK"):
                found += places_of(mark, data)
            if holds(mark, name.encode() + data) or ("media" in name and shows_unseen_colour(data)):
                found.append(name)
    return found


def holds(mark, data):
    spellings = mark.encode(), mark.encode("utf-16-le"), json.dumps(mark).strip('"').encode()
    return any(spelling.lower() in data.lower() for spelling in spellings)


def shows_unseen_colour(picture):
    colours = PIL.Image.open(io.BytesIO(picture)).convert("RGB").getcolors(2**24)
    return any(red > 200 and green < 60 and blue > 200 for _, (red, green, blue) in colours)
