"""Words that a user typed and that have lost their place. The page shows them until they are dismissed."""

from collections.abc import Sequence

from draftdeck.messages import Notice
from draftdeck.workbench.records import KeptDeck, KeptPlan, SetAside

TYPED_ELSEWHERE = Notice("Two windows changed the same text, and the later change stands. The earlier one was:")
NOT_IN_THE_PLAN = Notice("The plan has changed, and no longer holds these words of yours:")


def set_aside(deck: KeptDeck, reason: str, text: str) -> None:
    """Text that is still being typed comes again, a little longer."""
    if text := text.strip():
        others = [one for one in deck.set_aside if one.reason != reason or not text.startswith(one.text)]
        deck.set_aside = [*others, SetAside(reason=reason, text=text)]


def typed_over(deck: KeptDeck, current: str, typed: str, seen: Sequence[str]) -> str:
    """Returns `typed`. `seen` is what its window knew the field to hold, so anything else came from another."""
    if seen and current.split() not in [text.split() for text in seen] and current.strip() not in typed:
        set_aside(deck, TYPED_ELSEWHERE, current)
    return typed


def replace_plan(deck: KeptDeck, plan: KeptPlan, own_words: Sequence[str]) -> None:
    """`own_words` are the user's in the plan that goes. Those that a warning quotes have been accounted for."""
    warnings = [*plan.warnings, *(warning for row in plan.rows for warning in row.warnings)]
    held = " ".join(" ".join([*plan.words, *warnings]).split())
    set_aside(deck, NOT_IN_THE_PLAN, "\n".join(text for text in own_words if " ".join(text.split()) not in held))
    deck.plan = plan
