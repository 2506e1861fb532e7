"""What the command line and the Dify provider both put into a chat completion, and make of its reply."""

import json
import re
from collections.abc import Mapping
from typing import Any

from draftdeck.network.grammar import compact_grammar

# An older vLLM ignores `structured_outputs` in silence.
_FIRST_VLLM_WITH_GRAMMARS = (0, 11)
# A loop of any piece of up to 96 tokens also repeats at one of these lengths. A row of equal cells is too short for it.
_LOOP = {"min_pattern_size": 48, "max_pattern_size": 96, "min_count": 4}


def grammar_fields(
    schema: Mapping[str, Any], owned_by: str | None, version: str | None, *, thinking: bool
) -> dict[str, Any]:
    """The fields that hold one of the writers' replies to its schema on one line; empty if the engine has none."""
    if not (grammar := compact_grammar(schema)):
        return {}
    release = tuple(map(int, re.findall(r"\d+", version or "")[:2]))
    if owned_by == "vllm" and release >= _FIRST_VLLM_WITH_GRAMMARS:
        return {"structured_outputs": {"grammar": grammar}}
    # llama.cpp applies a grammar from the first token, which would leave no place for a thought.
    return {"grammar": grammar} if owned_by == "llamacpp" and not thinking else {}


def refuses_grammars(refusal: str) -> bool:
    """Whether a call that was refused in these words may pass with its schema: vLLM's `outlines` takes no grammar."""
    return "grammar" in refusal.lower()


def loop_guard(owned_by: str | None) -> dict[str, Any]:
    """The fields that have the engine end a reply that repeats itself, as greedy decoding now and then does."""
    return {"repetition_detection": _LOOP} if owned_by == "vllm" else {}


def sendable(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A call's arguments without halves of surrogate pairs, which UTF-8 cannot carry."""
    return dict(json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(arguments, ensure_ascii=False))))


def text_of(content: object) -> str:
    """The text of a message's content, which some servers give as a list of parts."""
    match content:
        case str():
            return content
        case list():
            return "".join(map(text_of, content))
        case {"type": "text", "text": str(text)}:
            return text
    return ""
