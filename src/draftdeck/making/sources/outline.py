"""Finds a document's title and headings, whether they are styled, set larger or only typed as `■ 概要`."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from draftdeck.making.sources.blocks import OutlineBlock, Text, read_together
from draftdeck.making.sources.model import Document, Part, Passage, Place
from draftdeck.making.sources.nesting import Nesting
from draftdeck.making.sources.prose import (
    ends_sentence,
    marked_heading,
    numbered,
    starts_block,
    starts_with_box,
    without_bullet,
)
from draftdeck.text import is_wide, read_period

_HEADING_COLUMNS = 90
_LARGER = 1.12
_MESSAGE_COLUMNS = 200
_FAR_LARGER = 1.4
_LEAD_IN = 8
SECTION = 50
"""The level of a sheet or a slide."""
_TYPED = 99
"""The level of every heading that its format does not mark as one."""
_PLAIN_NUMBER = re.compile(r"\W?(?:\d+|\w|[ivx]+|[IVX]+)\W?")
_FORMALITY = re.compile(r"記|以 ?上|.{0,20}(?:各位|御中)|Dear .{1,30},")
_BRACKETED = re.compile(r"（(?!注|単位|以[上下]|続|つづ)[^\d（）:：。]{2,30}）")
_FIRST_NUMBER = re.compile(r"①|[(（]?1[.．)）](?!\d)")
_LETTERHEAD = re.compile(rf"[殿様,、]$|^#|^[^:：]{{1,8}}[:：]|^(?:社外秘|{_FORMALITY.pattern})$")


type _Rank = tuple[int, float, int]
"""A heading stands under the nearest one before it with a smaller rank."""


def arrange(name: str, blocks: Sequence[OutlineBlock], pause: Callable[[], None], *, is_mail: bool = False) -> Document:
    """Every block as a part under its headings. A mail has its date elsewhere, so one at its top is content."""
    blocks = read_together(blocks)
    texts = {index: block for index, block in enumerate(blocks) if isinstance(block, Text)}
    ranks = _ranks(texts, len(blocks), pause)
    title_at = _title(texts, ranks)
    ranks.pop(title_at, None)
    # An author or a subtitle, set large, would otherwise head the whole document.
    if len(ranks) > 2 and ranks[top := min(ranks, key=ranks.__getitem__)][0] == _TYPED and top < _LEAD_IN:
        ranks = {index: rank for index, rank in ranks.items() if index != top or [*ranks.values()].count(rank) > 1}
    if not ranks:
        ranks = {index: (_TYPED, 0, 0) for index in texts if index != title_at and _stands_alone(blocks, index)}
    ranks |= {index: (_TYPED, 1, 0) for index in texts if index not in ranks and _is_bracketed_heading(texts, index)}
    closings = _closings(texts, ranks, len(blocks))
    parts: list[Part] = []
    above: list[tuple[_Rank, str]] = []
    headings: tuple[str, ...] = ()
    nesting = Nesting()
    for index, block in enumerate(blocks):
        pause()
        if index in closings and len(above) > 1:
            above = above[:-1]
            headings = tuple(text for _, text in above if text)
        if not isinstance(block, Text):
            parts.append(replace(block, place=replace(block.place, headings=headings)))
        elif rank := ranks.get(index):
            above = [heading for heading in above if heading[0] < rank]
            # A heading with nothing under it would be lost, and `■` lines in a row are a list.
            is_empty = index + 1 == len(blocks) or ranks.get(index + 1, (_TYPED + 1, 0, 0)) <= rank
            above += [] if is_empty else [(rank, _heading_text(block))]
            headings = tuple(text for _, text in above if text)
            if is_empty and block.text:
                parts.append(_passage(block, Place(name, headings, block.page)))
        elif index != title_at and not _is_formality(block, is_at_top=index < 3 and not is_mail):
            nesting = Nesting() if block.starts_box else nesting
            parts.append(nesting.placed(_passage(block, Place(name, headings, block.page)), block.indent))
    title = _heading_text(texts[title_at]) if title_at in texts else ""
    parts = parts or [Passage(Place(name), text.text) for text in texts.values() if text.text]
    return Document(name, title, tuple(parts))


def _ranks(texts: dict[int, Text], count: int, pause: Callable[[], None]) -> dict[int, _Rank]:
    ranks: dict[int, _Rank] = {index: (text.level, 0, 0) for index, text in texts.items() if text.level is not None}
    is_styled = sum(level > 0 for level, _, _ in ranks.values()) > 1 or (SECTION, 0, 0) in ranks.values()
    looks: Counter[tuple[float, bool]] = Counter()
    for text in texts.values():
        looks[text.size, text.bold] += (
            len(text.text) * (4 if ends_sentence(text.text) else 1) if text.level is None else 0
        )
    body_size, body_is_bold = max(looks, key=looks.__getitem__, default=(0, False))
    styles: dict[str, int] = {}
    for index, text in texts.items():
        pause()
        # A title that states a message is long, but far larger than the text.
        is_message = text.size >= body_size * _FAR_LARGER > 0
        if index in ranks or not _could_head(text, _MESSAGE_COLUMNS if is_message else _HEADING_COLUMNS):
            continue
        is_larger = text.size > body_size * _LARGER > 0
        if is_styled and is_larger and index < min(_LEAD_IN, next(iter(ranks))):
            ranks[index] = (0, -text.size, 0)
            continue
        mark, number = marked_heading(text.text), numbered(text.text)
        stands_out = is_larger or (text.bold and not body_is_bold)
        if mark or (not is_styled and (stands_out or (_is_numbered_heading(texts, index) and index + 1 < count))):
            style = styles.setdefault((mark or number or ("",))[0], len(styles))
            ranks[index] = (_TYPED, -text.size if is_larger and not is_styled else 0, style)
    return ranks


def _could_head(text: Text, columns: int = _HEADING_COLUMNS) -> bool:
    line = text.text
    if (
        text.is_literal
        or starts_with_box(line)
        or (text.is_item and not text.bold)
        or len(line) > columns
        or line.endswith((".", "。"))
    ):
        return False
    is_short = len(line) + sum(map(is_wide, line)) <= columns
    return is_short and without_bullet(line) == line and bool(re.search(r"[^\W\d]{2}|[一-鿿]", line))


def _is_numbered_heading(texts: dict[int, Text], index: int) -> bool:
    """`2. 課題` is a heading when other things part it from `1.` and `3.`, and otherwise an item."""
    before, style, after = (
        (numbered(texts[at].text) or ("",))[0] if at in texts else "" for at in (index - 1, index, index + 1)
    )
    return bool(style) and style not in (before, after)


def _is_bracketed_heading(texts: dict[int, Text], index: int) -> bool:
    """`（営業の状況）` above a sentence is the lowest kind of heading."""
    is_above_sentence = index + 1 in texts and ends_sentence(texts[index + 1].text)
    return is_above_sentence and _could_head(texts[index]) and bool(_BRACKETED.fullmatch(texts[index].text))


def _closings(texts: dict[int, Text], ranks: dict[int, _Rank], count: int) -> set[int]:
    """Where text returns to the heading above: at a gap in the last of several subsections that have no other gap."""
    closings = set()
    unbroken = 0
    for start, end in pairwise([*sorted(ranks), count]):
        gaps = [index for index in range(start + 2, end) if index in texts and texts[index].follows_gap]
        following = ranks.get(end, (-1, 0, 0))
        starts_again = following == ranks[start] and _FIRST_NUMBER.match(texts[end].text)
        is_last = following < ranks[start] or starts_again
        if gaps and is_last and unbroken > 1 and gaps[0] - 1 in texts and numbered(texts[start].text):
            closings.add(gaps[0])
        unbroken = unbroken + 1 if following == ranks[start] and not gaps and not is_last else 0
    return closings


def _title(texts: dict[int, Text], ranks: dict[int, _Rank]) -> int:
    """The index of the title, or -1."""
    lead_in = [index for index in range(_LEAD_IN) if index in texts]
    if headings := [index for index in lead_in if index in ranks]:
        first = min(headings, key=ranks.__getitem__)
        level, size, _ = rank = ranks[first]
        line = texts[first].text
        is_section = level == SECTION or numbered(line) or (marked_heading(line) and first > 0)
        is_alone = all(other > rank for index, other in ranks.items() if index != first)
        opens = not any(ends_sentence(texts[index].text) for index in lead_in if index < first)
        if level == 0 or (
            opens and not is_section and (is_alone or (first == 0 and ranks.get(1) == rank and not size))
        ):
            return first
    candidates = []
    for index in range(_LEAD_IN):
        if index not in texts or index in ranks or ends_sentence(texts[index].text) or not _could_head(texts[index]):
            break
        if not (_LETTERHEAD.search(texts[index].text) or _is_a_date(texts[index].text)) and not numbered(
            texts[index].text
        ):
            candidates.append(index)
    else:
        return -1
    # Where later sections have bare headings, the line just above the first sentence is one of them.
    if len(candidates) > 1 and any(_heads_a_sentence(texts, later) for later in texts if later > index):
        candidates.pop()
    return max(candidates[:3], key=lambda index: len(texts[index].text), default=-1)


def _heads_a_sentence(texts: dict[int, Text], index: int) -> bool:
    is_bare = _could_head(texts[index]) and not starts_block(texts[index].text)
    return is_bare and index + 1 in texts and ends_sentence(texts[index + 1].text)


def _stands_alone(blocks: Sequence[OutlineBlock], index: int) -> bool:
    """In a text with no other sign of headings: a short line above a sentence, a list or a table."""
    text, following = blocks[index], blocks[index + 1] if index + 1 < len(blocks) else None
    if (
        not isinstance(text, Text)
        or not _could_head(text)
        or len(text.text) > 50
        or (_LETTERHEAD.search(text.text) or _is_a_date(text.text))
    ):
        return False
    if following is None or numbered(text.text):
        return False
    return not (isinstance(following, Text) and _could_head(following))


def _is_formality(text: Text, *, is_at_top: bool) -> bool:
    """The fixed lines of a letter, which would make a slide that says nothing."""
    return not text.is_item and bool(_FORMALITY.fullmatch(text.text) or (is_at_top and _is_a_date(text.text)))


def _is_a_date(line: str) -> bool:
    period = read_period(line)
    return bool(period and period.grain == "day" and period.year)


def _heading_text(heading: Text) -> str:
    text = (marked_heading(heading.text) or ("", heading.text))[1]
    return f"{heading.number} {text}".lstrip()


def _passage(text: Text, place: Place) -> Passage:
    if text.is_literal:
        return Passage(place, text.text, text.is_item, text.is_speaker_note, text.number)
    line, number = text.text, text.number
    if not number and (typed := numbered(line)):
        number, line = line.removesuffix(typed[1]).strip(), typed[1]
    # A clause is known by its number, and `2.5 Million people…` only looks numbered.
    if number and (number[-1].isdecimal() or "第" in number or not _PLAIN_NUMBER.fullmatch(number)):
        return Passage(place, f"{text.number} {text.text}".lstrip(), text.is_item)
    # An empty square that heads nothing is a box.
    marked = None if line.startswith("□") else marked_heading(line)
    bare = marked[1] if marked else without_bullet(line)
    return Passage(place, bare, text.is_item or bare != text.text or starts_with_box(line), number=number)
