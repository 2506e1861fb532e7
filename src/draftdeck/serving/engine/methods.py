"""Settles how a profile will draft, and refuses what it cannot do."""

import re
from dataclasses import dataclass
from typing import Literal

from draftdeck.messages import Notice
from draftdeck.serving.engine.checkpoints import Checkpoint
from draftdeck.serving.engine.choice import (
    LOOKUPS,
    METHODS,
    DepthSchedule,
    EngineChoice,
    EngineError,
    Method,
    main_method,
)
from draftdeck.serving.engine.flags import flag_names, laid_over
from draftdeck.serving.engine.profiles import MethodProfile, Profile
from draftdeck.serving.engine.runtime import Runtime

Tunable = Literal["confidence", "depth_schedule", "adaptive_verification"]

WITH_DRAFTER: tuple[Method, ...] = ("dspark", "dflash", "eagle3", "draft-model")
_LLAMA_TYPES: dict[Method, str] = {
    "dspark": "draft-dspark",
    "dflash": "draft-dflash",
    "mtp": "draft-mtp",
    "eagle3": "draft-eagle3",
    "draft-model": "draft-simple",
    "ngram": "ngram-simple",
}
# DSpark drafters are trained on blocks of seven tokens.
_MAX_DEPTHS: dict[Method, int] = {
    "dspark": 7,
    "dflash": 15,
    "mtp": 7,
    "eagle3": 7,
    "draft-model": 16,
    "ngram": 48,
    "ngram-gpu": 16,
    "suffix": 24,
}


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
    match_tokens: int | None = None
    """The run that n-gram drafting looks for."""

    def __str__(self) -> str:
        return (
            Notice("{method} at depth {depth}", method=self.method, depth=self.depth)
            if self.depth
            else Notice("no drafting")
        )


def llama_types(method: Method) -> list[str]:
    """What llama.cpp calls the parts of a method; nothing if it lacks that method."""
    return [name for part, name in _LLAMA_TYPES.items() if part in method.split("+")]


def max_depths(profile: Profile, runtime: Runtime, choice: EngineChoice) -> dict[Method, int]:
    """The distinct methods that can run as things stand, each with its greatest depth."""
    # From 0.34 the two are one, and trying both would cost a tuning several restarts.
    is_duplicate = profile.engine == "vllm" and runtime.since("0.34") and choice.method != "ngram-gpu"
    return {
        method: profile.defaults_of(method).max_depth or _MAX_DEPTHS.get(main_method(method), 0)
        for method in METHODS
        if _obstacle(method, profile, runtime, choice) is None and not (method == "ngram-gpu" and is_duplicate)
    }


def tunables(profile: Profile, runtime: Runtime, choice: EngineChoice | None = None) -> tuple[Tunable, ...]:
    """What this engine can vary beside the method and the depth."""
    if profile.engine == "llama.cpp":
        return ("confidence",)
    if _obstacle_to_adaptive(profile, runtime, choice or EngineChoice()):
        return ("depth_schedule",)
    return ("depth_schedule", "adaptive_verification")


def resolve_method(profile: Profile, runtime: Runtime, choice: EngineChoice) -> ResolvedMethod:
    """The drafting that `choice`, whose method is set, asks of this profile."""
    method = choice.method or profile.method
    possible = max_depths(profile, runtime, choice)
    if obstacle := _obstacle(method, profile, runtime, choice):
        raise EngineError(
            Notice(
                "{name} cannot draft with {method}: {message}. Possible: {methods}.",
                name=profile.name,
                method=method,
                message=obstacle,
                methods=", ".join(possible),
            )
        )
    defaults = profile.defaults_of(method)
    if method == "none":
        return ResolvedMethod(method, defaults)

    _check_options(method, profile, runtime, choice)
    scheduled = [depth for _, _, depth in choice.depth_schedule or ()]
    depth = max([choice.depth or 0, *scheduled]) or defaults.depth
    if depth > possible[method]:
        raise EngineError(
            Notice(
                "{method} drafts at most {count} tokens a step. Lower the depth from {depth}.",
                method=method,
                count=possible[method],
                depth=depth,
            )
        )
    reference = (choice.drafter or defaults.drafter) if main_method(method) in WITH_DRAFTER else None
    confidence = defaults.confidence if choice.confidence is None else choice.confidence
    return ResolvedMethod(
        method,
        defaults,
        drafter=Checkpoint.parse(reference) if reference else None,
        depth=depth,
        confidence=confidence if profile.engine == "llama.cpp" and method not in LOOKUPS else None,
        depth_schedule=choice.depth_schedule or None,
        adaptive_verification=choice.adaptive_verification or None,
        match_tokens=defaults.match_tokens if method.startswith("ngram") else None,
    )


