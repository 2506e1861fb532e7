"""Which rows and periods of a table a figure may be the sum of, by the words around it, the likeliest first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from draftdeck.making.facts.agreement import spellings
from draftdeck.making.facts.grids import Grid
from draftdeck.making.facts.labels import REST, Pick, Wording
from draftdeck.making.facts.matches import Surroundings
from draftdeck.text import Period, time_order
from draftdeck.text.mentions import Mention, find_mentions

type Labels = tuple[frozenset[str] | None, ...]
"""For each column of labels, those that a row may have; None for any."""

_TO_DATE = re.compile(r"\b(?:ytd|to date|cumulative|since|so far)\b|累計|累積", re.IGNORECASE)
_RANGE = re.compile(r"[〜~–]|から|\b(?:to|through)\b")
_AT_THE_END = re.compile(r"\b(?:end|closing|as of)\b|末|時点", re.IGNORECASE)
_FEW_LABELS = 4
_SPELLINGS_OF_THREE_DIGITS = 900


@dataclass(frozen=True)
class Selection:
    labels: Labels
    periods: tuple[Period, ...] = ()
    but: Labels | None = None
    """The rows with these labels are left out."""
    is_closing: bool = False
    """Only the rows of its last date count, as for a stock."""

    def with_labels(self, axis: int, labels: frozenset[str] | None) -> "Selection":
        return replace(self, labels=(*self.labels[:axis], labels, *self.labels[axis + 1 :]))

    def widened(self) -> Iterator["Selection"]:
        """Yields the wholes of which it is a part."""
        narrowed = [axis for axis, labels in enumerate(self.labels) if labels is not None]
        yield from (self.with_labels(axis, None) for axis in narrowed)
        if len(narrowed) > 1 or self.but:
            yield Selection((None,) * len(self.labels))


def selections(typed: Mention, around: Surroundings, grid: Grid) -> Iterator[list[Selection]]:
    """Yields them in rounds. A later round supposes more, and is tried only if no earlier one gave the figure."""
    own = [one for periods in _periods(typed, around, grid) for one in _named(around.own, periods, grid)]
    if REST.search(typed.clause) and any(but := _labels(grid.naming(around.siblings.undated).picks[:-1])):
        own = [*(replace(one, but=but) for one in own), *own]
    if _AT_THE_END.search(typed.clause):
        own = [*(replace(one, is_closing=True) for one in own), *own]
    yield own
    # A title such as "Osaka" may hold for every figure under it.
    wider = _labels(grid.naming(around.wider.undated).picks[:-1])
    narrowed = [
        replace(one, labels=tuple(mine or theirs for mine, theirs in zip(one.labels, titled, strict=True)))
        for titled in (
            wider,
            *(tuple(one if at == axis else None for at, one in enumerate(wider)) for axis in range(len(wider))),
        )
        for one in own
    ]
    yield (narrowed := [one for one in dict.fromkeys(narrowed) if one not in own])
    # A deck seldom says that it leaves out cancelled orders. Only a figure of many digits can show that.
    if spellings(typed.figure) >= _SPELLINGS_OF_THREE_DIGITS:
        yield [
            one.with_labels(at, frozenset(axis.labels) - {label})
            for at, axis in enumerate(grid.axes.values())
            for label in (grid.rare_labels(at) if len(axis.labels) <= _FEW_LABELS and not axis.periods else ())
            for one in (*own, *narrowed)
            if one.labels[at] is None
        ]


def _labels(picks: Sequence[Pick]) -> Labels:
    return tuple((pick.likely or pick.allowed) if pick.allowed or pick.named else None for pick in picks)


def _named(said: Wording, periods: tuple[Period, ...], grid: Grid) -> Iterator[Selection]:
    """Of two labels that are named, the figure may be of either or of both."""
    options = [
        [None]
        if pick.allowed is None and not (pick.named and pick.likely)
        else [
            pick.likely or pick.allowed,
            *(frozenset([one]) for one in sorted(pick.named) if 1 < len(pick.named) < _FEW_LABELS and len(periods) < 2),
        ]
        for pick in grid.naming(replace(said, periods=periods)).picks[:-1]
    ]
    return (Selection(labels, periods) for labels in product(*options))


def _periods(typed: Mention, around: Surroundings, grid: Grid) -> list[tuple[Period, ...]]:
    own = tuple(dict.fromkeys(around.own.periods))
    dated = [one.period for one in find_mentions(typed.clause) if one.period and one.period.grain == "month"]
    months = _months(grid)
    if _TO_DATE.search(typed.clause) or (len(dated) == 2 and _RANGE.search(typed.clause)):
        named = [*dated, *(one for one in around.wider.periods if one.grain == "month")]
        last = next((at for one in (*dated[::-1], *named) if (at := _place(one, months)) is not None), len(months) - 1)
        firsts = [
            at
            for at, one in enumerate(months[: last + 1])
            if one.number in ((dated[0].number,) if len(dated) == 2 else (1, 4))
        ]
        lasts = [last] if named else [last, last - 1]
        runs = [
            tuple(months[first : end + 1]) for first in dict.fromkeys([*firsts[-2:], 0]) for end in lasts if end > first
        ]
        return [*(runs[:1] if len(dated) == 2 else runs), *((one,) for one in own), *([] if own else [()])]
    if own:
        return [*((one,) for one in own), *([own] if len(own) > 1 else [])]
    # With no period of its own, it is of the slide's, or of all the data, or of its latest whole month.
    titled = [(one,) for one in dict.fromkeys(around.wider.periods)]
    return [*titled[:2], (), *([] if titled else [(one,) for one in months[:-3:-1]])]


def _months(grid: Grid) -> list[Period]:
    periods = (one for axis in (grid.header, *grid.axes.values()) for one in axis.distinct_periods)
    months = list(
        dict.fromkeys(
            Period(one.year, one.number) for one in periods if one.grain in ("day", "month") and not one.is_counted
        )
    )
    return [months[at] for at in time_order(months) or ()]


def _place(period: Period, months: Sequence[Period]) -> int | None:
    found = [
        at
        for at, one in enumerate(months)
        if one.number == period.number and (one.year == period.year or not (one.year and period.year))
    ]
    return found[-1] if found else None
