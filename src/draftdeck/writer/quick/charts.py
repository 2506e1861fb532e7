"""Turns a source's table of figures into a chart, and says what it shows. No model touches its cells."""

import re
from collections.abc import Sequence
from itertools import pairwise

from draftdeck.deck import Chart, ChartKind, escape, plain
from draftdeck.sources import SourceTable
from draftdeck.text import parse_figure
from draftdeck.text.measures import ems
from draftdeck.text.mentions import MONTH, mentions
from draftdeck.writer.phrases import has_own_phrases, phrases

_PERIOD = re.compile(
    rf"{MONTH.pattern}|^(?:FY|CY)? ?(?:19|20)\d\d(?![\d,.]\d|\d)|FY ?\d\d|\b[QH][1-4]\b|\b[1-4]Q\b"
    r"|\bWeek \d|\d(?:月|年|週)|四半期|[上下]期"
)
_PERIOD_HEADER = re.compile(r"year|month|week|年度?|月|週", re.IGNORECASE)
_SERIAL_HEADER = re.compile(r"no\.?|#|id|code|番号|項番|.*コード", re.IGNORECASE)
_REMARK_HEADER = re.compile(r"comment|note|remark|備考|摘要|コメント|メモ", re.IGNORECASE)
_TOTAL = re.compile(r"(?:grand |sub)?total|sum|[合総小]?計|総合計", re.IGNORECASE)
_GAP = re.compile(r"|[-–—ー―]|n/?a", re.IGNORECASE)
_HEADER_UNIT = re.compile(r"\s*[(（]([^()（）]{1,12})[)）]$")
_CAPTION_UNIT = re.compile(r"(?:単位|[Uu]nits?)\s*[:：]\s*([^()（）、,]{1,12})[)）]?$")
_MOST_SERIES = 4
_MOST_UNITS = 2
_MOST_CATEGORIES = 16
_MOST_PERIODS = 120
_MOST_COLUMNS = 6
_MOST_PERIODS_AS_COLUMNS = 8
_COLUMN_LABEL_EMS = 7
_WIDEST_SPREAD = 30

type _Column = tuple[str, ...]
"""A header, then its cells."""


def as_chart(table: SourceTable) -> Chart | None:
    """Returns the chart that suits a table, without its totals and remarks, or None where a table reads better."""
    if len(table.rows) > _MOST_PERIODS + 1:
        return None
    rows = [table.header, *(row for row in table.rows if not any(map(_TOTAL.fullmatch, row[:2])))]
    if len(table.header) > 2 and _are_periods(table.header[1:]) and len(rows) - 1 <= _MOST_SERIES:
        rows = list(zip(*rows, strict=True))
    columns = [one for one in zip(*rows, strict=True) if not _SERIAL_HEADER.fullmatch(one[0])]
    labels = [column for column in columns if not _holds_figures(column, is_first=column is columns[0])]
    figures = [column for column in columns if column not in labels and not _TOTAL.fullmatch(column[0])]
    labels = [column for column in labels if not _REMARK_HEADER.search(column[0])]
    if len(labels) > 1 and len(set(labels[0])) < len(labels[0]):
        labels[:2] = [tuple(" ".join(pair).strip() for pair in zip(*labels[:2], strict=True))]
    series = _drawable(figures)
    if not labels or len(series) < len(labels) or 2 * len(series) < min(len(figures), 2 * _MOST_SERIES):
        return None
    categories = labels[0][1:]
    if not 2 <= len(set(categories)) == len(categories) <= (_MOST_PERIODS if _is_time(labels[0]) else _MOST_CATEGORIES):
        return None
    series = [(_with_unit(column, table.caption), *column[1:]) for column in series]
    header, *body = ([escape(cell) for cell in row] for row in zip(labels[0], *series, strict=True))
    return Chart(kind=_kind(labels[0], series), header=header, rows=body)


