"""Resolves a choice against the profiles, the tuner's winner and the hardware into what will run."""

from dataclasses import dataclass, replace

from pydantic import PositiveFloat, PositiveInt, ValidationError

from draftdeck.messages import Notice
from draftdeck.serving.engine.checkpoints import Checkpoint, Say
from draftdeck.serving.engine.choice import (
    DRAFTING_FIELDS,
    EngineChoice,
    EngineError,
    Method,
    Quantization,
    first_fault,
    flag_of,
    main_method,
)
from draftdeck.serving.engine.flags import Flags, laid_over, users_flags
from draftdeck.serving.engine.hardware import Hardware
from draftdeck.serving.engine.memory import Memory
from draftdeck.serving.engine.methods import WITH_DRAFTER, ResolvedMethod, resolve_method
from draftdeck.serving.engine.profiles import Profile, load_profile
from draftdeck.serving.engine.runtime import NEWEST_VLLM, Runtime, find_runtime
from draftdeck.serving.engine.selection import fitting_nemotron, suitable_profile
from draftdeck.serving.engine.tuned import load_choice
from draftdeck.serving.settings import Settings

_WEIGHT_BITS: dict[Quantization, float] = {"F16": 16, "Q8_0": 8.5, "Q4_0": 4.5}


class MachineSettings(Settings):
    """What the environment may say about this machine."""

    threads: PositiveInt | None = None
    bandwidth: PositiveFloat | None = None
    """Of the memory that holds the model, in GB/s."""


@dataclass(frozen=True)
class Blueprint:
    """Everything about an engine but its port. `choice` has the profile and the drafting spelled out."""

    choice: EngineChoice
    profile: Profile
    runtime: Runtime
    hardware: Hardware
    model: Checkpoint
    quantization: Quantization
    drafting: ResolvedMethod
    context: int | None
    slots: int
    parallel: int
    threads: int
    memory: Memory
    on_gpu: bool
    bandwidth_gb_per_second: float | None
    notes: tuple[str, ...] = ()

    @property
    def checkpoints(self) -> list[Checkpoint]:
        return [self.model, *filter(None, [self.drafting.drafter])]

    @property
    def memory_fraction(self) -> float:
        return self.memory.fraction

    @property
    def is_converted(self) -> bool:
        return self.profile.engine == "llama.cpp" and not self.model.is_gguf

    @property
    def model_name(self) -> str:
        return f"{self.model.name}-{self.quantization}" if self.is_converted else self.model.name

    @property
    def gb_per_token(self) -> float | None:
        """The weights that one step reads."""
        bits = _WEIGHT_BITS[self.quantization] if self.is_converted else self.profile.weight_bits
        return self.profile.active_billions * bits / 8 if self.profile.active_billions and bits else None

    @property
    def ceiling_tokens_per_second(self) -> float | None:
        bandwidth, size = self.bandwidth_gb_per_second, self.gb_per_token
        return bandwidth / size if bandwidth and size else None

    @property
    def download_gb(self) -> float | None:
        """What is still to be fetched of the profile's own model."""
        return None if self.choice.model or self.has_on_disk(self.model) else self.profile.download_gb

    def flags(self, own: Flags | None = None) -> list[str]:
        """Our flags, then the profile's, then the user's; a later one replaces an earlier one of its name."""
        flags = (own or {}) | self.profile.flags | self.drafting.defaults.flags
        return laid_over(flags, self.choice.extra_flags or ())

    def has_on_disk(self, checkpoint: Checkpoint) -> bool:
        """Whether `checkpoint` can be loaded with no download."""
        converted = checkpoint.gguf_path(self.quantization) if self.profile.engine == "llama.cpp" else None
        return bool((converted and converted.exists()) or checkpoint.on_disk())

    def check_runnable(self) -> None:
        """Raises if the program or a local checkpoint is missing, which a dry run forgives."""
        if self.runtime.missing:
            raise EngineError(self.runtime.missing)
        for checkpoint in self.checkpoints:
            checkpoint.check()

    def check_memory(self, say: Say) -> None:
        """Raises if the engine cannot fit. Where that rests on an estimate and trying costs no download, it warns."""
        if shortage := self.memory.shortage():
            downloads = not all(map(self.has_on_disk, self.checkpoints))
            if shortage.certain or (shortage.level == "problem" and downloads):
                raise EngineError(shortage.message)
            say(Notice("Warning: {message}", message=shortage.message))


def resolve(choice: EngineChoice, hardware: Hardware) -> Blueprint:
    """The blueprint for `choice`; an impossible one is refused here, before any download."""
    unified_memory = bool(hardware.gpu and hardware.gpu.unified)
    profile = load_profile(choice.profile or suitable_profile(choice, hardware), unified_memory)
    runtime = find_runtime(profile, choice, hardware)
    named = choice.model_copy(update={"profile": profile.name})
    notes = (
        []
        if choice.profile
        else [
            Notice(
                "Chose the profile {name} ({description}).", name=profile.name, description=Notice(profile.description)
            )
        ]
    )
    if not (choice.profile or choice.model or choice.program or profile.engine == "vllm") and (
        larger := fitting_nemotron(hardware)
    ):
        notes.append(
            Notice(
                "Warning: this GPU could run {name}. Install Docker or DraftDeck's `vllm` extra to use it.", name=larger
            )
        )

    if tuned := _with_tuned(named, profile):
        try:
            blueprint = _blueprint(tuned, profile, runtime, hardware)
            if blueprint.drafting.drafter:
                blueprint.drafting.drafter.check()
            notes.append(
                Notice("Your drafting options replace the drafting that `draftdeck tune` found.")
                if _chooses_drafting(named)
                else Notice("Using the settings that `draftdeck tune` found.")
            )
            return replace(blueprint, notes=(*notes, *blueprint.notes))
        except EngineError as error:
            notes.append(
                Notice(
                    "Warning: the tuned settings no longer work, so the profile's are used. {message}", message=error
                )
            )
    blueprint = _blueprint(named, profile, runtime, hardware)
    return replace(blueprint, notes=(*notes, *blueprint.notes))


