"""Asks a model for JSON objects under a schema, side by side, and once more for the fields that have faults."""

import json
import queue
import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import json_repair

from draftdeck.control import Control, Progress
from draftdeck.llm import Message, Model, ModelError, Request
from draftdeck.text import clean

_RETRY_TEMPERATURE = 0.4
_FAULTS_TO_TELL = 2
_POLL_SECONDS = 0.1
_MARKUP = re.compile(r"^(?:[-*•・]\s+|・|#+\s+|\d+[.)]\s+|Slide \d+:\s*)|\*\*")

type Answer = dict[str, Any]
"""An object that has the shape of its question's schema, with its strings tidied."""


type Checks = dict[str, Callable[[Any], Iterable[str]]]
"""For each field of an answer, a function that yields its faults."""


@dataclass(frozen=True)
class Question:
    opening: tuple[Message, ...]
    """The instruction and any example, which a deck's slides share."""
    material: str
    schema: Mapping[str, Any]
    max_tokens: int
    checks: Checks
    purpose: str = "slide"


@dataclass(frozen=True)
class Attempt:
    """What came of a question: the answer if one could be read, and the faults of each field that has any."""

    answer: Answer | None
    faults: Mapping[str, list[str]] = field(default_factory=dict)
    error: ModelError | None = None
    """Set if the model never replied."""

    @property
    def sound(self) -> Answer:
        """The fields that have no fault."""
        return {name: value for name, value in (self.answer or {}).items() if name not in self.faults}

    @property
    def fault(self) -> str:
        """The first fault, or nothing."""
        return next((faults[0] for faults in self.faults.values()), "")


def _failure(reason: str, error: ModelError | None = None) -> Attempt:
    return Attempt(None, {"": [reason]}, error)


OUT_OF_TIME = _failure("time ran out")


def text_list(least: int, most: int) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string"}, "minItems": least, "maxItems": most}


def record(**fields: object) -> dict[str, Any]:
    """Returns the schema of an object that has just these fields. It never sets `maxLength`, which cuts sentences."""
    properties = {name: {"type": "string"} if shape is str else shape for name, shape in fields.items()}
    return {"type": "object", "properties": properties, "required": list(fields), "additionalProperties": False}


def example(asked: str, **answer: object) -> tuple[Message, Message]:
    """Returns a question and its answer for an opening. A small model follows an example far better than rules."""
    return Message("user", asked), Message("assistant", json.dumps(answer, ensure_ascii=False, separators=(",", ":")))


def attempt_all(questions: Sequence[Question], model: Model, control: Control) -> list[Attempt]:
    """Returns an attempt for each question by the deadline, even if calls hang; raises if no call got any reply."""
    waiting: queue.SimpleQueue[int] = queue.SimpleQueue()
    finished: queue.SimpleQueue[tuple[int, Attempt | Exception]] = queue.SimpleQueue()
    # The longest goes first, so that it is not left to run alone at the end.
    for index in sorted(range(len(questions)), key=lambda index: -len(questions[index].material)):
        waiting.put(index)

    def work() -> None:
        while True:
            try:
                index = waiting.get_nowait()
            except queue.Empty:
                return
            try:
                finished.put((index, attempt(questions[index], model, control)))
            except Exception as error:  # Raised again on the caller's thread.
                finished.put((index, error))

    control.on_progress(Progress("slides", 0, len(questions)))
    if min(model.parallel, len(questions)) > 1:
        model.prepare(Request((*questions[0].opening, Message("user", "")), None, max_tokens=1, control=control))
    # An executor's threads would keep the process alive after Ctrl-C until each call returned.
    for _ in range(min(max(1, model.parallel), len(questions))):
        threading.Thread(target=work, daemon=True).start()
    results: dict[int, Attempt] = {}
    while len(results) < len(questions) and not (control.should_stop and finished.empty()):
        try:
            index, result = finished.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue
        if isinstance(result, Exception):
            raise result
        results[index] = result
        control.on_progress(Progress("slides", len(results), len(questions)))
    control.raise_if_cancelled()
    errors = [result.error for result in results.values() if result.error]
    if errors and len(errors) == len(questions):
        raise errors[0]
    return [results.get(index, OUT_OF_TIME) for index in range(len(questions))]


def attempt(question: Question, model: Model, control: Control) -> Attempt:
    first = _try(question, model, control)
    if not first.faults or control.should_stop:
        return first
    if first.error:
        return _try(question, model, control)
    told = "; ".join([fault for faults in first.faults.values() for fault in faults][:_FAULTS_TO_TELL])
    faulty = {name: shape for name, shape in question.schema["properties"].items() if name in first.faults}
    # The correction comes last, so that the engine can reuse its reading of all before it.
    material = f"{question.material}\n\nYour last answer was refused: {told}."
    again = replace(question, material=material, schema=record(**faulty) if faulty else question.schema)
    second = _try(again, model, control, _RETRY_TEMPERATURE)
    return first if second.answer is None else Attempt((first.answer or {}) | second.answer, second.faults)


def _try(question: Question, model: Model, control: Control, temperature: float = 0.0) -> Attempt:
    if control.should_stop:
        return OUT_OF_TIME
    messages = (*question.opening, Message("user", question.material))
    try:
        reply = model.ask(
            Request(messages, question.schema, question.max_tokens, temperature, control, question.purpose)
        )
    except ModelError as error:
        return OUT_OF_TIME if control.should_stop else _failure(str(error).rstrip("."), error)
    if reply.cut_off:
        return OUT_OF_TIME if control.should_stop else _failure("it was too long and was cut off")
    try:
        answer = _shaped(_read_json(reply.text), question.schema)
    except ValueError:
        return _failure("it was not the JSON that was asked for")
    checked = {
        name: list(dict.fromkeys(check(answer[name]))) for name, check in question.checks.items() if name in answer
    }
    return Attempt(answer, {name: faults for name, faults in checked.items() if faults})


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
