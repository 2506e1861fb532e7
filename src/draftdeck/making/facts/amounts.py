"""Finds the one fact that a typed amount stands for.

Its labels narrow the facts that it may be. It must fit one of those that are left, and so few of its size may be left
that the fit is no accident.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from draftdeck.making.facts.agreement import factors, gap, is_turned_round, spellings
from draftdeck.making.facts.attribution import is_misplaced
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.fields import fields_of
from draftdeck.making.facts.grids import Field, Grid
from draftdeck.making.facts.labels import is_wide_text, words_of
from draftdeck.making.facts.matches import Match, Surroundings, absent, misplaced, quoted
from draftdeck.making.facts.sizes import Sizes, sign_of
from draftdeck.making.facts.stated import Stated
from draftdeck.messages import Notice
from draftdeck.text import CURRENCIES, is_total
from draftdeck.text.caption_units import names_money, speaks_of_a_count
from draftdeck.text.dated import CLOCK, DATE, relation
from draftdeck.text.mentions import CODE, Mention

_FEW_CELLS, _FEW_IN_PROSE = 3, 12
_MOST_CHANCE = 0.02
_MOST_HITS = 60
_MOST_CANDIDATES = 60


@dataclass(frozen=True)
class _Hit:
    fact: Fact
    gap: float
    agreement: int
    """How much of its labels the words around the figure have."""
    is_named: bool = False
    is_crowded: bool = False
    is_out_of_period: bool = False


def is_telling(typed: Mention, crowd: int, few: int = _FEW_CELLS) -> bool:
    """Whether a figure that fits one of so many others of its size is unlikely to do so by chance."""
    return crowd <= max(few, _MOST_CHANCE * spellings(typed.figure))


class Amounts:
    def __init__(self, stated: Sequence[Stated], computed: Sequence[Fact]) -> None:
        self._stated, self._computed = stated, computed
        self.grids = [one.grid for one in stated if one.grid]

    @cached_property
    def in_prose(self) -> list[Fact]:
        found = [fact for one in self._stated for fact in (*one.facts, *one.implied)]
        found += _in_money(found)
        return [fact for fact in found if fact.figure.unit not in (DATE, CLOCK, CODE)]

    def match(self, typed: Mention, around: Surroundings) -> Match:
        match = self._match(typed, around)
        cell = match.fact if match.is_named else match.rival
        is_exact = bool(cell) and any(grid.explains(cell, around.labels) for grid in self.grids if cell)
        adds_a_currency = bool(match.fact and typed.figure.unit in CURRENCIES and not match.fact.figure.unit)
        return replace(match, around=around, is_named=is_exact and not (adds_a_currency and not self._currencies))

    def _match(self, typed: Mention, around: Surroundings) -> Match:
        hits = [*self._in_grids(typed, around), *self._in_prose(typed, around)]
        hits += [_Hit(fact, own, 3) for fact in self._computed if (own := gap(typed, fact)) is not None]
        if typed.figure.unit in CURRENCIES and self._currencies and typed.figure.unit not in self._currencies:
            hits = [hit for hit in hits if hit.fact.figure.unit]
        rival = self._rival(typed, around)
        others = [hit for hit in hits if is_misplaced(typed, around.own, hit.fact, self.grids)]
        hits = [hit for hit in hits if hit not in others]
        upright = [hit for hit in hits if not is_turned_round(typed, hit.fact)]
        if rival:  # Its own cell outweighs an equal number that stands under other labels, or under none.
            upright = [hit for hit in upright if _outweighs_a_cell(hit, around)]
        sound = [hit for hit in upright if not (hit.is_crowded or hit.is_out_of_period)]
        if sound:
            return _best(typed, sound)
        text = typed.figure.text
        if upright:
            return replace(self._doubt(typed, upright, around), rival=rival)
        if hits and all(is_turned_round(typed, hit.fact) for hit in hits):
            best = max(hits, key=lambda hit: (hit.is_named, hit.agreement))
            fact = best.fact
            if not rival or fact == rival:
                fault = Notice(
                    '"{figure}" has another sign or direction in the source: {text}', figure=text, text=quoted(fact)
                )
                return Match(typed, fault=fault, is_turned=True, rival=fact if best.is_named else None)
        if guessed := self._with_a_unit_added(typed, around):
            fault = Notice('"{figure}" has a unit that the source does not give it', figure=text)
            return Match(typed, fault=fault, is_open=True, candidates=guessed)
        if rival:
            fault = Notice('"{figure}" is not in the source, which has {text}', figure=text, text=quoted(rival))
            return Match(typed, fault=fault, rival=rival)
        return misplaced(typed, others[0].fact) if others else absent(typed)

    def _in_grids(self, typed: Mention, around: Surroundings) -> Iterator[_Hit]:
        fields = {grid: list(fields_of(grid, around)) for grid in self.grids}
        for grid in self.grids:
            own = grid.naming(around.own)
            near = [(row, column) for column in own.allowed.columns for row in grid.sizes(column).near(typed)]
            for agreement, field in fields[grid] if near else ():
                cells = islice((cell for cell in near if field.holds(*cell)), _MOST_HITS)
                facts = (fact for cell in cells if (fact := grid.fact(*cell)))
                if not (fits := [(fact, far) for fact in facts if (far := gap(typed, fact)) is not None]):
                    continue
                # It is one of the figures under labels that agree at least as well, in every table.
                others = {
                    other: [one for level, one in own if level >= agreement][-1:] for other, own in fields.items()
                }
                is_crowded = _is_one_of_many(typed, [fact for fact, _ in fits], others | {grid: [field]})
                dated = grid.naming(around.own | around.slide)
                named = own.cell, dated.cell, grid.naming(around.own | around.wider).cell
                for fact, far in fits:
                    is_named, is_in_period = fact.place in named, fact.place and dated.allowed.holds(*fact.place)
                    yield _Hit(fact, far, agreement, is_named, is_crowded and not is_named, not is_in_period)
                break

    def _in_prose(self, typed: Mention, around: Surroundings) -> Iterator[_Hit]:
        fits = {at: far for at in self._sizes.near(typed) if (far := gap(typed, self.in_prose[at])) is not None}
        if not fits:
            return
        like = dict(self._sizes.like(typed))
        is_a_crowd = not is_telling(typed, len(set(like.values())), _FEW_IN_PROSE)
        said = (around.own | around.wider).words
        if is_a_crowd:
            spread = Counter(word for at in like for word in self._words(at) & said)
            said -= {word for word, count in spread.items() if 2 * count > len(like)}
        for at, far in fits.items():
            fact, shared = self.in_prose[at], len(self._words(at) & said)
            others = (
                {size for other, size in like.items() if len(self._words(other) & said) >= shared} if is_a_crowd else ()
            )
            if not _is_of_another_period(fact, around, [self.in_prose[other] for other in like]):
                yield _Hit(fact, far, shared, is_crowded=not is_telling(typed, len(others), _FEW_IN_PROSE))

    def _words(self, at: int) -> frozenset[str]:
        return words_of(" ".join(self.in_prose[at].labels))

    @cached_property
    def _currencies(self) -> set[str]:
        """Those that the sentences name, one of which a table's bare amounts will be in."""
        return {fact.figure.unit for fact in self.in_prose} & CURRENCIES

    @cached_property
    def _sizes(self) -> Sizes:
        return Sizes((at, fact.figure) for at, fact in enumerate(self.in_prose))

    def _rival(self, typed: Mention, around: Surroundings) -> Fact | None:
        """Returns the cell that a figure's labels name, if it is one of its kind and the figure is not it."""
        for grid in self.grids:
            cell = grid.naming(around.own).cell or grid.naming(around.own | around.slide).cell
            if cell and (fact := grid.fact(*cell)) and fact.figure.unit != DATE:
                is_alike = around.is_cell or any(factors(typed, fact.figure.unit, 1))
                # Our own tables are many, and share their labels.
                is_alike = is_alike and (grid.query is None or (around.is_cell and grid.explains(fact, around.labels)))
                if is_alike and (gap(typed, fact) is None or is_turned_round(typed, fact)):
                    return fact
        return None

    def _doubt(self, typed: Mention, hits: list[_Hit], around: Surroundings) -> Match:
        facts, text = tuple(hit.fact for hit in hits[:_MOST_CANDIDATES]), typed.figure.text
        if stale := [hit for hit in hits if not hit.is_crowded]:
            fault = Notice(
                '"{figure}" is of another period in the source: {text}', figure=text, text=quoted(stale[0].fact)
            )
            has_its_own = any(grid.naming(around.own | around.slide).cell for grid in self.grids)
            return Match(typed, fault=fault, is_open=not (around.is_cell and has_its_own), candidates=facts)
        is_translated = all(is_wide_text(" ".join(fact.labels)) != is_wide_text(typed.clause) for fact in facts)
        is_open = is_translated or any(hit.agreement and not hit.fact.is_cell for hit in hits)
        fault = Notice('the words around "{figure}" do not say which figure of the source it is', figure=text)
        return Match(typed, fault=fault, is_open=is_open, is_crowded=True, candidates=facts)

    def _with_a_unit_added(self, typed: Mention, around: Surroundings) -> tuple[Fact, ...]:
        """A column may well hold hours, or rates such as 0.12, without saying so."""
        figure = typed.figure
        if not figure.unit:
            return ()
        bare = [replace(figure, unit="")]
        if figure.unit == "%":
            bare.append(replace(figure, unit="", value=figure.value / 100, step=figure.step / 100))
        readings = [replace(typed, figure=one, counter="unstated") for one in bare]
        return tuple(
            hit.fact
            for reading in readings
            for hit in self._in_grids(reading, around)
            if (hit.is_named or words_of(" ".join(hit.fact.labels)) & around.own.words)
            and not (hit.is_crowded or hit.fact.counter or is_turned_round(typed, hit.fact))
        )


