"""Gives a slide's claims their verdicts: by their figures alone, or with a model's judgement of their meaning."""

import re
from collections.abc import Iterator, Sequence

from draftdeck.making.audit.verdicts import CheckedClaim, Verdict, quoted
from draftdeck.making.facts.claims import Page
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import cited
from draftdeck.making.facts.matches import Match
from draftdeck.making.facts.pages import CheckedFigures, is_contradicted
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record, text_list
from draftdeck.messages import Notice, without_stop
from draftdeck.text import read_period

_TOKENS_PER_CLAIM = 160
_MOST_FORMULAS = 4
_MOST_CONTEXT_LINES = 12
_MOST_PLACES_TOLD = 4
_SOURCE_LINE = re.compile(r"[※*（(]? ?(?:sources?|出典|出所|資料) ?[:：）)]", re.IGNORECASE)


def needs_judgement(checked: CheckedFigures) -> bool:
    is_refuted = any(is_contradicted(checked.claim, match) for match in checked.matches)
    return not (is_refuted or _is_in_place(checked) or _states_nothing(checked) or checked.claim.is_label)


def judge_question(claims: Sequence[CheckedFigures], page: Page, dossier: Dossier, language: str) -> Question:
    def count_faults(entries: list[Answer]) -> Iterator[str]:
        if len(entries) != len(claims):
            yield Notice("it has {claims} entries for {findings} claims", claims=len(entries), findings=len(claims))

    own = {one.claim.words for one in claims}
    rest = [line for line in (page.title, *page.lines) if line and line not in own][:_MOST_CONTEXT_LINES]
    lines = ["Evidence:", dossier.text, "", *(["Also on the slide:", *rest, ""] if rest else []), "Claims:"]
    lines += [" ".join([f"{number}. {one.claim.text}", *_remarks(one)]) for number, one in enumerate(claims, 1)]
    entry = record(
        evidence=str,
        reason=str,
        formulas=text_list(0, _MOST_FORMULAS),
        verdict=choice(["unclear", "ok", "wrong", "none"]),
    )
    return Question(
        (
            Message(
                "system",
                prompt(__package__, "judge", meaning=prompt("draftdeck.making.facts", "meaning"), language=language),
            ),
        ),
        "\n".join(lines),
        record(claims=listing(entry, len(claims), len(claims))),
        100 + _TOKENS_PER_CLAIM * len(claims),
        {"claims": count_faults},
        "check",
    )


def judged(checked: CheckedFigures, answer: Answer, whole: Dossier) -> CheckedClaim:
    """A model's approval never stands in for a figure that is neither stated nor computed."""
    checked.explain([formula.strip("{}= ") for formula in answer["formulas"]], whole.gate)
    ids, reason = cited(answer["evidence"]), answer["reason"]
    if answer["verdict"] == "wrong":
        return _checked(checked, "unsupported", reason or Notice("The evidence does not bear it out."), whole, ids)
    if refused := next((match for match in checked.refused if not (match.is_open or match.is_crowded)), None):
        reason = _reason(refused)
        if checked.misses:
            reason = Notice(
                '"{figure}" is not in the sources. Working it out gives {result}.',
                figure=refused.text,
                result=checked.misses[-1].working,
            )
        return _checked(checked, "unsupported", reason, whole, ids)
    # The model was told under which labels such a figure stands, but an equal number under many of them proves nothing.
    if doubted := next(
        (match for match in checked.refused if match.candidates and not (match.is_crowded and match.is_open)), None
    ):
        return _checked(checked, "unchecked", _reason(doubted), whole, ids)
    if answer["verdict"] == "ok":
        return _checked(checked, "computed" if _is_computed(checked, whole) else "supported", reason, whole, ids)
    reason = Notice("It states no fact.") if answer["verdict"] == "none" else Notice("The model gave no clear verdict.")
    return _checked(checked, "unchecked", reason, whole, ids)


