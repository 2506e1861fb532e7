"""Which way a figure moved, where its words say so: `+12%`, `−3.1pt`, `Down from 6.3 h`.

The marks are arrows in one colour, since green and red would say that up is good.
"""

import re
import unicodedata
from collections.abc import Sequence
from enum import StrEnum

from draftdeck.text import read_quantity


class Direction(StrEnum):
    """The value is the mark."""

    UP = "↑"
    DOWN = "↓"


_LONGEST = 60
_OWN_MARK = re.compile("[↑↓↗↘⬆⬇⇧⇩▲▼▽→]")
_SIGN = "[-+−–‐‑△]"
_AMOUNT = r"[A-Z]{0,2}[$¥€£]?\d[\d,.]*"
_SIGNED = re.compile(rf"(?<![A-Za-z\d%.])(?<!\d )(?:(?P<sign>{_SIGN}) ?{_AMOUNT}|[$¥€£](?P<inner>{_SIGN})\d)")
_PERIOD_ON_PERIOD = r"\b(?:yoy|qoq|mom|y/y|q/q|m/m|vs|versus|(?:year|quarter|month)[- ]o(?:n|ver)[- ]\w+)\b"
_DIFFERENCE = r"Δ|\b(?:change|growth|variance|delta|diff(?:erence)?)\b"
_COMPARES = re.compile(f"{_PERIOD_ON_PERIOD}|{_DIFFERENCE}", re.IGNORECASE)
_IS_DIFFERENCE = re.compile(_DIFFERENCE, re.IGNORECASE)
_ENGLISH_WORD = re.compile(
    rf"(?:^|[(,;] ?)(?:(?P<up>up|rose|grew)|down|fell) (?:by |from |about )?{_AMOUNT}"
    rf"|^{_AMOUNT} ?\S* (?:(?P<higher>higher|increase)|lower|decrease)\b",
    re.IGNORECASE,
)
_NO_CHANGE = re.compile(r"\D*0[0.,]*(?!\d)\D*")
_TELEPHONE = re.compile(r"\+\d{1,3}[- ]\(?\d+\)?[- ]\d|\+\d{9}")


def direction_of(text: str, *, about: str = "") -> Direction | None:
    """None unless the text states one change. `about` is what names it, such as its column's heading.

    A negative figure alone may be a loss and not a fall, so it counts only where something says that it is a change.
    """
    text = _normal(text)
    if len(text) > _LONGEST or _OWN_MARK.search(text) or _TELEPHONE.search(text):
        return None
    signs, words = list(_SIGNED.finditer(text)), _worded(text)
    found = {*words, *(Direction.UP if _sign(match) == "+" else Direction.DOWN for match in signs)}
    if len(found) != 1:
        return None
    (direction,) = found
    if words:
        return direction
    before, figure = text[: signs[0].start()], text[signs[0].start() :]
    if _NO_CHANGE.fullmatch(figure):
        return None
    is_named = bool(_COMPARES.search(text))
    if re.search(r"\b(?:vs|versus)\.? ?$", before, re.IGNORECASE):
        # What follows is the figure that it is compared with, and no change.
        return None
    if before.strip():
        return direction if is_named or re.search(r"\d.*\($", before) else None
    is_in_points = re.search(r"\d ?(?:pts?|pp|bps?|points?)\b", text)
    return direction if direction is Direction.UP or is_named or is_in_points or names_a_change(about) else None


def directions_of(heading: str, cells: Sequence[str]) -> list[Direction | None]:
    """For a column or row of a table. Under `Change` a bare figure has risen; under `vs plan`, 98% is a ratio."""
    found = [direction_of(cell, about=heading) for cell in cells]
    if not names_a_change(heading) or any("▲" in cell for cell in cells):
        return found
    figures = [None if _OWN_MARK.search(cell) or "±" in cell else read_quantity(cell) for cell in cells]
    has_fall = any(figure and figure.value < 0 for figure in figures)
    # Without a minus anywhere, the figures may be sizes whose direction another column gives.
    if not has_fall:
        return found
    is_difference = _IS_DIFFERENCE.search(_normal(heading))
    for index, figure in enumerate(figures):
        if not figure or not figure.value or found[index] or _worded(_normal(cells[index])):
            continue
        if figure.value < 0:
            found[index] = Direction.DOWN
        elif is_difference or figure.suffix != "%" or figure.value < 50:
            found[index] = Direction.UP
    return found


def names_a_change(heading: str) -> bool:
    return bool(_COMPARES.search(_normal(heading)))


def has_arrows(lang: str) -> bool:
    """Japanese says it with ▲ or 減, and 「↓18%減」 would say it twice."""
    return not lang.startswith("ja")


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()


def _sign(match: re.Match[str]) -> str:
    return match["sign"] or match["inner"]


def _worded(text: str) -> set[Direction]:
    rises = [bool(match["up"] or match["higher"]) for match in _ENGLISH_WORD.finditer(text)]
    return {Direction.UP if has_risen else Direction.DOWN for has_risen in rises}
