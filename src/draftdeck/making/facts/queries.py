"""Answers a model's query of a table. It is a flat form and not SQL, in which `SELECT 7777` would be a result."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from draftdeck.making.facts.columns import Column
from draftdeck.making.facts.records import GRAINS, WAYS, Measure, Records
from draftdeck.making.facts.summaries import crossed, totals
from draftdeck.making.llm.questions import choice, record, text_list
from draftdeck.making.sources import SourceTable
from draftdeck.messages import Notice
from draftdeck.text import Period, folded, normalise, read_period, read_quantity

_MOST_FILTERS = 4
_MOST_PERIODS_ACROSS = 13
_FILTER = re.compile(r"(.+?) *(>=|<=|!=|<>|==?|>|<) *(.+)")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("=", "=="), operator.eq),
    **dict.fromkeys(("!=", "<>"), operator.ne),
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}

QUERY_SCHEMA = record(
    table=str, filters=text_list(0, _MOST_FILTERS), groups=text_list(0, 2), measure=str, way=choice(WAYS)
)


class QueryError(ValueError):
    """Why a query has no answer."""


@dataclass(frozen=True)
class Query:
    table: str
    filters: tuple[str, ...] = ()
    """Each is `column = value`, or has `!=`, `<`, `<=`, `>` or `>=`."""
    groups: tuple[str, ...] = ()
    """Columns. One of dates may be followed by `by quarter` or the like."""
    measure: str = ""
    """A column, or `column * column`; empty to count the rows."""
    way: str = "sum"

    @classmethod
    def of(cls, answer: Mapping[str, Any]) -> "Query":
        filters, groups = (tuple(filter(None, answer[name])) for name in ("filters", "groups"))
        return cls(answer["table"].strip().upper(), filters, groups, answer["measure"], answer["way"])


def answer(query: Query, records: Records) -> SourceTable:
    """Every query is one pass over the rows, so none can run for ever."""
    if len(query.filters) > _MOST_FILTERS or len(query.groups) > 2 or query.way not in WAYS:
        raise QueryError(Notice("it has too many filters or groups, or no known way to sum"))
    rows = records.rows
    for condition in query.filters:
        records.pause()
        holds = _condition(condition, records)
        if not (rows := [row for row in rows if holds[row]]):
            raise QueryError(Notice('no row has "{condition}"', condition=condition))
    named = [re.fullmatch(rf"(.+?)(?: by ({'|'.join(GRAINS)}))?", group, re.S) for group in query.groups]
    groupings = [records.grouping(_column(match[1], records), match[2] or "") for match in named if match]
    groupings.sort(key=lambda grouping: bool(grouping.order))
    where = " AND ".join(query.filters)
    measures = [measure for measure in _measures(query, records) if measure.over(rows) is not None]
    if not measures:
        raise QueryError(Notice('"{column}" has no figures in those rows', column=query.measure))
    if len(groupings) < 2:
        return totals(records, rows, next(iter(groupings), None), measures, where)
    if len(measures) > 1 and records.kinds:
        raise QueryError(Notice('it needs a filter on "{column}"', column=records.kinds.name))
    return crossed(records, rows, groupings[0], groupings[1], measures[0], _MOST_PERIODS_ACROSS, where)


def _measures(query: Query, records: Records) -> list[Measure]:
    if query.way == "count" or not query.measure.strip():
        return [records.count]
    factors = [_column(name, records) for name in re.split(r" [*×] ", query.measure)[:2]]
    if unfit := [column.name for column in factors if column.role != "measure" or column.has_mixed_units]:
        raise QueryError(Notice('"{column}" does not hold figures of one unit', column=unfit[0]))
    if len(factors) == 1:
        names = (
            [f"{factors[0].name} {kind}" for kind in set(records.kinds.cells)] if records.kinds else [factors[0].name]
        )
        return [replace(measure, way=query.way) for measure in records.measures if measure.name in names]
    first, second = factors
    values = [a.number * b.number if a and b else None for a, b in zip(first.figures, second.figures, strict=True)]
    unit = second.prefix + second.unit if second.prefix or "円" in second.unit else first.prefix + first.unit
    return [Measure(f"{first.name} × {second.name}", unit, values, query.way)]


def _column(name: str, records: Records) -> Column:
    for column, header in zip(records.columns, records.table.header, strict=True):
        if folded(name) in (folded(column.name), folded(header)):
            return column
    raise QueryError(Notice('the table has no column "{column}"', column=name))


def _condition(text: str, records: Records) -> Sequence[bool]:
    """Returns for each row whether it meets a filter."""
    if not (match := _FILTER.fullmatch(normalise(text))):
        raise QueryError(Notice('"{text}" is not a filter such as "column = value"', text=text))
    column, value = _column(match[1], records), match[3].strip("'\"「」")
    compare = _COMPARISONS[match[2]]
    if column.role == "measure" and (figure := read_quantity(value)):
        return [bool(own and compare(own.number, figure.number)) for own in column.figures]
    if column.role == "period" and (period := read_period(value)):
        wanted = _at_grain(period, period)
        return [bool(own and compare(_at_grain(own, period), wanted)) for own in column.periods]
    if compare not in (operator.eq, operator.ne):
        raise QueryError(Notice('"{text}" compares what has no order', text=text))
    values = {folded(one) for one in (value, *re.split("[,、]", value))}
    matches = {cell: folded(cell) in values for cell in set(column.cells)}
    return [compare(matches[cell], True) for cell in column.cells]


def _at_grain(period: Period, like: Period) -> tuple[int, ...]:
    """Returns as much of a period as another one states, so that a day can be compared with a month."""
    months = {"quarter": 3, "half": 6}.get(like.grain, 1) if period.grain in ("day", "month") else 1
    number = -(-period.number // months) if like.number else 0
    return period.year if like.year else 0, number, period.day if like.day else 0
