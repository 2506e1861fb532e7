"""`serve` and its engine as real processes: under load, through crashes and stalls, with a bad disk or clock."""

import json
import os
import signal
import socket
import sqlite3
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import count

import psutil
import pytest

from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.jobs import Call, Job, Store
from draftdeck.serving.service import find_session, open_session
from draftdeck.serving.service.connections import raise_file_limit
from tests.support.command import draftdeck
from tests.support.replay import ReplayEngine, Say
from tests.support.scripted import answer
from tests.support.serving import GatewayClient, serving, stored, wait_until
from tests.support.stand_ins import StandIns


@pytest.fixture
def engine():
    with ReplayEngine() as engine:
        yield engine


@pytest.fixture
def vllm(engine, tmp_path):
    """A stand-in for vLLM that has `engine` answer its calls. `flags` launch it."""
    stand_ins = StandIns(tmp_path / "stand-ins")
    stand_ins.flags = ["--profile", "vllm", "--model", stand_ins.checkpoint, "--program", stand_ins.add("vllm")]
    stand_ins.order("chat", str(engine.port))
    stand_ins.order("context", "8192")
    return stand_ins


def slide(seen):
    return answer(seen.body["messages"], seen.schema)


@pytest.mark.parametrize(("hard_limit", "statuses"), [(4096, {200: 640}), (1024, {200: 516, 429: 124})])
def test_640_calls_under_a_limit_of_1024_files_are_queued_or_refused_with_the_cause(engine, hard_limit, statuses):
    raise_file_limit()
    all_sent = threading.Event()
    engine.answer = lambda _: all_sent.wait(120) and Say()
    with serving("--url", engine.url, "--slots", 4, files=(1024, hard_limit)) as served, ExitStack() as stack:
        calls = [stack.enter_context(closing(served.begin(f"job-{number % 8}"))) for number in range(640)]
        wait_until(lambda: served.metric("queued_calls") + served.metric("refused_calls_total") == 636)
        all_sent.set()
        answers = [(response.status, response.read()) for response in (call.getresponse() for call in calls)]

    assert Counter(status for status, _ in answers) == statuses
    assert all(b"queue is full" in body for status, body in answers if status == 429)


def test_1050_idle_connections_harm_neither_the_engine_nor_a_call(vllm, engine):
    raise_file_limit()
    engine.answer = lambda seen: Say(hold=hold if seen.body.get("seed") else None)
    with serving(*vllm.flags, files=(1024, 1024)) as served, ExitStack() as stack:
        hold, address = threading.Event(), (served.http.base_url.host, served.http.base_url.port)
        earlier = served.begin("earlier", seed=1)
        wait_until(lambda: engine.requests)
        for number in range(1050):
            idle = stack.enter_context(socket.create_connection(address))
            idle.sendall(
                b"POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{" * (number % 2)
            )

        assert served.chat().status_code == 200
        assert psutil.Process(served.process.pid).num_fds() < 800
        hold.set()
        assert earlier.getresponse().status == 200
        assert (find_session().status().state, len(vllm.starts())) == ("ready", 1)
        assert "Traceback" not in served.output


def test_an_engine_that_is_healthy_but_never_generates_is_restarted(vllm, engine, tmp_path):
    engine.answer = lambda seen: Say(hold=threading.Event()) if len(vllm.starts()) == 1 else slide(seen)
    with serving(*vllm.flags, env={"DRAFTDECK_STALL_SECONDS": "2"}) as served, ThreadPoolExecutor() as pool:
        made = pool.submit(draftdeck, "make", "--topic", "Costs", "--slides", 4, "-o", tmp_path / "a.pptx", "--json")
        health = wait_until(lambda: (response := served.http.get("/health")).status_code == 503 and response.json())

        assert "produced nothing for 2 seconds" in health["detail"]
        assert [json.loads(made.result().stdout)[key] for key in ("fallback_slides", "failed_calls")] == [0, 0]
        assert len(vllm.starts()) == 2


