"""The tables that we compute from records: totals by period and category, against budget and against last time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from draftdeck.making.facts.records import BLANK, REFERENCE, Grouping, Measure, Records, year_before
from draftdeck.making.sources import SourceTable
from draftdeck.text import read_period

_MOST_MEASURES = 13
_MOST_CATEGORIES = 6
_MOST_GROUPS = 12
_MOST_PERIODS = 36
_RECENT_PERIODS = 4
_MOVERS = 6
_TOTAL = "Total"


def summaries(records: Records) -> Iterator[SourceTable]:
    """Yields what a reader of these records would first ask for. A table's caption says how it was computed."""
    measures, rows = _by_weight(records)[:_MOST_MEASURES], records.rows
    counted = measures if records.count in measures else [*measures, records.count]
    timeline = records.timeline()
    categories = [records.grouping(column) for column in records.labels]
    categories = sorted(categories, key=lambda one: len(set(one.keys)) > _MOST_GROUPS)[:_MOST_CATEGORIES]
    categories = [one for one in categories if len(set(one.keys)) > 1]
    if timeline and len(timeline.order) > 1:
        yield totals(records, rows, timeline, counted)
        last = timeline.order[-1]
        for category in categories:
            if len(set(category.keys)) < len(rows) / 2:
                yield crossed(records, rows, category, timeline, measures[0], _RECENT_PERIODS)
            if reference := _reference(measures):
                latest = timeline.groups(rows)[last]
                yield totals(records, latest, category, [measures[0], reference], f"{timeline.name} = {last}")
        if movers := _movers(records, timeline, categories, measures[0]):
            yield movers
    elif categories:
        yield from (totals(records, rows, category, counted) for category in categories)
    else:
        yield totals(records, rows, None, counted)


def totals(
    records: Records, rows: Sequence[int], by: Grouping | None, measures: Sequence[Measure], where: str = ""
) -> SourceTable:
    """Returns a row for each group and a column for each measure. The first measure is compared with the others."""
    main, reference = measures[0], _reference(measures)
    groups = _groups(rows, by, main) if by else {}
    groups[_TOTAL] = list(rows)
    header = [by.name if by else "", *(measure.header for measure in measures)]
    body = {key: [_spelled(measure.over(own)) for measure in measures] for key, own in groups.items()}
    values = {key: main.over(own) for key, own in groups.items()}

    def compare(name: str, others: dict[str, float | None]) -> None:
        header.extend(_comparison_headers(main, name))
        for key, cells in body.items():
            cells.extend(_comparison(values[key], others.get(key)))

    records.pause()
    if reference:
        compare(reference.name, {key: reference.over(own) for key, own in groups.items()})
    if by and by.order:
        periods = [key for key in by.order if key in groups]
        compare("the period before", dict(zip(periods[1:], map(values.get, periods), strict=False)))
        earlier = {key: other for key in periods[1:] if (other := year_before(key, periods))}
        if earlier and earlier.get(periods[-1]) != periods[-2]:
            compare("a year before", {key: values[other] for key, other in earlier.items()})
    elif by and main.way in ("sum", "count") and (whole := values[_TOTAL]):
        header.append(f"share of {main.name} (%)")
        for key, cells in body.items():
            cells.append(_spelled(100 * (values[key] or 0) / whole, 1))
    return _table(records, header, body, _caption(measures, [by] if by else [], where, len(rows)))


def crossed(
    records: Records, rows: Sequence[int], by: Grouping, across: Grouping, measure: Measure, most: int, where: str = ""
) -> SourceTable:
    """Returns one measure, with a row for each group of `by` and a column for each of the last `most` of `across`."""
    columns = _groups(rows, across, measure)
    key_of = {row: key for key, own in columns.items() for row in own}
    periods = [key for key in across.order if key in columns]
    earlier = [periods[-2], year_before(periods[-1], periods)] if len(periods) > 1 else []
    compared = list(dict.fromkeys(filter(None, earlier)))
    shown = [key for key in periods if key in periods[-most:] or key in compared] or list(columns)
    unit = f" ({measure.unit})" if measure.unit else ""
    header = [by.name, *(key + unit for key in shown), f"all {across.name}{unit}"]
    for other in compared:
        header += _comparison_headers(replace(measure, name=periods[-1]), other)
    body = {}
    for key, own in (_groups(rows, by, measure) | {_TOTAL: list(rows)}).items():
        records.pause()
        cells: dict[str | None, list[int]] = {}
        for row in own:
            cells.setdefault(key_of.get(row), []).append(row)
        values = {column: _or_zero(measure, cells.get(column, ())) for column in shown}
        body[key] = [*map(_spelled, values.values()), _spelled(measure.over(own))]
        for other in compared:
            body[key] += _comparison(values[periods[-1]], values[other])
    return _table(records, header, body, _caption([measure], [by, across], where, len(rows)))


