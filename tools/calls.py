"""Puts the writer's requests to a model in Dify, as calls back through the plugin daemon."""

import json
import math
import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import gevent
from dify_plugin.core.runtime import Session
from dify_plugin.entities.model.llm import LLMModelConfig
from dify_plugin.entities.model.message import PromptMessage, ensure_prompt_message

from draftdeck.messages import Notice
from draftdeck.pipeline import ModelError, Reply, Request
from provider.notices import TOOLS_NAME, detached
from provider.server import CUT_OFF, RETRY_AFTER, RUNAWAY

OUR_PROVIDER = "draftdeck/draftdeck/draftdeck"

# The daemon drops a call at this age and says only that a connection closed. Plugins inherit its environment.
_DIFYS_CALL_SECONDS = int(os.environ.get("DIFY_BACKWARDS_INVOCATION_READ_TIMEOUT") or 240_000) / 1000
_CALL_SECONDS = 0.97 * _DIFYS_CALL_SECONDS
_THINKING_BUDGET_TOKENS = 1024
# Where the engine takes no budget, only the limit of the whole reply can end a thought.
_UNBUDGETED_THINKING_TOKENS = 4096
# The writer decides the form of each reply, whatever is left over in the user's settings.
_THE_WRITERS_OWN = ("response_format", "json_schema")
_TIME_IS_UP = Notice("The time limit was reached.")


@dataclass(frozen=True)
class Caller:
    """`settings` are the model parameters that the user chose in the tool."""

    session: Session
    provider: str
    model: str
    settings: Mapping[str, Any]
    job: str
    takes_thinking_budget: bool
    warn: Callable[[str], None]

    def ask(self, request: Request) -> Reply:
        if not request.thinking or self.settings.get("enable_thinking"):
            return self._once_admitted(request)
        # The room to think may not fit the context, or the thought may use it all up.
        with suppress(ModelError):
            reply = self._once_admitted(request)
            if not reply.cut_off:
                return reply
        reply = self._once_admitted(replace(request, thinking=False))
        self.warn(Notice("The model gave no whole answer with thinking on, so it was asked again without."))
        return reply

    def _once_admitted(self, request: Request) -> Reply:
        """Asks again for as long as a busy or restarting server has not taken the call."""
        while not request.control.should_stop:
            try:
                if reply := self._within_difys_limit(request):
                    return reply
            except ModelError as error:
                asked, left = RETRY_AFTER.search(str(error)), request.control.seconds_left
                if not asked or left is None or int(asked[1]) >= left:
                    raise
                time.sleep(int(asked[1]))
        raise ModelError(_TIME_IS_UP)

    def _within_difys_limit(self, request: Request) -> Reply | None:
        """Returns None if the model had not begun when Dify was about to drop the call."""
        left = request.control.seconds_left
        seconds = _CALL_SECONDS if left is None else min(left, _CALL_SECONDS)
        messages = self._messages(request)
        pieces: list[str] = []
        try:
            with gevent.Timeout(seconds):
                try:
                    return self._call(messages, self._parameters(request, seconds), pieces)
                except ModelError as error:
                    # This is how every provider's SDK refuses a value that its model's rules do not allow.
                    if "Model Parameter" not in str(error):
                        raise
                    return self._call(messages, {**self.settings, **self._labels(request)}, pieces)
        except gevent.Timeout:
            if seconds < _CALL_SECONDS:
                raise ModelError(_TIME_IS_UP) from None
        self.warn(
            Notice(
                "A call to the model needed more than the {difys_call_seconds:g} s that Dify allows, and was "
                "stopped. Raise DIFY_BACKWARDS_INVOCATION_READ_TIMEOUT for Dify's plugin_daemon.",
                difys_call_seconds=_DIFYS_CALL_SECONDS,
            )
        )
        return Reply("".join(pieces), cut_off=True) if pieces else None

    def _messages(self, request: Request) -> list[PromptMessage]:
        messages = [ensure_prompt_message({"role": each.role, "content": each.content}) for each in request.messages]
        if self.provider == OUR_PROVIDER:
            messages[-1].name = TOOLS_NAME
        # Another provider may drop the schema in silence.
        if request.schema and self.provider != OUR_PROVIDER:
            schema = json.dumps(request.schema, ensure_ascii=False)
            messages[-1].content = f"{messages[-1].content}\n\nAnswer only with JSON of this schema:\n{schema}"
        return messages

    def _parameters(self, request: Request, seconds: float) -> dict[str, Any]:
        chosen = {name: value for name, value in self.settings.items() if name not in _THE_WRITERS_OWN}
        parameters = {"temperature": request.temperature, **chosen, **self._labels(request)}
        parameters["enable_thinking"] = request.thinking or bool(chosen.get("enable_thinking"))
        parameters["max_tokens"] = request.max_tokens
        if parameters["enable_thinking"]:
            if self.takes_thinking_budget:
                parameters.setdefault("thinking_budget", _THINKING_BUDGET_TOKENS)
            parameters["max_tokens"] += parameters.get("thinking_budget") or _UNBUDGETED_THINKING_TOKENS
        # A tool cannot cancel its call, so the provider is told when to stop the generation.
        parameters["time_limit"] = max(1, math.ceil(seconds))
        if request.schema:
            parameters["response_format"] = "json_schema"
            parameters["json_schema"] = json.dumps({"name": "reply", "schema": request.schema})
        return parameters

    def _labels(self, request: Request) -> dict[str, str]:
        return {"job_id": self.job, "purpose": request.purpose}

    def _call(self, messages: list[PromptMessage], parameters: dict[str, Any], pieces: list[str]) -> Reply:
        """Adds each chunk's text to `pieces`, which outlive a call that is stopped."""
        config = LLMModelConfig(provider=self.provider, model=self.model, mode="chat", completion_params=parameters)
        cut_off = False
        try:
            for chunk in self.session.model.llm.invoke(config, messages, stream=True):
                pieces.append(chunk.delta.message.get_text_content())
                cut_off |= chunk.delta.finish_reason in {"length", "max_tokens"}
        except Exception as error:  # The SDK raises nothing more specific.
            if CUT_OFF not in str(error) and RUNAWAY not in str(error):
                raise ModelError(detached(str(error))) from None
            cut_off = True
        return Reply("".join(pieces), cut_off)
