"""Finds a layout's own placeholders for a lead line, a takeaway and a source line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from draftdeck.making.render.geometry import Box
from draftdeck.making.render.model import CONTENT_KINDS, TEXT_KINDS, Caption, Slot

_WORDS: dict[Caption, str] = {
    "source": r"\bsources?\b|foot.?note|^notes?\b|出典|出所|脚注|注記|注釈|quelle|fußnote|来源|출처",
    "takeaway": r"take.?away|so.what|conclusion|bottom.line|implication|結論|まとめ|示唆|fazit|结论|결론",
    "lead": r"\blead\b|sub.?title|sub.?head|message|リード|メッセージ|サブタイトル|副題|untertitel|副标题",
}
# Shares of the slide. A caption is a wide strip of a few lines.
_TALLEST, _NARROWEST = 0.2, 0.3
_SOURCE_SIZE = 12


def with_captions(slots: Sequence[Slot], title: Slot | None, page: Box, scale: float) -> list[Slot]:
    """The slots, with `caption` set on at most one of each kind. Its words decide first, and then where it stands."""
    if not title or title.kind == "ctrTitle" or title.box.bottom > 0.4 * page.height:
        return list(slots)
    strips = [slot for slot in slots if slot is not title and _is_strip(slot, page)]
    bodies = [slot.box for slot in slots if slot.kind in (*CONTENT_KINDS, "pic") and slot not in (title, *strips)]
    # Some templates give the body itself only a few lines.
    bodies = bodies or sorted((slot.box for slot in strips if not _by_words(slot)), key=lambda box: box.area)[-1:]
    content = reduce(Box.joined, bodies) if bodies else None
    found: dict[Caption, Slot] = {}
    for slot in sorted(strips, key=lambda slot: (_by_words(slot) is None, slot.box.y)):
        if caption := _by_words(slot) or (content and _by_place(slot, title.box, content, scale)):
            # A "message" at the foot of the slide is its conclusion.
            found.setdefault("takeaway" if caption == "lead" and slot.box.y > page.height / 2 else caption, slot)
    captions = {id(slot): caption for caption, slot in found.items()}
    return [replace(slot, caption=captions.get(id(slot))) for slot in slots]


def _is_strip(slot: Slot, page: Box) -> bool:
    shaped = slot.box.height < _TALLEST * page.height and slot.box.width > _NARROWEST * page.width
    return slot.kind in TEXT_KINDS and shaped and not slot.turned


def _by_words(slot: Slot) -> Caption | None:
    labels = (slot.prompt.casefold(), slot.name.casefold().replace("_", " "))
    return next((caption for label in labels for caption, words in _WORDS.items() if re.search(words, label)), None)


def _by_place(slot: Slot, title: Box, content: Box, scale: float) -> Caption | None:
    box, middle = slot.box, slot.box.y + slot.box.height / 2
    # One that spans only a column is that column's heading.
    spans = box.width > 0.7 * content.width
    if title.y + title.height / 2 < middle < content.y:
        return "lead" if spans else None
    if middle < content.bottom:
        return None
    if slot.level().size <= _SOURCE_SIZE * max(1, scale) and not slot.filled:
        return "source"
    return "takeaway" if spans else None
