"""Which of a caption's units holds for a column or a row. Under `単位：千円`, a headcount is still no money."""

import re
from collections.abc import Sequence
from functools import lru_cache

from draftdeck.text.characters import normalise
from draftdeck.text.headings import UnitHeading, read_heading, units_listed
from draftdeck.text.period_readers import read_period
from draftdeck.text.units import CURRENCIES

_MONEY = re.compile(
    r"\b(?:sales|revenue|turnover|cost|price|amount|profit|income|budget|actual|spend|expense|fee|salar|pay|value"
    r"|balance|los[st])|損失|売上|[原単売]価|価格|費|利益|粗利|[予決]算|実績|残高|給|料|[金総]?額",
    re.IGNORECASE,
)
_SPEAKS_OF_A_COUNT = re.compile(r"\b(?:count|number|units|qty|quantity|volume|staff|hours)\b|数|量|率|時間", re.I)
# These go by a label's last word, as "Staff costs" and 時間外手当 are money.
_COUNT = re.compile(
    r"(?:(?<!端)数|(?<!従)量|時間|人員|\b(?:(?:head)?count|qty|quantity|hours|ftes?|employees|customers|sales units))$"
    r"|^(?:number of|no\. of|units|shares\b|n$)",
    re.IGNORECASE,
)
_RATE = re.compile(r"(?:率|割合|構成比|シェア|[達捗]成?度|\b(?:rate|ratio|ro[aei]|roic))$", re.IGNORECASE)
_MAY_BE_A_RATE = re.compile(r"(?:比|\b(?:margin|growth|share|yoy))$|^対[前予計]", re.IGNORECASE)
_CODE = re.compile(
    r"^(?:年度?|year|no\.?|id)$|(?:番号|コード|電話|(?:開[店設業]|設立|創業|入社)年度?|\b(?:code|zip|phone|sku))$", re.I
)
_OF_ITS_OWN = re.compile(
    rf"{_CODE.pattern}|^(?:rank|順位)$|年齢$|^[1一]株|株[あ当]た?り|\bper share|\beps\b|\b(?:age|index)$", re.I
)
_ONLY_MONEY = re.compile(r"(?:単価|価格|金額|\b(?:price|cost))$", re.IGNORECASE)
_ANY_MEASURE = re.compile(
    r"[前当今][年期月]度?|実績|予[想算]|計画|見込み?|目標|金額|増減額?|[合累]計"
    r"|\b(?:actuals?|budget|plan|forecast|target|amount|change|total|ytd)\b",
    re.IGNORECASE,
)
_EXCEPTIONS = re.compile(
    r"(?<=[、,(])\s*(?:ただし)?([^、,()]+?)(?:は[^、,()]*|を除く)\)|\bexcept (?:for )?([^()]+)", re.I
)
# Percentages of last year or of a budget are seldom larger.
_LARGEST_RATE = 200


def names_money(label: str) -> bool:
    return bool(_MONEY.search(label)) and not speaks_of_a_count(label)


def speaks_of_a_count(label: str) -> bool:
    return bool(_SPEAKS_OF_A_COUNT.search(label))


def names_a_code(label: str) -> bool:
    return bool(_CODE.search(label))


@lru_cache(maxsize=4096)
def names_no_measure(heading: str) -> bool:
    """Whether it says only when or which figures, as 前期 and "FY24 budget" do, so that each row says of what."""
    name = read_heading(heading).name
    rest = _ANY_MEASURE.sub("", name).strip()
    return not rest or bool(read_period(rest) or read_period(name))


@lru_cache(maxsize=4096)
def may_be_a_rate(label: str) -> bool:
    """前年比 is a percentage in one office and a difference in the next."""
    return bool(_MAY_BE_A_RATE.search(_name(label)))


def look_like_rates(numbers: Sequence[float]) -> bool:
    return len(numbers) > 1 and (any(one % 1 for one in numbers) or max(map(abs, numbers)) <= _LARGEST_RATE)


@lru_cache(maxsize=4096)
def caption_unit(caption: str, *labels: str, are_like_rates: bool = False) -> UnitHeading:
    """Returns the unit of the figures under labels that state none. It is empty if the caption has none for them."""
    names = list(map(_name, labels))
    excepted = [
        one.strip().lower()
        for found in _EXCEPTIONS.findall(normalise(caption))
        for one in re.split("・|,| and ", "".join(found))
    ]
    units = units_listed(caption)
    rates = [one for one in units if one.unit == "%"]
    money = [one for one in units if one.unit in CURRENCIES]
    counts = [one for one in units if one not in (*rates, *money)]
    is_excepted = any(one and name.lower().endswith(one) for one in excepted for name in names)
    if any(map(_OF_ITS_OWN.search, names)) or is_excepted:
        own = []
    elif any(map(_RATE.search, names)) or (any(map(_MAY_BE_A_RATE.search, names)) and (rates or are_like_rates)):
        own = rates
    elif any(map(_COUNT.search, names)):
        own = counts
    elif (money and any(map(names_money, names))) or any(map(_ONLY_MONEY.search, names)):
        own = money or rates
    else:
        own = [*money, *counts] or rates
    return own[0] if len(own) == 1 else UnitHeading("")


def _name(label: str) -> str:
    return read_heading(normalise(label)).name.strip(" 【】[]<>")
