"""The everyday words of a report, in English and Japanese, that hint at the sum behind a figure or make a claim.

They only rank the sums that already give a figure's value, and only decide which sentences get a second look.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from draftdeck.making.refresh.data.period_names import periods_in
from draftdeck.making.refresh.slides.figures import without_marks
from draftdeck.text import FoundPeriod, normalise
from draftdeck.text.directions import FALL, RISE
from draftdeck.text.terms import terms

type Cue = Literal[
    "to date", "quarter", "half", "whole year", "previous", "last year", "budget", "forecast", "average", "share",
    "count", "change", "rate", "unmeasured", "above", "below", "extreme", "verdict", "every", "origin", "ranking",
]  # fmt: skip

# For each cue, its English words and then its Japanese ones.
_CUES: dict[Cue, tuple[str, str]] = {
    "to date": (
        r"[fy]+td|to[ -]date|cumulative|so far|since|running total|this (?:fiscal )?year",
        "累[計積]|期初|年初来",
    ),
    "quarter": (r"quarter(?:ly)?|qtd", "四半期"),
    "half": (r"half[ -]year", "(?<!四)半期"),
    "whole year": (r"full[ -]year|annual|yearly|for the year|fy", "通期|年間|(?<![前昨])年度"),
    "previous": (
        r"(?:last|previous|prior) (?:month|quarter|week|period)|[mqw]o[mqw]|m/m|q/q|prev|previous(?! year)"
        r"|(?:month|quarter|week)[ -](?:o(?:n|ver)[ -]\w+|before|earlier|ago)",
        "[前先][月週]|前四半期|前回",
    ),
    "last year": (
        r"(?:last|previous|prior)[ -]year(?:'s)?|yoy|y/y|[lp]y|year[ -](?:o(?:n|ver)[ -]year|ago|earlier)",
        "[前昨]年度?(?:同[月期週])?|前期|昨対",
    ),
    "budget": (
        r"budget(?:ed)?|plan(?:ned)?|targets?|quota|goal|attain\w+|achieve\w+",
        "予算|計画|目標|予実|達成|進捗|未達",
    ),
    "forecast": (r"forecast|outlook", "見込み?|見通し|予[想測]"),
    "average": (r"average[ds]?|avg|mean|per|each|a month", "平均|[当あ]たり|単価"),
    "share": (r"share|mix|account\w* for|ma[dk]es? up|of (?:the )?(?:total|all)", "構成比|シェア|割合|比率|占め|全体"),
    "count": (r"number of|count|no\. of", "件数"),
    "change": (
        r"change[ds]?|variance|var|gap|diff\w*|delta|vs|versus|against|compared|than",
        "差[異額]?|増減|[対比]|Δ",
    ),
    "rate": (r"margin|rate|ratio", "率"),
    "unmeasured": (
        r"next|will|aim\w*|must|should|limit|threshold|expect\w*|if",
        "来[期年月週]|次[期回]|翌|目指|予定|上限|下限|場合",
    ),
    "above": (
        r"(?<!add )(?<!adds )(?<!ade )(?<!kes )up(?! to)|above|ahead|beat\w*|exceed\w*|higher|more than|outp\w+"
        r"|surpass\w*|over (?=budget|plan|target|forecast|last)|met|on (?:track|target|budget|plan)",
        f"{RISE.pattern}|上回|超[過え]|達成(?!率)|黒字|プラス",
    ),
    "below": (
        r"down|below|behind|miss\w*|short\w*|lower|less than|under (?=budget|plan|target|forecast|last)|trail(?:s|ed)"
        r"|lag\w*|slip\w*|loss(?:es)?",
        f"{FALL.pattern}|下回|未達|届か|不足|赤字|マイナス|落ち込",
    ),
    "extreme": (
        r"le[ad]d?s?|leading|leader|top|best|worst|(?:high|low|larg|small|bigg|strong|weak|fast|slow)est|most|least"
        r"|peak\w*|record|ranks?|ranked|ranking|(?:first|second|third|last) place",
        r"[首上下]位|トップ|最[大小高低多少下も]|[\d一]位|ピーク|けん引|牽引|ランキング",
    ),
    "verdict": (
        r"in a row|straight|consecutive|again|first time|running|still|improv\w+|worsen\w*|recover\w*|flat|unchanged"
        r"|strong|weak|good|poor|solid|doubled|halved|dr[oi]ven?|explains?",
        "連続|ぶり|初めて|改善|悪化|回復|好調|不調|堅調|横ばい|[倍半][増減]|主因",
    ),
    "ranking": (r"(?:top|bottom) (?:\d+|three|five|ten)|ranking|ranked by", r"ランキング|(?:[上下]位|トップ)\d"),
    "every": (r"all|every|only|none|both|no other", "すべて|全て|全[部店拠品地]|いずれも|のみ|唯一"),
    "origin": (r"^(?:sources?|data|as (?:of|at)|period)", "^※?(?:出[典所]|対象期間)|時点|現在"),
}
_PATTERNS = {
    cue: re.compile(rf"\b(?:{english})\b|{others}", re.IGNORECASE | re.ASCII)
    for cue, (english, others) in _CUES.items()
}
# Words that say nothing of what a figure measures.
_FILLER = re.compile(
    r"\b(?:totals?|total+ed|overall|actuals?|results?|latest|current|months?|monthly|years?|weeks?|weekly|period|came|come"
    r"|reach\w*|stood|stands?|adds?|brought|ended|closed|now|company|whole|thousands?|[mb]illions?|points?|percent"
    r"|up|(?:19|20)\d\d)\b|[当今単同][月期週]|今年|月[次度間別]|[合小総]計|実績|全社|単位|[千万億百]+円?|ポイント",
    re.IGNORECASE,
)
_SYNONYMS = tuple(
    terms(words)
    for words in ("sales revenue turnover amount sold 売上 金額", "units qty quantity volume pieces 数量 個数 台数")
)
_TRAILING = re.compile(
    r"(?:last|past|trailing|rolling|直近|過去) ?(\d\d?)|\b(?:ttm|ltm)\b|\b(\d\d?)[- ]month|(\d\d?)[かカヶ]月"
)


@dataclass(frozen=True)
class Words:
    """What a stretch of text says, besides its figures."""

    text: str
    cues: frozenset[Cue]
    topics: frozenset[str]
    """The stems of its other words."""
    periods: tuple[FoundPeriod, ...]
    trailing: int
    """3 for "the last 3 months"."""


@lru_cache(maxsize=8192)
def words_of(text: str) -> Words:
    plain = rest = normalise(without_marks(text))
    # 増減 heads a column of changes, and says of none that it is a rise or a fall.
    cues = frozenset(cue for cue, pattern in _PATTERNS.items() if pattern.search(plain.replace("増減", "差")))
    periods = periods_in(plain)
    for found in reversed(periods):
        rest = f"{rest[: found.start]} {rest[found.end :]}"
    for pattern in (*(_PATTERNS[cue] for cue in _CUES if cue in cues), _FILLER):
        rest = pattern.sub(" ", rest)
    topics = terms(rest)
    trailing = _TRAILING.search(plain.lower())
    count = int(trailing[trailing.lastindex] if trailing.lastindex else 12) if trailing else 0
    return Words(plain, cues, frozenset(topics), periods, count)


def with_synonyms(topics: frozenset[str]) -> frozenset[str]:
    return topics.union(*(group for group in _SYNONYMS if group & topics))
