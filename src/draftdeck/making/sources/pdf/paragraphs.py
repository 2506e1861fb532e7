"""Which lines make one paragraph, within a column and from one column or page to the next."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from draftdeck.making.sources.pdf.page import Run
from draftdeck.making.sources.prose import ends_sentence, marked_heading, numbered, starts_block, tidy
from draftdeck.text import is_wide

_COLUMN_POINTS = 30
_NEIGHBOURS = 4


@dataclass(frozen=True, slots=True)
class TextLine:
    run: Run
    text: str
    """Tidied."""
    page: int
    margin: float
    """Where the lines of its column end."""


def text_lines(runs: list[Run], page: int) -> dict[Run, TextLine]:
    # Lines that start near one another are in one column.
    reaches: dict[tuple[int, int], set[float]] = {}
    for run in runs:
        reaches.setdefault((run.turns, int(run.left // _COLUMN_POINTS)), set()).add(run.right)
    long = [run for run in runs if run.right - run.left > run.size * 10][:400]
    rightmost = max((run.left for run in long), default=0)
    lines = {}
    for index, run in enumerate(runs):
        beside = (other for other in long if abs(other.baseline - run.baseline) < run.size * 4)
        limit = (
            min((other.left for other in beside if other.left > run.right), default=1e9)
            if run.right < rightmost
            else 1e9
        )
        column = int(run.left // _COLUMN_POINTS)
        rights = (right for offset in (-1, 0, 1) for right in reaches.get((run.turns, column + offset), ()))
        margin = max(right for right in rights if right < limit)
        if _is_justified(run, runs[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]):
            margin = run.right
        text = tidy(run.text)
        lines[run] = TextLine(run, run.text if text == run.text else text, page, margin)
    return lines


class Leading:
    """A document's usual distances between two lines of one sentence."""

    def __init__(self, lines: list[TextLine]) -> None:
        steps = Counter(
            (_type_of(a), round(b.run.baseline - a.run.baseline))
            for a, b in pairwise(lines)
            if a.run.size == b.run.size and is_full(a, b) and not ends_sentence(a.text)
        )
        self._by_type = {kind: step for (kind, step), _ in reversed(steps.most_common()) if 0.9 < step / kind[0] < 2.7}
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.run.size] += len(line.text)
        self.body_size = max(sizes, key=sizes.__getitem__, default=0)

    def of(self, line: TextLine) -> float:
        size, is_latin, turns = _type_of(line)
        return self._by_type.get((size, is_latin, turns)) or self._by_type.get((size, not is_latin, turns), size * 1.3)


def runs_on(first: TextLine, last: TextLine, line: TextLine, leading: Leading) -> bool:
    """Whether a line goes on with the paragraph that has these first and last lines so far."""
    above, below = last.run, line.run
    if abs(above.size - below.size) > 0.5 or above.turns != below.turns or marked_heading(last.text):
        return False
    is_open = not ends_sentence(last.text)
    is_lower_case = is_open and line.text[0].islower()
    if above.bold != below.bold and not is_lower_case and (below.bold or last is first):
        return False
    if starts_block(line.text) and not _only_looks_numbered(first, last, line):
        return False
    step = below.baseline - above.baseline
    if last.page != line.page or step < below.size * 0.6:
        return is_lower_case or (is_open and is_full(last, line))
    if step > max(leading.of(last), leading.of(line)) * 1.15 + 1:
        return False
    is_indented = below.left - above.left > below.size * 0.8 and not (last is first and starts_block(last.text))
    is_centred = abs(above.centre - below.centre) < above.size * 0.4 < abs(above.left - below.left)
    is_title = is_centred and (above.size > 13 or above.bold)
    is_title |= above.size > leading.body_size * 1.5 and abs(above.left - below.left) < 2
    return is_lower_case or (is_open and is_title) or (is_full(last, line) and (is_open or not is_indented))


def is_full(last: TextLine, following: TextLine) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    above, text = last.run, following.text
    word_ems = 2.5 if is_wide(text[0]) else 1 + 0.6 * len(re.split("[ \u3000-\uffff]", text, maxsplit=1)[0])
    return above.right - above.left > above.size * 14 and above.right + word_ems * above.size > last.margin


def _type_of(line: TextLine) -> tuple[float, bool, int]:
    return line.run.size, max(line.text) < "\u3000", line.run.turns


def _is_justified(run: Run, neighbours: list[Run]) -> bool:
    level = [other for other in neighbours if abs(other.right - run.right) < 0.6 and other.size == run.size]
    return len(level) > 2 and len({len(other.text) for other in level}) > 1 and run.right - run.left > run.size * 18


def _only_looks_numbered(first: TextLine, last: TextLine, line: TextLine) -> bool:
    """A date or a reference such as `(3)` may come to start a line in the middle of a sentence."""
    is_open = not ends_sentence(last.text) or last.text[-2:-1].isdigit()
    is_flush = line.run.left < last.run.left + 1 and last.run.right > last.margin - last.run.size * 1.5
    is_in_list = (starts_block(first.text) and first.text[0] != "※") or last.text.endswith((":", "：", ";"))
    return bool(numbered(line.text)) and is_open and is_flush and not is_in_list and is_full(last, line)
