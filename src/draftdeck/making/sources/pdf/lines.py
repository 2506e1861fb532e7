"""Runs as lines, and what a line's figures say about its part in a table."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from draftdeck.making.sources.pdf.page import Run
from draftdeck.making.sources.prose import ends_sentence, join_lines, starts_block, tidy
from draftdeck.making.sources.runs import without_marks
from draftdeck.making.sources.tables.cells import is_figure
from draftdeck.text import is_wide

type PdfLine = list[Run]

_NO_VALUE = re.compile(r"[-–—―‐−ー－…]{1,3}|\.{2,4}|n/?\.?a\.?|n\.?m\.?", re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT = re.compile(
    r".{0,12}単位.{1,24}|[(（\[](?:[^\d]{0,30}\b)?(?:in|thousands?|millions?|billions?)\b.{0,60}[)）\]]"
    r"|[(（][千百万億兆]*(?:円|ドル|人|件|[%％])[)）]",
    re.IGNORECASE,
)


def by_height(runs: Iterable[Run]) -> list[PdfLine]:
    """Lines from the top down, whatever the order of drawing."""
    lines: list[PdfLine] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        if lines and run.baseline - lines[-1][0].baseline < max(run.size, lines[-1][0].size) * 0.42:
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=lambda run: run.left) for line in lines]


def as_drawn(runs: Iterable[Run]) -> list[PdfLine]:
    """Lines in the order of drawing, which keeps the columns of a page apart."""
    lines: list[PdfLine] = []
    for run in runs:
        if lines and follows(lines[-1][-1], run):
            lines[-1].append(run)
        else:
            lines.append([run])
    return lines


def follows(last: Run, run: Run) -> bool:
    """Whether a run stands further along the line of the last one."""
    is_level = abs(run.baseline - last.baseline) < max(run.size, last.size) * 0.6
    return is_level and run.left > last.left and run.turns == last.turns


def as_one(runs: list[Run], text: str = "") -> Run:
    if len(runs) == 1:
        return runs[0]
    longest = max(runs, key=lambda run: len(run.text))
    return longest._replace(
        text=text or line_text(runs),
        left=min(run.left for run in runs),
        right=max(run.right for run in runs),
        ends_mid_word=runs[-1].ends_mid_word,
        has_leader=runs[-1].has_leader,
    )


def line_text(line: PdfLine) -> str:
    """Two figures are parted by a semicolon, since `10 200` is a way to write 10,200."""
    pieces = [line[0].text]
    for last, run in pairwise(line):
        is_spread = len(last.text) == len(run.text) == 1 and all(_is_japanese(each.text) for each in (last, run))
        is_between_figures = last.text[-1].isdigit() and (run.text[0].isdigit() or is_number(run))
        pieces += ["; " if is_between_figures else "" if is_spread else " ", run.text]
    return "".join(pieces)


def cell_text(runs: Iterable[Run]) -> str:
    """Wrapped lines are joined. Items, and figures above one another, keep their own lines."""
    lines = [as_one(line) for line in by_height(runs)]
    text = lines[0].text if lines else ""
    for above, below in pairwise(lines):
        is_stacked = (above.text[-1].isdigit() and below.text[0].isdigit()) or (is_number(above) and is_number(below))
        if is_stacked or starts_block(tidy(below.text)):
            text += f"\n{below.text}"
        elif above.ends_mid_word and below.text[0].isalpha():
            text += below.text
        elif below.text[1:2] == " ":
            # A word of one letter, as in `至 3月31日`, is not the rest of a word.
            text += f" {below.text}"
        else:
            text = join_lines([text, below.text])
    return text


def is_number(run: Run) -> bool:
    """A figure, or the dash that stands for none."""
    return _is_number(run.text)


def is_amount(run: Run) -> bool:
    """A number that is not a year, and so has no place in a header."""
    return _is_number(run.text) and not _YEAR.fullmatch(tidy(run.text))


def is_dash(run: Run) -> bool:
    return bool(_NO_VALUE.fullmatch(run.text))


def is_sentence(run: Run) -> bool:
    """`Co., Ltd.` and `No.` are not."""
    return ends_sentence(run.text) and (run.text[-1] == "。" or run.text.count(" ") > 2 or len(run.text) > 20)


def is_unit(text: str) -> bool:
    """A line such as `（単位：百万円）` or `(in millions)`."""
    return bool(_UNIT.fullmatch(text))


def has_amounts(line: PdfLine) -> bool:
    return any(map(is_amount, line[1:]))


@lru_cache(maxsize=4096)
def _is_number(text: str) -> bool:
    return len(text) < 40 and (bool(_NO_VALUE.fullmatch(text)) or is_figure(without_marks(tidy(text))))


def _is_japanese(char: str) -> bool:
    return is_wide(char) and char.isalpha()
