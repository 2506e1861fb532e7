"""Checks what a model wrote against the passages that it was given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from draftdeck.making.facts.agreement import gap
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.gate import Gate
from draftdeck.making.facts.stated import stated_in_text
from draftdeck.making.writer.quick.names import invented_names
from draftdeck.making.writer.quick.qualifiers import (
    ANY_PERIOD,
    Sighting,
    qualified,
    recurrence,
    recurrences_allowed,
    recurrences_named,
)
from draftdeck.making.writer.quick.words import as_line
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, Quantity, detect_language, find_quantities, normalise
from draftdeck.text.dated import dates_in
from draftdeck.text.directions import trend
from draftdeck.text.mentions import Mention
from draftdeck.text.terms import terms
from draftdeck.text.units import is_a_time

_DANGLING = re.compile(
    r"(?:[,:;、(（「\-–]|\.\.\.|…|\b(?:a|an|the|and|or|but|than|which)|\d%? (?:to|from|of)|が|(?<!も)の)$"
)
_CLAUSE_END = re.compile(r",(?!\d)|[;、]| (?:and|but|while|whereas) ")
_NOT = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t|な[いか]|(?<![ま必])ず(?![つれ])", re.IGNORECASE)
_DENIAL = re.compile(
    rf"{_NOT.pattern}|\b(?:unable|inability|without|lack\w*|fail\w*|miss\w*|short)\b|未|不[可足]", re.IGNORECASE
)
_UNTIL = re.compile("まで|後|期間|期限|以内")
_GRANTED = re.compile(
    r"(?<!be )\b(?:approved|authori[sz]ed|granted|decided|confirmed|allocated)\b"
    r"|(?:承認|決定|決裁)(?:済|され[たま]|しました|した)",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(r"[{}\ufffd]|</?think>|(.{2,}?)\1{3,}(?<![\d ,.0-])")
_EARLIER_PERIOD = re.compile(r"(?<!対)[前昨][年期月](?!\w{0,3}(?:比|より|から|対|並|[上下]回))")
_LEAST_SHARE_FROM_SOURCE = 0.4
_SHARE_OF_A_REPEAT = 0.8
_WIDE = ("ja", "zh", "ko")


@dataclass(frozen=True)
class _Clause:
    text: str
    terms: set[str]
    figures: list[Quantity]

    @classmethod
    def split(cls, sentence: str) -> list["_Clause"]:
        return [cls(text, terms(text), find_quantities(text)) for text in _CLAUSE_END.split(normalise(sentence))]

    def states(self, figure: Quantity) -> bool:
        return any(_is_said_by(figure, other) for other in self.figures)

    def lends_unit(self, figure: Quantity) -> bool:
        """Whether the figure has its unit from another number, as "12 weeks" of "12 robots for 8 weeks" does."""
        owners = [other for other in self.figures if figure.unit and other.unit == figure.unit]
        return bool(owners) and not any(_is_said_by(figure, other) for other in owners)


@dataclass(frozen=True)
class Evidence:
    """The sentences that a slide cites, and the headings and titles around them."""

    sentences: Sequence[str]
    context: str
    language: str
    translated: bool = False
    """The slide is in another language than the sentences, so that only figures can be compared."""

    def faults(self, text: str) -> Iterator[str]:
        """Yields what is wrong with one title or point, worded for the model and the user alike."""
        yield from (match.fault for match in self._gate.read(text) if match.fault)
        if self.translated:
            return
        # German writes every noun with a capital.
        for name in invented_names(text, self._text, capitals_mark_names=not self.language.startswith("de")):
            yield Notice('the name "{name}" is not in the source', name=name)
        own = terms(text)
        if len(own) > 3 and len(own & self._terms) < _LEAST_SHARE_FROM_SOURCE * len(own):
            yield Notice('"{text}" is not what the source says', text=text)
        # "前年比12%増" compares with last year; "前年の生産量" would be about it.
        if (earlier := _EARLIER_PERIOD.search(text)) and not _EARLIER_PERIOD.search(self._text):
            yield Notice('the source says nothing of "{text}" itself', text=earlier[0])
        if _GRANTED.search(text) and not _GRANTED.search(self._text):
            yield Notice('"{text}" tells a request as a decision', text=text)
        for clause in _Clause.split(text):
            yield from self._distortions(clause, text)
            yield from self._gained_periods(clause)

    def lost_periods(self, point: str) -> Iterator[str]:
        """A yearly cost without its "a year" reads as a single payment."""
        if self.translated or ANY_PERIOD.search(point):
            return
        for figure in find_quantities(point):
            sightings = self._sightings(figure)
            if figure.unit in CURRENCIES and sightings and all(recurrence(*sighting) for sighting in sightings):
                yield Notice('"{figure}" has lost its period, such as "a year"', figure=figure.text)

    def restored(self, point: str) -> str:
        """Returns the point with the qualifiers that the source gives its figures, which is quicker than a retry."""
        for figure in () if self.translated else reversed(find_quantities(point)):
            point = qualified(point, figure, self._sightings(figure))
        return point

    def _gained_periods(self, clause: _Clause) -> Iterator[str]:
        """A first year's cost with "/year" after it reads as one that recurs."""
        amounts = [figure for figure in clause.figures if figure.unit in CURRENCIES]
        nearby = recurrences_named(clause.text) if len(amounts) == 1 else []
        for figure in amounts:
            period = recurrence(clause.text, figure) or next(iter(nearby), "")
            allowed = [recurrences_allowed(*sighting, self._text) for sighting in self._sightings(figure)]
            if period and allowed and not any(period in own for own in allowed):
                yield Notice(
                    'the source does not say "{figure}" each {period}', figure=figure.text, period=Notice(period)
                )

    def _sightings(self, figure: Quantity) -> list[Sighting]:
        return [(home.text, own) for home in self._clauses for own in home.figures if _is_said_by(figure, own)]

    def _homes(self, figure: Quantity) -> list[_Clause]:
        return [clause for clause in self._clauses if clause.states(figure)]

    def _distortions(self, clause: _Clause, whole: str) -> Iterator[str]:
        """Small models put real figures on the wrong things, and turn statements round."""
        if not self._clauses:
            return
        closest = max(self._clauses, key=lambda other: len(clause.terms & other.terms))
        closeness = len(clause.terms & closest.terms)
        dates = [one.figure for one in dates_in(clause.text, clause.figures) if one.period]
        for figure in clause.figures:
            homes = self._homes(figure)
            if any(date.start <= figure.start < date.end for date in dates):
                # The 3 of "Q3" is no rounding of "3.1 hours".
                homes = [home for home in homes if any(own.value == figure.value for own in home.figures)]
            rivals = [other for other in closest.figures if _are_alike(other.unit, figure.unit)]
            # A point may join two clauses, so only a figure that displaces another one is suspect.
            displaces = closeness and rivals and not any(clause.states(rival) for rival in rivals)
            displaces = displaces and all(len(clause.terms & home.terms) < closeness for home in homes)
            telling = clause.terms - closest.terms - terms(figure.text)
            displaces = displaces and not any(telling & home.terms for home in homes)
            if homes and (displaces or all(home.lends_unit(figure) for home in homes)):
                yield Notice('"{figure}" belongs to something else in the source', figure=figure.text)
            if homes and all(map(_is_denied, self._sightings(figure))) and not _DENIAL.search(clause.text):
                yield Notice('"{text}" drops a "not" of the source', text=clause.text.strip())
            if homes and all("までに" in home.text for home in homes) and not _UNTIL.search(clause.text):
                yield Notice('"{text}" is not what the source says', text=clause.text.strip())
            if homes and trend(clause.text) and all(trend(home.text) == -trend(clause.text) for home in homes):
                yield Notice('"{text}" reverses the source', text=clause.text.strip())
        copied = len(clause.terms) >= 3 and clause.terms <= closest.terms and 2 * closeness > len(closest.terms)
        if copied and _DENIAL.search(closest.text) and not _DENIAL.search(whole):
            yield Notice('"{text}" drops a "not" of the source', text=clause.text.strip())

    @cached_property
    def _text(self) -> str:
        return "\n".join([self.context, *self.sentences])

    @cached_property
    def _terms(self) -> set[str]:
        return terms(self._text)

    @cached_property
    def _gate(self) -> Gate:
        return Gate([stated_in_text(self._text)])

    @cached_property
    def _clauses(self) -> list[_Clause]:
        return [clause for sentence in self.sentences for clause in _Clause.split(sentence)]


