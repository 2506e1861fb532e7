"""Short calls that show whether the engine obeys a schema and the thinking switch."""

import json
from dataclasses import dataclass
from typing import Any, Self

from draftdeck.making.llm.model import ModelError
from draftdeck.messages import Notice
from draftdeck.network.http_client import fetch
from draftdeck.network.protocol import job_header
from draftdeck.pipeline import GatewayClient, new_job_id
from draftdeck.serving.engine import Diagnosis, EngineRun
from draftdeck.serving.service.session import Session

JOB_KIND = "doctor"
_CALL_SECONDS = 300
# The prompt asks for none of this, so only a server that enforces the schema returns it.
_FORCED = {"colour": "teal", "shape": "七角形"}
_SCHEMA = {
    "type": "object",
    "properties": {name: {"type": "string", "enum": [value]} for name, value in _FORCED.items()},
    "required": list(_FORCED),
    "additionalProperties": False,
}
_SUM = "What is 17 + 25? Reply with the number alone."


@dataclass(frozen=True)
class ProbeReply:
    text: str
    reasoning: str
    cut_off: bool

    @property
    def has_thought_in_text(self) -> bool:
        before, closed, _ = self.text.removeprefix("<think>").partition("</think>")
        return bool(before.strip()) and (bool(closed) or self.text.startswith("<think>"))


class Prober:
    """Makes calls under one job, as Dify would, and ends that job with the block."""

    def __init__(self, session: Session) -> None:
        self.job = new_job_id("doctor")
        self.gateway = GatewayClient(session.url, session.key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.gateway.report(self.job, None, kind=JOB_KIND)

    def ask(self, prompt: str, max_tokens: int, thinking: bool = False, **fields: Any) -> ProbeReply:
        body = {
            "messages": [{"role": "user", "content": prompt}],
            "max_tokens": max_tokens,
            "temperature": 0,
            "chat_template_kwargs": {"enable_thinking": thinking},
        }
        url = f"{self.gateway.url}/chat/completions"
        response = fetch(url, self.gateway.key, body | fields, _CALL_SECONDS, job_header(self.job))
        match response.json:
            case {"choices": [{"message": dict(message)} as choice, *_]}:
                reasoning = message.get("reasoning") or message.get("reasoning_content") or ""
                text = message.get("content") or ""
                return ProbeReply(str(text).strip(), str(reasoning).strip(), choice.get("finish_reason") == "length")
            case {"error": {"message": cause}} | {"error": str(cause)}:
                raise ModelError(Notice("The model server failed: {message}", message=cause))
        if response.status == 0:
            raise ModelError(f"No reply came: {response.text}.")
        raise ModelError(Notice("The server's reply held no answer."))


def structured_output(prober: Prober) -> Diagnosis:
    response_format = {"type": "json_schema", "json_schema": {"name": "answer", "schema": _SCHEMA}}
    answer = prober.ask("Say hello.", max_tokens=128, response_format=response_format)
    try:
        if json.loads(answer.text) == _FORCED:
            return Diagnosis("schema", "ok", "Structured output follows its schema.")
    except ValueError:
        pass
    if answer.cut_off and answer.text.startswith("{"):
        return Diagnosis(
            "schema",
            "problem",
            "A reply under a schema ran on without end. Start vLLM with "
            """--structured-outputs-config '{"backend":"xgrammar","disable_any_whitespace":true}'.""",
        )
    if answer.reasoning or answer.has_thought_in_text:
        return Diagnosis("schema", "problem", "The model thought, and gave no reply that fits the schema.")
    return Diagnosis(
        "schema",
        "problem",
        "The server ignored the schema. It must enforce `response_format`, and a proxy in between must pass that on.",
    )


def thinking_switch(prober: Prober, run: EngineRun) -> Diagnosis:
    answer = prober.ask(_SUM, max_tokens=64)
    if answer.reasoning or answer.has_thought_in_text:
        return Diagnosis(
            "thinking",
            "problem",
            "The model thinks although it was told not to, which slows every slide. Its chat template must read "
            "`enable_thinking`, and a proxy in between must pass `chat_template_kwargs` on.",
        )
    if run.engine == "vllm" and prober.ask(_SUM, max_tokens=256, thinking=True).has_thought_in_text:
        return Diagnosis(
            "thinking",
            "warning",
            "Thinking can be turned off, but when it is on, the thought comes inside the answer. "
            "Start vLLM with --reasoning-parser; Nemotron's is nemotron_v3.",
        )
    return Diagnosis("thinking", "ok", "With thinking off, the reply holds no thought.")