def _obstacle(method: Method, profile: Profile, runtime: Runtime, choice: EngineChoice) -> str | None:
    if method == "none":
        return None
    if profile.engine == "llama.cpp" and not llama_types(method):
        return Notice("only vLLM has that method")
    if profile.engine == "vllm" and main_method(method) != method:
        return Notice("only llama.cpp combines methods")
    if runtime.help is not None and any(name not in runtime.help for name in llama_types(method)):
        return Notice("{word} was built without it", word=runtime.command[0])
    if method == "suffix" and not (runtime.since("0.34") or runtime.has_package("arctic-inference")):
        return Notice("before 0.34, vLLM needs the package arctic-inference for it")
    main = main_method(method)
    is_asked_for = choice.method is not None and main_method(choice.method) == main
    if main in WITH_DRAFTER and not (profile.defaults_of(method).drafter or (choice.drafter and is_asked_for)):
        return Notice("it has no drafter for that method, unless --drafter names one")
    # Of a user's own model we cannot know, so it is theirs to ask for.
    if main == "mtp" and main not in profile.methods and not (profile.model is None and is_asked_for):
        return Notice("its model has no MTP head")
    return None


def _obstacle_to_adaptive(profile: Profile, runtime: Runtime, choice: EngineChoice) -> str | None:
    if profile.engine != "vllm" or not runtime.since("0.28"):
        return Notice("--adaptive-verification needs dspark on vLLM 0.28 or later.")
    if profile.mamba and not runtime.since("0.33"):
        return Notice("For a model with Mamba layers, --adaptive-verification needs vLLM 0.33 or later.")
    if "--enforce-eager" in flag_names(laid_over(profile.flags, choice.extra_flags or ())):
        return Notice("--adaptive-verification needs CUDA graphs, which --enforce-eager turns off.")
    return None


def _check_options(method: Method, profile: Profile, runtime: Runtime, choice: EngineChoice) -> None:
    if choice.confidence and (profile.engine != "llama.cpp" or method in LOOKUPS):
        raise EngineError(Notice("--confidence needs llama.cpp and a method with a drafter."))
    if choice.adaptive_verification and method != "dspark":
        raise EngineError(Notice("--adaptive-verification needs dspark on vLLM 0.28 or later."))
    if choice.adaptive_verification and (obstacle := _obstacle_to_adaptive(profile, runtime, choice)):
        raise EngineError(obstacle)
    if choice.depth_schedule and profile.engine != "vllm":
        raise EngineError(Notice("--depth-schedule needs vLLM."))
    if choice.depth_schedule and method in ("suffix", "ngram-gpu") and not runtime.since("0.34"):
        raise EngineError(Notice("With {method}, --depth-schedule needs vLLM 0.34 or later.", method=method))
    following = 1
    for first, last, _ in choice.depth_schedule or ():
        if first != following or last < first:
            raise EngineError(
                Notice("The ranges of --depth-schedule must follow each other from 1, like [[1,4,7],[5,32,3]].")
            )
        following = last + 1
    sampling = profile.defaults_of(method).config.get("rejection_sample_method")
    if sampling in ("synthetic", "fly"):
        raise EngineError(
            Notice(
                "rejection_sample_method {name} changes the model's output. Remove it from the profile.", name=sampling
            )
        )


def llama_method(types: str) -> Method | None:
    """The method that llama.cpp's list of `--spec-type` stands for, if it is one that drafts."""
    given = set(re.sub(r"ngram-[\w-]+", _LLAMA_TYPES["ngram"], types).split(",")) - {"none"}
    parts = {name for name, spelling in _LLAMA_TYPES.items() if spelling in given}
    return next((name for name in METHODS if set(name.split("+")) == parts), None)
