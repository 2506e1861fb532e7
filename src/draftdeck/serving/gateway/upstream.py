"""The gateway's requests to the engine."""

import asyncio
import json
from contextlib import AbstractAsyncContextManager
from typing import Any

import aiohttp

from draftdeck.network.protocol import JOB_HEADER, job_header
from draftdeck.serving.engine import EngineStatus, ServerMetrics, Supervisor, read_metrics

ANY_MODEL = "draftdeck"

_CONNECT_SECONDS = 10
_PAGE_SECONDS = 2
# vLLM counts a prompt only once it is read, but takes cache for it bit by bit.
_WORK_COUNTERS = ("vllm:generation_tokens_total", "llamacpp:n_decode_total")
_OTHER_SIGNS_OF_WORK = ("vllm:prompt_tokens_total", "vllm:kv_cache_usage_perc")
_ONE_TOKEN = {"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1}


class Upstream:
    def __init__(self, engine: Supervisor) -> None:
        self.silent_seconds = 0.0
        """For how long the engine has had calls and shown no work. Whoever sees some sets it to 0."""
        self._engine = engine
        self._client = aiohttp.ClientSession(
            # A kept connection ties up one of llama.cpp's HTTP threads, and can be closed just as a call takes it.
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Accept-Encoding": "identity"},
        )

    @property
    def status(self) -> EngineStatus:
        return self._engine.status

    def chat(self, body: dict[str, Any], job: str) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        """Leaving the context before the reply has ended closes the connection, which stops the generation."""
        # A router keeps a session on one replica, whose prefix cache then serves the whole job.
        tag = job_header(job)
        headers = {"Content-Type": "application/json", "X-Session-ID": tag[JOB_HEADER], **tag, **self._authorization()}
        if (run := self.status.run) and body.get("model") in (None, "", ANY_MODEL, run.model, run.profile):
            body = body | {"model": run.served_model}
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
        return read_metrics((await self._page(self._engine.metrics_url))[1])

    async def work_counters(self) -> str | None:
        """Text that changes whenever the engine works; None if it shows none."""
        _, page = await self._page(self._engine.metrics_url)
        lines = [line for line in page.splitlines() if line.startswith(_WORK_COUNTERS + _OTHER_SIGNS_OF_WORK)]
        return "\n".join(lines) if any(line.startswith(_WORK_COUNTERS) for line in lines) else None

    async def generates(self) -> bool:
        """Asks for one token, and waits for as long as that takes."""
        try:
            async with self.chat(_ONE_TOKEN, "draftdeck-stall-check") as reply:
                await reply.read()
                return reply.status == 200
        except (aiohttp.ClientError, OSError):
            return False

    async def is_alive(self) -> bool:
        """A server with no health check counts as alive when it says so."""
        status, _ = await self._page(f"{self._engine.url.removesuffix('/v1')}/health", _CONNECT_SECONDS)
        return 0 < status < 500

    async def close(self) -> None:
        await self._client.close()

    async def _page(self, url: str, seconds: float = _PAGE_SECONDS) -> tuple[int, str]:
        """The status is 0 if the engine does not answer in time."""
        timeout = aiohttp.ClientTimeout(total=seconds)
        try:
            async with self._client.get(
                url, headers=self._authorization(), timeout=timeout, allow_redirects=False
            ) as response:
                return response.status, await response.text("utf-8", errors="replace")
        except (aiohttp.ClientError, OSError):
            return 0, ""

    def _authorization(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._engine.key}"} if self._engine.key else {}
