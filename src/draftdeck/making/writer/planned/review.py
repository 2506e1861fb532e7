"""The review: a call that did not write a slide reads its lines beside the evidence, and lists only its doubts."""

from collections.abc import Sequence

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record
from draftdeck.messages import Notice

_TOKENS_PER_DOUBT = 90
_NO_REASON = Notice("the review found that the evidence does not bear it out")


def evidence_with_given(dossier: Dossier, evidence: str) -> str:
    return "\n".join(filter(None, [dossier.given and f"From the author: {dossier.given}", evidence]))


def review_question(lines: Sequence[str], evidence: str, language: str, context: Sequence[str] = ()) -> Question:
    """`language` is a name. `context` is the rest of the slide, which needs no verdict."""
    rest = ["Also on the slide:", *context, ""] if context else []
    numbered = [f"{number}. {line}" for number, line in enumerate(lines, 1)]
    doubt = record(line=choice(str(number + 1) for number in range(len(lines))), reason=str)
    rules = prompt(__package__, "review", meaning=prompt("draftdeck.making.facts", "meaning"), language=language)
    return Question(
        (Message("system", rules),),
        "\n".join(["Evidence:", evidence, "", *rest, "Lines:", *numbered]),
        record(doubts=listing(doubt, 0, len(lines))),
        100 + _TOKENS_PER_DOUBT * min(len(lines), 10),
        purpose="review",
    )


def refusals(answer: Answer, count: int) -> list[str]:
    """Returns for each line why it was refused, or nothing."""
    reasons = {doubt["line"]: doubt["reason"].rstrip(".。") or _NO_REASON for doubt in answer["doubts"]}
    return [reasons.get(str(number + 1), "") for number in range(count)]
