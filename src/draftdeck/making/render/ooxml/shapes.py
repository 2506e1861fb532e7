"""Everything drawn on a slide, as the XML of its shape tree."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import count

from draftdeck.making.render.canvas import (
    Cell,
    ChartFrame,
    Connector,
    Drawn,
    Line,
    PlacedImage,
    Shape,
    ShapeGroup,
    TableFrame,
)
from draftdeck.making.render.colours import Colour
from draftdeck.making.render.geometry import Box
from draftdeck.making.render.icons import icon_geometry
from draftdeck.making.render.model import TITLE_KINDS, Slot
from draftdeck.making.render.ooxml.connectors import connection_sites, connector_geometry
from draftdeck.making.render.ooxml.markup import ANCHORS, emu, escaped, frame, solid
from draftdeck.making.render.ooxml.text import TextWriter

SLIDE_NUMBER = "Slide Number"
"""A shape of this name shows its text as the slide number field."""

NUMBER_FIELD = f'<a:fld id="{{{str(uuid.uuid5(uuid.NAMESPACE_OID, "slidenum")).upper()}}}" type="slidenum">'
PLAIN_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_GRAPHIC = "http://schemas.openxmlformats.org/drawingml/2006/"


@dataclass
class ShapeWriter:
    """Writes the shapes of one slide. `embed` stores a chart or picture and gives its relationship id."""

    text: TextWriter
    embed: Callable[[ChartFrame | PlacedImage], str]
    body: Slot | None
    ids: Iterator[int] = field(default_factory=lambda: count(2))
    _joints: dict[int, int] = field(default_factory=dict, init=False)

    def write(self, drawn: Drawn, slot: Slot | None = None) -> str:
        match drawn:
            case Shape():
                return self._shape(drawn, slot)
            case Line():
                return self._line(drawn)
            case Connector():
                return self._connector(drawn)
            case TableFrame():
                return self._graphic("Table", "", drawn.box, slot, "table", self._table(drawn))
            case ChartFrame():
                chart = f'<c:chart xmlns:c="{_GRAPHIC}chart" r:id="{self.embed(drawn)}"/>'
                return self._graphic("Chart", drawn.alt, drawn.box, slot, "chart", chart)
            case PlacedImage():
                return self._picture(drawn, slot)
            case ShapeGroup():
                return self._group(drawn)

    def _identity(self, name: str, alt: str = "", joint: int | None = None) -> str:
        number = next(self.ids)
        if joint is not None:
            self._joints[joint] = number
        described = f' descr="{escaped(alt)}"' if alt else ""
        return f'<p:cNvPr id="{number}" name="{escaped(name)} {number - 1}"{described}/>'

    def _shape(self, shape: Shape, slot: Slot | None) -> str:
        if slot:
            name = "Title" if slot.kind in TITLE_KINDS else "Content"
            kind = '<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
            moved = not slot.inherited or not _same(shape.box, slot.inherited)
            look = f"<a:xfrm>{frame(shape.box)}</a:xfrm>" if moved else ""
            look += _preset(shape) + solid(shape.fill) if shape.fill else ""
        else:
            is_text = not (shape.fill or shape.outline)
            name, kind = ("Text", '<p:cNvSpPr txBox="1"/>') if is_text else ("Shape", "<p:cNvSpPr/>")
            cap, join = (' cap="rnd"', "<a:round/>") if shape.icon else ("", "")
            outline = f'<a:ln w="{emu(shape.outline_width)}"{cap}>{solid(shape.outline)}{join}</a:ln>'
            look = f"<a:xfrm>{frame(shape.box)}</a:xfrm>{_preset(shape)}{solid(shape.fill)}{outline}"
            look += _clearance(shape.clearance) if shape.clearance else ""
        text = self.text.paragraphs(shape.paras, shape.fill, slot, self.body if shape.body else None)
        if shape.name == SLIDE_NUMBER:
            text = text.replace("<a:r>", NUMBER_FIELD).replace("</a:r>", "</a:fld>")
        identity = self._identity(shape.name or name, shape.alt, shape.joint)
        return (
            f"<p:sp><p:nvSpPr>{identity}{kind}{_holder(slot)}</p:nvSpPr>"
            f"<p:spPr>{look}</p:spPr><p:txBody>{_body_properties(shape, slot)}<a:lstStyle/>{text}</p:txBody></p:sp>"
        )

    def _line(self, line: Line) -> str:
        flips = (' flipH="1"' if line.x2 < line.x1 else "") + (' flipV="1"' if line.y2 < line.y1 else "")
        return (
            f"<p:cxnSp><p:nvCxnSpPr>{self._identity('Line')}<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>"
            f'<p:spPr><a:xfrm{flips}>{frame(_bounds(line))}</a:xfrm><a:prstGeom prst="line"><a:avLst/></a:prstGeom>'
            f"{_stroke(line)}</p:spPr></p:cxnSp>"
        )

    def _connector(self, connector: Connector) -> str:
        start, end = connection_sites(connector.points)
        return (
            f"<p:cxnSp><p:nvCxnSpPr>{self._identity('Connector')}<p:cNvCxnSpPr>"
            f'<a:stCxn id="{self._joints[connector.source]}" idx="{start}"/>'
            f'<a:endCxn id="{self._joints[connector.target]}" idx="{end}"/></p:cNvCxnSpPr><p:nvPr/></p:nvCxnSpPr>'
            f"<p:spPr>{connector_geometry(connector.points)}{_stroke(connector)}</p:spPr></p:cxnSp>"
        )

    def _graphic(self, name: str, alt: str, box: Box, slot: Slot | None, kind: str, content: str) -> str:
        return (
            f"<p:graphicFrame><p:nvGraphicFramePr>{self._identity(name, alt)}"
            f'<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr>{_holder(slot)}'
            f"</p:nvGraphicFramePr><p:xfrm>{frame(box)}</p:xfrm>"
            f'<a:graphic><a:graphicData uri="{_GRAPHIC}{kind}">{content}</a:graphicData></a:graphic></p:graphicFrame>'
        )

    def _table(self, table: TableFrame) -> str:
        grid = "".join(f'<a:gridCol w="{emu(width)}"/>' for width in table.widths)
        rows = "".join(
            f'<a:tr h="{emu(height)}">{"".join(map(self._cell, row))}</a:tr>'
            for row, height in zip(table.rows, table.heights, strict=True)
        )
        return (
            f'<a:tbl><a:tblPr firstRow="{int(table.has_header)}"><a:tableStyleId>{PLAIN_TABLE_STYLE}</a:tableStyleId>'
            f"</a:tblPr><a:tblGrid>{grid}</a:tblGrid>{rows}</a:tbl>"
        )

    def _cell(self, cell: Cell) -> str:
        left, top, right, bottom = map(emu, cell.insets)
        merge = {0: ' hMerge="1"', 1: ""}.get(cell.span, f' gridSpan="{cell.span}"')
        rules = _rule("lnL", cell.left_rule) + _rule("lnR", None) + _rule("lnB", cell.rule)
        return (
            f"<a:tc{merge}><a:txBody><a:bodyPr/><a:lstStyle/>{self.text.paragraphs([cell.para], cell.fill)}</a:txBody>"
            f'<a:tcPr marL="{left}" marR="{right}" marT="{top}" marB="{bottom}" anchor="ctr">'
            f"{rules}{solid(cell.fill or self.text.style.backing)}</a:tcPr></a:tc>"
        )

    def _picture(self, picture: PlacedImage, slot: Slot | None) -> str:
        excess = picture.image.width * picture.box.height / max(picture.image.height * picture.box.width, 1e-9)
        cut = round(50_000 * (1 - min(excess, 1 / max(excess, 1e-9))))
        sides = ("l", "r") if excess > 1 else ("t", "b")
        crop = f'<a:srcRect {sides[0]}="{cut}" {sides[1]}="{cut}"/>' if cut else ""
        return picture_xml(self._identity("Picture", picture.alt), self.embed(picture), picture.box, slot, crop)

    def _group(self, group: ShapeGroup) -> str:
        extent = frame(_bounds(group))
        inner = extent.replace("a:off", "a:chOff").replace("a:ext", "a:chExt")
        members = "".join(map(self.write, group.members))
        return (
            f"<p:grpSp><p:nvGrpSpPr>{self._identity(group.name)}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>"
            f"<p:grpSpPr><a:xfrm>{extent}{inner}</a:xfrm></p:grpSpPr>{members}</p:grpSp>"
        )


def picture_xml(identity: str, link_id: str, box: Box, slot: Slot | None = None, crop: str = "") -> str:
    return (
        f'<p:pic><p:nvPicPr>{identity}<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr>{_holder(slot)}'
        f'</p:nvPicPr><p:blipFill><a:blip r:embed="{link_id}"/>{crop}<a:stretch><a:fillRect/></a:stretch></p:blipFill>'
        f'<p:spPr><a:xfrm>{frame(box)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>'
    )


def _holder(slot: Slot | None) -> str:
    if slot is None:
        return "<p:nvPr/>"
    kind = "" if slot.kind == "obj" else f' type="{escaped(slot.kind)}"'
    index = "" if slot.index is None else f' idx="{escaped(slot.index)}"'
    return f"<p:nvPr><p:ph{kind}{index}/></p:nvPr>"


def _clearance(distance: float) -> str:
    """A glow that cannot be seen. LibreOffice 7.4 routes connectors anew, along the very edge of all a shape paints."""
    nothing = '<a:schemeClr val="bg1"><a:alpha val="0"/></a:schemeClr>'
    return f'<a:effectLst><a:glow rad="{emu(distance - 2)}">{nothing}</a:glow></a:effectLst>'


def _stroke(line: Line | Connector) -> str:
    size = ' w="lg" len="lg"' if isinstance(line, Connector) else ""
    dash = '<a:prstDash val="dash"/>' if isinstance(line, Line) and line.is_dashed else ""
    head = f'<a:tailEnd type="triangle"{size}/>' if line.arrow else ""
    return f'<a:ln w="{emu(line.width)}">{solid(line.colour)}{dash}{head}</a:ln>'


def _rule(side: str, colour: Colour | None) -> str:
    return f'<a:{side} w="{9525 if colour else 0}">{solid(colour)}</a:{side}>'


def _preset(shape: Shape) -> str:
    if shape.icon:
        return icon_geometry(shape.icon)
    handles = "".join(f'<a:gd name="{name}" fmla="val {value}"/>' for name, value in shape.adjust.items())
    return f'<a:prstGeom prst="{shape.geometry}"><a:avLst>{handles}</a:avLst></a:prstGeom>'


def _body_properties(shape: Shape, slot: Slot | None) -> str:
    attributes = ' vert="horz"' if slot and slot.turned else ""
    attributes += f' wrap="{"square" if shape.wrap else "none"}"' + (' numCol="1"' if slot and shape.body else "")
    inherits = slot is not None and slot.inherited is not None
    if not slot or not inherits or shape.insets != slot.insets:
        attributes += "".join(f' {side}Ins="{emu(inset)}"' for side, inset in zip("ltrb", shape.insets, strict=True))
    if not slot or not inherits or shape.anchor != slot.anchor:
        attributes += f' anchor="{ANCHORS[shape.anchor]}"'
    # The sizes are real. With autofit, LibreOffice would choose its own and space Japanese lines differently.
    return f"<a:bodyPr{attributes}><a:noAutofit/></a:bodyPr>"


def _same(one: Box, other: Box) -> bool:
    edges: Sequence[float] = (one.x - other.x, one.y - other.y, one.right - other.right, one.bottom - other.bottom)
    return all(abs(edge) < 0.5 for edge in edges)


def _bounds(drawn: Drawn) -> Box:
    if isinstance(drawn, Line):
        return Box(drawn.x1, drawn.y1, 0, 0).joined(Box(drawn.x2, drawn.y2, 0, 0))
    if isinstance(drawn, Connector):
        return reduce(Box.joined, (Box(x, y, 0, 0) for x, y in drawn.points))
    return reduce(Box.joined, map(_bounds, drawn.members)) if isinstance(drawn, ShapeGroup) else drawn.box
