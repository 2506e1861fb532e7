"""What arithmetic shows about a table's measures: running balances, prices, ratios and repeated figures."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise, permutations

from draftdeck.making.facts.tables.columns import Column, size_of

_SAMPLE, _LEAST_ROWS = 40, 5
_ROWS_FOR_CHAINS = 2_000
_MOST_MEASURES, _MOST_KEYS = 12, 8
_MOSTLY = 0.85
_DISCOUNT_OR_TAX = 0.15

type Step = tuple[int, int]
"""A row, and the next one."""


@dataclass(frozen=True)
class Running:
    """Each figure is the one before it, with the flows of its row."""

    flows: tuple[Column, ...]
    account: Column | None
    """The column for each of whose values it runs apart."""


@dataclass(frozen=True)
class Quotient:
    """A column is `factor` × `above` ÷ `below`."""

    above: Column
    below: Column
    factor: int


def running_columns(
    measures: Sequence[Column], labels: Sequence[Column], rows: Sequence[int], pause: Callable[[], None]
) -> dict[Column, Running]:
    measures, labels, found = measures[:_MOST_MEASURES], labels[:_MOST_KEYS], dict[Column, Running]()
    for account in (None, *labels):
        chains = defaultdict[str, list[int]](list)
        for row in rows[:_ROWS_FOR_CHAINS]:
            chains[account.cells[row] if account else ""].append(row)
        steps = [pair for chain in chains.values() for pair in pairwise(chain)]
        for column in (one for one in measures if one not in found):
            pause()
            changes = _changes(column, steps[:: len(steps) // _SAMPLE + 1])
            if len(changes) < _LEAST_ROWS or len({change for _, change in changes}) < 3:
                continue
            others = [one for one in measures if one is not column]
            for flows in (*combinations(others, 1), *combinations(others, 2)):
                if _follows(column, flows, changes):
                    found[column] = Running(flows, account or _restarts_with(column, flows, labels, rows))
                    break
    return found


def _restarts_with(
    column: Column, flows: Sequence[Column], labels: Sequence[Column], rows: Sequence[int]
) -> Column | None:
    """In a table that is sorted by account, the chain breaks only where the next one starts."""
    for label in labels:
        steps = (pair for pair in pairwise(rows) if label.cells[pair[0]] != label.cells[pair[1]])
        changes = _changes(column, list(islice(steps, _SAMPLE)))
        if changes and not any(_follows(column, flows, [one]) for one in changes):
            return label
    return None


def _changes(column: Column, steps: Sequence[Step]) -> list[tuple[Step, float]]:
    values = column.numbers
    return [
        (step, size_of(new - old))
        for step in steps
        if (old := values[step[0]]) is not None and (new := values[step[1]]) is not None and new != old
    ]


def _follows(column: Column, flows: Sequence[Column], changes: Sequence[tuple[Step, float]]) -> bool:
    # A statement may list its latest row first.
    return any(
        _mostly(abs(change - abs(_net(flows, step[side]))) < column.step / 2 for step, change in changes)
        for side in (1, 0)
    )


def _net(flows: Sequence[Column], row: int) -> float:
    first, *rest = (float(one.numbers[row] or 0) for one in flows)
    return abs(first) - abs(rest[0]) if rest else first


def quotients(
    measures: Sequence[Column], rows: Sequence[int], is_a_rate: Callable[[Column], bool], pause: Callable[[], None]
) -> dict[Column, Quotient]:
    """Of two factors, the rate is the one that is named so, is in the product's unit or has the decimals."""
    measures, found = measures[:_MOST_MEASURES], dict[Column, Quotient]()
    spread = rows[:: len(rows) // (4 * _SAMPLE) + 1]
    values = {one: [float(one.numbers[row] or 0) for row in spread] for one in measures}
    for rate, below, above in permutations(measures, 3):
        is_priced = bool(rate.whole_unit) and not rate.is_captioned and rate.whole_unit == above.whole_unit
        is_told = is_a_rate(rate) or (is_priced and not below.whole_unit) or rate.step < below.step == above.step
        if rate in found or is_a_rate(below):
            continue
        pause()
        triples = list(islice(filter(all, zip(values[rate], values[below], values[above], strict=True)), _SAMPLE))
        if len(triples) < _LEAST_ROWS or len({one[1] for one in triples}) < 2 or len({one[0] for one in triples}) < 2:
            continue
        # Any quotient of small numbers rounds to a small number.
        if 3 * sum(abs(one[0]) >= 10 * rate.step for one in triples) < len(triples):
            continue
        # A percentage is told by its factor, and a price must vary more than a discount does.
        for factor in (1, 100) if is_told else (100,):
            is_wide = all(max(own) > 1.6 * min(own) for own in list(zip(*triples, strict=True))[:2])
            room = _DISCOUNT_OR_TAX if factor == 1 and is_a_rate(rate) and is_wide else 0.001
            if _mostly(abs(factor * a / b - r) <= max(rate.step / 2, room * abs(r)) for r, b, a in triples):
                is_plain = factor == 1 or is_told or _is_nearer_a_hundred(triples)
                found |= {rate: Quotient(above, below, factor)} if is_plain else {}
    return found


def _is_nearer_a_hundred(triples: Sequence[tuple[float, ...]]) -> bool:
    rates, belows, _ = (sorted(own)[len(own) // 2] for own in zip(*triples, strict=True))
    return size_of(rates) < 200 < size_of(belows)


def parents_of(column: Column, labels: Sequence[Column], dates: Sequence[Column], rows: Sequence[int]) -> list[Column]:
    """Returns the labels within each of whose values, in one period, a measure never changes."""
    found = []
    for label in labels[:_MOST_KEYS]:
        seen: dict[tuple[str, ...], object] = {}
        for row in rows:
            key = (label.cells[row], *(one.cells[row] for one in dates))
            if seen.setdefault(key, column.numbers[row]) != column.numbers[row]:
                break
        else:
            if len(seen) <= 0.9 * len(rows) and len(set(seen.values()) - {None}) > 1:
                found.append(label)
    return sorted(found, key=lambda one: len(one.distinct))


def is_the_sum_of_its_lines(column: Column, parent: Column, measures: Sequence[Column], rows: Sequence[int]) -> bool:
    lines = defaultdict[str, list[int]](list)
    for row in rows[:_ROWS_FOR_CHAINS]:
        lines[parent.cells[row]].append(row)
    groups = [own for own in lines.values() if len(own) > 1][:_SAMPLE]
    return len(groups) > 1 and any(
        _mostly(column.numbers[own[0]] == sum(other.numbers[row] or 0 for row in own) for own in groups)
        for other in measures
        if other is not column
    )


def _mostly(results: Iterator[bool]) -> bool:
    """Gives up early, since nearly every relation that is tried fails at once."""
    count = failures = 0
    for result in results:
        count, failures = count + 1, failures + (not result)
        if failures > 2 and failures > count / 2:
            return False
    return failures <= (1 - _MOSTLY) * count
