"""Which of a table's labels some words name, in longer or shorter form."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from draftdeck.text import Period, find_periods, folded, normalise, read_heading, read_period, read_periods
from draftdeck.text.dated import relation
from draftdeck.text.terms import FUNCTION_WORDS

_WORD = re.compile(r"[^\W\d_\u3000-\u9fff\uac00-\ud7af]+")
_RUN = re.compile(r"[ァ-ヺー]+|[一-鿿々]+|[\uac00-\ud7af]+")
_HIRAGANA = re.compile(r"[ぁ-ゖ]+")
_NUMBER = re.compile(r"(?:([A-Za-z]+)[ #-]?|([^\W\d]))?(?<![\d.,$¥€£])(\d+)(?![.,]?\d| ?%)")
_PLURAL = re.compile(r"(?<=\w{3})(?:ies|y|(?<=[sxh])es|(?<!s)s)$")
_LITTLE_WORDS = FUNCTION_WORDS | {"a", "an", "of", "in", "on", "at", "to", "by", "or"}
# "Up on 2024" and 2030年までに say nothing of when the figure beside them holds.
_COMPARED_BEFORE = re.compile(r"\b(?:by|until|since|than|from|vs\.?|versus|against|over|up on|down on) $|対$", re.I)
_COMPARED_AFTER = re.compile(r"[^\W\d]{0,2}?(?:まで|から|より|以[降来]|[とに]?比)|を[^、。]*[上下]回")
_RELATIVE = re.compile(r"\b(?:last|prior|previous|earlier|ago|before|next|LY|PY)\b|[前昨先翌来][年期月週回]", re.I)
_GRAND_TOTAL = re.compile(r"(?:grand ?)?totals?|overall|総?合?計|全[体社]")
_MOST_LABELS_SEARCHED = 500

REST = re.compile(r"\b(?:others?|rest|remaining)\b|その他|それ以外|以外|残り", re.IGNORECASE)


def label_key(label: str) -> str:
    """Returns a row's or column's name without its unit, in the form in which two are compared."""
    return folded(read_heading(label.strip()).name)


def is_grand_total(label: str) -> bool:
    return bool(_GRAND_TOTAL.fullmatch(label_key(label)))


def is_wide_text(text: str) -> bool:
    """Labels in one script name nothing in the other."""
    return bool(_RUN.search(text))


@dataclass(frozen=True)
class Wording:
    """What a line, or the labels of a slide's cell, may name."""

    words: frozenset[str]
    periods: tuple[Period, ...] = ()
    parts: tuple[frozenset[str], ...] = ()
    """Each of a cell's labels by itself, which may be a short form of the source's."""
    is_relative: bool = False
    """It says "last year" or the like, so the slide's period may not be its own."""
    of_all: frozenset[str] | None = None
    """The words of the figure's own clause, if that says "overall" or the like after a clause about a part."""

    def __or__(self, other: "Wording") -> "Wording":
        return Wording(
            self.words | other.words,
            self.periods + other.periods,
            self.parts + other.parts,
            self.is_relative or other.is_relative,
            self.of_all,
        )

    @property
    def undated(self) -> "Wording":
        return replace(self, periods=())


NO_WORDS = Wording(frozenset())


@lru_cache(maxsize=2048)
def wording_of(text: str) -> Wording:
    text, periods = normalise(text), []
    rest = text
    for found in find_periods(text):
        rest = rest[: found.start] + " " * len(found.text) + rest[found.end :]
        if not (_COMPARED_BEFORE.search(text[: found.start]) or _COMPARED_AFTER.match(text, found.end)):
            periods.append(found.period)
    words = {_stem(word) for word in _WORD.findall(rest)} | _numbers(rest)
    words |= {f"#{digits}" for *_, digits in _NUMBER.findall(rest)}
    for run in (*_RUN.findall(rest), *_HIRAGANA.findall(rest)):
        words |= set(_pairs(run) or [run])
    return Wording(frozenset(words), tuple(periods), is_relative=bool(_RELATIVE.search(text)))


