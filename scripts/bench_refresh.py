"""Times a refresh of a linked deck beside rendering that deck and reading its sources, in CPU seconds.

Run it as `python scripts/bench_refresh.py`. It exits with 1 if a target is missed.
"""

import argparse
import io
import random
import sys
import time
from collections.abc import Callable
from datetime import date

import xlsxwriter

from draftdeck.making.facts.index import Index
from draftdeck.pipeline import Control, Upload, refresh_deck, render_text
from draftdeck.pipeline.decks import read_uploads
from draftdeck.pipeline.links import linked

SHORT, LONG = 30, 300
MOST_OVER_RENDERING, MOST_OVER_SHORT = 3, 12
PRODUCTS = ("Rope", "Sails", "Masts", "Paint", "Charts", "Anchors")
_STARTS = ("Ash", "Bram", "Cal", "Dun", "Elm", "Fen", "Gar", "Hol", "Ing", "Kel")
_ENDS = ("ford", "ton", "wick", "ley", "stead", "bury", "mouth", "field", "dale", "port")
BRANCHES = [start + end for start in _STARTS for end in _ENDS]


def sales(branch: str, product: str, month: int) -> int:
    return random.Random(f"{branch} {product} {month}").randrange(20_000, 90_000)


def name(month: int, form: str = "%B") -> str:
    return date(2026, month, 1).strftime(form)


def workbook(last: int) -> Upload:
    rows = [
        (name(month, "%Y-%m"), branch, product, sales(branch, product, month))
        for month in range(1, last + 1)
        for branch in BRANCHES
        for product in PRODUCTS
    ]
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sales")
        for number, row in enumerate([("Month", "Branch", "Product", "Sales ($)"), *rows]):
            sheet.write_row(number, 0, row)
    return Upload("sales.xlsx", file.getvalue())


def slides_of(branch: str, now: int) -> list[str]:
    """Key figures with a sentence, a chart by month, and a ranking in a table."""

    def total(month: int) -> int:
        return sum(sales(branch, product, month) for product in PRODUCTS)

    months = range(1, now + 1)
    ranked = sorted(PRODUCTS, key=lambda product: -sales(branch, product, now))
    rows = (f"| {one} | {sales(branch, one, now):,} | {sales(branch, one, now) / total(now):.1%} |" for one in ranked)
    return [
        f"## {branch} in {name(now)}\n\n::: kpi\n- ${total(now):,}\n    - Sales\n"
        f"- ${sum(map(total, months)):,}\n    - Sales, year to date\n:::\n\n"
        f"{branch} sales changed by {total(now) / total(now - 1) - 1:+.2%} from {name(now - 1)}.",
        f"## {branch} by month\n\n::: chart column\n| Month | Sales |\n|---|---|\n"
        + "".join(f"| {name(month, '%b')} | {total(month)} |\n" for month in months)
        + ":::",
        f"## {branch} by product in {name(now)}\n\n| Product | Sales | Share |\n|---|---|---|\n" + "\n".join(rows),
    ]


def cpu_seconds(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(runs))


def measure(count: int, runs: int) -> tuple[float, float]:
    """Returns the seconds of rendering and reading, and those of refreshing with the whole report."""
    text = "\n\n".join(slide for branch in BRANCHES[: count // 3] for slide in slides_of(branch, 7))
    old, new, control = workbook(7), workbook(8), Control()
    started = time.process_time()
    deck = Upload("deck.pptx", linked(render_text(text), Index(read_uploads([old], control)), control).pptx)
    linking = time.process_time() - started
    report = refresh_deck(deck, [new]).report
    if len({one.slide for one in report.changes}) < count or report.left:
        sys.exit(f"The refresh was not whole: {report.summary}")
    base = cpu_seconds(lambda: (render_text(text), read_uploads([new], control)), runs)
    refresh = cpu_seconds(lambda: list(refresh_deck(deck, [new]).report.lines()), runs)
    print(
        f"{count} slides: render and read {base:.2f} s, refresh {refresh:.2f} s ({len(report.changes):,} changes), "
        f"first render with linking {linking:.2f} s"
    )
    return base, refresh


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="The fastest of so many counts.")
    runs = parser.parse_args().runs
    (base, short), (_, long) = measure(SHORT, runs), measure(LONG, runs)
    print(
        f"{SHORT} slides take {short / base:.1f} times the rendering and reading; the target is {MOST_OVER_RENDERING}."
    )
    print(f"{LONG} slides take {long / short:.1f} times as long as {SHORT}; the target is {MOST_OVER_SHORT}.")
    print(f"That is {long / base:.1f} times the rendering and reading of {SHORT}.")
    sys.exit(short >= MOST_OVER_RENDERING * base or long >= MOST_OVER_SHORT * short)


if __name__ == "__main__":
    main()
