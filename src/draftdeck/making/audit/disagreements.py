"""Finds figures that disagree between the slides of one deck."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from draftdeck.making.audit.verdicts import CheckedClaim
from draftdeck.making.facts.agreement import gap
from draftdeck.making.facts.claims import Claim
from draftdeck.making.facts.fact import Fact
from draftdeck.making.facts.gate import cell_mention
from draftdeck.making.facts.labels import label_key
from draftdeck.making.llm.model import Message
from draftdeck.making.llm.questions import Answer, Question, listing, prompt, record
from draftdeck.messages import Notice, joined
from draftdeck.text import normalise
from draftdeck.text.measures import first_tokens
from draftdeck.text.mentions import Mention, find_mentions
from draftdeck.text.terms import terms

type Pair = tuple[int, int]
"""The positions of two claims."""

_MOST_PAIRS = 12
_MOST_ALIKE = 20
_BACKED = ("supported", "computed")


def plain_pairs(claims: Sequence[Claim]) -> Iterator[Pair]:
    """Yields claims that differ in nothing but a figure: in the same words, or in two copies of a table."""
    alike = defaultdict[object, list[int]](list)
    for position, claim in enumerate(claims):
        if claim.is_figure:
            alike[frozenset(map(label_key, claim.labels[:2]))].append(position)
        elif (amounts := _amounts(claim)) and (
            words := terms(claim.text) - terms(" ".join(one.figure.text for one in amounts))
        ):
            dates = [one.figure.text for one in find_mentions(claim.text) if not one.is_amount]
            alike[frozenset(words), *dates, *_letters(claim.text), len(amounts)].append(position)
    pairs = [pair for group in alike.values() for pair in combinations(group[:_MOST_ALIKE], 2)]
    pairs = [(first, second) for first, second in pairs if claims[first].slide != claims[second].slide]
    agreement = defaultdict[tuple[int, int], int](int)
    for first, second in pairs:
        agreement[id(claims[first].table), id(claims[second].table)] += (
            -1 if _differ(claims[first], claims[second]) else 1
        )
    for first, second in pairs:
        # Two tables with the same labels and other figures throughout are about other things.
        is_same_thing = not claims[first].is_figure or agreement[id(claims[first].table), id(claims[second].table)] >= 0
        if is_same_thing and _differ(claims[first], claims[second]):
            yield first, second


def disagreement_question(
    claims: Sequence[Claim], titles: dict[int, str], language: str, tokens: int
) -> Question | None:
    lines, slides = [], set[int]()
    for position, claim in enumerate(claims):
        if _amounts(claim):
            if claim.slide not in slides:
                lines.append(f"# Slide {claim.slide}: {titles[claim.slide]}")
            lines.append(f"{position + 1}. {claim.text}")
            slides.add(claim.slide)
    if len(slides) < 2:
        return None
    schema = record(pairs=listing(record(thing=str, first=str, second=str), 0, _MOST_PAIRS))
    opening = (Message("system", prompt(__package__, "disagreements", language=language)),)
    return Question(opening, first_tokens("\n".join(lines), tokens), schema, 900, purpose="check", keeps_partial=True)


def found_pairs(answer: Answer, claims: Sequence[Claim]) -> Iterator[Pair]:
    """Yields the model's pairs that really are on two slides, with figures that really differ."""
    positions = {str(position + 1): position for position in range(len(claims))}
    for pair in answer["pairs"]:
        first, second = (positions.get(pair[name].strip(". ")) for name in ("first", "second"))
        if first is None or second is None:
            continue
        if claims[first].slide != claims[second].slide and _differ(claims[first], claims[second]):
            yield first, second


def with_disagreements(
    checked: Sequence[CheckedClaim], plain: Sequence[Pair], found: Sequence[Pair]
) -> list[CheckedClaim]:
    """Of two claims that disagree, the one that the sources bear out keeps its verdict."""
    marked = list(checked)
    for pair in dict.fromkeys(tuple(sorted(pair)) for pair in (*plain, *found)):
        # The same words may stand under two titles. That the sources back both is no error unless a model saw one.
        if all(checked[one].verdict in _BACKED for one in pair) and not {pair, pair[::-1]} & set(found):
            continue
        for own, other in (pair, pair[::-1]):
            is_refuted = checked[other].verdict == "unsupported" != checked[own].verdict
            if not is_refuted and (checked[own].verdict not in _BACKED or checked[other].verdict in _BACKED):
                earlier = marked[own].reason if marked[own].verdict == "unsupported" else ""
                reason = Notice(
                    'It disagrees with slide {other}: "{text}".',
                    other=checked[other].slide,
                    text=checked[other].text,
                )
                marked[own] = replace(marked[own], verdict="unsupported", reason=joined([earlier, reason]))
    return marked


def _letters(text: str) -> list[str]:
    """Plan A and B案 are told apart by a letter, which is too short to be a word."""
    return re.findall(r"(?<![A-Za-z\d])[A-Z]{1,2}\d?(?![A-Za-z])", normalise(text))


def _amounts(claim: Claim) -> list[Mention]:
    if claim.is_figure and (own := cell_mention(claim.words, *claim.labels)):
        return [own]
    return [] if claim.is_label else [one for one in find_mentions(claim.words) if one.is_amount]


def _differ(first: Claim, second: Claim) -> bool:
    def is_the_same(one: Mention, other: Mention) -> bool:
        fits = any(gap(typed, Fact(fact.figure)) is not None for typed, fact in ((one, other), (other, one)))
        return fits and not (first.is_figure and second.is_figure and one.figure.value * other.figure.value < 0)

    def has_its_own(claim: Claim, other: Claim) -> bool:
        return any(not any(is_the_same(own, theirs) for theirs in _amounts(other)) for own in _amounts(claim))

    return has_its_own(first, second) and has_its_own(second, first)
