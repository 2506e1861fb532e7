"""Checks whether this machine can run a choice, without starting or downloading anything."""

import re
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from draftdeck.errors import DraftDeckError
from draftdeck.serving.engine.blueprint import Blueprint, resolve
from draftdeck.serving.engine.checkpoints import Checkpoint
from draftdeck.serving.engine.choice import EngineChoice, EngineError
from draftdeck.serving.engine.command import launch_of
from draftdeck.serving.engine.endpoint import Endpoint
from draftdeck.serving.engine.hardware import Hardware, output_of, probe_hardware
from draftdeck.serving.settings import Settings

_SPARE_DISK_GB = 1
# Larger than a processor's caches.
_BANDWIDTH_SAMPLE_BYTES = 2**29
_BANDWIDTH_SAMPLES = 12


@dataclass(frozen=True)
class Diagnosis:
    """A `problem` would stop the engine; a `warning` would not."""

    check: str
    level: Literal["ok", "warning", "problem"]
    detail: str


def examine(choice: EngineChoice, engine_is_running: bool = False) -> Iterator[Diagnosis]:
    """The findings, as they are made. An engine that is running already holds its memory."""
    hardware = probe_hardware()
    yield Diagnosis("cpu", "ok", f"{hardware.cpu}, {hardware.cores} cores, {hardware.total_gb:.0f} GB of memory.")
    yield _gpu(hardware)
    if choice.url:
        yield _attached(choice.url, choice.model)
        return
    try:
        blueprint = resolve(choice, hardware)
        launch_of(blueprint, port=0)
        for checkpoint in blueprint.checkpoints:
            checkpoint.on_disk()
    except EngineError as error:
        yield Diagnosis("profile", "problem", str(error))
        return
    yield Diagnosis("profile", "ok", f"{blueprint.profile.name}: {blueprint.model_name}, with {blueprint.drafting}.")
    for note in blueprint.notes:
        if note.startswith("Warning: "):
            yield Diagnosis("profile", "warning", note.removeprefix("Warning: "))
    yield _engine(blueprint)
    if _gains_from_a_native_build(blueprint):
        yield Diagnosis(
            "speed",
            "warning",
            "This CPU has AVX-512, which the embedded engine does not use. A llama-server that is built on this "
            "machine can read this model's prompts faster. Pass one as --program; see docs/engines.md.",
        )
    yield _memory(blueprint, engine_is_running)
    yield from _disks(blueprint)
    yield _checkpoint(
        "model", blueprint.model, blueprint, blueprint.profile.fallback if choice.profile is None else None
    )
    if blueprint.drafting.drafter:
        yield _checkpoint("drafter", blueprint.drafting.drafter, blueprint, None)
    yield _ceiling(blueprint)


def _gpu(hardware: Hardware) -> Diagnosis:
    if hardware.gpu:
        return Diagnosis("gpu", "ok", f"{hardware.gpu}; {hardware.gpu.free_gb:.0f} GB is free.")
    if shutil.which("nvidia-smi"):
        return Diagnosis("gpu", "warning", "nvidia-smi shows no usable GPU. Check the driver and CUDA_VISIBLE_DEVICES.")
    return Diagnosis("gpu", "ok", "No NVIDIA GPU.")


def _attached(url: str, model: str | None) -> Diagnosis:
    try:
        endpoint = Endpoint.parse(url)
        run = endpoint.describe(model)
    except DraftDeckError as error:
        return Diagnosis("engine", "problem", str(error))
    name = "An OpenAI server" if run.engine == "other" else f"{run.engine} {run.version or ''}".strip()
    return Diagnosis("engine", "ok", f"{name} at {endpoint.url} serves {run.model}.")


def _engine(blueprint: Blueprint) -> Diagnosis:
    if blueprint.runtime.missing:
        return Diagnosis("engine", "problem", blueprint.runtime.missing)
    if blueprint.runtime.image:
        if output_of("docker", "info") is None:
            return Diagnosis("engine", "problem", "Docker does not answer. Start it, or join the group docker.")
        if output_of("docker", "image", "inspect", blueprint.runtime.image) is None:
            return Diagnosis(
                "engine", "warning", f"{blueprint.runtime}. The first start pulls that image, which is large."
            )
    return Diagnosis("engine", "ok", f"Runs on {blueprint.runtime}.")


