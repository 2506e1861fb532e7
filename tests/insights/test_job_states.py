"""How held, running, failed, interrupted and refreshing jobs are counted."""

import csv
import io
import json

import pytest

from draftdeck.measuring.insights import JobFilter, Scope, find_jobs, job_detail, jobs_csv, overview
from draftdeck.messages import Notice, translated
from draftdeck.serving.jobs import CallEnded, CallStarted, GatewayClosed, Reported, Status
from draftdeck_dashboard.names import work_name
from draftdeck_dashboard.words import Words
from tests.jobs.week import call, deck
from tests.support.japanese import assert_japanese
from tests.support.replay import capture

PLAN = Reported("job", 12, kind="plan")


def refused(at):
    return call("job", at, at + 0.5, Status.FAILED, error="The prompt is too long.")


def test_held_time_is_no_part_of_a_deck_and_asks_for_no_slots(history, store):
    at = history.run().now
    columns = {"completion_tokens": 400, "decode_seconds": 2, "gateway_queue_seconds": 5.6, "gateway_held_seconds": 5.6}
    events = [CallStarted("held", at, name, history.run_id) for name in "ab"]
    events += [
        CallEnded("held", at + 7.6, name, Status.DONE, columns, False, held)
        for name, held in zip("ab", (5.6, None), strict=True)
    ]
    store.write([*events, Reported("held", at + 8.1, slides=8, seconds=0.5)])

    seen = overview(store, Scope())

    assert (seen.current.totals.seconds_per_deck, seen.current.totals.held_seconds) == pytest.approx((2.5, 5.6))
    assert seen.trend[0].totals.seconds_per_deck == pytest.approx(2.5)
    assert seen.current.totals.time_shares == {"decoding": 1}
    assert "queue" not in [advice.kind for advice in seen.advice]
    assert job_detail(store, "held").steps[0].spans[0].phase == "held"


def test_a_first_job_has_figures_while_it_runs(history, store):
    at = history.run().now
    columns = {"completion_tokens": 100, "drafted_tokens": 90, "accepted_tokens": 45}
    store.write([CallStarted("first", at, name, history.run_id) for name in "ab"])
    assert overview(store, Scope()).current.totals.jobs == 0

    store.write([CallEnded("first", at + 4, "a", Status.DONE, columns)])

    totals = overview(store, Scope()).current.totals
    assert (totals.acceptance, totals.tokens_per_second, totals.decks) == (0.5, 25, 0)
    assert store.figures("first")["tokens_per_second"] == 25


@pytest.mark.parametrize(
    ("events", "status"),
    [
        ([*call("job", 10, 11), PLAN, *refused(13)], "failed"),
        ([*call("job", 10, 11), PLAN, *refused(13), *call("job", 14, 15)], "failed"),
        ([*call("job", 9, 10), *refused(11), PLAN], "failed"),
        ([*deck("job", 5), *refused(13), *call("job", 14, 15)], "failed"),
        ([*refused(11), PLAN, *deck("job", 13)], "done"),
        ([*refused(1), *deck("job", 5), *call("job", 14, 15)], "done"),
        ([*call("job", 10, 11), PLAN], "done"),
    ],
)
def test_a_refused_call_fails_a_job_unless_a_deck_follows(store, events, status):
    store.write([*events, GatewayClosed("job", 20)])

    assert store.figures("job")["status"] == status
    assert find_jobs(store, JobFilter(status=Status.FAILED)).total == (status == "failed")


def test_an_interrupted_job_says_why_until_it_is_run_again(store):
    store.write([CallStarted("job", 10, "lost")])
    store.end_stale_jobs()

    [failure] = overview(store, Scope()).failures
    assert (failure["status"], failure["error"][:21]) == ("interrupted", "DraftDeck was stopped")
    assert find_jobs(store, JobFilter(search="停止")).total == 1
    store.write(call("job", 20, 21))
    assert store.figures("job")["error"] is None


def test_a_refresh_is_named_and_is_no_deck(store):
    store.write([*deck("deck", 1), *call("deck", 4, 5), Reported("deck", 6, kind="refresh")])
    store.write([*call("alone", 10, 11), Reported("alone", 12, kind="refresh")])

    assert [store.figures("deck")[key] for key in ("kind", "decks", "slides")] == ["deck", 1, 8]
    assert sum(point.totals.decks for point in overview(store, Scope()).trend) == 1
    assert [work_name(Words(language), store.figures("alone")) for language in ("en", "ja")] == [
        "Refresh",
        "数値の更新",
    ]


@pytest.mark.parametrize(
    "name", ["vllm-0.32/err_context_prompt", "vllm-0.32/err_context_max_tokens", "llama.cpp/err_ctx"]
)
def test_a_prompt_that_is_too_long_is_japanese_on_the_page_and_in_the_csv(store, name):
    error = json.loads(capture(f"{name}.json").body)["error"]["message"]
    store.write(call("job", 1, 2, Status.FAILED, error=error))

    [english], [japanese] = (
        csv.DictReader(io.StringIO(b"".join(jobs_csv(store, JobFilter(), None, language)).decode("utf-8-sig")))
        for language in ("en", "ja")
    )

    assert english["error"] == error
    assert "2048 トークンに収まりません" in japanese["error"]
    wrapped = Notice("The model server failed: {message}", message=error)
    assert_japanese([japanese["error"], translated(wrapped, "ja")], "context")
