"""A stored number as its cell shows it, 0.125 as 12.5%, together with the value to compute with."""

import operator
import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from draftdeck.making.sources.office.format_codes import Section, literal, sections_of
from draftdeck.making.sources.office.time_formats import format_time
from draftdeck.making.sources.tables.cells import exact, is_figure

COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt},
    **{">=": operator.ge, "=": operator.eq, "<>": operator.ne},
}
_PRECISE = Context(prec=400, rounding=ROUND_HALF_UP)
_STORED_DIGITS = Context(prec=15)
_GENERAL_DIGITS = 10
# Most cells of a long export need no arithmetic.
_FOR_WHOLE_NUMBERS = {"", "General", "0", "0_ ", "#,##0", "#,##0_ ", "#,##0;[Red]\\-#,##0", "#,##0_);[Red]\\(#,##0\\)"}
_SHORT_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]*[1-9]")
_LAST_DAY = 2_900_000
_SIGNS = "+-−－▲△▼▽↑↓↗↘±()（） "
_MINUS = re.compile("[-−－▲△▼▽↓↘(（]")
_DECIMAL = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_SCALE_WORD = re.compile(r"^ ?(?:百万|千万|十億|[千万億兆]|[A-Za-z]+\.?)")


class _Digits(NamedTuple):
    shown: str
    value: Decimal | None
    """On the scale of what is shown. None where the digits are a code, as a telephone number's are."""


@lru_cache(maxsize=16_384)
def format_number(stored: str, code: str, is_1904: bool = False) -> str:
    """The cell as shown; an `Exact` unless it is a bare whole number. A minus stands in for a colour."""
    if code in _FOR_WHOLE_NUMBERS and stored.isascii() and stored.isdigit() and len(stored) < 16:
        return exact(f"{int(stored):,}") if "," in code else stored
    if code in ("", "General") and len(stored) <= _GENERAL_DIGITS and _SHORT_DECIMAL.fullmatch(stored):
        return exact(stored)
    try:
        number = _STORED_DIGITS.create_decimal(stored.strip())
    except ArithmeticError:
        return stored
    if not number.is_finite() or abs(number.adjusted()) > 40:
        return stored
    sections = [section for section in sections_of(code)[:3] if not section.is_text] or sections_of("General")
    section = _section_for(number, sections)
    if section.is_time:
        if abs(number) < _LAST_DAY and (number >= 0 or section.is_elapsed):
            return format_time(number, section, is_1904)
        section = sections_of("General")[0]
    return _figure(number, section, has_conditions=any(each.condition for each in sections))


def format_text(text: str, code: str) -> str:
    """Text in a format such as `@"様"`. The format `;;;` hides it."""
    sections = sections_of(code)
    section = sections[3] if len(sections) > 3 else sections[-1]
    if len(sections) < 4 and not section.is_text:
        return text
    return "".join(text if token == "@" else literal(token) for token in section.tokens)


def _section_for(number: Decimal, sections: Sequence[Section]) -> Section:
    defaults = [(">" if len(sections) > 2 else ">=", Decimal()), ("<", Decimal())]
    for section, default in zip(sections[:-1], defaults, strict=False):
        comparison, bound = section.condition or default
        if COMPARISONS[comparison](number, bound):
            return section
    last = sections[-1]
    is_met = not last.condition or COMPARISONS[last.condition[0]](number, last.condition[1])
    return last if is_met else sections_of("General")[0]


def _figure(number: Decimal, section: Section, has_conditions: bool) -> str:
    prefix, suffix = section.prefix.strip(), section.suffix
    if not section.body:
        return exact(prefix, prefix if re.search(r"\w", prefix) else _plain(number)) if prefix else ""
    if not number and set(section.body) <= {"?", "#", ","} and re.search("[-–—－]", prefix + suffix):
        # An accounting format keeps the width of the digits beside its dash.
        return exact(" ".join((prefix + suffix).split()), "0")
    prefix += " " if prefix[-1:].isascii() and prefix[-1:].isalpha() and section.prefix.endswith(" ") else ""
    digits = _digits(abs(number).scaleb(2 * section.tokens.count("%")), section)
    # A format for negative numbers marks them in its own way. In any other, a triangle is only decoration.
    is_marked = section.position > 0 and _MINUS.search(prefix + suffix)
    is_negative = number < 0 and bool(re.search("[1-9]", digits.shown))
    if is_negative and (not is_marked or "-" in prefix):
        prefix = "-" + prefix.replace("-", "").lstrip("+ ")
    shown = " ".join((prefix + digits.shown + suffix).split())
    before, after = section.prefix.strip(_SIGNS), suffix.rstrip(_SIGNS).lstrip(")）")
    value = digits.value
    if value is not None and has_conditions and section.thousands:
        # Each row has a scale of its own, so only the stored numbers compare.
        value, after = abs(number), _SCALE_WORD.sub("", after)
    if value is None:
        return exact(shown)
    sign = "-" if number < 0 else ("+" if "+" in prefix else "")
    spelled = digits.shown if _is_unrounded(digits.shown, value) else _plain(value)
    if not _is_unit(before, after):
        if not re.search("[.,%]", "".join(section.body) + after):
            return exact(shown)
        before, after = "", after if _is_unit("", after) and after else (f" {before}" if _is_unit("", before) else "")
    return exact(shown, (sign + before + spelled + after).strip())


