"""Reads quantities as people type them: `1,200億円`, `△35`, `$1.9M`, `40 kg`, `五十億`, `two thirds`."""

import math
import re
import unicodedata
from dataclasses import replace
from decimal import Decimal
from functools import cache

from draftdeck.text import numerals, units
from draftdeck.text.calendar_words import MONTH, month_number
from draftdeck.text.characters import normalise
from draftdeck.text.language import detect_language
from draftdeck.text.numerals import DecimalMark, decimal_mark, decimals_of, read_number
from draftdeck.text.quantities import Quantity
from draftdeck.text.units import ANY_CURRENCY, CURRENCY_BEFORE, WORD_END

# A cell holds one number, so every mark between its digits is part of it. In prose, a space or a comma may part two.
_CELL_DIGITS = r"\.?\d(?:\d|[.,'’ ](?=\d))*(?:[eE][-+]?\d{1,2})?"
_PROSE_DIGITS = (
    r"(?:\d{1,3}(?:,\d{3}(?!\d))+|[1-9]\d?(?:,\d\d)+,\d{3}(?!\d))(?:\.\d+)?"
    r"|[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}|(?:['’]\d{3})+(?:[.,]\d+)?)(?!\.?\d)"
    r"|(?<![A-Za-z])[1-9]\d{0,2}(?: \d{3})+(?:,\d\d?)?(?= ?(?:€|euros?\b|Euro\b|EUR\b))"
    r"|\d+(?:[.,]\d{1,2}(?!\d)|\.\d+)?"
)
_SCALE = (
    rf"\s?{units.SCALE_IN_WORDS}(?:(?<=Mio|Mrd|Tsd)\.)?|(?:{units.SCALE_IN_KANJI})(?![葉貨全])"
    rf"| (?:{units.SCALE_IN_KANJI})(?=[円人件台個ドユ]|$)|(?<=\d)(?:(?:[kKMB]|MM){WORD_END}(?![²³])| [kKM]$"
    # A small m is metres, and a t is tonnes, unless the figure is money.
    rf"|(?(currency)(?:(?i:mm?|[bt]){WORD_END}| (?i:mm?|[kb])(?![ -]?\w))"
    rf"| ?(?i:mm?|[kb])(?= ?(?:{ANY_CURRENCY})| ton)))"
)
_KANJI_IS_A_NUMBER = "(?=[万億兆つ名人台件回社倍割点週円%]|[かカヶ]月|ドル|ユーロ|トン|パーセント)"
# Alone, 千 is more often a heading's scale, as in （千人）, or that of a rate, as in 千人あたり.
_LONE_KANJI = (
    r"(?:(?<![\d(\[【:/ ,、数何幾])[百千](?=万?[名人台件社回店個])|(?<=[はがをにも約])[百千](?=万?円))"
    r"(?!万?.(?:[)\]】]|単位|[あ当]たり))"
)
_RANGE_JOINT = re.compile(r"\s*(?:to|and|-|–|~|〜|→|から)\s*")
_BEFORE_A_YEAR = re.compile(r"\b(?:in|since|during|by|until|for) $", re.IGNORECASE)
# As in "on Line 3". At the start of a sentence, any word has a capital.
_BEFORE_A_NAMES_NUMBER = re.compile(r"[a-z,] [A-Z][a-z]+ $")
_POINT_OR_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.\d{3}(?![.,]?\d)")
_WRITE_DECIMAL_COMMAS = ("de", "es", "fr", "it", "nl", "pt", "tr")
# "Two thirds" is said of 66% as well as of 67%.
_STEP_OF_A_SHARE = 2.0

_LONGEST_CELL = 60
_PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,17}|[1-9]\d{0,2}(?:,\d{3}){1,5})(?:\.(\d{1,18}))?(%?)", re.ASCII)
_SIGN = "[-+±−–—‐‑▲△▼▽]"
_CELL = re.compile(
    rf"(?:約|およそ|[~≈]|approx\.?|about)?\s*(?P<sign>{_SIGN})?\s*(?P<prefix>[A-Z]{{1,2}}[$¥]|\\|{CURRENCY_BEFORE})?\s*"
    rf"(?P<inner_sign>{_SIGN})?(?P<body>.+?)(?P<last_sign>(?<=\d)-)?"
)
_BRACKETED = re.compile(r"([$¥€£]?)\s*\(([^()+-]+)\)(\D*)")
_FOOTNOTE = re.compile(r"(?<!m)[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,]*|[*＊※†]+\d?\s*$")
_NO_PLAIN_DIGITS = re.compile(r"[①-⓿❶-➓]|\b10[⁰¹²³⁴-⁹⁻]")
_SUFFIX = re.compile(r"(?:(?:[^\W\d_]|[%‰°$¥€£×])(?:[^\W\d_]|[%/·・.$¥€£]|(?<=m)[23]|(?<=CO)2|[- ](?=\D)){0,15})?")
# What follows the number in a date, a rank or a name.
_LABEL = re.compile(
    r"(?:月|年度|年目|四半期|期|号|位|番|班|課|丁目|日目|週目|回目|年生|時(?!間))(?!分).*|[QH]"
    rf"|(?i:[ap]\.?m\.?|(?:st|nd|rd|th)(?: .*)?|{MONTH.pattern}\.?)"
)


