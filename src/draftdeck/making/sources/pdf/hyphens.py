"""Joins the lines of a paragraph, mending the words that were split at their ends."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from draftdeck.making.sources.pdf.page import Run
from draftdeck.making.sources.prose import join_lines

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_FIRST_HALVES = re.compile(
    "self|well|non|cross|long|short|high|low|full|half|third|first|second|year|one|two|three|four|five|six|"
    "follow|real|cost|large|small|world"
)
_SECOND_HALVES = re.compile(
    "based|term|wide|free|related|specific|driven|owned|level|scale|friendly|oriented|making|known|like|year|"
    "quarter|month|week|party|risk|class|facing"
)
_ENDINGS = re.compile("ing|ed|er|est|ly|ness|ful|ish|sense|ity|way|ist")


class Spelling:
    """How a document writes its words."""

    def __init__(self, runs: Iterable[Run]) -> None:
        runs = list(runs)
        has_hyphens = any(run.text.endswith("-") for run in runs)
        self._words = Counter(word for run in runs if has_hyphens for word in _WORD.findall(run.text.lower()))

    def joined(self, runs: list[Run]) -> str:
        pieces = [runs[0].text]
        for above, below in pairwise(runs):
            if above.text[-1] in "-\xad" and above.text[-2:-1].isalnum():
                if above.text[-1] == "\xad" or self._is_split(above.text, below.text):
                    pieces[-1] = pieces[-1][:-1]
                # `short- and long-term`
                is_suspended = pieces[-1].endswith("-") and below.text.startswith(("and ", "or "))
                pieces.append((" " if is_suspended else "") + below.text)
            elif above.ends_mid_word:
                pieces.append(below.text)
            else:
                pieces.append(join_lines([above.text, below.text])[len(above.text) :])
        return "".join(pieces)

    def _is_split(self, above: str, below: str) -> bool:
        """Whether a hyphen is only there because the line ended."""
        last, first = _WORD.fullmatch(above[:-1].rsplit(" ", 1)[-1].lstrip("(“‘\"'")), _WORD.match(below)
        if not last or not first or first[0] in ("and", "or"):
            return False
        head, tail = last[0].lower(), first[0].lower()
        if self._words[head + tail] or self._words[f"{head}-{tail}"]:
            return self._words[head + tail] > self._words[f"{head}-{tail}"]
        if not below[0].islower() or last[0].isupper():
            return last[0].isupper() and first[0].isupper() and min(len(head), len(tail)) > 2
        # Each half is counted once where it stands.
        are_words = all(len(half) > 3 and self._words[half] > 1 for half in (head, tail))
        starts_compound = _FIRST_HALVES.fullmatch(head) and not _ENDINGS.fullmatch(tail)
        return not (are_words or starts_compound or _SECOND_HALVES.fullmatch(tail) or "-" in head + tail)