def _gains_from_a_native_build(blueprint: Blueprint) -> bool:
    """llama.cpp repacks 4-bit weights for AVX-512, and gains nothing on 8-bit ones."""
    is_four_bits = re.search("Q4_[0K]", blueprint.model_name, re.IGNORECASE)
    is_embedded_on_cpu = blueprint.runtime.kind == "embedded" and not blueprint.on_gpu
    return bool(is_embedded_on_cpu and blueprint.hardware.has_avx512 and is_four_bits)


def _memory(blueprint: Blueprint, engine_is_running: bool) -> Diagnosis:
    if shortage := blueprint.memory.shortage(is_held=engine_is_running):
        return Diagnosis("memory", shortage.level, shortage.message)
    return Diagnosis("memory", "ok", str(blueprint.memory))


def _disks(blueprint: Blueprint) -> Iterator[Diagnosis]:
    from huggingface_hub import constants

    download_gb = blueprint.download_gb or 0
    needs = {Path(constants.HF_HUB_CACHE): download_gb, Settings().home: 0.0}
    if blueprint.is_converted:
        needs[Settings().cache] = download_gb
    for folder, needed in needs.items():
        existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
        free = shutil.disk_usage(existing).free / 1e9
        if free < needed + _SPARE_DISK_GB:
            detail = f"{folder} has {free:.1f} GB free, and needs about {needed + _SPARE_DISK_GB:g}. Free some space."
            yield Diagnosis("disk", "problem", detail)
        else:
            yield Diagnosis("disk", "ok", f"{folder} has {free:.0f} GB free.")


def _checkpoint(role: str, checkpoint: Checkpoint, blueprint: Blueprint, fallback: str | None) -> Diagnosis:
    try:
        checkpoint.check()
        if blueprint.has_on_disk(checkpoint):
            return Diagnosis(role, "ok", f"{checkpoint} is on the disk.")
        checkpoint.check_hub()
    except EngineError as error:
        if fallback:
            return Diagnosis(role, "warning", f"{error} Otherwise {fallback} is tried instead.")
        return Diagnosis(role, "problem", str(error))
    size = f" (about {blueprint.download_gb:g} GB)" if blueprint.download_gb and checkpoint == blueprint.model else ""
    return Diagnosis(role, "ok", f"{checkpoint} will be downloaded{size}.")


def _ceiling(blueprint: Blueprint) -> Diagnosis:
    size, bandwidth, caveat = blueprint.gb_per_token, blueprint.bandwidth_gb_per_second, ""
    if size is None:
        return Diagnosis("ceiling", "ok", "Unknown: the profile does not state active_billions and weight_bits.")
    if bandwidth is None and (blueprint.on_gpu or (blueprint.profile.needs_gpu and blueprint.profile.engine == "vllm")):
        return Diagnosis("ceiling", "ok", "Unknown: set DRAFTDECK_BANDWIDTH to the GPU's memory bandwidth in GB/s.")
    if bandwidth is None:
        bandwidth, caveat = (
            _measured_bandwidth(blueprint.hardware.cores),
            " The bandwidth was measured just now; other load lowers it.",
        )
    return Diagnosis(
        "ceiling",
        "ok",
        f"About {int(bandwidth / size)} tok/s for one stream without drafting: "
        f"{bandwidth:.0f} GB/s over {size:.2g} GB of weights for each token.{caveat}",
    )


def _measured_bandwidth(cores: int) -> float:
    """How fast all cores together read the system's memory, in GB/s."""
    import numpy as np

    parts = np.array_split(np.ones(_BANDWIDTH_SAMPLE_BYTES // 8, np.int64), cores)
    seconds = []
    with ThreadPoolExecutor(cores) as pool:
        for _ in range(_BANDWIDTH_SAMPLES):
            started = time.perf_counter()
            list(pool.map(np.max, parts))
            seconds.append(time.perf_counter() - started)
    return _BANDWIDTH_SAMPLE_BYTES / min(seconds) / 1e9
