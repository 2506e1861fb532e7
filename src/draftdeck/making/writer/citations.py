"""Says where a slide came from."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import PurePath

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.formulas import Working
from draftdeck.making.facts.index import Excerpt
from draftdeck.making.sources import Picture, Place
from draftdeck.making.writer.phrases import phrases

_QUOTED_CHARACTERS = 600
_MOST_PAGES_NAMED = 4


def citation(places: Sequence[Place], language: str) -> str:
    """Returns a line for each file, with the sections and pages cited."""
    words, lines = phrases(language), []
    for file, group in groupby(places, key=lambda place: place.file):
        own = list(group)
        sections = "; ".join(dict.fromkeys(" > ".join(place.headings) for place in own if place.headings))
        pages = ", ".join(dict.fromkeys(str(place.page) for place in own if place.page))
        lines.append(words.source.format(", ".join(filter(None, [file, sections, pages and words.page.format(pages)]))))
    return "\n".join(lines)


def source_line(excerpts: Sequence[Excerpt], names: Mapping[str, str], language: str) -> str:
    """Returns the small line of a slide. `names` says what to call a file."""
    words, cited = phrases(language), []
    for file in dict.fromkeys(excerpt.part.place.file for excerpt in excerpts):
        pages = sorted({page for one in excerpts if one.part.place.file == file and (page := one.part.place.page)})
        listed = ", ".join(map(str, pages)) if len(pages) <= _MOST_PAGES_NAMED else f"{pages[0]}–{pages[-1]}"
        cited.append(
            f"{names.get(file) or PurePath(file).stem.replace('_', ' ')} {listed and words.page.format(listed)}".strip()
        )
    return words.source.format(words.joint.join(cited)) if cited else ""


def evidence_notes(dossier: Dossier, facts: Sequence[Fact | Working], language: str) -> str:
    """Returns a slide's workings, and then its evidence under the file, section and page that each part stands in."""
    workings = dict.fromkeys(filter(None, (one.working if isinstance(one, Fact) else str(one) for one in facts)))
    lines = [phrases(language).workings, *workings, ""] if workings else []
    for place, own in groupby(dossier.excerpts, key=lambda excerpt: excerpt.part.place):
        lines += [citation([place], language)] if place.file else []
        for excerpt in own:
            text = excerpt.text.removeprefix("Table").strip()
            quoted = text if len(text) <= _QUOTED_CHARACTERS else f"{text[:_QUOTED_CHARACTERS].rsplit(' ', 1)[0]} …"
            if not isinstance(excerpt.part, Picture):
                lines.append(" ".join(filter(None, [f"[{excerpt.id}]", dossier.remarks.get(excerpt.id), quoted])))
    return "\n".join(lines)
