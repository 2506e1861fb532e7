"""Turns Dify's prompt and parameters into the body of a chat completion."""

import json
import re
from collections.abc import Mapping, Sequence
from string import digits
from typing import Any

from dify_plugin.entities.model.message import (
    AssistantPromptMessage,
    PromptMessage,
    PromptMessageRole,
    PromptMessageTool,
    TextPromptMessageContent,
    ToolPromptMessage,
)
from dify_plugin.errors.model import InvokeBadRequestError

from draftdeck.messages import Notice
from draftdeck.network.completions import grammar_fields, loop_guard, sendable
from provider.server import ServedModel

DEFAULT_MAX_TOKENS = 16_384

_PASSED_ON = ("temperature", "top_p", "presence_penalty", "frequency_penalty", "seed", "max_tokens")
# vLLM's name and llama.cpp's; each ignores the other's.
_BUDGET_FIELDS = ("thinking_token_budget", "thinking_budget_tokens")
_EARLIER_THINKING = re.compile(r"\A\s*<think>.*?</think>\s*", re.DOTALL)


def chat_request(
    model: ServedModel,
    messages: Sequence[PromptMessage],
    parameters: Mapping[str, Any],
    tools: Sequence[PromptMessageTool],
    stop: Sequence[str],
) -> dict[str, Any]:
    """Returns the keyword arguments of the `openai` client's call."""
    request = {name: parameters[name] for name in _PASSED_ON if name in parameters}
    request |= {"model": model.name, "messages": [_message(message) for message in messages]}
    # vLLM refuses a cap that the context cannot hold, and a context that small is a cap in itself.
    if (model.context_tokens or 0) >= DEFAULT_MAX_TOKENS + 2 * estimate_tokens(messages, tools):
        request.setdefault("max_tokens", DEFAULT_MAX_TOKENS)
    if tools:
        request["tools"] = [{"type": "function", "function": tool.model_dump()} for tool in tools]
    if words := [word for word in stop if word]:
        request["stop"] = words
    if response_format := _response_format(parameters):
        request["response_format"] = response_format

    # Engines think unless told not to, so the switch is always sent.
    thinking = parameters.get("enable_thinking", False)
    request["extra_body"] = {"chat_template_kwargs": {"enable_thinking": thinking}}
    if thinking and "thinking_budget" in parameters:
        request["extra_body"] |= dict.fromkeys(_BUDGET_FIELDS, parameters["thinking_budget"])
    return sendable(request)


def writers_forms(request: dict[str, Any], model: ServedModel, version: str | None) -> list[dict[str, Any]]:
    """Returns the ways to send a call of our own tools: under our grammar, if the engine takes one, and its schema."""
    extra = request["extra_body"] | loop_guard(model.owned_by)
    plain = request | {"extra_body": extra}
    schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
    thinking = extra["chat_template_kwargs"]["enable_thinking"]
    if schema and (grammar := grammar_fields(schema, model.owned_by, version, thinking=thinking)):
        rest = {name: value for name, value in request.items() if name != "response_format"}
        return [rest | {"extra_body": extra | grammar}, plain]
    return [plain]


def estimate_tokens(messages: Sequence[PromptMessage], tools: Sequence[PromptMessageTool]) -> int:
    """Returns a slightly high guess: a token is a digit, a Japanese character, or three other bytes."""
    texts = [message.get_text_content() for message in messages] + [tool.model_dump_json() for tool in tools]
    return sum(4 + (len(text.encode(errors="replace")) + 2 * sum(map(text.count, digits))) // 3 for text in texts)


def _message(message: PromptMessage) -> dict[str, Any]:
    parts = message.content if isinstance(message.content, list) else []
    if not all(isinstance(part, TextPromptMessageContent) for part in parts):
        raise InvokeBadRequestError(
            Notice("This model reads text only. Turn Vision off, or give documents to the Write deck tool.")
        )
    role = PromptMessageRole.SYSTEM if message.role is PromptMessageRole.DEVELOPER else message.role
    converted: dict[str, Any] = {"role": role.value, "content": message.get_text_content()}
    if isinstance(message, ToolPromptMessage):
        converted["tool_call_id"] = message.tool_call_id
    elif isinstance(message, AssistantPromptMessage):
        converted["content"] = _EARLIER_THINKING.sub("", converted["content"])
        if message.tool_calls:
            converted["tool_calls"] = [call.model_dump() | {"type": "function"} for call in message.tool_calls]
    return converted


def _response_format(parameters: Mapping[str, Any]) -> dict[str, Any] | None:
    # graphon sends a schema without naming the format.
    if text := parameters.get("json_schema", "").strip():
        return {"type": "json_schema", "json_schema": {"name": "reply", "schema": _schema(text), "strict": True}}
    match parameters.get("response_format"):
        case "json_schema":
            raise InvokeBadRequestError(Notice("The response format json_schema needs the JSON schema parameter too."))
        case "json_object":
            return {"type": "json_object"}
    return None


def _schema(text: str) -> dict[str, Any]:
    try:
        schema = json.loads(text)
    except ValueError as error:
        raise InvokeBadRequestError(
            Notice("The JSON schema parameter is not valid JSON: {error}.", error=error)
        ) from None
    match schema:
        case {"schema": dict(wrapped)}:
            return wrapped
        case dict():
            return schema
    raise InvokeBadRequestError(Notice("The JSON schema parameter must be a JSON object."))
