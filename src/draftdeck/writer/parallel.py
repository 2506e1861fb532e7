"""Puts many questions to a model at once."""

import queue
import threading
from collections.abc import Sequence

from draftdeck.writer.asking import Control, Message, Model, Progress, Request
from draftdeck.writer.drafting import OUT_OF_TIME, Attempt, Question, attempt

_POLL_SECONDS = 0.1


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
