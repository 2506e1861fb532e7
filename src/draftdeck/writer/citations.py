"""Says where a slide came from."""

from collections.abc import Sequence
from itertools import groupby

from draftdeck.sources import Place
from draftdeck.writer.phrases import phrases


def citation(places: Sequence[Place], language: str) -> str:
    """Returns a line for each file, with the sections and pages cited."""
    words, lines = phrases(language), []
    for file, group in groupby(places, key=lambda place: place.file):
        own = list(group)
        sections = "; ".join(dict.fromkeys(" > ".join(place.headings) for place in own if place.headings))
        pages = ", ".join(dict.fromkeys(str(place.page) for place in own if place.page))
        lines.append(words.source.format(", ".join(filter(None, [file, sections, pages and words.page.format(pages)]))))
    return "\n".join(lines)
