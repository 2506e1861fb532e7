"""Counts that no source states, because its table or the line itself lists the things."""

import re
from collections.abc import Iterator, Sequence

from draftdeck.making.facts.grids import Grid
from draftdeck.making.facts.labels import REST, label_key, words_of
from draftdeck.text import total_kind
from draftdeck.text.mentions import Mention

_MOST_ITEMS = 30
_NOUN = re.compile(r" ([A-Za-z]+(?: [a-z]+s\b)?)|(?:つの)?([一-鿿]{1,2}|[ァ-ヶー]{2,})")
_ANY_KIND = re.compile(r"区分|分類|種類|項目|カテゴリー?|categories|kinds|types|groups|items", re.IGNORECASE)
_ITEM = r"[^\sぁ-ゖ、。・,:()]+"
_LIST = rf"{_ITEM}(?:[、・と]{_ITEM})+"
_LISTED_BEFORE = re.compile(rf"({_LIST})(?:の|という)$|^([^.:;]+) (?:are|make up) (?:the|our) $")
_LISTED_AFTER = re.compile(
    rf"(?:つの)?{_ITEM}?(?:\(|: ?|は)({_LIST})(?:\)|。|$|で[あす]|だ)|(?: [A-Za-z]+){{1,3}}(?::| \(| [—–])([^.:;()]+)"
)
_JOINT = re.compile(r"[、・と]|, (?:and |or )?| (?:and|or) (?!.*(?:,| and | or ))")


def counts_its_own_list(mention: Mention, text: str) -> bool:
    """As in "3 checks: stock, use and lead time", or 床・階段・売場の3区分."""
    figure = mention.figure
    found = _LISTED_BEFORE.search(text[: figure.start]), _LISTED_AFTER.match(text, figure.end)
    return any(1 < figure.value == len(_JOINT.split(one[1] or one[2])) for one in found if one)


def counts_a_tables_labels(mention: Mention, text: str, grids: Sequence[Grid]) -> bool:
    """Whether its noun is what a table's rows or columns are, and they are so many, with or without the "others"."""
    if not (found := _NOUN.match(text, mention.figure.end)):
        return False
    noun = found[1] or found[2]
    sides = [side for grid in grids for side in _sides(grid) if len(side[1]) <= _MOST_ITEMS]
    named = [labels for name, labels in sides if words_of(noun) & words_of(" | ".join([name, *labels]))]
    for labels in named or [labels for _, labels in sides if _ANY_KIND.fullmatch(noun)]:
        own = [name for name in map(label_key, labels) if not total_kind(name)]
        if mention.figure.value in (len(own), sum(not REST.search(name) for name in own)):
            return mention.figure.value > 1
    return False


def _sides(grid: Grid) -> Iterator[tuple[str, Sequence[str]]]:
    yield from ((grid.table.header[max(0, column)], axis.labels) for column, axis in grid.axes.items())
    # The columns of our own sums are measures and their gaps.
    if grid.query is None and not grid.header.periods:
        yield "", grid.header.labels
