"""Links the figures that stand in sentences and on tiles, and tells the sure links from the doubtful."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial

from draftdeck.making.facts.addresses import Address, Calculated, CellAddress, Constant, PassageAddress
from draftdeck.making.facts.resolution import resolve
from draftdeck.making.refresh.data.formulas import Formula, Label, Quoted
from draftdeck.making.refresh.linking.matching import Kind, fits
from draftdeck.making.refresh.linking.search import RIVALRY, Candidate, Search, Wanted, best_with_rivals
from draftdeck.making.refresh.slides.cues import words_of
from draftdeck.making.refresh.slides.figures import Shown
from draftdeck.making.refresh.slides.links import Rule
from draftdeck.making.refresh.slides.pages import Page, Wording
from draftdeck.making.refresh.slides.settings import Setting
from draftdeck.messages import Notice
from draftdeck.text.mentions import POINTS

type Leads = Mapping[tuple[int, str], Sequence[Address]]
"""By a slide's number and a figure as it is spelled there, the facts that its writer meant."""

# In bits: by how much a figure's digits must outweigh the cost of its formula.
_WORTH_ASKING, _SURE, _FIRM, _SURE_IF_COSTLY, _BEYOND_CHANCE = 1.5, 3.5, 6, 9, 13
_MOST_COST, _MOST_COST_WITH_A_PASSAGE, _MOST_COST_IF_SURE = 9.0, 6.0, 4.0
_MOST_COST_IF_PLAIN = 3.5
UNSURE = Notice("the earlier data has its value, but nothing shows for sure that it means the same")


@dataclass(frozen=True)
class Doubt:
    """A figure, or a column of them, that a model may be asked about."""

    page: Page
    words: str
    options: list[Rule]
    settle: Callable[[Rule | bool | None], None]
    """Told the chosen option; True for a period that moves; None for no option."""
    digit: Decimal = Decimal(1)
    """The worth of its last."""
    labels: tuple[Label, ...] = ()


def is_sure(shown: Shown, setting: Setting, best: Candidate) -> bool:
    """Digits alone are never enough, unless they are many: the words must name the measure, or name nothing else."""
    margin = shown.bits - best.cost
    if shown.hedge in ("over", "under") or "unmeasured" in setting.clause.cues:
        return False
    is_described = best.is_named or not setting.clause.topics
    return margin >= _BEYOND_CHANCE or (
        is_described and margin >= (_SURE if best.cost <= _MOST_COST_IF_SURE else _SURE_IF_COSTLY)
    )


def link_figures(pages: Sequence[Page], search: Search, leads: Leads) -> list[Doubt]:
    """Gives the sure ones their rules. Those with most digits go first, since each link makes the next likelier."""
    waiting = [
        (page, wording, index)
        for page in pages
        for wording in page.wordings
        for index, figure in enumerate(wording.figures)
        if index not in wording.rules and figure.value and wording.paragraphs[0].is_editable(figure.start, figure.end)
    ]
    waiting.sort(key=lambda one: -one[1].figures[one[2]].bits)
    found: dict[tuple[Wording, int], list[Candidate]] = {}
    for is_second_try in (False, True):
        for page, wording, index in waiting:
            if index in wording.rules or (is_second_try and not found[wording, index]):
                continue
            figure = wording.figures[index]
            found[wording, index] = []
            if addresses := leads.get((page.number, figure.text.lstrip("↑↓ "))):
                rule = _of_its_writer(page, wording, figure, addresses, search)
            else:
                wanted = Wanted(figure, page.setting(wording, figure), lengths=_lengths(page))
                own = found[wording, index] = search.candidates(wanted, min(_MOST_COST, figure.bits))
                rule = best_with_rivals(own) if own and is_sure(figure, wanted.setting, own[0]) else None
            if rule:
                wording.rules[index] = rule
                search.known.add(rule.formula, page.number)
    return [
        doubt
        for page, wording, index in sorted(waiting, key=lambda one: (one[0].wordings.index(one[1]), one[2]))
        if (doubt := _doubt(page, wording, index, found[wording, index]))
    ]


