"""What a table says, found before the storyline is written, so that its conclusions follow from the figures."""

from collections.abc import Iterable

from draftdeck.making.facts.tables.gaps import gap_findings
from draftdeck.making.facts.tables.rates import rate_findings
from draftdeck.making.facts.tables.results import Finding
from draftdeck.making.facts.tables.subjects import Subject
from draftdeck.making.facts.tables.trends import trend_findings

_MOST = 8


def findings(subjects: Iterable[Subject]) -> list[Finding]:
    """Returns the weightiest first. Each figure in a finding's text is a cell of its results."""
    found = [
        one
        for whole in subjects
        for subject in whole.kinds()[1:] or [whole]
        for search in (gap_findings, rate_findings, trend_findings)
        for one in search(subject)
    ]
    return sorted(found, key=lambda one: -one.weight)[:_MOST]
