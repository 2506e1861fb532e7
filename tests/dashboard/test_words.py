"""Advice is given in both languages, and axes are labelled in round figures and local time."""

from collections import defaultdict
from dataclasses import replace
from typing import get_args
from zoneinfo import ZoneInfo

import pytest

from draftdeck.measuring.insights import Advice, Comparison, Setup
from draftdeck.measuring.insights.advice import AdviceKind
from draftdeck_dashboard.charts import time_axis, value_axis
from draftdeck_dashboard.findings import command_for, in_words
from draftdeck_dashboard.words import Words, browser_zone, preferred_language
from tests.support.history import NOON


@pytest.mark.parametrize("finding", get_args(AdviceKind.__value__))
def test_every_finding_is_put_into_words(finding):
    is_compared = finding in ("faster", "slower", "tie", "ahead", "behind", "level")
    comparison = Comparison(Setup(method="ngram"), Setup(method="none"), 3, 2, "slower", 1, "decks")
    advice = Advice(finding, defaultdict(lambda: 0.5), comparison if is_compared else None)
    advice = replace(advice, profile="mine") if finding == "other_profile" else advice

    english, japanese = (" ".join(in_words(advice, Words(language))) for language in ("en", "ja"))

    assert english.endswith(":" if command_for(advice) else ".")
    assert japanese.endswith("。")


@pytest.mark.parametrize(
    ("cookies", "accepted", "expected"),
    [({}, "fr, ja-JP;q=0.8, en;q=0.5", "ja"), ({}, "", "en"), ({"draftdeck-language": "en"}, "ja", "en")],
)
def test_the_language_last_chosen_goes_before_the_browsers(cookies, accepted, expected):
    assert preferred_language(cookies, accepted) == expected


@pytest.mark.parametrize("zone", ["", "Nowhere/City", "../x", "Asia"])
def test_an_unknown_time_zone_gives_the_servers(zone):
    assert browser_zone({"draftdeck-zone": zone}) is None


@pytest.mark.parametrize(("highest", "top"), [(0, "1"), (0.74, "0.8"), (45, "60"), (100, "100"), (3100, "4,000")])
def test_a_value_axis_ends_at_a_round_figure(highest, top):
    assert value_axis(highest).ticks[-1][1] == top


@pytest.mark.parametrize(
    ("seconds", "labels"), [(0, ["20:59", "21:00", "21:01"]), (200_000, ["04/02", "04/03", "04/04"])]
)
def test_a_time_axis_has_round_local_times(seconds, labels):
    axis = time_axis(NOON, NOON + seconds, Words("en", ZoneInfo("Asia/Tokyo")))

    assert [label for _, label in axis.ticks] == labels
