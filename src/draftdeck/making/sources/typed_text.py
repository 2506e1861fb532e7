"""Lines as people type them, with the tables that people paste among them or line up with spaces."""

import re
from itertools import groupby

from draftdeck.making.sources.collector import Collector
from draftdeck.making.sources.prose import starts_block, tidy
from draftdeck.making.sources.tables.cells import is_figure

_RULE = re.compile(r"[-=_*~+|─━═＝┌┬┐├┼┤└┴┘\s]{3,}")
_UNDERLINED = re.compile(r"\n?(\w(?:(?!  )[^\n\t|.。]){0,80}) *\n(?:([=＝]{3,})|[-─━]{3,}) *(?:\n|$)")
_WIDE_GAP = re.compile(r"[ \u3000]{2,}|\u3000")


def collect_text(
    text: str,
    collector: Collector,
    *,
    is_item: bool = False,
    number: str = "",
    bold: bool = False,
    indent: float = 0,
    size: float = 0,
) -> None:
    """Adds lines of text, of which some may be the rows of a table."""
    collector.check_lines(text)
    for stretch in re.split(r"\n\s*\n", text):
        collector.pause()
        if underlined := _UNDERLINED.match(stretch):
            collector.heading(underlined[1], 1 if underlined[2] else 2)
            stretch = stretch[underlined.end() :]
        lines = [line for line in stretch.split("\n") if line.strip() and not _RULE.fullmatch(line)]
        if len(lines) < 2:
            with collector.lone_row(_cells("".join(lines), collector) if not is_item else []):
                collector.text("".join(lines), is_item=is_item, number=number, bold=bold, size=size, indent=indent)
            number = "" if lines else number
            continue
        prose: list[str] = []
        for is_cut, run in groupby(((line, _cells(line, collector)) for line in lines), lambda cut: len(cut[1]) > 1):
            typed, rows = map(list, zip(*run, strict=True))
            if is_cut and _is_table(typed, rows):
                collector.text("\n".join(prose), is_item=is_item, number=number, indent=indent)
                # Spaces cannot show the empty corner above the row labels.
                collector.table([[""] * (len(rows[1]) - len(rows[0])) + rows[0], *rows[1:]])
                prose, number = [], ""
            else:
                prose += typed
        collector.text("\n".join(prose), is_item=is_item, number=number, bold=bold, indent=indent)
        number = ""


def _cells(line: str, collector: Collector) -> list[str]:
    collector.pause()
    if re.search("[|｜│]", line):
        return re.split("[|｜│]", line.strip().strip("|｜│"))
    return line.rstrip().split("\t") if "\t" in line.strip() else _WIDE_GAP.split(line.strip())


def _is_table(lines: list[str], rows: list[list[str]]) -> bool:
    if len(rows) < 2 or all(starts_block(tidy(line)) and len(row) < 3 for line, row in zip(lines, rows, strict=True)):
        return False
    if all(re.search("[\t|｜│]", line.strip()) for line in lines):
        return True
    is_even = len({len(row) for row in rows[1:]}) == 1 and len(rows[1]) - len(rows[0]) in (0, 1)
    return is_even and len(rows) > 2 and (len(rows[1]) > 2 or all(is_figure(row[1]) for row in rows[1:]))
