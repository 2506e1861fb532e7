"""A slide's visible shapes, with the text and the place that they take from its layout and master."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.shape_text import ListStyles, ShapeParagraph, lines_of
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_set, name_of, outermost

_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
TITLES = ("title", "ctrTitle")


class ShapeBounds(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def overlaps(self, other: "ShapeBounds") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )


@dataclass(eq=False)
class SourceShape:
    element: Element
    role: str
    """A placeholder's type; empty for any other shape."""
    box: ShapeBounds | None
    lines: list[ShapeParagraph]
    members: list["SourceShape"] = field(default_factory=list)
    """Of a group, in its own coordinates."""

    @property
    def kind(self) -> str:
        return name_of(self.element)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


class SourceLayout:
    """What the slides of one layout inherit."""

    def __init__(self, part: OfficePart | None) -> None:
        master = part and part.related("slideMaster")
        self._own = _placeholders(part)
        self._masters = {_master_role(_role(shape)): shape for shape in _placeholders(master)}
        self._text_styles = find(master.xml if master else None, "txStyles")
        self._ancestry: dict[tuple[str, str], tuple[ShapeBounds | None, ListStyles]] = {}

    def shapes(self, container: Element, pause: Callable[[], None]) -> Iterator[SourceShape]:
        for element in outermost(container, "sp", "pic", "graphicFrame", "grpSp"):
            pause()
            role = _role(element)
            if is_set(find(element, "*/cNvPr"), "hidden") or role in _FURNITURE:
                continue
            box, styles = self._inherited(role, attribute(find(element, "*/nvPr/ph"), "idx")) if role else (None, None)
            members = list(self.shapes(element, pause)) if name_of(element) == "grpSp" else []
            yield SourceShape(
                element, role, _box(element) or box, list(lines_of(find(element, "txBody"), styles)), members
            )

    def _inherited(self, role: str, index: str) -> tuple[ShapeBounds | None, ListStyles]:
        if (role, index) not in self._ancestry:
            same_index = [shape for shape in self._own if attribute(find(shape, "*/nvPr/ph"), "idx") == index]
            same_role = [shape for shape in self._own if _role(shape) == role]
            master = self._masters.get(_master_role(role))
            ancestors = [*(same_index or same_role)[:1], *([] if master is None else [master])]
            styles = [style for shape in ancestors for style in find_all(shape, "txBody/lstStyle") if len(style)]
            styles += find_all(self._text_styles, f"{_master_role(role)}Style")
            self._ancestry[role, index] = next(filter(None, map(_box, ancestors)), None), ListStyles(styles)
        return self._ancestry[role, index]


def _placeholders(part: OfficePart | None) -> list[Element]:
    return [shape for shape in outermost(part.xml, "sp") if _role(shape) not in ("", *_FURNITURE)] if part else []


def _role(shape: Element) -> str:
    placeholder = find(shape, "*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _master_role(role: str) -> str:
    return "title" if role in TITLES else "body"


def _box(shape: Element) -> ShapeBounds | None:
    frame = find(shape, "xfrm") if name_of(shape) == "graphicFrame" else find(shape, "*/xfrm")
    offset, extent = find(frame, "off"), find(frame, "ext")
    if offset is None:
        return None
    left, top = integer(offset, "x"), integer(offset, "y")
    return ShapeBounds(left, top, left + max(0, integer(extent, "cx")), top + max(0, integer(extent, "cy")))
