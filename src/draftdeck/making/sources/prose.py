"""Running text as people type it: character variants, typed bullets and numbers, and lines wrapped by hand."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from draftdeck.making.sources.nesting import typed_indent
from draftdeck.making.sources.runs import box
from draftdeck.text import clean, is_wide

# Full-width letters and digits, half-width kana, and the ligatures and radicals that PDF fonts put in place of letters.
_VARIANT = re.compile("[０-９Ａ-Ｚａ-ｚ｡-ﾟ\ufb00-\ufb06\u2f00-\u2fd5]+|(?<=[０-９0-9])[．，](?=[０-９0-9])")
_RADICALS = str.maketrans("⺠⻁⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲", "民虎西長青食鬼麦黄斉歯竜亀")
_BULLET = re.compile(r"(?:[・•‣◦▪●○◎➢➤►▶\ufffd\uf020-\uf0ff](?![・●○])|[-*+–－＊·](?= ))\s*(?=\S)")
_TASK = re.compile(r"\s*\[([ xX])\](?:\s+|$)")
_BOX = re.compile("[☐☑☒✓✔✗✘◻❑❒]")
_STRUCK = re.compile("(?:.[\u0335\u0336])+")
_FIGURES_APART = re.compile(r"(?<=\d)(?:\s{2,}|[\t\u3000])(?=\d{3}(?!\d))")
_HEADING_MARK = re.compile(
    r"(?P<mark>[■□◆◇★])\s*(?P<text>[^■□◆◇★]+)(?P=mark)?|[【＜〈《≪](?P<inner>[^【】＜＞]+)[】＞〉》≫]"
)
_NUMBER = re.compile(
    r"第[0-9一二三四五六七八九十]+[部章節条] ?|(?:Chapter|Section|Part) \d+[.:]? |[①-⑳] ?"
    r"|[(（]\d{1,2}[)）] ?|[Ⅰ-Ⅻ][.． ] ?"
    r"|\d{1,3}(?:[.-]\d{1,2}){0,3}(?:[.．、)）](?!\d) ?)|\d{1,2}(?:\.\d{1,2}){0,3} (?=[A-Z][a-z]|[^\x00-\u2fff]{2})"
)
_WITHIN_A_CLAUSE = re.compile("[ぁ-ん、：]")
_SENTENCE_END = re.compile(r"[.!?。．！？][\"'”’」』)）]*$")


def tidy(text: str) -> str:
    """One line of text in one spelling, so that files which look the same are read the same."""
    if not (text.isascii() and text.isprintable()):
        text = _VARIANT.sub(lambda run: unicodedata.normalize("NFKC", run[0]), clean(text).replace("\u2060", ""))
        text = re.sub("[⺠-⻲]", lambda radical: radical[0].translate(_RADICALS), text)
        text = _STRUCK.sub("", text) if "\u0336" in text or "\u0335" in text else text
    # One space between them would make two figures one.
    if "  " in text or not text.isprintable():
        text = _FIGURES_APART.sub(" / ", text)
    return " ".join(text.split())


def join_lines(lines: Sequence[str]) -> str:
    """Wrapped lines as one, with no space where Japanese was broken."""
    lines = [line for line in map(str.strip, lines) if line]
    glued = (after if _takes_no_space(before, after) else f" {after}" for before, after in pairwise(lines))
    return "".join([*lines[:1], *glued])


def without_breaks(text: str) -> str:
    """A slide's paragraph with each sentence on one line, however it was broken to fit its box."""
    first, *others = [line for line in map(str.strip, text.split("\n")) if line] or [""]
    pieces = [first]
    for before, line in pairwise([first, *others]):
        if ends_sentence(before) or starts_block(line) or marked_heading(before):
            pieces.append(f"\n{line}")
        elif before[-1].isdigit() and line[0].isdigit():
            pieces.append(f" / {line}")
        else:
            # Between two kanji, the break may part two names.
            pieces.append(line if _WITHIN_A_CLAUSE.search(before[-1] + line[0]) else f" {line}")
    return "".join(pieces)


def paragraphs(text: str) -> Iterator[tuple[str, float]]:
    """The tidied lines of a text, with those that were only wrapped joined again, and the indent of each."""
    typed = [(tidied, typed_indent(line)) for line in clean(text).split("\n") if (tidied := tidy(line))]
    lines = [line for line, _ in typed]
    if len(lines) < 2:
        yield from typed
        return
    widths = [len(line) + sum(map(is_wide, line[:200])) for line in lines]
    full = max(30, max(widths) - 16)
    is_wrapped = any(map(ends_sentence, lines)) and any(
        width >= full and not ends_sentence(line) for line, width in zip(lines[:-1], widths, strict=False)
    )
    start = 0
    for index, (before, line) in enumerate(pairwise(lines), 1):
        is_mid_sentence = line[0].islower() and len(before) > 20 and not ends_sentence(before)
        runs_on = is_mid_sentence or (is_wrapped and widths[index - 1] >= full)
        if not runs_on or starts_block(line) or marked_heading(before):
            yield join_lines(lines[start:index]), typed[start][1]
            start = index
    yield join_lines(lines[start:]), typed[start][1]


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-6:]))


def starts_block(line: str) -> bool:
    """Whether a line begins with a bullet, a number, or the mark of a heading or a note."""
    is_marked = line.startswith(("■", "□", "◆", "◇", "【", "※")) or starts_with_box(line)
    return is_marked or bool(_BULLET.match(line) or _NUMBER.match(line))


def starts_with_box(line: str) -> bool:
    """A check box or a tick, which says something that a bullet does not."""
    return bool(_BOX.match(line))


def without_bullet(line: str) -> str:
    """A task's `[ ]` or `[x]` after the bullet becomes its box."""
    if not (bullet := _BULLET.match(line)):
        return line
    return with_task_box(line[bullet.end() :])


def with_task_box(item: str) -> str:
    task = _TASK.match(item)
    return f"{box(task[1] != ' ')} {item[task.end() :]}" if task else item


def marked_heading(line: str) -> tuple[str, str] | None:
    """The mark and the text of a line such as `■ 概要` or `【概要】`."""
    match = _HEADING_MARK.fullmatch(line)
    text = match and (match["text"] or match["inner"]).strip()
    return (line[0], text) if text else None


def numbered(line: str) -> tuple[str, str] | None:
    """The style of a line's number, such as `0.0` for `2.1`, and the text after it."""
    match = _NUMBER.match(line)
    if not match or not re.search(r"[^\W\d]", line[match.end() :]):
        return None
    # One list is often typed with both widths of brackets and stops.
    number = re.sub("[①-⑳]|[Ⅰ-Ⅻ]", _first_of_kind, match[0]).translate(str.maketrans("（）．", "()."))
    return re.sub("[0-9一二三四五六七八九十]+", "0", number).strip(), line[match.end() :]


def _first_of_kind(numeral: re.Match[str]) -> str:
    return "①" if numeral[0] >= "①" else "Ⅰ"


def _takes_no_space(before: str, after: str) -> bool:
    if before[-1] == "-" and after[0].islower():
        return True
    is_in_english = any(line.isascii() and line.count(" ") > 2 for line in (before, after))
    return not is_in_english and any(is_wide(char) and not "가" <= char <= "힣" for char in before[-1] + after[0])
