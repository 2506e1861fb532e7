"""Finds the sum, change or share that a typed figure stands for, by the labels around it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import permutations, product

from draftdeck.making.facts.agreement import factors, gap, is_money_of_no_currency, is_turned_round, spellings
from draftdeck.making.facts.amounts import is_telling
from draftdeck.making.facts.calculations import CalculationError, calculate
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.grid_sums import GridSums
from draftdeck.making.facts.labels import Wording, words_of
from draftdeck.making.facts.matches import Match, Surroundings
from draftdeck.making.facts.selections import Selection, selections
from draftdeck.messages import Notice
from draftdeck.text import Period, Quantity, time_order
from draftdeck.text.directions import speaks_of_change
from draftdeck.text.mentions import POINTS, TIMES, Mention

type Pair = tuple[Fact, Fact]
"""A figure, and the one that it is compared with."""

_FEW_RESULTS = 4
_MOST_SELECTIONS = 12
_MOST_COLUMNS = 8
_SPELLINGS_OF_FOUR_DIGITS = 9000
_MOST_IN_PROSE = 10
_SHARE = re.compile(
    r"\b(?:share|of|mix|margin|rate|ratio|attain\w+|achiev\w+)\b|構成|割合|占|率|シェア|比|の\d", re.IGNORECASE
)
_MEAN = re.compile(r"\b(?:average|mean|avg)\b|平均", re.IGNORECASE)
_MARGIN = re.compile(r"\b(?:margin|profit)\b|粗利|利益", re.IGNORECASE)
_PER = re.compile(r"\b(?:per|each)\b|[あ当]たり|単価", re.IGNORECASE)
_YARDSTICK = re.compile(
    r"\b(?:budget\w*|plan\w*|target|forecast|last|prior|previous|before|LY|PY)\b|予算|計画|目標|[前昨先][年期月週回]",
    re.IGNORECASE,
)


def derived(typed: Mention, results: Iterable[Fact]) -> Match | None:
    """Returns the result that a figure fits, if so few were tried that this is no accident; or that it turns round."""
    alike = [fact for fact in results if any(factors(typed, fact.figure.unit, fact.figure.scale))]
    fits = sorted((far, at) for at, fact in enumerate(alike) if (far := gap(typed, fact)) is not None)
    size = abs(typed.figure.value)
    crowd = {f"{abs(fact.figure.value):.9g}" for fact in alike if size / 3 <= abs(fact.figure.value) <= size * 3}
    if not fits or not is_telling(typed, len(crowd), _FEW_RESULTS):
        return None
    for _, at in fits:
        if not is_turned_round(typed, alike[at]):
            return Match(typed, alike[at])
    fact = alike[fits[0][1]]
    if bool(fact.role) != bool(typed.sign or typed.role or speaks_of_change(typed.clause, is_label=False)):
        return None  # A level that happens to be the size of some change is just not there.
    fault = Notice(
        '"{figure}" has another sign or direction in the source: {text}', figure=typed.figure.text, text=fact.working
    )
    return Match(typed, fault=fault, rival=fact)


def results_in_prose(typed: Mention, facts: Sequence[Fact]) -> Iterator[Fact]:
    """Yields what a passage's few amounts come to, in the way that a figure's words ask for."""
    if len(facts) > _MOST_IN_PROSE:
        return
    kinds: dict[tuple[str, bool], list[Fact]] = {}
    for fact in facts:
        kinds.setdefault((fact.figure.unit, fact.role == "change"), []).append(fact)
    if not _asks_for_a_change(typed):
        for level, change in product(
            kinds.get((typed.figure.unit, False), ()), kinds.get((typed.figure.unit, True), ())
        ):
            yield from (replace(before, role="", direction=0) for before in _calculated("change", (level, change)))
    for own in kinds.values():
        if not _asks_for_a_change(typed) or own[0].role == "change":
            yield from _calculated("sum", own)
        for pair in permutations(own, 2):
            yield from _compared(typed, pair)


def results_in_table(typed: Mention, around: Surroundings, sums: GridSums) -> Iterator[list[Fact]]:
    """Yields the sums of the cells that a figure's labels name, and what comparing them gives, the likeliest first."""
    grid, said = sums.grid, (around.own | around.wider).undated
    is_about_it = any(pick.likely or pick.named for pick in grid.naming(said).picks)
    is_about_it = is_about_it or bool(around.own.words & words_of(grid.table.header[0]))
    is_dated = any(pick.allowed for pick in grid.naming(around.own | around.slide).picks)
    if not (is_about_it or is_dated or len(grid.measures) <= 2):
        return
    named = grid.naming(around.own.undated).picks[-1].likely or grid.naming(said).picks[-1].likely
    columns = [column for column in grid.measures if not named or grid.table.header[column] in named]
    # "Units" may be "Qty", though a word of the slide happens to be in "Unit price".
    is_telling_enough = (
        named and len(columns) < len(grid.measures) and spellings(typed.figure) >= _SPELLINGS_OF_FOUR_DIGITS
    )
    is_whole = bool(grid.naming(around.own.undated).picks[-1].named)
    search = _Search(typed, around.own if around.own.periods else around.own | around.slide, sums)
    for own in (columns, list(grid.measures))[: 2 if is_telling_enough and not is_whole else 1]:
        for chosen in selections(typed, around, grid):
            yield [fact for selection in chosen[:_MOST_SELECTIONS] for fact in search.results(selection, own)]


