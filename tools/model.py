"""The model chosen in Dify, as the function that the writer asks."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import gevent
from dify_plugin.core.runtime import Session
from dify_plugin.entities.model.llm import LLMModelConfig
from dify_plugin.entities.model.message import PromptMessage, ensure_prompt_message
from dify_plugin.errors.model import InvokeError

from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Model, ModelError, Reply, Request
from provider.server import CUT_OFF, NEMOTRON, SERVED_MODEL, Server

_OUR_PROVIDER = "draftdeck/draftdeck/draftdeck"
# Dify tells a tool nothing about the chosen model, so these stand where the gateway cannot be asked.
_CONTEXT_TOKENS = 8192
_PARALLEL = 8
_THINKING_TOKENS = 1024


def chosen_model(session: Session, selection: object, job: str, gateway: Server | None) -> Model:
    if not isinstance(selection, Mapping) or not (selection.get("provider") and selection.get("model")):
        raise DraftDeckError("No model is chosen. Choose one in the tool's settings.")
    asker = _Asker(session, selection["provider"], selection["model"], selection.get("completion_params") or {}, job)
    if gateway and asker.provider == _OUR_PROVIDER and asker.name in {SERVED_MODEL, NEMOTRON}:
        with suppress(InvokeError):
            served = gateway.find_model(asker.name)
            return Model(asker.ask, served.context_tokens or _CONTEXT_TOKENS, served.parallel or _PARALLEL)
    return Model(asker.ask, _CONTEXT_TOKENS, _PARALLEL)


@dataclass(frozen=True)
class _Asker:
    session: Session
    provider: str
    name: str
    settings: Mapping[str, Any]
    job: str

    def ask(self, request: Request) -> Reply:
        messages = [ensure_prompt_message({"role": each.role, "content": each.content}) for each in request.messages]
        # Another provider may drop the schema in silence.
        if request.schema and self.provider != _OUR_PROVIDER:
            schema = json.dumps(request.schema, ensure_ascii=False)
            messages[-1].content = f"{messages[-1].content}\n\nAnswer only with JSON of this schema:\n{schema}"
        try:
            with gevent.Timeout(request.control.seconds_left):
                try:
                    return self._invoke(messages, self._parameters(request))
                except ModelError as error:
                    # This is how every provider's SDK refuses a value that its model's rules do not allow.
                    if "Model Parameter" not in str(error):
                        raise
                    return self._invoke(messages, {**self.settings, "job_id": self.job})
        except gevent.Timeout:
            raise ModelError("The time limit was reached.") from None

    def _parameters(self, request: Request) -> dict[str, Any]:
        parameters = {"temperature": request.temperature, "enable_thinking": False, **self.settings}
        thinking = parameters.setdefault("thinking_budget", _THINKING_TOKENS) if parameters["enable_thinking"] else 0
        parameters |= {"max_tokens": request.max_tokens + thinking, "job_id": self.job}
        # A tool cannot cancel its call, so the provider is told when to stop the generation.
        if (seconds := request.control.seconds_left) is not None:
            parameters["time_limit"] = max(1, math.ceil(seconds))
        if request.schema:
            schema = json.dumps({"name": "reply", "schema": request.schema})
            parameters |= {"response_format": "json_schema", "json_schema": schema}
        return parameters

    def _invoke(self, messages: list[PromptMessage], parameters: dict[str, Any]) -> Reply:
        config = LLMModelConfig(provider=self.provider, model=self.name, mode="chat", completion_params=parameters)
        text, cut_off = "", False
        try:
            for chunk in self.session.model.llm.invoke(config, messages, stream=True):
                text += chunk.delta.message.get_text_content()
                cut_off |= chunk.delta.finish_reason in {"length", "max_tokens"}
        except Exception as error:  # The SDK raises nothing more specific.
            if CUT_OFF not in str(error):
                raise ModelError(str(error)) from None
            cut_off = True
        return Reply(text, cut_off)
