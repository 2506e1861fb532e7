"""The grammar of number formats such as `[>=1000]0.0,"K";0`."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

BUILT_IN = {
    **{1: "0", 2: "0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 48: "0.0E+0"},
    **{16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 22: "y/m/d h:mm", 46: "[h]:mm:ss"},
    **dict.fromkeys((3, 5, 6, 37, 38, 41, 42), "#,##0"),
    **dict.fromkeys((4, 7, 8, 39, 40, 43, 44), "#,##0.00"),
    # From 27 on, these are the formats of Japanese Excel.
    **dict.fromkeys((14, 15, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), "y/m/d"),
    **dict.fromkeys((20, 32), "h:mm"),
    **dict.fromkeys((21, 33), "h:mm:ss"),
    **{45: "mm:ss", 47: "mm:ss.0"},
    **dict.fromkeys((34, 52, 55), "yyyy年m月"),
    **dict.fromkeys((35, 53, 56), "m月d日"),
}
ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)
_TOKEN = re.compile(
    r'"[^"]*"|[\\!_*].|\[[^\]]*\]|General|G/標準|AM/PM|A/P|e[-+]|(?<=/)[1-9]\d*|g+|e+|y+|m+|d+|h+|s+|a{3,}|.',
    re.IGNORECASE | re.DOTALL,
)
_TIME_FIELD = re.compile("g+|e+|y+|m+|d+|h+|s+|a{3,}", re.IGNORECASE)
_DIGIT = re.compile(r"[#0?]|General|G/標準", re.IGNORECASE)
_CONDITION = re.compile(r"\[(<[=>]?|>=?|=) *(-?\d+(?:\.\d+)?(?:e\+?\d\d?)?)\]", re.IGNORECASE)
_LONGEST = 255
# The newer charts store this format in the language of the program that saved them.
_GENERAL = ("", "Standard", "Standaard", "Estándar", "Geral", "Generale", "Основной", "G/通用格式", "G/표준")


class Section(NamedTuple):
    """The part of a format for some of the numbers, or for text. `body` runs from the first digit to the last."""

    position: int
    tokens: tuple[str, ...]
    condition: tuple[str, Decimal] | None
    prefix: str
    body: tuple[str, ...]
    suffix: str
    thousands: int
    """How often the number is divided by a thousand."""
    is_time: bool
    is_elapsed: bool
    is_text: bool


@lru_cache(maxsize=512)
def sections_of(code: str) -> tuple[Section, ...]:
    split: list[list[str]] = [[]]
    for token in _TOKEN.findall("General" if code in _GENERAL else code[:_LONGEST]):
        if token == ";":
            split.append([])
        else:
            split[-1].append(token)
    return tuple(_section(index, tuple(tokens)) for index, tokens in enumerate(split))


def literal(token: str) -> str:
    """What a token that is no digit or field shows."""
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if token[0] in "_*" or token in ("@", ","):
        return ""
    return token.strip('"') if token[0] == '"' else token[-1]


def _section(position: int, tokens: tuple[str, ...]) -> Section:
    digits = [at for at, token in enumerate(tokens) if _DIGIT.fullmatch(token) or (token.isdigit() and "/" in tokens)]
    start, end = (digits[0], digits[-1] + 1) if digits else (len(tokens), len(tokens))
    start -= bool(digits) and tokens[start - 1 : start] == (".",)
    commas = re.search(r"[#0?](,+)(?![#0?,])", "".join(token if len(token) == 1 else " " for token in tokens))
    condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    is_elapsed = any(map(ELAPSED.fullmatch, tokens))
    has_fields = any(map(_TIME_FIELD.fullmatch, tokens))
    return Section(
        position,
        tokens,
        condition and (condition[1], Decimal(condition[2])),
        prefix="".join(map(literal, tokens[:start])),
        body=tokens[start:end],
        suffix="".join(map(literal, tokens[end:])),
        thousands=len(commas[1]) if commas else 0,
        # The only digits in a time are the fractions of its seconds.
        is_time=is_elapsed or (has_fields and (not digits or tokens[start - 1].lower() in ("s", "ss"))),
        is_elapsed=is_elapsed,
        is_text="@" in tokens,
    )
