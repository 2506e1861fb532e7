"""Spells a fact as a slide gives it. A figure never gains digits that its source does not have."""

import math
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal

from draftdeck.making.facts.fact import Fact
from draftdeck.text import CURRENCIES, Quantity
from draftdeck.text.dated import CLOCK, DATE
from draftdeck.text.mentions import POINTS, TIMES

_SCALES = {
    "ja": {1e3: "千", 1e4: "万", 1e6: "百万", 1e8: "億", 1e12: "兆"},
    "": {1e3: " thousand", 1e6: " million", 1e9: " billion", 1e12: " trillion"},
}
_LETTERS = {1e3: "K", 1e6: "M", 1e9: "B", 1e12: "T"}
_IN_JAPANESE = {
    **{"¥": "円", "$": "ドル", "€": "ユーロ", "£": "ポンド", "₩": "ウォン", "₹": "ルピー", "CNY": "元"},
    **{"seconds": "秒", "minutes": "分", "hours": "時間", "days": "日", "weeks": "週間", "months": "か月"},
    **{"years": "年", "tonnes": "トン", "litres": "L", POINTS: "ポイント", TIMES: "倍"},
}
_MOST_DECIMALS = 4


def spelled(fact: Fact, language: str = "", *, signed: bool = True) -> str:
    """Returns `$55M`, `120百万円` or `+25%`. Where words say the direction, it need not be `signed`."""
    figure = fact.figure
    if figure.unit in (DATE, CLOCK):
        return figure.text
    is_japanese = language.startswith("ja")
    scales = _SCALES["ja" if is_japanese else ""]
    scale = figure.scale
    if scale != 1 and (scale not in scales or (fact.operands and abs(figure.value) < scale / 10)):
        scale = max((one for one in scales if one <= abs(figure.value)), default=1.0)
    number = digits(fact, scale).removeprefix("−")
    is_a_rise = fact.role == "change" and fact.direction > 0
    sign = "" if not signed else "−" if fact.signed < 0 else "+" if is_a_rise else ""
    if is_japanese:
        unit = _IN_JAPANESE.get(figure.unit, figure.unit) or ("" if fact.counter.isascii() else fact.counter)
        return f"{sign}{number}{scales.get(scale, '')}{unit}"
    if figure.unit in CURRENCIES:
        return f"{sign}{figure.unit}{' ' if figure.unit.isalpha() else ''}{number}{_LETTERS.get(scale, '')}"
    unit = {"": "", "%": "%", TIMES: "×"}.get(figure.unit, f" {figure.unit}")
    return f"{sign}{number}{scales.get(scale, '')}{unit}"


def with_its_text(result: Fact) -> Fact:
    return replace(result, figure=replace(result.figure, text=spelled(result)))


def digits(fact: Fact, scale: float | None = None, decimals: int | None = None) -> str:
    """Returns a fact's bare number on a scale, by default its own. `decimals` are the most that are wanted."""
    figure = fact.figure
    scale = scale or figure.scale
    known = max(0, math.ceil(-math.log10(figure.step / scale) - 1e-9)) if figure.step else _MOST_DECIMALS
    if decimals is None:
        is_long = fact.operands or known > (_MOST_DECIMALS if scale == figure.scale else 2)
        decimals = usual_decimals(figure, scale) if is_long else known
    return rounded(fact.signed / scale, min(decimals, known))


def usual_decimals(figure: Quantity, scale: float) -> int:
    """A result has three digits or so, and no zeros at its end."""
    size, is_an_amount = abs(figure.value) / scale, scale != 1 or figure.unit in CURRENCIES
    most = 0 if size >= 200 else 2 if size < (10 if is_an_amount else 1) else 1
    if 0 < size < 0.05:
        most = 1 - math.floor(math.log10(size))
    return next((fewer for fewer in range(most) if math.isclose(size, round(size, fewer))), most)


def rounded(number: float, decimals: int) -> str:
    size = Decimal(f"{abs(number):.15g}")
    if size < 10**15:
        size = size.quantize(Decimal(10) ** -min(decimals, 12), ROUND_HALF_UP)
    return f"{'−' if number < 0 and size else ''}{size:,f}"
