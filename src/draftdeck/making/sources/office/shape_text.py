"""The text of shapes, table cells, charts and SmartArt, which all three programs store alike."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from draftdeck.making.sources.equations import linear
from draftdeck.making.sources.list_numbers import numeral
from draftdeck.making.sources.office.xml import Element, find, find_all, integer, name_of, outermost
from draftdeck.making.sources.runs import TextRun, shown
from draftdeck.making.sources.symbols import bullet_box, in_unicode

type _Settings = dict[str, str]

_INTEGER = re.compile(r"(-?\d{1,9})(?:\.\d+)?(%?)")
_USUAL_POINTS = 18
# In thousandths of a percent of the type size. Less than this only evens out a line.
_OFF_THE_LINE = 10_000
_STYLES = {
    **{"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"},
    **{"circleNum": "decimalEnclosedCircle", "ea1Jpn": "japaneseCounting"},
}
_MARKS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


class ShapeParagraph(NamedTuple):
    """A paragraph that shows something."""

    text: str
    points: float
    """The largest type in it."""
    is_item: bool = False
    number: str = ""


def text_of(body: Element | None) -> str:
    """All paragraphs on lines of their own, each after its number."""
    return "\n".join(f"{line.number} {line.text}".lstrip() for line in lines_of(body))


class ListStyles:
    """What the list styles of a layout and a master, nearest first, give each level of paragraph."""

    def __init__(self, styles: Sequence[Element] = ()) -> None:
        self._styles = styles
        self._levels: dict[int, tuple[_Settings, _Settings]] = {}

    def under(self, body: Element | None) -> "ListStyles":
        own = find(body, "lstStyle")
        return ListStyles([own, *self._styles]) if own is not None and len(own) else self

    def level(self, level: int) -> tuple[_Settings, _Settings]:
        """The settings of its paragraphs and of their runs."""
        if level not in self._levels:
            paragraph: _Settings = {}
            run: _Settings = {}
            for style in reversed(self._styles):
                properties = find(style, f"lvl{level + 1}pPr")
                paragraph, run = _over(paragraph, properties), _over(run, find(properties, "defRPr"))
            self._levels[level] = paragraph, run
        return self._levels[level]


def lines_of(body: Element | None, inherited: ListStyles | None = None) -> Iterator[ShapeParagraph]:
    styles = (inherited or ListStyles()).under(body)
    counts: dict[int, int] = {}
    for paragraph in find_all(body, "p"):
        own = find(paragraph, "pPr")
        level = min(max(integer(own, "lvl"), 0), 8) if own is not None else 0
        settings, defaults = styles.level(level)
        settings, defaults = _over(settings, own), _over(defaults, find(own, "defRPr"))
        runs = [_run(piece, defaults) for piece in outermost(paragraph, "r", "fld", "br", "m")]
        text = shown(run for run, _ in runs)
        if not text.strip():
            continue
        kind = settings.get("bullet", "buNone")
        counts = {
            each: count for each, count in counts.items() if each < level or (each == level and kind == "buAutoNum")
        }
        number = ""
        if kind == "buAutoNum":
            counts[level] = counts.get(level, 0) + 1
            number = _number((_integer(settings, "startAt") or 1) + counts[level] - 1, settings["type"])
        elif kind == "buChar" and (box := bullet_box(settings["char"], settings.get("buFont", ""))):
            text = f"{box} {text}"
        yield ShapeParagraph(text, max(points for run, points in runs if run.text.strip()), kind != "buNone", number)


def _run(piece: Element, defaults: _Settings) -> tuple[TextRun, float]:
    name, settings = name_of(piece), _over(defaults, find(piece, "rPr"))
    points = _integer(settings, "sz") / 100 or _USUAL_POINTS
    if name in ("br", "m"):
        return TextRun("\n" if name == "br" else linear(piece), is_formula=name == "m"), points
    text = "".join(each.text or "" for each in find_all(piece, "t"))
    # The symbol font applies only to the characters of the private use area.
    if not text.isascii() and (symbols := settings.get("sym")):
        text = re.sub("[\uf020-\uf0ff]+", lambda private: in_unicode(private[0], symbols), text)
    baseline = _integer(settings, "baseline")
    run = TextRun(
        text,
        struck=settings.get("strike", "noStrike") != "noStrike",
        hidden=settings.get("fill") == "clear" and not settings.get("outline"),
        raised=baseline >= _OFF_THE_LINE,
        lowered=baseline <= -_OFF_THE_LINE,
        font=settings.get("latin", ""),
    )
    return run, points


def _over(inherited: _Settings, properties: Element | None) -> _Settings:
    """The settings with those of a paragraph's or a run's properties put over them."""
    if properties is None:
        return inherited
    settings = inherited | dict(properties.items())
    for child in properties:
        name = name_of(child)
        if name in ("latin", "sym", "buFont"):
            settings[name] = child.get("typeface", "")
        elif name in ("buNone", "buChar", "buAutoNum", "buBlip"):
            settings |= {"bullet": name, "char": "", "type": "", "startAt": "", **dict(child.items())}
        elif name in ("noFill", "solidFill", "gradFill"):
            is_clear = name == "noFill" or any(alpha.get("val") in ("0", "0%") for alpha in child.iter("{*}alpha"))
            settings["fill"] = "clear" if is_clear and name != "gradFill" else ""
        elif name == "ln":
            settings["outline"] = "" if find(child, "solidFill") is None else "solid"
    return settings


def _number(count: int, scheme: str) -> str:
    """`scheme` is, for instance, `alphaLcParenR`."""
    style = next((style for start, style in _STYLES.items() if scheme.startswith(start)), "decimal")
    return next((mark for end, mark in _MARKS.items() if scheme.endswith(end)), "{}").format(numeral(count, style))


def _integer(settings: _Settings, name: str) -> int:
    """The strict form of the format writes 30000 as `30%`."""
    number = _INTEGER.match(settings.get(name, ""))
    return int(number[1]) * (1000 if number[2] else 1) if number else 0
