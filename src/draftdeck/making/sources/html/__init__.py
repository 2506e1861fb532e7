"""Web pages, without their menus and scripts. Nothing that a page refers to is fetched."""

import re
from contextlib import suppress

from lxml import etree

from draftdeck import limits
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.html.page import PageText
from draftdeck.making.sources.html.styles import HtmlElement
from draftdeck.messages import Notice
from draftdeck.text import clean, decode

_ATTRIBUTE = r"""[\s/]*+[^\s>/][^\s>/=]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?"""
_TAG = re.compile(rf"<[A-Za-z][^\s>/]*+(?:{_ATTRIBUTE}){{0,{limits.MAX_TAG_ATTRIBUTES}}}(?P<excess>{_ATTRIBUTE})?")
_CHARSET = re.compile(rb"""<meta[^<>]{0,200}charset=["']?((?:windows-|iso-8859-|koi8|gb|big5|euc-kr)[\w-]*)""", re.I)


def read(data: bytes, collector: Collector) -> None:
    # Pages often keep their declared encoding after being saved in another, so it counts only where detection is weak.
    if (declared := _CHARSET.search(data[:2048])) and data.decode("utf-8", "ignore").encode() != data:
        with suppress(UnicodeError, LookupError):
            data = data.decode(declared[1].decode().lower().replace("iso-8859-1", "cp1252")).encode()
    collect_html(clean(decode(data, collector.name, collector.keep_warning)), collector)


def collect_html(markup: str, collector: Collector, *, keeps_lines: bool = False) -> None:
    """Adds a page's content. With `keeps_lines`, a line end in the markup is one in the text."""
    if (root := parsed_page(markup, collector)) is None:
        return
    collector.fallback_title = root.findtext("head/title") or ""
    page, main, title = PageText(root, collector, keeps_lines), root.find(".//main"), root.find(".//h1")
    if main is not None and title is not None and main.find(".//h1") is None:
        collector.heading(page.text(title, page.around(title)), 0)
    start = root if main is None else main
    page.visit(start, page.around(start))
    page.flush()


def parsed_page(markup: str, collector: Collector) -> HtmlElement | None:
    nodes = markup.count("<") - markup.count("</") + markup.count("=")
    limits.check_count(nodes, limits.MAX_ELEMENTS, Notice("elements and attributes"), collector.name)
    # The parser's time grows with the square of one tag's attributes, and it cannot be interrupted.
    for tag in _TAG.finditer(markup):
        collector.pause()
        if tag["excess"]:
            raise limits.too_many(limits.MAX_TAG_ATTRIBUTES, Notice("attributes in one tag"), collector.name)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows the end of the body, and the parser would drop it.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)\s*>", "", markup).encode() or b" ", parser)
    if root is None:
        return None
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        collector.pause()
        depth += 1 if event == "start" else -1
        limits.check_count(depth, limits.MAX_NESTING, Notice("levels of nesting"), collector.name)
    return root
