"""What the words around a figure say of it: that it rose or fell, is a loss, or is only near the truth."""

import re
from typing import Literal, NamedTuple

type Role = Literal["change", "from", "to", ""]
"""In "fell 12% from 50 to 44", the 12% is the change. The other two are levels."""
type Hedge = Literal["about", "over", "under", ""]

_RISE = r"rose|ris(?:e[ns]?|ing)|increas\w+|gr[eo]w(?:s|n|th|ing)?|climb\w+|gain(?:s|ed)?|jump\w*|surg(?:e[sd]?|ing)"
_FALL = r"fell|fall(?:s|en|ing)?|decreas\w+|drop(?:s|ped|ping)?|declin\w+|reduc\w+|shr[aiu]nk\w*|cut(?:s|ting)?"
_RISE_JA = "増|上が|上昇|伸び|拡大"
_FALL_JA = "減(?!価)|下が|下落|低下|短縮|縮小"
RISE = re.compile(rf"\b(?:{_RISE}|(?<!-)up(?= from| by| [$¥€£]?\d))\b|{_RISE_JA}", re.IGNORECASE)
FALL = re.compile(rf"\b(?:{_FALL}|(?<!-)down(?= from| by| [$¥€£]?\d))\b|{_FALL_JA}", re.IGNORECASE)

_ABOUT = r"約|およそ|ほぼ|[~≈]|\b(?:about|around|roughly|approximately|approx\.|some|nearly|almost)"
_OVER = r"\b(?:over|above|more than|at least|upwards of|exceed(?:s|ed|ing)?|top(?:s|ped))|>"
_UNDER = r"\b(?:under|below|less than|fewer than|at most|(?<!add )(?<!adds )(?<!added )up to|within)|<|最大"
_HEDGE_BEFORE = re.compile(rf"(?:(?P<about>{_ABOUT})|(?P<over>{_OVER})|(?P<under>{_UNDER})) ?$", re.IGNORECASE)
_HEDGE_AFTER = re.compile(
    r"[^\W\d]{0,2}?(?:(?P<about>近く|前後|程度|ほど|規模)|(?P<over>を?超(?!過)|強(?!化)|余り|以上)|(?P<under>弱|以下|未満|以内))"
    r"|(?P<plus>\+)(?!\d)"
)
_WORDS = r"(?:[^\W\d][\w'’&-]* ){0,4}?"
# "Set-up: $900" is no rise.
_MOVED = (
    rf"\b(?<!-(?=up|down))(?:(?P<rise>{_RISE}|rais\w+|up)|(?P<fall>{_FALL}|lower(?:s|ed|ing)|slipp?\w*|down|missed))"
)
_CHANGE_BEFORE = re.compile(rf"{_MOVED}(?: {_WORDS}(?:\w+, )?by|, by| of| was| is|:)? $", re.IGNORECASE)
# Only a percentage can follow the thing that moved, as in "cut costs 12%".
_RATE_BEFORE = re.compile(rf"{_MOVED} {_WORDS}(?<!\bto )(?<!\bat )(?<!from )(?<!with )$", re.IGNORECASE)
_LEVEL_BEFORE = re.compile(rf"{_MOVED}(?<!\bup)\b.*\b(?P<role>from|to) $|\b(?P<up>up) from $", re.IGNORECASE)
_PLAN = r"(?= (?:the )?(?:budget|plan|target|forecast|last|prior))"
_CHANGE_AFTER = re.compile(
    r":?(?: [a-z-]+(?<! to)(?<! and)(?<! with)(?<! after))?? (?:"
    rf"(?P<rise>increase|rise|growth|gain|higher|more|above|ahead|up(?! from| to| by)|over{_PLAN})"
    r"|(?P<fall>decrease|decline|drop|fall|reduction|lower|less|fewer|below|behind|shortfall"
    rf"|short(?! [a-np-z])|down(?! from| to| by)|under{_PLAN}))\b(?! (?:of |by )?[$¥€£]?\d)",
    re.IGNORECASE,
)
_CHANGE_AFTER_JA = re.compile(
    r"[ァ-ヶー一-鿿]{0,4}?(?:ほど|近く|余り)?(?:の|も|を(?![上下]回)|: ?)?(?:大幅な?)?"
    rf"(?:(?P<rise>{_RISE_JA}|上回|超過|プラス|アップ|高[いく]|多[いく])"
    rf"|(?P<fall>削?{_FALL_JA}|下回|未達|不足|マイナス|ダウン|安[いく]|低[いく]|少な))"
)
_LEVEL_AFTER_JA = re.compile(
    rf"[ァ-ヶー一-鿿]{{0,4}}?(?:(?P<start>から).{{0,24}}?|(?:へと?|に|まで)(?:大きく|大幅に)?)(?:(?P<rise>{_RISE_JA})|(?P<fall>削?{_FALL_JA}))"
)
# "Growth slowed to 3%" gives a level that is itself a change.
_OF_A_CHANGE = re.compile(r"\bgrowth\b|成長|伸び[率はが]|[増減]加?少?[率幅額]", re.IGNORECASE)
_CHANGE = re.compile(
    r"\b(?:chang\w+|growth|diff\w*|gap|varian\w+|vs|versus|than|[ymq]o[ymq]|delta|sav\w+|short\w*|ahead|behind)\b"
    r"|[Δ差増減]|伸び率|成長|[前昨予計]\w{1,3}比",
    re.IGNORECASE,
)
_LOSS = re.compile(r"\b(?:loss(?:es)?|deficit)\b|赤字|損失", re.IGNORECASE)
_PROFIT = re.compile(r"\b(?:profits?|surplus|earn\w+|income)\b|黒字|利益|損益", re.IGNORECASE)
_LACK = re.compile(
    r"\b(?:lost|los(?:es?|ing)|sav\w+|short\w*|gap|miss\w*|minus|negative|cheaper|smaller|faster|outflow|drag\w*|trail\w*)\b"
    r"|未達|不足|下回|マイナス|節約|押し下げ|落ち込|悪化",
    re.IGNORECASE,
)
# Each # is a figure.
_ONWARD = re.compile(
    r"\bfrom [^#]{0,14}#[^#,;]* to [^#]{0,14}#|#[^#、,]{0,12}→[^#、,]{0,8}#"
    r"|#\w{0,2}から[^#、]{0,12}#\w{0,2}(?:[にへ]|とな)",
    re.IGNORECASE,
)
_BACKWARD = re.compile(r"#[^#;.]{0,30}\b(?:up|down) from (?:about )?#")
_SPREAD = re.compile(r"\b(?:rang|var[iy]|anywhere)|幅があ|分布|ばらつ|わた[るり]", re.IGNORECASE)
_REACH = 80


