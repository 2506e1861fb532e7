"""The figures of a chart's table, as series that each have one unit, and the words that cannot be plotted."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from draftdeck.deck import Chart, plain
from draftdeck.deck.chart_traits import Drawing
from draftdeck.deck.highlights import name_key, spellings
from draftdeck.making.render.plot import Data, Series
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.visuals.charts.callouts import with_callouts
from draftdeck.messages import Notice
from draftdeck.text import (
    Quantity,
    adds_up,
    clean,
    decimal_mark,
    on_one_scale,
    read_heading,
    read_headings,
    read_quantity,
    total_kind,
    unit_key,
)

_EMPTY = re.compile(r"[-–—―－ー‐\s]*")
_RATE = re.compile(r"(?<=\S)(?=（[^（）]*\d[%％][^（）]*）$)")
_FEW_CATEGORIES = 8
_LARGEST = 1e15
_MOST_DECIMALS = 6
_TELLING_DIGITS = 3


type AxisExtents = dict[str, tuple[float, float]]
"""By the name of a panel's first series, the extent of its value axis."""


class ChartPiece(Chart):
    """Some rows of a longer chart, drawn to the scale of the whole."""

    spans: AxisExtents


class ChartInDeck(Chart):
    """A chart with what the rest of its deck settles for it."""

    colour_order: tuple[str, ...] = ()
    is_unit_said: bool = False


class UnchartableError(Exception):
    """Its message is the warning for the user."""


def by_unit(data: Data, by_size: bool = True) -> list[Data]:
    """One set of series for each axis. `by_size` also parts series with no unit, if one would flatten another."""
    groups: list[list[Series]] = []
    for series in data.series:
        group = next((group for group in groups if _may_share_axis(group[0], series, by_size)), None)
        if group is None:
            groups.append(group := [])
        group.append(series)
    return [replace(data.only(group), totals=data.totals if len(groups) == 1 else None) for group in groups]


def _may_share_axis(one: Series, other: Series, by_size: bool) -> bool:
    if one.unit or other.unit or not by_size:
        return unit_key(one.unit) == unit_key(other.unit)
    smaller, larger = sorted(max(map(abs, series.present), default=0) for series in (one, other))
    return not smaller or larger < smaller * 40


def read_data(chart: Chart, lang: str) -> Data:
    """Raises `UnchartableError` where a chart would mislead."""
    data = _read_table(chart)
    if lang.startswith("ja"):
        signed = (replace(one, minus="▲") if one.minus in "-−" else one for one in data.series)
        data = replace(data, series=tuple(signed))
    if isinstance(chart, ChartInDeck):
        data = replace(data, colour_order=chart.colour_order, is_unit_said=chart.is_unit_said)
    data = with_callouts(_with_highlights(data, chart), chart, slide_words(lang))
    return _with_rates_below(data) if chart.traits.is_clustered and len(data.categories) <= _FEW_CATEGORIES else data


