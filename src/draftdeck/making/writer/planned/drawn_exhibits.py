"""Turns an exhibit into the deck's chart or table, with each column on one scale and its unit in its heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from draftdeck import deck
from draftdeck.deck import escape
from draftdeck.deck.chart_traits import CHART_TRAITS, Drawing
from draftdeck.deck.model import Annotation
from draftdeck.making.facts.labels import label_key
from draftdeck.making.llm.questions import Answer
from draftdeck.making.writer.planned.exhibits import Exhibit
from draftdeck.making.writer.planned.figures import Filled
from draftdeck.making.writer.planned.lines import SlideLine
from draftdeck.making.writer.planned.sheets import without_unit
from draftdeck.making.writer.planned.spelling import SlideStyle
from draftdeck.text import later_of_two

_YEAR = re.compile(r"^\d{4}年(?=\d+月$)|(?<=^[A-Z][a-z]{2}) \d{4}$")
_MOST_COLUMNS, _MOST_WITH_A_YEAR = 8, 3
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


@dataclass(frozen=True)
class DrawnExhibit:
    exhibit: Exhibit
    answer: Answer
    lines: Sequence[SlideLine]
    style: SlideStyle

    @property
    def block(self) -> deck.Chart | deck.Table:
        exhibit = self.exhibit
        columns = [self._column(column) for column in range(1, len(exhibit.header))]
        first = [row[0].spelled(self.style) for row in (exhibit.header, *exhibit.rows)]
        if all(is_uniform for _, is_uniform in columns):
            first = list(map(without_unit, first))
        header, *rows = ([*row] for row in zip(first, *(cells for cells, _ in columns), strict=True))
        chart = CHART_TRAITS.get(exhibit.visual)
        if not chart or len(rows) < 2:
            chosen = {*self._marked("highlight", header[1:]), *self._marked("highlight", first[1:])}

            def marked(label: str) -> str:
                return f"**{escape(label)}**" if label in chosen else escape(label)

            body = [[marked(label), *map(escape, cells)] for label, *cells in rows]
            return deck.Table(header=[escape(header[0]), *map(marked, header[1:])], rows=body)
        names = list(map(without_unit, header[1:]))
        units = {own.removeprefix(name) for own, name in zip(header[1:], names, strict=True)}
        if len(names) > 1 and len(units) == 1 and all(is_uniform for _, is_uniform in columns):
            # The unit is said once, above the chart.
            title = self.style.heading(exhibit.measure or header[0], exhibit.facts[0])
            header = [
                title
                if units != {""} or not exhibit.measure
                else f"{title} (%)"
                if exhibit.facts[0].figure.unit == "%"
                else title,
                *names,
            ]
        first[1:] = categories = _without_shared_year(first[1:], self.style.language)
        rows = [[label, *row[1:]] for label, row in zip(categories, rows, strict=True)]
        annotations = list(self._annotations(categories))
        has_a_line = any(one.kind in ("target", "event") for one in annotations)
        # Greying the other categories of several series would leave bars that the legend does not explain.
        is_by_series = len(header) > 2 and chart.drawing is not Drawing.BARS_AND_LINE
        warn = self._marked("warn", [*header[1:], *first[1:]] if len(header) > 2 else first[1:])
        highlight = self._marked("highlight", header[1:] if is_by_series else first[1:])
        if not (highlight or warn) and (later := later_of_two(list(map(without_unit, header[1:])))) is not None:
            highlight = [header[1 + later]]
        return deck.Chart(
            kind="column" if has_a_line and chart.kind == "bar" and len(rows) <= _MOST_COLUMNS else chart.kind,
            header=list(map(escape, header)),
            rows=[list(map(escape, row)) for row in rows],
            highlight=[name for name in highlight if name not in warn],
            warn=warn,
            annotations=annotations,
        )

    def _column(self, column: int) -> tuple[list[str], bool]:
        """Returns a column under its heading, and whether all its figures have one unit."""
        exhibit, style = self.exhibit, self.style
        is_chart, name = exhibit.visual in CHART_TRAITS, exhibit.header[column].spelled(style)
        cells: list[Filled] = [row[column] for row in exhibit.rows]
        lone = [next(iter(cell.figures), None) if is_chart else cell.alone for cell in cells]
        facts = [placed.fact for placed in lone if placed]
        is_uniform = len({(fact.figure.unit, "" if fact.figure.unit else fact.counter) for fact in facts}) == 1
        has_words = any(cell.text.strip(" -–—") and not placed for cell, placed in zip(cells, lone, strict=True))
        if has_words or not is_uniform:
            is_spelled = is_chart or all(placed.is_ours for cell in cells for placed in cell.figures)
            texts = [
                style.text(placed.fact, is_signed=True) if placed and is_chart else cell.spelled(style)
                for cell, placed in zip(cells, lone, strict=True)
            ]
            return [without_unit(name) if is_spelled and facts else name, *texts], False
        is_a_bridge = is_chart and CHART_TRAITS[exhibit.visual].drawing is Drawing.WATERFALL
        texts = [
            style.cell(placed.fact, is_change=is_a_bridge and 0 < row < len(cells) - 1) if placed else cell.text
            for row, (cell, placed) in enumerate(zip(cells, lone, strict=True))
        ]
        return [style.heading(without_unit(name), facts[0]), *texts], True

    def _annotations(self, categories: Sequence[str]) -> Iterator[Annotation]:
        targets = [(line.facts[0], line.cells[1].spelled(self.style)) for line in self.lines if line.field == "target"]
        units = {placed.fact.figure.unit for row in self.exhibit.rows for placed in row[1].figures}
        for fact, label in [*targets, *filter(None, [self.exhibit.target])][:1]:
            if fact.figure.unit in units:
                yield Annotation(kind="target", at=self.style.text(fact, is_signed=fact.signed < 0), label=label)
        for line in (line for line in self.lines if line.field == "event"):
            for at in self._named([line.mark], categories)[:1]:
                yield Annotation(kind="event", at=at, label=line.cells[0].spelled(self.style))
        if bracket := self.answer.get("bracket"):
            ends = self._named([bracket["from"], bracket["to"]], categories)
            is_additive = bracket["kind"] != "sum" or "%" not in units
            if len(ends) == 2 and is_additive and len(self.exhibit.header) == 2:
                yield Annotation(kind=bracket["kind"], at=ends[0], to=ends[1])

    def _marked(self, field: str, labels: Sequence[str]) -> list[str]:
        return self._named(self.answer.get(field, ()), labels)

    def _named(self, marks: Sequence[str], labels: Sequence[str]) -> list[str]:
        names = [self.exhibit.labels.get(mark, mark) for mark in marks]
        keys = {label_key(name) for own in names for name in (own, _in_words(own), _YEAR.sub("", _in_words(own)))}
        return [label for label in labels if label and label_key(label) in keys]
