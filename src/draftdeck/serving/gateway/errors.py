"""The gateway's own refusals and failures, in the shape that OpenAI clients read."""

from collections.abc import Mapping
from typing import Any

from aiohttp import web

from draftdeck.messages import Notice, joined
from draftdeck.messages.transport import packed
from draftdeck.serving.engine import EngineState

_RETRY_AFTER_SECONDS = 5


class ApiError(Exception):
    """Raised by a route to answer with an error."""

    def __init__(self, status: int, kind: str, message: str, **details: str) -> None:
        super().__init__(message)
        self.status = status
        self.body: Mapping[str, Any] = {"error": packed({"message": message, "type": kind, "code": status, **details})}

    def response(self) -> web.Response:
        retry = {"Retry-After": str(_RETRY_AFTER_SECONDS)}
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: retry, 503: retry}
        return web.json_response(self.body, status=self.status, headers=headers.get(self.status))


def bad_request(message: str) -> ApiError:
    return ApiError(400, "invalid_request_error", message)


def not_ready(state: EngineState, detail: str) -> ApiError:
    return ApiError(
        503,
        "engine_not_ready",
        joined([Notice("The engine is not ready: {state}.", state=Notice(state.value)), detail]),
        state=state.value,
    )
