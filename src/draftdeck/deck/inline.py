"""Inline Markdown: CommonMark, bent where it would mangle Japanese, sums or type names."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from draftdeck.deck.model import Rich


class Span(NamedTuple):
    """A run of text in one style. A newline in it is a line break; `link` is a web or mail address."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    strike: bool = False
    link: str | None = None


_MARKUP = re.compile(r"[\\*_`\[<&]|~~")
_ESCAPABLE = re.compile(r"[\\*`\[]|<(?=[^\s\d])|&(?=#?\w+;)|~(?=~)|(?<=~)~|(?<![^\W_])_|_(?![^\W_])")
_LINKABLE = re.compile(r"(?:https?://|mailto:|tel:)\S", re.IGNORECASE)
_BARE_URL = re.compile(r"(https?://[A-Za-z0-9][\w\-.~:/?#@!$&*+,;=%]*[\w/=#])", re.ASCII)
_TAG = re.compile(r"<(/?)([A-Za-z]{1,6})((?:\s[^<>]{0,500})?)/?>")
_HREF = re.compile(r"""href\s*=\s*["']?([^"'\s]+)""")
_TAG_STYLES = {"b": "strong", "strong": "strong", "mark": "strong", "u": "strong", "i": "em", "em": "em"}
_TAG_STYLES |= {"s": "s", "del": "s", "strike": "s", "code": "code", "kbd": "code", "a": "link"}
_TAG_STYLES |= {tag: tag for tag in ("sup", "sub", "span", "font", "small", "big", "center", "p", "div", "ul", "li")}
_RAISED = str.maketrans("0123456789+-()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾")
_LOWERED = str.maketrans("0123456789+-()", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎")


def spans(rich: Rich) -> list[Span]:
    """The styled runs of a text, none of them empty."""
    if _MARKUP.search(rich) or "://" in rich:
        return list(_parsed(rich))
    return [Span(rich)] if rich else []


def plain(rich: Rich) -> str:
    """The text as a reader sees it."""
    return "".join(span.text for span in _parsed(rich)) if _MARKUP.search(rich) else rich


def escape(text: str) -> Rich:
    """Markdown that shows exactly this text. Text that already reads as itself is left alone."""
    return text if plain(text) == text else _ESCAPABLE.sub(r"\\\g<0>", text)


@lru_cache(maxsize=1024)
def _parsed(rich: Rich) -> tuple[Span, ...]:
    tokens: list[Token] = []
    _PARSER.inline.parse(rich, _PARSER, {"closed": _closed_tags(rich)}, tokens)
    merged = (
        Span("".join(span.text for span in run), *style)
        for style, run in groupby(_styled(tokens), key=lambda span: span[1:])
    )
    return tuple(piece for span in merged for piece in _with_bare_links(span))


def _styled(tokens: list[Token]) -> Iterator[Span]:
    depth: Counter[str] = Counter()
    link = None
    for token in tokens:
        style, _, edge = token.type.rpartition("_")
        if edge in ("open", "close"):
            depth[style] = max(0, depth[style] + (1 if edge == "open" else -1))
            if style == "link":
                link = str(token.attrs.get("href", "")) or None
            continue
        text = "\n" if token.type == "hardbreak" else token.content
        if depth["sup"] or depth["sub"]:
            text = text.translate(_RAISED if depth["sup"] else _LOWERED)
        if text:
            code = token.type == "code_inline" or depth["code"] > 0
            yield Span(text, depth["strong"] > 0, depth["em"] > 0, code, depth["s"] > 0, link)


def _with_bare_links(span: Span) -> Iterator[Span]:
    if span.link or span.code:
        yield span
        return
    for index, text in enumerate(_BARE_URL.split(span.text)):
        if text:
            yield span._replace(text=text, link=text if index % 2 else None)


def _closed_tags(rich: Rich) -> set[str]:
    """The known tags that are both opened and closed. Any other, as in `List<String>` or `Set<B>`, is text."""
    found = {(slash, name.lower()) for slash, name, _ in _TAG.findall(rich)}
    return {name for slash, name in found if slash and ("", name) in found and name in _TAG_STYLES}


def _tag_rule(state: StateInline, silent: bool) -> bool:
    match = _TAG.match(state.src, state.pos, state.posMax)
    name = match[2].lower() if match else ""
    if not match or (name != "br" and name not in state.env["closed"]):
        return False
    if not silent:
        if name == "br" or (name == "li" and match[1] and _TAG_LI.match(state.src, match.end())):
            state.push("hardbreak", "br", 0)
        else:
            token = state.push(f"{_TAG_STYLES[name]}_{'close' if match[1] else 'open'}", name, 0)
            if (href := _HREF.search(match[3])) and _LINKABLE.match(href[1]):
                token.attrs["href"] = _PARSER.normalizeLink(html.unescape(href[1]))
    state.pos = match.end()
    return True


def _emphasis_rule(state: StateInline, silent: bool) -> bool:
    """CommonMark refuses `は**「最高」**と`, as it expects spaces between words, and eats the stars of `2*3*4`."""
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    run = state.pos - start
    before = state.src[start - 1] if start else " "
    after = state.src[state.pos] if state.pos < state.posMax else " "
    for delimiter in state.delimiters[-run:]:
        if state.src[start] == "_":
            continue
        if before.isdigit() and after.isdigit() and run == 1:
            delimiter.open = delimiter.close = False
        elif run > 1 or any(unicodedata.east_asian_width(char) in "WF" for char in (before, after)):
            delimiter.open = not after.isspace()
            delimiter.close = not before.isspace() or state.src[max(0, start - 2) : start] in (": ", "： ")
    return True


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A link to a file or a script stays on the slide as typed."""
        return bool(_LINKABLE.match(url))


_TAG_LI = re.compile(r"\s*<li\b", re.IGNORECASE)
_PARSER = _Parser("zero").enable(["escape", "backticks", "strikethrough", "emphasis", "link", "autolink", "entity"])
_PARSER.inline.ruler.at("emphasis", _emphasis_rule)
_PARSER.inline.ruler.before("autolink", "tag", _tag_rule)
