"""The writer's model, behind our own gateway.

It uses `http.client` and whole replies: the `openai` package takes over a second to import, and on a small machine
every streamed token that Python handles takes a core from the engine.
"""

import http.client
import json
import select
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

from draftdeck.control import Control
from draftdeck.llm import Model, ModelError, Reply, Request
from draftdeck.protocol import SHARE_HEADER, job_header
from draftdeck.service.grammar import compact_grammar

_TIMEOUT_SECONDS = 30
_POLL_SECONDS = 0.2


def connect_model(url: str, key: str | None, job: str, parallel: int | None = None) -> Model:
    """Returns the model that the gateway at `url` serves, with every call filed under `job`."""
    headers = {"Content-Type": "application/json", **job_header(job)} | (
        {"Authorization": f"Bearer {key}"} if key else {}
    )
    if not (served := next(iter(_call(f"{url}/models", headers, None, Control()).get("data") or []), None)):
        raise ModelError("The server lists no model.")

    def ask(request: Request, more_headers: Mapping[str, str] = {}) -> Reply:
        body = {
            "model": served["id"],
            "messages": [asdict(message) for message in request.messages],
            "max_tokens": request.max_tokens,
            "temperature": request.temperature,
            "chat_template_kwargs": {"enable_thinking": False},
            **_format(request.schema, takes_grammar=served.get("owned_by") == "llamacpp"),
        }
        match _call(f"{url}/chat/completions", {**headers, **more_headers}, body, request.control):
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                return Reply(message.get("content") or "", choice.get("finish_reason") in ("length", "repetition"))
        raise ModelError("The server's reply held no answer.")

    def prepare(request: Request) -> None:
        if ours.get("shares_prompts"):
            # It only saves time, and the calls that follow report what is wrong.
            with suppress(ModelError):
                ask(request, {SHARE_HEADER: "1"})

    ours = served.get("draftdeck", {})
    context_tokens = served.get("max_model_len") or Model.context_tokens
    return Model(ask, context_tokens, parallel or ours.get("parallel") or Model.parallel, prepare)


def _format(schema: Mapping[str, Any] | None, *, takes_grammar: bool) -> dict[str, Any]:
    if schema is None:
        return {}
    if takes_grammar and (grammar := compact_grammar(schema)):
        return {"grammar": grammar}
    return {"response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}}


def _call(url: str, headers: Mapping[str, str], body: Mapping[str, Any] | None, control: Control) -> dict[str, Any]:
    address = urlsplit(url)
    try:
        with closing(http.client.HTTPConnection(address.netloc, timeout=_TIMEOUT_SECONDS)) as connection:
            connection.request("POST" if body else "GET", address.path, json.dumps(body) if body else None, headers)
            while not select.select([connection.sock], [], [], _POLL_SECONDS)[0]:
                # Closing the connection is what stops the generation.
                if control.should_stop:
                    raise ModelError("The call was stopped.")
            response = connection.getresponse()
            text = response.read().decode(errors="replace")
    except (OSError, http.client.HTTPException) as error:
        raise ModelError(f"Lost the connection to the gateway at {address.netloc}: {error}.") from None
    try:
        reply = json.loads(text)
    except ValueError:
        reply = None
    match reply:
        case {"error": {"message": message}} | {"error": str(message)}:
            raise ModelError(f"The model server failed: {message}")
        case dict() if response.status == http.HTTPStatus.OK:
            return reply
    raise ModelError(f"The model server answered {response.status} with: {' '.join(text.split())[:200]}")
