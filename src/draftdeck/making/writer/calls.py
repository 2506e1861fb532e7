"""Asks a model for JSON objects under a schema, side by side, and once more for the fields that have faults."""

import queue
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from draftdeck.making.control import Control, Progress
from draftdeck.making.llm.model import Message, Model, ModelError, Reply, Request
from draftdeck.making.llm.questions import Answer, Question, record
from draftdeck.messages import Notice, joined, without_stop
from draftdeck.text import clean
from draftdeck.text.loose_json import read_json_reply

_RETRY_TEMPERATURE = 0.4
_FAULTS_TO_TELL = 2
_POLL_SECONDS = 0.1
_CUT_OFF = Notice("it was too long and was cut off")
_ITEM_END = re.compile(r'["\]]\s*[}\]]')
_MARKUP = re.compile(r"^(?:[-*•・]\s+|>\s+(?![\d$¥€£])|・|#+\s+|\d+[.)]\s+|Slide \d+:\s*)|\*\*")

type Task[Result] = Callable[[], Iterable[Result]]
"""Work that yields ever better results, so that a deadline costs only the last improvement."""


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


OUT_OF_TIME = _failure(Notice("time ran out"))


def side_by_side[Result](tasks: Sequence[Task[Result]], model: Model, control: Control) -> list[Result | None]:
    """Starts the tasks in order, and returns what each had last yielded by the deadline, even if calls hang."""
    waiting: queue.SimpleQueue[int] = queue.SimpleQueue()
    finished: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
    results: list[Result | None] = [None] * len(tasks)
    for index in range(len(tasks)):
        waiting.put(index)

    def work() -> None:
        while True:
            try:
                index = waiting.get_nowait()
            except queue.Empty:
                return
            try:
                for result in tasks[index]():
                    results[index] = result
                finished.put(None)
            except Exception as error:  # Raised again on the caller's thread.
                finished.put(error)

    control.on_progress(Progress("slides", 0, len(tasks)))
    # An executor's threads would keep the process alive after Ctrl-C until each call returned.
    for _ in range(min(max(1, model.parallel), len(tasks))):
        threading.Thread(target=work, daemon=True).start()
    done = 0
    while done < len(tasks) and not (control.should_stop and finished.empty()):
        try:
            failure = finished.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue
        if failure:
            raise failure
        done += 1
        control.on_progress(Progress("slides", done, len(tasks)))
    control.raise_if_cancelled()
    return list(results)


def in_one_round[Result](
    tasks: Sequence[tuple[Question, Task[Result]]], model: Model, control: Control, *, longest_first: bool
) -> list[Result | None]:
    """Runs tasks, each given with its first question, side by side; raises if all are attempts that got no reply."""
    if len(tasks) > 1:
        share_opening(tasks[0][0], model, control)
    order = list(range(len(tasks)))
    if longest_first:
        # So that it is not left to run alone at the end.
        order.sort(key=lambda index: -len(tasks[index][0].material))
    results = dict(zip(order, side_by_side([tasks[index][1] for index in order], model, control), strict=True))
    in_order = [results[index] for index in range(len(tasks))]
    errors = [one.error for one in in_order if isinstance(one, Attempt) and one.error]
    if errors and len(errors) == len(tasks):
        raise errors[0]
    return in_order


def attempt_all(questions: Sequence[Question], model: Model, control: Control) -> list[Attempt]:
    """Returns an attempt for each question by the deadline; raises if no call got any reply."""

    def task(question: Question) -> Iterator[Attempt]:
        yield attempt(question, model, control)

    tasks = [(question, partial(task, question)) for question in questions]
    return [result or OUT_OF_TIME for result in in_one_round(tasks, model, control, longest_first=True)]


def attempt_one(question: Question, model: Model, control: Control) -> Attempt:
    """Like `attempt_all`, for a question that is no step of the slides' progress."""
    return attempt_all([question], model, quietly(control))[0]


def quietly(control: Control) -> Control:
    return replace(control, on_progress=lambda _: None)


def as_outline(control: Control) -> Control:
    """Returns a control that reports the progress of calls as steps of the outline."""
    return replace(control, on_progress=lambda progress: control.on_progress(replace(progress, stage="outline")))


def share_opening(question: Question, model: Model, control: Control) -> None:
    """Lets the engine read once the opening that the next calls have in common."""
    if model.parallel > 1 and not control.should_stop:
        model.prepare(Request((*question.opening, Message("user", "")), None, 1, 0.0, control, question.purpose))


