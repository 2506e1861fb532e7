"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from draftdeck.sources.collector import Collector
from draftdeck.sources.office.drawing import collect_embedded
from draftdeck.sources.office.package import Part
from draftdeck.sources.office.xml import Element, attribute, find, find_all, integer, name_of, outermost
from draftdeck.sources.prose import ends_sentence
from draftdeck.sources.tables.cells import RAISED, Grid, repeated_below

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BODY_LEVEL = 10
_MOST_COLUMNS = 63


@dataclass(frozen=True)
class _Look:
    """What a style or a paragraph says of its text. The level is that of a heading, or `_BODY_LEVEL`."""

    level: int = _BODY_LEVEL
    is_item: bool = False
    is_contents: bool = False
    size: float = 10
    bold: bool = False

    def changed_by(self, paragraph: Element | None, run: Element | None) -> "_Look":
        look = self
        if (outline := find(paragraph, "outlineLvl")) is not None:
            look = replace(look, level=min(max(integer(outline), 0) + 1, _BODY_LEVEL))
        if (numbering := find(paragraph, "numPr/numId")) is not None:
            look = replace(look, is_item=integer(numbering) != 0)
        if (size := find(run, "sz")) is not None:
            look = replace(look, size=integer(size) / 2)
        return look if find(run, "b") is None else replace(look, bold=_is_on(run, "b"))


def read_text_document(part: Part, collector: Collector) -> None:
    _Document(part, collector).blocks(part.xml)


class _Document:
    def __init__(self, part: Part, collector: Collector) -> None:
        self._part = part
        self._collector = collector
        styles = part.related("styles")
        root = styles.xml if styles else None
        self._styles = {attribute(style, "styleId"): style for style in find_all(root, "style")}
        self._plain = _Look().changed_by(None, find(root, "docDefaults/rPrDefault/rPr"))
        self._looks: dict[str, _Look] = {}
        defaults = (key for key, style in self._styles.items() if attribute(style, "default") in ("1", "true"))
        self._default = next((key for key in defaults if attribute(self._styles[key], "type") == "paragraph"), "")
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            if (notes := part.related(f"{kind}s"))
            for note in notes.xml
        }

    def blocks(self, container: Element) -> None:
        for block in outermost(container, "p", "tbl", "altChunk"):
            self._collector.tick()
            if name_of(block) == "p":
                self._paragraph(block)
            elif name_of(block) == "tbl":
                self._table(block)
            else:
                self._collector.warn("content imported from another format was left out. Save it again in Word.")

    def _paragraph(self, paragraph: Element) -> None:
        properties = find(paragraph, "pPr")
        look = self._look(attribute(find(properties, "pStyle")) or self._default).changed_by(properties, None)
        runs = [(run, _run_text(run)) for run in outermost(paragraph, "r")]
        text = "".join(text for _, text in runs)
        if look.is_contents:
            return
        if look.level < _BODY_LEVEL and len(text) < 200:
            self._collector.heading(text, look.level)
        elif looks := [look.changed_by(None, find(run, "rPr")) for run, text in runs if text.strip()]:
            size, bold = min(each.size for each in looks), all(each.bold for each in looks)
            self._collector.text(text, is_item=look.is_item, size=size, bold=bold)
        self._attachments(paragraph)

    def _attachments(self, element: Element) -> None:
        for attached in outermost(element, "drawing", "pict", "object", "footnoteReference", "endnoteReference"):
            if (note := self._notes.pop((name_of(attached), attribute(attached, "id")), None)) is not None:
                self._collector.literal(_text(note))
            collect_embedded(attached, self._part, self._collector)
            for box in outermost(attached, "txbxContent"):
                self.blocks(box)

    def _table(self, table: Element) -> None:
        rows = [row for row in outermost(table, "tr") if find(row, "trPr/del") is None]
        cells = [list(outermost(row, "tc")) for row in rows]
        if len(rows) < 2 or all(len(row) < 2 for row in cells) or self._is_layout(table):
            for cell in chain.from_iterable(cells):
                self.blocks(cell)
            return
        grid: Grid = []
        for row, its_cells in zip(rows, cells, strict=True):
            self._collector.check_cells(len(grid) * len(grid[0]) if grid else 0)
            grid.append(_row(row, its_cells, grid[-1] if grid else []))
        self._collector.table(grid, has_header=_is_on(find(rows[0], "trPr"), "tblHeader"))
        self._attachments(table)

    def _is_layout(self, table: Element) -> bool:
        """Forms put whole sections, with their own headings and tables, into the cells of a frame."""
        styles = {attribute(style) for style in find_all(table, ".//pStyle")}
        has_headings = any(self._look(style).level < 3 for style in styles)
        return find(table, ".//tbl") is not None or (has_headings and any(map(_is_prose, find_all(table, ".//p"))))

    def _look(self, style_id: str) -> _Look:
        if style_id not in self._looks:
            look = self._plain
            for style in reversed(list(self._ancestry(style_id))):
                # Word stores the English names of its own styles in every language.
                name = attribute(find(style, "name")).lower()
                heading = re.fullmatch(r"(?:heading|見出し) ?([1-9])", name)
                look = look.changed_by(find(style, "pPr"), find(style, "rPr"))
                level = (
                    int(heading[1])
                    if heading
                    else {"title": 0, "表題": 0, "subtitle": _BODY_LEVEL}.get(name, look.level)
                )
                is_contents = bool(re.fullmatch(r"(?:toc|contents) (?:\d|heading)|table of figures", name))
                look = replace(look, level=level, is_contents=is_contents)
            self._looks[style_id] = look
        return self._looks[style_id]

    def _ancestry(self, style_id: str) -> Iterator[Element]:
        # Bounded, since styles can be based on each other in a ring.
        for _ in range(20):
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = attribute(find(style, "basedOn"))


def _row(row: Element, cells: list[Element], above: list[str]) -> list[str]:
    texts = [""] * min(integer(find(row, "trPr/gridBefore")), _MOST_COLUMNS)
    for cell in cells:
        column, merge = len(texts), find(cell, "tcPr/vMerge")
        continues = merge is not None and attribute(merge) != "restart" and column < len(above)
        texts.append(repeated_below(above[column], column) if continues else _text(cell))
        texts += [""] * (min(integer(find(cell, "tcPr/gridSpan")), _MOST_COLUMNS) - 1)
    return texts


def _text(container: Element) -> str:
    return "\n".join("".join(map(_run_text, outermost(paragraph, "r"))) for paragraph in outermost(container, "p"))


def _is_prose(paragraph: Element) -> bool:
    return ends_sentence("".join(map(_run_text, outermost(paragraph, "r"))))


def _run_text(run: Element) -> str:
    properties = find(run, "rPr")
    if properties is not None and any(_is_on(properties, unread) for unread in ("vanish", "strike", "dstrike")):
        return ""
    pieces: list[str] = []
    for child in run:
        name = name_of(child)
        if name == "ruby":
            pieces += map(_run_text, find_all(child, "rubyBase/r"))
        else:
            pieces.append(child.text or "" if name == "t" else _CHARACTERS.get(name, ""))
    text = "".join(pieces)
    return text.translate(RAISED) if attribute(find(properties, "vertAlign")) == "superscript" else text


def _is_on(properties: Element | None, name: str) -> bool:
    switch = find(properties, name)
    return switch is not None and attribute(switch) not in ("0", "false", "off")
