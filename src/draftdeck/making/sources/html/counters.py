"""The numbers and boxes that a browser draws before an element, from an `<ol>` or from a style sheet."""

import re
from collections.abc import Sequence

from draftdeck.making.sources.html.styles import HtmlElement
from draftdeck.making.sources.list_numbers import numeral
from draftdeck.making.sources.symbols import bullet_box

_NUMERALS = {
    **{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "none": "none"},
    **{f"{case}-{name}": f"{case}Letter" for case in ("lower", "upper") for name in ("alpha", "latin")},
    **{"lower-roman": "lowerRoman", "upper-roman": "upperRoman", "katakana": "aiueo", "katakana-iroha": "iroha"},
}
_CHANGE = re.compile(r"([a-z_][\w-]*)(?: +(-?[0-9]{1,6}))?")
_CONTENT = re.compile(r"""(["'])(.*?)\1|counter\( *([\w-]+) *(?:, *([\w-]+) *)?\)""")
_LONGEST = 200


class Counters:
    """Give it the elements in their order."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._markers: dict[HtmlElement, str] = {}

    def count_items(self, numbered: HtmlElement, style: dict[str, str], items: Sequence[HtmlElement]) -> None:
        kind = _NUMERALS.get(style.get("list-style", "").partition(" ")[0] or numbered.get("type", ""), "decimal")
        step = -1 if "reversed" in numbered.attrib else 1
        count = integer(numbered, "start", len(items) if step < 0 else 1) - step
        for item in items if kind != "none" else ():
            count = integer(item, "value", count + step)
            self._markers[item] = f"{numeral(count, kind)}."

    def follow_style(self, element: HtmlElement, style: dict[str, str]) -> None:
        for part in ("", "before-"):
            for name, start in _CHANGE.findall(style.get(f"{part}counter-reset", "")):
                self._counts[name] = int(start or 0)
            for name, step in _CHANGE.findall(style.get(f"{part}counter-increment", "")):
                self._counts[name] = self._counts.get(name, 0) + int(step or 1)
        content = style.get("before-content", "")[:_LONGEST]
        drawn = "".join(map(self._piece, _CONTENT.finditer(content))).strip()
        # Anything else that is drawn there is decoration.
        if "counter(" in content or bullet_box(drawn, ""):
            self._markers[element] = drawn

    def marker(self, element: HtmlElement) -> str:
        return self._markers.pop(element, "")

    def _piece(self, piece: re.Match[str]) -> str:
        if piece[3]:
            return numeral(self._counts.get(piece[3].lower(), 0), _NUMERALS.get(piece[4], "decimal"))
        return re.sub(r"\\0*([0-9a-fA-F]{1,4}) ?", lambda escaped: chr(int(escaped[1], 16)), piece[2])


def integer(element: HtmlElement, name: str, default: int) -> int:
    digits = re.match(r"\s*(-?[0-9]{1,6})", element.get(name, ""))
    return int(digits[1]) if digits else default
