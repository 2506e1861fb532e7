"""Numbered lines, and the marks that every stage of reading has to know."""

import re
from typing import NamedTuple

from draftdeck.text import clean


class NumberedLine(NamedTuple):
    """One line of the file, numbered from 1."""

    number: int
    text: str


LINE_END = re.compile(r"\r\n|\r|\n")
FENCE = re.compile(r"\s*(`{3,}+|~{3,}+)\s*+([^`]*)$")
RULE = re.compile(r"\s*(?:(?:-[ \t]*+){3,}+|(?:\*[ \t]*+){3,}+|_{3,}+|[－ー―─━]{3,}+)\s*$")
# `#1 seller` and `#hashtag` are text, but Japanese and `##` are often typed with no space.
HEADING = re.compile(r"\s*(#{1,6}+|＃{1,6}+)(?:\s++|$|(?=[^\x00-\x7f])|(?<=##))(.*)")
SLIDE_LABEL = re.compile(r"[【\[]?(?:slide|スライド)\s?\d{1,4}(?:[】\]][:：]?|\s?[:：]|\.(?!\d)|\s[-–—|]\s|$)\s*", re.I)
_CODE_SPAN = re.compile(r"\\.|(`{1,2}+)[^`]++\1")


def numbered_lines(text: str) -> list[NumberedLine]:
    """Word's and PowerPoint's soft breaks stay within their line, so that they split no heading or table row."""
    lines = LINE_END.split(text.removeprefix("\ufeff"))
    return [
        NumberedLine(number, _spaced(clean(line).strip("\n").replace("\n", "<br>")))
        for number, line in enumerate(lines, 1)
    ]


def _spaced(text: str) -> str:
    """Text copied from a web page may have only no-break spaces, and would never wrap. A few are meant."""
    return text.replace("\xa0", " ") if text.count("\xa0") > max(2, text.count(" ")) else text


def indent_of(text: str) -> int:
    """In columns, where a tab is four and an ideographic space two."""
    return len(text[: len(text) - len(text.lstrip())].replace("\u3000", "  ").expandtabs(4))


def masked(text: str) -> str:
    """The text with its code spans and escapes blanked, for finding marks at their true positions."""
    return _CODE_SPAN.sub(lambda match: "\0" * len(match[0]), text) if "`" in text or "\\" in text else text


def closes_fence(text: str, marks: str) -> bool:
    text = text.strip()
    return text.startswith(marks) and not text.strip(marks[0])


def unbolded(text: str) -> str:
    """A heading needs no bold of its own, though models often give it."""
    inner = text[2:-2]
    return inner if text.startswith("**") and text.endswith("**") and inner.strip("*") and "**" not in inner else text


def starts_slide(text: str) -> bool:
    return bool(HEADING.match(text) or SLIDE_LABEL.match(text.strip().replace("**", "")))
