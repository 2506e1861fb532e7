"""Refreshes a deck: finds its links, works out the new figures, mends its claims, and keeps the links for next time."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import median

from draftdeck.deck.links import LINKS_VERSION
from draftdeck.errors import DraftDeckError
from draftdeck.making.control import Control, Progress
from draftdeck.making.editing import EditedDeck, EditedShape
from draftdeck.making.facts.index import Index
from draftdeck.making.llm.model import Model, ModelError
from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import Sum
from draftdeck.making.refresh.data.ledger import Ledger
from draftdeck.making.refresh.linking.decks import formulas_of, link_deck
from draftdeck.making.refresh.linking.figure_links import Doubt
from draftdeck.making.refresh.report import Report
from draftdeck.making.refresh.slides.links import ShapeLinks
from draftdeck.making.refresh.slides.pages import Page, Wording, read_pages
from draftdeck.making.refresh.slides.store import attach, store_links, stored_links
from draftdeck.making.refresh.updating.claims import Judge, Suspect, marked_earlier, topics_of
from draftdeck.making.refresh.updating.descriptions import retitle
from draftdeck.making.refresh.updating.doubts import period_doubts, rivalries, settle
from draftdeck.making.refresh.updating.grid_updates import GridUpdate
from draftdeck.making.refresh.updating.leftovers import Leftovers
from draftdeck.making.refresh.updating.moves import Renaming, Step, advanced
from draftdeck.making.refresh.updating.rewrites import rewrite_claims
from draftdeck.making.refresh.updating.text_updates import (
    announces_the_deck,
    figure_links,
    is_renamed_by_rule,
    work_out_figures,
    write_wording,
)
from draftdeck.making.sources import Document
from draftdeck.messages import Notice, on_slide
from draftdeck.text import read_period

_OFF_SCALE = 2.5
"""In powers of ten."""


class Refresh:
    """One run. With no `model`, doubts stay open and false claims are marked."""

    def __init__(
        self,
        deck: EditedDeck,
        new: Sequence[Document],
        model: Model | None,
        control: Control,
        period: str,
        may_gain: Callable[[], bool],
    ) -> None:
        """`may_gain` says whether the deck's lists may take new members from the data."""
        self._may_gain = may_gain
        self.deck, self.model, self.control, self.period = deck, model, control, period
        self.pages, self.report = read_pages(deck, control.pause), Report()
        self._index = Index(new, control.pause)
        self._ledgers: dict[object, Ledger] = {}
        self._steps: dict[Calendar, Step] = {}
        self._before: Ledger | None = None

    def run(self, was: Sequence[Document]) -> bytes:
        """Returns the new file. `was` are the sources that the deck was made from, if they are given."""
        doubts = self._link(was)
        main = self._step(Counter(own for page in self.pages for own in page.calendars.values()).most_common(1)[0][0])
        self._check(main)
        steps = {
            page: self._step(max(page.calendars.values(), key=lambda own: own.latest or 0, default=main.old))
            for page in self.pages
        }
        if self.model:
            self._settle(doubts, steps, main)
        updates = {page: self._work_out(page, steps[page]) for page in self.pages}
        self._check_scale()
        is_moving = main.old.latest != main.new.latest
        current = [page for page in self.pages if self._write(page, steps[page], *updates[page])]
        for page in (one for one in self.pages if one not in current):
            of_deck = Renaming(main).add(()) if current else None
            for wording in page.wordings:
                follows = announces_the_deck(page) or wording.shape.placeholder == "ftr"
                write_wording(page, wording, main, of_deck if follows and not wording.rules else None, self.report)
        suspects, read = self._claims(steps)
        by_page = defaultdict[int, list[Suspect]](list)
        for suspect in suspects:
            by_page[suspect.wording.shape.slide.number].append(suspect)
        for page in self.pages:
            left = Leftovers(
                page, steps[page], self.report, has_earlier_data=bool(was), is_moving=is_moving and bool(current)
            )
            left.of_claims(by_page[page.number])
            left.of_words(read)
            left.of_exhibits(updates[page][0])
            left.of_objects()
        if current:
            retitle(self.deck, Renaming(main).add(()))
        else:
            self.report.warnings.append(
                Notice("None of the deck's links could be found in the new data, so nothing was changed.")
            )
        links = {
            shape: own for page in self.pages for shape, own in self._links(page, is_current=page in current).items()
        }
        store_links(self.deck, self.pages, links, new=())
        return self.deck.saved()

    def _link(self, was: Sequence[Document]) -> list[Doubt]:
        stored, unreadable = stored_links(self.deck, self.pages)
        message = Notice("some links are damaged or from a later version, and were not used.")
        self.report.warnings += [on_slide(page.number, message) for page in unreadable]
        for page in self.pages:
            attach(page, stored)
        doubts: list[Doubt] = []
        if was:
            self.control.on_progress(Progress("outline"))
            self._before, _, doubts = link_deck(self.pages, Index(was, self.control.pause), {}, self.control.pause)
        if not doubts and not any(next(formulas_of(page), None) for page in self.pages):
            if was:
                message = Notice(
                    "No figure of {file} was found in the earlier sources. Are they the ones that it was made from?",
                    file=self.deck.package.name,
                )
            else:
                message = Notice(
                    "{file} has no links to data. Give the sources that it was made from as well, with --was.",
                    file=self.deck.package.name,
                )
            raise DraftDeckError(message)
        return doubts

    def _step(self, calendar: Calendar) -> Step:
        if calendar not in self._steps:
            if (key := (calendar.pace, calendar.scope)) not in self._ledgers:
                self._ledgers[key] = Ledger(self._index, calendar.pace, self.control.pause, calendar.scope)
                if calendar.latest is not None:
                    self._ledgers[key].align(calendar.latest)
            ledger = self._ledgers[key]
            self._steps[calendar] = Step(ledger, calendar, advanced(calendar, ledger, self._asked(calendar)))
        return self._steps[calendar]

    def _asked(self, calendar: Calendar) -> int | None:
        if not self.period.strip():
            return None
        period = read_period(self.period, is_expected=True)
        if not period or not (extent := calendar.extent(period, calendar.latest)):
            raise DraftDeckError(
                Notice('"{period}" is not a period of this deck. Name one such as 2026-08.', period=self.period)
            )
        return extent[1]

    def _check(self, step: Step) -> None:
        old, new, clock = step.old.latest, step.new.latest, step.old.clock
        if old is None or new is None:
            return
        self.report.periods = names = step.old.name(old), step.new.name(new)
        if new < old and not self.period:
            raise DraftDeckError(
                Notice(
                    "The new data ends with {new}, but the deck is already for {old}. Give the newer files first.",
                    old=names[0],
                    new=names[1],
                )
            )
        book = step.ledger.book_of(clock) if clock else None
        if book and book.unfinished is not None and book.unfinished >= new:
            unfinished = step.new.name(book.unfinished)
            if book.unfinished == new:
                message = Notice("The records of {period} stop before it ends.", period=unfinished)
            else:
                message = Notice(
                    "The records of {period} stop before it ends, so the deck is for {new}. "
                    "Name the period to use it all the same.",
                    period=unfinished,
                    new=names[1],
                )
            self.report.warnings.append(message)

    def _settle(self, doubts: list[Doubt], steps: dict[Page, Step], main: Step) -> None:
        assert self.model
        for page, step in steps.items():
            doubts = [*rivalries(page, step), *doubts]
            doubts += period_doubts(page, [one for one in page.wordings if not is_renamed_by_rule(page, one)], step)
        try:
            faults = settle(doubts, main, self.model, self.control)
        except ModelError as error:
            faults = [str(error)]
        self._failed(faults)

    def _work_out(self, page: Page, step: Step) -> tuple[list[GridUpdate], Renaming]:
        self.control.pause()
        renaming = Renaming(step).add(rule.formula for one in page.wordings for rule in one.rules.values())
        updates = [
            GridUpdate(page, one, one.link, self._step(page.calendars[one.shape])) for one in page.exhibits if one.link
        ]
        for update in updates:
            update.add_periods(renaming)
        for update in updates:
            update.work_out(renaming, self._may_gain)
        for wording in (one for one in page.wordings if one.rules):
            work_out_figures(page, wording, self._step(page.calendars[wording.shape]))
        return updates, renaming

    def _check_scale(self) -> None:
        """A file that has lost the line with its unit would make every figure wrong by the same factor."""
        shifts = defaultdict[str, list[float]](list)
        for page in self.pages:
            for old, new, formula in page.amounts:
                if old and new and isinstance(formula, Sum):
                    shifts[formula.measure].append(math.log10(abs(new / old)))
        for measure, own in shifts.items():
            if len(own) > 1 and abs(shift := median(own)) > _OFF_SCALE:
                raise DraftDeckError(
                    Notice(
                        'The new figures of "{column}" are about {factor:g} times those in the deck. '
                        "Give them in the same unit, or name theirs in the header.",
                        column=measure,
                        factor=10.0 ** round(shift),
                    )
                )

    def _write(self, page: Page, step: Step, updates: list[GridUpdate], renaming: Renaming) -> bool:
        """Returns whether any of the slide's figures is of the new data. If none is, the slide stays in its period."""
        self.control.pause()
        for update in updates:
            update.write(self.report)
        is_current = any(one.is_current for one in updates)
        if not (is_current or any(own.new is not None for one in page.wordings for own in one.outcomes.values())):
            return False
        for wording in page.wordings:
            own = self._step(page.calendars[wording.shape]) if wording.rules else step
            write_wording(page, wording, own, renaming, self.report)
        return True

    def _claims(self, steps: dict[Page, Step]) -> tuple[list[Suspect], set[Wording]]:
        marked = {page: marked_earlier(page) if self.model else [] for page in self.pages}
        if not (self.report.changes or any(marked.values())):
            return [], set()
        judge = Judge([one for page, step in steps.items() for one in topics_of(page, step.ledger)], self._before)
        found = [
            (page, step, [*(judge.suspects(page, step) if self.report.changes else ()), *marked[page]])
            for page, step in steps.items()
        ]
        if self.model:
            try:
                return rewrite_claims(found, judge, self.model, self.control, self.report)
            except ModelError as error:
                self._failed([str(error)])
        return [one for _, _, suspects in found for one in suspects], set()

    def _failed(self, faults: list[str]) -> None:
        for fault in dict.fromkeys(faults):
            self.report.warnings.append(
                Notice("The model gave no answer, so some doubts and claims were left: {fault}", fault=fault)
            )

    def _links(self, page: Page, *, is_current: bool) -> dict[EditedShape, ShapeLinks]:
        stuck = {one.shape for one in page.exhibits if one.is_stuck}
        calendars = {
            shape: self._step(own).new if is_current and shape not in stuck else own
            for shape, own in page.calendars.items()
        }
        fallback = next(iter(calendars.values()), next(iter(self._steps.values())).new)
        return links_of(page, defaultdict(lambda: fallback, calendars))


def links_of(page: Page, calendars: dict[EditedShape, Calendar]) -> dict[EditedShape, ShapeLinks]:
    wordings = defaultdict[EditedShape, list[Wording]](list)
    for wording in page.wordings:
        wordings[wording.shape].append(wording)
    figures = {shape: figure_links(own, page) for shape, own in wordings.items() if any(one.outcomes for one in own)}
    grids = {one.shape: one.link for one in page.exhibits if one.link}
    return {
        shape: ShapeLinks(LINKS_VERSION, calendars[shape], figures.get(shape, ()), grids.get(shape))
        for shape in (*figures, *grids)
        if figures.get(shape) or shape in grids
    }