def wording_of_labels(*labels: str) -> Wording:
    wording = NO_WORDS
    for label in filter(None, labels):
        words, period = read_label(label)
        own = wording_of(label)
        periods = (period,) if period and len(own.periods) < 2 else own.periods
        wording |= Wording(own.words, periods, (words,) if words else (), own.is_relative)
    return wording


@lru_cache(maxsize=4096)
def read_label(label: str) -> tuple[frozenset[str], Period | None]:
    """Returns the words that name a label, and its period if it has just one."""
    heading = read_heading(label)
    text = normalise(heading.name if heading.is_known else label)
    found = find_periods(text)
    # 前期 is a period too, but only among others like it.
    whole = read_period(text) if found or any(map(str.isdecimal, text)) else None
    if whole and not found:
        return frozenset(), whole
    for one in reversed(found):
        text = f"{text[: one.start]} {text[one.end :]}"
    own = [one.period for one in found] if len(found) == 1 else wording_of(label).periods
    return words_of(text), whole or (own[0] if len(own) == 1 else None)


@dataclass(frozen=True)
class Pick:
    """What some words make of an axis. None stands for all its labels."""

    allowed: frozenset[str] | None = None
    """Those that are left when the words name others instead."""
    likely: frozenset[str] | None = None
    """The allowed ones that the words name best, if only in part."""
    named: frozenset[str] = frozenset()
    """Those that they name wholly, period and all."""


