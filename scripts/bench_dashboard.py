"""Measures the dashboard's queries at 10,000 and 100,000 stored calls, its plots, and its effect on gateway streams.

The jobs are made up and the engine is a stand-in, so the figures are the dashboard's alone.
"""

import asyncio
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import aiohttp
from sqlalchemy import insert

from draftdeck.measuring.insights import JobFilter, Scope, find_jobs, job_detail, overview, standings
from draftdeck.serving.jobs import Call, Job, Render, Status, Store, StoredRun

sys.path.insert(0, str(Path(__file__).parents[1]))

from scripts.bench_gateway import CHUNK_PAUSE_SECONDS, CHUNKS, STREAMS, engine_and_gateway, stream, verdict
from scripts.screenshot_dashboard import dashboard

SIZES = (10_000, 100_000)
# Calls without a job key are each a job of their own, which is the hardest case for the queries.
SHAPES = {"8 calls a job": 8, "1 call a job": 1}
MAX_GROWTH, MAX_MS = 3, 200
MAX_POINTS = 1_100
MAX_ADDED_MS = 2.0
RUNS = 200
VIEWERS = 3
REFRESH_SECONDS = 3

VIEWS: dict[str, Callable[[Store], object]] = {
    "Overview": lambda store: overview(store, Scope(benchmarks=False)),
    "Jobs": lambda store: find_jobs(store, JobFilter()),
    "Jobs, last page": lambda store: find_jobs(store, JobFilter(), sys.maxsize),
    "Jobs, filtered": lambda store: find_jobs(store, JobFilter(status=Status.DONE, method="dspark")),
    "Jobs, failed": lambda store: find_jobs(store, JobFilter(status=Status.FAILED)),
    "Jobs, searched": lambda store: find_jobs(store, JobFilter(search="deck-77")),
    "One job": lambda store: job_detail(store, "deck-77"),
    "Compare": lambda store: standings(store),
}


def fill(home: Path, calls: int, calls_per_job: int) -> Store:
    """Opens a store in that folder, with a job every minute up to now."""
    os.environ.update(DRAFTDECK_HOME=str(home), DRAFTDECK_DATABASE_URL="")
    count, chance, store = calls // calls_per_job, random.Random(0), Store()
    first = time.time() - 60 * count
    gateway = {"draftdeck_version": "0", "gateway_host": "", "gateway_pid": 0, "engine": "vllm", "model": "stand-in"}
    gateway |= {"parallel": 8, "options": '{"slots": 16}'}
    runs = [
        gateway | {"id": str(n), "started_at": first + 60 * count * n / RUNS, "method": "dspark", "depth": 1 + n % 7}
        for n in range(RUNS)
    ]
    counts = {"completion_tokens": 900, "decoded_tokens": 890, "prompt_seconds": 3, "queue_seconds": 1}
    drafts = {
        "draft_steps": 400,
        "drafted_tokens": 1200,
        "accepted_tokens": 500,
        "accepted_by_position": [280, 150, 70],
    }
    jobs: list[dict[str, Any]] = []
    rows: list[dict[str, Any]] = []
    renders: list[dict[str, Any]] = []
    for n in range(count):
        at, seconds = first + 60 * n, chance.uniform(20, 40)
        both = counts | drafts | {"status": Status.DONE, "started_at": at, "decode_seconds": seconds - 4}
        run = str(n * RUNS // count)
        both |= {"engine_run_id": run, "language": chance.choice(("ja-JP", "en-US"))}
        totals = {"last_event_at": at + seconds, "seen_at": at, "engine_seconds": seconds, "calls": calls_per_job}
        name, deck = f"deck-{n}", {"kind": "deck", "writer": "planned", "slides": 8}
        jobs.append(both | totals | deck | {"id": name, "search_text": name, "decks": 1, "deck_seconds": seconds})
        ended = {"job_id": name, "ended_at": at + seconds, "status": Status.DONE, "engine_run_id": run}
        rows += [both | ended | {"id": f"{n}-{k}", "purpose": "slide"} for k in range(calls_per_job)]
        # Decks of one size are the hardest case for pairing them.
        renders.append(deck | ended | {"work_seconds": seconds, "calls": calls_per_job, "completion_tokens": 900})
    with store.engine.begin() as connection:
        for table, values in ((StoredRun, runs), (Job, jobs), (Call, rows), (Render, renders)):
            connection.execute(insert(table), values)
    return store


def milliseconds(view: Callable[[Store], object], store: Store) -> float:
    """The median of five runs, after one to warm up."""
    times = []
    for _ in range(6):
        started = time.perf_counter()
        view(store)
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times[1:])


