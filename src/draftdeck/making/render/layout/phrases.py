"""Breaks Japanese between phrases. A viewer would end a line at any character, inside a word, a name or a figure."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any

from draftdeck.deck import Span
from draftdeck.making.render.layout.breaks import Spans, is_japanese, sliced, text_of
from draftdeck.making.render.metrics import may_break, text_ems
from draftdeck.making.render.style import Para, Style

# What it costs to end a line at each kind of place, beside 1 for a line that is left empty.
_PAUSE, _PHRASE, _AUXILIARY, _IN_BRACKETS, IN_COMPOUND, _GUESS = -0.1, 0.0, 0.12, 0.3, 0.9, 2.0
_AFTER_MODIFIER = 0.06
_LINE, _SCARCE_LINE, _STUB = 0.4, 10.0, 0.6
STUB_EMS = 2.5
"""A last line that is shorter looks left over."""
# Longer text is left to flow, so that it can be edited without mending its line breaks.
_MOST_LINES, _LONGEST = 6, 300
_SPARE_EMS = 0.25

_KANJI, _KANA = "[一-鿿々]", "[ァ-ヶー]"
_STARTS = (
    (_GUESS, rf"(?<={_KANJI}{{2}})(?=し[てたま]|す[るべ]|され)"),
    (IN_COMPOUND, rf"(?<={_KANA}|[A-Za-z])(?={_KANJI}{{2}})|(?<=[ぁ-ん一-鿿])(?=[ァ-ヶA-Za-z])"),
    (_IN_BRACKETS, rf"(?<=[のをにはがとでへや])(?={_KANJI})"),
    (_AUXILIARY, r"(?<=[・／])|(?<=[一-鿿てで])(?=いただ|くださ)|(?<=[のをにはがと])(?=[ァ-ヶA-Za-z\d])|(?=[（(])"),
)
# Kanji mostly pair up into words, between a prefix and a suffix of one.
_KANJI_WORD = re.compile(
    rf"[不非未無再各]?{_KANJI}{{2}}(?:[的性率化者費額部長系型](?={_KANJI}{{2}}))?(?={_KANJI}{{2}})"
)
# Words that lean on the one before them, and those that lean on the next.
_LEANING = re.compile(
    "[（(]|ため|な[るりっらけい]|あ[るりった]|こと|もの|よう|ほど|うち|一方|あたり|当たり|(?<=[こそあど]の)"
)
_COMPOUND_VERB = re.compile(rf"(?<={_KANJI}[えきりちみげけび])(?={_KANJI}[きりみげしえけちせめれ]|つ[けき])")
_PAUSES = re.compile(r"[ 　、。：→｜]+")
_OPENING = re.compile("[「『【]")
# The phrase parser takes these for two phrases.
_COMPOUND_PARTICLE = re.compile("(?<=に)(?=よ[りるっ]|つい|おい|おけ|[対関][しす])|(?<=と)(?=して)")
_IN_WORD = re.compile(rf"(?<={_KANJI})(?={_KANJI})|(?<={_KANA})(?={_KANA})|(?<=[おご])(?={_KANJI})")
# Parted, 8億3,100万円 would read as two figures, and ▲35 as a gain.
_FIGURE = re.compile(
    r"[約第計月年]?[▲△+−]?(?:\d[\d,.]*[兆億万千年月〜～]*)+(?:[A-Za-z%％]+|[かカヶ]月|[ァ-ヶー]+|時間|週間|[一-鿿])?"
    r"(?:以[上下内降]|未満|[増減分度期末間目])?|[!-~]+"
)
_NAME = re.compile(rf"[「『][^「」『』]{{1,16}}[」』]|(?:{_KANA}+|[A-Za-z]+)(?: [A-Za-z][!-~]*)+")
_BRACKETS = re.compile(r"[（(【「『][^（()）【】「」『』]*[）)】」』]")


def phrased(para: Para, width: float, style: Style, most_lines: float = _MOST_LINES, is_heading: bool = False) -> Para:
    """With soft line breaks, if it is Japanese and they give no more than `most_lines`. A heading's lines are even."""
    if para.tail or not is_japanese(para.spans) or len(text_of(para.spans)) > _LONGEST:
        return para
    ems = (width - para.indent) / para.size - _SPARE_EMS
    for line_cost in (_LINE, _SCARCE_LINE):
        spans = _broken(para.spans, para.bold, style.stretch, ems, line_cost, is_heading)
        if text_of(spans).count("\n") < min(most_lines, _MOST_LINES):
            return replace(para, text=spans)
    return para


