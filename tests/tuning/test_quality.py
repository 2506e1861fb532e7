"""What a deck is credited with, and what may be called a speed-up."""

from dataclasses import replace

import pytest

from draftdeck.pipeline import render_text
from draftdeck.results.formats import Arm
from draftdeck.results.samples import Counts, Quality, Sample
from draftdeck.tuning import Setting, Summary
from draftdeck.tuning.benching import compare
from draftdeck.tuning.quality import assess, count_words

SOURCE = "Sales rose 18% to $1.9M in the year under review. Staff stayed at 34. July had 14,900 tickets."
FULL = Quality(**dict.fromkeys(Quality.model_fields, 8))


def sample(seconds, document="memo", flaw=None, counts=None, **quality):
    counts = Counts(**counts or {})
    return Sample(document=document, job="", seconds=seconds, flaw=flaw, counts=counts, quality=FULL.but(**quality))


def arms(**samples):
    return {name: Arm(setting=Setting(), description="", samples=each) for name, each in samples.items()}


def test_figures_count_on_slides_in_any_spelling_and_earn_nothing_in_notes():
    deck = f"""# Review
## Sales grew
- Now 1,900,000 dollars, with 77 stores
::: notes
{SOURCE}
:::
## Tickets
::: chart column
| Month | Tickets |
|---|---|
| July | 14900 |
:::
"""
    quality = assess(render_text(deck), SOURCE, all_by_model=True)

    assert (quality.source_figures, quality.figures_kept, quality.figures_only_in_notes) == (4, 2, 2)
    assert quality.figures_invented == 1
    assert (quality.slides, quality.text_slides, quality.words, quality.notes_words) == (3, 1, 14, 18)
    assert quality.copied_words == 0


@pytest.mark.parametrize(
    ("header", "title", "invented"),
    [("生産量（千個）", "132千個に増加", 0), ("Orders (thousands)", "132 thousand", 0), ("Orders", "132 thousand", 1)],
)
def test_a_cell_told_with_the_scale_of_its_header_is_not_invented(header, title, invented):
    assert assess(render_text(f"## {title}\n- Up"), f"| {header} |\n| 132 |").figures_invented == invented


def test_copied_lines_and_slides_that_the_model_did_not_write_show():
    outcome = render_text("## One\n- Sales rose 18% to $1.9M in the year\n## Two\n- Steady staff")

    quality = assess(replace(outcome, model_slides=1, fallback_slides=0, source_slides=1), SOURCE)

    assert (quality.copied_words, quality.model_slides, quality.text_slides) == (8, 1, 2)


@pytest.mark.parametrize(("text", "words"), [("Up 18% - at last", 4), ("不良率は1.1％に下がった。", 6), ("", 0)])
def test_words_are_counted_in_any_script(text, words):
    assert count_words(text) == words


def test_the_speedup_is_over_the_faster_arm_of_the_writer():
    comparison = compare(arms(a=[sample(90)], b=[sample(10)], c=[sample(30)], d=[sample(45)]), ["memo"])

    assert (comparison.speedup, comparison.fastest, comparison.shortfalls) == (3, "c", ())


def test_a_document_whose_baseline_was_cut_off_counts_on_neither_side():
    one_call = [sample(60), sample(500, "long", flaw="cut off")]

    assert compare(arms(a=one_call, c=[sample(30), sample(1, "long")]), ["memo", "long"]).speedup == 2


@pytest.mark.parametrize(
    ("lack", "told"),
    [
        ({"slides": 7}, "7 slides against 8"),
        ({"figures_kept": 7}, "7 source figures kept against 8"),
        ({"model_slides": 5}, "the model wrote only 5 of 8 text slides"),
    ],
)
def test_a_lesser_deck_is_not_like_for_like(lack, told):
    assert compare(arms(a=[sample(90)], c=[sample(30, **lack)]), ["memo"]).shortfalls == (told,)


def test_the_spread_is_between_repeats_and_not_between_documents():
    summary = Summary.of([sample(9), sample(11), sample(90, "long"), sample(110, "long")])

    assert summary.seconds_per_deck == 55
    assert summary.spread == pytest.approx(0.1414, abs=1e-4)
    assert Summary.of([sample(9), sample(90, "long")]).spread is None


def test_rates_divide_sums_and_stay_unknown_where_a_count_is():
    first = {"drafted_tokens": 90, "accepted_tokens": 9, "draft_steps": 30, "engine_seconds": 9.5}
    second = {"drafted_tokens": 10, "accepted_tokens": 10, "engine_seconds": 9.9}

    summary = Summary.of([sample(10, counts=first), sample(10, counts=second)])

    assert (summary.acceptance, summary.tokens_per_step, summary.tokens_per_second) == (0.19, None, None)
    assert summary.own_share == pytest.approx(0.03)
