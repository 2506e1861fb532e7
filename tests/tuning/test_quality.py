"""What a deck is credited with, and what may be called a speed-up."""

from dataclasses import replace

import pytest

from draftdeck.measuring.results.formats import Arm
from draftdeck.measuring.results.samples import Counts, Quality, Sample, Summary
from draftdeck.measuring.tuning import Setting
from draftdeck.measuring.tuning.arms import compare, is_better_arm
from draftdeck.measuring.tuning.quality import assess, count_words
from draftdeck.measuring.tuning.workload import load_workload
from draftdeck.pipeline import Brief, Upload, make_deck, read_sources, render_text
from tests.support.planned import MEMO, planned_model
from tests.support.scripted import scripted_model

SOURCE = "Sales rose 18% to $1.9M in the year under review. Staff stayed at 34. July had 14,900 tickets."
FULL = Quality(**dict.fromkeys(Quality.model_fields, 8) | {"figures_computed": 0})


def read(source):
    upload = source if isinstance(source, Upload) else Upload("source.md", source.encode())
    return read_sources(Brief([upload]))[0]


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
    quality = assess(render_text(deck), read(SOURCE), all_by_model=True)

    assert (quality.source_figures, quality.figures_kept, quality.figures_only_in_notes) == (4, 2, 2)
    assert quality.figures_invented == 1
    assert (quality.slides, quality.text_slides, quality.words, quality.notes_words) == (3, 1, 14, 18)
    assert quality.copied_words == 0


@pytest.mark.parametrize(
    ("header", "title", "invented"),
    [("生産量（千個）", "132千個に増加", 0), ("Orders (thousands)", "132 thousand", 0), ("Orders", "132 thousand", 1)],
)
def test_a_cell_told_with_the_scale_of_its_header_is_not_invented(header, title, invented):
    assert (
        assess(render_text(f"## {title}\n- Up"), read(f"| Month | {header} |\n|-|-|\n| May | 132 |")).figures_invented
        == invented
    )


def test_a_source_line_holds_no_figures_or_words():
    slide = "## Sales rose 18%\n- Steady staff\n"
    cited = f"{slide}::: source\nReport 2031, p. 34\n:::\n::: notes\nSource: Report, p. 34\n[P34] Steady\n:::\n"

    quality = assess(render_text(cited), read(SOURCE))

    assert quality.but(notes_words=0) == assess(render_text(slide), read(SOURCE))


def test_leads_takeaways_and_diagrams_count():
    deck = "## Sales\n::: lead\nUp 18%\n:::\n::: flow\n- 34 staff -> 77 staff\n:::\n::: takeaway\nNow $1.9M\n:::\n"

    quality = assess(render_text(deck), read(SOURCE))

    assert (quality.figures_kept, quality.figures_invented) == (3, 1)


def test_the_planned_writers_formulas_are_worked_out_again_and_not_believed():
    outcome = make_deck(Brief([MEMO]), planned_model())
    assert "$25M" in outcome.markdown

    quality = assess(outcome, read(MEMO))
    wrong = assess(render_text(outcome.markdown.replace("$25M", "$47M")), read(MEMO))

    assert (quality.figures_computed, quality.figures_invented, wrong.figures_invented) == (2, 0, 1)


def test_totals_and_queries_of_records_are_computed_and_any_row_is_kept():
    sheet = load_workload(writer="planned").sources[1].upload
    rows = read(sheet).parts[0].rows
    western = sum(int(row[4]) for row in rows if row[1:3] == ("West", "Conveyors"))
    last_month = sum(int(row[4]) for row in rows if row[0] == "2026-06")
    query = {"table": "T1", "filters": ["Region = West"], "groups": ["Product"], "measure": "Revenue", "way": "sum"}
    slide = {"title": "Conveyors lead in the West", "evidence": "T1a Q1", "visual": "points"}
    points = [f"Conveyors earned ${western:,}", f"Revenue in June 2026 was ${last_month:,}"]
    model = planned_model({"title": "Sales", "queries": [query], "slides": [slide]}, {2: {"text": points}})

    outcome = make_deck(Brief([sheet], slides=2), model)
    quality = assess(outcome, read(sheet))
    copied = assess(render_text(f"## Sales\n- One row had ${int(rows[200][4]):,}"), read(sheet))

    assert (quality.figures_kept, quality.figures_computed, quality.figures_invented) == (0, 2, 0)
    assert assess(replace(outcome, queries=()), read(sheet)).figures_computed == 2
    assert assess(render_text(f"## Sales\n- Conveyors earned ${western + 7777:,}"), read(sheet)).figures_invented == 1
    assert (copied.figures_kept, copied.figures_invented) == (1, 0)


@pytest.mark.parametrize("writer", ["quick", "planned"])
@pytest.mark.slow
def test_a_deck_in_the_built_in_documents_own_words_invents_nothing(writer):
    for source in load_workload(writer=writer, quick=writer == "planned").sources:
        quality = assess(make_deck(Brief([source.upload], slides=12), scripted_model()), read(source.upload))

        assert (source.name, quality.figures_invented) == (source.name, 0)
        assert quality.true_figures > 15


def test_copied_lines_and_slides_that_the_model_did_not_write_show():
    outcome = render_text("## One\n- Sales rose 18% to $1.9M in the year\n## Two\n- Steady staff")

    quality = assess(replace(outcome, model_slides=1, fallback_slides=0, source_slides=1), read(SOURCE))

    assert (quality.copied_words, quality.model_slides, quality.text_slides) == (8, 1, 2)


@pytest.mark.parametrize(("text", "words"), [("Up 18% - at last", 4), ("不良率は1.1％に下がった。", 6), ("", 0)])
def test_words_are_counted_in_any_script(text, words):
    assert count_words(text) == words


def test_the_speedup_is_over_the_faster_arm_of_the_writer():
    comparison = compare(arms(a=[sample(90)], b=[sample(10)], c=[sample(30)], d=[sample(45)]), ["memo"])

    assert (comparison.speedup, comparison.fastest, comparison.shortfalls) == (3, "c", ())


@pytest.mark.parametrize(
    ("other", "is_better"),
    [
        ([sample(50), sample(50, "long")], True),
        ([sample(70), sample(70, "long")], False),
        ([sample(1), sample(1, "long", flaw="cut off")], False),
    ],
)
def test_the_one_calls_better_flags_make_all_the_decks_and_are_faster(other, is_better):
    both = arms(usual=[sample(60), sample(60, "long")], other=other)

    assert is_better_arm(both["other"], both["usual"]) is is_better


def test_a_document_whose_baseline_was_cut_off_counts_on_neither_side():
    one_call = [sample(60), sample(500, "long", flaw="cut off")]

    assert compare(arms(a=one_call, c=[sample(30), sample(1, "long")]), ["memo", "long"]).speedup == 2


@pytest.mark.parametrize(
    ("lack", "told"),
    [
        ({"slides": 7}, "7 slides against 8"),
        ({"figures_kept": 7}, "7 figures kept or computed against 8"),
        ({"model_slides": 5}, "the model wrote only 5 of 8 text slides"),
    ],
)
def test_a_lesser_deck_is_not_like_for_like(lack, told):
    assert compare(arms(a=[sample(90)], c=[sample(30, **lack)]), ["memo"]).shortfalls == (told,)


def test_computed_figures_stand_in_for_copied_ones():
    summed = sample(30, figures_kept=1, figures_computed=7)

    assert compare(arms(a=[sample(90)], c=[summed]), ["memo"]).shortfalls == ()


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
