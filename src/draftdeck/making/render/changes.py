"""Which way a figure moved, where its words say so: `+12%`, `−3.1pt`, `前期比2.8%増`, `Down from 6.3 h`.

The marks are arrows in one colour. Green and red would say that up is good, and a triangle cannot be used at all:
before a figure in a Japanese report, ▲ and △ mean minus.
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
_OWN_MARK = re.compile("[↑↓↗↘⬆⬇⇧⇩▼▽→]")
_SIGN = "[-+−–‐‑▲△]"
_AMOUNT = r"[A-Z]{0,2}[$¥€£]?\d[\d,.]*"
_SIGNED = re.compile(rf"(?<![A-Za-z\d%.])(?<!\d )(?:(?P<sign>{_SIGN}) ?{_AMOUNT}|[$¥€£](?P<inner>{_SIGN})\d)")
_PERIOD_ON_PERIOD = r"\b(?:yoy|qoq|mom|y/y|q/q|m/m|vs|versus|(?:year|quarter|month)[- ]o(?:n|ver)[- ]\w+)\b"
_COMPARISON = rf"(?:[年期月週日度画算標想初Q]|対)比|[年期月画算標]差|対[前計予目]|昨対|{_PERIOD_ON_PERIOD}"
_DIFFERENCE = r"増減|差[異額分]|差$|変化|変動(?!費)|伸び|成長率|騰落|Δ"
_DIFFERENCE += r"|\b(?:change|growth|variance|delta|diff(?:erence)?)\b"
_COMPARES = re.compile(f"{_COMPARISON}|{_DIFFERENCE}", re.IGNORECASE)
_IS_DIFFERENCE = re.compile(_DIFFERENCE, re.IGNORECASE)
_RISE = "増加|増収|増益|増員|上昇|拡大|アップ|プラス|増"
_FALL = "減少|減収|減益|削減|低減|低下|下落|縮小|短縮|ダウン|マイナス|減"
_JAPANESE_WORD = re.compile(
    rf"\d(?:[^\dぁ-ん、。()]|[のか]){{0,6}}?(?:(?P<up>{_RISE})|{_FALL})(?:した)?(?=$|[\s、。(),])"
)
_ENGLISH_WORD = re.compile(
    rf"(?:^|[(,;] ?)(?:(?P<up>up|rose|grew)|down|fell) (?:by |from |about )?{_AMOUNT}"
    rf"|^{_AMOUNT} ?\S* (?:(?P<higher>higher|increase)|lower|decrease)\b",
    re.IGNORECASE,
)
_NO_CHANGE = re.compile(r"\D*0[0.,]*(?!\d)\D*")
_TELEPHONE = re.compile(r"\+\d{1,3}[- ]\(?\d+\)?[- ]\d|\+\d{9}")


def direction_of(text: str, *, about: str = "", triangle_is_minus: bool = False) -> Direction | None:
    """None unless the text states one change. `about` is what names it, such as its column's heading.

    A negative figure alone may be a loss and not a fall, so it counts only where something says that it is a change.
    """
    text = _normal(text)
    if len(text) > _LONGEST or _OWN_MARK.search(text) or _TELEPHONE.search(text):
        return None
    if re.search(_RISE, text) and re.search(_FALL, text) and "増減" not in text:
        return None
    signs, words = list(_SIGNED.finditer(text)), _worded(text)
    found = {*words, *(Direction.UP if _sign(match) == "+" else Direction.DOWN for match in signs)}
    if len(found) != 1 or ("▲" in text and not triangle_is_minus):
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
    is_in_points = re.search(r"\d ?(?:pts?|pp|bps?|points?)\b|ポイント", text)
    return direction if direction is Direction.UP or is_named or is_in_points or names_a_change(about) else None


def directions_of(heading: str, cells: Sequence[str], *, triangle_is_minus: bool) -> list[Direction | None]:
    """For a column or row of a table. Under `Change`, a figure with no sign has risen; `前年比 98%` is a ratio."""
    found = [direction_of(cell, about=heading, triangle_is_minus=triangle_is_minus) for cell in cells]
    if not names_a_change(heading) or any("▲" in cell for cell in cells if not triangle_is_minus):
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


def is_triangle_minus(texts: Sequence[str], lang: str) -> bool:
    """Outside Japanese, and wherever ▼ is its partner, ▲ means up."""
    return lang.startswith("ja") and not any("▼" in text for text in texts)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()


def _sign(match: re.Match[str]) -> str:
    return match["sign"] or match["inner"]


def _worded(text: str) -> set[Direction]:
    rises = [bool(match["up"]) for match in _JAPANESE_WORD.finditer(text.replace("増減", "、"))]
    rises += [bool(match["up"] or match["higher"]) for match in _ENGLISH_WORD.finditer(text)]
    return {Direction.UP if has_risen else Direction.DOWN for has_risen in rises}
