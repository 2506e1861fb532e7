"""Joins lines into paragraphs and pieces into tables, across columns and pages."""

import base64
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from draftdeck.sources.collector import Collector
from draftdeck.sources.pdf.page import Image, Page, Run
from draftdeck.sources.pdf.tables import Table, read_page
from draftdeck.sources.prose import ends_sentence, join_lines, marked_heading, starts_block, tidy
from draftdeck.sources.tables.header import heads_figures
from draftdeck.text import is_wide

_CONTENTS_LINE = re.compile(r"(?:[.・·] ?){6}\s*\d+$|…{3}\s*\d+$")
_WORD = re.compile("[a-z]{2,}")


@dataclass(frozen=True)
class _Line:
    run: Run
    page: int
    margin: float
    """Where the lines of its column end."""
    typed: str
    """Its text before full-width letters were made narrow."""


def collect_pages(pages: list[Page], collector: Collector) -> None:
    items = [(number, item) for number, page in enumerate(pages, 1) for item in _items(page, number, collector)]
    lines = [item for _, item in items if isinstance(item, _Line)]
    pitches = _pitches(lines)
    words = Counter(word for line in lines for word in _WORD.findall(line.run.text.lower()))
    start = 0
    for end in range(1, len(items) + 1):
        collector.tick()
        if end < len(items) and _continues(items[start][1], items[end - 1], items[end], pitches):
            continue
        collector.page, first = items[start]
        pieces = [item for _, item in items[start:end]]
        if isinstance(first, Image):
            collector.picture(base64.b64decode(first.data))
        elif isinstance(first, Table):
            grid = [row for piece in pieces if isinstance(piece, Table) for row in piece.grid]
            collector.table(grid, has_header=all(run.bold for run in first.runs[:2]))
        else:
            runs = [piece.run._replace(text=piece.typed) for piece in pieces if isinstance(piece, _Line)]
            follows_gap = start > 0 and _is_gap(items[start - 1][1], first, pitches, pages)
            bold = all(run.bold for run in runs)
            collector.text(_rejoined(runs, words), size=first.run.size, bold=bold, follows_gap=follows_gap)
        start = end


def _items(page: Page, number: int, collector: Collector) -> Iterator[_Line | Table | Image]:
    found: list[Table | Run] = []
    for is_bare, group in groupby(read_page(page, collector.tick), _is_bare_figure):
        items = list(group)
        if is_bare and len(items) > 3:
            collector.warn(f"loose figures on page {number}, as of a drawn chart, were left out. Add them as a table.")
        else:
            found += items
    # Lines that start near one another are in one column.
    reach: dict[int, float] = {}
    for run in found:
        if isinstance(run, Run):
            reach[int(run.left // 30)] = max(run.right, reach.get(int(run.left // 30), 0))
    images = sorted(page.images, reverse=True)
    for item in found:
        while images and images[-1].top < (item if isinstance(item, Run) else item.runs[0]).middle:
            yield images.pop()
        if isinstance(item, Table):
            if not any(_CONTENTS_LINE.search(" ".join(row)[-40:]) for row in item.grid):
                yield item
        elif (text := tidy(item.text)) and not _CONTENTS_LINE.search(text[-40:]):
            margin = max(reach.get(int(item.left // 30) + offset, 0) for offset in (-1, 0, 1))
            yield _Line(item._replace(text=text), number, margin, item.text)
    yield from reversed(images)


def _is_bare_figure(item: Table | Run) -> bool:
    return isinstance(item, Run) and not any(map(str.isalpha, item.text))


def _pitches(lines: list[_Line]) -> dict[float, float]:
    """For each size of type, the usual distance between two lines of one sentence."""
    steps = Counter(
        (a.run.size, round(b.run.baseline - a.run.baseline))
        for a, b in pairwise(lines)
        if a.run.size == b.run.size and _is_full(a, b) and not ends_sentence(a.run.text)
    )
    return {size: step for (size, step), _ in reversed(steps.most_common()) if size * 0.9 < step < size * 2.7}


def _continues(
    first: object, before: tuple[int, object], after: tuple[int, object], pitches: dict[float, float]
) -> bool:
    match before[1], after[1]:
        case Table(), Table([top, *body]) if isinstance(first, Table):
            is_new = top not in first.grid[:2] and heads_figures(top, body[:10])
            return before[0] < after[0] and len(first.grid[0]) == len(top) and not is_new
        case _Line() as last, _Line() as line if isinstance(first, _Line):
            return _runs_on(first.run, last, line, pitches.get(line.run.size, line.run.size * 1.3))
    return False


def _runs_on(first: Run, last: _Line, line: _Line, pitch: float) -> bool:
    above, below = last.run, line.run
    if abs(above.size - below.size) > 0.5 or marked_heading(above.text):
        return False
    is_open = not ends_sentence(above.text)
    is_lower_case = is_open and below.text[0].islower()
    if (above.bold != below.bold and not is_lower_case and (below.bold or above is first)) or starts_block(below.text):
        return False
    if _is_vertical(above):
        return is_open
    step = below.baseline - above.baseline
    if last.page != line.page or step < below.size * 0.6:
        return is_lower_case or (is_open and _is_full(last, line))
    if step > pitch * 1.15 + 1:
        return False
    is_indented = below.left - above.left > below.size * 0.8 and not (above is first and starts_block(above.text))
    is_centred = (
        abs(above.left + above.right - below.left - below.right) < 4 < abs(above.left - below.left) and above.size > 13
    )
    return is_lower_case or (is_open and is_centred) or (_is_full(last, line) and (is_open or not is_indented))


def _is_gap(last: object, line: _Line, pitches: dict[float, float], pages: list[Page]) -> bool:
    """Whether an empty line, or the empty rest of a page, stands between the two."""
    if not isinstance(last, _Line):
        return False
    if last.page != line.page:
        return last.run.baseline < pages[last.page - 1].height * 0.8
    return line.run.baseline - last.run.baseline > pitches.get(line.run.size, line.run.size * 1.3) * 1.8


def _is_full(last: _Line, following: _Line) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    above, text = last.run, following.run.text
    word_ems = 2.5 if is_wide(text[0]) else 1 + 0.6 * len(re.split("[ \u3000-\uffff]", text, maxsplit=1)[0])
    return above.right - above.left > above.size * 14 and above.right + word_ems * above.size > last.margin


def _is_vertical(run: Run) -> bool:
    return len(run.text) > 10 and run.right - run.left < run.size * 2


def _rejoined(runs: list[Run], words: Counter[str]) -> str:
    """A hyphen at a line's end stays if the document has its halves as words, and the whole nowhere."""
    texts = [run.text for run in runs]
    for index, (above, below) in enumerate(pairwise(texts)):
        head, tail = re.search("([a-z]+)-$", above[-40:].lower()), _WORD.match(below)
        if head and tail and (words[head[1] + tail[0]] or words[head[1]] + words[tail[0]] <= 2):
            texts[index] = f"{above[:-1]}\0"
    return re.sub("\0 ?", "", join_lines(texts))
