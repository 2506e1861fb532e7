"""The server that the credentials name, and why it cannot be used. Both plugins carry this module."""

import re
import ssl
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Literal, Self

import httpx
from dify_plugin.errors.model import (
    InvokeAuthorizationError,
    InvokeBadRequestError,
    InvokeConnectionError,
    InvokeError,
    InvokeRateLimitError,
    InvokeServerUnavailableError,
)

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice, without_stop
from draftdeck.messages.transport import unpacked
from draftdeck.network.protocol import base_url

SERVED_MODEL = "draftdeck"
NEMOTRON = "nemotron-3.5-lightning"

# Dify kills a call at 600 s, with no message worth reading.
TIME_LIMIT_SECONDS = 570
# Only an error's words travel from the provider to a tool, which tells these three by them.
CUT_OFF = Notice("The reply was cut off")
RUNAWAY = Notice("The model kept repeating itself")
RETRY_AFTER = re.compile(r"It asks for another try in (\d+) s\.")

TLS = ssl.create_default_context()
# In-house servers are not behind the proxy that plugins inherit. A kept connection could be closed under a call.
HTTP = httpx.Client(trust_env=False, verify=TLS, timeout=15, limits=httpx.Limits(max_keepalive_connections=0))


@dataclass(frozen=True)
class ServedModel:
    """One entry of the server's list. Only the gateway tells more than its name and context."""

    name: str
    checkpoint: str
    context_tokens: int | None
    parallel: int | None
    behind_gateway: bool
    writer: Literal["auto", "planned", "quick"]
    takes_thinking_budget: bool
    owned_by: str | None
    engine_version: str | None

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any]) -> Self:
        gateway = entry.get("draftdeck") or {}
        return cls(
            name=entry["id"],
            checkpoint=gateway.get("model") or entry.get("root") or entry["id"],
            context_tokens=entry.get("max_model_len") or (entry.get("meta") or {}).get("n_ctx"),
            parallel=gateway.get("parallel"),
            behind_gateway=bool(gateway),
            writer=gateway.get("writer") or "auto",
            takes_thinking_budget=bool(gateway.get("thinking_budget_field")),
            owned_by=entry.get("owned_by"),
            engine_version=gateway.get("version"),
        )


