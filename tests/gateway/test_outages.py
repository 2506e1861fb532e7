"""An attached engine that drops calls, goes away, stalls, or is only slow."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from draftdeck.serving.jobs import Call
from tests.support.replay import Raw, Say, capture
from tests.support.serving import stored, wait_until

CORE_DIED = b'{"error": {"message": "EngineCore encountered an issue.", "code": 500}}'


def health(gateway):
    return gateway.http.get("/health")


def taking(seconds):
    threading.Timer(seconds, (hold := threading.Event()).set).start()
    return Say(hold=hold)


@pytest.mark.parametrize(
    ("stream", "last_words"),
    [
        (False, Say(die=True)),
        (False, Raw(CORE_DIED, 500)),
        (False, Raw(b'{"choices": [{"mess')),
        (True, Raw(b"", content_type="text/event-stream")),
        (True, Raw(b"data: %b\n\ndata: [DONE]\n\n" % CORE_DIED, content_type="text/event-stream")),
    ],
)
def test_a_call_whose_client_has_had_nothing_is_sent_again_when_the_engine_is_back(gateway, engine, stream, last_words):
    def die(_):
        engine.pages["/health"] = Raw(b"", 503)
        return last_words

    engine.answer = die
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(gateway.chat, "deck", stream=stream)
        wait_until(lambda: health(gateway).status_code == 503)
        assert (gateway.http.get("/v1/models").status_code, len(engine.requests)) == (200, 1)
        engine.answer = lambda _: Say("Back")
        engine.pages.clear()

    assert (answer.result().status_code, "Back" in answer.result().text, "error" in answer.result().text) == (
        200,
        True,
        False,
    )
    assert [gateway.job("deck")[key] for key in ("calls", "failed_calls", "error")] == [1, 0, None]
    assert [call.resends for call in stored(Call)] == [1]


def test_calls_that_are_held_together_count_once_and_not_in_the_decks_time(gateway, engine):
    def die(_):
        engine.pages["/health"] = Raw(b"", 503)
        return Say(die=True)

    engine.answer = die
    with ThreadPoolExecutor() as pool:
        pool.submit(gateway.chat, "deck")
        wait_until(lambda: health(gateway).status_code == 503)
        pool.submit(gateway.chat, "deck")
        wait_until(lambda: gateway.metric("queued_calls") == 2)
        time.sleep(0.5)
        engine.answer = lambda _: Say()
        engine.pages.clear()
    job = gateway.report("deck", slides=3)

    held = [call.gateway_held_seconds for call in stored(Call)]
    assert 0 < min(held) <= max(held) == pytest.approx(job["held_seconds"], abs=0.1)
    assert job["deck_seconds"] == pytest.approx(job["seconds"] - job["held_seconds"])


def test_an_error_of_a_healthy_engine_is_the_calls_own(gateway, engine):
    engine.answer = lambda _: capture("vllm-0.32/err_schema_bad_stream.sse")

    assert '"error"' in gateway.chat(stream=True).text
    assert (len(engine.requests), health(gateway).status_code) == (1, 200)


def test_a_call_that_stops_the_engine_each_time_is_given_up(gateway, engine):
    engine.answer = lambda _: Say(die=True)

    answer = gateway.chat()

    assert (answer.status_code, "Retry-After" in answer.headers, len(engine.requests)) == (502, False, 2)


def test_an_engine_that_stays_away_costs_a_call_only_the_hold_time(open_gateway, engine):
    gateway = open_gateway(hold_seconds=0.3)
    engine.__exit__()

    answer = gateway.chat("deck")

    assert (answer.status_code, answer.headers["Retry-After"], answer.json()["error"]["state"]) == (
        503,
        "5",
        "unreachable",
    )
    assert gateway.job("deck")["failed_calls"] == 1
    assert wait_until(lambda: gateway.http.get("/v1/models").status_code == 503)


@pytest.mark.parametrize("counters", [b"", b"vllm:generation_tokens_total 7.0\n"])
def test_a_stalled_engine_that_is_not_ours_is_reported_until_it_works(open_gateway, engine, counters):
    engine.answer = lambda _: Say(hold=threading.Event())
    engine.pages["/metrics"] = Raw(counters)
    gateway = open_gateway(stall_seconds=0.5)

    answers = [gateway.chat("deck"), gateway.chat("next")]

    assert [(answer.status_code, "Retry-After" in answer.headers) for answer in answers] == [(504, False)] * 2
    assert (health(gateway).status_code, "DRAFTDECK_STALL_SECONDS" in health(gateway).json()["detail"]) == (503, True)
    engine.answer = lambda _: Say()
    wait_until(lambda: health(gateway).status_code == 200)
    assert gateway.chat("deck").status_code == 200


def test_a_stream_that_stalls_midway_ends_with_the_cause(open_gateway, engine):
    engine.answer = lambda _: Say(hold=threading.Event())

    assert "The engine stalled" in open_gateway(stall_seconds=0.5).chat(stream=True).text


@pytest.mark.parametrize(
    "rising", ["vllm:generation_tokens_total", "vllm:kv_cache_usage_perc", "llamacpp:n_decode_total"]
)
def test_silence_is_no_stall_while_the_engines_counters_rise(open_gateway, engine, rising):
    numbers = count()
    engine.pages["/metrics"] = lambda: Raw(
        f'vllm:generation_tokens_total{{a="b"}} 1\n{rising} {next(numbers)}'.encode()
    )
    engine.answer = lambda _: taking(2)

    assert (open_gateway(stall_seconds=1.5).chat().status_code, len(engine.requests)) == (200, 1)


def test_an_engine_without_counters_is_asked_for_one_token(open_gateway, engine):
    engine.answer = lambda seen: Say() if seen.body.get("max_tokens") == 1 else taking(2)
    gateway = open_gateway(stall_seconds=1.5)

    assert gateway.chat("deck").status_code == 200
    assert len(engine.requests) > gateway.job("deck")["calls"] == 1


def test_neither_queued_time_nor_a_client_that_does_not_read_is_a_stall(open_gateway, engine):
    engine.pages["/metrics"] = Raw(b"vllm:generation_tokens_total 7.0\n")
    engine.answer = lambda seen: Say(reasoning="x" * 2**23) if seen.body.get("stream") else taking(0.2)
    gateway = open_gateway(slots=1, stall_seconds=1.5)
    _unread = gateway.begin("asleep", stream=True)
    wait_until(lambda: engine.requests)

    calls = [gateway.begin("deck") for _ in range(10)]

    assert [call.getresponse().status for call in calls] == [200] * 10
    assert (gateway.job("asleep")["failed_calls"], len(engine.requests)) == (0, 11)


def test_with_no_stall_limit_the_engine_is_never_asked(open_gateway, engine):
    engine.answer = lambda _: time.sleep(1) or Say()

    assert (open_gateway(stall_seconds=0).chat().status_code, len(engine.requests)) == (200, 1)
