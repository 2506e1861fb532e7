"""How a kept deck gains a version: from the model, from typed text or from an upload."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from draftdeck.deck import Slide, plain
from draftdeck.deck.model import notes_and_evidence
from draftdeck.errors import DraftDeckError
from draftdeck.making.sources import Document, read_document
from draftdeck.making.writer.plan import fingerprint
from draftdeck.messages import Notice, renumbered, slide_of
from draftdeck.pipeline import Outcome, render_text
from draftdeck.workbench.designs import design_of, image_loader
from draftdeck.workbench.differences import merged, overlaid, unchanged_slides
from draftdeck.workbench.records import FORMAT, Edit, KeptCheck, KeptDeck, KeptDesign, KeptSlide, Version
from draftdeck.workbench.set_aside import TYPED_ELSEWHERE, set_aside
from draftdeck.workbench.store import DeckFolder


def version_of(outcome: Outcome, chosen: KeptDesign, **fields: Any) -> Version:
    deck, pages = outcome.deck, []
    cover = Slide(title=deck.title, lead=deck.subtitle, notes=deck.notes, evidence=deck.evidence)
    for number, origin in enumerate(outcome.origins, outcome.kept_slides + 1):
        slide = cover if origin is None else deck.slides[origin]
        # Joined as format 1 had them, so that its slides are still found again.
        slide = slide.model_copy(update={"notes": notes_and_evidence(slide), "evidence": ""})
        body = slide.model_dump_json(exclude={"title"}, exclude_defaults=True)
        pages.append(
            KeptSlide(
                number=number,
                title=plain(slide.title),
                notes=slide.notes,
                origin=origin,
                fingerprint=fingerprint(slide.title + body),
                body_fingerprint="" if body == "{}" else fingerprint(body),
            )
        )
    known = {"markdown": outcome.markdown, "warnings": list(outcome.warnings), "changes": list(outcome.changes)}
    design = chosen.model_copy(deep=True)
    return Version(format=FORMAT, title=pages[0].title, design=design, pages=pages, **known | fields)


def uploaded_version(document: Document) -> Version:
    pages = [KeptSlide(number=number, title=title) for number, title in enumerate(document.slide_titles, 1)]
    return Version(format=FORMAT, cause="uploaded", title=PurePath(document.name).stem, pages=pages)


def changed_file(old: Version, pptx: bytes, **fields: Any) -> Version:
    """The next version of an uploaded PowerPoint file."""
    return uploaded_version(read_document(pptx, "deck.pptx")).model_copy(update={"title": old.title, **fields})


def inherit(old: Version, new: Version) -> None:
    """What the writer warned of, and what a check found, still holds for the slides that have not changed."""
    numbers = unchanged_slides(old, new)
    lasting = _lasting(old.writers_warnings, numbers)
    new.warnings = _distinct([*new.warnings, *lasting])
    new.writers_warnings = _distinct([*new.writers_warnings, *lasting])
    new.sources = old.sources
    if check := old.check:
        claims = [one.model_copy(update={"slide": numbers[one.slide]}) for one in check.claims if one.slide in numbers]
        new.check = KeptCheck(
            claims=claims,
            warnings=_lasting(check.warnings, numbers),
            sources=check.sources,
            is_of_earlier_text=check.is_of_earlier_text
            or len(claims) < len(check.claims)
            or old.markdown.splitlines() != new.markdown.splitlines(),
        )


def is_check_outdated(deck: KeptDeck, check: KeptCheck) -> bool:
    return bool(deck.edit) or check.is_of_earlier_text or check.sources not in (None, deck.source_digests)


def set_text(folder: DeckFolder, deck: KeptDeck, base: int, text: str, seen: Sequence[str] = ()) -> None:
    """Keeps what was typed over the Markdown of version `base`, which its window last knew as one of `seen`.

    What another window has saved since is joined to it at once. The model's changes wait until the slides are updated.
    """
    if seen and deck.edit:
        base = deck.edit.base
    elif seen:
        since = map(folder.version, range(deck.latest, base, -1))
        base = next((version.number for version in since if not version.is_by_model), base)
    started_from = folder.version(base).markdown if base else ""
    current = deck.edit.text if deck.edit else started_from
    if seen and current.splitlines() not in [one.splitlines() for one in (text, *seen)]:
        text, beaten = overlaid(seen[0], current, text)
        set_aside(deck, TYPED_ELSEWHERE, beaten)
    deck.edit = None if text.splitlines() == started_from.splitlines() else Edit(base=base, text=text)


def has_pending_edits(deck: KeptDeck, latest: Version | None) -> bool:
    """Whether the text or the design has changed since the latest version."""
    return bool(deck.edit or (latest and latest.markdown and latest.design != deck.design))


def edited_version(folder: DeckFolder, deck: KeptDeck) -> tuple[Version, Outcome] | None:
    """The deck as it now stands, if that is not its latest version. Nothing is stored."""
    latest = folder.version(deck.latest) if deck.latest else None
    if not has_pending_edits(deck, latest):
        return None
    text, pictures, warnings = current_text(folder, deck, latest)
    if not text.strip():
        raise DraftDeckError(Notice("The deck's text is empty. Write something, or discard the edits."))
    outcome = render_text(text, design_of(folder, deck.design), image_loader(folder, deck.design, pictures))
    warnings = [*warnings, *outcome.warnings]
    version = version_of(outcome, deck.design, cause="edited", markdown=text, pictures=pictures, warnings=warnings)
    if latest:
        inherit(latest, version)
    return version, outcome


def keep_edits(folder: DeckFolder, deck: KeptDeck) -> Outcome | None:
    """Makes a version of the edits, if there are any."""
    if not (edited := edited_version(folder, deck)):
        return None
    version, outcome = edited
    folder.add_version(deck, version, outcome.pptx)
    deck.edit = None
    return outcome


def current_text(
    folder: DeckFolder, deck: KeptDeck, latest: Version | None
) -> tuple[str, dict[str, str], Sequence[str]]:
    """The model may have made a version while the user typed, and then the text takes the changes of both."""
    if not latest:
        return deck.edit.text if deck.edit else "", {}, ()
    if not deck.edit:
        return latest.markdown, latest.pictures, ()
    base = folder.version(deck.edit.base) if deck.edit.base else None
    since = [folder.version(number) for number in range(deck.edit.base + 1, deck.latest + 1)]
    if all(version.cause == "edited" for version in since):
        return deck.edit.text, latest.pictures, ()
    if base and (both := merged(base.markdown, deck.edit.text, latest.markdown)):
        return both, base.pictures | latest.pictures, ()
    warning = Notice(
        "You and the model changed the same lines, so this is your text. The model's is version {latest}.",
        latest=deck.latest,
    )
    return deck.edit.text, base.pictures if base else {}, [warning]


def _lasting(warnings: Iterable[str], numbers: Mapping[int, int]) -> list[str]:
    """Those about the whole deck, and those about the slides in `numbers`, under their new numbers."""
    lasting = []
    for warning in warnings:
        if (slide := slide_of(warning)) is None:
            lasting.append(warning)
        elif slide in numbers:
            lasting.append(renumbered(warning, numbers[slide]))
    return lasting


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))
