"""What lies behind Word's text: shading, cells, text boxes, shapes and the page."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from draftdeck.making.sources.office.colours import PictureColours, fill_of
from draftdeck.making.sources.office.package import OfficePart
from draftdeck.making.sources.office.word.colours import colour_of, shading_of
from draftdeck.making.sources.office.word.styles import WordStyles
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_on, name_of, outermost
from draftdeck.making.sources.unseen import CLEAR, UNKNOWN, WHITE, Paint, named_colour, over

_OLD_SHAPES = ("shape", "rect", "roundrect", "oval")
_BOXES = ("wsp", *_OLD_SHAPES)
_SHAPES = [f"{{*}}{name}" for name in ("pic", "chart", *_BOXES)]
_EDGE_BITS = {"firstRow": 0x20, "lastRow": 0x40, "firstCol": 0x80, "lastCol": 0x100}
_LINE = 12 * 12_700
_PAGE_LINES = 70
_MIDDLE = (0.2, 0.2, 0.8, 0.8)


class Grounds:
    """Word's files do not say where text falls on the page, so a floating shape may be behind any text near it."""

    def __init__(self, part: OfficePart, styles: WordStyles, pause: Callable[[], None]) -> None:
        self._part, self._styles, self._pause = part, styles, pause
        self._theme = styles.theme
        self._pictures = PictureColours()
        self._has_shapes = next(part.xml.iter("{*}wsp"), None) is not None
        self._known: dict[Element, Paint] = {}
        self._last: tuple[Element | None, Paint] = None, WHITE

    def behind(self, paragraph: Element) -> Paint:
        """Of a paragraph, without its own shading."""
        if self._last[0] is not paragraph:
            self._last = paragraph, self._behind(paragraph)
        return self._last[1]

    def _behind(self, paragraph: Element) -> Paint:
        self._pause()
        holders = [each for each in paragraph.iterancestors() if name_of(each) in ("tc", *_BOXES)]
        block = next(reversed([paragraph, *paragraph.iterancestors("{*}p", "{*}tbl")]))
        is_boxed = any(name_of(holder) != "tc" for holder in holders)
        ground = over(self._floating.get((block, is_boxed), CLEAR), self._page)
        for holder in reversed(holders):
            if holder not in self._known:
                self._known[holder] = self._cell(holder) if name_of(holder) == "tc" else self._fill(holder, self._part)
            ground = over(self._known[holder], ground)
        return ground

    def automatic_ink(self, piece: Element) -> Paint | None:
        """The style of a shape colours the text in it that has no colour of its own."""
        style = find(next(piece.iterancestors("{*}wsp"), None), "style/fontRef") if self._has_shapes else None
        return None if style is None or not len(style) else self._theme.colour(style)

    def is_off_page(self, drawing: Element) -> bool:
        """Whether it floats wholly beside the page, whichever margins its place is counted from."""
        for direction, extent, side in (("H", "cx", "w"), ("V", "cy", "h")):
            position = find(drawing, f"anchor/position{direction}")
            offset = re.fullmatch(
                r"-?\d{1,12}", "" if position is None else position.findtext("{*}posOffset", "").strip()
            )
            length = max((integer(size, side) for size in self._page_sizes), default=0) * 635
            if offset and length:
                end = int(offset[0]) + integer(find(drawing, "anchor/extent"), extent)
                is_from_margin = attribute(position, "relativeFrom") == "margin"
                before = 0 if attribute(position, "relativeFrom") == "page" else length / (4 if is_from_margin else 1)
                if int(offset[0]) >= length or end <= -before:
                    return True
        return False

    @cached_property
    def _page_sizes(self) -> list[Element]:
        return list({tuple(size.items()): size for size in self._part.xml.iter("{*}pgSz")}.values())[:20]

    @cached_property
    def _page(self) -> Paint:
        background, settings = find(self._part.xml, "background"), self._part.related("settings")
        paint = colour_of(background, "color", "themeColor", self._theme) or CLEAR
        if find(background, "background/fill") is not None:
            paint = UNKNOWN
        # Without this setting, only some programs show the page's colour.
        is_shown = settings is not None and is_on(settings.xml, "displayBackgroundShape")
        ground = over(paint if is_shown else paint | CLEAR, WHITE)
        return over(self._header_art("default") | self._header_art("even"), ground)

    def _header_art(self, kind: str) -> Paint:
        """What those headers put behind the greater part of the page."""
        links = {
            attribute(each, "id")
            for each in self._part.xml.iter("{*}headerReference")
            if attribute(each, "type") == kind
        }
        paint = CLEAR
        for header in filter(None, map(self._part.linked, links)):
            for anchor in header.xml.iter("{*}anchor"):
                if integer(find(anchor, "extent"), "cy") > _LINE * _PAGE_LINES / 3:
                    paint = paint.union(*(self._fill(shape, header) for shape in anchor.iter(*_SHAPES)))
        return paint

    @cached_property
    def _floating(self) -> dict[tuple[Element, bool], Paint]:
        """For each paragraph and table of the body: what may be behind its own text, and behind its text boxes."""
        found: dict[tuple[Element, bool], Paint] = defaultdict(lambda: CLEAR)
        for number, page in enumerate(self._pages()):
            if not number and (cover := self._header_art("first")) != CLEAR:
                found |= {(block, is_boxed): cover for block in page[:_PAGE_LINES] for is_boxed in (False, True)}
            for index, block in enumerate(page):
                for drawing in outermost(block, "drawing", "pict"):
                    self._pause()
                    paint = _any_of(self._fill(shape, self._part) for shape in drawing.iter(*_SHAPES))
                    before, after = _reach(drawing)
                    for near in page[max(0, index - before) : index + after + 1]:
                        for is_boxed in (True, False) if _is_behind_text(drawing) else (True,):
                            found[near, is_boxed] = _any_of([found[near, is_boxed], paint])
        return found

    def _pages(self) -> Iterator[list[Element]]:
        """The blocks between one break and the next. One that holds a break is on both sides."""
        page: list[Element] = []
        for block in outermost(self._part.xml, "p", "tbl"):
            self._pause()
            page.append(block)
            breaks = block.iter("{*}br", "{*}lastRenderedPageBreak", "{*}pageBreakBefore")
            if any(name_of(each) != "br" or attribute(each, "type") == "page" for each in breaks):
                yield page
                page = [block]
        yield page

    def _fill(self, shape: Element, part: OfficePart) -> Paint:
        if name_of(shape) == "chart" or find(shape, "imagedata") is not None:
            return UNKNOWN
        if name_of(shape) in _OLD_SHAPES:
            if shape.get("filled") in ("f", "false") or attribute(find(shape, "fill"), "on") in ("f", "false"):
                return CLEAR
            is_plain = not {"type", "opacity"} & {name for fill in find_all(shape, "fill") for name in fill.attrib}
            return (is_plain and named_colour(shape.get("fillcolor", "white").partition(" ")[0])) or UNKNOWN
        fill = fill_of(shape)
        if fill is not None and name_of(fill) == "blipFill":
            return UNKNOWN if part is self._part else self._pictures.within(fill, part, _MIDDLE)
        return self._theme.fill(fill)

    def _cell(self, cell: Element) -> Paint:
        own = shading_of(find(cell, "tcPr/shd"), self._theme)
        row, table = next(cell.iterancestors("{*}tr"), None), next(cell.iterancestors("{*}tbl"), None)
        if own != CLEAR or row is None or table is None:
            return own
        # The properties come first, and a search for them in a long table need not go further.
        properties = table[0] if name_of(table[0]) == "tblPr" else None
        shadings = [find(row, "tblPrEx/shd"), find(properties, "shd")]
        edges = {
            "firstRow": _is_outermost(row, is_first=True) or is_on(find(row, "trPr"), "tblHeader"),
            "lastRow": _is_outermost(row, is_first=False),
            "firstCol": _is_outermost(cell, is_first=True),
            "lastCol": _is_outermost(cell, is_first=False),
        }
        for style in self._styles.ancestry(attribute(find(properties, "tblStyle"))):
            shadings += [find(style, "tblPr/shd"), find(style, "tcPr/shd")]
            for part in find_all(style, "tblStylePr"):
                kind = attribute(part, "type")
                is_corner = kind.endswith("Cell")
                applies = edges[kind] and _is_switched_on(find(properties, "tblLook"), kind) if kind in edges else True
                if applies and (not is_corner or sum(edges.values()) > 1):
                    shadings.append(find(part, "tcPr/shd"))
        return CLEAR.union(*(shading_of(shading, self._theme) for shading in shadings))


