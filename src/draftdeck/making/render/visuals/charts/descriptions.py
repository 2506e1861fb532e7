"""A chart in words, in the deck's language, for those who cannot see it."""

from draftdeck.making.render.plot import Plot
from draftdeck.making.render.slide_words import slide_words
from draftdeck.making.render.visuals.charts.callouts import in_words
from draftdeck.making.render.visuals.charts.frame import named_with_unit
from draftdeck.messages import translated

_MOST_DESCRIBED = 12


def alt_text(plot: Plot, lang: str) -> str:
    data, words = plot.data, slide_words(lang)
    lines = [f"{translated(plot.traits.label, lang)}{words.full_stop}{data.heading}".strip()]
    for series in data.series:
        pairs = [
            f"{category} {series.shown(value, at)}".strip()
            for at, (category, value) in enumerate(zip(data.categories, series.values, strict=True))
            if value is not None
        ]
        if len(pairs) > _MOST_DESCRIBED:
            pairs[_MOST_DESCRIBED:] = ["…"]
        lines.append(f"{named_with_unit(series)}{words.colon}{words.comma.join(pairs)}")
    return "; ".join([*lines, *(in_words(callout, data, words) for callout in data.callouts)])
