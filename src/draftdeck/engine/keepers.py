"""The loops that keep an engine: one launches and relaunches it, the other only watches someone else's."""

import secrets
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from draftdeck.engine.blueprint import Blueprint, resolve
from draftdeck.engine.checkpoints import HubRefusedError, HubUnreachableError, Say
from draftdeck.engine.choice import EngineChoice, EngineError, flag_of
from draftdeck.engine.endpoint import Endpoint, StillLoadingError
from draftdeck.engine.methods import max_depths, tunables
from draftdeck.engine.process import EngineProcess, log_path
from draftdeck.engine.status import EngineRun, EngineState
from draftdeck.engine.tuned import load_choice

_LOADING_POLL_SECONDS = 0.02
_WITH_URL = {"url", "model", "method", "drafter", "depth", "context", "parallel"}


@dataclass(frozen=True)
class Patience:
    """How long the supervisor waits, and how often it tries."""

    health_seconds: float = 2.0
    missed_checks: int = 5
    silent_loading_seconds: float = 1800.0
    """A start fails when the engine has neither answered nor logged for this long."""
    backoff_seconds: tuple[float, ...] = (1, 2, 5, 15)
    """The wait after each crash in a row; one more crash ends the trying."""
    stable_seconds: float = 600.0
    """After serving this long, earlier crashes are forgotten."""


Report = Callable[["Keeper", EngineState, str], None]


class Keeper(ABC):
    """`keep` runs on a thread of its own until `halt`, and tells `report` of each change of state."""

    def __init__(self, choice: EngineChoice, report: Report, patience: Patience) -> None:
        self.choice = choice
        self.endpoint: Endpoint | None = None
        self.run: EngineRun | None = None
        self._report = report
        self._patience = patience
        self._halted = threading.Event()

    def keep(self) -> None:
        try:
            self._keep()
        except Exception as error:
            # Whoever waits for the engine would otherwise wait for ever.
            known = isinstance(error, EngineError | OSError)
            self._enter(EngineState.FAILED, str(error) if known else f"{type(error).__name__}: {error}")

    @property
    def is_halted(self) -> bool:
        return self._halted.is_set()

    def halt(self) -> None:
        """Returns once nothing that this keeper started is running."""
        self._halted.set()

    def set_parallel(self, parallel: int) -> None:
        self.choice = self.choice.model_copy(update={"parallel": parallel})
        if self.run:
            self.run = self.run.model_copy(update={"choice": self.choice, "parallel": parallel})

    @abstractmethod
    def _keep(self) -> None: ...

    def _enter(self, state: EngineState, detail: str = "") -> None:
        self._report(self, state, detail)


