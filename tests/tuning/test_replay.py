"""Replays of kept calls: their order, their lengths, and what they leave behind."""

import json
import signal
import subprocess
import threading
import time

import pytest

from draftdeck.measuring.insights import Setup
from draftdeck.measuring.insights.sample_decks import deck_results, on_samples
from draftdeck.measuring.results.saved import baseline
from draftdeck.measuring.tuning import bench, describe, tune
from draftdeck.measuring.tuning.replay import Replay, ReplayedCall
from draftdeck.measuring.tuning.workload import load_jobs
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.jobs import Call, KeptCall, KeptCalls
from draftdeck.serving.service import find_session
from tests.support.command import COMMAND, draftdeck
from tests.support.replay import ReplayEngine, Say, capture
from tests.support.serving import PATIENCE_SECONDS, serving, stored, wait_until
from tests.tuning.fake_vllm import install, journal

YESTERDAY = time.time() - 86400


def call(name, start, end, job="weekly", tokens=40, request=None, **fields):
    return KeptCall(
        id=name,
        job=job,
        started_at=YESTERDAY + start,
        ended_at=YESTERDAY + end,
        request={"model": "an-older-name", "messages": [{"role": "user", "content": name}]} | (request or {}),
        reply={"role": "assistant", "content": "Done."},
        completion_tokens=tokens,
        **fields,
    )


def keep(*calls):
    for each in calls:
        KeptCalls().add(each, days=7)


def name_of(seen):
    return seen.prompt.split()[-1]


def replayed(answer, **options):
    """The one sample of an attached engine, what it was asked after the warm-up, and the result."""
    with ReplayEngine(answer, **options) as engine, serving("--url", engine.url):
        result = bench(find_session(), load_jobs(last=9), rounds=1)
    (arm,) = result.arms.values()
    return arm.samples[0], [seen for seen in engine.requests if "colours" not in seen.prompt], result


def test_calls_wait_and_overlap_as_they_did_and_idle_time_is_skipped():
    idle_seconds, call_seconds = 30, 0.05
    keep(
        call("plan", 0, 5),
        call("long", 6, 30),
        call("short", 6.5, 10, job="another"),
        call("review", 11, 15, job="another"),
        call("revision", 30 + idle_seconds, 35 + idle_seconds),
    )
    events, long_began, review_began = [], threading.Event(), threading.Event()

    def answer(seen):
        name = name_of(seen)
        events.append(f"+{name}")
        # Neither of these can end unless the calls that it overlapped are sent meanwhile.
        if name == "long":
            long_began.set()
            assert review_began.wait(PATIENCE_SECONDS)
        elif name == "short":
            assert long_began.wait(PATIENCE_SECONDS)
        elif name == "review":
            review_began.set()
        time.sleep(call_seconds)
        events.append(f"-{name}")
        return Say(tokens=40)

    sample, asked, result = replayed(answer)

    assert (sample.document, sample.flaw, len(asked)) == ("weekly (+1)", None, 5)
    assert result.replayed == ("weekly", "another")
    waits = ["plan long", "plan short", "short review", "long revision", "review revision"]
    for first, second in map(str.split, waits):
        assert events.index(f"-{first}") < events.index(f"+{second}")
    # The longest chain is plan, short, review and revision.
    assert 4 * call_seconds <= sample.seconds < idle_seconds


def test_only_jobs_whose_calls_overlapped_are_replayed_together():
    keep(
        *(call("a1", 0, 5, "a"), call("a2", 100, 105, "a"), call("b", 50, 60, "b")),
        *(call("c", 104, 120, "c"), call("d", 110, 111, "d"), call("e", 115, 130, "e"), call("f", 130, 131, "f\x1b")),
    )

    recordings = load_jobs(last=9).recordings

    assert [(each.name, each.most_at_once) for each in recordings] == [("a (+3)", 2), ("b", 1), ("f ", 1)]
    assert load_jobs(["b"], last=1).replayed == ("b", "f\x1b")
    assert load_jobs(["c", "b"], quick=True).replayed == ("b",)


def test_a_call_goes_out_as_it_was_but_no_longer_than_it_was():
    own = {"temperature": 0.7, "tools": [{"type": "function"}], "chat_template_kwargs": {"enable_thinking": True}}
    dropped = {"stream": True, "stream_options": {}, "max_completion_tokens": 4096, "cache_salt": "theirs"}
    keep(call("opening", 0, 1, shares_prompt=True), call("slide", 1, 5, request=own | dropped, purpose="図 slide"))

    _, (seen,), _ = replayed(lambda seen: Say(tokens=40))

    assert seen.body.pop("cache_salt") != "theirs"
    assert seen.body == own | {"model": "smol", "messages": [{"role": "user", "content": "slide"}], "max_tokens": 40}
    assert stored(Call, purpose="図 slide")


