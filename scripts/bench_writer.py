"""The planned writer's tokens and time on a recorded run.

It deals a larger model's recorded replies out at a simulated pace, and so says nothing of real hardware:

    python -m scripts.bench_writer --relay RELAY.py
"""

import argparse
import runpy
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any

from draftdeck.pipeline import Model, Reply, Request, make_deck

RECORDING = runpy.run_module("tests.support.recorded")
BRIEF, RECORDED = RECORDING["BRIEF"], RECORDING["recorded_model"]()
MOST_TOKENS = 1600
MOST_SECONDS = {"dspark": 40, "nvfp4": 16}
ROUNDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--relay", type=Path, required=True, help="the script with the paces and the count of tokens")
    relay = runpy.run_path(str(parser.parse_args().relay))
    _tokens(relay)
    for pace in MOST_SECONDS:
        _seconds(relay, pace)


def _prompt(request: Request) -> str:
    return "".join(f"# {message.role}\n{message.content}\n\n" for message in request.messages)


def _tokens(relay: dict[str, Any]) -> None:
    calls = list[tuple[Request, Reply]]()

    def ask(request: Request) -> Reply:
        reply: Reply = RECORDED.ask(request)
        calls.append((request, reply))
        return reply

    make_deck(BRIEF, Model(ask, RECORDED.context_tokens))
    read, written = Counter[str](), Counter[str]()
    for request, reply in calls:
        read[request.purpose] += round(relay["tokens"](_prompt(request)))
        written[request.purpose] += round(relay["tokens"](reply.text))
    for purpose in written:
        print(f"{purpose}: {read[purpose]:,} tokens read, {written[purpose]:,} written")
    verdict = "met" if written.total() <= MOST_TOKENS else "MISSED"
    print(f"in all: {read.total():,} tokens read, {written.total():,} written: {verdict}")


def _seconds(relay: dict[str, Any], pace: str) -> None:
    """From the files to the finished deck."""
    spark, seconds = relay["Spark"](pace), []

    def ask(request: Request) -> Reply:
        return Reply("".join(spark.deal(_prompt(request), [RECORDED.ask(request).text])))

    for _ in range(ROUNDS):
        started = time.perf_counter()
        make_deck(BRIEF, Model(ask, RECORDED.context_tokens, parallel=16))
        seconds.append(time.perf_counter() - started)
    median = statistics.median(seconds)
    verdict = "met" if median <= MOST_SECONDS[pace] else "MISSED"
    print(f"{pace}, simulated: {median:.1f} s ({min(seconds):.1f} to {max(seconds):.1f}): {verdict}")


if __name__ == "__main__":
    main()
