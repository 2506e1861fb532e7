"""Turns an engine's last words into a cause and a cure."""

import re
import signal
from collections.abc import Sequence

from draftdeck.messages import Notice

PORT_TAKEN = r"Address already in use|couldn't bind HTTP server socket"
# The first that matches wins, so the particular come before the general.
_KNOWN = (
    (
        r"Free memory on device.*less than desired",
        Notice(
            "Less GPU memory is free than the engine asks for. Lower --memory-fraction, or stop what else uses the GPU."
        ),
    ),
    (
        r"moe_backend=.marlin. is not supported for unquantized",
        Notice(
            'The drafter is not quantized. Use --profile nemotron-nvfp4, or add config = {{ moe_backend = "triton" }} '
            "to the method in your profile."
        ),
    ),
    (
        r"fp8_gemm_sm100|_cudnn_gemm_fp8",
        Notice(
            "An 8-bit kernel does not run on this GPU. Pass --extra-flags='--kv-cache-dtype bfloat16', or "
            "use --profile nemotron-bf16."
        ),
    ),
    (
        r"FAILED: \[code=137\]|(?:nvcc|cicc).*(?:Killed|signal 9)",
        Notice(
            "Compiling a kernel ran out of memory. Set MAX_JOBS=1, or stop other programs; what was compiled is kept."
        ),
    ),
    (
        r"LocalEntryNotFoundError|OfflineModeIsEnabled|IncompleteSnapshotError",
        Notice("vLLM needs a file that is not on the disk. Set HF_HUB_OFFLINE=0, so that it may ask the hub itself."),
    ),
    (
        r"illegal memory access",
        Notice("A CUDA graph failed. Pass --extra-flags=--enforce-eager, or upgrade vLLM to 0.32 or later."),
    ),
    (
        r"does not support: dspark|Failed to infer device type|Found no NVIDIA driver|No CUDA GPUs are available",
        Notice("vLLM found no usable GPU. Check nvidia-smi, or use a CPU profile such as qwen3-4b."),
    ),
    (
        r"could not select device driver|nvidia-container-cli|failed to discover GPU vendor",
        Notice("Docker cannot reach the GPU. Install NVIDIA's container toolkit and restart Docker."),
    ),
    (
        r"permission denied.*docker\.sock",
        Notice("This user may not use Docker. Add the user to the group docker, then log in again."),
    ),
    (
        r"(Cannot|failed to) connect to the Docker",
        Notice("Docker is not running. Start it, or pass vllm as --program."),
    ),
    (
        r"manifest unknown|no matching manifest|pull access denied|manifest for \S+ not found",
        Notice("That image does not exist for this machine. Choose another with --engine-version or --image."),
    ),
    (
        r"unrecognized arguments: .*|invalid argument: .*",
        Notice(
            "The engine does not take one of its flags ({match}). Check --extra-flags; "
            "for a mismatch of versions, state the real one with --engine-version.",
            match="",
        ),
    ),
    (
        r"spec-decode-metrics requires speculative decoding",
        Notice("--per-request-spec-decode-metrics needs drafting. Remove that flag, or choose a --method."),
    ),
    (
        PORT_TAKEN,
        Notice("Another program took the engine's port. Start again: a free port is chosen each time."),
    ),
    (
        r"larger than the available KV cache|No available memory for the cache blocks",
        Notice("The context does not fit beside the model. Lower --context, or raise --memory-fraction."),
    ),
    (
        r"greater than the derived max_model_len",
        Notice("The context is longer than the model allows. Lower --context."),
    ),
    (
        r"out of memory|failed to allocate|std::bad_alloc",
        Notice("The engine ran out of memory. Lower --context or --slots, or choose a smaller profile."),
    ),
    (
        r"GatedRepoError|RepositoryNotFoundError|401 Client Error",
        Notice("The model hub refused a checkpoint. Check its name and HF_TOKEN, or name a local copy with --model."),
    ),
    (r"No space left on device", Notice("The disk is full. Free some space, or move the model cache with HF_HOME.")),
    (
        r"failed to load draft model|draft model.*(must match|not compatible)|same vocabulary size",
        Notice("The drafter does not load, or was made for another model. Check --drafter and --method."),
    ),
    (
        r"AssertionError(?=[\s\S]*capture_model)|capture_model[\s\S]*AssertionError",
        Notice("vLLM failed while capturing CUDA graphs. On 0.27.1 it needs --mamba-cache-mode align; or upgrade it."),
    ),
    (
        r"failed to load model|error loading model",
        Notice("The model file is damaged, or too new for this llama.cpp. Download it again, or update the engine."),
    ),
)
_ERROR_LINE = re.compile(r"\w*(Error|Exception): .+|\berror\b.+|GGML_ASSERT.+|Value error, .+")
# vLLM logs this while its output is valid, and ends every failure with the other.
_NOISE = re.compile(r"Failed to advance FSM|See root cause above")


def without_quotation(explanation: str) -> str:
    """An explanation less the engine's own last line, which may hold a part of someone's prompt."""
    return re.sub(r"(It ended with (?:signal|status) \d+): .*", r"\1.", explanation)


def explain_failure(log: Sequence[str], status: int | None) -> str:
    """Why an engine with these last lines and this exit status ended, and what to do about it."""
    # Docker reports a signal as 128 plus its number.
    if status in (-9, 137):
        return Notice(
            "It was killed, most often for want of memory. Lower --context or --slots, or choose a smaller profile."
        )
    lines = [line for line in log if not _NOISE.search(line)]
    text = "\n".join(lines)
    for pattern, explanation in _KNOWN:
        if match := re.search(pattern, text, re.IGNORECASE):
            return explanation.but(match=match[0].strip()[:200]) if explanation.fields else explanation
    if status == -signal.SIGILL:
        return Notice(
            "This CPU lacks instructions that the engine was built for. Pass your own llama-server as --program."
        )
    ending = (
        Notice("signal {number}", number=-status) if status and status < 0 else Notice("status {number}", number=status)
    )
    errors = [match[0].strip()[:300] for line in lines if (match := _ERROR_LINE.search(line))]
    return (
        Notice("It ended with {ending}: {line}.", ending=ending, line=errors[-1].rstrip("."))
        if errors
        else Notice("It ended with {ending}.", ending=ending)
    )
