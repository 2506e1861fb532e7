"""Cuts a text that is too long for its place."""

import re
from collections.abc import Callable

from draftdeck.deck import Span

type Spans = tuple[Span, ...]

_JAPANESE = re.compile("[\u3041-\u30ff\u4e00-\u9fff]")
_SENTENCE_END = re.compile(r"[。！？\n]|[.!?] ")
_PAUSE = re.compile(r"[、，\s]")


def text_of(spans: Spans) -> str:
    return "".join(span.text for span in spans)


def sliced(spans: Spans, start: int, end: int | None = None) -> Spans:
    """The runs between two positions in their text."""
    result, offset = [], 0
    for span in spans:
        if end is not None and offset >= end:
            break
        if text := span.text[max(0, start - offset) : None if end is None else end - offset]:
            result.append(span._replace(text=text))
        offset += len(span.text)
    return tuple(result)


def cut(spans: Spans, fits: Callable[[Spans], bool]) -> tuple[Spans, Spans]:
    """The longest beginning that fits, never empty and ended at a sentence or word if one is near, and the rest."""
    length = sum(len(span.text) for span in spans)
    low, high = 1, 64
    # Doubling first keeps the cost in line with what is taken, not with what remains.
    while fits(sliced(spans, 0, high)):
        if high >= length:
            return spans, ()
        low, high = high, high * 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(sliced(spans, 0, middle)) else (low, middle)
    head = text_of(sliced(spans, 0, low))
    ends = ([match.end() for match in pattern.finditer(head, int(low * 0.6))] for pattern in (_SENTENCE_END, _PAUSE))
    end = next((found[-1] for found in ends if found), low)
    return sliced(spans, 0, end), sliced(spans, end)


def is_japanese(spans: Spans) -> bool:
    return any(_JAPANESE.search(span.text) for span in spans)
