"""All that one passage or table states: its amounts, its dates and its cells."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from draftdeck.making.facts.addresses import PassageAddress
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.grids import Grid
from draftdeck.making.facts.result_grids import ResultGrid
from draftdeck.making.facts.tables import Result
from draftdeck.making.sources import Part, Passage, SourceTable
from draftdeck.text import Period, Quantity, folded, normalise, read_quantity, sentences
from draftdeck.text.dated import CLOCK, DATE
from draftdeck.text.mentions import CODE, TIMES, Mention, find_mentions
from draftdeck.text.quantity_grammar import decimal_mark_of

_MOST_CELLS_READ_AS_PROSE = 5000
_ORDINALS = re.compile(r"\b(?:(first)|(second)|(third)|(fourth)|(fifth))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Stated:
    facts: Sequence[Fact] = ()
    """Those of its sentences, in order; of a table, those in its headings and in its cells of text."""
    implied: Sequence[Fact] = ()
    """Other readings of its words, such as the count that 2026 may be, and the figures in the headings above it."""
    grid: Grid | None = field(default=None, compare=False)

    @cached_property
    def amounts(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.figure.unit not in (DATE, CLOCK, CODE)]

    @cached_property
    def dates(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.figure.unit in (DATE, CLOCK)]


def stated_in(
    part: Part,
    excerpt: str,
    remark: str = "",
    query: dict[str, Any] | None = None,
    pause: Callable[[], None] = lambda: None,
    result: Result | None = None,
    bare: Collection[int] = (),
) -> Stated:
    """`remark` is what we say of the part, and `query` what made its `result` if we computed it."""
    above = stated_in_text("\n".join([*part.place.headings, remark]), excerpt, has_addresses=False)
    if not isinstance(part, SourceTable):
        # An item's number is no figure.
        own = stated_in_text(part.text if isinstance(part, Passage) else part.alt, excerpt)
        return Stated(own.facts, [*own.implied, *above.facts, *above.implied])
    grid = (
        ResultGrid(part, excerpt, result, query, pause) if result and query else Grid(part, excerpt, query, pause, bare)
    )
    found = [above]
    for text, labels in _texts(grid):
        pause()
        own = stated_in_text(text, excerpt, has_addresses=False)
        found.append(replace(own, facts=[replace(fact, labels=(*labels, *fact.labels)) for fact in own.facts]))
    return Stated([fact for one in found for fact in one.facts], [fact for one in found for fact in one.implied], grid)


def stated_in_text(text: str, excerpt: str = "", *, has_addresses: bool = True) -> Stated:
    facts, implied, mark = [], [], decimal_mark_of(text)
    for line in normalise(text).split("\n"):
        mentions, start = find_mentions(line, mark), 0
        for end in _sentence_ends(line, mentions):
            within = [one for one in mentions if start <= one.figure.start < end]
            own, others = _in_sentence(
                line[:end], start, within, excerpt, has_addresses=has_addresses and bool(excerpt)
            )
            facts += own
            implied += others
            start = end
    return Stated(facts, implied)


def _sentence_ends(line: str, mentions: Sequence[Mention]) -> Iterator[int]:
    """The stop in "3,5 Mio. €" ends no sentence."""
    position = 0
    for sentence in sentences(line)[:-1] if mentions else ():
        position = max(position, line.find(sentence, position)) + len(sentence)
        if not any(one.figure.start < position < one.figure.end for one in mentions):
            yield position
    yield len(line)


def _in_sentence(
    line: str, start: int, mentions: Sequence[Mention], excerpt: str, *, has_addresses: bool
) -> tuple[list[Fact], list[Fact]]:
    """The sentence is the line from `start` on."""
    sentence = line[start:]
    wording = _digest(line, start, mentions) if has_addresses and mentions else ""

    def fact(mention: Mention, nth: int) -> Fact:
        is_signed = mention.sign > 0 and not mention.role
        return Fact(
            mention.figure,
            (mention.clause.strip(),),
            PassageAddress(wording, nth) if wording and nth >= 0 else None,
            excerpt,
            mention.period or _period_of(mention, mentions),
            mention.counter,
            1 if is_signed else mention.direction,
            "change" if is_signed else mention.role,
            mention.hedge,
            per_days=mention.per_days,
            stage=mention.stage,
            sentence=sentence,
        )

    implied = [fact(other, -1) for mention in mentions for other in mention.otherwise]
    implied += [
        Fact(Quantity(word.lastindex or 0, text=word[0]), (sentence,), None, excerpt, counter="th")
        for word in _ORDINALS.finditer(sentence)
    ]
    for mention in mentions:
        figure = mention.figure
        if figure.unit == CODE:  # ISO9001 may be typed with a space.
            numbers = [Quantity(int(digits), text=digits) for digits in re.findall(r"\d{3,9}", figure.text)]
            implied += [fact(replace(mention, figure=number), -1) for number in numbers]
        elif figure.unit == TIMES and figure.is_in_words and not mention.counter:  # To halve is to fall by 50%.
            change = Quantity(abs(100 * (figure.value - 1)), "%", figure.text)
            implied.append(
                fact(replace(mention, figure=change, role="change", direction=1 if figure.value > 1 else -1), -1)
            )
    return [fact(mention, nth) for nth, mention in enumerate(mentions)], implied


def _period_of(amount: Mention, mentions: Sequence[Mention]) -> Period | None:
    """In "from 48 in 2024 to 55 in 2025", the amounts and the periods go together in their order."""
    clause = [one for one in mentions if one.clause == amount.clause]
    amounts, periods = [one for one in clause if one.is_amount], [one.period for one in clause if one.period]
    return periods[amounts.index(amount)] if amount in amounts and len(amounts) == len(periods) else None


def _digest(line: str, start: int, mentions: Sequence[Mention]) -> str:
    pieces, position = [], start
    for mention in mentions:
        if mention.figure.unit != CODE:
            pieces.append(line[position : mention.figure.start].rstrip("+"))
            position = mention.figure.end
    return hashlib.sha256(folded("#".join([*pieces, line[position:]])).encode(errors="replace")).hexdigest()[:12]


def _texts(grid: Grid) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yields a table's words that may hold figures, each with its row and column."""
    table = grid.table
    # A computed table's caption repeats its query, whose numbers a model chose; only its count is ours.
    yield table.caption.rpartition(";")[2] if grid.query is not None else table.caption, ()
    yield from ((header, ()) for header in table.header)
    seen = set[str]()
    for row in table.rows[:_MOST_CELLS_READ_AS_PROSE]:
        for column, cell in enumerate(row):
            axis = grid.axes.get(column)
            is_an_id = axis and len(axis.labels) > _MOST_CELLS_READ_AS_PROSE and " " not in cell
            is_read = cell in seen or is_an_id or (axis and cell in axis.periods and not axis.words(cell))
            if cell and len(seen) < _MOST_CELLS_READ_AS_PROSE and not is_read and not read_quantity(cell, "."):
                seen.add(cell if len(table.rows) > 100 else "")
                yield cell, (row[0], table.header[column]) if column else ()
