"""Figures as Markdown tables, which read well in a terminal and can be pasted."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from draftdeck.measuring.results.formats import Measured
from draftdeck.measuring.results.samples import Summary

type Figure = tuple[str, str, str]
"""A heading, the field of `Summary` that it shows, and the format."""

_UNKNOWN = "-"


def side_by_side(columns: Mapping[str, Measured], figures: Sequence[Figure]) -> str:
    summaries = [column.summary for column in columns.values()]
    return table(["", *columns], [[figure[0], *(cell(each, figure) for each in summaries)] for figure in figures])


def cell(summary: Summary | None, figure: Figure) -> str:
    return formatted(attrgetter(figure[1])(summary), figure[2]) if summary else _UNKNOWN


def formatted(value: float | None, form: str) -> str:
    return _UNKNOWN if value is None else form.format(value)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(3, *map(len, column)) for column in zip(header, *rows, strict=True))
    rule = ["-" * first, *(f"{'-' * (width - 1)}:" for width in widths)]
    lines = ([row[0].ljust(first), *map(str.rjust, row[1:], widths)] for row in (header, rule, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