def line_faults(text: str) -> Iterator[str]:
    """Yields what is wrong with one title or point whatever its source."""
    if not any(char.isalnum() for char in text):
        yield Notice("a line is empty")
    elif _DANGLING.search(text) or any(text.count(left) > text.count(right) for left, right in ("()", "（）", "「」")):
        yield Notice('"{text}" is cut off', text=text)
    elif _NOT_PROSE.search(text):
        yield Notice('"{text}" is garbled', text=text)


def list_faults(points: Sequence[str], language: str = "") -> Iterator[str]:
    """Yields what is wrong with a slide's points taken together, and with their language if one is given."""
    said = [terms(point) | {str(figure.value) for figure in find_quantities(point)} or {point} for point in points]
    for index, point in enumerate(points):
        if any(
            len(said[index] & earlier) >= _SHARE_OF_A_REPEAT * len(said[index] | earlier) for earlier in said[:index]
        ):
            yield Notice('"{text}" repeats another point', text=point)
    # Short Latin text is too easily taken for another Latin language, so only the script is compared.
    if language and language.startswith(_WIDE) != (detect_language(" ".join(points)) or "").startswith(_WIDE):
        yield Notice("it is in the wrong language")


def point_faults(points: Sequence[str], language: str = "", evidence: Evidence | None = None) -> Iterator[str]:
    """Yields all that is wrong with a slide's points, as a model wrote them."""
    lines = [as_line(point) for point in points]
    for line in lines:
        yield from line_faults(line)
        yield from evidence.faults(line) if evidence else ()
    yield from list_faults(lines, language)


def _is_denied(sighting: Sighting) -> bool:
    """In "Two faults: it did not start", the "not" is no part of the figure's statement."""
    text, start = sighting[0], sighting[1].start
    return bool(_NOT.search(text[:start].rpartition(": ")[2] + text[start:].partition(": ")[0]))


def _are_alike(unit: str, other: str) -> bool:
    return unit == other or (is_a_time(unit) and is_a_time(other))


def _is_said_by(figure: Quantity, source: Quantity) -> bool:
    """Finds the clause of a figure that the gate has passed."""
    return gap(Mention(figure), Fact(source)) is not None or (not figure.unit and figure.value == source.value)
