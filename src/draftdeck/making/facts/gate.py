"""The one gate for typed figures. Both writers, `revise` and `check` pass every line and cell through it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import permutations

from draftdeck.making.facts.addresses import CellAddress
from draftdeck.making.facts.agreement import gap, is_turned_round
from draftdeck.making.facts.amounts import Amounts
from draftdeck.making.facts.attribution import with_swaps_checked
from draftdeck.making.facts.calculations import CalculationError, calculate
from draftdeck.making.facts.counted_items import counts_a_tables_labels, counts_its_own_list
from draftdeck.making.facts.dates import Dates
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.free_figures import (
    NTH,
    counts_what_is_shown,
    is_a_rates_unit,
    is_in_a_saying,
    is_the_period_of,
    may_be_a_rates_unit,
)
from draftdeck.making.facts.grids import Grid, Naming, cell_figure, is_before
from draftdeck.making.facts.labels import Wording, read_label, wording_of, words_of
from draftdeck.making.facts.matches import Match, Surroundings, absent
from draftdeck.making.facts.stated import Stated
from draftdeck.making.facts.surroundings import (
    as_a_fall,
    cell_surroundings,
    own_subject,
    surroundings,
    with_shared_verb,
)
from draftdeck.messages import Notice
from draftdeck.text import folded, normalise
from draftdeck.text.directions import direction_of_label
from draftdeck.text.headings import names_a_scale
from draftdeck.text.mentions import CODE, TIMES, Mention, find_mentions, mention_at

# 営業と製造の2名 may as well be three people.
_OF_AMOUNTS = ("人", "名", "台", "件", "個", "回", "people", "staff")


class Gate:
    def __init__(self, stated: Sequence[Stated], computed: Sequence[Fact] = ()) -> None:
        self.stated, self.computed = stated, computed
        self.amounts, self._dates = Amounts(stated, computed), Dates(stated)

    def read(
        self, text: str, counts: Collection[int] = (), context: str = "", labels: Sequence[str] = ()
    ) -> list[Match]:
        """Returns a match for each amount, date, time and code of a line.

        `counts` are the lengths of its slide's lists, `context` is the slide's title, and `labels` are those of the
        cell that it fills, if it does.
        """
        text = normalise(text)
        mentions = find_mentions(text)
        matches = []
        for mention in mentions:
            around = surroundings(mention, mentions, text, context, labels)
            match = self._match(mention, around, text, counts)
            if match.fault and mention.otherwise:
                others = [self._match(other, around, text, counts) for other in mention.otherwise]
                passed = [other for other in others if not other.fault]
                if len(passed) >= (len(others) if mention.period else 1):
                    match = replace(passed[0], mention=mention)
            if match.is_turned and (moved := with_shared_verb(mention, mentions, text) or as_a_fall(mention, labels)):
                other = self.amounts.match(moved, around)
                match = match if other.fault else other
            matches.append(match)
        matches = [Match(one.mention) if self._needs_no_source(one, matches, text) else one for one in matches]
        checked = with_movements_checked(with_swaps_checked(matches, self.amounts.in_prose))
        return [self._as_a_multiple(match, matches) for match in checked]

    def cell(
        self, cell: str, row: str, column: str, corner: str = "", context: str = "", counts: Collection[int] = ()
    ) -> list[Match]:
        """As `read`, for a cell that may have its unit in its labels. `corner` is what its table says of all cells."""
        if not (typed := cell_mention(cell, row, column, corner)):
            return self.read(cell, counts, context, (row, column))
        around = cell_surroundings(row, column, corner, context)
        match = self.amounts.match(typed, around)
        if match.fault and not (typed.figure.unit or typed.counter or typed.figure.scale != 1):
            # A table may leave it to its title to say that these are percentages.
            rate = self.amounts.match(replace(typed, figure=replace(typed.figure, unit="%")), around)
            match = match if rate.fault else replace(rate, mention=typed)
        if (
            match.fault
            and (dated := self.read(cell, (), context))
            and all(one.mention.period and one.fact for one in dated)
        ):
            return dated
        return [match]

    def objection(
        self, fact: Fact, text: str, start: int, end: int, labels: Sequence[str] = (), context: str = ""
    ) -> str:
        """Returns how the words around a span contradict the fact that is spelled there, if they do."""
        text, spelled = normalise(text), text[start:end]
        if fact.figure.unit in ("date", "clock"):
            return ""
        value = -abs(fact.figure.value) if spelled.startswith(("-", "−", "▲", "△")) else abs(fact.figure.value)
        typed = mention_at(text, replace(fact.figure, value=value, text=text[start:end], start=start, end=end))
        others = [one for one in find_mentions(text) if one.figure.end <= start or end <= one.figure.start]
        mentions = sorted([typed, *others], key=lambda one: one.figure.start)
        if is_turned_round(typed, fact) and is_turned_round(with_shared_verb(typed, mentions, text) or typed, fact):
            return Notice('the words around "{figure}" give it another direction than it has', figure=spelled)
        around = surroundings(typed, mentions, text, context, labels)
        said, subject = around.own if fact.operands else around.own | around.slide, own_subject(typed, text)
        if subject and any(words_of(label) & subject for one in _leaves(fact) for label in one.labels[1:]):
            # In "Pumps grew, and sales rose by so much", the total goes without saying.
            said = replace(said, of_all=said.of_all or subject)
        if not self.may_be_about(fact, said):
            return Notice(
                '"{figure}" is the figure of {text}, which the words around it do not say',
                figure=spelled,
                text=fact.name,
            )
        return ""

    def may_be_about(self, fact: Fact, said: Wording) -> bool:
        """Whether some words name no row, column or period other than those of a fact's cells."""
        cells = [one for one in _leaves(fact) if one.is_cell]
        for grid in self.amounts.grids:
            if own := [one for one in cells if _stands_in(one, grid)]:
                labels = {label for one in own for label in one.labels}
                naming = grid.naming(said)
                # A column of remarks has words of every row, and cannot gainsay a row's own name.
                is_its_row = len(grid.axes) > 1 and _names_its_row(naming, labels, grid)
                for axis, pick in zip((*grid.axes.values(), grid.header), naming.picks, strict=True):
                    if _is_a_rate_of(naming, own, grid) if axis is grid.header else is_its_row:
                        continue
                    mine = labels.intersection(axis.labels)
                    if not mine and axis is grid.header:  # The measure "Revenue" stands under "Revenue 2025".
                        words = {read_label(label)[0] for label in labels} - {frozenset()}
                        mine = {label for label in axis.labels if axis.words(label) in words} if len(own) == 1 else mine
                    if mine and pick.allowed is not None and mine.isdisjoint(pick.allowed):
                        return False
        return True

    def _match(self, mention: Mention, around: Surroundings, text: str, counts: Collection[int]) -> Match:
        figure = mention.figure
        if figure.unit == CODE:
            return Match(mention) if self._knows_code(figure.text, around) else absent(mention)
        if not mention.is_amount:
            if backers := self._dates.backers(mention):
                return Match(mention, backers[0], is_sure=len(backers) == 1)
            is_free = mention.period and self._dates.is_counted_off(mention.period, counts)
            return Match(mention) if is_free else absent(mention)
        is_a_scale = names_a_scale(figure, text) and figure.value in (1e4, 1e8)
        if is_a_scale or is_a_rates_unit(mention, text) or is_in_a_saying(mention, text):
            return Match(mention)
        match = self.amounts.match(mention, around)
        is_a_count = counts_what_is_shown(mention, text, {*counts, *self._row_counts})
        if (
            is_a_count
            and not match.is_named
            and (match.fault or figure.is_in_words or not match.fact or match.fact.is_cell)
        ):
            return Match(mention)
        if match.fault and not figure.unit and self._is_in_a_label(figure.text, around):
            return Match(mention)
        if match.fault and not match.rival and self._dates.spans(mention, text):
            return Match(mention)
        # "Three causes" and "2nd" may count what the source only lists.
        is_worded = (figure.is_in_words and figure.value <= 12) or mention.counter in NTH or mention.counter == "つ"
        if match.fault and is_worded and not figure.unit and not match.rival:
            counted = {fact.counter.rstrip("s") for fact in self.amounts.in_prose} - {"", *NTH, "つ"}
            return replace(match, is_open=mention.counter.rstrip("s") not in counted)
        return match

    def _needs_no_source(self, match: Match, line: Sequence[Match], text: str) -> bool:
        """Whether a refused figure only counts what is listed or is the unit of a price, and no source says other."""
        typed, figure = match.mention, match.mention.figure
        if not (match.fault and typed.is_amount) or typed.sign or typed.role:
            return False
        others = [one.fact for one in line if one.fact and one.mention.is_amount and one.mention.clause == typed.clause]
        if len(others) == 1 and not others[0].role and is_the_period_of(typed, text, " ".join(others[0].labels)):
            return True
        following = next((one for one in line if one.start >= match.end and one.mention.is_amount), None)
        if may_be_a_rates_unit(typed, text, following.mention if following else None):
            priced = following.fact if following and following.fact and not following.fact.operands else None
            beside = find_mentions(" | ".join(priced.labels)) if priced else []
            is_free = not any(_is_of_one_kind(typed, one) and one.figure.value != 1 for one in beside)
        else:
            is_free = not (figure.unit or figure.scale != 1 or typed.counter in _OF_AMOUNTS) and (
                counts_its_own_list(typed, text) or counts_a_tables_labels(typed, text, self.amounts.grids)
            )
        words = words_of(text) - words_of(f"{figure.text} {typed.counter}")
        return is_free and not any(
            _is_of_one_kind(typed, fact) and words & words_of(fact.labels[-1]) for fact in self.amounts.in_prose
        )

    def _as_a_multiple(self, match: Match, line: Sequence[Match]) -> Match:
        """ "Halved" may stand for a fall of 50%, or for two figures of which one is half the other."""
        typed = match.mention
        is_half = typed.figure.unit == "%" and typed.figure.value == 50
        if not (match.fault and typed.figure.is_in_words and (typed.figure.unit == TIMES or is_half)):
            return match
        if is_half:
            typed = replace(typed, figure=replace(typed.figure, value=0.5, unit=TIMES))
        own = [one.fact for one in line if one.fact and one.mention.is_amount]
        words = wording_of(typed.clause).words
        near = [fact for fact in self.amounts.in_prose if fact.role and wording_of(fact.labels[-1]).words & words]
        for ratio in _ratios(own, [*self.computed, *near]):
            if gap(typed, ratio) is not None:
                return Match(match.mention, ratio)
        return match

    def _knows_code(self, code: str, around: Surroundings) -> bool:
        """B2B is a word. X300 is a figure, above all where the source has an X200."""
        if folded(code).replace("-", "") in self._codes or self._is_in_a_label(re.sub(r"\D", "", code), around):
            return True
        digits = re.findall(r"\d+", code)
        if any(fact.figure.text in digits and len(fact.figure.text) > 1 for fact in self.amounts.in_prose):
            return True
        shape = re.sub(r"\d+", "#", folded(code).replace("-", ""))
        return max(map(len, digits)) < 3 and all(re.sub(r"\d+", "#", known) != shape for known in self._codes)

    def _is_in_a_label(self, digits: str, around: Surroundings) -> bool:
        return any(
            word.endswith(f"#{digits}")
            for grid in self.amounts.grids
            for axis, pick in zip(grid.axes.values(), grid.naming(around.own).picks, strict=False)
            for label in pick.named
            for word in axis.words(label)
            if not word.startswith("#")
        )

    @cached_property
    def _codes(self) -> set[str]:
        facts = (fact for one in self.stated for fact in (*one.facts, *one.implied))
        return {folded(fact.figure.text).replace("-", "") for fact in facts if fact.figure.unit == CODE}

    @cached_property
    def _row_counts(self) -> set[int]:
        return {count for grid in self.amounts.grids for count in grid.counts}


