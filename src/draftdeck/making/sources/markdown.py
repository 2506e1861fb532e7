"""Markdown, by way of HTML, since it may hold HTML of its own."""

import re
from collections.abc import Iterator, Sequence

import yaml
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from markdown_it.utils import EnvType

from draftdeck.limits import MAX_ELEMENTS, MAX_NESTING, check_count
from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.html import collect_html
from draftdeck.making.sources.signs import signed_lines
from draftdeck.messages import Notice
from draftdeck.text import clean

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TAGS = (
    "a|b|big|blockquote|br|caption|center|code|dd|del|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|i|img|ins|kbd"
    "|input|label|math|m(?:[ino]|frac|row|sub|sup|sqrt|text)|strike"
    "|li|mark|ol|p|pre|r[pt]|ruby|s|script|section|small|span|strong|style|su[bp]|summary|t[dhr]|table|tbody|tfoot|thead|ul?"
)
# `List<String>` is text.
_NOT_A_TAG = re.compile(rf"<(?!!--|/?(?:{_TAGS})[\s/>])", re.IGNORECASE)
# Each starts with a fixed character, such as the line end before it, which is far quicker to search for than `^`.
_REPAIRS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\n(?:[ \t\u3000]+|:{3,}.*)$", "\n"),
        (r"\n([#＃]{1,6}+)(?:[\u3000\xa0]|(?<=＃) |(?=[^\x00-\x7f]))", lambda marks: f"\n{'#' * len(marks[1])} "),
        (r"(\n[ \t]*[-*+])[\u3000\xa0]", r"\1 "),
        (r"\n｜.*", lambda row: row[0].replace("｜", "|")),
        (r"\n\[\^([^\]\n]{1,20})\]: ?", r"\n\n※\1 "),
        (r"\[\^[^\]\n]{1,20}\]", ""),
        # CommonMark would not strike ~~$120~~ directly before a digit.
        (r"~~(?<![~\\`]~~)([^~\s][^~\n]{0,500})(?<=\S)~~(?![~`])", r"<del>\1</del>"),
    )
]
_INLINE_MARKUP = re.compile(r"[\n\\`*_~\[<&]")


def read(data: bytes, collector: Collector) -> None:
    collect_markdown(collector.decode(data), collector)


def collect_markdown(text: str, collector: Collector) -> None:
    text = clean(text)
    if front := _FRONT_MATTER.match(text):
        collector.heading(_title(front[1]), 0)
        text = text[front.end() :]
    text = f"\n{text}"
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    text, parser = _with_signs_escaped(text), _parser(collector)
    collect_html("".join(_as_html(text, parser, collector)), collector, keeps_lines=True)


def _with_signs_escaped(text: str) -> str:
    """CommonMark would take the sign of `+ 18%` for a bullet, also after a real one."""
    text = re.sub(r"(\n[ \t]*[-*+] +)([-+] +[$¥€£]?\d)", r"\1\\\2", text)
    if not re.search(r"\n[ \t]*\+ +[$¥€£]?\d", text):
        return text
    lines = text.split("\n")
    for index in signed_lines(lines):
        lines[index] = re.sub("([-+]) ", r"* \\\1 ", lines[index], count=1)
    return "\n".join(lines)


def _as_html(text: str, parser: MarkdownIt, collector: Collector) -> Iterator[str]:
    """Each block's text is parsed, written and let go before the next: held together, they slow each other down."""
    links: EnvType = {}
    blocks: list[Token] = []
    parser.block.parse(text, parser, links, blocks)
    _check_rows(blocks, text.split("\n"), collector)
    renderer = RendererHTML(parser)
    for index, block in enumerate(blocks):
        collector.pause()
        if block.type != "inline":
            _mend(block)
            yield renderer.rules.get(block.type, renderer.renderToken)(blocks, index, parser.options, links)
        elif _INLINE_MARKUP.search(block.content):
            pieces = parser.parseInline(block.content, links)[0].children or []
            yield renderer.renderInline(list(map(_mend, pieces)), parser.options, links)
        else:
            yield block.content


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
        collector.pause()
        check_count(getattr(state, "level", 0), MAX_NESTING, Notice("levels of nesting"), collector.name)
        check_count(len(getattr(state, "tokens", ())), MAX_ELEMENTS // 5, Notice("Markdown elements"), collector.name)
        return False

    # Indented text is far more often a paragraph than code.
    parser = (
        MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10}).enable(["table", "strikethrough"]).disable("code")
    )
    parser.block.ruler.before("table", "watch", watch, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    parser.inline.ruler.before("text", "watch", watch)
    return parser


def _check_rows(blocks: Sequence[Token], lines: list[str], collector: Collector) -> None:
    width = 0
    for block in blocks:
        if block.type == "tr_open" and block.map and width:
            collector.pause()
            if len(escapedSplit(lines[block.map[0]].strip(" \t>|"))) > width:
                collector.warn(
                    Notice("a row of a table has more cells than its header, and lost the last. Add a heading.")
                )
        width = 0 if block.type == "table_open" else width + (block.type == "th_close")


def _mend(token: Token) -> Token:
    if token.type in ("html_inline", "html_block") and not token.content.startswith("<!--"):
        token.content = _NOT_A_TAG.sub("&lt;", token.content)
    elif token.type == "text":
        # CommonMark leaves the asterisks of **「bold」** next to Japanese punctuation.
        token.content = re.sub(r"\*\*([^*]+)\*\*", r"\1", token.content)
    return token
