"""Turns a source's table into a chart or a table by reference: no model touches its cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from draftdeck.deck import Chart, ChartKind, Slide, Table, escape, plain
from draftdeck.sources import SourceTable
from draftdeck.text import parse_figure
from draftdeck.writer.mentions import MONTH, mentions
from draftdeck.writer.phrases import has_own_phrases, phrases
from draftdeck.writer.room import Room
from draftdeck.writer.wording import ems

_PERIOD = re.compile(
    rf"{MONTH.pattern}|^(?:FY|CY)? ?(?:19|20)\d\d(?!\d)|FY ?\d\d|\b[QH][1-4]\b|\b[1-4]Q\b"
    r"|\bWeek \d|\d(?:月|年|週)|四半期|[上下]期"
)
_TOTAL = re.compile(r"(?:grand |sub)?total|sum|[合総小]?計|総合計", re.IGNORECASE)
_GAP = re.compile(r"|[-–—ー―]|n/?a", re.IGNORECASE)
_HEADER_UNIT = re.compile(r"\s*[(（]([^()（）]{1,12})[)）]$")
_MOST_SERIES = 4
_MOST_CATEGORIES = 12
_MOST_PERIODS = 36
_MOST_COLUMNS = 6
_COLUMN_LABEL_EMS = 7
_WIDEST_SPREAD = 30
_MOST_ROWS_ON_A_SLIDE = 30


def as_table(table: SourceTable) -> Table:
    return Table(header=list(map(escape, table.header)), rows=[list(map(escape, row)) for row in table.rows])


def as_chart(table: SourceTable) -> Chart | None:
    """Returns the chart that suits a table of figures, without its total, or None where a table reads better."""
    if len(table.rows) > _MOST_PERIODS + 1 or not 1 <= len(table.header) - 1 <= _MOST_SERIES:
        return None
    rows = tuple(row for row in table.rows if not _TOTAL.fullmatch(row[0]))
    categories = [row[0] for row in rows]
    over_time = _are_periods(categories)
    if not 2 <= len(set(categories)) == len(rows) <= (_MOST_PERIODS if over_time else _MOST_CATEGORIES):
        return None
    peaks: dict[str, list[float]] = {}
    for column, name in enumerate(table.header[1:], 1):
        cells = [parse_figure(row[column]) for row in rows if not _GAP.fullmatch(row[column])]
        found = [figure for figure in cells if figure]
        if len(found) < max(2, len(cells)) or len({(figure.prefix, figure.unit[-1:]) for figure in found}) > 1:
            return None
        unit = found[0].prefix + found[0].unit or _split_unit(name)[1]
        peaks.setdefault(unit, []).append(max(abs(figure.value) for figure in found))
    # A series far smaller than its neighbour on the same axis would be drawn as nothing.
    if len(peaks) > 2 or any(max(sizes) > _WIDEST_SPREAD * min(sizes) for sizes in peaks.values()):
        return None
    shown = as_table(replace(table, rows=rows))
    return Chart(kind=_kind(table.header, rows, over_time), header=shown.header, rows=shown.rows)


def headline(chart: Chart, language: str) -> str:
    """Returns what the chart's first series shows, as plain text worked out from its cells; empty if nothing."""
    series, unit = _split_unit(plain(chart.header[1]))
    unit = unit if unit in "%％" or language.startswith("ja") else f" {unit}"
    points = [
        (plain(row[0]), figure.value, plain(row[1]) + ("" if figure.unit or figure.prefix else unit))
        for row in chart.rows
        if (figure := parse_figure(plain(row[1])))
    ]
    if not series or not has_own_phrases(language):
        return ""
    words = phrases(language)
    if _are_periods([category for category, _, _ in points]):
        (start, before, first), *_, (end, after, last) = points[::-1] if _newest_first(points) else points
        trend = words.rose if after > before else words.fell if after < before else ""
        return trend.format(series=series, start=start, first=first, end=end, last=last)
    (category, top, value), (_, second, _), *_ = sorted(points, key=lambda point: -point[1])
    pattern = words.largest_share if _is_whole(chart.header, chart.rows) else words.highest
    return pattern.format(series=series, category=category, value=value) if top > second else ""


def trimmed(table: SourceTable, slide: Slide, room: Room) -> SourceTable:
    """Returns the first rows and columns of a table that fit on a slide beside its blocks."""

    def part(rows: int, columns: int) -> SourceTable:
        return replace(table, header=table.header[:columns], rows=tuple(row[:columns] for row in table.rows[:rows]))

    def fits(rows: int, columns: int) -> bool:
        return room.fits(slide.model_copy(update={"blocks": [as_table(part(rows, columns)), *slide.blocks]}))

    widths = range(min(len(table.header), _MOST_ROWS_ON_A_SLIDE), 1, -1)
    columns = next((count for count in widths if fits(1, count)), 1)
    lengths = range(min(len(table.rows), _MOST_ROWS_ON_A_SLIDE), 1, -1)
    return part(next((count for count in lengths if fits(count, columns)), 1), columns)


def _kind(header: tuple[str, ...], rows: tuple[tuple[str, ...], ...], over_time: bool) -> ChartKind:
    if over_time:
        return "column" if len(rows) <= 8 else "line"
    if len(rows) > _MOST_COLUMNS or max(ems(row[0]) for row in rows) > _COLUMN_LABEL_EMS:
        return "bar"
    return "doughnut" if _is_whole(header, rows) else "column"


def _is_whole(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether the one series is of percentages that add up to a hundred."""
    shares = [figure.value for row in rows if (figure := parse_figure(row[1])) and figure.value >= 0]
    in_percent = len(header) == 2 and bool(re.search("[%％]", header[1] + rows[0][1]))
    return in_percent and len(shares) == len(rows) and abs(sum(shares) - 100) <= 2


def _are_periods(categories: list[str]) -> bool:
    return all(_PERIOD.search(category) for category in categories)


def _newest_first(points: list[tuple[str, float, str]]) -> bool:
    # The year leads wherever it stands; most steps decide, since months wrap round.
    keys = [
        sorted((abs(one.value) for one in mentions(label)), key=lambda value: value < 1900) for label, _, _ in points
    ]
    return sum((first > second) - (first < second) for first, second in pairwise(keys)) > 0


def _split_unit(header: str) -> tuple[str, str]:
    match = _HEADER_UNIT.search(header)
    return (header[: match.start()], match[1]) if match else (header, "")
