"""The block-level HTML that Marp decks and models fall back on, rewritten as Markdown lines."""

import re

from draftdeck.deck.markdown.lines import NumberedLine

BLOCK_OPENS = re.compile(r"\s*<(table|ul|ol|style|script)\b", re.I)
_TABLE_TAG = re.compile(r"<(/?)(table|thead|tbody|tfoot|tr|td|th|caption|colgroup|col)\b([^<>]*)>", re.I)
_LIST_TAG = re.compile(r"<(/?)(ul|ol|li)\b[^<>]*>", re.I)
_HEADING = re.compile(r"\s*<h([1-6])\b[^<>]*>(.*)</h\1>\s*", re.I)
_COLUMN_SPAN = re.compile(r"colspan=[\"']?(\d{1,2})", re.I)


def as_heading(text: str) -> str:
    heading = _HEADING.fullmatch(text)
    return f"{'#' * int(heading[1])} {heading[2]}" if heading else text


def element_end(lines: list[NumberedLine], start: int, tag: str) -> int:
    """The index after the line that closes the element, or of the next heading if nothing does."""
    depth = 0
    for index in range(start, len(lines)):
        text = lines[index].text.lower()
        if text.startswith(("# ", "## ")):
            return index
        depth += text.count(f"<{tag}") - text.count(f"</{tag}")
        if depth <= 0:
            return index + 1
    return len(lines)


def as_markdown(lines: list[NumberedLine], tag: str) -> list[NumberedLine]:
    source = " ".join(line.text.strip() for line in lines)
    texts = _table(source) if tag == "table" else _list(source)
    return [NumberedLine(lines[0].number, text) for text in ("", *texts, "")]


def _table(source: str) -> list[str]:
    rows: list[list[str]] = [[]]
    around = []
    _, *parts = _TABLE_TAG.split(source)
    for slash, tag, attributes, text in zip(*[iter(parts)] * 4, strict=True):
        if not slash and tag.lower() in ("td", "th"):
            span = _COLUMN_SPAN.search(attributes)
            rows[-1] += [text.strip().replace("|", "\\|"), *[""] * (int(span[1]) - 1 if span else 0)]
        elif text.strip():
            around.append(text.strip())
        if not slash and tag.lower() == "tr":
            rows.append([])
    texts = [f"| {' | '.join(row)} |" for row in rows if row]
    return [*around, "", *texts[:1], "|---|", *texts[1:]] if texts else around or [source]


def _list(source: str) -> list[str]:
    markers: list[str] = []
    before, *parts = _LIST_TAG.split(source)
    texts = [before]
    for slash, tag, text in zip(*[iter(parts)] * 3, strict=True):
        if tag.lower() != "li":
            markers[len(markers) - len(slash) :] = [] if slash else ["1." if tag.lower() == "ol" else "-"]
        if tag.lower() == "li" and not slash and markers:
            texts.append(f"{'  ' * min(len(markers) - 1, 8)}{markers[-1]} {text.strip()}")
        elif text.strip():
            texts.append(text.strip())
    return texts
