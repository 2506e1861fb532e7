"""A count of days as the date, the time or the duration that its format shows."""

import re
from datetime import datetime, timedelta
from decimal import Decimal

from draftdeck.making.sources.office.format_codes import ELAPSED, Section, literal
from draftdeck.making.sources.tables.cells import exact
from draftdeck.text import ERAS, MONTHS

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_UNITS = {"h": " h", "m": " min", "s": " s"}
_DAY_SECONDS = 86_400
_MOST_PLACES = 3
_JAPANESE = re.compile(r"\[\$-(?:\w*411|ja)|[ぁ-鿿]", re.IGNORECASE)


def format_time(days: Decimal, section: Section, is_1904: bool) -> str:
    """A whole date is shown as ISO, whatever its format, as one that was typed is."""
    places = min(section.body.count("0"), _MOST_PLACES)
    seconds, rest = divmod(round(abs(days) * _DAY_SECONDS * 10**places), 10**places)
    fraction = f".{rest:0{places}}" if places else ""
    section = _with_fraction(section, fraction)
    if section.is_elapsed:
        return _duration(days, seconds, section)
    # Excel counts a 29 February 1900 that never was.
    start = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30 if days > 60 else 31)
    moment = start + timedelta(seconds=seconds)
    fields = {token[0].lower() for token in section.tokens if token.isalpha() and token.lower() not in ("ddd", "dddd")}
    clock = (
        f"{moment.hour}:{moment:%M}" + (f":{moment:%S}{fraction}" if "s" in fields else "")
        if fields & {"h", "s"}
        else ""
    )
    iso = f"{moment:%Y-%m-%d} {clock}".strip()
    if "d" in fields and fields & {"y", "e"}:
        return exact(iso)
    shown = "".join(_field(at, section.tokens, moment) for at in range(len(section.tokens))).strip()
    if "d" in fields:
        return exact(shown, iso)
    # A year may be a fiscal one, which no date spells.
    return exact(shown, f"{moment:%Y-%m}" if "m" in fields and not clock else shown)


def _with_fraction(section: Section, fraction: str) -> Section:
    """With the fraction of a second as fixed text, in place of `.00`."""
    if not fraction:
        return section
    tokens, start = section.tokens, section.tokens.index("0")
    start -= tokens[start - 1] == "."
    return section._replace(tokens=(*tokens[:start], f'"{fraction}"', *tokens[start + len(section.body) :]))


def _duration(days: Decimal, seconds: int, section: Section) -> str:
    """Its value is a figure in the largest unit that it shows: `1:30` is 1.5 h."""
    largest = next(at for at, token in enumerate(section.tokens) if ELAPSED.fullmatch(token))
    field = section.tokens[largest][1].lower()
    pieces = []
    for token in section.tokens:
        name = token.lower().strip("[]")
        if ELAPSED.fullmatch(token):
            pieces.append(f"{seconds // _SECONDS[name[0]]:0{len(name)}}")
        elif token.isalpha() and name[0] in _SECONDS:
            pieces.append(f"{seconds // _SECONDS[name[0]] % 60:0{len(name)}}")
        else:
            pieces.append(literal(token))
    shown = "".join(pieces).strip()
    unit = re.match(r" ?[^\W\d]+", "".join(pieces[largest + 1 :]))
    value = round(days * _DAY_SECONDS / _SECONDS[field], 6).normalize()
    sign = "-" if days < 0 and not section.position else ""
    return exact(sign + shown, f"{value:f}{unit[0] if unit else _UNITS[field]}")


def _field(at: int, tokens: tuple[str, ...], moment: datetime) -> str:
    token = tokens[at].lower()
    if token in ("am/pm", "a/p"):
        return "AM" if moment.hour < 12 else "PM"
    if not (token.isascii() and token.isalpha()):
        return literal(tokens[at])
    era = next(era for era in ERAS if era.start <= moment.date())
    month, day = MONTHS[moment.month - 1], _DAYS[moment.weekday()]
    match token[0], len(token):
        case "g", length:
            return (era.letter, era.name[0], era.name)[min(length, 3) - 1]
        case "e", length if any(each[0] in "gG" or _JAPANESE.search(each) for each in tokens):
            year = era.year_of(moment.year)
            return "元" if year == 1 and "gannen" in tokens[0] else f"{year:0{min(length, 2)}}"
        case "y", 1 | 2:
            return f"{moment:%y}"
        case "y" | "e", _:
            return str(moment.year)
        case "m", 1 | 2 as length:
            return f"{moment.minute if _is_minute(at, tokens) else moment.month:0{length}}"
        case "m", length:
            return {3: month[:3], 5: month[0]}.get(length, month)
        case "d", length:
            return f"{moment.day:0{length}}" if length < 3 else day[:3] if length == 3 else day
        case "a", length if length > 2:
            return "月火水木金土日"[moment.weekday()] + ("曜日" if length > 3 else "")
        case "h", length:
            is_twelve_hour = any(each.lower() in ("am/pm", "a/p") for each in tokens)
            return f"{(moment.hour - 1) % 12 + 1 if is_twelve_hour else moment.hour:0{min(length, 2)}}"
        case "s", length:
            return f"{moment.second:0{min(length, 2)}}"
    return tokens[at]


def _is_minute(at: int, tokens: tuple[str, ...]) -> bool:
    """`m` is the month, except after hours or before seconds."""
    fields = [token[0].lower() if token.isascii() and token.isalpha() else "" for token in tokens]
    return "".join(fields[:at]).endswith("h") or "".join(fields[at + 1 :]).startswith("s")
