"""Translates slides of a file, marks their language, and names what had to stay."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from draftdeck.making.editing import EditedDeck
from draftdeck.making.editing.markup import Element, find, first, insert_before, made
from draftdeck.making.editing.slide_list import SECTIONS
from draftdeck.making.editing.slides import shapes_in
from draftdeck.making.editing.styled_text import unmarked
from draftdeck.making.facts.labels import is_wide_text
from draftdeck.making.revising.edits import apply_edits
from draftdeck.making.revising.fitting import Fit
from draftdeck.making.revising.lines import Line, SlideLines
from draftdeck.making.revising.translation import Translated, Translation, edits_of, has_words, shared_terms
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import as_outline, side_by_side
from draftdeck.making.writer.planned.changes import RevisionError
from draftdeck.messages import Notice
from draftdeck.text.measures import first_tokens

_TERMS_A_CALL, _TITLE_TOKENS, _LONGEST_QUOTE = 40, 400, 60
_NAME_OF_A_FILE = re.compile(r".*\.\w{3,4}", re.DOTALL)
_TRIANGLE = re.compile(r"[▲△] ?[\d¥$]")


def translate(
    by_position: Mapping[int, SlideLines],
    fits: Mapping[int, Sequence[Fit]],
    instruction: str,
    assignment: Assignment,
    *,
    is_whole: bool,
) -> list[tuple[int | None, str]]:
    """Into the assignment's language. If the deck `is_whole` in it, its sections and its defaults follow.

    Returns warnings, each with the position of its slide if it has one.
    """
    slides = list(by_position.values())
    deck, control = slides[0].slide.deck, assignment.control
    titles = first_tokens("; ".join(one.page.title.replace("\n", " ") for one in slides), _TITLE_TOKENS)
    context = f"The instruction for the deck: {instruction}\nThe deck's slides: {titles}"
    named = [(one, "name") for one in find(deck.main.xml, f"{SECTIONS}/*[@name]|p:custShowLst/*[@name]") if is_whole]
    named += [(one, "descr") for slide in slides for one in find(slide.slide.part.xml, "//p:cNvPr[@descr != '']")]
    unseen = {place: " ".join(place[0].get(place[1]).split()) for place in named}
    shared = shared_terms(slides)
    shared += [
        Line("label", None, text) for text in dict.fromkeys(unseen.values()) if not _NAME_OF_A_FILE.fullmatch(text)
    ]
    batches = [shared[at : at + _TERMS_A_CALL] for at in range(0, len(shared), _TERMS_A_CALL)]
    found = _run(
        [Translation(one, None, context, assignment) for one in batches],
        replace(assignment, control=as_outline(control)),
    )
    terms = {old: new for one in found for old, new in one.texts.items()}
    results = _run(
        [Translation(one.lines, one, context, assignment, terms, fits[at]) for at, one in by_position.items()],
        assignment,
    )
    for (element, name), text in unseen.items():
        element.set(name, unmarked(terms[text]) if text in terms else element.get(name))
    warnings: list[tuple[int | None, str]] = []
    for (at, slide), result in zip(by_position.items(), results, strict=True):
        apply_edits(slide, edits_of(slide.lines, result.texts))
        _mark_language(slide, result, assignment.language)
        warnings += [(at, warning) for warning in _left(slide, result, assignment.language)]
    if is_whole:
        _mark_default(deck, assignment.language)
    return warnings + [(None, warning) for warning in _left_in_the_design(slides, assignment.language)]


def _run(translations: Sequence[Translation], assignment: Assignment) -> list[Translated]:
    results = side_by_side([one.results for one in translations], assignment.model, assignment.control)
    if not all(results):
        raise RevisionError(Notice("time ran out"))
    return [one for one in results if one]


def _mark_language(slide: SlideLines, result: Translated, language: str) -> None:
    """PowerPoint picks fonts, breaks lines and checks spelling by these marks."""
    left = {one.element for line in slide.lines if line.text in result.faults for one in line.paragraphs}
    shapes = [*slide.shapes, *filter(None, [slide.slide.notes])]
    for shape in (one for one in shapes if one.kind in ("text", "table", "chart", "smartart")):
        for paragraph in (one.element for one in shape.paragraphs if one.element not in left):
            for run in find(paragraph, "a:r[not(a:rPr)]"):
                insert_before(run, made("<a:rPr/>"), ("t",))
            _mark(find(paragraph, "*/a:rPr|a:endParaRPr"), language)
        for own in find(shape.chart.part.xml, "c:lang") if shape.chart and shape not in slide.stuck else ():
            own.set("val", language)


def _mark_default(deck: EditedDeck, language: str) -> None:
    _mark(find(deck.main.xml, "p:defaultTextStyle//a:defRPr[@lang]"), language)
    for part in deck.package.root.related("core-properties"):
        for own in find(part.xml, "*[local-name()='language']"):
            own.text = language


def _mark(looks: Sequence[Element], language: str) -> None:
    for look in looks:
        look.set("lang", language)
        look.attrib.pop("altLang", "")


def _left(slide: SlideLines, result: Translated, language: str) -> Iterator[str]:
    for text, fault in result.faults.items():
        yield Notice('"{text}" was not translated: {message}.', text=unmarked(text)[:_LONGEST_QUOTE], message=fault)
    if not result.is_reviewed:
        yield Notice("The figures of its translation were checked, but not all of its meaning.")
    for shape in slide.shapes:
        codes = find(shape.chart.part.xml, "//c:numFmt/@formatCode|//c:formatCode/text()") if shape.chart else []
        units = [one for code in codes for one in re.findall(r'"([^"]*)"', code) if _is_foreign(one, language)]
        if shape in slide.stuck:
            yield Notice(
                'The labels of "{name}" were not translated, as {message}.',
                name=shape.plain_name,
                message=slide.stuck[shape],
            )
        elif units:
            yield Notice('The number format of "{name}" still shows "{text}".', name=shape.plain_name, text=units[0])
        elif shape.kind in ("chartex", "object", "add-in"):
            yield Notice('"{name}" cannot be changed here, so it was not translated.', name=shape.plain_name)
    if not language.startswith("ja") and any(_TRIANGLE.match(line.words) for line in slide.lines):
        yield Notice("Its figures keep ▲ or △, which is a minus in Japanese and may be read as a rise.")


def _left_in_the_design(slides: Sequence[SlideLines], language: str) -> Iterator[str]:
    layouts = {layout: one.slide for one in slides for layout in one.slide.part.related("slideLayout")}
    parts = {part: slide for layout, slide in layouts.items() for part in (layout, *layout.related("slideMaster"))}
    shapes = [shape for part, slide in parts.items() for shape in shapes_in(slide, part) if not shape.placeholder]
    texts = [one.text.strip() for shape in shapes for one in shape.paragraphs if first(one.element, "a:r") is not None]
    if words := [text for text in dict.fromkeys(texts) if _is_foreign(text, language)]:
        yield Notice(
            "The words of the slide master and its layouts were not translated: {text}",
            text=" / ".join(words)[: 3 * _LONGEST_QUOTE],
        )


def _is_foreign(text: str, language: str) -> bool:
    """As far as its script tells. A few Latin letters are at home everywhere."""
    is_wide = language.startswith(("ja", "zh", "ko"))
    return has_words(text) and is_wide_text(text) != is_wide and (not is_wide or len(text.strip()) > 3)
