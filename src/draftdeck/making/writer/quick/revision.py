"""Rewrites one slide to an instruction. Its tables, charts, pictures and code are kept by reference."""

from typing import get_args

from draftdeck.deck import (
    Block,
    Bullets,
    Chart,
    ChartKind,
    Deck,
    Diagram,
    Paragraph,
    Quote,
    Slide,
    Table,
    plain,
)
from draftdeck.deck.model import notes_and_evidence
from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Control
from draftdeck.making.facts.claims import contents
from draftdeck.making.llm.model import Message, Model
from draftdeck.making.llm.questions import Answer, Checks, Question, example, record, text_list
from draftdeck.making.writer.calls import attempt_all
from draftdeck.making.writer.quick.checks import Evidence, point_faults
from draftdeck.making.writer.quick.edits import restyled, with_points
from draftdeck.making.writer.quick.layout import lay_out
from draftdeck.making.writer.quick.visuals import DIAGRAM_KINDS, as_bullets
from draftdeck.making.writer.quick.words import as_line
from draftdeck.making.writer.room import Room
from draftdeck.messages import Notice
from draftdeck.text.measures import most_tokens

_RULES = "Revise this slide as told. Change nothing else, keep its language, and add no numbers or names of your own."
_KEEP = "keep"
_WASTE, _BINS = "The canteen throws away about 40 kg of food every day", "Collection: $900 a month"
_CANTEEN = f"Headline: Canteen notes\n- {_WASTE}\n- {_BINS}\n\nInstruction: "
_SHORTENING = example(
    f"{_CANTEEN}Use fewer words", headline="Canteen notes", visual=_KEEP, bullets=["40 kg of food wasted daily", _BINS]
)
_ADDING = example(
    f"{_CANTEEN}Let the title state the point, and add that a trial starts soon",
    headline="The canteen wastes 40 kg of food a day",
    visual=_KEEP,
    bullets=[_WASTE, _BINS, "A trial starts soon"],
)
_REDRAWING = example(
    f"Table:\nDay | Waste\nMonday | 45\nFriday | 35\n\n{_CANTEEN}Draw it as bars",
    headline="Canteen notes",
    visual="bar",
    bullets=[_WASTE, _BINS],
)
_RENAMING = example(
    "Title: Canteen notes\nSubtitle: For the staff meeting\n\nInstruction: Rename it to Less waste",
    title="Less waste",
    subtitle="For the staff meeting",
)
_MOST_POINTS = 8
_ROWS_SHOWN = 12


def revise_slide(slide: Slide, instruction: str, model: Model, room: Room, control: Control) -> Slide:
    """Returns the slide rewritten; raises if the model cannot do so without inventing figures."""
    blocks = list(contents(slide))
    kept = [block for block in blocks if not isinstance(block, Paragraph | Bullets | Diagram)]
    points = [point for block in blocks for point in _points(block)]
    rows = [" | ".join(map(plain, row)) for block in kept if isinstance(block, Table | Chart) for row in _head(block)]
    quotes = [plain(block.text) for block in kept if isinstance(block, Quote)]
    visuals = [_KEEP, "table", *get_args(ChartKind)] if rows else [_KEEP, "bullets", *DIAGRAM_KINDS]
    fields: dict[str, object] = {"headline": str, "visual": {"type": "string", "enum": visuals}}
    if slide.kind == "content":
        fields["bullets"] = text_list(0 if kept or not points else 1, max(_MOST_POINTS, len(points)))
    # The table comes first: after the points, a small model takes its rows for more of them.
    table = ["Table:", *rows, ""] if rows else []
    shown = "\n".join([*table, f"Headline: {plain(slide.title)}", *(f"- {point}" for point in points), *quotes])
    known = notes_and_evidence(slide)[: model.context_tokens // 4]
    background = f"Background: {known}\n\n" if known else ""
    examples = (*(_REDRAWING if rows else _SHORTENING), *_ADDING)
    answer = _ask(examples, background + shown, instruction, record(**fields), model, control)

    visual, revised = answer["visual"], [as_line(point) for point in answer.get("bullets", points)]
    if (echo := as_line(answer["headline"])) not in map(as_line, points) and revised != [echo]:
        revised = [point for point in revised if point != echo]
    retitled = slide.model_copy(update={"title": _unless_same(slide.title, answer["headline"])})
    if visual == _KEEP and revised == [as_line(point) for point in points]:
        return retitled
    if visual == _KEEP and points and not any(isinstance(block, Diagram) for block in blocks):
        return with_points(retitled, [as_line(point) for point in points], revised)
    if visual == _KEEP:
        visual = next((block.kind for block in blocks if isinstance(block, Diagram)), "bullets")
    bare = retitled.model_copy(update={"blocks": [_redrawn(block, visual) for block in kept]})
    fitted, left_out = lay_out(bare, revised, room, visual=visual)
    # What the user asked for is never dropped: the renderer continues it on a further slide.
    return bare.model_copy(update={"blocks": [*bare.blocks, *as_bullets(revised)]}) if left_out else fitted


def revise_cover(deck: Deck, instruction: str, model: Model, control: Control) -> Deck:
    """Returns the deck with its title and subtitle rewritten."""
    shown = f"Title: {plain(deck.title)}\nSubtitle: {plain(deck.subtitle)}"
    answer = _ask(_RENAMING, shown, instruction, record(title=str, subtitle=str), model, control)
    return deck.model_copy(update={name: _unless_same(getattr(deck, name), answer[name]) for name in answer})


def _ask(
    examples: tuple[Message, ...],
    shown: str,
    instruction: str,
    schema: dict[str, object],
    model: Model,
    control: Control,
) -> Answer:
    # An instruction may ask for new words or another language, so only figures are held to the slide.
    evidence = Evidence([shown, instruction], "", "", translated=True)
    checks: Checks = {
        "bullets": lambda points: point_faults(points, evidence=evidence),
        "subtitle": evidence.faults,
        **dict.fromkeys(("headline", "title"), lambda title: point_faults([title], evidence=evidence)),
    }
    allowance = min(model.context_tokens // 2, 300 + 2 * most_tokens(shown))
    question = Question(
        (Message("system", _RULES), *examples),
        f"{shown}\n\nInstruction: {instruction}",
        schema,
        allowance,
        checks,
        "revision",
    )
    [result] = attempt_all([question], model, control)
    if result.faults or result.answer is None:
        raise DraftDeckError(
            Notice("The slide is unchanged, as the model's revision was not usable: {message}.", message=result.fault)
        )
    return result.answer


def _unless_same(old: str, new: str) -> str:
    """Text that the model only repeated stays as it was typed."""
    return old if as_line(new) == as_line(plain(old)) else restyled(as_line(new), old)


def _points(block: Block) -> list[str]:
    match block:
        case Paragraph():
            return [plain(block.text)]
        case Bullets():
            return [plain(item.text) for item in block.items]
        case Diagram():
            pairs = [(plain(entry.label), "; ".join(map(plain, entry.details))) for entry in block.entries]
            return [
                details if block.kind == "kpi" and label in details else ": ".join(filter(None, (label, details)))
                for label, details in pairs
            ]
    return []


def _head(block: Table | Chart) -> list[list[str]]:
    return [block.header, *block.rows[:_ROWS_SHOWN]]


def _redrawn(block: Block, visual: str) -> Block:
    if not isinstance(block, Table | Chart):
        return block
    if visual in get_args(ChartKind):
        return Chart.model_validate(block.model_dump(include={"header", "rows", "highlight"}) | {"kind": visual})
    return Table(header=block.header, rows=block.rows) if visual == "table" and isinstance(block, Chart) else block