def results_against_prose(
    typed: Mention, around: Surroundings, tables: Sequence[GridSums], prose: Sequence[Fact]
) -> Iterator[Fact]:
    """Yields what a table's sums come to against a budget or a target that only a sentence gives."""
    wanted = _YARDSTICK.search(typed.clause)
    yardsticks = [fact for fact in prose if wanted and wanted[0].lower() in fact.labels[-1].lower()][:_FEW_RESULTS]
    plain = Mention(typed.figure if typed.figure.unit != "%" else Quantity(1, "¥"))
    for sums in tables if yardsticks else ():
        for total, yardstick in product(next(results_in_table(plain, around, sums), ()), yardsticks):
            unit = yardstick.figure.unit if is_money_of_no_currency(total) else total.figure.unit
            yield from _compared(typed, (replace(total, figure=replace(total.figure, unit=unit)), yardstick))


@dataclass(frozen=True)
class _Search:
    typed: Mention
    said: Wording
    sums: GridSums

    def results(self, selection: Selection, columns: list[int]) -> Iterator[Fact]:
        typed, sums, grid = self.typed, self.sums, self.sums.grid
        dated = grid.naming(replace(self.said, periods=selection.periods)).allowed.columns
        current = [column for column in columns if column in dated] or ([] if grid.header.periods else columns)
        is_a_change = _asks_for_a_change(typed)
        if not typed.figure.unit and not is_a_change and (count := sums.count(selection)):
            yield count
        if not is_a_change or any(speaks_of_change(grid.table.header[one]) for one in current):
            for parts in sums.series(selection, current):
                yield from _calculated("mean" if _MEAN.search(typed.clause) else "sum", parts)
        for column in current[-_MOST_COLUMNS:]:
            if _MEAN.search(typed.clause) and (mean := sums.mean(selection, column)):
                yield mean
            if not (value := sums.total(selection, column)):
                continue
            if value.operands and value.figure.unit != "%" and not _MEAN.search(typed.clause):
                yield value
            if _asks_for_a_share(typed):
                for whole in filter(None, (sums.total(wider, column) for wider in selection.widened())):
                    yield from _calculated("share", (value, whole)) if whole.figure.value != value.figure.value else ()
            for pair in self._pairs(selection, column, value, columns):
                yield from _compared(typed, pair)

    def _pairs(self, selection: Selection, column: int, value: Fact, named: list[int]) -> Iterator[Pair]:
        sums, grid = self.sums, self.sums.grid
        header = grid.table.header
        for other in grid.measures:
            is_its_series = grid.header.words(header[other]) == grid.header.words(header[column])
            is_same_time = grid.header.periods.get(header[other]) == grid.header.periods.get(header[column])
            # A margin may be a share of any other column, but nothing grew from an unrelated one.
            is_near = len(grid.measures) <= (
                6
                if _asks_for_a_share(self.typed) or _MARGIN.search(self.typed.clause) or _PER.search(self.typed.clause)
                else 2
            )
            is_near = (
                is_near
                or bool(_YARDSTICK.search(header[other])) != bool(_YARDSTICK.search(header[column]))
                or (other in named and named != list(grid.measures))
            )
            is_near = is_near or {header[other], header[column]} <= grid.naming(self.said.undated).picks[-1].named
            if is_its_series and len(self.said.periods) < 2 and len(grid.measures) > 4:
                is_its_series = other in (column - 1, column - 12, column + 1, grid.measures[0])
            is_comparable = is_its_series or (is_near and (is_same_time or header[other] not in grid.header.periods))
            if other != column and is_comparable and (theirs := sums.total(selection, other)):
                yield from ((value, theirs), (theirs, value))
        for new, old in sums.neighbours(selection, self.said):
            if (first := sums.total(new, column)) and (second := sums.total(old, column)):
                yield first, second


