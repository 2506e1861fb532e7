"""Every captured reply of the real engines passes through unchanged, and is recorded for what it is."""

import json

import pytest

from draftdeck.serving.engine import EngineChoice
from draftdeck.serving.jobs import Call
from draftdeck.serving.service import open_session
from tests.support.replay import CAPTURES, Raw, ReplayEngine, capture
from tests.support.serving import GatewayClient, stored

UNKNOWN = (None, None, None, None, None)

# The status; then completion, drafted and accepted tokens, steps, and acceptance by position.
REPLIES = {
    "vllm-0.32/chat_nonstream.json": ("done", (30, 24, 20, 8, [7, 7, 6])),
    "vllm-0.32/chat_stream_usage.sse": ("done", (30, 24, 20, 8, [7, 7, 6])),
    "vllm-0.32/chat_stream_nousage.sse": ("cut_off", UNKNOWN),
    "vllm-0.32/chat_stop_string.sse": ("done", (13, None, None, None, None)),
    "vllm-0.32/chat_n2.json": ("cut_off", (12, None, None, None, None)),
    "vllm-0.32/chat_one_token.json": ("cut_off", (1, 0, 0, 0, [0, 0, 0])),
    "vllm-0.32/chat_json_schema_stream.sse": ("done", (92, 37, 29, 14, [11, 10, 8])),
    "vllm-0.32/chat_json_truncated.json": ("cut_off", (10, 0, 0, 0, [0, 0, 0])),
    "vllm-0.32/thinking_off_json_stream.sse": ("done", (98, 83, 47, 39, [25, 15, 7])),
    "vllm-0.32/reasoning_budget_stream.sse": ("cut_off", (18, 24, 9, 8, [4, 3, 2])),
    "vllm-0.32/reasoning_budget_json_stream.sse": ("done", (14, 9, 7, 4, [4, 2, 1])),
    "vllm-0.32/reasoning_exhausts_budget.json": ("cut_off", (10, 12, 8, 4, [3, 3, 2])),
    "vllm-0.32/repetition_detection.sse": ("cut_off", (7, 3, 3, 1, [1, 1, 1])),
    "llama.cpp/chat.json": ("cut_off", (40, 53, 25, None, None)),
    "llama.cpp/dspark_chat.json": ("cut_off", (25, 46, 7, None, None)),
    "llama.cpp/schema.json": ("done", (36, 72, 17, None, None)),
    "llama.cpp/schema_truncated.json": ("cut_off", (8, 16, 1, None, None)),
    "llama.cpp/stream.sse": ("cut_off", (40, 53, 25, None, None)),
    "llama.cpp/stream_nousage.sse": ("cut_off", (10, 15, 5, None, None)),
}
ERRORS = {
    "vllm-0.32/err_context_max_tokens.json": "5000",
    "vllm-0.32/err_context_prompt.json": "context length",
    "vllm-0.32/err_model.json": "The model … does not exist",
    "vllm-0.32/err_schema_bad.json": "Grammar error",
    "vllm-0.32/err_schema_bad_stream.sse": "Grammar error",
    "vllm-0.32/err_tools.json": "--enable-auto-tool-choice",
    "vllm-0.32/midstream_engine_death.sse": "EngineCore encountered an issue",
    "llama.cpp/err_ctx.json": "exceeds the available context size",
    "llama.cpp/err_schema.json": "Unable to generate parser",
}
REFUSED_KEYS = ("vllm-0.32/err_wrong_key.json", "llama.cpp/err_401.json")
PAGES = {
    "vllm": {"/v1/models": "vllm-0.32/models.json", "/version": "vllm-0.32/version.json"},
    "llama.cpp": {
        "/v1/models": "llama.cpp/v1_models.json",
        "/health": "llama.cpp/health.json",
        "/slots": "llama.cpp/slots.json",
    },
}
COUNTERS = ("vllm-0.32/metrics_1_before.txt", "vllm-0.32/metrics_2_after.txt", "llama.cpp/dspark_metrics.txt")


def replay(gateway, engine, name):
    engine.answer = lambda _: capture(name)
    streamed = {"stream": True, "stream_options": {"include_usage": True}} if name.endswith(".sse") else {}
    response = gateway.chat(name, **streamed)
    gateway.job(name)
    (call,) = stored(Call, job_id=name)
    return response, call


def test_no_captured_reply_is_left_out():
    # Start-up logs and the list of flags belong to the engine's tests.
    replies = {f"{path.parent.name}/{path.name}" for path in CAPTURES.glob("*/*.*") if ".meta" not in path.suffixes}
    pages = [name for pages in PAGES.values() for name in pages.values()]

    assert replies == {*REPLIES, *ERRORS, *REFUSED_KEYS, *COUNTERS, *pages}


