"""Matches the names that a chart highlights to its categories and series."""

import re
import unicodedata
from collections.abc import Sequence

from draftdeck.deck.inline import plain
from draftdeck.deck.model import Chart
from draftdeck.deck.report import ReadingReport, excerpt
from draftdeck.messages import Notice

_COMMA = re.compile(r"([,，、;；])")
_UNIT = re.compile(r"\([^()]*\)$")
_QUOTES = " \u3000\"'“”「」[]"
_MOST_COMMAS_IN_A_NAME = 8


def spellings(label: str) -> set[str]:
    """What may stand for a category or series: its text in any case, width and spacing, with or without its unit."""
    return {key for key in (name_key(label), _UNIT.sub("", name_key(label)[:200])) if key}


def name_key(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def highlighted(
    chart: Chart, highlight: Sequence[str], warn: Sequence[str], report: ReadingReport, place: int | str
) -> Chart:
    """The chart with the names that these texts list. A comma parts two names, unless the table has it in one."""
    listed = {"highlight": highlight, "warn": warn}
    return chart.model_copy(update={key: _names(chart, texts, report, place) for key, texts in listed.items()})


def _names(chart: Chart, texts: Sequence[str], report: ReadingReport, place: int | str) -> list[str]:
    labels = [*chart.header[1:], *(row[0] for row in chart.rows)] if texts else []
    known = {key for label in labels for key in spellings(plain(label))}
    names = []
    for text in texts:
        pieces = _COMMA.split(text)[::-1]
        while pieces:
            if name := _take_name(pieces, known):
                names.append(name)
    for name in names:
        if name_key(name) not in known:
            report.warn(
                place,
                Notice("this chart has no category or series named {excerpt} to highlight.", excerpt=excerpt(name)),
            )
    return [name for name in names if name_key(name) in known]


def _take_name(pieces: list[str], known: set[str]) -> str:
    """Takes the longest known name, or else one piece, off the end of a reversed list of pieces and commas."""
    for count in range(min(len(pieces), 2 * _MOST_COMMAS_IN_A_NAME + 1), 0, -2):
        typed = "".join(reversed(pieces[-count:])).strip()
        forms = (typed, plain(typed), plain(typed).strip(_QUOTES))
        name = next((form for form in forms if name_key(form) in known), None)
        if name or count == 1:
            del pieces[-count - 1 :]
            return name or forms[-1]
    raise AssertionError("a split at commas gives an odd number of pieces")
