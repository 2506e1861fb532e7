"""What a chart's annotations mean: the series and categories that each is about, and the figure that it shows."""

import re
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.deck import Annotation, Chart
from draftdeck.deck.chart_traits import ChartTraits, Drawing
from draftdeck.deck.highlights import name_key, spellings
from draftdeck.making.render.plot import Callout, Data, Series
from draftdeck.making.render.slide_words import SlideWords
from draftdeck.making.render.visuals.charts.palette import is_yardstick, measured_series
from draftdeck.making.render.visuals.charts.waterfall import steps_of
from draftdeck.messages import Notice
from draftdeck.text import Quantity, clean, is_wide, read_heading, read_quantity, unit_key

_LONGEST_LABEL = 60
_MOST_CALLOUTS = 6
_MOST_DECIMALS = 6
_FARTHEST_TARGET = 100
_CURRENCY_FIRST = re.compile(r"([A-Z]{0,2}[$¥€£₩₹]) ?(.*)")


def with_callouts(data: Data, chart: Chart, words: SlideWords) -> Data:
    data = _with_typed_target(data, chart.traits)
    callouts, warnings = list(data.callouts), list(data.warnings)
    for annotation in chart.annotations:
        label = " ".join(clean(annotation.label).split())
        callout = _callout(annotation, label[:_LONGEST_LABEL], data, chart.traits, words)
        if callout and len(callouts) < _MOST_CALLOUTS:
            callouts.append(callout)
        else:
            name = label or " -> ".join(filter(None, (annotation.at, annotation.to)))
            warnings.append(Notice('"{name}" does not suit the chart\'s figures, so it is not marked.', name=name[:40]))
    return replace(data, callouts=tuple(callouts), warnings=tuple(warnings))


def can_draw(callout: Callout, traits: ChartTraits, data: Data) -> bool:
    """Only in the forms that PowerPoint and LibreOffice draw alike. The rest is said in the footnote."""
    if traits.drawing in (Drawing.SLICES, Drawing.DOTS):
        return False
    if not traits.is_lying:
        return traits.drawing is not Drawing.BARS_AND_LINE or callout.kind in ("target", "event")
    first = next(other for other in data.callouts if other.kind == callout.kind)
    return callout is first and callout.kind in ("target", "sum") and traits.is_clustered and len(data.series) == 1


def in_words(callout: Callout, data: Data, words: SlideWords) -> str:
    """For a footnote, and for those who cannot see the chart."""
    if callout.kind == "target":
        return callout.text
    where = dict.fromkeys((data.categories[callout.start], data.categories[callout.end]))
    return f"{(words.date_range if callout.kind == 'sum' else ' → ').join(where)}: {callout.text}"


def _with_typed_target(data: Data, traits: ChartTraits) -> Data:
    """A target that repeats one figure down its column is a line, and not a series with a label at every point."""
    may_have_line = traits.drawing is Drawing.LINES or traits.is_clustered
    for series in data.series if may_have_line and len(data.categories) > 2 else ():
        others = tuple(other for other in data.series if other is not series)
        alike = [other for other in others if unit_key(other.unit) == unit_key(series.unit)]
        is_constant = len(set(series.values)) == 1 and series.present
        if is_constant and alike and is_yardstick(series.name) and series.name not in (data.chosen_series or ()):
            figure = _alone(series, series.present[0])
            target = Callout("target", read_heading(series.name).name, (alike[0].name,), figure=figure, typed=series)
            return replace(data, series=others, callouts=(target,))
    return data


def _callout(annotation: Annotation, label: str, data: Data, traits: ChartTraits, words: SlideWords) -> Callout | None:
    if annotation.kind == "target":
        return _target(annotation.at, label or words.target, data, traits)
    start, end = (_index(name, data.categories) for name in (annotation.at, annotation.to))
    if annotation.kind == "event":
        about = (data.series[0].name,)
        return None if start is None else Callout("event", label or data.categories[start], about, start, start)
    if start is None or end is None:
        names = [series.name for series in data.series]
        base, other = _index(annotation.at, names), _index(annotation.to, names)
        if annotation.kind == "sum" or base is None or other is None:
            return None
        return _gap(data.series[base], data.series[other], label, data, words)
    return _bracket(annotation.kind == "sum", start, end, label, data, traits, words)


def _index(name: str, labels: Sequence[str]) -> int | None:
    return next((index for index, label in enumerate(labels) if name_key(name) in spellings(label)), None)


