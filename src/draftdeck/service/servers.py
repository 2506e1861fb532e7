"""Runs the gateway and its control API on a thread of this process."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from draftdeck.engine import Supervisor
from draftdeck.gateway import Access, Gateway
from draftdeck.jobs import Recorder
from draftdeck.service.control import Control
from draftdeck.service.folder import Address, key_file, new_key, stored_key
from draftdeck.service.listener import BACKLOG, Listener
from draftdeck.settings import Settings

_SHUTDOWN_SECONDS = 1.0

# A malformed request is its sender's fault and gets a 400. Logged, it would be a traceback that may quote a key.
logging.getLogger("aiohttp.server").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
)


@contextmanager
def running_gateway(
    engine: Supervisor, say: Callable[[str], None], public: Listener | None = None
) -> Iterator[Address]:
    """Without a `public` listener, the gateway is this process's own: on a free port, with a key kept nowhere."""
    settings = Settings()
    with ExitStack() as stack:
        listener = public or stack.enter_context(Listener())
        control_listener = stack.enter_context(Listener())
        access = Access(stored_key("gateway"), required=not public.address.is_loopback) if public else Access(new_key())
        address = Address(
            url=f"{listener.local_url}/v1",
            key=access.key,
            control_url=control_listener.local_url,
            control_key=new_key(),
            pid=os.getpid(),
        )
        fixed_status = {
            "dify_url": f"{listener.container_url}/v1",
            "key_required": access.required,
            "key_file": str(key_file("gateway")) if public else None,
        }
        recorder = stack.enter_context(closing(Recorder(settings, lambda trouble: say(f"Warning: {trouble}"))))
        stopping = asyncio.Event()

        async def serve() -> None:
            gateway = Gateway(engine, recorder, access, settings.job_idle_seconds)
            control = Control(engine, gateway, address.control_key, fixed_status)
            runners = [await _listen(gateway.app, listener), await _listen(control.app, control_listener)]
            await stopping.wait()
            for runner in runners:
                await runner.cleanup()

        # The sockets listen already, so a client may connect before the loop runs.
        loop = asyncio.new_event_loop()
        thread = threading.Thread(
            target=lambda: asyncio.run(serve(), loop_factory=lambda: loop), name="gateway", daemon=True
        )
        thread.start()
        try:
            yield address
        finally:
            loop.call_soon_threadsafe(stopping.set)
            thread.join()


async def _listen(app: web.Application, listener: Listener) -> web.AppRunner:
    # Without `handler_cancellation`, a client that leaves a non-streamed call would not stop its generation.
    runner = web.AppRunner(app, handler_cancellation=True, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    await web.SockSite(runner, listener.socket, backlog=BACKLOG).start()
    return runner