@dataclass(frozen=True)
class Server:
    url: str
    key: str = field(repr=False)

    @classmethod
    def from_credentials(cls, credentials: Mapping[str, Any]) -> Self:
        key = str(credentials.get("api_key") or "").strip().removeprefix("Bearer ").strip()
        if not (key.isascii() and key.isprintable()):
            raise InvokeAuthorizationError(
                Notice("The API key holds a line break or a full-width character. Paste it again.")
            )
        try:
            url = base_url(str(credentials.get("url") or ""))
            httpx.URL(url)
        except (DraftDeckError, httpx.InvalidURL) as error:
            raise InvokeBadRequestError(Notice("The server URL cannot be used. {message}", message=error)) from None
        return cls(url, key)

    def find_model(self, name: str, deadline: float = 0) -> ServedModel:
        """Returns the served model that a name in Dify stands for. Until `deadline` it waits for a loading engine."""
        models = self._list_models(deadline)
        matches = [model for model in models if model.name == name]
        if name == SERVED_MODEL:
            matches += models
        elif name == NEMOTRON:
            matches += [model for model in models if "nemotron" in f"{model.name} {model.checkpoint}".lower()]
        if not matches:
            served = ", ".join(model.name for model in models) or Notice("no model")
            raise InvokeBadRequestError(
                Notice(
                    "{url} does not serve {name}; it serves {served}. The model '{served_model}' stands for whatever "
                    "is served.",
                    url=self.url,
                    name=name,
                    served=served,
                    served_model=SERVED_MODEL,
                )
            )
        return matches[0]

    def engine_version(self, model: ServedModel) -> str | None:
        if model.behind_gateway or model.owned_by != "vllm":
            return model.engine_version
        try:
            return str(self.get("../version").json()["version"])
        except (InvokeError, ValueError, LookupError, TypeError):
            return None

    def get(self, route: str, deadline: float = 0) -> httpx.Response:
        """Raises every refusal but a 404, whose meaning depends on the route."""
        while True:
            try:
                response = HTTP.get(
                    f"{self.url}/{route}", headers={"Authorization": f"Bearer {self.key}"} if self.key else {}
                )
            except httpx.HTTPError as error:
                raise self.unreachable(error) from None
            if not response.is_error or response.status_code == HTTPStatus.NOT_FOUND:
                return response
            self.wait_out(response.status_code, response.headers, _json_or_text(response), deadline)

    def wait_out(self, status: int, headers: Mapping[str, str], body: object, deadline: float) -> None:
        """Sleeps for as long as a refusal asks, or raises it if waiting cannot help before `deadline`."""
        refusal, asked = self.refusal(status, body), headers.get("Retry-After", "")
        may_pass = status in {HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE}
        if not (may_pass and asked.isdecimal()) or _has_failed_for_good(body):
            raise refusal from None
        seconds = max(1, int(asked))
        if time.monotonic() + seconds >= deadline:
            raise type(refusal)(
                Notice(
                    "{message}. It asks for another try in {seconds} s.",
                    message=without_stop(str(refusal)),
                    seconds=seconds,
                )
            ) from None
        time.sleep(seconds)

    def _list_models(self, deadline: float) -> list[ServedModel]:
        response = self.get("models", deadline)
        try:
            return [ServedModel.from_entry(entry) for entry in response.json()["data"]]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InvokeBadRequestError(
                Notice(
                    "{url} answers, but not as a model server (HTTP {status_code}). Use the gateway's URL as "
                    "draftdeck serve prints it, not the dashboard's or Dify's.",
                    url=self.url,
                    status_code=response.status_code,
                )
            ) from None

    def unreachable(self, error: BaseException) -> InvokeError:
        host = httpx.URL(self.url).host
        if host in {"localhost", "::1", "0.0.0.0"} or host.startswith("127."):
            cure = Notice(
                "Plugins run in Dify's plugin_daemon container, where {host} is that container itself. Run "
                "draftdeck serve --host 0.0.0.0 and use the URL that it prints for Dify.",
                host=host,
            )
        elif host == "host.docker.internal":
            cure = Notice(
                "On Linux, plugin_daemon needs extra_hosts: [host.docker.internal:host-gateway], and draftdeck "
                "serve needs --host 0.0.0.0."
            )
        else:
            cure = Notice("Check that draftdeck serve runs with --host 0.0.0.0, and that no firewall blocks its port.")
        return InvokeConnectionError(
            Notice(
                "Cannot reach {url} ({error}). {message}",
                url=self.url,
                error=str(error) or type(error).__name__,
                message=cure,
            )
        )

    def refusal(self, status: int, body: object) -> InvokeError:
        """Returns the error of Dify's own classes for an HTTP status and what came with it."""
        said = _message(body)
        if status in {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN}:
            problem = Notice("refused the API key") if self.key else Notice("needs an API key")
            return InvokeAuthorizationError(
                Notice(
                    "{url} {refusal}. draftdeck serve says at start how to get it; a bare vLLM's is VLLM_API_KEY.",
                    url=self.url,
                    refusal=problem,
                )
            )
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return InvokeRateLimitError(
                Notice(
                    "{url} has too many calls at once. Try again shortly. It said: {message}",
                    url=self.url,
                    message=said,
                )
            )
        if status == HTTPStatus.SERVICE_UNAVAILABLE:
            return InvokeServerUnavailableError(
                Notice(
                    "The engine at {url} is not ready. Loading a model takes minutes: wait, then try again. It said: "
                    "{message}",
                    url=self.url,
                    message=said,
                )
            )
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return InvokeServerUnavailableError(
                Notice("The engine at {url} failed; see its log. It said: {message}", url=self.url, message=said)
            )
        return InvokeBadRequestError(Notice("The server refused the request: {message}", message=said))


def job_id(value: object) -> str | None:
    """Returns the job that a parameter names. A variable that Dify left unresolved would join all runs into one job."""
    job = str(value or "").strip()
    return None if not job or re.search(r"\{\{#|sys\.(?:workflow_run|conversation)_id", job) else job


def _json_or_text(response: httpx.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return response.text


def _has_failed_for_good(body: object) -> bool:
    match body:
        case {"state": "failed"} | {"error": {"state": "failed"}}:
            return True
    return False


def _message(body: object) -> str:
    while isinstance(body := unpacked(body), Mapping) and (
        inner := body.get("error") or body.get("message") or body.get("detail")
    ):
        body = inner
    return body if isinstance(body, Notice) else " ".join(str(body).split())[:500]
