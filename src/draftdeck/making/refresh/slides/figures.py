"""Reads the figures that a slide shows, and spells a new value as the old one was spelled."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, ROUND_UP, Decimal
from functools import lru_cache

from draftdeck.making.refresh.data.period_names import periods_in
from draftdeck.making.refresh.slides.links import Rounding, Rule
from draftdeck.text import DecimalMark, Quantity, normalise, read_quantity
from draftdeck.text.directions import Hedge
from draftdeck.text.mentions import POINTS, POINTS_AFTER, find_mentions

MARKS = ("[Check] ", "【要確認】")
"""What we put before words that must not be presented as they are, in English and in Japanese."""

_DIGITS = re.compile(r"\d(?:\d|[.,'’ ](?=\d))*")
_IN_MYRIADS = re.compile(r"(?:\d[\d,]*[兆億万])+\d[\d,.]*万?")
_SIGNS = "-+±−–—‐‑▲△▼▽"
_SIGN_BEFORE = re.compile(rf"(?:[↑↓] ?)?[{_SIGNS}]?$")
_ARROW = re.compile("^[↑↓] ?")
_MYRIADS = {"兆": 12, "億": 8, "万": 4}
_WIDE = str.maketrans("0123456789,.+-", "０１２３４５６７８９，．＋－")
_MODES = {"nearest": ROUND_HALF_UP, "down": ROUND_DOWN, "up": ROUND_UP}


@dataclass(frozen=True)
class Habits:
    """How a deck writes what one figure alone cannot show."""

    minus: str = "-"
    """`(` for brackets."""
    plus: str = "+"
    mark: DecimalMark = ""

    @property
    def in_prose(self) -> "Habits":
        """Brackets in a sentence are no minus."""
        return replace(self, minus="-") if self.minus == "(" else self


@dataclass(frozen=True, slots=True)
class Shown:
    """A figure on a slide. Its `text` and span take in its sign."""

    value: Decimal
    step: Decimal
    text: str = ""
    start: int = 0
    end: int = 0
    unit: str = ""
    scale: Decimal = Decimal(1)
    is_signed: bool = False
    is_change: bool = False
    """Words such as "up" or 減 say so."""
    hedge: Hedge = ""
    clause: str = ""

    @property
    def bits(self) -> float:
        """How unlikely it is that another number happens to read the same. Zeros at its end count half."""
        digits = str(int(abs(self.value) / self.step))
        bits = math.log2(int(digits) or 1) + 2 - 1.7 * (len(digits) - len(digits.rstrip("0") or "0"))
        # Percentages crowd into a few dozen points, and small changes into a few.
        is_a_rate = self.unit in ("%", POINTS)
        return min(max(bits, math.log2(8 / self.step)), math.log2(40 / self.step)) if is_a_rate else bits


def habits_of(texts: Iterable[str], mark: DecimalMark, *, is_japanese: bool) -> Habits:
    text = normalise("\n".join(texts))
    if re.search(r"▼ ?[$¥€£]?\d", text) or (not is_japanese and re.search(r"▲ ?[$¥€£]?\d", text)):
        return Habits("▼", "▲", mark)
    found = re.findall(r"(?<![\dA-Za-z%月])([-−▲△])[$¥€£]?\d|^(\()[$¥€£]?\d[\d.,]*\D{0,3}\)\D?$", text, re.MULTILINE)
    signs = ["".join(groups) for groups in found]
    return Habits(max(dict.fromkeys(signs), key=signs.count, default="▲" if is_japanese else "-"), "+", mark)


@lru_cache(maxsize=8192)
def figures_in(text: str, habits: Habits) -> tuple[Shown, ...]:
    """Returns the amounts that a text gives in digits."""
    if not any(map(str.isdigit, text)):
        return ()
    plain, found, periods = normalise(text), list[Shown](), periods_in(text)
    for mention in find_mentions(text, habits.mark):
        figure = mention.figure
        is_a_period = any(one.start < figure.end and figure.start < one.end for one in periods)
        if not mention.is_amount or figure.is_in_words or is_a_period or not math.isfinite(figure.value):
            continue
        before = _SIGN_BEFORE.search(plain, max(0, figure.start - 3), figure.start)
        sign = before[0] if before else ""
        if sign[-1:] in tuple("-–—‐‑") and not mention.sign:
            sign = ""
        start = figure.start - len(sign)
        value = _signed(figure, plain[start : figure.end], habits)
        is_signed, is_change = plain[start] in f"{_SIGNS}↑↓", mention.role == "change"
        described = (figure.unit, _exact(figure.scale), is_signed, is_change, mention.hedge, mention.clause)
        found.append(Shown(value, _exact(figure.step), text[start : figure.end], start, figure.end, *described))
    return tuple(found)


@lru_cache(maxsize=8192)
def figure_of_cell(text: str, habits: Habits) -> Shown | None:
    """Returns the one figure that fills a cell, if one does."""
    bare = without_marks(text).strip()
    plain = _ARROW.sub("", normalise(bare))
    if not (figure := read_quantity(plain, habits.mark)) or figure.is_in_words or not math.isfinite(figure.value):
        return None
    unit = POINTS if POINTS_AFTER.search(plain) else figure.unit
    value, start = _signed(figure, normalise(bare), habits), text.rindex(bare)
    is_signed = normalise(bare)[0] in f"{_SIGNS}↑↓("
    return Shown(value, _exact(figure.step), bare, start, start + len(bare), unit, _exact(figure.scale), is_signed)


def figure_of_point(value: float, decimals: int) -> Shown:
    return Shown(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-decimals), f"{value:,.{min(decimals, 6)}f}")


def without_marks(text: str) -> str:
    for mark in MARKS:
        text = text.replace(mark, "")
    return text


def as_shown(value: Decimal, rule: Rule, step: Decimal) -> Decimal:
    """Returns a formula's value on the slide's scale, and rounded as it is there."""
    value = (-value if rule.is_negated else value).scaleb(-rule.power)
    coarsest = step if rule.last_digit is None else max(step, Decimal(1).scaleb(rule.last_digit))
    return rounded(value, coarsest, rule.rounding)


def rounded(value: Decimal, step: Decimal, rounding: Rounding) -> Decimal:
    # What a spreadsheet stored as 0.30000000000000004 must not be rounded up.
    value = Decimal(f"{value:.13g}")
    return value if rounding == "none" else (value / step).to_integral_value(_MODES[rounding]) * step + 0


def respelled(old: Shown, value: Decimal, habits: Habits, peers: Sequence[Shown] = ()) -> str:
    """`value` has been rounded. `peers` are the figures of the same column, which show its signs and separators."""
    plain = normalise(old.text)
    digits = _IN_MYRIADS.search(plain) or _DIGITS.search(plain)
    if not digits:
        return old.text
    if digits.re is _IN_MYRIADS:
        number = _in_myriads(abs(value))
    else:
        decimals = max(0, -int((old.step / old.scale).normalize().as_tuple().exponent))
        number = _number(abs(value) / old.scale, decimals, [old, *peers], habits)
    is_wide = old.text[digits.start()] != plain[digits.start()]
    head, tail = old.text[: digits.start()], old.text[digits.end() :]
    return _with_sign(head, number.translate(_WIDE) if is_wide else number, tail, value, [old, *peers], habits)


def _number(size: Decimal, decimals: int, models: Sequence[Shown], habits: Habits) -> str:
    spellings = [(found[0], one) for one in models if (found := _DIGITS.search(normalise(one.text)))]
    point = "," if habits.mark == "," else "."
    if decimals and spellings[0][0][-decimals - 1 : -decimals] in (".", ","):
        point = spellings[0][0][-decimals - 1]
    wholes = [text.partition(point)[0] for text, one in spellings if abs(one.value) / one.scale >= 1000]
    separator = next(iter(re.findall(r"\D", wholes[0])), "") if wholes else "." if point == "," else ","
    return f"{size:,.{decimals}f}".translate(str.maketrans({",": separator, ".": point}))


def _in_myriads(size: Decimal) -> str:
    pieces, rest = [], size
    for word, power in _MYRIADS.items():
        count, rest = divmod(rest, 10**power)
        if count:
            pieces.append(f"{count:,.0f}{word}")
    return "".join(pieces) + (f"{rest.normalize():,f}" if rest or not pieces else "")


def _with_sign(head: str, number: str, tail: str, value: Decimal, models: Sequence[Shown], habits: Habits) -> str:
    old = models[0]
    if (value > 0, value < 0) == (old.value > 0, old.value < 0):
        return head + number + tail
    arrow = found[0] if (found := _ARROW.match(head)) else ""
    head = head.removeprefix(arrow)
    has_only_an_arrow = bool(arrow) and not _sign_of(old)
    arrow = (arrow and value and ("↑" if value > 0 else "↓") + arrow[1:]) or ""
    if _sign_of(old) == "(":
        head, tail = re.sub("[(（]", "", head), re.sub("[)）]", "", tail)
    head = "".join(char for char in head if normalise(char) not in _SIGNS).lstrip()
    usual = [_sign_of(one) for one in models if one.value * value > 0]
    if has_only_an_arrow or not value:
        sign = ""
    elif value < 0:
        sign = next(filter(None, usual), habits.minus)
    else:
        # A sign among words, or before a percentage, belongs to a change.
        is_a_change = old.unit in ("%", POINTS) or habits.plus != "+"
        sign = usual[0] if usual else habits.plus if is_a_change and _sign_of(old) not in ("", "(") else ""
    return f"{arrow}({head}{number}{tail})" if sign == "(" else f"{arrow}{sign}{head}{number}{tail}"


def _sign_of(figure: Shown) -> str:
    digits = _DIGITS.search(normalise(figure.text))
    head = figure.text[: digits.start()] if digits else ""
    sign = next((char for char in head if normalise(char) in f"{_SIGNS}("), "")
    return "(" if normalise(sign) == "(" else sign


def _signed(figure: Quantity, text: str, habits: Habits) -> Decimal:
    """In most of the world ▲ is a rise. In a Japanese report it is a minus, unless ▼ is used too."""
    if "▲" in text and habits.plus == "▲":
        return abs(figure.exact)
    return -abs(figure.exact) if text[:1] in tuple("↓▲△▼▽−") else figure.exact


def _exact(power_of_ten: float) -> Decimal:
    return Decimal(f"{power_of_ten:.1g}")
