"""Equations on one line, from Office's markup or from MathML: `3/4`, `1 1/2`, `x²`, `√(a+b)`."""

import re
import unicodedata
from collections.abc import Iterable

from lxml import etree

from draftdeck.making.sources.runs import lowered, raised

type _Element = etree._Element

_TEXT = ("t", "mi", "mn", "mo", "ms", "mtext")
_UNSHOWN = re.compile(r".*Pr|del|moveFrom|annotation(?:-xml)?|mphantom")
_MATHEMATICAL_LETTERS = re.compile("[\U0001d400-\U0001d7ffℎ]")
_INVISIBLE_OPERATORS = re.compile("[\u2061-\u2064]")


def linear(equation: _Element) -> str:
    text = _INVISIBLE_OPERATORS.sub("", _linear(equation))
    return _MATHEMATICAL_LETTERS.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)


def fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}"


def root(radicand: str, degree: str = "") -> str:
    return f"{raised(degree)}√{_grouped(radicand)}"


def _linear(element: _Element) -> str:
    name = _name(element)
    if name in _TEXT:
        return element.text or ""
    if name == "r" and _is_removed(element):
        return ""
    parts = [_linear(child) for child in element if not _UNSHOWN.fullmatch(_name(child))]
    match name, parts:
        case "f" | "mfrac", [above, below]:
            return fraction(above, below)
        case "sSup" | "msup" | "limUpp", [base, exponent]:
            return base + _exponent(exponent)
        case "sSub" | "msub" | "limLow" | "munder", [base, index]:
            return base + _index(index)
        case "sSubSup" | "msubsup" | "munderover", [base, index, exponent]:
            return base + _index(index) + _exponent(exponent)
        case "sPre", [index, exponent, base]:
            return f" {_index(index)}{_exponent(exponent)}{base}"
        case ("rad", [degree, radicand]) | ("mroot", [radicand, degree]):
            return root(radicand, degree)
        case "msqrt", _:
            return root(_joined(parts))
        case "nary", [start, end, term]:
            return f"{_setting(element, 'chr', '∫')}{_index(start)}{_exponent(end)} {term}"
        case "d" | "mfenced", _:
            inside = _setting(element, "sepChr", ",").join(parts)
            return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
        case "func", _:
            return " ".join(parts)
        case "mr" | "mtr", _:
            return ", ".join(parts)
        case "m" | "eqArr" | "mtable" | "oMathPara", _:
            return "; ".join(parts)
    return _joined(parts)


def _joined(parts: Iterable[str]) -> str:
    """A whole number stays apart from the fraction after it."""
    text = ""
    for part in parts:
        is_beside_fraction = re.match(r"\d+/", part) or re.search(r"/\d+$", text[-20:])
        text += (" " if is_beside_fraction and text[-1:].isdigit() and part[:1].isdigit() else "") + part
    return text


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.,]*|\([^()]*\)", text) else f"({text})"


def _exponent(text: str) -> str:
    return raised(text) if re.fullmatch(r"[-+−\dn]*", text) else f"^{_grouped(text)}"


def _index(text: str) -> str:
    return lowered(text) if re.fullmatch(r"\d*", text) else f"_{_grouped(text)}"


def _is_removed(run: _Element) -> bool:
    switches = run.iterdescendants("{*}strike", "{*}dstrike", "{*}vanish")
    return any(not {"0", "false", "off"} & set(switch.values()) for switch in switches) or any(
        properties.get("strike", "noStrike") != "noStrike" for properties in run.iterchildren("{*}rPr")
    )


def _setting(element: _Element, name: str, default: str) -> str:
    setting = element.find(f"{{*}}{_name(element)}Pr/{{*}}{name}")
    return default if setting is None else "".join(map(str, setting.values()))


def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]
