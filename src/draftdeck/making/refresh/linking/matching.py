"""Whether a value can be what a figure shows: on which scale, with which sign, and how it was rounded."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from draftdeck.making.refresh.data.formulas import Formula
from draftdeck.making.refresh.slides.figures import Shown, rounded
from draftdeck.making.refresh.slides.links import Rounding, Rule
from draftdeck.making.refresh.slides.settings import Setting
from draftdeck.text import read_heading, sentences
from draftdeck.text.directions import may_be_negative
from draftdeck.text.mentions import POINTS

_SCALES = (3, 4, 6, 8, 9)
_BY_HEDGE: dict[str, Rounding] = {"over": "down", "under": "up"}


class Kind(NamedTuple):
    name: Literal["amount", "percent", "points"]
    unit: str = ""
    has_sure_scale: bool = False


def fits(
    shown: Shown, value: Decimal, kind: Kind, setting: Setting, *, cuts_digits: bool
) -> Iterator[tuple[float, Callable[[Formula], Rule]]]:
    """Yields the cost of each way in which the value gives the figure, and what makes a rule of that way."""
    if not value or not shown.value:
        return
    ratio = abs(float(value) / float(shown.value))
    power = round(math.log10(ratio))
    if not 0.5 <= ratio / 10**power < 2 or (cost := _scale_cost(shown, power, kind, setting)) is None:
        return
    if is_negated := (value < 0) != (shown.value < 0):
        is_in_words = not shown.is_signed and (shown.is_change or may_be_negative(setting.sentence.text))
        cost += 0 if is_in_words and value < 0 else 2
    size = abs(value).scaleb(-power)
    for more, rounding, zeros in _roundings(shown, cuts_digits):
        if rounded(size, shown.step.scaleb(zeros), rounding) == abs(shown.value):
            last = shown.step.adjusted() + zeros if zeros else None
            yield cost + more, partial(Rule, power=power, is_negated=is_negated, rounding=rounding, last_digit=last)


def _roundings(shown: Shown, cuts_digits: bool) -> Iterator[tuple[float, Rounding, int]]:
    digits = str(int(abs(shown.value) / shown.step))
    # A zero after the decimal point is a digit like any other.
    zeros = len(digits) - len(digits.rstrip("0")) if shown.step >= shown.scale else 0
    zeros = min(zeros, max(0, len(digits) - 2))
    is_rough = bool(shown.hedge) or ("億" in shown.text and "万" in shown.text)
    for count in range(zeros + 1):
        cost = 0.1 * (zeros - count) if is_rough else 2 + 0.1 * count if count else 0
        yield cost, _BY_HEDGE.get(shown.hedge, "down" if cuts_digits else "nearest"), count
        if shown.hedge not in _BY_HEDGE:
            yield cost + 2, "nearest" if cuts_digits else "down", count


def _scale_cost(shown: Shown, power: int, kind: Kind, setting: Setting) -> float | None:
    is_bare = not shown.unit and shown.scale == 1
    if kind.name != "amount":
        if is_bare:
            return {0: 0.5, 2: 1.0}.get(power)
        is_alike = shown.unit == ("%" if kind.name == "percent" else POINTS)
        return None if power or shown.unit not in ("%", POINTS) else 0 if is_alike or kind.unit == POINTS else 1.5
    if shown.unit in ("%", POINTS):
        return None if kind.unit or kind.has_sure_scale else {0: 1.0, -2: 1.0}.get(power)
    if shown.unit and kind.unit and shown.unit != kind.unit:
        return None
    if not power:
        return 0
    if shown.scale == 1 and power in _SCALES:
        return setting.cost(lambda words: power in _stated_powers(words.text), 1.5) / (2 if is_bare else 0.5)
    if kind.has_sure_scale:
        return None
    # The source is in thousands or the like, and does not say so.
    return 1.5 if -power in _SCALES else 3 if is_bare and abs(power) < 9 else None


@lru_cache(maxsize=1024)
def _stated_powers(text: str) -> frozenset[int]:
    headings = (read_heading(form.format(one.rstrip(".。"))) for one in sentences(text) for form in ("{}", "x ({})"))
    return frozenset(round(math.log10(heading.scale)) for heading in headings)
