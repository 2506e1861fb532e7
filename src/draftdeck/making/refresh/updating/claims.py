"""Finds the sentences that the new data makes false, as far as arithmetic shows that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from draftdeck.making.refresh.data.formulas import (
    Comparison,
    Formula,
    Stretch,
    Sum,
    earlier,
    narrowed,
    subject_of,
    sums_in,
)
from draftdeck.making.refresh.data.ledger import Ledger
from draftdeck.making.refresh.linking.subjects import REFERENCES
from draftdeck.making.refresh.slides.cues import Cue, Words, with_synonyms, words_of
from draftdeck.making.refresh.slides.figures import MARKS, without_marks
from draftdeck.making.refresh.slides.grids import Grid
from draftdeck.making.refresh.slides.pages import Outcome, Page, Wording, sentence_spans
from draftdeck.making.refresh.updating.moves import Step
from draftdeck.messages import Notice
from draftdeck.text import Period, folded, is_total

_CLAIMS: frozenset[Cue] = frozenset({"above", "below", "extreme", "verdict"})
_MOST_APART = 2
_FALSE = Notice("the new data makes it false")
_UNCHECKED = Notice("it was said of the earlier figures, and cannot be checked against the new")


class Suspect(NamedTuple):
    wording: Wording
    sentence: int
    is_false: bool
    """Otherwise it may well be."""

    @property
    def reason(self) -> str:
        return _FALSE if self.is_false else _UNCHECKED


@dataclass(frozen=True)
class Topic:
    """Something that the deck gives figures of, with the words that it uses for it."""

    sum: Sum
    words: frozenset[str]
    slide: int


def marked_earlier(page: Page) -> list[Suspect]:
    return [
        Suspect(one, number, is_false=False)
        for one in page.wordings
        for number, (start, _) in enumerate(sentence_spans(one.was) if one.was != without_marks(one.was) else ())
        if one.was.startswith(MARKS, start)
    ]


def topics_of(page: Page, ledger: Ledger) -> list[Topic]:
    found: list[tuple[Formula, str]] = []
    for exhibit in page.exhibits:
        if link := exhibit.link:
            grid = exhibit.grid.turned(link.is_transposed)
            total = next(
                (
                    row.labels
                    for row, line in zip(link.rows[::-1], grid.rows[::-1], strict=True)
                    if is_total(line.label)
                ),
                (),
            )
            found += [
                (narrowed(one.rule.formula, total), line.text)
                for one, line in zip(link.columns, grid.columns, strict=True)
                if one.rule
            ]
    found += [(rule.formula, page.caption(one)) for one in page.wordings for rule in one.rules.values()]
    topics = []
    for formula, name in found:
        for one in sums_in(formula):
            book = ledger.book_of(one)
            names = [book.measures[one.measure].title if book else "", *(label for _, label in one.where), name]
            topics.append(Topic(replace(one, is_base=False, way="sum"), words_of("\n".join(names)).topics, page.number))
    return topics


class Judge:
    """`before` is the earlier data. Without it, the new data's earlier periods stand in."""

    def __init__(self, topics: Sequence[Topic], before: Ledger | None) -> None:
        self.before = before
        self.topics = list({(one.sum, one.words): one for one in topics}.values())
        self.by_slide: dict[int, list[Topic]] = {}
        for topic in topics:
            self.by_slide.setdefault(topic.slide, []).append(topic)

    def suspects(self, page: Page, step: Step) -> Iterator[Suspect]:
        for wording in page.wordings:
            if not words_of(wording.was).cues & _CLAIMS:
                continue
            text = wording.text
            for number, (start, end) in enumerate(sentence_spans(text)):
                words = words_of(text[start:end])
                own = [one for one in wording.outcomes.values() if one.sentence == number]
                is_dated = any(step.old.extent(one.period) for one in words.periods) and number not in wording.moved
                is_history = is_dated and not own and not any(_holds_latest(one.period, step) for one in words.periods)
                if not words.cues & _CLAIMS or is_history or "unmeasured" in words.cues:
                    continue
                holds = self._holds(page, words, own, step)
                is_renewed = number in wording.moved or any(one.new not in (None, one.old.value) for one in own)
                is_exposed = is_renewed or (
                    page.is_changed and (wording.is_heading or bool(self._subjects(page, words, [], step)))
                )
                if holds is False or (holds is None and is_exposed):
                    yield Suspect(wording, number, holds is False)

    def comparisons(self, one: Sum, step: Step) -> dict[Cue, Formula]:
        """Returns what a sum may be compared with, by the cue that says so."""
        found: dict[Cue, Formula] = {}
        if one.stretch:
            found["previous"] = earlier(one, one.stretch.cycle or one.stretch.length)
            found["last year"] = earlier(one, step.new.per_year)
        ledger, book, fitting = step.ledger, step.ledger.book_of(one), defaultdict[Cue, list[Sum]](list)
        for other, measure in ledger.streams:
            if (cue := _reference(ledger, Sum(other.key, measure))) and (
                other is book or other.is_dated == bool(one.stretch)
            ):
                where = tuple(label for label in one.where if other is book or other.column_of(label))
                base = Sum(other.key, measure, where, one.unless if other is book else (), one.stretch)
                if (where == one.where or self._is_a_whole(one)) and _are_alike(one, base, step):
                    fitting[cue].append(base)
        return found | {cue: bases[0] for cue, bases in fitting.items() if len(bases) == 1}

    def is_actual(self, one: Sum, step: Step) -> bool:
        return not _reference(step.ledger, one)

    def _is_a_whole(self, one: Sum) -> bool:
        """Whether a sum's labels are those that all its measure's figures have, as a filter on status is."""
        alike = [own.sum.where for own in self.topics if (own.sum.table, own.sum.measure) == (one.table, one.measure)]
        return all(set(one.where) <= set(where) for where in alike)

    def _holds(self, page: Page, words: Words, own: list[Outcome], step: Step) -> bool | None:
        changes = [one for one in own if one.new is not None and _pivot(one) is not None]
        if any(_side(one.old.value, _pivot(one)) != _side(one.new, _pivot(one)) for one in changes):
            return False
        if any(one.new is not None and (one.new < 0) != (one.old.value < 0) for one in own):
            return False
        verdicts: list[bool | None] = [None] if words.cues & {"verdict"} or ("every" in words.cues and not own) else []
        if "extreme" in words.cues:
            verdicts.append(self._is_still_extreme(page, words, own, step))
        if words.cues & {"above", "below"} and not changes:
            verdicts.append(self._is_still_on_its_side(page, words, own, step))
        return False if False in verdicts else None if None in verdicts else True

    def _subjects(self, page: Page, words: Words, own: list[Outcome], step: Step) -> list[Sum]:
        """The sums that a sentence is about: those of its figures, or else those that its words name."""
        sums = [next(sums_in(one.rule.formula), None) for one in own]
        if found := [one for one in sums if one and not _reference(step.ledger, one)]:
            return found[:1]
        wanted, members = with_synonyms(words.topics), _members(page, words)
        for topics in (self.by_slide.get(page.number, []), self.topics):
            actual = [one for one in topics if not _reference(step.ledger, one.sum)]
            is_here = topics is not self.topics
            if named := [one for one in actual if one.words & wanted] or (
                actual[:1] if is_here and (members or not wanted) else []
            ):
                is_to_date = "to date" in words.cues
                best = max(
                    named,
                    key=lambda one: (
                        len(one.words & wanted),
                        -len(one.sum.where),
                        is_to_date == bool(one.sum.stretch and one.sum.stretch.cycle),
                    ),
                )
                one = best.sum
                if one.stretch and (
                    one.stretch.back
                    or one.stretch.fixed is not None
                    or is_to_date != (one.stretch.cycle == step.new.per_year)
                ):
                    one = replace(
                        one, stretch=Stretch(cycle=step.new.per_year, start=step.new.start) if is_to_date else Stretch()
                    )
                others = {column for labels in members for column, _ in labels}
                whole = replace(one, where=tuple(label for label in one.where if label[0] not in others))
                return [replace(whole, where=whole.where + labels) for labels in members] or [one]
        return []

    def _is_still_on_its_side(self, page: Page, words: Words, own: list[Outcome], step: Step) -> bool | None:
        said = ("above" in words.cues) - ("below" in words.cues)
        cues = [cue for cue in REFERENCES if cue in words.cues] or ["previous"]
        verdicts: list[bool | None] = []
        for one in self._subjects(page, words, own, step):
            bases = self.comparisons(one, step)
            for cue in cues:
                gap = Comparison("change", one, bases[cue]) if cue in bases else None
                now = step.ledger.value(gap, step.new.latest) if gap else None
                has_past = self.before or step.old.latest != step.new.latest
                then = (self.before or step.ledger).value(gap, step.old.latest) if gap and has_past else None
                if now is None:
                    verdicts.append(None)
                elif then is not None and _side(then, 0) != _side(now, 0):
                    verdicts.append(None if said == _side(now, 0) else False)
                else:
                    verdicts.append(True if said == _side(now, 0) or (then is not None and self.before) else None)
        return False if False in verdicts else None if None in verdicts or not verdicts else True

    def _is_still_extreme(self, page: Page, words: Words, own: list[Outcome], step: Step) -> bool | None:
        ranks = [
            (
                _rank(exhibit.before or exhibit.grid, line.text, is_transposed),
                _rank(exhibit.grid, line.text, is_transposed),
            )
            for exhibit in page.exhibits
            if exhibit.link and (is_transposed := exhibit.link.is_transposed) is not None
            for line, entry in zip((exhibit.grid).turned(is_transposed).rows, exhibit.link.rows, strict=True)
            if entry.labels and _is_named(line.label, words)
        ]
        if ranks:
            pairs = [pair for then, now in ranks for pair in zip(then, now, strict=False)]
            lost = [now != then for then, now in pairs if then in (1, -1)]
            return (
                False
                if lost and all(lost)
                else None
                if any(lost) or (not lost and any(a != b for a, b in pairs))
                else True
            )
        if any(
            _is_named(line.label, words)
            for one in page.exhibits
            if one.before
            for line in one.before.rows
            if not words_of(line.label).periods
        ):
            return False
        # A heading such as "Top 5 products" names no winner.
        if (
            not own
            and ("ranking" in words.cues or not words.periods)
            and any(one.link and one.link.listing for one in page.exhibits)
        ):
            return True
        return next((self._is_still_a_record(one, words, step) for one in self._subjects(page, words, own, step)), None)

    def _is_still_a_record(self, one: Sum, words: Words, step: Step) -> bool | None:
        book, ledgers = step.ledger.book_of(one), (self.before or step.ledger, step.ledger)
        if not book or not one.stretch:
            return None
        named = [label for label in one.where if _is_named(label[1], words)]
        places = []
        for ledger, latest in zip(ledgers, (step.old.latest, step.new.latest), strict=True):
            if named:
                rest = tuple(label for label in one.where if label != named[0])
                rivals = [
                    replace(one, where=(*rest, (named[0][0], label)))
                    for label in ledger.family(ledger.book_of(one) or book, named[0][0], "")
                ]
            else:
                rivals = [
                    replace(one, stretch=Stretch(fixed=moment))
                    for moment in step.ledger.reach(book, one.measure)
                    if moment <= (latest or 0)
                ]
            sizes = [size for rival in rivals if (size := ledger.value(rival, latest)) is not None]
            own = ledger.value(one, latest)
            places.append(0 if own is None or len(sizes) < 2 else (own >= max(sizes)) - (own <= min(sizes)))
        return None if not places[0] else places[0] == places[1]


