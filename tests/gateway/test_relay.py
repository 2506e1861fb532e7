"""What clients and the engine see of each other, and how each ending of a call is recorded."""

import json
import threading
from http.client import HTTPConnection

import httpx
import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftdeck.network.protocol import SHARE_HEADER
from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.gateway.reply import ReplyReader
from draftdeck.serving.jobs import Call, StoredRun
from draftdeck.serving.service import open_session
from tests.support.replay import Raw, Say, capture
from tests.support.serving import GatewayClient, stored, wait_until

TOOL_CALL = {"id": "call_1", "type": "function", "function": {"name": "render", "arguments": '{"題":"売上"}'}}


def ended_call(gateway, job):
    return wait_until(lambda: gateway.job(job) and [call for call in stored(Call, job_id=job) if call.ended_at])[0]


def chunks(response):
    return [json.loads(line[6:]) for line in response.text.splitlines() if line.startswith("data: {")]


def test_the_openai_client_gets_reasoning_and_tool_calls(gateway, engine):
    engine.answer = lambda _: Say("売上は伸びた。", "tool_calls", reasoning="Think.", tool_calls=[TOOL_CALL])
    ask = {"model": "draftdeck", "messages": [{"role": "user", "content": "hi"}]}
    with openai.OpenAI(
        base_url=gateway.url, api_key=gateway.key, http_client=openai.DefaultHttpxClient(trust_env=False)
    ) as client:
        whole = client.chat.completions.create(**ask).choices[0].message
        deltas = [chunk.choices[0].delta for chunk in client.chat.completions.create(**ask, stream=True)]

    assert (whole.content, whole.reasoning, whole.tool_calls[0].to_dict()) == ("売上は伸びた。", "Think.", TOOL_CALL)
    assert "".join(delta.content or "" for delta in deltas) == "売上は伸びた。"
    assert deltas[1].reasoning == "Think."
    assert deltas[-2].tool_calls[0].function.arguments == '{"題":"売上"}'


def test_the_request_reaches_the_engine_with_the_served_name_and_its_job_as_the_session(gateway, engine):
    fields = {"tools": [TOOL_CALL], "chat_template_kwargs": {"enable_thinking": False}, "thinking_token_budget": 8}

    gateway.chat("週報 7", **fields)
    gateway.chat(model="another")

    first, second = engine.requests
    assert first.body == {"model": "smol", "messages": [{"role": "user", "content": "売上をまとめて"}], **fields}
    assert first.headers["X-Session-ID"] == "%E9%80%B1%E5%A0%B1%207"
    assert "Authorization" not in first.headers
    assert second.body["model"] == "another"


@pytest.mark.parametrize("options", [None, {"include_usage": False}])
def test_usage_is_always_recorded_but_sent_only_to_a_client_that_asked(gateway, engine, options):
    response = gateway.chat("job", stream=True, stream_options=options)

    assert all(chunk["choices"] and "usage" not in chunk for chunk in chunks(response))
    assert response.text.endswith("data: [DONE]\n\n")
    assert gateway.job("job")["completion_tokens"] == 3


def test_a_call_points_to_the_engine_run_and_keeps_no_text(gateway, engine, home):
    engine.answer = lambda _: "a secret reply"

    gateway.chat("job", messages=[{"role": "user", "content": "a secret prompt"}])

    (run,) = stored(StoredRun, id=ended_call(gateway, "job").engine_run_id)
    assert (run.engine, run.version, run.model, run.attached) == ("vllm", "0.32.0", "smol", True)
    assert not any(b"secret" in path.read_bytes() for path in home.glob("draftdeck.db*"))


def test_a_client_that_leaves_a_stream_stops_the_generation(gateway, engine):
    engine.answer = lambda _: Say(hold=threading.Event())

    with gateway.stream("job") as response:
        next(response.iter_lines())

    wait_until(engine.requests[0].left.is_set)
    call = ended_call(gateway, "job")
    assert (call.status, call.completion_tokens) == ("cancelled", None)


def test_a_client_that_leaves_a_whole_call_stops_the_generation(gateway, engine):
    engine.answer = lambda _: Say(hold=threading.Event())
    connection = HTTPConnection(httpx.URL(gateway.url).netloc.decode())
    connection.request("POST", "/v1/chat/completions", "{}", {**gateway.http.headers, "X-DraftDeck-Job": "job"})
    wait_until(lambda: engine.requests)

    connection.close()

    wait_until(engine.requests[0].left.is_set)
    assert ended_call(gateway, "job").status == "cancelled"


