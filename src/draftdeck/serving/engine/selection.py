"""Selects the profile that suits the hardware, or the user's own model."""

import json
from pathlib import Path

from draftdeck.serving.engine.checkpoints import Checkpoint
from draftdeck.serving.engine.choice import EngineChoice
from draftdeck.serving.engine.hardware import Hardware
from draftdeck.serving.engine.memory import GREATEST_FRACTION
from draftdeck.serving.engine.profiles import load_profile
from draftdeck.serving.engine.runtime import can_run_vllm, find_runtime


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
    traits = str(model).lower()
    if model.path:
        try:
            config = json.loads((model.path / "config.json").read_bytes())
            quantized = "quantization_config" in config or (model.path / "hf_quant_config.json").exists()
            traits = f"{config['model_type']} {'nvfp4' if quantized else ''}"
        except (OSError, ValueError, LookupError, TypeError):
            traits = model.path.name.lower()
    if "nemotron_h" in traits or "nemotron-3.5" in traits:
        return "nemotron-nvfp4" if "nvfp4" in traits else "nemotron-bf16"
    return "vllm" if wants_vllm else "llama.cpp"
