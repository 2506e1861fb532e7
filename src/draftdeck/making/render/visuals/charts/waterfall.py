"""The arithmetic of a waterfall, and the stacked series that draw it in any version of PowerPoint."""

from dataclasses import replace
from typing import NamedTuple

from draftdeck.making.render.colours import Colour
from draftdeck.making.render.plot import AxisScale, Plot, Series, Tag, Trace
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.style import Style
from draftdeck.making.render.visuals.charts.palette import Palette
from draftdeck.messages import Notice

# Changes that together span less of the totals than this would be slivers on an axis from zero.
_SLIVERS = 0.16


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


def extent_of(series: Series) -> tuple[float, float]:
    """From zero, or from a round figure if the changes are small beside the totals."""
    levels = [step.end for step in steps_of(series)]
    low, high = min(levels), max(levels)
    if 0 < high - low < _SLIVERS * high:
        return AxisScale.around(low - 0.6 * (high - low), high, 8).low, high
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


def waterfall_traces(plot: Plot, palette: Palette, style: Style) -> list[Trace]:
    """Each bar stands on an unseen one, and under another that carries its label."""
    (typed,) = plot.data.series
    steps = steps_of(typed)
    words = slide_words(style.lang)
    total = words.total
    base, increase, decrease, below, label, connector = words.waterfall_series
    usual = {total: palette.strong_grey, increase: palette.accent(0), decrease: palette.accent(1)}
    columns: dict[str, dict[int, float]] = {name: {} for name in (base, *usual, below, label)}
    colours: dict[int, Colour] = {}
    tags = {}
    for index, step in enumerate(steps):
        name = total if step.is_total else increase if step.figure >= 0 else decrease
        low, high = sorted(step[:2])
        is_under = high <= 0 and low < 0
        columns[base][index] = high if is_under else max(low, 0)
        columns[name][index] = low - high if is_under else high - max(low, 0)
        if low < 0 < high:
            columns[below][index] = low
        stands_out = palette.stands_out(typed.name, index) and plot.data.chosen_categories is not None
        colours[index] = usual[name]
        if plot.data.chosen_categories is not None:
            colours[index] = palette.accent(0) if stands_out else usual[total] if step.is_total else palette.grey()
        if typed.values[index] is not None or step.is_total:
            columns[label][index] = abs(step.figure) * (-1 if is_under else 1)
            tags[index] = Tag("inBase", style.text, step.is_total or stands_out, number_format=_signed(typed, step))

    def series(name: str, figures: dict[int, float]) -> Series:
        rounded = {index: round(figure, 9) for index, figure in figures.items()}
        return replace(typed, name=name, values=tuple(map(rounded.get, range(len(steps)))))

    # The bars are outlined like the connectors, which run along their edges and would leave notches.
    traces = [Trace(series(base, columns[base]), "bars", None, is_helper=True)]
    for name in (name for name in (*usual, below) if columns[name]):
        colour = usual.get(name, usual[decrease])
        points = {index: colours[index] for index in columns[name] if colours[index] != colour}
        traces.append(Trace(series(name, columns[name]), "bars", colour, points, outline=palette.strong_grey))
    traces.append(Trace(series(label, columns[label]), "bars", None, tags=tags, is_helper=True))
    # A line needs a gap after each connector, so three of them take turns. No line can lie beside lying bars.
    for turn in range(0 if plot.traits.is_lying else min(3, len(steps) - 1)):
        ends = {index + side: steps[index].end for index in range(turn, len(steps) - 1, 3) for side in (0, 1)}
        traces.append(Trace(series(f"{connector} {turn + 1}", ends), "line", palette.strong_grey, is_helper=True))
    return traces


def _signed(series: Series, step: WaterfallBar) -> str:
    """A number format that gives a label the step's sign, whichever way its unseen bar points."""
    digits = replace(series, minus="-").number_format
    minus = "−" if series.minus == "-" else series.minus
    sign = f'"{minus}"' if step.figure < 0 else '"+"' if step.figure and not step.is_total else ""
    return f"{sign}{digits};{sign}{digits}"
