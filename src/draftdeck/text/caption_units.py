"""Which of a caption's units holds for a column or a row. Under `単位：千円`, a headcount is still no money."""

import re
from functools import lru_cache

from draftdeck.text.characters import normalise
from draftdeck.text.headings import UnitHeading, read_heading, units_listed
from draftdeck.text.units import CURRENCIES

_MONEY = re.compile(
    r"\b(?:sales|revenue|turnover|cost|price|amount|profit|income|budget|actual|spend|expense|fee|salar|pay|value"
    r"|balance|los[st])|損失|売上|[原単売]価|価格|費|利益|粗利|[予決]算|実績|残高|給|料|[金総]?額",
    re.IGNORECASE,
)
_SPEAKS_OF_A_COUNT = re.compile(r"\b(?:count|number|units|qty|quantity|volume|staff|hours)\b|数|量|率|時間", re.I)
# These go by a label's last word, as "Staff costs" and 時間外手当 are money.
_COUNT = re.compile(
    r"(?:(?<!端)数|(?<!従)量|時間|人員|\b(?:(?:head)?count|qty|quantity|hours|ftes?|employees|sales units))$"
    r"|^(?:number of|no\. of|units|n$)",
    re.IGNORECASE,
)
_RATE = re.compile(r"(?:率|割合|構成比|シェア|\b(?:rate|ratio))$", re.IGNORECASE)
_MAY_BE_A_RATE = re.compile(r"(?:比|\b(?:margin|growth|share|yoy))$", re.IGNORECASE)
_OF_ITS_OWN = re.compile(
    r"^(?:年度?|year|no\.?|id|rank|順位)$|(?:番号|コード|\bcode)$|株[あ当]た?り|\bper share|\beps\b", re.I
)


def names_money(label: str) -> bool:
    return bool(_MONEY.search(label)) and not speaks_of_a_count(label)


def speaks_of_a_count(label: str) -> bool:
    return bool(_SPEAKS_OF_A_COUNT.search(label))


@lru_cache(maxsize=4096)
def caption_unit(caption: str, *labels: str, has_decimals: bool = False) -> UnitHeading:
    """Returns the unit of the figures under labels that state none. It is empty if the caption has none for them."""
    names = [read_heading(normalise(label)).name.strip() for label in labels]
    units = units_listed(caption)
    rates = [one for one in units if one.unit == "%"]
    money = [one for one in units if one.unit in CURRENCIES]
    counts = [one for one in units if one not in (*rates, *money)]
    if any(map(_OF_ITS_OWN.search, names)):
        own = []
    elif any(map(_RATE.search, names)) or (any(map(_MAY_BE_A_RATE.search, names)) and (rates or has_decimals)):
        own = rates
    elif any(map(_COUNT.search, names)):
        own = counts
    elif money and any(map(names_money, names)):
        own = money
    else:
        own = [*money, *counts] or rates
    return own[0] if len(own) == 1 else UnitHeading("")
