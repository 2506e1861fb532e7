"""The data of a chart or table. Code copies it from the columns that a model names, so no label can lose its figure."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from draftdeck.deck.chart_traits import CHART_TRAITS, Drawing
from draftdeck.making.facts.calculations import CalculationError, calculate
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.labels import read_label
from draftdeck.making.llm.questions import Answer
from draftdeck.making.writer.phrases import Phrases
from draftdeck.making.writer.planned.figures import Filled, Placed
from draftdeck.making.writer.planned.sheets import Sheet, without_unit
from draftdeck.text import is_total, read_period
from draftdeck.text.headings import scale_remark
from draftdeck.text.measures import ems
from draftdeck.text.totals import is_within

_LEAST_PERIODS_FOR_A_TREND = 3
_MOST_STEPS = 8
_LONGEST_CAPTION_EMS = 24


@dataclass(frozen=True)
class Exhibit:
    """Each row opens with its label."""

    visual: str
    header: Sequence[Filled]
    rows: Sequence[Sequence[Filled]]
    labels: Mapping[str, str] = field(default_factory=dict)
    """By the number or letter that a model calls a row or a column."""
    note: str = ""
    measure: str = ""
    """What all its series are figures of, if we know."""
    is_whole: bool = True
    """It has all the columns that were asked for, so that the model's title for it holds."""

    @property
    def facts(self) -> list[Fact]:
        return [placed.fact for row in (self.header, *self.rows) for cell in row for placed in cell.figures]


def words(text: str) -> Filled:
    return Filled((text,))


def figure(fact: Fact) -> Filled:
    return Filled((Placed(fact, fact.figure.text, is_signed=True),))


def copied(visual: str, sheet: Sheet, answer: Answer, names: Mapping[str, str], phrases: Phrases) -> Exhibit:
    """Returns the chosen columns and rows of a table, laid out as the visual needs them."""
    table, chart = sheet.table, CHART_TRAITS.get(visual)
    columns = sorted({sheet.columns[letter] for letter in answer["columns"] if letter in sheet.columns})
    every = range(len(table.rows))
    rows = sorted({int(number) - 1 for number in answer.get("rows", ())} & set(every))
    rows = rows or list(sheet.own_rows if chart else every)
    if not chart and all(
        column in columns or sheet.column_role(column) == "total" for column in sheet.columns.values()
    ):
        # A table of all the parts has room for their whole.
        columns = sorted(sheet.columns.values())
    if chart:
        columns = [column for column in columns if column in sheet.grid.figure_columns]
        rows = [row for row in rows if any(sheet.grid.fact(row, column) for column in columns)]
        # A total would dwarf its parts, and an incomplete period would look like a collapse.
        rows = [row for row in rows if sheet.row_role(row) not in ("total", "part", "within")] or rows
        columns = [column for column in columns if sheet.column_role(column) != "part"] or columns
        if chart.is_stacked or chart.drawing in (Drawing.SLICES, Drawing.AREAS):
            own = {column: sheet.column_name(column) for column in columns}
            columns = [column for column, name in own.items() if not (is_total(name) or is_within(name))] or columns
        if any(sheet.is_a_bound(row, column) for row in rows for column in columns):
            return copied("table", sheet, answer, names, phrases)
    roles = {*map(sheet.row_role, rows), *map(sheet.column_role, columns)}
    is_over_time = any(read_period(label) for label in (*map(sheet.row_label, rows), *map(sheet.column_name, columns)))
    left_out = sheet.incomplete if is_over_time and "part" not in roles else ""

    as_typed = {
        column: sheet.typed_unit(column) for column in columns if not chart and sheet.stays_as_typed(column, rows)
    }

    def named(label: str) -> str:
        return names.get(without_unit(label)) or without_unit(label)

    def cell(row: int, column: int) -> Filled:
        fact = sheet.grid.fact(row, column)
        if column in as_typed:
            return words(table.rows[row][column])
        return figure(fact) if fact else words("" if chart else named(table.rows[row][column]))

    labels = {str(row + 1): named(sheet.row_label(row)) for row in every}
    titles = _column_titles(sheet, columns)
    labels |= {letter: named(titles[column]) for letter, column in sheet.columns.items()}
    if chart and any(titles[column] != sheet.column_name(column) for column in columns):
        columns.sort(key=lambda column: sheet.column_role(column) != "reference")
    measures = {sheet.measure_of(column) for column in columns}
    is_captioned = not sheet.excerpt.result and ems(table.caption) <= _LONGEST_CAPTION_EMS
    series = [
        f"{named(titles[column])} ({unit})" if (unit := as_typed.get(column)) else named(titles[column])
        for column in columns
    ]
    if chart and len(columns) == 1 and (measure := sheet.measure_of(columns[0])) not in titles[columns[0]]:
        # By itself, "October" or "Gap to budget" does not say what is measured.
        series = [(phrases.gap_in if sheet.column_role(columns[0]) else phrases.led).format(named(measure), series[0])]
    exhibit = Exhibit(
        visual,
        list(map(words, [named(table.header[0]), *series])),
        [[words(labels[str(row + 1)]), *(cell(row, column) for column in columns)] for row in rows],
        labels,
        note=phrases.incomplete.format(left_out) if left_out else "",
        measure=(measures.pop() if len(measures) == 1 else "") or (named(_subject(sheet)) if is_captioned else ""),
    )
    if not (chart and columns and rows):
        return exhibit
    if chart.drawing is Drawing.WATERFALL:
        return _bridge(
            exhibit, sheet, sorted(columns, key=lambda one: sheet.column_role(one) != "reference"), rows, phrases
        )
    is_across_time = len(columns) > 1 and all(read_period(sheet.column_name(column)) for column in columns)
    runs_in_time = len(columns) >= _LEAST_PERIODS_FOR_A_TREND or chart.drawing is not Drawing.BARS or chart.is_stacked
    if len(rows) == 1 or (is_across_time and runs_in_time and chart.drawing is not Drawing.SLICES):
        return _turned(exhibit)
    return _largest_first(exhibit) if chart.is_lying and not any(map(sheet.row_role, rows)) else exhibit


