"""The settings at the top of a deck: YAML front matter, or pandoc's title block."""

import json
import re

from draftdeck.deck.markdown.lines import NumberedLine
from draftdeck.deck.report import ReadingReport
from draftdeck.messages import Notice

FIELDS = ("title", "subtitle", "author", "date", "lang", "footer", "image")
SETTINGS = (*FIELDS, "kind")
"""With what only a whole deck can state, since a slide has a kind of its own."""
ALIASES = {"authors": "author", "presenter": "author", "language": "lang", "topic": "title"}
ALIASES |= {"picture": "image", "cover_image": "image", "画像": "image"}
ALIASES |= {"タイトル": "title", "題名": "title", "サブタイトル": "subtitle", "副題": "subtitle"}
ALIASES |= {"作成者": "author", "発表者": "author", "著者": "author", "日付": "date"}
_KEY = re.compile(r"([\w-]{1,40}) ?(?::(?!//)|：)(.*)")
_BLOCK_MARK = re.compile(r"[|>][+-]?")
_TOOL_KEYS = {"marp", "theme", "paginate", "headingdivider", "class", "style", "size", "output", "format", "layout"}


def front_matter_length(lines: list[NumberedLine]) -> int:
    """How many of these lines, with the empty ones before it, are front matter; 0 if they begin with none."""
    start = next((index for index, line in enumerate(lines) if line.text.strip()), len(lines))
    if start + 1 >= len(lines) or lines[start].text.strip() != "---":
        return 0
    is_known = False
    for index in range(start + 1, len(lines)):
        text = lines[index].text.rstrip()
        if text in ("---", "..."):
            return index + 1 if is_known else 0
        if key := _KEY.match(text):
            is_known = is_known or _name(key) in (*FIELDS, *_TOOL_KEYS) or (index == start + 1 and key[1].islower())
        elif text and (not is_known or not text.startswith((" ", "\t", "- ", "# "))):
            return 0
    return 0


def read_front_matter(lines: list[NumberedLine], report: ReadingReport) -> tuple[dict[str, str], list[NumberedLine]]:
    """The settings and the lines after them.

    A YAML library would refuse `title: Q3: results`, which models write, and turn `2026.10` into a number.
    """
    length = front_matter_length(lines)
    if not length:
        return _title_block(lines)
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for _, text in lines[: length - 1]:
        if key := _KEY.match(text):
            current = values.setdefault(_name(key), [])
            current.append(key[2].strip())
        elif text.strip() and not text.startswith("#"):
            current.append(text.strip())
    if unused := [name for name in values if name not in (*SETTINGS, "marp", "paginate", "headingdivider")]:
        report.warn(
            Notice("front matter"),
            Notice("not used: {keys}. The look comes from the theme or template.", keys=", ".join(unused[:20])),
        )
    return {name: _value(parts) for name, parts in values.items()}, lines[length:]


def _name(key: re.Match[str]) -> str:
    return ALIASES.get(key[1].lower(), key[1].lower())


def _value(parts: list[str]) -> str:
    first, *rest = parts
    if _BLOCK_MARK.fullmatch(first):
        return ("\n" if first[0] == "|" else " ").join(rest)
    if not first and rest:
        return ", ".join(_scalar(re.sub(r"^(?:- )?(?:\w+: )?", "", part)) for part in rest)
    text = " ".join(parts)
    if text.startswith("[") and text.endswith("]") and text.count("[") == 1 and "," in text:
        return ", ".join(_scalar(part.strip()) for part in text[1:-1].split(","))
    return _scalar(text)


def _scalar(text: str) -> str:
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "\"'":
        return text
    if text[0] == "'":
        return text[1:-1].replace("''", "'")
    return re.sub(r'\\(["\\nt])', lambda escape: json.loads(f'"{escape[0]}"'), text[1:-1])


def _title_block(lines: list[NumberedLine]) -> tuple[dict[str, str], list[NumberedLine]]:
    values = {}
    for name, (_, text) in zip(("title", "author", "date"), lines, strict=False):
        if text != "%" and not text.startswith("% "):
            break
        values[name] = text[1:].strip()
    return values, lines[len(values) :]
