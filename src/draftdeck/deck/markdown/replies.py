"""Finds the deck in a model's reply, or in several joined together: past thinking, chat and wrapping fences."""

import re
from itertools import pairwise

from draftdeck.deck.markdown.front_matter import front_matter_length
from draftdeck.deck.markdown.lines import FENCE, HEADING, RULE, NumberedLine, closes_fence, masked, starts_slide
from draftdeck.deck.report import ReadingReport, excerpt
from draftdeck.messages import Notice

_THINKING_OPENS = re.compile(r"\s*<think(?:ing)?>", re.I)
_THINKING_CLOSES = re.compile(r"</think(?:ing)?>", re.I)
DECK_LANGUAGES = {"md", "markdown", "marp", "mdx", "pandoc", "slides"}
_GLUED_FENCES = re.compile(r"\s*```(```(?:md|markdown))\s*$")
_GREETING = re.compile(
    r"(?:sure|certainly|of course|absolutely|okay|ok|great)[,.!]|(?:here|below)(?: is| are|['’]s)\b|i(?:['’]ve| have) "
    r"|はい[、。！]|承知|かしこまり|もちろん|(?:以下|こちら)[はがに、].{0,80}(?:スライド|資料|プレゼン)",
    re.I,
)
_OFFER = re.compile(
    r"let me know|would you like|do you want|want me to|feel free|(?:i )?hope th|if you(?:['’]d| would| need| want)"
    r"|(?:必要|ご要望|ご希望|修正|他に|ご不明).{0,80}(?:ください|ます)[。！]?$",
    re.I,
)
_REVISING = re.compile(r"\b(?:change|adjust|revis|modif|tweak|expand)|修正|調整", re.I)


def without_thinking(lines: list[NumberedLine], report: ReadingReport) -> list[NumberedLine]:
    """Tags inside code or in the middle of a list item are text."""
    kept = lines[: front_matter_length(lines)]
    opened: int | None = None
    code, in_deck, is_wrapped = "", False, False
    # Chat templates put the opening tag in the prompt, so a closing tag alone ends thinking too.
    untagged_from: int | None = len(kept)
    for number, text in lines[len(kept) :]:
        if opened is None and not code and _THINKING_OPENS.match(text):
            opened = number
        closing = None if code or "</" not in text else _THINKING_CLOSES.search(masked(text))
        if closing and (opened or _may_end_thinking(text, closing)):
            if opened is None:
                start = _last_paragraph(kept) if untagged_from is None else untagged_from
                opened = kept[start].number if start < len(kept) else number
                del kept[start:]
            report.warn(opened, Notice("the model's thinking, up to line {number}, was left out.", number=number))
            text, opened, untagged_from = text[closing.end() :].lstrip(), None, None
        if opened is None:
            kept.append(NumberedLine(number, text))
            if code:
                code = "" if closes_fence(text, code) else code
            elif fence := FENCE.match(text):
                is_wrapped = is_wrapped or not in_deck or _language(fence) in DECK_LANGUAGES
                may_wrap = fence[1][0] == "`" and _language(fence) in {"", *DECK_LANGUAGES}
                code = "" if may_wrap and is_wrapped else fence[1]
            in_deck = in_deck or text.startswith("#")
    if opened is not None:
        raise report.error(
            opened, Notice("the text was cut off inside the model's thinking. Allow more tokens, or none for it.")
        )
    return kept


def _may_end_thinking(text: str, closing: re.Match[str]) -> bool:
    before = text[: closing.start()].strip()
    in_json_string = before.startswith(("{", "[", '"')) and re.sub(r"\\.", "", before).count('"') % 2
    return not (in_json_string or re.match(r"[-*+#|>・]|\d+\. ", before) or "<think" in before)


def _last_paragraph(lines: list[NumberedLine]) -> int:
    """Where a later reply's untagged thinking began is unknown; only its last paragraph is surely not a slide."""
    start = len(lines)
    while start and not lines[start - 1].text.strip():
        start -= 1
    while start and re.match(r"[^\W\d]", lines[start - 1].text):
        start -= 1
    return start


def without_chat(lines: list[NumberedLine], report: ReadingReport) -> list[NumberedLine]:
    """The lines of the deck alone. An empty line stands wherever something was taken out."""
    lines = [piece for line in lines for piece in _unglued(line)]
    wrappers = _wrappers(lines, report)
    if not wrappers:
        return _without_courtesies(lines, report)
    kept: list[NumberedLine] = []
    for (_, previous_end), (start, end) in pairwise([(0, -1), *wrappers, (len(lines), len(lines))]):
        outside = lines[previous_end + 1 : start]
        first = _deck_start(outside)
        _warn_of_chat(outside[:first], report)
        kept += outside[first:]
        if start < len(lines):
            inside = lines[start + 1 : end]
            opening = next((line.text for line in inside if line.text.strip()), "")
            # Each fence holds slides of its own, also where the model gave them no heading.
            needs_break = previous_end >= 0 and not starts_slide(opening) and not RULE.match(opening)
            kept += [NumberedLine(lines[start].number, "***" if needs_break else ""), *inside]
    return kept


