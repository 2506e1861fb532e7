"""Audits a deck: finds each slide's evidence, checks its figures, and has a model judge what they mean."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched

from draftdeck.making.audit.disagreements import (
    Pair,
    disagreement_question,
    found_pairs,
    plain_pairs,
    with_disagreements,
)
from draftdeck.making.audit.judge import by_figures, judge_question, judged, needs_judgement
from draftdeck.making.audit.linked import linked_facts
from draftdeck.making.audit.verdicts import Audit, CheckedClaim
from draftdeck.making.facts.claims import Page
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import Index, listed
from draftdeck.making.facts.pages import CheckedFigures, PageChecker
from draftdeck.making.facts.resolution import leads_of
from draftdeck.making.facts.whole import whole_excerpts
from draftdeck.making.llm.model import ModelError
from draftdeck.making.writer.assignment import Assignment
from draftdeck.making.writer.calls import attempt_all
from draftdeck.making.writer.dossiers import Dossiers
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.making.writer.planned.grounding import grounded
from draftdeck.making.writer.planned.storyline import StorylineError
from draftdeck.messages import Notice, without_stop
from draftdeck.text.measures import estimate_tokens, first_tokens

_CLAIMS_IN_A_CALL = 10
_MOST_TOKENS_SHOWN_WHOLE = 8000
_SLIDES_IN_A_SEARCH = 30
_TOKENS_TO_FIND_A_SLIDE_BY = 250


def audit_figures(pages: Sequence[Page], index: Index, pptx: bytes = b"") -> Audit:
    """Needs no model, and so leaves every meaning unchecked. `pptx` is the deck's file."""
    whole = _whole(index)
    findings = _checked_figures(pages, whole, index, pptx)
    checked = []
    for finding in (finding for own in findings for finding in own):
        index.pause()
        checked.append(by_figures(finding, whole))
    pairs = _plain_pairs(findings)
    return Audit(tuple(with_disagreements(checked, pairs, [])), _warnings(index))


