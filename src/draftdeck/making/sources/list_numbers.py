"""The numbers of automatic lists, in the styles that Word, PowerPoint and HTML name."""

from string import ascii_lowercase

_ROMAN = tuple(
    zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), "m cm d cd c xc l xl x ix v iv i".split(), strict=True)  # noqa: SIM905
)
_KANJI = "〇一二三四五六七八九"
_AIUEO = "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"
_IROHA = "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"
_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
_SERIES = {
    **{"aiueo": _AIUEO, "aiueoFullWidth": _AIUEO, "iroha": _IROHA, "irohaFullWidth": _IROHA},
    **{"decimalEnclosedCircle": _CIRCLED, "decimalEnclosedCircleChinese": _CIRCLED},
    **{"ideographTraditional": "甲乙丙丁戊己庚辛壬癸", "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥"},
}
_LARGEST = 4000


def numeral(number: int, style: str) -> str:
    """`style` is Word's name for it, such as `upperRoman`. What a style cannot spell is written in digits."""
    if style == "none":
        return ""
    if not 0 < number < _LARGEST:
        return str(number)
    if style in ("lowerLetter", "upperLetter", "lowerRoman", "upperRoman"):
        rounds, place = divmod(number - 1, 26)
        letters = _roman(number) if style.endswith("Roman") else ascii_lowercase[place] * (rounds + 1)
        return letters.upper() if style.startswith("upper") else letters
    if number <= len(series := _SERIES.get(style, "")):
        return series[number - 1]
    if style.endswith("Counting") and number < 100:
        tens, ones = divmod(number, 10)
        return (_KANJI[tens] if tens > 1 else "") + ("十" if tens > 0 else "") + (_KANJI[ones] if ones else "")
    if style == "ideographDigital":
        return "".join(_KANJI[int(digit)] for digit in str(number))
    return {"decimalZero": f"{number:02}", "decimalEnclosedParen": f"({number})"}.get(style, str(number))


def _roman(number: int) -> str:
    letters = ""
    for value, sign in _ROMAN:
        count, number = divmod(number, value)
        letters += sign * count
    return letters
