"""The namespaces of a deck's parts, and the few steps that every edit of their XML takes."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from lxml import etree

type Element = etree._Element

_BASE = "http://schemas.openxmlformats.org/"
NAMESPACES = {
    "a": _BASE + "drawingml/2006/main",
    "c": _BASE + "drawingml/2006/chart",
    "p": _BASE + "presentationml/2006/main",
    "r": _BASE + "officeDocument/2006/relationships",
    "s": _BASE + "spreadsheetml/2006/main",
    "dgm": _BASE + "drawingml/2006/diagram",
}
_XMLNS = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in NAMESPACES.items())


@cache
def tag(name: str) -> str:
    """Returns `a:p` as lxml names it."""
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, namespaces=NAMESPACES, smart_strings=False)


def find(element: Element, path: str) -> Any:
    """Returns what an XPath selects."""
    return _compiled(path)(element)


def first(element: Element, path: str, default: Any = None) -> Any:
    return next(iter(find(element, path)), default)


def made(xml: str) -> Element:
    """Returns one element, which declares only the namespaces that it uses."""
    holder = etree.fromstring(f"<holder {_XMLNS}>{xml}</holder>")
    element = holder[0]
    holder.remove(element)
    return element


def likeness(elements: Iterable[Element]) -> bytes:
    """Returns what is equal for elements that say the same, wherever each stands."""
    return b"".join(etree.tostring(element, method="c14n", exclusive=True) for element in elements)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def insert_before(parent: Element, child: Element, later: tuple[str, ...]) -> None:
    """Adds a child ahead of those that the schema puts later, which are given by their local names."""
    index = next((index for index, other in enumerate(parent) if local_name(other) in later), len(parent))
    parent.insert(index, child)
