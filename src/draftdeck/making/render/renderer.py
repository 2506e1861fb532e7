"""A deck to a PowerPoint file."""

import re
from collections.abc import Callable
from functools import cache

from draftdeck.deck import Deck, Span, plain
from draftdeck.deck.model import notes_and_evidence
from draftdeck.errors import DraftDeckError
from draftdeck.limits import MAX_SLIDES, check_count
from draftdeck.limits.pictures import CheckedImage, checked_image
from draftdeck.making.render.design import Design, ImageLoader, Rendered
from draftdeck.making.render.images import uploaded_images
from draftdeck.making.render.layout.pages import Composer, Spread
from draftdeck.making.render.ooxml.presentation import DeckFile
from draftdeck.making.render.steady_colours import with_steady_colours
from draftdeck.making.render.style import clean_spans
from draftdeck.making.render.templates.template import load_template
from draftdeck.messages import Notice, on_slide
from draftdeck.text import clean
from draftdeck.text.language import likely_language

DEFAULT_DESIGN = Design()
_LANGUAGE = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{2,8})*)")
# PowerPoint picks fonts and line breaks by the full tag.
_REGIONS = {"ja": "-JP", "en": "-US", "zh": "-CN", "ko": "-KR", "de": "-DE", "fr": "-FR", "es": "-ES"}


def render_deck(
    deck: Deck,
    design: Design = DEFAULT_DESIGN,
    images: ImageLoader | None = None,
    *,
    pause: Callable[[], None] = lambda: None,
) -> Rendered:
    """`pause` is called for every slide, so that the caller can cancel by raising, or let other work run."""
    check_count(len(deck.slides), MAX_SLIDES, Notice("slides"), Notice("The deck"))
    deck = _with_evidence_in_notes(deck) if design.notes == "evidence" else deck
    deck = with_steady_colours(deck)
    template, lang = load_template(design), _language(deck)
    composer = Composer(template, deck, lang, _checked(images or uploaded_images({})))
    warnings = [*template.warnings, *composer.warnings]
    spreads, origins = _spreads(deck, composer, template.kept, warnings, pause)
    if not spreads:
        raise DraftDeckError(Notice("The deck has no title and no slides."))
    file = DeckFile(template.pptx)
    for page in composer.pages(
        spreads,
        lambda number, warning: warnings.append(on_slide(number, warning)),
    ):
        pause()
        file.add(page)
    if design.append_to is None:
        file.describe(plain(deck.title), deck.author, lang)
    pptx = file.save(plain(deck.title), is_proposal=deck.kind == "proposal")
    return Rendered(pptx, len(origins), tuple(dict.fromkeys(warnings)), tuple(origins), template.kept)


def _with_evidence_in_notes(deck: Deck) -> Deck:
    slides = [slide.model_copy(update={"notes": notes_and_evidence(slide)}) for slide in deck.slides]
    return deck.model_copy(update={"notes": notes_and_evidence(deck), "slides": slides})


def _spreads(
    deck: Deck, composer: Composer, kept: int, warnings: list[str], pause: Callable[[], None]
) -> tuple[list[Spread], list[int | None]]:
    """The fitted slides, and for each of their pages the slide that it comes from."""
    heading = clean_spans(deck.title) if _has_text(deck.title) else ()
    spreads = [composer.cover(deck)] if heading else []
    origins: list[int | None] = [None] * sum(spread.pages for spread in spreads)
    if not heading and any(map(_has_text, (deck.subtitle, deck.author, deck.image, deck.notes))):
        warnings.append(
            Notice("The deck has no title and so no cover: its subtitle, author and cover notes are left out.")
        )
    sections = 0
    for index, slide in enumerate(deck.slides):
        pause()
        sections += slide.kind == "section"
        number = kept + len(origins) + 1
        if not _has_text(slide.title):
            warnings.append(Notice("Slide {slide}: It has no title, so it was given one.", slide=number))
        elif slide.kind == "section":
            heading = clean_spans(slide.title)
        stand_in = heading or (Span(str(number)),)
        spreads.append(composer.spread(slide, stand_in, sections if slide.kind == "section" else None))
        origins += [index] * spreads[-1].pages
        check_count(
            len(origins), 2 * MAX_SLIDES, Notice("slides once its text and tables are continued"), Notice("The deck")
        )
    return spreads, origins


def _has_text(rich: str) -> bool:
    return bool(clean(plain(rich)).strip())


def _checked(images: ImageLoader) -> Callable[[str], CheckedImage | str]:
    @cache
    def image(name: str) -> CheckedImage | str:
        try:
            return checked_image(images(name), name)
        except DraftDeckError as error:
            return str(error)

    return image


def _language(deck: Deck) -> str:
    if match := _LANGUAGE.fullmatch(deck.lang.strip()):
        return match[1].lower() + (match[2].replace("_", "-") or _REGIONS.get(match[1].lower(), ""))
    sample = [deck.title, deck.subtitle]
    for slide in deck.slides[:30]:
        sample += [slide.title, slide.lead, slide.takeaway]
        sample += _strings([block.model_dump(exclude_defaults=True) for block in slide.blocks[:4]])
    # Office's mark for text in no known language, which it does not proofread.
    return likely_language("\n".join(sample)) or "x-none"


def _strings(value: object) -> list[str]:
    if isinstance(value, dict):
        value = [
            item for key, item in value.items() if key not in ("type", "kind", "align", "path", "language", "icon")
        ]
    if isinstance(value, list):
        return [text for item in value[:10] for text in _strings(item)]
    return [value[:500]] if isinstance(value, str) else []
