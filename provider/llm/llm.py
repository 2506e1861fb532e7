"""The model as Dify calls it."""

import time
from collections.abc import Generator, Iterator, Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import gevent
import httpx2
import openai
from dify_plugin import LargeLanguageModel
from dify_plugin.entities import I18nObject
from dify_plugin.entities.model import AIModelEntity, FetchFrom, ModelPropertyKey
from dify_plugin.entities.model.llm import LLMResultChunk, LLMResultChunkDelta
from dify_plugin.entities.model.message import AssistantPromptMessage, PromptMessage, PromptMessageTool
from dify_plugin.errors.model import (
    CredentialsValidateFailedError,
    InvokeBadRequestError,
    InvokeConnectionError,
    InvokeError,
    InvokeServerUnavailableError,
)
from openai.types.chat import ChatCompletionChunk

from draftdeck.messages import Notice
from draftdeck.network.completions import refuses_grammars
from draftdeck.network.protocol import JSON_HEADERS, PURPOSE_HEADER, job_header
from provider.llm.reply import StreamedReply
from provider.llm.request import chat_request, estimate_tokens, writers_forms
from provider.notices import TOOLS_NAME, attached
from provider.server import SERVED_MODEL, TIME_LIMIT_SECONDS, TLS, Server, job_id

_HTTP = httpx2.Client(trust_env=False, verify=TLS, limits=httpx2.Limits(max_keepalive_connections=0))
# Nobody reads JSON as it is written, and each chunk for a tool passes through Dify's one API worker.
_SECONDS_BETWEEN_JSON_CHUNKS = 0.25


class DraftDeckModel(LargeLanguageModel):
    def _invoke(
        self,
        model: str,
        credentials: dict[str, Any],
        prompt_messages: list[PromptMessage],
        model_parameters: dict[str, Any],
        tools: list[PromptMessageTool] | None = None,
        stop: list[str] | None = None,
        stream: bool = True,
        user: str | None = None,
    ) -> Generator[LLMResultChunk]:
        try:
            yield from self._chunks(model, credentials, prompt_messages, model_parameters, tools, stop, stream)
        except InvokeError as error:
            if _is_from_our_tools(prompt_messages):
                raise type(error)(attached(str(error))) from None
            raise

    def _chunks(
        self,
        model: str,
        credentials: dict[str, Any],
        prompt_messages: list[PromptMessage],
        model_parameters: dict[str, Any],
        tools: list[PromptMessageTool] | None,
        stop: list[str] | None,
        stream: bool,
    ) -> Generator[LLMResultChunk]:
        server = Server.from_credentials(credentials)
        seconds = model_parameters.get("time_limit", TIME_LIMIT_SECONDS)
        deadline = time.monotonic() + seconds
        served = server.find_model(model, deadline)
        request = chat_request(served, prompt_messages, model_parameters, tools or [], stop or [])
        request["extra_headers"] = _labels(model_parameters)
        is_ours = _is_from_our_tools(prompt_messages)
        forms = writers_forms(request, served, server.engine_version(served)) if is_ours else [request]

        reply = StreamedReply(json_only="response_format" in request)
        held_back, next_chunk_at = "", 0.0
        try:
            for chunk in _first_taken(server, forms, seconds, deadline):
                held_back += reply.add(chunk)
                if stream and time.monotonic() >= next_chunk_at:
                    # Empty chunks go out too: they tell a tool that its call has left the queue.
                    yield _chunk(model, AssistantPromptMessage(content=held_back))
                    held_back = ""
                    next_chunk_at = time.monotonic() + (_SECONDS_BETWEEN_JSON_CHUNKS if reply.json_only else 0)
            reply.raise_unless_whole()
        except InvokeError:
            if stream and held_back:
                # A tool may still use the start of a reply that was cut off.
                yield _chunk(model, AssistantPromptMessage(content=held_back))
            raise

        if reply.usage:
            tokens = reply.usage.prompt_tokens, reply.usage.completion_tokens
        else:
            answer = AssistantPromptMessage(content=reply.answer)
            tokens = estimate_tokens(prompt_messages, tools or []), estimate_tokens([answer], [])
        yield _chunk(
            model,
            AssistantPromptMessage(content=held_back, tool_calls=reply.tool_calls),
            usage=self._calc_response_usage(model, credentials, *tokens),
            finish_reason=reply.finish_reason,
        )

    @property
    def _invoke_error_mapping(self) -> dict[type[InvokeError], list[type[Exception]]]:
        # The SDK applies this to nothing that a generator raises, so errors are raised in Dify's classes already.
        return {}

    def get_num_tokens(
        self,
        model: str,
        credentials: dict[str, Any],
        prompt_messages: list[PromptMessage],
        tools: list[PromptMessageTool] | None = None,
    ) -> int:
        return estimate_tokens(prompt_messages, tools or [])

    def validate_credentials(self, model: str, credentials: Mapping[str, Any]) -> None:
        try:
            served = Server.from_credentials(credentials).find_model(model)
        except InvokeError as error:
            raise CredentialsValidateFailedError(str(error)) from None
        # Dify stores the credentials as this method leaves them.
        is_custom = all(model != known.model for known in self.predefined_models())
        if is_custom and not _context_size(credentials) and served.context_tokens and isinstance(credentials, dict):
            credentials["context_size"] = str(served.context_tokens)

    def get_customizable_model_schema(self, model: str, credentials: Mapping[str, Any]) -> AIModelEntity:
        schema = next(known for known in self.predefined_models() if known.model == SERVED_MODEL).model_copy(deep=True)
        schema.model, schema.label, schema.fetch_from = model, I18nObject(en_us=model), FetchFrom.CUSTOMIZABLE_MODEL
        if size := _context_size(credentials):
            schema.model_properties[ModelPropertyKey.CONTEXT_SIZE] = size
        return schema


