"""Owns the engine of a data folder: starts it, changes it, and says what it is doing."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from draftdeck.messages import Notice
from draftdeck.serving.engine.attached import AttachedEngine
from draftdeck.serving.engine.blueprint import Blueprint, resolve
from draftdeck.serving.engine.checkpoints import Say
from draftdeck.serving.engine.choice import EngineChoice, EngineError, Method, flag_of, main_method
from draftdeck.serving.engine.command import launch_of
from draftdeck.serving.engine.endpoint import Endpoint
from draftdeck.serving.engine.hardware import probe_hardware
from draftdeck.serving.engine.launched import LaunchedEngine
from draftdeck.serving.engine.llama_arguments import slot_folder
from draftdeck.serving.engine.process import read_log
from draftdeck.serving.engine.status import EngineRun, EngineState, EngineStatus
from draftdeck.serving.engine.supervised import Patience, SupervisedEngine

_SETTLED = (EngineState.READY, EngineState.FAILED, EngineState.UNREACHABLE, EngineState.STOPPED)
_USUAL_PORTS = {"vllm": 8000, "llama.cpp": 8080}


def dry_run(choice: EngineChoice, say: Say = lambda _: None) -> str:
    """The engine's command, shell-quoted. It needs no GPU, no engine and no download."""
    if choice.url:
        raise EngineError("With --url nothing is launched, so there is no command to print.")
    blueprint = resolve(choice, probe_hardware())
    command = str(launch_of(blueprint, _USUAL_PORTS[blueprint.profile.engine]))
    for note in blueprint.notes:
        say(note)
    if blueprint.runtime.missing:
        say(f"This is the command for {blueprint.runtime}, which is not installed here.")
    return command


