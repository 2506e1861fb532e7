"""A session's engine while it is measured: restarted as asked, warmed up, made to forget, and given back."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from filelock import FileLock, Timeout

from draftdeck.errors import DraftDeckError
from draftdeck.measuring.results.saved import results_folder
from draftdeck.measuring.results.setting import Setting
from draftdeck.messages import Notice, joined
from draftdeck.pipeline import Control, GatewayClient, Message, Model, Request, new_job_id, render_text
from draftdeck.serving.engine import EngineChoice, EngineRun, EngineState
from draftdeck.serving.service import Session
from draftdeck.serving.service.model import connect_model

_WARM_UP_DECK = "# Warm-up\n## Text\n- One\n## Chart\n::: chart column\n| A | B |\n|---|---|\n| 表 | 1 |\n:::\n"
_WARM_UP_SCHEMA = {"type": "array", "items": {"type": "string"}, "minItems": 4}
_WARM_UP_TOKENS = 12

type Flags = tuple[str, ...]
"""Words that are added to the engine's command, after the user's own."""


class EngineUnderTest:
    """`notes` gathers whatever a reader of the figures should know."""

    def __init__(self, session: Session, label: str, say: Callable[[str], None], control: Control) -> None:
        self.run = _ready_run(session)
        self.final_setting = Setting.of(self.run)
        """The setting that the engine is left with."""
        self.notes: set[str] = set()
        self.session, self.say, self.control = session, say, control
        self.gateway = GatewayClient(session.url, session.key)
        self._label = label
        self._users_flags = self.run.choice.extra_flags or ()
        self._running: tuple[Setting, Flags] | None = (self.final_setting, ())
        self._is_warm = False
        self._users_choice, self._is_on_loan = self.run.choice, False
        self._answered: set[str] | None = set() if session.owner and not self.run.attached else None
        """What the engine has answered since it started; None if it ran before we came."""

    def adopt(self, change: EngineChoice) -> Setting:
        """Applies the user's flags where the running engine lacks them, and returns the setting that results."""
        if change.given() and (self.session.conflicts(change) or change.parallel not in (None, self.run.parallel)):
            self._running = None
            self.run = self.session.restart(change)
            self._running = Setting.of(self.run), ()
        return Setting.of(self.run)

    def use(self, setting: Setting, flags: Flags = ()) -> None:
        """Restarts the engine unless it already runs so, and warms it up."""
        self.control.raise_if_cancelled()
        if self.needs_restart(setting, flags):
            self.say(Notice("Restarting the engine: {setting}", setting=joined([setting.label, *flags])))
            self._is_warm, self._answered = False, set()
        self._switch(setting, flags)
        if not self._is_warm:
            self._warm_up()
            self._is_warm = True

    def use_profile(self, choice: EngineChoice) -> None:
        """Runs another profile until `restore`. Meanwhile the gateway holds every job but ours."""
        self.say(Notice("Restarting the engine: {setting}", setting=choice.profile))
        self._is_on_loan, self._is_warm, self._answered = True, False, set()
        self.run = self.session.restart(choice)
        self._running, self._is_on_loan = (Setting.of(self.run), ()), self.run.choice != self._users_choice

    def needs_restart(self, setting: Setting, flags: Flags = ()) -> bool:
        if self._running is None:
            return True
        running, running_flags = self._running
        return (running.but(parallel=setting.parallel), running_flags) != (setting, flags)

    def check_ready(self) -> None:
        """Raises if the engine is down, which is no fault of the setting or document in hand."""
        _ready_run(self.session)

    def restore(self) -> None:
        """An engine that is about to stop with its owner is not worth a restart."""
        if self.session.owner:
            return
        if self._is_on_loan:
            self.say(Notice("Setting the engine to {setting}", setting=self._users_choice.profile))
            self.session.restart(self._users_choice)
        elif self._running != (self.final_setting, ()):
            self.say(Notice("Setting the engine to {setting}", setting=self.final_setting.label))
            self._switch(self.final_setting, ())

    def new_job(self, kind: str) -> tuple[str, Model]:
        """By its key, the gateway keeps none of the job's calls and the dashboard tells it from users' work."""
        job = new_job_id(f"{self._label}-{kind}")
        return job, connect_model(self.session.url, self.session.key, job)

    def forget(self, subject: str) -> bool:
        """Makes the engine meet a document or a job as if for the first time; False if its cache cannot be emptied."""
        # It drafts from earlier replies, so it would copy what it has written before.
        if self.run.method == "suffix" and (self._answered is None or subject in self._answered):
            self._forget_replies()
        if self._answered is not None:
            self._answered.add(subject)
        if self.session.status().running_calls:
            self.notes.add(Notice("Other jobs used the engine meanwhile, so these times are too long."))
        return self.session.clear_cache()

    def _forget_replies(self) -> None:
        if self.run.attached:
            self.notes.add(
                Notice("suffix remembers earlier replies, so repeated decks were faster than new ones would be.")
            )
            return
        self.say(Notice("Restarting the engine, so that suffix forgets its earlier replies"))
        self.run, self._answered = self.session.restart(EngineChoice()), set()
        self._warm_up()

    def _switch(self, setting: Setting, flags: Flags) -> None:
        if self._running != (setting, flags):
            # If this is interrupted or fails, what the engine runs is not known.
            self._running = None
            change = setting.as_choice().model_copy(update={"extra_flags": (*self._users_flags, *flags)})
            self.run = self.session.restart(change)
            self._running = setting, flags

    def _warm_up(self) -> None:
        """Pays for what happens only once: paging in weights, compiling kernels, and our own lazy imports."""
        job, model = self.new_job("warm-up")
        request = Request((Message("user", "List colours."),), _WARM_UP_SCHEMA, _WARM_UP_TOKENS, control=self.control)
        try:
            model.ask(request)
            with ThreadPoolExecutor(model.parallel) as pool:
                list(pool.map(model.ask, [request] * model.parallel))
        finally:
            # The next restart would wait for a job that has not been ended.
            self.gateway.report(job, None)
        render_text(_WARM_UP_DECK)


@contextmanager
def engine_under_test(
    session: Session, label: str, say: Callable[[str], None], control: Control
) -> Iterator[EngineUnderTest]:
    """Takes the engine for one measurement, and however that ends, leaves it with its `final_setting`."""
    results_folder().mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(results_folder() / "measuring.lock").acquire(blocking=False)
    except Timeout:
        raise DraftDeckError(Notice("Another bench or tune is using the engine. Let it finish, or stop it.")) from None
    with held:
        engine = EngineUnderTest(session, label, say, control)
        try:
            yield engine
        except KeyboardInterrupt:
            # A restart waits for running calls, and those of an abandoned deck end only when told to.
            control.cancel.set()
            raise
        finally:
            engine.restore()


def _ready_run(session: Session) -> EngineRun:
    status = session.status()
    if status.state is not EngineState.READY or status.run is None:
        raise DraftDeckError(
            joined(
                [
                    Notice("The engine is {state}, so nothing can be measured.", state=Notice(status.state.value)),
                    status.detail,
                ]
            )
        )
    return status.run
