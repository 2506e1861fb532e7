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
from draftdeck.making.facts.calculations import CalculationError, calculate
from draftdeck.making.facts.dates import Dates
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.free_figures import NTH, counts_what_is_shown, is_a_rates_unit
from draftdeck.making.facts.grids import Grid, cell_figure
from draftdeck.making.facts.labels import NO_WORDS, Wording, read_label, wording_of, wording_of_labels
from draftdeck.making.facts.matches import Match, Surroundings, absent
from draftdeck.making.facts.stated import Stated
from draftdeck.messages import Notice
from draftdeck.text import folded, normalise
from draftdeck.text.directions import direction_of_label
from draftdeck.text.headings import names_a_scale
from draftdeck.text.mentions import CODE, TIMES, Mention, find_mentions, mention_at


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
            around = _surroundings(mention, mentions, text, context, labels)
            match = self._match(mention, around, text, counts)
            if match.fault and mention.otherwise:
                others = [self._match(other, around, text, counts) for other in mention.otherwise]
                passed = [other for other in others if not other.fault]
                if len(passed) >= (len(others) if mention.period else 1):
                    match = replace(passed[0], mention=mention)
            matches.append(match)
        return [self._as_a_multiple(match, matches) for match in with_movements_checked(matches)]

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
        if is_turned_round(typed, fact):
            return Notice('the words around "{figure}" give it another direction than it has', figure=spelled)
        others = [one for one in find_mentions(text) if one.figure.end <= start or end <= one.figure.start]
        mentions = sorted([typed, *others], key=lambda one: one.figure.start)
        around = _surroundings(typed, mentions, text, context, labels)
        if not self.may_be_about(fact, around.own if fact.operands else around.own | around.slide):
            return Notice(
                '"{figure}" is the figure of {text}, which the words around it do not say',
                figure=spelled,
                text=fact.meaning[:160],
            )
        return ""

    def may_be_about(self, fact: Fact, said: Wording) -> bool:
        """Whether some words name no row, column or period other than those of a fact's cells."""
        cells = [one for one in _leaves(fact) if one.is_cell]
        for grid in self.amounts.grids:
            if own := [one for one in cells if _stands_in(one, grid)]:
                labels = {label for one in own for label in one.labels}
                for axis, pick in zip((*grid.axes.values(), grid.header), grid.naming(said).picks, strict=True):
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
        if is_a_rates_unit(mention, text) or (names_a_scale(figure, text) and figure.value in (1e4, 1e8)):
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


def cell_surroundings(row: str, column: str, corner: str = "", context: str = "") -> Surroundings:
    own = wording_of_labels(row, column)
    shared = wording_of_labels(corner)
    words = frozenset[str]().union(*own.parts)
    # A caption may give the year of a table's months, but its own day says nothing of them.
    gives_the_year = [one.grain for one in shared.periods] == ["year"] and not any(one.year for one in own.periods)
    own |= shared if gives_the_year or not own.periods else shared.undated
    return Surroundings(own, wording_of(context), _period_of_slide(own, context), is_cell=True, labels=words)


def _surroundings(
    mention: Mention, mentions: Sequence[Mention], text: str, context: str, labels: Sequence[str]
) -> Surroundings:
    amounts = [one for one in mentions if one.is_amount]
    beside = [one for one in amounts if one.clause == mention.clause]
    own = wording_of(text if len(amounts) == 1 else mention.clause)
    if mention in beside and len(beside) == len(own.periods):
        own = replace(own, periods=(own.periods[beside.index(mention)],))
    elif mention.role == "from" or (len(beside) > 1 and (mention.role != "to" or _dates_the_start(beside, mentions))):
        own = own.undated
    wider = wording_of(text) | wording_of(context) | wording_of_labels(*labels)
    is_alone = (
        len(mentions) == 1 and mention.role != "from" and not (wider.is_relative or wording_of_labels(*labels).periods)
    )
    return Surroundings(own, wider, _period_of_slide(own, context) if is_alone else NO_WORDS)


def _dates_the_start(beside: Sequence[Mention], mentions: Sequence[Mention]) -> bool:
    """In 10月の50から44に, the month is that of the first figure alone."""
    dates = [one for one in mentions if one.period and one.clause == beside[0].clause]
    return len(dates) == 1 and 0 <= beside[0].figure.start - dates[0].figure.end <= 1 and beside[0].role == "from"


def _period_of_slide(own: Wording, context: str) -> Wording:
    periods = tuple(dict.fromkeys(wording_of(context).periods))
    return Wording(frozenset(), periods) if len(periods) == 1 and not (own.periods or own.is_relative) else NO_WORDS


def with_movements_checked(matches: list[Match]) -> list[Match]:
    """Nothing falls from 48 to 55, whatever the source holds."""
    checked = list(matches)
    for at, last in enumerate(matches):
        end = last.mention
        for start in (one.mention for one in matches if one.mention.role == "from" and end.role == "to"):
            is_a_pair = (
                start.clause == end.clause
                and sum(one.mention.clause == end.clause and one.mention.role == "to" for one in matches) == 1
            )
            is_alike = (start.figure.unit, start.figure.scale) == (end.figure.unit, end.figure.scale)
            if (
                is_a_pair
                and is_alike
                and not last.fault
                and (abs(end.figure.value) - abs(start.figure.value)) * end.direction < 0 <= min(start.sign, end.sign)
            ):
                fault = Notice('the words around "{figure}" give it another direction than it has', figure=last.text)
                checked[at] = Match(end, fault=fault)
    return checked


def _ratios(in_line: Sequence[Fact], near: Sequence[Fact]) -> Iterator[Fact]:
    for fact in (*in_line, *near):
        if fact.figure.unit == "%" and fact.role == "change":
            yield replace(fact, figure=replace(fact.figure, value=1 + fact.signed / 100, unit=TIMES), address=None)
    moves = [(to, start) for to, start in permutations(near, 2) if (to.role, start.role) == ("to", "from")]
    pairs = [pair for pair in permutations(in_line[:4], 2) if (pair[0].role, pair[1].role) != ("from", "to")]
    for pair in (*pairs, *(pair for pair in moves if pair[0].labels == pair[1].labels)):
        with suppress(CalculationError):
            yield calculate("ratio", pair)


def _stands_in(fact: Fact, grid: Grid) -> bool:
    """The labels of a query's cell include its filters, which stand in the table that was queried."""
    if isinstance(fact.address, CellAddress) and fact.address.query:
        # The answers to queries that were run again all have one id.
        return grid.query is None or (fact.excerpt == grid.excerpt and fact.address.query == grid.query)
    return fact.excerpt == grid.excerpt


def _leaves(fact: Fact) -> Iterator[Fact]:
    yield from (leaf for operand in fact.operands for leaf in _leaves(operand)) if fact.operands else [fact]