class Axis:
    """The distinct labels of one column of a table, or of its header."""

    def __init__(self, labels: Iterable[str], pause: Callable[[], None] = lambda: None, subject: str = "") -> None:
        """`subject` is what the table says of all its cells."""
        self._subject = subject
        self.labels = [label for label in dict.fromkeys(labels) if label]
        self._pause, self._is_long = pause, len(self.labels) > _MOST_LABELS_SEARCHED

    @cached_property
    def periods(self) -> dict[str, Period]:
        if self._is_long:
            is_dated = any(read_periods(self.labels[:: len(self.labels) // 50]))
            found = read_periods(self.labels, self._pause) if is_dated else []
        else:
            # Only its column shows whether a date has the day or the month first.
            in_column = zip(self.labels, read_periods(self.labels, self._pause), strict=True)
            found = [one if one and one.grain == "day" else read_label(label)[1] for label, one in in_column]
        return {label: period for label, period in zip(self.labels, found, strict=False) if period}

    @cached_property
    def keys(self) -> set[str]:
        return set(map(folded, self.labels))

    @property
    def distinct_periods(self) -> Iterable[Period]:
        return self._by_period.keys()

    def words(self, label: str) -> frozenset[str]:
        period = self.periods.get(label)
        if period and (self._is_long or (period.grain == "day" and not read_label(label)[1])):
            return frozenset()
        return words_of(normalise(label)) if self._is_long else read_label(label)[0]

    def pick(self, said: Wording) -> Pick:
        pick = self._by_words(said)
        if said.of_all is None or not self._totals or self._by_words(Wording(said.of_all)).likely:
            return pick
        # "Overall" may still mean all of the part that was named, across the table's other side.
        return Pick(pick.allowed and pick.allowed | self._totals, self._totals, self._totals)

    @cached_property
    def _totals(self) -> frozenset[str]:
        """A month's figure "overall" is not that of all the months."""
        labels = () if self._is_long or self.periods else self.labels
        return frozenset(label for label in labels if is_grand_total(label))

    def _by_words(self, said: Wording) -> Pick:
        hits = defaultdict[str, set[str]](set)
        for word in (said.words & self._index.keys()) - self._ambient:
            for label in self._index[word]:
                hits[label].add(word)
        whole = {label for label, own in hits.items() if self.words(label) - self._common - self._ambient <= own}
        is_short = not whole  # "Units" may be short for "Unit price", but is no proof against "Qty".
        whole = whole or {
            label for label, own in hits.items() if any(part <= self.words(label) and part & own for part in said.parts)
        }
        rivals = {frozenset(hits[label]) for label in whole}
        kept = {
            label
            for label, own in hits.items()
            if not any(own < rival or (own == rival and label not in whole) for rival in rivals)
        }
        most = max((len(hits[label]) for label in kept), default=0)
        likely = kept & whole or {label for label in kept if len(hits[label]) == most}
        named = kept & whole
        if not whole:
            # A label that has only the words of all the others is named by those, or by its period alone.
            is_said = not self._common or self._common <= said.words or any(part <= self._common for part in said.parts)
            named = set(self._plain) if is_said else set()
        pick = Pick(frozenset(kept) if whole and not is_short else None, frozenset(likely) or None, frozenset(named))
        return self._in_periods(pick, said.periods) if self.periods else pick

    def _in_periods(self, pick: Pick, periods: Sequence[Period]) -> Pick:
        same, within, apart = set[str](), set[str](), set[str]()
        for period, labels in self._by_period.items() if periods else ():
            by_grain = defaultdict[str, set[str]](set)
            for said in periods:
                by_grain[said.grain].add(relation(period, said))
            # "2025" and "March" narrow each other, while "March" and "April" are two choices.
            if any(found == {"apart"} for found in by_grain.values()):
                apart.update(labels)
            elif found := set().union(*by_grain.values()) & {"same", "within"}:
                (same if "same" in found else within).update(labels)
        named = frozenset(label for label in pick.named if label in same or label not in self.periods)
        if not periods and len(pick.named) == 1 and all(map(self.words, pick.named)):
            named = pick.named  # "Sales" is enough for the one column "November sales".
        if not (apart or same or within):
            return Pick(pick.allowed, pick.likely, named)
        allowed = (
            frozenset(self.labels if pick.allowed is None else pick.allowed) | same.intersection(self._plain)
        ) - apart
        likely = allowed & (pick.likely or allowed) or allowed
        return Pick(allowed, likely & same or likely & within or likely, named)

    @cached_property
    def _by_period(self) -> dict[Period, list[str]]:
        found = defaultdict[Period, list[str]](list)
        for label, period in self.periods.items():
            found[period._replace(time="") if period.time else period].append(label)
        return found

    @cached_property
    def _common(self) -> frozenset[str]:
        """The words that tell no label from another."""
        sample = self.labels[:: len(self.labels) // _MOST_LABELS_SEARCHED + 1] if self._is_long else self.labels
        counts = Counter(word for label in sample for word in self.words(label))
        least = len(sample) // 2 if self._is_long else len(sample)
        return frozenset(word for word, count in counts.items() if count >= least)

    @cached_property
    def _ambient(self) -> frozenset[str]:
        """Beside months, a column "Sales total" does not claim the word "sales" that the caption gives them all."""
        return (
            words_of(self._subject)
            if 2 * len(self._plain) >= len(self.labels) - 2 > 0 and self.periods
            else frozenset()
        )

    @cached_property
    def _plain(self) -> list[str]:
        if self._is_long:
            return list(self.periods)
        return [
            one for one in self.labels if (words := self.words(one)) <= self._common and (words or one in self.periods)
        ]

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        index = defaultdict[str, list[str]](list)
        for label in self.labels:
            self._pause()
            for word in self.words(label) - self._common:
                index[word].append(label)
        return index


@lru_cache(maxsize=8192)
def words_of(text: str) -> frozenset[str]:
    """Returns the words that tell a label or a clause from others."""
    words = _WORD.findall(text)
    found = {_stem(word) for word in words if word.lower() not in _LITTLE_WORDS or word.isupper()} | _numbers(text)
    found |= {pair for run in _RUN.findall(text) for pair in _pairs(run) or [run]}
    hiragana = {pair for run in _HIRAGANA.findall(text) for pair in _pairs(run)}
    return frozenset(found or hiragana | set(map(_stem, words)))


def _stem(word: str) -> str:
    """Only its capital tells plan A from the article."""
    return word if len(word) == 1 else _PLURAL.sub("", word.lower())


def _numbers(text: str) -> set[str]:
    """A number goes with the word before it, so that "Store 3 sold 17" does not name Store 17."""
    return {f"{word.lower() or letter}#{digits}" for word, letter, digits in _NUMBER.findall(text)}


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]
