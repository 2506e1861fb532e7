"""The model's review: a call that did not write a slide says whether the evidence bears out each of its lines."""

import re
from collections.abc import Iterator, Sequence

from draftdeck.making.facts.dossier import Dossier
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, choice, listing, prompt, record, text_list
from draftdeck.messages import Notice
from draftdeck.text import normalise

_TOKENS_PER_LINE = 90
_NUMBERED = re.compile(r"\D{0,8}?(\d{1,3}) ?[:.)]? *")
_NO_REASON = Notice("the review found that the evidence does not bear it out")


def meaning_rules() -> str:
    return prompt(__package__, "meaning")


def review_question(lines: Sequence[str], dossier: Dossier, language: str, context: Sequence[str] = ()) -> Question:
    """`language` is a name. `context` is the rest of the slide, which needs no verdict."""

    def count_faults(verdicts: list[str]) -> Iterator[str]:
        if len(verdicts) != len(lines):
            yield Notice("it gave {verdicts} verdicts for {lines} lines", verdicts=len(verdicts), lines=len(lines))

    rest = ["Also on the slide:", *context, ""] if context else []
    numbered = [f"{number}. {line}" for number, line in enumerate(lines, 1)]
    given = [f"From the author: {dossier.given}"] if dossier.given else []
    return Question(
        (Message("system", prompt(__package__, "review", meaning=meaning_rules(), language=language)),),
        "\n".join(["Evidence:", *given, dossier.text, "", *rest, "Lines:", *numbered]),
        record(doubts=text_list(0, len(lines)), verdicts=listing(choice(["wrong", "ok"]), len(lines), len(lines))),
        100 + _TOKENS_PER_LINE * min(len(lines), 10) + 5 * len(lines),
        {"verdicts": count_faults},
        "review",
    )


def refusals(answer: Answer) -> list[str]:
    """Returns for each line why it was refused, or nothing."""
    reasons = {
        int(number[1]): doubt[number.end() :].rstrip(".。")
        for doubt in answer["doubts"]
        if (number := _NUMBERED.match(normalise(doubt)))
    }
    return [
        (reasons.get(number) or _NO_REASON) if verdict == "wrong" else ""
        for number, verdict in enumerate(answer["verdicts"], 1)
    ]
