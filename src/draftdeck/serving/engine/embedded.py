"""llama.cpp's server from xllamacpp, behind the flags of `llama-server`.

It runs as a script in a process of its own, since a wrong drafter aborts it. To start at once, it imports nothing of
DraftDeck.
"""

import json
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import reduce
from typing import Any

# Each flag with the fields of `CommonParams` that take its value.
_VALUES = {
    ("--model", "-m"): "model.path",
    ("--alias",): "model_alias",
    ("--host",): "hostnames",
    ("--port",): "port",
    ("--ctx-size", "-c"): "n_ctx",
    ("--parallel", "-np"): "n_parallel",
    ("--threads", "-t"): "cpuparams.n_threads speculative.draft.cpuparams.n_threads",
    ("--threads-batch", "-tb"): "cpuparams_batch.n_threads speculative.draft.cpuparams_batch.n_threads",
    ("--batch-size", "-b"): "n_batch",
    ("--ubatch-size", "-ub"): "n_ubatch",
    ("--flash-attn", "-fa"): "flash_attn_type",
    ("--cache-type-k", "-ctk"): "cache_type_k",
    ("--cache-type-v", "-ctv"): "cache_type_v",
    ("--cache-ram",): "cache_ram_mib",
    ("--slot-save-path",): "slot_save_path",
    ("--slot-prompt-similarity",): "slot_prompt_similarity",
    ("--poll",): "cpuparams.poll cpuparams_batch.poll",
    ("--n-gpu-layers", "-ngl"): "n_gpu_layers",
    ("--gpu-layers-draft", "-ngld"): "speculative.draft.n_gpu_layers",
    ("--model-draft", "-md"): "speculative.draft.mparams.path",
    ("--spec-type",): "speculative.types",
    ("--spec-draft-n-max",): "speculative.draft.n_max",
    ("--spec-draft-p-min",): "speculative.draft.p_min",
    ("--spec-ngram-simple-size-n",): "speculative.ngram_simple.size_n",
    ("--spec-ngram-simple-size-m",): "speculative.ngram_simple.size_m",
}
_SWITCHES = {
    "--metrics": ("endpoint_metrics", "true"),
    "--jinja": ("use_jinja", "true"),
    "--kv-unified": ("kv_unified", "true"),
    "--no-kv-unified": ("kv_unified", "false"),
    "--no-warmup": ("warmup", "false"),
    "--no-repack": ("no_extra_bufts", "true"),
}
# No web page is a client, and the list of slots would show one caller another's settings.
_CLOSED = (("ui", "false"), ("endpoint_slots", "false"), ("cors_origins", ""), ("cors_credentials", "false"))
_ENUM_WORDS = {"on": "ENABLED", "off": "DISABLED"}
_LAYER_WORDS = {"auto": -1, "all": -2}


def settings(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The fields that these flags set, each with its text. `FIELD=VALUE` sets any field."""
    fields = {flag: names.split() for flags, names in _VALUES.items() for flag in flags}
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if word in _SWITCHES:
            yield _SWITCHES[word]
        elif name in fields:
            text = value if equals else next(words, None)
            if text is None:
                raise ValueError(f"{word} needs a value")
            yield from ((field, text) for field in fields[name])
        elif equals and not word.startswith("-"):
            yield name, value
        else:
            raise ValueError(f"unrecognized arguments: {word}")


def _member(kind: type[Enum], word: str) -> Enum:
    wanted = "_TYPE_" + _ENUM_WORDS.get(word, word).upper().replace("-", "_")
    for member in kind:
        if member.name.endswith(wanted) or word in (member.name, str(member.value)):
            return member
    raise ValueError(f"{word} is none of {', '.join(member.name for member in kind)}")


def _typed(text: str, current: Any) -> Any:
    """`text` as a value of the type that the field holds now."""
    if isinstance(current, Enum):
        return _member(type(current), text)
    if isinstance(current, list | set):
        return type(current)(_typed(part, next(iter(current), "")) for part in text.split(","))
    if isinstance(current, str):
        return text
    return _LAYER_WORDS[text] if text in _LAYER_WORDS else json.loads(text)


@contextmanager
def _setting(shown: str) -> Iterator[None]:
    """Ends in the words of `llama-server` if this release of xllamacpp lacks a field or refuses its value."""
    try:
        yield
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        sys.exit(f"error: invalid argument: {shown} ({error})")


def main(arguments: Sequence[str]) -> None:
    import xllamacpp

    gpus = [device for device in xllamacpp.get_device_info() if device["type"].name.endswith("GPU")]
    if arguments == ["--list-devices"]:
        for gpu in gpus:
            print(f"  {gpu['name']}: {gpu['description']} ({gpu['memory_total'] >> 20} MiB)")
        return

    params = xllamacpp.CommonParams()
    # Fitting the model to a GPU's memory loads its vocabulary a second time.
    fitting = ("fit_params", json.dumps(bool(gpus)))
    for field, text in (*_CLOSED, fitting, *settings(arguments)):
        *path, name = field.split(".")
        with _setting(f"{field}={text}"):
            owner = reduce(getattr, path, params)
            setattr(owner, name, _typed(text, getattr(owner, name)))
    with _setting("load_mtp"):
        params.load_mtp = any(kind.name.endswith("MTP") for kind in params.speculative.types)
    if key := os.environ.get("LLAMA_API_KEY"):
        with _setting("api_keys"):
            params.api_keys = [key]

    server = xllamacpp.Server(params)
    # llama.cpp's own handler would end its loop and leave this process waiting.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    print(f"listening on {server.listening_address}", flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    main(sys.argv[1:])
