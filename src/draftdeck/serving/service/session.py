"""What a command or the dashboard holds of a running gateway."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from draftdeck.messages import Notice
from draftdeck.messages.records import Said
from draftdeck.messages.transport import unpacked
from draftdeck.network.http_client import fetch
from draftdeck.serving.engine import EngineChoice, EngineError, EngineRun, EngineStatus
from draftdeck.serving.service.folder import Address

_QUICK_SECONDS = 30


class ServiceStatus(EngineStatus):
    """The engine's status, and the gateway's."""

    restart_pending: bool = False
    """A restart is waiting for running jobs, or is under way."""
    live_jobs: int = 0
    running_calls: int = 0
    dify_url: str = ""
    """The base URL for Dify's containers."""
    key_required: bool = True
    key_file: str | None = None
    store_trouble: Said | None = None
    """Why jobs cannot be recorded at present."""
    queued_calls: int = 0
    remote_dify_url: str = ""
    """The base URL for a Dify on another machine, where that is not `dify_url`."""


@dataclass(frozen=True)
class Session:
    """`url` is an OpenAI base URL and `key` its key. Every failure is an `EngineError`."""

    url: str
    key: str = field(repr=False)
    owner: bool = False
    """Whether the gateway ends with this process."""
    _control: Address | None = field(default=None, repr=False)

    def status(self) -> ServiceStatus:
        if self._control is None:
            return _remote_status(self.url, self.key)
        return ServiceStatus.model_validate(self._ask("status"))

    def restart(self, change: EngineChoice) -> EngineRun:
        """Lets running jobs finish, then restarts the engine with `change` laid over its settings, and waits."""
        return EngineRun.model_validate(self._ask("restart", change, seconds=None))

    def conflicts(self, choice: EngineChoice) -> list[str]:
        """The flags of `choice` that the running engine does not have."""
        return list(self._ask("conflicts", choice))

    def clear_cache(self) -> bool:
        """Empties the engine's prompt cache; False where that cannot be done."""
        return self._control is not None and bool(self._ask("clear-cache", {}, seconds=None))

    def log(self, lines: int = 200) -> str:
        """The end of the engine's log."""
        return str(self._ask(f"log?lines={lines}"))

    def _ask(
        self, route: str, body: EngineChoice | dict[str, Any] | None = None, seconds: float | None = _QUICK_SECONDS
    ) -> Any:
        if self._control is None:
            raise EngineError(
                Notice("The engine behind {url} can be controlled only where it runs, without --url.", url=self.url)
            )
        content = body.given() if isinstance(body, EngineChoice) else body
        return _request(f"{self._control.control_url}/{route}", self._control.control_key, content, seconds)


def controlled_session(address: Address, owner: bool = False) -> Session:
    return Session(address.url, address.key, owner, address)


def _remote_status(url: str, key: str) -> ServiceStatus:
    """What the gateway of another data folder or machine tells any client."""
    model = _request(f"{url}/models", key, None, _QUICK_SECONDS)["data"][0]
    run = {"served_model": model["id"], "context": model["max_model_len"], "choice": {"url": url}, "attached": True}
    return ServiceStatus.model_validate({"state": "ready", "starts": 1, "run": model["draftdeck"] | run})


def _request(url: str, key: str, body: object, seconds: float | None) -> Any:
    response = fetch(url, key, body, seconds)
    match response.status, response.json:
        case 200, answer if answer is not None:
            return answer
        case _, {"error": {"message": _} as error}:
            raise EngineError(unpacked(error)["message"])
    raise EngineError(Notice("DraftDeck at {url} does not answer. Is it still running?", url=urlsplit(url).netloc))
