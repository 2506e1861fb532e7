"""The figures that need no source, because they state no amount or only count what their slide shows."""

import re
from collections.abc import Collection

from draftdeck.text import CURRENCIES
from draftdeck.text.mentions import POINTS, Mention

_ORDINAL_BEFORE = re.compile(
    r"(?:\b(?:step|phase|stage|option|priority|top|no\.)|第|案|上位|ステップ|フェーズ) ?$|^\(?$", re.IGNORECASE
)
_ORDINAL_AFTER = re.compile(r"[.):] ?|$|[^\d.,]")
_RATE_AFTER = re.compile(r"[^\d\s]{0,3}?[あ当]たり| ?= ?")
NTH = ("st", "nd", "rd", "th", "位", "番")


def is_a_rates_unit(mention: Mention, text: str) -> bool:
    """The 1 of "£1 = ¥196" or "1人あたり" states no amount."""
    figure, after = mention.figure, text[mention.figure.end :]
    return figure.value == 1 and bool(_RATE_AFTER.match(after) or (figure.unit in CURRENCIES and after[:1].isdecimal()))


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
