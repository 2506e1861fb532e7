"""The figures that need no source, because they state no amount or only count what their slide shows."""

import re
from collections.abc import Collection

from draftdeck.text import CURRENCIES
from draftdeck.text.mentions import POINTS, Mention
from draftdeck.text.rates import INTERVALS

_ORDINAL_BEFORE = re.compile(
    r"(?:\b(?:step|phase|stage|option|priority|top|no\.)|第|案|上位|ステップ|フェーズ) ?$|^\(?$", re.IGNORECASE
)
_ORDINAL_AFTER = re.compile(r"[.):] ?|$|[^\d.,]")
_RATE_AFTER = re.compile(r"[^\d\s]{0,3}?[あ当]たり| ?= ?")
_PRICED_BEFORE = re.compile(r"\b(?:cost|price|fee|rate|charge|pay) (?:of|for) $", re.IGNORECASE)
_PRICED_AFTER = re.compile(
    r"[一-鿿]?(?:につき|分?の[一-鿿ァ-ヶー]{0,4}[料費代価額賃給]|(?:[月年]額?)?約?(?=\d))"
    r"|(?: [a-z]+)? costs? |'s (?:cost|fee|pay)"
)
_SMALLER_UNITS = {"years": "months", "hours": "minutes", "minutes": "seconds"}
_SAYINGS = re.compile(
    r"\b(?:one|1) \w+ at a time|(?:^|(?<=but )|(?<=and ))one day(?=,? (?:we|you|they|it|there)\b)"
    r"|\bthink twice|\b(?:one|two)-way\b|\bhalf the (?:battle|story)|\bdoubl\w+ down\b"
    r"|(?<![\d.,])(?:1人(?:ひとり|1人)|1つ(?:ひとつ|1つ|ずつ)|1歩|1日も早)|二人三脚",
    re.IGNORECASE,
)
NTH = ("st", "nd", "rd", "th", "位", "番")


def is_a_rates_unit(mention: Mention, text: str) -> bool:
    """The 1 of "£1 = ¥196" or "1人あたり" states no amount."""
    figure, after = mention.figure, text[mention.figure.end :]
    return figure.value == 1 and bool(_RATE_AFTER.match(after) or (figure.unit in CURRENCIES and after[:1].isdecimal()))


def may_be_a_rates_unit(mention: Mention, text: str, following: Mention | None) -> bool:
    """As in 1台68,000円 or "the cost of one hour". The 1 of 1時間30分 is an amount."""
    figure = mention.figure
    is_one = figure.value == 1 and figure.unit not in ("%", POINTS, *CURRENCIES) and (figure.unit or mention.counter)
    if not is_one or (following and following.figure.unit == _SMALLER_UNITS.get(figure.unit)):
        return False
    return bool(_PRICED_AFTER.match(text, figure.end) or _PRICED_BEFORE.search(text[: figure.start]))


def is_the_period_of(mention: Mention, text: str, stated: str) -> bool:
    """Whether the 1 of 1か月で7回 or "7 times in one month" is what a source's 先月 or "monthly" says."""
    figure = mention.figure
    is_a_span = text.startswith(("で", "に", "間で", "間に"), figure.end) or text.endswith(" in ", 0, figure.start)
    if figure.value != 1 or not is_a_span or figure.unit not in ("days", "weeks", "months", "years"):
        return False
    word = figure.unit.removesuffix("s")
    *_, letter, adverb = INTERVALS[word]
    one = rf"\b(?:last|this|a|per|each|every) {word}\b(?! and)|\b(?:{adverb})\b"
    one += rf"|[先今昨毎]{letter}|(?<![\d半数かカヶ]){letter}[に間]"
    return bool(re.search(one, stated, re.IGNORECASE)) and not re.search(r"\bsince\b|から|以[来降]|まで", stated)


def is_in_a_saying(mention: Mention, text: str) -> bool:
    return any(found.start() <= mention.figure.start < found.end() for found in _SAYINGS.finditer(text))


def counts_what_is_shown(mention: Mention, text: str, counts: Collection[int]) -> bool:
    """Saying "three risks" above three points, or "Phase 2" among them, adds nothing to what the slide shows."""
    figure = mention.figure
    is_bare = figure.unit in ("", POINTS) and figure.scale == 1 and not (mention.sign or mention.role)
    if not is_bare or not 1 <= figure.value <= max(counts, default=0) or figure.value % 1:
        return False
    before, after = text[: figure.start], text[figure.end :]
    is_ordinal = _ORDINAL_BEFORE.search(before) and (before or after[:1] in ".):") and _ORDINAL_AFTER.match(after)
    is_a_length = figure.value in counts and (mention.counter or figure.text.endswith("points"))
    is_small = figure.value <= 12 and (figure.text.isalpha() or mention.counter in (*NTH, "つ"))
    return bool(is_a_length or is_small or is_ordinal)
