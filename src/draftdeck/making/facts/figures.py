"""Whether a figure on a slide is one that the evidence states, in any spelling, scale or honest rounding."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from draftdeck.making.sources import SourceTable
from draftdeck.text import parse_figure
from draftdeck.text.mentions import MONTH, SCALES, Mention, implied, is_vague, mentions, normalise

_MINUTES = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10080}
_MONTHS = {"months": 1, "years": 12}
# How far a rounded figure may lie from the true one: 2.8% as 3%; 857 as 860; 412 as "about 400".
_ROUNDED, _ROUNDED_TO_ZEROS, _HEDGED = 0.125, 0.005, 0.05
_HEDGE_BEFORE = re.compile(r"(?:約|およそ|ほぼ|[~≈]|about|around|roughly|nearly|almost|over|under|than|some) ?$", re.I)
_HEDGE_AFTER = re.compile(r"\w?(?:超|強|弱|近く|前後|程度|余り|以上|規模)|\+")
_CURRENCIES = {"$": r"\$|usd|dollar|ドル", "¥": r"¥|jpy|yen|円", "€": r"€|eur|ユーロ", "£": r"£|gbp|ポンド"}
_STATED_SCALE = re.compile(
    r"(?<![\d一-九])(百万|千万|十億|[千万億兆])(?=\)|$|[円人名台件個株本枚回A-Za-z]|[ァ-ヶ]{2})"
    r"|(?i:\b(thousand|million|billion|trillion)s?\b)|[$¥€£] ?(?i:(k|mn?|bn?))\b"
    r"|(?:\(|USD |EUR |JPY |GBP )([kKM]|mn|bn)(?:\)| ?[$¥€£]| [A-Z]{3}|$)|(?<![\d,])(000)s?\b"
)
# English has no word for 万円 or 億円, so a translated heading ends in the amount itself.
_MYRIADS = re.compile(
    r"\((?:units?: ?|in )?(?:(?:¥|JPY ?)(10,000|100 million)|(10,000|100 million) yen)\)(?= ?\||$)", re.I
)
_REMARK = re.compile(
    r"\([^()]*\)|\[[^\]]*\]|(?:単位|[Uu]nits?) ?:.*|\bin .*|[,、/].*|[千万億兆百十]+(?:円|ドル).*|%"
    r"|(?:USD|EUR|GBP|JPY|[$¥€£]) ?['’]?(?i:thousands?|[mb]illions?|000s?|k|mn?|bn)\b|(?i:thousands|[mb]illions) of .*"
)


@dataclass(frozen=True)
class Stated:
    """A figure that the evidence holds, with the cell that it stands in if it does."""

    figure: Mention
    excerpt: str
    """The id of its passage or table."""
    row: tuple[str, ...] = ()
    """The words of its row."""
    column: str = ""


def stated_in_text(text: str, excerpt: str) -> list[Stated]:
    found = [figure for figure in (*mentions(text), *implied(text)) if not is_vague(figure)]
    found += [replace(year, value=year.value % 100, text="") for year in found if _is_year(year)]
    return [Stated(figure, excerpt) for figure in found]


def stated_in_table(table: SourceTable, excerpt: str) -> Iterator[Stated]:
    yield from stated_in_text(" | ".join(table.header), excerpt)
    for row in table.values:
        words = tuple(cell for cell in row if cell and not parse_figure(cell)) or row[:1]
        for column, cell in zip(table.header, row, strict=True):
            if parse_figure(cell):
                figures = cell_figures(cell, column, row[0], table.caption, table.header[0])
                yield from (Stated(figure, excerpt, words, column) for figure in figures)
            else:
                yield from stated_in_text(cell, excerpt)


def cell_figures(cell: str, *labels: str) -> list[Mention]:
    """Returns a cell's figures. A bare one takes the unit of the first label that states any."""
    if not (typed := parse_figure(cell)):
        return mentions(cell)
    gap = " " if typed.unit[:1].isalpha() and typed.unit.isascii() and len(typed.unit) > 2 else ""
    figure, *others = mentions(f"{typed.prefix[-1:]}{abs(typed.value):.{typed.decimals}f}{gap}{typed.unit}")
    figure = replace(figure, value=math.copysign(figure.value, typed.value), text=cell, start=0, end=len(cell))
    scale, unit = stated_unit(*labels)
    if figure.scale == 1 and (not typed.unit or figure.unit == unit) and not (figure.unit and unit == "%"):
        figure = replace(figure, value=figure.value * scale, scale=scale, step=figure.step * scale)
        figure = replace(figure, unit=figure.unit or unit)
    return [figure] if not others or typed.unit else [figure, *others]


