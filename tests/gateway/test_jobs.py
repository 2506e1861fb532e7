"""How calls and render reports add up to jobs."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import unquote

import pytest
from prometheus_client.parser import text_string_to_metric_families

from draftdeck.serving.jobs import Call, Job, Render
from tests.support.replay import Raw, Say
from tests.support.serving import stored, wait_until

DRAFTING = ("drafted_tokens", "accepted_tokens", "draft_steps", "accepted_by_position")


def drafting(figures):
    return [figures[key] for key in DRAFTING]


def together(gateway, engine, jobs, say=lambda number: Say()):
    """One stream for each of `jobs`, all at the engine at once."""
    all_there = threading.Barrier(len(jobs))

    def answer(seen):
        all_there.wait(60)
        return say(seen.body["seed"])

    engine.answer = answer
    with ThreadPoolExecutor(len(jobs)) as pool:
        responses = list(pool.map(lambda call: gateway.chat(call[1], stream=True, seed=call[0]), enumerate(jobs, 1)))
    engine.answer = lambda _: Say()
    return responses


@pytest.fixture
def short_idle_time(monkeypatch):
    monkeypatch.setenv("DRAFTDECK_JOB_IDLE_SECONDS", "0.3")


def test_64_streams_in_8_jobs_are_counted_exactly(gateway, engine):
    jobs = [f"job-{number % 8}" for number in range(1, 65)]

    responses = together(gateway, engine, jobs, lambda number: Say("word" * number, steps=number))

    assert [response.text.count('"word"') for response in responses] == list(range(1, 65))
    for job in set(jobs):
        numbers = [number for number, name in enumerate(jobs, 1) if name == job]
        total, figures = sum(numbers), gateway.job(job)
        assert (figures["calls"], figures["completion_tokens"], figures["prompt_tokens"]) == (8, total, 160)
        assert drafting(figures) == [3 * total, 2 * total, total, [total, total, 0]]
        assert sorted(call.completion_tokens for call in stored(Call, job_id=job, status="done")) == numbers


def test_a_render_report_ends_the_job_and_a_late_call_reopens_it(gateway):
    gateway.chat("deck")
    assert gateway.job("deck")["status"] == "running"

    done = gateway.report("deck", slides=8, seconds=0.25, warnings=["小さすぎます"], model_slides=5, fallback_slides=1)
    gateway.chat("deck")
    reopened = gateway.job("deck")

    assert (done["status"], done["slides"], done["warnings"], done["render_seconds"]) == (
        "done",
        8,
        ["小さすぎます"],
        0.25,
    )
    assert (done["acceptance"], done["tokens_per_step"]) == (pytest.approx(2 / 3), 3)
    assert done["tokens_per_second"] == pytest.approx(3 / done["engine_seconds"])
    assert (reopened["status"], reopened["calls"]) == ("running", 2)
    assert reopened["seconds"] > done["seconds"] > done["engine_seconds"]
    assert [(render.slides, render.model_slides) for render in stored(Render, job_id="deck")] == [(8, 5)]


def test_a_render_alone_is_a_job_whose_token_counts_are_unknown(gateway):
    figures = gateway.report("render", seconds=2, error="The template is damaged.", added_later=1)

    assert (figures["status"], figures["error"], figures["calls"]) == ("failed", "The template is damaged.", 0)
    assert (figures["completion_tokens"], figures["tokens_per_second"], figures["slides"]) == (None, None, None)
    assert figures["seconds"] == pytest.approx(2)


def test_a_report_that_makes_no_sense_is_refused_by_name(gateway):
    for field, value in {"slides": -1, "seconds": "soon", "status": "running", "warnings": "one"}.items():
        response = gateway.http.post("/v1/jobs/deck/render", json={field: value})

        assert response.status_code == 400
        assert field in response.json()["error"]["message"]
    assert gateway.http.get("/v1/jobs/deck").status_code == 404


def test_an_untagged_call_is_a_job_of_its_own_that_ends_with_it(gateway, engine):
    good = gateway.chat()
    engine.answer = lambda _: Raw(b'{"error":"No."}', 400)
    bad = gateway.chat()

    jobs = [gateway.job(response.headers["X-DraftDeck-Job"]) for response in (good, bad)]
    assert [(job["calls"], job["status"], job["error"]) for job in jobs] == [(1, "done", None), (1, "failed", "No.")]


def test_any_text_can_name_a_job(gateway):
    for name in (
        "週報/7月 100%",
        "%2F%41",
        "<b>{x}</b>?#",
        "'; DROP TABLE job; --",
        "line\r\nbreak",
        "長" * 300,
        "a\0b",
    ):
        key = unquote(gateway.chat(name).headers["X-DraftDeck-Job"])

        assert gateway.report(name)["calls"] == 1
        assert gateway.job(name)["job"] == key
        assert key == name or name in ("長" * 300, "a\0b")


def test_a_job_ends_after_the_idle_time_but_not_during_a_long_call(short_idle_time, gateway, engine):
    hold = threading.Event()
    engine.answer = lambda seen: Say(hold=hold if seen.body.get("stream") else None)

    with gateway.stream("long") as response:
        gateway.chat("short")
        wait_until(lambda: gateway.job("short")["status"] == "done")
        assert gateway.job("long")["status"] == "running"
        hold.set()
        response.read()

    wait_until(lambda: gateway.job("long")["status"] == "done")
    (call,) = stored(Call, job_id="short")
    assert gateway.job("short")["seconds"] == call.ended_at - call.started_at


@pytest.mark.parametrize("engine", ["vllm-0.27", "llama.cpp"], indirect=True)
def test_the_counters_go_to_a_job_that_had_the_engine_alone(gateway, engine):
    gateway.chat("earlier")
    gateway.chat("deck")
    together(gateway, engine, ["deck"] * 3)
    gateway.chat("later")

    assert drafting(gateway.job("deck")) == [24, 16, 8, [8, 8, 0]]
    assert drafting(gateway.job("earlier")) == drafting(gateway.job("later")) == [6, 4, 2, [2, 2, 0]]


@pytest.mark.parametrize(
    ("engine", "known"), [("vllm-0.27", [None] * 4), ("llama.cpp", [12, 8, None, None])], indirect=["engine"]
)
def test_overlapping_jobs_keep_only_what_their_replies_told(gateway, engine, known):
    gateway.chat("one")
    together(gateway, engine, ["one", "two"])
    gateway.chat("two")

    assert drafting(gateway.job("one")) == drafting(gateway.job("two")) == known


@pytest.mark.parametrize("engine", ["llama.cpp"], indirect=True)
def test_counters_that_another_client_of_the_engine_raised_are_left_unknown(gateway, engine):
    def answer(_):
        engine.counters["steps"] += 100
        return Say()

    engine.answer = answer
    gateway.chat("deck")

    assert drafting(gateway.job("deck")) == [6, 4, None, None]


def test_a_locked_store_fails_no_call_and_loses_no_row(gateway, home):
    gateway.report("earlier")
    with closing(sqlite3.connect(home / "draftdeck.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert gateway.chat("deck").status_code == 200
        figures = gateway.report("deck", slides=8)

    assert (figures["status"], figures["slides"], *drafting(figures)) == ("done", 8, 6, 4, 2, [2, 2, 0])
    (job,) = wait_until(lambda: stored(Job, id="deck", status="done"))
    assert (job.calls, job.completion_tokens, job.slides) == (1, 3, 8)


def test_prometheus_metrics_count_calls_and_tokens(gateway, engine):
    gateway.chat("deck", stream=True)
    engine.answer = lambda _: Say(finish_reason="length")
    gateway.chat("deck")

    families = text_string_to_metric_families(gateway.http.get("/metrics").text)

    values = {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}
    assert values["draftdeck_calls_total", "done"] == values["draftdeck_calls_total", "cut_off"] == 1
    assert (values["draftdeck_tokens_total", "drafted"], values["draftdeck_tokens_total", "accepted"]) == (12, 8)
    assert values["draftdeck_engine_up",] == values["draftdeck_live_jobs",] == 1
    assert values["draftdeck_first_token_seconds_count",] == 1
