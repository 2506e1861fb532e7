"""Pairs each budget, forecast or figure of last year with the measure that it is for, in its own table or another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from draftdeck.making.facts.tables.columns import size_of
from draftdeck.making.facts.tables.description import REFERENCES
from draftdeck.making.facts.tables.selection import Filter, is_named
from draftdeck.making.facts.tables.tidy import Measure, Tidy
from draftdeck.making.facts.tables.timeline import Span
from draftdeck.making.facts.tables.views import View
from draftdeck.text import folded, read_heading

# How many times larger or smaller than its measure a budget may be: if a description pairs them, and if none does.
_IF_NAMED, _IF_GUESSED = 4, 1.5
_MOST_TABLES = 40


@dataclass(frozen=True)
class Reference:
    tidy: Tidy
    measure: Measure
    target: Measure
    names: dict[str, str] | None = None
    """In another table, its names for the target's labels."""
    years: int = 0
    factor: int = 1

    def view(self, filters: Sequence[Filter], way: str) -> View:
        view = View(self.tidy, self.measure, filters, way, self.names, self.years)
        view.factor = self.factor
        return view


def paired(tidies: Sequence[Tidy]) -> tuple[list[Reference], list[tuple[Tidy, Measure]]]:
    """Returns the pairs, and the references that fit no measure. A reference adds up as its measure does."""
    found, alone = [], []
    for tidy in tidies:
        for measure in (one for one in tidy.measures if one.scenario in REFERENCES):
            own = list(_candidates(tidy, measure, tidy))
            others = (
                one for other in tidies[:_MOST_TABLES] if other is not tidy for one in _candidates(tidy, measure, other)
            )
            candidates = own or list(others)
            if len(candidates) == 1 or (candidates and measure.of):
                found += candidates
                target = candidates[0].target
                measure.kind = target.kind if measure.kind == "unknown" else measure.kind
                if own and not target.unit and not target.units:
                    measure.unit = "" if candidates[0].factor == 1 else measure.unit
            else:
                alone.append((tidy, measure))
    return found, alone


def _candidates(tidy: Tidy, measure: Measure, other: Tidy) -> Iterator[Reference]:
    for target in other.measures:
        is_wanted = not measure.of or any(is_named(name, measure.of) for name in (target.name, target.column))
        is_alike = measure.kind in ("unknown", target.kind) or target.kind == "unknown"
        if target.scenario != "actual" or not is_wanted or not is_alike or not _are_of_one_unit(measure, target):
            continue
        years = 0 if other is tidy else _years_apart(tidy, measure, other, target)
        if years is None or not (ratio := _ratio(tidy, measure, other, target, years)):
            continue
        most = _IF_NAMED if measure.of else _IF_GUESSED
        scales = [measure.scale / target.scale] if target.unit and measure.unit else [1, measure.scale]
        if fitting := [scale for scale in scales if 1 / most <= ratio * scale <= most]:
            names = None if other is tidy else _shared_labels(other, tidy)
            yield Reference(tidy, measure, target, names, years, max(1, int(fitting[0])))


def _are_of_one_unit(measure: Measure, target: Measure) -> bool:
    units = [read_heading(f"x ({one.unit})").unit for one in (measure, target)]
    return units[0] == units[1] or ("%" not in units and not all(units))


def _years_apart(tidy: Tidy, measure: Measure, other: Tidy, target: Measure) -> int | None:
    """Months without a year are the latest such that the target has reached."""
    own, theirs = tidy.reach(measure), other.reach(target)
    if not own or not theirs:
        return None if own or theirs else 0
    if own.has_years and theirs.has_years:
        return -1 if measure.scenario == "last year" and own.all.last < theirs.all.last - 180 else 0
    first, last = date.fromordinal(own.all.first), date.fromordinal(theirs.latest().last)
    return first.year - last.year + (first.month > last.month)


def _ratio(tidy: Tidy, measure: Measure, other: Tidy, target: Measure, years: int) -> float:
    """Returns the size of a reference over that of its measure, in the periods that both cover."""
    own, theirs = tidy.reach(measure), other.reach(target)
    span = None
    if own and theirs:
        moved = own.all.years_later(-years)
        span = Span(max(moved.first, theirs.whole.first), min(moved.last, theirs.whole.last))
    elif own or theirs:
        return 0
    sizes = [
        [size_of(value) for row in table.within(table.rows, within) if (value := one.values[row])]
        for table, one, within in ((tidy, measure, span and span.years_later(years)), (other, target, span))
    ]
    if not all(sizes):
        return 0
    if target.kind in ("rate", "score"):
        return fmean(sizes[0]) / fmean(sizes[1])
    return sum(sizes[0]) / sum(sizes[1])


def _shared_labels(tidy: Tidy, other: Tidy) -> dict[str, str]:
    """Two columns are one label if they hold mostly the same values, whatever their headers."""
    values = [{name: set(map(folded, one.values_of(name))) for name in one.labels} for one in (tidy, other)]
    return {
        name: own_name
        for name, theirs in values[0].items()
        for own_name, own in sorted(values[1].items(), key=lambda pair: len(pair[1] & theirs))
        if 2 * len(own & theirs) > min(len(own), len(theirs))
    }
