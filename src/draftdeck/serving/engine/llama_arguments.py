"""The arguments of `llama-server`, which the embedded engine takes too."""

from os import sep
from pathlib import Path

from draftdeck.messages import Notice
from draftdeck.serving.engine import embedded
from draftdeck.serving.engine.blueprint import Blueprint
from draftdeck.serving.engine.checkpoints import Checkpoint
from draftdeck.serving.engine.choice import EngineError
from draftdeck.serving.engine.flags import HOST, Flags, flag_names
from draftdeck.serving.engine.methods import llama_types
from draftdeck.serving.settings import Settings


def slot_folder() -> Path:
    """Where llama.cpp saves a slot to copy it. Without such a folder it will not empty one either."""
    return Settings().home.absolute() / "slots"


def llama_arguments(blueprint: Blueprint, port: int) -> list[str]:
    drafting = blueprint.drafting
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
        "slot-save-path": f"{slot_folder()}{sep}",
        "spec-type": ",".join(llama_types(drafting.method)) or False,
        "model-draft": file_of(drafting.drafter) if drafting.drafter else False,
        "spec-draft-n-max": depth,
        "spec-draft-p-min": False if drafting.confidence is None else f"{drafting.confidence:g}",
    }
    # The embedded engine closes these itself, and not every build of the program can.
    usage = blueprint.runtime.help or ""
    flags |= {"no-slots": "--no-slots" in usage, "cors-origins": "--cors-origins" in usage and "none"}
    if drafting.match_tokens:
        # It never drafts if the depth is less than the run that it looks for.
        flags |= {"spec-ngram-simple-size-n": min(drafting.match_tokens, depth), "spec-ngram-simple-size-m": depth}
    arguments = blueprint.flags(flags)
    _check(blueprint, arguments)
    return arguments


def _check(blueprint: Blueprint, arguments: list[str]) -> None:
    runtime = blueprint.runtime
    if runtime.kind == "embedded":
        try:
            list(embedded.settings(arguments))
        except ValueError as error:
            raise EngineError(
                Notice(
                    "The embedded engine cannot take these flags ({error}). Set a field of llama.cpp's CommonParams "
                    "as FIELD=VALUE, or pass your own llama-server as --program.",
                    error=error,
                )
            ) from None
    elif runtime.help and (unknown := sorted(flag for flag in flag_names(arguments) if flag not in runtime.help)):
        raise EngineError(
            Notice(
                "{runtime} does not know {flags}. Update it, or leave out --program.",
                runtime=runtime,
                flags=", ".join(unknown),
            )
        )
