"""An engine's flags: ours, the profile's and the user's, laid over each other."""

from collections.abc import Sequence
from itertools import pairwise

from draftdeck.messages import Notice
from draftdeck.serving.engine.choice import EngineError

Flags = dict[str, bool | int | float | str]

HOST = "127.0.0.1"
_OWN_PORT = Notice("the gateway is the engine's only client, and `serve --host` and `--port` place the gateway")
_OWN_DRAFTING = Notice("use --method, --drafter and --depth, so that jobs are recorded with their true settings")
_RESERVED_FLAGS = {
    "--host": _OWN_PORT,
    "--port": _OWN_PORT,
    "--api-key": Notice("DraftDeck makes the engine's key, and keeps it off the command line"),
    "--hf-token": Notice("set HF_TOKEN, which stays off the command line"),
    "--model": Notice("use DraftDeck's own --model"),
    "--speculative-config": _OWN_DRAFTING,
    "--spec-type": _OWN_DRAFTING,
}


def users_flags(of_profile: Flags, extra: Sequence[str]) -> list[str]:
    """The profile's flags and the user's, as words; refuses those that are DraftDeck's to set."""
    for flag in sorted(flag_names(extra) | flag_names(laid_over(of_profile, ()))):
        if reason := _RESERVED_FLAGS.get(flag.partition(".")[0]):
            raise EngineError(Notice("{flag} cannot be given as an engine flag: {message}.", flag=flag, message=reason))
    return laid_over(of_profile, extra)


def laid_over(flags: Flags, extra: Sequence[str]) -> list[str]:
    """The words of a command line: `flags`, less those that `extra` names, and then `extra`."""
    named, words = flag_names(extra), []
    for name, value in flags.items():
        if value is not False and not {f"--{name}", f"--no-{name}"} & named:
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return [*words, *extra]


def flag_names(words: Sequence[str]) -> set[str]:
    return {word.partition("=")[0].replace("_", "-") for word in words if word.startswith("--")}


def flag_number(words: Sequence[str], *names: str) -> float | None:
    """The value of the last of these flags; None if there is none, or it is for the engine to refuse."""
    parts = [part for word in words for part in word.split("=", 1)]
    values = [value for flag, value in pairwise(parts) if flag.replace("_", "-") in names]
    try:
        return float(values[-1])
    except (IndexError, ValueError):
        return None
