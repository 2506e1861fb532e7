"""The command and environment that start the engine of a blueprint."""

import json
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import JsonValue

from draftdeck.engine import embedded
from draftdeck.engine.blueprint import Blueprint
from draftdeck.engine.checkpoints import Checkpoint
from draftdeck.engine.choice import EngineError
from draftdeck.engine.methods import LLAMA_TYPES
from draftdeck.engine.profiles import Flags, as_arguments
from draftdeck.settings import Settings

HOST = "127.0.0.1"
_OWN_PORT = "the gateway is the engine's only client, and `serve --host` and `--port` place the gateway"
_OWN_DRAFTING = "use --method, --drafter and --depth, so that jobs are recorded with their true settings"
_RESERVED_FLAGS = {
    "--host": _OWN_PORT,
    "--port": _OWN_PORT,
    "--api-key": "DraftDeck makes the engine's key, and keeps it off the command line",
    "--hf-token": "set HF_TOKEN, which stays off the command line",
    "--model": "use DraftDeck's own --model",
    "--speculative-config": _OWN_DRAFTING,
    "--spec-type": _OWN_DRAFTING,
}
_PASSED_TO_CONTAINER = ("HF_ENDPOINT", "HF_HUB_OFFLINE", "HTTPS_PROXY", "NO_PROXY", "CUDA_VISIBLE_DEVICES")
# Without this, a DSpark user got 250,000 spaces in one JSON reply.
_STRUCTURED_OUTPUTS = '{"backend":"xgrammar","disable_any_whitespace":true}'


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
        environment = blueprint.profile.environment | {"LLAMA_API_KEY": key}
        return Launch(
            (*blueprint.runtime.command, *_llama_arguments(blueprint, port)), environment, folders=(slot_folder(),)
        )
    environment = {"VLLM_NO_USAGE_STATS": "1"} | blueprint.profile.environment | {"VLLM_API_KEY": key}
    if blueprint.runtime.kind == "container":
        launch = _in_container(blueprint, port, environment)
    else:
        # vLLM compiles kernels with the tools that were installed beside it.
        path = os.pathsep.join([str(Path(blueprint.runtime.command[0]).parent), *os.get_exec_path()])
        launch = Launch((*blueprint.runtime.command, *_vllm_arguments(blueprint, port)), {"PATH": path} | environment)
    has_parser = "--reasoning-parser" in _flag_names(launch.command)
    is_refused = blueprint.drafting.method == "dspark" and not blueprint.runtime.since("0.28")
    return replace(launch, thinking_budget_field="thinking_token_budget") if has_parser and not is_refused else launch


def slot_folder() -> Path:
    """Where llama.cpp saves a slot to copy it. Without such a folder it will not empty one either."""
    return Settings().home.absolute() / "slots"


def _with_users_flags(own: Flags, blueprint: Blueprint) -> list[str]:
    """Our flags, then the profile's, then the user's; a later one replaces an earlier one of its name."""
    extra = blueprint.choice.extra_flags or ()
    named, of_profile = _flag_names(extra), blueprint.profile.flags | blueprint.drafting.defaults.flags
    for flag in sorted(named | _flag_names(as_arguments(of_profile))):
        if reason := _RESERVED_FLAGS.get(flag.partition(".")[0]):
            raise EngineError(f"{flag} cannot be given as an engine flag: {reason}.")
    flags = own | of_profile
    return [*as_arguments({n: v for n, v in flags.items() if not {f"--{n}", f"--no-{n}"} & named}), *extra]


def _flag_names(words: Sequence[str]) -> set[str]:
    return {word.partition("=")[0].replace("_", "-") for word in words if word.startswith("--")}


def _vllm_arguments(blueprint: Blueprint, port: int) -> list[str]:
    if blueprint.model.is_gguf:
        raise EngineError(f"{blueprint.profile.name} runs on vLLM. For a GGUF file, use --profile llama.cpp.")
    drafts = blueprint.drafting.method != "none"
    caches_mamba = blueprint.profile.mamba and "--enable-prefix-caching" in _with_users_flags({}, blueprint)
    flags: Flags = {
        "host": HOST,
        "port": port,
        "revision": blueprint.model.revision or False,
        "max-model-len": blueprint.context or False,
        "max-num-seqs": blueprint.slots,
        # Unset, it means all of the memory on 0.35.
        "gpu-memory-utilization": f"{blueprint.memory_fraction:g}",
        "speculative-config": drafts and json.dumps(_speculative_config(blueprint), separators=(",", ":")),
        # Start-up fails with this flag and no drafting.
        "per-request-spec-decode-metrics": drafts and blueprint.runtime.since("0.29") and "summary",
        "enable-per-request-metrics": True,
        "enable-prompt-tokens-details": True,
        "structured-outputs-config": _STRUCTURED_OUTPUTS,
        "disable-access-log-for-endpoints": "/health,/metrics",
        # 0.27.1 crashes without it; it is the default from 0.28, and 0.35 refuses it.
        "mamba-cache-mode": caches_mamba and not blueprint.runtime.since("0.28") and "align",
    }
    arguments = [str(blueprint.model), *_with_users_flags(flags, blueprint)]
    if blueprint.drafting.method == "ngram":
        # vLLM refuses the two together.
        return [word for word in arguments if word != "--async-scheduling"]
    return arguments


