"""The figures and dates in running text, in a form that does not depend on their spelling or language."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from draftdeck.text.numerals import POWERS, decimals_of, read_number

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
CURRENCIES = {"$", "¥", "€", "£"}
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = (
    {word: value for value, word in enumerate(f"{_SMALL} eighteen nineteen".split(), 1)}
    | {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
    | {"twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3, "dozen": 12}
)
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_SHARES_IN_WORDS = {25: r"\b(?:a|one) quarter of\b", 50: r"(?<!first )(?<!second )\bhalf of\b|半数|半分"}
_KANJI = dict(zip("一二三四五六七八九", range(1, 10), strict=True))
_KANJI_PLACES = {"十": 10, "百": 100, "千": 1000}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_FRACTIONS = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925}
# A T after a number is tonnes more often than trillions.
SCALES = {word.lower(): 10.0**power for word, power in POWERS.items() if word not in ("T", "MM")}
SCALES |= {"hundred": 1e2, "百": 1e2, "百億": 1e10, "千億": 1e11}
_UNITS = {
    "%": r"%|percent\b|per cent\b|パーセント|割(?![合引])",
    "$": r"dollars?\b|usd\b|ドル",
    "¥": r"yen\b|jpy\b|円",
    "€": r"€|euros?\b|eur\b|ユーロ",
    "£": r"pounds? sterling\b|gbp\b|ポンド",
    "minutes": r"min(?:ute)?s?\b|分(?![野類の])",
    "hours": r"h(?:ou)?rs?\b|h\b|時間",
    "days": r"days?\b|日間",
    "weeks": r"weeks?\b|週間?",
    "months": r"months?\b|[かカヵヶケ箇]月",
    "years": r"years?\b|年(?!度)",
    "month": r"月",
}
_ANY_UNIT = "|".join(f"(?P<unit{index}>{pattern})" for index, pattern in enumerate(_UNITS.values()))
_ANY_SCALE = "|".join(
    rf"\s?{scale}\b" if len(scale) > 1 and scale.isascii() else rf"{scale}\b" if scale.isascii() else scale
    for scale in sorted(SCALES, key=len, reverse=True)
)
_NUMBER = re.compile(
    rf"(?P<sign>(?<![^\s(、はが|:])[-−](?=[$¥€£]?\d)|[▲△](?=\d))?(?P<currency>[$¥€£])?"
    rf"(?:(?P<digits>\d{{1,3}}(?:,\d{{3}}(?!\d))+(?:\.\d+)?|\d+(?:[.,]\d{{1,2}}(?!\d)|\.\d+)?)"
    rf"(?:(?P<fraction> ?[{_FRACTIONS}])|(?:(?P<times> ?[×x] ?10)|(?<=\b10))(?P<power>⁻?[{_RAISED[:-1]}]+)(?![⁾,]))?"
    rf"|\b(?P<word>{'|'.join(_WORDS)})\b(?:-(?P<ones>{'|'.join(_SMALL.split()[:9])})\b)?"
    rf"|(?<![数何幾])(?P<kanji>[{''.join(_KANJI)}十][{''.join(_KANJI)}十百千]{{0,6}})"
    rf"(?=[万億兆]?[つ名人台件回社倍割点週円%]|[かカヶ]月))"
    rf"(?P<scale>{_ANY_SCALE})?(?:[ -]?(?:{_ANY_UNIT}))?",
    re.IGNORECASE | re.ASCII,
)
# "May" and "March" are verbs too, so only a capital makes a month.
MONTH = re.compile(
    rf"\b(?:{'|'.join(month.title() for month in MONTHS)}|{'|'.join(month[:3].title() for month in MONTHS)}|Sept)\b",
    re.ASCII,
)
_RANGE_JOINT = re.compile(r"\s*(?:to|and|-|–|~|〜|→|から)\s*")
_UNITS_THAT_MUST_BE_STATED = {"%", "month"}


@dataclass(frozen=True)
class Mention:
    """A figure where it stands. `unit` is empty where none that we know follows it."""

    value: float
    unit: str
    text: str
    start: int
    end: int
    scale: float = 1.0
    """What its scale word multiplies it by: 1e8 for `3.5億円`."""
    step: float = 1.0
    """The worth of its last digit: 1e7 for `3.5億円`."""

    def is_backed_by(self, other: "Mention") -> bool:
        """Whether a source that says `other` supports this. Words such as "fell by" may stand for a sign."""
        if self.value not in (other.value, abs(other.value)):
            return False
        if self.unit == other.unit:
            return True
        if not self.unit:
            return other.unit != "month"
        return not other.unit and self.unit not in _UNITS_THAT_MUST_BE_STATED


def normalise(text: str) -> str:
    """Full-width digits and marks become their plain forms, each in its own place."""
    return text if text.isascii() else "".join(map(_plain_form, text))


def folded(text: str) -> str:
    """Returns the form in which two names are compared: without case, width or spaces."""
    return "".join(normalise(text).casefold().split())


@cache
def _plain_form(char: str) -> str:
    # As plain digits, raised and circled ones would fuse with their neighbours.
    plain = unicodedata.normalize("NFKC", char)
    return plain if len(plain) == 1 and unicodedata.category(char) != "No" else char


def mentions(text: str) -> list[Mention]:
    """Returns the figures and months of a text, in order."""
    text = normalise(text)
    found: list[Mention] = []
    for match in _NUMBER.finditer(text):
        mention = _read(match)
        gap = text[found[-1].end : mention.start] if found else None
        if gap == "" and found[-1].text[-1] in "万億兆千":  # 1億2,000万円 is one figure.
            head = found.pop()
            mention = replace(
                mention,
                value=head.value + math.copysign(mention.value, head.value),
                text=head.text + mention.text,
                start=head.start,
            )
        elif gap and not found[-1].unit and _RANGE_JOINT.fullmatch(gap):  # In "71 to 78%" both are percentages.
            found[-1] = replace(found[-1], unit=mention.unit)
        found.append(mention)
    for match in MONTH.finditer(text):
        number = next(index for index, month in enumerate(MONTHS, 1) if month.startswith(match[0].lower()))
        found.append(Mention(number, "month", match[0], *match.span()))
    return sorted(found, key=lambda mention: mention.start)


def implied(text: str) -> list[Mention]:
    """Returns what a source supports without stating it as a figure: "third quarter" backs Q3, "2026-04-01" April."""
    text = normalise(text)
    ordinals = [(value, "") for word, value in _ORDINALS.items() if word in text.lower()]
    halves = [(value, "") for value, pattern in ((1, "上半?期"), (2, "下半?期")) if re.search(pattern, text)]
    months = [(int(month), "month") for month in re.findall(r"\d{4}[-/.](\d{1,2})\b", text)]
    shares = [(value, "%") for value, pattern in _SHARES_IN_WORDS.items() if re.search(pattern, text.lower())]
    months += [(int(month), "month") for month in re.findall(r"(?<![\d/])(1[0-2]|0?[1-9])/\d", text)]
    return [Mention(value, unit, "", 0, 0) for value, unit in (*ordinals, *halves, *months, *shares, *_years(text))]


def _years(text: str) -> list[tuple[int, str]]:
    """平成29年 is 2017, and FY26 is 2026."""
    years = [2000 + int(year) for year in re.findall(r"(?:FY|['’]) ?(\d\d)\b", text)]
    for era, year in re.findall(rf"({'|'.join(_ERAS)}) ?(\d{{1,2}}|元)", text):
        years.append(_ERAS[era] + int(year.replace("元", "1")))
    return [(year, "") for year in years]


def figures(text: str) -> set[float]:
    """Returns the sizes of the figures in a text, months aside: `$1.9M`, `1,900,000` and `190万` are one."""
    return {abs(mention.value) for mention in mentions(text) if mention.unit != "month" and not is_vague(mention)}


def is_vague(mention: Mention) -> bool:
    """Whether this is the word "one", which is more often an article than a count."""
    return mention.text.lower() == "one" or mention.text == "一"


def _read(match: re.Match[str]) -> Mention:
    value, step = _size(match)
    scale = SCALES.get((match["scale"] or "").strip().lower(), 1.0)
    unit = next((unit for index, unit in enumerate(_UNITS) if match[f"unit{index}"]), "")
    if match[0].endswith("割"):
        scale = 10.0
    value *= -scale if match["sign"] else scale
    return Mention(round(value, 9), match["currency"] or unit, match[0], *match.span(), scale, step * scale)


def _size(match: re.Match[str]) -> tuple[float, float]:
    """Returns the number before its scale word, and the worth of its last digit."""
    if word := match["word"]:
        return _WORDS[word.lower()] + _WORDS.get((match["ones"] or "").lower(), 0), 1
    if match["kanji"]:
        terms = re.findall("([^十百千]?)([十百千]?)", match["kanji"])
        return sum(_KANJI.get(digit, 1) * _KANJI_PLACES.get(place, 1) for digit, place in terms if digit or place), 1
    number = read_number(re.sub(r"^0+(?=\d)", "", match["digits"])) or Decimal(0)
    value, step = float(number), 10.0 ** -decimals_of(number)
    if match["fraction"]:
        return value + unicodedata.numeric(match["fraction"][-1]), 0.01
    if match["power"]:
        power = 10.0 ** min(99, int(unicodedata.normalize("NFKC", match["power"][:3]).replace("−", "-")))
        return (value * power, step * power) if match["times"] else (power, power)
    return value, step