class Movement(NamedTuple):
    direction: int = 0
    role: Role = ""


def trend(text: str) -> int:
    """Returns 1 if the text speaks only of a rise, -1 if only of a fall, and otherwise 0."""
    return bool(RISE.search(text)) - bool(FALL.search(text))


def speaks_of_change(text: str, *, is_label: bool = True) -> bool:
    """Whether its figures are differences, as under "YoY" or 予算比. In a sentence, "rose" may lead to a level."""
    return bool(_CHANGE.search(text) or (is_label and (RISE.search(text) or FALL.search(text))))


def direction_of_label(label: str) -> int:
    """Returns -1 for a label under which a fall is a positive number, as 削減額 is. "Growth" may have either sign."""
    return -1 if trend(label) < 0 else 0


def balance(text: str) -> int:
    """Returns -1 if the text speaks of a loss, 1 if of a profit, and 0 if of both or neither."""
    return bool(_PROFIT.search(text)) - bool(_LOSS.search(text))


def may_be_negative(text: str) -> bool:
    """Whether the text has a word that can stand for a minus sign, such as "loss", "saved" or 未達."""
    return bool(FALL.search(text) or _LOSS.search(text) or _LACK.search(text))


def hedge_of(before: str, after: str) -> Hedge:
    found = _HEDGE_BEFORE.search(before[-_REACH:]) or _HEDGE_AFTER.match(after)
    if not found:
        return ""
    return "about" if found.lastgroup == "about" else "under" if found.lastgroup == "under" else "over"


def movement_of(before: str, after: str, *, is_rate: bool = False) -> Movement:
    """`before` and `after` are the rest of a figure's clause."""
    before = before[-_REACH:]
    if (hedge := _HEDGE_BEFORE.search(before)) and not _CHANGE_BEFORE.search(before):
        before = before[: hedge.start()]
    is_level = not _OF_A_CHANGE.search(before)
    if found := _last(_CHANGE_BEFORE, before) or _CHANGE_AFTER_JA.match(after):
        return Movement(_direction(found), "change")
    if found := _last(_LEVEL_BEFORE, before):
        role: Role = "to" if (found["role"] or "").lower() == "to" else "from"
        return Movement(_direction(found), role) if is_level else Movement()
    if found := _LEVEL_AFTER_JA.match(after):
        return Movement(_direction(found), "from" if found["start"] else "to") if is_level else Movement()
    if found := _CHANGE_AFTER.match(after) or (_last(_RATE_BEFORE, before) if is_rate else None):
        return Movement(_direction(found), "change")
    return Movement()


def order_of_move(before: str, between: str, after: str) -> int:
    """Returns 1 if the words around two figures lead from the first to the second, -1 if back, and otherwise 0."""
    text = "#".join(words.replace("#", "") for words in (before[-_REACH:], between, after[:_REACH]))
    if _SPREAD.search(text) or _OF_A_CHANGE.search(text):
        return 0
    return -1 if _BACKWARD.search(text) else int(bool(_ONWARD.search(text)))


def _last(pattern: re.Pattern[str], before: str) -> re.Match[str] | None:
    """Of several words for a movement, the nearest one counts."""
    found, position = None, 0
    while later := pattern.search(before, position):
        found, position = later, later.start() + 1
    return found


def _direction(found: re.Match[str]) -> int:
    return -1 if found["fall"] else 1
