"""Which kinds may show a chart's figures, where the one asked for cannot or would be unreadable."""

from dataclasses import replace
from typing import NamedTuple, assert_never

from draftdeck.deck.chart_traits import CHART_TRAITS, ChartTraits, Drawing
from draftdeck.making.render.plot import Data
from draftdeck.making.render.visuals.charts.callouts import can_draw
from draftdeck.making.render.visuals.charts.data import by_unit
from draftdeck.making.render.visuals.charts.shares import why_not_shares
from draftdeck.making.render.visuals.charts.waterfall import mismatch
from draftdeck.messages import Notice


class Candidate(NamedTuple):
    """A way to draw the chart, and what the user is told if it is taken."""

    traits: ChartTraits
    warning: str = ""


def candidates(asked: ChartTraits, data: Data) -> list[Candidate]:
    """The kind asked for if it can show these figures, then those that may stand in."""
    match asked.drawing:
        case Drawing.BARS if not all(can_draw(callout, asked, data) for callout in data.callouts):
            return [Candidate(CHART_TRAITS["stacked-column" if asked.is_stacked else "column"]), Candidate(asked)]
        case Drawing.BARS | Drawing.LINES:
            return _or_lying(asked)
        case Drawing.AREAS:
            warning = Notice("An area chart cannot highlight a category.") if data.chosen_categories else ""
            return _or_lying(asked, warning)
        case Drawing.SLICES:
            return _for_slices(asked, data)
        case Drawing.DOTS:
            if len(data.series) > 1:
                return [Candidate(asked)]
            return _plain_bars(Notice("A scatter chart needs two columns of figures, so this one has another form."))
        case Drawing.WATERFALL:
            if len(data.categories) > 2 and data.series[0].values[0] is not None:
                return [Candidate(form, mismatch(data.series[0])) for form in (asked, replace(asked, is_lying=True))]
            return _plain_bars(
                Notice("A waterfall needs a first total, changes and a last total, so this chart has another form.")
            )
        case Drawing.BARS_AND_LINE:
            if len(by_unit(replace(data, series=data.series[:-1]))) == 1:
                return _or_lying(asked)
            return _plain_bars(
                Notice(
                    "A combo chart needs columns in one unit and a last series for its line, so this one has no line."
                )
            )
        case _:
            assert_never(asked.drawing)


def _or_lying(asked: ChartTraits, warning: str = "") -> list[Candidate]:
    if asked.is_lying:
        return [Candidate(asked, warning)]
    change = Notice("The {kind} chart is drawn as bars, so that its labels can be read.", kind=Notice(asked.kind))
    return [Candidate(asked, warning), Candidate(CHART_TRAITS["stacked-bar" if asked.is_stacked else "bar"], change)]


def _for_slices(asked: ChartTraits, data: Data) -> list[Candidate]:
    if reason := why_not_shares(asked.kind, data):
        return [Candidate(CHART_TRAITS["bar"], reason)]
    found = [Candidate(asked)]
    if asked.has_hole:
        filled = Notice("The doughnut is drawn as a pie, because its figures do not fit on the ring.")
        found.append(Candidate(CHART_TRAITS["pie"], filled))
    change = Notice(
        "The {kind} is drawn as bars, because its labels would run into each other.", kind=Notice(asked.kind)
    )
    return [*found, Candidate(CHART_TRAITS["bar"], change)]


def _plain_bars(warning: str) -> list[Candidate]:
    return [Candidate(CHART_TRAITS[kind], warning) for kind in ("column", "bar")]
