"""The text of shapes, table cells, charts and SmartArt, which all three programs store alike."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from draftdeck.sources.equations import linear
from draftdeck.sources.list_numbers import numeral
from draftdeck.sources.office.xml import Element, attribute, find, find_all, integer, name_of, outermost
from draftdeck.sources.runs import TextRun, shown
from draftdeck.sources.symbols import bullet_box, in_unicode

_USUAL_POINTS = 18
# In thousandths of a percent of the type size. Less than this only evens out a line.
_OFF_THE_LINE = 10_000
_STYLES = {
    **{"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"},
    **{"circleNum": "decimalEnclosedCircle", "ea1Jpn": "japaneseCounting"},
}
_MARKS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


class Line(NamedTuple):
    """A paragraph that shows something."""

    text: str
    points: float
    """The largest type in it."""
    is_item: bool = False
    number: str = ""


def text_of(body: Element | None) -> str:
    """All paragraphs on lines of their own, each after its number."""
    return "\n".join(f"{line.number} {line.text}".lstrip() for line in lines_of(body))


def lines_of(body: Element | None, inherited: Sequence[Element] = ()) -> Iterator[Line]:
    """`inherited` are the list styles of the layout and the master, nearest first."""
    styles = [*(style for style in find_all(body, "lstStyle") if len(style)), *inherited]
    counts: dict[int, int] = {}
    for paragraph in find_all(body, "p"):
        own = find(paragraph, "pPr")
        level = min(max(integer(own, "lvl"), 0), 8)
        levels = [each for each in (own, *(find(style, f"lvl{level + 1}pPr") for style in styles)) if each is not None]
        defaults = [default for each in levels for default in find_all(each, "defRPr")]
        runs = [_run(piece, defaults) for piece in outermost(paragraph, "r", "fld", "br", "m")]
        text = shown(run for run, _ in runs)
        if not text.strip():
            continue
        bullet = _first(levels, "buNone", "buChar", "buAutoNum", "buBlip")
        kind = "buNone" if bullet is None else name_of(bullet)
        counts = {
            each: count for each, count in counts.items() if each < level or (each == level and kind == "buAutoNum")
        }
        number = ""
        if kind == "buAutoNum":
            counts[level] = counts.get(level, 0) + 1
            number = _number(integer(bullet, "startAt", 1) + counts[level] - 1, attribute(bullet, "type"))
        elif box := bullet_box(attribute(bullet, "char"), attribute(_first(levels, "buFont"), "typeface")):
            text = f"{box} {text}"
        yield Line(text, max(points for run, points in runs if run.text.strip()), kind != "buNone", number)


def _run(piece: Element, defaults: list[Element]) -> tuple[TextRun, float]:
    name = name_of(piece)
    chain = [*find_all(piece, "rPr"), *defaults]
    points = _number_in(chain, "sz") / 100 or _USUAL_POINTS
    if name in ("br", "m"):
        return TextRun("\n" if name == "br" else linear(piece), is_formula=name == "m"), points
    text = piece.findtext("{*}t") or ""
    # The symbol font applies only to the characters of the private use area.
    if not text.isascii() and (symbols := attribute(_first(chain, "sym"), "typeface")):
        text = re.sub("[\uf020-\uf0ff]+", lambda private: in_unicode(private[0], symbols), text)
    baseline = _number_in(chain, "baseline")
    run = TextRun(
        text,
        struck=_setting(chain, "strike") not in ("", "noStrike"),
        hidden=_is_invisible(chain),
        raised=baseline >= _OFF_THE_LINE,
        lowered=baseline <= -_OFF_THE_LINE,
        font=attribute(_first(chain, "latin"), "typeface"),
    )
    return run, points


def _is_invisible(chain: list[Element]) -> bool:
    fill = _first(chain, "noFill", "solidFill", "gradFill")
    if fill is None or (name_of(fill) != "noFill" and attribute(find(fill, "*/alpha")) not in ("0", "0%")):
        return False
    return find(_first(chain, "ln"), "solidFill") is None


def _number(count: int, scheme: str) -> str:
    """`scheme` is, for instance, `alphaLcParenR`."""
    style = next((style for start, style in _STYLES.items() if scheme.startswith(start)), "decimal")
    return next((mark for end, mark in _MARKS.items() if scheme.endswith(end)), "{}").format(numeral(count, style))


def _setting(chain: list[Element], name: str) -> str:
    return next(filter(None, (properties.get(name) for properties in chain)), "")


def _number_in(chain: list[Element], name: str) -> int:
    """The strict form of the format writes 30000 as `30%`."""
    number = re.match(r"(-?\d{1,9})(?:\.\d+)?(%?)", _setting(chain, name))
    return int(number[1]) * (1000 if number[2] else 1) if number else 0


def _first(chain: list[Element], *names: str) -> Element | None:
    tags = [f"{{*}}{name}" for name in names]
    return next((child for properties in chain for child in properties.iterchildren(*tags)), None)
