"""How numbers are spelled: in digits with either decimal mark, in English words, and in kanji."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

type DecimalMark = Literal[".", ",", ""]
"""Empty where it is not known."""

EITHER_MARK = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
"""Digits that are a thousand times more under one convention than under the other."""

_POINT = re.compile(r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|)(?:\.\d+)?(?:[eE].*)?")
_COMMA = re.compile(r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?")
_DIGITS = re.compile(r"\d(?:\d|[.,'’ ](?=\d))*")
# English writes "euros", so this word shows the convention even of digits that do not.
_GERMAN_EURO = re.compile(r"\.\d{3} Euro\b")

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_UNDER_TWENTY = f"{_SMALL} eighteen nineteen".split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_MULTIPLES = {"twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3, "dozen": 12}
_WORDS = (
    {word: value for value, word in enumerate(_UNDER_TWENTY, 1)}
    | {word: 10 * tens for tens, word in enumerate(_TENS, 2)}
    | _MULTIPLES
)
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_KANJI_DIGITS = "一二三四五六七八九"
_KANJI_PLACES = {"十": 10, "百": 100, "千": 1000}

_ONES = "|".join(_UNDER_TWENTY[:9])
_UNDER_HUNDRED = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{_ONES})\b)?|{'|'.join(_UNDER_TWENTY)})\b"
_BEFORE_SCALE = r"(?= (?:thousand|[mb]illion|trillion)\b)"
_PART = "third|fifth|sixth|eighth|tenth"

IN_ENGLISH = (
    rf"(?:half|(?:a|one|three)[- ]quarters? of) a{_BEFORE_SCALE}|a{_BEFORE_SCALE}|(?:{'|'.join(_MULTIPLES)})\b"
    rf"|(?:{_UNDER_HUNDRED}|a(?= hundred\b))(?: hundred\b(?:(?: and)? {_UNDER_HUNDRED})?)?(?: and a half\b)?"
)
IN_KANJI = rf"(?:[{_KANJI_DIGITS}十]|[百千](?=[{_KANJI_DIGITS}十]))[{_KANJI_DIGITS}十百千]{{0,6}}"
# Without an "of", quarters are those of a year, and "a third" is the one after the second.
SHARE_IN_ENGLISH = (
    rf"(?:(?:a|{_ONES})[- ](?:{_PART}|quarter)s?(?= of\b)|(?:{_ONES})[- ](?:{_PART})s\b"
    rf"|(?<=by )a (?:{_PART}|quarter)\b(?![- ](?!(?:in|to|from|since|over|and|this|last)\b)[a-z])"
    rf"|one[- ](?:{_PART})\b(?![- ]part))(?! of a{_BEFORE_SCALE})"
)
SHARE_IN_JAPANESE = rf"(?:[2-9]|10|[{_KANJI_DIGITS[1:]}十])分の[1-9{_KANJI_DIGITS}](?![\d十回本件人名]|[.,]\d)"


def read_number(digits: str, mark: DecimalMark = "") -> Decimal | None:
    """`mark` settles `12.500` and `12,500`. Without it, a point is a decimal point wherever it can be one."""
    if _POINT.fullmatch(digits) and not (mark == "," and EITHER_MARK.fullmatch(digits)):
        return Decimal(re.sub("[,'’ ]", "", digits))
    if _COMMA.fullmatch(digits):
        return Decimal(re.sub("[.'’ ]", "", digits).replace(",", "."))
    return None


def decimals_of(number: Decimal) -> int:
    return max(0, -int(number.as_tuple().exponent))


def proven_mark(figure: str) -> DecimalMark:
    """Returns the decimal mark that one figure's spelling proves."""
    digits = match[0] if (match := _DIGITS.search(figure)) else ""
    marks = re.findall("[.,]", digits)
    if not marks or EITHER_MARK.fullmatch(digits):
        return "," if _GERMAN_EURO.search(figure) else ""
    is_decimal = marks.count(marks[-1]) == 1
    return "." if (marks[-1] == ".") == is_decimal else ","


def decimal_mark(figures: Iterable[str]) -> DecimalMark:
    """Returns the decimal mark that some of the figures prove and none contradicts."""
    marks = {mark for mark in map(proven_mark, figures) if mark}
    return marks.pop() if len(marks) == 1 else ""


def read_words(text: str) -> Decimal:
    """Returns the number that a match of `IN_ENGLISH` or `IN_KANJI` spells."""
    if not text.isascii():
        terms = [term for term in re.findall("([^十百千]?)([十百千]?)", text) if any(term)]
        return Decimal(sum((_KANJI_DIGITS.find(digit) + 1) * _KANJI_PLACES.get(place, 1) for digit, place in terms))
    total = Decimal()
    for word in re.split("[- ]", text.lower().replace(" and a half", " +half")):
        if word == "hundred":
            total = (total or Decimal(1)) * 100
        elif part := _PARTS.get(word.removesuffix("s")):
            total = (total or Decimal(1)) / part
        else:
            total += Decimal("0.5") if word == "+half" else _WORDS.get(word, 0)
    return total or Decimal(1)


def read_share(text: str) -> Decimal:
    """Returns the part of a whole that a match of `SHARE_IN_ENGLISH` or `SHARE_IN_JAPANESE` spells."""
    if text.isascii():
        return read_words(text)
    whole, part = (Decimal(side) if side.isascii() else read_words(side) for side in text.split("分の"))
    return part / whole