def audit_meaning(pages: Sequence[Page], assignment: Assignment, pptx: bytes = b"") -> Audit:
    """A claim whose call fails is checked by its figures, with a warning. Raises if no call gets any reply."""
    whole = _whole(assignment.index)
    findings = _checked_figures(pages, whole, assignment.index, pptx)
    dossiers = _dossiers(pages, findings, assignment)
    claims = [finding.claim for own in findings for finding in own]
    batches = [
        (page, dossier, batch)
        for page, dossier, own in zip(pages, dossiers, findings, strict=True)
        for batch in batched(filter(needs_judgement, own) if dossier.excerpts else (), _CLAIMS_IN_A_CALL)
    ]
    language, titles = assignment.language_name, {page.number: page.title for page in pages}
    questions = [judge_question(batch, page, dossier, language) for page, dossier, batch in batches]
    comparison = disagreement_question(claims, titles, language, assignment.model.context_tokens // 2)
    attempts = attempt_all([*questions, *filter(None, [comparison])], assignment.model, assignment.control)
    verdicts: dict[int, CheckedClaim] = {}
    for (page, _, batch), result in zip(batches, attempts, strict=False):
        if result.answer is None or result.faults:
            assignment.warnings.append(
                Notice(
                    "Slide {slide}: some claims were checked by their figures only: {message}.",
                    slide=page.number,
                    message=result.fault,
                )
            )
        else:
            verdicts |= {
                id(one): judged(one, own, whole) for one, own in zip(batch, result.answer["claims"], strict=True)
            }
    checked = [verdicts.get(id(finding)) or by_figures(finding, whole) for own in findings for finding in own]
    answer = attempts[-1].answer if comparison else {"pairs": []}
    if answer is None:
        assignment.warnings.append(
            Notice("The slides were compared by their words only: {message}.", message=attempts[-1].fault)
        )
    checked = with_disagreements(checked, _plain_pairs(findings), list(found_pairs(answer, claims)) if answer else [])
    return Audit(tuple(checked), tuple(dict.fromkeys([*_warnings(assignment.index), *assignment.warnings])))


def _checked_figures(pages: Sequence[Page], whole: Dossier, index: Index, pptx: bytes) -> list[list[CheckedFigures]]:
    """Returns each slide's claims, but for labels whose only figures are dates and codes that the sources have."""
    checker = PageChecker(whole.gate, index.pause, index.tables)
    found = [checker.checked(page, leads_of(page.links, index)) for page in pages]
    unexplained = [
        at for at, own in enumerate(found) if any(match.mention.is_amount for one in own for match in one.refused)
    ]
    linked = linked_facts(pptx, index) if pptx and unexplained and whole.excerpts else {}
    for at in unexplained:
        links, facts = linked.get(pages[at].number, ([], []))
        if links or facts:
            found[at] = checker.checked(pages[at], leads_of([*pages[at].links, *links], index, facts))

    def is_a_claim(one: CheckedFigures) -> bool:
        has_a_figure = any(match.fault or (match.fact and match.mention.is_amount) for match in one.matches)
        return not one.claim.is_label or bool(whole.excerpts and has_a_figure)

    return [list(filter(is_a_claim, own)) for own in found]


def _plain_pairs(findings: Sequence[Sequence[CheckedFigures]]) -> list[Pair]:
    """Two examples may give one thing different figures. That is no error where the sources have both."""
    every = [one for own in findings for one in own]
    pairs = plain_pairs([one.claim for one in every])
    return [pair for pair in pairs if not all(every[at].facts and not every[at].refused for at in pair)]


def _whole(index: Index) -> Dossier:
    return Dossier(whole_excerpts(index), _titles(index))


def _titles(index: Index) -> str:
    return " / ".join(filter(None, (document.title for document in index.documents)))


def _warnings(index: Index) -> tuple[str, ...]:
    nothing = Notice(
        "No source was given, so nothing was checked against one. The slides were only compared with each other."
    )
    return tuple(index.warnings) if index.excerpts else (*index.warnings, nothing)


def _dossiers(
    pages: Sequence[Page], findings: Sequence[Sequence[CheckedFigures]], assignment: Assignment
) -> list[Dossier]:
    """A short source is shown whole. In a long one, a call first finds where each slide comes from."""
    index = assignment.index
    whole = Dossier(list(index.excerpts.values()), _titles(index))
    is_short = estimate_tokens(listed(whole.excerpts)) <= min(
        _MOST_TOKENS_SHOWN_WHOLE, assignment.model.context_tokens // 3
    )
    if is_short and not index.has_records:
        return [whole] * len(pages)
    found: list[Dossier] = []
    for group in batched(pages, _SLIDES_IN_A_SEARCH):
        texts = [" / ".join(claim.text for claim in page.claims()) for page in group]
        slides = tuple(SlidePlan(first_tokens(text, _TOKENS_TO_FIND_A_SLIDE_BY), "points") for text in texts)
        plan = DeckPlan(pages[0].title, "", slides)
        try:
            plan = grounded(plan, assignment.with_half_the_time(), renews=False)
        except (StorylineError, ModelError) as error:
            assignment.warnings.append(
                Notice("The evidence was found by its words only: {message}.", message=without_stop(str(error)))
            )
        dossiers = Dossiers(plan, assignment)
        for slide, text in zip(plan.slides, texts, strict=True):
            ids = [*slide.evidence, *(index.excerpts if is_short else _nearby(findings[len(found)], whole))]
            found.append(dossiers.of(replace(slide, message=text, evidence=tuple(dict.fromkeys(ids)))))
    return found


def _nearby(claims: Sequence[CheckedFigures], whole: Dossier) -> Iterator[str]:
    """Yields where a slide's figures and words stand, in case the search passed over them."""
    for checked in claims:
        yield from (name for fact in checked.facts for name in fact.excerpts)
        yield from (one.id for one in whole.nearest(checked.claim.text))