def _is_from_our_tools(messages: list[PromptMessage]) -> bool:
    return any(message.name == TOOLS_NAME for message in messages)


def _labels(parameters: Mapping[str, Any]) -> dict[str, str]:
    """Returns the headers under which the gateway records a call."""
    job, purpose = job_id(parameters.get("job_id")), parameters.get("purpose", "").strip()
    headers = job_header(job) if job else {}
    return headers | ({PURPOSE_HEADER: quote(purpose, errors="replace")} if purpose else {})


def _first_taken(
    server: Server, forms: list[dict[str, Any]], seconds: int, deadline: float
) -> Iterator[ChatCompletionChunk]:
    """Goes on to a call's next form if its grammar is refused, which vLLM does inside the stream."""
    for form in forms:
        has_begun = False
        try:
            for chunk in _stream(server, form, seconds, deadline):
                has_begun = True
                yield chunk
        except InvokeBadRequestError as refusal:
            if has_begun or form is forms[-1] or not refuses_grammars(str(refusal)):
                raise
        else:
            return


def _stream(server: Server, request: dict[str, Any], seconds: int, deadline: float) -> Iterator[ChatCompletionChunk]:
    """Yields the server's chunks. Leaving early closes the connection, which stops the generation."""
    try:
        with gevent.Timeout(max(0, deadline - time.monotonic())), _admitted(server, request, deadline) as chunks:
            yield from chunks
    except gevent.Timeout:
        raise InvokeServerUnavailableError(
            Notice(
                "The reply was not finished after {seconds} s, counting its wait for the server. Ask for less, "
                "turn thinking off, or raise the time limit.",
                seconds=seconds,
            )
        ) from None
    except openai.APIConnectionError as error:
        raise InvokeConnectionError(
            Notice(
                "The connection to {url} broke ({error}); see the engine's log.", url=server.url, error=error.__cause__
            )
        ) from None
    except openai.APIError as error:
        # An error inside a stream comes after HTTP 200, and carries its own status.
        code = error.body.get("code") if isinstance(error.body, dict) else None
        raise server.refusal(code if isinstance(code, int) else HTTPStatus.BAD_GATEWAY, error.body) from None
    except ValueError:
        raise InvokeServerUnavailableError(
            Notice("{url} sent a chunk that is not JSON; see its log.", url=server.url)
        ) from None


class _OpenAI(openai.OpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The library's own take in `OPENAI_CUSTOM_HEADERS`, which can replace the key, and its kin."""
        return {**JSON_HEADERS}


def _admitted(server: Server, request: dict[str, Any], deadline: float) -> openai.Stream[ChatCompletionChunk]:
    """Sends the call again whenever a busy or restarting server says when to."""
    client = _OpenAI(base_url=server.url, api_key=server.key or "none", http_client=_HTTP, max_retries=0)
    while True:
        try:
            chunks: openai.Stream[ChatCompletionChunk] = client.chat.completions.create(
                **request, stream=True, stream_options={"include_usage": True}, timeout=openai.Timeout(None, connect=15)
            )
        except openai.APIStatusError as error:
            server.wait_out(error.status_code, error.response.headers, error.body, deadline)
        else:
            return chunks


def _chunk(model: str, message: AssistantPromptMessage, **ending: Any) -> LLMResultChunk:
    return LLMResultChunk(model=model, delta=LLMResultChunkDelta(index=0, message=message, **ending))


def _context_size(credentials: Mapping[str, Any]) -> int | None:
    text = str(credentials.get("context_size") or "").strip().replace(",", "")
    if text and not text.isdecimal():
        raise CredentialsValidateFailedError(
            Notice("The context size must be a number of tokens, such as 131072, or empty.")
        )
    return int(text) if text else None
