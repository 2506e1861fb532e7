"""Which words of a line, or of a cell's labels, speak of one figure."""

import re
from collections.abc import Sequence
from dataclasses import replace

from draftdeck.making.facts.labels import NO_WORDS, Wording, wording_of, wording_of_labels
from draftdeck.making.facts.matches import Surroundings
from draftdeck.text.directions import trend
from draftdeck.text.mentions import Mention

_OF_ALL = re.compile(
    r"全(?:[体社]|支?店|拠点|部門|地域)|\b(?:overall|(?:company|group)-?wide|across all)\b", re.IGNORECASE
)
_OF_THAT_PART = re.compile(r"(?:同|当|[そこ]の)[一-鿿ァ-ヶー]*の?全|\b(?:its|their|whose) ", re.IGNORECASE)
_BUT = re.compile(r"(?:[ただ]|ない|[いあす]る|[でま]す)が")
# "In the North," and 大阪では、 hold for the clause that follows them.
_SCOPE = re.compile(r"(?:\b(?:in|for|at|within|across|among) [^,]*, *|[^、。]*(?:は|[おつ]いて)、)$", re.IGNORECASE)
_SAVED = re.compile(r"\bsav(?:ings?|ed)\b|節約", re.IGNORECASE)
_TOPIC = re.compile(r"[^、。]*は")
_GOES_ON = re.compile(r" ?(?:with|at|on|to|for|from|where|which|\w+(?:ing|ed)) ", re.IGNORECASE)


def cell_surroundings(row: str, column: str, corner: str = "", context: str = "") -> Surroundings:
    own = wording_of_labels(row, column)
    shared = wording_of_labels(corner)
    words = frozenset[str]().union(*own.parts)
    # A caption may give the year of a table's months, but its own day says nothing of them.
    gives_the_year = [one.grain for one in shared.periods] == ["year"] and not any(one.year for one in own.periods)
    own |= shared if gives_the_year or not own.periods else shared.undated
    return Surroundings(own, wording_of(context), _period_of_slide(own, context), is_cell=True, labels=words)


def surroundings(
    mention: Mention, mentions: Sequence[Mention], text: str, context: str, labels: Sequence[str]
) -> Surroundings:
    amounts = [one for one in mentions if one.is_amount]
    beside = [one for one in amounts if one.clause == mention.clause]
    own = wording_of(text if len(amounts) == 1 else mention.clause)
    own = replace(own, of_all=_of_all(mention, text))
    if mention in beside and len(beside) == len(own.periods):
        own = replace(own, periods=(own.periods[beside.index(mention)],))
    elif mention.role == "from" or (len(beside) > 1 and (mention.role != "to" or _dates_the_start(beside, mentions))):
        own = own.undated
    wider = wording_of(text) | wording_of(context) | wording_of_labels(*labels)
    is_alone = (
        len(mentions) == 1 and mention.role != "from" and not (wider.is_relative or wording_of_labels(*labels).periods)
    )
    return Surroundings(own, wider, _period_of_slide(own, context) if is_alone else NO_WORDS)


def _dates_the_start(beside: Sequence[Mention], mentions: Sequence[Mention]) -> bool:
    """In 10月の50から44に, the month is that of the first figure alone."""
    dates = [one for one in mentions if one.period and one.clause == beside[0].clause]
    return len(dates) == 1 and 0 <= beside[0].figure.start - dates[0].figure.end <= 1 and beside[0].role == "from"


def _period_of_slide(own: Wording, context: str) -> Wording:
    periods = tuple(dict.fromkeys(wording_of(context).periods))
    return Wording(frozenset(), periods) if len(periods) == 1 and not (own.periods or own.is_relative) else NO_WORDS


def with_shared_verb(mention: Mention, mentions: Sequence[Mention], text: str) -> Mention | None:
    """In "Aは13.8%、Bは7.9%の増益", the rise is said once for both."""
    figure = mention.figure
    later = [one for one in mentions if one.figure.start > figure.start and one.figure.unit == figure.unit]
    verb = next((one for one in later if one.role or text[one.figure.end : one.figure.end + 1] != "、"), None)
    if mention.role or mention.sign or text[figure.end : figure.end + 1] != "、" or not verb or verb.role != "change":
        return None
    return replace(mention, role="change", direction=verb.direction)


def as_a_fall(mention: Mention, labels: Sequence[str]) -> Mention | None:
    """Under "Savings" or 削減額, a figure that says no direction of its own is a fall."""
    label = " | ".join(labels)
    is_a_fall = trend(label) < 0 or (_SAVED.search(label) and not trend(label))
    if not is_a_fall or mention.sign or mention.role or trend(mention.clause):
        return None
    return replace(mention, role="change", direction=-1)


def own_subject(mention: Mention, text: str) -> frozenset[str] | None:
    """Returns the words of a figure's clause, and of the topics before it. None if it speaks of an earlier subject."""
    before, clause = _own_clause(mention, text)
    if _OF_THAT_PART.search(clause) or _GOES_ON.match(clause):
        return None
    return wording_of(" ".join([*_TOPIC.findall(before), *_SCOPE.findall(before), clause])).words


def _of_all(mention: Mention, text: str) -> frozenset[str] | None:
    before, clause = _own_clause(mention, text)
    if not _OF_ALL.search(clause) or _OF_THAT_PART.search(clause):
        return None
    return wording_of(" ".join([*_SCOPE.findall(before), clause])).words


def _own_clause(mention: Mention, text: str) -> tuple[str, str]:
    """Returns the text before a figure's clause, and the clause from any "but" on."""
    start = text.rfind(mention.clause, 0, mention.figure.start + len(mention.clause))
    cut = max([start, *(found.end() for found in _BUT.finditer(text, start, mention.figure.start))])
    return text[:cut], text[cut : start + len(mention.clause)]
