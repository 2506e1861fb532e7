"""The figures of a chart's table, as series that each have one unit, and the words that cannot be plotted."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace

from draftdeck.deck import Chart, plain
from draftdeck.render.visuals.charts.units import heading_units, same_unit_key
from draftdeck.text import Figure, clean, on_one_scale, parse_figure

_EMPTY = re.compile(r"[-–—―－ー‐\s]*")
_TOTAL = re.compile(r"(?:grand )?totals?|sum|合計|総計|計|総額", re.I)
_LARGEST = 1e15
_MOST_DECIMALS = 6


class UnchartableError(Exception):
    """Its message says why, in words that follow "because"."""


@dataclass(frozen=True)
class Series:
    """A column of figures. `is_unit_named` where the name already shows the unit."""

    name: str
    values: tuple[float | None, ...]
    unit: str = ""
    is_unit_named: bool = False
    prefix: str = ""
    suffix: str = ""
    decimals: int = 0
    minus: str = "-"

    @property
    def present(self) -> list[float]:
        return [value for value in self.values if value is not None]

    @property
    def number_format(self) -> str:
        """As Excel writes it. A percent sign is quoted, since the values are as typed and not hundredths."""
        return self.format_with(self.decimals)

    def format_with(self, decimals: int) -> str:
        digits = "#,##0" + ("." + "0" * decimals if decimals else "")
        positive = "".join(
            (f'"{self.prefix}"' if self.prefix else "", digits, f'"{self.suffix}"' if self.suffix else "")
        )
        return positive if self.minus == "-" else f'{positive};"{self.minus}"{positive}'

    def shown(self, value: float) -> str:
        return f"{self.minus if value < 0 else ''}{self.prefix}{abs(value):,.{self.decimals}f}{self.suffix}"


@dataclass(frozen=True)
class Data:
    """`asides` are totals and cells such as `N/A`, for a footnote; `remarks` index the columns that hold words."""

    heading: str
    categories: tuple[str, ...]
    series: tuple[Series, ...]
    asides: tuple[str, ...] = ()
    remarks: tuple[int, ...] = ()
    warnings: tuple[str, ...] = ()

    def by_unit(self, by_size: bool = True) -> list["Data"]:
        """One set of series for each axis. `by_size` also parts series with no unit, if one would flatten another."""
        groups: list[list[Series]] = []
        for series in self.series:
            group = next((group for group in groups if _may_share_axis(group[0], series, by_size)), None)
            if group is None:
                groups.append(group := [])
            group.append(series)
        return [replace(self, series=tuple(group)) for group in groups]


def _may_share_axis(one: Series, other: Series, by_size: bool) -> bool:
    if one.unit or other.unit or not by_size:
        return same_unit_key(one.unit) == same_unit_key(other.unit)
    smaller, larger = sorted(max(map(abs, series.present), default=0) for series in (one, other))
    return not smaller or larger < smaller * 40


def read_data(chart: Chart) -> Data:
    """Raises `UnchartableError` where a chart would mislead."""
    width = len(chart.header)
    grid = [
        [" ".join(clean(plain(cell)).split()) for cell in (row + [""] * width)[:width]]
        for row in (chart.header, *chart.rows)
    ]
    if width < 2 or len(grid) < 2:
        raise UnchartableError("it needs a column of names and a column of figures")
    if chart.kind != "scatter" and _has_measures_in_rows(grid):
        if width == 2:
            raise UnchartableError("its figures are in different units")
        data = _read_grid([list(row) for row in zip(*grid, strict=True)], chart)
        if data.remarks:
            raise UnchartableError("its figures are in different units")
        return data
    return _read_grid(grid, chart)


def _has_measures_in_rows(grid: list[list[str]]) -> bool:
    """`Revenue | $5M | $6M` above `Margin | 12% | 14%`: the series run along the rows."""
    named = {same_unit_key(unit) for unit in heading_units([row[0] for row in grid[1:]], known_only=True)}
    if len(named - {""}) > 1 or ("%" in named and len(named) > 1):
        return True
    columns = [_figures([row[index] for row in grid[1:]]) for index in range(1, len(grid[0]))]
    return any(len(_units(column)) > 1 for column in columns) and all(
        len(_units(_figures(row[1:]))) <= 1 for row in grid[1:]
    )


def _figures(cells: list[str]) -> list[Figure | None]:
    figures = on_one_scale([parse_figure(cell) for cell in cells])
    return [figure if figure and abs(figure.value) < _LARGEST else None for figure in figures]


def _units(figures: list[Figure | None]) -> set[str]:
    """People give the unit once and leave it off the figures below, but never a percent sign."""
    units = {
        same_unit_key(figure.prefix + figure.unit) for figure in figures if figure and (figure.value or figure.unit)
    }
    return units if "%" in units else units - {""}


def _read_grid(grid: list[list[str]], chart: Chart) -> Data:
    header, *rows = grid
    is_numeric = [_holds_figures([row[index] for row in rows]) for index in range(len(header))]
    if not any(is_numeric[1:]):
        raise UnchartableError("it holds no column of figures")
    first = 0 if chart.kind == "scatter" and is_numeric[0] and sum(is_numeric) > 1 else is_numeric.index(True, 1)
    plotted = [index for index in range(first, len(header)) if is_numeric[index]]
    asides = []
    if len(rows) > 2 and _TOTAL.fullmatch(rows[-1][0]):
        *rows, total = rows
        cells = [
            cell if len(header) == 2 else f"{name} {cell}"
            for name, cell in zip(header[1:], total[1:], strict=True)
            if cell
        ]
        asides.append(f"{total[0]}: {', '.join(cells)}")
    if chart.kind.startswith("stacked") and len(plotted) > 2 and _TOTAL.fullmatch(header[plotted[-1]]):
        plotted.pop()  # stacked on its own parts, it would double every bar
    categories = tuple(" ".join(filter(None, row[:first])) for row in rows)
    units = heading_units([header[index] for index in plotted])
    corner_unit = heading_units([header[0]], known_only=True)[0] if first else ""
    series, warnings = [], []
    for index, unit in zip(plotted, units, strict=True):
        cells = [row[index] for row in rows]
        series.append(_series(header[index], cells, unit, corner_unit))
        for row, cell, value in zip(rows, cells, series[-1].values, strict=True):
            if value is None and not _EMPTY.fullmatch(cell):
                asides.append(f"{row[0]}{f' ({header[index]})' if len(plotted) > 1 else ''}: {cell}")
                if re.search(r"\d", cell):
                    warnings.append(f'"{cell[:40]}" is not one figure, so the chart has a gap there and a footnote.')
    if not any(one.present for one in series):
        raise UnchartableError("it holds no column of figures")
    remarks = tuple(index for index in range(first, len(header)) if index not in plotted)
    return Data(
        " ".join(filter(None, header[:first])), categories, tuple(series), tuple(asides), remarks, tuple(warnings)
    )


def _holds_figures(cells: list[str]) -> bool:
    """A column with gaps such as `N/A` does; one of remarks or dates with a stray figure in it does not."""
    figures = sum(figure is not None for figure in _figures(cells))
    words = sum(len(cell) > 4 or any(map(str.isdigit, cell)) for cell in cells if not parse_figure(cell))
    return figures > 0 and figures >= words


def _series(name: str, cells: list[str], named_unit: str, corner_unit: str) -> Series:
    figures = _figures(cells)
    if len(_units(figures)) > 1:
        raise UnchartableError(f'the figures under "{name[:40]}" are in different units')
    present = [figure for figure in figures if figure]
    typed = Counter((figure.prefix, figure.unit) for figure in present if figure.prefix or figure.unit)
    prefix, suffix = typed.most_common(1)[0][0] if typed else ("", "")
    # `Revenue (M)` over `$12` is in millions of dollars.
    unit = prefix + (suffix or named_unit.replace(prefix, "")) if typed else named_unit or corner_unit
    # A sign or a letter fits beside every figure; a longer unit is said once, in the title.
    is_short = suffix.isascii() and len(suffix) <= (2 if prefix else 1)
    return Series(
        name,
        tuple(figure.value if figure and math.isfinite(figure.value) else None for figure in figures),
        unit,
        is_unit_named=bool(named_unit) and (not suffix or same_unit_key(unit) == same_unit_key(named_unit)),
        prefix=prefix,
        suffix=suffix if is_short and typed else "%" if unit == "%" else "",
        decimals=min(_MOST_DECIMALS, max((figure.decimals for figure in present), default=0)),
        minus=next((cell[0] for cell in cells if cell.startswith(("△", "▲"))), "-"),
    )
