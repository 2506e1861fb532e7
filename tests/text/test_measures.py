"""Guesses at a text's tokens, against the counts of Granite 3.3's vocabulary and SmolLM2's."""

import pytest

from draftdeck.text.measures import estimate_tokens, most_tokens
from tests.support.places import EXAMPLES


@pytest.mark.parametrize(
    ("name", "multilingual", "english"), [("support-review-en.md", 563, 558), ("factory-report-ja.md", 776, 1198)]
)
def test_a_guess_is_a_little_high(name, multilingual, english):
    text = (EXAMPLES / name).read_text(encoding="utf-8")

    assert multilingual <= estimate_tokens(text) <= 1.15 * multilingual
    assert english <= most_tokens(text) <= 1.15 * english


def test_each_digit_is_a_token():
    assert estimate_tokens("56431000" * 10) >= 80
