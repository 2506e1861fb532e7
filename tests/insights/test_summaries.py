"""Sums by setting and over time."""

from statistics import stdev

import pytest

from draftdeck.insights import Scope, by_setting, job_detail, overview, summaries, totals
from draftdeck.jobs import CallEnded, CallStarted, Reported, Status
from draftdeck.protocol import new_job_id
from tests.support.history import NOON


def test_rates_divide_sums_and_runs_of_one_setting_count_together(store, history):
    history.run().job(speed=10, tokens=100, steps=10, accepted=(10, 10, 10))
    history.run("none").job().run().job(speed=30, tokens=900, steps=90, accepted=(30, 20, 10))

    drafting, plain = by_setting(store, Scope())

    assert (drafting.setting.method, drafting.totals.jobs, plain.totals.jobs) == ("dspark", 2, 1)
    assert drafting.totals.stream_tokens_per_second == pytest.approx(1000 / 40)
    assert drafting.totals.acceptance == pytest.approx(90 / 300)
    assert drafting.totals.tokens_per_step == pytest.approx(1.9)
    assert drafting.totals.seconds_per_deck == pytest.approx(20)
    assert drafting.totals.deck_deviation == pytest.approx(stdev([10, 30]))
    assert (plain.totals.acceptance, plain.totals.tokens_per_step, plain.totals.deck_deviation) == (None, None, None)


def test_a_job_that_told_half_of_a_rate_stays_out_of_it(store, history):
    history.run().job(steps=100, accepted=(50, 30, 20)).job(drafted_tokens=900, accepted_tokens=800)

    [summary] = by_setting(store, Scope())

    assert summary.totals.tokens_per_step == pytest.approx(2)
    assert summary.totals.acceptance == pytest.approx(900 / 1200)


def test_only_finished_whole_decks_count_as_decks(store, history):
    history.run().job(speed=25, tokens=500).job(new_job_id("revise"), tokens=25).job(tokens=50, report=False)
    history.job(tokens=50, report={"status": Status.FAILED}).job(tokens=50, report={"slides": None})
    store.write([Reported("render-only", history.now, slides=8, seconds=0.1)])

    [summary] = by_setting(store, Scope())

    assert (summary.totals.jobs, summary.totals.decks, summary.totals.seconds_per_deck) == (4, 1, pytest.approx(20))


def test_a_scope_leaves_out_old_jobs_and_benchmarks(store, history):
    since = history.run().job().now
    for label in ("Tune up", "bench-writer", "tune-writer", "bench-warm-up", "bench-one-call"):
        history.job(new_job_id(label))

    counts = [by_setting(store, scope)[0].totals.jobs for scope in (Scope(), Scope(since), Scope(since, False))]

    assert counts == [4, 3, 1]


def test_a_summary_covers_only_the_latest_jobs(store, history, monkeypatch):
    monkeypatch.setattr(totals, "MAX_JOBS", 2)
    history.run().job(speed=1).job(speed=25).job(speed=25)

    assert by_setting(store, Scope())[0].totals.stream_tokens_per_second == pytest.approx(25)


def test_the_trend_marks_changes_of_setting_but_not_plain_restarts(store, history):
    history.run("none").job().run("none").job().run("ngram").job()

    seen = overview(store, Scope())

    [(at, setting)] = seen.changes
    assert setting.method == "ngram"
    assert seen.trend[1].at < at < seen.trend[2].at


def test_a_long_trend_merges_neighbours_and_loses_no_job(store, history, monkeypatch):
    monkeypatch.setattr(summaries, "TREND_POINTS", 4)
    history.run()
    for _ in range(10):
        history.job()

    assert [point.totals.jobs for point in overview(store, Scope()).trend] == [3, 3, 2, 2]


def test_an_empty_store_has_an_overview_with_nothing_known(store):
    seen = overview(store, Scope())

    assert (seen.trend, seen.plain, seen.current.totals.seconds_per_deck) == ([], None, None)


@pytest.mark.parametrize(
    ("told", "expected"),
    [
        (
            {"queue_seconds": 1, "prompt_seconds": 2, "decode_seconds": 7},
            [("queue", 0, 1), ("prompt", 1, 2), ("decoding", 3, 7)],
        ),
        ({"prompt_seconds": 2, "decode_seconds": 5}, [("waiting", 0, 3), ("prompt", 3, 2), ("decoding", 5, 5)]),
        ({"first_token_at": NOON + 4}, [("waiting", 0, 4), ("decoding", 4, 6)]),
        ({}, [("unknown", 0, 10)]),
    ],
)
def test_a_timeline_divides_a_call_only_as_far_as_the_engine_told(store, told, expected):
    call = [CallStarted("a", NOON, "1"), CallEnded("a", NOON + 10, "1", Status.DONE, told)]
    store.write([*call, Reported("a", NOON + 12, seconds=1.5, slides=3)])

    spans = [tuple(vars(span).values()) for step in job_detail(store, "a").steps for span in step.spans]

    assert spans == [*expected, ("render", 10.5, 1.5)]
