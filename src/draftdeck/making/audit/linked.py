"""What a PowerPoint file's figures come to in the sources, by the links that it has or that a refresh would give it."""

from collections.abc import Iterator, Sequence

from draftdeck.making.editing import EditedDeck
from draftdeck.making.facts.addresses import CellAddress
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.fact_text import with_its_text
from draftdeck.making.facts.index import Index
from draftdeck.making.facts.resolution import resolve
from draftdeck.making.refresh.data.calendars import Calendar
from draftdeck.making.refresh.data.formulas import Comparison, Formula, Label, Moment, Quoted, Sum, sums_in
from draftdeck.making.refresh.data.ledger import Ledger
from draftdeck.making.refresh.linking.axes import taken_at
from draftdeck.making.refresh.linking.decks import link_deck
from draftdeck.making.refresh.linking.listings import labels_of
from draftdeck.making.refresh.slides.pages import Page, read_pages
from draftdeck.making.refresh.slides.store import attach, stored_links
from draftdeck.making.refresh.slides.workings import stored_workings
from draftdeck.messages import Notice
from draftdeck.text import Period, Quantity, read_period
from draftdeck.text.mentions import POINTS, TIMES

type Use = tuple[Formula, Moment | None, tuple[Label, ...]]
"""A formula, with the period and the labels of the cell that it is for."""


def linked_facts(pptx: bytes, index: Index) -> dict[int, tuple[list[object], list[Fact]]]:
    """Returns each slide's stored addresses, and its facts. Those are true, but may not be what the slide says."""
    file = EditedDeck(pptx, Notice("The deck"))
    pages = read_pages(file, index.pause)
    if not index.whole_tables:
        return {page.number: (stored_workings(page), []) for page in pages}
    stored = stored_links(file, pages)[0]
    for page in pages:
        attach(page, stored)
    ledger, calendar, _ = link_deck(pages, index, {}, index.pause)
    found = {}
    for page in pages:
        own = next(iter(page.calendars.values()), calendar)
        uses = dict.fromkeys(_uses(page, own, ledger) if own.pace == ledger.pace else ())
        found[page.number] = stored_workings(page), [fact for use in uses if (fact := _fact(use, own, ledger))]
    return found


def _uses(page: Page, calendar: Calendar, ledger: Ledger) -> Iterator[Use]:
    yield from ((rule.formula, calendar.latest, ()) for wording in page.wordings for rule in wording.rules.values())
    for link in (exhibit.link for exhibit in page.exhibits if exhibit.link):
        step = link.timeline.step if link.timeline else 1
        for position, row in enumerate(link.rows):
            own, labels = dict(row.own), labels_of(link.rows, position, link.columns, ledger)
            for at, column in enumerate(link.columns):
                if rule := own.get(at) or column.rule:
                    moment = taken_at(column.moment if row.moment is None else row.moment, step, calendar.latest)
                    yield rule.formula, moment, () if at in own else labels


def _fact(use: Use, calendar: Calendar, ledger: Ledger) -> Fact | None:
    formula, at, labels = use
    if isinstance(formula, Quoted):
        return resolve(formula.address, ledger.index)
    sums = list(sums_in(formula))
    if not sums or (value := ledger.value(formula, at, labels)) is None:
        return None
    operands = tuple(_operand(one, use, calendar, ledger) for one in sums)
    is_a_change = isinstance(formula, Comparison) and formula.name in ("change", "growth")
    return with_its_text(
        Fact(
            Quantity(float(value), _unit(formula, ledger), step=0),
            tuple(dict.fromkeys(label for one in operands for label in one.labels)),
            period=operands[0].period,
            direction=(value > 0) - (value < 0) if is_a_change else 0,
            role="change" if is_a_change else "",
            calculation=formula.name if isinstance(formula, Comparison) else "sum",
            operands=operands,
            formula=ledger.source(formula, calendar, at, labels),
        )
    )


def _operand(one: Sum, use: Use, calendar: Calendar, ledger: Ledger) -> Fact:
    """Only its labels and its period matter, which the slide's own must not contradict."""
    _, at, labels = use
    names: Sequence[str] = [label for _, label in (*one.where, *(() if one.is_base else labels))]
    period: Period | None = None
    if one.stretch and at is not None and len(ends := set(one.stretch.ends(at))) == 1:
        period = read_period(calendar.name(ends.pop() or 0))
    address = CellAddress((), (), one.measure, {"table": one.table})
    return Fact(Quantity(0, _unit(one, ledger)), (*names, one.measure), address, period=period, place=(0, 0))


def _unit(formula: Formula, ledger: Ledger) -> str:
    if isinstance(formula, Comparison):
        of, to = _unit(formula.of, ledger), _unit(formula.to, ledger)
        return {"change": POINTS if of == "%" else of, "ratio": TIMES if of == to != "" else of}.get(formula.name, "%")
    book = ledger.book_of(formula) if isinstance(formula, Sum) else None
    return next(filter(None, book.measures[formula.measure].units), "") if book and isinstance(formula, Sum) else ""