def test_a_cache_that_cannot_be_emptied_meets_a_new_first_word():
    parts = {"messages": [{"role": "user", "content": [{"type": "text", "text": "parts"}]}]}
    keep(call("text", 0, 1), call("parts", 1, 2, request=parts))

    _, (text, parts), _ = replayed(lambda seen: Say(tokens=40), kind="llama.cpp")

    word, rest = text.prompt.split()
    assert [rest, *(part["text"] for part in parts.body["messages"][0]["content"])] == ["text", word, "parts"]


def test_a_reply_that_ends_early_gains_nothing():
    keep(call("slide", 0, 5, tokens=1000))

    sample, _, result = replayed(lambda seen: Say(tokens=100))

    assert sample.allowance_seconds == pytest.approx(900 / sample.counts.stream_tokens_per_second)
    assert sample.seconds > sample.allowance_seconds
    assert any("partly estimated" in note for note in result.notes)


@pytest.mark.parametrize(
    ("written", "rate", "allowance"),
    [
        ((40, 40, 40), 10, 0),
        ((20, 40, 40), 10, 2),
        ((40, 20, 40), 10, 2),
        ((40, 40, 30), 10, 0),
        ((40, 40, 10), 10, 1),
        ((60, 40, 40), 10, -2),
        ((20, 40, 40), None, 2),
        ((None, 40, 40), 10, 0),
    ],
)
def test_missing_tokens_count_only_where_the_job_would_have_waited_for_them(written, rate, allowance):
    recorded = [call("plan", 0, 1), call("slow", 1, 9), call("fast", 1, 2)]
    calls = [ReplayedCall(*each) for each in zip(recorded, (4.0, 4.0, 2.0), written, strict=True)]

    assert Replay(calls, 8).allowance_seconds(rate) == pytest.approx(allowance)


def test_a_replay_with_a_refused_call_does_not_count_and_goes_no_further():
    keep(call("plan", 0, 1), call("slide", 1, 2))

    sample, asked, result = replayed(lambda seen: capture("vllm-0.32/err_model.json") if "plan" in seen.prompt else "")

    assert "The model server failed" in sample.flaw
    assert [name_of(seen) for seen in asked] == ["plan"]
    assert "weekly does not count" in describe(result)


def test_a_job_that_serve_kept_is_benched_and_tuned_and_its_replays_are_neither_kept_nor_decks(tmp_path):
    with serving(*install(tmp_path), "--method", "ngram", "--keep-calls", 1) as gateway:
        gateway.chat("weekly", "slide")
        gateway.report("weekly", slides=3)
        wait_until(KeptCalls().jobs)

        done = draftdeck("bench", "--job", "weekly", "--quick")
        tuning = tune(find_session(), load_jobs(["weekly"]), change=EngineChoice(method="none"))

    assert done.returncode == 0, done.stderr
    assert "(d) replay, drafting: ngram" in done.stdout
    assert "seconds per replay" in done.stdout
    assert "(c) over (d)" in done.stdout
    assert {event["kind"] for event in journal(tmp_path)} == {"start", "warm-up", "prompt"}
    assert (tuning.replayed, [trial.setting.label for trial in tuning.trials]) == (("weekly",), ["none, 8 at once"])
    assert KeptCalls().jobs() == ["weekly"]
    jobs = json.loads(draftdeck("jobs", "--json").stdout)
    assert [job["job"] for job in jobs if job["decks"]] == ["weekly"]
    (shown,) = on_samples(deck_results(tuning.provenance.model, 9), Setup(method="ngram", depth=3), None, [])
    assert (shown.rival.method, shown.basis) == ("none", "replays")
    assert baseline(tuning.provenance.model) is None


def test_ctrl_c_stops_a_replays_open_calls():
    keep(call("slide", 0, 5))

    with ReplayEngine(lambda seen: Say(hold=threading.Event() if "slide" in seen.prompt else None)) as engine:
        with subprocess.Popen([*COMMAND, "bench", "--job", "weekly", "--url", engine.url]) as command:
            try:
                held = wait_until(lambda: next((seen for seen in engine.requests if "slide" in seen.prompt), None))
            finally:
                command.send_signal(signal.SIGINT)
        assert (command.returncode, held.left.wait(PATIENCE_SECONDS)) == (130, True)