def _any_of(paints: Iterable[Paint]) -> Paint:
    """Any of them, or none."""
    paint = CLEAR.union(*paints)
    return paint if len(paint) < 10 else UNKNOWN


def _reach(drawing: Element) -> tuple[int, int]:
    """How many blocks before and after its own a drawing may lie behind."""
    position = find(drawing, "anchor/positionV")
    if name_of(drawing) == "pict" or attribute(position, "relativeFrom") not in ("paragraph", "line", ""):
        return _PAGE_LINES, _PAGE_LINES
    offset = re.match(r"-?\d{1,12}", "" if position is None else position.findtext("{*}posOffset", ""))
    top = int(offset[0]) // _LINE if offset else 0
    bottom = top + integer(find(drawing, "*/extent"), "cy") // _LINE
    # A text box over a picture may be tied to a paragraph before it.
    return min(max(-top, 0) + 3, _PAGE_LINES), min(max(bottom, 0) + 1, _PAGE_LINES)


def _is_behind_text(drawing: Element) -> bool:
    is_old = any("z-index:-" in shape.get("style", "") for shape in drawing)
    return is_old or attribute(find(drawing, "anchor"), "behindDoc") in ("1", "true")


def _is_outermost(element: Element, *, is_first: bool) -> bool:
    return next(element.itersiblings(str(element.tag), preceding=is_first), None) is None


def _is_switched_on(look: Element | None, edge: str) -> bool:
    if stated := attribute(look, edge.replace("Col", "Column")):
        return stated in ("1", "true", "on")
    return not re.fullmatch("[0-9A-Fa-f]{4}", bits := attribute(look)) or bool(int(bits, 16) & _EDGE_BITS[edge])
