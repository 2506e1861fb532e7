"""Asks a model for one JSON object, checks it, and asks once more if it has faults."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import json_repair

from draftdeck.text import clean
from draftdeck.writer.asking import Control, Message, Model, ModelError, Request
from draftdeck.writer.wording import capitalised, without_full_stop

_RETRY_TEMPERATURE = 0.4
_FAULTS_TO_TELL = 2
_MARKUP = re.compile(r"^(?:[-*•・]\s+|・|#+\s+|\d+[.)]\s+|Slide \d+:\s*)|\*\*")

type Answer = dict[str, Any]
"""An object that has the shape of its question's schema, with its strings tidied."""


@dataclass(frozen=True)
class Question:
    instruction: str
    material: str
    schema: Mapping[str, Any]
    max_tokens: int
    check: Callable[[Answer], Iterable[str]] = lambda _: ()


@dataclass(frozen=True)
class Attempt:
    """What came of a question. With faults, `answer` is the last one that could be read, if any."""

    answer: Answer | None
    faults: tuple[str, ...] = ()
    error: ModelError | None = None
    """Set if the model never replied."""


OUT_OF_TIME = Attempt(None, ("time ran out",))


def text_list(least: int, most: int) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string"}, "minItems": least, "maxItems": most}


def record(**fields: object) -> dict[str, Any]:
    """Returns the schema of an object that has just these fields. It never sets `maxLength`, which cuts sentences."""
    properties = {name: {"type": "string"} if shape is str else shape for name, shape in fields.items()}
    return {"type": "object", "properties": properties, "required": list(fields), "additionalProperties": False}


def attempt(question: Question, model: Model, control: Control) -> Attempt:
    first = _try(question, model, control, faults=())
    if not first.faults or control.should_stop:
        return first
    second = _try(question, model, control, faults=() if first.error else first.faults)
    return first if second.answer is None and not first.error else second


def _try(question: Question, model: Model, control: Control, faults: tuple[str, ...]) -> Attempt:
    if control.should_stop:
        return OUT_OF_TIME
    # The correction comes last, so that the engine can reuse its reading of all before it.
    correction = f"\n\nYour last answer was refused: {'; '.join(faults[:_FAULTS_TO_TELL])}." if faults else ""
    messages = (Message("system", question.instruction), Message("user", question.material + correction))
    request = Request(messages, question.schema, question.max_tokens, _RETRY_TEMPERATURE if faults else 0.0, control)
    try:
        reply = model.ask(request)
    except ModelError as error:
        return OUT_OF_TIME if control.should_stop else Attempt(None, (str(error).rstrip("."),), error)
    if reply.cut_off:
        return OUT_OF_TIME if control.should_stop else Attempt(None, ("it was too long and was cut off",))
    try:
        answer = _shaped(_read_json(reply.text), question.schema)
    except ValueError:
        return Attempt(None, ("it was not the JSON that was asked for",))
    return Attempt(answer, tuple(dict.fromkeys(question.check(answer))))


def _read_json(text: str) -> Any:
    text = text.rpartition("</think>")[2]
    text = text[text.index("{") : text.rindex("}") + 1]
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError:
        # Only a reply that ended by itself gets here: repairing one that was cut off would hide the cut.
        return json_repair.loads(text)


def _shaped(value: Any, schema: Mapping[str, Any]) -> Any:
    """Holds a reply to its schema, which not every model in Dify is made to follow."""
    match schema["type"], value:
        case "object", dict():
            return {name: _shaped(value.get(name), shape) for name, shape in schema["properties"].items()}
        case "array", list() if value or not schema["minItems"]:
            return [_shaped(item, schema["items"]) for item in value]
        case "string", _ if "enum" in schema:
            return value if value in schema["enum"] else schema["enum"][0]
        case "string", str():
            return _MARKUP.sub("", " ".join(clean(value).split()))
    raise ValueError(schema["type"])


def as_line(text: str) -> str:
    """Returns a sentence as slides write it."""
    return capitalised(without_full_stop(text))
