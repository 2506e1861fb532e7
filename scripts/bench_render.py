"""Measures Markdown to PowerPoint on 100 and 1,000 slides with notes, beside plain python-pptx and pandoc.

Each run is a process of its own. Ours and python-pptx's are timed inside it, after their imports; ours includes
parsing the Markdown and building the theme, while python-pptx is handed its texts ready made. "Plain" python-pptx is
its public interface, as its documentation uses it.
"""

import argparse
import io
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

SMALL, LARGE = 100, 1000
ROUNDS = 5
MAX_RATIO = 12
MAX_MEGABYTES = 300


def slides(count: int) -> Iterator[tuple[str, list[str], str]]:
    """Titles, bullets and notes. No two are alike, so no cache of measurements can help."""
    for number in range(count):
        if number % 2:
            points = [f"第{number}拠点の売上高は{number * 7 + point}百万円となり、計画を上回った" for point in range(5)]
            yield f"第{number}拠点は増収となった", points, f"第{number}拠点の結論から述べる。"
        else:
            points = [f"Team {number} closed {number * 7 + point} tickets, ahead of its plan" for point in range(5)]
            yield f"Region {number} grew faster than planned", points, f"Lead with the result of region {number}."


def markdown(count: int) -> str:
    return "".join(
        f"## {title}\n\n" + "".join(f"- {point}\n" for point in points) + f"\n::: notes\n{notes}\n:::\n\n"
        for title, points, notes in slides(count)
    )


def draftdeck(count: int) -> Callable[[], object]:
    from draftdeck.deck import parse_deck
    from draftdeck.making.render import render_deck

    text = markdown(count)
    return lambda: render_deck(parse_deck(text).deck)


def python_pptx(count: int) -> Callable[[], object]:
    from pptx import Presentation

    def build() -> None:
        deck = Presentation()
        for title, points, notes in slides(count):
            slide = deck.slides.add_slide(deck.slide_layouts[1])
            slide.shapes.title.text = title
            slide.placeholders[1].text = "\n".join(points)
            slide.notes_slide.notes_text_frame.text = notes
        deck.save(io.BytesIO())

    return build


IN_PYTHON = {"DraftDeck": draftdeck, "plain python-pptx": python_pptx}


def measure(tool: str, count: int) -> tuple[float, float]:
    """Seconds, and the process's peak memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "deck.md").write_text(markdown(count), encoding="utf-8")
        command = [sys.executable, str(Path(__file__).resolve()), "--run", tool, str(count)]
        command = command if tool in IN_PYTHON else ["pandoc", "deck.md", "--slide-level=2", "-o", "deck.pptx"]
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            printed = process.communicate()[0]
    if status:
        sys.exit(f"{tool} failed on {count} slides.")
    return float(printed or seconds), usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", nargs=2, help=argparse.SUPPRESS)
    if run := parser.parse_args().run:
        work, started = IN_PYTHON[run[0]](int(run[1])), time.perf_counter()
        work()
        print(time.perf_counter() - started)
        return 0
    if not shutil.which("pandoc"):
        sys.exit("pandoc is not installed, and the comparison needs it.")

    # Its versions differ several times over in speed.
    print(subprocess.run(["pandoc", "--version"], capture_output=True, text=True, check=True).stdout.splitlines()[0])
    results = {}
    print(f"\n| tool | {SMALL} slides | {LARGE:,} slides | ratio | peak memory |\n|---|--:|--:|--:|--:|")
    for tool in (*IN_PYTHON, "pandoc"):
        # The others take long enough for one round to be steady.
        rounds = [(measure(tool, SMALL), measure(tool, LARGE)) for _ in range(ROUNDS if tool == "DraftDeck" else 1)]
        small, large = (statistics.median(pair[index][0] for pair in rounds) for index in (0, 1))
        memory = max(pair[1][1] for pair in rounds)
        results[tool] = small, large, memory
        print(f"| {tool} | {small:.2f} s | {large:.2f} s | {large / small:.1f}× | {memory:.0f} MB |", flush=True)
    small, large, memory = results.pop("DraftDeck")
    targets = {
        f"{LARGE:,} slides take at most {MAX_RATIO}× the time of {SMALL}": large <= MAX_RATIO * small,
        f"under {MAX_MEGABYTES} MB": memory < MAX_MEGABYTES,
        **{f"under half the time of {tool}": large < theirs / 2 for tool, (_, theirs, _) in results.items()},
    }
    print()
    for target, met in targets.items():
        print(f"- {target}: {'met' if met else 'missed'}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
