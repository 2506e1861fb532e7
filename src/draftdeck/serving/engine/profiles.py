"""Profiles: a model with the engine options that suit it, built in or in the user's TOML files."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue, PositiveFloat, PositiveInt, ValidationError

from draftdeck.messages import Notice
from draftdeck.serving.engine.choice import (
    AnySpelling,
    EngineError,
    Method,
    Quantization,
    Writer,
    first_fault,
    main_method,
)
from draftdeck.serving.engine.experts import Experts
from draftdeck.serving.engine.flags import Flags
from draftdeck.serving.settings import Settings


class MethodProfile(BaseModel):
    """How a profile drafts with one method."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    drafter: str | None = None
    depth: PositiveInt = 3
    max_depth: PositiveInt | None = None
    confidence: float = Field(default=0.0, ge=0, le=1)
    match_tokens: PositiveInt = 3
    """N-gram drafting looks for an earlier run of this many tokens."""
    config: dict[str, JsonValue] = {}
    """More keys for vLLM's speculative config."""
    flags: Flags = {}
    """Laid over the profile's flags while this method drafts."""


class Profile(BaseModel):
    """A model, the engine that runs it, and defaults for whatever the user does not choose."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    description: str = ""
    engine: Literal["vllm", "llama.cpp"]
    model: str | None = None
    quantization: Quantization = "Q8_0"
    fallback: str | None = None
    """The profile to go on with if the hardware chose this one and the hub refuses its model."""

    download_gb: PositiveFloat | None = None
    memory_gb: PositiveFloat | None = None
    active_billions: PositiveFloat | None = None
    """The parameters that are read for each token."""
    experts: Experts | None = None
    weight_bits: PositiveFloat | None = None
    needs_gpu: bool = False
    mamba: bool = False
    writer: Writer = "auto"
    """The writer that suits the model; `auto` goes by the context."""

    method: Annotated[Method, AnySpelling] = "ngram"
    methods: dict[Annotated[Method, AnySpelling], MethodProfile] = {}
    context: PositiveInt | None = None
    slots: PositiveInt = 4
    parallel: PositiveInt = 8
    memory_fraction: float = Field(default=0.8, gt=0, le=1)

    program: str | None = None
    image: str | None = None
    flags: Flags = {}
    """The engine's own flags without their dashes; true gives a bare flag, and false removes an inherited one."""
    environment: dict[str, str] = {}

    def defaults_of(self, method: Method) -> MethodProfile:
        """A combined method has the defaults of its main one, except for those that are given under its own name."""
        own = self.methods.get(method, MethodProfile()).model_dump(exclude_unset=True)
        return self.methods.get(main_method(method), MethodProfile()).model_copy(update=own)


def profile_names() -> list[str]:
    """The built-in profiles, then the user's."""
    own = sorted(path.stem for path in _folder().glob("*.toml"))
    return list(dict.fromkeys([*_built_in(), *own]))


def load_profile(name: str, unified_memory: bool = False) -> Profile:
    """The profile of this name or file, laid over its `base`."""
    try:
        return Profile(**_table(name, (), unified_memory) | {"name": name})
    except ValidationError as error:
        raise EngineError(
            Notice("The profile {name} is not valid: {error}", name=name, error=first_fault(error))
        ) from None


def _folder() -> Path:
    return Settings().home / "profiles"


@cache
def _built_in() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _table(name: str, heirs: tuple[str, ...], unified_memory: bool) -> dict[str, Any]:
    path = Path(name).expanduser() if name.endswith(".toml") else _folder() / f"{name}.toml"
    # A user's profile may take a built-in's name and still have that built-in as its base.
    if name not in heirs and path.is_file():
        table = _read(path)
    elif name in _built_in():
        table = dict(_built_in()[name])
    elif name in heirs:
        raise EngineError(Notice("The profile {name} is its own base. Change `base` in {path}.", name=name, path=path))
    else:
        raise EngineError(
            Notice(
                "There is no profile {name}. Choose from {names}, or write {path}.",
                name=name,
                names=", ".join(profile_names()),
                path=path,
            )
        )
    # It is laid over its own profile only, so that whatever an heir names still wins.
    if isinstance(over := table.pop("on_unified_memory", None), dict) and unified_memory:
        table = _merged(table, over)
    base = table.pop("base", None)
    return table if base is None else _merged(_table(str(base), (*heirs, name), unified_memory), table)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise EngineError(Notice("{path} is not valid TOML in UTF-8: {error}.", path=path, error=error)) from None


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in over.items():
        inherited = merged.get(key)
        merged[key] = _merged(inherited, value) if isinstance(inherited, dict) and isinstance(value, dict) else value
    return merged
