"""Makes slide titles of a document's headings and a slide's own points."""

import re
from collections.abc import Iterator, Sequence

from draftdeck.deck import Diagram, Slide, plain
from draftdeck.making.writer.phrases import has_own_phrases, phrases
from draftdeck.making.writer.quick.dates import date_spans, events
from draftdeck.making.writer.quick.tiles import weight
from draftdeck.text import CURRENCIES, figure_sizes, find_quantities
from draftdeck.text.measures import ems
from draftdeck.text.terms import terms

_LABEL_WORDS = 5
_LABEL_EMS_WITHOUT_SPACES = 12
_COLON = re.compile(r": |(?<!\d)：")
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d{1,2})+\.?\s(?![a-z万億])|\d{1,2}[.)．](?!\d)|[(（]\d{1,2}[)）]|[①-⑳]|第\d+[章節]"
    r"|(?:表|Table )\d+(?:[-.]\d+)?[\s.:：])\s*"
)


def without_numbering(heading: str) -> str:
    """A deck has its own order, in which "2.1" or "Table 3" means nothing."""
    return re.sub(r"^第?\d* ?【(.+)】$", r"\1", _NUMBERING.sub("", heading)) or heading


def statements(
    slide: Slide, points: Sequence[str], heading: str, language: str, *, is_subheading: bool
) -> Iterator[tuple[str, str]]:
    """Yields titles that say more than a bare heading, best first, each with the point that it is made of, if any.

    Asked for a title, a small model writes another label, or a claim that its source does not make.
    """
    if heading and not _is_label(heading):
        return
    first = next(iter(slide.blocks), None)
    if isinstance(first, Diagram) and heading and has_own_phrases(language) and (ends := _ends(first, points)):
        yield phrases(language).span.format(heading, *ends), ""
    # One side of a comparison would read as its verdict.
    if not (isinstance(first, Diagram) and first.kind == "compare"):
        for point in sorted(filter(weight, points), key=weight, reverse=True):
            yield led(point, heading, language), point
            # Under "Sites > Bristol", a title must say that it is Bristol's power use that fell.
            if not is_subheading:
                yield point, point


def led(title: str, heading: str, language: str) -> str:
    """Returns a title after its section's heading, unless it has a word of that already."""
    is_needed = _is_label(heading) and terms(heading) and not terms(heading) & terms(title)
    return phrases(language).led.format(heading, _COLON.sub(" ", title)) if is_needed else title


def _is_label(heading: str) -> bool:
    is_short = len(heading.split()) <= _LABEL_WORDS if " " in heading else ems(heading) <= _LABEL_EMS_WITHOUT_SPACES
    return is_short and not (figure_sizes(heading) or _COLON.search(heading))


def _ends(diagram: Diagram, points: Sequence[str]) -> tuple[str, str] | None:
    # A date or a price in a point beneath may lie outside the span.
    if diagram.kind == "timeline" and all(events(point) or not date_spans(point) for point in points):
        first, *_, last = (
            re.sub(r"^(?:By|From|Until) |(?:まで|から)$", "", plain(one.label)) for one in diagram.entries
        )
        return first, last
    prices = [
        next(
            (figure for figure in find_quantities(" ".join(map(plain, entry.details))) if figure.unit in CURRENCIES),
            None,
        )
        for entry in diagram.entries
    ]
    known = sorted(filter(None, prices), key=lambda price: price.value)
    priced = [point for point in points if any(figure.unit in CURRENCIES for figure in find_quantities(point))]
    if (
        diagram.kind == "compare"
        and len(known) == len(prices) >= len(priced)
        and len({price.unit for price in known}) == 1
    ):
        return known[0].text, known[-1].text
    return None
