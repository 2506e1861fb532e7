"""Time and memory of reading each format at a usual size and at ten times that, and of refusing oversized files."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from draftdeck.errors import DraftDeckError
from draftdeck.making.sources import read_document
from draftdeck.text import decode

GROWTH_TARGET = 12
"""Ten times the input may take at most this many times the time and the memory."""
RUNS = 3
"""The fastest counts: single runs of under a second vary by half."""
RECORDS = 100_000
REFUSAL_SECONDS = 5
REFUSAL_MEGABYTES = 1000
# Below these, a ratio would measure noise.
FLOOR_SECONDS = 0.05
FLOOR_MEGABYTES = 5


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    documents, oversized = import_module("tests.support.documents"), import_module("tests.support.oversized")
    scalable = documents.SCALABLE | import_module("tests.support.long_sources").SCALABLE
    print("| file | usual size | seconds | at 10× | MB | at 10× | linear |\n|---|---|---|---|---|---|---|")
    for name, (build, size, unit) in scalable.items():
        (seconds, megabytes, _), (more_seconds, more_megabytes, error) = (
            min(_measure(name, data) for _ in range(RUNS)) for data in (build(size), build(size * 10))
        )
        growth = max(more_seconds / max(seconds, FLOOR_SECONDS), more_megabytes / max(megabytes, FLOOR_MEGABYTES))
        figures = f"{seconds:.2f} | {more_seconds:.2f} | {megabytes:.0f} | {more_megabytes:.0f}"
        print(f"| {name} | {size:,} {unit} | {figures} | {_verdict(growth <= GROWTH_TARGET and not error)} |")
    print(f"\n| {RECORDS:,} records in 20 columns | seconds | MB | read |\n|---|---|---|---|")
    for name, build in documents.EXPORTS.items():
        seconds, megabytes, error = _measure(name, build(RECORDS))
        print(f"| {name} | {seconds:.2f} | {megabytes:.0f} | {_verdict(not error)} |")
    print(
        f"\n| refused file | seconds | MB | under {REFUSAL_SECONDS} s and {REFUSAL_MEGABYTES} MB |\n|---|---|---|---|"
    )
    for name, (build, cause) in oversized.OVERSIZED.items():
        seconds, megabytes, error = _measure(name, build())
        is_met = cause in error and seconds < REFUSAL_SECONDS and megabytes < REFUSAL_MEGABYTES
        print(f"| {name} | {seconds:.2f} | {megabytes:.0f} | {_verdict(is_met)} |")


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "missed"


def _measure(name: str, data: bytes) -> tuple[float, float, str]:
    """Processor seconds, added peak memory and the refusal, from a fresh process."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(data)
        seconds, megabytes, error = json.loads(subprocess.check_output([sys.executable, __file__, str(path)]))
    return seconds, megabytes, error


def _read(path: Path) -> None:
    for reader in ("office", "pdf", "plain", "delimited", "workbooks.xls", "workbooks.ods", "workbooks.exports"):
        import_module(f"draftdeck.making.sources.{reader}")
    # Like the imports, loading chardet's tables is paid once in a process.
    decode("読む".encode(), "")
    megabytes, start, error = _peak_megabytes(), time.process_time(), ""
    try:
        read_document(path.read_bytes(), path.name)
    except DraftDeckError as refusal:
        error = str(refusal)
    child = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() - start + child.ru_utime + child.ru_stime
    print(json.dumps([seconds, _peak_megabytes() - megabytes + child.ru_maxrss / 1024, error]))


def _peak_megabytes() -> float:
    # Linux carries `ru_maxrss` over from the parent process, but not this figure.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


if __name__ == "__main__":
    _read(Path(sys.argv[1])) if sys.argv[1:] else main()