def _compared(typed: Mention, pair: Pair) -> Iterator[Fact]:
    unit, (first, second) = typed.figure.unit, pair
    if first.figure.unit != second.figure.unit or _PER.search(typed.clause):
        is_per = unit not in ("%", POINTS) and _PER.search(typed.clause)
        yield from _calculated("ratio", pair) if is_per else ()
        if not is_per or first.figure.unit != second.figure.unit:
            return
    if _comes_before(first, second) or any(fact.figure.unit == "%" and fact.calculation == "sum" for fact in pair):
        return
    if _MARGIN.search(typed.clause) and first.period == second.period and first.figure.value > second.figure.value > 0:
        for profit in _calculated("change", pair):  # Sales less their cost have not risen.
            profit = replace(profit, role="", direction=0)
            yield from _calculated("share", (profit, first)) if unit == "%" else [profit]
    if unit == TIMES:
        yield from _calculated("ratio", pair)
    if unit == POINTS or _asks_for_a_change(typed):
        yield from _calculated("change", pair)
        yield from _calculated("growth", pair)
    if _asks_for_a_share(typed) and (first.figure.value <= second.figure.value or _comes_before(second, first)):
        yield from _calculated("share", pair)


def _comes_before(first: Fact, second: Fact) -> bool:
    """Whether the first of two figures is surely the one to compare the other with: the older one, or the budget."""
    if "from" in (first.role, second.role) or "to" in (first.role, second.role):
        return first.role == "from" or (second.role == "to" and first.role != "to")
    periods: list[Period | None] = [first.period, second.period]
    if first.period != second.period and (order := time_order(periods)):
        return order == [0, 1]
    own, other = (
        " ".join(label for label in a.labels if label not in b.labels) for a, b in ((first, second), (second, first))
    )
    return bool(_YARDSTICK.search(own)) and not _YARDSTICK.search(other)


def _asks_for_a_change(typed: Mention) -> bool:
    return bool(
        typed.sign > 0
        or typed.role == "change"
        or speaks_of_change(typed.clause, is_label=False)
        or (typed.sign and typed.figure.unit == "%")
    )


def _asks_for_a_share(typed: Mention) -> bool:
    is_moving = typed.sign > 0 or typed.role == "change"
    return (
        typed.figure.unit == "%"
        and not is_moving
        and (not _asks_for_a_change(typed) or bool(_SHARE.search(typed.clause)))
    )


def _calculated(name: str, facts: Sequence[Fact]) -> Iterator[Fact]:
    # A table's rates have no sum, and none of them is a share of another.
    if name in ("sum", "share") and any(
        fact.figure.unit == "%" and (fact.is_cell or name == "share") for fact in facts
    ):
        return
    with suppress(CalculationError):
        yield calculate(name, facts)
