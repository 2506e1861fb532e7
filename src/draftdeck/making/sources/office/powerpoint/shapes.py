"""A slide's shapes, with the text, the fill and the place that they take from its layout and master."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from draftdeck.making.sources.office.colours import Theme, fill_in, fill_of
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.powerpoint.geometry import (
    POINT,
    Frame,
    ShapeBounds,
    Transform,
    frame_of,
    within_group,
)
from draftdeck.making.sources.office.shape_text import ListStyles, ShapeParagraph, lines_of
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_set, name_of, outermost

_FURNITURE = ("sldNum", "dt", "ftr", "hdr", "sldImg")
TITLES = ("title", "ctrTitle")


@dataclass(eq=False)
class SourceShape:
    element: Element
    role: str
    """A placeholder's type; empty for any other shape."""
    box: ShapeBounds | None
    lines: list[ShapeParagraph]
    members: list["SourceShape"] = field(default_factory=list)
    """Of a group."""
    frame: Frame | None = None
    fill: Element | None = None
    text_layout: dict[str, str] = field(default_factory=dict)
    """The settings of its `bodyPr`."""
    cells: list[list[str]] = field(default_factory=list)
    """Of a table."""
    is_schedule: bool = False
    """Its cells were read from a drawing."""

    @property
    def kind(self) -> str:
        return name_of(self.element)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def shape_id(self) -> str:
        return attribute(find(self.element, "*/cNvPr"), "id")

    @property
    def outline(self) -> str:
        """The name of its geometry, such as `roundRect`; empty for a freeform."""
        if find(self.element, "spPr/custGeom") is not None:
            return ""
        return attribute(find(self.element, "spPr/prstGeom"), "prst") or "rect"

    @property
    def line_points(self) -> float:
        return integer(find(self.element, "spPr/ln"), "w") / POINT

    @cached_property
    def is_boxed(self) -> bool:
        """Whether a fill or a line shows its outline, which a plain text box has not."""
        has_fill = self.fill is not None and name_of(self.fill) != "noFill" and self.fill.get("idx") != "0"
        stroke = fill_in(find(self.element, "spPr/ln"))
        is_styled = integer(find(self.element, "style/lnRef"), "idx") > 0
        return has_fill or (is_styled if stroke is None else name_of(stroke) != "noFill")


class _Inherited(NamedTuple):
    ancestors: list[Element]
    styles: ListStyles


class SourceLayout:
    """What the slides of one layout inherit."""

    def __init__(self, part: OfficePart | None, plain_text: Element | None = None) -> None:
        """`plain_text` is the deck's style for text outside placeholders."""
        self._plain = _Inherited([], ListStyles([] if plain_text is None else [plain_text]))
        self.part = part
        self.master = part and part.related("slideMaster")
        self._theme = self.master and self.master.related("theme")
        self._themes: dict[tuple[tuple[str, str], ...], Theme] = {}
        self._own = _placeholders(part)
        self._masters = {_master_role(_role(shape)): shape for shape in _placeholders(self.master)}
        self._text_styles = find(self.master.xml if self.master else None, "txStyles")
        self._ancestry: dict[tuple[str, str], _Inherited] = {}

    def theme_of(self, slide: OfficePart) -> Theme:
        """With the roles that the slide, or else its layout or master, gives the colours."""
        if own := slide.related("themeOverride"):
            return Theme(own)
        maps = [
            each for part in (slide, self.part) if part for each in find_all(part.xml, "clrMapOvr/overrideClrMapping")
        ]
        maps += find_all(self.master.xml if self.master else None, "clrMap")
        roles = tuple(maps[0].items()) if maps else ()
        if roles not in self._themes:
            self._themes[roles] = Theme(self._theme, dict(roles))
        return self._themes[roles]

    def shapes(
        self, container: Element, theme: Theme, pause: Callable[[], None], to_slide: Transform = complex
    ) -> Iterator[SourceShape]:
        """In the order of painting, without those that are switched off."""
        for element in outermost(container, "sp", "pic", "graphicFrame", "grpSp", "cxnSp"):
            pause()
            role = _role(element)
            if is_set(find(element, "*/cNvPr"), "hidden") or role in _FURNITURE:
                continue
            ancestors, styles = self._inherited(role, attribute(find(element, "*/nvPr/ph"), "idx") if role else "")
            lineage = [element, *ancestors]
            placement = _first(map(_placement, lineage))
            frame = None if placement is None else frame_of(placement, to_slide)
            lines = list(lines_of(find(element, "txBody"), styles, theme))
            shape = SourceShape(element, role, frame and frame.box, lines, frame=frame, fill=_fill(lineage))
            for body in (body for each in reversed(lineage) if lines for body in find_all(each, "txBody/bodyPr")):
                shape.text_layout |= dict(body.items())
            if shape.kind == "grpSp":
                shape.members = list(self.shapes(element, theme, pause, within_group(placement, frame, to_slide)))
            yield shape

    def _inherited(self, role: str, index: str) -> _Inherited:
        if not role:
            return self._plain
        if (role, index) not in self._ancestry:
            same_index = [shape for shape in self._own if attribute(find(shape, "*/nvPr/ph"), "idx") == index]
            same_role = [shape for shape in self._own if _role(shape) == role]
            master = self._masters.get(_master_role(role))
            same_both = [shape for shape in same_index if shape in same_role]
            ancestors = [*(same_both or same_index or same_role)[:1], *([] if master is None else [master])]
            styles = [style for shape in ancestors for style in _styles_of(shape)]
            styles += find_all(self._text_styles, f"{_master_role(role)}Style")
            self._ancestry[role, index] = _Inherited(ancestors, ListStyles(styles))
        return self._ancestry[role, index]


def leaves(shapes: Iterable[SourceShape]) -> Iterator[SourceShape]:
    """With the members of each group in its place."""
    for shape in shapes:
        yield from leaves(shape.members) if shape.kind == "grpSp" else [shape]


def without(shapes: list[SourceShape], gone: set[SourceShape]) -> list[SourceShape]:
    """Also takes them out of their groups."""
    for shape in shapes:
        shape.members = without(shape.members, gone)
    return [shape for shape in shapes if shape not in gone and (shape.members or shape.kind != "grpSp")]


def _styles_of(shape: Element) -> list[Element]:
    return [style for path in ("txBody/lstStyle", "style/fontRef") for style in find_all(shape, path) if len(style)]


def _placeholders(part: OfficePart | None) -> list[Element]:
    return [shape for shape in outermost(part.xml, "sp") if _role(shape) not in ("", *_FURNITURE)] if part else []


def _role(shape: Element) -> str:
    placeholder = find(shape, "*/nvPr/ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _master_role(role: str) -> str:
    return "title" if role in TITLES else "body"


def _placement(shape: Element) -> Element | None:
    placement = find(shape, "xfrm") if name_of(shape) == "graphicFrame" else find(shape, "*/xfrm")
    return None if find(placement, "off") is None else placement


def _fill(lineage: list[Element]) -> Element | None:
    fill = _first(map(fill_of, lineage))
    if fill is None or name_of(fill) != "grpFill":
        return fill
    fills = (fill_in(find(group, "grpSpPr")) for group in lineage[0].iterancestors())
    return _first(each for each in fills if each is not None and name_of(each) != "grpFill")


def _first(elements: Iterable[Element | None]) -> Element | None:
    return next((element for element in elements if element is not None), None)
