"""`draftdeck serve`: the engine, the gateway and the dashboard, until it is stopped."""

import shlex
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import NoReturn

from draftdeck.errors import DraftDeckError
from draftdeck.messages import Notice
from draftdeck.serving.engine import EngineChoice, EngineError, EngineRun, EngineState, EngineStatus, Supervisor
from draftdeck.serving.jobs import KeptCalls, Store, StoreUnavailableError
from draftdeck.serving.service.dashboard import Dashboard
from draftdeck.serving.service.folder import EngineLock, key_file, stored_key
from draftdeck.serving.service.listener import Listener
from draftdeck.serving.service.owner import take_turn
from draftdeck.serving.service.servers import running_gateway
from draftdeck.serving.settings import Settings

_TEND_SECONDS = 0.1


def serve_forever(
    choice: EngineChoice,
    host: str,
    port: int,
    dashboard_port: int | None,
    say: Callable[[str], None],
    settings: Settings | None = None,
) -> NoReturn:
    """Ends only by an exception: Ctrl-C, or a first start that fails. `dashboard_port` None runs no dashboard."""
    lock, settings = EngineLock(), settings or Settings()
    with ExitStack() as stack:
        if other := take_turn(lock, say):
            raise DraftDeckError(
                f"`draftdeck serve` is already running for this data folder, at {other.url} (process {other.pid})."
            )
        stack.callback(lock.release)
        listener = stack.enter_context(Listener(host, port))
        # A store that is locked or full may recover, and the gateway warns of it. A newer or damaged one will not.
        with suppress(StoreUnavailableError):
            Store().close()
        engine = Supervisor(choice, say=say)
        stack.callback(engine.stop)
        engine.start()
        lock.publish(stack.enter_context(running_gateway(engine, say, listener, settings)))
        _tell_how_to_connect(listener, say)
        if days := settings.keep_calls_days:
            folder, mib = KeptCalls(settings).folder, settings.keep_calls_mib
            say(f"Keeping requests and replies in {folder}, for {days:g} days and up to {mib:g} MiB.")

        dashboard = None if dashboard_port is None else _dashboard(host, dashboard_port, say)
        if dashboard:
            stack.enter_context(closing(dashboard)).start()
        told = None
        while True:
            status = engine.status
            if status.state is EngineState.FAILED and not status.starts:
                raise EngineError(status.detail)
            if (status.state, status.starts) != told:
                told = (status.state, status.starts)
                _tell_of(status, say)
            if dashboard:
                dashboard.tend()
            time.sleep(_TEND_SECONDS)


def _tell_of(status: EngineStatus, say: Callable[[str], None]) -> None:
    if status.state is EngineState.READY and status.run:
        say(f"Ready: {_describe(status.run)}.")
    elif status.state is EngineState.UNREACHABLE or status.state in (EngineState.RESTARTING, EngineState.FAILED):
        say(Notice("Warning: {message}", message=status.detail))


def _tell_how_to_connect(listener: Listener, say: Callable[[str], None]) -> None:
    say(f"Gateway:   {listener.local_url}/v1")
    if listener.address.is_loopback:
        say(f"Dify:      {listener.container_url}/v1; on Linux its containers reach that only with --host 0.0.0.0")
        say("Key:       none is needed on loopback")
        return
    elsewhere = f" on this machine, {listener.network_url}/v1 on another" if listener.address.is_unspecified else ""
    say(f"Dify:      {listener.container_url}/v1{elsewhere}")
    say(f"Key:       cat {shlex.quote(str(key_file('gateway')))}")


def _dashboard(host: str, port: int, say: Callable[[str], None]) -> Dashboard | None:
    try:
        with Listener(host, port) as listener:
            login = ""
            if not listener.address.is_loopback:
                stored_key("dashboard")
                login = f" (any user name; password: cat {shlex.quote(str(key_file('dashboard')))})"
    except DraftDeckError as error:
        say(f"Warning: no dashboard. {error}")
        return None
    say(f"Dashboard: {listener.network_url}{login}")
    return Dashboard(str(listener.address), listener.port, say)


def _describe(run: EngineRun) -> str:
    drafting = {None: "", "none": ", no drafting"}.get(run.method, f", drafting with {run.method}")
    depth = f" at depth {run.depth}" if run.depth and run.method != "none" else ""
    engine = "" if run.engine == "other" else f" on {run.engine} {run.version or ''}".rstrip()
    return f"{run.model}{engine}{drafting}{depth}"
