"""What a row may be that no label of the data names: a calculation of two other rows, or the total of the periods."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import Comparison, Formula, Label, Operation, Stretch, Sum, mapped, narrowed
from draftdeck.making.refresh.slides.links import Entry, Rule

type Derivation = Callable[[Rule], Rule]
"""Makes a cell's rule from that of its column."""

_MOST_ROWS_PAIRED = 16
_OPERATIONS: tuple[Operation, ...] = ("share", "change", "ratio")


def derivations(rows: Sequence[Entry], calendar: Calendar, step: int) -> Iterator[Derivation]:
    """Yields the likeliest first."""
    if count := len({row.moment for row in rows} - {None}):
        for stretch in (Stretch(cycle=calendar.per_year, start=calendar.start), Stretch(length=count * step)):
            yield from (partial(_over, stretch, is_average) for is_average in (False, True))
    labels = [row.labels for row in rows if row.labels][:_MOST_ROWS_PAIRED]
    for name in _OPERATIONS:
        yield from (partial(_between, name, of, to) for of, to in permutations(labels, 2))


def _over(stretch: Stretch, is_average: bool, rule: Rule) -> Rule:
    def lengthened(one: Sum) -> Sum:
        own = one.stretch and replace(stretch, back=one.stretch.back)
        return replace(one, stretch=own, way="per period" if is_average else one.way)

    return replace(rule, formula=mapped(rule.formula, lengthened), rivals=())


def _between(name: Operation, of: tuple[Label, ...], to: tuple[Label, ...], rule: Rule) -> Rule:
    def calculated(formula: Formula) -> Formula:
        # Under a heading such as "vs budget", a margin's cell is the difference of two margins.
        if isinstance(formula, Comparison):
            return Comparison(formula.name, calculated(formula.of), calculated(formula.to))
        return Comparison(name, narrowed(formula, of), narrowed(formula, to))

    return replace(rule, formula=calculated(rule.formula), power=rule.power if name == "change" else 0, rivals=())
