"""`tune`: runs the search on a real engine, within a time budget, and saves every trial and the winner."""

import hashlib
import json
import threading
import time
from collections.abc import Callable

from draftdeck import __version__
from draftdeck.errors import DraftDeckError
from draftdeck.measuring.results.formats import Provenance, Trial, TuneResult
from draftdeck.measuring.results.saved import save, saved_results
from draftdeck.measuring.results.setting import Setting
from draftdeck.measuring.tuning.search import Search, Space
from draftdeck.measuring.tuning.stopwatch import time_task
from draftdeck.measuring.tuning.under_test import EngineUnderTest, engine_under_test
from draftdeck.measuring.tuning.verdict import judged
from draftdeck.measuring.tuning.workload import Workload, load_workload, writer_of
from draftdeck.messages import Notice
from draftdeck.pipeline import Control
from draftdeck.serving.engine import EngineChoice, EngineRun, save_choice
from draftdeck.serving.service import Session


class _OutOfTimeError(Exception):
    """The budget does not allow the next trial."""


def tune(
    session: Session,
    workload: Workload | None = None,
    *,
    budget_seconds: float = 3600,
    resume: bool = False,
    change: EngineChoice | None = None,
    say: Callable[[str], None] = lambda _: None,
    cancel: threading.Event | None = None,
) -> TuneResult:
    """Finds the fastest setting, saves it for `serve` and `make`, and leaves a running `serve` with it.

    With no `workload`, it is the built-in one that suits the engine's writer.
    `change` says where the search starts, and a method in it is the only one tried against no drafting.
    After `cancel`, or any failure, the engine has its earlier setting again and the trials so far can be resumed.
    """
    change = change or EngineChoice()
    control = Control(time.monotonic() + budget_seconds, cancel or threading.Event())
    with engine_under_test(session, "tune", say, control) as engine:
        if engine.run.attached:
            raise DraftDeckError(
                Notice("Tuning restarts the engine, which --url does not allow. Name a --profile instead.")
            )
        workload = workload or load_workload(writer=writer_of(session))
        tuning = _begin(engine, workload, change, resume)
        run, trials = engine.run, _Trials(engine, workload, tuning)
        space = _space(run, tuning.start, workload, change)
        try:
            Search(space, trials.measure).run()
            tuning = judged(trials.tuning.but(status="complete"))
        except _OutOfTimeError:
            tuning = judged(trials.tuning.but(status="out-of-time"))
        save(tuning)
        if tuning.winner:
            save_choice(run.choice.updated(tuning.winner.as_choice()))
            engine.final_setting = tuning.winner
    return tuning


def _space(run: EngineRun, start: Setting, workload: Workload, change: EngineChoice) -> Space:
    methods = {method: depth for method, depth in run.max_depths.items() if depth and change.method in (None, method)}
    slots = run.slots or run.parallel
    at_once = max((recording.most_at_once for recording in workload.recordings), default=workload.slides)
    return Space(start, methods, run.tunable, min(slots, at_once), slots, varies_parallel=not workload.recordings)


def _begin(engine: EngineUnderTest, workload: Workload, change: EngineChoice, resume: bool) -> TuneResult:
    start = engine.adopt(change)
    writer = None if workload.recordings else writer_of(engine.session, workload.writer)
    fingerprint = _fingerprint(engine.run, workload, writer, change)
    if resume:
        tunings = (result for result in saved_results() if isinstance(result, TuneResult))
        earlier = next((tuning for tuning in tunings if tuning.fingerprint == fingerprint), None)
        if earlier and earlier.status != "complete":
            # What kept a setting from starting may have been mended since.
            kept = tuple(trial for trial in earlier.trials if not trial.error)
            engine.say(Notice("Resuming, with {kept} settings measured already.", kept=len(kept)))
            return earlier.but(trials=kept, status="unfinished", winner=None, tied=(), speedup=None)
        engine.say(Notice("There is no unfinished tuning with these flags and documents, so this one starts afresh."))
    return TuneResult(
        provenance=Provenance.of(engine.run),
        fingerprint=fingerprint,
        start=start,
        writer=writer,
        replayed=workload.replayed,
    )


def _fingerprint(run: EngineRun, workload: Workload, writer: str | None, change: EngineChoice) -> str:
    fixed = run.choice.model_dump(exclude=set(Setting.model_fields))
    sources = [(source.name, source.text) for source in workload.sources]
    calls = [call.id for recording in workload.recordings for call in recording.calls]
    facts = [__version__, run.version, run.hardware, run.model, fixed, change.given()]
    return hashlib.sha256(json.dumps([*facts, sources, calls, writer, workload.slides]).encode()).hexdigest()[:16]


class _Trials:
    """Answers the search from the saved trials where it can, and from the engine where it must."""

    def __init__(self, engine: EngineUnderTest, workload: Workload, tuning: TuneResult) -> None:
        self.tuning = tuning
        self._engine, self._workload = engine, workload
        self._restart_seconds = self._pass_seconds = 0.0

    def measure(self, setting: Setting, passes: int, deep: bool) -> Trial:
        trials = {trial.setting: trial for trial in self.tuning.trials}
        trial = trials.get(setting, Trial(setting=setting))
        if trial.passes < passes:
            trial = self._another_pass(trial)
        trials[setting] = trial.but(deep=deep or trial.deep)
        self.tuning = self.tuning.but(trials=tuple(trials.values()), notes=tuple(sorted(self._engine.notes)))
        save(judged(self.tuning))
        # The search must see what it saw the first time, or it would take another path when resumed.
        return trial.but(passes=passes, deep=deep, samples=trial.samples[: passes * len(self._workload.tasks)])

    def _another_pass(self, trial: Trial) -> Trial:
        engine, restarts = self._engine, self._engine.needs_restart(trial.setting)
        self._check_time(self._pass_seconds + (self._restart_seconds if restarts else 0))
        trial, started = trial.but(passes=trial.passes + 1), time.monotonic()
        try:
            engine.use(trial.setting)
        except DraftDeckError as error:
            self._check_time()
            engine.check_ready()
            engine.say(Notice("{setting}: passed over. {message}", setting=trial.setting.label, message=error))
            return trial.but(error=str(error))
        if restarts:
            self._restart_seconds = time.monotonic() - started

        started = time.monotonic()
        for task in self._workload.tasks:
            sample = time_task(engine, task, self._workload)
            # A deck that the deadline cut short looks fast.
            self._check_time()
            engine.say(
                Notice(
                    "{setting}, {task}: {outcome}", setting=trial.setting.label, task=task.name, outcome=sample.outcome
                )
            )
            trial = trial.but(samples=(*trial.samples, sample))
        self._pass_seconds = time.monotonic() - started
        return trial

    def _check_time(self, needed_seconds: float = 0.0) -> None:
        self._engine.control.raise_if_cancelled()
        if (self._engine.control.seconds_left or 0) <= needed_seconds:
            raise _OutOfTimeError
