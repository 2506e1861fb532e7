"""The built provider package, driven over the daemon's protocol against a bare engine."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.support.dify_daemon import PluginError
from tests.support.replay import Raw, ReplayEngine, Say, capture

KEY = "the-key"
NEMOTRON = "NVIDIA-Nemotron-3.5-Lightning-30B-A3B-BF16"
SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}}
WRITERS_SCHEMA = SCHEMA | {"required": ["name"], "additionalProperties": False}
FROM_OUR_TOOLS = [{"role": "user", "content": "Hello", "name": "draftdeck-tools"}]
LOADING = Raw(b'{"error": {"message": "Loading model", "code": 503}}', 503)


@pytest.fixture
def engine():
    with ReplayEngine(key=KEY) as engine:
        yield engine


@pytest.fixture
def credentials(engine):
    return {"url": engine.url, "api_key": KEY}


@pytest.fixture
def ask(provider, credentials):
    def ask(prompt="Hello", *, model="draftdeck", stream=True, tools=(), stop=(), **parameters):
        chunks = provider.model(
            "invoke_llm",
            credentials,
            model,
            prompt_messages=[{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt,
            model_parameters=parameters,
            stream=stream,
            tools=tools,
            stop=stop,
        )
        return [chunk["delta"] for chunk in chunks]

    return ask


def text(deltas):
    return "".join(delta["message"]["content"] for delta in deltas)


def job_of(seen):
    return header_of(seen, "x-draftdeck-job")


def header_of(seen, wanted):
    return {name.lower(): value for name, value in seen.headers.items()}.get(wanted)


def sse(*deltas, finish_reason="stop"):
    choices = [{"index": 0, "delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": finish_reason}]
    body = "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)
    return Raw(body.encode(), content_type="text/event-stream")


def refusal(provider, credentials):
    with pytest.raises(PluginError) as raised:
        list(provider.model("validate_provider_credentials", credentials))
    assert raised.value.kind == "CredentialsValidateFailedError"
    return str(raised.value)


@pytest.mark.parametrize("url", [" http://127.0.0.1:{}/v1/ ", "http://127.0.0.1:{}", "\u3000127.0.0.1:{}\n"])
def test_credentials_are_forgiven_their_spaces_and_a_missing_v1(provider, engine, url):
    typed = {"url": url.format(engine.port), "api_key": f" {KEY}\n"}

    assert next(provider.model("validate_provider_credentials", typed))["result"] is True


@pytest.mark.parametrize(
    ("change", "explanation"),
    [
        ({"api_key": "wrong"}, "refused the API key"),
        ({"api_key": None}, "needs an API key"),
        ({"api_key": "ｋｅｙ"}, "full-width"),
        ({"url": "not an address"}, "not a server address"),
    ],
)
def test_bad_credentials_are_explained(provider, credentials, change, explanation):
    assert explanation in refusal(provider, credentials | change)


def test_localhost_is_explained_as_the_container(provider, closed_port):
    assert "container itself" in refusal(provider, {"url": f"http://127.0.0.1:{closed_port}"})


@pytest.mark.parametrize(
    ("page", "explanation"),
    [
        (LOADING, "not ready. Loading a model takes minutes"),
        (Raw(b"<html>Dashboard</html>", content_type="text/html"), "not as a model server"),
        (Raw(b'{"detail": "Not Found"}', 404), "not as a model server"),
    ],
)
def test_a_server_that_lists_no_models_is_explained(provider, engine, credentials, page, explanation):
    engine.pages["/v1/models"] = page

    assert explanation in refusal(provider, credentials)


def test_a_reply_streams_and_ends_with_the_servers_own_usage(ask, engine):
    engine.answer = lambda _: Say("売上は前年より伸びました。", tokens=77)

    deltas = ask("売上は？", temperature=1.3, top_p=0.9, seed=4, max_tokens=100, stop=["END", ""])

    assert text(deltas) == "売上は前年より伸びました。"
    assert len([delta for delta in deltas if delta["message"]["content"]]) > 1
    assert (deltas[-1]["usage"]["prompt_tokens"], deltas[-1]["usage"]["completion_tokens"]) == (20, 77)
    assert deltas[-1]["finish_reason"] == "stop"
    assert engine.requests[0].body == {
        "model": "smol",
        "messages": [{"role": "user", "content": "売上は？"}],
        "temperature": 1.3,
        "top_p": 0.9,
        "seed": 4,
        "max_tokens": 100,
        "stop": ["END"],
        "stream": True,
        "stream_options": {"include_usage": True},
        "chat_template_kwargs": {"enable_thinking": False},
    }


def test_a_reply_that_is_not_streamed_is_one_chunk(ask):
    (delta,) = ask(stream=False)

    assert delta["message"]["content"] == "Hello there."
    assert delta["usage"]["total_tokens"] == 23


@pytest.mark.parametrize(("context", "cap"), [(131072, 16384), (2048, None)])
def test_tokens_are_capped_where_the_context_has_room_for_the_cap(ask, engine, context, cap):
    engine.context = context

    ask()

    assert engine.requests[0].body.get("max_tokens") == cap


@pytest.mark.parametrize(
    "told", [{"root": f"/models/{NEMOTRON}"}, {"draftdeck": {"model": f"nvidia/{NEMOTRON}"}}], ids=["vllm", "gateway"]
)
def test_the_nemotron_model_is_found_under_whatever_name_it_is_served(ask, engine, told):
    with pytest.raises(PluginError, match="it serves smol"):
        ask(model="nemotron-3.5-lightning")
    served = [{"id": "other"}, {"id": "house", **told}]
    engine.pages["/v1/models"] = Raw(json.dumps({"data": served}).encode())

    ask(model="nemotron-3.5-lightning")

    assert [seen.body["model"] for seen in engine.requests] == ["house"]


def test_a_custom_model_learns_its_context_and_has_every_parameter(provider, credentials, ask, engine):
    saved = next(provider.model("validate_model_credentials", credentials, "smol"))["credentials"]
    schema = next(provider.model("get_ai_model_schemas", saved, "smol"))["model_schema"]
    ask(model="smol", job_id="mine")

    assert schema["model_properties"]["context_size"] == 8192
    assert "structured-output" in schema["features"]
    assert job_of(engine.requests[0]) == "mine"
    with pytest.raises(PluginError, match="does not serve typo"):
        list(provider.model("validate_model_credentials", credentials, "typo"))
    with pytest.raises(PluginError, match="must be a number"):
        list(provider.model("validate_model_credentials", credentials | {"context_size": "128k"}, "smol"))


@pytest.mark.parametrize(
    ("job_id", "header"),
    [
        ("run-1", "run-1"),
        ("提案\r\nX: y", "%E6%8F%90%E6%A1%88%0D%0AX%3A%20y"),
        ("run-{{#sys.workflow_run_id#}}", None),
        ("run-sys.workflow_run_id", None),
        ("chat-sys.conversation_id", None),
        (" ", None),
    ],
)
def test_the_job_travels_in_a_header_unless_it_is_an_unresolved_variable(ask, engine, job_id, header):
    ask(job_id=job_id)

    assert job_of(engine.requests[0]) == header


def test_the_purpose_travels_in_a_header(ask, engine):
    ask(purpose="下書き\r\n1")

    assert header_of(engine.requests[0], "x-draftdeck-purpose") == quote("下書き\r\n1")


@pytest.mark.parametrize("status", [429, 503])
def test_a_server_that_says_when_to_come_back_is_asked_again(ask, engine, status):
    busy, times = Raw(b'{"error": {"message": "Busy"}}', status, headers={"Retry-After": "1"}), []
    engine.pages["/v1/models"] = lambda: engine.pages.pop("/v1/models") and busy
    engine.answer = lambda _: times.append(time.monotonic()) or (busy if len(times) == 1 else "At last.")

    assert text(ask()) == "At last."
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize(
    ("state", "seconds", "explanation"), [("restarting", "600", "another try in 600 s"), ("failed", "1", "Down$")]
)
def test_a_wait_that_cannot_help_is_not_begun(ask, engine, state, seconds, explanation):
    body = json.dumps({"error": {"message": "Down", "state": state}}).encode()
    engine.answer = lambda _: Raw(body, 503, headers={"Retry-After": seconds})

    with pytest.raises(PluginError, match=explanation) as raised:
        ask()

    assert (raised.value.kind, len(engine.requests)) == ("InvokeServerUnavailableError", 1)


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_thinking_is_switched_on_with_its_budget_and_shown_in_tags(ask, engine, field):
    engine.answer = lambda _: sse({field: "Let me "}, {field: "see."}, {"content": "Four."})

    deltas = ask(enable_thinking=True, thinking_budget=64)

    assert text(deltas) == "<think>\nLet me see.\n</think>Four."
    assert engine.requests[0].body["chat_template_kwargs"] == {"enable_thinking": True}
    assert engine.requests[0].body["thinking_token_budget"] == engine.requests[0].body["thinking_budget_tokens"] == 64


def test_a_budget_is_not_sent_with_thinking_off(ask, engine):
    ask(thinking_budget=64)

    assert "thinking_token_budget" not in engine.requests[0].body


@pytest.mark.parametrize(
    "parameters",
    [
        {"response_format": "json_schema", "json_schema": json.dumps({"name": "llm_response", "schema": SCHEMA})},
        {"json_schema": json.dumps(SCHEMA)},
    ],
    ids=["as Dify sends it", "as graphon sends it"],
)
def test_structured_output_sends_the_schema_and_hides_the_thinking(ask, engine, parameters):
    engine.answer = lambda _: Say('{"name": "Mars"}', reasoning='Perhaps {"name": "Pluto"}')

    deltas = ask(enable_thinking=True, **parameters)

    assert text(deltas) == '{"name": "Mars"}'
    assert engine.requests[0].body["response_format"]["json_schema"]["schema"] == SCHEMA


@pytest.mark.parametrize(("kind", "field"), [("vllm", "structured_outputs"), ("llama.cpp", "grammar")])
def test_only_our_own_tools_get_the_compact_grammar(ask, engine, kind, field):
    engine.kind, engine.answer = kind, lambda _: '{"name":"Mars"}'

    ask(FROM_OUR_TOOLS, json_schema=json.dumps(WRITERS_SCHEMA))
    ask(json_schema=json.dumps(WRITERS_SCHEMA))

    ours, theirs = engine.requests
    assert [{field, "response_format"} & seen.body.keys() for seen in (ours, theirs)] == [{field}, {"response_format"}]
    assert ours.schema == WRITERS_SCHEMA
    assert ["repetition_detection" in seen.body for seen in (ours, theirs)] == [kind == "vllm", False]


def test_a_refused_grammar_gives_way_to_the_schema(ask, engine):
    refused = capture("vllm-0.32/err_schema_bad_stream.sse")
    engine.answer = lambda seen: refused if "structured_outputs" in seen.body else '{"name":"Mars"}'

    assert text(ask(FROM_OUR_TOOLS, json_schema=json.dumps(WRITERS_SCHEMA))) == '{"name":"Mars"}'
    assert len(engine.requests) == 2


def test_content_that_comes_in_parts_is_their_text(ask, engine):
    engine.answer = lambda _: sse({"content": [{"type": "text", "text": "Hel"}]}, {"content": "lo"})

    assert text(ask()) == "Hello"


def test_json_goes_out_in_few_chunks(ask, engine):
    reply = json.dumps({"name": list(range(400))})
    engine.answer = lambda _: reply

    deltas = ask(json_schema=json.dumps(SCHEMA))

    assert text(deltas) == reply
    assert len(deltas) < len(reply) / 40


def test_a_real_servers_whole_reply_passes(ask, engine):
    engine.answer = lambda _: capture("vllm-0.32/thinking_off_json_stream.sse")

    assert len(json.loads(text(ask(response_format="json_object")))["slides"]) == 2


def test_tool_calls_are_put_together_and_can_be_answered(ask, engine):
    tool = {"name": "sales", "description": "Sales by month", "parameters": SCHEMA}
    engine.answer = lambda _: sse(
        {"tool_calls": [{"index": 0, "id": "a", "function": {"name": "sales", "arguments": '{"name":'}}]},
        {"tool_calls": [{"index": 1, "id": "b", "function": {"name": "sales", "arguments": "{}"}}]},
        {"tool_calls": [{"index": 0, "function": {"arguments": '"July"}'}}]},
        finish_reason="tool_calls",
    )
    calls = [call for delta in ask(tools=[tool]) for call in delta["message"]["tool_calls"]]
    engine.answer = lambda _: "It sold 12."
    ask(
        [
            {"role": "user", "content": [{"type": "text", "data": "July?"}]},
            {"role": "assistant", "content": "<think>\nI will look.\n</think>", "tool_calls": calls[:1]},
            {"role": "tool", "content": "12", "tool_call_id": "a"},
        ]
    )

    assert [(call["id"], call["function"]["arguments"]) for call in calls] == [("a", '{"name":"July"}'), ("b", "{}")]
    assert engine.requests[0].body["tools"] == [{"type": "function", "function": tool}]
    assert engine.requests[1].body["messages"] == [
        {"role": "user", "content": "July?"},
        {"role": "assistant", "content": "", "tool_calls": calls[:1]},
        {"role": "tool", "content": "12", "tool_call_id": "a"},
    ]


@pytest.mark.parametrize(
    ("answer", "kind", "explanation"),
    [
        (capture("vllm-0.32/err_wrong_key.json"), "InvokeAuthorizationError", "refused the API key"),
        (capture("vllm-0.32/err_context_max_tokens.json"), "InvokeBadRequestError", "max_model_len=2048"),
        (capture("vllm-0.32/err_tools.json"), "InvokeBadRequestError", "--enable-auto-tool-choice"),
        (capture("llama.cpp/err_ctx.json"), "InvokeBadRequestError", "exceeds the available context"),
        (capture("vllm-0.32/err_schema_bad_stream.sse"), "InvokeBadRequestError", "Grammar error"),
        (capture("vllm-0.32/midstream_engine_death.sse"), "InvokeServerUnavailableError", "EngineCore"),
        (capture("vllm-0.32/reasoning_budget_stream.sse"), "InvokeBadRequestError", "cut off.*Raise Max tokens"),
        (capture("vllm-0.32/repetition_detection.sse"), "InvokeBadRequestError", "repeating itself"),
        (Say("", "length", reasoning="Hmm"), "InvokeBadRequestError", "Thinking used every token"),
        (sse({"refusal": "No."}), "InvokeBadRequestError", "refused to answer"),
        (Say("## Half a deck", die=True), "InvokeConnectionError", "broke"),
        (sse({"content": "## Half"}, finish_reason=None), "InvokeConnectionError", "before the reply was complete"),
        (Raw(b"data: {oops\n\n", content_type="text/event-stream"), "InvokeServerUnavailableError", "not JSON"),
        (Raw(b'{"error": {"message": "Busy"}}', 429), "InvokeRateLimitError", "Busy"),
        (LOADING, "InvokeServerUnavailableError", "not ready"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_failure_is_one_of_difys_errors(ask, engine, answer, kind, explanation):
    engine.answer = lambda _: answer

    with pytest.raises(PluginError, match=explanation) as raised:
        ask()

    assert raised.value.kind == kind
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    ("parameters", "explanation"),
    [
        ({"json_schema": "{"}, "not valid JSON"),
        ({"response_format": "json_schema"}, "needs the JSON schema"),
        ({"response_format": "json_object"}, "not complete JSON"),
    ],
)
def test_structured_output_that_cannot_be_had_is_an_error(ask, parameters, explanation):
    with pytest.raises(PluginError, match=explanation):
        ask(**parameters)


def test_a_picture_is_refused_rather_than_dropped(ask):
    picture = {"type": "image", "format": "png", "mime_type": "image/png", "base64_data": "AA=="}

    with pytest.raises(PluginError, match="reads text only"):
        ask([{"role": "user", "content": [picture]}])


@pytest.mark.parametrize("piece", [" ", "- 売上を伸ばすために販路を広げる\n"])
def test_a_runaway_reply_is_stopped_at_the_server(ask, engine, piece):
    engine.answer = lambda _: Say("## Plan\n" + piece * 200_000, pause=0.001)

    with pytest.raises(PluginError, match="repeating itself"):
        ask()

    assert engine.requests[0].left.wait(60)


def test_a_long_regular_table_is_no_runaway(ask, engine):
    table = "".join(f"| Branch {number} | 0 | 0 | 0 |\n" for number in range(120))
    engine.answer = lambda _: table

    assert text(ask()) == table


def test_the_time_limit_ends_a_call_and_its_generation(ask, engine):
    engine.answer = lambda _: Say(hold=threading.Event())

    with pytest.raises(PluginError, match="not finished after 2 s"):
        ask(time_limit=2)

    assert engine.requests[0].left.wait(60)


def test_eight_calls_run_at_once_and_keep_apart(ask, engine):
    all_arrived = threading.Barrier(8, timeout=120)

    def echo(seen):
        all_arrived.wait()
        return Say(f"Answer to {seen.prompt}", pause=0.005)

    engine.answer = echo
    prompts = [f"question {number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda prompt: text(ask(prompt)), prompts))

    assert answers == [f"Answer to {prompt}" for prompt in prompts]


def test_tokens_are_counted_with_no_server(provider):
    messages = [{"role": "user", "content": "売上" * 500}]

    (answer,) = provider.model("get_llm_num_tokens", {}, prompt_messages=messages, tools=[])

    assert 1000 <= answer["num_tokens"] < 1100


def test_the_environment_adds_nothing_to_a_call(start_plugin, engine, credentials):
    theirs = dict.fromkeys(("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"), "theirs")
    with start_plugin(
        "provider", OPENAI_CUSTOM_HEADERS="Authorization: Bearer theirs\nX-Team: theirs", **theirs
    ) as own:
        prompt = [{"role": "user", "content": "Hello"}]
        list(
            own.model(
                "invoke_llm",
                credentials,
                "draftdeck",
                prompt_messages=prompt,
                model_parameters={},
                stream=True,
                tools=(),
                stop=(),
            )
        )

    assert [name for name, value in engine.requests[0].headers.items() if "theirs" in value] == []
