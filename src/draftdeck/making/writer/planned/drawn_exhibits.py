"""Turns an exhibit into the deck's chart or table, with each column on one scale and its unit in its heading."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from draftdeck import deck
from draftdeck.deck import escape
from draftdeck.deck.chart_traits import CHART_TRAITS, Drawing
from draftdeck.deck.model import Annotation
from draftdeck.making.facts.calculations import CalculationError, calculate
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.labels import label_key
from draftdeck.making.llm.questions import Answer
from draftdeck.making.writer.phrases import phrases
from draftdeck.making.writer.planned.exhibits import Exhibit
from draftdeck.making.writer.planned.figures import Filled
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.planned.sheets import without_unit
from draftdeck.making.writer.planned.spelling import SlideStyle
from draftdeck.text import later_of_two, read_period, read_quantity

_YEAR = re.compile(r"^\d{4}年(?=\d+月$)|(?<=^[A-Z][a-z]{2}) \d{4}$")
_MOST_WITH_A_YEAR = 3
_MOST_TIMES_LARGER = 5
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def _without_shared_year(labels: Sequence[str], language: str) -> list[str]:
    """Many months would have to be slanted to say their year each time."""
    labels = [_in_words(label) if language.startswith("en") else label for label in labels]
    years = {found[0] if (found := _YEAR.search(label)) else "" for label in labels}
    is_shared = len(labels) > _MOST_WITH_A_YEAR and len(years) == 1
    return [_YEAR.sub("", label) for label in labels] if is_shared else labels


def _in_words(label: str) -> str:
    month = re.fullmatch(r"(\d{4})-(0[1-9]|1[012])", label)
    return f"{_MONTHS[int(month[2]) - 1]} {month[1]}" if month else label


def _number(cell: str) -> float:
    return figure.value if (figure := read_quantity(cell)) else 0


@dataclass(frozen=True)
class DrawnExhibit:
    exhibit: Exhibit
    answer: Answer
    lines: Sequence[SlideLine]
    style: SlideStyle

    @property
    def blocks(self) -> list[deck.Content]:
        """The chart or table, under a caption if nothing in it says what is measured."""
        exhibit = self.exhibit
        columns = [self._column(column) for column in range(1, len(exhibit.header))]
        is_uniform = all(is_uniform for _, is_uniform in columns)
        first = [row[0].spelled(self.style) for row in (exhibit.header, *exhibit.rows)]
        first = list(map(without_unit, first)) if is_uniform else first
        header, *rows = ([*row] for row in zip(first, *(cells for cells, _ in columns), strict=True))
        if exhibit.visual not in CHART_TRAITS or len(rows) < 2:
            return [self._table(header, rows)]
        for row, label in zip(rows, _without_shared_year(first[1:], self.style.language), strict=True):
            row[0] = label
        header, caption = self._titled(header, [row[0] for row in rows]) if is_uniform else (header, "")
        chart = self._chart(header, rows)
        chart = self._with_true_totals(chart) if is_uniform and chart.traits.is_stacked else chart
        return [*([deck.Paragraph(text=escape(caption), heading=True)] if caption else []), chart]

    def _with_true_totals(self, chart: deck.Chart) -> deck.Chart:
        """Left to itself, a stack would show the sum of its rounded parts, which may not be the source's total."""
        parts = [[placed.fact for cell in row[1:] for placed in cell.figures] for row in self.exhibit.rows]
        try:
            totals = [calculate("sum", facts) if facts[1:] else facts[0] for facts in parts if facts]
        except CalculationError:
            return chart
        shown = [self.style.cell(total, is_signed=False) for total in totals]
        if (
            len(shown) < len(parts)
            or self._units == {"%"}
            or all(
                math.isclose(_number(total), sum(map(_number, row[1:])))
                for total, row in zip(shown, chart.rows, strict=True)
            )
        ):
            return chart
        rows = [[*row, total] for row, total in zip(chart.rows, shown, strict=True)]
        return chart.model_copy(update={"header": [*chart.header, phrases(self.style.language).total], "rows": rows})

    def _table(self, header: list[str], rows: list[list[str]]) -> deck.Table:
        chosen = self._marked("highlight", [*header[1:], *(row[0] for row in rows)])

        # A row and a column together mean the cell where they cross.
        crosses = any(name in chosen for name in header[1:]) and any(row[0] in chosen for row in rows)

        def marked(text: str, *labels: str) -> str:
            is_chosen = bool(text) and crosses == (len(labels) == 2) and all(label in chosen for label in labels)
            return f"**{escape(text)}**" if is_chosen else escape(text)

        body = [
            [marked(label, label), *(marked(cell, label, name) for cell, name in zip(cells, header[1:], strict=True))]
            for label, *cells in rows
        ]
        return deck.Table(header=[escape(header[0]), *(marked(name, name) for name in header[1:])], rows=body)

    def _titled(self, header: list[str], categories: Sequence[str]) -> tuple[list[str], str]:
        """Returns a header that says its measure and its unit once, and the caption if it has no place for them."""
        named = next((line.cells[0].spelled(self.style) for line in self.lines if line.field == "measure"), "")
        named = named if self.exhibit.is_whole else ""
        measure, names = without_unit(named) or self.exhibit.measure, list(map(without_unit, header[1:]))
        units = {own.removeprefix(name) for own, name in zip(header[1:], names, strict=True)}
        if len(units) > 1:
            # We can call a rate only one column over another.
            rates = [name for name in names if " ÷ " in name]
            return [one.replace(rates[0], measure) for one in header] if named and len(rates) == 1 else header, ""
        [unit] = units
        named, measure = (one.replace(f" in {unit.strip(' ()')}", "") if unit else one for one in (named, measure))
        if len(names) == 1:
            return [header[0], (without_unit(named) or names[0]) + unit], ""
        # A chart over time takes its title from its corner, if that has a unit.
        title_unit = unit or (" (%)" if self._units == {"%"} else "")
        if measure and title_unit and all(map(read_period, categories)):
            return [measure + title_unit, *names], ""
        return [header[0] + unit, *names], measure

    def _chart(self, header: list[str], rows: list[list[str]]) -> deck.Chart:
        chart, series, categories = CHART_TRAITS[self.exhibit.visual], header[1:], [row[0] for row in rows]
        annotations = list(self._annotations(categories))
        # Lying bars can carry only a target or a sum, and only with one series.
        must_stand = any(one.kind in ("event", "difference") or len(series) > 1 for one in annotations)
        # Greying the other categories of several series would leave bars that the legend does not explain.
        is_by_series = len(series) > 1 and chart.drawing is not Drawing.BARS_AND_LINE
        warn = self._marked("warn", series if is_by_series else categories)
        highlight = self._marked("highlight", series if is_by_series else categories)
        if len(series) == 1 and not (highlight or warn) and self._marked("warn", series):
            warn = series
        if chart.is_clustered and len(warn) == 1 and warn[0] in series:
            warn += self._beyond_the_target(1 + series.index(warn[0]), categories)
        if not (highlight or warn) and (later := later_of_two(list(map(without_unit, series)))) is not None:
            worse = self._marked("warn", categories) if chart.is_clustered else []
            highlight, warn = [series[later]], worse and [series[later], *worse]
        # On an axis of its own, a part would stand above its whole.
        is_one_measure = (
            len({placed.fact.figure.unit for row in self.exhibit.rows for cell in row[1:] for placed in cell.figures})
            == 1
        )
        is_plain = (must_stand and chart.kind == "bar") or (
            is_one_measure and chart.kind == "combo" and self._are_alike
        )
        return deck.Chart(
            kind="column" if is_plain else chart.kind,
            header=list(map(escape, header)),
            rows=[list(map(escape, row)) for row in rows],
            highlight=[name for name in highlight if name not in warn],
            warn=warn,
            annotations=annotations,
        )

    def _beyond_the_target(self, column: int, categories: Sequence[str]) -> list[str]:
        """Returns the categories in which a series stands on the other side of the target than most bars do."""
        if not (target := self._target):
            return []
        sides = [
            [placed.fact.signed > target[0].signed for cell in row[1:] for placed in cell.figures]
            for row in self.exhibit.rows
        ]
        usual = 2 * sum(map(sum, sides)) > sum(map(len, sides))
        own = [
            any((one.fact.signed > target[0].signed) != usual for one in row[column].figures)
            for row in self.exhibit.rows
        ]
        return [category for category, is_beyond in zip(categories, own, strict=True) if is_beyond]

    @property
    def _are_alike(self) -> bool:
        """Whether the series are near enough in size to share an axis."""
        columns = zip(*(row[1:] for row in self.exhibit.rows), strict=True)
        sizes = [
            max((abs(one.fact.signed) for cell in column for one in cell.figures), default=0) for column in columns
        ]
        return max(sizes) <= _MOST_TIMES_LARGER * min(sizes)

    @property
    def _units(self) -> set[str]:
        return {placed.fact.figure.unit for row in self.exhibit.rows for placed in row[1].figures}

    @property
    def _target(self) -> tuple[Fact, str] | None:
        named = [(line.facts[0], line.cells[1].spelled(self.style)) for line in self.lines if line.field == "target"]
        return next((one for one in named if one[0].figure.unit in self._units), None)

    def _column(self, column: int) -> tuple[list[str], bool]:
        """Returns a column under its heading, and whether all its figures have one unit."""
        exhibit, style = self.exhibit, self.style
        is_chart, name = exhibit.visual in CHART_TRAITS, exhibit.header[column].spelled(style)
        cells: list[Filled] = [row[column] for row in exhibit.rows]
        lone = [next(iter(cell.figures), None) if is_chart else cell.alone for cell in cells]
        facts = [placed.fact for placed in lone if placed]
        is_uniform = len({(fact.figure.unit, "" if fact.figure.unit else fact.counter) for fact in facts}) == 1
        has_words = any(cell.text.strip(" -–—") and not placed for cell, placed in zip(cells, lone, strict=True))
        # Beside sales in 万円, a price of 120円 would be 0.
        lost = [not _number(style.cell(fact, is_signed=False)) for fact in facts if fact.signed]
        if has_words or not is_uniform or (any(lost) and (all(lost) or not is_chart)):
            is_spelled = is_chart or all(placed.is_ours for cell in cells for placed in cell.figures)
            texts = [
                style.text(placed.fact, is_signed=True) if placed and is_chart else cell.spelled(style)
                for cell, placed in zip(cells, lone, strict=True)
            ]
            return [without_unit(name) if is_spelled and facts else name, *texts], False
        # What is left of a whole was worked out as a change, but beside the other parts it is none.
        are_changes = all(fact.role == "change" or fact.signed <= 0 for fact in facts)
        is_a_bridge = is_chart and CHART_TRAITS[exhibit.visual].drawing is Drawing.WATERFALL
        texts = [
            style.cell(placed.fact, is_signed=0 < row < len(cells) - 1 if is_a_bridge else are_changes)
            if placed
            else cell.text
            for row, (cell, placed) in enumerate(zip(cells, lone, strict=True))
        ]
        return [style.heading(without_unit(name), facts[0]), *texts], True

    def _annotations(self, categories: Sequence[str]) -> Iterator[Annotation]:
        if self._target:
            fact, label = self._target
            # A limit of 1.0% keeps its decimal beside rates that have one.
            is_quoted = fact.figure.unit == "%" and not (fact.is_cell or fact.operands) and fact.signed > 0
            at = (
                f"{fact.signed:.{fact.figure.decimals}f}%"
                if is_quoted
                else self.style.text(fact, is_signed=fact.signed < 0)
            )
            yield Annotation(kind="target", at=at, label=label)
        for line in (line for line in self.lines if line.field == "event"):
            for at in self._named([line.mark], categories)[:1]:
                yield Annotation(kind="event", at=at, label=line.cells[0].spelled(self.style))
        if bracket := self.answer.get("bracket"):
            ends = self._named([bracket["from"], bracket["to"]], categories)
            whole = sum(placed.fact.signed for row in self.exhibit.rows for placed in row[1].figures)
            is_additive = bracket["kind"] != "sum" or "%" not in self._units or abs(whole - 100) <= 2
            has_one_height = len(self.exhibit.header) == 2 or CHART_TRAITS[self.exhibit.visual].is_stacked
            if len(ends) == 2 and is_additive and has_one_height:
                yield Annotation(kind=bracket["kind"], at=ends[0], to=ends[1])

    def _marked(self, field: str, labels: Sequence[str]) -> list[str]:
        return self._named(self.answer.get(field, ()), labels)

    def _named(self, marks: Sequence[str], labels: Sequence[str]) -> list[str]:
        names = [self.exhibit.labels.get(mark, mark) for mark in marks]
        keys = {label_key(name) for own in names for name in (own, _in_words(own), _YEAR.sub("", _in_words(own)))}
        return [label for label in labels if label and label_key(label) in keys]
