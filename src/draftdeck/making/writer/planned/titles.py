"""A plan shows its titles with their figures spelled, and keeps beside each the references that gave them."""

import re

from draftdeck.making.writer.plan import SlidePlan
from draftdeck.making.writer.planned.figures import Filled

_REFERENCE = re.compile(r"(.+?) = (\{[^{}]*\})")


def references_in(title: Filled) -> tuple[str, ...]:
    return tuple(f"{placed.text} = {{{placed.reference}}}" for placed in title.figures if placed.reference)


def with_references(slide: SlidePlan) -> str:
    """Returns a title as the storyline wrote it. A figure that the user has changed since stays typed."""
    pieces = [slide.message]
    for found in filter(None, map(_REFERENCE.fullmatch, slide.formulas)):
        spelled = re.compile(rf"(?<![\d.,]){re.escape(found[1])}(?![.,]?\d)")
        # The odd pieces are references already.
        at = next((at for at in range(0, len(pieces), 2) if spelled.search(pieces[at])), None)
        if at is not None:
            before, after = spelled.split(pieces[at], 1)
            pieces[at : at + 1] = [before, found[2], after]
    return "".join(pieces)


def old_formulas(slide: SlidePlan) -> list[str]:
    """Those of a plan of format 1, such as `{(100-80)/80}%`."""
    return [formula for formula in slide.formulas if not _REFERENCE.fullmatch(formula)]
