"""Runs each deck's task as a job of the gateway, whether or not a page is open, and again after a restart."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.making.render import measure_room
from draftdeck.messages import Notice
from draftdeck.pipeline import Control, GatewayClient, Outcome, Progress, new_job_id
from draftdeck.pipeline.gateway_client import Figures
from draftdeck.serving.engine import EngineError, EngineState
from draftdeck.serving.service import Session, find_session
from draftdeck.serving.service.model import connect_model
from draftdeck.workbench.briefs import brief_of
from draftdeck.workbench.designs import design_of
from draftdeck.workbench.differences import matching_slides
from draftdeck.workbench.records import NEED_NO_MODEL, DeckTask, KeptDeck
from draftdeck.workbench.set_aside import set_aside
from draftdeck.workbench.store import DeckFolder, DeckStore, NoSuchDeckError, not_saved
from draftdeck.workbench.tasks import Result, TaskWork
from draftdeck.workbench.versions import keep_edits

_MOST_STARTS = 3
_POLL_SECONDS = 0.5
_SECONDS_BETWEEN_SAVES = 1
_KEPT_FIGURES = ("seconds", "tokens_per_second", "acceptance", "model_slides", "fallback_slides")


@dataclass
class TaskState:
    cancel: threading.Event = field(default_factory=threading.Event)
    progress: Progress | None = None
    waits_for_engine: bool = False
    obstacle: str = ""
    """Why its result cannot be saved just now."""


def report_job(session: Session | None, job: str, outcome: Outcome | None, **labels: str | None) -> Figures:
    return (session and GatewayClient(session.url, session.key).report(job, outcome, **labels)) or {}


class Runner:
    def __init__(self) -> None:
        self._runs: dict[str, TaskState] = {}

    def start(self, folder: DeckFolder, task: DeckTask) -> None:
        """Does nothing if the deck has a task already. A `slide` is numbered as in the latest version."""
        with folder.changing() as deck:
            if deck.task:
                return
            _prepare(folder, deck, task)
            deck.task, deck.failure, deck.was_cancelled = task, "", False
        self.follow(folder, task)

    def follow(self, folder: DeckFolder, task: DeckTask) -> TaskState:
        """How a task is going. One that nothing is working on is taken up."""
        new = TaskState()
        if (run := self._runs.setdefault(task.key, new)) is new:
            threading.Thread(target=self._work, args=(folder, task, run), name="deck-task", daemon=True).start()
        return run

    def resume(self, store: DeckStore) -> None:
        for folder, deck in store.decks(None):
            if deck.task:
                self.follow(folder, deck.task)

    def cancel(self, folder: DeckFolder) -> None:
        """If that cannot be saved, the work goes on."""
        with folder.changing() as deck:
            if not (task := deck.task):
                return
            _give_back_instruction(deck, task)
            deck.task, deck.was_cancelled = None, True
        self._runs.get(task.key, TaskState()).cancel.set()

    def _work(self, folder: DeckFolder, task: DeckTask, run: TaskState) -> None:
        try:
            with suppress(NoSuchDeckError, CancelledError), folder.lock("task"):
                try:
                    while not _attempt(folder, task, run):
                        run.progress = None
                except Exception as error:
                    _until_saved(run, partial(_fail, folder, task, error))
        finally:
            del self._runs[task.key]


def _prepare(folder: DeckFolder, deck: KeptDeck, task: DeckTask) -> None:
    """Refuses what cannot be done before any time is spent on it, and makes a version of the edits."""
    if task.kind in ("plan", "deck"):
        brief_of(folder, deck, task.kind)
        measure_room(design_of(folder, deck.design))
    elif task.kind != "sums" and not (deck.latest or deck.edit):
        raise DraftDeckError(Notice("Give the deck first."))
    if task.kind in ("refresh", "sums") and not deck.sources:
        raise DraftDeckError(Notice("Add the documents that hold the figures first."))
    if task.kind == "revision":
        task.instruction, deck.form.instruction = deck.form.instruction.strip(), ""
        if not task.instruction:
            raise DraftDeckError(
                Notice("Say how the slide should change.") if task.slide else Notice("Say how the deck should change.")
            )
    if task.kind not in NEED_NO_MODEL and not find_session():
        raise DraftDeckError(Notice("No engine is running. Start one with: draftdeck serve"))
    if task.kind in ("plan", "sums") or (task.kind == "deck" and not deck.edit):
        return
    if keep_edits(folder, deck) and task.slide and deck.latest > 1:
        task.slide = matching_slides(folder.version(deck.latest - 1), folder.version(deck.latest)).get(task.slide)
        if task.slide is None:
            raise DraftDeckError(Notice("Your edits replaced that slide. Update the slides, and choose one again."))


def _attempt(folder: DeckFolder, task: DeckTask, run: TaskState) -> bool:
    """False if `serve` ended meanwhile: what was written then is no result, since every later call failed."""
    session = None if task.kind in NEED_NO_MODEL and not find_session() else _ready_session(folder, task, run)
    with folder.changing() as deck:
        current = _still_wanted(deck, task)
        if current.starts >= _MOST_STARTS:
            raise DraftDeckError(
                Notice(
                    "This work was cut short {most_starts} times, so it was not started again.",
                    most_starts=_MOST_STARTS,
                )
            )
        current.starts += 1
    job = new_job_id(f"page-{task.kind}")
    control = Control(cancel=run.cancel, on_progress=lambda progress: setattr(run, "progress", progress))
    try:
        model = connect_model(session.url, session.key, job) if session else None
        result = TaskWork(folder, deck, task, control).run(model)
        control.raise_if_cancelled()
        if session and not _is_alive(session):
            return False
        _until_saved(run, lambda: _keep(folder, task, result, session, job))
    except Exception as error:
        if session and not run.cancel.is_set() and not _is_alive(session):
            return False
        if session:
            cause = not_saved(error) if isinstance(error, OSError) else run.obstacle or str(error)
            is_cancelled = run.cancel.is_set() or isinstance(error, CancelledError | NoSuchDeckError)
            GatewayClient(session.url, session.key).report_failure(job, cause, is_cancelled, _job_kind(task))
        raise
    return True


def _job_kind(task: DeckTask) -> str:
    return "check" if task.kind == "sums" else task.kind


def _until_saved(run: TaskState, save: Callable[[], None]) -> None:
    """Minutes of the model's work are not thrown away because the disk is full for a while."""
    while True:
        try:
            return save()
        except OSError as error:
            run.obstacle = not_saved(error)
            time.sleep(_SECONDS_BETWEEN_SAVES)


