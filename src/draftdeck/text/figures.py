"""Figures as people type them: `1,200億円`, `△35`, `$1.9M`, `12％`, `(35)`."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from draftdeck.text.numerals import POWERS, decimals_of, read_number

_LONGEST = 60
_SCALE = re.compile(r"(百万|千万|十億|[千万億兆]|[A-Za-z]+\b)?\s*(.*)")
_SIGN = "[-+±−–—‐‑▲△▼▽]"
_FIGURE = re.compile(
    rf"""(?:約|およそ|[~≈]|approx\.?|about)?\s*
    (?P<sign>{_SIGN})?\s*
    (?P<prefix>[A-Z]{{0,2}}[$¥€£₩₹]|\\|USD|EUR|JPY|GBP|CNY|CHF)?\s*
    (?P<inner_sign>{_SIGN})?
    (?P<number>\.?[0-9](?:[0-9]|[.,'’ ](?=[0-9]))*(?:[eE][-+]?[0-9]{{1,2}})?)
    (?P<last_sign>-$)?\s*(?P<unit>.*)""",
    re.VERBOSE,
)
_UNIT = re.compile(r"(?:(?:[^\W\d_]|[%‰°$¥€£×])(?:[^\W\d_]|[%/·・.$¥]|(?<=m)[23]|(?<=CO)2|[- ](?=\D)){0,15})?")
# What follows the number in a date, a rank or a name.
_LABEL = re.compile(
    r"(?:月|年度|年目|四半期|期|号|位|番|班|課|丁目|日目|週目|回目|年生|時(?!間))(?!分).*|[QH]|st|nd|rd|th|[ap]\.?m\.?"
    r"|(?:st |nd |rd |th ).*|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:\.|uary|ruary|ch|il|e|y|ust|t|[a-z]*ber)?"
)
_FOOTNOTE = re.compile(r"(?<!m)[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,]*|[*＊※†]+\d?\s*$")
_COMPOUND = re.compile(r"((?:[0-9][0-9,]*(?:千万|百万|[兆億万千]))+)([0-9][0-9,]*)?(\D*)")


@dataclass(frozen=True)
class Figure:
    """A number with what stood around it. `1,200億円` has the value 1200 and the unit 億円."""

    value: float
    prefix: str = ""
    unit: str = ""
    decimals: int = 0


def parse_figure(cell: str) -> Figure | None:
    """The one figure that a cell holds. None for anything else: dates, ranges, codes, `N/A`, `Q1`, `4月`."""
    if len(cell) > _LONGEST or re.search(r"[①-⓿❶-➓]|\b10[⁰¹²³⁴-⁹⁻]", cell):
        return None
    text = unicodedata.normalize("NFKC", _FOOTNOTE.sub("", cell)).strip()
    # Accountants put a loss in brackets, with the currency or the unit on either side of them.
    bracketed = re.fullmatch(r"([$¥€£]?)\s*\(([^()+-]+)\)(\D*)", text)
    match = _FIGURE.fullmatch("".join(bracketed.groups()) if bracketed else text)
    if not match or (match["sign"] and match["inner_sign"]):
        return None
    number, unit = read_number(match["number"]), match["unit"]
    if compound := _COMPOUND.fullmatch(match["number"] + unit):
        number, unit = _compound(*compound.groups(""))
    if number is None or not _UNIT.fullmatch(unit) or _LABEL.fullmatch(unit) or _LABEL.fullmatch(unit.lower()):
        return None
    if unit.startswith("年") and re.fullmatch(r"(?:19|20)\d\d", match["number"]):
        return None
    sign = match["sign"] or match["inner_sign"] or match["last_sign"] or "+"
    negative = bool(bracketed) or sign not in "+±"
    # In Japanese fonts, and so in cp932 files, the backslash is the yen sign.
    prefix = (match["prefix"] or "").replace("\\", "¥")
    return Figure(float(-number if negative else number), prefix, unit, decimals_of(number))


def on_one_scale(figures: Sequence[Figure | None]) -> list[Figure | None]:
    """A column's figures with mixed scales (万 and 億, k and M) put on its commonest scale. Other units stay."""
    present = [figure for figure in figures if figure]
    counts = Counter((figure.prefix, figure.unit) for figure in present)
    targets: dict[tuple[str, str], str] = {}
    for prefix, unit in sorted(counts, key=lambda key: (counts[key], _scale(*key)[0])):
        targets[prefix, _scale(prefix, unit)[1]] = unit

    def rescaled(figure: Figure) -> Figure:
        power, base = _scale(figure.prefix, figure.unit)
        unit = targets[figure.prefix, base]
        shift = power - _scale(figure.prefix, unit)[0]
        if not shift or not math.isfinite(figure.value):
            return replace(figure, unit=unit)
        number = Decimal(repr(figure.value)).scaleb(shift).normalize()
        return Figure(float(number), figure.prefix, unit, decimals_of(number))

    return [figure and rescaled(figure) for figure in figures]


def _scale(prefix: str, unit: str) -> tuple[int, str]:
    """The power of ten that a unit starts with, and the rest of it."""
    match = _SCALE.fullmatch(unit)
    if match and match[1]:
        # A small m is metres or minutes unless it follows money.
        word = match[1].upper() if prefix and len(match[1]) == 1 else match[1]
        if word in POWERS:
            return POWERS[word], match[2]
    return 0, unit


def _compound(groups: str, ones: str, unit: str) -> tuple[Decimal | None, str]:
    """`1億2,000万円` is 1.2 with the unit 億円."""
    terms = re.findall(r"([0-9,]+)(\D+)", groups)
    numbers = [read_number(digits) for digits, _ in [*terms, (ones or "0", "")]]
    powers = [*(POWERS[word] for _, word in terms), 0]
    if None in numbers or powers != sorted(set(powers), reverse=True):
        return None, unit
    total = sum(
        (number.scaleb(power - powers[0]) for number, power in zip(numbers, powers, strict=True) if number), Decimal()
    )
    return total.normalize(), terms[0][1] + unit
