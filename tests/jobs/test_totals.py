"""What counts as a job's time, as a deck and as a failure."""

import pytest

from draftdeck.serving.jobs import (
    CallEnded,
    CallRequeued,
    CallSent,
    CallStarted,
    Job,
    Render,
    Reported,
    Status,
    Store,
    searchable,
)
from tests.jobs.week import WEEK, call, deck
from tests.support.serving import stored


def figures_after(events, *keys):
    with Store() as store:
        store.write(events)
        store.end_stale_jobs()
        return {job["job"]: tuple(job[key] for key in keys) for job in store.recent(20)}


def test_idle_time_is_neither_a_jobs_time_nor_a_decks():
    found = figures_after(WEEK, "seconds", "idle_seconds", "decks", "deck_seconds")

    assert found["used twice"] == (4, 22 * 60 - 2, 2, 4)
    assert found["abandoned, then used"] == (7, 995, 1, 2)
    assert found["rendered again"] == (2.5, 27.5, 1, 2)


def test_a_job_that_ends_on_a_failed_call_has_failed():
    found = figures_after(WEEK, "status", "error")

    assert found["refused"] == ("failed", "The prompt is too long.")
    assert found["asked again"][0] == "done"


def test_a_plan_belongs_to_its_deck_and_a_revision_or_a_check_does_not():
    events = [
        *call("chat", 0, 3),
        Reported("chat", 3, kind="plan", writer="planned"),
        *call("chat", 10, 14),
        Reported("chat", 15, slides=8, kind="deck", writer="planned"),
        *call("chat", 20, 21),
        Reported("chat", 22, slides=9, kind="revision", writer="quick"),
        *call("chat", 30, 39),
        Reported("chat", 39, kind="check"),
        *call("only revised", 0, 1),
        Reported("only revised", 1, slides=8, kind="revision"),
    ]

    assert figures_after(events, "kind", "writer", "decks", "deck_seconds", "revisions", "slides") == {
        "chat": ("deck", "planned", 1, 8, 1, 9),
        "only revised": ("revision", None, 0, None, 1, 8),
    }
    works = [(row.kind, row.work_seconds, row.calls, row.completion_tokens) for row in stored(Render, job_id="chat")]
    assert works == [("plan", 3, 1, 50), ("deck", 8, 2, 100), ("revision", 2, 1, 50), ("check", 9, 1, 50)]


def test_time_in_the_gateways_queue_is_no_engine_time():
    events = [
        CallStarted("job", 0, "a", queued=True),
        CallStarted("job", 0, "b", queued=True),
        CallSent("job", 5, "a", "run"),
        CallRequeued("job", 6),
        CallSent("job", 20, "a", "next run"),
        CallEnded("job", 22, "a", Status.DONE, {"gateway_queue_seconds": 19}),
        CallEnded("job", 23, "b", Status.CANCELLED, {"gateway_queue_seconds": 23}, queued=True),
    ]

    assert figures_after(events, "seconds", "engine_seconds", "gateway_queue_seconds") == {"job": (23, 3, 42)}


def test_a_key_that_is_used_again_after_the_clock_was_set_back_keeps_true_times():
    assert figures_after([*deck("job", 5000), *deck("job", 1400)], "seconds", "deck_seconds") == {"job": (4, 4)}


@pytest.mark.parametrize(
    ("word", "job"), [("97", "rendered again"), ("ＴＯＯ long", "refused"), ("Twice", "used twice")]
)
def test_keys_errors_and_warnings_can_be_searched_in_any_width_or_case(word, job):
    figures_after(WEEK)

    assert [row.id for row in stored(Job) if searchable(word) in row.search_text] == [job]