def parts_a_word(typed: Spans, broken: Spans) -> bool:
    """Whether a line of the broken text ends inside a compound word or a name."""
    if "\n" in (text := text_of(typed)):
        return False
    ends = accumulate(map(len, text_of(broken).split("\n")[:-1]))
    return any(break_costs(text).get(end, 0) >= IN_COMPOUND for end in ends)


@lru_cache(maxsize=512)
def break_costs(text: str) -> Mapping[int, float]:
    """Where a line may start, and how badly that reads."""
    costs = {match.start(): cost for cost, pattern in _STARTS for match in re.finditer(pattern, text)}
    costs |= {match.end(): _GUESS for match in _KANJI_WORD.finditer(text)}
    in_words = {match.start() for match in _IN_WORD.finditer(text)}
    for edge in accumulate(map(len, _phrase_parser().parse(text))):
        if edge not in in_words:
            costs[edge] = (
                _IN_BRACKETS
                if _LEANING.match(text, edge)
                else _PHRASE + _AFTER_MODIFIER * (text[edge - 1] in "のたるいな")
            )
        elif edge in costs:
            costs[edge] = IN_COMPOUND
    costs |= {match.start(): _PHRASE for match in _OPENING.finditer(text)}
    costs |= {match.end(): _PAUSE for match in _PAUSES.finditer(text)}
    costs |= {
        match.start(): IN_COMPOUND for joint in (_COMPOUND_PARTICLE, _COMPOUND_VERB) for match in joint.finditer(text)
    }
    for pattern, extra in ((_BRACKETS, _IN_BRACKETS), (_NAME, IN_COMPOUND), (_FIGURE, math.inf)):
        for match in pattern.finditer(text):
            for edge in costs.keys() & range(match.start() + 1, match.end()):
                costs[edge] = max(costs[edge], 0) + extra
    return {
        edge: cost
        for edge, cost in sorted(costs.items())
        if 0 < edge < len(text) and cost < math.inf and may_break(text[edge - 1], text[edge]) and text[edge].strip()
    }


@cache
def _phrase_parser() -> Any:
    import budoux

    return budoux.load_default_japanese_parser()


@lru_cache(maxsize=2048)
def _broken(spans: Spans, bold: bool, stretch: float, ems: float, line_cost: float, is_even: bool) -> Spans:
    if text_ems(spans, bold, stretch) <= ems + _SPARE_EMS:
        return spans
    text = text_of(spans)
    if (end := text.find("\n")) >= 0:
        parts = (sliced(spans, 0, end), sliced(spans, end + 1))
        head, rest = (_broken(part, bold, stretch, ems, line_cost, is_even) for part in parts)
        return (*head, Span("\n"), *rest)
    costs = {**break_costs(text), len(text): 0.0}
    # For each place, the cheapest way to end a line there.
    best: dict[int, tuple[float, list[int]]] = {0: (0, [0])}
    for end, cost in costs.items():
        options = []
        for start in reversed(best):
            if (used := text_ems(sliced(spans, start, end), bold, stretch)) > ems:
                break
            own = (1 - used / ems) ** 2 + cost
            if end == len(text):
                own = own * (1 if is_even else 0.3) + _STUB * (used < STUB_EMS + 2)
            options.append((best[start][0] + own + line_cost, [*best[start][1], end]))
        if options:
            best[end] = min(options)
    if len(text) not in best:
        return spans
    lines = (sliced(spans, start, end) for start, end in pairwise(best[len(text)][1]))
    return tuple(span for line in lines for span in (Span("\n"), *line))[1:]