def _with_rates_below(data: Data) -> Data:
    """`東京（12%増）` has no space at which to wrap, so its bracket gets a line of its own."""

    def broken(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(_RATE.sub("\n", name) if name in data.categories else name for name in names)

    chosen = data.chosen_categories and frozenset(broken(data.chosen_categories))
    return replace(
        data, categories=broken(data.categories), chosen_categories=chosen, warned=frozenset(broken(data.warned))
    )


def _with_highlights(data: Data, chart: Chart) -> Data:
    names = [*chart.highlight, *chart.warn]
    series = _matches(names, [one.name for one in data.series])
    categories = _matches(names, data.categories)
    unknown = [name for name in names if name not in series and name not in categories]
    warned = frozenset(label for name in chart.warn for found in (series, categories) for label in found.get(name, ()))
    data = replace(data, chosen_series=_chosen(series), chosen_categories=_chosen(categories), warned=warned)
    if isinstance(chart, ChartPiece) and unknown:  # they are on another slide
        return replace(data, chosen_categories=data.chosen_categories or frozenset())
    warnings = [
        Notice('The chart draws nothing named "{name}", so that is not highlighted.', name=name[:40])
        for name in unknown
    ]
    return replace(data, warnings=(*data.warnings, *warnings))


def _matches(names: Sequence[str], labels: Sequence[str]) -> dict[str, list[str]]:
    """The labels that each name means, for the names that mean any."""
    found = {name: [label for label in labels if name_key(name) in spellings(label)] for name in names}
    return {name: meant for name, meant in found.items() if meant}


def _chosen(matches: dict[str, list[str]]) -> frozenset[str] | None:
    return frozenset(label for labels in matches.values() for label in labels) or None


def _read_table(chart: Chart) -> Data:
    width = len(chart.header)
    grid = [
        [" ".join(clean(plain(cell)).split()) for cell in (row + [""] * width)[:width]]
        for row in (chart.header, *chart.rows)
    ]
    if width < 2 or len(grid) < 2:
        raise UnchartableError(
            Notice("The chart is shown as a table, because it needs a column of names and a column of figures.")
        )
    if chart.traits.drawing is not Drawing.DOTS and _has_measures_in_rows(grid):
        if width == 2:
            raise UnchartableError(Notice("The chart is shown as a table, because its figures are in different units."))
        data = _read_grid([list(row) for row in zip(*grid, strict=True)], chart)
        if data.remarks:
            raise UnchartableError(Notice("The chart is shown as a table, because its figures are in different units."))
        return data
    return _read_grid(grid, chart)


def _has_measures_in_rows(grid: list[list[str]]) -> bool:
    """`Revenue | $5M | $6M` above `Margin | 12% | 14%`: the series run along the rows."""
    named = {unit_key(_known_unit(row[0])) for row in grid[1:]}
    if len(named - {""}) > 1 or ("%" in named and len(named) > 1):
        return True
    columns = [_figures([row[index] for row in grid[1:]]) for index in range(1, len(grid[0]))]
    return any(len(_units(column)) > 1 for column in columns) and all(
        len(_units(_figures(row[1:]))) <= 1 for row in grid[1:]
    )


def _known_unit(heading: str) -> str:
    return read.typed_unit if (read := read_heading(heading)).is_known else ""


def _figures(cells: list[str], heading_unit: str = "") -> list[Quantity | None]:
    mark, heading = decimal_mark(filter(read_quantity, cells)), read_heading(f"({heading_unit})")
    figures = [read_quantity(cell, mark) for cell in cells]
    if (heading.scale != 1 or heading.is_known) and not all(figure.suffix for figure in figures if figure):
        figures = [figure and heading.on_its_scale(figure) for figure in figures]
    figures = on_one_scale(figures)
    return [figure if figure and abs(figure.number) < _LARGEST else None for figure in figures]


def _units(figures: list[Quantity | None]) -> set[str]:
    """People give the unit once and leave it off the figures below, but never a percent sign."""
    units = {
        unit_key(figure.prefix + figure.suffix) for figure in figures if figure and (figure.number or figure.suffix)
    }
    return units if "%" in units else units - {""}


def _has_a_stray_unit(figures: list[Quantity | None], heading_unit: str) -> bool:
    """Whether a cell has a unit that the bare ones do not share: not their heading's, or a scale that comes late."""
    sized = [figure for figure in figures if figure and figure.number]
    own = [figure for figure in sized if figure.suffix]
    if not 0 < len(own) < len(sized):
        return False
    return read_heading(f"({heading_unit})").is_known or (own[0].scale != 1 and not sized[0].suffix)


def _read_grid(grid: list[list[str]], chart: Chart) -> Data:
    header, *rows = grid
    is_numeric = [_holds_figures([row[index] for row in rows]) for index in range(len(header))]
    if not any(is_numeric[1:]):
        raise UnchartableError(Notice("The chart is shown as a table, because it holds no column of figures."))
    starts_with_x = chart.traits.drawing is Drawing.DOTS and is_numeric[0] and sum(is_numeric) > 1
    first = 0 if starts_with_x else is_numeric.index(True, 1)
    plotted = [index for index in range(first, len(header)) if is_numeric[index]]
    asides = []
    if chart.traits.drawing is Drawing.WATERFALL:
        del plotted[1:]
    elif summing := _total_rows(rows, [index for index in plotted if index]):
        asides += [_aside(header, rows[index]) for index in summing]
        rows = [row for index, row in enumerate(rows) if index not in summing]
    is_stacked = chart.traits.is_stacked
    # Stacked on its own parts, a column of totals would double every bar.
    total_at = plotted.pop() if is_stacked and len(plotted) > 2 and _is_total(header[plotted[-1]]) else None
    categories = tuple(" ".join(filter(None, row[:first])) for row in rows)
    units = [heading.typed_unit for heading in read_headings([header[index] for index in plotted])]
    corner_unit = _known_unit(header[0]) if first else ""
    series, warnings = [], []
    for index, unit in zip(plotted, units, strict=True):
        cells = [row[index] for row in rows]
        series.append(_series(header[index], cells, unit, corner_unit))
        if chart.traits.is_clustered and any(cell.startswith(("+", "＋")) for cell in cells):
            series[-1] = replace(series[-1], plus="+")
        for row, cell, value in zip(rows, cells, series[-1].values, strict=True):
            if value is None and not _EMPTY.fullmatch(cell):
                asides.append(f"{row[0]}{f' ({header[index]})' if len(plotted) > 1 else ''}: {cell}")
                if re.search(r"\d", cell):
                    warnings.append(
                        Notice(
                            '"{text}" is not one figure, so the chart has a gap there and a footnote.', text=cell[:40]
                        )
                    )
    if not any(one.present for one in series):
        raise UnchartableError(Notice("The chart is shown as a table, because it holds no column of figures."))
    totals = _sums(series, [[row[index] for index in plotted] for row in rows]) if is_stacked else None
    if totals and total_at:
        totals = _as_typed(totals, _figures([row[total_at] for row in rows], series[0].unit), parts=len(series))
        plotted += [total_at] if totals else []
    remarks = tuple(index for index in range(first, len(header)) if index not in plotted)
    heading = " ".join(filter(None, header[:first]))
    return Data(heading, categories, tuple(series), tuple(asides), remarks, tuple(warnings), totals)


def _total_rows(rows: list[list[str]], columns: list[int]) -> list[int]:
    """The rows that would dwarf the others: a last one named as their sum, and any named one that they add up to."""
    kinds = [total_kind(row[0]) for row in rows]
    named = [index for index, kind in enumerate(kinds) if kind in ("sum", "whole")]
    if not named or len(rows) - len(named) < 2:
        return []
    figures = [_figures([row[column] for row in rows]) for column in columns]

    def sums_others(index: int) -> bool:
        start = max((other + 1 for other in named if other < index), default=0)
        end = min((other for other in named if other > index), default=len(rows))
        return any(
            adds_up(total, [part for row in span if row not in named and (part := column[row])])
            for span in (range(start, index), range(index, end), range(len(rows)))
            for column in figures
            if (total := column[index])
        )

    return [index for index in named if (index == len(rows) - 1 and kinds[index] == "sum") or sums_others(index)]


def _aside(header: list[str], total: list[str]) -> str:
    named = zip(header[1:], total[1:], strict=True)
    cells = [cell if len(header) == 2 else f"{name} {cell}" for name, cell in named if cell]
    return f"{total[0]}: {', '.join(cells)}"


def _is_total(heading: str) -> bool:
    return "sum" in map(total_kind, (heading, *spellings(heading)))


def _sums(series: list[Series], rows: list[list[str]]) -> Series | None:
    """The height of each stack. One with words such as `N/A` in it has no known total, and falls make none."""
    if len(series) < 2 or any(value < 0 for one in series for value in one.present):
        return None
    sums = []
    for cells, parts in zip(rows, zip(*(one.values for one in series), strict=True), strict=True):
        is_known = all(part is not None or _EMPTY.fullmatch(cell) for cell, part in zip(cells, parts, strict=True))
        sums.append(round(sum(filter(None, parts)), _MOST_DECIMALS) if is_known and any(parts) else None)
    return replace(series[0], values=tuple(sums), decimals=max(one.decimals for one in series), fewer_decimals={})


def _as_typed(sums: Series, typed: list[Quantity | None], parts: int) -> Series | None:
    """The table's own totals, if they differ from the sums only by rounding."""
    pairs = list(zip(sums.values, typed, strict=True))
    slack = (parts + 1) / 2 * 10.0**-sums.decimals
    if any(figure and (own is None or abs(own - figure.number) > slack) for own, figure in pairs):
        return None
    return replace(sums, values=tuple(figure.number if figure else own for own, figure in pairs))


def _holds_figures(cells: list[str]) -> bool:
    """A column with gaps such as `N/A` does; one of remarks or dates with a stray figure in it does not."""
    figures = sum(figure is not None for figure in _figures(cells))
    words = sum(len(cell) > 4 or any(map(str.isdigit, cell)) for cell in cells if not read_quantity(cell))
    return figures > 0 and figures >= words


def _series(name: str, cells: list[str], named_unit: str, corner_unit: str) -> Series:
    figures = _figures(cells, named_unit or corner_unit)
    if len(_units(figures)) > 1 or _has_a_stray_unit(figures, named_unit or corner_unit):
        raise UnchartableError(
            Notice(
                'The chart is shown as a table, because the figures under "{column}" are in different units.',
                column=name[:40],
            )
        )
    present = [figure for figure in figures if figure]
    typed = Counter((figure.prefix, figure.suffix) for figure in present if figure.prefix or figure.suffix)
    prefix, suffix = typed.most_common(1)[0][0] if typed else ("", "")
    # `Revenue (M)` over `$12` is in millions of dollars.
    unit = prefix + (suffix or named_unit.replace(prefix, "")) if typed else named_unit or corner_unit
    # A sign or a letter fits beside every figure; a longer unit is said once, in the title.
    is_short = suffix.isascii() and len(suffix) <= (2 if prefix else 1)
    decimals = _label_decimals(present)
    return Series(
        name,
        tuple(figure.number if figure and math.isfinite(figure.number) else None for figure in figures),
        unit,
        is_unit_named=bool(named_unit) and (not suffix or unit_key(unit) == unit_key(named_unit)),
        prefix=prefix,
        suffix=suffix if is_short and typed else "%" if unit == "%" else "",
        decimals=decimals,
        minus=next((cell[0] for cell in cells if cell.startswith(("△", "▲", "−"))), "-"),
        fewer_decimals={at: one.decimals for at, one in enumerate(figures) if one and one.decimals < decimals},
    )


def _label_decimals(figures: Sequence[Quantity]) -> int:
    """Labels have the decimals that were typed, but a spreadsheet's unrounded results only the digits that tell."""
    typed = max((figure.decimals for figure in figures), default=0)
    if typed < _MOST_DECIMALS:
        return typed
    smallest = min(
        (abs(figure.number) for figure in figures if figure.number and math.isfinite(figure.number)), default=1
    )
    return min(_MOST_DECIMALS, max(0, _TELLING_DIGITS - 1 - math.floor(math.log10(smallest))))