@pytest.mark.parametrize("hold_seconds", ["200", "0"])
def test_a_crash_early_in_a_60_slide_deck_costs_no_slide(vllm, engine, tmp_path, hold_seconds):
    calls = count()

    def crash_once(seen):
        if next(calls) == 8:
            os.kill(vllm.starts()[0]["pids"][0], signal.SIGKILL)
        return slide(seen)

    engine.answer = crash_once
    flags = ["--topic", "Costs", "--slides", 60, "-o", tmp_path / "a.pptx", "--json"]
    made = draftdeck("make", *flags, *vllm.flags, env=os.environ | {"DRAFTDECK_HOLD_SECONDS": hold_seconds})

    assert made.returncode == 0, made.stderr
    job = json.loads(made.stdout)
    assert (job["status"], job["slides"], job["fallback_slides"], len(vllm.starts())) == ("done", 60, 0, 2)
    # With no time to hold a call, the gateway refuses it and the command asks again.
    assert (job["failed_calls"] > 0) == (hold_seconds == "0")


def test_a_restart_holds_new_jobs_and_health_says_so(vllm):
    with serving(*vllm.flags) as served, ThreadPoolExecutor() as pool:
        session = find_session()
        served.chat("running")
        restart = pool.submit(session.restart, EngineChoice(method="none"))
        wait_until(lambda: session.status().restart_pending)
        held = [pool.submit(served.chat, job) for job in ("new", None)]
        wait_until(lambda: session.status().queued_calls == 2)

        health = served.http.get("/health")
        assert (health.status_code, health.json()["state"], served.metric("engine_up")) == (503, "restarting", 0)
        assert served.http.get("/v1/models").status_code == served.chat("running").status_code == 200
        served.report("running")

        assert [call.result().status_code for call in held] == [200, 200]
        assert served.job("new")["method"] == restart.result().method == "none"
        assert served.job("new")["gateway_queue_seconds"] > 0
        assert served.http.get("/health").status_code == 200


def test_a_call_is_held_no_longer_than_stated(vllm):
    with serving(*vllm.flags, env={"DRAFTDECK_HOLD_SECONDS": "0.5"}) as served:
        vllm.order("hang")
        os.kill(vllm.starts()[0]["pids"][0], signal.SIGKILL)
        wait_until(lambda: served.http.get("/health").status_code == 503)

        refused = served.chat("deck")

        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert served.job("deck")["gateway_queue_seconds"] >= 0.45


def damage(store_file, table):
    with closing(sqlite3.connect(store_file)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,), (size,) = (
            database.execute(query).fetchone()
            for query in (f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'", "PRAGMA page_size")
        )
    with store_file.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def test_a_corrupt_page_is_reported_with_the_cure_before_any_job_meets_it(engine, home):
    Store().close()
    damage(home / "draftdeck.db", "call")

    with serving("--url", engine.url) as served:
        served.wait_for_output("is damaged.*put a backup in its place")
        wait_until(lambda: served.metric("store_up") == 0)
        served.chat("deck")

        assert served.report("deck", slides=8)["calls"] == 1
        assert (
            "is damaged" in served.http.get("/health").json()["store_trouble"] == find_session().status().store_trouble
        )
        assert stored(Job) == []


def test_a_corrupt_page_that_a_job_meets_is_reported_too(engine, home):
    Store().close()
    damage(home / "draftdeck.db", "call")
    said = []

    with open_session(EngineChoice(url=engine.url), said.append) as session:
        gateway = GatewayClient(session.url, session.key)
        gateway.chat("deck")

        assert gateway.report("deck", slides=8)["calls"] == 1
        wait_until(lambda: gateway.metric("store_up") == 0)
    assert ["put a backup in its place" in line for line in said] == [True]


def test_durations_are_true_when_the_clock_is_set_during_a_call(engine, tmp_path):
    hold = threading.Event()
    engine.answer = lambda seen: Say(hold=hold if seen.body.get("stream") else None)
    (step := tmp_path / "step").symlink_to("0")
    program = f"import os, time\nreal = time.time\ntime.time = lambda: real() + int(os.readlink({str(step)!r}))"
    (tmp_path / "sitecustomize.py").write_text(program)

    with serving("--url", engine.url, env={"PYTHONPATH": str(tmp_path)}) as served:
        for job, seconds in (("back", -3600), ("forward", 0)):
            served.chat(job)
            hold.clear()
            with served.stream(job) as response:
                (tmp_path / "next").symlink_to(str(seconds))
                (tmp_path / "next").replace(step)
                assert served.job(job)["status"] == "running"
                hold.set()
                response.read()
            figures = served.report(job, slides=8)

            assert 0 < figures["engine_seconds"] < figures["seconds"] == figures["deck_seconds"] < 600
            assert figures["tokens_per_second"] > 0
            first, second = sorted(stored(Call, job_id=job), key=lambda call: call.streamed)
            assert first.ended_at < second.started_at < second.first_token_at < second.ended_at < first.started_at + 600
