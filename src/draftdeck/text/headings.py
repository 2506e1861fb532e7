"""The unit that a heading or a caption names, as in `Revenue ($M)`, `Margin %` or `売上高（単位：億円）`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache

from draftdeck.text.characters import normalise
from draftdeck.text.quantities import Quantity
from draftdeck.text.quantity_grammar import find_quantities
from draftdeck.text.units import (
    ANY_CURRENCY,
    CURRENCY_BEFORE,
    SCALE_IN_WORDS,
    power_of,
    unit_key,
    unit_named,
)

_AT_THE_END = re.compile(
    r"\s?[(\[【](?P<bracketed>[^()\[\]【】]{1,24})[)\]】]$|(?:, | in )(\S{1,8})$|(?<=.)\s?(?<!\d)(%)$"
)
_REMARK = re.compile(
    r"\([^()]*\)|\[[^\]]*\]|【[^】]*】|(?:単位|\b[Uu]nits?) ?:[^()]*|\bin .*|[,、/].*|[千万億兆百十]+(?:円|ドル).*|%"
    rf"|(?:{CURRENCY_BEFORE}) ?['’]?(?:{SCALE_IN_WORDS}|(?i:000s?|k|m)\b)|(?i:thousands|[mb]illions) of .*"
)
_OPENING = re.compile(r"^[(\[【,、/ ]*(?:(?:単位|units?)\s?:\s?|in )?|[)\]】 ]+$", re.IGNORECASE)
_DECLARED = re.compile(r"(?:単位|\bunits?)\s*:\s*([^()、,]{1,12})(?:\)|$)", re.IGNORECASE)
_SCALE = re.compile(
    r"(?<![\d一二三四五六七八九])(百万|千万|十億|[千万億兆])"
    rf"(?=[)\]】]|$|[円人名台件個株本枚回社A-Za-z]|時間|[ァ-ヶ][ァ-ヶー]|{ANY_CURRENCY})"
    rf"|(?<![A-Za-z])(?!(?i:hundred))({SCALE_IN_WORDS})|(?:{CURRENCY_BEFORE}) ?((?i:k|mm?|b))\b"
    rf"|(?<![^( ])((?i:k|mm?|b))(?= ?(?:{ANY_CURRENCY}))|\(([kKM])(?:\)| [A-Z]{{3}})|(?<![\d,])(000)s?\b"
)
# English has no word for 万円 or 億円, so a translated heading ends in the amount itself.
_MYRIADS = re.compile(
    r"\((?:units?: ?|in )?(?:(?:¥|JPY ?)(10,000|100 million)|(10,000|100 million) yen)\)(?= ?\||$)", re.IGNORECASE
)
_CURRENCY = re.compile(rf"[$¥€£₩₹]|(?<![A-Za-z])(?:{ANY_CURRENCY})|(?<=[kKM])(?:USD|EUR|JPY|GBP)")
_COUNTED_IN = re.compile(
    r".*‰.*|[千万億兆百十]*(?:人|名|件|台|個|社|店|回|本|枚|点|倍|日|時間|分|秒|トン|ポイント)(?:/.+)?"
    r"|k|mm?|b|x|pts?|pp|[kmg]?(?:g|t|m|l|w|wh|b)|s|second|day|week|month|units?|people|fte|count|ppm"
)
# Alone, these say how often or when as much as how long, and an m may be millions.
_OPEN_UNITS = {"day", "week", "month", "year", "年", "月", "週", "割", "m", "mm", "H", "L"}
_QUALIFIER = re.compile(
    r".*(?:\d|実績|予[想算定測]|計画|見込|目標|税[込抜]|注|※).*|plan(?:ned)?|actuals?|forecast|budget|target"
    r"|est(?:\.|imated?)|total|average|avg\.?|net|gross|new|old|ytd|before|after"
    r"|前年|当年|前期|当期|今期|累計|平均|合計|連結|単体|新|旧|左軸|右軸"
)
_IN_A_GROUP = re.compile(r"(.*?[)\]】]) (\S.*)")
_BETWEEN_UNITS = re.compile(r"[、・]|,(?!\d)| and ")
_BARE_SCALE = re.compile(rf"{SCALE_IN_WORDS}|(?i:k|mm?|b)|['’]?000s?|[千万億兆百十]+")
_LONGEST_UNIT = 24


@dataclass(frozen=True)
class UnitHeading:
    """`売上（百万円）` has the name 売上, the typed unit 百万円, the scale 1e6 and the unit ¥."""

    name: str
    """Without the unit at its end. A remark, as in `Sales (2025)`, is no unit and stays."""
    typed_unit: str = ""
    scale: float = 1.0
    unit: str = ""
    """As `Quantity.unit` names it."""
    is_known: bool = False
    """Whether what is typed is surely a unit. `Output (crates)` cannot be told from `Sales (East)`."""

    def applied_to(self, cell: Quantity) -> Quantity:
        """Returns a cell that has no scale of its own with that of the heading, and with its unit if it has none."""
        value = float(cell.exact * Decimal(self.scale))
        return replace(cell, value=value, unit=cell.unit or self.unit, scale=self.scale, step=cell.step * self.scale)

    def on_its_scale(self, cell: Quantity) -> Quantity:
        """Under `¥ million`, a bare `1,200` is in millions already, and `0.17 billion` becomes a bare 170.

        A cell in another unit is returned as it is.
        """
        if not cell.suffix:
            return self.applied_to(cell)
        if cell.unit:
            is_alike = cell.unit == self.unit or (bool(cell.prefix) and not self.unit)
            is_alike = is_alike and (not cell.bare_suffix or bool(unit_named(cell.bare_suffix)))
        else:
            is_alike = set(unit_key(cell.bare_suffix)) <= set(unit_key(self.typed_unit))
        return replace(cell.rescaled(self.scale, ""), unit=cell.unit or self.unit) if is_alike else cell


@lru_cache(maxsize=4096)
def read_heading(heading: str) -> UnitHeading:
    """Reads a column's header, a row's label, a caption or a line such as `(in millions of dollars)`."""
    text = normalise(heading).rstrip()
    if myriads := _MYRIADS.search(text):
        scale = 1e4 if "," in myriads[0] else 1e8
        return UnitHeading(heading[: myriads.start()].rstrip(), _bare(myriads[0]), scale, "¥", is_known=True)
    remarks = _remarks(text)
    scale, unit = _stated(" ".join(remarks))
    last = _AT_THE_END.search(text)
    typed = _bare(last[last.lastindex or 0]) if last else ""
    if last and _is_a_unit(typed):
        if scale == 1 and not unit:
            scale, unit = _stated(f"({typed})")
        return UnitHeading(heading[: last.start()], typed, scale, unit or _measure(typed), is_known=True)
    if declared := _DECLARED.search(text):
        is_last = declared.end() == len(text) and not declared[0].endswith(")")
        end = last.start() if last and last.start() <= declared.start() else declared.start() if is_last else None
        name = heading[:end].rstrip()
        typed = _bare(declared[1])
        return UnitHeading(name, typed, scale, unit or _measure(typed), is_known=True)
    if scale != 1 or unit:
        plain = (_bare(one) for one in remarks if _stated(one)[0] != 1 or (one[0] in "([【%" and _stated(one)[1]))
        typed = next((one for one in plain if len(one) <= _LONGEST_UNIT), "")
        # Under the name, a row of units has them without brackets.
        is_apart = typed and text.endswith(f" {typed}") and _SCALE.search(typed)
        name = heading[: len(text) - len(typed)].rstrip() if is_apart else heading
        return UnitHeading(name, typed, scale, unit, is_known=bool(typed))
    if last and last["bracketed"] and not _QUALIFIER.fullmatch(typed.lower()):
        return UnitHeading(heading[: last.start()], typed)
    return UnitHeading(heading)


def read_headings(headings: Sequence[str]) -> list[UnitHeading]:
    """Reads headings that stand side by side: `Sales (East)` beside `Sales (West)` names no unit."""
    read = [read_heading(heading) for heading in headings]
    names = Counter(one.name for one in read)
    return [
        one if one.is_known or names[one.name] == 1 else replace(one, name=heading, typed_unit="")
        for heading, one in zip(headings, read, strict=True)
    ]


@lru_cache(maxsize=4096)
def split_group(heading: str) -> tuple[str, str]:
    """Returns `受注（千円）` and 件数, where a heading over several columns has a unit; else no group."""
    found = _IN_A_GROUP.fullmatch(normalise(heading))
    group = read_heading(found[1]) if found else UnitHeading("")
    is_grouped = found and group.name and group.is_known and group.name != found[1]
    return (heading[: found.end(1)], heading[found.start(2) :]) if found and is_grouped else ("", heading)


def units_listed(caption: str) -> list[UnitHeading]:
    """Returns a caption's one reading, or one for each unit of a list such as `（単位：百万円、％）`."""
    pieces = (_bare(one) for remark in _remarks(normalise(caption)) for one in _BETWEEN_UNITS.split(remark))
    read = (read_heading(f"({piece})") for piece in dict.fromkeys(pieces))
    # The "thousands" of "(USD, thousands)" is no unit by itself.
    units = {
        one.unit or one.typed_unit: one for one in read if one.is_known and not _BARE_SCALE.fullmatch(one.typed_unit)
    }
    return list(units.values()) if len(units) > 1 else [read_heading(caption)]


