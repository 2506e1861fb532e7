"""Figures are spelled as people speak, and whatever is spelled reads back as the same figure."""

import random
from decimal import Decimal

import pytest

from draftdeck.text import find_quantities, read_heading, read_quantity
from draftdeck.text.spelling import POINTS, Figure, HouseStyle, is_rounding_of, misses_by_rounding, spelled


def figures(unit, *values, **more):
    return [Figure(Decimal(str(value)), unit, **more) for value in values]


@pytest.mark.parametrize(
    ("lang", "unit", "values", "texts", "heading", "cells"),
    [
        ("en", "$", [128192, 96410], "$128K|$96K", "$K", "128|96"),
        ("en", "$", [148_320_000, -7_020_000], "$148.3M|−$7.0M", "$M", "148.3|−7.0"),
        ("en", "$", [1_240_400_000, 85_200_000], "$1,240M|$85M", "$M", "1,240|85"),
        ("en", "$", [148_320_000, 12.5], "$148.3M|$12.50", "$M", "148.3|0.0"),
        ("en", "$", [999_960], "$1.0M", "$M", "1.0"),
        ("en", "tickets", [14_912, 15_800], "14,912 tickets|15,800 tickets", "tickets", "14,912|15,800"),
        ("en", "hours", [6.333, 4.1], "6.3 hours|4.1 hours", "hours", "6.3|4.1"),
        ("en", "%", [76.4, 23.6], "76.4%|23.6%", "", "76.4%|23.6%"),
        ("en", "%", [94.12, 91.8], "94.1%|91.8%", "", "94.1%|91.8%"),
        ("en", "%", [99.96], "99.96%", "", "99.96%"),
        ("ja", "¥", [831_243_117, -23_400_000], "8億3,100万円|▲2,300万円", "億円", "8.31|▲0.23"),
        ("ja", "¥", [831_243_117, 4_210_000], "8億3,120万円|420万円", "百万円", "831.2|4.2"),
        ("ja", "¥", [1_234_000_000, 980_000_000], "12.3億円|9.8億円", "億円", "12.3|9.8"),
        ("ja", "¥", [83_124_000, 12_800_000], "8,312万円|1,280万円", "万円", "8,312|1,280"),
        ("ja", "¥", [12_800], "12,800円", "円", "12,800"),
        ("ja", "人", [123_456], "12.3万人", "万人", "12.3"),
        ("ja", POINTS, [-1.24], "▲1.2ポイント", "ポイント", "▲1.2"),
    ],
)
def test_a_slide_has_one_scale_and_one_precision(lang, unit, values, texts, heading, cells):
    given = figures(unit, *values)
    style = HouseStyle(lang, given)
    assert "|".join(map(style.text, given)) == texts
    assert (style.unit_of(unit), "|".join(map(style.cell, given))) == (heading, cells)


def test_a_rounded_figure_is_not_padded_with_zeros():
    given = [Figure.of(read_quantity(text)) for text in ("$1.9M", "$240,000", "$2B")]
    style = HouseStyle("en", given)
    assert [style.text(figure) for figure in given] == ["$1.9M", "$240K", "$2B"]
    close = HouseStyle("en", given[:2])
    assert [close.cell(figure) for figure in given[:2]] == ["1.9", "0.24"]


def test_a_price_keeps_every_digit():
    assert spelled(Figure(Decimal(128_192), "$", is_exact=True), "en") == "$128,192"
    assert spelled(Figure(Decimal(12_845_000), "¥", is_exact=True), "ja") == "1,284.5万円"


def test_a_gap_has_its_sign():
    assert spelled(Figure(Decimal("-2.7"), "%"), "ja", signed=True) == "▲2.7%"
    assert spelled(Figure(Decimal("4.1"), "%"), "en", signed=True) == "+4.1%"


def test_rounding_explains_only_a_small_miss():
    parts = [read_quantity(text) for text in ("3.3", "3.3", "3.3")]
    missed = [misses_by_rounding(read_quantity(total), parts) for total in ("9.9", "10.0", "10.5")]
    assert missed == [False, True, False]


def test_zeros_in_myriads_allow_no_coarse_rounding():
    assert is_rounding_of(read_quantity("8億3,100万円"), Decimal(831_243_117))
    assert not is_rounding_of(read_quantity("8億3,100万円"), Decimal(832_000_000))
    assert not is_rounding_of(read_quantity("100万円"), Decimal(1_400_000))


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_whatever_is_spelled_reads_back_as_the_same_figure(lang):
    chance = random.Random(23)
    for _ in range(1500):
        unit = chance.choice(["¥", "$", "€", "CHF", "%", "kg", "hours", "tonnes", "kWh", ""])
        top = chance.randint(-1, 3 if unit == "%" else 14)
        given = []
        for _ in range(chance.randint(1, 4)):
            last = top - chance.randint(1, 7)
            value = Decimal(chance.randint(-(10**2), 10 ** chance.randint(1, top - last))).scaleb(max(last, -4))
            given.append(Figure(value, unit, chance.choice([None, Decimal(1).scaleb(last)]), chance.random() < 0.1))
        style = HouseStyle(lang, given)
        heading = read_heading(style.heading("x", unit))
        for figure in given:
            text = style.text(figure)
            (in_prose,) = find_quantities(f"is {text} now" if lang == "en" else f"売上は{text}です", ".")
            for said in (read_quantity(text, "."), in_prose):
                assert said.unit == unit, text
                assert is_rounding_of(said, figure.value), (text, figure)
                assert abs(said.exact - figure.value) <= abs(figure.value) / 3, (text, figure)
                assert not figure.is_exact or said.exact == figure.value, (text, figure)
            cell = heading.on_its_scale(read_quantity(style.cell(figure), "."))
            assert cell.unit == unit, (style.cell(figure), heading)
            assert is_rounding_of(cell, figure.value), (style.cell(figure), heading, figure)
