"""One table says what each kind of chart is, and no kind can be named without a drawing of its own."""

from typing import get_args

import pytest

from draftdeck.deck import ChartKind
from draftdeck.deck.chart_traits import CHART_TRAITS, hints_by_kind, kinds_by_purpose
from draftdeck.deck.kinds import chart_kind
from tests.support.visuals import rendered

KINDS = get_args(ChartKind)


def test_every_kind_has_its_traits():
    assert sorted(CHART_TRAITS) == sorted(KINDS)


def test_no_two_kinds_are_drawn_alike():
    table = "| N | A | B |\n|--|\n| x | 30 | 40 |\n| y | 20 | 50 |\n| z | 50 | 60 |"
    slides, _ = rendered("".join(f"## T\n::: chart {kind}\n{table}\n:::\n" for kind in KINDS))
    looks = set()
    for slide in slides:
        chart = next(shape.chart for shape in slide.shapes if getattr(shape, "has_chart", False))
        looks.add((chart.chart_type, len(chart.plots), len(chart.plots[0].series)))
    assert len(looks) == len(KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_each_name_of_a_kind_means_that_kind(kind):
    assert {chart_kind(name) for name in (kind, *CHART_TRAITS[kind].other_names)} == {kind}


def test_a_prompt_names_like_kinds_together():
    assert kinds_by_purpose().startswith("column or bar (comparison), line or area (trend), stacked-column, ")
    assert " pie or doughnut: Use one series of at most six parts. " in hints_by_kind()
