"""Reads the visuals of a saved deck."""

from tests.support.rendered import render, reopened


def rendered(markdown):
    """The saved slides, and the warnings."""
    result = render(markdown)
    return list(reopened(result).slides), result.warnings


def leaves(shapes):
    for shape in shapes:
        yield from leaves(shape.shapes) if hasattr(shape, "shapes") else [shape]


def texts(slide):
    """The text of each shape and table cell but the title's."""
    found = []
    for shape in leaves(slide.shapes):
        if getattr(shape, "has_table", False):
            found += [cell.text for row in shape.table.rows for cell in row.cells]
        elif shape.has_text_frame and shape.text_frame.text and shape != slide.shapes.title:
            is_slide_number = shape.is_placeholder and shape.placeholder_format.type.name == "SLIDE_NUMBER"
            found += [] if is_slide_number else [shape.text_frame.text]
    return found
