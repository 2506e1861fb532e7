"""The one shape that we draw within a chart, so that it moves and stretches with it: a bracket beside lying bars."""

from draftdeck.making.render.geometry import Box
from draftdeck.making.render.ooxml.charts.markup import NO_FILL, line
from draftdeck.making.render.ooxml.markup import DECLARATION, NAMESPACES, frame
from draftdeck.making.render.style import Style

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/"


def bracket_overlay(box: Box, chart: Box, style: Style) -> bytes:
    def corner(tag: str, x: float, y: float) -> str:
        across, down = (x - chart.x) / chart.width, (y - chart.y) / chart.height
        return f"<cdr:{tag}><cdr:x>{across:.5f}</cdr:x><cdr:y>{down:.5f}</cdr:y></cdr:{tag}>"

    place = frame(Box(box.x - chart.x, box.y - chart.y, box.width, box.height))
    geometry = '<a:prstGeom prst="rightBracket"><a:avLst><a:gd name="adj" fmla="val 0"/></a:avLst></a:prstGeom>'
    return (
        f'{DECLARATION}<c:userShapes xmlns:c="{_DRAWING}chart" xmlns:cdr="{_DRAWING}chartDrawing" '
        f'xmlns:a="{NAMESPACES["a"]}"><cdr:relSizeAnchor>'
        f"{corner('from', box.x, box.y)}{corner('to', box.right, box.bottom)}"
        '<cdr:sp macro="" textlink=""><cdr:nvSpPr><cdr:cNvPr id="2" name="Bracket"/><cdr:cNvSpPr/></cdr:nvSpPr>'
        f"<cdr:spPr><a:xfrm>{place}</a:xfrm>{geometry}{NO_FILL}{line(style.text, 1.25 * style.scale)}</cdr:spPr>"
        "</cdr:sp></cdr:relSizeAnchor></c:userShapes>"
    ).encode()
