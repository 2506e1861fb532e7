"""Times one job on a borrowed engine: a deck, a replay or a plain prompt, each with an empty prompt cache."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from draftdeck.errors import DraftDeckError
from draftdeck.making.llm.model import Reply
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.measuring.results.samples import Counts, Sample
from draftdeck.measuring.tuning.one_call import CutOffError, LongReplyError, deck_in_one_call
from draftdeck.measuring.tuning.quality import assess
from draftdeck.measuring.tuning.recordings import Recording
from draftdeck.measuring.tuning.replay import replay
from draftdeck.measuring.tuning.under_test import EngineUnderTest
from draftdeck.measuring.tuning.workload import Source, Workload, writer_of
from draftdeck.messages import Notice, without_stop
from draftdeck.pipeline import Brief, Message, Model, Outcome, Request, make_deck, read_sources

_LEAST_SHARE_WRITTEN = 0.75


def time_task(engine: EngineUnderTest, task: Source | Recording, workload: Workload) -> Sample:
    """Has our writer make a source's deck, or replays a recording."""
    if isinstance(task, Recording):
        return _time_replay(engine, task)
    brief = Brief([task.upload], slides=workload.slides, writer=workload.writer)

    repairs: dict[str, int] = {}

    def write(model: Model) -> Outcome:
        outcome = make_deck(brief, counting_repairs(model, repairs), control=engine.control)
        if outcome.writer != chosen_writer(brief.writer, model):
            raise DraftDeckError(Notice("the model gave no storyline, so the quick writer stood in"))
        return outcome

    sample = _time_deck(engine, task, "writer", write)
    is_reviewed = sample.quality and writer_of(engine.session, workload.writer) == "planned"
    return sample.but(refused_lines=sum(repairs.values()) if is_reviewed else None)


class OneCalls:
    """Times the one call, and remembers the documents on which it ran away, so that nobody waits for that twice."""

    def __init__(self, engine: EngineUnderTest, slides: int) -> None:
        self._engine, self._slides = engine, slides
        self._long: set[str] = set()
        self._finished: set[str] = set()
        self._cut_off: set[tuple[str, object]] = set()

    def is_hopeless(self, source: Source, way: object) -> bool:
        """Where another way has made a deck of this document, only the ways that did not are given up."""
        ways = {each for name, each in self._cut_off if name == source.name}
        return way in ways if source.name in self._finished else bool(ways)

    def time(self, source: Source, way: object) -> Sample:
        is_first_try = source.name not in self._long

        def make(model: Model) -> Outcome:
            try:
                control = self._engine.control
                outcome = deck_in_one_call(source.text, self._slides, model, control, is_first_try=is_first_try)
            except LongReplyError:
                self._long.add(source.name)
                raise
            except CutOffError:
                self._cut_off.add((source.name, way))
                raise
            self._finished.add(source.name)
            return outcome

        sample = _time_deck(self._engine, source, "one-call", make)
        return self.time(source, way) if is_first_try and source.name in self._long else sample


def time_prompt(engine: EngineUnderTest, prompt: str, max_tokens: int) -> tuple[Sample, str]:
    engine.forget(prompt)
    job, model = engine.new_job("prompt")
    started = time.perf_counter()
    with _interrupt_reported(engine, job):
        reply = model.ask(Request((Message("user", prompt),), None, max_tokens, control=engine.control))
    seconds = time.perf_counter() - started
    counts = Counts.model_validate(engine.gateway.report(job, None) or {})
    return Sample(document="prompt", job=job, seconds=seconds, counts=counts), reply.text


def _time_deck(engine: EngineUnderTest, source: Source, kind: str, make: Callable[[Model], Outcome]) -> Sample:
    first_word = _afresh(engine, source.text)
    job, model = engine.new_job(kind)
    started = time.perf_counter()
    try:
        with _interrupt_reported(engine, job):
            outcome = make(_with_first_word(model, first_word) if first_word else model)
    except DraftDeckError as error:
        return _failed(engine, Sample(document=source.name, job=job, seconds=time.perf_counter() - started), error)
    seconds = time.perf_counter() - started
    figures = engine.gateway.report(job, outcome) or {}
    (document,) = read_sources(Brief([source.upload]))
    return Sample(
        document=source.name,
        job=job,
        seconds=seconds,
        counts=Counts.model_validate(figures),
        quality=assess(outcome, document, all_by_model=kind == "one-call"),
        fallback_slides=outcome.fallback_slides,
        flaw=Notice("{failed} of its calls failed", failed=failed) if (failed := figures.get("failed_calls")) else None,
    )


def _time_replay(engine: EngineUnderTest, recording: Recording) -> Sample:
    first_word = _afresh(engine, recording.name)
    job, _ = engine.new_job("replay")
    started = time.perf_counter()
    try:
        with _interrupt_reported(engine, job):
            replayed = replay(recording, engine.session, job, engine.control, first_word)
    except DraftDeckError as error:
        return _failed(engine, Sample(document=recording.name, job=job, seconds=time.perf_counter() - started), error)
    counts = Counts.model_validate(engine.gateway.report(job, None) or {})
    if replayed.share_written < _LEAST_SHARE_WRITTEN:
        engine.notes.add(
            Notice("Some replays wrote far fewer tokens than were recorded, so their times are partly estimated.")
        )
    allowance = replayed.allowance_seconds(counts.stream_tokens_per_second)
    seconds = replayed.seconds + allowance
    return Sample(document=recording.name, job=job, seconds=seconds, counts=counts, allowance_seconds=allowance)


@contextmanager
def _interrupt_reported(engine: EngineUnderTest, job: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        engine.gateway.report_failure(job, Notice("Cancelled."), cancelled=True)
        raise


def _failed(engine: EngineUnderTest, sample: Sample, error: DraftDeckError) -> Sample:
    """Returns the sample with its flaw, or raises if the fault was not the job's own."""
    is_cancelled = engine.control.cancel.is_set()
    engine.gateway.report_failure(
        sample.job, Notice("Cancelled.") if is_cancelled else str(error), cancelled=is_cancelled
    )
    engine.control.raise_if_cancelled()
    engine.check_ready()
    counts = Counts.model_validate(engine.gateway.figures(sample.job) or {})
    return sample.but(counts=counts, flaw=without_stop(str(error)))


def _afresh(engine: EngineUnderTest, subject: str) -> str:
    """Empties the prompt cache, or else returns a new first word: a cache matches from the first token on."""
    if engine.forget(subject):
        return ""
    engine.notes.add(
        Notice("The engine's prompt cache cannot be emptied, so each deck's prompts began with a new word.")
    )
    return secrets.token_hex(3)


def counting_repairs(model: Model, repairs: dict[str, int]) -> Model:
    """A repair asks for a field for each refused line. A second try at it is the same text, or has a temperature."""

    def ask(request: Request) -> Reply:
        if request.purpose == "repair" and request.schema and not request.temperature:
            repairs[request.messages[-1].content] = len(request.schema["properties"])
        return model.ask(request)

    return replace(model, ask=ask)


def _with_first_word(model: Model, word: str) -> Model:
    def prefixed(request: Request) -> Request:
        first, *rest = request.messages
        return replace(request, messages=(replace(first, content=f"{word}\n{first.content}"), *rest))

    return replace(model, ask=lambda request: model.ask(prefixed(request)))