def _chooses_drafting(choice: EngineChoice) -> bool:
    """A drafter alone only says where the weights of the profile's method are."""
    return bool(DRAFTING_FIELDS & choice.given().keys() - {"drafter"})


def _with_tuned(choice: EngineChoice, profile: Profile) -> EngineChoice | None:
    """`choice` completed by the tuner's winner; None if that changes nothing."""
    given, saved = choice.given(), (load_choice(choice) or EngineChoice()).given()
    method = _method(choice, profile)
    if _chooses_drafting(choice):
        saved = {name: value for name, value in saved.items() if name not in DRAFTING_FIELDS}
    elif main_method(saved.get("method", method)) != main_method(method):
        given.pop("drafter", None)
    return EngineChoice(**saved | given) if saved.keys() - given.keys() else None


def _blueprint(choice: EngineChoice, profile: Profile, runtime: Runtime, hardware: Hardware) -> Blueprint:
    reference = choice.model or profile.model
    if reference is None:
        raise EngineError(Notice("The profile {name} has no model. Name one with --model.", name=profile.name))
    choice = choice.model_copy(update={"method": _method(choice, profile)})
    drafting = resolve_method(profile, runtime, choice)
    flags = users_flags(profile.flags | drafting.defaults.flags, choice.extra_flags or ())
    machine = _machine_settings()
    slots = choice.slots or max(profile.slots, choice.parallel or 0)
    parallel = choice.parallel or min(profile.parallel, slots)
    if profile.engine == "vllm":
        on_gpu = hardware.gpu is not None
    else:
        on_gpu = bool(hardware.gpu or profile.needs_gpu) and runtime.sees_gpu()
    gpu_bandwidth = hardware.gpu.bandwidth_gb_per_second if hardware.gpu and on_gpu else None

    spelled_out = {"depth": drafting.depth, "confidence": drafting.confidence, "slots": slots, "parallel": parallel}
    blueprint = Blueprint(
        choice=choice.model_copy(update=spelled_out),
        profile=profile,
        runtime=runtime,
        hardware=hardware,
        model=Checkpoint.parse(reference),
        quantization=choice.quantization or profile.quantization,
        drafting=drafting,
        context=choice.context or profile.context,
        slots=slots,
        parallel=parallel,
        threads=choice.threads or machine.threads or hardware.cores,
        memory=Memory.of(profile, hardware, on_gpu, choice.memory_fraction, flags),
        on_gpu=on_gpu,
        bandwidth_gb_per_second=machine.bandwidth or gpu_bandwidth,
    )
    notes = [Notice("Warning: {message}", message=warning) for warning in _warnings(blueprint, choice)]
    if blueprint.download_gb:
        notes.append(
            Notice(
                "{name} needs a download of about {download_gb:g} GB.",
                name=profile.name,
                download_gb=blueprint.download_gb,
            )
        )
    return replace(blueprint, notes=tuple(notes))


def _machine_settings() -> MachineSettings:
    try:
        return MachineSettings()
    except ValidationError as error:
        raise EngineError(Notice("Cannot use the variable DRAFTDECK_{error}", error=first_fault(error))) from None


def _method(choice: EngineChoice, profile: Profile) -> Method:
    if choice.method is None and choice.drafter and main_method(profile.method) not in WITH_DRAFTER:
        raise EngineError(
            Notice("Say with --method what kind of drafter that is: {methods}.", methods=", ".join(WITH_DRAFTER))
        )
    asks_for_drafts = choice.depth and profile.method == "none"
    return choice.method or ("ngram" if asks_for_drafts else profile.method)


def _warnings(blueprint: Blueprint, choice: EngineChoice) -> list[str]:
    profile, warnings = blueprint.profile, list[str]()
    if profile.engine == "llama.cpp" and not blueprint.on_gpu and blueprint.hardware.gpu:
        warnings.append(
            Notice(
                "{runtime} has no GPU support, so {name} will run on the CPU. Build llama-server with "
                "-DGGML_CUDA=ON and pass it as --program; see docs/engines.md.",
                runtime=blueprint.runtime,
                name=profile.name,
            )
        )
    elif profile.needs_gpu and not blueprint.on_gpu:
        warnings.append(
            Notice("{name} is meant for a GPU, and none was found: it will run slowly on the CPU.", name=profile.name)
            if profile.engine == "llama.cpp"
            else Notice(
                "{name} is meant for a GPU, and none was found: it will run on the CPU, if vLLM starts at all.",
                name=profile.name,
            )
        )
    if profile.engine == "vllm" and blueprint.runtime.since(f"0.{NEWEST_VLLM.minor + 1}"):
        warnings.append(
            Notice(
                "{runtime} is newer than DraftDeck knows; it gets the flags of {version}.",
                runtime=blueprint.runtime,
                version=NEWEST_VLLM,
            )
        )
    unused = {
        "drafter": blueprint.drafting.drafter is None,
        "depth": blueprint.drafting.depth is None,
        "quantization": not blueprint.is_converted,
        "memory_fraction": profile.engine != "vllm",
        "threads": profile.engine == "vllm",
    }
    warnings += [
        Notice(
            "{flag} has no effect on {name} with the method {method}.",
            flag=flag_of(name),
            name=profile.name,
            method=blueprint.drafting.method,
        )
        for name, is_unused in unused.items()
        if is_unused and name in choice.given()
    ]
    return warnings
