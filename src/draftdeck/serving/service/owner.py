"""Who owns a command's engine: a running `serve`, or else the command itself."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from queue import SimpleQueue
from urllib.parse import urlsplit

from draftdeck.serving.engine import EngineChoice, EngineError, EngineState, EngineStatus, Supervisor
from draftdeck.serving.service.folder import Address, EngineLock
from draftdeck.serving.service.session import Session, controlled_session

_POLL_SECONDS = 0.1


def find_session() -> Session | None:
    """The running `serve` of this data folder, whatever state its engine is in."""
    address = EngineLock().published()
    return controlled_session(address) if address else None


@contextmanager
def open_session(choice: EngineChoice, say: Callable[[str], None]) -> Iterator[Session]:
    """Yields once the engine is ready. What this process started ends when the block does."""
    lock = EngineLock()
    with ExitStack() as stack:
        if choice.url:
            # Attaching loads no model, so it needs no lock and disturbs no other engine.
            served = lock.published()
            if served and _is_gateway_of(served, choice.url):
                choice = choice.model_copy(update={"url": None})
            elif served and controlled_session(served).conflicts(choice):
                served = None
        elif not (served := take_turn(lock, say)):
            stack.callback(lock.release)
        yield _join(controlled_session(served), choice, say) if served else _start(choice, say, stack)


def take_turn(lock: EngineLock, say: Callable[[str], None]) -> Address | None:
    """Waits until the lock is ours, and returns None; or until a `serve` holds it, and returns its address."""
    waits = 0
    while not (address := lock.published()):
        if lock.acquire(_POLL_SECONDS):
            return None
        if (waits := waits + 1) == 10:
            say("Waiting for another draftdeck command to finish with the engine. `draftdeck serve` would share it.")
    return address


def _start(choice: EngineChoice, say: Callable[[str], None], stack: ExitStack) -> Session:
    changes: SimpleQueue[EngineStatus] = SimpleQueue()
    engine = Supervisor(choice, say, changes.put)
    stack.callback(engine.stop)
    engine.start()
    # The first change is the start itself. Until the second, an import here would only hold up the launch.
    changes.get()
    if (status := changes.get()).state is EngineState.LOADING and choice.url:
        say(f"{status.detail} Waiting for it.")
    if choice.url and _is_a_gateway(engine):
        # It records the job itself, with the counters that only it can read.
        return Session(engine.url, engine.key or "none")

    # The gateway and `openai` are imported while the engine loads, as is the job store opened.
    from draftdeck.serving.service.servers import running_gateway

    address = stack.enter_context(running_gateway(engine, say))
    import_module("draftdeck.serving.service.client")
    engine.wait_ready()
    return controlled_session(address, owner=True)


def _is_a_gateway(engine: Supervisor) -> bool:
    engine.wait_ready()
    if not engine.url.startswith("http://"):
        # The commands speak plain HTTP to their gateway, so this one is reached through their own.
        return False
    try:
        Session(engine.url, engine.key or "none").status()
    except (EngineError, LookupError, TypeError, ValueError):
        return False
    return True


def _is_gateway_of(served: Address, url: str) -> bool:
    def place(of: str) -> str:
        return urlsplit(of.strip()).netloc.replace("localhost", "127.0.0.1").replace("0.0.0.0", "127.0.0.1")

    try:
        return place(url) == place(served.url)
    except ValueError:
        return False


def _join(session: Session, choice: EngineChoice, say: Callable[[str], None]) -> Session:
    told = None
    while True:
        if conflicts := session.conflicts(choice):
            raise EngineError(
                f"`draftdeck serve` is running with other settings: {'; '.join(conflicts)}. "
                "Leave those flags out, or stop it first."
            )
        status = session.status()
        if status.state is EngineState.READY and not status.restart_pending:
            return session
        if status.state in (EngineState.FAILED, EngineState.UNREACHABLE) and not status.restart_pending:
            raise EngineError(f"The engine of `draftdeck serve` is not ready: {status.state}. {status.detail}".strip())
        state = EngineState.RESTARTING if status.restart_pending else status.state
        if state is not told:
            say(f"Waiting for the engine of `draftdeck serve`: {state}.")
            told = state
        time.sleep(_POLL_SECONDS)