@lru_cache(maxsize=512)
def _is_unit(before: str, after: str) -> bool:
    """`$` and `千円` leave a number a figure, but `No.` and `月` make it a name."""
    return is_figure(f"{before}1{after}")


def _digits(number: Decimal, section: Section) -> _Digits:
    pattern = "".join(section.body)
    if re.search("General|G/", pattern, re.IGNORECASE):
        # Ten significant digits, as a cell of ordinary width shows, but never fewer than the whole part has.
        return _Digits(f"{Context(prec=max(_GENERAL_DIGITS, number.adjusted() + 1)).normalize(number):f}", number)
    if fraction := re.fullmatch(r"([#0?,]+\\? )?[#0?]+/([#0?]+|[1-9]\d*)", pattern):
        return _Digits(_fraction(number, bool(fraction[1]), fraction[2]), number)
    if scientific := re.search(r"(?:\.([#0?]*))?e[-+]", pattern, re.IGNORECASE):
        mantissa, _, exponent = f"{number:.{len(scientific[1] or '')}E}".partition("E")
        return _Digits(f"{mantissa}E{int(exponent) if number else 0:+03}", number)
    number = number.scaleb(-3 * section.thousands)
    point = section.body.index(".") if "." in section.body else len(section.body)
    whole, places = section.body[:point], [token for token in section.body[point:] if token in "#0?"]
    rounded = _PRECISE.quantize(number, Decimal(1).scaleb(-len(places)))
    ones, _, decimals = f"{rounded:f}".partition(".")
    decimals = decimals.rstrip("0").ljust(places.count("0"), "0")
    tail = f".{decimals}" if decimals else ""
    if not any(literal(token) for token in whole if token not in "#0?,"):
        return _Digits((f"{int(ones):,}" if "," in whole else ones.zfill(whole.count("0"))) + tail, number)
    return _between_literals(ones, tail, number, whole)


def _between_literals(ones: str, tail: str, number: Decimal, whole: Sequence[str]) -> _Digits:
    """`0!.0,` shows 1234567 as 123.5, `#"万"0000` shows it as 123万4567, and `000-0000` as 123-4567."""
    remaining, shown, shift = list(ones.lstrip("0")), "", 0
    for token in reversed(whole):
        if token in "#0?":
            shown = (remaining.pop() if remaining else ("0" if token == "0" else "")) + shown
        elif literal(token) == ".":
            shift = sum(map(str.isdigit, shown))
            shown = "." + shown
        elif token != ",":
            shown = literal(token) + shown
    shown = re.sub(r"^[^\d.(]+", "", "".join(remaining) + shown) + tail
    is_amount = re.fullmatch("[0-9.,千万億兆]+", shown)
    return _Digits("0" * shown.startswith(".") + shown, number.scaleb(-shift) if is_amount else None)


def _fraction(number: Decimal, has_whole: bool, denominator: str) -> str:
    whole = int(number) if has_whole else 0
    rest = Fraction(number - whole)
    if denominator[0] in "#0?":
        above, below = rest.limit_denominator(10 ** len(denominator) - 1).as_integer_ratio()
    else:
        above, below = round(rest * int(denominator)), int(denominator)
    if has_whole and above in (0, below):
        return str(whole + bool(above))
    return f"{whole or ''} {above}/{below}".lstrip()


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


def _is_unrounded(shown: str, value: Decimal) -> bool:
    return bool(_DECIMAL.fullmatch(shown)) and Decimal(shown.replace(",", "")) == value