@cache
def _grammar(digits: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<sign>(?:^[−–] |(?<![^\s(、はが|:])[-−]|[▲△▼▽])(?=\d|(?:{CURRENCY_BEFORE})(?:(?<=[A-Z]) )?\d))?"
        rf"(?:(?P<currency>{CURRENCY_BEFORE})(?:(?<=[A-Z€]) )?)?"
        rf"(?:(?P<share>\b(?i:{numerals.SHARE_IN_ENGLISH})|{numerals.SHARE_IN_JAPANESE})"
        rf"|(?:(?P<digits>{digits})(?:千(?P<hundreds>\d百|\d{{1,3}}(?!\d))|(?P<fraction> ?[¼-¾⅓-⅞])"
        r"|(?:(?P<times> ?[×x] ?10)|(?<=\b10))(?P<power>⁻?[⁰¹²³⁴-⁹]+)(?![⁾,]))?"
        rf"|(?P<words>\b(?i:{numerals.IN_ENGLISH})|(?<![数何幾]){numerals.IN_KANJI}{_KANJI_IS_A_NUMBER}"
        rf"|{_LONE_KANJI}))"
        rf"(?P<suffix>(?P<scale>{_SCALE})?(?:[ -]?(?P<unit>{units.ANY_UNIT}))?))",
        re.ASCII,
    )


def read_quantity(cell: str, mark: DecimalMark = "") -> Quantity | None:
    """Returns the one quantity that a cell holds. None for anything else: dates, ranges, codes, `N/A`, `Q1`, `4月`.

    `mark` is the decimal mark of the cell's column, where that is known.
    """
    # Most cells of a large table are plain, and need none of the slower reading.
    if mark != "," and (plain := _PLAIN.fullmatch(cell)):
        decimals, unit = len(plain[1] or ""), plain[2]
        value = float(cell.replace(",", "").removesuffix("%"))
        return Quantity(value, unit, cell, 0, len(cell), 1.0, 10.0**-decimals, "", unit, decimals)
    if len(cell) > _LONGEST_CELL or _NO_PLAIN_DIGITS.search(cell):
        return None
    text = unicodedata.normalize("NFKC", _FOOTNOTE.sub("", cell)).strip()
    # Accountants put a loss in brackets, with the currency or the unit on either side of them.
    bracketed = _BRACKETED.fullmatch(text)
    match = _CELL.fullmatch("".join(bracketed.groups()) if bracketed else text)
    if not match or (match["sign"] and match["inner_sign"]):
        return None
    # In Japanese fonts, and so in cp932 files, the backslash is the yen sign.
    prefix = (match["prefix"] or "").replace("\\", "¥")
    body = (prefix if units.unit_named(prefix) else prefix[-1:]) + match["body"]
    if not (quantity := _whole(body, mark or numerals.proven_mark(body))):
        return None
    sign = match["sign"] or match["inner_sign"] or match["last_sign"] or "+"
    value = -quantity.value if bracketed or sign not in "+±" else quantity.value
    return replace(quantity, value=value or 0.0, text=cell, end=len(cell), prefix=prefix)


def find_quantities(text: str, mark: DecimalMark = "") -> list[Quantity]:
    """Returns the quantities and months of a text, in order. Unless `mark` is given, the text shows its own."""
    text = normalise(text)
    found = _scan(text, _PROSE_DIGITS, mark)
    if not mark and any(one.open_digits for one in found) and _has_decimal_commas(text, found):
        found = _scan(text, _PROSE_DIGITS, ",")
    found += [Quantity(month_number(name[0]), "month", name[0], *name.span()) for name in MONTH.finditer(text)]
    return sorted(found, key=lambda one: one.start)


def decimal_mark_of(text: str) -> DecimalMark:
    """Returns a comma for a text whose `12.500` is twelve thousand five hundred, and otherwise nothing."""
    if not _POINT_OR_THOUSANDS.search(text) and "," not in text:
        return ""
    text = normalise(text)
    found = _scan(text, _PROSE_DIGITS, "")
    return "," if any(one.open_digits for one in found) and _has_decimal_commas(text, found) else ""


def figure_sizes(text: str) -> set[float]:
    """Returns the sizes of the figures in a text, months aside: `$1.9M`, `1,900,000` and `190万` are one."""
    return {abs(one.value) for one in find_quantities(text) if one.unit != "month" and not one.is_vague}


def _has_decimal_commas(text: str, found: list[Quantity]) -> bool:
    # Without a unit, `1,2` may be a list and `1.2` a section.
    telling = [one.text for one in found if one.prefix or one.suffix or {".", ","} <= set(one.text)]
    if any(map(numerals.proven_mark, telling)):
        return decimal_mark(telling) == ","
    return bool(_POINT_OR_THOUSANDS.search(text)) and (detect_language(text) or "").startswith(_WRITE_DECIMAL_COMMAS)