def _reference(ledger: Ledger, one: Sum) -> Cue | None:
    figures = book.measures[one.measure] if (book := ledger.book_of(subject_of(one))) else None
    return next(
        (cue for cue in REFERENCES if figures and (cue == figures.scenario or cue in words_of(figures.title).cues)),
        None,
    )


def _are_alike(one: Sum, base: Sum, step: Step) -> bool:
    """Whether a budget or the like is for this measure: the only one beside it, or one of about its size."""
    book = step.ledger.book_of(one)
    actual = (
        [name for name in book.measures if name and not _reference(step.ledger, Sum(one.table, name))] if book else []
    )
    if one.table == base.table and len(actual) == 1:
        return True
    ratio = step.ledger.value(Comparison("ratio", one, base), step.new.latest)
    return ratio is not None and 1 / _MOST_APART < ratio < _MOST_APART


def _members(page: Page, words: Words) -> list[tuple[tuple[str, str], ...]]:
    """Returns the labels of the rows on the slide that a sentence names."""
    found = [
        entry.labels
        for one in page.exhibits
        if one.link
        for line, entry in zip(one.grid.turned(one.link.is_transposed).rows, one.link.rows, strict=True)
        if entry.labels and _is_named(line.label, words)
    ]
    return list(dict.fromkeys(found))


