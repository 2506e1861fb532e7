"""A query read against one table: its measures, its groups and the periods that it asks for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.making.facts.tables.query import COMPARISONS, MOST_FILTERS, WAYS, Query, QueryError
from draftdeck.making.facts.tables.selection import Filter, is_named, label_named, measures_named
from draftdeck.making.facts.tables.tidy import Measure, Tidy
from draftdeck.making.facts.tables.timeline import GRAINS, Span
from draftdeck.making.facts.tables.views import View
from draftdeck.messages import Notice

_GRAINED = re.compile(rf"(.+?)(?: by ({'|'.join(GRAINS)}))?", re.DOTALL)


class Reading:
    """Raises `QueryError` if the query names what the table lacks."""

    def __init__(self, query: Query, tidy: Tidy) -> None:
        is_known = query.way in WAYS and set(query.against) <= set(COMPARISONS)
        if len(query.filters) > MOST_FILTERS or len(query.groups) + bool(query.focus) > 2 or not is_known:
            raise QueryError(Notice("it has too many filters or groups, or no known way to sum"))
        filters = list(map(Filter.read, query.filters))
        groups = [(match[1], match[2] or "") for group in query.groups if (match := _GRAINED.fullmatch(group))]
        self.query, self.tidy = (
            query,
            _on_dates(tidy, [*(name for name, _ in groups), *(one.column for one in filters)]),
        )
        self.focus = list(map(Filter.read, query.focus))
        self.groups = [group for name, grain in groups if (group := self._group(name, grain))]
        """Each is a label's name and nothing, or nothing and a grain."""
        self.times = [one for one in filters if self._is_time(one.column)]
        scenarios = [one for one in filters if label_named(self.tidy, one.column) in self.tidy.scenarios]
        self.filters = [one for one in filters if one not in self.times and one not in scenarios]
        self.views = [self._view(one) for one in self._measures(scenarios)]
        self.reach = self.views[0].reach
        self.span = self._span()

    @property
    def is_by_period(self) -> bool:
        return any(not name for name, _ in self.groups)

    def _group(self, name: str, grain: str) -> tuple[str, str] | None:
        if label := label_named(self.tidy, name):
            return None if label in self.tidy.scenarios else (label, "")
        if not self._is_time(name):
            raise QueryError(Notice('the table has no column "{column}"', column=name))
        is_a_grain = name.lower() in GRAINS and not self._is_the_timeline(name)
        return "", grain or (name.lower() if is_a_grain or name.lower() in self.tidy.timeline.grains else "period")  # type: ignore[union-attr]

    def _is_the_timeline(self, name: str) -> bool:
        own = self.tidy.timeline.name if self.tidy.timeline else ""
        return any(is_named(one, name) for one in (own, *own.split()))

    def _is_time(self, name: str) -> bool:
        if not self.tidy.timeline or label_named(self.tidy, name):
            return False
        return name.lower() in ("period", "date", *GRAINS) or self._is_the_timeline(name)

    def _measures(self, scenarios: Sequence[Filter]) -> list[Measure]:
        query, tidy = self.query, self.tidy
        if query.way == "count":
            return [tidy.count]
        names = (query.measure, *query.also)
        measures = list(dict.fromkeys(one for name in names for one in measures_named(tidy, name)))
        for condition in scenarios:
            words = condition.matching([one.word for one in measures])
            if not (measures := [one for one in measures if one.word in words]):
                raise QueryError(Notice('no row has "{condition}"', condition=str(condition)))
        # A comparison shows the budget itself.
        return [one for one in measures if one is measures[0] or one.scenario not in query.against]

    def _view(self, measure: Measure) -> View:
        query, way = self.query, "sum" if self.query.way == "count" else self.query.way
        view = View(self.tidy, measure, self.filters, way)
        if not view.rows:
            raise QueryError(Notice('no row has "{condition}"', condition=", ".join(map(str, self.filters))))
        if query.rate_of:
            whole, view = view, View(self.tidy, measure, [*self.filters, Filter.read(query.rate_of)], way)
            view.per = whole
            if not View(self.tidy, measure, view.filters[-1:]).rows:
                raise QueryError(Notice('no row has "{condition}"', condition=query.rate_of))
        elif query.per:
            belows = measures_named(self.tidy, query.per)
            below = next((one for one in belows if one.word == measure.word), belows[0])
            view.per = View(self.tidy, below, self.filters, way)
        return view

    def _span(self) -> Span | None:
        query, reach = self.query, self.reach
        if not reach:
            if query.period or self.times or self.is_by_period:
                raise QueryError(Notice('"{column}" has no periods', column=self.views[0].measure.title))
            return None
        first, last = reach.named(query.period) if query.period else (0, reach.all.last + 400)
        for condition in self.times:
            if condition.sign == "!=":
                raise QueryError(Notice('"{text}" compares what has no order', text=str(condition)))
            span = reach.named(condition.value)
            first = max(first, {"=": span.first, ">=": span.first, ">": span.last + 1}.get(condition.sign, 0))
            last = min(last, {"=": span.last, "<=": span.last, "<": span.first - 1}.get(condition.sign, last))
        if query.period or self.times:
            if first > min(last, reach.all.last) or last < reach.all.first:
                raise QueryError(Notice("the table does not reach that period"))
            return Span(max(first, reach.all.first), min(last, reach.all.last))
        if self.is_by_period or not set(query.against) - {"total"}:
            # A year's budget must not stand beside half a year's sales.
            return reach.all if any(one.reach and not reach.all.holds(one.reach.all) for one in self.views) else None
        return reach.latest() if query.against[0] == "previous" else reach.year_to_date()


def _on_dates(tidy: Tidy, names: Sequence[str]) -> Tidy:
    """A query may go by another column of dates than the table's usual one."""
    for name in names:
        if (label := label_named(tidy, name)) in tidy.other_dates and label not in tidy.apart:
            labels = {own: cells for own, cells in tidy.labels.items() if own != label}
            return replace(tidy, timeline=tidy.other_dates[label or ""](), labels=labels)
    return tidy
