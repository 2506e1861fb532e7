"""Helpers that bend python-pptx's default template in the ways that companies' templates differ from it."""

import io
import zipfile

from pptx.dml.color import RGBColor
from pptx.enum.shapes import MSO_SHAPE, PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from draftdeck.making.render import Design, describe_template


def saved(presentation):
    presentation.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(data, change):
    """The package with `change(name, content)` applied to each entry; None drops it."""
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        for name in source.namelist():
            if (content := change(name, source.read(name))) is not None:
                target.writestr(name, content)
    return file.getvalue()


def decorate(presentation, owner, *box, colour="003366", text=""):
    """Draws a rectangle on a master or layout."""
    shape = presentation.slides.add_slide(presentation.slide_layouts[6]).shapes.add_shape(
        MSO_SHAPE.RECTANGLE, *map(Pt, box)
    )
    shape.fill.solid()
    shape.fill.fore_color.rgb, shape.text = RGBColor.from_string(colour), text
    owner.shapes.element.insert(2, shape.element)


def place(shape, *box):
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def chosen(data, **layouts):
    roles = describe_template(Design(template=data, layouts=layouts)).roles
    return {role: layout and layout.number for role, layout in roles.items()}


def add_placeholder(layout, index, *box, prompt="Text", size=14):
    """Gives a layout a further text placeholder."""
    shape = layout.shapes.element.add_placeholder(index, f"Text {index}", PP_PLACEHOLDER.BODY, "horz", "full", index)
    holder = next(found for found in layout.placeholders if found.element is shape)
    place(holder, *box)
    holder.text = prompt
    level = f'<a:lvl1pPr {nsdecls("a")} marL="0" indent="0"><a:buNone/><a:defRPr sz="{size * 100}"/></a:lvl1pPr>'
    shape.xpath(".//a:lstStyle")[0].append(parse_xml(level))
    return holder
