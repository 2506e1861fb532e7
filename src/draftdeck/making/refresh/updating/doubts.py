"""Has a model settle, by the labels, which of the sums that give a figure is the one that it means."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from draftdeck.making.control import Control
from draftdeck.making.llm.model import Message, Model
from draftdeck.making.llm.questions import Question, choice, prompt, record
from draftdeck.making.refresh.data.formulas import Label, Moment
from draftdeck.making.refresh.linking.figure_links import Doubt, doubt_about
from draftdeck.making.refresh.report import quoted
from draftdeck.making.refresh.slides.links import Rule
from draftdeck.making.refresh.slides.pages import Exhibit, Page, Wording
from draftdeck.making.refresh.updating.moves import SEVERAL, Renaming, Step
from draftdeck.making.writer.calls import attempt_all

_NONE = "none"
_TOKENS_AN_ITEM = 12
_MOST_ITEMS, _MOST_OPTIONS = 24, 5
_MOST_CONTEXT = 1200


def rivalries(page: Page, step: Step) -> Iterator[Doubt]:
    """Yields the figures and columns that several sums gave, which now differ."""

    def is_torn(rule: Rule, digit: Decimal, at: Moment | None, labels: tuple[Label, ...] = ()) -> bool:
        return (
            bool(rule.rivals) and step.shown(rule, digit, at, labels) is None and step.why(rule, at, labels) == SEVERAL
        )

    for wording in page.wordings:
        for index, rule in wording.rules.items():
            if is_torn(rule, wording.figures[index].step, step.new.latest):
                yield doubt_about(page, wording, index, _options(rule))
    for exhibit, link in ((one, one.link) for one in page.exhibits if one.link):
        grid = exhibit.grid.turned(link.is_transposed)
        for at, column in enumerate(link.columns):
            digit = min((one.step for one in grid.peers(at)), default=Decimal(1))
            own = column.rule
            if own and (torn := [row for row in link.rows if is_torn(own, digit, step.new.latest, row.labels)]):
                words = f'all the figures of "{grid.columns[at].text}" in a table or chart'
                yield Doubt(page, words, _options(own), partial(_settle_column, exhibit, at), digit, torn[0].labels)


def period_doubts(page: Page, wordings: Sequence[Wording], step: Step) -> Iterator[Doubt]:
    """Yields the names of the deck's period that no rule moves. Each has one option, which holds no formula."""
    for wording in wordings:
        for found, name in Renaming(step).add(()).names(wording.was):
            if name:
                words = f"{wording.was[: found.start]}⟦{found.text}⟧{wording.was[found.end :]}"
                yield Doubt(page, words, [], partial(_settle_period, wording, found.start))


def settle(doubts: Sequence[Doubt], step: Step, model: Model, control: Control) -> list[str]:
    """Returns why any call failed. Its doubts then stay as code left them."""
    by_page = defaultdict[Page, dict[str, Doubt]](dict)
    for doubt in doubts:
        by_page[doubt.page][doubt.words] = replace(doubt, options=_distinct(doubt, step))
    batches = [
        list(own.values())[start : start + _MOST_ITEMS]
        for own in by_page.values()
        for start in range(0, len(own), _MOST_ITEMS)
    ]
    attempts = attempt_all([_question(batch, step) for batch in batches], model, control) if batches else []
    answers: dict[tuple[Page, str], tuple[Doubt, str | None]] = {}
    for batch, attempt in zip(batches, attempts, strict=True):
        answers |= {(one.page, one.words): (one, attempt.sound.get(_letter(at))) for at, one in enumerate(batch)}
    for doubt in doubts:
        asked, answer = answers[doubt.page, doubt.words]
        if answer == _NONE:
            doubt.settle(None)
        elif answer and not asked.options:
            doubt.settle(True)
        elif answer:
            doubt.settle(asked.options[int(answer) - 1])
    return [attempt.fault for attempt in attempts if attempt.answer is None]


def _question(doubts: Sequence[Doubt], step: Step) -> Question:
    page, calendar = doubts[0].page, step.old
    lines = [f"The deck reports on {calendar.name(calendar.latest)}."] if calendar.latest is not None else []
    words = " / ".join(quoted(one.was) for one in page.wordings if not one.cell and one.shape is not page.title_shape)
    lines += [f"Slide: {page.title}", f"Its words: {words[:_MOST_CONTEXT]}"]
    fields = {}
    for at, doubt in enumerate(doubts):
        options = [step.ledger.source(one.formula, calendar, calendar.latest, doubt.labels) for one in doubt.options]
        options = options or ["the period that the deck reports on"]
        lines += [
            "",
            f"{_letter(at)}. {doubt.words}",
            *(f"  {number}: {text}" for number, text in enumerate(options, 1)),
        ]
        fields[_letter(at)] = choice([_NONE, *map(str, range(1, len(options) + 1))])
    opening = (Message("system", prompt(__package__, "doubts")),)
    return Question(opening, "\n".join(lines), record(**fields), 20 + _TOKENS_AN_ITEM * len(doubts), purpose="links")


def _distinct(doubt: Doubt, step: Step) -> list[Rule]:
    """Options that come to the same figure in the new data are one choice, and stay rivals for the months after."""
    groups = defaultdict[Decimal | None, list[Rule]](list)
    for rule in doubt.options:
        groups[step.shown(rule, doubt.digit, step.new.latest, doubt.labels)].append(rule)
    return [replace(first, rivals=tuple(others[:_MOST_OPTIONS])) for first, *others in groups.values()][:_MOST_OPTIONS]


def _letter(index: int) -> str:
    return chr(ord("a") + index)


def _options(rule: Rule) -> list[Rule]:
    return [replace(rule, rivals=()), *rule.rivals]


def _settle_column(exhibit: Exhibit, at: int, rule: Rule | bool | None) -> None:
    if exhibit.link and isinstance(rule, Rule):
        columns = (replace(one, rule=rule) if index == at else one for index, one in enumerate(exhibit.link.columns))
        exhibit.link = replace(exhibit.link, columns=tuple(columns))


def _settle_period(wording: Wording, start: int, is_the_decks: Rule | bool | None) -> None:
    if is_the_decks:
        wording.chosen_periods.add(start)