def _whole(body: str, mark: DecimalMark) -> Quantity | None:
    """Returns the quantity with which a cell starts, if all that follows it is its unit."""
    if not _grammar(_CELL_DIGITS).match(body) or not (found := _scan(body, _CELL_DIGITS, mark)):
        return None
    quantity, rest = found[0], body[found[0].end :]
    suffix = (quantity.suffix + rest).strip()
    if quantity.start or quantity.value < 0 or not _SUFFIX.fullmatch(suffix) or _LABEL.fullmatch(suffix):
        return None
    if suffix.startswith("年") and re.match(r"(?:19|20)\d\d\s*年", body):
        return None
    # "Double" and "Three months" are labels, and 十億円 is a heading's unit.
    is_amount = quantity.scale > 1 or quantity.unit == "%" or quantity.unit in units.CURRENCIES
    if quantity.is_in_words and (rest or not is_amount or body.startswith(("十億", "十万"))):
        return None
    return replace(quantity, suffix=suffix) if rest else quantity


def _scan(text: str, digits: str, mark: DecimalMark) -> list[Quantity]:
    found: list[Quantity] = []
    for match in _grammar(digits).finditer(text):
        if not (quantity := _quantity(match, mark, has_padding=digits is _PROSE_DIGITS)):
            continue
        gap = text[found[-1].end : quantity.start] if found else None
        if gap is not None and _goes_on(found[-1], gap, quantity):
            quantity = _joined(found.pop(), gap, quantity)
        elif gap and not found[-1].unit and _RANGE_JOINT.fullmatch(gap) and may_be_a_range(found[-1], quantity, text):
            is_a_month = quantity.unit != "month" or found[-1].value in range(1, 13)
            found[-1] = replace(found[-1], unit=quantity.unit if is_a_month else "")
        found.append(quantity)
    return found


def may_be_a_range(first: Quantity, second: Quantity, text: str) -> bool:
    """Both of "71 to 78%" are percentages, but not both of "in 2023 to 78%". A currency's sign would come first."""
    before = text[max(0, first.start - 30) : first.start]
    is_a_year = re.fullmatch(r"(?:19|20)\d\d", first.text) and _BEFORE_A_YEAR.search(before)
    is_a_name = first.text.isdecimal() and _BEFORE_A_NAMES_NUMBER.search(before)
    return not (is_a_year or is_a_name or (second.prefix and not first.prefix))


def _goes_on(head: Quantity, gap: str, tail: Quantity) -> bool:
    """1億2,000万円 is one figure, and so is "two million five hundred thousand"."""
    if head.scale == 1 or head.bare_suffix or tail.prefix or not 0 <= tail.value < head.scale:
        return False
    if head.text[-1] in "千万億兆":
        return not gap and tail.value < 10 ** units.POWERS[head.text[-1]]
    return gap == " " and head.is_in_words and tail.is_in_words and tail.unit != "%"


def _joined(head: Quantity, gap: str, tail: Quantity) -> Quantity:
    value = float(head.exact + tail.exact.copy_sign(head.exact))
    whole = Quantity(
        value, head.unit or tail.unit, head.text + gap + tail.text, head.start, tail.end, 1.0, tail.step, head.prefix
    )
    return whole.rescaled(head.scale, f"{head.suffix}{gap}{tail.bare_suffix}".strip())


def _quantity(match: re.Match[str], mark: DecimalMark, *, has_padding: bool) -> Quantity | None:
    if share := match["share"]:
        percent = float(100 * numerals.read_share(share))
        return Quantity(percent, "%", match[0], *match.span(), step=_STEP_OF_A_SHARE)
    if words := match["words"]:
        number: Decimal | None = numerals.read_words(words)
    else:  # The 05 of a date or a time is 5, while a cell's 007 is a code.
        number = read_number(re.sub(r"^0+(?=\d)", "", match["digits"]) if has_padding else match["digits"], mark)
    if number is None:
        return None
    number = _completed(number, match)
    power = 1 if match["unit"] == "割" else units.power_of(match["scale"]) if match["scale"] else 0
    # A power of ten has the digits that stand before it, and no more.
    last_digit = int(number.as_tuple().exponent) if match["power"] else -decimals_of(number)
    return Quantity(
        math.copysign(number.scaleb(power), -1 if match["sign"] else 1),
        units.unit_named(match["currency"] or match["unit"] or ""),
        match[0],
        *match.span(),
        scale=10.0**power,
        step=10.0 ** (last_digit + power),
        prefix=match["currency"] or "",
        suffix=match["suffix"].lstrip(" -"),
        decimals=decimals_of(number),
    )


def _completed(number: Decimal, match: re.Match[str]) -> Decimal:
    """Returns the number with what follows its digits: `2千5百`, `1½`, `3×10⁶`."""
    if hundreds := match["hundreds"]:
        return number * 1000 + int(hundreds.replace("百", "00"))
    if fraction := match["fraction"]:
        return number + Decimal(f"{unicodedata.numeric(fraction[-1]):.3f}".rstrip("0").ljust(4, "0"))
    if raised := match["power"]:
        power = min(99, int(unicodedata.normalize("NFKC", raised[:3]).replace("−", "-")))
        return (number if match["times"] else Decimal(1)).scaleb(power)
    return number