class Supervisor:
    """Keeps one engine running, launched or attached. Any thread may call it.

    The constructor refuses an impossible choice and starts nothing. `say` gets messages for the user. `on_change` gets
    each new status in order, and must not block.
    """

    def __init__(
        self,
        choice: EngineChoice,
        say: Say = lambda _: None,
        on_change: Callable[[EngineStatus], None] = lambda _: None,
        patience: Patience | None = None,
    ) -> None:
        self.status = EngineStatus()
        self.request_fields: dict[str, str] = {}
        """To be added to the body of every call; `clear_cache` changes them."""
        self._say, self._on_change, self._patience = say, on_change, patience or Patience()
        self._changed = threading.Condition()
        self._restart_lock = threading.Lock()
        self._named_drafters: dict[Method, str] = {}
        self._stopped = False
        self._engine: SupervisedEngine = (
            AttachedEngine(choice, self._report, self._patience) if choice.url else self._first_launched(choice)
        )

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def url(self) -> str:
        """The OpenAI base URL, which changes at a restart; empty until the engine has been ready."""
        return self._engine.endpoint.url if self._engine.endpoint else ""

    @property
    def metrics_url(self) -> str:
        return f"{self.url.removesuffix('/v1')}/metrics"

    @property
    def key(self) -> str | None:
        return self._engine.endpoint.key if self._engine.endpoint else None

    def start(self) -> None:
        """Begins to start the engine, and returns at once."""
        self._report(self._engine, EngineState.LOADING, Notice("Starting."))
        threading.Thread(target=self._engine.supervise, name="engine", daemon=True).start()

    def wait_ready(self) -> EngineRun:
        """Waits through downloads, loading and restarts; raises the cause and cure of a failure."""
        with self._changed:
            self._changed.wait_for(lambda: self.status.state in _SETTLED)
            if self.status.state is EngineState.READY and self.status.run:
                return self.status.run
            raise EngineError(self.status.detail or Notice("The engine is stopped."))

    def stop(self) -> None:
        """Ends the engine for good, and waits until it has gone."""
        with self._changed:
            self._publish(EngineState.STOPPED, "")
            self._stopped = True
        self._engine.halt()

    def check(self, change: EngineChoice) -> None:
        """Raises if `restart(change)` would be refused."""
        if not self._needs_no_relaunch(change):
            self._revised(change)

    def restart(self, change: EngineChoice) -> EngineRun:
        """Lays `change` over the present settings and waits for the engine.

        If the new settings fail, the earlier ones are started again and the failure is raised.
        """
        with self._restart_lock:
            if change.parallel and self._needs_no_relaunch(change):
                self._engine.set_parallel(change.parallel)
                with self._changed:
                    self._publish(self.status.state, self.status.detail)
                return self.wait_ready()
            blueprint, earlier = self._revised(change), self._engine
            was_working = self.status.state is not EngineState.FAILED and earlier.run is not None
            try:
                return self._relaunch(blueprint)
            except EngineError as error:
                if self._stopped or not was_working or not isinstance(earlier, LaunchedEngine):
                    raise
                self._relaunch(replace(earlier.blueprint, choice=earlier.choice))
                raise EngineError(Notice("{message} The earlier settings are running again.", message=error)) from None

    def restart_for(self, fault: str) -> bool:
        """Begins to restart an engine that runs but does not work; False if it is someone else's."""
        if not isinstance(engine := self._engine, LaunchedEngine):
            return False
        if self.status.state is EngineState.READY:
            engine.condemn(fault)
        return True

    def conflicts(self, choice: EngineChoice) -> list[str]:
        """The flags in `choice` that the present engine does not satisfy, each with both values."""
        running = self._engine.choice.given()
        if isinstance(self._engine, LaunchedEngine):
            blueprint = self._engine.blueprint
            resolved = {
                "model": str(blueprint.model),
                "quantization": blueprint.quantization,
                "drafter": blueprint.drafting.drafter and str(blueprint.drafting.drafter),
                "context": blueprint.context,
                "threads": blueprint.threads,
                "memory_fraction": blueprint.memory_fraction,
                "container": blueprint.runtime.kind == "container",
            }
            running = resolved | running
        wanted = choice.given() | ({"url": Endpoint.parse(choice.url).url} if choice.url else {})
        if not choice.method and choice.drafter in self._named_drafters.values():
            del wanted["drafter"]
        return [
            f"{flag_of(name)} {value} (running: {running.get(name) or 'not set'})"
            for name, value in wanted.items()
            if name != "parallel" and (value or None) != (running.get(name) or None)
        ]

    def log(self, lines: int = 200) -> str:
        """The end of the engine's log; an attached engine's is not ours to read."""
        return read_log(lines) if isinstance(self._engine, LaunchedEngine) else ""

    def clear_cache(self) -> bool:
        """Makes the next calls read their prompts afresh; False if the engine offers no way."""
        run, endpoint = self.status.run, self._engine.endpoint
        if run is None or endpoint is None:
            return False
        if run.engine == "vllm":
            # Its reset route comes only with a development mode that opens others, with no key, to any local user.
            self.request_fields = {"cache_salt": secrets.token_hex(16)}
            return True
        # Someone else's llama.cpp may hold a second cache, which cannot be emptied.
        return "--cache-ram 0" in (run.command or "") and endpoint.act_on_slots("erase", range(run.slots or 1))

    @property
    def can_copy_slots(self) -> bool:
        """Whether `copy_first_slot` can work. A drafter has a cache of its own, which a copied slot would lack."""
        run = self.status.run
        if run is None or run.engine != "llama.cpp" or run.attached:
            return False
        return (run.slots or 1) > 1 and run.method in ("ngram", "none")

    def copy_first_slot(self) -> bool:
        """Gives every slot the prompt that slot 0 has read, so that none reads it again; False if that failed."""
        run, endpoint = self.status.run, self._engine.endpoint
        if not (self.can_copy_slots and run and endpoint):
            return False
        others, file = range(1, run.slots or 1), slot_folder() / "shared.bin"
        try:
            return endpoint.act_on_slots("save", [0], file.name) and endpoint.act_on_slots("restore", others, file.name)
        finally:
            with suppress(OSError):
                file.unlink()

    def _first_launched(self, choice: EngineChoice) -> SupervisedEngine:
        blueprint = _runnable(resolve(choice, probe_hardware()))
        for note in blueprint.notes:
            self._say(note)
        blueprint.check_memory(self._say)
        if choice.drafter:
            # The tuner's winner may not draft with it, and a later restart may.
            self._named_drafters[main_method(choice.method or blueprint.profile.method)] = choice.drafter
        # A profile that the user named is never swapped for another.
        if blueprint.profile.fallback and choice.profile is None and choice.drafter is None:
            return self._launched(blueprint, choice.model_copy(update={"profile": blueprint.profile.fallback}))
        return self._launched(blueprint)

    def _launched(self, blueprint: Blueprint, fallback: EngineChoice | None = None) -> LaunchedEngine:
        if blueprint.choice.drafter and blueprint.drafting.drafter:
            self._named_drafters[main_method(blueprint.drafting.method)] = blueprint.choice.drafter
        return LaunchedEngine(blueprint, self._report, self._patience, self._say, fallback)

    def _needs_no_relaunch(self, change: EngineChoice) -> bool:
        if change.parallel is None or self.status.state is not EngineState.READY:
            return False
        present = self._engine.choice
        return present.updated(change).model_copy(update={"parallel": present.parallel}) == present

    def _revised(self, change: EngineChoice) -> Blueprint:
        if not isinstance(self._engine, LaunchedEngine):
            raise EngineError(
                Notice(
                    "DraftDeck is only attached to {url}, and cannot restart it. Do that where it runs.", url=self.url
                )
            )
        if change.url:
            raise EngineError(Notice("A launched engine cannot be swapped for --url. Stop `draftdeck serve` first."))
        present = self._engine.blueprint
        choice = self._engine.choice.updated(change)
        if choice.method and not choice.drafter and choice.profile == present.choice.profile:
            choice = choice.model_copy(update={"drafter": self._named_drafters.get(main_method(choice.method))})
        # The hardware as first seen: the memory that the present engine holds is about to be free.
        return _runnable(resolve(choice, present.hardware))

    def _relaunch(self, blueprint: Blueprint) -> EngineRun:
        with self._changed:
            self._publish(EngineState.LOADING, Notice("Restarting."))
            self._engine.halt()
            if not self._stopped:
                self._engine = self._launched(blueprint)
                self.request_fields = {}
                self.start()
        return self.wait_ready()

    def _report(self, engine: SupervisedEngine, state: EngineState, detail: str) -> None:
        with self._changed:
            if not engine.is_halted:
                self._publish(state, detail)

    def _publish(self, state: EngineState, detail: str) -> None:
        if self._stopped:
            return
        before, is_ready = self.status, state is EngineState.READY
        run = self._engine.run if is_ready else before.run
        starts = before.starts + (is_ready and before.state is not EngineState.READY)
        self.status = EngineStatus(state=state, detail=detail, run=run, starts=starts)
        if self.status != before:
            self._changed.notify_all()
            self._on_change(self.status)


def _runnable(blueprint: Blueprint) -> Blueprint:
    blueprint.check_runnable()
    # Writing the command refuses flags that the engine does not take.
    launch_of(blueprint, port=0)
    return blueprint
