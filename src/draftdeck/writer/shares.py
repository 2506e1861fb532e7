"""Finds a breakdown written out as a sentence, which a chart shows better."""

import re
from collections.abc import Iterable

from draftdeck.sources import SourceTable
from draftdeck.writer.checking import trend
from draftdeck.writer.mentions import mentions, normalise
from draftdeck.writer.phrases import phrases
from draftdeck.writer.salience import Sentence
from draftdeck.writer.wording import capitalised, ems

_BEFORE_LABEL = re.compile(r"^.*(?:[,;、]|:(?=.*\w))\s*(?:and )?")
_AFTER_LABEL = re.compile(
    r"(?:\s(?:ma[kd]es? up|account(?:s|ed)? for|represent\w*|is|are|was|were|at|for|with)|[がは:(])?\s*$"
)
_LABEL_EMS = 20


def breakdown(sentences: Iterable[Sentence], language: str) -> SourceTable | None:
    """Returns as a table the first sentence that names three or more parts whose percentages make a whole."""
    for sentence in sentences:
        text = normalise(sentence.text)
        shares = [figure for figure in mentions(text) if figure.unit == "%"] if text.count("%") >= 3 else []
        # Rates of growth may add up to a hundred by chance.
        if abs(sum(share.value for share in shares) - 100) > 1 or any(map(trend, re.split("[,、]", text))):
            continue
        gaps = [
            text[start : share.start] for start, share in zip([0, *(one.end for one in shares)], shares, strict=False)
        ]
        labels = [_label(gap) for gap in gaps]
        if all(0 < ems(label) <= _LABEL_EMS for label in labels):
            rows = tuple((label, share.text) for label, share in zip(labels, shares, strict=True))
            return SourceTable(sentence.place, (phrases(language).item, phrases(language).share), rows)
    return None


def _label(gap: str) -> str:
    label = _AFTER_LABEL.sub("", _BEFORE_LABEL.sub("", gap).removeprefix(" and "))
    return capitalised(label.strip())