def headline(chart: Chart, language: str) -> str:
    """Returns what the chart's first series shows, as plain text worked out from its cells; empty if nothing."""
    categories, *series = (tuple(map(plain, column)) for column in zip(chart.header, *chart.rows, strict=True))
    name, unit = _split_unit(series[0][0])
    if not name or not has_own_phrases(language):
        return ""
    unit = re.sub(r"^(thousand|million|billion)s$", r"\1", unit)
    unit = unit if unit in "%％" or language.startswith("ja") else f" {unit}"
    points = [
        (category, figure.value, cell + ("" if figure.unit or figure.prefix else unit))
        for category, cell in zip(categories[1:], series[0][1:], strict=True)
        if (figure := parse_figure(cell))
    ]
    words = phrases(language)
    if _is_time(categories):
        (start, before, first), *_, (end, after, last) = points[::-1] if _newest_first(categories[1:]) else points
        trend = words.rose if after > before else words.fell if after < before else ""
        return trend.format(series=name, start=start, first=first, end=end, last=last)
    (category, top, value), (_, second, _), *_ = sorted(points, key=lambda point: -point[1])
    pattern = words.largest_share if _is_whole(series) else words.highest
    return pattern.format(series=name, category=category, value=value) if top > second else ""


def _holds_figures(column: _Column, *, is_first: bool) -> bool:
    cells = [cell for cell in column[1:] if not _GAP.fullmatch(cell)]
    return len(cells) >= 2 and all(map(parse_figure, cells)) and not (is_first and _is_time(column))


def _drawable(columns: Sequence[_Column]) -> list[_Column]:
    """Returns the first series that can share a chart, which has an axis for each unit."""
    chosen, peaks = [], dict[str, list[float]]()
    for column in columns:
        found = list(filter(None, map(parse_figure, column[1:])))
        unit = found[0].prefix + found[0].unit or _split_unit(column[0])[1]
        sizes = [*peaks.get(unit, []), max(abs(figure.value) for figure in found)]
        has_one_unit = len({(figure.prefix, figure.unit[-1:]) for figure in found}) == 1
        # A series far smaller than its neighbour on the same axis would be drawn as nothing.
        if has_one_unit and len({*peaks, unit}) <= _MOST_UNITS and max(sizes) <= _WIDEST_SPREAD * min(sizes):
            chosen.append(column)
            peaks[unit] = sizes
    return chosen[:_MOST_SERIES]


def _with_unit(column: _Column, caption: str) -> str:
    """Returns the column's header, with the caption's unit if neither it nor its cells have one."""
    stated = _CAPTION_UNIT.search(caption)
    has_own = _split_unit(column[0])[1] or any(one and one.prefix + one.unit for one in map(parse_figure, column[1:]))
    return f"{column[0]} ({stated[1].strip()})" if stated and not has_own else column[0]


def _kind(categories: _Column, series: Sequence[_Column]) -> ChartKind:
    count = len(categories) - 1
    if _is_time(categories):
        return "column" if count <= _MOST_PERIODS_AS_COLUMNS else "line"
    if count > _MOST_COLUMNS or max(map(ems, categories[1:])) > _COLUMN_LABEL_EMS:
        return "bar"
    return "doughnut" if _is_whole(series) else "column"


def _is_whole(series: Sequence[_Column]) -> bool:
    """Whether the one series is of percentages that add up to a hundred."""
    header, *cells = series[0]
    shares = [figure.value for cell in cells if (figure := parse_figure(cell)) and figure.value >= 0]
    in_percent = len(series) == 1 and bool(re.search("[%％]", header + cells[0]))
    return in_percent and len(shares) == len(cells) and abs(sum(shares) - 100) <= 2


def _is_time(column: _Column) -> bool:
    return bool(_PERIOD_HEADER.fullmatch(column[0])) or _are_periods(column[1:])


def _are_periods(labels: Sequence[str]) -> bool:
    """A label that holds more than a period, as "July North" does, is not a point in time."""
    return all(_PERIOD.search(label) and not re.search(r"[^\W\d]{4,}", _PERIOD.sub("", label)) for label in labels)


def _newest_first(periods: Sequence[str]) -> bool:
    # The year leads wherever it stands; most steps decide, since months wrap round.
    keys = [sorted((abs(one.value) for one in mentions(label)), key=lambda value: value < 1900) for label in periods]
    return sum((first > second) - (first < second) for first, second in pairwise(keys)) > 0


def _split_unit(header: str) -> tuple[str, str]:
    match = _HEADER_UNIT.search(header)
    return (header[: match.start()], match[1]) if match else (header, "")
