"""Lists, quotations and paragraphs, from a run of lines with no heading or fence in it."""

import re
from itertools import pairwise

from draftdeck.deck.icons import split_icon
from draftdeck.deck.markdown.lines import NumberedLine, indent_of
from draftdeck.deck.markdown.tables import read_table
from draftdeck.deck.model import Bullets, Content, Item, Paragraph, Quote
from draftdeck.deck.repairs import DEEPEST_LEVEL
from draftdeck.deck.report import ReadingReport
from draftdeck.text import is_wide

ITEM = re.compile(
    r"\s*+(?:[-*+–－＊](?:\s+|$)|[-－](?=[ぁ-ヿ一-鿿【「])|[・･•●◦‣▪◆◇■□](?![・･●])\s*|[○〇]\s+"
    r"|[(（]?(?P<number>\d{1,3})(?:[.)．）]\s+|）|\)(?=[^\x00-\x7f])|[.．、](?=[^\x00-\x7f０-９]))"
    r"|(?P<circled>[①-⑳])(?![～〜~\-、・①-⑳とのはをがでに])\s*)(?P<text>.*)"
)
QUOTE = re.compile(r"\s*(?:>(?![=\d$¥])|＞)(?: |>(?![=\d$¥]))*+(.*)")
AUTHOR = re.compile(r"(?:[—―–]+|--|ー|-(?= ))\s*(\S.*)")
_GUARD = re.compile(r"^\\(?: +|(?=[-#>|:+=]))")
_TASK = re.compile(r"\[([ xX])\] ")
_ALERT = re.compile(r"\[!(\w+)\]")
_CAPTION = re.compile(r"(?:Table)?: (?=\S)")
_WRAP_COLUMNS = 60


def read_prose(lines: list[NumberedLine], report: ReadingReport) -> list[tuple[int, Content]]:
    """Each block, with the number of its first line."""
    blocks: list[tuple[int, Content]] = []
    index = 0
    while index < len(lines):
        number, text = lines[index]
        if not text.strip():
            index += 1
            continue
        block: Content
        if QUOTE.match(text):
            block, index = _quote(lines, index)
        elif ITEM.match(text):
            block, index = _list(lines, index, report)
        elif table := read_table(lines, index, report):
            block, index = table
        else:
            block, index = _paragraph(lines, index, report)
        if not isinstance(block, Bullets) or block.items:
            blocks.append((number, block))
    return blocks


def literal(text: str) -> str:
    """A backslash and a space before a line say that it is text, whatever it looks like; so does an escaped mark."""
    return _GUARD.sub("", text.strip())


def _starts_block(lines: list[NumberedLine], index: int, report: ReadingReport) -> bool:
    text = lines[index].text
    return bool(ITEM.match(text) or QUOTE.match(text) or read_table(lines, index, report))


def _paragraph(lines: list[NumberedLine], start: int, report: ReadingReport) -> tuple[Paragraph, int]:
    end = start + 1
    while end < len(lines) and lines[end].text.strip() and not _starts_block(lines, end, report):
        end += 1
    texts = [line.text for line in lines[start:end]]
    if caption := _CAPTION.match(texts[0]):
        texts[0] = texts[0][caption.end() :]
    return Paragraph(text=_joined(texts)), end


def _joined(texts: list[str]) -> str:
    """Lines that an editor wrapped flow together; lines that were broken on purpose stay apart."""
    pieces = [literal(texts[0])]
    for before, after in pairwise(texts):
        following = literal(after)
        if pieces[-1].endswith("\\") and not pieces[-1].endswith("\\\\"):
            pieces[-1] = pieces[-1][:-1].rstrip() + "<br>"
        elif not pieces[-1] or pieces[-1].endswith(("<br>", "<br/>", "<br />")):
            pass
        elif before.endswith("  ") or not following or not _was_wrapped(pieces[-1], following):
            pieces.append("<br>")
        elif not (is_wide(pieces[-1][-1]) and is_wide(following[0])):
            pieces.append(" ")
        pieces.append(following)
    return "".join(pieces)


