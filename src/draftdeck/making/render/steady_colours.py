"""One thing keeps one colour through a deck: a branch that is blue in one chart is not green in the next."""

from draftdeck.deck import Block, Chart, Deck, plain
from draftdeck.deck.chart_traits import Drawing
from draftdeck.making.render.visuals.charts.data import ChartInDeck

_ACCENTS = 6
# With fewer, series are mostly measures such as sales and budget, which are good news here and bad there.
_FEWEST_THINGS = 3


def with_steady_colours(deck: Deck) -> Deck:
    """A series that one chart warns of is in the warning colour wherever it is highlighted among its like."""
    charts = [block for slide in deck.slides for block in slide.blocks if isinstance(block, Chart)]
    warned = {name for chart in charts for name in chart.warn if _is_one_of_several(name, chart)}
    orders: list[list[str]] = []

    def steady(block: Block) -> Block:
        if not isinstance(block, Chart) or len(names := _coloured_names(block)) < 2:
            return block
        if also := [name for name in block.highlight if name in warned and _is_one_of_several(name, block)]:
            return block.model_copy(update={"warn": [*block.warn, *also]})
        if block.highlight or block.warn:
            return block
        order = next((one for one in orders if len({*one, *names}) <= min(_ACCENTS, len(one) + len(names) - 2)), None)
        if order is None:
            orders.append(names)
            return block
        order += [name for name in names if name not in order]
        return ChartInDeck(**dict(block), colour_order=tuple(order))

    slides = [slide.model_copy(update={"blocks": list(map(steady, slide.blocks))}) for slide in deck.slides]
    return deck.model_copy(update={"slides": slides})


def _coloured_names(chart: Chart) -> list[str]:
    names = [row[0] for row in chart.rows if row] if chart.traits.drawing is Drawing.SLICES else chart.header[1:]
    return list(map(plain, names))


def _is_one_of_several(name: str, chart: Chart) -> bool:
    return len(names := _coloured_names(chart)) >= _FEWEST_THINGS and name in names
