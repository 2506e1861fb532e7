"""Cuts a text that is too long for its place, and breaks Japanese headings between phrases."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any

from draftdeck.deck import Span
from draftdeck.making.render.metrics import may_break

type Spans = tuple[Span, ...]

_JAPANESE = re.compile("[\u3041-\u30ff\u4e00-\u9fff]")
_SENTENCE_END = re.compile(r"[。！？\n]|[.!?] ")
_PAUSE = re.compile(r"[、，\s]")
_WORD_EDGE = re.compile(
    "(?<=[のをにはがとでへやァ-ヶーA-Za-z・])(?=[一-鿿])|(?<=[ぁ-ん一-鿿・])(?=[ァ-ヶA-Za-z])"
    "|(?P<weak>(?<=[一-鿿]{2})(?=[一-鿿]{2}|[しすさ]))"
)
# The phrase parser takes these for two phrases.
_COMPOUND_PARTICLE = re.compile("(?<=に)(?=よ[りるっ]|つい|おい|おけ|[対関][しす])|(?<=と)(?=して)")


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


def broken_between_phrases(
    spans: Spans, width: float, measure: Callable[[Spans], float], between_words: bool = False
) -> Spans:
    """Japanese text with line breaks between phrases: as few as the width allows, and the lines as even as can be."""
    text = text_of(spans)
    if "\n" in text or len(text) > 300 or not is_japanese(spans) or measure(spans) <= width:
        return spans
    phrases = phrase_edges(text)
    words = (edge for edge, is_guess in word_edges(text) if between_words and not is_guess)
    edges = sorted({*phrases, *(edge for edge in words if may_break(text[edge - 1], text[edge]))})
    lengths = [measure(sliced(spans, start, end)) for start, end in pairwise(edges)]
    if max(lengths) > width:
        return spans
    breaks = _even_breaks(lengths, width, [_merit(text, edge) - 0.25 * (edge not in phrases) for edge in edges[1:]])
    lines = [sliced(spans, edges[start], edges[end]) for start, end in pairwise(breaks)]
    return tuple(span for line in lines for span in (Span("\n"), *line))[1:]


@cache
def _phrase_parser() -> Any:
    import budoux

    return budoux.load_default_japanese_parser()


def word_edges(text: str) -> list[tuple[int, bool]]:
    """Where a Japanese word may end inside a phrase, each with whether that is only a guess among kanji."""
    return [(match.start(), match["weak"] is not None) for match in _WORD_EDGE.finditer(text)]


@lru_cache(maxsize=512)
def phrase_edges(text: str) -> Sequence[int]:
    """Where its phrases start, and its length last."""
    edges = set(accumulate(map(len, _phrase_parser().parse(text))))
    edges |= {match.end() for match in re.finditer(r"[ 　、：→]+", text)}
    edges |= {match.start() for match in re.finditer("[（「『【]", text)}
    edges -= {match.start() for match in _COMPOUND_PARTICLE.finditer(text)}

    def allowed(before: str, after: str) -> bool:
        inside_word = before.isdigit() or (before.isascii() and after.isascii() and before != " ")
        # Parted, 8億3,100万円 would read as two figures, and ▲35 as a gain.
        inside_figure = before in "兆億万▲△+−" and after.isdigit()
        return may_break(before, after) and not (inside_word or inside_figure) and not after.isspace()

    return [
        0,
        *sorted(edge for edge in edges if 0 < edge < len(text) and allowed(*text[edge - 1 : edge + 1])),
        len(text),
    ]


def _merit(text: str, edge: int) -> float:
    """A line ends best at a pause, and worst inside brackets."""
    is_in_brackets = sum(map(text[:edge].count, "（「『【")) > sum(map(text[:edge].count, "）」』】"))
    return 0.25 * (text[edge - 1] in "、。：　 ") - 0.25 * is_in_brackets


def _even_breaks(lengths: Sequence[float], width: float, merits: Sequence[float]) -> list[int]:
    """The phrases at which lines start, and the number of phrases last."""
    best: list[tuple[int, float, list[int]]] = [(0, 0, [0])]
    for end in range(1, len(lengths) + 1):
        options, used = [], 0.0
        for start in range(end - 1, -1, -1):
            if (used := used + lengths[start]) > width:
                break
            lines, cost, breaks = best[start]
            options.append((lines + 1, cost + (used / width) ** 2 - merits[end - 1], [*breaks, end]))
        best.append(min(options))
    return best[-1][2]