class Launcher(Keeper):
    """Fetches the checkpoints, starts the engine, and starts it again after a crash.

    `fallback` is what to go on with if the hub does not hand out the blueprint's model.
    """

    def __init__(
        self, blueprint: Blueprint, report: Report, patience: Patience, say: Say, fallback: EngineChoice | None = None
    ) -> None:
        super().__init__(blueprint.choice, report, patience)
        self.blueprint = blueprint
        self._say = say
        self._fallback = fallback
        self._process: EngineProcess | None = None
        self._key = secrets.token_urlsafe(32)
        self._process_lock = threading.Lock()

    def halt(self) -> None:
        super().halt()
        # The thread itself may be deep in a download, which ends only with the program.
        self._stop_process()

    def _keep(self) -> None:
        self._prepare()
        crashes = 0
        while process := self._spawn():
            try:
                fault = self._load(process)
                if fault is None:
                    ready_at = time.monotonic()
                    fault = self._watch(process)
                    crashes = 0 if time.monotonic() - ready_at > self._patience.stable_seconds else crashes
            finally:
                self._stop_process()
            if self._halted.is_set():
                return
            cause = f"{fault} The log is {log_path()}." if fault else process.explain()
            if self.run is None:
                raise EngineError(f"The engine did not start. {cause}")
            if crashes == len(self._patience.backoff_seconds):
                raise EngineError(f"The engine failed {crashes + 1} times in a row and stays stopped. {cause}")
            self._enter(EngineState.RESTARTING, f"The engine stopped and is being restarted. {cause}")
            self._halted.wait(self._patience.backoff_seconds[crashes])
            crashes += 1

    def _prepare(self) -> None:
        try:
            self._fetch()
        except (HubRefusedError, HubUnreachableError) as error:
            if self._fallback is None or self.blueprint.has_on_disk(self.blueprint.model):
                raise
            fallback = resolve(self._fallback, self.blueprint.hardware)
            refused = isinstance(error, HubRefusedError)
            if not refused and not fallback.has_on_disk(fallback.model):
                raise
            self._say(
                f"The model hub {'refused' if refused else 'cannot be reached for'} {self.blueprint.profile.name}. "
                f"Going on with {fallback.profile.name} ({fallback.profile.description})."
            )
            self.blueprint, self.choice = fallback, fallback.choice
            for note in fallback.notes:
                self._say(note)
            self._fetch()

    def _fetch(self) -> None:
        blueprint = self.blueprint

        def progress(message: str) -> None:
            self._say(message)
            self._enter(EngineState.PREPARING, message)

        for checkpoint in blueprint.checkpoints:
            if blueprint.profile.engine == "llama.cpp":
                checkpoint.fetch_gguf(blueprint.quantization, progress)
            else:
                checkpoint.fetch(progress)

    def _spawn(self) -> EngineProcess | None:
        with self._process_lock:
            self._process = None if self._halted.is_set() else EngineProcess(self.blueprint, self._key)
            return self._process

    def _stop_process(self) -> None:
        with self._process_lock:
            if self._process:
                self._process.stop()

    def _load(self, process: EngineProcess) -> str | None:
        """None once the engine is ready; else what went wrong, or "" if its log must tell."""
        blueprint, started = self.blueprint, time.monotonic()
        loading = f"Loading {blueprint.model_name} on {blueprint.runtime}, with {blueprint.drafting}."
        self._say(loading)
        self._enter(EngineState.LOADING, loading)
        while not process.endpoint.is_healthy():
            # A small model is noticed at once, and a large one is not asked fifty times a second.
            pause = min(max(_LOADING_POLL_SECONDS, (time.monotonic() - started) / 100), 1)
            if self._halted.wait(pause) or process.has_ended():
                return ""
            if time.monotonic() - process.last_output > self._patience.silent_loading_seconds:
                return "It hung while loading."
        self.endpoint, self.run = process.endpoint, self._describe(process)
        process.forget_output()
        self._enter(EngineState.READY)
        return None

    def _watch(self, process: EngineProcess) -> str:
        missed, checked_at = 0, time.monotonic()
        while not self._halted.wait(0.1) and not process.has_ended():
            if time.monotonic() - checked_at >= self._patience.health_seconds:
                missed = 0 if process.endpoint.is_healthy() else missed + 1
                checked_at = time.monotonic()
            if missed >= self._patience.missed_checks:
                return "It stopped answering its health check."
        return ""

    def _describe(self, process: EngineProcess) -> EngineRun:
        blueprint, told = self.blueprint, process.endpoint.describe()
        return EngineRun(
            engine=blueprint.profile.engine,
            version=told.version if blueprint.profile.engine == "vllm" and told.version else blueprint.runtime.version,
            profile=blueprint.profile.name,
            model=blueprint.model_name,
            served_model=told.served_model,
            method=blueprint.drafting.method,
            drafter=str(blueprint.drafting.drafter) if blueprint.drafting.drafter else None,
            depth=blueprint.drafting.depth,
            confidence=blueprint.drafting.confidence,
            context=min(filter(None, (told.context, blueprint.context)), default=None),
            slots=told.slots or blueprint.slots,
            parallel=self.choice.parallel or blueprint.parallel,
            command=str(process.launch),
            writer=blueprint.profile.writer,
            thinking_budget_field=process.launch.thinking_budget_field,
            hardware=str(blueprint.hardware),
            ceiling_tokens_per_second=blueprint.ceiling_tokens_per_second,
            max_depths=max_depths(blueprint.profile, blueprint.runtime, blueprint.choice),
            tunable=tunables(blueprint.profile, blueprint.runtime, blueprint.choice),
            choice=self.choice,
        )


class Watcher(Keeper):
    """Follows a server that someone else runs."""

    endpoint: Endpoint

    def __init__(self, choice: EngineChoice, report: Report, patience: Patience) -> None:
        if unusable := sorted(choice.given().keys() - _WITH_URL):
            flags = ", ".join(map(flag_of, unusable))
            raise EngineError(f"--url attaches to a server that is already running, so {flags} cannot apply.")
        endpoint = Endpoint.parse(choice.url or "")
        super().__init__(choice.model_copy(update={"url": endpoint.url}), report, patience)
        self.endpoint = endpoint

    def _keep(self) -> None:
        while not self.is_halted:
            try:
                self.run = self._describe()
            except StillLoadingError as error:
                self._enter(EngineState.LOADING, str(error))
            except EngineError as error:
                self._enter(EngineState.UNREACHABLE, str(error))
            else:
                self._enter(EngineState.READY)
                self._watch()
                continue
            self._halted.wait(self._patience.health_seconds)

    def _watch(self) -> None:
        """Returns at the first missed check; describing the server again is its second chance."""
        while not self._halted.wait(self._patience.health_seconds):
            if self.endpoint.request(f"{self.endpoint.url}/models").status != 200:
                return

    def _describe(self) -> EngineRun:
        choice, told = self.choice, self.endpoint.describe(self.choice.model)
        parallel = choice.parallel or (load_choice(choice) or choice).parallel or told.parallel
        details = {
            "context": choice.context or told.context,
            "parallel": parallel,
            "choice": choice.model_copy(update={"parallel": parallel}),
        }
        if told.method is None:
            # No server names its method or drafter, so the user's word is recorded.
            return told.model_copy(
                update=details
                | {"method": choice.method, "drafter": choice.drafter, "depth": told.depth or choice.depth}
            )
        return told.model_copy(update=details)
