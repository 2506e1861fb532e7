"""A body as lines, each with how often it is quoted, so that plain and HTML mail are cut into messages alike."""

import base64
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.html import parsed_page
from draftdeck.making.sources.html.page import PLAIN, PageText
from draftdeck.making.sources.html.styles import HtmlElement
from draftdeck.making.sources.mail.letter import Body, Line
from draftdeck.making.sources.prose import ends_sentence
from draftdeck.making.sources.runs import TextRun, shown
from draftdeck.text import clean

_QUOTES = re.compile(r" ?(?:[>＞] ?)++")
_COMPARISON = re.compile(r"[>＞] ?[=\d$¥€£]")
_CITES = re.compile(r"cite|quote|border-left|border:none none none solid", re.IGNORECASE)


def lines_of(body: Body, pictures: dict[str, bytes], collector: Collector) -> list[Line]:
    """`pictures` are those that an HTML body may show, by their ids."""
    collector.check_lines(body.text)
    if not body.is_html:
        return list(_unquoted([Line(text) for text in clean(body.text).split("\n")], collector))
    if (root := parsed_page(clean(body.text), collector)) is None:
        return []
    page = _MailText(root, collector, pictures)
    page.visit(root)
    page.flush()
    return list(_unquoted(page.lines, collector))


def _unquoted(lines: list[Line], collector: Collector) -> Iterator[Line]:
    marks = [None if line.draw else _QUOTES.match(line.text) for line in lines]
    # `> 50 units` is a comparison, unless other lines are quoted too.
    has_quotes = any(mark and not _COMPARISON.match(mark.string.lstrip()) for mark in marks)
    for index, (line, mark) in enumerate(zip(lines, marks, strict=True)):
        collector.pause()
        if mark and _COMPARISON.match(line.text.lstrip()):
            is_introduced = any(
                re.search(r"(?:wrote|>|メール|ました)[:：]$", one.text) for one in lines[max(0, index - 2) : index]
            )
            is_among_quotes = has_quotes and any([*marks[max(0, index - 1) : index], *marks[index + 1 : index + 2]])
            mark = mark if is_introduced or is_among_quotes else None
        if mark:
            yield Line(line.text[mark.end() :], line.depth + len(mark[0].replace(" ", "")))
        else:
            yield line


class _MailText(PageText):
    """Keeps the text as lines, and leaves tables and pictures to be drawn once their message is known."""

    def __init__(self, root: HtmlElement, collector: Collector, pictures: dict[str, bytes]) -> None:
        super().__init__(root, collector, keeps_lines=False)
        self.lines: list[Line] = []
        self._quotes = 0
        self._pictures = pictures
        self._page = PageText(root, collector, keeps_lines=False)

    def visit(self, element: HtmlElement, outer: TextRun = PLAIN, bold: bool = False) -> None:
        tag = str(element.tag)
        if tag == "blockquote" and _CITES.search(
            " ".join(element.get(name, "") for name in ("type", "class", "style"))
        ):
            self.flush()
            self._quotes += 1
            super().visit(element, outer, bold)
            self._quotes -= 1
        elif tag == "pre" or re.fullmatch("h[1-6]", tag):
            self.flush()
            self._keeps_lines = tag == "pre"
            text = self.text(element, outer).strip("\n")
            self._keeps_lines = False
            if tag == "pre":
                self.lines += [Line(line, self._quotes) for line in text.split("\n")]
            elif text:
                self.lines.append(Line(text, self._quotes, partial(self._collector.heading, text, int(tag[1]))))
        else:
            super().visit(element, outer, bold)

    def flush(self) -> None:
        text = shown(self._runs) if self._runs else ""
        if text.strip():
            lines = [line.strip(" ") for line in text.removesuffix("\n").split("\n")]
            if self._is_item:
                lines[0] = f"{'  ' * self._depth}{self._number or '•'} {lines[0]}"
            # Mail programs make a block of every line, so only the end of a sentence is sure to end a paragraph.
            lines += [""] if ends_sentence(lines[-1].rstrip()) else []
            self.lines += [Line(line, self._quotes) for line in lines]
            self._is_item, self._number = False, ""
        elif text.strip(" "):
            self.lines.append(Line("", self._quotes))
        self._runs = []

    def _lone_row(self, row: HtmlElement, look: TextRun, bold: bool) -> None:
        self._defer(row, self.text(row, look))

    def _table(self, table: HtmlElement, look: TextRun, caption: str = "") -> None:
        if "moz-email-headers-table" in table.get("class", ""):
            self.lines += [Line(" ".join(self.text(row, look).split()), self._quotes) for row in table.iter("tr")]
        else:
            self._defer(table, self.text(table, look))

    def _image(self, image: HtmlElement, look: TextRun) -> None:
        if image.get("src", "").startswith(("cid:", "data:")):
            self.flush()
            self._defer(image, "")

    def _defer(self, element: HtmlElement, text: str) -> None:
        self.lines.append(Line(text.strip(), self._quotes, partial(self._draw, element)))

    def _draw(self, element: HtmlElement) -> None:
        for image in element.iter("img"):
            if data := self._pictures.get(unquote(image.get("src", "").removeprefix("cid:"))):
                image.set("src", f"data:;base64,{base64.b64encode(data).decode()}")
        self._page.visit(element, self._page.around(element))
        self._page.flush()
        element.clear(keep_tail=True)
