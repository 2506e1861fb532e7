"""The one path from input to a PowerPoint file, for the command line, the Dify tools, the dashboard and `bench`."""

import io
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import pptx
from pptx.presentation import Presentation

from draftdeck.deck import Deck, escape, parse_deck, to_markdown
from draftdeck.deck.forms import UNNAMED
from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.making.control import Control, Progress
from draftdeck.making.facts.claims import pages_of_document
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.tables import Query
from draftdeck.making.llm.model import Model
from draftdeck.making.refresh.own_decks import OwnDeck, has_links
from draftdeck.making.render import Design, ImageLoader, measure_room, render_deck, uploaded_images
from draftdeck.making.render.earlier import is_recorded_proposal
from draftdeck.making.sources import Document, read_document
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.decks import check_writer, chosen_writer, reading_warnings, write_deck
from draftdeck.making.writer.phrases import language_tag
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan
from draftdeck.making.writer.plan.markdown import plan_markdown, read_plan
from draftdeck.making.writer.plan.planner import is_stale, make_plan, ready_to_save
from draftdeck.making.writer.plan.prompts import slide_prompts
from draftdeck.making.writer.preparation import is_for_a_customer, known_kind, prepared
from draftdeck.making.writer.result import WrittenDeck
from draftdeck.messages import Notice, renumbered, slide_of
from draftdeck.pipeline.links import linked
from draftdeck.text import clean

MOST_SLIDES_WRITTEN = 200
DEFAULT_DESIGN = Design()
APPENDED_TO = Notice("The deck to append to")
_EVIDENCE_IN_A_PROPOSAL = Notice(
    "This deck is for a customer, and its notes quote your sources and name their files. Do not send this copy."
)


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Brief:
    """What to write. `slides` counts the cover; with no `language` the deck has that of its sources or topic.

    With sources, `topic` is the deck's purpose. A `plan` is the Markdown of `plan_deck`, and decides the slides.
    `thinking` lets the model think before it plans. With `source_notes`, a source deck's speaker notes are evidence.
    `kind` is decision, report, proposal, training or talk; with none, a capable model decides from the topic.
    """

    sources: Sequence[Upload] = ()
    topic: str = ""
    slides: int | None = None
    language: str = ""
    audience: str = ""
    writer: str = "auto"
    plan: str = ""
    thinking: bool = False
    source_notes: bool = False
    kind: str = ""

    def __post_init__(self) -> None:
        if not (self.sources or self.topic.strip() or self.plan.strip()):
            raise DraftDeckError(Notice("Give a source document or a topic."))
        check_writer(self.writer)
        object.__setattr__(self, "kind", known_kind(self.kind))
        if self.plan.strip() and read_plan(self.plan).made_from and not self.sources:
            raise DraftDeckError(Notice("This plan was made from source files. Give them, or newer ones, with it."))
        object.__setattr__(self, "audience", " ".join(clean(self.audience).split()))
        if self.slides is not None and not 2 <= self.slides <= MOST_SLIDES_WRITTEN:
            raise DraftDeckError(
                Notice(
                    "Ask for 2 to {most_slides_written} slides, counting the cover, not {slides}.",
                    most_slides_written=MOST_SLIDES_WRITTEN,
                    slides=self.slides,
                )
            )
        object.__setattr__(self, "topic", " ".join(clean(self.topic).split()))
        object.__setattr__(self, "language", language_tag(self.language) if self.language.strip() else "")


@dataclass(frozen=True)
class Outcome:
    """A finished deck. The counts of who wrote the slides are None where no model was involved."""

    deck: Deck
    markdown: str
    pptx: bytes = field(repr=False)
    slides: int
    warnings: tuple[str, ...]
    render_seconds: float
    images: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """The sources' pictures that the Markdown names."""
    model_slides: int | None = None
    fallback_slides: int | None = None
    source_slides: int | None = None
    writer: str | None = None
    """`planned` or `quick`."""
    kind: str = "deck"
    """`deck`, or `revision` for a deck that was only changed."""
    kept_slides: int = 0
    """How many slides of `Design.append_to` come before the new ones, which `slides` counts."""
    origins: tuple[int | None, ...] = ()
    """For each new slide of the file, its index in `deck.slides`; None for the cover."""
    changes: tuple[str, ...] = ()
    """Of a revision, a line for each thing that changed."""
    queries: tuple[Query, ...] = field(default=(), repr=False)
    """What the plan asked of the sources' tables, from which its figures can be computed again."""

    @cached_property
    def presentation(self) -> Presentation:
        """The deck in python-pptx, to work on further. Save it to keep your changes: `pptx` stays as it is."""
        return pptx.Presentation(io.BytesIO(self.pptx))


