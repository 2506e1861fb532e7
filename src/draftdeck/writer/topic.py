"""Writes a deck from a topic alone: the model's outline, then its slides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from draftdeck.deck import Deck, Slide, escape
from draftdeck.errors import DraftDeckError
from draftdeck.text import detect_language
from draftdeck.writer.asking import Control, Message, Model, Progress
from draftdeck.writer.checking import line_faults, point_faults
from draftdeck.writer.drafting import Answer, Attempt, Question, record, text_list
from draftdeck.writer.layout import lay_out
from draftdeck.writer.parallel import attempt_all
from draftdeck.writer.phrases import language_name
from draftdeck.writer.result import Written, WrittenSlide, assemble
from draftdeck.writer.room import Room
from draftdeck.writer.wording import as_line, estimate_tokens

NO_SOURCE = "There is no source document, so the model supplied every fact and figure. Check them before you present."
_DEFAULT_SLIDES = 8
_TOKENS_PER_OUTLINE_ENTRY = 70
_TOKENS_PER_SLIDE = 600
_NEIGHBOURS_SHOWN = 4
# For each visual: its points' form, then how few and how many there may be.
_FORMS = {
    "bullets": ("short bullets", 3, 5),
    "cards": ('bullets, each as "Keyword: short explanation"', 3, 4),
    "steps": ('steps in order, each as "Name: what happens"', 3, 5),
    "timeline": ('stages in order, each as "When: what happens"', 3, 5),
    "compare": ('alternatives, each as "Name: its strengths and weaknesses"', 2, 3),
    "matrix": ('quadrants, each as "Name: what belongs there"', 4, 4),
}


@dataclass(frozen=True)
class TopicOutline:
    topic: str
    cover: Deck
    slides: list[tuple[str, str]]
    """Each slide's headline and visual."""
    warnings: list[str]

    def briefing(self, index: int) -> str:
        """Returns the topic and one slide's headline, with those around it so that they are not repeated."""
        around = self.slides[max(0, index - _NEIGHBOURS_SHOWN) : index + _NEIGHBOURS_SHOWN + 1]
        others = "; ".join(headline for headline, _ in around if headline != self.slides[index][0])
        return (
            f"Topic: {self.topic}\nOther slides cover: {others or '-'}\nThis slide's headline: {self.slides[index][0]}"
        )

    def markdown_prompt(self, index: int) -> str:
        """Returns a prompt that a model answers with the slide in the deck's Markdown form."""
        headline, visual = self.slides[index]
        form, least, most = _FORMS[visual]
        body = "- …" if visual == "bullets" else f"::: {visual}\n- …: …\n:::"
        return (
            f"{self.briefing(index)}\n\nWrite this one slide in {language_name(self.cover.lang)}, "
            f"with {least} to {most} {form}. Invent no statistics or names. "
            "Add two sentences of notes for the speaker. Answer with only Markdown, in this form:\n\n"
            f"## {escape(headline)}\n{body}\n::: notes\n…\n:::"
        )


def outline_topic(topic: str, slides: int | None, language: str, model: Model, control: Control) -> TopicOutline:
    """Asks the model for a headline and a visual for each slide. `slides` counts the cover."""
    control.on_progress(Progress("outline"))
    language, count = language or detect_language(topic), (slides or _DEFAULT_SLIDES) - 1
    entry = record(headline=str, visual={"type": "string", "enum": list(_FORMS)})
    allowance = _TOKENS_PER_OUTLINE_ENTRY * (count + 2)
    if allowance + estimate_tokens(topic) > model.context_tokens:
        raise DraftDeckError(
            f"The topic and an outline of {count + 1} slides do not fit the model's {model.context_tokens:,} tokens. "
            "Ask for fewer slides, or give a long text as a source document."
        )

    def slide_faults(planned: list[Answer]) -> Iterator[str]:
        if len(planned) < count:
            yield f"it has {len(planned)} slides, not {count}"
        yield from point_faults([slide["headline"] for slide in planned], language)

    instruction = (
        f"Plan a presentation in {language_name(language)}: a title, a subtitle and {count} slides that tell one story "
        "and end with what to do next. Each headline is a short sentence that states that slide's point. "
        f"Give each slide the visual that suits it: {', '.join(_FORMS)}."
    )
    question = Question(
        (Message("system", instruction),),
        topic,
        record(title=str, subtitle=str, slides={"type": "array", "items": entry, "minItems": count, "maxItems": count}),
        allowance,
        {"title": line_faults, "slides": slide_faults},
    )
    [result] = attempt_all([question], model, replace(control, on_progress=lambda _: None))
    if result.answer is None:
        raise DraftDeckError(f"The model gave no outline: {result.fault}. Try again, or give a source document.")
    planned = [(as_line(slide["headline"]), slide["visual"]) for slide in result.answer["slides"][:count]]
    title, subtitle = as_line(result.answer["title"]) or topic, as_line(result.answer["subtitle"])
    warnings = [NO_SOURCE, *(f"The outline has a fault: {fault}." for fault in result.faults.get("slides", ()))]
    return TopicOutline(topic, Deck(title=escape(title), subtitle=escape(subtitle), lang=language), planned, warnings)


def write_from_topic(
    topic: str, slides: int | None, language: str, model: Model, room: Room, control: Control
) -> Written:
    """`slides` counts the cover; an empty `language` means the topic's own."""
    outline = outline_topic(topic, slides, language, model, control)
    attempts = attempt_all([_question(outline, index) for index in range(len(outline.slides))], model, control)
    written = [_finish(*planned, attempt, room) for planned, attempt in zip(outline.slides, attempts, strict=True)]
    return assemble(outline.cover, written, outline.warnings)


def _question(outline: TopicOutline, index: int) -> Question:
    form, least, most = _FORMS[outline.slides[index][1]]
    instruction = (
        f"Write one slide in {language_name(outline.cover.lang)}, with two sentences of notes for the speaker. "
        "Invent no statistics or names."
    )
    return Question(
        (Message("system", instruction),),
        f"{outline.briefing(index)}\nWrite {least} to {most} {form}.",
        record(bullets=text_list(least, most), notes=str),
        _TOKENS_PER_SLIDE,
        {"bullets": lambda points: point_faults(points, outline.cover.lang)},
    )


def _finish(headline: str, visual: str, attempt: Attempt, room: Room) -> WrittenSlide:
    """With no source to fall back on, a faulty slide keeps its sound points, or else only its headline."""
    answer = attempt.answer or {"bullets": [], "notes": ""}
    points: list[str] = []
    for point in map(as_line, answer["bullets"]):
        if not any(point_faults([*points, point])):
            points.append(point)
    slide, left_out = lay_out(Slide(title=escape(headline), notes=answer["notes"]), points, room, visual=visual)
    if left_out:
        slide = slide.model_copy(update={"notes": "\n".join([slide.notes, *points[-left_out:]])})
    warnings = [f"needs your attention: {attempt.fault}."] if attempt.faults else []
    warnings += [f"{left_out} of its points did not fit the template and are in the notes."] if left_out else []
    return WrittenSlide(slide, "fallback" if attempt.faults else "model", warnings)
