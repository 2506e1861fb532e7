"""Which measures and labels a figure may be of, and how well the words around it support each."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from heapq import nlargest
from itertools import combinations
from typing import NamedTuple

from draftdeck.making.refresh.data.books import Book
from draftdeck.making.refresh.data.formulas import Formula, Label, Sum, subject_of, sums_in
from draftdeck.making.refresh.data.ledger import Ledger
from draftdeck.making.refresh.slides.cues import Cue, Words, with_synonyms, words_of
from draftdeck.making.refresh.slides.settings import Setting
from draftdeck.text import folded, is_total, may_be_total, read_heading

type Filter = tuple[tuple[Label, ...], tuple[Label, ...]]
"""The `where` and `unless` that leave out some records, such as those that were cancelled."""

REFERENCES: tuple[Cue, ...] = ("budget", "forecast", "last year", "previous")
_NO_FILTER: Filter = ((), ())
_MOST_RECALLED = 8
_MOST_STATES = 6
_MOST_TRIED_UNNAMED = 200
_MOST_TRIED_IN_PART = 60
_TOTAL_WORD = re.compile(r"(?:sub-?)?totals?|[合小総]?計$")


class Subject(NamedTuple):
    sum: Sum
    cost: float
    is_named: bool
    """The figure's own sentence or caption names it."""
    labels: frozenset[str]
    reference: Cue | None
    """Set if it is what others are compared with."""


@dataclass
class Known:
    """What the figures that are linked so far show about the deck."""

    slides: dict[Sum, set[int]] = field(default_factory=lambda: defaultdict(set))
    """Each subject in use, with the slides that use it."""
    names: dict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    """The deck's own words for a table's measure."""
    filters: dict[str, set[Filter]] = field(default_factory=lambda: defaultdict(set))
    cuts_digits: bool = False

    def subjects_of(self, table: str, measure: str, slide: int) -> list[Sum]:
        """Returns those of a measure that this slide uses, and the few that the deck uses most."""
        own = [one for one in self.slides if one.measure == measure and one.table == table]
        usual = nlargest(_MOST_RECALLED, own, key=lambda one: len(self.slides[one]))
        return [one for one in own if one in usual or slide in self.slides[one]]

    def add(self, formula: Formula, slide: int, name: str = "") -> None:
        for one in sums_in(formula):
            self.slides[subject_of(one)].add(slide)
        if isinstance(formula, Sum):
            self.names[formula.table, formula.measure] |= words_of(name).topics


class Subjects:
    def __init__(self, ledger: Ledger, known: Known) -> None:
        self.ledger, self.known = ledger, known
        self._filters = cache(_filters)
        self._named = cache(_named)
        self._totals = cache(_total_labels)

    def of(
        self, setting: Setting, narrowing: tuple[Label, ...], limit: float, *, only_references: bool = False
    ) -> list[Subject]:
        """Returns those that cost no more than `limit`, the cheapest first. `narrowing` is an exhibit's row."""
        found: dict[Sum, Subject] = {}
        for book, measure in self.ledger.streams:
            taken = {book.column_of(label) for label in narrowing}
            if None in taken:
                continue
            own, is_named, reference = self._measure(book, measure, setting)
            if only_references and not reference:
                continue
            for labels, more, ignoring, is_labelled in self._labels(book, measure, setting, taken, limit - own):
                for (where, unless), most in self._filter_costs(book, taken | {column for column, _ in labels}):
                    one = Sum(book.key, measure, tuple(sorted((*labels, *where))), unless)
                    cost = own + more + ignoring + most
                    if slides := self.known.slides.get(one):
                        cost = min(
                            cost, (1 if setting.slide in slides else 2) + (own if reference else 0) + most + ignoring
                        )
                    is_said = any(words_of(label).topics & setting.sentence.topics for _, label in where)
                    if cost <= limit and (one not in found or cost < found[one].cost):
                        keys = frozenset(folded(label) for _, label in labels)
                        found[one] = Subject(one, cost, is_named or is_labelled or is_said, keys, reference)
        return sorted(found.values(), key=lambda one: one.cost)

    def filter_of(self, one: Sum) -> Filter | None:
        """Returns which of its table's filters a sum has. None if the table has none to choose from."""
        options = self._filters(book) if (book := self.ledger.book_of(one)) else []
        own = (option for option in options if {*option[0]} <= {*one.where} and option[1] == one.unless)
        return next(own, _NO_FILTER) if options else None

    def totals_over(self, book: Book) -> list[Label]:
        return self._totals(book)

    def _measure(self, book: Book, measure: str, setting: Setting) -> tuple[float, bool, Cue | None]:
        figures = book.measures[measure]
        own = words_of(figures.title if measure else " ".join(book.labels))
        topics = own.topics | self.known.names.get((book.key, measure), set())
        cost = setting.cost(lambda words: topics & with_synonyms(words.topics), 3)
        sheet = setting.cost(lambda words: words_of(book.name).topics & with_synonyms(words.topics), 3)
        is_named = min(cost, sheet) < 1
        uses = [self.known.slides[one] for one in self.known.subjects_of(book.key, measure, setting.slide)]
        actual = [one for name, one in book.measures.items() if name and one.scenario == "actual"]
        if not measure:
            cost = min(cost + 1, setting.cue("count", 3), sheet + 1)
        elif not own.topics or (len(actual) == 1 and figures.scenario == "actual"):
            cost = min(cost, sheet, 0.5 if len(self.ledger.books) == 1 else 2)
        cost = min([cost, sheet + 1, *(1 if setting.slide in slides else 2 for slides in uses)])
        reference = next((cue for cue in REFERENCES if cue == figures.scenario or cue in own.cues), None)
        for cue in {reference, *(own.cues & {"to date", "whole year"})} if measure else ():
            cost += 1.5 * setting.cue(cue, 2) if cue else 0
        return cost, is_named, reference if measure else None

    def _labels(
        self, book: Book, measure: str, setting: Setting, taken: set[str | None], limit: float
    ) -> Iterator[tuple[tuple[Label, ...], float, float, bool]]:
        """Yields the labels, their cost, that of the names which they ignore, and whether the sentence names one."""
        named: dict[Label, float] = {}
        for words, cost in ((setting.around, 1.0), (setting.sentence, 0.5), (setting.clause, 0.0)):
            for label, more in self._named(book, words):
                if label[0] not in taken:
                    named[label] = min(named.get(label, 9), cost + more)
        nearest = defaultdict[str, float](lambda: 9.0)
        for (column, _), cost in named.items():
            nearest[column] = min(nearest[column], cost)
        costs = {label: 1.5 for label in self._totals(book) if label[0] not in taken}
        for column, members in book.members.items():
            if (
                column not in taken
                and len(members) <= _MOST_TRIED_UNNAMED
                and 3 + math.log2(len(members) or 1) <= limit
            ):
                costs = {(column, book.spelled(column, key)): 3 + math.log2(len(members)) for key in members} | costs
        costs |= {label: min(cost + (cost > nearest[label[0]]), costs.get(label, 9)) for label, cost in named.items()}
        choices: list[tuple[Label, ...]] = [(), *((label,) for label in costs)]
        closest = sorted(named, key=named.__getitem__)[:8]
        choices += [own for count in (2, 3) for own in combinations(closest, count) if len(dict(own)) == count]
        used = self.known.subjects_of(book.key, measure, setting.slide)
        choices += [one.where for one in used if not taken & set(dict(one.where))]
        for labels in choices:
            heeded = {label[0] for label in labels if label in named}
            ignored = [cost for column, cost in nearest.items() if column not in heeded]
            cost = sum(costs.get(label, 4) for label in labels)
            # Among accounts, a total that the file names is safer than our sum of what we take for its parts.
            cost += 0.75 * (not labels and not taken and any(len(own) > 1 for own in book.sums.values()))
            ignoring = max((max(0, 1.5 - own) for own in ignored), default=0)
            yield labels, cost, ignoring, any(named.get(label, 9) < 1 or named.get(label) == 1.25 for label in labels)

    def _filter_costs(self, book: Book, taken: set[str | None]) -> Iterator[tuple[Filter, float]]:
        proven = self.known.filters.get(book.key, set())
        options = [one for one in self._filters(book) if (one[0] or one[1])[0][0] not in taken]
        is_passed_over = _NO_FILTER not in proven and not proven.isdisjoint(options)
        yield _NO_FILTER, 2 if is_passed_over else 0
        for option in options:
            yield option, 0 if option in proven else 2 if option[0] else 2.5