def side_by_side(parts: Sequence[Exhibit]) -> Exhibit:
    """Returns the first, with the columns of each other one that has its rows."""
    joined, *others = parts
    for other in others:
        cells = {row[0].text: row[1:] for row in other.rows}
        is_a_bridge = "waterfall" in (joined.visual, other.visual)
        if is_a_bridge or len(cells) < len(other.rows) or any(row[0].text not in cells for row in joined.rows):
            joined = replace(joined, is_whole=False)
            continue
        rows = [[*row, *cells[row[0].text]] for row in joined.rows]
        header, labels = [*joined.header, *other.header[1:]], {**other.labels, **joined.labels}
        joined = replace(joined, header=header, rows=rows, labels=labels, measure="")
    return joined


def balanced(exhibit: Exhibit, other: str) -> Exhibit:
    """Returns a waterfall with one more step for what its changes leave unexplained beyond their rounding."""
    facts = [row[1].figures[0].fact for row in exhibit.rows if len(row) == 2 and row[1].figures]
    if not 3 <= len(facts) == len(exhibit.rows):
        return replace(exhibit, visual="column")
    try:
        rest = calculate("change", [facts[-1], calculate("sum", facts[:-1])])
    except CalculationError:
        return replace(exhibit, visual="column")
    if abs(rest.figure.value) <= sum(fact.figure.step for fact in facts) / 2 + 1e-9 * abs(facts[-1].signed):
        return exhibit
    return replace(exhibit, rows=[*exhibit.rows[:-1], [words(other), figure(rest)], exhibit.rows[-1]])


def _bridge(exhibit: Exhibit, sheet: Sheet, columns: Sequence[int], rows: Sequence[int], phrases: Phrases) -> Exhibit:
    """From one column's total to another's. Figures that do not add up to a total of the table stay columns."""
    every = sheet.own_rows
    total = next((row for row in every if sheet.row_role(row) == "total"), None)
    if len(columns) == 1:
        steps = [fact.signed for row in rows if (fact := sheet.grid.fact(row, columns[0]))]
        is_a_bridge = len(steps) == len(rows) > 2 and math.isclose(sum(steps[:-1]), steps[-1], rel_tol=0.01)
        return exhibit if is_a_bridge else replace(exhibit, visual="column")
    pairs = {row: [fact for column in columns if (fact := sheet.grid.fact(row, column))] for row in (*every, *rows)}
    parts = [row for row in every if sheet.row_role(row) not in ("total", "within")]
    with suppress(CalculationError):
        if len(columns) == 2 and total is not None and all(len(pairs[row]) == 2 for row in (*rows, total)):
            ends = pairs[total]
            sums = [math.fsum(fact.signed for row in parts for fact in pairs[row][side : side + 1]) for side in (0, 1)]
            if ends[0].figure.unit != "%" and all(
                math.isclose(a, b.signed, rel_tol=0.01) for a, b in zip(sums, ends, strict=True)
            ):
                changes = {row: calculate("change", pairs[row][::-1]) for row in rows if row != total}
                largest = sorted(changes, key=lambda row: -abs(changes[row].signed))[:_MOST_STEPS]
                way = 1 if ends[1].signed < ends[0].signed else -1
                name = {column: exhibit.labels[letter] for letter, column in sheet.columns.items()}
                body = [
                    [words(name[columns[0]]), figure(ends[0])],
                    *(
                        [words(exhibit.labels[str(row + 1)]), figure(changes[row])]
                        for row in sorted(largest, key=lambda row: way * changes[row].signed)
                    ),
                    [words(name[columns[1]]), figure(ends[1])],
                ]
                header = [exhibit.header[0], words(exhibit.measure or _subject(sheet))]
                return balanced(replace(exhibit, header=header, rows=body), phrases.other)
    return replace(exhibit, visual="column")


def _subject(sheet: Sheet) -> str:
    """A caption that only dates its table does not name it, and a unit within one may not be the chart's."""
    caption = without_unit(sheet.table.caption).strip("※* ")
    words, period = read_label(caption)
    is_a_stamp = period and period.grain == "day" and len(words) < 2
    return "" if is_a_stamp or scale_remark(caption) else caption


def _column_titles(sheet: Sheet, columns: Sequence[int]) -> dict[int, str]:
    """Beside last month's column, this month's is called by its period and not by its measure."""
    titles = {column: sheet.column_name(column) for column in sheet.columns.values()}
    if any(sheet.column_role(column) == "reference" and read_period(titles[column]) for column in columns):
        titles |= {
            column: sheet.period_of(column) or titles[column] for column in columns if not sheet.column_role(column)
        }
    return titles


def _turned(exhibit: Exhibit) -> Exhibit:
    header, *rows = zip([words(""), *exhibit.header[1:]], *exhibit.rows, strict=True)
    return replace(exhibit, header=header, rows=rows)


def _largest_first(exhibit: Exhibit) -> Exhibit:
    if any(read_period(row[0].text) or row[0].text[:1].isdecimal() for row in exhibit.rows):
        return exhibit
    return replace(
        exhibit,
        rows=sorted(exhibit.rows, key=lambda row: -sum(one.fact.signed for cell in row[1:] for one in cell.figures)),
    )
