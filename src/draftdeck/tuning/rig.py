"""Times jobs on a session's engine under equal conditions: warmed up, and with an empty prompt cache."""

import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from filelock import FileLock, Timeout

from draftdeck.engine import EngineChoice, EngineRun, EngineState
from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.pipeline import (
    Brief,
    Control,
    Gateway,
    Message,
    Model,
    Outcome,
    Request,
    make_deck,
    new_job_id,
    render_text,
)
from draftdeck.results.samples import Counts, Sample
from draftdeck.results.saved import results_folder
from draftdeck.results.setting import Setting
from draftdeck.service import Session
from draftdeck.service.model import connect_model
from draftdeck.tuning.one_call import deck_in_one_call
from draftdeck.tuning.quality import assess
from draftdeck.tuning.workload import Source

_WARM_UP_DECK = "# Warm-up\n## Text\n- One\n## Chart\n::: chart column\n| A | B |\n|---|---|\n| 表 | 1 |\n:::\n"
_WARM_UP_SCHEMA = {"type": "array", "items": {"type": "string"}, "minItems": 4}
_WARM_UP_TOKENS = 12


class Rig:
    """`notes` gathers whatever a reader of the figures should know."""

    def __init__(self, session: Session, label: str, say: Callable[[str], None], control: Control) -> None:
        self.run = _ready_run(session)
        self.home = Setting.of(self.run)
        """The setting that the engine is left with."""
        self.notes: set[str] = set()
        self.say, self.control = say, control
        self._session, self._label = session, label
        self._gateway = Gateway(session.url, session.key)
        self._setting: Setting | None = self.home
        self._is_warm = False
        self._texts_since_start: set[str] = set()

    def adopt(self, change: EngineChoice) -> Setting:
        """Applies the user's flags where the running engine lacks them, and returns the setting that results."""
        if change.given() and (self._session.conflicts(change) or change.parallel not in (None, self.run.parallel)):
            self._setting = None
            self.run = self._session.restart(change)
            self._setting = Setting.of(self.run)
        return Setting.of(self.run)

    def use(self, setting: Setting) -> None:
        """Restarts the engine unless it already runs so, and warms it up."""
        self.control.raise_if_cancelled()
        if self.needs_restart(setting):
            self.say(f"Restarting the engine: {setting.label}")
            self._is_warm = False
            self._texts_since_start.clear()
        self._switch(setting)
        if not self._is_warm:
            self._warm_up()
            self._is_warm = True

    def needs_restart(self, setting: Setting) -> bool:
        return self._setting is None or self._setting.but(parallel=setting.parallel) != setting

    def check_engine(self) -> None:
        """Raises if the engine is down, which is no fault of the setting or document in hand."""
        _ready_run(self._session)

    def restore(self) -> None:
        """An engine that is about to stop with its owner is not worth a restart."""
        if not self._session.owner and self._setting != self.home:
            self.say(f"Setting the engine to {self.home.label}")
            self._switch(self.home)

    def time_writer(self, source: Source, slides: int) -> Sample:
        brief = Brief([source.upload], slides=slides)
        return self._time_deck(source, lambda model: make_deck(brief, model, control=self.control))

    def time_one_call(self, source: Source, slides: int) -> Sample:
        return self._time_deck(
            source, lambda model: deck_in_one_call(source.text, slides, model, self.control), one_call=True
        )

    def time_prompt(self, prompt: str, max_tokens: int) -> tuple[Sample, str]:
        self._forget_replies_to(prompt)
        self._empty_cache()
        job, model = self._new_job("prompt")
        started = time.perf_counter()
        reply = model.ask(Request((Message("user", prompt),), None, max_tokens, control=self.control))
        seconds = time.perf_counter() - started
        counts = Counts.model_validate(self._gateway.report(job, None) or {})
        return Sample(document="prompt", job=job, seconds=seconds, counts=counts), reply.text

    def _time_deck(self, source: Source, make: Callable[[Model], Outcome], *, one_call: bool = False) -> Sample:
        self._forget_replies_to(source.text)
        job, model = self._new_job("one-call" if one_call else "writer")
        if not self._empty_cache():
            self.notes.add("The engine's prompt cache cannot be emptied, so each deck's prompts began with a new word.")
            model = _with_fresh_prefix(model)
        started = time.perf_counter()
        try:
            outcome = make(model)
        except (CancelledError, KeyboardInterrupt):
            self._gateway.report_failure(job, "Cancelled.", cancelled=True)
            raise
        except DraftDeckError as error:
            seconds = time.perf_counter() - started
            self._gateway.report_failure(job, str(error))
            self.control.raise_if_cancelled()
            self.check_engine()
            counts = Counts.model_validate(self._gateway.figures(job) or {})
            return Sample(document=source.name, job=job, seconds=seconds, counts=counts, flaw=str(error).rstrip("."))
        seconds = time.perf_counter() - started
        figures = self._gateway.report(job, outcome) or {}
        return Sample(
            document=source.name,
            job=job,
            seconds=seconds,
            counts=Counts.model_validate(figures),
            quality=assess(outcome, source.text, all_by_model=one_call),
            flaw=f"{failed} of its calls failed" if (failed := figures.get("failed_calls")) else None,
        )

    def _switch(self, setting: Setting) -> None:
        if setting != self._setting:
            # If this is interrupted or fails, what the engine runs is not known.
            self._setting = None
            self.run = self._session.restart(setting.as_choice())
            self._setting = setting

    def _new_job(self, kind: str) -> tuple[str, Model]:
        job = new_job_id(f"{self._label}-{kind}")
        return job, connect_model(self._session.url, self._session.key, job)

    def _forget_replies_to(self, text: str) -> None:
        """`suffix` drafts from earlier replies, so it would copy a deck that it has made before."""
        if self.run.method == "suffix" and text in self._texts_since_start:
            self._texts_since_start.clear()
            if self.run.attached:
                self.notes.add(
                    "suffix remembers earlier replies, so repeated decks were faster than new ones would be."
                )
            else:
                self.say("Restarting the engine, so that suffix forgets its earlier replies")
                self.run = self._session.restart(EngineChoice())
                self._warm_up()
        self._texts_since_start.add(text)

    def _empty_cache(self) -> bool:
        if self._session.status().running_calls:
            self.notes.add("Other jobs used the engine meanwhile, so these times are too long.")
        return self._session.clear_cache()

    def _warm_up(self) -> None:
        """Pays for what happens only once: paging in weights, compiling kernels, and our own lazy imports."""
        job, model = self._new_job("warm-up")
        request = Request((Message("user", "List colours."),), _WARM_UP_SCHEMA, _WARM_UP_TOKENS, control=self.control)
        model.ask(request)
        with ThreadPoolExecutor(model.parallel) as pool:
            list(pool.map(model.ask, [request] * model.parallel))
        render_text(_WARM_UP_DECK)
        self._gateway.report(job, None)


