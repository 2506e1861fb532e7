"""Finds JSON in a reply and reads it. Harmless slips are mended; text that was cut off never is."""

import json
import re

from draftdeck import limits
from draftdeck.deck.markdown.front_matter import front_matter_length
from draftdeck.deck.markdown.lines import Line, starts_slide
from draftdeck.deck.report import Report, excerpt

type Json = str | bool | list[Json] | dict[str, Json] | None
"""Numbers stay as they were typed, so that `1.50` keeps its zero."""

_START = re.compile(
    r"""(?:^[ \t]*+|(?<=[:：]) ?(?=\{\s*+"))(?:```(?:jsonc?|json5)?\s*+)?"""
    r"""(\{\s*+(?:["'}]|//|\w++\s?:|\Z)|\[\s*+(?:[{"']|\]\s*\Z|\Z))""",
    re.M | re.I,
)
_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')|(?P<cut>["'])|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"""
    r"|(?P<open>[\[{])|(?P<close>[\]}])|(?P<comma>,(?=\s*+[\]}]))|(?P<key>[^\W\d]\w*+(?=\s?:))|(?P<word>\w++)",
    re.S,
)
_ESCAPE = re.compile(r"""(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\'|\\x(?=[0-9a-f]{2})|["\\]""")
_RESPELLED = {"\\'": "'", "\\x": "\\u00", '"': '\\"', "\\": "\\\\"}
_WORDS = {"True": "true", "False": "false", "None": "null", "NaN": "null"}


def holds_json(lines: list[Line]) -> bool:
    """JSON may follow a few lines of chat, but not a heading, a list or front matter: there it is a slide's code."""
    if front_matter_length(lines):
        return False
    opening = []
    for _, text in lines[:40]:
        if starts_slide(text) or text.startswith(("- ", ":::", "~~~", "% ")):
            break
        opening.append(text)
    return bool(_START.search("\n".join(opening)))


def read_values(lines: list[Line], report: Report) -> list[Json]:
    """Every JSON value in the text: one deck, or one slide from each of several replies."""
    text = "\n".join(line.text for line in lines)
    values: list[Json] = []
    position = row = 0
    while True:
        found = _START.search(text, position)
        start = found.start(1) if found else len(text)
        if chat := re.sub(r"```\w*", "", text[position:start]).strip(", \n\t"):
            report.warn(lines[row].number, f"text around the deck was left out: {excerpt(chat)}")
        if not found:
            return values
        row += text.count("\n", position, start)
        while True:
            value, position = _value(text, start, lines, row, report)
            values.append(value)
            row += text.count("\n", start, position)
            if not (glued := re.compile(r"[ ,]*(?=\{)").match(text, position)):
                break
            start = glued.end()


def _value(text: str, start: int, lines: list[Line], row: int, report: Report) -> tuple[Json, int]:
    mended, end = _mended(text, start, lines, report)
    try:
        return json.loads(
            mended, strict=False, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_merged
        ), end
    except json.JSONDecodeError as error:
        number = lines[min(row + error.lineno - 1, len(lines) - 1)].number
        near = excerpt(mended[max(0, error.pos - 25) : error.pos + 25])
        raise report.error(number, f"this is not valid JSON ({error.msg.lower()}) near {near}.") from None


def _mended(text: str, start: int, lines: list[Line], report: Report) -> tuple[str, int]:
    """The value that begins here without comments, trailing commas, bare keys or Python's spellings, and its end."""
    pieces, position, depth, kind = [], start, 0, None
    for token in _TOKEN.finditer(text, start):
        pieces.append(text[position : token.start()])
        position, kind, piece = token.end(), token.lastgroup, token[0]
        if kind == "cut":
            break
        if kind in ("comment", "comma"):
            piece = "\n" * piece.count("\n")
        elif kind == "key":
            piece = f'"{piece}"'
        elif kind == "word":
            piece = _WORDS.get(piece, piece)
        elif kind == "string":
            piece = _double_quoted(piece)
        pieces.append(piece)
        depth += (kind == "open") - (kind == "close")
        if depth > limits.MAX_NESTING:
            number = lines[text.count("\n", 0, position)].number
            raise report.error(number, f"the JSON is nested more than {limits.MAX_NESTING} deep.")
        if depth == 0:
            return "".join(pieces), position
    if kind == "cut" and _has_stray_quote("".join(pieces)):
        return "".join(pieces), len(text)
    written = text.rstrip("`\n ")
    raise report.error(
        f"line {lines[written.count('\n')].number}, column {len(written) - written.rfind('\n') - 1}",
        f"the text was cut off before the JSON ends, after {excerpt(written[-40:])}. "
        "Allow the model more tokens, or ask for fewer slides.",
    )


def _has_stray_quote(before_open_string: str) -> bool:
    """An unescaped quotation mark also leaves a string open, but spoils the text before its end."""
    try:
        json.loads(before_open_string + '"', strict=False)
    except json.JSONDecodeError as error:
        return error.pos < len(before_open_string)
    return False


def _double_quoted(string: str) -> str:
    """Models leave the backslashes of paths and of Markdown's escapes single; Python prints single quotes."""
    if string[0] == '"' and "\\" not in string:
        return string
    return f'"{_ESCAPE.sub(lambda found: found[1] or _RESPELLED[found[0]], string[1:-1])}"'


def _merged(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """A key that is given twice keeps both values."""
    merged: dict[str, Json] = {}
    repeated: dict[str, list[Json]] = {}
    for key, value in pairs:
        if key in merged and merged[key] != value:
            if key not in repeated:
                merged[key] = repeated[key] = listed(merged[key])
            repeated[key] += listed(value)
        else:
            merged[key] = value
    return merged


def listed(value: Json) -> list[Json]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]
