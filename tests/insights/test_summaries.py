"""Sums by setting and over time."""

from statistics import stdev

import pytest

from draftdeck.measuring.insights import Scope, Setup, job_detail, overview, scope, summaries
from draftdeck.measuring.insights.summaries import by_setup
from draftdeck.measuring.tuning import Setting
from draftdeck.network.protocol import new_job_id
from draftdeck.serving.engine import EngineRun
from draftdeck.serving.jobs import CallEnded, CallStarted, CountersRead, Drafts, Reported, Status
from tests.support.history import MODEL, NOON


def test_rates_divide_sums_and_runs_of_one_setting_count_together(store, history):
    history.run().job(speed=10, tokens=100, steps=10, accepted=(10, 10, 10))
    history.run("none").job().run().job(speed=30, tokens=900, steps=90, accepted=(30, 20, 10))

    drafting, plain = by_setup(store, Scope())

    assert (drafting.setup.method, drafting.totals.jobs, plain.totals.jobs) == ("dspark", 2, 1)
    assert drafting.totals.stream_tokens_per_second == pytest.approx(1000 / 40)
    assert drafting.totals.acceptance == pytest.approx(90 / 300)
    assert drafting.totals.tokens_per_step == pytest.approx(1.9)
    assert drafting.totals.seconds_per_deck == pytest.approx(20)
    assert drafting.totals.deck_deviation == pytest.approx(stdev([10, 30]))
    assert (plain.totals.acceptance, plain.totals.tokens_per_step, plain.totals.deck_deviation) == (None, None, None)


def test_a_job_that_told_half_of_a_rate_stays_out_of_it(store, history):
    history.run().job(steps=100, accepted=(50, 30, 20)).job(drafted_tokens=900, accepted_tokens=800)

    [summary] = by_setup(store, Scope())

    assert summary.totals.tokens_per_step == pytest.approx(2)
    assert summary.totals.acceptance == pytest.approx(900 / 1200)


def test_only_finished_whole_decks_count_as_decks(store, history):
    history.run().job(speed=25, tokens=500).job(new_job_id("revise"), tokens=25).job(tokens=50, report=False)
    history.job(tokens=50, report={"status": Status.FAILED}).job(tokens=50, report={"slides": None})
    store.write([Reported("render-only", history.now, slides=8, seconds=0.1)])

    [summary] = by_setup(store, Scope())

    assert (summary.totals.jobs, summary.totals.decks, summary.totals.seconds_per_deck) == (5, 1, pytest.approx(20))


def test_plans_checks_and_revisions_are_not_decks(store, history):
    history.run().decks(20)
    for kind in ("plan", "check", "revision"):
        history.decks(1, report={"kind": kind})

    seen = overview(store, Scope())

    assert (seen.current.totals.decks, seen.current.totals.seconds_per_deck) == (1, pytest.approx(20))
    assert [point.totals.seconds_per_deck for point in seen.trend] == [pytest.approx(20), None, None, None]


def test_each_deck_of_a_key_that_is_used_again_counts_under_its_own_setting(store, history):
    history.run("none").decks(2, name="weekly").run().decks(3, 5, name="weekly")

    found = [(each.setup.method, each.totals.decks, each.totals.seconds_per_deck) for each in by_setup(store, Scope())]

    assert found == [("dspark", 2, pytest.approx(4)), ("none", 1, pytest.approx(2))]


def test_runs_that_differ_in_any_choice_are_apart(store, history):
    for parallel, options in ((4, "{}"), (8, "{}"), (8, '{"adaptive_verification": true}'), (8, "{}")):
        history.run(parallel=parallel, options=options).job()

    assert [each.totals.jobs for each in by_setup(store, Scope())] == [2, 1, 1]


def drafted(language, accepted):
    return {"seconds": 1, "language": language, "drafted_tokens": 100, "accepted_tokens": accepted}


def rates(groups):
    return {group.name: group.acceptance for group in groups}


def test_acceptance_is_told_by_language_and_by_purpose(store, history):
    history.run("mtp").stages("earlier", ("slide", [drafted("ja-JP", 99)]))
    history.run().stages("ja", ("storyline", [drafted("ja-JP", 20)]), ("slide", [drafted("ja-JP", 40)] * 3))
    history.stages("en", ("slide", [drafted("en-US", 80)]), ("review", [drafted(None, 90)]))

    parts = overview(store, Scope()).breakdown

    assert rates(parts.languages) == {"ja-JP": 0.35, "en-US": 0.8, None: 0.9}
    assert rates(parts.purposes) == {"slide": 0.5, "storyline": 0.2, "review": 0.9}