def _filters(book: Book) -> list[Filter]:
    """In a column with few values of which one is the rule, the others may be what a report leaves out."""
    found: list[Filter] = []
    for column, members in book.members.items() if book.is_log else ():
        labels = [(column, book.spelled(column, key)) for key in sorted(members, key=lambda key: -len(members[key]))]
        rare = [label for label in labels if 4 * len(members[folded(label[1])]) < len(book.moments)]
        if labels and len(labels) <= _MOST_STATES:
            if 2 * len(members[folded(labels[0][1])]) > len(book.moments) > len(members[folded(labels[0][1])]):
                found += [((labels[0],), ()), *(((), own) for count in (1, 2) for own in combinations(rare, count))]
            else:
                found += [((), (label,)) for label in rare[-1:]]
    return found


def _total_labels(book: Book) -> list[Label]:
    return [
        (column, label)
        for column, members in book.members.items()
        for key in (members if len(members) <= _MOST_TRIED_IN_PART else sorted(book.sums[column]))
        if (key in book.sums[column]) | may_be_total(label := book.spelled(column, key))
    ]


def _named(book: Book, words: Words) -> list[tuple[Label, float]]:
    """Returns the labels that a text has, whole or in part. One within a longer one is not named."""
    text, lowered, found = folded(words.text), words.text.casefold(), list[tuple[Label, str]]()
    in_part = []
    for column, members in book.members.items():
        for key in members:
            label = book.spelled(column, key)
            is_short_list = len(members) <= _MOST_TRIED_IN_PART
            core = _core(label) if is_short_list else key
            if len(core) > 1 and not core.isdecimal() and core in text and _stands_alone(core, lowered):
                found.append(((column, label), core))
            elif is_short_list and words_of(label).topics & with_synonyms(words.topics):
                in_part.append(((column, label), 1.25))
    longer = {
        core: sum(text.count(other) for other in {own for _, own in found} if core in other != core)
        for _, core in found
    }
    return [*((label, 0.0) for label, core in found if text.count(core) > longer[core]), *in_part]


@cache
def _core(label: str) -> str:
    key = folded(read_heading(label).name)
    return _TOTAL_WORD.sub("", key) if is_total(label) else key


def _stands_alone(core: str, text: str) -> bool:
    return not core.isascii() or bool(re.search(rf"(?<![a-z\d]){r'\s*'.join(map(re.escape, core))}(?![a-z\d])", text))


def without_label(one: Sum, label: Label) -> Sum:
    return replace(one, where=tuple(own for own in one.where if own != label))
