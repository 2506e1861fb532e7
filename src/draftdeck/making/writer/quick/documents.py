"""Writes a deck from documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.deck import Deck, Slide, escape, plain
from draftdeck.making.control import Control, Progress
from draftdeck.making.llm.model import Message, Model
from draftdeck.making.llm.questions import Question, record
from draftdeck.making.sources import Document, SourceTable
from draftdeck.making.writer.assignment import language_of
from draftdeck.making.writer.calls import Attempt, attempt_all
from draftdeck.making.writer.citations import citation
from draftdeck.making.writer.phrases import language_name, phrases
from draftdeck.making.writer.quick import charts, tables
from draftdeck.making.writer.quick.checks import Evidence, point_faults
from draftdeck.making.writer.quick.layout import agenda
from draftdeck.making.writer.quick.material import Stock, take_stock
from draftdeck.making.writer.quick.outline import make_outline
from draftdeck.making.writer.quick.source_slide import DeckContext, SourceSlide
from draftdeck.making.writer.quick.words import as_line
from draftdeck.making.writer.result import WrittenDeck, WrittenSlide, assemble
from draftdeck.making.writer.room import Room
from draftdeck.messages import Notice

# The rest of a context goes to the instruction, a correction and the answer.
_SHARE_OF_CONTEXT_FOR_SOURCE = 5
_MOST_SOURCE_TOKENS = 6000
_COVER_TOKENS = 300
_BLANK = Slide(title="-", source="-")


def write_from_documents(
    documents: Sequence[Document],
    topic: str,
    slides: int | None,
    language: str,
    model: Model,
    room: Room,
    control: Control,
) -> WrittenDeck:
    """No document may be empty. `slides` counts the cover; an empty `language` means the documents' own."""
    control.on_progress(Progress("outline"))
    stock = take_stock(documents, topic, control.pause)
    own_language = language_of(documents)
    context = DeckContext(
        title=stock.title,
        focus=topic,
        language=language or own_language,
        source_language=own_language,
        translated=bool(language) and language.split("-")[0] != own_language.split("-")[0],
        source_tokens=min(_MOST_SOURCE_TOKENS, model.context_tokens // _SHARE_OF_CONTEXT_FOR_SOURCE),
        room=room,
    )

    def rows_that_fit(table: SourceTable) -> int:
        return len(table.rows if charts.as_chart(table, own_language) else tables.trimmed(table, _BLANK, room).rows)

    outline = make_outline(stock.pieces, None if slides is None else slides - 1, rows_that_fit)
    planned = [SourceSlide(material, context, is_first=not index) for index, material in enumerate(outline.slides)]
    questions = []
    for one in planned:
        control.pause()
        questions += [one.question] if one.question else []
    if context.translated:
        questions.append(_cover_question(stock, context.language))
    attempts = iter(attempt_all(questions, model, control))
    written: list[WrittenSlide] = []
    for one in planned:
        control.pause()
        written.append(one.finish(next(attempts) if one.question else None, written[-1].slide if written else None))
    written = _numbered_where_alike(written)
    if outline.has_agenda:
        headings = (
            [plain(one.slide.title) for one in written] if context.translated else [one.heading for one in planned]
        )
        written.insert(0, WrittenSlide(agenda(phrases(context.language).agenda, headings, room), "source"))

    warnings = [warning for document in documents for warning in document.warnings]
    if slides is not None and len(written) + 1 < slides:
        warnings.append(
            Notice(
                "The source has material for {count} slides, not {slides}; nothing was made up.",
                count=len(written) + 1,
                slides=slides,
            )
        )
    if (read := sum(len(one.excerpt) for one in planned)) < (
        held := sum(len(one.material.sentences) for one in planned)
    ):
        warnings.append(
            Notice(
                "The source is long: each slide was written from the most informative sentences of its part, "
                "{read:,} of {held:,} in all. The notes hold them.",
                read=read,
                held=held,
            )
        )
    return assemble(_cover(stock, documents, context.language, next(attempts, None), warnings), written, warnings)


def _cover_question(stock: Stock, language: str) -> Question:
    lines = [stock.title, stock.subtitle]
    evidence = Evidence(lines, "", language, translated=True)
    instruction = f"Translate this title and subtitle into {language_name(language)}. Keep every number exactly."
    return Question(
        (Message("system", instruction),),
        f"Title: {lines[0]}\nSubtitle: {lines[1]}",
        record(title=str, subtitle=str),
        _COVER_TOKENS,
        {"title": lambda title: point_faults([title], evidence=evidence), "subtitle": evidence.faults},
        purpose="slide",
    )


def _cover(
    stock: Stock, documents: Sequence[Document], language: str, translation: Attempt | None, warnings: list[str]
) -> Deck:
    title, subtitle = stock.title, stock.subtitle
    if translation and translation.faults:
        warnings.append(Notice("Slide 1: was not translated: {message}.", message=translation.fault))
    elif translation and translation.answer:
        title, subtitle = as_line(translation.answer["title"]), subtitle and as_line(translation.answer["subtitle"])
    files = [replace(document.parts[0].place, headings=(), page=None) for document in documents]
    notes = f"{subtitle}\n\n{citation(files, language)}".strip()
    return Deck(title=escape(title), subtitle=escape(subtitle), lang=language, notes=notes)


def _numbered_where_alike(written: list[WrittenSlide]) -> list[WrittenSlide]:
    totals, seen = Counter(one.slide.title for one in written), Counter[str]()
    numbered = []
    for one in written:
        title = one.slide.title
        seen[title] += 1
        suffix = f" ({seen[title]}/{totals[title]})" if totals[title] > 1 else ""
        numbered.append(replace(one, slide=one.slide.model_copy(update={"title": title + suffix})))
    return numbered