def _is_named(label: str, words: Words) -> bool:
    return len(folded(label)) > 1 and not is_total(label) and folded(label) in folded(words.text)


def _rank(grid: Grid, label: str, is_transposed: bool) -> list[int]:
    """For each column, 1 if a row is its largest, -1 if its smallest, and otherwise its place from the top."""
    grid = grid.turned(is_transposed)
    rows = {line.text: row for line, row in zip(grid.rows, grid.figures, strict=True) if not is_total(line.label)}
    ranks = []
    for column, own in enumerate(rows.get(label, ())):
        values = [figure.value for row in rows.values() if (figure := row[column])]
        if own and not grid.counts_its_rows(column):
            place = 1 + sum(value > own.value for value in values)
            ranks.append(-1 if place == len(values) > 1 else place)
    return ranks


def _pivot(outcome: Outcome) -> int | None:
    """The value at which a figure that compares two things turns from more to less."""
    formula = outcome.rule.formula
    if not isinstance(formula, Comparison):
        return 0 if outcome.old.is_change else None
    of, to = (next(sums_in(one), None) for one in (formula.of, formula.to))
    if formula.name in ("change", "growth"):
        return 0
    is_a_part = of and to and (of.measure, of.stretch) == (to.measure, to.stretch)
    return 100 if formula.name == "share" and not is_a_part and 50 < outcome.old.value < 200 else None


def _side(value: Decimal | None, pivot: int | None) -> int:
    return ((value or 0) > (pivot or 0)) - ((value or 0) < (pivot or 0))


def _holds_latest(period: Period, step: Step) -> bool:
    extent = step.new.extent(period)
    return bool(extent and step.new.latest is not None and extent[0] <= step.new.latest <= extent[1])
