"""How numbers and their scales are spelled, in cells and in running text alike."""

import re
from decimal import Decimal

POWERS = {
    **{"千": 3, "万": 4, "百万": 6, "千万": 7, "億": 8, "十億": 9, "兆": 12},
    **{"k": 3, "K": 3, "thousand": 3, "M": 6, "MM": 6, "mn": 6, "million": 6},
    **{"B": 9, "bn": 9, "billion": 9, "T": 12, "tn": 12, "trillion": 12},
}
"""The power of ten that each scale word stands for."""

_POINT = re.compile(r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|)(?:\.\d+)?(?:[eE].*)?")
_COMMA = re.compile(r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?")


def read_number(digits: str) -> Decimal | None:
    """A point is a decimal point wherever it can be one; `1,5` and `1.234,5` can only have a decimal comma."""
    if _POINT.fullmatch(digits):
        return Decimal(re.sub("[,'’ ]", "", digits))
    if _COMMA.fullmatch(digits):
        return Decimal(re.sub("[.'’ ]", "", digits).replace(",", "."))
    return None


def decimals_of(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))
