"""Makes slide titles of a document's headings and of bare labels."""

import re

from draftdeck.deck import Diagram, Slide, escape, plain
from draftdeck.making.writer.phrases import has_own_phrases, phrases
from draftdeck.text import CURRENCIES, find_quantities
from draftdeck.text.directions import trend
from draftdeck.text.measures import ems
from draftdeck.text.terms import terms

_LABEL_WORDS = 5
_LABEL_EMS_WITHOUT_SPACES = 10
_STATEMENT = re.compile(
    r"[:：]|\b(?:\w+ed|is|are|was|were|has|have|will|must|should|can|needs?|[Ww]e)\b|(?:する|ます)$"
)
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d{1,2})+\.?\s(?![a-z万億])|\d{1,2}[.)．](?!\d)|[(（]\d{1,2}[)）]|[①-⑳]|第\d+[章節]"
    r"|(?:表|Table )\d+(?:[-.]\d+)?[\s.:：])\s*"
)


def without_numbering(heading: str) -> str:
    """A deck has its own order, in which "2.1" or "Table 3" means nothing."""
    return re.sub(r"^第?\d* ?【(.+)】$", r"\1", _NUMBERING.sub("", heading)) or heading


def with_point(slide: Slide, heading: str, language: str, most_ems: float) -> Slide:
    """Adds to a bare label what the slide's diagram shows: "Plan: from November to March", "Pilot: 64% closed".

    A model's label often names only the first point, so the source's heading, which covers them all, leads.
    """
    title, first = plain(slide.title), next(iter(slide.blocks), None)
    if not _is_label(title) or not has_own_phrases(language):
        return slide
    words, lead = phrases(language), heading if heading and _is_label(heading) else title
    if isinstance(first, Diagram) and (ends := _ends(first)):
        pointed = words.span.format(lead, *ends)
    elif isinstance(first, Diagram) and (share := _share(first)):
        pointed = words.led.format(lead, share)
    else:
        pointed = title if lead == title or terms(lead) & terms(title) else words.led.format(lead, title)
    return slide.model_copy(update={"title": escape(pointed)}) if ems(pointed) <= most_ems else slide


def with_subheading(title: str, subheading: str, language: str, most_ems: float) -> str:
    """Under "Sites > Bristol", a title must say that it is Bristol's power use that fell."""
    led = phrases(language).led.format(subheading, title)
    is_needed = terms(subheading) and not terms(subheading) & terms(title) and _is_label(subheading)
    return led if is_needed and ems(led) <= most_ems else title


def _is_label(title: str) -> bool:
    is_short = len(title.split()) <= _LABEL_WORDS if " " in title else ems(title) <= _LABEL_EMS_WITHOUT_SPACES
    return is_short and not (find_quantities(title) or trend(title) or _STATEMENT.search(title))


def _share(diagram: Diagram) -> str:
    """Returns the first tile that reads on from its percentage, as "64%" and "of tickets closed" do."""
    tiles = [(plain(entry.label), plain(" ".join(entry.details))) for entry in diagram.entries if diagram.kind == "kpi"]
    return next((f"{label} {words}" for label, words in tiles if label.endswith("%") and words[:1].islower()), "")


def _ends(diagram: Diagram) -> tuple[str, str] | None:
    if diagram.kind == "timeline":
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
    if diagram.kind == "compare" and len(known) == len(prices) and len({price.unit for price in known}) == 1:
        return known[0].text, known[-1].text
    return None
