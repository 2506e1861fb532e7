"""Turns a source's table of figures into a chart, and says what it shows. No model touches its cells."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from draftdeck.deck import Chart, ChartKind, escape
from draftdeck.making.facts.tables.columns import Column, read_columns
from draftdeck.making.facts.tables.totals import total_rows
from draftdeck.making.sources import SourceTable
from draftdeck.making.writer.phrases import has_own_phrases, phrases
from draftdeck.making.writer.quick.tables import transposed, with_rows
from draftdeck.text import is_total, may_be_total, read_heading, read_period, read_quantity, time_order
from draftdeck.text.measures import ems
from draftdeck.text.totals import is_within

_REMARK_HEADER = re.compile(r"comment|note|remark|備考|摘要|コメント|メモ", re.IGNORECASE)
_UNIT_OF_A_ROW = re.compile(r"[%％$¥€£円]")
_MOST_SERIES = 4
_MOST_UNITS = 2
_MOST_CATEGORIES = 16
_MOST_PERIODS = 120
_MOST_COLUMNS = 6
_MOST_PERIODS_AS_COLUMNS = 8
_COLUMN_LABEL_EMS = 7
_WIDEST_SPREAD = 30


@dataclass(frozen=True)
class TableChart:
    chart: Chart
    headline: str
    """What the first series shows, as plain text; empty if it shows nothing."""
    named: str = ""
    """The category that the headline singles out."""


def as_chart(table: SourceTable, language: str) -> TableChart | None:
    """Returns the chart that suits a table, without its totals and remarks, or None where a table reads better."""
    if len(table.rows) > _MOST_PERIODS + 1:
        return None
    table = with_rows(table, [at for at, row in enumerate(table.rows) if not is_within(row[0])])
    table = _without_totals(table)
    heads = [name for name in table.header[1:] if not is_total(name)]
    if len(heads) > 1 and all(map(read_period, heads)) and len(table.rows) <= _MOST_SERIES:
        table = _without_totals(transposed(table))
    columns = read_columns(table)
    measures = [one for one in columns if one.role == "measure" and len(list(filter(None, one.figures))) > 1]
    measures = [one for one in measures if not _totals_the_others(one, measures)]
    keys, other_labels = _keys(columns)
    series = _drawable(measures)
    if not keys or len(series) <= other_labels or 2 * len(series) < min(len(measures), 2 * _MOST_SERIES):
        return None
    is_time = all(key.role == "period" for key in keys)
    order = _time_order(keys) if is_time else None
    if order:
        table = with_rows(table, order)
    header, *categories = (" ".join(row[key.index] for key in keys).strip() for row in (table.header, *table.rows))
    if not 2 <= len(set(categories)) == len(categories) <= (_MOST_PERIODS if is_time else _MOST_CATEGORIES):
        return None
    # "Sales ($M)" above "Margin (%)" are not two sizes of one thing.
    row_units = {read_heading(category).typed_unit for category in categories}
    if len(row_units) > 1 and any(map(_UNIT_OF_A_ROW.search, row_units)):
        return None
    chart = Chart(
        kind=_kind(categories, series, is_time=is_time),
        header=[escape(header), *(escape(_legend(table, one)) for one in series)],
        rows=[
            [escape(category), *(escape(row[one.index]) for one in series)]
            for category, row in zip(categories, table.values, strict=True)
        ],
    )
    first = read_columns(table)[series[0].index]
    if not first.name or not has_own_phrases(language):
        return TableChart(chart, "")
    points = [
        (figure.number, category, _spoken(shown[first.index], stored, first.unit, language))
        for figure, category, shown, stored in zip(first.figures, categories, table.rows, first.cells, strict=True)
        if figure
    ]
    words = phrases(language)
    if order:
        (before, start, was), *_, (after, end, now) = points
        trend = words.rose if after > before else words.fell if after < before else ""
        return TableChart(chart, trend.format(series=first.name, start=start, first=was, end=end, last=now), end)
    # Of a row that may be the total of the others, it means nothing that it is the highest.
    if total_rows(columns)[1]:
        return TableChart(chart, "")
    (top, category, value), (second, *_), *_ = sorted(points, reverse=True)
    pattern = "" if top == second else words.largest_share if _is_whole(series) else words.highest
    return TableChart(chart, pattern.format(series=first.name, category=category, value=value), category)


def unnamed_totals(table: SourceTable) -> list[str]:
    """Returns the rows that its chart leaves out as totals, though their labels do not say so."""
    columns = read_columns(table)
    labels = [[one.cells[row] for one in columns if one.role == "label"] for row in sorted(total_rows(columns)[0])]
    return [" ".join(own).strip() for own in labels if any(own) and not any(map(may_be_total, own))]


def _without_totals(table: SourceTable) -> SourceTable:
    totals, _ = total_rows(read_columns(table))
    return with_rows(table, [row for row in range(len(table.rows)) if row not in totals])


def _totals_the_others(column: Column, measures: Sequence[Column]) -> bool:
    def size(one: Column) -> float:
        return sum(figure.number for figure in one.figures if figure)

    parts = [one for one in measures if one.unit == column.unit and not is_total(one.name)]
    return is_total(column.name) and len(parts) > 1 and math.isclose(size(column), sum(map(size, parts)), rel_tol=0.02)


def _keys(columns: Sequence[Column]) -> tuple[list[Column], int]:
    """Returns the one or two columns that tell the rows apart, and how many other labels a chart would lose."""
    texts = [one for one in columns if one.role in ("label", "period") and not _REMARK_HEADER.search(one.name)]
    if any(one.role == "period" for one in texts):
        texts = [one for one in texts if len(set(one.cells)) > 1]
    keys = texts[: 2 if texts and len(set(texts[0].cells)) < len(texts[0].cells) else 1]
    return keys, sum(one.role == "label" for one in texts[len(keys) :])


def _time_order(keys: Sequence[Column]) -> list[int] | None:
    """Returns the rows from earliest to latest, if each is a period of its own."""
    order = time_order(keys[0].periods)
    if len(set(zip(*(key.periods for key in keys), strict=True))) < len(keys[0].cells) or not order:
        return None
    years, months = keys[0].periods, keys[-1].periods
    if len(keys) == 1:
        return order
    # Each year's months are ordered by themselves, since a fiscal year need not start in January.
    ordered: list[int] = []
    for year in dict.fromkeys(years[row] for row in order):
        rows = [row for row in order if years[row] == year]
        ordered += [rows[index] for index in time_order([months[row] for row in rows]) or ()]
    return ordered if len(ordered) == len(order) else None


def _drawable(measures: Sequence[Column]) -> list[Column]:
    """Returns the first series that can share a chart, which has an axis for each unit."""
    chosen, peaks = [], dict[str, list[float]]()
    for column in measures:
        unit = column.prefix + column.unit
        sizes = [*peaks.get(unit, []), max(abs(figure.number) for figure in column.figures if figure)]
        # A series far smaller than its neighbour on the same axis would be drawn as nothing.
        is_visible = max(sizes) <= _WIDEST_SPREAD * min(sizes)
        if is_visible and not column.has_mixed_units and len({*peaks, unit}) <= _MOST_UNITS:
            chosen.append(column)
            peaks[unit] = sizes
    return chosen[:_MOST_SERIES]


def _legend(table: SourceTable, column: Column) -> str:
    """Returns the column's header, with the caption's unit if neither it nor its cells have one."""
    header = table.header[column.index]
    is_stated = header != column.name or any(figure and figure.suffix for figure in column.figures)
    return header if is_stated or not column.unit else f"{header} ({column.unit})"


def _spoken(shown: str, stored: str, unit: str, language: str) -> str:
    """Returns a cell with its unit: as the file shows it, unless its format changes the sign or the scale."""
    seen, meant = read_quantity(shown), read_quantity(stored)
    is_faithful = seen and meant and abs(seen.number - meant.number) <= 10**-seen.decimals / 2
    cell, figure = (shown, seen) if is_faithful else (stored, meant)
    if not unit or not figure or figure.suffix:
        return cell
    if money := re.fullmatch(r"([$¥€£]) ?(.*)", unit):
        sign, unit = money.groups()
        cell = cell if figure.prefix else re.sub(r"(?=\d)", sign, cell, count=1)
    unit = re.sub(r"^(thousand|million|billion)s(?: of)?", r"\1", unit)
    is_joined = language.startswith("ja") or unit in "%％" or (money and len(unit) == 1)
    return cell + unit if is_joined else f"{cell} {unit}"


def _kind(categories: Sequence[str], series: Sequence[Column], *, is_time: bool) -> ChartKind:
    if is_time:
        return "column" if len(categories) <= _MOST_PERIODS_AS_COLUMNS else "line"
    if len(categories) > _MOST_COLUMNS or max(map(ems, categories)) > _COLUMN_LABEL_EMS:
        return "bar"
    return "doughnut" if _is_whole(series) else "column"


def _is_whole(series: Sequence[Column]) -> bool:
    """Whether the one series is of percentages that add up to a hundred."""
    shares = [figure.number for figure in series[0].figures if figure and figure.number >= 0]
    in_percent = len(series) == 1 and series[0].unit in ("%", "％")
    return in_percent and len(shares) == len(series[0].cells) and abs(sum(shares) - 100) <= 2
