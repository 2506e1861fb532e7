"""A figure with its sign, scale and unit, whether it fills a cell or stands in a sentence."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from draftdeck.text.numerals import EITHER_MARK, decimals_of
from draftdeck.text.units import SCALE_IN_KANJI

_SCALE_WORD = re.compile(rf"(?:{SCALE_IN_KANJI}|[A-Za-z]+\.?)\s*")
_DIGITS = re.compile(r"\d(?:[\d.,]*\d)?")


@dataclass(frozen=True, slots=True)
class Quantity:
    """`△3.5億円` has the value -350,000,000 and the unit ¥. As typed, it is the number -3.5 with the suffix 億円."""

    value: float
    unit: str = ""
    """Our name for it. Empty for a count, as of 人 or tickets; `month` for a month of the year."""
    text: str = ""
    start: int = 0
    end: int = 0
    scale: float = 1.0
    """What its scale word multiplies its number by: 1e8."""
    step: float = 1.0
    """The worth of its last digit: 1e7."""
    prefix: str = ""
    """The currency before the number, as typed."""
    suffix: str = ""
    """The scale and unit after the number, as typed. In a cell, also a word that we do not know."""
    decimals: int = 0
    """Those of its number."""

    @property
    def exact(self) -> Decimal:
        """The value for sums that must not drift. It is the typed one up to 15 digits."""
        return Decimal(repr(self.value))

    @property
    def number(self) -> float:
        """The value on its own scale."""
        return self.value if self.scale == 1 else float(self.exact / Decimal(self.scale))

    @property
    def bare_suffix(self) -> str:
        """The suffix without its scale word."""
        word = _SCALE_WORD.match(self.suffix) if self.scale != 1 else None
        return self.suffix[word.end() :] if word else self.suffix

    @property
    def is_vague(self) -> bool:
        """Whether this is the word "one", which is more often an article than a count."""
        return self.text.lower() in ("one", "一")

    @property
    def is_in_words(self) -> bool:
        return not _DIGITS.search(self.text)

    @property
    def open_digits(self) -> str:
        """Its digits if, like `12.500`, they can be read with either decimal mark."""
        digits = _DIGITS.search(self.text)
        return digits[0] if digits and EITHER_MARK.fullmatch(digits[0]) else ""

    def rescaled(self, scale: float, suffix: str) -> "Quantity":
        """Returns the same value as it would be typed on another scale."""
        if scale == self.scale or not math.isfinite(self.value):
            return replace(self, suffix=suffix)
        decimals = decimals_of((self.exact / Decimal(scale)).normalize())
        return replace(self, scale=scale, suffix=suffix, decimals=decimals)

    def read_like(self, source: "Quantity") -> "Quantity":
        """A line is often too short to show its decimal mark, so digits that it copies mean what they did there."""
        if self.scale != source.scale or not self.open_digits or self.open_digits != source.open_digits:
            return self
        return replace(self, value=math.copysign(source.value, self.value), step=source.step, decimals=source.decimals)


def on_one_scale(column: Sequence[Quantity | None]) -> list[Quantity | None]:
    """Returns a column with its mixed scales (万 and 億, k and M) put on the commonest. Other units stay."""
    counts = Counter((one.prefix, one.suffix) for one in column if one)
    spellings = {(one.prefix, one.suffix): one for one in column if one}
    ranked = sorted(spellings.values(), key=lambda one: (counts[one.prefix, one.suffix], one.scale))
    usual = {(one.prefix, one.bare_suffix): one for one in ranked}
    targets = {spelling: usual[one.prefix, one.bare_suffix] for spelling, one in spellings.items()}

    def rescaled(one: Quantity) -> Quantity:
        target = targets[one.prefix, one.suffix]
        return one if one.suffix == target.suffix else one.rescaled(target.scale, target.suffix)

    return [one and rescaled(one) for one in column]
