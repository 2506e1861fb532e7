"""JSON as models write it. Harmless slips are mended; text that was cut off never is."""

import json
import re
from typing import Any, Literal, NamedTuple

_MOST_NESTED = 100
_REST = (
    r"""|'(?:[^'\\]++|\\.)*+')|(?P<cut>["'])|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))"""
    r"|(?P<open>[\[{])|(?P<close>[\]}])|(?P<comma>,(?=(?:\s++|//[^\n]*+)*+[\]}]))"
    r"|(?P<key>[^\W\d]\w*+(?=\s?:))|(?P<word>\w++)"
)
_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+"' + _REST, re.S)
# A quotation mark ends its string only where JSON could go on from it.
_GUESSED_TOKEN = re.compile(
    r'(?P<string>"(?:[^"\\]++|\\.|"(?!\s*+(?:[:\]}]|,\s*+(?:["\'\[\]{}]|\w+:|//)|//)|\s++"[^,\]}]))*+"' + _REST, re.S
)
_ESCAPE = re.compile(r"""(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\'|\\x(?=[0-9a-f]{2})|["\\]""")
_RESPELLED = {"\\'": "'", "\\x": "\\u00", '"': '\\"', "\\": "\\\\"}
_WORDS = {"True": "true", "False": "false", "None": "null", "NaN": "null"}


class Mended(NamedTuple):
    """A value in strict JSON, with its lines where they were, and the position at which reading stopped."""

    text: str
    end: int
    fault: Literal["cut off", "too deep"] | None = None


def read_json_reply(reply: str) -> Any:
    """The first JSON object in a model's reply, after its thinking. Raises `ValueError` if there is no whole one."""
    text = reply.rpartition("</think>")[2]
    start = text.index("{")
    try:
        return _loaded(mend_json(text, start, _MOST_NESTED))
    except ValueError:
        return _loaded(mend_json(text, start, _MOST_NESTED, guesses=True))


def _loaded(mended: Mended) -> Any:
    if mended.fault:
        raise ValueError(mended.fault)
    return json.loads(mended.text, strict=False)


def mend_json(text: str, start: int, deepest: int, guesses: bool = False) -> Mended:
    """The value that begins here, without comments, trailing commas, bare keys or Python's spellings.

    With `guesses`, for text that nobody could be asked to correct, also missing commas and unescaped quotation marks.
    """
    pieces, position, depth, previous = [], start, 0, None
    for token in (_GUESSED_TOKEN if guesses else _TOKEN).finditer(text, start):
        between, kind = text[position : token.start()], token.lastgroup
        is_next_value = previous in ("string", "word", "close") and kind in ("string", "key", "open")
        pieces.append("," + between if guesses and is_next_value and not between.strip() else between)
        position, previous = token.end(), kind
        if kind == "cut":
            before = "".join(pieces)
            return Mended(before, len(text), None if _has_stray_quote(before) else "cut off")
        pieces.append(_strict(kind, token[0]))
        depth += (kind == "open") - (kind == "close")
        if depth == 0 or depth > deepest:
            return Mended("".join(pieces), position, "too deep" if depth else None)
    return Mended("".join(pieces), len(text), "cut off")


def _strict(kind: str | None, token: str) -> str:
    match kind:
        case "comment" | "comma":
            return "\n" * token.count("\n")
        case "key":
            return f'"{token}"'
        case "word":
            return _WORDS.get(token, token)
        case "string":
            # Models leave the backslashes of paths and of Markdown's escapes single; Python prints single quotes.
            return f'"{_ESCAPE.sub(lambda found: found[1] or _RESPELLED[found[0]], token[1:-1])}"'
    return token


def _has_stray_quote(before_open_string: str) -> bool:
    """An unescaped quotation mark also leaves a string open, but spoils the text before its end."""
    try:
        json.loads(before_open_string + '"', strict=False)
    except json.JSONDecodeError as error:
        return error.pos < len(before_open_string)
    return False