def _unglued(line: NumberedLine) -> list[NumberedLine]:
    glued = _GLUED_FENCES.match(line.text)
    return [NumberedLine(line.number, "```"), NumberedLine(line.number, glued[1])] if glued else [line]


def _language(fence: re.Match[str]) -> str:
    return fence[2].strip().lower()


def _wrappers(lines: list[NumberedLine], report: ReadingReport) -> list[tuple[int, int]]:
    """The indexes of the fences that wrap slides, as opposed to code that a slide shows."""
    found: list[tuple[int, int]] = []
    index, in_deck, previous = 0, False, ""
    while index < len(lines):
        text = lines[index].text
        if fence := FENCE.match(text):
            opening = _next_text(lines, index)
            is_tagged = _language(fence) in DECK_LANGUAGES
            if fence[1][0] == "~" or not (is_tagged or not _language(fence)):
                wraps = False
            elif in_deck:
                wraps = opening.startswith("## ") and not HEADING.match(previous) and (is_tagged or bool(found))
            else:
                wraps = is_tagged or starts_slide(opening) or bool(RULE.match(opening))
            end = _wrapper_end(lines, index, fence[1], is_tagged) if wraps else _code_end(lines, index, fence[1])
            if wraps:
                found.append((index, end))
                if end == len(lines):
                    report.warn(
                        lines[index].number, Notice("this fence is never closed, so the text may have been cut off.")
                    )
            is_next_reply = wraps and end < len(lines) and not closes_fence(lines[end].text, "```")
            index = end - is_next_reply
        in_deck = in_deck or starts_slide(text)
        previous = text if text.strip() else previous
        index += 1
    return found


def _next_text(lines: list[NumberedLine], index: int) -> str:
    return next((line.text for line in lines[index + 1 : index + 5] if line.text.strip()), "")


def _code_end(lines: list[NumberedLine], start: int, marks: str) -> int:
    return next((i for i in range(start + 1, len(lines)) if closes_fence(lines[i].text, marks)), len(lines))


def _wrapper_end(lines: list[NumberedLine], start: int, marks: str, is_tagged: bool) -> int:
    """Models nest code fences in a wrapper of the same length, where CommonMark would end it early."""
    index = start + 1
    while index < len(lines):
        if fence := FENCE.match(lines[index].text):
            if closes_fence(lines[index].text, marks) and not _opens_bare_code(lines, index, is_tagged):
                return index
            if _language(fence) in DECK_LANGUAGES and fence[1] == marks and not _follows_heading(lines, index):
                return index  # the next reply, after one that forgot to close its fence
            index = _code_end(lines, index, fence[1])
        index += 1
    return len(lines)


def _follows_heading(lines: list[NumberedLine], index: int) -> bool:
    return any(HEADING.match(line.text) for line in lines[max(0, index - 2) : index])


def _opens_bare_code(lines: list[NumberedLine], index: int, is_tagged: bool) -> bool:
    following = next((i for i in range(index + 1, len(lines)) if FENCE.match(lines[i].text)), None)
    if following is None or following == index + 1 or not lines[index + 1].text.strip():
        return False
    is_bare = closes_fence(lines[following].text, "```")
    return is_bare and (is_tagged or not starts_slide(lines[min(following + 1, len(lines) - 1)].text))


def _deck_start(lines: list[NumberedLine]) -> int:
    """The first line that no one would write as chat."""
    for index, (_, text) in enumerate(lines):
        if (
            starts_slide(text)
            or text.startswith((":::", "<!--", "% "))
            or front_matter_length(lines[index : index + 60])
        ):
            return index
    return len(lines)


def _without_courtesies(lines: list[NumberedLine], report: ReadingReport) -> list[NumberedLine]:
    """With no fence to go by, only a greeting before the deck and an offer after it count as chat."""
    start = _deck_start(lines[:12])
    greeted = start < len(lines[:12]) and bool(_GREETING.match(" ".join(line.text for line in lines[:start]).strip()))
    if greeted:
        _warn_of_chat(lines[:start], report)
        lines = lines[start:]
    end = len(lines)
    while end and not lines[end - 1].text.strip():
        end -= 1
    if end > 2 and not lines[end - 2].text.strip() and _OFFER.match(last := lines[end - 1].text):
        is_set_apart = bool(RULE.match(lines[end - 3].text) and _REVISING.search(last))
        if (greeted and not HEADING.match(lines[end - 3].text)) or is_set_apart:
            _warn_of_chat(lines[end - 1 :], report)
            return lines[: end - 1]
    return lines


def _warn_of_chat(lines: list[NumberedLine], report: ReadingReport) -> None:
    if said := [line for line in lines if line.text.strip() and not RULE.match(line.text)]:
        words = excerpt(" ".join(line.text for line in said[:5]))
        report.warn(said[0].number, Notice("text around the deck was left out: {excerpt}", excerpt=words))
