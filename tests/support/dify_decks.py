"""Reads the decks that Dify's tools return, and makes files to upload to them."""

import io

import docx
import openpyxl
from PIL import Image
from pptx import Presentation
from pptx.util import Inches
from reportlab.pdfgen.canvas import Canvas


def opened(data):
    return Presentation(io.BytesIO(data))


def titles(deck):
    return [slide.shapes.title.text.replace("\v", "") for slide in deck.slides]


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def picture(colour="red"):
    return saved(lambda file: Image.new("RGB", (640, 400), colour).save(file, "PNG"))


def template():
    """A 4:3 template, unlike any theme of ours, with one sample slide."""
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Sample slide"
    return saved(deck.save)


def word(sections, image=None):
    document = docx.Document()
    for heading, text in sections:
        document.add_heading(heading, 1)
        document.add_paragraph(text)
    if image:
        document.add_picture(io.BytesIO(image), width=Inches(5))
    return saved(document.save)


def excel(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book.save)


def pdf(text):
    def save(file):
        canvas = Canvas(file)
        canvas.drawString(72, 720, text)
        canvas.save()

    return saved(save)


def powerpoint(title, text):
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = title, text
    return saved(deck.save)
