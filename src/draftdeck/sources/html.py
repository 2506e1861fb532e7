"""Web pages, without their menus and scripts. Nothing that a page refers to is fetched."""

import base64
import re
from contextlib import suppress
from urllib.parse import unquote

from lxml import etree

from draftdeck import limits
from draftdeck.sources.collector import Collector
from draftdeck.sources.prose import join_lines
from draftdeck.sources.tables.cells import RAISED, Spanning, unmerge
from draftdeck.sources.typed_text import collect_text
from draftdeck.text import clean, decode

type _Element = etree._Element

_UNREAD = re.compile("head|script|style|noscript|template|nav|svg|iframe|object|button|select|r[pt]|del|s|strike")
_BLOCK = re.compile(
    "p|div|li|[duo]l|d[dt]|h[1-6r]|t[dhr]|table|caption|pre|blockquote|section|article|main|header|footer|aside"
    "|fig(?:ure|caption)|details|summary|address|center|form|fieldset"
)
_ATTRIBUTE = r"""[\s/]*+[^\s>/][^\s>/=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?"""
_TAG = re.compile(rf"<[A-Za-z][^\s>/]*+(?:{_ATTRIBUTE}){{0,{limits.MAX_TAG_ATTRIBUTES}}}(?P<excess>{_ATTRIBUTE})?")
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_CHARSET = re.compile(rb"""<meta[^<>]{0,200}charset=["']?((?:windows-|iso-8859-|koi8|gb|big5|euc-kr)[\w-]*)""", re.I)


def read(data: bytes, collector: Collector) -> None:
    # Pages often keep their declared encoding after being saved in another, so it counts only where detection is weak.
    if (declared := _CHARSET.search(data[:2048])) and data.decode("utf-8", "ignore").encode() != data:
        with suppress(UnicodeError, LookupError):
            data = data.decode(declared[1].decode().lower().replace("iso-8859-1", "cp1252")).encode()
    collect_html(clean(decode(data, collector.name, collector.keep_warning)), collector)


def collect_html(markup: str, collector: Collector, *, keeps_lines: bool = False) -> None:
    """Adds a page's content. With `keeps_lines`, a line end in the markup is one in the text."""
    nodes = markup.count("<") - markup.count("</") + markup.count("=")
    limits.check_count(nodes, limits.MAX_ELEMENTS, "elements and attributes", collector.name)
    # The parser's time grows with the square of one tag's attributes, and it cannot be interrupted.
    for tag in _TAG.finditer(markup):
        collector.tick()
        if tag["excess"]:
            raise limits.too_many(limits.MAX_TAG_ATTRIBUTES, "attributes in one tag", collector.name)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows the end of the body, and the parser would drop it.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", markup).encode() or b" ", parser)
    if root is None:
        return
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        collector.tick()
        depth += 1 if event == "start" else -1
        limits.check_count(depth, limits.MAX_NESTING, "levels of nesting", collector.name)
    collector.fallback_title = root.findtext("head/title") or ""
    main = root.find(".//main")
    if main is not None and root.find(".//h1") is not None and main.find(".//h1") is None:
        collector.heading("".join(root.xpath("(//h1)[1]//text()")), 0)
    page = _Page(collector, keeps_lines)
    page.visit(root if main is None else main)
    page.flush()


class _Page:
    """Gathers inline text until a block ends it."""

    def __init__(self, collector: Collector, keeps_lines: bool) -> None:
        self._collector = collector
        self._keeps_lines = keeps_lines
        self._pieces: list[tuple[str, bool]] = []
        self._is_item = False

    def visit(self, element: _Element, bold: bool = False) -> None:
        self._collector.tick()
        tag = str(element.tag)
        if _is_unread(element):
            return
        if is_block := _BLOCK.fullmatch(tag):
            self.flush()
        if tag in ("br", "sup"):
            self._pieces.append((self._text(element), bold))
        elif tag == "img":
            self._image(element)
        elif tag == "pre":
            self._collector.literal("".join(element.itertext()))
        elif re.fullmatch("h[1-6]", tag):
            self._collector.heading(self._text(element), int(tag[1]))
        elif tag == "table" and _holds_data(element):
            self._table(element)
        else:
            self._is_item |= tag == "li"
            bold |= tag in ("b", "strong")
            self._pieces.append((self._spaced(element.text), bold))
            for child in element:
                self.visit(child, bold)
                self._pieces.append((self._spaced(child.tail), bold))
            if is_block:
                self.flush()
            self._is_item &= tag != "li"

    def flush(self) -> None:
        if weights := [bold for text, bold in self._pieces if text.strip()]:
            text = "".join(text for text, _ in self._pieces)
            if self._is_item:
                text = re.sub(r"^\s*\[[ xX]\] ", "", text)
            collect_text(text, self._collector, is_item=self._is_item, bold=all(weights))
            self._is_item = False
        self._pieces = []

    def _spaced(self, text: str | None) -> str:
        if not text or self._keeps_lines:
            return text or ""
        inner = join_lines(text.split("\n"))
        return " " * text[0].isspace() + re.sub("[ \t]+", " ", inner) + " " * text[-1].isspace()

    def _text(self, element: _Element) -> str:
        """All the text of a heading or a cell."""
        self._collector.tick()
        if _is_unread(element):
            return ""
        text = self._spaced(element.text) + "".join(self._text(child) + self._spaced(child.tail) for child in element)
        if element.tag == "sup":
            return "" if element.find("a") is not None else text.translate(RAISED)
        return f"\n{text}" if element.tag == "br" else f" {text} " if _BLOCK.fullmatch(str(element.tag)) else text

    def _table(self, table: _Element) -> None:
        rows = [row for row in table.iter("tr") if not _is_unread(row)]
        rows.sort(key=lambda row: next(row.iterancestors("tfoot"), None) is not None)
        cells = (
            (
                Spanning(self._text(cell), _span(cell, "colspan"), _span(cell, "rowspan"))
                for cell in row.iter("td", "th")
            )
            for row in rows
        )
        caption = "".join(self._text(caption) for caption in table.iterfind("caption"))
        has_header = bool(rows) and rows[0].find("td") is None
        self._collector.table(unmerge(cells, self._collector.check_cells), caption, has_header=has_header)
        for image in table.iter("img"):
            self._image(image)

    def _image(self, image: _Element) -> None:
        kind, _, payload = image.get("src", "").partition(";base64,")
        if kind.startswith("data:") and payload:
            self.flush()
            try:
                data = base64.b64decode(unquote(payload) + "==")
            except ValueError:
                data = b""
            self._collector.picture(data, image.get("alt", ""))
        elif kind:
            self._collector.warn("linked pictures were left out. To keep them, save it as .docx or .pdf.")


def _is_unread(element: _Element) -> bool:
    if element.tag == "footer" or element.get("role") in ("navigation", "contentinfo"):
        return next(element.iterancestors("article", "blockquote", "figure"), None) is None
    return bool(
        _UNREAD.fullmatch(str(element.tag)) or "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
    )


def _holds_data(table: _Element) -> bool:
    """Old pages and mails use tables to lay out whole sections."""
    is_layout = (
        table.get("role") == "presentation" or next(table.iterdescendants("table", "h1", "h2"), None) is not None
    )
    return not is_layout and bool(table.xpath("count(.//tr) > 1 and boolean(.//tr/*[2])"))


def _span(cell: _Element, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,4})", cell.get(name, ""))
    return max(1, min(int(digits[1]), 1000)) if digits else 1
