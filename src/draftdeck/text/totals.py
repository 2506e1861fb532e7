"""Whether a row's label or a column's header names a total."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from draftdeck.text.quantities import Quantity

type TotalKind = Literal["sum", "average", "whole", ""]
"""A `whole` is what the other rows may be parts of. 全社 is also the costs that belong to no division."""

_KINDS: dict[TotalKind, re.Pattern[str]] = {
    "average": re.compile(r"(?i:average|mean|(?:total|overall) average)|.*平均(?:\(.*\))?"),
    "sum": re.compile(
        r"(?i:(?:.*[ (])?(?:sub-?)?totals?\)?:?|sum|overall)|(?i:totals?) [a-z(].*"
        r"|計|.*[合小総累]計(?:\(.*\))?|合計.*|総[数額]|.*(?:[\d期月年部店社]|年間)計"
    ),
    "whole": re.compile(r"全[体社]|(?i:company-?wide|whole company)"),
}
_MAY_BE_TOTAL = re.compile(
    r"\b(?:total|all|both|whole|full|combined|consolidated|company|group|global|world\w*|ytd|year|annual)\b"
    r"|全|計|総|連結|通期|年間",
    re.IGNORECASE,
)
_WITHIN = re.compile(r"[\s(（【\[・–-]*(?:うち(?![のわ])|内[、，数]|(?i:of which|o/w|thereof)\b)")
_MOST_ROUNDING = 0.02


def total_kind(label: str) -> TotalKind:
    text = unicodedata.normalize("NFKC", label).strip(" 【】[]<>")
    text = text if text.isascii() else text.replace(" ", "")
    return next((kind for kind, names in _KINDS.items() if names.fullmatch(text)), "")


def is_total(label: str) -> bool:
    """Whether a label says outright that it is made from other rows or columns, as their sum or their average."""
    return total_kind(label) in ("sum", "average")


def is_within(label: str) -> bool:
    """Whether a row or column is counted in the one before it already, as うち東京 and "of which UK" are."""
    return bool(_WITHIN.match(label))


def may_be_total(label: str) -> bool:
    """Whether a label hints at a total, as `All regions` and 連結 do. Only its figures can settle that."""
    return bool(total_kind(label) or _MAY_BE_TOTAL.search(label))


def adds_up(total: Quantity, parts: Sequence[Quantity], tolerance: float = _MOST_ROUNDING) -> bool:
    """Whether two or more parts make a total but for their rounding, which may not pass a share of it."""
    slack = min(len(parts) * total.scale * 10.0**-total.decimals, abs(total.value) * tolerance)
    missed = abs(math.fsum(part.value for part in parts) - total.value)
    return len(parts) > 1 and missed <= slack + 1e-9 * total.scale
