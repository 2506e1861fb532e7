"""Answers a query. Each is a few passes over the rows, so none can run for ever."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product

from draftdeck.making.facts.tables.axes import TOTAL, Axis, by_focus, by_labels, by_period
from draftdeck.making.facts.tables.blocks import PART_LABEL
from draftdeck.making.facts.tables.columns import size_of
from draftdeck.making.facts.tables.comparisons import Comparison
from draftdeck.making.facts.tables.query import QueryError
from draftdeck.making.facts.tables.reading import Reading
from draftdeck.making.facts.tables.references import Reference
from draftdeck.making.facts.tables.results import Cell, Line, Result
from draftdeck.making.facts.tables.selection import Filter, label_named, meeting
from draftdeck.making.facts.tables.sums import Withheld
from draftdeck.making.facts.tables.timeline import Span
from draftdeck.making.facts.tables.views import Slice, View
from draftdeck.making.sources import Place
from draftdeck.messages import Notice

_MOST_ACROSS = 13
_MOST_REASONS = 3
_FEW_STATES, _NEARLY_ALL = 4, 0.9


class Answer:
    def __init__(self, reading: Reading, references: Sequence[Reference]) -> None:
        self.reading, self.query, self.view = reading, reading.query, reading.views[0]
        self.whole = Slice(span=reading.span)
        self.cells: dict[tuple[str, str], Cell] = {}
        self.notes: list[str] = []
        self.reasons: dict[str, None] = {}
        self.comparisons = [self._comparison(name, references) for name in dict.fromkeys(self.query.against)]

    def result(self, place: Place) -> Result:
        """Raises `QueryError` if no cell has a figure."""
        reading, axes = self.reading, self._axes()
        if len(axes) == 2 and not self.comparisons and len(reading.views) == 1:
            rows, across = (self._with_total(axis, names) for names, axis in axes)
            corner, columns = axes[0][0], [line for line, _ in across]
            for (row, own), (column, other) in product(rows, across):
                self._fill(self.view, row, column, self.whole & own & other, column if other.among else None)
        else:
            corner, rows = " / ".join(filter(None, (name for name, _ in axes))), self._flat(axes)
            columns = self._by_measure(rows)
        if not self.cells:
            no_figures = Notice('"{column}" has no figures in those rows', column=self.view.measure.title)
            raise QueryError(next(iter(self.reasons), no_figures))
        filled_rows, filled_columns = (set(keys) for keys in zip(*self.cells, strict=True))
        notes = [Notice("Withheld: {reason}.", reason=reason) for reason in list(self.reasons)[:_MOST_REASONS]]
        return Result(
            self.query,
            place,
            self._caption(),
            "" if corner == PART_LABEL else corner,
            tuple(line for line, _ in rows if line.key in filled_rows or line.role in ("", "part")),
            tuple(line for line in columns if line.key in filled_columns),
            self.cells,
            (*self._part_notes(), *dict.fromkeys(self.notes), *notes),
        )

    def _comparison(self, name: str, references: Sequence[Reference]) -> Comparison:
        def of(view: View) -> View | None:
            own = (one for one in references if one.target is view.measure and one.measure.scenario == name)
            found = next(own, None)
            return (
                found.view([one for one in view.filters if not self._is_beside(one, found)], view.way)
                if found
                else None
            )

        reference = of(self.view)
        if reference and self.view.per:
            reference.per = of(self.view.per)
            reference = reference if reference.per else None
        return Comparison(name, self.view, reference, self._title(self.view))

    def _is_beside(self, condition: Filter, reference: Reference) -> bool:
        """A budget for all orders is one for those that were not cancelled, but none for one region."""
        tidy, measure = self.view.tidy, self.view.measure
        name = label_named(tidy, condition.column)
        if not name or reference.names is None or name in reference.names or len(tidy.values_of(name)) > _FEW_STATES:
            return False
        sizes = [
            sum(size_of(measure.values[row]) for row in rows)
            for rows in (meeting(tidy, tidy.rows, condition), tidy.rows)
        ]
        if sizes[0] < _NEARLY_ALL * sizes[1]:
            return False
        self.notes.append(
            Notice(
                '"{column}" is not given by "{label}", so all of it is used.',
                column=reference.measure.title,
                label=name,
            )
        )
        return True

    def _axes(self) -> list[tuple[str, Axis]]:
        reading, query, axes = self.reading, self.query, list[tuple[str, Axis]]()
        labels = tuple(name for name, _ in reading.groups if name)
        is_apart = all(name in reading.tidy.apart for name in labels)
        if len(labels) == 2 and (self.comparisons or len(reading.views) > 1 or is_apart):
            return [(" / ".join(labels), by_labels(reading.views, labels, reading.span, query.top, self._size()))]
        for name, grain in reading.groups:
            most = _MOST_ACROSS if axes else 0
            if name:
                top = query.top if name == labels[0] else 0
                axis = by_labels(reading.views, (name,), reading.span, top or most, self._size())
            elif reading.reach:
                name = reading.reach.timeline.name
                axis = by_period(reading.reach, "" if grain == "period" else grain, reading.span, most)
            axes.append((name, axis))
        return [*axes, ("", by_focus(self.view, reading.focus))] if reading.focus else axes

    def _size(self) -> Callable[[Slice], Decimal | None]:
        if self.query.order == "gap" and self.comparisons:
            return self.comparisons[0].gap_size(self.whole)
        return lambda part: figure[0] if (figure := self.view.figure(part)) else None

    def _with_total(self, axis: Axis, name: str) -> Axis:
        """A level has no total over time, and unlike rows have none at all."""
        reach, spans = self.reading.reach, [part.span for _, part in axis if part.span]
        is_apart = not set(name.split(" / ")).isdisjoint(self.view.tidy.apart) or name in self.view.tidy.apart
        if len(axis) < 2 or is_apart or (spans and all(one.is_a_level for one in self.reading.views)):
            return axis
        if reach and spans and (start := (self.reading.span or reach.all).first) < spans[0].first:
            earlier = Span(start, spans[0].first - 1)
            axis = [(Line("(earlier)", reach.timeline.label(earlier), "rest"), Slice(span=earlier)), *axis]
        return [*axis, (TOTAL, Slice())]

    def _flat(self, axes: list[tuple[str, Axis]]) -> Axis:
        if len(axes) < 2:
            return self._with_total(axes[0][1], axes[0][0]) if axes else [(TOTAL, Slice())]
        return [
            (Line(f"{one.key} / {other.key}", one.label + " / " + other.label, one.role or other.role), own & theirs)
            for (one, own), (other, theirs) in product(axes[0][1], axes[1][1])
        ]

    def _by_measure(self, rows: Axis) -> list[Line]:
        columns, is_by_period = [], self.reading.is_by_period
        for view in self.reading.views:
            label = self._title(view)
            period, usual = (self._period(one, self.reading.span) for one in (view, self.view))
            if period and not is_by_period and (view.is_a_level or period != usual):
                label = Notice("{measure}, {period}", measure=label, period=period)
            columns.append(column := Line(view.measure.name, label))
            for row, part in rows:
                if not (view.is_a_level and is_by_period and not part.span) and not (
                    view.is_a_level and row.key == "(earlier)"
                ):
                    self._fill(view, row, column, self.whole & part, None)
            if view is self.view:
                columns += [line for one in self.comparisons for line in self._compare(one, rows)]
        return columns

    def _compare(self, comparison: Comparison, rows: Axis) -> list[Line]:
        reach = self.reading.reach
        lines = comparison.lines(self.reading.span, is_by_period=self.reading.is_by_period)
        for row, own in rows:
            part = self.whole & own
            if not (cell := self.cells.get((row.key, self.view.measure.name))):
                continue
            if row is TOTAL and self.reading.is_by_period and comparison.name == "previous":
                continue
            whole = Slice(span=part.span) if part.among else self.whole
            try:
                figures = comparison.figures(replace(part, span=part.span or (reach.all if reach else None)), whole)
            except Withheld as reason:
                self.reasons[str(reason)] = None
                continue
            for line in (one for one in lines if one.role in figures):
                value, unit = figures[line.role]
                period = cell.period
                if line.role == "reference":
                    period = self._period(self.view, comparison.span_of_reference(part.span))
                self.cells[row.key, line.key] = replace(
                    cell, value=value, unit=unit, period=period, role=line.role, against=comparison.name
                )
        return lines

    def _fill(self, view: View, row: Line, column: Line, part: Slice, labelled: Line | None) -> None:
        view.tidy.pause()
        try:
            figure = view.figure(part)
        except Withheld as reason:
            self.reasons[str(reason)] = None
            return
        if figure:
            labels = [one.value if one.sign == "=" else str(one) for one in self.reading.filters]
            labels += [row.label] if len(part.among) > bool(labelled) else []
            labels += [labelled.label] if labelled else []
            self.cells[row.key, column.key] = Cell(
                *figure, self._title(view), tuple(labels), self._period(view, part.span)
            )

    def _period(self, view: View, span: Span | None) -> str:
        if not (reach := view.reach):
            return ""
        span = Span(max(span.first, reach.all.first), min(span.last, reach.all.last)) if span else reach.all
        return (
            reach.timeline.label((view.is_a_level and reach.last_in(span)) or span) if span.first <= span.last else ""
        )

    def _title(self, view: View) -> str:
        title, measure = view.measure.title, view.measure
        if self.query.rate_of:
            return Notice("{condition} as a share of {measure}", condition=view.filters[-1].value, measure=title)
        if view.per:
            return title + " ÷ " + view.per.measure.title
        if view.way == "mean" or (view.way == "sum" and (measure.kind == "score" or measure.weights)):
            return Notice("mean {measure}", measure=title)
        return {"min": Notice("least {measure}", measure=title), "max": Notice("most {measure}", measure=title)}.get(
            view.way, title
        )

    def _part_notes(self) -> list[str]:
        reach, span = self.reading.reach, self.reading.span
        if (
            not reach
            or (last := reach.buckets(reach.usual)[-1]).last <= reach.whole.last
            or (span and span.last < last.first)
        ):
            return []
        return [Notice("{period} is incomplete, so it is compared with nothing.", period=reach.timeline.label(last))]

    def _caption(self) -> str:
        def working(view: View) -> str:
            measure = view.measure
            if measure.weights and view.way in ("sum", "mean"):
                return f"MEAN({measure.title} WEIGHTED BY {measure.weight_name})"
            way = {"level": "LAST", "balance": "LAST", "score": "MEAN", "rate": "EACH"}.get(measure.kind, "SUM")
            own = (
                "COUNT"
                if measure is view.tidy.count
                else f"{way if view.way == 'sum' else view.way.upper()}({measure.title})"
            )
            own += f" WHERE {view.filters[-1]}" if self.query.rate_of and view.per else ""
            return f"{own} / {working(view.per)}" if view.per else own

        reading, tidy = self.reading, self.view.tidy
        parts = [", ".join(map(working, reading.views))]
        parts += [f"BY {', '.join(self.query.groups)}"] if self.query.groups else []
        parts += [f"WHERE {' AND '.join(map(str, reading.filters))}"] if reading.filters else []
        counted = self.view.per or self.view
        values = counted.measure.values
        count = sum(values[row] is not None for row in tidy.within(counted.rows, reading.span))
        period = self._period(self.view, reading.span) if not (self.view.is_a_level and reading.is_by_period) else ""
        return f"{' '.join(parts)}; {period and period + ', '}n = {count:,}"