def test_drafts_that_are_counted_only_for_a_whole_job_go_to_its_language_but_to_no_purpose(store, history):
    call = {"seconds": 1, "language": "ja-JP", "completion_tokens": 50}
    history.run().stages("old", ("storyline", [call]), ("slide", [call]))
    store.write([CountersRead("old", history.now, Drafts(drafted_tokens=100, accepted_tokens=30))])

    parts = overview(store, Scope()).breakdown

    assert (rates(parts.languages), parts.purposes) == ({"ja-JP": 0.3}, [])


def test_failures_are_told_until_a_job_goes_well(store, history):
    history.run().job().job("broken", report={"status": Status.FAILED}).job(report={"status": Status.CANCELLED})
    assert [job["job"] for job in overview(store, Scope()).failures] == ["broken"]

    history.job()
    assert overview(store, Scope()).failures == []


def test_a_scope_leaves_out_old_jobs_and_benchmarks(store, history):
    since = history.run().job().now
    for label in ("Tune up", "bench-writer", "tune-writer", "bench-warm-up", "bench-one-call"):
        history.job(new_job_id(label))

    counts = [by_setup(store, each)[0].totals.jobs for each in (Scope(), Scope(since), Scope(since, False))]

    assert counts == [4, 3, 1]


def test_a_summary_covers_only_the_latest_jobs(store, history, monkeypatch):
    monkeypatch.setattr(scope, "MAX_JOBS", 2)
    history.run().job(speed=1).job(speed=25).job(speed=25)

    assert by_setup(store, Scope())[0].totals.stream_tokens_per_second == pytest.approx(25)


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
        (
            {"gateway_queue_seconds": 2, "prompt_seconds": 2, "decode_seconds": 5},
            [("gateway_queue", 0, 2), ("waiting", 2, 1), ("prompt", 3, 2), ("decoding", 5, 5)],
        ),
        (
            {"gateway_queue_seconds": 3, "first_token_at": NOON + 4},
            [("gateway_queue", 0, 3), ("waiting", 3, 1), ("decoding", 4, 6)],
        ),
        ({"gateway_queue_seconds": 10}, [("gateway_queue", 0, 10)]),
    ],
)
def test_a_timeline_divides_a_call_only_as_far_as_the_engine_told(store, told, expected):
    call = [CallStarted("a", NOON, "1"), CallEnded("a", NOON + 10, "1", Status.DONE, told)]
    store.write([*call, Reported("a", NOON + 12, seconds=1.5, slides=3)])

    spans = [tuple(vars(span).values()) for step in job_detail(store, "a").steps for span in step.spans]

    assert spans == [*expected, ("render", 10.5, 1.5)]


def test_a_timeline_groups_calls_by_purpose_and_leaves_out_idle_time(store, history):
    history.run().stages("a", ("storyline", [{"seconds": 4}]), ("slide", [{"seconds": 2}, {"seconds": 3}]))
    history.now += 1319
    history.stages("a", ("slide", [{"seconds": 1}]))

    detail = job_detail(store, "a")

    assert [(stage.purpose, len(stage.steps), stage.seconds, stage.idle_seconds) for stage in detail.stages] == [
        ("storyline", 1, 4, 0),
        ("slide", 2, 3, 0),
        (None, 1, 0.5, 0),
        ("slide", 1, 1, 1320),
        (None, 1, 0.5, 0),
    ]
    assert detail.seconds == detail.figures["seconds"] == 9


def test_a_setup_is_the_same_whether_it_is_running_stored_or_made_from_a_setting(store, history):
    setting = Setting(method="dspark", depth=7, depth_schedule=((1, 4, 7), (5, 32, 3)), parallel=8)
    choice = setting.as_choice()
    running = EngineRun(engine="vllm", model=MODEL, served_model="", method="dspark", depth=7, choice=choice)
    history.run(depth=7, parallel=8, options=running.options).job(steps=100, accepted=(50,))

    seen = overview(store, Scope(), running)

    assert (seen.current.totals.jobs, seen.positions.steps) == (1, 100)
    assert seen.current.setup.has(setting)
    assert seen.current.setup == Setup(engine="vllm", model=MODEL).with_setting(setting)