def _was_wrapped(before: str, after: str) -> bool:
    if before.endswith(tuple(".!?:。！？：")) or after.startswith("**"):
        return False
    if before.endswith(tuple(",、")) or (after[0].islower() and " " in before and not re.match(r"\S*[:@/]", after)):
        return True
    return sum(1 + is_wide(char) for char in before[:_WRAP_COLUMNS]) >= _WRAP_COLUMNS


def _list(lines: list[NumberedLine], start: int, report: ReadingReport) -> tuple[Bullets, int]:
    found: list[tuple[int, int | None, list[str], str]] = []
    indents: list[int] = []
    numbers: dict[int, tuple[int, int]] = {}
    index = start
    while index < len(lines):
        text = lines[index].text
        if item := ITEM.match(text):
            level = _level(indents, indent_of(text))
            icon, rest = split_icon(item["text"])
            found.append((level, _number(item, level, numbers), [_with_checkbox(rest)], icon))
        elif text.strip():
            is_lazy = bool(lines[index - 1].text.strip()) and not _is_lead_in(text)
            is_indented = indent_of(text) > indents[0]
            if not (is_lazy or is_indented) or _starts_block(lines, index, report):
                break
            found[-1][2].append(text)
        index += 1
    items = [
        Item(text=text, level=level, number=number, icon=icon)
        for level, number, texts, icon in found
        if (text := _joined(texts))
    ]
    return Bullets(items=items), index


def _is_lead_in(text: str) -> bool:
    return text.startswith(("**", "※", "【", "Source", "出典", "出所")) or text.rstrip().endswith((":", "："))


def _level(indents: list[int], indent: int) -> int:
    """Any indent of two or more nests: people use two, three, four, a tab or an ideographic space."""
    while len(indents) > 1 and indent < indents[-1] - 1:
        indents.pop()
    if not indents or indent > indents[-1] + 1:
        indents.append(indent)
    indents[0] = min(indents[0], indent)
    return min(len(indents) - 1, DEEPEST_LEVEL)


def _number(item: re.Match[str], level: int, numbers: dict[int, tuple[int, int]]) -> int | None:
    """The number as typed, except that `1. 1. 1.` counts up. `numbers` has each level's last typed and shown."""
    for deeper in [known for known in numbers if known > level]:
        del numbers[deeper]
    if not (item["number"] or item["circled"]):
        return None
    typed = int(item["number"]) if item["number"] else ord(item["circled"]) - ord("①") + 1
    last_typed, last_shown = numbers.get(level, (None, 0))
    numbers[level] = typed, last_shown + 1 if typed == last_typed else typed
    return numbers[level][1]


def _with_checkbox(text: str) -> str:
    task = _TASK.match(text)
    return f"{'☐' if task[1] == ' ' else '☑'} {text[task.end() :]}" if task else text


def _quote(lines: list[NumberedLine], start: int) -> tuple[Content, int]:
    texts = []
    end = start
    while end < len(lines) and (quoted := QUOTE.match(lines[end].text)):
        texts.append(_ALERT.sub(lambda alert: f"**{alert[1].title()}**", quoted[1]))
        end += 1
    texts = [text for text in texts if text.strip()]
    items = [item for text in texts if (item := ITEM.match(text))]
    if len(items) == len(texts):  # pandoc's way to reveal a list item by item
        numbers: dict[int, tuple[int, int]] = {}
        return Bullets(items=[Item(text=item["text"], number=_number(item, 0, numbers)) for item in items]), end
    if end < len(lines) and AUTHOR.match(lines[end].text) and not lines[end].text.startswith("- "):
        texts.append(lines[end].text)
        end += 1
    author = AUTHOR.match(texts[-1]) if len(texts) > 1 and not (len(items) > 1) else None
    body = [re.sub(r"^[-*+] ", "• ", text) for text in (texts[:-1] if author else texts)]
    return Quote(text=_joined(body), author=author[1].strip() if author else ""), end
