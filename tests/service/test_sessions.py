"""Which gateway a command gets, and what `serve` does when things around it end."""

import json
import socket
import sqlite3
import threading
from contextlib import closing

import psutil
import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import EngineChoice, EngineError
from draftdeck.serving.jobs import Call, Job
from draftdeck.serving.service import find_session, open_session, stored_key
from tests.support.command import draftdeck
from tests.support.replay import Raw, ReplayEngine, Say
from tests.support.serving import GatewayClient, serving, stored, wait_until


def attach(url, say=print):
    return open_session(EngineChoice(url=url), say)


def test_commands_share_a_running_serve_but_cannot_change_its_attached_engine(tmp_path, monkeypatch):
    assert find_session() is None
    with ReplayEngine() as engine, ReplayEngine() as another, serving("--url", engine.url) as served:
        # No request of ours may go through a proxy, which here would refuse it.
        monkeypatch.setenv("http_proxy", another.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        for url in (None, engine.url, served.url.replace("127.0.0.1", "localhost")):
            with attach(url) as session:
                assert (session.url, session.owner) == (served.url, False)
        status = find_session().status()
        assert (status.state, status.run.attached, status.key_required) == ("ready", True, False)

        with pytest.raises(EngineError, match="only attached"):
            session.restart(EngineChoice(method="none"))
        with pytest.raises(EngineError, match=r"--depth 7 \(running"), open_session(EngineChoice(depth=7), print):
            pass
        with attach(another.url) as own:
            assert own.owner
            GatewayClient(own.url, own.key).chat("beside")
        assert (len(engine.requests), len(another.requests), served.job("beside")["status"]) == (0, 1, "done")

        second = draftdeck("serve", "--url", engine.url, "--port", 0)
        assert (second.returncode, f"already running for this data folder, at {served.url}" in second.stderr) == (
            1,
            True,
        )

        monkeypatch.setenv("DRAFTDECK_HOME", str(tmp_path / "elsewhere"))
        with attach(served.url) as remote:
            assert (remote.url, remote.status().run.version, remote.clear_cache()) == (served.url, "0.32.0", False)
            with pytest.raises(EngineError, match="only where it runs"):
                remote.restart(EngineChoice(depth=2))
    assert (served.process.returncode, (served.home / "serve.json").exists()) == (0, False)


def test_a_url_where_nothing_answers_is_one_clear_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(EngineError, match="Cannot reach"), attach(f"http://127.0.0.1:{unused.getsockname()[1]}/v1"):
            pass


def test_while_the_engine_loads_calls_get_503_with_the_state():
    with ReplayEngine() as engine:
        engine.pages["/v1/models"] = Raw(b"{}", 503)
        with serving("--url", engine.url, ready=False) as served:
            chat, models, health = served.chat(), served.http.get("/v1/models"), served.http.get("/health")
            engine.pages.clear()

            assert (chat.status_code, models.status_code, health.status_code) == (503, 503, 503)
            assert chat.json()["error"]["state"] == health.json()["state"] == "loading"
            assert chat.headers["Retry-After"]
            with attach(None):
                assert served.chat().status_code == 200


def test_killing_serve_leaves_a_sound_store_with_no_job_running(home):
    with ReplayEngine(lambda seen: Say(hold=threading.Event() if seen.body.get("stream") else None)) as engine:
        with serving("--url", engine.url) as served, served.stream("cut short"):
            served.chat("between calls")
            assert served.job("cut short")["status"] == "running"
            served.process.kill()
            served.process.wait()

        listed = json.loads(draftdeck("jobs", "--json").stdout)

    assert {job["job"]: job["status"] for job in listed} == {"between calls": "interrupted", "cut short": "interrupted"}
    assert [call.status for call in stored(Call, job_id="cut short")] == ["interrupted"]
    with closing(sqlite3.connect(home / "draftdeck.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert find_session() is None


def test_stopping_the_gateway_tells_open_streams_and_ends_their_jobs():
    with ReplayEngine(lambda _: Say(hold=threading.Event())) as engine, attach(engine.url) as session:
        client = GatewayClient(session.url, session.key)
        response = client.http.send(
            client.http.build_request("POST", "/v1/chat/completions", json={"stream": True}), stream=True
        )

    assert "DraftDeck was stopped" in response.read().decode()
    assert [row.status for row in (*stored(Job), *stored(Call))] == ["interrupted", "interrupted"]


def test_a_dashboard_that_keeps_failing_does_not_take_the_gateway_with_it(tmp_path, home):
    (tmp_path / "draftdeck_dashboard.py").write_text("raise SystemExit('no dashboard today')")

    with (
        ReplayEngine() as engine,
        serving("--url", engine.url, dashboard=True, env={"PYTHONPATH": str(tmp_path)}) as served,
    ):
        served.wait_for_output("the dashboard keeps failing")

        assert served.chat().status_code == 200
    assert "no dashboard today" in (home / "logs" / "dashboard.log").read_text()


def test_the_dashboard_ends_with_a_serve_that_is_killed(tmp_path):
    pid_file = tmp_path / "pid"
    program = f"import os, pathlib, time; pathlib.Path({str(pid_file)!r}).write_text(str(os.getpid())); time.sleep(600)"
    (tmp_path / "draftdeck_dashboard.py").write_text(program)

    with (
        ReplayEngine() as engine,
        serving("--url", engine.url, dashboard=True, env={"PYTHONPATH": str(tmp_path)}) as served,
    ):
        pid = int(wait_until(lambda: pid_file.exists() and pid_file.read_text()))
        served.process.kill()

        wait_until(
            lambda: not any(p.pid == pid and p.info["status"] != "zombie" for p in psutil.process_iter(["status"]))
        )


def test_a_port_that_is_taken_is_named_before_any_model_is_loaded():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = draftdeck("serve", "--port", port)

    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert f"Port {port} is in use" in result.stderr


def test_a_dry_run_prints_only_the_command(home):
    result = draftdeck("serve", "--dry-run", "--profile", "nemotron-bf16", "--engine-version", "0.35.0")

    assert (result.returncode, result.stdout.count("\n")) == (0, 1)
    assert "--speculative-config" in result.stdout
    assert not (home / "draftdeck.db").exists()


def test_a_key_file_is_kept_private_and_an_empty_one_is_refused(home):
    key = stored_key("gateway")
    (home / "gateway.key").chmod(0o644)

    assert (stored_key("gateway"), (home / "gateway.key").stat().st_mode & 0o777) == (key, 0o600)
    assert stored_key("dashboard") != key
    (home / "gateway.key").write_text("\n")
    with pytest.raises(DraftDeckError, match="no usable key"):
        stored_key("gateway")
