"""Times the describing, summing and searching of 100,000 records beside the reading of them, and takes peak memory.

    python scripts/bench_tables.py [--rows N]

Each table runs in a process of its own. Seconds are the processor's, so that other work on the machine counts less.
"""

import argparse
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from importlib import import_module

from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import Description, Role
from draftdeck.making.facts.tables.meaning import Inquiry
from draftdeck.making.sources import read_document

MOST_TIMES_THE_READING, MOST_MEBIBYTES = 5, 256
FIRST_DAY = date(2030, 4, 1)

type Lines = Iterator[str]


def orders(count: int, chance: random.Random) -> Lines:
    yield "Order ID,Date,Branch,Customer,Product,Status,Units,Unit price,Sales,Profit"
    for number in range(count):
        day, product, units = FIRST_DAY + timedelta(600 * number // count), chance.randrange(40), chance.randint(1, 30)
        price, status = 500 + 130 * product, "Late" if chance.random() < 0.1 else "On time"
        labels = f"Branch {chance.choice('ABCDEFGH')},C-{chance.randrange(3000)},Product {product},{status}"
        profit = units * price * chance.uniform(0.1, 0.4)
        yield f"{100_000 + number},{day},{labels},{units},{price},{units * price},{profit:.2f}"


def panel(count: int, chance: random.Random) -> Lines:
    """Each day has the same shops and goods, and a whole for each of the goods."""
    yield "Date,Shop,Goods,Sales,Profit"
    for day in range(count // 200):
        for goods in range(10):
            sales = [chance.randint(1_000, 90_000) for _ in range(19)]
            lines = [(f"Shop {chr(65 + shop)}", own, own // chance.randint(3, 9)) for shop, own in enumerate(sales)]
            for shop, own, profit in [("Kingdom", sum(sales), sum(line[2] for line in lines)), *lines]:
                yield f"{FIRST_DAY + timedelta(day)},{shop},Goods {chr(65 + goods)},{own},{profit}"


def subtotals(count: int, chance: random.Random) -> Lines:
    yield "Branch,Product,Sales,Profit"
    for branch in range(count // 250):
        lines = [(chance.randrange(40), chance.randint(100, 9_999), chance.randint(10, 99)) for _ in range(249)]
        yield from (f"B{branch} branch,Product {product},{sales},{profit}" for product, sales, profit in lines)
        yield f"B{branch} branch total,,{sum(line[1] for line in lines)},{sum(line[2] for line in lines)}"


TABLES: dict[str, Callable[[int, random.Random], Lines]] = {"orders": orders, "panel": panel, "subtotals": subtotals}


def measure(name: str, rows: int) -> bool:
    # The Dify tools' process holds these too.
    for module in ("dify_plugin", "draftdeck.pipeline"):
        import_module(module)
    data = "\n".join(TABLES[name](rows, random.Random(1))).encode()
    started = time.process_time()
    document = read_document(data, f"{name}.csv")
    read = time.process_time()
    index = Index([document])
    Inquiry(list(index.tables), [document]).question()
    # This stands for the model's answer, whose time is not the processor's.
    index.describe({"T1": Description(columns={"Sales": Role("amount"), "Profit": Role("amount")})})
    sums, found = sum(one.is_computed for one in index.excerpts.values()), len(index.findings)
    index.search("Sales by branch", 5)
    reading, summing = read - started, time.process_time() - read
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{name:10} read {reading:5.2f} s, summed {summing:5.2f} s ({summing / reading:.1f}×), "
        f"peak {peak:4.0f} MiB; {sums} tables of sums, {found} findings"
    )
    return bool(sums) and summing < MOST_TIMES_THE_READING * reading and peak < MOST_MEBIBYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--only", choices=TABLES)
    arguments = parser.parse_args()
    if arguments.only:
        sys.exit(not measure(arguments.only, arguments.rows))
    commands = [[sys.executable, __file__, "--rows", str(arguments.rows), "--only", name] for name in TABLES]
    sys.exit(max(subprocess.run(command, check=False).returncode for command in commands))


if __name__ == "__main__":
    main()
