"""Renders Markdown and reopens the saved file with python-pptx."""

import io
import re

import PIL.Image
from pptx import Presentation

from draftdeck.deck import parse_deck
from draftdeck.making.render import Design, render_deck

POINT = 12700


def render(markdown, images=None, **design):
    return render_deck(parse_deck(markdown).deck, Design(**design), images)


def reopened(rendered):
    return Presentation(io.BytesIO(rendered.pptx))


def slides_of(markdown, images=None, **design):
    return list(reopened(render(markdown, images, **design)).slides)


def body_of(slide):
    """The first placeholder after the title."""
    return next(shape for shape in slide.shapes if shape.is_placeholder and shape != slide.shapes.title)


def table_of(slide):
    return next(shape for shape in slide.shapes if getattr(shape, "has_table", False))


def cells_of(slide):
    return [[cell.text for cell in row.cells] for row in table_of(slide).table.rows]


def text_of(slide):
    return "".join(slide.element.xpath("//a:t/text()"))


def squeezed(text):
    return re.sub(r"\s", "", text)


def sizes_of(shape):
    """The sizes written on its runs; None stands for an inherited one."""
    return {run.font.size and run.font.size.pt for para in shape.text_frame.paragraphs for run in para.runs}


def edges_of(shape):
    return [value / POINT for value in (shape.left, shape.top, shape.left + shape.width, shape.top + shape.height)]


def picture(width=400, height=300, colour="navy", kind="PNG"):
    PIL.Image.new("RGB", (width, height), colour).save(saved := io.BytesIO(), kind)
    return saved.getvalue()
