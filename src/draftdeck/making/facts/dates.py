"""Whether a typed date is one that the evidence states: whole, and not put together from two of them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.stated import Stated
from draftdeck.text import Period, Quantity
from draftdeck.text.dated import CLOCK, DATE, months_of, relation
from draftdeck.text.mentions import Mention
from draftdeck.text.terms import terms

_SHORTEST_MONTH = 28
_DEPTHS = {"year": 1, "month": 2}
_FINER = {"year": ("year",), "month": ("month", "day")}
_A_RUN = re.compile(r"連続|続けて|consecutive|straight|running|in a row")
_A_RUN_BEFORE = re.compile(r"(?:\b(?:last|past|latest) |直近|過去)$", re.IGNORECASE)
_ALL_BEFORE = re.compile(r"(?:\b(?:all|all of the|each of the|the first) |全)$", re.IGNORECASE)
_ALL_AFTER = re.compile(r"間?の?(?:とも|すべて|全て|いずれ|累計|合計|平均)| (?:so far|to date)")


class Dates:
    def __init__(self, stated: Sequence[Stated]) -> None:
        self._stated = stated

    def backers(self, typed: Mention) -> list[Fact]:
        """Returns the dates or times that bear one out, those that are just as fine first."""
        if not (wanted := typed.period):
            return [
                fact for fact in self._facts if fact.figure.unit == CLOCK and fact.figure.value == typed.figure.value
            ]
        is_any_fiscal_year = typed.figure.text.upper().startswith("F")
        found = [
            fact
            for period, fact in self._periods.items()
            if self._has_the_year(period, wanted) and _bears_out(period, wanted, is_any_fiscal_year=is_any_fiscal_year)
        ]
        return sorted(found, key=lambda fact: not fact.period or fact.period.grain != wanted.grain)

    def is_counted_off(self, period: Period, counts: Collection[int]) -> bool:
        """Every plan has a first week, a list of years may number them, and "Month 6" is "after six months"."""
        facts = [fact for one in self._stated for fact in (*one.facts, *one.implied)]
        lengths = {fact.figure.value for fact in facts if fact.figure.unit == f"{period.grain}s"}
        ordinals = [fact for fact in facts if fact.counter == "th"]
        if period.grain in ("quarter", "half") and not period.year:
            lengths |= {fact.figure.value for fact in ordinals if _may_count(fact, period.grain)}
            return period.number in lengths and any(own.grain == period.grain for own in self._periods)
        lengths |= {fact.figure.value for fact in ordinals}
        is_a_length = any(0 <= period.ordinal - length < 1 for length in lengths)
        return period.is_counted and (period.ordinal <= max(counts, default=1) or is_a_length)

    def spans(self, length: Mention, text: str) -> bool:
        """Whether "three months" is as long as the evidence's figures run, or a last or unbroken part of that."""
        figure = length.figure
        grain = figure.unit.removesuffix("s") if self._in_tables else ""
        if grain not in _DEPTHS or figure.value < 2:
            return False
        is_whole = _ALL_BEFORE.search(text[: figure.start]) or _ALL_AFTER.match(text, figure.end)
        if is_whole and figure.value in set(self._lengths_of_tables(grain)):
            return True
        periods = _counted(self._in_tables, grain)
        # The last of many may be under way, and left out.
        is_a_part = _A_RUN_BEFORE.search(text[: figure.start]) or _A_RUN.search(text[figure.start : figure.end + 12])
        return 0 <= periods - figure.value <= (periods > 3) or bool(is_a_part and figure.value < periods)

    def _lengths_of_tables(self, grain: str) -> Iterator[int]:
        """Actuals run for seven months though a budget runs for twelve. Only records show a month that is under way."""
        for grid in (one.grid for one in self._stated if one.grid):
            for axis in (grid.header, *grid.axes.values()):
                yield (count := _counted(axis.distinct_periods, grain))
                if count > 3 and any(one.grain == "day" and one.day < _SHORTEST_MONTH for one in axis.distinct_periods):
                    yield count - 1

    def _has_the_year(self, own: Period, wanted: Period) -> bool:
        """Sources seldom repeat the year."""
        return bool(own.year) or not wanted.year or wanted.year in self._years

    @cached_property
    def _in_tables(self) -> set[Period]:
        return {fact.period for fact in self._in_labels() if fact.period}

    @cached_property
    def _years(self) -> set[int]:
        return {period.year for period in self._periods}

    @cached_property
    def _periods(self) -> dict[Period, Fact]:
        found: dict[Period, Fact] = {}
        for fact in self._facts:
            if fact.period and fact.figure.unit == DATE:
                found.setdefault(fact.period, fact)
        return found

    @cached_property
    def _facts(self) -> list[Fact]:
        found = [fact for one in self._stated for fact in (*one.facts, *one.implied)]
        return [*(fact for fact in found if fact.figure.unit in (DATE, CLOCK)), *self._in_labels()]

    def _in_labels(self) -> Iterator[Fact]:
        for grid in (one.grid for one in self._stated if one.grid):
            labels = [pair for axis in (grid.header, *grid.axes.values()) for pair in axis.periods.items()]
            for period, label in {period._replace(time=""): label for label, period in labels}.items():
                yield Fact(Quantity(0, DATE, label), (label,), None, grid.excerpt, period)
            for time in {period.time[:5] for _, period in labels if period.time}:
                hour, minute = map(int, time.split(":")[:2])
                yield Fact(Quantity(60 * hour + minute, CLOCK, time), (time,), None, grid.excerpt)


def _may_count(ordinal: Fact, grain: str) -> bool:
    """The third quarter may be "up on the second". "The first reply" has a noun of its own, and is no quarter."""
    text = ordinal.sentence or " ".join(ordinal.labels)
    following = re.finditer(rf"\b{re.escape(ordinal.figure.text)}\b(?:[ -](\w+)(?: \w+)?)?", text)
    return any(not terms(one[1] or "") or grain in one[0].lower().replace("halves", "half") for one in following)


def _counted(periods: Iterable[Period], grain: str) -> int:
    return len({own[: _DEPTHS[grain]] for own in periods if own.grain in _FINER[grain]})


def _bears_out(own: Period, wanted: Period, *, is_any_fiscal_year: bool) -> bool:
    found = relation(own, wanted)
    if wanted.grain == "year":
        is_near = (
            is_any_fiscal_year and not found and own.grain in ("day", "month") and 0 <= wanted.year - own.year <= 1
        )
        return found in ("same", "within") or is_near
    if own.year and wanted.year and own.year != wanted.year and not (own.is_fiscal or wanted.is_fiscal):
        return False
    if wanted.grain == "day" and not wanted.is_counted:
        is_its_end = own.days == (31, 31) and wanted.day >= _SHORTEST_MONTH
        return (own.day == wanted.day or is_its_end) and wanted.number in (0, own.number) and not own.is_counted
    if found in ("same", "within"):
        return not (own.days and wanted.days) or (own.days[0] <= wanted.days[1] + 3 and wanted.days[0] <= own.days[1])
    if own.is_counted or wanted.is_counted or (own.year and wanted.year and own.year != wanted.year):
        return False
    if wanted.grain == "month" and own.end_month:  # 2026年3月期 names March, and 4-6月 both April and June.
        return wanted.number == own.end_month or (own.grain != "year" and wanted.number in months_of(own)[0])
    is_in_months = (
        own.grain == wanted.grain and own.grain in ("quarter", "half") and (own.end_month or wanted.end_month)
    )
    return bool(is_in_months) and any(months in months_of(wanted) for months in months_of(own))