def scale_remark(heading: str) -> str:
    """Returns the part of a heading that states a scale, if one does."""
    return next((remark for remark in _remarks(normalise(heading)) if _SCALE.search(remark)), "")


def names_a_scale(figure: Quantity, text: str) -> bool:
    """Whether a figure is the unit at the end of a heading, as in `Cost (¥10,000)`."""
    return any(match.start() < figure.start < match.end() for match in _MYRIADS.finditer(normalise(text)))


def _bare(remark: str) -> str:
    return _OPENING.sub("", unicodedata.normalize("NFKC", remark))


def _remarks(text: str) -> list[str]:
    """The parts of a label that may state a unit. That of a figure in it, as in "10% lower", is the figure's own."""
    for figure in reversed(find_quantities(text)):
        if figure.value and (figure.unit or figure.scale != 1) and not figure.text.startswith(("十億", "十万")):
            text = text[: figure.start] + text[figure.end :]
    return _REMARK.findall(text)


def _stated(remarks: str) -> tuple[float, str]:
    """Returns the scale, and the currency or percent sign."""
    if "%" in remarks or re.search(r"(?i)\bper ?cent\b", remarks):
        return 1.0, "%"
    word = match[match.lastindex or 0] if (match := _SCALE.search(remarks)) else ""
    currency = _CURRENCY.search(remarks)
    power = 3 if word == "000" else power_of(word) if word else 0
    return 10.0**power, unit_named(currency[0]) if currency else ""


def _is_a_unit(typed: str) -> bool:
    stated = _stated(" ".join(_remarks(f"({typed})")))
    return bool(stated != (1, "") or _measure(typed) or _COUNTED_IN.fullmatch(typed.lower()))


def _measure(typed: str) -> str:
    """Returns a unit such as kg or hours, with or without a scale word before it."""
    bare = re.sub(rf"^(?:百万|[千万億兆]|{SCALE_IN_WORDS}(?: of)?) ?", "", typed)
    return "" if bare in _OPEN_UNITS or bare.lower() in _OPEN_UNITS else unit_named(bare)
