"""Runs the gateway and its control API on a thread of this process."""

import asyncio
import logging
import os
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from draftdeck.making.saved_templates import SavedTemplates
from draftdeck.messages import Notice
from draftdeck.serving.engine import Supervisor
from draftdeck.serving.gateway import Access, GatewayServer
from draftdeck.serving.gateway.templates import template_routes
from draftdeck.serving.jobs import Recorder
from draftdeck.serving.service.connections import Connections, raise_file_limit
from draftdeck.serving.service.control_api import ControlApi
from draftdeck.serving.service.folder import Address, key_file, new_key, stored_key
from draftdeck.serving.service.listener import Listener
from draftdeck.serving.settings import Settings

_SHUTDOWN_SECONDS = 1.0

# A malformed request is its sender's fault and gets a 400. Logged, it would be a traceback that may quote a key.
logging.getLogger("aiohttp.server").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
)


@contextmanager
def running_gateway(
    engine: Supervisor, say: Callable[[str], None], public: Listener | None = None, settings: Settings | None = None
) -> Iterator[Address]:
    """Without a `public` listener, the gateway is this process's own: on a free port, with a key kept nowhere."""
    settings, files = settings or Settings(), raise_file_limit()
    # Each waiting call has a connection. A quarter of the files is left for the engine's calls, the store and the logs.
    settings = settings.model_copy(update={"queue_calls": min(settings.queue_calls, files // 2)})

    def warn(trouble: str) -> None:
        say(Notice("Warning: {message}", message=trouble))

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
            "remote_dify_url": f"{listener.network_url}/v1" if listener.address.is_unspecified else "",
            "key_required": access.required,
            "key_file": str(key_file("gateway")) if public else None,
        }
        recorder = stack.enter_context(closing(Recorder(settings, warn, verify=public is not None)))
        stopping = asyncio.Event()

        async def serve() -> None:
            gateway = GatewayServer(engine, recorder, access, settings.job_idle_seconds, settings, warn)
            gateway.app.add_routes(template_routes(SavedTemplates(settings.home)))
            control = ControlApi(engine, gateway, address.control_key, fixed_status)
            async with (
                _listening(control.app, control_listener, files // 16),
                _listening(gateway.app, listener, files * 11 // 16),
            ):
                await stopping.wait()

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


@asynccontextmanager
async def _listening(app: web.Application, listener: Listener, max_connections: int) -> AsyncIterator[None]:
    connections = Connections(app, max_connections)
    # Without `handler_cancellation`, a client that leaves a non-streamed call would not stop its generation.
    runner = web.AppRunner(app, handler_cancellation=True, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
    await runner.setup()
    assert runner.server
    accepting = asyncio.create_task(connections.accept(listener.socket, runner.server))
    try:
        yield
    finally:
        accepting.cancel()
        await asyncio.wait([accepting])
        listener.socket.close()
        await runner.cleanup()
