"""Fields that store no result, but draw one: form boxes, symbols, and the ruby and fractions of `EQ`."""

import re
from contextlib import suppress

from draftdeck.making.sources.equations import fraction, root
from draftdeck.making.sources.office.xml import Element, attribute, find, find_all, integer, is_on
from draftdeck.making.sources.runs import box, lowered, raised
from draftdeck.making.sources.symbols import in_unicode

_SYMBOL = re.compile(r'SYMBOL +(0x[0-9a-f]{1,4}|\d{1,5})(?:.*\\f +"([^"]*)")?', re.IGNORECASE)
_GENERAL_SWITCH = re.compile(r'\\\* *(?:"[^"]*"|[^\s\\]+)')
_INNERMOST = re.compile(r"\\([a-z])((?: *\\[a-z]{2} *-?\d*(?:\\.)?)*) *\(([^()]*)\)", re.IGNORECASE)
_READING = "\0"
# Brackets and commas that are only text wait as control characters, which XML cannot hold.
_AS_TEXT, _RESTORED = str.maketrans("(),", "\1\2\3"), str.maketrans("\1\2\3", "(),")
_RINGS = "○◯〇□△◇"
_LONGEST = 1000


def drawn(instruction: str, form: Element | None) -> str:
    """`form` is the field's `ffData`. Empty for the fields that keep their result as text."""
    instruction = instruction.strip()[:_LONGEST]
    if (check_box := find(form, "checkBox")) is not None:
        return box(is_on(check_box, "default" if find(check_box, "checked") is None else "checked"))
    if (menu := find(form, "ddList")) is not None:
        chosen = integer(find(menu, "result"), default=integer(find(menu, "default")))
        return dict(enumerate(map(attribute, find_all(menu, "listEntry")))).get(chosen, "")
    if symbol := _SYMBOL.match(instruction):
        with suppress(ValueError):
            return in_unicode(chr(int(symbol[1], 16 if "x" in symbol[1].lower() else 10)), symbol[2] or "")
    return _equation(instruction[2:]) if re.match(r"(?i)EQ[ \\]", instruction) else ""


def _equation(text: str) -> str:
    text, changed = _GENERAL_SWITCH.sub("", text), 1
    text = re.sub(r"\\([(),])", lambda escaped: escaped[1].translate(_AS_TEXT), text)
    while changed:
        text, changed = _INNERMOST.subn(_switch, text)
        if not changed:
            text, changed = re.subn(r"\([^()]*\)", lambda plain: plain[0].translate(_AS_TEXT), text, count=1)
    return re.sub(f"{_READING}(.*?){_READING}", lambda up: raised(up[1]), text).translate(_RESTORED).strip()


def _switch(switch: re.Match[str]) -> str:
    options, arguments = switch[2].lower(), [argument.strip() for argument in re.split("[,;]", switch[3])]
    match switch[1].lower(), arguments:
        case "f", [above, below]:
            return fraction(above, below)
        case "r", [*degree, radicand]:
            return root(radicand, "".join(degree))
        case "s", [text] if "up" in options:
            return _READING + text + _READING
        case "s", [text] if "do" in options:
            return lowered(text) if text.isdigit() else text
        case "o", [upper, lower] if lower.strip(_READING) and upper.startswith(_READING) and "a" not in options:
            # Two half-height lines in the space of one.
            return upper.strip(_READING) + lower
        case "o", _:
            return "".join(
                argument for argument in arguments if not argument.startswith(_READING) and argument not in _RINGS
            )
    return " ".join(arguments)