def _speculative_config(blueprint: Blueprint) -> dict[str, JsonValue]:
    drafting, is_ngram = blueprint.drafting, blueprint.drafting.method == "ngram"
    config: dict[str, JsonValue] = {
        "method": drafting.method.replace("-", "_"),
        "model": str(drafting.drafter) if drafting.drafter else None,
        "revision": drafting.drafter.revision if drafting.drafter else None,
        "num_speculative_tokens": drafting.depth,
        "num_speculative_tokens_per_batch_size": [list(each) for each in drafting.depth_schedule or ()] or None,
        "enable_adaptive_verification": drafting.adaptive_verification,
        "prompt_lookup_min": drafting.defaults.match_tokens if is_ngram else None,
        "prompt_lookup_max": drafting.defaults.match_tokens + 2 if is_ngram else None,
    }
    return {name: value for name, value in config.items() if value is not None} | drafting.defaults.config


def _in_container(blueprint: Blueprint, port: int, environment: dict[str, str]) -> Launch:
    from huggingface_hub import constants, get_token

    name = f"draftdeck-vllm-{port}"
    if token := get_token():
        environment = environment | {"HF_TOKEN": token}
    # A variable named without a value is copied from docker's own environment, so no secret is on the command line.
    variables = dict.fromkeys(["HF_TOKEN", *environment, *filter(os.environ.get, _PASSED_TO_CONTAINER)])
    models, kernels = Path(constants.HF_HUB_CACHE).absolute(), Settings().cache.absolute() / "vllm"
    volumes = [
        f"{models}:/root/.cache/huggingface/hub",
        # Compiling them again would add minutes to every restart.
        f"{kernels}:/root/.cache/vllm",
        *dict.fromkeys(f"{each.root}:{each.root}:ro" for each in blueprint.checkpoints if each.root),
    ]
    # On the host's network the server binds loopback; on a bridge, other containers would reach its open routes.
    command = [*blueprint.runtime.command, "--rm", "--name", name, "--gpus", "all", "--ipc=host", "--network", "host"]
    command += [word for variable in variables for word in ("-e", variable)]
    command += [word for volume in volumes for word in ("-v", volume)]
    command += [str(blueprint.runtime.image), *_vllm_arguments(blueprint, port)]
    return Launch(tuple(command), environment, cleanup=("docker", "rm", "--force", name), folders=(models, kernels))


def _llama_arguments(blueprint: Blueprint, port: int) -> list[str]:
    drafting, is_ngram = blueprint.drafting, blueprint.drafting.method == "ngram"
    depth = drafting.depth or False

    def file_of(checkpoint: Checkpoint) -> str:
        return str(checkpoint.gguf_path(blueprint.quantization) or checkpoint)

    flags: Flags = {
        "model": file_of(blueprint.model),
        "alias": blueprint.model_name.replace(",", "-"),
        "host": HOST,
        "port": port,
        # llama.cpp divides the context between its slots.
        "ctx-size": blueprint.context * blueprint.slots if blueprint.context else False,
        "parallel": blueprint.slots,
        "threads": blueprint.threads,
        "threads-batch": blueprint.threads,
        "metrics": True,
        "jinja": True,
        # This second prompt cache takes up to 8 GiB, and nothing can empty it between measurements.
        "cache-ram": 0,
        "slot-save-path": f"{slot_folder()}{os.sep}",
        "spec-type": LLAMA_TYPES.get(drafting.method, False),
        "model-draft": file_of(drafting.drafter) if drafting.drafter else False,
        "spec-draft-n-max": depth,
        "spec-draft-p-min": False if drafting.confidence is None else f"{drafting.confidence:g}",
        # It never drafts if the depth is less than the run that it looks for.
        "spec-ngram-simple-size-n": is_ngram and min(drafting.defaults.match_tokens, depth),
        "spec-ngram-simple-size-m": is_ngram and depth,
    }
    arguments = _with_users_flags(flags, blueprint)
    _check_llama_flags(blueprint, arguments)
    return arguments


def _check_llama_flags(blueprint: Blueprint, arguments: list[str]) -> None:
    if blueprint.runtime.kind == "embedded":
        try:
            list(embedded.settings(arguments))
        except ValueError as error:
            raise EngineError(
                f"The embedded engine cannot take these flags ({error}). Set a field of llama.cpp's CommonParams "
                "as FIELD=VALUE, or pass your own llama-server as --program."
            ) from None
    elif blueprint.runtime.help and (
        unknown := sorted(f for f in _flag_names(arguments) if f not in blueprint.runtime.help)
    ):
        raise EngineError(f"{blueprint.runtime} does not know {', '.join(unknown)}. Update it, or leave out --program.")
