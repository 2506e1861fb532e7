"""A figure is marked with the way in which it moved, and never with the opposite."""

import pytest

from draftdeck.making.render.changes import direction_of

RISES = ["+12%", "＋１４％", "+3 pts YoY", "+$2.1M vs plan", "Up 14% on FY2025", "12% higher"]
FALLS = ["−3.1pt", "-3% YoY", "Down from 6.3 h", "30% lower", "$68M (-2%)"]
NEITHER = [
    *("-$35M", "-4", "was -$12M", "plan is +5%", "105% vs plan", "±0", "+0.0%", "10-20%", "2027-04-01", "▲4.2% YoY"),
    *("up to 5 days", "sales +3%, profit -2%", "↑ 12%", "+81 3 1234 5678", "COVID-19", "vs -3% last year"),
    "vs plan: 10 - 20",
]


@pytest.mark.parametrize(
    ("text", "mark"),
    [*((text, "↑") for text in RISES), *((text, "↓") for text in FALLS), *((text, None) for text in NEITHER)],
)
def test_a_text_that_states_one_change_has_its_direction(text, mark):
    assert direction_of(text) == mark


def test_a_negative_figure_is_a_fall_only_where_it_is_named_as_a_change():
    assert [direction_of("-35", about=name) for name in ("Change", "Profit", "Variable costs")] == ["↓", None, None]