def cell_mention(cell: str, row: str, column: str, corner: str = "") -> Mention | None:
    """Returns the figure that fills a slide's cell. Under "Decrease", a bare 12 is a fall."""
    if not (read := cell_figure(cell, column, row, corner)):
        return None
    sign = -1 if read[0].value < 0 else int(normalise(cell).lstrip("$¥€£ ").startswith("+"))
    direction = 0 if sign else direction_of_label(column) or direction_of_label(row)
    hedge = "about" if re.match(r"約|およそ|[~≈]|approx|about", cell) else ""
    clause = f"{row} | {column} | {corner}"
    return Mention(read[0], clause, None, read[1], sign, direction, "change" if direction else "", hedge)  # type: ignore[arg-type]


def _is_of_one_kind(typed: Mention, other: Mention | Fact) -> bool:
    if typed.figure.unit or other.figure.unit:
        return typed.figure.unit == other.figure.unit
    return typed.counter.rstrip("s") == other.counter.rstrip("s")


def with_movements_checked(matches: list[Match]) -> list[Match]:
    """Nothing falls from 48 to 55, whatever the source holds, or moves from this year's cell to last year's."""
    checked = list(matches)
    for (_, first), (at, last) in permutations(enumerate(matches), 2):
        start, end = first.mention, last.mention
        is_alone = sum(one.mention.clause == end.clause and one.mention.role == "to" for one in matches) == 1
        is_a_pair = (start.role, end.role) == ("from", "to") and start.clause == end.clause and is_alone
        if last.fault or not (is_a_pair or end.origin == first.start) or min(start.sign, end.sign) < 0:
            continue
        is_alike = (start.figure.unit, start.figure.scale) == (end.figure.unit, end.figure.scale)
        step = abs(end.figure.value) - abs(start.figure.value) if is_alike else 0
        if step * (end.direction or start.direction) < 0 or _runs_backwards(first, last):
            fault = Notice('the words around "{figure}" give it another direction than it has', figure=last.text)
            checked[at] = Match(end, fault=fault)
    return checked


