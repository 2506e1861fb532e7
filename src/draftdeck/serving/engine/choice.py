"""What a user may choose about the engine. Whatever is left out comes from the tuner, the profile or the hardware."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self, cast, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice

Method = Literal[
    "dspark",
    "dflash",
    "mtp",
    "eagle3",
    "draft-model",
    "ngram",
    "none",
    "suffix",
    "ngram-gpu",
    "ngram+dspark",
    "ngram+dflash",
    "ngram+mtp",
    "ngram+eagle3",
    "ngram+draft-model",
]
METHODS: tuple[Method, ...] = get_args(Method)
LOOKUPS: tuple[Method, ...] = ("ngram", "suffix", "ngram-gpu")
"""These draft from earlier text, and need no weights."""
# vLLM spells its methods with underscores, and so may a user.
AnySpelling = BeforeValidator(lambda name: name.replace("_", "-") if isinstance(name, str) else name)
Quantization = Literal["Q8_0", "Q4_0", "F16"]
Writer = Literal["auto", "planned", "quick"]
DepthSchedule = tuple[tuple[PositiveInt, PositiveInt, NonNegativeInt], ...]

# These mean something only together with the method that they were chosen for.
DRAFTING_FIELDS = frozenset({"method", "drafter", "depth", "confidence", "depth_schedule", "adaptive_verification"})


class EngineError(DraftDeckError):
    """The engine cannot be started, reached or changed as asked."""


class EngineChoice(BaseModel):
    """Every field is optional; None leaves it to be resolved."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    profile: str | None = None
    url: str | None = None
    """An OpenAI base URL to attach to, instead of launching anything."""
    model: str | None = None
    """A checkpoint folder, a GGUF file or a hub name, in place of the profile's. With `url`, a served name."""
    quantization: Quantization | None = None
    """The form that a safetensors checkpoint is converted to for llama.cpp."""

    method: Annotated[Method, AnySpelling] | None = None
    drafter: str | None = None
    depth: Annotated[int, Field(ge=1, le=64)] | None = None
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None
    """llama.cpp stops a draft at a token less likely than this."""
    depth_schedule: DepthSchedule | None = None
    """vLLM's depth by batch size: (smallest batch, largest batch, depth) for each range. Depth 0 drafts nothing."""
    adaptive_verification: bool | None = None

    context: Annotated[int, Field(ge=256)] | None = None
    """Tokens for each request."""
    slots: PositiveInt | None = None
    """Requests that the engine runs at once."""
    parallel: PositiveInt | None = None
    """Slides that the writer asks for at once. Changing it needs no restart."""
    memory_fraction: Annotated[float, Field(gt=0, le=1)] | None = None
    threads: PositiveInt | None = None

    program: str | None = None
    """The user's own `vllm` or `llama-server`."""
    container: bool | None = None
    image: str | None = None
    engine_version: str | None = None
    """The vLLM version to write the command for, instead of the detected one."""
    extra_flags: tuple[str, ...] | None = None
    """Added to the engine's command. The embedded engine also takes `FIELD=VALUE`, for llama.cpp's `CommonParams`."""

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """A choice from a user's values, or an `EngineError` that names the wrong one."""
        # The engine may be owned by a process that runs in another folder.
        for name in () if values.get("url") else ("model", "drafter", "program", "profile"):
            value = str(values.get(name) or "")
            if value and (name in ("model", "drafter") or value.endswith(".toml") or "/" in value):
                path = Path(value).expanduser()
                values[name] = os.path.abspath(path) if path.exists() else value  # noqa: PTH100 - links are kept
        try:
            return cls(**values)
        except ValidationError as error:
            raise EngineError(Notice("Cannot use this engine setting: {error}", error=first_fault(error))) from None

    def given(self) -> dict[str, Any]:
        """The fields that are not None."""
        return self.model_dump(exclude_none=True)

    def updated(self, change: "EngineChoice") -> "EngineChoice":
        """This choice with `change` laid over it.

        Another profile or URL starts afresh. Naming a method drops the earlier depth, confidence and schedule,
        and the earlier drafter unless the method still drafts with it. A depth alone turns drafting on.
        Empty `extra_flags` take the earlier ones away.
        """
        if change.profile not in (None, self.profile) or change.url not in (None, self.url):
            return change
        kept = self.given()
        if change.method:
            keeps_drafter = self.method and main_method(change.method) == main_method(self.method)
            dropped = DRAFTING_FIELDS - {"drafter"} if keeps_drafter else DRAFTING_FIELDS
            kept = {name: value for name, value in kept.items() if name not in dropped}
        elif change.depth and self.method == "none":
            del kept["method"]
        return EngineChoice(**{name: value for name, value in (kept | change.given()).items() if value != ()})


def main_method(method: Method) -> Method:
    """The method that drafts where n-grams in front of it find nothing; any other method is its own."""
    return cast(Method, method.removeprefix("ngram+"))


def flag_of(field: str) -> str:
    """The command-line option that sets a field of `EngineChoice`."""
    return f"--{field.replace('_', '-')}"


def first_fault(error: ValidationError) -> str:
    """The first thing that pydantic refused, as a sentence."""
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.".removeprefix(": ")
