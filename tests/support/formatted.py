"""Builds one small file from raw markup or cells, in each format."""

import docx
import openpyxl
import pptx
from lxml import etree
from pptx.util import Inches

from tests.support.documents import repacked, saved
from tests.support.reading import read

NAMESPACES = " ".join(
    f'xmlns:{prefix}="http://schemas.{address}"'
    for prefix, address in {
        "w": "openxmlformats.org/wordprocessingml/2006/main",
        "m": "openxmlformats.org/officeDocument/2006/math",
        "a": "openxmlformats.org/drawingml/2006/main",
        "c": "openxmlformats.org/drawingml/2006/chart",
        "w14": "microsoft.com/office/word/2010/wordml",
        "a14": "microsoft.com/office/drawing/2010/main",
    }.items()
)


def elements(xml):
    return list(etree.fromstring(f"<all {NAMESPACES}>{xml}</all>"))


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def word_table(rows, properties=""):
    def cell(content):
        return f"<w:tc>{content if content.startswith('<') else paragraph(content)}</w:tc>"

    content = "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{content}</w:tbl>"


def read_word(body, styles="", numbering=""):
    changes = {
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>".encode(),
        "word/styles.xml": f"<w:styles {NAMESPACES}>{styles}</w:styles>".encode(),
        "word/numbering.xml": f"<w:numbering {NAMESPACES}>{numbering}</w:numbering>".encode(),
    }
    return read(repacked(saved(docx.Document().save), changes), "a.docx")


def sheet_of(rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append([cell if cell != "" else None for cell in row])
    return sheet


def read_sheet(sheet):
    return read(saved(sheet.parent.save), "a.xlsx")


def new_slide(layout=5):
    """The deck and its second slide."""
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Report"
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = "Results"
    return deck, slide


def read_deck(deck):
    return read(saved(deck.save), "a.pptx")


def read_slide_text(paragraphs):
    deck, slide = new_slide()
    slide.shapes.add_textbox(Inches(1), Inches(2), Inches(8), Inches(2)).element.txBody.extend(elements(paragraphs))
    return read_deck(deck)


def read_grid(rows, suffix):
    """The same cells as a table in any format. A newline in a cell is a break of the format's own kind."""
    if suffix == "xlsx":
        return read_sheet(sheet_of([[int(cell) if cell.isdigit() else cell for cell in row] for row in rows]))
    if suffix == "docx":
        return read_word(word_table([["".join(map(paragraph, cell.split("\n"))) for cell in row] for row in rows]))
    if suffix == "pptx":
        deck, slide = new_slide()
        table = slide.shapes.add_table(len(rows), len(rows[0]), 0, Inches(2), Inches(9), Inches(3)).table
        for cell, text in zip(table.iter_cells(), (cell for row in rows for cell in row), strict=True):
            cell.text = text
        return read_deck(deck)
    if suffix == "csv":
        return read("\n".join(",".join(f'"{cell}"' for cell in row) for row in rows), "a.csv")
    if suffix == "md":
        lines = ["|" + "|".join(row).replace("\n", "<br>") + "|" for row in (rows[0], "-" * len(rows[0]), *rows[1:])]
        return read("\n".join(lines), "a.md")
    cells = ("".join("<td><p>" + cell.replace("\n", "<p>") for cell in row) for row in rows)
    return read("<table><tr>" + "<tr>".join(cells) + "</table>", "a.html")
