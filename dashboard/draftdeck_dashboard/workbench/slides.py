"""What stands beside each slide: its picture, its warnings, its verdicts and its evidence."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from draftdeck.deck.forms import slide_texts
from draftdeck.errors import DraftDeckError
from draftdeck.messages import slide_of
from draftdeck.workbench.differences import unchanged_slides
from draftdeck.workbench.going_back import last_revision
from draftdeck.workbench.records import KeptClaim, KeptDeck, KeptSlide, Version
from draftdeck.workbench.store import DeckFolder
from draftdeck.workbench.versions import is_check_outdated
from draftdeck_dashboard.workbench.previews import MAX_PICTURES, Previews, picture_name

_EXCERPT = re.compile(r"^\[[A-Z]\d[\w.]*\] ?")
_WORST_FIRST = ("unsupported", "computed", "supported", "unchecked")


@dataclass(frozen=True)
class ShownSlide:
    page: KeptSlide
    picture: str
    """Its address below the deck's, or empty."""
    warnings: list[str]
    claims: list[KeptClaim]
    changes: list[str]

    @property
    def unsupported(self) -> int:
        return sum(claim.verdict == "unsupported" for claim in self.claims)

    @property
    def notes(self) -> list[tuple[str, list[list[str]]]]:
        """Runs of lines of one kind: `table`, whose lines are cells, `excerpt` or `text`."""
        runs = []
        for kind, lines in groupby(filter(str.strip, self.page.notes.splitlines()), _kind):
            texts = [_EXCERPT.sub("", line) for line in lines]
            runs.append((kind, [text.split("|") if kind == "table" else [text] for text in texts]))
        return runs


def slides_shown(
    previews: Previews, folder: DeckFolder | None, deck: KeptDeck, latest: Version | None, chosen: int | None
) -> dict[str, Any]:
    text = deck.edit.text if deck.edit else latest.markdown if latest else ""
    editor = {"text": text, "text_base": deck.edit.base if deck.edit else deck.latest}
    if not (folder and latest):
        return editor | {"slides": [], "caret": 0}
    state = previews.state(folder, latest)
    pictures = _pictures(folder, latest, state)
    warnings = [*latest.warnings, *(latest.check.warnings if latest.check else ())]
    claims = sorted(latest.check.claims if latest.check else (), key=lambda claim: _WORST_FIRST.index(claim.verdict))
    slides = [
        ShownSlide(
            page,
            pictures.get(page.number, ""),
            [warning for warning in dict.fromkeys(warnings) if slide_of(warning) == page.number],
            [claim for claim in claims if claim.slide == page.number],
            [change for change in latest.changes if slide_of(change) == page.number],
        )
        for page in latest.pages
    ]
    slide = next(slide for slide in slides if slide.page.number == chosen)
    return editor | {
        "slides": slides,
        "slide": slide,
        "previews": state,
        "most_pictures": MAX_PICTURES,
        "deck_warnings": [warning for warning in dict.fromkeys(warnings) if not latest.page(slide_of(warning) or 0)],
        "verdicts": Counter(claim.verdict for claim in claims),
        "is_check_outdated": latest.check and is_check_outdated(deck, latest.check),
        "has_lost_a_source": not set(latest.sources) <= set(deck.source_digests),
        "revision": last_revision(folder, deck),
        "edits_kept_as": _edits_before(folder, latest),
        "caret": 0 if deck.edit else _start_of(text, slide.page),
    }


def _kind(line: str) -> str:
    return "table" if " | " in line else "excerpt" if _EXCERPT.match(line) else "text"


def _pictures(folder: DeckFolder, version: Version, state: str) -> dict[int, str]:
    """While they are being drawn, a slide that has not changed shows its earlier picture."""
    numbers = {page.number: page.number for page in version.pages}
    if state == "drawing" and version.number > 1:
        earlier = folder.version(version.number - 1)
        version, numbers = earlier, unchanged_slides(version, earlier) if earlier.design == version.design else {}
    drawn = {path.name for path in folder.previews(version.number).glob("*")}
    return {
        number: f"{version.number}/slides/{own}.png" for number, own in numbers.items() if picture_name(own) in drawn
    }


def _edits_before(folder: DeckFolder, version: Version) -> int | None:
    """A deck that was made anew holds nothing of the edits before it, so the visitor is told where they are."""
    earlier = version.number - 1
    return earlier if version.cause == "made" and earlier and folder.version(earlier).cause == "edited" else None


def _start_of(markdown: str, page: KeptSlide) -> int:
    """Counted as a browser counts: in UTF-16 units, with one for a line's end."""
    try:
        head, texts = slide_texts(markdown) or ("", [])
    except DraftDeckError:
        return 0
    before = "" if page.origin is None else head + "".join(texts[: page.origin])
    return len(before.replace("\r\n", "\n").encode("utf-16-le", "replace")) // 2
