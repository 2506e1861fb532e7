"""Launches an engine, and launches it again when it stops."""

import secrets
import threading
import time

from draftdeck.messages import Notice
from draftdeck.serving.engine.blueprint import Blueprint, resolve
from draftdeck.serving.engine.checkpoints import Say
from draftdeck.serving.engine.choice import EngineChoice, EngineError
from draftdeck.serving.engine.hub import HubRefusedError, HubUnreachableError
from draftdeck.serving.engine.methods import max_depths, tunables
from draftdeck.serving.engine.process import EngineProcess, log_path
from draftdeck.serving.engine.status import EngineRun, EngineState
from draftdeck.serving.engine.supervised import Patience, Report, SupervisedEngine, is_out_of_files

_LOADING_POLL_SECONDS = 0.02
_MOST_PORTS = 4
# vLLM imports for this long at most before it finds that its port is taken.
_STRANGER_SECONDS = 120


class LaunchedEngine(SupervisedEngine):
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
        self._fault: str | None = None

    def halt(self) -> None:
        super().halt()
        # The thread itself may be deep in a download, which ends only with the program.
        self._stop_process()

    def condemn(self, fault: str) -> None:
        """Has the running engine treated as one that has crashed."""
        self._fault = fault
        self._enter(EngineState.RESTARTING, Notice("The engine is being restarted. {message}", message=fault))

    def _supervise(self) -> None:
        self._prepare()
        crashes, ports = 0, 1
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
            if process.lost_its_port() and ports < _MOST_PORTS:
                self._say(Notice("Another program took the engine's port, so another one is tried."))
                ports += 1
                continue
            ports = 1
            cause = (
                Notice("{message} The log is {path}.", message=fault, path=log_path()) if fault else process.explain()
            )
            if self.run is None:
                raise EngineError(Notice("The engine did not start. {message}", message=cause))
            if crashes == len(self._patience.backoff_seconds):
                raise EngineError(
                    Notice(
                        "The engine failed {count} times in a row, and is tried again in {retry_seconds:g} "
                        "seconds. {message}",
                        count=crashes + 1,
                        retry_seconds=self._patience.retry_seconds,
                        message=cause,
                    )
                )
            self._enter(
                EngineState.RESTARTING, Notice("The engine stopped and is being restarted. {message}", message=cause)
            )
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
            wanted, other = self.blueprint.profile.name, fallback.profile
            self._say(
                Notice(
                    "The model hub refused {name}. Going on with {name2} ({description}).",
                    name=wanted,
                    name2=other.name,
                    description=Notice(other.description),
                )
                if refused
                else Notice(
                    "The model hub cannot be reached for {name}. Going on with {name2} ({description}).",
                    name=wanted,
                    name2=other.name,
                    description=Notice(other.description),
                )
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
        loading = Notice(
            "Loading {model} on {runtime}, with {drafting}.",
            model=blueprint.model_name,
            runtime=blueprint.runtime,
            drafting=blueprint.drafting,
        )
        self._say(loading)
        self._enter(EngineState.LOADING, loading)
        while not (run := self._once_ready(process)):
            # A small model is noticed at once, and a large one is not asked fifty times a second.
            pause = min(max(_LOADING_POLL_SECONDS, (time.monotonic() - started) / 100), 1)
            if self._halted.wait(pause) or process.has_ended():
                return ""
            if time.monotonic() - process.last_output > self._patience.silent_loading_seconds:
                return Notice("It hung while loading.")
        self.endpoint, self.run = process.endpoint, run
        process.forget_output()
        self._fault = None
        self._enter(EngineState.READY)
        return None

    def _once_ready(self, process: EngineProcess) -> EngineRun | None:
        if not process.endpoint.is_healthy():
            return None
        try:
            return self._describe(process)
        except EngineError:
            # Whatever answers may be a program that took the port, in which case the engine is about to end.
            if time.monotonic() - process.last_output > _STRANGER_SECONDS:
                raise
            return None

    def _watch(self, process: EngineProcess) -> str:
        missed, checked_at = 0, time.monotonic()
        while not self._halted.wait(0.1) and not process.has_ended() and not self._fault:
            if time.monotonic() - checked_at >= self._patience.health_seconds:
                missed = 0 if process.endpoint.is_healthy() or is_out_of_files() else missed + 1
                checked_at = time.monotonic()
            if missed >= self._patience.missed_checks:
                self.condemn(Notice("It stopped answering its health check."))
        return self._fault or ""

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
            active_billions=blueprint.profile.active_billions,
            experts=blueprint.profile.experts,
            max_depths=max_depths(blueprint.profile, blueprint.runtime, blueprint.choice),
            tunable=tunables(blueprint.profile, blueprint.runtime, blueprint.choice),
            choice=self.choice,
        )
