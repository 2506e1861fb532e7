"""The writers' model, behind our own gateway."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import quote

from draftdeck.making.llm.model import Model, ModelError, Reply, Request
from draftdeck.messages import Notice
from draftdeck.network.completions import grammar_fields, loop_guard, refuses_grammars
from draftdeck.network.http_client import fetch
from draftdeck.network.protocol import PURPOSE_HEADER, SHARE_HEADER, job_header

_THINKING_BUDGET_TOKENS = 1024
# Where the engine takes no budget, only the limit of the whole reply can end a thought.
_UNBUDGETED_THINKING_TOKENS = 4096
# An engine that ends a thought spends a few tokens on closing it.
_CLOSING_TOKENS = 16


def connect_model(
    url: str, key: str | None, job: str, parallel: int | None = None, say: Callable[[str], None] = lambda _: None
) -> Model:
    """Returns the model that the gateway at `url` serves, with every call filed under `job`."""
    # `openai` takes a second to import, which a command that starts an engine has spent while that loads.
    from draftdeck.serving.service.client import BadRequestError, Client

    served = _served_model(url, key)
    ours = served.get("draftdeck", {})
    client = Client(url, key, job_header(job), say)

    def call(request: Request, headers: Mapping[str, str] = {}) -> Reply:
        purpose = {PURPOSE_HEADER: quote(request.purpose)} if request.purpose else {}
        labels, grammar = {"extra_headers": {**purpose, **headers}}, _grammar(request, served)
        try:
            return client.complete(_arguments(request, served, grammar) | labels, request.control)
        except BadRequestError as refusal:
            if not (grammar and refuses_grammars(str(refusal))):
                raise
        return client.complete(_arguments(request, served, {}) | labels, request.control)

    def ask(request: Request) -> Reply:
        if request.thinking:
            # The room to think may not fit the context, or the thought may use it all up.
            with suppress(BadRequestError):
                reply = call(request)
                if not reply.cut_off:
                    return reply
        return call(replace(request, thinking=False))

    def prepare(request: Request) -> None:
        if ours.get("shares_prompts"):
            # It only saves time, and the calls that follow report what is wrong.
            with suppress(ModelError):
                call(request, {SHARE_HEADER: "1"})

    return Model(
        ask,
        context_tokens=served.get("max_model_len") or Model.context_tokens,
        parallel=parallel or ours.get("parallel") or Model.parallel,
        prepare=prepare,
        writer=ours.get("writer") or Model.writer,
    )


def shares_prompts(url: str, key: str | None) -> bool:
    """Whether the gateway's engine can read one call's prompt for all its slots."""
    return bool(_served_model(url, key).get("draftdeck", {}).get("shares_prompts"))


def _served_model(url: str, key: str | None) -> dict[str, Any]:
    response = fetch(f"{url}/models", key)
    match response.json:
        case {"data": [{"id": str()} as served, *_]}:
            return dict(served)
        case {"error": {"message": message}} | {"error": str(message)}:
            raise ModelError(Notice("The model server failed: {message}", message=message))
    if response.status == 0:
        raise ModelError(Notice("Lost the connection to the gateway at {url}: {error}.", url=url, error=response.text))
    raise ModelError(Notice("The server lists no model."))


def _grammar(request: Request, served: Mapping[str, Any]) -> dict[str, Any]:
    if request.schema is None:
        return {}
    version = served.get("draftdeck", {}).get("version")
    return grammar_fields(request.schema, served.get("owned_by"), version, thinking=request.thinking)


def _arguments(request: Request, served: Mapping[str, Any], grammar: Mapping[str, Any]) -> dict[str, Any]:
    extra: dict[str, Any] = {"chat_template_kwargs": {"enable_thinking": request.thinking}, **grammar}
    if request.schema is not None and not grammar:
        extra["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": request.schema}}
    thinking_tokens = _UNBUDGETED_THINKING_TOKENS if request.thinking else 0
    if request.thinking and (budget_field := served.get("draftdeck", {}).get("thinking_budget_field")):
        extra[budget_field] = _THINKING_BUDGET_TOKENS
        thinking_tokens = _THINKING_BUDGET_TOKENS + _CLOSING_TOKENS
    return {
        "model": served["id"],
        "messages": [asdict(message) for message in request.messages],
        "max_tokens": request.max_tokens + thinking_tokens,
        "temperature": request.temperature,
        "extra_body": extra | loop_guard(served.get("owned_by")),
    }
