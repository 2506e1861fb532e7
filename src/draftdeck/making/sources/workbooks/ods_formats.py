"""OpenDocument's data styles as Excel's format codes, so that one routine shows the numbers of both."""

import re
from collections.abc import Mapping

from draftdeck.making.sources.office.xml import Element, attribute, find_all, integer, is_set, name_of

_FIELDS = {"year": "yy", "month": "m", "day": "d", "hours": "h", "minutes": "m", "seconds": "s"}
_FIXED = {"am-pm": "AM/PM", "text-content": "@", "boolean": "General"}
_USUAL_CONDITIONS = ([">=0"], [">0", "<0"], [">0", "<0", "=0"])


def format_code(name: str, data_styles: Mapping[str, Element]) -> str:
    if (style := data_styles.get(name)) is None:
        return ""
    maps = [own for own in find_all(style, "map") if attribute(own, "apply-style-name") in data_styles][:3]
    conditions = [attribute(own, "condition").replace(" ", "").removeprefix("value()") for own in maps]
    sections = [_section(data_styles[attribute(own, "apply-style-name")]) for own in maps]
    is_text = name_of(style) == "text-style"
    if conditions not in _USUAL_CONDITIONS and not (is_text and all(each.startswith("<=1.79") for each in conditions)):
        sections = [
            f"[{each.replace('!=', '<>')}]{section}" for each, section in zip(conditions, sections, strict=True)
        ]
    return ";".join([*sections, _section(style)])


def _section(style: Element) -> str:
    is_elapsed = attribute(style, "truncate-on-overflow") == "false"
    pieces = []
    for part in style:
        kind, is_long = name_of(part), attribute(part, "style") == "long"
        if kind in ("text", "currency-symbol"):
            pieces.append(_quoted(part.text or "", is_percentage=name_of(style) == "percentage-style"))
        elif kind == "year" and attribute(part, "calendar") == "gengou":
            pieces.append("ee" if is_long else "e")
        elif kind == "month" and is_set(part, "textual"):
            pieces.append("mmmm" if is_long else "mmm")
        elif kind in _FIELDS:
            field = _FIELDS[kind] * (2 if is_long else 1)
            places = _count(part, "decimal-places")
            pieces.append((f"[{field}]" if is_elapsed else field) + (f".{'0' * places}" if places else ""))
            is_elapsed = False
        elif kind == "era":
            pieces.append("ggg" if is_long else "g")
        elif kind == "day-of-week":
            is_japanese = attribute(style, "language") == "ja" or attribute(part, "calendar") == "gengou"
            pieces.append(("a" if is_japanese else "d") * (4 if is_long else 3))
        elif kind == "fraction":
            whole = "# " if attribute(part, "min-integer-digits") else ""
            below = integer(part, "denominator-value") or "?" * max(1, _count(part, "min-denominator-digits"))
            pieces.append(f"{whole}?/{below}")
        elif kind == "scientific-number":
            pieces.append(f"{_digits(part)}E+00")
        else:
            pieces.append(_digits(part) if kind == "number" else _FIXED.get(kind, ""))
    return "".join(pieces) or '""'


def _digits(number: Element) -> str:
    if not attribute(number, "decimal-places") and not is_set(number, "grouping") and not len(number):
        return "General"
    places = _count(number, "decimal-places")
    kept = _count(number, "min-decimal-places") if attribute(number, "min-decimal-places") else places
    inserts = {_count(text, "position"): _quoted(text.text or "") for text in number.iterchildren("{*}embedded-text")}
    blanks = _count(number, "max-blank-integer-digits")
    zeros = "0" * (_count(number, "min-integer-digits") - blanks) + "?" * blanks
    digits = zeros.ljust(max([4 if is_set(number, "grouping") else 1, *(at + 1 for at in inserts)]), "#")
    if is_set(number, "grouping"):
        inserts.setdefault(3, ",")
    whole = "".join(reversed([digit + inserts.get(at, "") for at, digit in enumerate(digits)]))
    thousands = (len(str(integer(number, "display-factor", 1))) - 1) // 3
    return whole + (f".{('0' * kept).ljust(places, '#')}" if places else "") + "," * thousands


def _count(element: Element, name: str) -> int:
    return min(max(integer(element, name), 0), 30)


def _quoted(text: str, *, is_percentage: bool = False) -> str:
    """Marks between the fields of a date stay bare, as Excel writes them."""
    if re.fullmatch("[-/:. ]*", text):
        return text.replace(".", "\\.")
    pieces = text.replace('"', "”").split("%", 1 if is_percentage else 0)
    return "%".join(f'"{piece}"' if piece else "" for piece in pieces)
