"""Namespaces, escaping and units, for XML written as text and read with lxml."""

from functools import cache
from typing import Any

from lxml import etree

from draftdeck.making.render.colours import Colour
from draftdeck.making.render.geometry import Box
from draftdeck.text import clean

type Element = etree._Element

EMU_PER_POINT = 12700
_BASE = "http://schemas.openxmlformats.org/"
NAMESPACES = {
    "a": _BASE + "drawingml/2006/main",
    "p": _BASE + "presentationml/2006/main",
    "r": _BASE + "officeDocument/2006/relationships",
}
XMLNS = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
ALIGNMENTS = {"left": "l", "center": "ctr", "right": "r"}
ANCHORS = {"top": "t", "middle": "ctr", "bottom": "b"}
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def escaped(text: str) -> str:
    """Any text, as an element's content or an attribute's value."""
    return clean(text).translate(_ESCAPES)


def emu(points: float) -> int:
    return round(points * EMU_PER_POINT)


def frame(box: Box) -> str:
    """The content of an `xfrm` element."""
    return f'<a:off x="{emu(box.x)}" y="{emu(box.y)}"/><a:ext cx="{emu(box.width)}" cy="{emu(box.height)}"/>'


def solid(colour: Colour | None) -> str:
    return f"<a:solidFill>{colour.xml}</a:solidFill>" if colour else "<a:noFill/>"


def shape_tree(shapes: str) -> str:
    head = '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'
    return f"<p:spTree>{head}{shapes}</p:spTree>"


def document(tag: str, content: str, attributes: str = "") -> bytes:
    """A whole part whose root is `tag`."""
    return f"{DECLARATION}<{tag} {XMLNS}{attributes}>{content}</{tag}>".encode()


def parse(data: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(data, parser)


def fragment(xml: str) -> list[Element]:
    """The elements of a piece of XML that uses our prefixes."""
    return list(parse(document("p:fragment", xml)))


def serialize(root: Element) -> bytes:
    return DECLARATION.encode() + etree.tostring(root, encoding="UTF-8", xml_declaration=False)


def tag_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def find(node: Element, path: str) -> list[Any]:
    """What an XPath selects: elements, or the text of attributes."""
    found: list[Any] = _compiled(path)(node)
    return found


def first(nodes: list[Element], path: str, default: Any = None) -> Any:
    """The first match in the first node that has one, which is how formats are inherited."""
    return next((hit for node in nodes for hit in find(node, path)), default)


def remove(node: Element, path: str) -> None:
    for element in find(node, path):
        element.getparent().remove(element)


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, namespaces=NAMESPACES, smart_strings=False)
