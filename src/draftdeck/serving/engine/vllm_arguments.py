"""The arguments of `vllm serve`, for the version that will run."""

import json

from pydantic import JsonValue

from draftdeck.messages import Notice
from draftdeck.serving.engine.blueprint import Blueprint
from draftdeck.serving.engine.choice import EngineError
from draftdeck.serving.engine.flags import HOST, Flags, flag_names

# Without this, a DSpark user got 250,000 spaces in one JSON reply.
_STRUCTURED_OUTPUTS = '{"backend":"xgrammar","disable_any_whitespace":true}'


def vllm_arguments(blueprint: Blueprint, port: int, served_name: str) -> list[str]:
    model, runtime = blueprint.model, blueprint.runtime
    if model.is_gguf:
        raise EngineError(
            Notice("{name} runs on vLLM. For a GGUF file, use --profile llama.cpp.", name=blueprint.profile.name)
        )
    drafts = blueprint.drafting.method != "none"
    caches_mamba = blueprint.profile.mamba and "--enable-prefix-caching" in blueprint.flags()
    flags: Flags = {
        "host": HOST,
        "port": port,
        "revision": model.revision or False,
        # Offline, vLLM would name a hub model after its folder in the cache.
        "served-model-name": served_name != str(model.path) and served_name,
        "max-model-len": blueprint.context or False,
        "max-num-seqs": blueprint.slots,
        # Unset, it means all of the memory on 0.35.
        "gpu-memory-utilization": f"{blueprint.memory_fraction:g}",
        "speculative-config": drafts and json.dumps(_speculative_config(blueprint), separators=(",", ":")),
        # Start-up fails with this flag and no drafting.
        "per-request-spec-decode-metrics": drafts and runtime.since("0.29") and "summary",
        "enable-per-request-metrics": True,
        "enable-prompt-tokens-details": True,
        "structured-outputs-config": _STRUCTURED_OUTPUTS,
        "disable-access-log-for-endpoints": "/health,/metrics",
        # 0.27.1 crashes without it; it is the default from 0.28, and 0.35 refuses it.
        "mamba-cache-mode": caches_mamba and not runtime.since("0.28") and "align",
    }
    arguments = [str(model), *blueprint.flags(flags)]
    if blueprint.drafting.method in ("ngram", "suffix"):
        # Some versions refuse the two together, and the others turn it on by themselves.
        return [word for word in arguments if word != "--async-scheduling"]
    return arguments


def takes_thinking_budget(blueprint: Blueprint) -> bool:
    """0.27.1 refuses one on its second model runner, which only a Mamba model without a block drafter avoids."""
    on_first_runner = blueprint.profile.mamba and blueprint.drafting.method not in ("dspark", "dflash")
    return "--reasoning-parser" in flag_names(blueprint.flags()) and (
        blueprint.runtime.since("0.28") or on_first_runner
    )


def _speculative_config(blueprint: Blueprint) -> dict[str, JsonValue]:
    drafting = blueprint.drafting
    config: dict[str, JsonValue] = {
        "method": drafting.method.replace("-", "_"),
        "model": str(drafting.drafter) if drafting.drafter else None,
        "revision": drafting.drafter.revision if drafting.drafter else None,
        "num_speculative_tokens": drafting.depth,
        "num_speculative_tokens_per_batch_size": [list(each) for each in drafting.depth_schedule or ()] or None,
        "enable_adaptive_verification": drafting.adaptive_verification,
        "prompt_lookup_min": drafting.match_tokens,
        "prompt_lookup_max": drafting.match_tokens and drafting.match_tokens + 2,
    }
    return {name: value for name, value in config.items() if value is not None} | drafting.defaults.config
