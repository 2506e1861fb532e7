"""A stored number as its cell shows it: 0.125 as 12.5%, 46113 as 2026-04-01."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from draftdeck.sources.tables.cells import Exact
from draftdeck.sources.tables.dates import MONTHS

BUILT_IN = {
    **{1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 16: "d-mmm", 17: "mmm-yy", 22: "y/m/d h:mm", 46: "[h]:mm:ss"},
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    # From 27 on, these are the formats of Japanese Excel.
    **dict.fromkeys((14, 15, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), "y/m/d"),
    **dict.fromkeys((18, 20, 32), "h:mm"),
    **dict.fromkeys((19, 21, 33), "h:mm:ss"),
    **dict.fromkeys((45, 47), "mm:ss"),
    **dict.fromkeys((34, 52, 55), "yyyy年m月"),
    **dict.fromkeys((35, 53, 56), "m月d日"),
}
_TOKEN = re.compile(
    r'"[^"]*"|[\\!_*].|\[[^\]]*\]|General|G/標準|AM/PM|[#0?][#0?,.]*(?:e[-+]0+)?|\.[#0?]+|g+e+|y+|m+|d+|h+|s+|a{3,}|.',
    re.IGNORECASE,
)
_PRECISE = Context(prec=400, rounding=ROUND_HALF_UP)
_SHOWN_DIGITS = Context(prec=15)


@lru_cache(maxsize=4096)
def format_number(stored: str, code: str, is_1904: bool = False) -> str:
    """Negative figures get a minus however the format marks them, since colours do not survive."""
    try:
        number = _SHOWN_DIGITS.create_decimal(stored.strip())
    except ArithmeticError:
        return stored
    if not number.is_finite() or abs(number.adjusted()) > 40:
        return stored
    tokens, date_fields = _parse(code[:255])
    if date_fields and 0 <= number < 2_900_000:
        return _moment(float(number), tokens, date_fields, is_1904)
    return Exact(_figure(number, () if date_fields else tokens))


@lru_cache(maxsize=512)
def _parse(code: str) -> tuple[tuple[str, ...], str]:
    """The tokens of the format for positive numbers, and the first letters of those that stand for parts of a date."""
    tokens = _TOKEN.findall(code)
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    fields = (token.lower().strip("[]") for token in tokens)
    return tuple(tokens), "".join(field[0] for field in fields if re.fullmatch("g+e+|y+|m+|d+|h+|s+", field)).replace(
        "g", "y"
    )


def _figure(number: Decimal, tokens: tuple[str, ...]) -> str:
    at = next((index for index, token in enumerate(tokens) if re.match(r"\.?[#0?]|General|G/", token, re.I)), None)
    number = number.scaleb(2 * tokens.count("%"))
    # Fractions, telephone numbers and the like have several groups of digits.
    if at is None or any(token[0] in "#0?" for token in tokens[at + 1 :]):
        return _general(number)
    pattern = tokens[at]
    prefix, suffix = ("".join(map(_literal, part)) for part in (tokens[:at], tokens[at + 1 :]))
    if re.search("[a-z]", pattern, re.IGNORECASE):
        digits = _general(abs(number))
    else:
        thousands = len(pattern) - len(pattern.rstrip(","))
        whole, _, fraction = pattern.rstrip(",").partition(".")
        shown = _PRECISE.quantize(abs(number).scaleb(-3 * thousands), Decimal(1).scaleb(-len(fraction)))
        digits = f"{shown:,f}" if "," in whole else f"{shown:f}".zfill(whole.count("0"))
    is_negative = number < 0 and bool(digits.strip("0.,"))
    return (f"-{prefix.strip('+ ')}" if is_negative else prefix.strip()) + digits + suffix.rstrip()


def _general(number: Decimal) -> str:
    """Ten significant digits, as a cell of ordinary width shows, but never fewer than the whole part has."""
    return f"{Context(prec=max(10, number.adjusted() + 1)).normalize(number):f}"


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return "" if token[0] in "_*@" else token.strip('"') if token[0] == '"' else token[-1]


def _moment(days: float, tokens: tuple[str, ...], fields: str, is_1904: bool) -> str:
    seconds = round(days * 86_400)
    # Excel counts a 29 February 1900 that never was.
    start = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30 if days > 60 else 31)
    moment = start + timedelta(seconds=seconds)
    clock = ""
    if "h" in fields or "s" in fields:
        hours = seconds // 3600 if any(token.lower().startswith(("[h", "[m")) for token in tokens) else moment.hour
        clock = f"{hours}:{moment:%M}" + f":{moment:%S}" * ("s" in fields)
        if "d" not in fields:
            return clock
    if "y" in fields and "d" in fields:
        return f"{moment:%Y-%m-%d} {clock}".strip()
    if clock:
        return f"{moment.month}/{moment.day} {clock}"
    month = MONTHS[moment.month - 1]
    shown = {"yy": f"{moment:%y}", "m": f"{moment.month}", "mm": f"{moment:%m}", "mmm": month[:3], "d": f"{moment.day}"}
    shown |= {"dd": f"{moment:%d}", "ddd": f"{moment:%a}", "aaa": "月火水木金土日"[moment.weekday()]}
    longer = {"y": f"{moment.year}", "g": f"{moment.year}", "m": month, "d": f"{moment:%A}", "a": shown["aaa"]}
    return "".join(
        shown.get(token) or (token.isalpha() and longer.get(token[0])) or _literal(typed)
        for token, typed in zip(map(str.lower, tokens), tokens, strict=True)
    )
