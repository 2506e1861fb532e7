"""The length of time that an amount is for: "$12 a day", "£800K over five years", 年420万円, 半年で186件."""

import re

from draftdeck.text.numerals import IN_ENGLISH, read_words
from draftdeck.text.terms import FUNCTION_WORDS

INTERVALS = {
    "year": (360, "yr|annum", "年", r"annual(?:ly)?|yearly|p\.a\b"),
    "month": (30, r"mo\b", "月", "monthly"),
    "week": (7, "wk", "週", "weekly"),
    "day": (1, r"d\b", "日", "daily"),
    "hour": (1 / 24, "hr", "時", "hourly"),
}
"""The days of each, and the patterns of its short form, its kanji and its adverb."""
_INTERVALS = INTERVALS | {"quarter": (90, "qtr", "四半期", "quarterly")}
_COUNT = rf"(?P<count>\d\d?|{IN_ENGLISH})"
# As in "420 new tickets a week". After any of these words, the time is that of something else.
_LINKS = "|".join(sorted(FUNCTION_WORDS | {"a", "at", "by", "in", "is", "of", "on", "to", "once", "twice"}))
_NOUNS = rf"(?: (?!(?:{_LINKS}|{IN_ENGLISH})\b)[a-z]+| per [a-z]+){{0,2}}?"
_NO_DATE = r"\b(?!-| (?:ago|earlier|later|before|after|of|on from)\b)"


def _patterns(name: str, short: str, kanji: str, adverb: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Returns how an interval is written after an amount, and before it."""
    after = (
        rf"{_NOUNS}(?: (?:an?|each|every|per) (?:{name}|{short}){_NO_DATE}| over {_COUNT} {name}s\b"
        rf"| (?:{adverb})(?! [a-z]+ing))|(?: [a-z]+|[^\W\d]{{0,2}}) ?/ ?(?:(?:{name}|{short})\b|{kanji})"
    )
    # 4月, 前年 and 1年目 are dates.
    before = (
        rf"(?<![\w-])(?:{adverb})(?: [a-z]+){{1,2}}(?::| of| is| was) (?:about )?$"
        rf"|(?:(?<![\d.月])(?P<count>半|1(?=[日週時]|.{{1,2}}[あ当]たり)|\d\d?(?=(?:[かカヵヶ]月|[年週])間?で))[かカヵヶ]?"
        rf"|毎|(?<![\d一-鿿かカヵヶ])|(?<=[料費])){kanji}(?:間|額|[あ当]たり|平均|約|に|では?)*$"
        rf"|(?<![\d一-鿿かカヵヶ]){kanji}[間額][一-鿿ァ-ヶー]{{2,6}}[はが:]? ?約?$"
    )
    return re.compile(after, re.IGNORECASE), re.compile(before, re.IGNORECASE)


_PATTERNS = {days: _patterns(name, *words) for name, (days, *words) in _INTERVALS.items()}


def days_of_rate(before: str, after: str) -> float | None:
    """`before` and `after` are the rest of an amount's clause."""
    found = [(days, own) for days, (pattern, _) in _PATTERNS.items() if (own := pattern.match(after))]
    found = found or [(days, own) for days, (_, pattern) in _PATTERNS.items() if (own := pattern.search(before[-60:]))]
    if len(found) != 1:
        return None
    days, count = found[0][0], found[0][1]["count"] or "1"
    return days * (0.5 if count == "半" else float(count if count.isdecimal() else read_words(count)))
