"""A deck for each value of a column, such as each branch, made from that value's rows alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.making.control import Control
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.split import Split, split_by
from draftdeck.making.llm.model import Model
from draftdeck.making.render import Design
from draftdeck.making.sources import Document
from draftdeck.making.writer.decks import chosen_writer
from draftdeck.making.writer.each.series import Series
from draftdeck.messages import Notice
from draftdeck.pipeline.decks import DEFAULT_DESIGN, Brief, Outcome, assignment_of, read_sources, written_outcome
from draftdeck.text import folded
from draftdeck.text.file_names import file_name

MOST_DECKS = 100
_LONGEST_STEM = 36


@dataclass(frozen=True)
class EachDeck:
    """One value's deck, or else the `error` that says why it has none."""

    value: str
    outcome: Outcome | None
    error: str = ""
    shared_warnings: tuple[str, ...] = field(default=(), repr=False)
    """The same for all the decks. They may quote any part of the sources, so they are for the user alone."""


def split_sources(
    brief: Brief,
    column: str,
    design: Design = DEFAULT_DESIGN,
    control: Control | None = None,
    documents: Sequence[Document] | None = None,
) -> Split:
    """Raises `DraftDeckError` for all that is wrong with the column, which needs no model."""
    control = control or Control()
    if design.append_to:
        raise DraftDeckError(Notice("A deck for each value cannot be added to one deck, whose slides all would see."))
    split = split_by(Index(documents or read_sources(brief, control), control.pause), column.strip())
    if not 0 < (values := len(split.owners.values)) <= MOST_DECKS:
        raise DraftDeckError(
            Notice(
                '"{column}" has {count:,} values, and 1 to {most} decks are made at once. Choose another column.',
                column=split.owners.column,
                count=values,
                most=MOST_DECKS,
            )
        )
    return split


def make_decks(
    brief: Brief,
    column: str | Split,
    model: Model,
    design: Design = DEFAULT_DESIGN,
    control: Control | None = None,
    *,
    compare: bool = False,
) -> Iterator[EachDeck]:
    """Writes the storyline, and then gives each deck when it is done.

    With `compare`, each also shows the main figure of all the others.
    """
    control = control or Control()
    split = column if isinstance(column, Split) else split_sources(brief, column, design, control)
    whole, plan = assignment_of(brief, model, design, control, split.index.documents)
    whole = replace(whole, kind=brief.kind, index=split.index)
    writer = chosen_writer(brief.writer, model)
    series = Series(whole, split, writer, plan, script=design.notes == "script", compares=compare)
    return _finished(series, split, design, control)


def _finished(series: Series, split: Split, design: Design, control: Control) -> Iterator[EachDeck]:
    for value, written in series.decks():
        outcome, failure = None, ""
        try:
            deck, scope = written.result(), (split.owners.column, value)
            outcome = written_outcome(deck, split.index, design, control, scope, series.withheld_labels.get(value, ()))
        except CancelledError:
            raise
        except DraftDeckError as error:
            failure = error.args[0]
        except Exception as error:  # One value's odd data must not cost the others their decks.
            failure = Notice("DraftDeck itself failed on its data ({name}).", name=type(error).__name__)
        failure = failure and Notice("{value} has no deck: {message}", value=value, message=failure)
        yield EachDeck(value, outcome, failure, tuple(dict.fromkeys(series.warnings)))


def as_one_job(outcomes: Sequence[Outcome]) -> Outcome:
    """Returns what the gateway is to record. The decks share their calls, so they count as one."""
    return replace(
        outcomes[0],
        slides=sum(one.slides for one in outcomes),
        model_slides=sum(one.model_slides or 0 for one in outcomes),
        fallback_slides=sum(one.fallback_slides or 0 for one in outcomes),
        render_seconds=sum(one.render_seconds for one in outcomes),
        warnings=tuple(warning for one in outcomes for warning in one.warnings),
    )


def file_names(stem: str, values: Sequence[str]) -> dict[str, str]:
    """Returns for each value a name that any system can save, and that differs from the others in more than case."""
    names, taken = {}, set[str]()
    stem = file_name(stem, ".pptx").removesuffix(".pptx")[:_LONGEST_STEM]
    for value in values:
        marks = ("" if number == 1 else f" ({number})" for number in count(1))
        options = (file_name(f"{stem} - {value[:_LONGEST_STEM]}{mark}", ".pptx") for mark in marks)
        names[value] = next(name for name in options if folded(name) not in taken)
        taken.add(folded(names[value]))
    return names
