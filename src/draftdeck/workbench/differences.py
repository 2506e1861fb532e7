"""Sets two versions side by side: which slide is which, and whether two changes to one text go together."""

from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import pairwise

from draftdeck.workbench.records import KeptSlide, Version

type _Change = tuple[int, int, tuple[str, ...]]
"""The first line replaced, the first line after them, and the lines in their place."""


def unchanged_slides(old: Version, new: Version) -> dict[int, int]:
    """The number of each slide that is in both versions as it was, to its new number."""
    return _paired(old, new, lambda page: page.fingerprint, {})


def matching_slides(old: Version, new: Version) -> dict[int, int]:
    """Also pairs the slides that kept only their title, or only their content."""
    pairs = _paired(old, new, lambda page: page.title, unchanged_slides(old, new), only_if_clear=True)
    return _paired(old, new, lambda page: page.body_fingerprint, pairs, only_if_clear=True)


def _paired(
    old: Version, new: Version, mark: Callable[[KeptSlide], str], known: dict[int, int], *, only_if_clear: bool = False
) -> dict[int, int]:
    pairs, taken = dict(known), set(known.values())
    for wanted in {mark(page) for page in old.pages} - {""}:
        before = [page for page in old.pages if mark(page) == wanted and page.number not in known]
        after = [page for page in new.pages if mark(page) == wanted and page.number not in taken]
        # A long slide has several pages.
        is_clear = len({page.origin for page in before}) == len({page.origin for page in after}) == 1
        if is_clear or not only_if_clear:
            pairs |= {one.number: other.number for one, other in zip(before, after, strict=False)}
    return pairs


def merged(base: str, one: str, other: str) -> str | None:
    """The text with the changes of both, or None if they changed the same lines."""
    lines = base.splitlines()
    changes = sorted(_changes(lines, one.splitlines()) | _changes(lines, other.splitlines()))
    if any(later[0] < earlier[1] or later[0] == earlier[0] for earlier, later in pairwise(changes)):
        return None
    return _applied(lines, changes)


def overlaid(base: str, earlier: str, later: str) -> tuple[str, str]:
    """The text with all the later changes and the earlier ones that fit beside them, and the lines of the rest."""
    lines = base.splitlines()
    standing = _changes(lines, later.splitlines())
    others = sorted(_changes(lines, earlier.splitlines()) - standing)
    beaten = [one for one in others if any(one[0] < end and start < one[1] for start, end, _ in standing)]
    changes = sorted([*(one for one in others if one not in beaten), *standing], key=lambda change: change[:2])
    return _applied(lines, changes), "\n".join(line for _, _, own in beaten for line in own)


def _applied(before: list[str], changes: list[_Change]) -> str:
    lines = list(before)
    for start, end, replacement in reversed(changes):
        lines[start:end] = replacement
    return "\n".join(lines) + "\n"


def _changes(before: list[str], after: list[str]) -> set[_Change]:
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return {(start, end, tuple(after[first:last])) for kind, start, end, first, last in steps if kind != "equal"}
