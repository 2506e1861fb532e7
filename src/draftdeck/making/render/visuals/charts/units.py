"""The unit that a heading names, as in `Revenue ($M)`, `Margin %` or `売上高（億円）`."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from draftdeck.text import Figure
from draftdeck.text.numerals import POWERS, decimals_of

_BRACKETED = re.compile(
    r"(.*?)\s?[(\[（【]([^()\[\]（）【】]{1,24})[)\]）】]|(.*?)(?:, | in )(\S{1,8})|(.*?)\s?([%％])", re.S
)
_KNOWN = re.compile(
    r".*(?:[%‰$¥€£円]|ドル|\b(?:usd|eur|jpy|gbp|cny|yen|thousands?|millions?|billions?|percent)\b).*"
    r"|[千万億兆百十]*(?:人|名|件|台|個|社|店|回|本|枚|点|倍|日|時間|分|秒|トン|ポイント)(?:/.+)?"
    r"|k|m|mm|bn|b|x|pts?|pp|[kmg]?(?:g|t|m|l|w|wh|b)|h|hrs?|hours?|min(?:ute)?s?|m?s|sec(?:ond)?s?|days?|weeks?|months?"
    r"|units?|people|fte|count|ppm|°c",
)
_QUALIFIER = re.compile(
    r".*\d.*|plan(?:ned)?|actuals?|forecast|budget|target|est(?:\.|imated?)|total|average|avg\.?|net|gross|new|old|ytd"
    r"|before|after|計画|実績|予算|予想|予測|見込み?|目標|前年|当年|前期|当期|今期|累計|平均|合計|連結|単体|税込|税抜|新|旧|左軸|右軸"
)
_SCALE = re.compile(r"百万|千万|十億|[千万億兆]|\b(?:thousand|[mb]illion|trillion|mm|[mbt]n|[kmb])(?=s?\b)", re.I)
_MONEY = re.compile(r"[$¥€£]|\b(?:usd|eur|jpy|gbp|cny|yen)\b", re.I)


def heading_units(headings: Sequence[str], known_only: bool = False) -> list[str]:
    """The unit in each heading, or "". `Sales (East)` beside `Sales (West)` names none, nor does `Sales (plan)`."""
    parts = [_parts(heading) for heading in headings]
    stems = Counter(stem for stem, _ in parts)
    return [
        unit
        if _KNOWN.fullmatch(unit.lower()) or not (known_only or stems[stem] > 1 or _QUALIFIER.fullmatch(unit.lower()))
        else ""
        for stem, unit in parts
    ]


def same_unit_key(unit: str) -> str:
    """Equal for the spellings of one unit: `$M`, `M$`, `$ m`, `USD million`."""
    text = unicodedata.normalize("NFKC", unit).lower()
    for spellings, short in (
        ("usd|us\\$|ドル", "$"),
        ("jpy|yen|円", "¥"),
        ("eur", "€"),
        ("millions?|mn|百万", "m"),
        ("billions?|bn", "b"),
        ("thousands?|千", "k"),
        ("percent", "%"),
        ("名", "人"),
    ):
        text = re.sub(spellings, short, text)
    return "".join(sorted(text.replace(" ", "")))


def on_heading_scale(figures: list[Figure | None], unit: str) -> list[Figure | None]:
    """Under `¥ million`, a bare `1,200` is in millions already, and `0.17 billion` beside it becomes 170."""
    power, base = _scale(unit, is_money=bool(_MONEY.search(unit)))
    if not power or all(figure.unit for figure in figures if figure):
        return figures

    def rescaled(figure: Figure) -> Figure:
        own, rest = _scale(figure.unit, is_money=bool(figure.prefix or _MONEY.search(unit)))
        if not figure.unit or not set(same_unit_key(rest)) <= set(same_unit_key(base)):
            return figure
        if own == power:
            return replace(figure, unit="")
        number = Decimal(repr(figure.value)).scaleb(own - power).normalize()
        return Figure(float(number), figure.prefix, "", decimals_of(number))

    return [rescaled(figure) if figure and math.isfinite(figure.value) else figure for figure in figures]


def _scale(unit: str, is_money: bool) -> tuple[int, str]:
    """The power of ten that a unit names, and the rest of it. A small m is metres unless it is about money."""
    match = _SCALE.search(unit)
    if not match or (match[0] in ("m", "mm") and not is_money):
        return 0, unit
    power = POWERS.get(match[0].lower()) or POWERS[match[0].upper()]
    return power, unit[: match.start()] + unit[match.end() :].removeprefix("s")


def _parts(heading: str) -> tuple[str, str]:
    match = _BRACKETED.fullmatch(heading) if len(heading) < 200 else None
    if not match:
        return heading, ""
    stem, unit = (group for group in match.groups() if group is not None)
    unit = re.sub(r"^(?:単位|units?)\s?:\s?|^in ", "", unicodedata.normalize("NFKC", unit).strip(), flags=re.I)
    return (stem, unit) if match[2] or _KNOWN.fullmatch(unit.lower()) else (heading, "")
