"""The unit that a heading names, as in `Revenue ($M)`, `Margin %` or `売上高（億円）`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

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


def _parts(heading: str) -> tuple[str, str]:
    match = _BRACKETED.fullmatch(heading) if len(heading) < 200 else None
    if not match:
        return heading, ""
    stem, unit = (group for group in match.groups() if group is not None)
    unit = re.sub(r"^(?:単位|units?)\s?:\s?|^in ", "", unicodedata.normalize("NFKC", unit).strip(), flags=re.I)
    return (stem, unit) if match[2] or _KNOWN.fullmatch(unit.lower()) else (heading, "")
