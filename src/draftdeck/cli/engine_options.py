"""The options that choose an engine, shared by every command that needs one."""

import functools
import inspect
import json
import shlex
from collections.abc import Callable
from typing import Annotated, Any

import typer

from draftdeck.serving.engine import METHODS, EngineChoice, EngineError

# Each option sets the field of `EngineChoice` that has its name.
_OPTIONS: dict[str, tuple[type, str, str]] = {
    "profile": (str, "NAME", "A built-in profile, your own, or a TOML file. By default the hardware decides."),
    "url": (str, "URL", "Attach to this OpenAI base URL, ending in /v1. DRAFTDECK_API_KEY holds its key."),
    "model": (str, "PATH", "A checkpoint folder, GGUF file or hub name, in place of the profile's."),
    "quantization": (str, "Q", "Q8_0, Q4_0 or F16, for a checkpoint that is converted for llama.cpp."),
    "method": (str, "METHOD", f"How to draft: {', '.join(METHODS)}."),
    "drafter": (str, "PATH", "The drafter's folder, GGUF file or hub name."),
    "depth": (int, "N", "Tokens drafted at each step."),
    "confidence": (float, "P", "llama.cpp: end a draft at a token less likely than this."),
    "depth_schedule": (str, "JSON", "vLLM: depth by batch size, as ranges of first size, last size and depth."),
    "adaptive_verification": (bool, "", "vLLM: let DSpark's confidence decide how much of a draft is checked."),
    "context": (int, "N", "Tokens for each request."),
    "slots": (int, "N", "Requests that the engine runs at once."),
    "parallel": (int, "N", "Slides written at once."),
    "memory_fraction": (float, "F", "vLLM: the share of GPU memory to take."),
    "threads": (int, "N", "llama.cpp: CPU threads."),
    "program": (str, "PATH", "Your own vllm or llama-server program."),
    "container": (bool, "", "Run vLLM in its official container."),
    "image": (str, "IMAGE", "Run vLLM in this container image."),
    "engine_version": (str, "V", "Write the command for this vLLM version instead of the detected one."),
    "extra_flags": (str, "FLAGS", "More flags for the engine, quoted as one argument."),
}


def with_engine_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces the command's parameter `choice: EngineChoice` with the options that make one.

    An option that the command declares itself, under the same name, is left to it.
    """
    own = inspect.signature(command, eval_str=True).parameters
    options = {name: details for name, details in _OPTIONS.items() if name not in own}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in options}
        command(choice=_choice(values), **arguments)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in own.values() if each.name != "choice"]
    parameters += [_parameter(name, *details) for name, details in options.items()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(name: str, kind: type, metavar: str, description: str) -> inspect.Parameter:
    flag = f"--{name.replace('_', '-')}"
    option = typer.Option(flag, metavar=metavar or None, help=description, rich_help_panel="Engine")
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


def _choice(values: dict[str, Any]) -> EngineChoice:
    for name, parse, example in (
        ("depth_schedule", json.loads, "'[[1,4,7],[5,32,3]]'"),
        ("extra_flags", shlex.split, "'--enforce-eager --seed 1'"),
    ):
        try:
            values[name] = None if values[name] is None else parse(values[name])
        except ValueError:
            raise EngineError(f"Cannot read --{name.replace('_', '-')}. Write it like {example}.") from None
    return EngineChoice.checked(**values)
