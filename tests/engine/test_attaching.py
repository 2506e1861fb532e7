"""Following a server that someone else runs."""

import json

import pytest

from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine import EngineChoice, EngineError, EngineState, Supervisor
from draftdeck.serving.engine.methods import llama_method
from draftdeck.serving.engine.supervised import Patience
from tests.support.replay import Raw, ReplayEngine, capture
from tests.support.serving import wait_until


def attached(url, **fields):
    return Supervisor(EngineChoice(url=url, **fields), patience=Patience(health_seconds=0.02))


def test_vllm_tells_its_model_version_and_depth(monkeypatch):
    monkeypatch.setenv("DRAFTDECK_API_KEY", " sesame\n")
    with ReplayEngine(key="sesame") as server:
        monkeypatch.setenv("HTTP_PROXY", server.url)
        server.pages = {
            "/v1/models": capture("vllm-0.32/models.json"),
            "/version": capture("vllm-0.32/version.json"),
            "/metrics": capture("vllm-0.32/metrics_2_after.txt"),
        }
        with attached(f" 127.0.0.1:{server.port}/ ", method="ngram") as engine:
            run = engine.wait_ready()

    assert engine.url == server.url
    assert (run.engine, run.version, run.served_model, run.context) == ("vllm", "0.32.0", "smol", 2048)
    assert (run.model, run.method, run.depth) == ("HuggingFaceTB/SmolLM2-135M-Instruct", "ngram", 3)


@pytest.mark.parametrize(
    ("slots", "method"), [(capture("llama.cpp/slots.json"), None), (Raw(b'[{"speculative":false}]'), "none")]
)
def test_llamas_slots_say_whether_it_drafts(slots, method):
    with ReplayEngine() as server:
        server.pages = {"/v1/models": capture("llama.cpp/v1_models.json"), "/slots": slots}
        with attached(server.url) as engine:
            run = engine.wait_ready()

    assert (run.engine, run.method, run.context) == ("llama.cpp", method, 2048)


@pytest.mark.parametrize(
    ("types", "method"),
    [("none,draft-dspark", "dspark"), ("ngram-mod", "ngram"), ("draft-mtp,ngram-simple", "ngram+mtp"), ("none", None)],
)
def test_llamas_types_of_drafting_have_our_names(types, method):
    assert llama_method(types) == method


def test_it_is_followed_through_loading_and_an_outage():
    with ReplayEngine() as server:
        server.pages["/v1/models"] = Raw(b"{}", 503)
        with attached(server.url) as engine:
            wait_until(lambda: "still loading" in engine.status.detail)
            server.pages.clear()
            engine.wait_ready()
            server.pages["/v1/models"] = Raw(b"Bad Gateway", 502)
            wait_until(lambda: engine.status.state is EngineState.UNREACHABLE)
            server.pages.clear()

            assert wait_until(lambda: engine.status.starts == 2)


def test_it_cannot_be_restarted_but_parallel_slides_can_change():
    with ReplayEngine() as server, attached(server.url) as engine:
        engine.wait_ready()

        assert engine.restart(EngineChoice(parallel=3)).parallel == 3
        with pytest.raises(EngineError, match="only attached"):
            engine.check(EngineChoice(depth=5))


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (capture("llama.cpp/err_401.json"), "DRAFTDECK_API_KEY"),
        (Raw(b"<html>"), "lists no model"),
        (Raw(json.dumps({"data": [{"id": "other"}]}).encode()), "does not serve mine. It has: other"),
        (Raw(json.dumps({"error": {"state": "failed", "message": "No GPU."}}).encode(), 503), "No GPU"),
    ],
)
def test_a_server_that_cannot_serve_is_explained(page, message):
    with ReplayEngine() as server:
        server.pages["/v1/models"] = page
        with attached(server.url, model="mine") as engine, pytest.raises(EngineError, match=message):
            engine.wait_ready()


def test_a_server_that_has_gone_is_unreachable():
    with ReplayEngine() as server:
        pass
    with attached(server.url) as engine, pytest.raises(EngineError, match=r"Cannot reach .*refused"):
        engine.wait_ready()


@pytest.mark.parametrize(
    ("url", "fields", "message"),
    [
        ("ftp://127.0.0.1/v1", {}, "not a server address"),
        ("http://127.0.0.1:port/v1", {}, "not a server address"),
        ("http://me:secret@127.0.0.1/v1", {}, "must hold no password"),
        ("http://127.0.0.1/v1", {"profile": "qwen3-4b"}, "--profile cannot apply"),
    ],
)
def test_a_wrong_url_is_refused_at_once(url, fields, message):
    with pytest.raises(DraftDeckError, match=message):
        attached(url, **fields)