def _ready_session(folder: DeckFolder, task: DeckTask, run: TaskState) -> Session:
    while True:
        _still_wanted(folder.read(), task)
        with suppress(EngineError):
            if (session := find_session()) and (status := session.status()).state is EngineState.READY:
                run.waits_for_engine = False
                return session
            if session and status.state is EngineState.FAILED:
                raise DraftDeckError(Notice("The engine has failed: {message}", message=status.detail))
        run.waits_for_engine = True
        run.cancel.wait(_POLL_SECONDS)


def _is_alive(session: Session) -> bool:
    """Each start of `serve` has a new control key, so a later one does not answer for it."""
    try:
        session.status()
    except EngineError:
        return False
    return True


def _still_wanted(deck: KeptDeck, task: DeckTask) -> DeckTask:
    if not deck.task or deck.task.key != task.key:
        raise CancelledError(Notice("Cancelled."))
    return deck.task


def _keep(folder: DeckFolder, task: DeckTask, result: Result, session: Session | None, job: str) -> None:
    """The job is done only once its files are on the disk."""
    with folder.changing() as deck:
        _still_wanted(deck, task)
        result.keep(deck)
        figures = report_job(session, job, result.outcome, kind=_job_kind(task), writer=result.writer)
        if result.outcome:
            kept = {name: figures.get(name) for name in _KEPT_FIGURES}
            folder.write_version(folder.version(deck.latest).model_copy(update={"figures": kept}))
        deck.task = None


def _fail(folder: DeckFolder, task: DeckTask, error: Exception) -> None:
    with folder.changing() as deck:
        _still_wanted(deck, task)
        _give_back_instruction(deck, task)
        cause = not_saved(error) if isinstance(error, OSError) else str(error)
        deck.task, deck.failure = None, cause or type(error).__name__
    if not isinstance(error, DraftDeckError):
        logging.getLogger(__name__).error("A deck's task failed", exc_info=error)


def _give_back_instruction(deck: KeptDeck, task: DeckTask) -> None:
    if not deck.form.instruction.strip():
        deck.form.instruction = task.instruction
    elif task.instruction not in deck.form.instruction:
        set_aside(deck, Notice("This instruction was not carried out:"), task.instruction)