def _target(typed: str, label: str, data: Data, traits: ChartTraits) -> Callout | None:
    """It goes to the first series in its unit. One that would flatten the figures is taken for a slip of scale."""
    quantity = read_quantity(typed)
    for series in data.series[traits.drawing is Drawing.DOTS :]:
        largest = max(map(abs, series.present), default=0)
        for own in _on_the_scale_of(series, quantity) if quantity else ():
            if abs(own.number) <= _FARTHEST_TARGET * (largest or 1):
                figure = replace(_alone(series, own.number), decimals=min(own.decimals, _MOST_DECIMALS))
                return Callout("target", label, (series.name,), figure=figure)
    return None


def _on_the_scale_of(series: Series, target: Quantity) -> list[Quantity]:
    """What it may mean there, the likeliest first. Over a column of $M, `$900,000` is in full and `$12` is not."""
    heading = read_heading(f"({series.unit})")
    if unit_key(target.prefix + target.suffix) in ("", unit_key(series.unit)):
        return [target]
    if not series.unit:
        return [target.rescaled(1, ""), target]
    if not target.suffix:
        return [] if target.unit != heading.unit else [target, target.rescaled(heading.scale, "")]
    own = heading.on_its_scale(target)
    return [] if own.suffix else [own]


def _gap(base: Series, other: Series, label: str, data: Data, words: SlideWords) -> Callout | None:
    """Between two series, at the highlighted category or else the last that has both."""
    pairs = zip(base.values, other.values, strict=True)
    gaps = {at: to - start for at, (start, to) in enumerate(pairs) if start is not None and to is not None}
    if not gaps or base is other or unit_key(base.unit) != unit_key(other.unit):
        return None
    at = max(gaps, key=lambda at: (data.categories[at] in (data.chosen_categories or ()), at))
    label = label or words.gap_to.format(read_heading(base.name).name[:_LONGEST_LABEL])
    return Callout(
        "gap", label, (base.name, other.name), at, at, _change(base, gaps[at], _decimals([base, other], [at]), words)
    )


def _bracket(
    is_sum: bool, start: int, end: int, label: str, data: Data, traits: ChartTraits, words: SlideWords
) -> Callout | None:
    subject = _subject(data, traits)
    rows = range(min(start, end), max(start, end) + 1) if is_sum else (start, end)
    # A stack that lacks one of its parts still has a height.
    if start == end or any(all(series.values[row] is None for series in subject) for row in rows):
        return None
    # A waterfall's changes add up and its totals differ, but neither mixes with the other.
    if traits.drawing is Drawing.WATERFALL and (
        len(data.categories) < 3 or any(steps_of(subject[0])[row].is_total == is_sum for row in rows)
    ):
        return None
    figures = [sum(series.values[row] or 0 for series in subject) for row in rows]
    about = tuple(series.name for series in subject)
    name = read_heading(about[0]).name[:_LONGEST_LABEL] if len(subject) < len(data.series) else ""
    if not is_sum:
        change = _change(subject[0], figures[1] - figures[0], _decimals(subject, rows), words)
        return Callout("difference", label or name, about, start, end, change)
    figure = replace(_alone(subject[0], sum(figures)), decimals=_decimals(subject, rows))
    if traits.drawing is Drawing.WATERFALL:
        figure = _change(subject[0], sum(figures), figure.decimals, words)
    return Callout("sum", label or f"{name} {words.total}".strip(), about, rows[0], rows[-1], figure)


def _subject(data: Data, traits: ChartTraits) -> Sequence[Series]:
    """What a bracket measures: the highlighted series, a whole stack, or the actual figures beside their yardstick."""
    chosen = [series for series in data.series if series.name in (data.chosen_series or ())]
    if len(chosen) == 1:
        return chosen
    if traits.is_stacked and len({unit_key(series.unit) for series in data.series}) == 1:
        return data.series
    measured = measured_series([series.name for series in data.series])
    return [next((series for series in data.series if series.name in measured), data.series[0])]


def _decimals(series: Sequence[Series], rows: Sequence[int]) -> int:
    return max(one.fewer_decimals.get(row, one.decimals) for one in series for row in rows)


def _change(series: Series, value: float, decimals: int, words: SlideWords) -> Series:
    figure = replace(_alone(series, value), plus="+", decimals=decimals)
    figure = replace(figure, minus="−") if figure.minus == "-" else figure
    return replace(figure, suffix=words.points) if figure.unit == "%" else figure


def _alone(series: Series, value: float) -> Series:
    """One figure that stands apart from the chart's title, and so carries its whole unit."""
    prefix, suffix = money.groups() if (money := _CURRENCY_FIRST.fullmatch(series.unit)) else ("", series.unit)
    is_word = len(suffix) > (2 if prefix else 1) and not is_wide(suffix[0])
    suffix = "" if '"' in suffix else f" {suffix}" if is_word else suffix
    return Series("", (round(value, 9),), series.unit, True, prefix, suffix, series.decimals, series.minus)
