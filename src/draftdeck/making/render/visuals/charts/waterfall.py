"""The arithmetic of a waterfall, and the stacked series that draw it in any version of PowerPoint."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from draftdeck.making.render.colours import Colour, is_dark
from draftdeck.making.render.plot import AxisScale, Plot, Series, Tag, Trace
from draftdeck.making.render.sheet import Sheet
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.palette import Palette
from draftdeck.messages import Notice

# Changes that together span less of the totals than this would be slivers on an axis from zero.
_SLIVERS = 0.16
# The label of a bar of 0 is hidden, and a change of 0 still needs its own.
_NEXT_TO_NOTHING = 1e-9

type _Cell = tuple[float, str]
"""A value, and the formula that gives it."""


class WaterfallBar(NamedTuple):
    """One bar, from one level to another."""

    start: float
    end: float
    is_total: bool

    @property
    def figure(self) -> float:
        return round(self.end - self.start, 9)


def steps_of(series: Series) -> list[WaterfallBar]:
    """A row between the first and the last is a subtotal if it repeats the level so far, and the rows add up so."""
    plain = _steps(series, finds_subtotals=False)
    return plain if _closes(plain, series) else _steps(series, finds_subtotals=True)


def mismatch(series: Series) -> str:
    """A warning, if the changes do not lead to the last total."""
    steps = steps_of(series)
    if _closes(steps, series):
        return ""
    reached, typed = series.shown(steps[-2].end), series.shown(steps[-1].end)
    return Notice(
        "The waterfall's changes lead to {figure}, but its last row says {typed}. Check its figures and signs.",
        figure=reached,
        typed=typed,
    )


def extent_of(series: Series, targets: Sequence[float]) -> tuple[float, float]:
    """From zero, or from a round figure if the changes are small beside the totals."""
    levels = [*(step.end for step in steps_of(series)), *targets]
    low, high = min(levels), max(levels)
    if 0 < high - low < _SLIVERS * high:
        return AxisScale.around(low - 1.5 * (high - low), high, 6).low, high
    return min(0, low), max(0, high)


def _steps(series: Series, finds_subtotals: bool) -> list[WaterfallBar]:
    first, *changes, last = series.values
    steps = [WaterfallBar(0, first or 0, True)]
    for change in changes:
        level = steps[-1].end
        if finds_subtotals and change and abs(change - level) <= min(_slack(series), 0.02 * abs(level)):
            steps.append(WaterfallBar(0, change, True))
        else:
            steps.append(WaterfallBar(level, level + (change or 0), False))
    return [*steps, WaterfallBar(0, steps[-1].end if last is None else last, True)]


def _closes(steps: list[WaterfallBar], series: Series) -> bool:
    return abs(steps[-2].end - steps[-1].end) <= _slack(series)


def _slack(series: Series) -> float:
    """How far rounding alone is likely to put a sum off."""
    return float(max(1, len(series.values) ** 0.5 / 2) * 10.0**-series.decimals + 1e-9)


def levels_of(typed: Series, sheet: Sheet, style: Style) -> Series:
    """Where each bar ends. It is not drawn, but the bars are computed from it."""
    steps, formulas = steps_of(typed), {}
    for row, step in enumerate(steps):
        own, before = sheet.cell(typed, row), sheet.next_cell(row - 1)
        formulas[row] = f"{before}+{own}" if not step.is_total else before if typed.values[row] is None else own
    name = slide_words(style.lang).waterfall_series[0]
    return _computed(typed, name, {row: (step.end, formulas[row]) for row, step in enumerate(steps)})


def waterfall_traces(plot: Plot, sheet: Sheet, levels: Series, palette: Palette, style: Style) -> list[Trace]:
    """Each bar stands on an unseen one, and under another that carries its label.

    Rises and falls have cells in every row of changes, so that a change may turn round when its figure is edited.
    """
    (typed,), data = plot.data.series, plot.data
    steps, words = steps_of(typed), slide_words(style.lang)
    _, base, increase, decrease, below, label, connector = words.waterfall_series
    totals = {row: (step.end, sheet.cell(levels, row)) for row, step in enumerate(steps) if step.is_total}
    changes = {row: _change(step, row, sheet, levels) for row, step in enumerate(steps) if not step.is_total}

    def add(name: str, cells: dict[int, _Cell]) -> Series:
        return sheet.add(_computed(typed, name, cells))

    def seen(name: str, cells: dict[int, _Cell], colour: Colour, rest: Colour) -> Trace:
        chosen = data.chosen_categories
        names = {row: data.categories[row] for row in cells if chosen is not None}
        points = {row: palette.picked(name) if name in (chosen or ()) else rest for row, name in names.items()}
        # The bars are outlined like the connectors, which run along their edges and would leave notches.
        return Trace(add(name, cells), "bars", colour, points, outline=palette.strong_grey)

    def labels(name: str, cells: dict[int, _Cell], sign: str) -> Trace:
        tags = {}
        for row in (row for row in cells if not sign or typed.values[row] is not None):
            is_bold = not sign or (data.chosen_categories is not None and palette.stands_out(typed.name, row))
            tags[row] = Tag("inBase", style.text, is_bold, number_format=_label_format(typed, row, sign))
        return Trace(add(f"{label} ({name})", cells), "bars", None, tags=tags, is_helper=True)

    def column(part: str) -> dict[int, _Cell]:
        return {row: cells[part] for row, cells in changes.items()}

    # Where its author says which changes matter, the other falls are grey, or pale beside a warning.
    grey, strong, only_warns = palette.grey(), palette.strong_grey, data.chosen_categories == data.warned
    warns_of_fall = any(steps[row].figure < 0 for row in changes if data.categories[row] in data.warned)
    is_pale = only_warns and warns_of_fall and palette.fall != grey
    pale = palette.fall.shifted(-0.45 if is_dark(style.ground) else 0.55) if is_pale else grey
    traces = [
        Trace(add(base, column("base")), "bars", None, is_helper=True),
        seen(words.total, totals, strong, strong),
        seen(increase, column("rise"), palette.accent(0), palette.accent(0) if only_warns else grey),
        seen(decrease, column("fall"), palette.fall, pale),
    ]
    if min(levels.present) < 0:
        trace = seen(below, column("below"), palette.fall, pale)
        rises = {row: palette.accent(0) for row in changes if steps[row].figure > 0}
        traces.append(replace(trace, points={**rises, **trace.points}))
    traces += [
        labels(words.total, totals, ""),
        labels(increase, column("rise label"), "+"),
        labels(decrease, column("fall label"), "−" if typed.minus == "-" else typed.minus),
        # Unseen, and past the others: it is here so that whatever reads the chart finds the figures as typed.
        Trace(typed, "bars", None, is_helper=True),
    ]
    # A line needs a gap after each connector, so three of them take turns. No line can lie beside lying bars.
    for turn in range(0 if plot.traits.is_lying else min(3, len(steps) - 1)):
        starts = range(turn, len(steps) - 1, 3)
        ends = {row + side: (steps[row].end, sheet.cell(levels, row)) for row in starts for side in (0, 1)}
        traces.append(Trace(add(f"{connector} {turn + 1}", ends), "line", strong, is_helper=True))
    return traces


def _change(step: WaterfallBar, row: int, sheet: Sheet, levels: Series) -> dict[str, _Cell]:
    """The cells in the row of one change. What lies wholly under zero points downwards."""
    own, ends = sheet.cell(sheet.data.series[0], row), sheet.cells(levels, levels, row - 1, row)
    low, high = sorted(step[:2])
    bar = low - high if high <= 0 else high - max(0, low)
    bar_formula = f"IF(MAX({ends})<=0,-ABS({own}),MAX({ends})-MAX(0,MIN({ends})))"
    label = (abs(step.figure) or _NEXT_TO_NOTHING) * (-1 if high <= 0 else 1)
    label_formula = f"MAX(ABS({own}),{_NEXT_TO_NOTHING:.9f})*IF(MAX({ends})<=0,-1,1)"
    rises = step.figure >= 0
    return {
        "base": (max(0, low) + min(0, high), f"MAX(0,MIN({ends}))+MIN(0,MAX({ends}))"),
        "rise": (bar if rises else 0, f"IF({own}>=0,{bar_formula},0)"),
        "fall": (0 if rises else bar, f"IF({own}<0,{bar_formula},0)"),
        "below": (min(0, low) if high > 0 else 0, f"IF(MAX({ends})>0,MIN(0,{ends}),0)"),
        "rise label": (label if rises else 0, f"IF({own}>=0,{label_formula},0)"),
        "fall label": (0 if rises else label, f"IF({own}<0,{label_formula},0)"),
    }


def _computed(typed: Series, name: str, cells: dict[int, _Cell]) -> Series:
    values = tuple(round(cells[row][0], 9) if row in cells else None for row in range(len(typed.values)))
    formulas = {row: formula for row, (_, formula) in cells.items()}
    return replace(typed, name=name, values=values, formulas=formulas, is_computed=True)


def _label_format(typed: Series, row: int, sign: str) -> str:
    """A change has its sign whichever way its unseen bar points, and the bar that it does not use shows nothing."""
    decimals = typed.fewer_decimals.get(row, typed.decimals)
    if not sign:
        return replace(typed, minus="−" if typed.minus == "-" else typed.minus).format_with(decimals)
    digits = replace(typed, minus="-").format_with(decimals)
    return f'"{sign}"{digits};"{sign}"{digits};""'
