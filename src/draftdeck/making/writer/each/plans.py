"""Takes out of what the user gave, a plan or a purpose, whatever is about one value and not about all."""

from draftdeck.making.facts.split.owners import Owners, has_figures
from draftdeck.making.writer.plan import DeckPlan, SlidePlan
from draftdeck.text import sentences
from draftdeck.text.directions import trend
from draftdeck.text.mentions import find_mentions

_OTHER_SOURCES = "-"


def own_words(text: str, owners: Owners, value: str) -> str:
    """Returns the sentences that name no other value."""
    found = sentences(text)
    kept = [one for one in found if owners.named(one).possible <= {value}]
    return text if len(kept) == len(found) else " ".join(kept)


def for_any_value(plan: DeckPlan, owners: Owners, blank: str) -> DeckPlan:
    """Returns a plan as if it were last month's, with a `blank` for each name and figure; with none, no such title."""

    def is_general(text: str) -> bool:
        return not (has_figures(text) or owners.named(text).possible)

    def general(text: str) -> str:
        return text if is_general(text) else _masked(owners.without_names(text, blank), blank) if blank else ""

    def only_general(text: str) -> str:
        return " ".join(filter(is_general, sentences(text)))

    slides = tuple(
        SlidePlan(
            general(one.message),
            one.visual,
            wish=only_general(one.wish),
            sections=tuple(name for name in one.sections if not owners.named(name).possible),
            # Only their letters count, which say whether it was made from text or from a table.
            evidence=() if blank else one.evidence,
        )
        for one in plan.slides
    )
    bare = DeckPlan(
        only_general(plan.title),
        only_general(plan.subtitle),
        slides,
        queries=tuple(one for one in plan.queries if not owners.named(str(one.fields() | {"top": ""})).possible),
        made_from=_OTHER_SOURCES,
        written=plan.written,
    )
    # A claim of the user's cannot hold for all, so it is renewed like a model's.
    return bare.having_written(one for one in bare.titles if one not in plan.titles or trend(one))


def _masked(text: str, blank: str) -> str:
    for figure in reversed([one.figure for one in find_mentions(text) if one.is_amount]):
        text = text[: figure.start] + blank + text[figure.end :]
    return text
