"""The gateway's requests to the engine."""

import asyncio
import json
from contextlib import AbstractAsyncContextManager
from typing import Any

import aiohttp

from draftdeck.engine import ServerMetrics, Supervisor, read_metrics
from draftdeck.protocol import JOB_HEADER, job_header

_CONNECT_SECONDS = 10
_METRICS_SECONDS = 2


class Upstream:
    def __init__(self, engine: Supervisor) -> None:
        self._engine = engine
        self._client = aiohttp.ClientSession(
            # A kept connection ties up one of llama.cpp's HTTP threads, and can be closed just as a call takes it.
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Accept-Encoding": "identity"},
        )

    def chat(self, body: dict[str, Any], job: str) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        """Leaving the context before the reply has ended closes the connection, which stops the generation."""
        # A router keeps a session on one replica, whose prefix cache then serves the whole job.
        tag = job_header(job)
        headers = {"Content-Type": "application/json", "X-Session-ID": tag[JOB_HEADER], **tag, **self._authorization()}
        data = json.dumps(self._engine.request_fields | body)
        url = f"{self._engine.url}/chat/completions"
        return self._client.post(url, data=data, headers=headers, allow_redirects=False)

    @property
    def shares_prompts(self) -> bool:
        return self._engine.can_copy_slots

    async def share_first_slot(self) -> None:
        await asyncio.to_thread(self._engine.copy_first_slot)

    async def metrics(self) -> ServerMetrics:
        """Unknowns, if the engine does not tell in time."""
        try:
            async with self._client.get(
                self._engine.metrics_url,
                headers=self._authorization(),
                timeout=aiohttp.ClientTimeout(total=_METRICS_SECONDS),
                allow_redirects=False,
            ) as response:
                return read_metrics(await response.text("utf-8", errors="replace"))
        except (aiohttp.ClientError, OSError):
            return ServerMetrics()

    async def close(self) -> None:
        await self._client.close()

    def _authorization(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._engine.key}"} if self._engine.key else {}
