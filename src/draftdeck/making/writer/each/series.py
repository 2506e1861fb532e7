"""Writes the decks of all the values, each to an assignment that holds nothing of the others."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property

from draftdeck.deck import escape, plain
from draftdeck.errors import CancelledError, DraftDeckError
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.split import Split
from draftdeck.making.facts.split.descriptions import comparison, own_descriptions
from draftdeck.making.llm.model import Model, ModelError, Reply, Request
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import quietly
from draftdeck.making.writer.decks import write_slides
from draftdeck.making.writer.descriptions import describe_tables
from draftdeck.making.writer.each.plans import for_any_value, own_words
from draftdeck.making.writer.each.storyline import SharedStoryline, left_out, titled
from draftdeck.making.writer.plan import SIGNPOSTS, DeckPlan
from draftdeck.making.writer.plan.planner import make_plan
from draftdeck.making.writer.preparation import with_kind
from draftdeck.making.writer.result import WrittenDeck
from draftdeck.making.writer.screening import screened, screened_plan, screened_tables
from draftdeck.making.writer.slide_writers import slide_writers
from draftdeck.making.writer.source_lines import labels_in
from draftdeck.messages import Notice, without_stop

_LEAST_SLIDES_TO_SPARE_ONE = 4
_CALLS_FOR_A_DECK = 4
_FOR_ALL = (
    'This deck is for the "{column}" {value} alone, and the sources hold only its figures. Every other "{column}" will '
    "get the same slides with its own figures, so choose the questions that all would ask, in words that name no "
    "place or person needlessly. The cover names {value} and states no result."
)
_WITH_COMPARISON = " One slide compares {value} with the others."


class Series:
    """`whole` is the assignment with all the sources. Only the calls that describe its tables ever see them."""

    def __init__(
        self, whole: Assignment, split: Split, writer: str, given: DeckPlan | None, *, script: bool, compares: bool
    ) -> None:
        self._split, self._owners, self._writer, self._given = split, split.owners, writer, given
        whole = replace(whole, model=_remembering(whole.model), asked_language=whole.sure_language)
        self._whole = whole = with_kind(whole, writer, given, wants_script=script)
        whole.index.language = whole.language or "en"
        whole.index.describe(given.tables if given else {})
        if writer == "planned":
            whole.warnings.extend(describe_tables(whole.index, whole.model, whole.with_half_the_time().control))
        self._comparison = comparison(whole.index, self._owners.column) if compares else []
        self.warnings = [*(one for own in whole.documents for one in own.warnings), *whole.warnings, *split.warnings]
        """Those that hold for all the decks."""
        self.withheld_labels: dict[str, set[str]] = {}
        """For each value of a proposal, the rows and columns that its deck's links must not name."""
        self._storyline = self._shared()
        if compares and not self._comparison:
            self.warnings.append(Notice("No figure is known to add up, so the decks have no comparison."))

    def decks(self) -> Iterator[tuple[str, Future[WrittenDeck]]]:
        """Several are written at once, since one deck's few short calls would leave the engine idle."""
        pool = ThreadPoolExecutor(max(1, self._whole.model.parallel // _CALLS_FOR_A_DECK))
        try:
            yield from [(value, pool.submit(self._deck, value)) for value in self._owners.values]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _deck(self, value: str) -> WrittenDeck:
        storyline, assignment = self._storyline, self._assignment(value)
        assignment = replace(assignment, control=quietly(assignment.control))
        if storyline:
            has_room = not assignment.slides or assignment.slides >= _LEAST_SLIDES_TO_SPARE_ONE
            written = storyline.deck(replace(self._told(assignment, value), slides=None), value, has_room=has_room)
        else:
            written = self._by_headings(assignment, value)
        if not written.deck.slides:
            raise DraftDeckError(Notice("The sources have nothing of {value} for any slide.", value=value))
        title = titled(plain(written.deck.title), self._owners, value, assignment.language)
        return replace(written, deck=written.deck.model_copy(update={"title": escape(title)}))

    def _shared(self) -> SharedStoryline | None:
        """Returns None if the quick writer is to write the decks."""
        if self._writer != "planned":
            return None
        value, words = self._fullest, self._whole.phrases
        try:
            first = self._assignment(value, is_shared=True).with_half_the_time()
            given = self._given and screened_plan(self._given, replace(first, warnings=self.warnings))
            given = given and for_any_value(given, self._owners, words.blank)
            note = _FOR_ALL + (_WITH_COMPARISON if self._comparison else "")
            briefed = replace(first, topic=f"{first.topic}\n{note.format(column=self._owners.column, value=value)}")
            plan, writer = make_plan(briefed, "planned", given)
            if writer == "planned":
                plan = plan if plan.title != briefed.topic else replace(plan, title="")
                return SharedStoryline(plan, self._told(first, value), self._owners, value)
            self.warnings += first.warnings
        except CancelledError:
            raise
        except DraftDeckError as error:
            self.warnings.append(
                Notice(
                    "The model gave no storyline, so the quick writer followed the source instead: {message}.",
                    message=without_stop(str(error)),
                )
            )
        return None

    @cached_property
    def _fullest(self) -> str:
        """The value that has the most tables, and then the most rows."""

        def size(value: str) -> tuple[int, int]:
            tables = self._split.tables_of(value).values()
            return len(tables), sum(len(one.rows) for one in tables)

        return max(self._owners.values, key=size)

    def _assignment(self, value: str, *, is_shared: bool = False) -> Assignment:
        whole, owners = self._whole, self._owners
        documents = self._split.documents(value, with_own_words=not is_shared)
        if not documents:
            raise DraftDeckError(Notice("The sources have nothing of {value} for any slide.", value=value))
        slides = whole.slides
        if is_shared and slides and slides >= _LEAST_SLIDES_TO_SPARE_ONE and any(self._have_own_words()):
            slides -= 1
        own = replace(
            whole,
            index=Index([*documents, *self._comparison], whole.control.pause),
            topic=own_words(whole.topic, owners, "" if is_shared else value),
            audience=own_words(whole.audience, owners, "" if is_shared else value),
            slides=slides,
            warnings=[],
        )
        if own.kind == "proposal":
            labels, own = labels_in(own.documents), screened(own, self._given)
            self.withheld_labels[value] = labels - labels_in(own.documents) - {""}
        own.index.language = whole.index.language
        own.index.describe(screened_tables(own_descriptions(whole.index, self._split.tables_of(value)), own))
        return own

    def _told(self, assignment: Assignment, value: str) -> Assignment:
        """Its tables no longer say whose they are."""
        note = f'(All the tables are those of the "{self._owners.column}" {value} alone.)'
        return replace(assignment, topic=f"{assignment.topic} {note}".strip())

    def _have_own_words(self) -> Iterator[bool]:
        for value in self._owners.values:
            yield self._split.documents(value) != self._split.documents(value, with_own_words=False)

    def _by_headings(self, assignment: Assignment, value: str) -> WrittenDeck:
        given = self._given and for_any_value(screened_plan(self._given, assignment), self._owners, "")
        plan, _ = make_plan(assignment, "quick", given)
        kept = [one for one in plan.slides if one.material or one.evidence or one.visual in SIGNPOSTS]
        for number in (at for at, one in enumerate(plan.slides, 2) if one not in kept):
            assignment.warnings.append(left_out(value, number))
        plan = replace(plan, slides=tuple(kept))
        return write_slides(plan, slide_writers(plan, assignment, "quick", given), assignment, "quick")


def _remembering(model: Model) -> Model:
    """Text that is for all the decks is put to the model once, and all decks together keep to its limit of calls."""
    replies, places = dict[object, Reply](), threading.Semaphore(max(1, model.parallel))

    def ask(request: Request) -> Reply:
        key = request.messages, repr(request.schema), request.temperature
        with places:
            if key in replies:
                return replies[key]
            if request.control.should_stop:
                raise ModelError(Notice("time ran out"))
            reply = model.ask(request)
            if not reply.cut_off:
                replies[key] = reply
            return reply

    return replace(model, ask=ask)
