"""Accepts the gateway's connections, and never so many that the process runs out of files."""

import asyncio
import socket
import sys
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler

_WANTED_FILES = 8192
_PAUSE_SECONDS = 0.05


def raise_file_limit() -> int:
    """Returns how many files the gateway may count on. systemd's and most shells' soft limit is 1,024."""
    if sys.platform == "win32":
        return _WANTED_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = _WANTED_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_FILES)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return files


class Connections:
    """At the limit, the oldest connection with no request in hand makes room for the next."""

    def __init__(self, app: web.Application, limit: int) -> None:
        self._limit = limit
        self._at_once = max(1, limit // 16)
        self._busy: set[object] = set()

        @web.middleware
        async def mark_busy(request: web.Request, handler: Handler) -> web.StreamResponse:
            # A client that never finishes its request is as idle as one that never begins it.
            with suppress(web.RequestPayloadError):
                await request.read()
            self._busy.add(request.protocol)
            try:
                return await handler(request)
            finally:
                self._busy.discard(request.protocol)

        app.middlewares.append(mark_busy)

    async def accept(self, listener: socket.socket, server: web.Server) -> None:
        """Runs until it is cancelled."""
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            accepted = []
            try:
                accepted.append((await loop.sock_accept(listener))[0])
                # One at a time, a burst would keep a busy gateway's next client waiting for seconds.
                with suppress(BlockingIOError):
                    while len(accepted) < self._at_once:
                        accepted.append(listener.accept()[0])
            except OSError:
                await asyncio.sleep(_PAUSE_SECONDS)
            opening = (loop.connect_accepted_socket(server, connection) for connection in accepted)
            await asyncio.gather(*opening, return_exceptions=True)
            while not self._make_room(server):
                await asyncio.sleep(_PAUSE_SECONDS)

    def _make_room(self, server: web.Server) -> bool:
        handlers = [handler for handler in server.connections if handler.transport]
        if (excess := len(handlers) - self._limit) <= 0:
            return True
        # The newest have hardly had the time to send their requests.
        older = handlers[: -2 * self._at_once]
        idle = [handler.transport for handler in older if handler.transport and handler not in self._busy]
        for transport in idle[:excess]:
            transport.abort()
        return len(idle) >= excess