def unit_words(label: str) -> str:
    """Returns the part of a label that states a scale, if one does."""
    return next((remark for remark in _remarks(label) if _STATED_SCALE.search(remark)), "")


def stated_unit(*labels: str) -> tuple[float, str]:
    """Returns the scale and the unit in the first label that has either: `売上(百万円)` gives 1e6 and ¥."""
    for label in labels:
        if myriads := _MYRIADS.search(normalise(label)):
            return 1e4 if "," in myriads[0] else 1e8, "¥"
        remarks = " ".join(_remarks(label))
        if "%" in remarks:
            return 1.0, "%"
        word = next(filter(None, match.groups())).lower() if (match := _STATED_SCALE.search(remarks)) else ""
        unit = next((sign for sign, names in _CURRENCIES.items() if re.search(names, remarks, re.I)), "")
        if word or unit:
            return 1e3 if word == "000" else SCALES.get(word, 1.0), unit
    return 1.0, ""


def names_a_scale(figure: Mention, text: str) -> bool:
    """Whether a figure is the unit at the end of a heading, as in `Cost (¥10,000)`."""
    return any(match.start() < figure.start < match.end() for match in _MYRIADS.finditer(normalise(text)))


def _remarks(label: str) -> list[str]:
    """The parts of a label that may state a unit. That of a figure in it, as in "10% lower", is the figure's own."""
    text = normalise(label)
    for figure in reversed(mentions(text)):
        if figure.value and (figure.unit or figure.scale != 1):
            text = text[: figure.start] + text[figure.end :]
    return _REMARK.findall(text)


def backing(figure: Mention, text: str, stated: Sequence[Stated]) -> list[Stated]:
    """Returns what bears out a figure that stands in `text`, exact matches first."""
    text = normalise(text)
    before, after = text[max(0, figure.start - 10) : figure.start], text[figure.end :]
    hedged = bool(_HEDGE_BEFORE.search(before) or _HEDGE_AFTER.match(after))
    readings = [figure]
    if re.match(r"/\d", after):
        readings.append(replace(figure, unit="month"))
    is_rise = before.endswith("+") or figure.text.startswith("+")
    gaps = [
        (gap, one)
        for one in stated
        for reading in readings
        # Words such as "fell by" may stand for a minus, but a plus never does.
        if not (is_rise and one.figure.value < 0) and (gap := _gap(reading, one.figure, hedged)) is not None
    ]
    return [one for _, one in sorted(gaps, key=lambda pair: pair[0])]


def _gap(figure: Mention, source: Mention, hedged: bool) -> float | None:
    """Returns how far a figure lies from one that it may stand for, as a share of it; None if it may not."""
    size, true = abs(figure.value), abs(source.value)
    if figure.unit != source.unit:
        ladder = next((units for units in (_MINUTES, _MONTHS) if {figure.unit, source.unit} <= units.keys()), None)
        if ladder:
            return 0.0 if math.isclose(size * ladder[figure.unit], true * ladder[source.unit]) else None
        if "month" in (figure.unit, source.unit) or figure.unit == "%" or (figure.unit and source.unit):
            return None
    # The scale may stand in a heading, or further along the sentence.
    is_bare = figure.scale == 1 and not figure.unit
    if math.isclose(size, true) or (is_bare and math.isclose(size, true / source.scale)):
        return 0.0
    if not true or figure.unit == "month" or _is_year(figure) or _is_year(source):
        return None
    share, slack = abs(size - true) / true, 1 + 1e-9
    if share <= _ROUNDED and abs(size - true) <= figure.step / 2 * slack:
        return share
    digits = str(round(size / figure.step))
    coarse = figure.step * 10 ** (len(digits) - len(digits.rstrip("0")))
    # Japanese accounts cut digits off instead of rounding them.
    is_near = -coarse / 2 * slack <= true - size < coarse
    return share if is_near and share <= (_HEDGED if hedged else _ROUNDED_TO_ZEROS) else None


def is_a_date(figure: Mention, text: str) -> bool:
    """Whether a figure of a text says when, and not how much."""
    before, after = normalise(text[: figure.start]), normalise(text[figure.end :])
    follows_a_period = re.search(r"(?:\b[QH]|FY ?|第|\d/|月)$", before) or MONTH.fullmatch(
        before.rstrip().split(" ")[-1]
    )
    is_a_part = follows_a_period and not figure.unit and figure.value < 100
    return bool(figure.unit == "month" or _is_year(figure) or is_a_part or re.match(r"/\d|年度", after))


def _is_year(figure: Mention) -> bool:
    return (
        figure.unit in ("", "years") and figure.scale == 1 and 1900 <= figure.value <= 2100 and "," not in figure.text
    )
