"""The writers' calls, through the `openai` client, and the HTTP client that makes all other requests."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from draftdeck.making.control import Control
from draftdeck.making.llm.model import Message, ModelError, Request
from draftdeck.network.http_client import fetch
from draftdeck.network.protocol import PURPOSE_HEADER
from draftdeck.serving.service import client
from draftdeck.serving.service.model import connect_model
from tests.support.models import TEST_PROFILE
from tests.support.replay import Raw, ReplayEngine, Say, capture
from tests.support.serving import serving, wait_until

SCHEMA = {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]}


def request(**fields):
    return Request((Message("user", "売上をまとめて"),), SCHEMA, max_tokens=100, **fields)


def refusal(status=503, state="restarting", retry_after="0"):
    body = json.dumps({"error": {"message": f"The engine is {state}.", "state": state}}).encode()
    return Raw(body, status, headers={"Retry-After": retry_after} if retry_after else {})


def whole(finish_reason="stop", **message):
    return Raw(json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]}).encode())


def in_turn(*answers):
    answers = iter(answers)
    return lambda _: next(answers)


def gateway(answer=lambda _: "Hello", owned_by="vllm", **told):
    server = ReplayEngine(answer)
    listed = {"data": [{"id": "smol", "owned_by": owned_by, "draftdeck": told}]}
    server.pages["/v1/models"] = Raw(json.dumps(listed).encode())
    return server


def test_a_call_names_its_job_and_purpose_and_takes_no_proxy(monkeypatch):
    with ReplayEngine(key="secret") as server, ReplayEngine() as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        reply = connect_model(server.url, "secret", "決算").ask(request(purpose="review"))

    (seen,) = server.requests
    assert (reply.text, reply.cut_off) == ("Hello there.", False)
    headers = {name.lower(): value for name, value in seen.headers.items()}
    assert (headers[PURPOSE_HEADER.lower()], headers["x-draftdeck-job"]) == ("review", "%E6%B1%BA%E7%AE%97")
    assert (seen.body["max_tokens"], seen.body["chat_template_kwargs"]) == (100, {"enable_thinking": False})


def test_the_environment_adds_nothing_to_a_call(monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer theirs\nX-Team: theirs\nX-DraftDeck-Job: theirs")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    with ReplayEngine(key="secret") as server:
        connect_model(server.url, "secret", "deck").ask(request())

    assert [name for name, value in server.requests[0].headers.items() if "theirs" in value] == []


def test_cancelling_closes_the_connection():
    control = Control()
    with ReplayEngine(lambda _: Say(hold=threading.Event())) as server, ThreadPoolExecutor() as pool:
        call = pool.submit(connect_model(server.url, None, "job").ask, request(control=control))
        wait_until(lambda: server.requests)
        control.cancel.set()

        with pytest.raises(ModelError, match="stopped"):
            call.result()
        assert server.requests[0].left.wait(30)


@pytest.mark.parametrize(("field", "max_tokens"), [("thinking_token_budget", 1140), (None, 4196)])
def test_thinking_gets_room_and_a_budget_only_where_one_is_taken(field, max_tokens):
    with gateway(thinking_budget_field=field) as server:
        connect_model(server.url, None, "job").ask(request(thinking=True))

    (seen,) = server.requests
    assert (seen.body["max_tokens"], seen.body["chat_template_kwargs"]) == (max_tokens, {"enable_thinking": True})
    assert seen.body.get("thinking_token_budget") == (field and 1024)


def test_llama_cpps_compact_grammar_gives_way_to_a_thought():
    with gateway(owned_by="llamacpp") as server:
        model = connect_model(server.url, None, "job")
        model.ask(request())
        model.ask(request(thinking=True))

    assert [{"grammar", "response_format"} & seen.body.keys() for seen in server.requests] == [
        {"grammar"},
        {"response_format"},
    ]


@pytest.mark.parametrize(
    ("version", "field"),
    [("0.36.0", "structured_outputs"), ("0.11.0rc1", "structured_outputs"), ("0.9.2", "response_format")],
)
@pytest.mark.parametrize("thinking", [False, True])
def test_a_vllm_that_knows_grammars_gets_the_compact_one(version, field, thinking):
    with gateway(version=version) as server:
        connect_model(server.url, None, "job").ask(request(thinking=thinking))

    (seen,) = server.requests
    assert {"grammar", "response_format", "structured_outputs"} & seen.body.keys() == {field}
    assert seen.schema["properties"] == SCHEMA["properties"]


def test_a_vllm_that_refuses_the_grammar_gets_the_schema():
    refused = Raw(b'{"error": {"message": "Outlines backend does not support grammar specifications"}}', 400)
    with gateway(in_turn(refused, "Done"), version="0.36.0") as server:
        assert connect_model(server.url, None, "job").ask(request()).text == "Done"

    assert server.requests[1].body["response_format"]["json_schema"]["schema"] == SCHEMA
    assert "structured_outputs" not in server.requests[1].body


@pytest.mark.parametrize(("owned_by", "is_asked"), [("vllm", True), ("other", False)])
def test_vllm_is_asked_to_end_a_loop_which_counts_as_cut_off(owned_by, is_asked):
    with gateway(lambda _: Say("and and", "repetition"), owned_by) as server:
        assert connect_model(server.url, None, "job").ask(request()).cut_off

    assert ("repetition_detection" in server.requests[0].body) == is_asked


def test_content_that_comes_in_parts_is_their_text():
    parts = [{"type": "thinking", "text": "Hmm"}, {"type": "text", "text": "Hel"}, {"type": "text", "text": "lo"}]
    with gateway(lambda _: whole(content=parts)) as server:
        assert connect_model(server.url, None, "job").ask(request()).text == "Hello"


def test_half_a_surrogate_pair_and_a_pasted_keys_newline_stop_no_call():
    with ReplayEngine(key="secret") as server:
        connect_model(server.url, "secret\n", "job").ask(Request((Message("user", "売上\ud83d 📈"),), None, 10))

    assert server.requests[0].prompt == "売上\ufffd 📈"


@pytest.mark.parametrize("first", [Say("", "length", reasoning="Hmm"), refusal(400, retry_after=None)])
def test_a_thought_that_leaves_no_answer_is_asked_again_without_thinking(first):
    with gateway(in_turn(first, "Done")) as server:
        assert connect_model(server.url, None, "job").ask(request(thinking=True)).text == "Done"

    assert [seen.body["chat_template_kwargs"]["enable_thinking"] for seen in server.requests] == [True, False]


def test_a_full_queue_and_a_restart_are_waited_out_and_told_once():
    told = []
    with gateway(in_turn(refusal(), refusal(429), "Done")) as server:
        assert connect_model(server.url, None, "job", say=told.append).ask(request()).text == "Done"

    assert told == ["Waiting for the model server: The engine is restarting."]


def test_the_wait_ends_at_the_deadline_or_else_with_our_patience(monkeypatch):
    with gateway(lambda _: refusal(retry_after="600")) as server:
        model = connect_model(server.url, None, "job")
        with pytest.raises(ModelError, match="stopped"):
            model.ask(request(control=Control(deadline=time.monotonic() + 0.3)))
        monkeypatch.setattr(client, "_PATIENCE_SECONDS", 0.01)
        with pytest.raises(ModelError, match=r"has taken no call .* is restarting"):
            model.ask(request())


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (refusal(state="failed"), "The engine is failed"),
        (refusal(retry_after=None), "The engine is restarting"),
        (refusal(500), "The engine is restarting"),
        (capture("vllm-0.32/err_wrong_key.json"), "Unauthorized"),
        (Raw(b"<h1>Bad\ngateway</h1>", 502, "text/html"), "Bad gateway"),
        (Raw(b"<h1>Hello</h1>", 200, "text/html"), "no answer"),
        (Say(die=True), "Lost the connection"),
        (Say("Half", "abort"), "broke off"),
        (Say("Half", "content_filter"), "refused to answer"),
        (whole(content=None, refusal="No."), "refused to answer"),
    ],
)
def test_any_other_failure_is_told_after_one_try(answer, message):
    with gateway(lambda _: answer) as server, pytest.raises(ModelError, match=message):
        connect_model(server.url, None, "job").ask(request())

    assert len(server.requests) == 1


@pytest.mark.engine
def test_a_profiles_writer_reaches_the_model():
    with serving("--profile", TEST_PROFILE) as served:
        assert connect_model(served.url, served.key, "job").writer == "quick"


def test_a_redirect_is_not_followed_and_a_key_is_never_quoted():
    with ReplayEngine() as server:
        server.pages["/moved"] = Raw(b"", 302, headers={"Location": f"{server.url}/models"})
        assert fetch(server.url.replace("/v1", "/moved"), "secret").status == 302
        broken = fetch(f"{server.url}/models", "sec\nret")

    assert broken.status == 0
    assert "sec" not in broken.text
