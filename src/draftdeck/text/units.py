"""The units and scale words that we know, each under one name however it is spelled."""

import re
import unicodedata
from collections.abc import Iterable

POWERS = {
    **{
        "百": 2,
        "千": 3,
        "万": 4,
        "十万": 5,
        "百万": 6,
        "千万": 7,
        "億": 8,
        "十億": 9,
        "百億": 10,
        "千億": 11,
        "兆": 12,
    },
    **{"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12, "mn": 6, "bn": 9, "tn": 12},
    **{"tausend": 3, "tsd": 3, "millionen": 6, "mio": 6, "milliarde": 9, "milliarden": 9, "milliard": 9, "mrd": 9},
    **{"k": 3, "m": 6, "mm": 6, "b": 9, "t": 12},
}
"""The power of ten that each scale word stands for. The letters are scales only where they can be no unit."""

_CURRENCY_NAMES = {
    "$": "$|USD|dollar|dollars|ドル|米ドル",
    "¥": "¥|JPY|yen|円",
    "€": "€|EUR|euro|euros|ユーロ",
    "£": "£|GBP|pound sterling|pounds sterling|ポンド",
    "₩": "₩|KRW|ウォン",
    "₹": "₹|INR|rupee|rupees|ルピー",
    "CNY": "CNY|RMB|yuan|人民元|元",
    "CHF": "CHF|スイスフラン",
    "AUD": "AUD|A$|AU$|豪ドル|オーストラリアドル",
    # CAD is more often software.
    "C$": "C$|CA$|加ドル|カナダドル",
    "HKD": "HKD|HK$|香港ドル",
    "NZD": "NZD|NZ$|NZドル|ニュージーランドドル",
    "SGD": "SGD|S$|SG$|シンガポールドル",
    "TWD": "TWD|NT$|台湾ドル|台湾元",
    "BRL": "BRL|R$|レアル",
}
CURRENCIES = frozenset(_CURRENCY_NAMES)
# What each unit measures, its size among the others that measure that, and its other spellings.
_MEASURES: dict[str, tuple[str, float, str]] = {
    "ms": ("time", 0.001, "millisecond|milliseconds|ミリ秒"),
    "seconds": ("time", 1, "sec|secs|秒"),
    "minutes": ("time", 60, "minute|min|mins|分"),
    "hours": ("time", 3600, "hour|hrs|hr|h|H|時間"),
    "days": ("time", 86_400, "day|日間"),
    "weeks": ("time", 604_800, "week|wk|wks|週|週間"),
    "months": ("calendar", 1, "month|mos|か月|カ月|ヵ月|ヶ月|ケ月|箇月"),
    "years": ("calendar", 12, "year|yr|yrs|年"),
    "mg": ("weight", 0.001, "milligram|milligrams|ミリグラム"),
    "g": ("weight", 1, "gram|grams|グラム"),
    "kg": ("weight", 1e3, "Kg|KG|㎏|kilo|kilos|kilogram|kilograms|キログラム"),
    "tonnes": ("weight", 1e6, "t|tonne|ton|tons|tonnen|トン"),
    "lb": ("weight", 453.59237, "lbs"),
    "mm": ("length", 0.001, "㎜|millimetres|millimeters|ミリメートル"),
    "cm": ("length", 0.01, "㎝|centimetres|centimeters|センチ|センチメートル"),
    "m": ("length", 1, "metre|metres|meter|meters|メートル"),
    "km": ("length", 1e3, "Km|KM|㎞|kilometre|kilometres|kilometer|kilometers|キロメートル"),
    "miles": ("length", 1609.344, "mile|マイル"),
    "feet": ("length", 0.3048, "ft|フィート"),
    "m²": ("area", 1, "m2|㎡|sqm|square metres|square meters|平方メートル|平米"),
    "ha": ("area", 1e4, "hectare|hectares|ヘクタール"),
    "km²": ("area", 1e6, "km2|㎢|square kilometres|square kilometers|平方キロメートル"),
    "ml": ("volume", 0.001, "mL|millilitres|milliliters|ミリリットル"),
    "litres": ("volume", 1, "L|l|litre|liter|liters|リットル"),
    "m³": ("volume", 1e3, "m3|㎥|kL|kl|cubic metres|cubic meters|立方メートル|キロリットル"),
    "kW": ("power", 1, "kw|kilowatt|kilowatts|キロワット"),
    "MW": ("power", 1e3, "megawatt|megawatts|メガワット"),
    "GW": ("power", 1e6, "gigawatt|gigawatts|ギガワット"),
    "Wh": ("energy", 0.001, "watt-hours"),
    "kWh": ("energy", 1, "kilowatt-hours|kilowatt hours|キロワット時"),
    "MWh": ("energy", 1e3, "megawatt-hours|megawatt hours|メガワット時"),
    "GWh": ("energy", 1e6, "gigawatt-hours|gigawatt hours|ギガワット時"),
    "KB": ("data", 1, "kB|kilobytes|キロバイト"),
    "MB": ("data", 1e3, "megabytes|メガバイト"),
    "GB": ("data", 1e6, "gigabytes|ギガバイト"),
    "TB": ("data", 1e9, "terabytes|テラバイト"),
    "°C": ("celsius", 1, "℃"),
    "°F": ("fahrenheit", 1, "℉"),
}
_SPELLINGS = {
    **_CURRENCY_NAMES,
    **{unit: f"{unit}|{others}" for unit, (_, _, others) in _MEASURES.items()},
    "%": "%|percent|per cent|prozent|パーセント|割",
    "month": "月",
}
# What makes a spelling the start of another word, or the unit of the next figure.
_NOT_BEFORE = {
    "元": "[一-鿿]",
    "割": "[合引]",
    "分": "[野類の]",
    "年": "度",
    "センチ": "メン",
    **dict.fromkeys("$¥€£₩₹", r"\d"),
}
CURRENCY_CODES = "USD|JPY|EUR|GBP|KRW|INR|CNY|RMB|CHF|AUD|HKD|NZD|SGD|TWD|BRL"
_NOT_BEFORE |= dict.fromkeys(CURRENCY_CODES.split("|"), r" ?\d")
_LONGEST_SYMBOL = 2

WORD_END = r"(?![A-Za-zÀ-ÖØ-öø-ɏ\d])"


def _key(spelling: str) -> str:
    """Case tells symbols apart, as it does 5 g from 5G, but not words."""
    return spelling if len(spelling) <= _LONGEST_SYMBOL else spelling.lower()


def _any_of(spellings: Iterable[str]) -> str:
    def pattern(spelling: str) -> str:
        own = re.escape(spelling) if len(spelling) <= _LONGEST_SYMBOL else f"(?i:{re.escape(spelling)})"
        own += WORD_END if spelling[-1].isascii() and spelling[-1].isalnum() else ""
        return own + (f"(?!{_NOT_BEFORE[spelling]})" if spelling in _NOT_BEFORE else "")

    return "|".join(map(pattern, sorted(spellings, key=len, reverse=True)))


_UNITS = {_key(spelling): unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split("|")}

ANY_UNIT = _any_of("|".join(_SPELLINGS.values()).split("|"))
ANY_CURRENCY = _any_of("|".join(_CURRENCY_NAMES.values()).split("|"))
CURRENCY_BEFORE = rf"[$¥€£₩₹]|(?<![A-Za-z])(?:{CURRENCY_CODES}|(?:AU?|CA?|HK|N[TZ]|SG?|R)\$)"
SCALE_IN_KANJI = "十[万億]|[百千][万億]?|[万億兆]"
SCALE_IN_WORDS = f"(?i:(?:{'|'.join(word for word in POWERS if word.isascii() and word not in 'kmmbt')})s?){WORD_END}"

_CURRENCY = re.compile(rf"US\$|(?<![A-Za-z])(?:{ANY_CURRENCY})")
_SCALE = re.compile(f"{SCALE_IN_KANJI}|{SCALE_IN_WORDS}")
_LETTERS = {3: "k", 6: "m", 9: "b"}


def unit_named(spelling: str) -> str:
    """Returns our name for a unit, such as `¥` for 円 and `tonnes` for t; nothing for one that we do not know."""
    return _UNITS.get(_key(spelling), "")


def power_of(scale_word: str) -> int:
    return POWERS[scale_word.strip(" .").lower().removesuffix("s")]


def conversion(unit: str, wanted: str) -> float | None:
    """Returns how many of the wanted unit make one of the other; None unless they measure the same thing."""
    if unit == wanted:
        return 1.0
    own, other = _MEASURES.get(unit), _MEASURES.get(wanted)
    return own[1] / other[1] if own and other and own[0] == other[0] else None


def unit_key(typed: str) -> str:
    """Returns what is equal for the spellings of one unit with its scale: `$M`, `M$`, `$ m`, `USD million`."""
    text = unicodedata.normalize("NFKC", typed).strip()
    if (unit := unit_named(text)) and text != "割":
        return unit
    text = _SCALE.sub(lambda word: f" {_LETTERS.get(power_of(word[0]), word[0])} ", text)
    text = _CURRENCY.sub(lambda name: unit_named(name[0]) or "$", text)
    return "".join(sorted(text.lower().replace("名", "人").replace(" ", "")))


def is_a_time(unit: str) -> bool:
    return bool(conversion(unit, "seconds")) or unit in ("months", "years")