def by_figures(checked: CheckedFigures, whole: Dossier) -> CheckedClaim:
    """Returns the verdict of a claim whose meaning nobody judged."""
    verdict: Verdict = "unchecked"
    is_computed = _is_computed(checked, whole)
    if _states_nothing(checked):
        reason: str = Notice("It states no fact.")
    elif not whole.excerpts:
        reason = Notice("No source was given.")
    elif checked.refused:
        refused = min(checked.refused, key=lambda match: match.is_open)
        verdict, reason = "unchecked" if refused.is_open else "unsupported", _reason(refused)
    elif checked.claim.is_figure and is_computed and (_is_in_place(checked) or checked.facts[0].operands):
        verdict, reason = "computed", Notice("It follows from figures in the sources.")
    elif _is_in_place(checked):
        verdict, reason = "supported", Notice("The source has it in the same row and column.")
    elif is_computed:
        reason = Notice("Its figures can be worked out; its meaning was not judged.")
    elif checked.facts:
        reason = Notice("Its figures are in the sources; its meaning was not judged.")
    else:
        reason = Notice("It has no figure, and its meaning was not judged.")
    return _checked(checked, verdict, reason, whole)


def _remarks(checked: CheckedFigures) -> Iterator[str]:
    if missing := [match.text for match in checked.refused if not match.candidates]:
        yield f"(not stated: {', '.join(missing)})"
    if workings := [fact.working for fact in checked.facts if fact.operands]:
        yield f"(computed: {'; '.join(workings)})"
    for match in checked.matches:
        cells = [fact for fact in (match.fact, *match.candidates) if fact and fact.is_cell and match.mention.is_amount]
        if cells:
            yield f"(a table has {match.text} under: {'; '.join(fact.meaning for fact in cells[:_MOST_PLACES_TOLD])})"


def _reason(match: Match) -> str:
    if match.fault == Notice('"{figure}" is not in the source', figure=match.text):
        return Notice('"{figure}" is not in the sources, and was not computed from them.', figure=match.text)
    if match.is_open:
        return Notice("It could not be checked: {message}.", message=match.fault)
    return Notice("It does not hold: {message}.", message=without_stop(match.fault))


def _is_in_place(checked: CheckedFigures) -> bool:
    """Whether it is a cell that a source's table has under the same labels."""
    return checked.claim.is_figure and len(checked.facts) == 1 and checked.matches[0].is_named


def _is_computed(checked: CheckedFigures, whole: Dossier) -> bool:
    amounts = [match.fact for match in checked.matches if match.fact and match.mention.is_amount]
    tables = [whole.by_id.get(fact.excerpt) for fact in amounts]
    return any(fact.calculation for fact in amounts) or any(table and table.is_computed for table in tables)


def _states_nothing(checked: CheckedFigures) -> bool:
    """A source line, a quiz's option, a step's number, a period that the sources have, or the cover's day."""
    claim = checked.claim
    if claim.table or claim.is_an_option:
        return claim.is_an_option
    period = read_period(claim.words)
    is_a_day = period and period.grain == "day" and period.year
    is_a_label = period and (claim.is_on_the_cover if is_a_day else not checked.refused)
    return bool(_SOURCE_LINE.match(claim.words) or re.fullmatch(r"0?\d", claim.words) or is_a_label)


def _checked(
    checked: CheckedFigures, verdict: Verdict, reason: str, whole: Dossier, ids: Sequence[str] = ()
) -> CheckedClaim:
    facts = [fact for match in checked.matches for fact in (match.fact, match.rival, *match.candidates[:1]) if fact]
    ids = [*ids, *(name for fact in facts for name in fact.excerpts)]
    if verdict == "unsupported" and not ids:
        ids = [one.id for one in whole.nearest(checked.claim.text)]
    excerpts = [whole.by_id[name] for name in dict.fromkeys(ids) if name in whole.by_id]
    rows = {name: [fact.place[0] for fact in facts if fact.place and fact.excerpt == name] for name in ids}
    workings = [fact.working for fact in checked.facts if fact.working]
    evidence = "\n".join([*workings, *quoted(excerpts, rows)])
    return CheckedClaim(checked.claim.slide, checked.claim.text, verdict, reason, evidence)