@dataclass(frozen=True)
class Plan:
    """The cover as Markdown, and for each slide a prompt that a model answers with that slide's Markdown.

    `markdown` is the plan for a person to edit, and for `Brief.plan`.
    """

    cover: str
    slides: list[str]
    warnings: tuple[str, ...]
    markdown: str = ""
    writer: str | None = None


def read_sources(brief: Brief, control: Control | None = None) -> list[Document]:
    """Reads a brief's files. A caller that must start an engine first can refuse bad ones before it does."""
    return read_uploads(brief.sources, control or Control(), brief.source_notes)


def read_uploads(sources: Sequence[Upload], control: Control, source_notes: bool = False) -> list[Document]:
    documents = []
    for done, upload in enumerate(sources):
        control.on_progress(Progress("reading", done, len(sources)))
        document = read_document(upload.data, upload.name, pause=control.pause, speaker_notes=source_notes)
        if not document.parts:
            raise DraftDeckError(Notice("{file} has no text to make slides from.", file=document.name))
        documents.append(document)
    return documents


def make_deck(
    brief: Brief,
    model: Model,
    design: Design = DEFAULT_DESIGN,
    control: Control | None = None,
    documents: Sequence[Document] | None = None,
) -> Outcome:
    """Writes and renders a deck. `documents` are the brief's sources, if they have been read already."""
    control = control or Control()
    assignment, plan = _prepared(brief, model, design, control, documents)
    written = write_deck(assignment, chosen_writer(brief.writer, model), plan)
    return written_outcome(written, assignment.index, design, control)


def written_outcome(
    written: WrittenDeck,
    index: Index,
    design: Design,
    control: Control,
    scope: tuple[str, str] | None = None,
    withheld: Collection[str] = (),
) -> Outcome:
    """Renders and links a deck. One that was made from the rows with one value in a column has the two as `scope`."""
    outcome = rendered_outcome(
        written.deck, to_markdown(written.deck), written.warnings, design, uploaded_images(written.images), control
    )
    return replace(
        linked(outcome, index, control, scope=scope, withheld=withheld),
        images=written.images,
        model_slides=written.authors.count("model"),
        fallback_slides=written.authors.count("fallback"),
        source_slides=written.authors.count("source"),
        writer=written.writer,
        queries=written.queries,
    )


def plan_deck(
    brief: Brief,
    model: Model,
    control: Control | None = None,
    design: Design = DEFAULT_DESIGN,
    documents: Sequence[Document] | None = None,
) -> Plan:
    """Makes the storyline alone: to be edited, or for a caller that has each slide written by itself."""
    assignment, given = _prepared(brief, model, design, control or Control(), documents)
    plan, writer = make_plan(assignment, chosen_writer(brief.writer, model), given)
    plan = ready_to_save(plan, assignment)
    blank = assignment.phrases.blank
    warnings = [*reading_warnings(assignment, plan), *dict.fromkeys(assignment.warnings)]
    for number, slide in enumerate(plan.slides, 2) if assignment.documents else ():
        if not slide.evidence and slide.visual not in SIGNPOSTS:
            warnings.append(
                Notice(
                    'Slide {slide}: the sources hold no evidence for "{text}". Fill it in or delete it.',
                    slide=number,
                    text=slide.message,
                )
            )
        elif blank in slide.message:
            warnings.append(
                Notice(
                    "Slide {slide}: its message had a figure that is not in the source, so {blank} stands there.",
                    slide=number,
                    blank=blank,
                )
            )
    cover = Deck(
        title=escape(plan.title),
        subtitle=escape(plan.subtitle),
        lang=assignment.language,
        kind=assignment.recorded_kind,
    )
    return Plan(to_markdown(cover), slide_prompts(plan, assignment), tuple(warnings), plan_markdown(plan), writer)


