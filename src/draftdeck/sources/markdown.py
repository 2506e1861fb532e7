"""Markdown, by way of HTML, since it may hold HTML of its own."""

import re
from collections.abc import Sequence

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from draftdeck.limits import MAX_ELEMENTS, MAX_NESTING, check_count
from draftdeck.sources.collector import Collector
from draftdeck.sources.html import collect_html
from draftdeck.text import clean

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TAGS = (
    "a|b|big|blockquote|br|caption|center|code|dd|del|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|i|img|ins|kbd"
    "|input|label|math|m(?:[ino]|frac|row|sub|sup|sqrt|text)|strike"
    "|li|mark|ol|p|pre|r[pt]|ruby|s|script|section|small|span|strong|style|su[bp]|summary|t[dhr]|table|tbody|tfoot|thead|ul?"
)
# `List<String>` is text.
_NOT_A_TAG = re.compile(rf"<(?!!--|/?(?:{_TAGS})[\s/>])", re.IGNORECASE)
_REPAIRS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^[ \t\u3000]+$|^:{3,}.*$", ""),
        (r"^([#＃]{1,6})(?:[\u3000\xa0]|(?=[^\x00-\x7f]))", lambda marks: "#" * len(marks[1]) + " "),
        (r"^＃+ ", lambda marks: "#" * (len(marks[0]) - 1) + " "),
        (r"^([ \t]*[-*+])[\u3000\xa0]", r"\1 "),
        (r"^｜.*", lambda row: row[0].replace("｜", "|")),
        (r"^\[\^([^\]\n]{1,20})\]: ?", r"\n※\1 "),
        (r"\[\^[^\]\n]{1,20}\]", ""),
        # CommonMark would not strike ~~$120~~ directly before a digit.
        (r"~~(?<![~\\`]~~)([^~\s][^~\n]{0,500})(?<=\S)~~(?![~`])", r"<del>\1</del>"),
    )
]


def read(data: bytes, collector: Collector) -> None:
    collect_markdown(collector.decode(data), collector)


def collect_markdown(text: str, collector: Collector) -> None:
    text = clean(text)
    if front := _FRONT_MATTER.match(text):
        collector.heading(_title(front[1]), 0)
        text = text[front.end() :]
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    parser = _parser(collector)
    tokens = parser.parse(text)
    _mend(tokens, text.split("\n"), collector)
    collect_html(parser.renderer.render(tokens, parser.options, {}), collector, keeps_lines=True)


def _title(front_matter: str) -> str:
    """Only the title's line is given to YAML, whose aliases can blow up."""
    line = re.search(r"^title:(.{1,500})$", front_matter, re.MULTILINE | re.IGNORECASE)
    if not line:
        return ""
    try:
        title = yaml.load(line[1], yaml.BaseLoader) if line[1].strip().startswith(("'", '"')) else None
    except yaml.YAMLError:
        title = None
    return title if isinstance(title, str) else line[1].strip(" |>")


def _parser(collector: Collector) -> MarkdownIt:
    def watch(state: object, *_: object) -> bool:
        """Runs ahead of the real rules, as the only way into a long parse."""
        collector.tick()
        check_count(getattr(state, "level", 0), MAX_NESTING, "levels of nesting", collector.name)
        check_count(len(getattr(state, "tokens", ())), MAX_ELEMENTS // 5, "Markdown elements", collector.name)
        return False

    # Indented text is far more often a paragraph than code.
    parser = (
        MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10}).enable(["table", "strikethrough"]).disable("code")
    )
    parser.block.ruler.before("table", "watch", watch, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    parser.inline.ruler.before("text", "watch", watch)
    return parser


def _mend(tokens: Sequence[Token], lines: list[str], collector: Collector) -> None:
    width = 0
    for token in tokens:
        collector.tick()
        if token.type == "tr_open" and token.map:
            row = lines[token.map[0]].strip(" \t>|")
            if width and len(escapedSplit(row)) > width:
                collector.warn("a row of a table has more cells than its header, and lost the last. Add a heading.")
        width = 0 if token.type == "table_open" else width + (token.type == "th_close")
        for part in token.children or [token]:
            if part.type in ("html_inline", "html_block") and not part.content.startswith("<!--"):
                part.content = _NOT_A_TAG.sub("&lt;", part.content)
            elif part.type == "text":
                # CommonMark leaves the asterisks of **「bold」** next to Japanese punctuation.
                part.content = re.sub(r"\*\*([^*]+)\*\*", r"\1", part.content)
