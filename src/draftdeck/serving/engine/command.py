"""The command and environment that start the engine of a blueprint."""

import os
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from draftdeck.serving.engine.blueprint import Blueprint
from draftdeck.serving.engine.flags import flag_names
from draftdeck.serving.engine.llama_arguments import llama_arguments, slot_folder
from draftdeck.serving.engine.vllm_arguments import takes_thinking_budget, vllm_arguments
from draftdeck.serving.settings import Settings

_PASSED_TO_CONTAINER = ("HF_ENDPOINT", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "CUDA_VISIBLE_DEVICES")
# With these, vLLM may need more from the hub than the checkpoints that we fetch for it.
_FLAGS_THAT_DOWNLOAD = {"--tokenizer", "--trust-remote-code", "--lora-modules", "--hf-config-path", "--download-dir"}
# Compiling these kernels again would add minutes to every start.
_KERNEL_CACHES = ("vllm", "flashinfer")


@dataclass(frozen=True)
class Launch:
    """`environment` is added to ours and holds the secrets. `cleanup` removes what outlives the process.

    `folders` must exist first.
    """

    command: tuple[str, ...]
    environment: dict[str, str]
    cleanup: tuple[str, ...] = ()
    folders: tuple[Path, ...] = ()
    thinking_budget_field: str | None = None

    def __str__(self) -> str:
        return shlex.join(self.command)


def launch_of(blueprint: Blueprint, port: int, key: str = "") -> Launch:
    """How to start `blueprint` on this loopback port."""
    if blueprint.profile.engine == "llama.cpp":
        return Launch(
            (*blueprint.runtime.command, *llama_arguments(blueprint, port)),
            _llama_environment() | blueprint.profile.environment | {"LLAMA_API_KEY": key},
            folders=(slot_folder(),),
            thinking_budget_field="thinking_budget_tokens",
        )
    start = _in_container if blueprint.runtime.kind == "container" else _as_program
    launch = start(blueprint, port, _vllm_environment(blueprint) | {"VLLM_API_KEY": key})
    if takes_thinking_budget(blueprint):
        return replace(launch, thinking_budget_field="thinking_token_budget")
    return launch


def _llama_environment() -> dict[str, str]:
    """By default a thread spins for milliseconds while it waits for one that a busy core holds up."""
    return {} if {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys() else {"GOMP_SPINCOUNT": "3000"}


def _vllm_environment(blueprint: Blueprint) -> dict[str, str]:
    """The profile's variables win over the user's own, and those over ours."""
    ours = {
        # The checkpoints are on the disk by now, and asking the hub again fails behind many a firewall.
        "HF_HUB_OFFLINE": "0" if _FLAGS_THAT_DOWNLOAD & flag_names(blueprint.flags()) else "1",
        "MAX_JOBS": str(blueprint.memory.compile_jobs),
    }
    inherited = {name: os.environ.get(name) or value for name, value in ours.items()}
    return {"VLLM_NO_USAGE_STATS": "1"} | inherited | blueprint.profile.environment


def _as_program(blueprint: Blueprint, port: int, environment: dict[str, str]) -> Launch:
    # vLLM compiles kernels with the tools that were installed beside it.
    path = os.pathsep.join([str(Path(blueprint.runtime.command[0]).parent), *os.get_exec_path()])
    arguments = vllm_arguments(blueprint, port, str(blueprint.model))
    return Launch((*blueprint.runtime.command, *arguments), {"PATH": path} | environment)


def _in_container(blueprint: Blueprint, port: int, environment: dict[str, str]) -> Launch:
    from huggingface_hub import constants, get_token

    name = f"draftdeck-vllm-{port}"
    if token := get_token():
        environment = environment | {"HF_TOKEN": token}
    # A variable named without a value is copied from docker's own environment, so no secret is on the command line.
    variables = dict.fromkeys(["HF_TOKEN", *environment, *filter(os.environ.get, _PASSED_TO_CONTAINER)])
    caches = {Path(constants.HF_HUB_CACHE).absolute(): "huggingface/hub"}
    caches |= {Settings().cache.absolute() / each: each for each in _KERNEL_CACHES}
    inside = _with_real_paths(blueprint)
    volumes = [
        *(f"{folder}:/root/.cache/{place}" for folder, place in caches.items()),
        *dict.fromkeys(f"{folder}:{folder}:ro" for each in inside.checkpoints for folder in each.folders()),
    ]
    # On the host's network the server binds loopback; on a bridge, other containers would reach its open routes.
    command = [*blueprint.runtime.command, "--rm", "--name", name, "--gpus", "all", "--ipc=host", "--network", "host"]
    command += [word for variable in variables for word in ("-e", variable)]
    command += [word for volume in volumes for word in ("-v", volume)]
    command += [str(blueprint.runtime.image), *vllm_arguments(inside, port, str(blueprint.model))]
    return Launch(tuple(command), environment, cleanup=("docker", "rm", "--force", name), folders=tuple(caches))


def _with_real_paths(blueprint: Blueprint) -> Blueprint:
    """Docker mounts a linked folder in the link's place, from where its relative links would lead nowhere."""
    drafter = blueprint.drafting.drafter
    drafting = replace(blueprint.drafting, drafter=drafter.resolved() if drafter else None)
    return replace(blueprint, model=blueprint.model.resolved(), drafting=drafting)
