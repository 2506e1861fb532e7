"""Gives a slide's claims their verdicts: by their figures alone, or with a model's judgement of their meaning."""

import re
from collections.abc import Iterator, Sequence

from draftdeck.making.audit.figures import Finding, likely_formulas
from draftdeck.making.audit.verdicts import CheckedClaim, Verdict, quoted
from draftdeck.making.facts.claims import Page
from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.facts.index import cited
from draftdeck.making.facts.review import meaning_rules
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record, text_list
from draftdeck.messages import Notice
from draftdeck.text import read_period

_TOKENS_PER_CLAIM = 160
_MOST_FORMULAS = 4
_MOST_CONTEXT_LINES = 12
_SOURCE_LINE = re.compile(r"[※*（(]? ?(?:sources?|出典|出所|資料) ?[:：）)]", re.IGNORECASE)


def needs_judgement(finding: Finding) -> bool:
    return not (finding.fault or finding.is_in_place or _is_a_label(finding))


def judge_question(findings: Sequence[Finding], page: Page, dossier: Dossier, language: str) -> Question:
    def count_faults(claims: list[Answer]) -> Iterator[str]:
        if len(claims) != len(findings):
            yield Notice("it has {claims} entries for {findings} claims", claims=len(claims), findings=len(findings))

    own = {finding.claim.words for finding in findings}
    rest = [line for line in (page.title, *page.lines) if line and line not in own][:_MOST_CONTEXT_LINES]
    lines = ["Evidence:", dossier.text, "", *(["Also on the slide:", *rest, ""] if rest else []), "Claims:"]
    for number, finding in enumerate(findings, 1):
        missing = ", ".join(figure.text for figure in finding.missing)
        computed = "; ".join(map(str, finding.workings))
        remarks = [missing and f"(not stated: {missing})", computed and f"(computed: {computed})"]
        lines.append(" ".join(filter(None, [f"{number}. {finding.claim.text}", *remarks])))
    entry = record(
        evidence=str,
        reason=str,
        formulas=text_list(0, _MOST_FORMULAS),
        verdict=choice(["unclear", "ok", "wrong", "none"]),
    )
    return Question(
        (Message("system", prompt(__package__, "judge", meaning=meaning_rules(), language=language)),),
        "\n".join(lines),
        record(claims=listing(entry, len(findings), len(findings))),
        100 + _TOKENS_PER_CLAIM * len(findings),
        {"claims": count_faults},
        "check",
    )


def judged(finding: Finding, answer: Answer, dossier: Dossier) -> CheckedClaim:
    """A model's approval never stands in for a figure that is neither stated nor computed."""
    misses = finding.explain([formula.strip("{}= ") for formula in answer["formulas"]], dossier.stated)
    ids, reason = cited(answer["evidence"]), answer["reason"]
    if answer["verdict"] == "wrong":
        return _checked(finding, "unsupported", reason or Notice("The evidence does not bear it out."), dossier, ids)
    if finding.unexplained:
        figure = finding.unexplained[0].text
        reason = (
            Notice('"{figure}" is not in the sources. Working it out gives {result}.', figure=figure, result=misses[-1])
            if misses
            else _absent(figure)
        )
        return _checked(finding, "unsupported", reason, dossier, ids)
    if answer["verdict"] == "ok":
        return _checked(finding, "computed" if finding.workings else "supported", reason, dossier, ids)
    reason = Notice("It states no fact.") if answer["verdict"] == "none" else Notice("The model gave no clear verdict.")
    return _checked(finding, "unchecked", reason, dossier, ids)


def by_figures(finding: Finding, dossier: Dossier) -> CheckedClaim:
    """Returns the verdict of a claim whose meaning nobody judged."""
    if finding.fault:
        return _checked(finding, "unsupported", finding.fault, dossier)
    if _is_a_label(finding):
        return _checked(finding, "unchecked", Notice("It states no fact."), dossier)
    if not dossier.excerpts:
        return _checked(finding, "unchecked", Notice("No source was given."), dossier)
    if finding.is_in_place:
        return _checked(finding, "supported", Notice("The source has it in the same row and column."), dossier)
    if finding.claim.is_figure and finding.workings:
        return _checked(finding, "computed", Notice("It follows from figures in the sources."), dossier)
    finding.explain(likely_formulas(finding, dossier) if finding.missing else (), dossier.stated)
    if finding.unexplained:
        return _checked(finding, "unsupported", _absent(finding.unexplained[0].text), dossier)
    if finding.workings:
        return _checked(
            finding, "unchecked", Notice("Its figures can be worked out; its meaning was not judged."), dossier
        )
    if finding.backers:
        return _checked(
            finding, "unchecked", Notice("Its figures are in the sources; its meaning was not judged."), dossier
        )
    return _checked(finding, "unchecked", Notice("It has no figure, and its meaning was not judged."), dossier)


def _absent(figure: str) -> str:
    return Notice('"{figure}" is not in the sources, and was not computed from them.', figure=figure)


def _is_a_label(finding: Finding) -> bool:
    """A source line, a step's number or a period on an axis. A whole date, as a timeline has, is a claim."""
    words = finding.claim.words
    period = read_period(words)
    is_on_an_axis = period and not (period.grain == "day" and period.year)
    return not finding.claim.table and bool(_SOURCE_LINE.match(words) or re.fullmatch(r"\d\d?", words) or is_on_an_axis)


def _checked(
    finding: Finding, verdict: Verdict, reason: str, dossier: Dossier, ids: Sequence[str] = ()
) -> CheckedClaim:
    ids = [
        *ids,
        *(name for one in finding.workings for name in one.excerpts),
        *(one.excerpt for one in finding.backers),
    ]
    if verdict == "unsupported" and (finding.claim.table or not ids):
        ids = [*(one.id for one in dossier.nearest(finding.claim.text)), *ids]
    excerpts = [dossier.by_id[name] for name in dict.fromkeys(ids) if name in dossier.by_id]
    evidence = "\n".join([*map(str, finding.workings), *quoted(excerpts, finding.claim.labels[0])])
    return CheckedClaim(finding.claim.slide, finding.claim.text, verdict, reason, evidence)
