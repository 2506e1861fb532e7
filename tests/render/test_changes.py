"""A figure is marked with the way in which it moved, and never with the opposite."""

import pytest

from draftdeck.making.render.changes import direction_of

RISES = ["+12%", "＋１４％", "前期比2.8%増", "前年比＋3ポイント", "+$2.1M vs plan", "Up 14% on FY2025", "12% higher"]
FALLS = ["−3.1pt", "前年同期比▲4.2%", "計画比△35億円", "-3% YoY", "Down from 6.3 h", "工数を30%削減", "68億円(△2%)"]
NEITHER = [
    *("△35億円", "-4", "前年は△12億円", "計画は+5%", "前年比105%", "±0", "+0.0%", "10-20%", "2027-04-01"),
    *("up to 5 days", "3pt改善", "△3%増", "売上+3%、利益△2%", "↑ 12%", "+81 3 1234 5678", "2号機を増設", "COVID-19"),
    *("2027年に拡大", "売上2%増で利益は3%減", "3%の増減", "vs -3% last year", "vs plan: 10 - 20"),
]


@pytest.mark.parametrize(
    ("text", "mark"),
    [*((text, "↑") for text in RISES), *((text, "↓") for text in FALLS), *((text, None) for text in NEITHER)],
)
def test_a_text_that_states_one_change_has_its_direction(text, mark):
    assert direction_of(text, triangle_is_minus=True) == mark


def test_a_negative_figure_is_a_fall_only_where_it_is_named_as_a_change():
    assert [direction_of("△35", about=name) for name in ("増減額", "営業利益", "変動費")] == ["↓", None, None]
