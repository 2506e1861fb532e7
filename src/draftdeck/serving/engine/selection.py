"""Selects the profile that suits the hardware, or the user's own model."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from draftdeck.serving.engine.checkpoints import Checkpoint
from draftdeck.serving.engine.choice import EngineChoice
from draftdeck.serving.engine.hardware import Hardware
from draftdeck.serving.engine.memory import GREATEST_FRACTION
from draftdeck.serving.engine.profiles import load_profile
from draftdeck.serving.engine.runtime import can_run_vllm, find_runtime

_FOUR_BITS = re.compile(r"(fp|int|w|bits=)4")
_EIGHT_BITS = re.compile(r"(fp|int|w|bits=)8")
# A checkpoint may quantize these and leave its weights whole.
_NOT_WEIGHTS = re.compile(r"kv_cache|activation")


def suitable_profile(choice: EngineChoice, hardware: Hardware) -> str:
    is_llama_server = "llama" in Path(choice.program or "").name
    asks_vllm = bool(
        choice.container or choice.image or choice.engine_version or (choice.program and not is_llama_server)
    )
    wants_vllm = asks_vllm or bool(hardware.gpu and not is_llama_server and can_run_vllm())
    if choice.model:
        return _profile_for(Checkpoint.parse(choice.model), wants_vllm)
    if wants_vllm and (fitting := fitting_nemotron(hardware)):
        return fitting
    if asks_vllm:
        return "nemotron-nvfp4" if hardware.gpu else "nemotron-bf16"
    if _fits("qwen3-8b", hardware) and find_runtime(load_profile("qwen3-8b"), choice, hardware).sees_gpu():
        return "qwen3-8b"
    return "qwen3-4b"


def fitting_nemotron(hardware: Hardware) -> str | None:
    return next((name for name in ("nemotron-bf16", "nemotron-nvfp4") if _fits(name, hardware)), None)


def _fits(profile_name: str, hardware: Hardware) -> bool:
    needed_gb = load_profile(profile_name).memory_gb or 0
    return hardware.gpu is not None and needed_gb <= hardware.gpu.total_gb * GREATEST_FRACTION


def _profile_for(model: Checkpoint, wants_vllm: bool) -> str:
    """A copy of Nemotron keeps its flags and drafters; any other model gets its engine's plain profile."""
    if model.is_gguf:
        return "llama.cpp"
    traits = (_traits_of(model.path) if model.path else str(model)).lower()
    if "nemotron_h" not in traits and "nemotron-3.5" not in traits:
        return "vllm" if wants_vllm else "llama.cpp"
    # Where precisions are mixed, the experts have the lowest, and they decide the kernel and the size.
    if _FOUR_BITS.search(traits):
        return "nemotron-nvfp4"
    return "nemotron-fp8" if _EIGHT_BITS.search(traits) else "nemotron-bf16"


def _traits_of(folder: Path) -> str:
    """Its type of model and how its weights are quantized, or its name if its files do not say."""
    of_modelopt = folder / "hf_quant_config.json"
    try:
        config = json.loads((folder / "config.json").read_bytes())
        more = json.loads(of_modelopt.read_bytes()) if of_modelopt.exists() else None
        return " ".join([config["model_type"], *_on_weights("", [config.get("quantization_config"), more])])
    except (OSError, ValueError, LookupError, TypeError):
        return folder.name


def _on_weights(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for name, part in value.items() if isinstance(value, dict) else ((key, each) for each in value):
            if not _NOT_WEIGHTS.search(name):
                yield from _on_weights(name, part)
    else:
        yield f"{key}={value}"