def test_a_client_that_leaves_at_the_finish_reason_has_not_cancelled(gateway):
    with gateway.stream("job") as response:
        next(line for line in response.iter_lines() if '"stop"' in line)

    call = ended_call(gateway, "job")
    assert (call.status, call.completion_tokens) == ("done", 3)


def test_an_engine_that_dies_is_an_error_for_the_client_and_in_the_store(gateway, engine):
    engine.answer = lambda _: Say(die=True)

    streamed, whole = gateway.chat("streamed", stream=True), gateway.chat("whole")

    assert chunks(streamed)[1]["choices"][0]["delta"]["content"] == "Hell"
    assert "The engine stopped" in chunks(streamed)[-1]["error"]["message"]
    assert (whole.status_code, whole.json()["error"]["type"]) == (502, "engine_error")
    assert ended_call(gateway, "streamed").status == ended_call(gateway, "whole").status == "failed"


def test_a_reply_that_the_engine_aborted_has_failed(gateway, engine):
    engine.answer = lambda _: Say(finish_reason="abort")

    gateway.chat("job", stream=True)
    whole = gateway.chat("whole")

    assert ended_call(gateway, "job").status == ended_call(gateway, "whole").status == "failed"
    assert (whole.status_code, whole.json()["error"]["type"]) == (502, "engine_error")


def test_the_engines_prompt_cache_is_cleared_by_a_new_salt(engine):
    with open_session(EngineChoice(url=engine.url), print) as session:
        for _ in range(2):
            assert session.clear_cache()
            GatewayClient(session.url, session.key).chat()

    assert len({seen.body["cache_salt"] for seen in engine.requests}) == 2


@pytest.mark.parametrize("engine", ["llama.cpp"], indirect=True)
def test_the_slots_of_an_attached_engine_are_left_alone(gateway, engine):
    gateway.http.post("/v1/chat/completions", json={}, headers={SHARE_HEADER: "1"}).raise_for_status()

    assert engine.requests[0].body == {"model": "smol"}
    assert not gateway.http.get("/v1/models").json()["data"][0]["draftdeck"]["shares_prompts"]


def test_a_stream_that_ends_in_mid_event_is_not_taken_for_a_whole_reply(gateway, engine):
    half = capture("llama.cpp/stream.sse").body[:700]
    engine.answer = lambda _: Raw(half, content_type="text/event-stream")

    assert "error" in chunks(gateway.chat("job", stream=True))[-1]
    assert ended_call(gateway, "job").status == "failed"


@pytest.mark.parametrize(
    ("status", "body"), [(200, b"<html>"), (502, b"Bad \xff gateway"), (500, b'{"detail":"\\u0000"}')]
)
def test_an_answer_that_is_no_completion_is_passed_on_and_recorded_as_failed(gateway, engine, status, body):
    engine.answer = lambda _: Raw(body, status)

    response = gateway.chat("job")

    assert (response.status_code, response.content) == (status, body)
    assert ended_call(gateway, "job").status == "failed"


@given(size=st.integers(1, 600), line_end=st.sampled_from([b"\n", b"\r\n"]))
def test_a_stream_reads_the_same_however_it_is_split(size, line_end):
    stream = (b": ping\n\n" + capture("vllm-0.32/repetition_detection.sse").body).replace(b"\n", line_end)
    reader = ReplyReader(keep_usage=True)

    passed = b"".join(reader.read_stream(stream[at : at + size]) for at in range(0, len(stream), size))

    assert (passed, reader.saw_end, reader.columns()["completion_tokens"]) == (stream, True, 7)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["delta", "finish_reason", "message", "completion_tokens"]), inner)
    ),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["choices", "usage", "error", "metrics", "timings"]), JSON))
def test_a_chunk_of_any_shape_is_passed_on(chunk):
    event = f"data: {json.dumps(chunk)}\n\n".encode()
    reader = ReplyReader(keep_usage=True)

    assert reader.read_stream(event) == event
    assert isinstance(reader.columns()["completion_tokens"], int | None)
