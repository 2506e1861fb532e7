"""Asks a running engine about itself."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from draftdeck.messages import Notice
from draftdeck.messages.transport import unpacked
from draftdeck.network.http_client import Response, fetch
from draftdeck.network.protocol import base_url
from draftdeck.serving.engine.choice import EngineError
from draftdeck.serving.engine.statistics import read_metrics
from draftdeck.serving.engine.status import EngineRun, EngineState
from draftdeck.serving.settings import Settings

_TIMEOUT_SECONDS = 10


class StillLoadingError(EngineError):
    """The server answers, but has no model yet."""


@dataclass(frozen=True)
class Endpoint:
    """`url` is an OpenAI base URL."""

    url: str
    key: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        """A user's server, with the key from the environment."""
        secret = Settings().api_key
        key = secret.get_secret_value().strip() if secret else ""
        if not re.fullmatch(r"[ -~]*", key):
            raise EngineError(Notice("DRAFTDECK_API_KEY holds characters that no key has. Copy it again."))
        return cls(base_url(url), key or None)

    @property
    def root(self) -> str:
        return self.url.removesuffix("/v1")

    def request(self, url: str, post: Mapping[str, Any] | None = None) -> Response:
        return fetch(url, self.key, post, _TIMEOUT_SECONDS)

    def is_healthy(self) -> bool:
        return self.request(f"{self.root}/health").status == 200

    def describe(self, wanted_model: str | None = None) -> EngineRun:
        """What the server tells of itself; raises why it cannot serve."""
        entry = self._model_entry(wanted_model)
        ours = _object(entry.get("draftdeck"))
        run = EngineRun(
            engine="other",
            attached=True,
            model=str(entry.get("root") or entry["id"]),
            served_model=entry["id"],
            context=_whole(entry.get("max_model_len")) or _whole(_object(entry.get("meta")).get("n_ctx")),
            parallel=_whole(ours.get("parallel")) or 8,
            writer=ours["writer"] if ours.get("writer") in ("planned", "quick") else "auto",
        )
        if entry.get("owned_by") == "vllm":
            return run.model_copy(update=self._vllm_details())
        if entry.get("owned_by") == "llamacpp":
            return run.model_copy(update=self._llama_details())
        return run

    def drafting_types(self) -> str | None:
        """What llama.cpp's slots say that they draft with: None until one has had a call, and empty if none says."""
        slots = _objects(self._json(f"{self.root}/slots"))
        used = (str(_object(slot["params"]).get("speculative.types", "")) for slot in slots if "params" in slot)
        return next(used, None if slots else "")

    def act_on_slots(self, action: Literal["erase", "save", "restore"], slots: Iterable[int], file: str = "") -> bool:
        """Has llama.cpp do this with each slot in turn; False once it refuses."""
        urls = (f"{self.root}/slots/{slot}?action={action}" for slot in slots)
        return all(self.request(url, post={"filename": file}).status == 200 for url in urls)

    def _json(self, url: str) -> Any:
        response = self.request(url)
        return response.json if response.status == 200 else None

    def _model_entry(self, wanted: str | None) -> dict[str, Any]:
        response = self.request(f"{self.url}/models")
        status, body = response.status, _object(response.json)
        if status == 0:
            raise EngineError(
                Notice(
                    "Cannot reach {url}: {error}. Check that the server is running, and the URL.",
                    url=self.url,
                    error=response.text,
                )
            )
        if status in (401, 403):
            raise EngineError(
                Notice(
                    "{url} refused the key (HTTP {status}). Put its key in DRAFTDECK_API_KEY.",
                    url=self.url,
                    status=status,
                )
            )
        # A DraftDeck gateway says whether waiting will help.
        refusal = unpacked(_object(body.get("error")))
        if refusal.get("state") in (EngineState.FAILED, EngineState.UNREACHABLE):
            raise EngineError(Notice("{url}: {message}", url=self.url, message=refusal.get("message")))
        if status == 503:
            raise StillLoadingError(Notice("{url} is still loading.", url=self.url))
        listed = body.get("data")
        entries = {entry["id"]: entry for entry in _objects(listed) if isinstance(entry.get("id"), str)}
        if not entries:
            raise EngineError(
                Notice(
                    "{url} lists no model (HTTP {status}). --url must be an OpenAI base URL, ending in /v1.",
                    url=self.url,
                    status=status,
                )
            )
        if wanted and wanted not in entries:
            raise EngineError(
                Notice(
                    "{url} does not serve {name}. It has: {names}.", url=self.url, name=wanted, names=", ".join(entries)
                )
            )
        return entries[wanted or next(iter(entries))]

    def _vllm_details(self) -> dict[str, Any]:
        version = _object(self._json(f"{self.root}/version")).get("version")
        details = {"engine": "vllm", "version": version and str(version)}
        metrics = read_metrics(self.request(f"{self.root}/metrics").text)
        if metrics.drafting:
            # It has a counter for each draft position, and does not name its method.
            return details | {"depth": len(metrics.drafting.accepted_by_position or ()) or None}
        return details if metrics.running is None else details | {"method": "none"}

    def _llama_details(self) -> dict[str, Any]:
        properties = _object(self._json(f"{self.root}/props"))
        slots = _whole(properties.get("total_slots"))
        details = {
            "engine": "llama.cpp",
            "version": str(properties.get("build_info", "")) or None,
            "slots": slots,
            "parallel": slots or 8,
        }
        if context := _whole(_object(properties.get("default_generation_settings")).get("n_ctx")):
            details["context"] = context
        # /props says "none" while it drafts; only /slots tells the truth.
        drafts = [slot.get("speculative") for slot in _objects(self._json(f"{self.root}/slots"))]
        return details | {"method": "none"} if drafts and drafts[0] is False else details


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[dict[str, Any]]:
    return [_object(each) for each in value] if isinstance(value, list) else []


def _whole(value: object) -> int | None:
    return value if isinstance(value, int) and value > 0 else None
