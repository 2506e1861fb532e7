"""How many calls reach the engine, in what order, and what becomes of the rest."""

import json
import threading

import pytest

from draftdeck.serving.gateway import queue
from draftdeck.serving.jobs import Call
from tests.support.replay import Say
from tests.support.serving import stored, wait_until


class Turnstile:
    """An engine at which each call stays until it is let through."""

    def __init__(self, engine):
        self.engine, self.holds = engine, []
        engine.answer = self._answer

    def _answer(self, seen):
        self.holds.append((seen.headers["X-DraftDeck-Job"], hold := threading.Event()))
        return Say(hold=hold)

    def inside(self):
        return [job for job, hold in self.holds if not hold.is_set()]

    def finish(self, job):
        next(hold for name, hold in self.holds if name.startswith(job) and not hold.is_set()).set()

    def next_after(self, job):
        """Ends a call of this job, and returns the job that gets the slot."""
        count = len(self.holds)
        self.finish(job)
        return wait_until(lambda: self.holds[count:])[0][0]


@pytest.fixture
def turnstile(engine):
    return Turnstile(engine)


def begin(gateway, job, calls):
    """Returns the calls' connections once the gateway has them all."""

    def seen():
        return sum(map(gateway.metric, ("queued_calls", "running_calls", "refused_calls_total")))

    before, connections = seen(), [gateway.begin(job) for _ in range(calls)]
    wait_until(lambda: seen() == before + calls)
    return connections


@pytest.mark.parametrize("engine", ["llama.cpp"], indirect=True)
def test_jobs_share_the_engines_slots_equally(gateway, turnstile):
    _calls = begin(gateway, "first", 10), begin(gateway, "second", 10)
    wait_until(lambda: turnstile.inside() == ["first"] * 4)

    turns = [turnstile.next_after(job) for job in ("first", "first", "first", "second")]

    assert turns == ["second", "second", "first", "second"]
    assert (len(turnstile.inside()), gateway.metric("queued_calls")) == (4, 12)


@pytest.mark.parametrize("bulk", ["greedy", None])
def test_a_deck_goes_before_bulk_work_whether_or_not_that_has_a_key(open_gateway, turnstile, bulk):
    gateway = open_gateway(slots=4)
    _calls = begin(gateway, bulk, 40), begin(gateway, "deck", 4)
    wait_until(lambda: len(turnstile.inside()) == 4)

    assert [turnstile.next_after(bulk or "call-") for _ in range(4)] == ["deck"] * 4
    assert turnstile.next_after("deck") != "deck"


def test_bulk_work_leaves_slots_free_and_shrinks_beside_a_deck(open_gateway, turnstile):
    gateway = open_gateway(slots=32)
    _calls = begin(gateway, "greedy", 60), begin(gateway, "deck", 8)
    wait_until(lambda: turnstile.inside().count("deck") == 8)
    assert turnstile.inside().count("greedy") == 16

    for _ in range(12):
        turnstile.finish("greedy")
    wait_until(lambda: gateway.metric("running_calls") == 12)
    assert (turnstile.next_after("greedy"), gateway.metric("running_calls")) == ("greedy", 12)

    for _ in range(8):
        turnstile.finish("deck")
    assert wait_until(lambda: turnstile.inside() == ["greedy"] * 16)


def test_bulk_work_is_not_starved(open_gateway, turnstile, monkeypatch):
    gateway = open_gateway(slots=2)
    _calls = begin(gateway, "deck", 8), begin(gateway, "greedy", 30)
    wait_until(lambda: len(turnstile.inside()) == 2)
    assert turnstile.next_after("deck") == "deck"

    monkeypatch.setattr(queue, "_STARVED_SECONDS", 0)

    assert [turnstile.next_after("deck") for _ in range(2)] == ["greedy", "deck"]


def test_a_full_queue_refuses_the_job_that_filled_it(open_gateway, turnstile):
    gateway = open_gateway(slots=1, queue_calls=3)
    *_calls, pushed_out = [begin(gateway, "greedy", 1)[0] for _ in range(4)]

    refused = gateway.chat("greedy")
    _deck = begin(gateway, "deck", 1)

    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "5")
    assert "queue is full: 3 calls" in refused.json()["error"]["message"]
    assert json.load(pushed_out.getresponse())["error"]["type"] == "queue_full"
    assert (gateway.job("greedy")["failed_calls"], gateway.job("deck")["failed_calls"]) == (2, 0)


def test_the_queue_is_bounded_in_bytes_too(open_gateway, turnstile, monkeypatch):
    monkeypatch.setattr(queue, "_MAX_WAITING_BYTES", 2**20)
    gateway = open_gateway(slots=1)
    _calls = begin(gateway, "small", 3)

    assert gateway.chat("large", messages=[{"content": "x" * 2**20}]).status_code == 429


def test_the_wait_is_recorded_as_such_and_a_call_that_leaves_never_reaches_the_engine(open_gateway, turnstile):
    gateway = open_gateway(slots=1, hold_seconds=0)
    (_first,), (gone,), (second,) = (begin(gateway, job, 1) for job in ("first", "gone", "second"))
    gone.close()
    wait_until(lambda: gateway.metric("queued_calls") == 1 and turnstile.inside())

    assert turnstile.next_after("first") == "second"
    turnstile.finish("second")
    assert second.getresponse().status == 200
    job, (call,) = gateway.job("second"), stored(Call, job_id="second")
    assert job["gateway_queue_seconds"] == pytest.approx(call.sent_at - call.started_at, abs=0.05)
    assert job["engine_seconds"] == pytest.approx(call.ended_at - call.sent_at, abs=1e-4)
    assert call.started_at < stored(Call, job_id="first")[0].ended_at <= call.sent_at
    assert [gateway.job("gone")[key] for key in ("cancelled_calls", "engine_seconds")] == [1, None]
