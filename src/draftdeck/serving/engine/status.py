"""What an engine is doing, and what it runs with."""

import json
from enum import StrEnum
from typing import Literal

from pydantic import ConfigDict

from draftdeck.messages.records import KeepsNotices, Said
from draftdeck.serving.engine.choice import EngineChoice, Method, Writer
from draftdeck.serving.engine.experts import Experts


class EngineState(StrEnum):
    """Only a READY engine takes calls. A FAILED one is tried again after a while."""

    STOPPED = "stopped"
    PREPARING = "preparing"
    """Downloading or converting checkpoints."""
    LOADING = "loading"
    READY = "ready"
    RESTARTING = "restarting"
    """It crashed, and the supervisor is waiting out the back-off."""
    UNREACHABLE = "unreachable"
    """An attached engine has stopped answering; it is READY again when it does."""
    FAILED = "failed"


class EngineRun(KeepsNotices):
    """The engine that serves calls. Whatever an attached engine does not tell is None."""

    model_config = ConfigDict(frozen=True)

    engine: Literal["vllm", "llama.cpp", "other"]
    version: str | None = None
    attached: bool = False
    profile: str | None = None
    model: str
    """Names the weights, with their quantization: speeds compare only within one model."""
    served_model: str
    """The name that requests must carry."""
    method: Method | None = None
    drafter: str | None = None
    depth: int | None = None
    confidence: float | None = None
    fingerprint: str | None = None
    """An attached vLLM's hash of its own configuration, known from its first reply on."""
    context: int | None = None
    """Tokens for each request."""
    slots: int | None = None
    parallel: int = 8
    command: str | None = None
    """Shell-quoted, and free of secrets."""
    hardware: Said | None = None
    ceiling_tokens_per_second: float | None = None
    """What memory bandwidth allows one stream without drafting."""
    active_billions: float | None = None
    experts: Experts | None = None
    max_depths: dict[Method, int] = {}
    """The methods that a restart can use without being given a drafter, each with its greatest depth."""
    tunable: tuple[Literal["confidence", "depth_schedule", "adaptive_verification"], ...] = ()
    """What this engine and version can vary beside the method and the depth."""
    choice: EngineChoice = EngineChoice()
    """With profile and drafting spelled out, so that restarting with it gives this run again."""
    writer: Writer = "auto"
    thinking_budget_field: str | None = None
    """The field of a request that limits thinking, where the engine is known to take one."""

    def ceiling_at(self, streams: float) -> float | None:
        """What memory bandwidth allows each of so many streams without drafting."""
        ceiling, active = self.ceiling_tokens_per_second, self.active_billions
        if not (ceiling and active and self.experts):
            return ceiling
        return ceiling * active / self.experts.billions_read(active, streams)

    @property
    def options(self) -> str:
        """The choices beside the model, its drafting and `parallel`, as JSON that is equal where they are."""
        named = {"profile", "model", "method", "drafter", "depth", "confidence", "parallel"}
        choices = self.choice.model_dump(exclude_none=True, exclude=named)
        return json.dumps(choices | self.model_dump(include={"fingerprint"}, exclude_none=True), sort_keys=True)


class EngineStatus(KeepsNotices):
    """One consistent view of a supervisor. `run` is the latest engine that was ready."""

    model_config = ConfigDict(frozen=True)

    state: EngineState = EngineState.STOPPED
    detail: Said = ""
    """What is being waited for, or the cause and cure of a failure."""
    run: EngineRun | None = None
    starts: int = 0
    """How often an engine has become ready; its counters start from zero each time."""
