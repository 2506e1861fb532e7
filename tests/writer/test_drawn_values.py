"""Whatever scales a source mixes, the saved chart has each figure at its size, in the unit that it shows."""

import io
import random

import pytest
from pptx import Presentation

from draftdeck.pipeline import Brief, Upload, make_deck
from draftdeck.text import read_heading, read_quantity
from tests.support.planned import planned_model

AMOUNTS = {
    "en": ["£56,160", "£46k", "£1.2 million", "£950", "£3M", "£412,500", "£0.5m", "£18K", "£2.45bn", "£12.50"],
    "ja": [
        "56,160円",
        "5万円",
        "1.2億円",
        "950円",
        "3億円",
        "412,500円",
        "6,500万円",
        "8千円",
        "393,398百万円",
        "1億2,300万円",
    ],
}
NAMES = {"en": ["Rent", "Fuel", "Wages"], "ja": ["家賃", "燃料", "人件"]}
SENTENCE = {"en": "{} came to {}.", "ja": "{}は{}だった。"}
MEASURE = {"en": "Cost", "ja": "費用"}
TITLE = {"en": "Costs vary", "ja": "費用に差がある"}


def drawn(pptx):
    """The unit stands in the chart's series, or in the format of its labels."""
    [chart] = [shape.chart for shape in Presentation(io.BytesIO(pptx)).slides[1].shapes if shape.has_chart]
    [series] = chart.plots[0].series
    formats = chart._chartSpace.xpath(".//c:dLbls/c:numFmt/@formatCode")
    suffix = read_quantity("1" + formats[0].split(";")[0].split("0")[-1].replace('"', "")) if formats else None
    scale = suffix.scale if suffix and suffix.scale != 1 else read_heading(series.name).scale
    return {name: value * scale for name, value in zip(chart.plots[0].categories, series.values, strict=True)}


@pytest.mark.parametrize("kind", ["report", "proposal"])
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_figures_from_sentences_are_drawn_at_their_size(lang, kind):
    chance = random.Random(lang + kind)
    for _ in range(8):
        rows = list(zip(NAMES[lang], chance.sample(AMOUNTS[lang], 3), strict=True))
        source = Upload("a.md", " ".join(SENTENCE[lang].format(*row) for row in rows).encode())
        storyline = {"title": "", "slides": [{"title": TITLE[lang], "visual": "column", "evidence": "P1"}]}
        model = planned_model(storyline, {2: {"header": ["", MEASURE[lang]], "rows": rows}})
        outcome = make_deck(Brief([source], slides=2, kind=kind, language=lang), model)
        true = {name: read_quantity(amount).value for name, amount in rows}

        assert drawn(outcome.pptx) == pytest.approx(true, abs=0.006 * max(true.values())), rows
