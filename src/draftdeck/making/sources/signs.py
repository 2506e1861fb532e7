"""Tells a sign before a figure, as in `+ 18%`, from a bullet before an item that starts with one."""

import re
from collections.abc import Sequence

from draftdeck.text import read_quantity

_MARKED = re.compile(r"\s*([-+–－])\s+(\S.*)")
_FIGURE = re.compile(r"[$¥￥€£]?\d")
_CHANGE = re.compile(r"[\d.,]+ ?(?:[%％]|pts?\b|pp\b|ポイント)(?! of|の)")
_NEAR = 6


def signed_lines(lines: Sequence[str]) -> set[int]:
    """The indexes of those that start with a sign. A mark that also stands before words nearby is a bullet."""
    marked = {index: found for index, line in enumerate(lines) if (found := _MARKED.match(line))}
    figures = {index for index, found in marked.items() if _FIGURE.match(found[2])}
    signed = set()
    for index in figures:
        mark, rest = marked[index].groups()
        near = [other for other in range(index - _NEAR, index + _NEAR + 1) if other in marked and other != index]
        alike = [other for other in near if marked[other][1] == mark]
        if any(other not in figures for other in alike):
            continue
        has_plus = any(marked[other][1] == "+" and other in figures for other in near)
        is_lone_change = not alike and (_CHANGE.match(rest) or (len(rest) < 20 and read_quantity(rest)))
        if mark == "+" or has_plus or is_lone_change:
            signed.add(index)
    return signed


def starts_with_sign(item: str) -> bool:
    """Of an item that has a bullet already."""
    found = _MARKED.match(item)
    return bool(found and _FIGURE.match(found[2]))


def with_sign_attached(line: str) -> str:
    """A hyphen that stands apart would be taken for a bullet again."""
    return re.sub(r"^[-－] ", "-", line)
