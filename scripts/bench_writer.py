"""The planned writer against one unchecked call that writes the same slides.

It needs a server that deals recorded replies out at a simulated pace, and so says nothing of real hardware:

    python -m scripts.bench_writer --relay RELAY.py --replies FOLDER --brief FOLDER
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from draftdeck.deck import Deck, to_markdown
from draftdeck.making.sources import transcript
from draftdeck.pipeline import Brief, Message, Model, Outcome, Request, Upload, make_deck, read_sources, render_text
from draftdeck.serving.service.model import connect_model

ROUNDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("--relay", "--replies", "--brief"):
        parser.add_argument(name, type=Path, required=True)
    arguments = parser.parse_args()
    _decks(arguments.relay, arguments.replies, arguments.brief)


def _decks(relay: Path, replies: Path, folder: Path) -> None:
    asked = json.loads((folder / "brief.json").read_text(encoding="utf-8"))
    sources = [Upload(name, (folder / name).read_bytes()) for name in asked["sources"]]
    brief = Brief(sources, asked["topic"], asked["slides"], asked["lang"], asked["audience"])
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(replies, Path(scratch) / "replies"))
        with subprocess.Popen(
            [sys.executable, relay, copy, "--pace", "dspark"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                _compare(brief, connect_model(server.stdout.readline().strip(), None, "bench", 16), copy)
            finally:
                server.kill()


def _compare(brief: Brief, model: Model, replies: Path) -> None:
    planned, one_call = [], []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        outcome = make_deck(brief, model)
        planned.append(time.perf_counter() - started)
        threading.Thread(target=_supply, args=(replies, _as_one_reply(outcome)), daemon=True).start()
        started = time.perf_counter()
        source = "\n".join(map(transcript, read_sources(brief)))
        messages = (Message("user", f"{source}\n\nWrite {brief.slides} slides on {brief.topic} for {brief.audience}."),)
        render_text(model.ask(Request(messages, None, 20_000)).text)
        one_call.append(time.perf_counter() - started)
    for name, seconds in (("planned, with its review", planned), ("one unchecked call", one_call)):
        print(f"{name}: {statistics.median(seconds):.1f} s ({min(seconds):.1f} to {max(seconds):.1f})")
    print("met" if statistics.median(planned) <= statistics.median(one_call) else "MISSED")


def _as_one_reply(outcome: Outcome) -> str:
    """Without the evidence and source lines, which our code writes and no model would be asked for."""
    slides = [slide.model_copy(update={"evidence": "", "source": ""}) for slide in outcome.deck.slides]
    return to_markdown(Deck(title=outcome.deck.title, subtitle=outcome.deck.subtitle, slides=slides))


def _supply(replies: Path, text: str) -> None:
    """Answers the one request that has no recorded reply."""
    known = set(replies.glob("*.request.md"))
    for _ in range(1000):
        for request in set(replies.glob("*.request.md")) - known:
            request.with_name(request.name.replace("request.md", "reply.txt")).write_text(text, encoding="utf-8")
            return
        time.sleep(0.005)


if __name__ == "__main__":
    main()