def _by_weight(records: Records) -> list[Measure]:
    """The measure that matters most comes first: the latest of columns that are periods, or else the largest sum."""

    def weight(measure: Measure) -> tuple[bool, bool, float]:
        return measure.way == "sum", not REFERENCE.search(measure.name), abs(measure.over(records.rows) or 0)

    if not records.measures:
        return [records.count]
    dated = [measure for measure in records.measures if read_period(measure.name)]
    main = dated[-1] if len(dated) > 1 else max(records.measures, key=weight)
    # A count of records says more than the mean of a price.
    leading = [main] if main.way == "sum" or not records.labels else [main, records.count]
    return [*leading, *(measure for measure in records.measures if measure is not main)]


def _reference(measures: Sequence[Measure]) -> Measure | None:
    """The budget or last year's figure for the first measure: of its unit, and the nearest in size."""
    main, everything = measures[0], range(len(measures[0].values))
    references = [one for one in measures[1:] if REFERENCE.search(one.name) and one.unit == main.unit]
    return min(
        references, key=lambda one: abs((one.over(everything) or 0) - (main.over(everything) or 0)), default=None
    )


def _groups(rows: Sequence[int], by: Grouping, measure: Measure) -> dict[str, list[int]]:
    """Periods in time order, and categories from the largest down with the smallest as one."""
    groups = by.groups(rows)
    if by.order:
        return dict(list(groups.items())[-_MOST_PERIODS - (BLANK in groups) :])
    ranked = sorted(groups.items(), key=lambda group: -(measure.over(group[1]) or 0))
    if len(ranked) <= _MOST_GROUPS:
        return dict(ranked)
    first, middle, last = ranked[: _MOST_GROUPS - 4], ranked[_MOST_GROUPS - 4 : -3], ranked[-3:]
    return dict([*first, (f"{len(middle)} others", [row for _, own in middle for row in own]), *last])


def _movers(
    records: Records, timeline: Grouping, categories: Sequence[Grouping], measure: Measure
) -> SourceTable | None:
    if measure.way not in ("sum", "count"):
        return None
    periods, (before, last) = timeline.groups(records.rows), timeline.order[-2:]
    changes = {}
    for category in categories:
        records.pause()
        then, now = category.groups(periods.get(before, ())), category.groups(periods.get(last, ()))
        for key in {**then, **now} if len(set(category.keys)) < len(records.rows) / 2 else ():
            changes[f"{category.name}: {key}"] = [measure.over(own.get(key, ())) or 0 for own in (then, now)]
    ranked = sorted(changes.items(), key=lambda change: -abs(change[1][1] - change[1][0]))[:_MOVERS]
    body = {key: [_spelled(old), _spelled(new), *_comparison(new, old)] for key, (old, new) in ranked}
    unit = f" ({measure.unit})" if measure.unit else ""
    header = ["largest movers", before + unit, last + unit, *_comparison_headers(replace(measure, name=last), before)]
    return _table(records, header, body, _caption([measure], [timeline], "", len(records.rows))) if body else None


def _or_zero(measure: Measure, rows: Sequence[int]) -> float | None:
    return 0.0 if not rows and measure.way in ("sum", "count") else measure.over(rows)


def _comparison_headers(measure: Measure, other: str) -> list[str]:
    unit = f" ({measure.unit})" if measure.unit else ""
    return [f"{measure.name} vs {other}{unit}", f"{measure.name} vs {other} (%)"]


def _comparison(value: float | None, other: float | None) -> list[str]:
    if value is None or other is None:
        return ["", ""]
    change = value - other
    return [_spelled(change, signed=True), _spelled(100 * change / other, 1, signed=True) if other > 0 else ""]


def _spelled(value: float | None, decimals: int = 2, *, signed: bool = False) -> str:
    if value is None:
        return ""
    places = decimals if abs(value) >= 1 or decimals < 2 else 4
    return f"{value:{'+' * signed}z,.{places}f}".rstrip("0").rstrip(".")


def _caption(measures: Sequence[Measure], by: Sequence[Grouping], where: str, count: int) -> str:
    """In the words of a query, which read the same in every language."""
    parts = [", ".join(measure.working for measure in measures)]
    parts += [f"BY {', '.join(grouping.name for grouping in by)}"] if by else []
    parts += [f"WHERE {where}"] if where else []
    return f"{' '.join(parts)}; n = {count:,}"


def _table(records: Records, header: Sequence[str], body: dict[str, list[str]], caption: str) -> SourceTable:
    return SourceTable(records.table.place, tuple(header), tuple((key, *cells) for key, cells in body.items()), caption)
