"""Finds a breakdown written out as a sentence, which a chart shows better."""

import re

from draftdeck.making.sources import SourceTable
from draftdeck.making.writer.phrases import phrases
from draftdeck.making.writer.quick.salience import Sentence
from draftdeck.making.writer.quick.words import capitalised
from draftdeck.text import find_quantities, normalise
from draftdeck.text.directions import trend
from draftdeck.text.measures import ems

_BEFORE_LABEL = re.compile(r"^.*(?:[,;、]|:(?=.*\w))\s*(?:and )?")
_AFTER_LABEL = re.compile(
    r"(?:\s(?:ma[kd]es? up|account(?:s|ed)? for|represent\w*|is|are|was|were|at|for|with)|[がは:(])?\s*$"
)
_LABEL_EMS = 20


def breakdown(sentence: Sentence, language: str) -> SourceTable | None:
    """Returns as a table a sentence that names three or more parts whose percentages make a whole."""
    text = normalise(sentence.text)
    shares = find_quantities(text) if text.count("%") >= 3 else []
    if any(share.unit != "%" for share in shares) or abs(sum(share.value for share in shares) - 100) > 1:
        return None
    starts = [0, *(share.end for share in shares[:-1])]
    gaps = [text[start : share.start] for start, share in zip(starts, shares, strict=True)]
    labels = [_label(gap) for gap in gaps]
    # Rates of growth may add up to a hundred by chance.
    if any(map(trend, gaps)) or not all(0 < ems(label) <= _LABEL_EMS for label in labels):
        return None
    rows = tuple((label, share.text) for label, share in zip(labels, shares, strict=True))
    return SourceTable(sentence.place, (phrases(language).item, phrases(language).share), rows)


def _label(gap: str) -> str:
    label = _AFTER_LABEL.sub("", _BEFORE_LABEL.sub("", gap).removeprefix(" and "))
    return capitalised(label.strip())
