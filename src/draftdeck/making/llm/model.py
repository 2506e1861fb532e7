"""The one thing that the writers need from outside: a function that asks a language model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Control


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    """One call. Whoever streams the reply should give up once `control.should_stop`."""

    messages: tuple[Message, ...]
    schema: Mapping[str, Any] | None
    max_tokens: int
    temperature: float = 0.0
    control: Control = field(default_factory=Control)
    purpose: str = ""
    """What the call is for, such as `storyline`, `slide` or `review`; the gateway records it."""
    thinking: bool = False
    """Whether the model may think first. `max_tokens` is for the answer alone."""


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    tokens: int | None = field(default=None, compare=False)
    """How many the engine wrote, with any thinking, if it says."""


class ModelError(DraftDeckError):
    """One call failed; others may still succeed."""


@dataclass(frozen=True)
class Model:
    """`ask` is called from up to `parallel` threads at once, and raises `ModelError` when a call fails."""

    ask: Callable[[Request], Reply]
    context_tokens: int = 4096
    parallel: int = 8
    prepare: Callable[[Request], None] = lambda _: None
    """Told the opening that the next calls share, in case the engine can read it once for all of them."""
    writer: Literal["auto", "planned", "quick"] = "auto"
    """The writer that suits this model; `auto` goes by its context."""
