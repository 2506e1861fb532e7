"""Seconds per deck with the machine idle, and with one core kept busy. Takes the arguments of `draftdeck make`:

python scripts/bench_busy.py scripts/memos/fleet.md --slides 8 --profile granite-2b
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

TARGET = 2.2
MIRRORED = (False, True, True, False)


def main() -> None:
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for is_busy in MIRRORED:
        with _busy_core() if is_busy else nullcontext():
            seconds[is_busy].append(_deck_seconds(sys.argv[1:]))
        print(f"{'busy' if is_busy else 'idle'}: {seconds[is_busy][-1]:.1f} s", flush=True)
    ratio = statistics.mean(seconds[True]) / statistics.mean(seconds[False])
    print(f"One busy core costs {ratio:.2f}×, against a target of {TARGET}: {'met' if ratio <= TARGET else 'MISSED'}")


@contextmanager
def _busy_core() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def _deck_seconds(arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            str(Path(sys.executable).with_name("draftdeck")),
            "make",
            *arguments,
            "--json",
            "-o",
            f"{folder}/deck.pptx",
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return float(json.loads(done.stdout)["seconds"])


if __name__ == "__main__":
    main()