@contextmanager
def borrow_engine(session: Session, label: str, say: Callable[[str], None], control: Control) -> Iterator[Rig]:
    """Yields a rig, and however that ends, leaves the engine with the rig's `home` setting."""
    results_folder().mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(results_folder() / "measuring.lock").acquire(blocking=False)
    except Timeout:
        raise DraftDeckError("Another bench or tune is using the engine. Let it finish, or stop it.") from None
    with held:
        rig = Rig(session, label, say, control)
        try:
            yield rig
        except KeyboardInterrupt:
            # A restart waits for running calls, and those of an abandoned deck end only when told to.
            control.cancel.set()
            raise
        finally:
            rig.restore()


def _ready_run(session: Session) -> EngineRun:
    status = session.status()
    if status.state is not EngineState.READY or status.run is None:
        raise DraftDeckError(f"The engine is {status.state}, so nothing can be measured. {status.detail}".strip())
    return status.run


def _with_fresh_prefix(model: Model) -> Model:
    """A prompt cache matches from the first token on, so a new first word makes it as good as empty."""
    word = secrets.token_hex(3)

    def prefixed(request: Request) -> Request:
        first, *rest = request.messages
        return replace(request, messages=(replace(first, content=f"{word}\n{first.content}"), *rest))

    return replace(model, ask=lambda request: model.ask(prefixed(request)))