async def watch(client: aiohttp.ClientSession, url: str, drawn: list[str], offset_seconds: float) -> None:
    """Asks for the overview as an open page does."""
    async with client.get(f"{url}/en/config") as response:
        config = await response.json()
    panel = next(each["id"] for each in config["components"] if each["props"].get("elem_id") == "overview")
    index = next(each["id"] for each in config["dependencies"] if each["outputs"] == [panel])
    await asyncio.sleep(offset_seconds)
    while True:
        request = {"fn_index": index, "data": [0, True]}
        async with client.post(f"{url}/en/gradio_api/run/predict", json=request, raise_for_status=True) as response:
            drawn.append((await response.json())["data"][0])
        await asyncio.sleep(REFRESH_SECONDS)


async def chunk_delays(gateway: str, url: str, drawn: list[str]) -> dict[int, list[float]]:
    """Milliseconds from the engine to the client, by the number of open overviews."""
    delays: dict[int, list[float]] = {0: [], VIEWERS: []}
    async with aiohttp.ClientSession() as client:
        # The first drawing pays for imports and templates, and is not timed.
        first = asyncio.create_task(watch(client, url, drawn, 0))
        while not (drawn or first.done()):
            await asyncio.sleep(0.1)
        if not first.cancel():
            first.result()
        for viewers in (0, VIEWERS, VIEWERS, 0):
            pages = [
                asyncio.create_task(watch(client, url, drawn, n * REFRESH_SECONDS / VIEWERS)) for n in range(viewers)
            ]
            streams = (
                stream(client, gateway, f"live-{n % 4}", 2 * CHUNKS, CHUNK_PAUSE_SECONDS) for n in range(STREAMS)
            )
            for chunks in await asyncio.gather(*streams):
                delays[viewers] += chunks
            for page in pages:
                if not page.cancel():
                    page.result()
    return delays


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(f"| View | Store | {SIZES[0]:,} calls, ms | {SIZES[1]:,} calls, ms | Growth | Target |")
        print("|---|---|--:|--:|--:|---|")
        for shape, calls_per_job in SHAPES.items():
            homes = [Path(folder, f"{calls}-{calls_per_job}") for calls in SIZES]
            with fill(homes[0], SIZES[0], calls_per_job) as small, fill(homes[1], SIZES[1], calls_per_job) as large:
                for name, view in VIEWS.items():
                    few, many = milliseconds(view, small), milliseconds(view, large)
                    is_met = many < MAX_GROWTH * few or many < MAX_MS
                    print(f"| {name} | {shape} | {few:.1f} | {many:.1f} | {many / few:.1f}× | {verdict(is_met)} |")
        print(f"\nThe target is under {MAX_GROWTH}× or under {MAX_MS} ms.\n")
        drawn: list[str] = []
        with engine_and_gateway() as (_, gateway, _), dashboard(homes[1]) as url:
            delays = asyncio.run(chunk_delays(gateway, url, drawn))

    print(f"| Chunk delay at {STREAMS} streams | Median, ms | 99th percentile, ms | Longest, ms |\n|---|--:|--:|--:|")
    for viewers, each in delays.items():
        figures = (statistics.median(each), statistics.quantiles(each, n=100)[98], max(each))
        print(f"| {viewers} overviews open | {' | '.join(f'{figure:.2f}' for figure in figures)} |")
    added = statistics.median(delays[VIEWERS]) - statistics.median(delays[0])
    points = max(html.count("<circle") for html in drawn)
    print(
        f"\n{len(drawn) - 1} refreshes added {added:.2f} ms to the median. "
        f"Target undisturbed, taken as under {MAX_ADDED_MS:g} ms: {verdict(added < MAX_ADDED_MS)}.\n"
        f"The overview's plots hold {points:,} points. Target near 1,000: {verdict(0 < points <= MAX_POINTS)}."
    )


if __name__ == "__main__":
    main()
