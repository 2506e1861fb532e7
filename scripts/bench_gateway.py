"""Measures the gateway beside a direct connection: the delay that it adds to a chunk, and its memory over many calls.

The engine is a stand-in that stamps each chunk as it sends it, so the figures are the gateway's alone.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import psutil
from aiohttp import web

from draftdeck.jobs import Store
from draftdeck.service import find_session

STREAMS = 32
CHUNKS = 150
# Fifty chunks a second for each stream: about twice what a DGX Spark gives one stream of BF16 Nemotron.
CHUNK_PAUSE_SECONDS = 0.02
CALLS_PER_JOB = 8
MAX_ADDED_MS = 2.0
MAX_GROWTH_MIB = 5.0

STATISTICS = {
    "choices": [],
    "usage": {"prompt_tokens": 300, "completion_tokens": 100},
    "metrics": {"speculative_decoding": {"num_draft_tokens": 90, "num_accepted_draft_tokens": 60}},
}


def run_engine(listener: socket.socket) -> None:
    async def models(_: web.Request) -> web.Response:
        return web.json_response({"data": [{"id": "stand-in"}]})

    async def chat(request: web.Request) -> web.StreamResponse:
        body = await request.json()
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        for _ in range(body["max_tokens"]):
            await asyncio.sleep(body["pause"])
            choice = {"index": 0, "delta": {"content": " word"}, "logprobs": None, "finish_reason": None}
            chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "choices": [choice]}
            await response.write(f"data: {json.dumps(chunk | {'sent': time.monotonic()})}\n\n".encode())
        await response.write(f"data: {json.dumps(STATISTICS)}\n\ndata: [DONE]\n\n".encode())
        return response

    app = web.Application()
    app.add_routes([web.get("/v1/models", models), web.post("/v1/chat/completions", chat)])
    web.run_app(app, sock=listener, print=None, access_log=None)


@contextmanager
def engine_and_gateway() -> Iterator[tuple[str, str, psutil.Process]]:
    """The engine's URL, the gateway's, and the gateway's process."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        direct = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        multiprocessing.Process(target=run_engine, args=(listener,), daemon=True).start()
        command = [sys.executable, "-m", "draftdeck", "serve", "--url", direct, "--port", "0", "--no-dashboard"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as serve:
            try:
                while not ((session := find_session()) and session.status().state == "ready"):
                    if serve.poll() is not None:
                        sys.exit("draftdeck serve did not start.")
                    time.sleep(0.1)
                yield direct, session.url, psutil.Process(serve.pid)
            finally:
                serve.terminate()


async def stream(client: aiohttp.ClientSession, url: str, job: str, chunks: int, pause: float) -> list[float]:
    """The milliseconds that each chunk took from the engine to here."""
    body = {"stream": True, "max_tokens": chunks, "pause": pause, "messages": []}
    async with client.post(f"{url}/chat/completions", json=body, headers={"X-DraftDeck-Job": job}) as response:
        response.raise_for_status()
        return [
            1000 * (time.monotonic() - json.loads(line[6:])["sent"])
            async for line in response.content
            if b'"sent"' in line
        ]


async def chunk_delays(direct: str, gateway: str) -> dict[str, list[float]]:
    delays: dict[str, list[float]] = {direct: [], gateway: []}
    async with aiohttp.ClientSession() as client:
        for url in (direct, gateway, gateway, direct):
            streams = (stream(client, url, f"delay-{n % 4}", CHUNKS, CHUNK_PAUSE_SECONDS) for n in range(STREAMS))
            for chunks in await asyncio.gather(*streams):
                delays[url] += chunks
    return delays


async def memory_by_calls(gateway: str, process: psutil.Process, calls: int) -> list[float]:
    """The gateway's resident MiB after each tenth of the calls."""

    async def make_decks(client: aiohttp.ClientSession, jobs: Iterator[int]) -> None:
        for job in jobs:
            await asyncio.gather(*(stream(client, gateway, f"deck-{job}", 4, 0) for _ in range(CALLS_PER_JOB)))
            async with client.post(f"{gateway}/jobs/deck-{job}/render", json={"slides": 9}) as response:
                response.raise_for_status()

    sizes, jobs_per_step = [], calls // CALLS_PER_JOB // 10
    async with aiohttp.ClientSession() as client:
        for step in range(10):
            jobs = iter(range(step * jobs_per_step, (step + 1) * jobs_per_step))
            await asyncio.gather(*(make_decks(client, jobs) for _ in range(STREAMS // CALLS_PER_JOB)))
            sizes.append(process.memory_info().rss / 2**20)
    return sizes


def verdict(is_met: bool) -> str:
    return "met" if is_met else "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10_000, help="for the memory figure; a multiple of 80")
    calls = parser.parse_args().calls
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DRAFTDECK_HOME=home, DRAFTDECK_DATABASE_URL="")
        with engine_and_gateway() as (direct, gateway, process):
            delays = asyncio.run(chunk_delays(direct, gateway))
            cpu_before = sum(process.cpu_times()[:2])
            sizes = asyncio.run(memory_by_calls(gateway, process, calls))
            cpu_ms = 1000 * (sum(process.cpu_times()[:2]) - cpu_before) / calls
        with Store() as store:
            stored = sum(job["calls"] for job in store.recent(calls) if job["job"].startswith("deck-"))

    print(f"| Chunk delay at {STREAMS} streams | Median, ms | 99th percentile, ms |\n|---|--:|--:|")
    for name, url in (("Direct", direct), ("Through the gateway", gateway)):
        print(f"| {name} | {statistics.median(delays[url]):.2f} | {statistics.quantiles(delays[url], n=100)[98]:.2f} |")
    added = statistics.median(delays[gateway]) - statistics.median(delays[direct])
    print(f"\nAdded: {added:.2f} ms. Target under {MAX_ADDED_MS:g} ms: {verdict(added < MAX_ADDED_MS)}.\n")
    print("| Calls | Resident memory, MiB |\n|--:|--:|")
    for tenths in (1, 2, 4, 6, 8, 10):
        print(f"| {calls * tenths // 10:,} | {sizes[tenths - 1]:.1f} |")
    growth = sizes[-1] - sizes[1]
    print(
        f"\nGrowth after the first fifth: {growth:.1f} MiB. "
        f"Target flat, taken as under {MAX_GROWTH_MIB:g} MiB: {verdict(growth < MAX_GROWTH_MIB)}. "
        f"{stored:,} of {calls:,} calls were stored, at {cpu_ms:.1f} ms of CPU each."
    )


if __name__ == "__main__":
    main()
