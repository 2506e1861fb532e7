"""Meeting transcripts and subtitles (WebVTT, SubRip, SubViewer): who said what, without the timings."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.prose import ends_sentence, join_lines, tidy

_TIME = r"\d{1,4}(?::\d{1,2}){1,2}(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"\s*{_TIME} *--> *\d.*|\d:\d\d:\d\d\.\d{{3}},\d:\d\d:\d\d\.\d{{3}}\s*")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,60})?(?:[ \t]([^<>]{0,200}))?>")
# Only the formats' own tags, since `a < 3 and b > 2` is often typed without escapes.
_MARKUP = re.compile(
    rf"<rt>[^<>]*(?:</rt>)?|</?(?:[cibuv]|ruby)(?:\.[^\s<>]{{1,60}})?>|</?(?:font|lang)(?: [^<>]{{0,200}})?>|<{_TIME}>"
    r"|\{\\[^{}]{1,80}\}",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"&#?\w{1,8};")
_NEW_VOICE = re.compile(r">> ?|- (?!\d)")
_LABEL = re.compile(
    r"[(（\[【](?P<enclosed>[^\W\d][^\[\]【】]{0,60}?)[)）\]】](?![)）])[:：]?\s*"
    r"|(?P<bare>\w[^:：。、!?！？]{0,60}?)(?:：|:(?!\d|//))\s*"
)
_SOUND = re.compile("[a-z ]+|Music|Applause|Laughter|笑い?|拍手|音楽")
_TURN_CHARACTERS = 250
_FIGURES_MEET = re.compile(r"[\d十百千万億兆][.,]?\n[\d十百千万億兆]")


class _Words(NamedTuple):
    speaker: str | None
    """None where the same person goes on, and empty where another starts who is not named."""
    text: str


def is_captions(start: str) -> bool:
    """An agenda's `10:00 --> 11:00` has no fractions of a second."""
    lines = start.lstrip().splitlines()[:2]
    return start.startswith("WEBVTT") or any(
        _TIMING.fullmatch(line) and re.search(r":\d+[.,]\d", line) for line in lines
    )


def read(data: bytes, collector: Collector) -> None:
    cues = _without_repeats(list(_cues(collector.decode(data), collector)))
    names = _names(cues)
    speaker, turn, length = "", list[str](), 0
    for words in (words for cue in cues for line in cue for words in _spoken(line, names)):
        collector.pause()
        is_other = words.speaker == "" or words.speaker not in (None, speaker)
        # Each passage of a long speech names its speaker again.
        is_long = length > _TURN_CHARACTERS * (1 if turn and ends_sentence(turn[-1]) else 3)
        if is_other or is_long or (turn and _FIGURES_MEET.search(f"{turn[-1][-2:]}\n{words.text[:1]}")):
            _add_turn(speaker, turn, collector)
            turn, length = [], 0
        speaker = speaker if words.speaker is None else words.speaker
        if words.text:
            turn.append(words.text)
            length += len(words.text)
    _add_turn(speaker, turn, collector)


def _add_turn(speaker: str, turn: list[str], collector: Collector) -> None:
    if turn:
        collector.literal(f"{speaker}: {join_lines(turn)}" if speaker else join_lines(turn))


def _cues(text: str, collector: Collector) -> Iterator[list[str]]:
    """The lines of each cue. Words after a stray blank line still belong to the cue above."""
    lines = text.split("\n")
    cue: list[str] = []
    is_comment = False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        collector.pause()
        if _TIMING.fullmatch(line):
            yield cue
            cue, is_comment = [], False
        elif not before and text.startswith("WEBVTT") and _NO_CUE.match(line):
            is_comment = True
        elif line.strip() and not is_comment:
            is_cue_name = "-->" in after and _TIMING.fullmatch(after) and (not before.strip() or line.strip().isdigit())
            if not is_cue_name:
                cue.append(_MARKUP.sub("", line).strip())
    yield cue


def _without_repeats(cues: list[list[str]]) -> list[list[str]]:
    """Rolling captions show each line again above the next."""
    cues = [lines for cue in cues if (lines := list(filter(None, cue)))]
    repeats = [cue[0] == before[-1] for before, cue in zip([[""], *cues], cues, strict=False)]
    if sum(repeats) * 3 <= len(cues):
        return cues
    return [rest for cue, is_repeat in zip(cues, repeats, strict=True) if (rest := cue[1:] if is_repeat else cue)]


def _names(cues: list[list[str]]) -> set[str]:
    """The labels that are speakers: all where most cues have one, and otherwise those that recur."""
    found = ((cue, _LABEL.match(_NEW_VOICE.sub("", cue[0], count=1))) for cue in cues)
    # `[Music]` and `(laughs)` are sounds.
    labels = Counter(
        _name(label)
        for cue, label in found
        if label
        and (label["bare"] or ((cue[1:] or label.end() < len(label.string)) and not _SOUND.fullmatch(_name(label))))
    )
    return {name for name, count in labels.items() if count > 1 or labels.total() * 2 > len(cues)}


def _name(label: re.Match[str]) -> str:
    return tidy(label["enclosed"] or label["bare"])


def _spoken(line: str, names: set[str]) -> Iterator[_Words]:
    text, *voiced = _VOICE.split(line)
    speaker = None
    if change := _NEW_VOICE.match(text := _unescaped(text)):
        speaker, text = "", text[change.end() :]
    if (label := _LABEL.match(text)) and _name(label) in names:
        speaker, text = _name(label), text[label.end() :]
    yield _Words(speaker, text)
    for name, words in zip(voiced[::2], voiced[1::2], strict=True):
        yield _Words(tidy(_unescaped(name or "")), _unescaped(words))


def _unescaped(text: str) -> str:
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text).strip()
