"""Measures the gateway beside a direct connection: a chunk's delay, a deck's time beside a greedy job, and memory.

The engine is a stand-in. It stamps each chunk as it sends it, so the delay is the gateway's alone. It paces whole
replies like a batching engine, so the decks' times are simulated, and only their ratios mean anything.
"""

import argparse
import asyncio
import json
import math
import multiprocessing
import os
import random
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

from draftdeck.serving.jobs import Store
from draftdeck.serving.service import find_session

STREAMS = 32
CHUNKS = 150
# Fifty chunks a second for each stream: about twice what a DGX Spark gives one stream of BF16 Nemotron.
CHUNK_PAUSE_SECONDS = 0.02
CALLS_PER_JOB = 8
MAX_ADDED_MS = 2.0
MAX_GROWTH_MIB = 5.0

SLOTS = (4, 32)
GREEDY_WAITING = 199
MAX_SLOWDOWN = 2.0
ONE_STREAM_TOKENS_PER_SECOND = 600
# Published for Nemotron with DSpark on a DGX Spark: 124 tok/s for one stream, and 355 for eight together.
BATCH_GAIN = math.log(355 / 124, 8)
SLIDE_TOKENS = (100, 200)
# Each stage's calls, and the least and most tokens of each.
DECKS = {
    "8 slides at once": [(8, SLIDE_TOKENS)],
    "Storyline, 8 slides, 8 reviews": [(1, (300, 400)), (8, SLIDE_TOKENS), (8, (20, 40))],
}

STATISTICS = {
    "choices": [],
    "usage": {"prompt_tokens": 300, "completion_tokens": 100},
    "metrics": {"speculative_decoding": {"num_draft_tokens": 90, "num_accepted_draft_tokens": 60}},
}


class Batch:
    """Runs `slots` calls at once, first come first served. Each stream slows the others down."""

    def __init__(self, slots: int) -> None:
        self._slots = asyncio.Semaphore(slots)
        self._streams = 0

    async def write(self, tokens: float) -> None:
        async with self._slots:
            self._streams += 1
            try:
                while tokens > 0:
                    speed = ONE_STREAM_TOKENS_PER_SECOND * self._streams ** (BATCH_GAIN - 1)
                    before = time.monotonic()
                    await asyncio.sleep(min(0.02, tokens / speed))
                    tokens -= (time.monotonic() - before) * speed
            finally:
                self._streams -= 1


def run_engine(listener: socket.socket, slots: int) -> None:
    batch = Batch(slots)

    async def models(_: web.Request) -> web.Response:
        return web.json_response({"data": [{"id": "stand-in"}]})

    async def chat(request: web.Request) -> web.StreamResponse:
        body = await request.json()
        if not body.get("stream"):
            await batch.write(body["max_tokens"])
            return web.json_response({"choices": [{"message": {"content": "word"}, "finish_reason": "stop"}]})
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
    web.run_app(app, sock=listener, print=None, access_log=None, handler_cancellation=True)


@contextmanager
def engine_and_gateway(slots: int = STREAMS) -> Iterator[tuple[str, str, psutil.Process]]:
    """The engine's URL, the gateway's, and the gateway's process."""
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
        direct = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        multiprocessing.Process(target=run_engine, args=(listener, slots), daemon=True).start()
        command = [sys.executable, "-m", "draftdeck", "serve", "--url", direct, "--port", "0", "--no-dashboard"]
        with subprocess.Popen([*command, "--slots", str(slots)], stderr=subprocess.DEVNULL) as serve:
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


async def ask(client: aiohttp.ClientSession, url: str, job: str, tokens: int) -> None:
    body = {"max_tokens": tokens, "messages": []}
    async with client.post(f"{url}/chat/completions", json=body, headers={"X-DraftDeck-Job": job}) as response:
        response.raise_for_status()
        await response.read()


async def deck_seconds(url: str, deck: str, seed: int, greedy_calls: int) -> float:
    """The time of one deck that arrives while a job keeps this many calls open."""
    lengths, others = random.Random(seed), random.Random(-seed - 1)

    async def keep_asking() -> None:
        while True:
            await ask(client, url, "greedy", others.randint(*SLIDE_TOKENS))

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as client:
        greedy = [asyncio.create_task(keep_asking()) for _ in range(greedy_calls)]
        # Long enough for the gateway to forget the deck before, and for the greedy job to take all that it can.
        await asyncio.sleep(others.uniform(3, 4) if greedy else 0.3)
        started = time.monotonic()
        for calls, tokens in DECKS[deck]:
            await asyncio.gather(*(ask(client, url, f"fair-{seed}", lengths.randint(*tokens)) for _ in range(calls)))
        seconds = time.monotonic() - started
        for task in greedy:
            if not task.cancel():
                task.result()
        await asyncio.gather(*greedy, return_exceptions=True)
    return seconds


def print_fairness(rounds: int) -> None:
    print(f"| Deck beside {GREEDY_WAITING} waiting calls | Slots | Direct | Through the gateway | Its worst round |")
    print("|---|--:|--:|--:|--:|")
    slowdowns = []
    for slots in SLOTS:
        with engine_and_gateway(slots) as (direct, gateway, _):
            for deck in DECKS:
                loads = (
                    (gateway, 0, rounds),
                    (gateway, GREEDY_WAITING + slots, rounds),
                    (direct, GREEDY_WAITING + slots, 1),
                )
                alone, beside, unqueued = (
                    [asyncio.run(deck_seconds(url, deck, seed, calls)) for seed in range(times)]
                    for url, calls, times in loads
                )
                slowdowns.append(sum(beside) / sum(alone))
                worst = max(loaded / free for loaded, free in zip(beside, alone, strict=True))
                print(
                    f"| {deck} | {slots} | {unqueued[0] / alone[0]:.1f}× | {slowdowns[-1]:.2f}× | {worst:.2f}× |",
                    flush=True,
                )
    print(f"\nTarget under {MAX_SLOWDOWN:g}× the time alone: {verdict(max(slowdowns) < MAX_SLOWDOWN)}.\n")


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
    parser.add_argument("--rounds", type=int, default=5, help="for each deck beside the greedy job")
    arguments = parser.parse_args()
    calls = arguments.calls
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DRAFTDECK_HOME=home, DRAFTDECK_DATABASE_URL="")
        print_fairness(arguments.rounds)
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