def _runs_backwards(start: Match, end: Match) -> bool:
    """Whether two cells differ only in their periods, and the move ends at the earlier one."""
    if not (start.fact and end.fact and start.is_sure and end.is_sure and start.fact.is_cell and end.fact.is_cell):
        return False
    return len(set(start.fact.labels) - set(end.fact.labels)) == 1 and is_before(end.fact.period, start.fact.period)


def _ratios(in_line: Sequence[Fact], near: Sequence[Fact]) -> Iterator[Fact]:
    for fact in (*in_line, *near):
        if fact.figure.unit == "%" and fact.role == "change":
            yield replace(fact, figure=replace(fact.figure, value=1 + fact.signed / 100, unit=TIMES), address=None)
    moves = [(to, start) for to, start in permutations(near, 2) if (to.role, start.role) == ("to", "from")]
    pairs = [pair for pair in permutations(in_line[:4], 2) if (pair[0].role, pair[1].role) != ("from", "to")]
    for pair in (*pairs, *(pair for pair in moves if pair[0].labels == pair[1].labels)):
        with suppress(CalculationError):
            yield calculate("ratio", pair)


def _names_its_row(naming: Naming, labels: Collection[str], grid: Grid) -> bool:
    """Whether one of these labels is named in a first column in which no label stands twice."""
    is_a_key = len(next(iter(grid.axes.values())).labels) == len(grid.table.rows)
    return is_a_key and not naming.picks[0].named.isdisjoint(labels)


def _is_a_rate_of(naming: Naming, cells: Sequence[Fact], grid: Grid) -> bool:
    """Whether cells stand under "YoY" or the like, after a column that is named."""
    columns = [one.place[1] if one.place and one.excerpt == grid.excerpt else -1 for one in cells]
    return all(column in grid.bases and column in naming.allowed.columns for column in columns)


def _stands_in(fact: Fact, grid: Grid) -> bool:
    """The labels of a query's cell include its filters, which stand in the table that was queried."""
    if isinstance(fact.address, CellAddress) and fact.address.query:
        # The answers to queries that were run again all have one id.
        return grid.query is None or (fact.excerpt == grid.excerpt and fact.address.query == grid.query)
    return fact.excerpt == grid.excerpt


def _leaves(fact: Fact) -> Iterator[Fact]:
    yield from (leaf for operand in fact.operands for leaf in _leaves(operand)) if fact.operands else [fact]