def _in_money(facts: Sequence[Fact]) -> list[Fact]:
    """Notes say "46k" or 350万 of money, and mean the one currency that the evidence names. 万 alone means yen."""
    currencies = {fact.figure.unit for fact in facts} & CURRENCIES
    about_money = {fact.excerpt for fact in facts if any(map(names_money, fact.labels))}
    found = []
    for fact in facts:
        figure = fact.figure
        own = currencies or ({"¥"} if is_wide_text(figure.text) else set())
        is_bare = figure.scale != 1 and not (figure.unit or fact.counter) and not speaks_of_a_count(fact.labels[-1])
        if is_bare and len(own) == 1 and fact.excerpt in about_money:
            found.append(replace(fact, figure=replace(figure, unit=min(own)), address=None))
    return found


def _is_one_of_many(typed: Mention, fits: Sequence[Fact], fields: Mapping[Grid, Sequence[Field]]) -> bool:
    # A figure that is typed as a fall could only have hit another fall.
    signs = {sign_of(fact.figure) for fact in fits if not is_turned_round(typed, fact)}
    sign = signs.pop() if signs == {-1} or (signs == {1} and (typed.sign or typed.role)) else None
    sizes = set[float]()
    for grid, own in fields.items():
        for rows, column in ((field.rows, column) for field in own for column in field.columns):
            for row, size in grid.sizes(column).like(typed, sign):
                if rows is None or row in rows:
                    sizes.add(size)
                    if not is_telling(typed, len(sizes)):
                        return True
    return False


