"""`tune`: runs the search on a real engine, within a time budget, and saves every trial and the winner."""

import hashlib
import json
import threading
import time
from collections.abc import Callable

from draftdeck import __version__
from draftdeck.engine import EngineChoice, save_choice
from draftdeck.errors import DraftDeckError
from draftdeck.pipeline import Control
from draftdeck.results.formats import Provenance, Trial, TuneResult
from draftdeck.results.saved import save, saved_results
from draftdeck.results.setting import Setting
from draftdeck.service import Session
from draftdeck.tuning.rig import Rig, borrow_engine
from draftdeck.tuning.search import Search, Space
from draftdeck.tuning.verdict import judged
from draftdeck.tuning.workload import Workload, load_workload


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

    `change` says where the search starts, and a method in it is the only one tried against no drafting.
    After `cancel`, or any failure, the engine has its earlier setting again and the trials so far can be resumed.
    """
    workload, change = workload or load_workload(), change or EngineChoice()
    control = Control(time.monotonic() + budget_seconds, cancel or threading.Event())
    with borrow_engine(session, "tune", say, control) as rig:
        if rig.run.attached:
            raise DraftDeckError("Tuning restarts the engine, which --url does not allow. Name a --profile instead.")
        tuning = _begin(rig, workload, change, resume)
        run, trials = rig.run, _Trials(rig, workload, tuning)
        methods = {
            method: depth for method, depth in run.max_depths.items() if depth and change.method in (None, method)
        }
        slots = run.slots or run.parallel
        space = Space(tuning.start, methods, run.tunable, min(slots, workload.slides), slots)
        try:
            Search(space, trials.measure).run()
            tuning = judged(trials.tuning.but(status="complete"))
        except _OutOfTimeError:
            tuning = judged(trials.tuning.but(status="out-of-time"))
        save(tuning)
        if tuning.winner:
            save_choice(run.choice.updated(tuning.winner.as_choice()))
            rig.home = tuning.winner
    return tuning


def _begin(rig: Rig, workload: Workload, change: EngineChoice, resume: bool) -> TuneResult:
    start = rig.adopt(change)
    fingerprint = _fingerprint(rig, workload, change)
    if resume:
        tunings = (result for result in saved_results() if isinstance(result, TuneResult))
        earlier = next((tuning for tuning in tunings if tuning.fingerprint == fingerprint), None)
        if earlier and earlier.status != "complete":
            # What kept a setting from starting may have been mended since.
            kept = tuple(trial for trial in earlier.trials if not trial.error)
            rig.say(f"Resuming, with {len(kept)} settings measured already.")
            return earlier.but(trials=kept, status="unfinished", winner=None, tied=(), speedup=None)
        rig.say("There is no unfinished tuning with these flags and documents, so this one starts afresh.")
    return TuneResult(provenance=Provenance.of(rig.run), fingerprint=fingerprint, start=start)


def _fingerprint(rig: Rig, workload: Workload, change: EngineChoice) -> str:
    fixed = rig.run.choice.model_dump(exclude=set(Setting.model_fields))
    sources = [(source.name, source.text) for source in workload.sources]
    facts = [__version__, rig.run.version, rig.run.hardware, rig.run.model, fixed, change.given()]
    return hashlib.sha256(json.dumps([*facts, sources, workload.slides]).encode()).hexdigest()[:16]


class _Trials:
    """Answers the search from the saved trials where it can, and from the engine where it must."""

    def __init__(self, rig: Rig, workload: Workload, tuning: TuneResult) -> None:
        self.tuning = tuning
        self._rig, self._workload = rig, workload
        self._restart_seconds = self._pass_seconds = 0.0

    def measure(self, setting: Setting, passes: int, deep: bool) -> Trial:
        trials = {trial.setting: trial for trial in self.tuning.trials}
        trial = trials.get(setting, Trial(setting=setting))
        if trial.passes < passes:
            trial = self._another_pass(trial)
        trials[setting] = trial.but(deep=deep or trial.deep)
        self.tuning = self.tuning.but(trials=tuple(trials.values()), notes=tuple(sorted(self._rig.notes)))
        save(judged(self.tuning))
        # The search must see what it saw the first time, or it would take another path when resumed.
        return trial.but(passes=passes, deep=deep, samples=trial.samples[: passes * len(self._workload.sources)])

    def _another_pass(self, trial: Trial) -> Trial:
        rig, restarts = self._rig, self._rig.needs_restart(trial.setting)
        self._check_time(self._pass_seconds + self._restart_seconds * restarts)
        trial, started = trial.but(passes=trial.passes + 1), time.monotonic()
        try:
            rig.use(trial.setting)
        except DraftDeckError as error:
            self._check_time()
            rig.check_engine()
            rig.say(f"{trial.setting.label}: passed over. {error}")
            return trial.but(error=str(error))
        if restarts:
            self._restart_seconds = time.monotonic() - started

        started = time.monotonic()
        for source in self._workload.sources:
            sample = rig.time_writer(source, self._workload.slides)
            # A deck that the deadline cut short looks fast.
            self._check_time()
            rig.say(f"{trial.setting.label}, {source.name}: {sample.outcome}")
            trial = trial.but(samples=(*trial.samples, sample))
        self._pass_seconds = time.monotonic() - started
        return trial

    def _check_time(self, needed_seconds: float = 0.0) -> None:
        self._rig.control.raise_if_cancelled()
        if (self._rig.control.seconds_left or 0) <= needed_seconds:
            raise _OutOfTimeError
