"""The blocks of a parsed page, as a browser shows them."""

import base64
import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.equations import linear
from draftdeck.making.sources.html.counters import Counters, integer
from draftdeck.making.sources.html.crops import crop_of
from draftdeck.making.sources.html.styles import HtmlElement, Styles, inherited, is_undisplayed
from draftdeck.making.sources.html.visibility import Visibility
from draftdeck.making.sources.prose import join_lines, starts_with_box, with_task_box
from draftdeck.making.sources.runs import TextRun, box, shown
from draftdeck.making.sources.tables.cells import COVERED, Spanning, cell_name, is_value, unmerge
from draftdeck.making.sources.typed_text import collect_text
from draftdeck.making.sources.unseen import LEFT_OUT
from draftdeck.messages import Notice

_UNREAD = re.compile("head|script|style|noscript|template|nav|svg|iframe|object|button|r[pt]|datalist")
_BLOCK = re.compile(
    "p|div|li|[duo]l|d[dt]|h[1-6r]|t[dhr]|table|caption|pre|blockquote|section|article|main|header|footer|aside"
    "|fig(?:ure|caption)|details|summary|address|center|form|fieldset"
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ul", "ol")
_LIST_POINTS = 30
_DRAWN = ("br", "input", "select", "math")
PLAIN = TextRun("")


class PageText:
    """Gathers inline text until a block ends it. With `keeps_lines`, a line end in the markup is one in the text."""

    def __init__(self, root: HtmlElement, collector: Collector, keeps_lines: bool) -> None:
        self._collector = collector
        self._styles = Styles(root, collector.pause)
        self._visibility = Visibility(root, self._styles.of)
        self._keeps_lines = keeps_lines
        self._runs: list[TextRun] = []
        self._is_bold = True
        self._is_item = False
        self._number = ""
        self._depth = 0
        self._points = 0.0
        self._counters = Counters()

    def around(self, element: HtmlElement) -> TextRun:
        """The format that an element inherits, for one that is read without its ancestors."""
        look = PLAIN
        for ancestor in reversed(list(element.iterancestors())):
            look = self._look(ancestor, look) or look
        return look

    def visit(self, element: HtmlElement, outer: TextRun = PLAIN, bold: bool = False) -> None:
        if (look := self._look(element, outer)) is None:
            return
        tag = str(element.tag)
        if is_block := _BLOCK.fullmatch(tag):
            self.flush()
        if tag in _DRAWN:
            self._add(_drawn(element, look), bold)
        elif tag == "img":
            self._image(element, look)
        elif tag == "pre":
            self._collector.literal(shown(self._content(element, look, None)))
        elif tag in _HEADINGS:
            self._collector.heading(shown(self._content(element, look, None)), int(tag[1]))
        elif tag == "table" and _holds_data(element):
            self._table(element, look)
        elif tag == "tr" and _is_lone(element):
            self._lone_row(element, look, bold)
        else:
            self._is_item |= tag == "li"
            self._depth += tag in _LISTS
            if (marker := self._counters.marker(element)) and tag == "li" and not starts_with_box(marker):
                self._number = marker
            elif marker:
                self._add(look._replace(text=f"{marker} "), bold)
            bold |= tag in ("b", "strong")
            self._add(self._run(element.text, look), bold)
            # Only the size of a key figure counts, since a page marks its headings.
            if element.text and is_value(element.text.strip()):
                self._points = self._visibility.points(element)
            for child in element:
                self.visit(child, look, bold)
                self._add(self._run(child.tail, look), bold)
            if is_block:
                self.flush()
            self._depth -= tag in _LISTS
            if tag == "li":
                self._is_item, self._number = False, ""

    def flush(self) -> None:
        if self._runs and (text := shown(self._runs)).strip():
            text = with_task_box(text) if self._is_item else text
            collect_text(
                text,
                self._collector,
                is_item=self._is_item,
                number=self._number,
                bold=self._is_bold,
                size=self._points,
                indent=self._depth * _LIST_POINTS,
            )
            self._is_item, self._number = False, ""
        self._runs, self._is_bold, self._points = [], True, 0

    def text(self, element: HtmlElement, outer: TextRun = PLAIN, later: list[HtmlElement] | None = None) -> str:
        """All the text of a heading or a cell. Its pictures and tables of data are added to `later`."""
        return shown(self._runs_in(element, outer, later))

    def _runs_in(self, element: HtmlElement, outer: TextRun, later: list[HtmlElement] | None) -> Iterator[TextRun]:
        if (look := self._look(element, outer)) is not None:
            yield from self._content(element, look, later)

    def _content(self, element: HtmlElement, look: TextRun, later: list[HtmlElement] | None) -> Iterator[TextRun]:
        tag = str(element.tag)
        if tag in _DRAWN:
            yield _drawn(element, look)
        elif later is not None and (tag == "img" or (tag == "table" and _holds_data(element))):
            later += [] if look.struck or look.hidden else [element]
        else:
            edge = [TextRun("\n")] if _BLOCK.fullmatch(tag) else []
            yield from edge
            if marker := self._counters.marker(element) or (_bullet(element) if tag == "li" else ""):
                yield look._replace(text=f"{marker} ", font="")
            yield self._run(element.text, look)
            for child in element:
                yield from self._runs_in(child, look, later)
                yield self._run(child.tail, look)
            yield from edge

    def _look(self, element: HtmlElement, outer: TextRun) -> TextRun | None:
        """The format of the element's text, or None if it is not read. Ask once for each, since it is counted."""
        self._collector.pause()
        style = self._styles.of(element)
        if _is_unread(element) or is_undisplayed(style):
            return None
        if element.tag == "ol":
            items = [item for item in element.iterchildren("li") if not is_undisplayed(self._styles.of(item))]
            self._counters.count_items(element, style, items)
        if style:
            self._counters.follow_style(element, style)
        look, is_unseen = inherited(outer, style), self._visibility.hides(element, style)
        return look if is_unseen is None else look._replace(unseen=is_unseen)

    def _add(self, run: TextRun, bold: bool) -> None:
        if run.text:
            self._runs.append(run)
            self._is_bold &= bold or run.struck or run.unseen or run.text.isspace()

    def _run(self, text: str | None, look: TextRun) -> TextRun:
        if not text:
            return PLAIN
        if look.unseen and not text.isspace():
            self._collector.warn(LEFT_OUT)
        if not self._keeps_lines:
            inner = re.sub("[ \t]{2,}|\t", " ", join_lines(text.split("\n")))
            text = (" " if text[0].isspace() else "") + inner + (" " if inner and text[-1].isspace() else "")
        return TextRun(text, *look[1:])

    def _lone_row(self, row: HtmlElement, look: TextRun, bold: bool) -> None:
        """A header that stays in view while its rows scroll is a table of its own."""
        names = [self.text(cell, look) for cell in row if not is_undisplayed(self._styles.of(cell))]
        with self._collector.lone_row(names):
            for name in names:
                self._collector.text(name, bold=bold)

    def _table(self, table: HtmlElement, look: TextRun, caption: str = "") -> None:
        rows = list(self._rows(table, look))
        feet = table.findall("tfoot")
        rows.sort(key=lambda pair: pair[0].getparent() in feet)
        later: list[tuple[HtmlElement, int, int]] = []
        cells = (self._cells(row, row_look, index, later) for index, (row, row_look) in enumerate(rows))
        grid = unmerge(cells, self._collector.check_cells)
        hidden = self._hidden_columns(table)
        caption = "".join(self.text(own, look) for own in table.iterfind("caption")) or caption
        has_header = bool(rows) and rows[0][0].find("td") is None
        seen = [_without(hidden, row) for row in grid] if hidden else grid
        self._collector.table(seen, caption, header_rows=len(table.findall("thead/tr")) or has_header)
        for element, row, column in later:
            if column in hidden:
                continue
            if element.tag == "img":
                self._image(element, look)
            else:
                self._table(element, self._look(element, look) or look, cell_name(grid, row, column))

    def _hidden_columns(self, table: HtmlElement) -> set[int]:
        """Excel marks a hidden column only on its `col`, and leaves the cells as they are."""
        hidden, start = set[int](), 0
        for column in [*table.iterfind("col"), *table.iterfind("colgroup/col")][:1000]:
            style, end = self._styles.of(column), start + max(1, min(integer(column, "span", 1), 1000))
            if is_undisplayed(style) or style.get("visibility") == "collapse":
                hidden.update(range(start, end))
            start = end
        # Where the cells are hidden too, they have gone already.
        is_done = hidden and any(is_undisplayed(self._styles.of(cell)) for cell in islice(table.iter("td"), 2000))
        return set() if is_done else hidden

    def _rows(self, parent: HtmlElement, outer: TextRun) -> Iterator[tuple[HtmlElement, TextRun]]:
        for child in parent:
            if child.tag not in ("table", "caption") and (look := self._look(child, outer)) is not None:
                yield from [(child, look)] if child.tag == "tr" else self._rows(child, look)

    def _cells(
        self, row: HtmlElement, look: TextRun, index: int, later: list[tuple[HtmlElement, int, int]]
    ) -> Iterator[Spanning]:
        column = 0
        for cell in row.iterchildren("td", "th"):
            if not is_undisplayed(self._styles.of(cell)):
                attached: list[HtmlElement] = []
                columns, rows = (max(1, min(integer(cell, name, 1), 1000)) for name in ("colspan", "rowspan"))
                yield Spanning(with_task_box(self.text(cell, look, attached).strip()), columns, rows)
                later += [(element, index, column) for element in attached]
                column += columns

    def _image(self, image: HtmlElement, look: TextRun) -> None:
        kind, _, payload = image.get("src", "").partition(";base64,")
        if look.struck or look.hidden:
            return
        if kind.startswith("data:") and payload:
            self.flush()
            try:
                data = base64.b64decode(unquote(payload) + "==")
            except ValueError:
                data = b""
            self._collector.picture(data, image.get("alt", ""), crop_of(image))
        elif kind:
            self._collector.warn(Notice("linked pictures were left out. To keep them, save it as .docx or .pdf."))


def _drawn(element: HtmlElement, look: TextRun) -> TextRun:
    """What a line break, a form's control or an equation shows. A control's prompt is not its content."""
    kind = element.get("type", "text").lower()
    if element.tag == "math":
        text = linear(element)
    elif element.tag == "select":
        text = " ".join(
            option.text or "" for option in element.iterfind(".//option[@selected]") if option.get("value") != ""
        )
    elif element.tag == "input" and kind in ("checkbox", "radio"):
        text = f" {box('checked' in element.attrib)} "
    elif element.tag == "input":
        text = f" {element.get('value', '')} " if kind in ("text", "number", "date") else ""
    else:
        text = "\n"
    return look._replace(text=text, font="", is_formula=True)


def _without(hidden: set[int], row: list[str]) -> list[str]:
    """A merged cell that starts in a hidden column still shows in the next."""
    seen, unshown = [], None
    for column, cell in enumerate(row):
        cell = unshown if cell is COVERED and unshown is not None else cell
        unshown = cell if column in hidden else None
        if column not in hidden:
            seen.append(cell)
    return seen


def _bullet(item: HtmlElement) -> str:
    holder = next(item.iterancestors("li", "td", "th"), None)
    return "◦" if holder is not None and holder.tag == "li" else "•"


def _is_unread(element: HtmlElement) -> bool:
    if element.tag == "footer" or element.get("role") in ("navigation", "contentinfo"):
        return next(element.iterancestors("article", "blockquote", "figure"), None) is None
    if element.tag == "dialog":
        return "open" not in element.attrib
    # A raised link is the mark of a footnote.
    return bool(_UNREAD.fullmatch(str(element.tag))) or (element.tag == "sup" and element.find("a") is not None)


def _is_lone(row: HtmlElement) -> bool:
    """Whether it is a row of plain cells with no other beside it."""
    is_alone = row.getprevious() is None and row.getnext() is None and len(row) > 1
    return is_alone and next(row.iterdescendants("table", "img", "li", "p", *_HEADINGS), None) is None


def _holds_data(table: HtmlElement) -> bool:
    """Old pages and mails use tables to lay out whole sections."""
    if table.get("role") == "presentation" or next(table.iterdescendants("h1", "h2"), None) is not None:
        return False
    rows = table.xpath("tr | *[not(self::table)]/tr")
    if len(rows) < 2 or all(len(row) < 2 for row in rows):
        return False
    return table.find(".//table") is None or (len(rows[0]) > 1 and rows[0].find(".//table") is None)