def test_replies_pass_unchanged_and_are_recorded_with_the_engines_counts(gateway, engine, subtests):
    for name, (status, counts) in REPLIES.items():
        with subtests.test(name):
            response, call = replay(gateway, engine, name)

            assert (response.status_code, response.content) == (200, capture(name).body)
            assert (call.status, call.error) == (status, None)
            drafting = (call.drafted_tokens, call.accepted_tokens, call.draft_steps, call.accepted_by_position)
            assert (call.completion_tokens, *drafting) == counts


def test_errors_pass_unchanged_and_are_recorded_also_inside_a_stream(gateway, engine, subtests):
    for name, cause in ERRORS.items():
        with subtests.test(name):
            response, call = replay(gateway, engine, name)

            assert (response.status_code, response.content) == (capture(name).status, capture(name).body)
            assert (call.status, call.completion_tokens) == ("failed", None)
            assert cause in call.error


def test_a_key_that_the_engine_refuses_is_not_blamed_on_the_client(gateway, engine):
    for name in REFUSED_KEYS:
        response, call = replay(gateway, engine, name)

        assert (response.status_code, call.status) == (401, "failed")
        assert "DRAFTDECK_API_KEY" in response.json()["error"]["message"]


def test_times_and_reasoning_are_the_engines_own(gateway, engine):
    _, vllm = replay(gateway, engine, "vllm-0.32/reasoning_budget_json_stream.sse")
    _, llama = replay(gateway, engine, "llama.cpp/stream.sse")

    assert (vllm.prompt_tokens, vllm.reasoning_tokens) == (38, 6)
    assert (vllm.queue_seconds, vllm.prompt_seconds, vllm.decode_seconds) == pytest.approx((0.00817, 1.48, 4.39), 1e-3)
    assert vllm.started_at <= vllm.first_token_at <= vllm.ended_at
    assert (llama.cached_tokens, llama.queue_seconds, llama.prompt_seconds) == (37, None, pytest.approx(0.374561))
    # The capture's own `predicted_per_second`.
    assert gateway.job("llama.cpp/stream.sse")["stream_tokens_per_second"] == pytest.approx(2.1330998)


def test_a_reply_without_drafts_has_no_acceptance_rather_than_zero(gateway, engine):
    replay(gateway, engine, "vllm-0.32/chat_one_token.json")

    figures = gateway.job("vllm-0.32/chat_one_token.json")
    assert (figures["acceptance"], figures["tokens_per_step"], figures["stream_tokens_per_second"]) == (None,) * 3


@pytest.mark.parametrize(("kind", "model"), [("vllm", "smol"), ("llama.cpp", "models/360M-Q8_0.gguf")])
def test_the_model_list_tells_what_a_real_engine_serves(kind, model):
    with ReplayEngine(kind=kind, context=2048) as engine:
        engine.pages = {path: capture(name) for path, name in PAGES[kind].items()}
        with open_session(EngineChoice(url=engine.url), print) as session:
            models = GatewayClient(session.url, session.key).http.get("/v1/models").json()["data"]

    assert [(entry["id"], entry["max_model_len"]) for entry in models] == [(model, 2048), ("draftdeck", 2048)]
    assert models[0]["draftdeck"]["engine"] == kind
    assert models[0]["draftdeck"]["parallel"] >= 1


def test_vllms_counters_give_what_an_older_version_leaves_out_of_its_replies(gateway, engine):
    before, after = map(capture, COUNTERS[:2])
    reply = json.loads(capture("vllm-0.32/chat_nonstream.json").body)
    del reply["metrics"]["speculative_decoding"]
    engine.pages["/metrics"] = lambda: after if engine.requests else before
    engine.answer = lambda _: Raw(json.dumps(reply).encode())

    gateway.chat("old")

    figures = gateway.job("old")
    assert (figures["drafted_tokens"], figures["accepted_tokens"], figures["draft_steps"]) == (24, 20, 8)
    assert (figures["accepted_by_position"], figures["tokens_per_step"]) == ([7, 7, 6], 3.5)


@pytest.mark.parametrize("engine", ["llama.cpp"], indirect=True)
def test_llama_cpps_counters_give_steps_and_positions(gateway, engine):
    reply = json.loads(capture("llama.cpp/dspark_chat.json").body)
    reply["timings"] |= {"draft_n": 141, "draft_n_accepted": 20}

    def answer(_):
        engine.pages["/metrics"] = capture(COUNTERS[2])
        return Raw(json.dumps(reply).encode())

    engine.answer = answer

    gateway.chat("deck")

    figures = gateway.job("deck")
    assert (figures["drafted_tokens"], figures["draft_steps"], figures["accepted_by_position"]) == (141, 48, [12, 6, 2])