def _outweighs_a_cell(hit: _Hit, around: Surroundings) -> bool:
    if hit.fact.is_cell:
        return hit.is_named or (hit.agreement == 2 and not any(map(is_total, hit.fact.labels)))
    return bool(hit.fact.operands) or not around.is_cell or bool(words_of(" ".join(hit.fact.labels)) & around.own.words)


def _is_of_another_period(fact: Fact, around: Surroundings, others: Sequence[Fact]) -> bool:
    """Whether the source gives a figure to one year, and another figure of its size to the year that is typed."""
    if not fact.period or len(around.own.periods) != 1 or relation(fact.period, around.own.periods[0]) != "apart":
        return False
    return any(
        other.period and other.excerpt == fact.excerpt and relation(other.period, around.own.periods[0]) == "same"
        for other in others
    )


def _best(typed: Mention, hits: list[_Hit]) -> Match:
    def rank(hit: _Hit) -> tuple[bool, bool, int]:
        # What a sentence says in the same digits is not a rounding of the cell that the line also speaks of.
        return hit.is_named and not (hit.gap and is_quoted), not hit.gap, hit.agreement

    is_quoted = any(hit.agreement and not hit.gap and hit.fact.sentence for hit in hits)

    best = max(hits, key=lambda hit: (rank(hit), -hit.gap, bool(hit.fact.address), not hit.fact.operands))
    equals = [hit.fact for hit in hits if rank(hit) == rank(best) and hit.fact != best.fact]
    figure = best.fact.figure
    # One may be the other, rounded.
    others = [
        fact
        for fact in equals
        if abs(abs(fact.figure.value) - abs(figure.value)) > max(fact.figure.step, figure.step) / 2
    ]
    if others and best.gap and not (best.is_named or best.fact.operands):
        fault = Notice(
            'the words around "{figure}" do not say which figure of the source it is', figure=typed.figure.text
        )
        return Match(typed, fault=fault, is_open=True, is_crowded=True, candidates=(best.fact, *others))
    return Match(typed, best.fact, is_sure=not any(fact.address for fact in equals), is_named=best.is_named)