def attempt(question: Question, model: Model, control: Control) -> Attempt:
    """Asks on this thread, which a call that hangs would hold: call it from a task."""
    first = _try(question, model, control)
    if not first.faults or control.should_stop:
        return first
    if first.error:
        return _try(question, model, control)
    told = joined([fault for faults in first.faults.values() for fault in faults][:_FAULTS_TO_TELL], "; ")
    fields = question.schema["properties"] if question.schema else {}
    faulty = {name: shape for name, shape in fields.items() if name in first.faults}
    # The correction comes last, so that the engine can reuse its reading of all before it.
    material = f"{question.material}\n\nYour last answer was refused: {told}."
    again = replace(question, material=material, schema=record(**faulty) if faulty else question.schema)
    second = _try(again, model, control, _RETRY_TEMPERATURE)
    return first if second.answer is None else Attempt((first.answer or {}) | second.answer, second.faults)


def _try(question: Question, model: Model, control: Control, temperature: float = 0.0) -> Attempt:
    if control.should_stop:
        return OUT_OF_TIME
    messages = (*question.opening, Message("user", question.material))
    request = Request(
        messages, question.schema, question.max_tokens, temperature, control, question.purpose, question.thinking
    )
    try:
        reply = model.ask(request)
    except ModelError as error:
        return OUT_OF_TIME if control.should_stop else _failure(without_stop(str(error)), error)
    if reply.cut_off and (control.should_stop or not question.keeps_partial):
        return OUT_OF_TIME if control.should_stop else _failure(_CUT_OFF)
    try:
        answer = _answer(reply, question.schema)
    except (ValueError, RecursionError):
        return _failure(_CUT_OFF if reply.cut_off else Notice("it was not the JSON that was asked for"))
    checked = {
        name: list(dict.fromkeys(check(answer[name]))) for name, check in question.checks.items() if name in answer
    }
    return Attempt(answer, {name: faults for name, faults in checked.items() if faults})


def _answer(reply: Reply, schema: Mapping[str, Any] | None) -> Answer:
    text = reply.text.rpartition("</think>")[2]
    if schema is None:
        return {"text": clean(text).strip()}
    if reply.cut_off:
        # Up to the last item that was finished of the list that was being written.
        text = text[: max(end.end() for end in _ITEM_END.finditer(text))] + "]}"
    answer: Answer = _shaped(read_json_reply(text), schema)
    return answer


def _shaped(value: Any, schema: Mapping[str, Any]) -> Any:
    """Holds a reply to its schema, which not every model in Dify is made to follow."""
    if "prefixItems" in schema:
        return _shaped(value, record(**{shape["title"]: shape for shape in schema["prefixItems"]}))
    match schema["type"], value:
        case "object", dict() if value.keys() & schema["properties"].keys():
            given = {name for name in value if value[name] not in (None, "", {})} | set(schema["required"])
            return {
                name: _shaped(value.get(name), shape) for name, shape in schema["properties"].items() if name in given
            }
        case "object", list() if value:
            return _shaped(dict(zip(schema["properties"], value, strict=False)), schema)
        case "object", str() if "sentence" in schema["properties"]:
            return _shaped({"sentence": value}, schema)
        case "array", list() if "enum" in schema["items"]:
            return [one for item in value if (one := _chosen(item, schema["items"]["enum"])) is not None]
        case "array", list() if value or not schema["minItems"]:
            return [_shaped(item, schema["items"]) for item in value]
        case "array", str() if value and schema["items"]["type"] != "object":
            return _shaped([part.strip() for part in value.strip("| ").split("|")], schema)
        case "array", None | "" if not schema["minItems"]:
            return []
        case "string", _ if "enum" in schema:
            return schema["enum"][0] if (chosen := _chosen(value, schema["enum"])) is None else chosen
        case "string", str() | int() | float():
            return _MARKUP.sub("", " ".join(clean(str(value)).split()))
        case "string", None:
            return ""
        case "string", list():
            return " | ".join(_shaped(item, schema) for item in value)
    raise ValueError(schema["type"])


def _chosen(value: Any, choices: Sequence[str]) -> str | None:
    typed = str(value).strip()
    return typed if typed in choices else next((one for one in choices if one.lower() == typed.lower()), None)