def doubt_about(page: Page, wording: Wording, index: int, options: list[Rule]) -> Doubt:
    figure, where = wording.figures[index], page.where(wording)
    marked = f"{wording.was[: figure.start]}⟦{figure.text}⟧{wording.was[figure.end :]}"
    words = marked if where == wording.was else f"{where}: {marked}"
    return Doubt(page, words, options, partial(_settle, wording, index), figure.step)


def _doubt(page: Page, wording: Wording, index: int, candidates: list[Candidate]) -> Doubt | None:
    margin = wording.figures[index].bits - candidates[0].cost if candidates else 0
    is_linked = index in wording.rules
    if margin < _WORTH_ASKING or (is_linked and margin >= _FIRM):
        return None
    if not is_linked and margin >= _SURE - 1 and candidates[0].cost <= _MOST_COST_IF_SURE:
        wording.reasons[index] = UNSURE
    options: dict[Formula, Rule] = {}
    for one in (one for one in candidates if one.cost <= candidates[0].cost + 2 * RIVALRY):
        options.setdefault(one.rule.formula, one.rule)
    return doubt_about(page, wording, index, list(options.values()))


def _settle(wording: Wording, index: int, rule: Rule | bool | None) -> None:
    wording.reasons.pop(index, None)
    if isinstance(rule, Rule):
        wording.rules[index] = rule
    elif wording.rules.pop(index, None):
        # Code and the model disagree, so a person must look.
        wording.reasons[index] = UNSURE
    else:
        wording.dismissed.add(index)


def _lengths(page: Page) -> tuple[int, ...]:
    """A figure beside a time axis may be the total of its periods."""
    links = [one.link for one in page.exhibits if one.link and one.link.timeline]
    return tuple(len({own.moment for own in (*link.rows, *link.columns)} - {None}) for link in links)


def _of_its_writer(
    page: Page, wording: Wording, figure: Shown, addresses: Sequence[Address], search: Search
) -> Rule | None:
    """A cell is looked for by its whole value and its labels, so that its period then counts from the latest."""
    rules = []
    for address in dict.fromkeys(addresses):
        if isinstance(address, Constant) or not (fact := resolve(address, search.ledger.index)):
            return None
        value, unit = Decimal(repr(fact.signed)), fact.figure.unit
        kind = Kind("percent" if unit == "%" else "points" if unit == POINTS else "amount", unit)
        setting = page.setting(wording, figure, fact.meaning)
        if not (ways := sorted(fits(figure, value, kind, setting, cuts_digits=False), key=lambda way: way[0])):
            return None
        kinds = set(_kinds(address))
        if CellAddress not in kinds:
            rules.append(ways[0][1](Quoted(address)))
            continue
        digit = Decimal(1).scaleb(value.adjusted() - 8)
        whole = replace(figure, value=value.quantize(digit), step=digit, hedge="", text="", is_signed=False)
        plain = setting._replace(clause=words_of(f"{fact.meaning}\n{figure.clause}"))
        # No formula has a sentence's figure in it, unless a table plainly has that too, as a budget's column does.
        limit = _MOST_COST
        if PassageAddress in kinds:
            has_a_budget = search.subjects.of(plain, (), _MOST_COST, only_references=True)
            limit = _MOST_COST_WITH_A_PASSAGE if has_a_budget else _MOST_COST_IF_PLAIN
        found = search.candidates(Wanted(whole, plain, lengths=_lengths(page)), limit)
        if not (found := [one for one in found if not one.rule.power and not one.rule.is_negated]):
            return None
        best = best_with_rivals(found)
        rules += [ways[0][1](one.formula) for one in (best, *best.rivals)]
    return replace(rules[0], rivals=tuple(rules[1:]))


def _kinds(address: Address) -> Iterator[type]:
    if isinstance(address, Calculated):
        yield from (kind for operand in address.operands for kind in _kinds(operand))
    else:
        yield type(address)