def _prepared(
    brief: Brief, model: Model, design: Design, control: Control, documents: Sequence[Document] | None
) -> tuple[Assignment, DeckPlan | None]:
    assignment, plan = assignment_of(brief, model, design, control, documents)
    writer = chosen_writer(brief.writer, model)
    kind = "proposal" if _adds_to_a_proposal(brief, design, assignment, writer) else brief.kind
    return prepared(replace(assignment, kind=kind), writer, plan, wants_script=design.notes == "script")


def _adds_to_a_proposal(brief: Brief, design: Design, assignment: Assignment, writer: str) -> bool:
    if not (design.append_to and assignment.documents):
        return False
    if is_recorded_proposal(design.append_to, APPENDED_TO):
        return True
    if brief.kind or writer != "planned" or not (text := text_of_file(design.append_to, assignment.control)):
        return False
    request = f"Add slides.\n{assignment.briefing if assignment.topic or assignment.audience else ''}"
    verdict = is_for_a_customer(text, request, assignment.model, assignment.with_half_the_time().control)
    return verdict is not False


def text_of_file(pptx: bytes, control: Control) -> str:
    """Returns the titles and sentences of a deck, or nothing if it has none."""
    try:
        document = read_document(pptx, "deck.pptx", pause=control.pause)
    except CancelledError:
        raise
    except DraftDeckError:
        return ""
    return "\n".join(line for page in pages_of_document(document) for line in (page.title, *page.lines)).strip()


def assignment_of(
    brief: Brief, model: Model, design: Design, control: Control, documents: Sequence[Document] | None
) -> tuple[Assignment, DeckPlan | None]:
    """What the brief leaves open, its plan may say."""
    room, plan = measure_room(design), read_plan(brief.plan) if brief.plan.strip() else None
    index = Index(documents or read_sources(brief, control), control.pause)
    assignment = Assignment(
        index, model, room, control, brief.topic, brief.audience, brief.slides, brief.language, brief.thinking
    )
    if plan is None:
        return assignment, None
    if len(plan.slides) >= MOST_SLIDES_WRITTEN:
        raise DraftDeckError(
            Notice(
                "The plan has {count} slides, and at most {most_slides_written} are written.",
                count=len(plan.slides) + 1,
                most_slides_written=MOST_SLIDES_WRITTEN,
            )
        )
    if brief.slides not in (None, len(plan.slides) + 1):
        assignment.warnings.append(
            Notice(
                "The plan has {count} slides, so {slides} were not made.",
                count=len(plan.slides) + 1,
                slides=brief.slides,
            )
        )
    topic = brief.topic
    # The subject of last month's deck names last month.
    if not topic and not (is_stale(plan, assignment) and is_stale(plan, replace(assignment, unscreened=index))):
        topic = plan.topic or ("" if index.documents else plan.title)
    audience, language = brief.audience or plan.audience, brief.language or plan.language
    return replace(assignment, slides=None, topic=topic, audience=audience, asked_language=language), plan


def render_text(
    text: str | bytes,
    design: Design = DEFAULT_DESIGN,
    images: ImageLoader | None = None,
    control: Control | None = None,
    name: str = UNNAMED,
) -> Outcome:
    """Renders a deck given as Markdown or JSON."""
    parsed = parse_deck(text, name)
    return rendered_outcome(
        parsed.deck, to_markdown(parsed.deck), parsed.warnings, design, images, control or Control()
    )


def rendered_outcome(
    deck: Deck, markdown: str, warnings: Sequence[str], design: Design, images: ImageLoader | None, control: Control
) -> Outcome:
    control.on_progress(Progress("rendering"))
    started = time.perf_counter()
    rendered = render_deck(deck, design, images, pause=control.pause)
    file = OwnDeck(deck, rendered, control.pause).saved() if has_links(deck) else rendered.pptx
    seconds = time.perf_counter() - started
    warnings = (*(_renumbered(warning, rendered.kept) for warning in warnings), *rendered.warnings)
    if deck.kind == "proposal" and design.notes == "evidence":
        warnings += (_EVIDENCE_IN_A_PROPOSAL,)
    return Outcome(
        deck,
        markdown,
        file,
        rendered.slides,
        warnings,
        seconds,
        kept_slides=rendered.kept,
        origins=rendered.origins,
    )


def _renumbered(warning: str, kept: int) -> str:
    """A writer counts from the cover, and knows nothing of the slides that come before it in the file."""
    return renumbered(warning, (slide_of(warning) or 0) + kept)
