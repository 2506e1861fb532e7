"""Settles how a profile will draft, and refuses what it cannot do."""

from dataclasses import dataclass
from typing import Literal

from draftdeck.engine.checkpoints import Checkpoint
from draftdeck.engine.choice import METHODS, DepthSchedule, EngineChoice, EngineError, Method
from draftdeck.engine.profiles import MethodProfile, Profile
from draftdeck.engine.runtime import Runtime

Tunable = Literal["confidence", "depth_schedule", "adaptive_verification"]

WITH_DRAFTER: tuple[Method, ...] = ("dspark", "dflash", "eagle3", "draft-model")
LLAMA_TYPES: dict[Method, str] = {
    "dspark": "draft-dspark",
    "dflash": "draft-dflash",
    "mtp": "draft-mtp",
    "eagle3": "draft-eagle3",
    "draft-model": "draft-simple",
    "ngram": "ngram-simple",
}
# DSpark drafters are trained on blocks of seven tokens.
_MAX_DEPTHS: dict[Method, int] = {"dspark": 7, "dflash": 15, "mtp": 7, "eagle3": 7, "draft-model": 16, "ngram": 48}


@dataclass(frozen=True)
class ResolvedMethod:
    """One method with its settings. Those that do not apply to it are None."""

    method: Method
    defaults: MethodProfile
    drafter: Checkpoint | None = None
    depth: int | None = None
    confidence: float | None = None
    depth_schedule: DepthSchedule | None = None
    adaptive_verification: bool | None = None

    def __str__(self) -> str:
        return f"{self.method} at depth {self.depth}" if self.depth else "no drafting"


def max_depths(profile: Profile, runtime: Runtime, choice: EngineChoice) -> dict[Method, int]:
    """The methods that can run as things stand, each with its greatest depth."""
    depths: dict[Method, int] = {}
    for method in METHODS:
        if _obstacle(method, profile, runtime, choice) is None:
            depths[method] = profile.methods.get(method, MethodProfile()).max_depth or _MAX_DEPTHS.get(method, 0)
    return depths


def tunables(profile: Profile, runtime: Runtime) -> tuple[Tunable, ...]:
    """What this engine can vary beside the method and the depth."""
    if profile.engine == "llama.cpp":
        return ("confidence",)
    return ("depth_schedule", "adaptive_verification") if runtime.since("0.28") else ("depth_schedule",)


def resolve_method(profile: Profile, runtime: Runtime, choice: EngineChoice) -> ResolvedMethod:
    """The drafting that `choice`, whose method is set, asks of this profile."""
    method = choice.method or profile.method
    possible = max_depths(profile, runtime, choice)
    if obstacle := _obstacle(method, profile, runtime, choice):
        raise EngineError(f"{profile.name} cannot draft with {method}: {obstacle}. Possible: {', '.join(possible)}.")
    defaults = profile.methods.get(method, MethodProfile())
    if method == "none":
        return ResolvedMethod(method, defaults)

    _check_options(method, profile, runtime, choice)
    scheduled = [depth for _, _, depth in choice.depth_schedule or ()]
    depth = max([choice.depth or 0, *scheduled]) or defaults.depth
    if depth > possible[method]:
        raise EngineError(f"{method} drafts at most {possible[method]} tokens a step. Lower the depth from {depth}.")
    reference = (choice.drafter or defaults.drafter) if method in WITH_DRAFTER else None
    confidence = defaults.confidence if choice.confidence is None else choice.confidence
    return ResolvedMethod(
        method,
        defaults,
        drafter=Checkpoint.parse(reference) if reference else None,
        depth=depth,
        confidence=confidence if profile.engine == "llama.cpp" and method != "ngram" else None,
        depth_schedule=choice.depth_schedule or None,
        adaptive_verification=choice.adaptive_verification or None,
    )


def _obstacle(method: Method, profile: Profile, runtime: Runtime, choice: EngineChoice) -> str | None:
    if method == "none":
        return None
    if runtime.help is not None and LLAMA_TYPES[method] not in runtime.help:
        return f"{runtime.command[0]} was built without it"
    listed = profile.methods.get(method)
    if method in WITH_DRAFTER and not (listed and listed.drafter) and not (choice.drafter and choice.method == method):
        return "it has no drafter for that method, unless --drafter names one"
    # Of a user's own model we cannot know, so it is theirs to ask for.
    if method == "mtp" and listed is None and not (profile.model is None and choice.method == "mtp"):
        return "its model has no MTP head"
    return None


def _check_options(method: Method, profile: Profile, runtime: Runtime, choice: EngineChoice) -> None:
    available = tunables(profile, runtime)
    if choice.confidence and ("confidence" not in available or method == "ngram"):
        raise EngineError("--confidence needs llama.cpp and a method with a drafter.")
    if choice.adaptive_verification and ("adaptive_verification" not in available or method != "dspark"):
        raise EngineError("--adaptive-verification needs dspark on vLLM 0.28 or later.")
    if choice.depth_schedule and "depth_schedule" not in available:
        raise EngineError("--depth-schedule needs vLLM.")
    following = 1
    for first, last, _ in choice.depth_schedule or ():
        if first != following or last < first:
            raise EngineError("The ranges of --depth-schedule must follow each other from 1, like [[1,4,7],[5,32,3]].")
        following = last + 1
    sampling = profile.methods.get(method, MethodProfile()).config.get("rejection_sample_method")
    if sampling in ("synthetic", "fly"):
        raise EngineError(f"rejection_sample_method {sampling} changes the model's output. Remove it from the profile.")
